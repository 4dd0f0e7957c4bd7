using UnityEngine;

namespace Lockstride
{
    /// <summary>
    /// A dynamic body, for <c>sim.Body</c>, in place of a Rigidbody. Its shape is baked from its one Unity collider: a
    /// box, a sphere or an upright capsule, centred on the object.
    /// </summary>
    [AddComponentMenu("Lockstride/Lockstride Body")]
    [DisallowMultipleComponent, RequireComponent(typeof(LockstrideView))]
    public sealed class LockstrideBody : MonoBehaviour
    {
        [Tooltip("Kilograms, from 0.01 to 1,000,000. A body sinks into one under it that is some hundred times " +
            "lighter.")]
        [SerializeField] internal Fx mass = 1;

        [Tooltip("About its own axes. All zeros stands for that of its shape.")]
        [SerializeField] internal FxVec3 inertia;

        [Tooltip("From 0 to 10.")]
        [SerializeField] internal Fx friction = 0.5m;

        [Tooltip("The share of its speed that a bounce keeps, from 0 to 1.")]
        [SerializeField] internal Fx restitution;

        [Tooltip("The rate at which its velocity fades, per second.")]
        [SerializeField] internal Fx drag;

        [Tooltip("The same for its spin. Without any, a ball on flat ground rolls for ever.")]
        [SerializeField] internal Fx angularDrag;

        [Tooltip("What the manager's gravity is multiplied by.")]
        [SerializeField] internal Fx gravityScale = 1;

        [Tooltip("The world's axes along which it cannot move, and about which it cannot turn.")]
        [SerializeField] internal BodyLocks locks;

        [Tooltip("Whether it stops being simulated while it and all that it touches are still.")]
        [SerializeField] internal bool canSleep = true;

        [Tooltip("The layers that it meets. Its own is the GameObject's.")]
        [SerializeField] internal LayerMask collidesWith = ~0;

        internal BodySettings ToSettings(BakedBody baked)
        {
            BodySettings settings = BodySettings.Default;
            settings.Shape = baked.shape;
            settings.Radius = baked.radius;
            settings.Height = baked.height;
            settings.BoxSize = baked.boxSize;
            settings.Mass = mass;
            settings.Inertia = inertia;
            settings.Friction = friction;
            settings.Restitution = restitution;
            settings.Drag = drag;
            settings.AngularDrag = angularDrag;
            settings.GravityScale = gravityScale;
            settings.Locks = locks;
            settings.CanSleep = canSleep;
            settings.Surface = LockstrideSurface.Of(gameObject);
            settings.Mask = unchecked((uint)collidesWith.value);
            return settings;
        }
    }
}
