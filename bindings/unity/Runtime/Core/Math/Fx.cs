using System;
using System.Runtime.CompilerServices;

namespace Lockstride
{
    /// <summary>
    /// The simulation's only kind of fraction: a count of 2^-32, from about -2.1e9 to 2.1e9. Write constants as
    /// <c>5</c> or <c>0.3m</c>. Results round to nearest, ties away from zero. Overflow and division by zero
    /// saturate, and 0 / 0 is 0.
    /// </summary>
    [Serializable]
    public partial struct Fx : IEquatable<Fx>, IComparable<Fx>
    {
        private const MethodImplOptions Inline = MethodImplOptions.AggressiveInlining;
        private const long RawOne = 1L << 32;

        /// <summary>The value times 2^32. It is a public field so that Unity serializes it.</summary>
        public long raw;

        public static Fx Zero => default;
        public static Fx Half => FromRaw(RawOne / 2);
        public static Fx One => FromRaw(RawOne);
        public static Fx Pi => FromRaw(13493037705);
        /// <summary>The step between neighbouring values, 2^-32.</summary>
        public static Fx Epsilon => FromRaw(1);
        public static Fx MaxValue => FromRaw(long.MaxValue);
        public static Fx MinValue => FromRaw(long.MinValue);

        [MethodImpl(Inline)]
        public static Fx FromRaw(long raw)
        {
            Fx value;
            value.raw = raw;
            return value;
        }

        [MethodImpl(Inline)] public static Fx operator +(Fx a, Fx b) => FromRaw(Add(a.raw, b.raw));
        [MethodImpl(Inline)] public static Fx operator -(Fx a, Fx b) => FromRaw(Subtract(a.raw, b.raw));
        [MethodImpl(Inline)] public static Fx operator *(Fx a, Fx b) => FromRaw(Multiply(a.raw, b.raw));
        [MethodImpl(Inline)] public static Fx operator -(Fx a) => FromRaw(Subtract(0, a.raw));
        public static Fx operator +(Fx a) => a;
        public static Fx operator ++(Fx a) => a + One;
        public static Fx operator --(Fx a) => a - One;

        public static Fx operator /(Fx a, Fx b) =>
            FromRaw(new Wide((ulong)(a.raw >> 32), (ulong)a.raw << 32).Over(b.raw));

        /// <summary>The remainder, with the sign of <paramref name="a"/>; 0 if <paramref name="b"/> is 0.</summary>
        public static Fx operator %(Fx a, Fx b) => FromRaw(Wide.Magnitude(b.raw) <= 1 ? 0 : a.raw % b.raw);

        [MethodImpl(Inline)] public static bool operator ==(Fx a, Fx b) => a.raw == b.raw;
        [MethodImpl(Inline)] public static bool operator !=(Fx a, Fx b) => a.raw != b.raw;
        [MethodImpl(Inline)] public static bool operator <(Fx a, Fx b) => a.raw < b.raw;
        [MethodImpl(Inline)] public static bool operator >(Fx a, Fx b) => a.raw > b.raw;
        [MethodImpl(Inline)] public static bool operator <=(Fx a, Fx b) => a.raw <= b.raw;
        [MethodImpl(Inline)] public static bool operator >=(Fx a, Fx b) => a.raw >= b.raw;

        public readonly bool Equals(Fx other) => raw == other.raw;
        public override readonly bool Equals(object other) => other is Fx value && raw == value.raw;
        public override readonly int GetHashCode() => raw.GetHashCode();
        public readonly int CompareTo(Fx other) => raw.CompareTo(other.raw);

        // Mono keeps integers in registers and structs in memory, so the work is done on raw values.

        [MethodImpl(Inline)]
        internal static long Add(long a, long b)
        {
            long sum = a + b;
            return ((a ^ sum) & (b ^ sum)) >= 0 ? sum : (a >> 63) ^ long.MaxValue;
        }

        [MethodImpl(Inline)]
        internal static long Subtract(long a, long b)
        {
            long difference = a - b;
            return ((a ^ b) & (a ^ difference)) >= 0 ? difference : (a >> 63) ^ long.MaxValue;
        }

        internal static long Multiply(long a, long b) =>
            (Excess(a) | Excess(b)) == 0 ? MultiplySmall(a, b) : MultiplyLarge(a, b);

        /// <summary>0 if the value is small: under 2^15.</summary>
        [MethodImpl(Inline)]
        internal static long Excess(long raw) => (raw + (1L << 47)) >> 48;

        // With both small, the result is under 2^30 and no partial product overflows.
        [MethodImpl(Inline)]
        internal static long MultiplySmall(long a, long b)
        {
            ulong aLow = (uint)a, half = (1ul << 31) - ((ulong)(a ^ b) >> 63);
            return (a >> 32) * b + (long)aLow * (b >> 32) + (long)((aLow * (uint)b + half) >> 32);
        }

        private static long MultiplyLarge(long a, long b) => Wide.Product(a, b).Narrowed().raw;
    }
}
