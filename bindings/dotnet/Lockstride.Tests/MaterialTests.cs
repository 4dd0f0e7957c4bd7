using Lockstride.Testing;

namespace Lockstride.Tests
{
    /// <summary>Friction, conveyors and one-sided colliders.</summary>
    internal static class MaterialTests
    {
        [Test]
        private static void ALevelKeepsItsMaterials()
        {
            using LevelBuilder builder = Stage.Floor();
            SurfaceMaterial ice = SurfaceMaterial.Default;
            (ice.Friction, ice.FrictionCombine) = (0, CombineMode.Minimum);
            builder.SetMaterial(0, ice);
            ice.Restitution = 2;
            Check.Throws<LockstrideException>(() => builder.SetMaterial(0, ice), "restitution");
            using Level built = builder.Build(), level = Level.FromBytes(built.ToBytes());
            SurfaceMaterial read = level.GetMaterial(0);
            Check.True(read.Friction == 0 && read.Restitution == -1 && read.FrictionCombine == CombineMode.Minimum);
        }

        [Test]
        private static void ACharacterRidesABeltAndDropsThroughIt()
        {
            using var space = new StandaloneSpace();
            using MovingCollider belt = Belt();
            space.SetCollider(7, belt, FxPose.Identity);
            Character[] characters = { new Character(1, FxVec3.Up) };
            characters[0].Move(space, FxVec3.Down);
            space.SetSurfaceVelocityScale(7, -3);
            space.AdvanceConveyors(characters, 0.5m);
            Check.Near(-3, characters[0].Status.Position.x, 0.001);
            characters[0].DropThrough();
            characters[0].Move(space, FxVec3.Down * 5);
            Check.Near(-4.48, characters[0].Status.Position.y, 0.001);
        }

        [Test]
        private static void AScriptReversesABeltAndDropsThroughIt()
        {
            var probe = new Probe();
            using MovingCollider collider = Belt();
            using Game game = Stage.Players(probe).AddPrefab(new Prefab("Belt") { Collider = collider }).Build();
            using World world = Stage.Joined(game);
            ObjectId belt = default;
            FxVec3 Play(int ticks, System.Action<Sim> simulate)
            {
                probe.OnTick = simulate;
                Stage.Step(world, game, ticks);
                return world.State.GetObject(world.State.Single<Probe>()).Pose.position;
            }

            Play(1, sim =>
            {
                belt = sim.Create(PrefabId.Named("Belt"), Stage.At(0, 2.5m, 0));
                sim.Object(belt).SurfaceVelocityScale *= -1;
                sim.Teleport(Stage.At(0, 3.02m, 0));
            });
            Check.Near(-1, world.State.GetSurfaceVelocityScale(belt), 0);
            Check.Near(-2, Play(60, null).x, 0.001);
            Check.Near(0.02, Play(1, sim =>
            {
                sim.Character.DropThrough();
                sim.Character.Move(FxVec3.Down * 9);
            }).y, 0.001);
        }

        private static MovingCollider Belt()
        {
            SurfaceMaterial material = SurfaceMaterial.Default;
            (material.SurfaceVelocity, material.IsOneSided) = (FxVec3.Right * 2, true);
            using Shape box = Shape.Box(new FxVec3(20, 1, 4));
            using var plain = new MovingCollider(box);
            return plain.WithMaterial(material);
        }
    }
}
