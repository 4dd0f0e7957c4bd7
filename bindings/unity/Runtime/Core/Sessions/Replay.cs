using System;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>A recording, opened. To watch it, start a session in <see cref="SessionMode.Playback"/>.</summary>
    public sealed unsafe class Replay : NativeObject
    {
        internal Replay(IntPtr pointer) => Own(pointer, Api.lks_replay_free);

        public ReplayInfo Info
        {
            get
            {
                ReplayInfo info;
                Api.lks_replay_info(Handle, &info);
                return info;
            }
        }

        /// <summary>
        /// Any bytes are safe. A file that is cut opens up to the cut, and a damaged one with gaps. Its info says so.
        /// </summary>
        public static Replay FromBytes(ReadOnlySpan<byte> bytes)
        {
            IntPtr replay;
            fixed (byte* file = bytes) Api.lks_replay_from_bytes(file, (ulong)bytes.Length, &replay);
            return new Replay(replay);
        }

        /// <summary>The replay as a file, which is how a clip is saved.</summary>
        public byte[] ToBytes() =>
            Buffers.Bytes((bytes, capacity, length) => Api.lks_replay_to_bytes(Handle, bytes, capacity, length, Status.ShortBuffer));

        /// <summary>Ticks that damage has cost it. <see cref="ReplayInfo.Gaps"/> counts them.</summary>
        public ReplayGap GetGap(int index)
        {
            ReplayGap gap;
            Api.lks_replay_gap(Handle, (uint)index, &gap);
            return gap;
        }

        /// <summary>Loads one of its levels, counting from 0.</summary>
        public Level GetLevel(int index)
        {
            IntPtr level;
            Api.lks_replay_level(Handle, (uint)index, &level);
            return new Level(level);
        }

        /// <summary>
        /// Simulates every tick with the game's code and the recorded CONFIG, and compares every hash.
        /// </summary>
        public ReplayReport Verify(Game game)
        {
            using ThreadContext.Scope scope = ThreadContext.Enter(game);
            ReplayReport report;
            scope.Finish(Api.lks_replay_verify(Handle, HandleOf(game, nameof(game)), &report, Status.CallbackFailed));
            return report;
        }

        /// <summary>Finds where two recordings of a match part, without the game. This one is called "here".</summary>
        public ReplayReport Compare(Replay there)
        {
            ReplayReport report;
            Api.lks_replay_compare(Handle, HandleOf(there, nameof(there)), &report);
            return report;
        }
    }
}
