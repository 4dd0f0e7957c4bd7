using System;
using System.Buffers.Binary;
using System.Collections.Generic;

namespace Lockstride
{
    /// <summary>
    /// A bad network inside one thread, to test a game with. Its sessions must share one clock, which may be virtual.
    /// The same seed and traffic give the same faults.
    /// </summary>
    public sealed class LoopbackNetwork : IDisposable
    {
        private readonly Dictionary<ulong, Link> inboxes = new Dictionary<ulong, Link>();
        private readonly ulong seed;
        private LinkSettings settings;

        /// <param name="settings">What happens to each datagram, one way.</param>
        /// <param name="seed">What the faults derive from.</param>
        public LoopbackNetwork(LinkSettings settings, ulong seed = 0)
        {
            this.settings = settings.Checked;
            this.seed = seed;
        }

        /// <summary>Whether its machines can dial each other, so that a match outlives its host. Off at first.</summary>
        public bool HostMigration { get; set; }

        /// <summary>Changes what happens to the datagrams sent from now on.</summary>
        public void SetSettings(LinkSettings settings)
        {
            foreach (Link inbox in inboxes.Values) inbox.SetSettings(settings);
            this.settings = settings.Checked;
        }

        /// <summary>The transport of one machine. Clients look for their authority at peer 0 by default.</summary>
        public ITransport Open(ulong peer)
        {
            if (inboxes.ContainsKey(peer)) throw new ArgumentException($"Peer {peer} is already open.", nameof(peer));
            var inbox = new Link(settings, Rng.FromStream(seed, peer).state);
            inboxes.Add(peer, inbox);
            return new Port { Network = this, Peer = peer, Inbox = inbox };
        }

        /// <summary>Disposes all its transports.</summary>
        public void Dispose()
        {
            foreach (Link inbox in inboxes.Values) inbox.Dispose();
            inboxes.Clear();
        }

        private sealed class Port : IDiallingTransport
        {
            public LoopbackNetwork Network;
            public ulong Peer;
            public Link Inbox;

            public void Send(ulong nowUs, ulong peer, ReadOnlySpan<byte> datagram)
            {
                if (Network.inboxes.TryGetValue(peer, out Link inbox)) inbox.Send(nowUs, Peer, datagram);
            }

            public bool TryReceive(ulong nowUs, Span<byte> buffer, out ulong peer, out int length) =>
                Inbox.TryReceive(nowUs, buffer, out peer, out length);

            public void ExchangeAddresses(Session session)
            {
                if (!Network.HostMigration) return;
                Span<byte> own = stackalloc byte[sizeof(ulong)];
                BinaryPrimitives.WriteUInt64LittleEndian(own, Peer);
                session.SetLocalAddress(own);
                while (session.TryPollDial(out byte[] address))
                {
                    if (BinaryPrimitives.TryReadUInt64LittleEndian(address, out ulong peer)) session.HandleDial(address, peer);
                }
            }

            public void Dispose()
            {
                if (!Inbox.IsDisposed) Network.inboxes.Remove(Peer);
                Inbox.Dispose();
            }
        }
    }
}
