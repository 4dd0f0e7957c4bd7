using System;
using System.Runtime.CompilerServices;
using Lockstride.Interop;

namespace Lockstride
{
    public partial struct Fx
    {
        [MethodImpl(Inline)]
        public static implicit operator Fx(int value) => FromRaw((long)value << 32);

        /// <summary>The nearest value, the same as parsing the decimal's text.</summary>
        public static implicit operator Fx(decimal value) => FromRaw(RawOf(value));

        // Without these two, a cast would still compile, and would go through int.
        public static explicit operator Fx(float value) => FromDouble(value);
        public static explicit operator Fx(double value) => FromDouble(value);

        /// <summary>The whole part, rounded toward zero.</summary>
        public static explicit operator int(Fx value) => (int)(value.raw / RawOne);
        public static explicit operator long(Fx value) => value.raw / RawOne;
        public static explicit operator float(Fx value) => value.ToFloat();
        public static explicit operator double(Fx value) => value.ToDouble();
        public static explicit operator decimal(Fx value) => (decimal)value.raw / RawOne;

        /// <summary>The number nearest <paramref name="numerator"/> / <paramref name="denominator"/>.</summary>
        public static Fx FromRatio(int numerator, int denominator) =>
            FromRaw(((Wide)((long)numerator << 32)).Over(denominator));

        /// <inheritdoc cref="FromDouble"/>
        public static Fx FromFloat(float value) => FromDouble(value);

        /// <summary>
        /// The nearest number; NaN gives 0. Convert stored data and device input, never a float that was computed
        /// during a tick, since that can differ between machines.
        /// </summary>
        public static Fx FromDouble(double value)
        {
            if (double.IsNaN(value)) return Zero;
            if (Math.Abs(value) >= 2147483648.0) return value < 0 ? MinValue : MaxValue;
            // Each step is exact: a power of two, a truncation, and what that left over.
            double scaled = value * RawOne;
            long whole = (long)scaled;
            return FromRaw(whole + (long)((scaled - whole) * 2));
        }

        /// <summary>For drawing.</summary>
        public readonly float ToFloat() => (float)ToDouble();

        /// <summary>For drawing. It is exact up to 2^21.</summary>
        public readonly double ToDouble() => raw / (double)RawOne;

        /// <summary>Reads decimal text such as "-12.5" or "1e-3", exactly and whatever the culture.</summary>
        public static Fx Parse(string text) => TryParse(text, out Fx value) ? value
            : throw new FormatException($"\"{text}\" is not a decimal number from -2147483648 to 2147483647.");

        /// <inheritdoc cref="Parse"/>
        public static unsafe bool TryParse(string text, out Fx value)
        {
            Fx parsed = default;
            bool isNumber = text != null && text.IndexOf('\0') < 0
                && Api.lks_fx_parse(text.Trim(), &parsed, Status.InvalidArgument);
            value = parsed;
            return isNumber;
        }

        /// <summary>The shortest decimal that reads back as this value, whatever the culture.</summary>
        public override readonly unsafe string ToString()
        {
            byte* text = stackalloc byte[Constants.FxTextCapacity];
            uint length;
            Api.lks_fx_format(this, text, Constants.FxTextCapacity, &length);
            return Utf8.Decode(text);
        }

        private static unsafe long RawOf(decimal value)
        {
            // decimal.GetBits makes garbage. Every runtime has Windows' layout: flags, high, low, middle.
            uint* words = (uint*)&value;
            int scale = (byte)(words[0] >> 16);
            bool isNegative = (int)words[0] < 0;
            var scaled = new Wide((ulong)words[1] << 32 | words[3], (ulong)words[2] << 32);
            if (scale <= 18 && words[1] == 0)
            {
                long power = 1;
                while (scale-- > 0) power *= 10;
                return scaled.Over(isNegative ? -power : power);
            }
            // Dividing digit by digit and rounding on the last to go is exact.
            uint* digits = stackalloc uint[] { words[1], words[3], words[2], 0 };
            ulong rest = 0;
            while (scale-- > 0)
            {
                rest = 0;
                for (int index = 0; index < 4; index++)
                {
                    ulong part = rest << 32 | digits[index];
                    (digits[index], rest) = ((uint)(part / 10), part % 10);
                }
            }
            bool isTooLarge = (digits[0] | digits[1] | digits[2] >> 31) != 0;
            ulong magnitude = ((ulong)digits[2] << 32 | digits[3]) + (rest >= 5 ? 1ul : 0ul);
            return Wide.Signed(isTooLarge ? ulong.MaxValue : magnitude, isNegative);
        }
    }
}
