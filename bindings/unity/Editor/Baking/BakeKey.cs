using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Lockstride.Editing
{
    /// <summary>
    /// A hash of all that a bake reads and all that it writes. It is the same on every machine, so the asset keeps it,
    /// and a scene is baked again only if its key has changed.
    /// </summary>
    internal sealed class BakeKey
    {
        private readonly ColliderKeys colliders;
        private readonly bool isOrdered;

        private BakeKey(ColliderKeys colliders, bool isOrdered) =>
            (this.colliders, this.isOrdered) = (colliders, isOrdered);

        internal static string Ordered(BakeInput input, LockstrideLevelAsset asset, ColliderKeys colliders) =>
            new BakeKey(colliders, true).Of(input, asset);

        /// <summary>
        /// For the copy of a scene that a build makes, whose ids sort the colliders in another order.
        /// </summary>
        internal static string Unordered(BakeInput input, LockstrideLevelAsset asset, ColliderKeys colliders) =>
            new BakeKey(colliders, false).Of(input, asset);

        /// <summary>Names an asset, wherever it is moved. It is empty for anything else.</summary>
        internal static string IdOf(Object asset) => asset != null && EditorUtility.IsPersistent(asset)
            && AssetDatabase.TryGetGUIDAndLocalFileIdentifier(asset, out string guid, out long id)
                ? $"{guid} {id}" : "";

        private static Hash128 Of(BakedObject baked) => new Digest().Add(baked.name).Add(IdOf(baked.prefab))
            .Add(baked.position).Add(baked.rotation).Add(baked.scale)
            .AddAll(baked.collider).AddAll(baked.trigger).Add((int)baked.body.shape).Add(baked.body.radius)
            .Add(baked.body.height).Add(baked.body.boxSize).Add(baked.body.isLeftOut).AddAll(baked.hitboxes).Value;

        private string Of(BakeInput input, LockstrideLevelAsset asset)
        {
            var places = new Dictionary<LockstrideView, int>();
            foreach (LockstrideView view in input.Level.placements.Where(view => view != null))
            {
                places[view] = places.Count;
            }
            IEnumerable<string> stableKeys = input.Colliders.Select(found => found.Key).Concat(input.PlacementKeys);
            return new Digest().Add(Library.Version).Add(Library.SimulationRevision).Add(input.ScenePath)
                .Add(All(input.Colliders.Select(OfStatic)))
                .Add(All(input.Trees.Select(trees => trees.Key(colliders))))
                .Add(All(input.Placements.Select(each => Of(each, places.GetValueOrDefault(each.View, -1)))))
                .Add(All(input.Prefabs.Select(each => Of(each, -1))))
                .Add(All(input.Placements.Concat(input.Prefabs).Select(each => JointBaker.KeyOf(each, places))))
                .Add(All(asset.children.Select(Of)))
                .Add(All(input.SpawnPoints.Select(point => new Digest().Add(point.Frame.Pose).Value)))
                .Add(isOrdered ? string.Join(",", stableKeys) : "")
                .Add(input.Moving.Length).Add(input.Level.placements.Length).Add(input.Level.oneSidedMeshes)
                .Add(input.Surfaces.Count(surface => surface.colliderIndex >= 0))
                .Add(asset.scenePath).AddAll(asset.Bytes).Add(All(asset.placements.Concat(asset.prefabs).Select(Of)))
                .Value.ToString();
        }

        private Hash128 OfStatic(Found<Collider> found)
        {
            bool hasSurface = found.Component.TryGetComponent(out LockstrideSurface surface);
            return new Digest().Add(colliders.Of(found)).Add(hasSurface ? surface.colliderIndex : int.MinValue).Value;
        }

        private Hash128 Of(ObjectBaker source, int place)
        {
            LockstrideView view = source.View;
            return new Digest().Add(view.name).Add(IdOf(view)).Add(place).Add(source.Pose)
                .Add(source.Scale).AddAll(source.Hitboxes).Add(All(source.Children.Select(child => Of(child, -1))))
                .Add(view.TryGetComponent(out LockstrideCollider _)).Add(view.TryGetComponent(out LockstrideTrigger _))
                .Add(view.TryGetComponent(out LockstrideBody _)).Add(All(source.Colliders.Select(colliders.Of))).Value;
        }

        private Hash128 All(IEnumerable<Hash128> keys)
        {
            List<Hash128> list = keys.ToList();
            if (!isOrdered) list.Sort((a, b) => a.CompareTo(b));
            return new Digest().AddAll(list.ToArray()).Value;
        }
    }
}
