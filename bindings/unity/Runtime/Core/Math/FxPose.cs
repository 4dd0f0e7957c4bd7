using System;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>Where something is and which way it faces. <c>parent * child</c> is the child in the world.</summary>
    [Serializable, NativeName("LksPose")]
    public struct FxPose : IEquatable<FxPose>
    {
        public FxVec3 position;
        public FxQuat rotation;

        public FxPose(FxVec3 position) : this(position, FxQuat.Identity) { }

        public FxPose(FxVec3 position, FxQuat rotation)
        {
            this.position = position;
            this.rotation = rotation;
        }

        public static FxPose Identity => new FxPose(FxVec3.Zero);

        public readonly FxVec3 Right => rotation * FxVec3.Right;
        public readonly FxVec3 Up => rotation * FxVec3.Up;
        public readonly FxVec3 Forward => rotation * FxVec3.Forward;

        /// <summary>The pose that undoes this one.</summary>
        public readonly FxPose Inverse => new FxPose(InverseTransformPoint(FxVec3.Zero), rotation.Inverse);

        public readonly FxVec3 TransformPoint(in FxVec3 local) => rotation * local + position;
        public readonly FxVec3 InverseTransformPoint(in FxVec3 world) => rotation.Inverse * (world - position);

        /// <summary>Moves and turns at constant speed, with <paramref name="t"/> held within 0 to 1.</summary>
        public static FxPose Lerp(in FxPose from, in FxPose to, Fx t) => Api.lks_pose_lerp(from, to, t);

        public static FxPose operator *(in FxPose parent, in FxPose child) =>
            new FxPose(parent.TransformPoint(child.position), parent.rotation * child.rotation);

        public static bool operator ==(in FxPose a, in FxPose b) =>
            a.position == b.position && a.rotation == b.rotation;
        public static bool operator !=(in FxPose a, in FxPose b) => !(a == b);

        public readonly bool Equals(FxPose other) => this == other;
        public override readonly bool Equals(object other) => other is FxPose pose && this == pose;
        public override readonly int GetHashCode() => position.GetHashCode() * 31 + rotation.GetHashCode();
        public override readonly string ToString() => $"{position} {rotation}";
    }
}
