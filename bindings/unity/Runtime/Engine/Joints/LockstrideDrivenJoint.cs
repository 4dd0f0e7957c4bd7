using System;
using UnityEngine;

namespace Lockstride
{
    /// <summary>A joint with limits, a motor and a spring. The inspector has degrees for what turns.</summary>
    public abstract class LockstrideDrivenJoint : LockstrideJoint
    {
        [SerializeField] internal bool useLimits;

        [Tooltip("The least and the greatest angle, travel or length.")]
        [SerializeField] internal Limits limits;

        [SerializeField] internal bool useMotor;
        [SerializeField] internal Drive motor;
        [SerializeField] internal bool useSpring;
        [SerializeField] internal Spring spring = new Spring { frequency = 2, dampingRatio = 1 };

        private protected LockstrideDrivenJoint() { }

        /// <summary>Whether its limits and its spring are about an angle.</summary>
        internal bool IsAngular => Kind == JointKind.Hinge || Kind == JointKind.Ball;

        private protected override void Complete(ref JointSettings settings)
        {
            if (useLimits) settings = settings.WithLimits(Position(limits.min), Position(limits.max));
            if (useMotor)
            {
                bool turns = IsAngular || Kind == JointKind.Wheel;
                settings.MotorSpeed = turns ? Fx.ToRadians(motor.targetVelocity) : motor.targetVelocity;
                settings.MotorMaxForce = motor.force;
            }
            if (useSpring)
            {
                (settings.SpringHertz, settings.SpringDamping) = (spring.frequency, spring.dampingRatio);
                settings.SpringTarget = Position(spring.targetPosition);
            }
        }

        private Fx Position(Fx value) => IsAngular ? Fx.ToRadians(value) : value;

        [Serializable]
        internal struct Limits
        {
            public Fx min, max;
        }

        [Serializable]
        internal struct Drive
        {
            [Tooltip("Degrees or metres a second. At 0 the motor is a brake.")]
            public Fx targetVelocity;

            [Tooltip("The most that it gives, in newton metres or newtons.")]
            public Fx force;
        }

        [Serializable]
        internal struct Spring
        {
            [Tooltip("How often the two bodies alone would swing in a second, whatever their masses.")]
            public Fx frequency;

            [Tooltip("1 is the least that does not overshoot.")]
            public Fx dampingRatio;

            [Tooltip("Degrees or metres.")]
            public Fx targetPosition;
        }
    }
}
