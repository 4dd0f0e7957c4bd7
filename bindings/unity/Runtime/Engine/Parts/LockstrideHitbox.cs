using UnityEngine;

namespace Lockstride
{
    /// <summary>
    /// A shape that <c>sim.Rewind</c> can hit, and that blocks nothing. Put it on a Lockstride View's GameObject or
    /// under it. It is baked where it stands, on its GameObject's layer, and follows the object and its stance. An
    /// object's hitboxes are numbered from 0 in the order of the hierarchy.
    /// </summary>
    [AddComponentMenu("Lockstride/Lockstride Hitbox")]
    public sealed class LockstrideHitbox : MonoBehaviour
    {
        [Tooltip("Your own number, such as a body part. It is a hit's Tag.")]
        [SerializeField] internal ulong hitTag;

        [Tooltip("A capsule lies along this GameObject's y axis.")]
        [SerializeField] internal HitboxShape shape = HitboxShape.Sphere;

        [Tooltip("In this GameObject's coordinates.")]
        [SerializeField] internal FxVec3 center;

        [Tooltip("Of a sphere or a capsule.")]
        [SerializeField] internal Fx radius = 0.5m;

        [Tooltip("Of a capsule, caps included.")]
        [SerializeField] internal Fx height = 2;

        [Tooltip("The full size of a box.")]
        [SerializeField] internal FxVec3 size = FxVec3.One;

        /// <summary>Scaled by the rules of Unity's colliders.</summary>
        internal Hitbox ToHitbox(BakeFrame frame)
        {
            FxVec3 scale = FxVec3.Abs(frame.LossyScale);
            var pose = new FxPose(frame.TransformPoint(center), frame.Pose.rotation);
            Fx width = radius * Fx.Max(scale.x, scale.z);
            Hitbox hitbox = shape switch
            {
                HitboxShape.Sphere => Hitbox.Sphere(hitTag, pose.position, Fx.Max(width, radius * scale.y)),
                HitboxShape.Capsule => Hitbox.Capsule(hitTag, pose, width, Fx.Max(height * scale.y, 2 * width)),
                _ => Hitbox.Box(hitTag, pose, FxVec3.Scale(size, scale)),
            };
            hitbox.Surface.Layer = (uint)gameObject.layer;
            return hitbox;
        }
    }
}
