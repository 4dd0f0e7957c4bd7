using System;
using Lockstride.Interop;

namespace Lockstride
{
    public sealed unsafe partial class Session
    {
        /// <summary>The longest address for host migration.</summary>
        public const int MaxAddressBytes = Constants.MaxAddressBytes;

        /// <summary>The epoch of the host that it follows or is. It starts at 0, and rises with each takeover.</summary>
        public uint Epoch => Info.Epoch;

        /// <summary>
        /// Whether the authority is a player's host, and both its transport and this machine's have given an address.
        /// </summary>
        public bool HasHostMigration => Info.HasHostMigration;

        /// <summary>
        /// For a transport. Switches host migration on for this machine, which the others can dial at this address.
        /// With an empty one, they get the address at which the host sees it.
        /// </summary>
        public void SetLocalAddress(ReadOnlySpan<byte> address = default)
        {
            fixed (byte* bytes = address) Api.lks_session_set_local_address(Handle, bytes, (uint)address.Length);
        }

        /// <summary>For a transport. Says where it sees a connected peer that does not know its own address.</summary>
        public void SetPeerAddress(ulong peer, ReadOnlySpan<byte> address)
        {
            fixed (byte* bytes = address) Api.lks_session_set_peer_address(Handle, peer, bytes, (uint)address.Length);
        }

        /// <summary>
        /// For a transport. Takes the next address to dial, which is another player's bytes. Answer with
        /// <see cref="HandleDial"/>.
        /// </summary>
        public bool TryPollDial(out byte[] address)
        {
            byte* bytes = stackalloc byte[MaxAddressBytes];
            uint length;
            Api.lks_session_poll_dial(Handle, bytes, MaxAddressBytes, &length);
            address = length == 0 ? null : new ReadOnlySpan<byte>(bytes, (int)length).ToArray();
            return address != null;
        }

        /// <summary>For a transport. Says which peer a dialled address has, at once or frames later.</summary>
        public void HandleDial(ReadOnlySpan<byte> address, ulong peer)
        {
            fixed (byte* bytes = address) Api.lks_session_handle_dial(Handle, bytes, (uint)address.Length, peer);
        }
    }
}
