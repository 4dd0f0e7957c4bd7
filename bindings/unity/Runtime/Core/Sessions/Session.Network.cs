using System;
using System.Collections.Generic;
using Lockstride.Interop;

namespace Lockstride
{
    public sealed unsafe partial class Session
    {
        /// <summary>The most that <see cref="SessionSettings.MaxPacketBytes"/> can be.</summary>
        private const int MaxDatagramBytes = 16384;
        /// <summary>So that a flood cannot keep a frame from running.</summary>
        private const int MaxDatagramsPerFrame = 4096;

        private readonly ITransport transport;
        private readonly byte[] datagram;
        private PeerInfo[] peers;
        private ulong lastUs;

        /// <summary>What it has done since it was made.</summary>
        public SessionStats Stats
        {
            get
            {
                SessionStats stats;
                Api.lks_session_stats(Handle, &stats);
                return stats;
            }
        }

        /// <summary>Why the phase is Closed, as a disconnection; otherwise a notice of the kind None.</summary>
        public Notice CloseReason
        {
            get
            {
                Notice notice;
                Api.lks_session_close_reason(Handle, &notice);
                return notice;
            }
        }

        /// <summary>
        /// Fills the list with the open connections: an authority's clients, or a client's authority.
        /// </summary>
        public int GetPeers(List<PeerInfo> list)
        {
            for (uint count = 0; ;)
            {
                fixed (PeerInfo* first = Buffers.Reserve(ref peers, count))
                {
                    bool fits = Api.lks_session_peers(Handle, first, (uint)peers.Length, &count, Status.ShortBuffer);
                    if (fits) return Buffers.CopyTo(list, peers, count);
                }
            }
        }

        /// <summary>On an authority, disconnects a client and tells it why. Its players leave.</summary>
        public void RemovePeer(ulong peer, string reason) => Api.lks_session_remove_peer(Handle, peer, reason ?? "");

        /// <summary>
        /// This machine's claim on its seats. Keep it, privately, to come back after the program restarts.
        /// </summary>
        public byte[] GetTicket()
        {
            var ticket = new byte[16];
            fixed (byte* bytes = ticket) Api.lks_session_ticket(Handle, bytes);
            return ticket;
        }

        /// <summary>A host's or a server's public key, or the one that a client's authority has proved it holds.</summary>
        public string GetServerKey() => Buffers.Text((text, capacity, length) =>
            Api.lks_session_server_key(Handle, text, (uint)capacity, (uint*)length, Status.ShortBuffer));

        /// <summary>Whether it has closed or ended and still has something to deliver, for at most 5 s.</summary>
        public bool IsClosing
        {
            get
            {
                uint isClosing;
                Api.lks_session_is_closing(Handle, &isClosing);
                return isClosing != 0;
            }
        }

        /// <summary>Causes a desync, to test its repair: flips a bit of a field, named as in "Score.Points".</summary>
        public void CorruptVerified(ObjectId id, string field) => Api.lks_session_corrupt_verified(Handle, id, field);

        private void Receive()
        {
            for (int count = 0; transport != null && count < MaxDatagramsPerFrame; count++)
            {
                if (!transport.TryReceive(lastUs, datagram, out ulong peer, out int length)) return;
                fixed (byte* bytes = datagram.AsSpan(0, length))
                {
                    Api.lks_session_handle_datagram(Handle, lastUs, peer, bytes, (uint)length);
                }
            }
        }

        private void Send()
        {
            while (transport != null)
            {
                ulong peer;
                uint length;
                fixed (byte* bytes = datagram)
                {
                    Api.lks_session_poll_transmit(Handle, &peer, bytes, MaxDatagramBytes, &length);
                }
                if (length == 0) return;
                transport.Send(lastUs, peer, new ReadOnlySpan<byte>(datagram, 0, (int)length));
            }
        }
    }
}
