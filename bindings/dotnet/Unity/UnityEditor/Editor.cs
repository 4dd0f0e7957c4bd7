using System;
using System.Linq;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace UnityEditor
{
    [AttributeUsage(AttributeTargets.Method)]
    public class InitializeOnLoadMethodAttribute : Attribute { }

    [AttributeUsage(AttributeTargets.Method, AllowMultiple = true)]
    public sealed class MenuItem : Attribute
    {
        public string menuItem;

        public MenuItem(string itemName) => menuItem = itemName;
    }

    public enum PlayModeStateChange { EnteredEditMode, ExitingEditMode, EnteredPlayMode, ExitingPlayMode }

    public sealed class EditorApplication
    {
        private static (string Path, GameObject[] Roots)[] edited;
        private static bool isWanted;

        public static event Action<PlayModeStateChange> playModeStateChanged;

        /// <summary>
        /// Play mode runs on serialised copies of the open scenes, and edit mode gets fresh copies back.
        /// </summary>
        public static bool isPlaying
        {
            get => Application.isPlaying;
            set
            {
                isWanted = value;
                if (value == isPlaying) return;
                playModeStateChanged?.Invoke(
                    value ? PlayModeStateChange.ExitingEditMode : PlayModeStateChange.ExitingPlayMode);
                if (isWanted != value) return;
                if (value)
                {
                    edited = SceneManager.Loaded.Select(s => (s.Path, new Copier(true).Copy(s.Roots.ToArray())))
                        .ToArray();
                }
                while (SceneManager.sceneCount > 0) SceneManager.Unload(SceneManager.GetSceneAt(0));
                Application.isPlaying = value;
                foreach ((string path, GameObject[] roots) in edited) SceneManager.Load(path, roots);
                playModeStateChanged?.Invoke(
                    value ? PlayModeStateChange.EnteredPlayMode : PlayModeStateChange.EnteredEditMode);
            }
        }

        static EditorApplication() => SceneManager.FindInBuild = path =>
            EditorBuildSettings.scenes.Any(scene => scene.enabled && scene.path == path)
                ? AssetDatabase.LoadAssetAtPath<SceneAsset>(path).Roots : null;

        public static bool isPlayingOrWillChangePlaymode => isWanted;
    }
}

namespace UnityEditor.SceneManagement
{
    public enum OpenSceneMode { Single, Additive }

    public enum NewSceneSetup { EmptyScene, DefaultGameObjects }

    public enum NewSceneMode { Single, Additive }

    public sealed class EditorSceneManager : SceneManager
    {
        public delegate void SceneSavingCallback(Scene scene, string path);

        public static event SceneSavingCallback sceneSaving;

        /// <summary>How many times a scene has been opened.</summary>
        internal static int Opens { get; private set; }

        public static bool SaveCurrentModifiedScenesIfUserWantsTo() => true;
        public static bool MarkSceneDirty(Scene scene) => scene.Contents.IsDirty = true;

        public static Scene NewScene(NewSceneSetup setup, NewSceneMode mode)
        {
            while (mode == NewSceneMode.Single && sceneCount > 0) Unload(GetSceneAt(0));
            Scene scene = Load("", Array.Empty<GameObject>());
            if (setup == NewSceneSetup.DefaultGameObjects)
            {
                new GameObject("Main Camera") { tag = "MainCamera" }.AddComponent<Camera>().gameObject.MoveTo(scene);
            }
            return scene;
        }

        public static Scene OpenScene(string scenePath, OpenSceneMode mode)
        {
            Opens++;
            while (mode == OpenSceneMode.Single && sceneCount > 0) Unload(GetSceneAt(0));
            return Load(scenePath, AssetDatabase.LoadAssetAtPath<SceneAsset>(scenePath).Roots);
        }

        public static bool CloseScene(Scene scene, bool removeScene)
        {
            Unload(scene);
            return true;
        }

        public static bool SaveScene(Scene scene) => SaveScene(scene, scene.path);

        public static bool SaveScene(Scene scene, string dstScenePath)
        {
            sceneSaving?.Invoke(scene, dstScenePath);
            AssetDatabase.Put(
                new SceneAsset { Roots = new Copier(keepsIds: true).Copy(scene.GetRootGameObjects()) }, dstScenePath);
            (scene.Contents.Path, scene.Contents.IsDirty) = (dstScenePath, false);
            return true;
        }
    }
}
