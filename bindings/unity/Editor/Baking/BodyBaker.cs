using System.Linq;
using UnityEngine;

namespace Lockstride.Editing
{
    /// <summary>Makes a body's shape from its colliders, by Unity's rules for scale.</summary>
    internal static class BodyBaker
    {
        /// <summary>
        /// The offset and the turn, in metres and radians, that count as none: a child's transform is rarely exact.
        /// </summary>
        private static readonly Fx Tolerance = 0.001m;

        /// <summary>Metres. The solver takes no body, and no part of a compound, that is thinner.</summary>
        private static readonly Fx MinSize = 0.02m, MinRadius = 0.01m, MinPartSize = 0.002m;

        private const string Thickening = "is baked 2 cm thick, the least for a body.";

        /// <summary>Sets the object's body, and its collider if the body is a hull or a compound.</summary>
        internal static void Bake(LockstrideBody body, Found<Collider>[] colliders, ColliderBaker baker, BakedObject into)
        {
            Found<Collider>[] solids = colliders.Where(found => !found.Component.isTrigger).ToArray();
            if (solids.Length == 0)
            {
                throw new BakeException(
                    body, "has no shape. Put a Unity collider on it or under it, with Is Trigger off.");
            }
            if (solids.Length == 1 && Centred(solids[0], baker) is BakedBody plain)
            {
                into.body = plain;
                return;
            }
            using var builder = new LevelBuilder();
            if (solids.Count(found => AddPart(builder, found, baker) >= 0) == 0)
            {
                into.body = new BakedBody { isLeftOut = true };
                return;
            }
            using Level parts = builder.Build();
            Check(body, into.name, parts);
            (into.body, into.collider) = (new BakedBody { shape = BodyShape.Collider }, parts.ToBytes());
        }

        private static int AddPart(LevelBuilder builder, Found<Collider> found, ColliderBaker baker)
        {
            switch (found.Component)
            {
                case MeshCollider mesh when mesh.sharedMesh != null && !mesh.convex:
                    throw new BakeException(mesh, "cannot shape a body unless Convex is on.");
                case TerrainCollider terrain:
                    throw new BakeException(terrain, "cannot shape a body.");
                case BoxCollider box:
                    FxVec3 size = FxVec3.Abs(FxVec3.Scale(box.size.ToFxVec3(), found.Frame.LossyScale));
                    if (new[] { size.x, size.y, size.z }.Count(side => side < MinPartSize) != 1) break;
                    Debug.LogWarning(BakeException.Describe(box, Thickening), box);
                    using (Shape thick = Shape.Box(FxVec3.Max(size, FxVec3.One * MinSize)))
                    {
                        var pose = new FxPose(found.Frame.TransformPoint(box.center.ToFxVec3()), found.Frame.Pose.rotation);
                        return builder.Add(thick, pose, LockstrideSurface.Of(box.gameObject));
                    }
            }
            return baker.Add(builder, found);
        }

        /// <summary>Asks the library now, while an error can still select the body.</summary>
        private static void Check(LockstrideBody body, string name, Level parts)
        {
            BodySettings settings = BodySettings.Default;
            settings.Shape = BodyShape.Collider;
            try
            {
                using MovingCollider collider = MovingCollider.FromLevel(parts, false);
                using Game game =
                    new GameBuilder().AddPrefab(new Prefab(name) { Body = settings, Collider = collider }).Build();
            }
            catch (LockstrideException refusal)
            {
                throw new BakeException(body, $"cannot be baked: {refusal.Message}");
            }
        }

        /// <summary>Null unless the collider is a box, a sphere or an upright capsule at the body's own pose.</summary>
        private static BakedBody? Centred(Found<Collider> found, ColliderBaker baker)
        {
            (Collider collider, BakeFrame frame) = (found.Component, found.Frame);
            FxVec3 scale = FxVec3.Abs(frame.LossyScale);
            BodySettings defaults = BodySettings.Default;
            var baked =
                new BakedBody { radius = defaults.Radius, height = defaults.Height, boxSize = defaults.BoxSize };
            Vector3 centre;
            switch (collider)
            {
                case BoxCollider box:
                    (baked.shape, centre) = (BodyShape.Box, box.center);
                    baked.boxSize = FxVec3.Scale(FxVec3.Abs(box.size.ToFxVec3()), scale);
                    break;
                case SphereCollider sphere:
                    (baked.shape, centre) = (BodyShape.Sphere, sphere.center);
                    baked.radius = Fx.Abs(Fx.FromFloat(sphere.radius)) * Fx.Max(scale.x, Fx.Max(scale.y, scale.z));
                    break;
                case CapsuleCollider capsule when capsule.direction == 1:
                    (baked.shape, centre) = (BodyShape.Capsule, capsule.center);
                    baked.radius = Fx.Abs(Fx.FromFloat(capsule.radius)) * Fx.Max(scale.x, scale.z);
                    baked.height = Fx.Max(Fx.Abs(Fx.FromFloat(capsule.height)) * scale.y, 2 * baked.radius);
                    break;
                default:
                    return null;
            }
            if (!HasExtent(baked))
            {
                baker.LeaveOut(collider, "it has no extent, so its object has no body. Check its size and its scale.");
                return new BakedBody { isLeftOut = true };
            }
            bool isTurned = baked.shape != BodyShape.Sphere && (frame.Pose.rotation * FxVec3.Up - FxVec3.Up).Magnitude
                + (frame.Pose.rotation * FxVec3.Right - FxVec3.Right).Magnitude > Tolerance;
            if (isTurned || frame.TransformPoint(centre.ToFxVec3()).Magnitude > Tolerance) return null;
            return Thickened(baked, collider);
        }

        private static bool HasExtent(BakedBody body) => body.shape == BodyShape.Box
            ? new[] { body.boxSize.x, body.boxSize.y, body.boxSize.z }.Count(side => side > 0) >= 2
            : body.radius > 0;

        private static BakedBody Thickened(BakedBody body, Collider collider)
        {
            BakedBody thick = body;
            thick.boxSize = FxVec3.Max(body.boxSize, FxVec3.One * MinSize);
            thick.radius = Fx.Max(body.radius, MinRadius);
            if (body.shape == BodyShape.Capsule) thick.height = Fx.Max(body.height, 2 * thick.radius);
            if (!thick.Equals(body))
            {
                Debug.LogWarning(BakeException.Describe(collider, Thickening), collider);
            }
            return thick;
        }
    }
}
