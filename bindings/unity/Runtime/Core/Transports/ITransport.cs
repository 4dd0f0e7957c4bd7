using System;

namespace Lockstride
{
    /// <summary>
    /// Carries a session's datagrams: over UDP, Steam, a relay or anything else. They may be lost, repeated or
    /// reordered. A peer is any number that stays the same while that machine is connected. Neither method may block.
    /// The session encrypts what it sends, and paces it.
    /// </summary>
    public interface ITransport : IDisposable
    {
        /// <summary>A datagram that cannot be sent is simply lost.</summary>
        void Send(ulong nowUs, ulong peer, ReadOnlySpan<byte> datagram);

        /// <summary>Gives the next datagram that has arrived, or false when there are no more.</summary>
        bool TryReceive(ulong nowUs, Span<byte> buffer, out ulong peer, out int length);
    }
}
