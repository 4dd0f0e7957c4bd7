using System;
using UnityEngine;

namespace Lockstride
{
    /// <summary>The inspector's settings for a bad network.</summary>
    [Serializable]
    internal sealed class SimulatedLink
    {
        [Tooltip("Milliseconds added each way.")]
        [Range(0, 500)] public int delay;

        [Tooltip("Each packet takes up to this many milliseconds more or less.")]
        [Range(0, 100)] public int jitter;

        [Tooltip("The percentage of packets lost each way.")]
        [Range(0, 50)] public int loss;

        [Tooltip("Kilobits a second each way, or 0 for no limit. A host's clients share it.")]
        [Range(0, 10000)] public int bandwidth;

        [Tooltip("Kilobytes that can wait for the bandwidth before packets are dropped, or 0 for no limit.")]
        [Range(0, 1000)] public int queue = 64;

        /// <summary>A release build ignores the settings, so that a forgotten test does not ship.</summary>
        internal ITransport Wrap(ITransport transport)
        {
            bool isPerfect = delay == 0 && jitter == 0 && loss == 0 && bandwidth == 0;
            if (transport == null || !Debug.isDebugBuild || isPerfect) return transport;
            LinkSettings settings = LinkSettings.Default;
            settings.DelayUs = (ulong)delay * 1000;
            settings.JitterUs = (ulong)jitter * 1000;
            settings.Loss = Fx.FromRatio(loss, 100);
            settings.BitsPerSecond = (ulong)bandwidth * 1000;
            settings.QueueBytes = (ulong)queue * 1000;
            return new LaggyTransport(transport, settings, 1);
        }
    }
}
