using UnityEngine;

namespace Lockstride
{
    /// <summary>Allows swing and twist, in place of a CharacterJoint. Its limits are on the twist.</summary>
    [AddComponentMenu("Lockstride/Joints/Lockstride Ball Joint")]
    public sealed class LockstrideBallJoint : LockstrideDrivenJoint
    {
        [Tooltip("What it twists about, in local coordinates.")]
        [SerializeField] internal FxVec3 axis = FxVec3.Right;

        [SerializeField] internal bool useSwingLimit;

        [Tooltip("Its greatest angle from the axis, in degrees.")]
        [SerializeField] internal Fx swingLimit = 40;

        internal override JointKind Kind => JointKind.Ball;
        internal override FxVec3 Axis => axis;

        private protected override void Complete(ref JointSettings settings)
        {
            base.Complete(ref settings);
            if (useSwingLimit) (settings.HasSwingLimit, settings.SwingLimit) = (true, Fx.ToRadians(swingLimit));
        }
    }
}
