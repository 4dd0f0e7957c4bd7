using System.Collections;
using System.Collections.Generic;

namespace Lockstride
{
    /// <summary>Some players, in seat order. A <c>foreach</c> over it makes no garbage.</summary>
    public readonly struct PlayerSet : IReadOnlyCollection<PlayerId>
    {
        private readonly ulong seats;

        public PlayerSet(params PlayerId[] players)
        {
            seats = 0;
            foreach (PlayerId player in players)
            {
                if ((uint)player.Seat < PlayerId.MaxPlayers) seats |= 1UL << player.Seat;
            }
        }

        internal PlayerSet(ulong seats) => this.seats = seats;

        internal ulong Seats => seats;

        public int Count
        {
            get
            {
                int count = 0;
                for (ulong rest = seats; rest != 0; rest &= rest - 1) count++;
                return count;
            }
        }

        public bool Contains(PlayerId player) =>
            (uint)player.Seat < PlayerId.MaxPlayers && (seats >> player.Seat & 1) != 0;

        public Enumerator GetEnumerator() => new Enumerator(seats);
        IEnumerator<PlayerId> IEnumerable<PlayerId>.GetEnumerator() => GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        public struct Enumerator : IEnumerator<PlayerId>
        {
            private readonly ulong seats;
            private int seat;

            internal Enumerator(ulong seats)
            {
                this.seats = seats;
                seat = -1;
            }

            public readonly PlayerId Current => PlayerId.FromSeat(seat);
            readonly object IEnumerator.Current => Current;

            public bool MoveNext()
            {
                while (++seat < PlayerId.MaxPlayers)
                {
                    if ((seats >> seat & 1) != 0) return true;
                }
                return false;
            }

            public void Reset() => seat = -1;
            public readonly void Dispose() { }
        }
    }
}
