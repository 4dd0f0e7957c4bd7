using System;
using System.Linq;
using Lockstride.Testing;

#pragma warning disable 649 // A load fills some of these fields.

namespace Lockstride.Tests
{
    internal static class PatchTests
    {
        private struct OldPouch
        {
            public byte Amount;
        }

        private struct Before
        {
            public ushort Gold;
            public FixedArray2<OldPouch> Pouches;
            public FixedArray2<byte> Keys;
        }

        private struct Pouch
        {
            [FormerlyNamed("Amount")] public int Count;
        }

        private struct After
        {
            public int Lives, KeyCount;
            [FormerlyNamed("Gold")] public long Coins;
            public FixedArray2<Pouch> Pouches;
        }

        private sealed class Hero : SimBehaviour<Before>
        {
            protected override void OnCreate(ref Before state, Sim sim)
            {
                state.Gold = 700;
                state.Pouches[1].Amount = 9;
                state.Keys[1] = 4;
            }
        }

        [FormerlyNamed("Hero")]
        private sealed class Knight : SimBehaviour<After>
        {
            protected override void Simulate(ref After state, Sim sim) => state.Lives++;
        }

        private static GameBuilder Version(SimBehaviour script, params string[] keys)
        {
            using var builder = new LevelBuilder();
            builder.SetKey("hall");
            builder.SetColliderKey(builder.Add(Shape.Sphere(1), FxPose.Identity), "rock");
            foreach (string key in keys) builder.SetPlacementKey(builder.AddPlacement("Hero", FxPose.Identity), key);
            using Level level = builder.Build();
            Check.Equal((keys.Length - 1, -1), (level.FindPlacement("first"), level.FindCollider("roof")));
            return new GameBuilder().AddLevel(level).AddPrefab(new Prefab("Hero").With(script));
        }

        private static byte[] Save()
        {
            using Game game = Version(new Hero(), "first").Build();
            using var world = new World(game);
            Stage.Step(world, game, 1);
            return world.State.ToBytes();
        }

        [Test]
        private static void ASaveLoadsByNameThroughAttributesAndACallback()
        {
            using Game game = Version(new Knight(), "new", "first")
                .AddMigration(Migration.Convert("Knight.Keys", (old, sim) =>
                {
                    Check.True(!old.TryGet("Knight.Hat", out bool _), "there was no hat");
                    Check.Equal(4, (int)old.Get<FixedArray2<short>>("Knight.Keys")[1]);
                    sim.State<After>(old.Id).KeyCount = old.Count("Knight.Keys") * old.Get<int>("Hero.Keys[1]");
                })).Build();
            using Snapshot loaded = Snapshot.FromBytes(game, Save());
            After knight = loaded.State.GetState<After>(game.PlacedObject(0, 1));
            Check.Equal((700L, 9, 8), (knight.Coins, knight.Pouches[1].Count, knight.KeyCount));
            Check.Equal(2, (int)loaded.LoadReport.FormatVersion);
            LoadChange added = loaded.LoadChanges().Single(change => change.Kind == LoadChangeKind.ObjectAdded);
            Check.Equal(game.PlacedObject(0, 0), added.Object);
        }

        [Test]
        private static void ALossOrAnExceptionRefusesTheSave()
        {
            using Game bare = Version(new Knight(), "first").Build();
            Check.Throws<LockstrideException>(() => Snapshot.FromBytes(bare, Save()), "`Knight.Keys`");
            using Game throwing = Version(new Knight(), "first").AddMigration(
                Migration.Convert("Knight.Keys", (old, sim) => throw new FormatException("bent key"))).Build();
            Check.Throws<LockstrideException>(() => Snapshot.FromBytes(throwing, Save()), "bent key");
        }
    }
}
