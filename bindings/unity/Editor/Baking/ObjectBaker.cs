using System;
using System.Collections.Generic;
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
        /// <remarks>
        /// Its children's prefabs are named after <c>stem</c>, if there is one. A save refers to those names, so they
        /// must outlast an edit of the scene.
        /// </remarks>
        internal ObjectBaker(LockstrideView view, string name, FxPose pose, FxVec3 scale, string stem = null)
        {
            Check(view);
            Survey survey = Survey.OfObject(view.transform, scale);
            (View, Name, Pose, Scale, Colliders) = (view, name, pose, scale, survey.Colliders);
            Hitboxes = survey.Hitboxes.Select(BakeHitbox).ToArray();
            Children = survey.Views.OrderBy(found => found.Component.name, StringComparer.Ordinal)
                .Select(found => new ObjectBaker(
                    found.Component, $"{stem ?? name}/{found.Component.name}", found.Frame.Pose, found.Frame.LossyScale))
                .ToArray();
            foreach (ObjectBaker child in Children) child.Parent = this;
        }

        internal LockstrideView View { get; }
        internal string Name { get; }

        /// <summary>In the world, or for a child in its parent's coordinates.</summary>
        internal FxPose Pose { get; }

        internal FxVec3 Scale { get; }
        internal ObjectBaker[] Children { get; }

        /// <summary>The objects under it, each after its parent.</summary>
        internal IEnumerable<ObjectBaker> Descendants => Children.SelectMany(child => child.Descendants.Prepend(child));

        /// <summary>Its own, and those of its descendants.</summary>
        internal IEnumerable<LockstrideJoint> Joints =>
            Descendants.Prepend(this).SelectMany(member => member.View.GetComponents<LockstrideJoint>());

        internal Found<Collider>[] Colliders { get; }

        internal BakedHitbox[] Hitboxes { get; }

        private ObjectBaker Parent { get; set; }

        internal BakedObject Bake(ColliderBaker baker)
        {
            var baked = new BakedObject { name = Name, prefab = EditorUtility.IsPersistent(View) ? View : null };
            (baked.position, baked.rotation, baked.scale) = (Pose.position, Pose.rotation, Scale);
            if (Parent != null) (baked.prefab, baked.parent, baked.childName) = (null, Parent.Name, View.name);
            if (View.TryGetComponent(out LockstrideCollider solid)) baked.collider = Compound(solid, baker, false);
            if (View.TryGetComponent(out LockstrideTrigger trigger)) baked.trigger = Compound(trigger, baker, true);
            if (View.TryGetComponent(out LockstrideBody body)) BodyBaker.Bake(body, Colliders, baker, baked);
            baked.hitboxes = Hitboxes;
            return baked;
        }

        private static BakedHitbox BakeHitbox(Found<LockstrideHitbox> found)
        {
            Hitbox hitbox = found.Component.ToHitbox(found.Frame);
            FxVec3 size = hitbox.BoxSize;
            Fx least = hitbox.Shape == HitboxShape.Box ? Fx.Min(size.x, Fx.Min(size.y, size.z)) : hitbox.Radius;
            return least > 0
                ? new BakedHitbox(hitbox)
                : throw new BakeException(found.Component, "has no extent. Check its size and its scale.");
        }

        private static void Check(LockstrideView view)
        {
            var names = new HashSet<string>();
            if (view.FindChildren().Find(child => !names.Add(child.name)) is LockstrideView twin)
            {
                throw new BakeException(
                    twin, $"has the name of another child of '{view.name}'. A child is known by its name, so rename one.");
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
