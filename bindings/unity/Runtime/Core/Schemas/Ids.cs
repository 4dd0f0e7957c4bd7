using System;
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

        /// <summary>In a prefab's joint, stands for the object that is created from the prefab.</summary>
        public static ObjectId Root => Api.lks_object_root();

        /// <summary>The id of its child with this name, whether or not there is one.</summary>
        public readonly unsafe ObjectId Child(string name)
        {
            // A tick may ask, so a name of any usual length makes no garbage. A character takes at most 3 bytes.
            const int Short = 128;
            if (name == null) throw new ArgumentNullException(nameof(name));
            if (name.Length > Short || name.IndexOf('\0') >= 0) return Api.lks_object_child(this, name);
            Library.Require();
            byte* text = stackalloc byte[3 * Short + 1];
            text[System.Text.Encoding.UTF8.GetBytes(name, new Span<byte>(text, 3 * Short))] = 0;
            return new ObjectId { raw = Imports.lks_object_child(raw, text) };
        }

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

        /// <summary>The host or the server itself, as the sender of a command or a message. No client can send as it.</summary>
        public static PlayerId Authority => new PlayerId { raw = (uint)Constants.PlayerAuthority };

        public readonly bool IsNone => raw == 0;

        /// <summary>Counted from 0; -1 for nobody and for the authority.</summary>
        public readonly int Seat => this == Authority ? -1 : (int)raw - 1;

        /// <summary>The player in a seat, or nobody if there is no such seat.</summary>
        public static PlayerId FromSeat(int seat) =>
            new PlayerId { raw = (uint)seat < MaxPlayers ? (uint)seat + 1 : 0 };

        public static bool operator ==(PlayerId a, PlayerId b) => a.raw == b.raw;
        public static bool operator !=(PlayerId a, PlayerId b) => a.raw != b.raw;
        public readonly bool Equals(PlayerId other) => raw == other.raw;
        public override readonly bool Equals(object other) => other is PlayerId id && raw == id.raw;
        public override readonly int GetHashCode() => (int)raw;
        public override readonly string ToString() => IsNone ? "nobody" : this == Authority ? "the authority" : $"player {raw}";
    }
}
