using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Lockstride.Editing
{
    /// <summary>
    /// Bakes a scene into its level asset. A failure changes nothing, and nor does a bake with nothing new.
    /// </summary>
    internal sealed class SceneBaker
    {
        private readonly BakeInput input;
        private readonly ColliderKeys keys = new ColliderKeys();
        private readonly ColliderBaker baker;
        private readonly Dictionary<GameObject, int> firstColliders = new Dictionary<GameObject, int>();

        private SceneBaker(BakeInput input) =>
            (this.input, baker) = (input, new ColliderBaker { HasOneSidedMeshes = input.Level.oneSidedMeshes });

        /// <param name="scene">An open scene.</param>
        /// <param name="path">Where it is saved or is about to be; empty if nowhere.</param>
        /// <param name="isForced">Whether to bake even if nothing has changed, which repeats the warnings.</param>
        /// <returns>Its level, or null if it has none.</returns>
        internal static LockstrideLevel Bake(Scene scene, string path, bool isForced)
        {
            LockstrideLevel level = BakeInput.LevelOf(scene);
            if (level == null) return null;
            Library.Require();
            new SceneBaker(new BakeInput(level, path ?? "")).Run(isForced);
            return level;
        }

        /// <summary>Whether a level's files are those that its scene gives. It also holds for a build's copy.</summary>
        internal static bool IsUpToDate(LockstrideLevel level)
        {
            LockstrideLevelAsset asset = level.asset;
            if (asset == null) return false;
            var keys = new ColliderKeys();
            return asset.unorderedKey == BakeKey.Unordered(new BakeInput(level, asset.scenePath), asset, keys)
                && new ObjectCopier(level, keys).IsUpToDate;
        }

        private static void MarkChanged(Component component)
        {
            EditorUtility.SetDirty(component);
            // Without this, a prefab instance would go back to its prefab's value.
            PrefabUtility.RecordPrefabInstancePropertyModifications(component);
            EditorSceneManager.MarkSceneDirty(component.gameObject.scene);
        }

        private static void Place(LevelBuilder builder, string prefab, FxPose pose, Component source)
        {
            try
            {
                builder.AddPlacement(prefab, pose);
            }
            catch (LockstrideException refusal)
            {
                throw new BakeException(source, $"cannot be placed: {refusal.Message}");
            }
        }

        private void Run(bool isForced)
        {
            LockstrideLevelAsset asset = LevelFiles.FindAsset(input.Level, input.ScenePath);
            bool isUnchanged = asset != null && asset == input.Level.asset
                && asset.key == BakeKey.Ordered(input, asset, keys);
            if (isForced || !isUnchanged) BakeInto(asset, isUnchanged);
            var copier = new ObjectCopier(input.Level, keys);
            if (!copier.IsUpToDate) copier.Save();
            if (isForced || !isUnchanged) copier.WarnIfSceneIsNeeded();
        }

        private void BakeInto(LockstrideLevelAsset asset, bool isUnchanged)
        {
            BakedObject[] placements = Array.ConvertAll(input.Placements, each => each.Bake(baker));
            BakedObject[] prefabs = Array.ConvertAll(input.Prefabs, each => each.Bake(baker));
            BakedObject[] children = input.Placements.Concat(input.Prefabs).SelectMany(each => each.Descendants)
                .Select(each => each.Bake(baker)).ToArray();
            using var builder = new LevelBuilder();
            Fill(builder);
            JointBaker.AddTo(builder, input);

            if (asset == null) asset = LevelFiles.NewAsset(input.Level, input.ScenePath);
            if (BakeKey.IdOf(asset) is { Length: > 0 } id) builder.SetKey(id);
            using (Level built = builder.Build()) LevelFiles.WriteBytes(asset, built.ToBytes());
            (asset.scenePath, asset.placements, asset.prefabs) = (input.ScenePath, placements, prefabs);
            asset.children = children;
            WriteScene(asset);
            string key = asset.key;
            asset.key = BakeKey.Ordered(input, asset, keys);
            asset.unorderedKey = BakeKey.Unordered(input, asset, keys);
            if (!isUnchanged || asset.key != key) LevelFiles.Save(asset);
        }

        private void Fill(LevelBuilder builder)
        {
            foreach (Collider collider in input.Moving)
            {
                baker.LeaveOut(collider,
                    "a Rigidbody moves it. Use a Lockstride Body, or a layer that the level does not bake.");
            }
            foreach (Found<Collider> collider in input.Colliders)
            {
                int index = baker.AddSolid(builder, collider);
                if (index >= 0) firstColliders.TryAdd(collider.Component.gameObject, index);
                if (index >= 0 && collider.Key != null) builder.SetColliderKey(index, collider.Key);
            }
            // Trees come last, so that painting one changes no other collider's index.
            foreach (TerrainTrees trees in input.Trees) trees.AddTo(builder, baker);
            foreach (ObjectBaker placement in input.Placements)
            {
                Place(builder, placement.Name, placement.Pose, placement.View);
            }
            foreach (Found<LockstrideSpawnPoint> point in input.SpawnPoints)
            {
                Place(builder, BakedObject.SpawnPoint, point.Frame.Pose, point.Component);
            }
            for (int index = 0; index < input.PlacementKeys.Length; index++)
            {
                if (input.PlacementKeys[index] is string key) builder.SetPlacementKey(index, key);
            }
        }

        private void WriteScene(LockstrideLevelAsset asset)
        {
            LockstrideLevel level = input.Level;
            if (level.asset != asset || !level.placements.SequenceEqual(input.Views))
            {
                (level.asset, level.placements) = (asset, input.Views);
                MarkChanged(level);
            }
            foreach (LockstrideSurface surface in input.Surfaces)
            {
                int index = firstColliders.TryGetValue(surface.gameObject, out int first) ? first : -1;
                if (surface.colliderIndex == index) continue;
                surface.colliderIndex = index;
                MarkChanged(surface);
            }
        }
    }
}
