using System;
using System.Runtime.CompilerServices;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>
    /// A held value from -1 to 1, in steps of 1/32767. Assign it a device's float, and read it as an <see cref="Fx"/>.
    /// </summary>
    [Serializable]
    public struct Axis : IEquatable<Axis>
    {
        private const int Steps = Constants.AxisMax;

        /// <summary>The value times 32767.</summary>
        public short raw;

        public readonly Fx Value => this;

        /// <summary>The nearest step, held within -1 to 1.</summary>
        public static Axis FromFx(Fx value) => new Axis { raw = (short)Fx.Multiply(Fx.Clamp(value, -1, 1).raw, Steps) };

        public static implicit operator Axis(float value) => FromFx(Fx.FromFloat(value));
        public static explicit operator Axis(Fx value) => FromFx(value);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static implicit operator Fx(Axis axis) => Fx.FromRaw(RawOf(axis.raw));

        public static Fx operator -(Axis a) => -a.Value;
        public static Fx operator +(Axis a, Fx b) => a.Value + b;
        public static Fx operator -(Axis a, Fx b) => a.Value - b;
        public static Fx operator *(Axis a, Fx b) => a.Value * b;
        public static Fx operator /(Axis a, Fx b) => a.Value / b;
        public static bool operator ==(Axis a, Fx b) => a.Value == b;
        public static bool operator !=(Axis a, Fx b) => a.Value != b;
        public static bool operator <(Axis a, Fx b) => a.Value < b;
        public static bool operator >(Axis a, Fx b) => a.Value > b;
        public static bool operator <=(Axis a, Fx b) => a.Value <= b;
        public static bool operator >=(Axis a, Fx b) => a.Value >= b;

        public readonly bool Equals(Axis other) => raw == other.raw;
        public override readonly bool Equals(object other) => other is Axis axis && raw == axis.raw;
        public override readonly int GetHashCode() => raw;
        public override readonly string ToString() => Value.ToString();

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private static long RawOf(int steps)
        {
            // 2^32 / 32767 is 131076 and 4 / 32767, which leaves a division that 32 bits can do.
            if (steps < -Steps) steps = -Steps;
            return steps * 131076L + (4 * steps + (steps < 0 ? -Steps / 2 : Steps / 2)) / Steps;
        }
    }

    /// <summary>
    /// A one-shot button, used as a bool. Each press is applied in exactly one tick and is never extrapolated.
    /// </summary>
    [Serializable]
    public struct Press
    {
        /// <summary>Not 0 if it is pressed.</summary>
        public byte raw;

        public static implicit operator Press(bool isPressed) => new Press { raw = isPressed ? (byte)1 : (byte)0 };

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static implicit operator bool(Press press) => press.raw != 0;

        public override readonly string ToString() => (raw != 0).ToString();
    }

    /// <summary>
    /// A held direction that wraps, in 65,536 steps to the turn. It keeps its value when extrapolation ends.
    /// </summary>
    [Serializable]
    public struct Angle : IEquatable<Angle>
    {
        /// <summary>In 65,536ths of a turn.</summary>
        public ushort raw;

        /// <summary>From -180 up to 180, exactly.</summary>
        public readonly Fx Degrees => Fx.FromRaw((short)raw * (360L << 16));

        /// <summary>From -pi up to pi.</summary>
        public readonly Fx Radians => Api.lks_angle_radians(raw);

        /// <summary>The nearest step, wrapped.</summary>
        public static Angle FromDegrees(Fx degrees) => new Angle { raw = (ushort)((Wide)degrees.raw).Over(360L << 16) };

        /// <summary>The nearest step to a device's float, wrapped.</summary>
        public static Angle FromDegrees(float degrees) => FromDegrees(Fx.FromFloat(degrees));

        // Without this one, a whole number would fit both of the others.
        public static Angle FromDegrees(int degrees) => FromDegrees((Fx)degrees);

        public static Angle FromRadians(Fx radians) => new Angle { raw = Api.lks_angle_from_radians(radians) };

        public static bool operator ==(Angle a, Angle b) => a.raw == b.raw;
        public static bool operator !=(Angle a, Angle b) => a.raw != b.raw;
        public readonly bool Equals(Angle other) => raw == other.raw;
        public override readonly bool Equals(object other) => other is Angle angle && raw == angle.raw;
        public override readonly int GetHashCode() => raw;
        public override readonly string ToString() => Degrees.ToString();
    }
}
