using System;
using System.Collections.Generic;
using System.IO;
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
        private readonly LockstrideLevel level;
        private readonly string scenePath;
        private readonly Dictionary<GameObject, int> firstColliders = new Dictionary<GameObject, int>();

        private SceneBaker(LockstrideLevel level, string scenePath) =>
            (this.level, this.scenePath) = (level, scenePath);

        /// <param name="scene">An open scene.</param>
        /// <param name="path">Where it is saved or is about to be; empty if nowhere.</param>
        /// <returns>Its level, or null if it has none.</returns>
        internal static LockstrideLevel Bake(Scene scene, string path)
        {
            GameObject[] roots = scene.GetRootGameObjects();
            LockstrideLevel[] levels = roots.SelectMany(root => root.GetComponentsInChildren<LockstrideLevel>(true))
                .ToArray();
            if (levels.Length == 0) return null;
            if (levels.Length > 1) throw new BakeException(levels[1], "is the second in its scene. Remove one.");
            Library.Require();
            new SceneBaker(levels[0], path ?? "").Run(roots);
            return levels[0];
        }

        private void Run(GameObject[] roots)
        {
            Survey survey = Survey.OfScene(roots);
            Found<LockstrideView>[] found = survey.Views;
            LockstrideView[] views = found.Select(each => each.Component).ToArray();
            string sceneName = scenePath == "" ? "Untitled" : Path.GetFileNameWithoutExtension(scenePath);
            BakedObject[] placements = found
                .Select((each, index) => ObjectBaker.Bake(each.Component, $"{sceneName}/{each.Component.name} #{index}", each.Frame.LossyScale)).ToArray();
            BakedObject[] prefabs = PrefabFinder.From(level, views).Select(BakePrefab).ToArray();

            using var builder = new LevelBuilder();
            foreach (Found<Collider> collider in survey.Colliders.Where(each => IsStatic(each.Component)))
            {
                int index = ColliderBaker.Add(builder, collider);
                if (index >= 0) firstColliders.TryAdd(collider.Component.gameObject, index);
            }
            for (int i = 0; i < found.Length; i++) Place(builder, placements[i].name, found[i]);
            foreach (Found<LockstrideSpawnPoint> point in survey.SpawnPoints)
            {
                Place(builder, BakedObject.SpawnPoint, point);
            }
            using Level built = builder.Build();

            WriteScene(WriteAsset(built.ToBytes(), placements, prefabs), views, roots);
        }

        private static BakedObject BakePrefab(LockstrideView prefab)
        {
            BakedObject baked = ObjectBaker.Bake(prefab, prefab.name, prefab.transform.localScale.ToFxVec3());
            baked.prefab = prefab;
            return baked;
        }

        private bool IsStatic(Collider collider)
        {
            if (collider.isTrigger || (level.layers.value & (1 << collider.gameObject.layer)) == 0) return false;
            for (Transform node = collider.transform; node != null; node = node.parent)
            {
                if (!node.TryGetComponent(out Rigidbody _)) continue;
                Debug.LogWarning(BakeException.Describe(
                    collider, "is left out, since a Rigidbody moves it. Use a Lockstride Body, or a layer that the level does not bake."), collider);
                return false;
            }
            return true;
        }

        private static void Place<T>(LevelBuilder builder, string prefab, Found<T> found) where T : Component
        {
            try
            {
                builder.AddPlacement(prefab, found.Frame.Pose);
            }
            catch (LockstrideException refusal)
            {
                throw new BakeException(found.Component, $"cannot be placed: {refusal.Message}");
            }
        }

        private LockstrideLevelAsset WriteAsset(byte[] bytes, BakedObject[] placements, BakedObject[] prefabs)
        {
            string assetPath = scenePath == "" ? "" : Path.ChangeExtension(scenePath, null) + " Level.asset";
            LockstrideLevelAsset asset = IsOurs(level.asset) ? level.asset
                : assetPath == "" ? null : AssetDatabase.LoadAssetAtPath<LockstrideLevelAsset>(assetPath);
            bool isNew = !IsOurs(asset);
            if (isNew) asset = ScriptableObject.CreateInstance<LockstrideLevelAsset>();
            else if (asset.scenePath == scenePath && asset.level.AsSpan().SequenceEqual(bytes)
                && AreSame(asset.placements, placements) && AreSame(asset.prefabs, prefabs)) return asset;

            (asset.scenePath, asset.level, asset.placements, asset.prefabs) = (scenePath, bytes, placements, prefabs);
            // The level of a scene that was never saved is no asset: Unity keeps it inside the scene.
            if (assetPath == "") return asset;
            if (isNew) AssetDatabase.CreateAsset(asset, AssetDatabase.GenerateUniqueAssetPath(assetPath));
            EditorUtility.SetDirty(asset);
            AssetDatabase.SaveAssetIfDirty(asset);
            return asset;
        }

        /// <summary>A scene that was renamed keeps its asset. A copy must not overwrite the original's.</summary>
        private bool IsOurs(LockstrideLevelAsset asset)
        {
            if (asset == null || AssetDatabase.Contains(asset) != (scenePath != "")) return false;
            return asset.scenePath == scenePath || AssetDatabase.LoadAssetAtPath<SceneAsset>(asset.scenePath) == null;
        }

        private static bool AreSame(BakedObject[] a, BakedObject[] b) =>
            a.Length == b.Length && a.Zip(b, (first, second) => first.IsSameAs(second)).All(isSame => isSame);

        private void WriteScene(LockstrideLevelAsset asset, LockstrideView[] views, GameObject[] roots)
        {
            if (level.asset != asset || !level.placements.SequenceEqual(views))
            {
                (level.asset, level.placements) = (asset, views);
                MarkChanged(level);
            }
            foreach (LockstrideSurface surface in roots.SelectMany(root => root.GetComponentsInChildren<LockstrideSurface>(true)))
            {
                int index = firstColliders.TryGetValue(surface.gameObject, out int first) ? first : -1;
                if (surface.colliderIndex == index) continue;
                surface.colliderIndex = index;
                MarkChanged(surface);
            }
        }

        private static void MarkChanged(Component component)
        {
            EditorUtility.SetDirty(component);
            // Without this, a prefab instance would go back to its prefab's value.
            PrefabUtility.RecordPrefabInstancePropertyModifications(component);
            EditorSceneManager.MarkSceneDirty(component.gameObject.scene);
        }
    }
}
