using System;
using System.Runtime.CompilerServices;

namespace Lockstride
{
    /// <summary>A 128-bit intermediate, and the one rounding rule: to nearest, ties away from zero.</summary>
    internal readonly struct Wide
    {
        private const ulong LowHalf = uint.MaxValue;

        private readonly ulong high, low;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Wide(ulong high, ulong low)
        {
            this.high = high;
            this.low = low;
        }

        public ulong High => high;

        public ulong Low => low;

        private bool IsNegative => (long)high < 0;

        public static implicit operator Wide(long value) => new Wide((ulong)(value >> 63), (ulong)value);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static Wide operator +(in Wide a, in Wide b)
        {
            ulong low = a.low + b.low;
            return new Wide(a.high + b.high + (low < a.low ? 1ul : 0ul), low);
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static Wide operator -(in Wide a, in Wide b) =>
            new Wide(a.high - b.high - (a.low < b.low ? 1ul : 0ul), a.low - b.low);

        public static Wide operator -(in Wide a) => default(Wide) - a;

        /// <summary>Compares two values as unsigned.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public bool Exceeds(in Wide other) => high != other.high ? high > other.high : low > other.low;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static ulong Magnitude(long value) => (ulong)(value < 0 ? -value : value);

        /// <summary>The number with this magnitude and sign, or the end of the range.</summary>
        public static long Signed(ulong magnitude, bool isNegative)
        {
            if (magnitude > long.MaxValue) return isNegative ? long.MinValue : long.MaxValue;
            return isNegative ? -(long)magnitude : (long)magnitude;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static Wide UnsignedProduct(ulong a, ulong b)
        {
            ulong aLow = a & LowHalf, aHigh = a >> 32, bLow = b & LowHalf, bHigh = b >> 32;
            ulong first = aHigh * bLow + (aLow * bLow >> 32);
            ulong second = aLow * bHigh + (first & LowHalf);
            return new Wide(aHigh * bHigh + (first >> 32) + (second >> 32), a * b);
        }

        /// <summary>The exact product. Its magnitude is at most 2^126.</summary>
        public static Wide Product(long a, long b)
        {
            Wide product = UnsignedProduct((ulong)a, (ulong)b);
            return new Wide(product.high - (ulong)((a >> 63) & b) - (ulong)((b >> 63) & a), product.low);
        }

        public Wide SaturatingAdd(in Wide other)
        {
            Wide sum = this + other;
            if ((long)((high ^ sum.high) & (other.high ^ sum.high)) >= 0) return sum;
            return IsNegative ? new Wide(1ul << 63, 0) : new Wide(long.MaxValue, ulong.MaxValue);
        }

        /// <summary>This over 2^32, rounded.</summary>
        public Wide Rescaled()
        {
            // The shift rounds down, so a negative tie needs one less than half to go away from zero.
            Wide sum = SaturatingAdd(new Wide(0, (1ul << 31) - (high >> 63)));
            return new Wide((ulong)((long)sum.high >> 32), sum.high << 32 | sum.low >> 32);
        }

        public long Saturated()
        {
            if ((long)high == (long)low >> 63) return (long)low;
            return IsNegative ? long.MinValue : long.MaxValue;
        }

        /// <summary>Rounds a product, or a sum of products, to the nearest number.</summary>
        public Fx Narrowed() => Fx.FromRaw(Rescaled().Saturated());

        /// <summary>The rounded quotient. A zero divisor saturates toward this value's sign, and 0 / 0 is 0.</summary>
        public long Over(long divisor)
        {
            if ((high | low) == 0) return 0;
            ulong by = Magnitude(divisor);
            Wide sum = (IsNegative ? -this : this) + new Wide(0, by / 2);
            return Signed(sum.high >= by ? ulong.MaxValue : sum.DividedBy(by), IsNegative != (divisor < 0));
        }

        /// <summary>The integer nearest the square root of this value as unsigned, or the greatest long.</summary>
        public long Root()
        {
            if (high >> 36 != 0) return RootByBits();
            // The float is only a guess, within a few of a root under 2^50. Integers decide the result.
            long root = (long)Math.Sqrt((long)high * 18446744073709551616.0 + (long)(low >> 1) * 2.0);
            long excess = (long)low - root * root;
            // (root + 1/2)^2 is root^2 + root + 1/4.
            while (excess > root) excess -= 2 * root++ + 1;
            while (root > 0 && excess <= -root) excess += 2 * --root + 1;
            return root;
        }

        private long RootByBits()
        {
            ulong floor = 0;
            for (ulong bit = 1ul << 63; bit != 0; bit >>= 1)
            {
                if (!UnsignedProduct(floor | bit, floor | bit).Exceeds(this)) floor |= bit;
            }
            return Signed(Exceeds(UnsignedProduct(floor, floor + 1)) ? floor + 1 : floor, false);
        }

        // Long division in two 32-bit digits (Knuth's algorithm D). The divisor is over the high half.
        private ulong DividedBy(ulong divisor)
        {
            if (high == 0) return low / divisor;
            int shift = 0;
            for (int step = 32; step > 0; step /= 2)
            {
                if (divisor << shift >> (64 - step) == 0) shift += step;
            }
            ulong rest = shift == 0 ? high : high << shift | low >> (64 - shift), digits = low << shift;
            ulong first = NextDigit(ref rest, digits >> 32, divisor << shift);
            return first << 32 | NextDigit(ref rest, digits & LowHalf, divisor << shift);
        }

        private static ulong NextDigit(ref ulong rest, ulong broughtDown, ulong divisor)
        {
            ulong top = divisor >> 32, digit = rest / top, over = rest - digit * top;
            while (over <= LowHalf && (digit > LowHalf || digit * (divisor & LowHalf) > (over << 32 | broughtDown)))
            {
                digit--;
                over += top;
            }
            rest = (rest << 32 | broughtDown) - digit * divisor;
            return digit;
        }
    }
}
