using System;
using System.Collections.Generic;
using UnityEngine;

namespace Lockstride.Editing
{
    /// <summary>
    /// Turns Unity's colliders into a level's. <see cref="ColliderKeys"/> must cover all that it reads.
    /// </summary>
    internal sealed class ColliderBaker
    {
        // A tree's collider comes up once for each tree.
        private readonly HashSet<Collider> warned = new HashSet<Collider>();

        /// <summary>Whether every mesh that is not convex is one-sided.</summary>
        internal bool HasOneSidedMeshes { get; set; }

        /// <summary>Gives the collider's index in the level, or -1 after a warning that it is left out.</summary>
        internal int Add(LevelBuilder level, Found<Collider> found) =>
            Add(level, found, LockstrideSurface.Of(found.Component.gameObject), SurfaceMaterial.Default);

        /// <summary>The same with its material, for a static or a kinematic collider.</summary>
        internal int AddSolid(LevelBuilder level, Found<Collider> found, Surface? surface = null)
        {
            SurfaceMaterial material = MaterialBaker.Of(found.Component);
            material.IsOneSided |= HasOneSidedMeshes && found.Component is MeshCollider { convex: false };
            return Add(level, found, surface ?? LockstrideSurface.Of(found.Component.gameObject), material);
        }

        private int Add(LevelBuilder level, Found<Collider> found, Surface surface, SurfaceMaterial material)
        {
            try
            {
                using BakedShape? shape = ShapeOf(found.Component, found.Frame, material.IsOneSided);
                if (shape == null) return -1;
                // A mesh's rotation is baked into its vertices, so its shape's axes are not the GameObject's.
                material.SurfaceVelocity = shape.Value.Pose.rotation.Inverse
                    * (found.Frame.Pose.rotation * material.SurfaceVelocity);
                int index = level.Add(shape.Value, surface);
                level.SetMaterial(index, material);
                return index;
            }
            catch (LockstrideException refusal) when (refusal.Status == Status.NoExtent)
            {
                LeaveOut(found.Component, "it has no extent. Check its size and its scale.");
                return -1;
            }
            catch (Exception refusal) when (refusal is LockstrideException || refusal is ArgumentException)
            {
                throw new BakeException(found.Component, $"cannot be baked: {refusal.Message}");
            }
        }

        /// <summary>Warns, once, with a message that selects the collider.</summary>
        internal void LeaveOut(Collider collider, string reason)
        {
            if (!warned.Add(collider)) return;
            Debug.LogWarning(BakeException.Describe(collider, $"is left out: {reason}"), collider);
        }

        private BakedShape? ShapeOf(Collider collider, BakeFrame frame, bool isOneSided)
        {
            switch (collider)
            {
                case BoxCollider box:
                    return Bake.Box(frame, box.center.ToFxVec3(), box.size.ToFxVec3());
                case SphereCollider sphere:
                    return Bake.Sphere(frame, sphere.center.ToFxVec3(), Fx.FromFloat(sphere.radius));
                case CapsuleCollider capsule:
                    return Bake.Capsule(frame, capsule.center.ToFxVec3(), Fx.FromFloat(capsule.radius),
                        Fx.FromFloat(capsule.height), capsule.direction);
                case MeshCollider mesh when mesh.sharedMesh != null:
                    return ShapeOf(mesh.sharedMesh, mesh.convex, isOneSided, frame);
                case TerrainCollider terrain when terrain.terrainData != null:
                    return ShapeOf(terrain.terrainData, frame);
                case MeshCollider _:
                case TerrainCollider _:
                    LeaveOut(collider, "its mesh or its terrain data is missing.");
                    return null;
                default:
                    LeaveOut(collider, "only box, sphere, capsule, mesh and terrain colliders are baked.");
                    return null;
            }
        }

        /// <summary>Unity's terrain ignores its transform's rotation and scale.</summary>
        private static BakedShape ShapeOf(TerrainData terrain, BakeFrame frame)
        {
            int samples = terrain.heightmapResolution, cells = terrain.holesResolution;
            return Bake.Terrain(frame.Pose.position, terrain.size.ToFxVec3(),
                terrain.GetHeights(0, 0, samples, samples), terrain.GetHoles(0, 0, cells, cells));
        }

        private static BakedShape ShapeOf(Mesh mesh, bool isConvex, bool isOneSided, BakeFrame frame)
        {
            int[] triangles = MeshReader.Read(mesh, out Vector3[] stored);
            FxVec3[] vertices = Array.ConvertAll(stored, vertex => vertex.ToFxVec3());
            return (isConvex, isOneSided) switch
            {
                (true, true) => Bake.OneSidedConvexMesh(frame, vertices),
                (true, false) => Bake.ConvexMesh(frame, vertices),
                (false, true) => Bake.OneSidedMesh(frame, vertices, triangles),
                (false, false) => Bake.Mesh(frame, vertices, triangles),
            };
        }
    }
}
