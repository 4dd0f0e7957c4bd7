using System;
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
                ? OpenScenes().All(BakeAndKeepSaved)
                : paths.Where(MayHaveLevel).All(BakeForBuild);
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
                if (!OpenScenes().All(scene => TryBake(scene, scene.path, out _))) EditorApplication.isPlaying = false;
            };
        }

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
        private static bool BakeForBuild(string path)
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
