using System;
using System.Collections.Generic;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>What one phase, or the callbacks of one behaviour, have cost since profiling was switched on.</summary>
    public struct ProfileCounter
    {
        /// <summary>The phase's name, such as "Simulate", or the behaviour's.</summary>
        public string Name { get; internal set; }

        /// <summary>How many phases it lies within. Behaviours and "Rules" run in many phases, and have 0.</summary>
        public int Depth { get; internal set; }

        public bool IsBehaviour { get; internal set; }

        /// <summary>How often it has run, rollbacks included.</summary>
        public ulong Calls { get; internal set; }

        /// <summary>Its inclusive time.</summary>
        public ulong TotalNs { get; internal set; }

        /// <summary>That time, less the phases and callbacks that ran within it.</summary>
        public ulong SelfNs { get; internal set; }
    }

    /// <summary>
    /// Hears each phase and callback of an update begin and end, for an engine's profiler. The calls nest, and each has
    /// an index into <see cref="Session.GetCounters"/>.
    /// </summary>
    public interface IProfileMarkers
    {
        void Begin(int counter);

        void End(int counter);
    }

    public sealed unsafe partial class Session
    {
        private LksCounter[] counterBuffer;
        private string[] counterNames;

        internal Func<ulong> Clock { get; private set; }
        internal IProfileMarkers Markers { get; private set; }

        /// <summary>
        /// Sets the monotonic clock, in nanoseconds, by which it measures its own work. Null is the system's, which it
        /// starts with, and which is cheaper to read.
        /// </summary>
        public void SetClock(Func<ulong> nowNs)
        {
            Api.lks_session_set_clock(Handle, nowNs == null ? default : Trampolines.PointerTo(Callback.ReadClock), null);
            Clock = nowNs;
        }

        /// <summary>Starts the counters from zero, or stops them where they are. No result depends on it.</summary>
        public void SetProfiling(bool isOn) => Api.lks_session_set_profiling(Handle, isOn);

        /// <summary>
        /// Fills the list with the phases of an update, each after the one that it lies within, and then the rules and
        /// each behaviour. Their order is the same for the session's whole life.
        /// </summary>
        public int GetCounters(List<ProfileCounter> counters)
        {
            uint count = 0;
            for (bool fits = false; !fits;)
            {
                fixed (LksCounter* first = Buffers.Reserve(ref counterBuffer, count))
                {
                    fits = Api.lks_session_counters(
                        Handle, first, (uint)counterBuffer.Length, &count, Status.ShortBuffer);
                }
            }
            counterNames ??= new string[count];
            counters.Clear();
            for (int index = 0; index < count; index++)
            {
                LksCounter counter = counterBuffer[index];
                counters.Add(new ProfileCounter
                {
                    Name = counterNames[index] ??= Utf8.Decode(counter.Name),
                    Depth = (int)counter.Depth,
                    IsBehaviour = counter.Behaviour != 0,
                    Calls = counter.Calls,
                    TotalNs = counter.TotalNs,
                    SelfNs = counter.SelfNs,
                });
            }
            return counters.Count;
        }

        /// <summary>Reports each phase and callback as it begins and ends, or stops with null.</summary>
        public void SetMarkers(IProfileMarkers markers)
        {
            IntPtr begin = markers == null ? default : Trampolines.PointerTo(Callback.BeginMarker);
            IntPtr end = markers == null ? default : Trampolines.PointerTo(Callback.EndMarker);
            Api.lks_session_set_markers(Handle, begin, end, null);
            Markers = markers;
        }
    }
}
