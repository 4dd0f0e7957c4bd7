using System.Linq;
using UnityEngine;

namespace Lockstride.Editing
{
    /// <summary>
    /// Checks one prefab or one object of a scene, and bakes the parts that come from its Unity colliders.
    /// </summary>
    internal static class ObjectBaker
    {
        internal static BakedObject Bake(LockstrideView view, string name, FxVec3 scale)
        {
            Check(view);
            Found<Collider>[] colliders = Survey.OfObject(view, scale).Colliders;
            var baked = new BakedObject { name = name };
            if (view.TryGetComponent(out LockstrideCollider solid)) baked.collider = Compound(solid, colliders, false);
            if (view.TryGetComponent(out LockstrideTrigger trigger)) baked.trigger = Compound(trigger, colliders, true);
            if (view.TryGetComponent(out LockstrideBody body)) baked.body = BodyBaker.Bake(body, colliders);
            return baked;
        }

        private static void Check(LockstrideView view)
        {
            if (view.gameObject.GetComponentsInChildren<LockstrideView>(true).FirstOrDefault(other => other != view) is LockstrideView inner)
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

        private static byte[] Compound(Component part, Found<Collider>[] colliders, bool isTrigger)
        {
            using var builder = new LevelBuilder();
            int count = colliders.Where(found => found.Component.isTrigger == isTrigger)
                .Count(found => ColliderBaker.Add(builder, found) >= 0);
            if (count == 0)
            {
                throw new BakeException(part,
                    $"has no shape. Put a Unity collider on it or under it, with Is Trigger {(isTrigger ? "on" : "off")}.");
            }
            using Level parts = builder.Build();
            return parts.ToBytes();
        }
    }
}
