using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Lockstride.Editing
{
    /// <summary>A component, and where it is.</summary>
    internal readonly struct Found<T> where T : Component
    {
        internal Found(T component, BakeFrame frame, string key = null) =>
            (Component, Frame, Key) = (component, frame, key);

        internal T Component { get; }
        internal BakeFrame Frame { get; }

        /// <summary>Its id in the scene's file, as a stable key. Null until the scene has been saved with it.</summary>
        internal string Key { get; }
    }

    /// <summary>
    /// Finds what there is to bake in a scene or in one object. It composes the stored local transforms in fixed point,
    /// since Unity's world matrices can differ between editors.
    /// </summary>
    internal sealed class Survey
    {
        private readonly List<Found<Collider>> colliders = new List<Found<Collider>>();
        private readonly List<Found<LockstrideView>> views = new List<Found<LockstrideView>>();
        private readonly List<Found<LockstrideSpawnPoint>> spawnPoints = new List<Found<LockstrideSpawnPoint>>();
        private readonly List<Found<LockstrideHitbox>> hitboxes = new List<Found<LockstrideHitbox>>();

        private readonly bool isScene;

        private Survey(bool isScene) => this.isScene = isScene;

        /// <summary>Those that are switched on, and are not part of an object in <see cref="Views"/>.</summary>
        internal Found<Collider>[] Colliders => InStableOrder(colliders);

        internal Found<LockstrideView>[] Views => InStableOrder(views);
        internal Found<LockstrideSpawnPoint>[] SpawnPoints => InStableOrder(spawnPoints);

        /// <summary>In the order of the hierarchy, by which scripts number them.</summary>
        internal IReadOnlyList<Found<LockstrideHitbox>> Hitboxes => hitboxes;

        internal static Survey OfScene(IEnumerable<GameObject> roots)
        {
            var survey = new Survey(true);
            foreach (GameObject root in roots) survey.Visit(root.transform, BakeFrame.Identity);
            return survey;
        }

        /// <summary>In the object's own coordinates, with its scale applied.</summary>
        internal static Survey OfObject(Transform root, FxVec3 scale)
        {
            var survey = new Survey(false);
            survey.Enter(root, BakeFrame.Identity.Child(FxVec3.Zero, FxQuat.Identity, scale));
            return survey;
        }

        internal static BakeFrame FrameOf(Transform node, BakeFrame parent) =>
            parent.Child(node.localPosition.ToFxVec3(), node.localRotation.ToFxQuat(), node.localScale.ToFxVec3());

        private void Visit(Transform node, BakeFrame parent)
        {
            // Not activeInHierarchy, which is false all through a prefab asset. A build drops what is EditorOnly.
            if (!node.gameObject.activeSelf || node.gameObject.CompareTag("EditorOnly")) return;
            BakeFrame frame = FrameOf(node, parent);
            if (node.TryGetComponent(out LockstrideView view)) views.Add(new Found<LockstrideView>(view, frame));
            else Enter(node, frame);
        }

        private void Enter(Transform node, BakeFrame frame)
        {
            colliders.AddRange(node.GetComponents<Collider>().Where(each => each.enabled)
                .Select(each => new Found<Collider>(each, frame)));
            foreach (LockstrideHitbox hitbox in node.GetComponents<LockstrideHitbox>())
            {
                if (isScene) throw new BakeException(hitbox, "is part of no object. Put it under a Lockstride View.");
                hitboxes.Add(new Found<LockstrideHitbox>(hitbox, frame));
            }
            if (node.TryGetComponent(out LockstrideSpawnPoint point))
            {
                spawnPoints.Add(new Found<LockstrideSpawnPoint>(point, frame));
            }
            for (int i = 0; i < node.childCount; i++) Visit(node.GetChild(i), frame);
        }

        /// <summary>
        /// By the ids in the scene's file, so that rearranging the hierarchy changes no byte. In a scene that has never
        /// been saved they are all zero, and the sort keeps the hierarchy's order.
        /// </summary>
        private Found<T>[] InStableOrder<T>(List<Found<T>> found) where T : Component
        {
            var ids = new GlobalObjectId[found.Count];
            if (found.Count > (isScene ? 0 : 1))
            {
                GlobalObjectId.GetGlobalObjectIdsSlow(found.Select(each => (Object)each.Component).ToArray(), ids);
            }
            string KeyOf(GlobalObjectId id) => id.targetObjectId == 0 ? null : $"{id.targetPrefabId} {id.targetObjectId}";
            return Enumerable.Range(0, found.Count)
                .OrderBy(i => ids[i].targetPrefabId).ThenBy(i => ids[i].targetObjectId)
                .Select(i => new Found<T>(found[i].Component, found[i].Frame, KeyOf(ids[i]))).ToArray();
        }
    }
}
