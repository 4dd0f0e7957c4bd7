using System;
using System.Collections;
using System.Collections.Generic;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>Names an object for its whole life, on every machine. It can be kept in STATE.</summary>
    [Serializable]
    public struct ObjectId : IEquatable<ObjectId>
    {
        public ulong raw;

        public static ObjectId None => default;
        public readonly bool IsNone => raw == 0;

        /// <summary>In a placement's CONFIG, stands for the object at a placement of the same level.</summary>
        public static ObjectId OfPlacement(int index) => Api.lks_object_of_placement(checked((uint)index));

        public static bool operator ==(ObjectId a, ObjectId b) => a.raw == b.raw;
        public static bool operator !=(ObjectId a, ObjectId b) => a.raw != b.raw;
        public readonly bool Equals(ObjectId other) => raw == other.raw;
        public override readonly bool Equals(object other) => other is ObjectId id && raw == id.raw;
        public override readonly int GetHashCode() => raw.GetHashCode();
        public override readonly string ToString() => IsNone ? "none" : raw.ToString("x16");
    }

    /// <summary>Names a prefab. It is a hash of the name, so it can be kept in CONFIG.</summary>
    [Serializable]
    public struct PrefabId : IEquatable<PrefabId>
    {
        public ulong raw;

        public static PrefabId None => default;
        public readonly bool IsNone => raw == 0;

        /// <summary>The id of the prefab with this name. It makes garbage, so keep the result.</summary>
        public static PrefabId Named(string name) => Api.lks_prefab_named(name);

        public static bool operator ==(PrefabId a, PrefabId b) => a.raw == b.raw;
        public static bool operator !=(PrefabId a, PrefabId b) => a.raw != b.raw;
        public readonly bool Equals(PrefabId other) => raw == other.raw;
        public override readonly bool Equals(object other) => other is PrefabId id && raw == id.raw;
        public override readonly int GetHashCode() => raw.GetHashCode();
        public override readonly string ToString() => IsNone ? "none" : raw.ToString("x16");
    }

    /// <summary>Names a player by seat. A seat is free for somebody else once its player has left.</summary>
    [Serializable]
    public struct PlayerId : IEquatable<PlayerId>
    {
        /// <summary>The number of seats in a world.</summary>
        public const int MaxPlayers = Constants.MaxPlayers;

        /// <summary>The seat plus one, or 0 for nobody.</summary>
        public uint raw;

        public static PlayerId None => default;
        public readonly bool IsNone => raw == 0;

        /// <summary>Counted from 0; -1 for nobody.</summary>
        public readonly int Seat => (int)raw - 1;

        /// <summary>The player in a seat, or nobody if there is no such seat.</summary>
        public static PlayerId FromSeat(int seat) =>
            new PlayerId { raw = (uint)seat < MaxPlayers ? (uint)seat + 1 : 0 };

        public static bool operator ==(PlayerId a, PlayerId b) => a.raw == b.raw;
        public static bool operator !=(PlayerId a, PlayerId b) => a.raw != b.raw;
        public readonly bool Equals(PlayerId other) => raw == other.raw;
        public override readonly bool Equals(object other) => other is PlayerId id && raw == id.raw;
        public override readonly int GetHashCode() => (int)raw;
        public override readonly string ToString() => IsNone ? "nobody" : $"player {raw}";
    }

    /// <summary>Some players, in seat order. A <c>foreach</c> over it makes no garbage.</summary>
    public readonly struct PlayerSet : IReadOnlyCollection<PlayerId>
    {
        private readonly ulong seats;

        internal PlayerSet(ulong seats)
        {
            this.seats = seats;
        }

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
