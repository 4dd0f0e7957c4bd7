using System;
using System.Net;
using System.Net.Sockets;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>
    /// Carries datagrams over UDP, through the native library's socket. The session encrypts them. Every transport
    /// both listens and dials. An address in text is "HOST:PORT", or either alone with 127.0.0.1 or 7777 for the
    /// other. An address that cannot be used throws a <see cref="SocketException"/>.
    /// </summary>
    public sealed unsafe class UdpTransport : NativeObject, IDiallingTransport
    {
        private string invitation;
        private bool hostMigration;

        private UdpTransport(Opener open, bool hasRelay = false)
        {
            hostMigration = hasRelay;
            IntPtr udp;
            try
            {
                open(&udp);
            }
            catch (LockstrideException failure)
            {
                throw new AddressException(failure);
            }
            Own(udp, Api.lks_udp_free);
        }

        private delegate void Opener(IntPtr* udp);

        /// <summary>
        /// What a friend needs to reach this machine through its relay. It is null until the relay has answered, and
        /// changes if the relay restarts or this machine's address does. Reading it makes garbage only then.
        /// </summary>
        public string Invitation
        {
            get
            {
                const int MaxInvitationBytes = 32;
                byte* text = stackalloc byte[MaxInvitationBytes];
                uint length;
                Api.lks_udp_invitation(Handle, text, MaxInvitationBytes, &length);
                if (text[0] == 0) return null;
                bool isSame = invitation != null;
                for (int index = 0; isSame && index < invitation.Length; index++) isSame = invitation[index] == text[index];
                return isSame ? invitation : invitation = Utf8.Decode(text);
            }
        }

        /// <summary>What keeps this transport from reaching others through its relay. It goes on trying.</summary>
        public RelayFault RelayFault
        {
            get
            {
                RelayFault fault;
                Api.lks_udp_relay_fault(Handle, &fault);
                return fault;
            }
        }

        /// <summary>
        /// Lets a client take over when a player's host leaves. Set it on the host and on each client, before a
        /// session's first update. It starts as on with a relay, and as off without.
        /// </summary>
        public bool HostMigration
        {
            get => hostMigration;
            set => Api.lks_udp_set_host_migration(Handle, hostMigration = value);
        }

        /// <summary>Where it is bound, which tells the port if 0 was asked for.</summary>
        public IPEndPoint LocalEndPoint => Parse(Buffers.Text((text, capacity, length) =>
            Api.lks_udp_local_address(Handle, text, (uint)capacity, (uint*)length, Status.ShortBuffer)));

        /// <summary>
        /// For a host or a server. <see cref="IPAddress.IPv6Any"/> takes IPv4 clients too, or those alone on a
        /// machine with no IPv6.
        /// </summary>
        public static UdpTransport Listen(IPEndPoint address) => Listen(address?.ToString());

        /// <summary>The same in text, such as "[::]:7777".</summary>
        public static UdpTransport Listen(string address) =>
            new UdpTransport(udp => Api.lks_udp_listen(Given(address, nameof(address)), udp));

        /// <summary>For a client or a spectator. The authority, which need not be running yet, is peer 0.</summary>
        public static UdpTransport Connect(IPEndPoint authority) => Connect(authority?.ToString());

        /// <summary>The same in text, such as "example.com:7777". Looking up a name blocks; IPv4 is preferred.</summary>
        public static UdpTransport Connect(string authority) =>
            new UdpTransport(udp => Api.lks_udp_connect(Given(authority, nameof(authority)), udp));

        /// <summary>The same by address or name, and port.</summary>
        public static UdpTransport Connect(string host, int port)
        {
            if (IPAddress.TryParse(host, out IPAddress address)) return Connect(new IPEndPoint(address, port));
            return Connect($"{host ?? throw new ArgumentNullException(nameof(host))}:{port}");
        }

        /// <summary>For a host or a server behind a router, which friends reach by its <see cref="Invitation"/>.</summary>
        /// <param name="relay">The game's TURN server, as "USER:PASSWORD@HOST:PORT". A missing port is 3478.</param>
        public static UdpTransport ListenWithRelay(string relay) =>
            new UdpTransport(udp => Api.lks_udp_listen_with_relay(Given(relay, nameof(relay)), udp), hasRelay: true);

        /// <summary>For a client or a spectator. The machine that gave the invitation is peer 0.</summary>
        /// <param name="relay">The same as the host's.</param>
        /// <param name="invitation">As it was pasted: in any case, with spaces, quotes or words around it.</param>
        public static UdpTransport ConnectWithRelay(string relay, string invitation) => new UdpTransport(udp =>
            Api.lks_udp_connect_with_relay(Given(relay, nameof(relay)), Given(invitation, nameof(invitation)), udp),
            hasRelay: true);

        /// <summary>A relay's fault in English, for a player.</summary>
        public static string Describe(RelayFault fault) => Buffers.Text((text, capacity, length) =>
            Api.lks_relay_fault_text(fault, text, (uint)capacity, (uint*)length, Status.ShortBuffer));

        /// <summary>The peer number of the machine that gave an invitation.</summary>
        public ulong DialInvitation(string invitation)
        {
            ulong peer;
            try
            {
                Api.lks_udp_dial_invitation(Handle, Given(invitation, nameof(invitation)), &peer);
            }
            catch (LockstrideException failure)
            {
                throw new AddressException(failure);
            }
            return peer;
        }

        /// <summary>How datagrams reach a peer at present, or null if it is unknown.</summary>
        public PeerRoute? RouteOf(ulong peer)
        {
            PeerRoute route;
            return Api.lks_udp_route_of(Handle, peer, &route, Status.NotFound) ? route : (PeerRoute?)null;
        }

        /// <summary>The peer number of an address, for <see cref="SessionOptions.Authority"/>. Nothing is sent.</summary>
        public ulong Dial(string address)
        {
            ulong peer;
            try
            {
                Api.lks_udp_dial(Handle, Given(address, nameof(address)), &peer);
            }
            catch (LockstrideException failure)
            {
                throw new AddressException(failure);
            }
            return peer;
        }

        /// <summary>The address of a peer that was dialled, is connected or has been heard from lately, or null.</summary>
        public IPEndPoint AddressOf(ulong peer)
        {
            const int MaxAddressBytes = 64;
            byte* text = stackalloc byte[MaxAddressBytes];
            uint length;
            bool isKnown = Api.lks_udp_address_of(Handle, peer, text, MaxAddressBytes, &length, Status.NotFound);
            return isKnown ? Parse(Utf8.Decode(text)) : null;
        }

        /// <summary>Sleeps until this long after the last call, for a loop that no display paces.</summary>
        public void WaitForFrame(uint frameUs) => Api.lks_udp_wait_for_frame(Handle, frameUs);

        public void ExchangeAddresses(Session session)
        {
            if (hostMigration) Api.lks_udp_exchange_addresses(Handle, session.Handle);
        }

        public void Send(ulong nowUs, ulong peer, ReadOnlySpan<byte> datagram)
        {
            fixed (byte* bytes = datagram) Api.lks_udp_send(Handle, peer, bytes, (uint)datagram.Length);
        }

        /// <summary>Gives the next datagram that has arrived and fits the buffer.</summary>
        public bool TryReceive(ulong nowUs, Span<byte> buffer, out ulong peer, out int length)
        {
            ulong from;
            uint count;
            fixed (byte* bytes = buffer) Api.lks_udp_receive(Handle, &from, bytes, (uint)buffer.Length, &count);
            (peer, length) = (from, (int)count);
            return length > 0;
        }

        private static string Given(string text, string name) => text ?? throw new ArgumentNullException(name);

        private static IPEndPoint Parse(string address)
        {
            int colon = address.LastIndexOf(':');
            return new IPEndPoint(
                IPAddress.Parse(address.Substring(0, colon).Trim('[', ']')), int.Parse(address.Substring(colon + 1)));
        }

        /// <summary>A <see cref="SocketException"/> with the library's own words.</summary>
        private sealed class AddressException : SocketException
        {
            public AddressException(LockstrideException failure) : base((int)ErrorOf(failure.Status))
            {
                Message = failure.Message;
            }

            public override string Message { get; }

            private static SocketError ErrorOf(Status status) => status switch
            {
                Status.AddressInUse => SocketError.AddressAlreadyInUse,
                Status.NotFound => SocketError.HostNotFound,
                Status.InvalidArgument => SocketError.InvalidArgument,
                _ => SocketError.SocketError,
            };
        }
    }
}
