using System;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>A copy of a world's whole state. Saving into one again reuses its memory.</summary>
    public sealed unsafe class Snapshot : NativeObject
    {
        public Snapshot(StateReader from) : this(Copy(from), from.Game) { }

        private Snapshot(IntPtr pointer, Game game)
        {
            Own(pointer, Api.lks_snapshot_free);
            State = new StateReader(Lend(Api.lks_snapshot_reader(Handle)), game);
        }

        public StateReader State { get; }

        /// <summary>Loads what <see cref="StateReader.ToBytes"/> wrote. Any bytes are safe.</summary>
        public static Snapshot FromBytes(Game game, ReadOnlySpan<byte> bytes)
        {
            IntPtr snapshot;
            fixed (byte* file = bytes)
            {
                Api.lks_snapshot_from_bytes(HandleOf(game, nameof(game)), file, (ulong)bytes.Length, &snapshot);
            }
            return new Snapshot(snapshot, game);
        }

        /// <summary>Replaces the snapshot with what <paramref name="from"/> shows.</summary>
        public void Save(StateReader from)
        {
            Api.lks_snapshot_save(Handle, from.Handle);
            State.Game = from.Game;
        }

        private static IntPtr Copy(StateReader from)
        {
            IntPtr snapshot;
            Api.lks_snapshot_new(from.Handle, &snapshot);
            return snapshot;
        }
    }
}
