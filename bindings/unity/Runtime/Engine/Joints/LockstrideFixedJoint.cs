using UnityEngine;

namespace Lockstride
{
    /// <summary>Allows no motion, in place of a FixedJoint.</summary>
    [AddComponentMenu("Lockstride/Joints/Lockstride Fixed Joint")]
    public sealed class LockstrideFixedJoint : LockstrideJoint
    {
        internal override JointKind Kind => JointKind.Fixed;
    }
}
