using System;
using Lockstride.Interop;

namespace Lockstride
{
    public sealed unsafe partial class Session
    {
        private byte[] received;

        /// <summary>
        /// Sends up to 64 KiB that never enter the simulation or a replay. Each recipient gets this session's messages
        /// once and in order, even across a reconnect or a host migration, or else this session gets a notice.
        /// </summary>
        /// <param name="from">
        /// A local player, a bot, or <see cref="PlayerId.Authority"/> on the authority. None stands for this machine:
        /// its first player, or else the spectator or the server that it is.
        /// </param>
        /// <param name="to">Each machine that is addressed gets it once, this one included.</param>
        /// <param name="bytes">At most <see cref="SessionMessage.MaxBytes"/>.</param>
        /// <returns>The <see cref="Notice.MessageId"/> by which a notice would name the message.</returns>
        public ulong SendMessage(PlayerId from, Recipients to, ReadOnlySpan<byte> bytes)
        {
            ulong id;
            fixed (byte* start = bytes) Api.lks_session_send_message(Handle, from, &to, start, (uint)bytes.Length, &id);
            return id;
        }

        /// <summary>The same, but it gives false rather than throw while too many wait to be delivered.</summary>
        public bool TrySendMessage(PlayerId from, Recipients to, ReadOnlySpan<byte> bytes, out ulong id)
        {
            id = 0;
            fixed (ulong* number = &id)
            fixed (byte* start = bytes)
            {
                return Api.lks_session_send_message(Handle, from, &to, start, (uint)bytes.Length, number, Status.LimitReached);
            }
        }

        /// <summary>Takes the next message for this machine. The newest 16 MiB are kept.</summary>
        public bool TryPollMessage(out SessionMessage message)
        {
            LksMessageInfo info;
            uint length;
            fixed (byte* start = received ??= new byte[SessionMessage.MaxBytes])
            {
                bool isWaiting = Api.lks_session_poll_message(Handle, &info, start, SessionMessage.MaxBytes, &length, Status.NotFound);
                message = isWaiting ? new SessionMessage(info, new Span<byte>(start, (int)length).ToArray()) : null;
                return isWaiting;
            }
        }
    }
}
