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

        /// <summary>A release build ignores the settings, so that a forgotten test does not ship.</summary>
        internal ITransport Wrap(ITransport transport)
        {
            if (transport == null || !Debug.isDebugBuild || (delay == 0 && jitter == 0 && loss == 0)) return transport;
            LinkSettings settings = LinkSettings.Default;
            settings.DelayUs = (ulong)delay * 1000;
            settings.JitterUs = (ulong)jitter * 1000;
            settings.Loss = Fx.FromRatio(loss, 100);
            return new LaggyTransport(transport, settings, 1);
        }
    }
}
