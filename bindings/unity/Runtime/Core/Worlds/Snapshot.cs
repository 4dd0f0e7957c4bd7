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

        /// <summary>Where a snapshot that <see cref="FromBytes"/> made came from.</summary>
        public LoadReport LoadReport
        {
            get
            {
                LoadReport report;
                Api.lks_snapshot_load_report(Handle, &report);
                return report;
            }
        }

        /// <summary>
        /// Loads what <see cref="StateReader.ToBytes"/> wrote, in this version of the game or an earlier one. What would
        /// lose data is refused, unless the game has a <see cref="Migration"/> for it. Any bytes are safe.
        /// </summary>
        public static Snapshot FromBytes(Game game, ReadOnlySpan<byte> bytes)
        {
            IntPtr snapshot;
            using ThreadContext.Scope scope = ThreadContext.Enter(game);
            fixed (byte* file = bytes)
            {
                Api.lks_snapshot_from_bytes(HandleOf(game, nameof(game)), file, (ulong)bytes.Length, &snapshot);
            }
            return new Snapshot(snapshot, game);
        }

        /// <summary>What <see cref="FromBytes"/> did to fit the snapshot to the game.</summary>
        public LoadChange[] LoadChanges()
        {
            var changes = new LoadChange[LoadReport.Changes];
            fixed (LoadChange* first = changes)
            {
                for (uint index = 0; index < changes.Length; index++)
                {
                    Api.lks_snapshot_load_change(Handle, index, first + index);
                }
            }
            return changes;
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
