using System.IO;
using System.Linq;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Lockstride.Editing
{
    /// <summary>What a bake takes from a scene. Finding it is cheap, since no geometry is built.</summary>
    internal sealed class BakeInput
    {
        internal BakeInput(LockstrideLevel level, string scenePath)
        {
            (Level, ScenePath) = (level, scenePath);
            GameObject[] roots = level.gameObject.scene.GetRootGameObjects();
            Survey survey = Survey.OfScene(roots);
            string sceneName = scenePath == "" ? "Untitled" : Path.GetFileNameWithoutExtension(scenePath);
            Found<LockstrideView>[] views = survey.Views;
            Placements = views.Select((found, index) => new ObjectBaker(found.Component,
                $"{sceneName}/{found.Component.name} #{index}", found.Frame.Pose, found.Frame.LossyScale,
                found.Key == null ? null : $"{sceneName}/{found.Key}")).ToArray();
            Prefabs = PrefabFinder.From(level, Views).Select(prefab =>
                new ObjectBaker(prefab, prefab.name, FxPose.Identity, prefab.transform.localScale.ToFxVec3()))
                    .ToArray();

            Found<Collider>[] solids = survey.Colliders.Where(found => !found.Component.isTrigger).ToArray();
            Found<Collider>[] chosen =
                solids.Where(found => (level.layers.value & (1 << found.Component.gameObject.layer)) != 0).ToArray();
            Moving = chosen.Select(found => found.Component).Where(IsMoved).ToArray();
            Colliders = chosen.Where(found => !IsMoved(found.Component)).ToArray();
            Trees = solids.Where(found => found.Component is TerrainCollider && !IsMoved(found.Component))
                .Select(found => TerrainTrees.Of(found, level.layers)).Where(trees => trees != null).ToArray();
            SpawnPoints = survey.SpawnPoints;
            PlacementKeys = views.Select(found => found.Key).Concat(SpawnPoints.Select(found => found.Key)).ToArray();
            Surfaces = roots.SelectMany(root => root.GetComponentsInChildren<LockstrideSurface>(true)).ToArray();
        }

        internal LockstrideLevel Level { get; }

        /// <summary>Where the scene is saved or is about to be; empty if nowhere.</summary>
        internal string ScenePath { get; }

        /// <summary>The static colliders.</summary>
        internal Found<Collider>[] Colliders { get; }

        /// <summary>The colliders that would be static, but for a Rigidbody.</summary>
        internal Collider[] Moving { get; }

        internal TerrainTrees[] Trees { get; }
        internal ObjectBaker[] Placements { get; }
        internal ObjectBaker[] Prefabs { get; }
        internal Found<LockstrideSpawnPoint>[] SpawnPoints { get; }

        /// <summary>The stable key of each placement and then of each spawn point, or null.</summary>
        internal string[] PlacementKeys { get; }

        internal LockstrideSurface[] Surfaces { get; }

        internal LockstrideView[] Views => Placements.Select(placement => placement.View).ToArray();

        /// <summary>Null if the scene has no level.</summary>
        internal static LockstrideLevel LevelOf(Scene scene)
        {
            LockstrideLevel[] levels = scene.GetRootGameObjects()
                .SelectMany(root => root.GetComponentsInChildren<LockstrideLevel>(true)).ToArray();
            if (levels.Length > 1) throw new BakeException(levels[1], "is the second in its scene. Remove one.");
            return levels.FirstOrDefault();
        }

        private static bool IsMoved(Collider collider)
        {
            for (Transform node = collider.transform; node != null; node = node.parent)
            {
                if (node.TryGetComponent(out Rigidbody _)) return true;
            }
            return false;
        }
    }
}
