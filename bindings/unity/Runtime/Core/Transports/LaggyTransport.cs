using System;

namespace Lockstride
{
    /// <summary>Puts a bad network in front of any transport, in both directions. It disposes that transport.</summary>
    public sealed class LaggyTransport : IDiallingTransport
    {
        private const int MaxDatagramsAtOnce = 4096;

        private readonly ITransport inner;
        private readonly Link outgoing, incoming;
        private readonly byte[] datagram = new byte[ushort.MaxValue];

        /// <param name="inner">What really carries the datagrams.</param>
        /// <param name="settings">What happens to each one, each way.</param>
        /// <param name="seed">What the faults derive from.</param>
        public LaggyTransport(ITransport inner, LinkSettings settings, ulong seed = 0)
        {
            this.inner = inner ?? throw new ArgumentNullException(nameof(inner));
            outgoing = new Link(settings, Rng.FromStream(seed, 0).state);
            incoming = new Link(settings, Rng.FromStream(seed, 1).state);
        }

        /// <summary>Changes what happens to the datagrams sent from now on.</summary>
        public void SetSettings(LinkSettings settings)
        {
            outgoing.SetSettings(settings);
            incoming.SetSettings(settings);
        }

        /// <summary>How long a datagram sent now would wait for the bandwidth.</summary>
        public ulong QueueDelayUs(ulong nowUs) => outgoing.QueueDelayUs(nowUs);

        public void Send(ulong nowUs, ulong peer, ReadOnlySpan<byte> datagram)
        {
            outgoing.Send(nowUs, peer, datagram);
            SendWhatIsDue(nowUs);
        }

        public bool TryReceive(ulong nowUs, Span<byte> buffer, out ulong peer, out int length)
        {
            SendWhatIsDue(nowUs);
            for (int count = 0; count < MaxDatagramsAtOnce
                && inner.TryReceive(nowUs, datagram, out peer, out length); count++)
            {
                if (length > 0) incoming.Send(nowUs, peer, datagram.AsSpan(0, length));
            }
            return incoming.TryReceive(nowUs, buffer, out peer, out length);
        }

        public void ExchangeAddresses(Session session) => (inner as IDiallingTransport)?.ExchangeAddresses(session);

        public void Dispose()
        {
            outgoing.Dispose();
            incoming.Dispose();
            inner.Dispose();
        }

        private void SendWhatIsDue(ulong nowUs)
        {
            while (outgoing.TryReceive(nowUs, datagram, out ulong peer, out int length))
            {
                inner.Send(nowUs, peer, datagram.AsSpan(0, length));
            }
        }
    }
}
