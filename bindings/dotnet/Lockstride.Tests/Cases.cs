using System.Collections.Generic;

namespace Lockstride.Tests
{
    /// <summary>Numbers to try arithmetic on.</summary>
    internal sealed class Cases
    {
        /// <summary>
        /// Zero, the ends of the range, and where a half, a shortcut or an overflow begins, with neighbours.
        /// </summary>
        public static readonly Fx[] Edges = MakeEdges();

        private Rng dice;

        public Cases(ulong seed)
        {
            dice = new Rng(seed);
        }

        /// <summary>Of every magnitude alike. Many end in zeros, which makes ties.</summary>
        public Fx Number()
        {
            ulong choice = dice.NextUInt64();
            if (choice % 16 == 0) return Edges[(choice >> 8) % (ulong)Edges.Length];
            long raw = (long)dice.NextUInt64() >> (int)(choice >> 8 & 63);
            return Fx.FromRaw(choice % 4 == 1 ? raw & (-1L << (int)(choice >> 16 & 63)) : raw);
        }

        public FxVec3 Vector() => new FxVec3(Number(), Number(), Number());

        /// <summary>Half are rotations, and half any four numbers.</summary>
        public FxQuat Quaternion()
        {
            var any = new FxQuat(Number(), Number(), Number(), Number());
            return dice.Chance(Fx.Half) ? any : new FxQuat(Signed(), Signed(), Signed(), Signed()).Normalized;
        }

        public ulong Bits() => dice.NextUInt64();

        private Fx Signed() => dice.Range(-Fx.One, Fx.One);

        private static Fx[] MakeEdges()
        {
            var edges = new List<Fx> { Fx.Zero, Fx.MinValue };
            long[] centres =
                { 2, 1L << 16, 1L << 31, 1L << 32, 3L << 31, 1L << 47, 199032864766430, 1L << 48, 1L << 50, 1L << 62 };
            foreach (long centre in centres)
            {
                for (long raw = centre - 1; raw <= centre + 1; raw++)
                {
                    edges.AddRange(new[] { Fx.FromRaw(raw), Fx.FromRaw(-raw) });
                }
            }
            foreach (long below in new[] { 0, 1, (1L << 31) - 1, 1L << 31, (1L << 32) - 1 })
            {
                edges.AddRange(new[] { Fx.FromRaw(long.MaxValue - below), Fx.FromRaw(below - long.MaxValue) });
            }
            return edges.ToArray();
        }
    }
}
