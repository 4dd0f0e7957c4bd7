using UnityEngine;

namespace Lockstride
{
    /// <summary>Allows travel along one axis.</summary>
    [AddComponentMenu("Lockstride/Joints/Lockstride Slider Joint")]
    public sealed class LockstrideSliderJoint : LockstrideDrivenJoint
    {
        [Tooltip("What it travels along, in local coordinates.")]
        [SerializeField] internal FxVec3 axis = FxVec3.Right;

        internal override JointKind Kind => JointKind.Slider;
        internal override FxVec3 Axis => axis;
    }
}
