using System;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Lockstride.Editing
{
    /// <summary>
    /// Checks one prefab or one object of a scene, and bakes the parts that come from its Unity colliders.
    /// </summary>
    internal sealed class ObjectBaker
    {
        /// <summary>Reads the object, and throws if its components do not fit together.</summary>
        internal ObjectBaker(LockstrideView view, string name, FxPose pose, FxVec3 scale)
        {
            Check(view);
            (View, Name, Pose, Colliders) = (view, name, pose, Survey.OfObject(view.transform, scale).Colliders);
        }

        internal LockstrideView View { get; }
        internal string Name { get; }
        internal FxPose Pose { get; }
        internal Found<Collider>[] Colliders { get; }

        internal BakedObject Bake(ColliderBaker baker)
        {
            var baked = new BakedObject { name = Name, prefab = EditorUtility.IsPersistent(View) ? View : null };
            if (View.TryGetComponent(out LockstrideCollider solid)) baked.collider = Compound(solid, baker, false);
            if (View.TryGetComponent(out LockstrideTrigger trigger)) baked.trigger = Compound(trigger, baker, true);
            if (View.TryGetComponent(out LockstrideBody body)) BodyBaker.Bake(body, Colliders, baker, baked);
            return baked;
        }

        private static void Check(LockstrideView view)
        {
            if (view.gameObject.GetComponentsInChildren<LockstrideView>(true)
                .FirstOrDefault(other => other != view) is LockstrideView inner)
            {
                throw new BakeException(inner,
                    "is inside another. Objects cannot nest: put predicted scripts on the outer one, or move this one out.");
            }
            if (view.gameObject.GetComponentsInChildren<LockstrideLevel>(true).Length > 0)
            {
                throw new BakeException(
                    view, "is on or above the level's GameObject, which would be hidden with it. Move one of them.");
            }
            if (!view.Graphics.IsChildOf(view.transform))
            {
                throw new BakeException(view, "has Graphics that are not under it.");
            }
            MonoBehaviour[] solids = view.GetComponents<MonoBehaviour>()
                .Where(part => part is LockstrideCharacter || part is LockstrideCollider || part is LockstrideBody)
                .ToArray();
            if (solids.Length > 1)
            {
                throw new BakeException(solids[solids.Length - 1],
                    "is one too many: an object can be only one of a character, a collider and a body.");
            }
        }

        /// <summary>Empty if each of the colliders was left out.</summary>
        private byte[] Compound(Component part, ColliderBaker baker, bool isTrigger)
        {
            Found<Collider>[] own = Colliders.Where(found => found.Component.isTrigger == isTrigger).ToArray();
            if (own.Length == 0)
            {
                throw new BakeException(part,
                    $"has no shape. Put a Unity collider on it or under it, with Is Trigger {(isTrigger ? "on" : "off")}.");
            }
            using var builder = new LevelBuilder();
            int Add(Found<Collider> found) =>
                part is LockstrideCollider ? baker.AddSolid(builder, found) : baker.Add(builder, found);
            if (own.Count(found => Add(found) >= 0) == 0) return Array.Empty<byte>();
            using Level parts = builder.Build();
            return parts.ToBytes();
        }
    }
}
