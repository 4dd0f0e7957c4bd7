using System;
using Lockstride.Interop;

namespace Lockstride
{
    public sealed unsafe partial class Session
    {
        /// <summary>
        /// On an authority, the players whose seats wait for their owners: those of a save, and those of clients that
        /// have dropped. <see cref="RemovePlayer"/> frees one.
        /// </summary>
        public PlayerSet WaitingPlayers => Info.WaitingPlayers;

        /// <summary>
        /// Gives a waiting player's seat, or a bot's, to the next person who joins, with its objects. Until someone
        /// does, its owner can still come back.
        /// </summary>
        public void OpenSeat(PlayerId player) => Api.lks_session_open_seat(Handle, player);

        /// <summary>Has a bot play a waiting player's seat until its owner comes back.</summary>
        public void GiveToBot(PlayerId player, ReadOnlySpan<byte> payload = default)
        {
            fixed (byte* bytes = payload) Api.lks_session_give_to_bot(Handle, player, bytes, (uint)payload.Length);
        }

        /// <summary>
        /// Asks for one more player at this machine, who goes through the authority's
        /// <see cref="SessionOptions.Admit"/> as a join does.
        /// </summary>
        /// <returns>A number that comes back in a notice of the kind PlayerAdmitted or PlayerRefused.</returns>
        public uint RequestPlayer(ReadOnlySpan<byte> payload = default, ReadOnlySpan<byte> credentials = default)
        {
            uint request;
            fixed (byte* shown = payload, secret = credentials)
            {
                Api.lks_session_request_player(Handle, shown, (uint)payload.Length, secret, (uint)credentials.Length,
                    &request);
            }
            return request;
        }
    }
}
