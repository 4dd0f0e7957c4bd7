using UnityEngine;

namespace Lockstride
{
    /// <summary>
    /// A dynamic body, for <c>sim.Body</c>, in place of a Rigidbody. Its shape is baked from the Unity colliders on it
    /// and under it: boxes, spheres, capsules and convex meshes.
    /// </summary>
    [AddComponentMenu("Lockstride/Lockstride Body")]
    [DisallowMultipleComponent, RequireComponent(typeof(LockstrideView))]
    public sealed class LockstrideBody : MonoBehaviour
    {
        [Tooltip("Kilograms, from 0.01 to 1,000,000. A body sinks into one under it that is some hundred times " +
            "lighter.")]
        [SerializeField] internal Fx mass = 1;

        [Tooltip("Whether its centre of mass is that of its colliders, at uniform density.")]
        [SerializeField] internal bool automaticCenterOfMass = true;

        [Tooltip("Otherwise, metres from its origin along its own axes, whatever the transform's scale.")]
        [SerializeField] internal FxVec3 centerOfMass;

        [Tooltip("The principal moments about its centre of mass. All zeros stands for those of its colliders.")]
        [SerializeField] internal FxVec3 inertia;

        [Tooltip("Degrees by which the axes of a given inertia are turned from its own.")]
        [SerializeField] internal FxVec3 inertiaTensorRotation;

        [Tooltip("From 0 to 10.")]
        [SerializeField] internal Fx friction = 0.5m;

        [Tooltip("The share of its speed that a bounce keeps, from 0 to 1.")]
        [SerializeField] internal Fx restitution;

        [Tooltip("The least speed that bounces, in metres a second.")]
        [SerializeField] internal Fx bounceThreshold = 1;

        [Tooltip("The force that slows its rolling, as a share of the force that it presses with, from 0 to 1.")]
        [SerializeField] internal Fx rollingResistance;

        [Tooltip("The rate at which its velocity fades, per second.")]
        [SerializeField] internal Fx drag;

        [Tooltip("The same for its spin.")]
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
            settings.HasCentreOfMass = !automaticCenterOfMass;
            settings.CentreOfMass = centerOfMass;
            settings.Inertia = inertia;
            settings.InertiaRotation = FxQuat.Euler(inertiaTensorRotation);
            settings.BounceThreshold = bounceThreshold;
            settings.RollingResistance = rollingResistance;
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
