using System.Collections.Generic;
using Lockstride.Testing;

namespace Lockstride.Tests
{
    internal static class BodyTests
    {
        private struct Touches
        {
            public int Enters, Exits;
            public Fx Speed;
        }

        private sealed class Bumper : SimBehaviour<Touches>
        {
            protected override void OnContactExit(in BodyContact contact, ref Touches state, Sim sim) => state.Exits++;

            protected override void OnContactEnter(in BodyContact contact, ref Touches state, Sim sim)
            {
                Check.True(contact.Other.IsNone && contact.Hit.Normal.y > 0.99m);
                (state.Enters, state.Speed) = (state.Enters + 1, contact.Speed);
            }
        }

        /// <summary>A ball of 2 kg whose lowest point is 2 m over the floor, where gravity is 4.</summary>
        private static Game Ball(Probe probe)
        {
            BodySettings ball = BodySettings.Default;
            ball.Mass = 2;
            using LevelBuilder level = Stage.Floor();
            level.AddPlacement("Ball", Stage.At(0, 2.5m, 0));
            return new GameBuilder { Gravity = FxVec3.Down * 4 }
                .AddLevel(level.Build())
                .AddPrefab(new Prefab("Ball") { Body = ball, HasTether = true }.With(probe).With(new Bumper()))
                .Build();
        }

        [Test]
        private static void APlacementScalesACompoundBody()
        {
            using Shape cube = Shape.Box(FxVec3.One);
            using var builder = new LevelBuilder();
            builder.Add(cube, Stage.At(1, 0.5m, 0), new Surface { Tag = 5 });
            using Level parts = builder.Build();
            using MovingCollider collider = MovingCollider.FromLevel(parts, false);
            BodySettings body = BodySettings.Default;
            body.Shape = BodyShape.Collider;

            using LevelBuilder floor = Stage.Floor();
            floor.SetPlacementScale(floor.AddPlacement("Crate", Stage.At(0, 1, 0)), FxVec3.One * 2);
            using Level level = floor.Build();
            Check.Equal(FxVec3.One * 2, level.GetPlacement(0).Scale);
            using Game game = new GameBuilder().AddLevel(level)
                .AddPrefab(new Prefab("Crate") { Body = body, Collider = collider }).Build();
            using var world = new World(game);
            Stage.Step(world, game, 90);
            (ObjectId crate, var contacts) = (game.PlacedObject(0, 0), new List<BodyContact>());
            Check.Near(2, world.State.GetBodyStatus(crate).CentreOfMass.x, 0.01);
            Check.Equal(1, world.State.GetContacts(crate, contacts));
            Check.Equal(5UL, contacts[0].OwnTag);
        }

        [Test]
        private static void ABallLandsSleepsAndIsKicked()
        {
            var probe = new Probe();
            using Game game = Ball(probe);
            using var world = new World(game);
            (ObjectId ball, var contacts) = (game.PlacedObject(0, 0), new List<BodyContact>());
            Stage.Step(world, game, 70);
            Check.Near(4, world.State.GetState<Touches>(ball).Speed, 0.15);
            Check.Equal(1, world.State.GetContacts(ball, contacts));
            Stage.Step(world, game, 120);
            Check.True(world.State.GetBodyStatus(ball).IsSleeping);

            probe.OnTick = sim =>
            {
                sim.Body.Wake();
                Check.True(!sim.Body.IsSleeping);
                sim.Body.AddForce(FxVec3.Up * 10, PushMode.Impulse);
            };
            Stage.Step(world, game);
            probe.OnTick = null;
            Stage.Step(world, game, 15);
            Check.Near(4, world.State.GetBodyStatus(ball).Velocity.y, 0.1);
            Check.True(world.State.GetState<Touches>(ball).Enters == 1
                && world.State.GetState<Touches>(ball).Exits == 1);
        }

        [Test]
        private static void PushesAndSettingsReachTheBody()
        {
            using Game game = Ball(new Probe
            {
                OnTick = sim =>
                {
                    sim.Body.SetVelocity(FxVec3.Forward);
                    sim.Body.SetAngularVelocity(FxVec3.Right);
                    sim.Body.AddTorque(FxVec3.Up, PushMode.VelocityChange);
                    sim.Body.AddForceAt(FxVec3.Right * 0.4m, sim.Position + FxVec3.Up / 2, PushMode.Impulse);
                    Check.Near(new FxVec3(0.2m, 0, 1), sim.Body.Velocity, 1e-3);
                    Check.Near(new FxVec3(1, 1, -1), sim.Body.AngularVelocity, 1e-3);
                    BodySettings settings = sim.Body.Settings;
                    settings.Locks = BodyLocks.MoveY | BodyLocks.TurnX;
                    sim.Body.SetSettings(settings);
                },
            });
            using var world = new World(game);
            Stage.Step(world, game);
            Check.Equal(BodyLocks.MoveY | BodyLocks.TurnX, world.State.GetBodySettings(game.PlacedObject(0, 0)).Locks);
        }

        [Test]
        private static void ARopeHoldsABallsWeightUntilItIsUntied()
        {
            var probe = new Probe
            {
                OnTick = sim =>
                    sim.Self.SetTether(Tether.Rope(TetherAnchor.On(sim.Id), TetherAnchor.At(FxVec3.Up * 5), 3)),
            };
            using Game game = Ball(probe);
            using var world = new World(game);
            ObjectId ball = game.PlacedObject(0, 0);
            Stage.Step(world, game, 90);
            Check.True(world.State.TryGetTether(ball, out Tether rope, out Fx tension) && rope.MaxLength == 3
                && rope.Ends[0].Object == ball);
            Check.Near(8, tension, 0.2);
            Check.Near(2, world.State.GetObject(ball).Pose.position.y, 0.02);

            probe.OnTick = sim => sim.Self.SetTether(null);
            Stage.Step(world, game);
            Check.True(!world.State.TryGetTether(ball, out _, out _));
        }
    }
}
