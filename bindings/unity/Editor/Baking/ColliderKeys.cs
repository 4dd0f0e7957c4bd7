using System;
using System.Collections.Generic;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Lockstride.Editing
{
    /// <summary>
    /// Hashes all that is baked of a collider. Meshes and terrains count by their contents, since a script can change
    /// those without Unity marking anything dirty.
    /// </summary>
    internal sealed class ColliderKeys
    {
        /// <summary>
        /// Terrain is read in strips, which keeps the largest from making 150 MB arrays on each save.
        /// </summary>
        private const int StripRows = 64;

        private readonly Dictionary<Object, Hash128> contents = new Dictionary<Object, Hash128>();

        internal Hash128 Of(Found<Collider> found)
        {
            Collider collider = found.Component;
            Surface surface = LockstrideSurface.Of(collider.gameObject);
            Digest digest = new Digest().Add(collider.GetType().Name).Add(found.Frame).Add(collider.isTrigger)
                .Add(surface.Layer).Add(surface.Tag).Add(MaterialBaker.Of(collider));
            return (collider switch
            {
                BoxCollider box => digest.Add(box.center).Add(box.size),
                SphereCollider sphere => digest.Add(sphere.center).Add(sphere.radius),
                CapsuleCollider capsule =>
                    digest.Add(capsule.center).Add(capsule.radius).Add(capsule.height).Add(capsule.direction),
                MeshCollider mesh => digest.Add(mesh.convex).Add(ContentsOf(mesh.sharedMesh)),
                TerrainCollider terrain => digest.Add(ContentsOf(terrain.terrainData)),
                _ => digest,
            }).Value;
        }

        private static Hash128 Read(Mesh mesh) =>
            new Digest().AddAll(MeshReader.Read(mesh, out Vector3[] vertices)).AddAll(vertices).Value;

        private static Hash128 Read(TerrainData terrain)
        {
            int samples = terrain.heightmapResolution, cells = terrain.holesResolution;
            Digest digest = new Digest().Add(terrain.size).Add(samples);
            for (int row = 0; row < samples; row += StripRows)
            {
                digest.AddAll(BytesOf(terrain.GetHeights(0, row, samples, Math.Min(StripRows, samples - row))));
            }
            for (int row = 0; row < cells; row += StripRows)
            {
                digest.AddAll(BytesOf(terrain.GetHoles(0, row, cells, Math.Min(StripRows, cells - row))));
            }
            return digest.Value;
        }

        private static byte[] BytesOf(Array grid)
        {
            var bytes = new byte[Buffer.ByteLength(grid)];
            Buffer.BlockCopy(grid, 0, bytes, 0, bytes.Length);
            return bytes;
        }

        private Hash128 ContentsOf(Object asset)
        {
            if (asset == null) return default;
            if (contents.TryGetValue(asset, out Hash128 known)) return known;
            return contents[asset] = asset is Mesh mesh ? Read(mesh) : Read((TerrainData)asset);
        }
    }
}
