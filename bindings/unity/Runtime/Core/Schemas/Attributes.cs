using System;

namespace Lockstride
{
    /// <summary>This field of an INPUT struct keeps its value when extrapolation ends.</summary>
    [AttributeUsage(AttributeTargets.Field)]
    public sealed class KeepAttribute : Attribute { }

    /// <summary>How this INPUT struct is repeated when a player's input is missing.</summary>
    [AttributeUsage(AttributeTargets.Struct)]
    public sealed class ExtrapolationAttribute : Attribute
    {
        public bool Enabled { get; set; } = true;

        /// <summary>
        /// Decimal text. The last input is repeated for at most ceil(factor x tick rate / 6) ticks; the default,
        /// "0.8", gives 8 at 60 Hz. Lower, and other players stutter on a slow link; higher, and they overshoot.
        /// </summary>
        public string RepeatFactor { get; set; }
    }

    /// <summary>
    /// How far a correction may move each Fx, Axis or Angle (in radians) of this event before it counts as another
    /// event. Too low, and a sound plays twice; too high, and a wrong amount is never cancelled.
    /// </summary>
    [AttributeUsage(AttributeTargets.Struct)]
    public sealed class ToleranceAttribute : Attribute
    {
        /// <param name="tolerance">0.01 without this attribute. It reaches no simulation, so it may be a double.</param>
        public ToleranceAttribute(double tolerance)
        {
            Tolerance = tolerance;
        }

        public double Tolerance { get; }
    }

    /// <summary>This field of a script is CONFIG. So are public and serialized fields of simulation types.</summary>
    [AttributeUsage(AttributeTargets.Field)]
    public sealed class ConfigAttribute : Attribute { }

    /// <summary>No tick's result depends on this field: it is not CONFIG, and a tick may change it.</summary>
    [AttributeUsage(AttributeTargets.Field)]
    public sealed class NotConfigAttribute : Attribute { }

    /// <summary>This script raises these event types, so a game that has it gets them too.</summary>
    [AttributeUsage(AttributeTargets.Class, AllowMultiple = true)]
    public sealed class RaisesAttribute : Attribute
    {
        public RaisesAttribute(params Type[] events)
        {
            Events = events;
        }

        public Type[] Events { get; }
    }
}
