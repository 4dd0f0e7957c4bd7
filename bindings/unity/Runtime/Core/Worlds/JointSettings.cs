using System;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>Names a joint for its whole life, on every machine. It can be kept in STATE.</summary>
    [Serializable]
    public struct JointId : IEquatable<JointId>
    {
        public ulong raw;

        public static JointId None => default;
        public readonly bool IsNone => raw == 0;

        /// <summary>The id of the joint that has this object and key, whether or not there is one.</summary>
        public static JointId Of(ObjectId owner, ulong key) => Api.lks_joint_of(owner, key);

        public static bool operator ==(JointId a, JointId b) => a.raw == b.raw;
        public static bool operator !=(JointId a, JointId b) => a.raw != b.raw;
        public readonly bool Equals(JointId other) => raw == other.raw;
        public override readonly bool Equals(object other) => other is JointId id && raw == id.raw;
        public override readonly int GetHashCode() => raw.GetHashCode();
        public override readonly string ToString() => IsNone ? "none" : raw.ToString("x16");
    }

    public partial struct JointSettings
    {
        /// <summary>A joint at the origin of its object, with no limits, motor or spring.</summary>
        /// <param name="kind">Which motion it leaves free.</param>
        /// <param name="owner">Its <see cref="Object"/>.</param>
        /// <param name="connected">None for the world.</param>
        /// <param name="axis">In the object's coordinates. Zero stands for +y, or +x for a wheel.</param>
        public JointSettings(JointKind kind, ObjectId owner, ObjectId connected = default, FxVec3 axis = default)
            : this() => (Kind, Object, Connected, Axis) = (kind, owner, connected, axis);

        /// <summary>The same joint, held between two angles in radians, travels or lengths.</summary>
        public readonly JointSettings WithLimits(Fx min, Fx max)
        {
            JointSettings joint = this;
            (joint.HasLimits, joint.MinLimit, joint.MaxLimit) = (true, min, max);
            return joint;
        }

        /// <summary>The same joint, holding a point of the connected object, or of the world.</summary>
        public readonly JointSettings ConnectedAt(FxVec3 anchor)
        {
            JointSettings joint = this;
            (joint.HasConnectedAnchor, joint.ConnectedAnchor) = (true, anchor);
            return joint;
        }
    }
}
