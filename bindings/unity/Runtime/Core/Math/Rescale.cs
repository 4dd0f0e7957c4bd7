using System;
using System.Runtime.CompilerServices;

namespace Lockstride
{
    /// <summary>
    /// Changes a vector's length without a native call, whenever that is sure to give the library's bits.
    /// </summary>
    /// <remarks>
    /// Under 2^40, a component estimated in doubles is within 2^-10 of a step of the library's before rounding,
    /// whatever the processor fuses or reorders. If it is further than that from where the rounding changes, both round
    /// alike. Otherwise the caller asks the library. So the floats decide only how soon the answer comes.
    /// </remarks>
    internal static class Rescale
    {
        private const double Margin = 1.0 / 128;

        /// <summary>To this length, rounded to nearest.</summary>
        public static bool TryToLength(in FxVec3 vector, long length, out FxVec3 result) =>
            TryScale(vector, length, double.MaxValue, 0.5, out result);

        /// <summary>Down to this length, rounded toward zero. False if it may not be longer.</summary>
        public static bool TryShorten(in FxVec3 vector, long length, out FxVec3 result) =>
            TryScale(vector, length, 1 - 1e-9, 0, out result);

        private static bool TryScale(in FxVec3 vector, long length, double maxFactor, double bias, out FxVec3 result)
        {
            double x = vector.x.raw, y = vector.y.raw, z = vector.z.raw;
            double factor = length / Math.Sqrt(x * x + y * y + z * z);
            result = default;
            // A 32-bit process may use the x87 unit, whose precision any library can lower.
            return IntPtr.Size == 8 && (ulong)length >> 40 == 0 && factor < maxFactor
                && TryRound(x * factor, bias, out result.x.raw)
                && TryRound(y * factor, bias, out result.y.raw)
                && TryRound(z * factor, bias, out result.z.raw);
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private static bool TryRound(double estimate, double bias, out long raw)
        {
            double magnitude = (estimate < 0 ? -estimate : estimate) + bias;
            long whole = (long)(magnitude + Margin);
            raw = estimate < 0 ? -whole : whole;
            return whole == (long)(magnitude - Margin);
        }
    }
}
