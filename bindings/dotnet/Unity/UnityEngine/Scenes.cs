using System.Collections.Generic;

namespace UnityEngine.SceneManagement
{
    public struct Scene
    {
        internal Scene(SceneContents contents) => Contents = contents;

        public string path => Contents.Path;
        public bool isLoaded => Contents != null && SceneManager.Loaded.Contains(Contents);
        public bool isDirty => Contents.IsDirty;

        internal SceneContents Contents { get; }

        public bool IsValid() => Contents != null;
        public GameObject[] GetRootGameObjects() => Contents.Roots.ToArray();
    }

    public class SceneManager
    {
        public static int sceneCount => Loaded.Count;

        internal static List<SceneContents> Loaded { get; } = new List<SceneContents>();

        public static Scene GetActiveScene() => GetSceneAt(0);
        public static Scene GetSceneAt(int index) => new Scene(Loaded[index]);
        public static Scene GetSceneByPath(string scenePath) =>
            new Scene(Loaded.Find(scene => scene.Path == scenePath));

        /// <summary>Adds a scene with copies of these roots, which wake in their execution order.</summary>
        internal static Scene Load(string path, GameObject[] roots)
        {
            var scene = new Scene(new SceneContents { Path = path });
            Loaded.Add(scene.Contents);
            foreach (GameObject root in new Copier(keepsIds: true).Copy(roots)) root.MoveTo(scene, wakes: false);
            Player.Refresh(Player.Scripts(scene));
            return scene;
        }

        /// <summary>Destroys the newest object first: Unity promises no order, and this is the awkward one.</summary>
        internal static void Unload(Scene scene)
        {
            List<GameObject> roots = scene.Contents.Roots;
            while (roots.Count > 0) Object.DestroyImmediate(roots[roots.Count - 1]);
            Loaded.Remove(scene.Contents);
        }
    }

    internal sealed class SceneContents
    {
        internal string Path { get; set; } = "";
        internal bool IsDirty { get; set; }
        internal List<GameObject> Roots { get; } = new List<GameObject>();
    }
}
