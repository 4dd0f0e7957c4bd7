using UnityEngine;

namespace Lockstride
{
    /// <summary>Goes on a wheel. Its motor spins it, and its limits and spring hold the suspension.</summary>
    [AddComponentMenu("Lockstride/Joints/Lockstride Wheel Joint")]
    public sealed class LockstrideWheelJoint : LockstrideDrivenJoint
    {
        [Tooltip("The axle, in local coordinates.")]
        [SerializeField] internal FxVec3 axis = FxVec3.Right;

        [Tooltip("What it travels along and is steered about, in local coordinates.")]
        [SerializeField] internal FxVec3 suspensionAxis = FxVec3.Up;

        private LockstrideWheelJoint()
        {
            (useLimits, limits) = (true, new Limits { min = -0.2m, max = 0.2m });
            (useSpring, spring) = (true, new Spring { frequency = 5, dampingRatio = 1.5m });
        }

        internal override JointKind Kind => JointKind.Wheel;
        internal override FxVec3 Axis => axis;

        private protected override void Complete(ref JointSettings settings)
        {
            base.Complete(ref settings);
            settings.SuspensionAxis = suspensionAxis;
        }
    }
}
