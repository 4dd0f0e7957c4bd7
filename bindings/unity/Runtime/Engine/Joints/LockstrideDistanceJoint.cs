using UnityEngine;

namespace Lockstride
{
    /// <summary>A rope, a rod or a spring between its two anchors, in place of a SpringJoint.</summary>
    [AddComponentMenu("Lockstride/Joints/Lockstride Distance Joint")]
    public sealed class LockstrideDistanceJoint : LockstrideDrivenJoint
    {
        private LockstrideDistanceJoint() => (autoConfigureConnectedAnchor, useLimits, limits.max) = (false, true, 1);

        internal override JointKind Kind => JointKind.Distance;
    }
}
