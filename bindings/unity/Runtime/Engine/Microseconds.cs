using System;

namespace Lockstride
{
    internal static class Microseconds
    {
        /// <summary>An inspector's seconds, held within an hour.</summary>
        internal static uint Of(float seconds) => seconds > 0 ? (uint)Math.Round(Math.Min(seconds, 3600) * 1e6) : 0;
    }
}
