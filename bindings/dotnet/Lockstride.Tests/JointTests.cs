using System;
using System.Collections.Generic;
using Lockstride.Testing;

namespace Lockstride.Tests
{
    internal static class JointTests
    {
        private const ulong Axle = 1, Hook = 2;

        private struct Loss
        {
            public JointId Joint;
            public ObjectId Other;
            public Fx Force;
        }

        private sealed class Mourner : SimBehaviour<Loss>
        {
            protected override void OnJointBreak(in BrokenJoint joint, ref Loss state, Sim sim) =>
                state = new Loss { Joint = joint.Id, Other = joint.Other, Force = joint.Force };
        }

        /// <summary>A mill that is fixed in the air, with a wheel as its child. The level hangs a sack from it.</summary>
        private static Game Mill(Probe probe)
        {
            using var level = new LevelBuilder();
            ObjectId mill = ObjectId.OfPlacement(level.AddPlacement("Mill", Stage.At(0, 5, 0)));
            ObjectId sack = ObjectId.OfPlacement(level.AddPlacement("Ball", Stage.At(0, 3, 0)));
            level.AddJoint(
                new JointSettings(JointKind.Distance, sack, mill) { Key = Hook }.ConnectedAt(default).WithLimits(0, 3));
            var axle = new JointSettings(JointKind.Wheel, ObjectId.Root.Child("Wheel"), ObjectId.Root)
            {
                Key = Axle,
                SpringHertz = 10,
                SpringDamping = 1,
            };
            Prefab ball = new Prefab("Ball") { Body = BodySettings.Default }.With(new Mourner());
            return new GameBuilder().AddLevel(level.Build()).AddPrefab(ball)
                .AddPrefab(new Prefab("Mill").With(probe).WithChild("Wheel", ball.Id, Stage.At(2, 0, 0)).WithJoint(axle))
                .Build();
        }

        [Test]
        private static void APrefabsWheelIsDrivenSteeredAndDeletedWithItsParent()
        {
            var probe = new Probe();
            using Game game = Mill(probe);
            using var world = new World(game);
            (ObjectId mill, var children, var joints) = (game.PlacedObject(0, 0), new List<ObjectId>(), new List<JointId>());
            ObjectId wheel = mill.Child("Wheel");
            Check.True(world.State.GetChildren(mill, children) == 1 && children[0] == wheel);
            Check.Equal(mill, world.State.GetParent(wheel));
            Check.True(world.State.GetJoints(mill, joints) == 2 && joints[0] == JointId.Of(wheel, Axle));
            Check.True(mill.Child(new string('é', 200)) != mill.Child(new string('é', 201)));

            probe.OnTick = sim =>
            {
                SimJoint axle = sim.Joint(JointId.Of(sim.Id.Child("Wheel"), Axle));
                axle.SetMotor(3, 10);
                axle.SetSteering(Fx.ToRadians(90));
                axle.SetSpringTarget(0.25m);
            };
            Stage.Step(world, game, 90);
            Check.Near(FxVec3.Back * 3, world.State.GetBodyStatus(wheel).AngularVelocity, 0.03);
            Check.Near(0.25, world.State.GetJointStatus(joints[0]).Position, 0.01);

            probe.OnTick = sim => sim.Delete();
            Stage.Step(world, game);
            Check.True(!world.State.Exists(wheel) && world.State.GetJoints(ObjectId.None, joints) == 0);
        }

        [Test]
        private static void ALevelsJointBearsItsLoadUntilItBreaks()
        {
            var probe = new Probe();
            using Game game = Mill(probe);
            using var world = new World(game);
            ObjectId sack = game.PlacedObject(0, 1);
            JointId hook = JointId.Of(sack, Hook);
            Stage.Step(world, game, 120);
            Check.Near(FxVec3.Up * 10, world.State.GetJointStatus(hook).Force, 0.2);

            probe.OnTick = sim =>
            {
                JointSettings weak = sim.Joint(hook).Settings;
                weak.BreakForce = 5;
                sim.Joint(hook).SetSettings(weak);
            };
            Stage.Step(world, game);
            Loss loss = world.State.GetState<Loss>(sack);
            Check.True(!world.State.Exists(hook) && loss.Joint == hook && loss.Other == game.PlacedObject(0, 0));
            Check.Near(10, loss.Force, 0.2);
        }

        [Test]
        private static void JointsAreMadeAndRefusedDuringATick()
        {
            var probe = new Probe();
            using Game game = Mill(probe);
            using var world = new World(game);
            (ObjectId wheel, ObjectId sack) = (game.PlacedObject(0, 0).Child("Wheel"), game.PlacedObject(0, 1));
            probe.OnTick = sim =>
            {
                var weld = new JointSettings(JointKind.Fixed, sack, wheel);
                Check.Throws<Exception>(() => sim.CreateJoint(weld.WithLimits(0, 1)), "limits");
                SimJoint made = sim.Joint(sim.CreateJoint(weld));
                Check.True(made.Exists && made.Status.Force == FxVec3.Zero && sim.IsCollisionIgnored(wheel, sack));
                made.Delete();
                Check.True(!made.Exists && !sim.IsCollisionIgnored(wheel, sack));
                sim.IgnoreCollision(wheel, sack);
            };
            Stage.Step(world, game);
            Check.True(world.State.IsCollisionIgnored(sack, wheel));
        }
    }
}
