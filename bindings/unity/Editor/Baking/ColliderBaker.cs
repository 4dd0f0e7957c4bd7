using System;
using System.Collections.Generic;
using Unity.Collections;
using UnityEditor;
using UnityEngine;

namespace Lockstride.Editing
{
    /// <summary>Turns Unity's colliders into a level's.</summary>
    internal static class ColliderBaker
    {
        /// <summary>Gives the collider's index in the level, or -1 if it has no shape.</summary>
        internal static int Add(LevelBuilder level, Found<Collider> found)
        {
            try
            {
                using BakedShape? shape = ShapeOf(found.Component, found.Frame);
                return shape == null ? -1 : level.Add(shape.Value, LockstrideSurface.Of(found.Component.gameObject));
            }
            catch (Exception refusal) when (refusal is LockstrideException || refusal is ArgumentException)
            {
                throw new BakeException(found.Component, $"cannot be baked: {refusal.Message}");
            }
        }

        private static BakedShape? ShapeOf(Collider collider, BakeFrame frame)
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
                case MeshCollider mesh:
                    return mesh.sharedMesh == null ? null : ShapeOf(mesh.sharedMesh, mesh.convex, frame);
                case TerrainCollider terrain:
                    return terrain.terrainData == null ? null : ShapeOf(terrain.terrainData, frame);
                default:
                    Debug.LogWarning(BakeException.Describe(collider, "is left out: only box, sphere, capsule, mesh and terrain colliders are baked."), collider);
                    return null;
            }
        }

        /// <summary>Unity's terrain ignores its transform's rotation and scale.</summary>
        private static BakedShape? ShapeOf(TerrainData terrain, BakeFrame frame)
        {
            int samples = terrain.heightmapResolution, cells = terrain.holesResolution;
            return Bake.Terrain(frame.Pose.position, terrain.size.ToFxVec3(),
                terrain.GetHeights(0, 0, samples, samples), terrain.GetHoles(0, 0, cells, cells));
        }

        private static BakedShape? ShapeOf(Mesh mesh, bool isConvex, BakeFrame frame)
        {
            // Unlike Mesh.vertices, this also reads a model that was imported without Read/Write.
            using Mesh.MeshDataArray meshes = MeshUtility.AcquireReadOnlyMeshData(mesh);
            Mesh.MeshData data = meshes[0];
            if (data.vertexCount == 0) return null;
            using var stored = new NativeArray<Vector3>(data.vertexCount, Allocator.Persistent);
            data.GetVertices(stored);
            FxVec3[] vertices = Array.ConvertAll(stored.ToArray(), vertex => vertex.ToFxVec3());
            if (isConvex) return Bake.ConvexMesh(frame, vertices);
            var triangles = new List<int>();
            for (int subMesh = 0; subMesh < data.subMeshCount; subMesh++) AddTriangles(data, subMesh, triangles);
            return triangles.Count == 0 ? null : Bake.Mesh(frame, vertices, triangles.ToArray());
        }

        private static void AddTriangles(Mesh.MeshData data, int subMesh, List<int> triangles)
        {
            MeshTopology topology = data.GetSubMesh(subMesh).topology;
            if (topology != MeshTopology.Triangles && topology != MeshTopology.Quads) return;
            using var stored = new NativeArray<int>(data.GetSubMesh(subMesh).indexCount, Allocator.Persistent);
            data.GetIndices(stored, subMesh);
            int[] indices = stored.ToArray();
            if (topology == MeshTopology.Triangles)
            {
                triangles.AddRange(indices);
                return;
            }
            for (int i = 0; i + 3 < indices.Length; i += 4)
            {
                triangles.AddRange(
                    new[] { indices[i], indices[i + 1], indices[i + 2], indices[i], indices[i + 2], indices[i + 3] });
            }
        }
    }
}
