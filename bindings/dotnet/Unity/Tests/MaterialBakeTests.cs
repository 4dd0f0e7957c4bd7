using System.Linq;
using Lockstride.Testing;
using UnityEngine;
using static Lockstride.UnityTests.Project;

namespace Lockstride.UnityTests
{
    /// <summary>What a bake makes of physics materials, belts and one-sided colliders.</summary>
    internal static class MaterialBakeTests
    {
        [Test]
        private static void APhysicsMaterialIsReadForTheLevelAndForAMovingCollider() => Run(project =>
        {
            var holder = Add<LockstrideLevel>("Level");
            var rubber = new PhysicsMaterial
            {
                dynamicFriction = 0.25f,
                bounciness = 0.75f,
                bounceCombine = PhysicsMaterialCombine.Multiply,
            };
            Add<BoxCollider>("Pad").sharedMaterial = rubber;
            Add<BoxCollider>("Plain", x: 5);
            var paddle = Add<BoxCollider>("Paddle", x: 10);
            paddle.sharedMaterial = rubber;
            paddle.gameObject.AddComponent<LockstrideCollider>();

            using var level = new Probe(project);
            using Level parts = Level.FromBytes(holder.asset.placements.Single().collider);
            foreach (SurfaceMaterial read in new[] { MaterialAt(level, 0), parts.GetMaterial(0) })
            {
                Check.True(read.Friction == 0.25m && read.FrictionCombine == CombineMode.Average);
                Check.True(read.Restitution == 0.75m && read.RestitutionCombine == CombineMode.Multiply);
            }
            Check.True(MaterialAt(level, 5).Friction == -1);
        });

        [Test]
        private static void ABeltRunsAlongItsGameObjectsAxes() => Run(project =>
        {
            Add<LockstrideLevel>("Level");
            var belt = Add<MeshCollider>("Belt");
            (belt.sharedMesh, belt.transform.localRotation) = (Quad(), Quaternion.Euler(0, 90, 0));
            belt.gameObject.AddComponent<LockstrideSurface>().surfaceVelocity = FxVec3.Forward * 2;

            using var level = new Probe(project);
            using var space = new StandaloneSpace(level.Level);
            Character[] characters = { new Character(1, FxVec3.Up) };
            characters[0].Move(space, FxVec3.Down * 2);
            space.AdvanceConveyors(characters, 0.25m);
            Check.Near(0, (characters[0].Status.Position - new FxVec3(0.5m, 0.02m, 0)).Magnitude, 0.001);
        });

        [Test]
        private static void OneSidedMeshesKeepTheirFrontsUnderAMirror() => Run(project =>
        {
            var holder = Add<LockstrideLevel>("Level");
            Vector3[] scales = { Vector3.one, new Vector3(-1, 1, 1), new Vector3(1, -1, 1) };
            for (int index = 0; index < scales.Length; index++)
            {
                var floor = Add<MeshCollider>("Floor", x: 10 * index);
                (floor.sharedMesh, floor.transform.localScale) = (Quad(), scales[index]);
            }
            using (var twoSided = new Probe(project)) twoSided.TopIs(0, 20, 0);

            holder.oneSidedMeshes = true;
            using var level = new Probe(project);
            level.TopIs(0, 0, 0);
            level.TopIs(0, 10, 0);
            level.Misses(20, 0);
        });

        [Test]
        private static void AOneSidedConvexMeshKeepsTheFacesTowardItsOwnTop() => Run(project =>
        {
            Add<LockstrideLevel>("Level");
            foreach (int roll in new[] { 0, 180 })
            {
                var hull = Add<MeshCollider>("Hull", x: roll);
                (hull.sharedMesh, hull.convex, hull.transform.localRotation) =
                    (Quad(), true, Quaternion.Euler(0, 0, roll));
                hull.gameObject.AddComponent<LockstrideSurface>().oneSided = true;
            }
            using var level = new Probe(project);
            level.TopIs(0, 0, 0);
            level.Misses(180, 0);
        });

        private static SurfaceMaterial MaterialAt(Probe level, Fx x) =>
            level.Level.GetMaterial((int)level.Cast(x, 0).Value.Collider.Id);

        /// <summary>It faces up, and has a spare vertex below for a hull.</summary>
        private static Mesh Quad() => new Mesh
        {
            Vertices = new[] { (-2, 0, -2), (-2, 0, 2), (2, 0, 2), (2, 0, -2), (0, -1, 0) }
                .Select(v => new Vector3(v.Item1, v.Item2, v.Item3)).ToArray(),
            SubMeshes = new[] { (MeshTopology.Quads, new[] { 0, 1, 2, 3 }) },
        };
    }
}
