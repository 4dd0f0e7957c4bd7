using System;
using System.Collections.Generic;
using System.Linq;
using Unity.Collections;

namespace UnityEngine
{
    public class Rigidbody : Component { }

    public enum PhysicsMaterialCombine { Average = 0, Multiply, Minimum, Maximum }

    public class PhysicsMaterial : Object
    {
        public float dynamicFriction { get; set; } = 0.6f;
        public float bounciness { get; set; }
        public PhysicsMaterialCombine frictionCombine { get; set; }
        public PhysicsMaterialCombine bounceCombine { get; set; }
    }

    public class Collider : Component
    {
        [SerializeField] private PhysicsMaterial material;
        [SerializeField] private bool isEnabled = true, isATrigger;

        public bool enabled { get => isEnabled; set => isEnabled = value; }
        public bool isTrigger { get => isATrigger; set => isATrigger = value; }
        public PhysicsMaterial sharedMaterial { get => material; set => material = value; }
    }

    public class CharacterController : Collider { }

    public class BoxCollider : Collider
    {
        [SerializeField] private Vector3 middle, extent = Vector3.one;

        public Vector3 center { get => middle; set => middle = value; }
        public Vector3 size { get => extent; set => extent = value; }
    }

    public class SphereCollider : Collider
    {
        [SerializeField] private Vector3 middle;
        [SerializeField] private float reach = 0.5f;

        public Vector3 center { get => middle; set => middle = value; }
        public float radius { get => reach; set => reach = value; }
    }

    public class CapsuleCollider : Collider
    {
        [SerializeField] private Vector3 middle;
        [SerializeField] private float reach = 0.5f, length = 1;
        [SerializeField] private int axis = 1;

        public Vector3 center { get => middle; set => middle = value; }
        public float radius { get => reach; set => reach = value; }
        public float height { get => length; set => length = value; }
        public int direction { get => axis; set => axis = value; }
    }

    public class MeshCollider : Collider
    {
        [SerializeField] private Mesh mesh;
        [SerializeField] private bool isConvex;

        public Mesh sharedMesh { get => mesh; set => mesh = value; }
        public bool convex { get => isConvex; set => isConvex = value; }
    }

    public class TerrainCollider : Collider
    {
        [SerializeField] internal bool m_EnableTreeColliders = true;
        [SerializeField] private TerrainData data;

        public TerrainData terrainData { get => data; set => data = value; }
    }

    public sealed class Terrain : Behaviour
    {
        [SerializeField] private bool keepsLayers;

        public bool preserveTreePrototypeLayers { get => keepsLayers; set => keepsLayers = value; }
    }

    public sealed class TreePrototype
    {
        public GameObject prefab { get; set; }
    }

    public struct TreeInstance
    {
        /// <summary>From 0 to 1, as shares of the terrain's size.</summary>
        public Vector3 position;

        public float widthScale, heightScale, rotation;
        public int prototypeIndex;
    }

    public sealed class MeshFilter : Component
    {
        [SerializeField] private Mesh mesh;

        public Mesh sharedMesh { get => mesh; set => mesh = value; }
    }

    public sealed class TerrainData : Object
    {
        public Vector3 size { get; set; }
        public int heightmapResolution => Heights.GetLength(0);
        public int holesResolution => heightmapResolution - 1;
        public TreeInstance[] treeInstances { get; set; } = Array.Empty<TreeInstance>();
        public TreePrototype[] treePrototypes { get; set; } = Array.Empty<TreePrototype>();

        /// <summary>From 0 to 1, by z and then x.</summary>
        internal float[,] Heights { get; set; }

        internal List<(int X, int Z)> Holes { get; } = new List<(int, int)>();

        public float[,] GetHeights(int xBase, int yBase, int width, int height)
        {
            var heights = new float[height, width];
            for (int z = 0; z < height; z++)
            {
                Array.Copy(Heights, (yBase + z) * heightmapResolution + xBase, heights, z * width, width);
            }
            return heights;
        }

        public bool[,] GetHoles(int xBase, int yBase, int width, int height)
        {
            var solid = new bool[height, width];
            for (int x = 0; x < width; x++) solid[0, x] = true;
            for (int z = 1; z < height; z++) Array.Copy(solid, 0, solid, z * width, width);
            foreach ((int x, int z) in Holes.Where(hole => hole.Z >= yBase && hole.Z < yBase + height))
            {
                solid[z - yBase, x - xBase] = false;
            }
            return solid;
        }
    }

    public enum MeshTopology { Triangles = 0, Quads = 2, Lines = 3 }

    /// <summary>
    /// Always unreadable, as an imported model is by default: it has no vertices or triangles to get.
    /// </summary>
    public sealed class Mesh : Object
    {
        internal Vector3[] Vertices { get; set; }
        internal (MeshTopology Topology, int[] Indices)[] SubMeshes { get; set; }

        public struct MeshDataArray : IDisposable
        {
            internal Mesh Source;

            public MeshData this[int index] => new MeshData { Source = Source };

            public void Dispose() { }
        }

        public struct MeshData
        {
            internal Mesh Source;

            public int vertexCount => Source.Vertices.Length;
            public int subMeshCount => Source.SubMeshes.Length;

            public void GetVertices(NativeArray<Vector3> outVertices) => Source.Vertices.CopyTo(outVertices.Items, 0);

            public void GetIndices(NativeArray<int> outIndices, int submesh, bool applyBaseVertex = true) =>
                Source.SubMeshes[submesh].Indices.CopyTo(outIndices.Items, 0);

            public Rendering.SubMeshDescriptor GetSubMesh(int index) => new Rendering.SubMeshDescriptor
            {
                topology = Source.SubMeshes[index].Topology,
                indexCount = Source.SubMeshes[index].Indices.Length,
            };
        }
    }
}

namespace UnityEngine.Rendering
{
    public struct SubMeshDescriptor
    {
        public MeshTopology topology { get; set; }
        public int indexCount { get; set; }
    }
}

namespace Unity.Collections
{
    public enum Allocator { Persistent = 4 }

    public enum NativeArrayOptions { ClearMemory = 1 }

    public struct NativeArray<T> : IDisposable where T : struct
    {
        internal T[] Items;

        public NativeArray(
            int length, Allocator allocator, NativeArrayOptions options = NativeArrayOptions.ClearMemory) =>
            Items = new T[length];

        public T[] ToArray() => Items.ToArray();
        public void Dispose() => Items = null;
    }
}
