namespace Lockstride
{
    /// <summary>
    /// A transform of an engine's scene, composed in fixed point by Unity's rules. Build it from the local values that
    /// the scene stores: a world matrix is computed in floats, and can differ between machines.
    /// </summary>
    public readonly struct BakeFrame
    {
        // Where the local axes go. With scale and rotation nested, they need not be at right angles.
        private readonly FxVec3 right, up, forward;
        // Each is 1 or -1: whether the scales so far have mirrored that axis.
        private readonly FxVec3 mirror;

        private BakeFrame(FxPose pose, FxVec3 right, FxVec3 up, FxVec3 forward, FxVec3 mirror)
        {
            Pose = pose;
            this.right = right;
            this.up = up;
            this.forward = forward;
            this.mirror = mirror;
        }

        /// <summary>The world's own frame, where every chain of children starts.</summary>
        public static BakeFrame Identity =>
            new BakeFrame(FxPose.Identity, FxVec3.Right, FxVec3.Up, FxVec3.Forward, FxVec3.One);

        /// <summary>Its position and rotation in the world.</summary>
        public FxPose Pose { get; }

        /// <summary>Its scale along its own axes, leaving out any shear.</summary>
        public FxVec3 LossyScale =>
            new FxVec3(FxVec3.Dot(Pose.Right, right), FxVec3.Dot(Pose.Up, up), FxVec3.Dot(Pose.Forward, forward));

        /// <summary>Whether its scales turn a mesh inside out.</summary>
        internal bool IsMirrored => mirror.x * mirror.y * mirror.z < 0;

        public BakeFrame Child(FxVec3 localPosition, FxQuat localRotation, FxVec3 localScale)
        {
            // Seen in a mirror, a turn about either of the other two axes goes the other way.
            var seen = new FxQuat(
                localRotation.x * mirror.y * mirror.z,
                localRotation.y * mirror.x * mirror.z,
                localRotation.z * mirror.x * mirror.y,
                localRotation.w);
            return new BakeFrame(
                new FxPose(TransformPoint(localPosition), (Pose.rotation * seen).Normalized),
                TransformVector(localRotation * FxVec3.Right * localScale.x),
                TransformVector(localRotation * FxVec3.Up * localScale.y),
                TransformVector(localRotation * FxVec3.Forward * localScale.z),
                FxVec3.Scale(mirror, new FxVec3(SignOf(localScale.x), SignOf(localScale.y), SignOf(localScale.z))));
        }

        /// <summary>Takes a local point into the world, with scale and shear.</summary>
        public FxVec3 TransformPoint(FxVec3 local) => Pose.position + TransformVector(local);

        internal FxVec3 TransformVector(FxVec3 local) => right * local.x + up * local.y + forward * local.z;

        private static Fx SignOf(Fx scale) => scale < 0 ? -1 : 1;
    }
}
