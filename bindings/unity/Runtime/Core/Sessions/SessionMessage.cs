using System.Collections.Generic;
using Lockstride.Interop;

namespace Lockstride
{
    public partial struct Recipients
    {
        /// <summary>The host or the server.</summary>
        public static Recipients TheAuthority => new Recipients { Authority = true };

        /// <summary>Every player, and no spectator.</summary>
        public static Recipients AllPlayers => new Recipients { Players = new PlayerSet(ulong.MaxValue) };

        public static Recipients AllSpectators => new Recipients { Spectators = true };

        /// <summary>Every machine in the match.</summary>
        public static Recipients All => TheAuthority | AllPlayers | AllSpectators;

        /// <summary>One player, or the authority for <see cref="PlayerId.Authority"/>.</summary>
        public static Recipients Of(PlayerId player) => new Recipients
        {
            Players = new PlayerSet(player.Seat is >= 0 and < PlayerId.MaxPlayers ? 1UL << player.Seat : 0),
            Authority = player == PlayerId.Authority,
        };

        /// <summary>A set of players, such as a team.</summary>
        public static Recipients Of(IEnumerable<PlayerId> players)
        {
            Recipients all = default;
            foreach (PlayerId player in players) all |= Of(player);
            return all;
        }

        public static Recipients operator |(Recipients a, Recipients b) => new Recipients
        {
            Players = new PlayerSet(a.Players.Seats | b.Players.Seats),
            Spectators = a.Spectators || b.Spectators,
            Authority = a.Authority || b.Authority,
        };
    }

    /// <summary>A message outside the simulation: one that has arrived, or that the authority is about to pass on.</summary>
    public sealed class SessionMessage
    {
        /// <summary>The longest <see cref="Bytes"/>.</summary>
        public const int MaxBytes = Constants.MaxMessageBytes;

        internal SessionMessage(in LksMessageInfo info, byte[] bytes)
        {
            (From, To, Bytes) = (info.From, info.To, bytes);
            if (info.HasPeer) Peer = info.Peer;
        }

        /// <summary>
        /// The sender, as the authority vouches: a player, <see cref="PlayerId.Authority"/>, or none for a spectator.
        /// </summary>
        public PlayerId From { get; }

        /// <summary>On the authority, the client that sent it. It tells spectators apart.</summary>
        public ulong? Peer { get; }

        /// <summary>Everyone who is addressed. A filter may change it.</summary>
        public Recipients To { get; set; }

        /// <summary>Whatever the sender chose: check it before use. A filter may change it.</summary>
        public byte[] Bytes { get; set; }
    }

    /// <summary>Decides whether a message is passed on. Its sender is told of a refusal, and not of a change.</summary>
    public delegate bool MessageFilter(SessionMessage message, StateReader state);
}
