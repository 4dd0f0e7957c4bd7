using System;
using System.Text;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>The colliders that never move, and placements. It never changes, so threads may share it.</summary>
    public sealed unsafe class Level : NativeObject
    {
        internal Level(IntPtr pointer) => Own(pointer, Api.lks_level_free);

        /// <summary>Its hash, counts and bounds.</summary>
        public LevelSummary Summary
        {
            get
            {
                LevelSummary summary;
                Api.lks_level_summary(Handle, &summary);
                return summary;
            }
        }

        /// <summary>Loads a level file of this release or an earlier one. Any bytes are safe.</summary>
        public static Level FromBytes(ReadOnlySpan<byte> bytes)
        {
            IntPtr level;
            fixed (byte* file = bytes) Api.lks_level_from_bytes(file, (ulong)bytes.Length, &level);
            return new Level(level);
        }

        public byte[] ToBytes() => Buffers.Bytes(
            (bytes, capacity, length) => Api.lks_level_to_bytes(Handle, bytes, capacity, length, Status.ShortBuffer));

        /// <summary>
        /// Three corners for each triangle, for drawing. Spheres and capsules have none. Heightfields that have over
        /// 4,194,304 triangles in all come at a lower resolution.
        /// </summary>
        public FxVec3[] Triangles()
        {
            uint count;
            Api.lks_level_triangles(Handle, null, 0, &count, Status.ShortBuffer);
            var corners = new FxVec3[count];
            fixed (FxVec3* first = corners) Api.lks_level_triangles(Handle, first, count, &count);
            return corners;
        }

        /// <summary>The material of the collider with this index.</summary>
        public SurfaceMaterial GetMaterial(int index)
        {
            SurfaceMaterial material;
            Api.lks_level_material(Handle, (uint)index, &material, (uint)sizeof(SurfaceMaterial));
            return material;
        }

        /// <summary>The index of the first placement that has this key, or -1.</summary>
        public int FindPlacement(string key)
        {
            uint index;
            return Api.lks_level_find_placement(Handle, key, &index, Status.NotFound) ? (int)index : -1;
        }

        /// <summary>The index of the first collider that has this key, or -1.</summary>
        public int FindCollider(string key)
        {
            uint index;
            return Api.lks_level_find_collider(Handle, key, &index, Status.NotFound) ? (int)index : -1;
        }

        public Placement GetPlacement(int index)
        {
            LksPlacement found;
            Api.lks_level_placement(Handle, (uint)index, &found);
            FxVec3 scale;
            Api.lks_level_placement_scale(Handle, (uint)index, &scale);
            var placement = new Placement(
                Encoding.UTF8.GetString(new ReadOnlySpan<byte>(found.Prefab, (int)found.PrefabLength)),
                found.Pose,
                new ReadOnlySpan<byte>(found.Config, (int)found.ConfigLength).ToArray());
            placement.Scale = scale;
            GC.KeepAlive(this);
            return placement;
        }
    }

    /// <summary>An object that a world creates when it enters a level.</summary>
    public sealed class Placement
    {
        internal Placement(string prefab, FxPose pose, byte[] config)
        {
            Prefab = prefab;
            Pose = pose;
            Config = config;
        }

        public string Prefab { get; }
        public FxPose Pose { get; }

        /// <summary>What the scale of its body is multiplied by.</summary>
        public FxVec3 Scale { get; internal set; }
        internal byte[] Config { get; }
    }
}
