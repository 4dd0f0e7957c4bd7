using System;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>Makes a player's ticket, the lasting key of a server, and the public key that its clients pin.</summary>
    public static unsafe class Keys
    {
        internal const int TicketBytes = 16;
        private const int PrivateKeyBytes = 32;

        /// <summary>For <see cref="SessionOptions.Ticket"/>. Make one for each player, and keep it privately.</summary>
        public static byte[] NewTicket() => RandomBytes(TicketBytes);

        /// <summary>For <see cref="SessionOptions.PrivateKey"/>. Keep it on the server, and out of every build.</summary>
        public static byte[] NewPrivateKey() => RandomBytes(PrivateKeyBytes);

        /// <summary>For <see cref="SessionOptions.ServerKey"/>: 64 hexadecimal digits.</summary>
        public static string PublicKeyOf(byte[] privateKey)
        {
            Library.Require();
            return Buffers.Text((text, capacity, length) =>
            {
                fixed (byte* key = Checked(privateKey))
                {
                    return Api.lks_public_key(key, text, (uint)capacity, (uint*)length, Status.ShortBuffer);
                }
            });
        }

        private static byte[] RandomBytes(int count)
        {
            var secret = new byte[count];
            fixed (byte* bytes = secret) Api.lks_random_bytes(bytes, (uint)count);
            return secret;
        }

        internal static byte[] Checked(byte[] privateKey) => privateKey?.Length == PrivateKeyBytes ? privateKey
            : throw new ArgumentException($"A private key has {PrivateKeyBytes} bytes, not {privateKey?.Length ?? 0}.");
    }
}
