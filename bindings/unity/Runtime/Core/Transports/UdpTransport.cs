using System;
using System.Net;
using System.Net.Sockets;

namespace Lockstride
{
    /// <summary>Carries datagrams over UDP. The session encrypts them.</summary>
    public sealed class UdpTransport : ITransport
    {
        // A failed receive takes one error or datagram off the queue, so this only bounds a broken socket.
        private const int MaxFailuresInARow = 64;

        private readonly Socket socket;
        private readonly byte[] datagram = new byte[ushort.MaxValue];
        // Null on a client, whose only peer is 0.
        private readonly AddressBook addresses;
        private readonly EndPoint anywhere;

        private UdpTransport(IPEndPoint address, bool isListening)
        {
            socket = new Socket(address.AddressFamily, SocketType.Dgram, ProtocolType.Udp) { Blocking = false };
            try
            {
                if (isListening && address.Address.Equals(IPAddress.IPv6Any)) socket.DualMode = true;
                // Mono turns this on by itself, and a second host would then take over the first one's port in silence.
                socket.SetSocketOption(SocketOptionLevel.Socket, SocketOptionName.ReuseAddress, false);
                if (isListening) socket.Bind(address); else socket.Connect(address);
            }
            catch (SocketException)
            {
                socket.Dispose();
                throw;
            }
            if (!isListening) return;
            addresses = new AddressBook();
            anywhere = new IPEndPoint(address.AddressFamily == AddressFamily.InterNetwork
                ? IPAddress.Any : IPAddress.IPv6Any, 0);
        }

        /// <summary>Where it is bound, which tells the port if 0 was asked for.</summary>
        public IPEndPoint LocalEndPoint => (IPEndPoint)socket.LocalEndPoint;

        /// <summary>For a host or a server. <see cref="IPAddress.IPv6Any"/> takes IPv4 clients too.</summary>
        public static UdpTransport Listen(IPEndPoint address) => new UdpTransport(address, true);

        /// <summary>For a client or a spectator. The authority, which need not be running yet, is peer 0.</summary>
        public static UdpTransport Connect(IPEndPoint authority) => new UdpTransport(authority, false);

        /// <summary>The same by address or name. Looking up a name blocks; IPv4 is preferred.</summary>
        public static UdpTransport Connect(string host, int port)
        {
            IPAddress[] found = IPAddress.TryParse(host, out IPAddress address)
                ? new[] { address } : Dns.GetHostAddresses(host);
            if (found.Length == 0) throw new SocketException((int)SocketError.HostNotFound);
            address = Array.Find(found, each => each.AddressFamily == AddressFamily.InterNetwork) ?? found[0];
            return Connect(new IPEndPoint(address, port));
        }

        /// <summary>The address of a peer that has been heard from lately, or null.</summary>
        public IPEndPoint AddressOf(ulong peer) =>
            addresses == null ? (IPEndPoint)socket.RemoteEndPoint : addresses.Find(peer);

        public void Send(ulong nowUs, ulong peer, ReadOnlySpan<byte> datagram)
        {
            datagram.CopyTo(this.datagram);
            try
            {
                if (addresses == null) socket.Send(this.datagram, 0, datagram.Length, SocketFlags.None, out _);
                else if (addresses.Find(peer) is IPEndPoint to)
                {
                    socket.SendTo(this.datagram, datagram.Length, SocketFlags.None, to);
                }
            }
            catch (SocketException)
            {
                // A failed send is a lost datagram, which the session copes with.
            }
        }

        public bool TryReceive(ulong nowUs, Span<byte> buffer, out ulong peer, out int length)
        {
            (peer, length) = (0, 0);
            for (int tries = 0; tries < MaxFailuresInARow && socket.Poll(0, SelectMode.SelectRead); tries++)
            {
                if (Receive(out peer, out length) && datagram.AsSpan(0, length).TryCopyTo(buffer)) return true;
            }
            return false;
        }

        public void Dispose() => socket.Dispose();

        // An earlier send that found nobody listening is reported here.
        private bool Receive(out ulong peer, out int length)
        {
            (peer, length) = (0, 0);
            if (addresses == null)
            {
                length = socket.Receive(datagram, 0, datagram.Length, SocketFlags.None, out SocketError error);
                return error == SocketError.Success;
            }
            try
            {
                EndPoint from = anywhere;
                length = socket.ReceiveFrom(datagram, ref from);
                peer = addresses.Remember((IPEndPoint)from);
                return true;
            }
            catch (SocketException)
            {
                return false;
            }
        }
    }
}
