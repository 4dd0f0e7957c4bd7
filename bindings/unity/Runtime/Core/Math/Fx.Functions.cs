using System.Runtime.CompilerServices;
using Lockstride.Interop;

namespace Lockstride
{
    public partial struct Fx
    {
        [MethodImpl(Inline)] public static Fx Min(Fx a, Fx b) => FromRaw(a.raw < b.raw ? a.raw : b.raw);
        [MethodImpl(Inline)] public static Fx Max(Fx a, Fx b) => FromRaw(a.raw > b.raw ? a.raw : b.raw);
        public static Fx Abs(Fx value) => value.raw < 0 ? -value : value;

        /// <summary>-1, 0 or 1.</summary>
        public static Fx Sign(Fx value) => value.raw < 0 ? -1 : value.raw > 0 ? 1 : 0;

        /// <summary>The nearest value in the range; <paramref name="min"/> if it is the wrong way round.</summary>
        public static Fx Clamp(Fx value, Fx min, Fx max) => Max(Min(value, max), min);
        public static Fx Clamp01(Fx value) => Clamp(value, Zero, One);

        public static Fx Floor(Fx value) => FromRaw(value.raw & -RawOne);
        public static Fx Ceil(Fx value) => Floor(value) == value ? value : Floor(value) + One;
        public static Fx Truncate(Fx value) => (int)value;

        /// <summary>What <see cref="Truncate"/> leaves over.</summary>
        public static Fx Fraction(Fx value) => FromRaw(value.raw % RawOne);

        /// <summary>The nearest whole number, ties away from zero.</summary>
        public static Fx Round(Fx value) =>
            Abs(Fraction(value)) < Half ? Truncate(value) : Truncate(value) + Sign(value);
        public static int RoundToInt(Fx value) => (int)Round(value);

        /// <summary>The remainder from 0 up to the magnitude of <paramref name="length"/>, as for an angle.</summary>
        public static Fx Repeat(Fx value, Fx length)
        {
            long rest = (value % length).raw;
            return FromRaw(rest < 0 ? rest + (long)Wide.Magnitude(length.raw) : rest);
        }

        /// <summary>A product and a quotient, with one rounding and no overflow on the way.</summary>
        public static Fx MulDiv(Fx value, Fx multiplier, Fx divisor) =>
            FromRaw(Wide.Product(value.raw, multiplier.raw).Over(divisor.raw));

        /// <summary>The value a fraction <paramref name="t"/> of the way, which is held within 0 to 1.</summary>
        public static Fx Lerp(Fx from, Fx to, Fx t) => LerpUnclamped(from, to, Clamp01(t));

        public static Fx LerpUnclamped(Fx from, Fx to, Fx t)
        {
            Wide offset = Wide.Product(to.raw, t.raw) - Wide.Product(from.raw, t.raw);
            return FromRaw((offset.Rescaled() + from.raw).Saturated());
        }

        /// <summary>Moves by at most <paramref name="maxStep"/>, and lands exactly on the target.</summary>
        public static Fx MoveTowards(Fx from, Fx to, Fx maxStep) =>
            Clamp(to, from - Max(maxStep, Zero), from + Max(maxStep, Zero));

        /// <summary>0 for a negative number.</summary>
        public static Fx Sqrt(Fx value) =>
            value.raw <= 0 ? Zero : FromRaw(new Wide((ulong)value.raw >> 32, (ulong)value.raw << 32).Root());

        public static Fx Exp(Fx value) => Api.lks_fx_exp(value);

        /// <summary>The natural logarithm; the least number for 0 or less.</summary>
        public static Fx Log(Fx value) => Api.lks_fx_ln(value);

        /// <summary>The least number for 0 or less.</summary>
        public static Fx Log2(Fx value) => Api.lks_fx_log2(value);

        /// <summary>A negative value to a power that is not whole gives 0.</summary>
        public static Fx Pow(Fx value, Fx exponent) => Api.lks_fx_pow(value, exponent);

        public static Fx ToRadians(Fx degrees) => Api.lks_fx_to_radians(degrees);
        public static Fx ToDegrees(Fx radians) => Api.lks_fx_to_degrees(radians);
        public static Fx Sin(Fx radians) => Api.lks_fx_sin(radians);
        public static Fx Cos(Fx radians) => Api.lks_fx_cos(radians);
        public static Fx Tan(Fx radians) => Api.lks_fx_tan(radians);

        /// <summary>Exact at every multiple of 90.</summary>
        public static Fx SinDegrees(Fx degrees) => Api.lks_fx_sin_degrees(degrees);

        /// <summary>Exact at every multiple of 90.</summary>
        public static Fx CosDegrees(Fx degrees) => Api.lks_fx_cos_degrees(degrees);
        public static Fx TanDegrees(Fx degrees) => Api.lks_fx_tan_degrees(degrees);
        public static Fx Asin(Fx value) => Api.lks_fx_asin(value);
        public static Fx Acos(Fx value) => Api.lks_fx_acos(value);
        public static Fx Atan(Fx value) => Api.lks_fx_atan(value);

        /// <summary>The angle of the point (x, y), from -pi to pi; 0 for the origin.</summary>
        public static Fx Atan2(Fx y, Fx x) => Api.lks_fx_atan2(y, x);

        /// <summary>The angle of the point (x, y), exact at every multiple of 45.</summary>
        public static Fx Atan2Degrees(Fx y, Fx x) => Api.lks_fx_atan2_degrees(y, x);
    }
}
