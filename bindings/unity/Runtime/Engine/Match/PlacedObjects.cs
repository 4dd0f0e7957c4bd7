using System.Linq;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Lockstride
{
    /// <summary>
    /// One level's objects in a match, and the loaded scene whose GameObjects show them, if there is one.
    /// </summary>
    internal sealed class PlacedObjects
    {
        private readonly LockstrideLevelAsset asset;

        /// <summary>The manager's level, if this is level 0. The manager may outlive its scene.</summary>
        private readonly LockstrideLevel own;

        internal PlacedObjects(LockstrideLevelAsset asset, Templates.Entry[] entries, LockstrideLevel own) =>
            (this.asset, Entries, this.own) = (asset, entries, own);

        internal Templates.Entry[] Entries { get; }

        /// <summary>The GameObject of each entry, or null while there is no scene.</summary>
        internal LockstrideView[] Views { get; private set; }

        /// <summary>The last scene that was found, even if it could not be used.</summary>
        private LockstrideLevel Scene { get; set; }

        /// <summary>By path, since a scene in an asset bundle has its own copy of the asset.</summary>
        internal static LockstrideLevel FindLoaded(LockstrideLevelAsset asset) =>
            Enumerable.Range(0, SceneManager.sceneCount).Select(SceneManager.GetSceneAt).Where(scene => scene.isLoaded)
                .SelectMany(scene => scene.GetRootGameObjects())
                .SelectMany(root => root.GetComponentsInChildren<LockstrideLevel>(true))
                .FirstOrDefault(level => level.asset != null && level.asset.scenePath == asset.scenePath);

        /// <summary>Looks for the scene again, and gives whether <see cref="Views"/> has changed.</summary>
        internal bool Refresh()
        {
            if (Scene != null) return false;
            LockstrideView[] before = Views;
            Scene = own is null ? FindLoaded(asset) : own;
            Views = Scene == null ? null : Scene.placements;
            if (Views != null && (Scene.asset.key != asset.key || Views.Length != Entries.Length))
            {
                Debug.LogError($"Lockstride: the loaded '{asset.scenePath}' is from another bake than the manager's " +
                    "level, so its objects do not follow the match. Build both again.", Scene);
                Views = null;
            }
            for (int i = 0; i < Views?.Length; i++)
            {
                if (Views[i] != null) Entries[i].Bind(Views[i], Entries[i].Template.Id);
            }
            return Views != before;
        }

        internal void ClearIds()
        {
            for (int i = 0; i < Views?.Length; i++)
            {
                if (Views[i] == null) continue;
                foreach (LockstrideView view in Views[i].gameObject.GetComponentsInChildren<LockstrideView>(true))
                {
                    (view.prefab, view.id) = (default, default);
                }
            }
        }
    }
}
