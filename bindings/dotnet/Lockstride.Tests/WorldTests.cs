using System;
using System.Collections.Generic;
using System.Threading;
using Lockstride.Testing;

namespace Lockstride.Tests
{
    /// <summary>What a callback can do through its sim.</summary>
    internal static class WorldTests
    {
        private interface IHurtable { }
        private struct Health { public int Points; }
        private struct Stick { public Axis X; }
        private struct Rang { public int Times; }

        private class Crate : SimBehaviour<Health>, IHurtable
        {
            protected override Health GetInitialState() => new Health { Points = 10 };
        }

        private sealed class Barrel : Crate { }

        private sealed class Log : GameRules
        {
            public readonly List<string> Lines = new List<string>();

            protected override void OnStart(Sim sim) => Lines.Add($"start {sim.Id}");
            protected override void OnLevelLoaded(Sim sim) => Lines.Add($"level {sim.Level}");
            protected override void OnPlayerLeft(PlayerId player, Sim sim) => Lines.Add($"{player} left");

            protected override void OnPlayerJoined(PlayerId player, ReadOnlySpan<byte> payload, Sim sim) =>
                Lines.Add($"{player} joined with {payload.Length}, {sim.Bots.Count} of {sim.Players.Count}");

            protected override void OnCommand(PlayerId player, ReadOnlySpan<byte> command, Sim sim) =>
                sim.LoadLevel(command[0]);
        }

        /// <summary>A player whose Simulate is the test's.</summary>
        private sealed class Scene : IDisposable
        {
            public readonly Game Game;
            public readonly World World;
            private readonly Probe probe = new Probe();

            public Scene()
            {
                using Shape cube = Shape.Box(FxVec3.One);
                using var solid = new MovingCollider(cube, new Surface { Tag = 9 });
                using var zone = new MovingCollider(cube, isTrigger: true);
                Game = Stage.Players(probe).AddInput<Stick>().AddEvent<Rang>()
                    .AddPrefab(new Prefab("Crate") { Collider = solid }.With(new Crate()))
                    .AddPrefab(new Prefab("Barrel") { Trigger = zone }.With(new Barrel()))
                    .Build();
                World = Stage.Joined(Game);
            }

            public void Tick(Action<Sim> simulate, int times = 1)
            {
                probe.OnTick = simulate;
                Stage.Step(World, Game, times);
            }

            public void Dispose() => World.Dispose();
        }

        [Test]
        private static void ObjectsAreCreatedFoundChangedAndDeleted()
        {
            using var scene = new Scene();
            (ObjectId crate, ObjectId barrel, var found) = (default, default, new List<ObjectId>());
            scene.Tick(sim =>
            {
                barrel = sim.Create(PrefabId.Named("Barrel"), Stage.At(9, 1, 0));
                ref Health health = ref sim.State<Health>(barrel);
                crate = sim.Create(PrefabId.Named("Crate"), Stage.At(5, 1, 0));
                for (int index = 0; index < 100; index++)
                {
                    sim.Create(PrefabId.Named("Crate"), Stage.At(50, 1, 2 * index));
                }
                health.Points -= 3;
                sim.Object(crate).State<Health>().Points++;
                sim.Object(crate).SetOwner(sim.Owner);
            });
            StateReader state = scene.World.State;
            Check.True(state.GetState<Health>(barrel).Points == 7 && state.GetState<Health>(crate).Points == 11);
            Check.Equal(Stage.First, state.GetObject(crate).Owner);
            Check.True(state.FindAll<IHurtable>(found) == 102 && found[0] == barrel && found[1] == crate);
            Check.True(state.FindAll(found) == 103 && state.Single<Barrel>() == barrel
                && !state.TryGetSingle<Crate>(out _));
            Check.True(state.Has<Crate>(barrel) && !state.Has<Barrel>(crate) && !state.Has<Crate>(ObjectId.None));
            Check.Throws<LockstrideException>(() => state.Single<Health>(), "102 objects");
            Check.Throws<LockstrideException>(() => state.GetState<int>(crate), "has no Int32");
            Check.Throws<LockstrideException>(() => state.GetState<Stick>(crate), "No prefab", "Stick");

            scene.Tick(sim => sim.Object(barrel).Delete());
            Check.True(!state.Exists(barrel) && !state.TryGetState(barrel, out Health _));
        }

