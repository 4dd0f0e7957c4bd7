using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEditor.Build;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Lockstride.Editing
{
    /// <summary>
    /// Bakes on save, on play, on build and on request. Play and build do not go on with a stale level.
    /// </summary>
    internal sealed class BakeTriggers : BuildPlayerProcessor
    {
        public override void PrepareForBuild(BuildPlayerContext buildPlayerContext)
        {
            string[] paths = buildPlayerContext.BuildPlayerOptions.scenes ?? Array.Empty<string>();
            // With no scene listed, Unity builds the one that is open.
            bool isBaked = paths.Length == 0
                ? OpenScenes().All(BakeAndKeepSaved) && OtherLevelsOf(OpenScenes()).All(OpenAndBake)
                : WithOtherLevels(paths).All(OpenAndBake);
            if (!isBaked)
            {
                throw new BuildFailedException(
                    "Lockstride could not bake a scene. The error before this one says why.");
            }
        }

        [InitializeOnLoadMethod]
        private static void Subscribe()
        {
            EditorSceneManager.sceneSaving += (scene, path) =>
            {
                // A backup under Temp is no asset, and must not get a level of its own.
                if (path.StartsWith("Assets/", StringComparison.Ordinal)
                    || path.StartsWith("Packages/", StringComparison.Ordinal))
                {
                    TryBake(scene, path, out _);
                }
            };
            EditorApplication.playModeStateChanged += change =>
            {
                if (change != PlayModeStateChange.ExitingEditMode) return;
                if (!BakeForPlay()) EditorApplication.isPlaying = false;
            };
        }

        private static bool BakeForPlay()
        {
            if (!OpenScenes().All(scene => TryBake(scene, scene.path, out _))) return false;
            if (!OtherLevelsOf(OpenScenes()).All(BakeIfClosedAndChanged)) return false;
            // A script may load any of these, or none. So a failure is logged, and does not stop Play.
            IEnumerable<string> listed = EditorBuildSettings.scenes.Where(it => it.enabled).Select(it => it.path);
            foreach (string path in WithOtherLevels(listed)) BakeIfClosedAndChanged(path);
            return true;
        }

        /// <summary>Opening a scene is slow, so this remembers the files that it was last baked from.</summary>
        private static bool BakeIfClosedAndChanged(string path)
        {
            string key = $"Lockstride baked {path}";
            if (SceneManager.GetSceneByPath(path).isLoaded || SessionState.GetString(key, "") == SourcesOf(path))
            {
                return true;
            }
            if (!OpenAndBake(path)) return false;
            SessionState.SetString(key, SourcesOf(path));
            return true;
        }

        private static string SourcesOf(string path) => string.Concat(AssetDatabase.GetDependencies(path)
            .OrderBy(file => file, StringComparer.Ordinal).Select(AssetDatabase.GetAssetDependencyHash));

        private static string[] OtherLevelsOf(Scene[] scenes) => ScenesOf(scenes
            .SelectMany(scene => scene.GetRootGameObjects())
            .SelectMany(root => root.GetComponentsInChildren<LockstrideManager>(true))
            .SelectMany(manager => manager.otherLevels));

        /// <summary>A level with no objects is played without its scene, which need not be in the build.</summary>
        private static string[] WithOtherLevels(IEnumerable<string> paths)
        {
            string[] own = paths.Where(IsScene).Where(MayHaveLevel).ToArray();
            return own.Union(ScenesOf(own.SelectMany(path => AssetDatabase.GetDependencies(path))
                .Where(file => file.EndsWith(".asset", StringComparison.Ordinal))
                .Select(file => AssetDatabase.LoadAssetAtPath<LockstrideLevelAsset>(file)))).ToArray();
        }

        private static string[] ScenesOf(IEnumerable<LockstrideLevelAsset> levels) =>
            levels.Where(level => level != null).Select(level => level.scenePath).Where(IsScene).Distinct().ToArray();

        private static bool IsScene(string path) => AssetDatabase.LoadAssetAtPath<SceneAsset>(path) != null;

        [MenuItem("Tools/Lockstride/Bake Open Scenes")]
        private static void BakeOpenScenes()
        {
            if (PlayableScene.RefusesInPlayMode()) return;
            int levels = 0;
            foreach (Scene scene in OpenScenes())
            {
                if (!TryBake(scene, scene.path, out LockstrideLevel level)) return;
                if (level == null) continue;
                levels++;
                using Level baked = level.asset.Load();
                Debug.Log(
                    $"Lockstride: '{scene.path}' has {baked.Summary.Colliders} colliders, {baked.Summary.Triangles} triangles, " +
                    $"{level.placements.Length} objects and {level.asset.prefabs.Length} prefabs.", level);
            }
            if (levels == 0)
            {
                Debug.LogWarning("Lockstride: no open scene has a Lockstride Manager or a Lockstride Level.", null);
            }
        }

        private static Scene[] OpenScenes() =>
            Enumerable.Range(0, SceneManager.sceneCount).Select(SceneManager.GetSceneAt)
                .Where(scene => scene.isLoaded).ToArray();

        /// <summary>Spares opening a project's other scenes, which may be large or read-only.</summary>
        private static bool MayHaveLevel(string path) => SceneManager.GetSceneByPath(path).isLoaded
            || AssetDatabase.GetDependencies(path)
                .Any(file => file.EndsWith($"/{nameof(LockstrideLevel)}.cs", StringComparison.Ordinal));

        /// <summary>A scene that is not open can be stale too: a prefab or a model in it may have changed.</summary>
        private static bool OpenAndBake(string path)
        {
            Scene listed = SceneManager.GetSceneByPath(path);
            if (listed.isLoaded) return BakeAndKeepSaved(listed);
            bool isInHierarchy = listed.IsValid();
            Scene scene = EditorSceneManager.OpenScene(path, OpenSceneMode.Additive);
            try
            {
                return BakeAndKeepSaved(scene);
            }
            finally
            {
                EditorSceneManager.CloseScene(scene, !isInHierarchy);
            }
        }

        /// <summary>Saves the bake's changes to a scene, but never the user's.</summary>
        private static bool BakeAndKeepSaved(Scene scene)
        {
            bool wasSaved = !scene.isDirty && !string.IsNullOrEmpty(scene.path);
            return TryBake(scene, scene.path, out _)
                && (!wasSaved || !scene.isDirty || EditorSceneManager.SaveScene(scene));
        }

        private static bool TryBake(Scene scene, string path, out LockstrideLevel level)
        {
            level = null;
            try
            {
                level = SceneBaker.Bake(scene, path);
                return true;
            }
            catch (BakeException failure)
            {
                Debug.LogError(failure.Message, failure.Culprit);
            }
            catch (Exception failure)
            {
                // Unity would log it and go on to play the last level that did bake.
                Debug.LogException(failure, null);
            }
            return false;
        }
    }
}
