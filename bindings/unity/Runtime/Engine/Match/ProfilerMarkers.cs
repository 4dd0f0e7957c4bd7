using System.Collections.Generic;
using Unity.Profiling;
using UnityEngine;
using UnityEngine.Profiling;

namespace Lockstride
{
    /// <summary>Shows a session's phases and scripts in Unity's Profiler, while that records.</summary>
    internal sealed class ProfilerMarkers : IProfileMarkers
    {
        /// <summary>By the index of a counter. Null until the Profiler first records.</summary>
        private ProfilerMarker[] markers;

        public void Begin(int counter) => markers[counter].Begin();

        public void End(int counter) => markers[counter].End();

        /// <summary>Call it before each update. Markers that the game has set stay.</summary>
        internal void Follow(Session session)
        {
            bool isRecording = Debug.isDebugBuild && Profiler.enabled;
            if (isRecording && session.Markers == null)
            {
                markers ??= Create(session);
                session.SetMarkers(this);
            }
            else if (!isRecording && session.Markers == this)
            {
                session.SetMarkers(null);
            }
        }

        private static ProfilerMarker[] Create(Session session)
        {
            var counters = new List<ProfileCounter>();
            var created = new ProfilerMarker[session.GetCounters(counters)];
            for (int index = 0; index < created.Length; index++)
            {
                string prefix = counters[index].IsBehaviour ? "Lockstride.Script." : "Lockstride.";
                created[index] = new ProfilerMarker(prefix + counters[index].Name);
            }
            return created;
        }
    }
}