        [Test]
        private static void PosesAndPartsAreSet()
        {
            using var scene = new Scene();
            scene.Tick(sim =>
            {
                SimObject crate = sim.Object(sim.Create(PrefabId.Named("Crate"), FxPose.Identity));
                crate.Pose = Stage.At(1, 2, 3);
                crate.Position += new FxVec3(4, -1, -3);
                crate.Rotation = FxQuat.FromYawDegrees(90);
                Check.Equal(new FxPose(new FxVec3(5, 1, 0), FxQuat.FromYawDegrees(90)), crate.Pose);

                bool Sees(out Hit hit) =>
                    sim.Space.CastRay(FxVec3.Up, FxVec3.Right, 9, out hit, QueryFilter.Ignoring(sim.Id));
                Check.True(Sees(out Hit seen) && seen.Object == crate.Id && seen.Tag == 9);
                crate.SetColliderEnabled(false);
                Check.True(!Sees(out _));

                SimObject barrel = sim.Object(sim.Create(PrefabId.Named("Barrel"), FxPose.Identity));
                barrel.SetTriggerEnabled(false);
                Check.True(!sim.GetObject(barrel.Id).IsTriggerEnabled && barrel.Exists
                    && barrel.Prefab == PrefabId.Named("Barrel"));
                sim.Teleport(Stage.At(0, 7, 0));
                sim.SetLevelColliderEnabled(0, false);
            });
            Check.Near(7, scene.World.State.GetObject(scene.World.State.Single<Probe>()).Pose.position.y, 0.01);
            Check.True(!scene.World.State.IsLevelColliderEnabled(0));
            Check.True(!scene.World.Space.CastRay(new FxVec3(20, 1, 0), FxVec3.Down, 9, out _));
        }

        [Test]
        private static void ACharacterAndItsMotorAreDriven()
        {
            using var scene = new Scene();
            scene.Tick(sim =>
            {
                Check.Equal(sim.Character.IsGrounded, sim.Character.Status.IsGrounded);
                sim.Create(PrefabId.Named("Crate"), Stage.At(2, 0.5m, 0));
                Moved moved = sim.Character.Move(new FxVec3(3, -0.1m, 0));
                Check.Equal(MoveFlags.Sides | MoveFlags.Below, moved.Flags);
                Check.Near(0.98, moved.Displacement.x, 0.01);
                Check.True(Array.Exists(moved.Hits.ToArray(), hit => hit.Tag == 9) && sim.Character.IsGrounded);

                sim.Character.SetStance(Stance.Prone);
                sim.Character.Move(FxVec3.Zero);
                Check.Equal(Stance.Prone, sim.Character.Status.Stance);
                sim.Character.SetHeight(1.5m);
                sim.Character.Move(FxVec3.Zero);
                Check.Near(1.5, sim.Character.Status.Height, 0.001);
                sim.Character.LeaveGround();
                Check.True(!sim.Character.IsGrounded);

                CharacterSettings settings = sim.Character.Settings;
                settings.RidesPlatforms = false;
                sim.Character.SetSettings(settings);
                Check.True(!sim.Character.Settings.RidesPlatforms);
                MotorSettings motor = sim.Motor.Settings;
                motor.AirKnockbackBraking = motor.AirBraking = 0;
                sim.Motor.SetSettings(motor);
                sim.Motor.SetGravityScale(0);
                sim.Motor.SetVelocity(new FxVec3(0, 2, 0));
                sim.Motor.AddImpulse(new FxVec3(-3, 0, 0));
            });
            scene.Tick(sim => sim.Motor.Step(FxVec3.Zero), 60);
            scene.Tick(sim =>
            {
                Check.Near(new FxVec3(-3, 2, 0), sim.Motor.Velocity, 0.01);
                Check.Near(new FxVec3(-2.02m, 2.02m, 0), sim.Position, 0.02);
                Check.Equal(Fx.FromRatio(1, sim.TickRate), sim.Delta);
            });
        }

