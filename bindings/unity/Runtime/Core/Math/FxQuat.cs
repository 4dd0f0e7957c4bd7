using System;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>
    /// A rotation, with Unity's conventions: angles are in degrees unless a name says radians. Quarter turns are
    /// exact. Other products drift from length 1, so normalize a rotation that is multiplied on every tick.
    /// </summary>
    [Serializable, NativeName("LksQuat")]
    public struct FxQuat : IEquatable<FxQuat>
    {
        public Fx x, y, z, w;

        public FxQuat(Fx x, Fx y, Fx z, Fx w)
        {
            this.x = x;
            this.y = y;
            this.z = z;
            this.w = w;
        }

        public static FxQuat Identity => new FxQuat(0, 0, 0, 1);

        public readonly FxQuat Inverse => new FxQuat(-x, -y, -z, w);

        /// <summary>The same rotation with a length of 1. Zero becomes no rotation.</summary>
        public readonly FxQuat Normalized => Api.lks_quat_normalize(this);

        /// <summary>For <see cref="Euler(in FxVec3)"/>: x from -90 to 90, y and z from -180 to 180.</summary>
        public readonly FxVec3 EulerAngles => Api.lks_quat_to_euler_degrees(this);

        /// <summary>The heading, from -180 to 180: 0 faces +z and 90 faces +x.</summary>
        public readonly Fx YawDegrees => Api.lks_quat_yaw_degrees(this);
        public readonly Fx YawRadians => Api.lks_quat_yaw(this);

        /// <summary>A stored rotation, normalized. Never convert one that was computed during a tick.</summary>
        public static FxQuat FromFloats(float x, float y, float z, float w) =>
            new FxQuat((Fx)x, (Fx)y, (Fx)z, (Fx)w).Normalized;

        /// <summary>Turns about z, then x, then y.</summary>
        public static FxQuat Euler(in FxVec3 degrees) => Api.lks_quat_from_euler_degrees(degrees);
        public static FxQuat Euler(Fx x, Fx y, Fx z) => Euler(new FxVec3(x, y, z));
        public static FxQuat EulerRadians(in FxVec3 radians) => Api.lks_quat_from_euler(radians);

        /// <summary>A turn about an axis of any length. A zero axis gives no rotation.</summary>
        public static FxQuat AngleAxis(Fx degrees, in FxVec3 axis) =>
            Api.lks_quat_from_axis_angle_degrees(axis, degrees);
        public static FxQuat AngleAxisRadians(Fx radians, in FxVec3 axis) =>
            Api.lks_quat_from_axis_angle(axis, radians);
        public static FxQuat FromYawDegrees(Fx degrees) => Api.lks_quat_from_yaw_degrees(degrees);
        public static FxQuat FromYawRadians(Fx radians) => Api.lks_quat_from_yaw(radians);

        /// <summary>The shortest turn from one direction to another, each of any length.</summary>
        public static FxQuat FromToRotation(in FxVec3 from, in FxVec3 to) => Api.lks_quat_from_to_rotation(from, to);

        /// <summary>Points +z along <paramref name="forward"/>, with +y as near to up as that allows.</summary>
        public static FxQuat LookRotation(in FxVec3 forward, in FxVec3 up) => Api.lks_quat_look_rotation(forward, up);
        public static FxQuat LookRotation(in FxVec3 forward) => LookRotation(forward, FxVec3.Up);

        /// <summary>The angle of the shortest turn between two rotations, from 0 to 180.</summary>
        public static Fx Angle(in FxQuat from, in FxQuat to) => Api.lks_quat_angle_to_degrees(from, to);
        public static Fx AngleRadians(in FxQuat from, in FxQuat to) => Api.lks_quat_angle_to(from, to);

        /// <summary>A cheap blend the short way round, with <paramref name="t"/> held within 0 to 1.</summary>
        public static FxQuat Lerp(in FxQuat from, in FxQuat to, Fx t) => Api.lks_quat_lerp(from, to, t);

        /// <summary>A blend at constant speed, with <paramref name="t"/> held within 0 to 1.</summary>
        public static FxQuat Slerp(in FxQuat from, in FxQuat to, Fx t) => Api.lks_quat_slerp(from, to, t);

        /// <summary>Turns by at most <paramref name="maxDegrees"/>, and lands exactly on the target.</summary>
        public static FxQuat RotateTowards(in FxQuat from, in FxQuat to, Fx maxDegrees) =>
            RotateTowardsRadians(from, to, Fx.ToRadians(maxDegrees));

        public static FxQuat RotateTowardsRadians(in FxQuat from, in FxQuat to, Fx maxRadians) =>
            Api.lks_quat_rotate_towards(from, to, maxRadians);

        public static Fx Dot(in FxQuat a, in FxQuat b) =>
            Sum(Times(a.x, b.x), Times(a.y, b.y), Times(a.z, b.z), Times(a.w, b.w));

        /// <summary>Turns by <paramref name="b"/> and then by <paramref name="a"/>.</summary>
        public static FxQuat operator *(in FxQuat a, in FxQuat b) => new FxQuat(
            Sum(Times(a.w, b.x), Times(a.x, b.w), Times(a.y, b.z), -Times(a.z, b.y)),
            Sum(Times(a.w, b.y), Times(a.y, b.w), Times(a.z, b.x), -Times(a.x, b.z)),
            Sum(Times(a.w, b.z), Times(a.z, b.w), Times(a.x, b.y), -Times(a.y, b.x)),
            Sum(Times(a.w, b.w), -Times(a.x, b.x), -Times(a.y, b.y), -Times(a.z, b.z)));

        /// <summary>Turns a vector. A zero quaternion, as in zeroed state, leaves it alone.</summary>
        public static FxVec3 operator *(in FxQuat rotation, in FxVec3 vector)
        {
            // Rounding the matrix first is what makes quarter turns exact at any distance.
            Fx x = Unit(rotation.x), y = Unit(rotation.y), z = Unit(rotation.z), w = Unit(rotation.w);
            Wide one = new Wide(1, 0), xx = Twice(x, x), yy = Twice(y, y), zz = Twice(z, z);
            Wide xy = Twice(x, y), xz = Twice(x, z), yz = Twice(y, z);
            Wide wx = Twice(w, x), wy = Twice(w, y), wz = Twice(w, z);
            return new FxVec3(
                FxVec3.Dot(Row(one - yy - zz, xy - wz, xz + wy), vector),
                FxVec3.Dot(Row(xy + wz, one - xx - zz, yz - wx), vector),
                FxVec3.Dot(Row(xz - wy, yz + wx, one - xx - yy), vector));
        }

        public static bool operator ==(in FxQuat a, in FxQuat b) =>
            a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
        public static bool operator !=(in FxQuat a, in FxQuat b) => !(a == b);

        public readonly bool Equals(FxQuat other) => this == other;
        public override readonly bool Equals(object other) => other is FxQuat rotation && this == rotation;
        public override readonly int GetHashCode() => new FxVec3(x, y, z).GetHashCode() * 31 + w.GetHashCode();
        public override readonly string ToString() => $"({x}, {y}, {z}, {w})";

        private static Fx Unit(Fx component) => Fx.Clamp(component, -1, 1);
        private static Wide Times(Fx a, Fx b) => Wide.Product(a.raw, b.raw);
        private static Wide Twice(Fx a, Fx b) => Wide.Product(2 * a.raw, b.raw);
        private static FxVec3 Row(in Wide x, in Wide y, in Wide z) =>
            new FxVec3(x.Narrowed(), y.Narrowed(), z.Narrowed());

        private static Fx Sum(in Wide a, in Wide b, in Wide c, in Wide d) =>
            a.SaturatingAdd(b).SaturatingAdd(c).SaturatingAdd(d).Narrowed();
    }
}
