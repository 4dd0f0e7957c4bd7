using System;
using System.Runtime.InteropServices;
using Lockstride.Testing;

#pragma warning disable 649 // Many of these fields are only ever looked at by reflection.

namespace Lockstride.Tests
{
    internal static unsafe class SchemaTests
    {
        private enum Team : byte { Red, Blue }
        private struct Nothing { }
        private struct Slot { public bool IsFull; public long Ammo; public short Kind; }
        private struct Aim { public Fx Yaw; public float Pitch; }
        private struct WithFloat { public int Health; public FixedArray2<Aim> Aims; }
        private struct WithDouble { public double Time; }
        private struct WithPointer { public byte* Next; }
        private struct WithTuple { public (byte, long) Pair; }
        private struct WithString { public string Name; }
        [StructLayout(LayoutKind.Sequential, Pack = 1)] private struct Tight { public byte A; public long B; }

        [StructLayout(LayoutKind.Explicit)]
        private struct Union { [FieldOffset(0)] public int A; [FieldOffset(0)] public int B; }

        // Marshal.OffsetOf would be wrong about nearly all of these.
        private struct Awkward
        {
            public bool A, B;
            public Team Team;
            public char Letter;
            public Slot Slot;
            public Nothing Nothing;
            public fixed short Scores[3];
            public FixedArray3<Slot> Slots;
            public FixedArray2<FixedArray2<bool>> Grid;
            public FxPose Pose;
            public PlayerId Player { get; set; }
        }

        private sealed class Keeps<TState> : SimBehaviour<TState> where TState : unmanaged { }
        private sealed class Reads<TInput> : SimBehaviour<TInput, int> where TInput : unmanaged { }

        private sealed class Scribbles : SimBehaviour<Slot>
        {
            [NotConfig] public byte Padding;

            protected override void Simulate(ref Slot state, Sim sim)
            {
                fixed (Slot* bytes = &state) ((byte*)bytes)[1] = ((byte*)bytes)[sizeof(Slot) - 1] = Padding;
                state.Ammo++;
            }
        }

        [Test]
        private static void AFloatInStateIsRefusedByName()
        {
            Check.Throws<SchemaException>(() => Stage.Players(new Keeps<WithFloat>()),
                "`WithFloat.Aims.e0.Pitch` is a float", "Use Fx");
            Check.Throws<SchemaException>(() => Stage.Players(new Keeps<WithDouble>()),
                "`WithDouble.Time` is a double");
            Check.Throws<SchemaException>(() => Stage.Players(new Reads<Aim>()), "`Aim.Pitch` is a float", "Axis");
            Check.Throws<SchemaException>(() => new GameBuilder().AddEvent<Aim>(), "`Aim.Pitch` is a float");
        }

        [Test]
        private static void SoIsWhatHasNoPortableLayout()
        {
            Check.Throws<SchemaException>(() => Packing.SizeOf<WithPointer>(), "`WithPointer.Next`", "ObjectId");
            Check.Throws<SchemaException>(() => new GameBuilder().AddEvent(typeof(WithString)),
                "`WithString.Name` is a String");
            Check.Throws<SchemaException>(() => Packing.SizeOf<Union>(), "`Union`", "[StructLayout]");
            Check.Throws<SchemaException>(() => Packing.SizeOf<Tight>(), "`Tight`", "[StructLayout]");
            Check.Throws<SchemaException>(() => Packing.SizeOf<WithTuple>(), "`WithTuple.Pair`", "plain struct");
        }

        [Test]
        private static void EveryKindOfFieldSurvivesPacking()
        {
            var value = new Awkward { B = true, Team = Team.Blue, Letter = 'é', Pose = Stage.At(1, 2, 3) };
            value.Player = Stage.First;
            value.Slot.Kind = -2;
            value.Scores[2] = 7;
            value.Slots[2] = new Slot { IsFull = true, Ammo = long.MinValue, Kind = 9 };
            value.Grid[1][0] = true;

            byte[] packed = Packing.Pack(value);
            Check.Equal(2 + 1 + 2 + 11 + 6 + 33 + 4 + 56 + 4, packed.Length);
            Check.True(Packing.TryUnpack(packed, out Awkward copy));
            Check.True(!copy.A && copy.B && copy.Team == Team.Blue && copy.Letter == 'é' && copy.Slot.Kind == -2);
            Check.True(copy.Scores[2] == 7 && copy.Slots[2].IsFull && copy.Slots[2].Ammo == long.MinValue
                && copy.Slots[2].Kind == 9);
            Check.True(copy.Grid[1][0] && !copy.Grid[1][1] && copy.Pose == value.Pose && copy.Player == Stage.First);
            Check.True(!Packing.TryUnpack(packed.AsSpan(1), out copy));
            Check.Equal(0, Packing.SizeOf<Nothing>());
        }

        [Test]
        private static void PaddingNeverReachesTheHash()
        {
            ulong HashWith(byte padding)
            {
                using Game game = Stage.Players(new Scribbles { Padding = padding }, new Keeps<Nothing>()).Build();
                using World world = Stage.Joined(game);
                Stage.Step(world, game, 3);
                Check.Equal(3, world.State.GetState<Slot>(world.State.Single<Slot>()).Ammo);
                return world.State.Hash;
            }
            Check.Equal(HashWith(0), HashWith(0xAB));
        }

        [Test]
        private static void AFixedArrayChecksItsIndex()
        {
            var items = default(FixedArray64<FxVec3>);
            items[63].y = 5;
            Check.True(items.e63.y == 5 && items.Length == 64);
            Check.Throws<IndexOutOfRangeException>(() => items[64].x = 1, "64");
            Check.Throws<IndexOutOfRangeException>(() => items[-1].x = 1, "-1");
        }
    }
}
