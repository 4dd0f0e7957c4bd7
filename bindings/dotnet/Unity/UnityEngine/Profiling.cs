using System.Collections.Generic;
using System.Diagnostics;
using UnityEngine.Profiling;

namespace UnityEngine.Profiling
{
    public sealed class Profiler
    {
        public static bool enabled { get; set; }

        /// <summary>The names of the markers that have begun and not ended.</summary>
        internal static List<string> Open { get; } = new List<string>();

        /// <summary>Each sample that has been taken, as its path in the hierarchy.</summary>
        internal static List<string> Samples { get; } = new List<string>();
    }
}

namespace Unity.Profiling
{
    public struct ProfilerMarker
    {
        private readonly string name;

        public ProfilerMarker(string name) => this.name = name;

        [Conditional("ENABLE_PROFILER")]
        public void Begin()
        {
            Profiler.Open.Add(name);
            Profiler.Samples.Add(string.Join("/", Profiler.Open));
        }

        [Conditional("ENABLE_PROFILER")]
        public void End()
        {
            int last = Profiler.Open.Count - 1;
            if (last >= 0 && Profiler.Open[last] == name) Profiler.Open.RemoveAt(last);
            else UnityEngine.Debug.LogError($"{name} ended out of turn", null);
        }
    }
}