        [Test]
        private static void IsGroundedIsNeverStale()
        {
            using var scene = new Scene();
            scene.Tick(sim => sim.Character.Move(FxVec3.Down));
            scene.Tick(sim =>
            {
                Check.True(sim.Character.IsGrounded);
                sim.Character.Move(FxVec3.Up);
                Check.True(!sim.Character.IsGrounded);
            });
            scene.Tick(sim => Check.True(!sim.Character.IsGrounded));
            scene.Tick(sim =>
                Check.Throws<LockstrideException>(() => _ = sim.Object(ObjectId.None).Character.IsGrounded));
        }

        [Test]
        private static void InputEventsAndRandomNumbersRollBack()
        {
            using var scene = new Scene();
            using var before = Snapshot.FromBytes(scene.Game, scene.World.State.ToBytes());
            var rings = new List<int>();
            void Ring(World world)
            {
                using var input = new TickInput(scene.Game);
                input.Set(Stage.First, new Stick { X = -1f });
                world.Step(input);
                world.ForEachEvent((in Rang rang, in EventInfo info) => rings.Add(rang.Times));
            }
            int Roll(Sim sim) => (int)sim.Input<Stick>(sim.Owner).X.Value * sim.Random.Range(1, 1 << 30);
            scene.Tick(sim => sim.Raise(new Rang { Times = Roll(sim) }), times: 0);
            Ring(scene.World);
            Ring(scene.World);
            Check.True(scene.World.State.Differences(before.State).Contains("Probe"));
            using var other = new World(before);
            Ring(other);
            Check.True(rings.Count == 3 && rings[0] < 0 && rings[0] != rings[1] && rings[0] == rings[2]);
        }

        [Test]
        private static void RulesHearOfPlayersAndLevels()
        {
            var log = new Log();
            using Game game =
                new GameBuilder().AddLevel(Stage.Floor().Build()).AddLevel(Stage.Floor().Build()).AddRules(log).Build();
            using var world = new World(game);
            using var input = new TickInput(game);
            input.Join(PlayerId.FromSeat(63), new byte[2], isBot: true);
            input.Command(PlayerId.FromSeat(63), new byte[] { 1 });
            world.Step(input);
            Check.Equal("player 64", string.Join(",", world.State.Players));
            input.Clear();
            input.Leave(PlayerId.FromSeat(63));
            world.Step(input);
            Check.Equal("start none; level 0; player 64 joined with 2, 1 of 1; level 1; player 64 left",
                string.Join("; ", log.Lines));
        }

        [Test]
        private static void ACallbackCanStepAWorldOfAnotherGame()
        {
            GameBuilder slow = Stage.Players(new Probe { OnTick = sim => Check.Equal(Fx.Half, sim.Delta) });
            slow.TickRate = 2;
            using Game game = slow.Build();
            using World inner = Stage.Joined(game);
            using var scene = new Scene();
            scene.Tick(sim =>
            {
                (ObjectId id, Fx delta) = (sim.Id, sim.Delta);
                Stage.Step(inner, game, 2);
                Check.True(sim.Id == id && sim.Delta == delta && !sim.Has<Crate>(id));
                sim.Character.Move(FxVec3.Right);
            });
            Check.Equal(3ul, inner.State.Tick);
        }

        [Test]
        private static void ThreadsShareAGame()
        {
            using Game game =
                Stage.Players(new Probe { OnTick = sim => sim.Motor.Step(sim.Random.Direction()) }).Build();
            var hashes = new ulong[4];
            var threads = new List<Thread>();
            for (int index = 0; index < hashes.Length; index++)
            {
                threads.Add(new Thread(slot =>
                {
                    using World world = Stage.Joined(game);
                    Stage.Step(world, game, 2000);
                    hashes[(int)slot] = world.State.Hash;
                }));
                threads[index].Start(index);
            }
            threads.ForEach(thread => thread.Join());
            Check.True(hashes[0] != 0 && Array.TrueForAll(hashes, hash => hash == hashes[0]));
        }
    }
}
