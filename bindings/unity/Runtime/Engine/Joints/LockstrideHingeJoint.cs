using UnityEngine;

namespace Lockstride
{
    /// <summary>Allows turning about one axis, in place of a HingeJoint.</summary>
    [AddComponentMenu("Lockstride/Joints/Lockstride Hinge Joint")]
    public sealed class LockstrideHingeJoint : LockstrideDrivenJoint
    {
        [Tooltip("What it turns about, in local coordinates.")]
        [SerializeField] internal FxVec3 axis = FxVec3.Right;

        internal override JointKind Kind => JointKind.Hinge;
        internal override FxVec3 Axis => axis;
    }
}
