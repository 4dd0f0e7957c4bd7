using System;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Lockstride.Editing
{
    /// <summary>The trees that are painted on one terrain, each with the colliders of its prototype's prefab.</summary>
    internal sealed class TerrainTrees
    {
        private readonly Found<Collider> terrain;
        private readonly FxVec3 size;
        private readonly TreeInstance[] trees;
        private readonly Part[][] prototypes;

        private TerrainTrees(Found<Collider> terrain, TerrainData data, LayerMask layers)
        {
            (this.terrain, size, trees) = (terrain, data.size.ToFxVec3(), data.treeInstances);
            prototypes = Array.ConvertAll(data.treePrototypes, prototype => PartsOf(prototype.prefab, layers));
        }

        /// <summary>Null unless the collider is a terrain's, with Enable Tree Colliders set.</summary>
        internal static TerrainTrees Of(Found<Collider> found, LayerMask layers)
        {
            if (!(found.Component is TerrainCollider collider) || collider.terrainData == null) return null;
            // Unity has no property for this box.
            using var inspector = new SerializedObject(collider);
            bool isEnabled = inspector.FindProperty("m_EnableTreeColliders").boolValue;
            return isEnabled ? new TerrainTrees(found, collider.terrainData, layers) : null;
        }

        internal void AddTo(LevelBuilder level, ColliderBaker baker)
        {
            foreach (TreeInstance tree in trees.Where(HasColliders))
            {
                BakeFrame root = BakeFrame.Identity.Child(
                    terrain.Frame.Pose.position + FxVec3.Scale(tree.position.ToFxVec3(), size),
                    FxQuat.FromYawRadians(Fx.FromFloat(tree.rotation)),
                    FxVec3.FromFloats(tree.widthScale, tree.heightScale, tree.widthScale));
                foreach (Part part in prototypes[tree.prototypeIndex])
                {
                    Collider collider = part.Found.Component;
                    if (!(collider is CapsuleCollider || collider is BoxCollider || collider is SphereCollider))
                    {
                        baker.LeaveOut(collider, "a terrain's tree can have only capsules, boxes and spheres.");
                        continue;
                    }
                    var found = new Found<Collider>(collider, FrameOf(collider.transform, root));
                    baker.AddSolid(level, found, part.Surface);
                }
            }
        }

        internal Hash128 Key(ColliderKeys keys)
        {
            Digest digest = new Digest().Add(terrain.Frame).Add(size);
            foreach (Part[] parts in prototypes)
            {
                digest.Add(parts.Length);
                foreach (Part part in parts)
                {
                    digest.Add(keys.Of(part.Found)).Add(part.Surface.Layer).Add(part.Surface.Tag);
                }
            }
            foreach (TreeInstance tree in trees.Where(HasColliders))
            {
                digest.Add(tree.prototypeIndex).Add(tree.position)
                    .Add(new Vector3(tree.rotation, tree.widthScale, tree.heightScale));
            }
            return digest.Value;
        }

        /// <summary>The tree gives the prefab's root its position and rotation, and multiplies its scale.</summary>
        private static BakeFrame FrameOf(Transform node, BakeFrame tree) => node.parent == null
            ? tree.Child(FxVec3.Zero, FxQuat.Identity, node.localScale.ToFxVec3())
            : Survey.FrameOf(node, FrameOf(node.parent, tree));

        private bool HasColliders(TreeInstance tree) =>
            (uint)tree.prototypeIndex < prototypes.Length && prototypes[tree.prototypeIndex].Length > 0;

        private Part[] PartsOf(GameObject prefab, LayerMask layers)
        {
            if (prefab == null) return Array.Empty<Part>();
            GameObject ground = terrain.Component.gameObject;
            bool keepsLayer = ground.TryGetComponent(out Terrain drawn) && drawn.preserveTreePrototypeLayers;
            int layer = keepsLayer ? prefab.layer : ground.layer;
            if ((layers.value & (1 << layer)) == 0) return Array.Empty<Part>();
            return Survey.OfObject(prefab.transform, prefab.transform.localScale.ToFxVec3()).Colliders
                .Where(found => !found.Component.isTrigger).Select(found => new Part(found, layer)).ToArray();
        }

        private sealed class Part
        {
            internal Part(Found<Collider> found, int layer)
            {
                ulong tag = LockstrideSurface.Of(found.Component.gameObject).Tag;
                (Found, Surface) = (found, new Surface { Layer = (uint)layer, Tag = tag });
            }

            internal Found<Collider> Found { get; }
            internal Surface Surface { get; }
        }
    }
}
