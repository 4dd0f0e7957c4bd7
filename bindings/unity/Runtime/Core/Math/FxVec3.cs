using System;
using System.Runtime.CompilerServices;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>
    /// A point or a direction: x is right, y is up and z is forward. Products and lengths are summed in 128 bits
    /// and rounded once, so they are as right for a micrometre as for the width of the world.
    /// </summary>
    [Serializable, NativeName("LksVec3")]
    public struct FxVec3 : IEquatable<FxVec3>
    {
        private const MethodImplOptions Inline = MethodImplOptions.AggressiveInlining;

        public Fx x, y, z;

        [MethodImpl(Inline)]
        public FxVec3(Fx x, Fx y, Fx z)
        {
            this.x.raw = x.raw;
            this.y.raw = y.raw;
            this.z.raw = z.raw;
        }

        public static FxVec3 Zero => default;
        public static FxVec3 One => new FxVec3(1, 1, 1);
        public static FxVec3 Right => new FxVec3(1, 0, 0);
        public static FxVec3 Left => new FxVec3(-1, 0, 0);
        public static FxVec3 Up => new FxVec3(0, 1, 0);
        public static FxVec3 Down => new FxVec3(0, -1, 0);
        public static FxVec3 Forward => new FxVec3(0, 0, 1);
        public static FxVec3 Back => new FxVec3(0, 0, -1);

        // The sum is at most 3 x 2^126, as unsigned.
        public readonly Fx Magnitude =>
            Fx.FromRaw((Wide.Product(x.raw, x.raw) + Wide.Product(y.raw, y.raw) + Wide.Product(z.raw, z.raw)).Root());

        /// <summary>It is 0 below 11 micrometres and saturates above 46 km; <see cref="Magnitude"/> is not.</summary>
        public readonly Fx SqrMagnitude => Dot(this, this);

        /// <summary>The same direction with a length of 1. Zero stays zero.</summary>
        public readonly FxVec3 Normalized =>
            Rescale.TryToLength(this, Fx.One.raw, out FxVec3 unit) ? unit : Api.lks_vec3_normalize(this);

        /// <inheritdoc cref="Fx.FromDouble"/>
        public static FxVec3 FromFloats(float x, float y, float z) => new FxVec3((Fx)x, (Fx)y, (Fx)z);

        [MethodImpl(Inline)]
        public static FxVec3 operator +(in FxVec3 a, in FxVec3 b) =>
            FromRaw(Fx.Add(a.x.raw, b.x.raw), Fx.Add(a.y.raw, b.y.raw), Fx.Add(a.z.raw, b.z.raw));

        [MethodImpl(Inline)]
        public static FxVec3 operator -(in FxVec3 a, in FxVec3 b) =>
            FromRaw(Fx.Subtract(a.x.raw, b.x.raw), Fx.Subtract(a.y.raw, b.y.raw), Fx.Subtract(a.z.raw, b.z.raw));

        public static FxVec3 operator *(in FxVec3 a, Fx b)
        {
            long x = a.x.raw, y = a.y.raw, z = a.z.raw, by = b.raw;
            return (Fx.Excess(x) | Fx.Excess(y) | Fx.Excess(z) | Fx.Excess(by)) == 0
                ? FromRaw(Fx.MultiplySmall(x, by), Fx.MultiplySmall(y, by), Fx.MultiplySmall(z, by))
                : FromRaw(Fx.Multiply(x, by), Fx.Multiply(y, by), Fx.Multiply(z, by));
        }

        public static FxVec3 operator *(Fx a, in FxVec3 b) => b * a;
        public static FxVec3 operator /(in FxVec3 a, Fx b) => new FxVec3(a.x / b, a.y / b, a.z / b);
        public static FxVec3 operator -(in FxVec3 a) => new FxVec3(-a.x, -a.y, -a.z);
        public static bool operator ==(in FxVec3 a, in FxVec3 b) => a.x == b.x && a.y == b.y && a.z == b.z;
        public static bool operator !=(in FxVec3 a, in FxVec3 b) => !(a == b);

        /// <summary>The product on each axis.</summary>
        public static FxVec3 Scale(in FxVec3 a, in FxVec3 b) => new FxVec3(a.x * b.x, a.y * b.y, a.z * b.z);
        public static FxVec3 Abs(in FxVec3 a) => new FxVec3(Fx.Abs(a.x), Fx.Abs(a.y), Fx.Abs(a.z));

        public static FxVec3 Min(in FxVec3 a, in FxVec3 b) =>
            new FxVec3(Fx.Min(a.x, b.x), Fx.Min(a.y, b.y), Fx.Min(a.z, b.z));

        public static FxVec3 Max(in FxVec3 a, in FxVec3 b) =>
            new FxVec3(Fx.Max(a.x, b.x), Fx.Max(a.y, b.y), Fx.Max(a.z, b.z));

        public static Fx Dot(in FxVec3 a, in FxVec3 b) => Wide.Product(a.x.raw, b.x.raw)
            .SaturatingAdd(Wide.Product(a.y.raw, b.y.raw)).SaturatingAdd(Wide.Product(a.z.raw, b.z.raw)).Narrowed();

        /// <summary>Right crossed with up is forward.</summary>
        public static FxVec3 Cross(in FxVec3 a, in FxVec3 b) => new FxVec3(
            (Wide.Product(a.y.raw, b.z.raw) - Wide.Product(a.z.raw, b.y.raw)).Narrowed(),
            (Wide.Product(a.z.raw, b.x.raw) - Wide.Product(a.x.raw, b.z.raw)).Narrowed(),
            (Wide.Product(a.x.raw, b.y.raw) - Wide.Product(a.y.raw, b.x.raw)).Narrowed());

        public static Fx Distance(in FxVec3 a, in FxVec3 b) => (b - a).Magnitude;

        /// <summary>The same direction with another length. Zero stays zero.</summary>
        public readonly FxVec3 WithMagnitude(Fx length) =>
            Rescale.TryToLength(this, length.raw, out FxVec3 scaled) ? scaled : Api.lks_vec3_with_length(this, length);

        /// <summary>Shortens the vector if it is longer than <paramref name="maxLength"/>.</summary>
        public static FxVec3 ClampMagnitude(in FxVec3 vector, Fx maxLength)
        {
            ulong x = Wide.Magnitude(vector.x.raw), y = Wide.Magnitude(vector.y.raw), z = Wide.Magnitude(vector.z.raw);
            if ((x | y | z | (ulong)maxLength.raw) >> 46 == 0)
            {
                // In units of 2^-16, rounded so as to be sure. Each square has at most 61 bits.
                ulong limit = (ulong)maxLength.raw >> 16;
                (x, y, z) = ((x + 0xFFFF) >> 16, (y + 0xFFFF) >> 16, (z + 0xFFFF) >> 16);
                if (x * x + y * y + z * z <= limit * limit) return vector;
            }
            return Rescale.TryShorten(vector, maxLength.raw, out FxVec3 shortened)
                ? shortened : Api.lks_vec3_clamp_magnitude(vector, maxLength);
        }

        /// <summary>The part that lies along <paramref name="direction"/>, which may have any length.</summary>
        public static FxVec3 Project(in FxVec3 vector, in FxVec3 direction) => Api.lks_vec3_project(vector, direction);

        /// <summary>The part that lies in the plane with this normal, which may have any length.</summary>
        public static FxVec3 ProjectOnPlane(in FxVec3 vector, in FxVec3 normal) =>
            Api.lks_vec3_project_on_plane(vector, normal);

        /// <summary>The vector after a bounce off the plane with this normal, which may have any length.</summary>
        public static FxVec3 Reflect(in FxVec3 vector, in FxVec3 normal) => Api.lks_vec3_reflect(vector, normal);

        /// <summary>In degrees, from 0 to 180; 0 if either is zero.</summary>
        public static Fx Angle(in FxVec3 from, in FxVec3 to) => Api.lks_vec3_angle_to_degrees(from, to);
        public static Fx AngleRadians(in FxVec3 from, in FxVec3 to) => Api.lks_vec3_angle_to(from, to);

        /// <inheritdoc cref="Fx.Lerp"/>
        public static FxVec3 Lerp(in FxVec3 from, in FxVec3 to, Fx t) => LerpUnclamped(from, to, Fx.Clamp01(t));

        public static FxVec3 LerpUnclamped(in FxVec3 from, in FxVec3 to, Fx t) => new FxVec3(
            Fx.LerpUnclamped(from.x, to.x, t), Fx.LerpUnclamped(from.y, to.y, t), Fx.LerpUnclamped(from.z, to.z, t));

        /// <summary>Moves in a straight line, and lands exactly on the target.</summary>
        public static FxVec3 MoveTowards(in FxVec3 from, in FxVec3 to, Fx maxDistance) =>
            Api.lks_vec3_move_towards(from, to, maxDistance);

        /// <summary>Turns toward the direction of <paramref name="to"/>, keeping its length.</summary>
        public static FxVec3 RotateTowards(in FxVec3 from, in FxVec3 to, Fx maxRadians) =>
            Api.lks_vec3_rotate_towards(from, to, maxRadians);

        public readonly bool Equals(FxVec3 other) => this == other;
        public override readonly bool Equals(object other) => other is FxVec3 vector && this == vector;
        public override readonly int GetHashCode() => (x.raw + 31 * (y.raw + 31 * z.raw)).GetHashCode();
        public override readonly string ToString() => $"({x}, {y}, {z})";

        [MethodImpl(Inline)]
        private static FxVec3 FromRaw(long x, long y, long z)
        {
            FxVec3 vector;
            vector.x.raw = x;
            vector.y.raw = y;
            vector.z.raw = z;
            return vector;
        }
    }
}
