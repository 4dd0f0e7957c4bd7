using System;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>
    /// A stream of random numbers that rolls back with whatever holds it. It is a struct, so a copy repeats the same
    /// numbers. Its output is predictable, and no source of secrets.
    /// </summary>
    [Serializable, NativeName("LksRng")]
    public struct Rng
    {
        /// <summary>Starts as the seed. Every value is valid.</summary>
        public ulong state;

        public Rng(ulong seed)
        {
            state = seed;
        }

        /// <summary>One of many unrelated streams of a seed.</summary>
        public static Rng FromStream(ulong seed, ulong stream) =>
            new Rng(new Rng(new Rng(seed).NextUInt64() ^ stream).NextUInt64());

        public ulong NextUInt64()
        {
            // SplitMix64.
            ulong bits = state += 0x9E3779B97F4A7C15;
            bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
            bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
            return bits ^ (bits >> 31);
        }

        public uint NextUInt32() => (uint)(NextUInt64() >> 32);

        /// <summary>From 0 up to but not including 1.</summary>
        public Fx NextFx() => Fx.FromRaw(NextUInt32());

        /// <summary>From 0 up to but not including <paramref name="bound"/>; 0 if that is 0.</summary>
        public ulong Below(ulong bound)
        {
            while (true)
            {
                // Draws again for the few values that would favour some results.
                Wide scaled = Wide.UnsignedProduct(NextUInt64(), bound);
                if (scaled.Low >= bound || scaled.Low >= (0 - bound) % bound) return scaled.High;
            }
        }

        /// <summary>From <paramref name="min"/> up to but not including <paramref name="max"/>.</summary>
        public int Range(int min, int max) => (int)Between(min, max);

        /// <inheritdoc cref="Range(int, int)"/>
        public Fx Range(Fx min, Fx max) => Fx.FromRaw(Between(min.raw, max.raw));

        /// <summary>Never at 0 or less, always at 1 or more.</summary>
        public bool Chance(Fx probability) => NextFx() < probability;

        /// <summary>A direction of length 1, all equally likely.</summary>
        public unsafe FxVec3 Direction()
        {
            fixed (Rng* self = &this) return Api.lks_rng_direction(self);
        }

        /// <summary>Puts the items in a random order, each order equally likely.</summary>
        public void Shuffle<T>(Span<T> items)
        {
            for (int last = items.Length - 1; last > 0; last--)
            {
                int other = Range(0, last + 1);
                (items[last], items[other]) = (items[other], items[last]);
            }
        }

        private long Between(long min, long max) => min + (long)Below(max > min ? (ulong)(max - min) : 0);
    }
}
