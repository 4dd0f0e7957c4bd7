using System;
using System.Collections.Generic;
using System.Net;

namespace Lockstride
{
    /// <summary>
    /// Gives each address a peer number, in bounded memory. The number is a keyed hash, so it is the same after the
    /// address has been forgotten, and a stranger cannot pick an address that has another's.
    /// </summary>
    internal sealed unsafe class AddressBook
    {
        /// <summary>
        /// More than one frame can receive, so an address that is sent to on each frame is never lost.
        /// </summary>
        public const int Generation = 8192;

        private readonly ulong key;
        private Dictionary<ulong, IPEndPoint> recent = new Dictionary<ulong, IPEndPoint>();
        private Dictionary<ulong, IPEndPoint> older = new Dictionary<ulong, IPEndPoint>();

        public AddressBook()
        {
            fixed (ulong* secret = &key) Entropy.Fill(new Span<byte>(secret, sizeof(ulong)));
        }

        public ulong Remember(IPEndPoint address)
        {
            ulong* words = stackalloc ulong[2] { 0, 0 };
            address.Address.TryWriteBytes(new Span<byte>(words, 16), out _);
            ulong host = Rng.FromStream(Rng.FromStream(key, words[0]).state, words[1]).state;
            ulong peer = Rng.FromStream(host, (ulong)address.Port).state;
            Keep(peer, address);
            return peer;
        }

        public IPEndPoint Find(ulong peer)
        {
            if (!recent.TryGetValue(peer, out IPEndPoint address) && older.TryGetValue(peer, out address))
            {
                Keep(peer, address);
            }
            return address;
        }

        private void Keep(ulong peer, IPEndPoint address)
        {
            if (recent.Count >= Generation)
            {
                (recent, older) = (older, recent);
                recent.Clear();
            }
            recent[peer] = address;
        }
    }
}
