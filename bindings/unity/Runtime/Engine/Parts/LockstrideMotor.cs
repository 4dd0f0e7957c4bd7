using UnityEngine;

namespace Lockstride
{
    /// <summary>Acceleration, gravity, jumps and knockback for a character, through <c>sim.Motor</c>.</summary>
    [AddComponentMenu("Lockstride/Lockstride Motor")]
    [DisallowMultipleComponent, RequireComponent(typeof(LockstrideCharacter))]
    public sealed class LockstrideMotor : MonoBehaviour
    {
        [Header("Speed, in metres a second")]
        [Tooltip("Standing.")]
        [SerializeField] internal Fx speed = 5;

        [Tooltip("Crouching.")]
        [SerializeField] internal Fx crouchSpeed = 2.5m;

        [Tooltip("Prone.")]
        [SerializeField] internal Fx proneSpeed = 1;

        [Tooltip("The fastest fall.")]
        [SerializeField] internal Fx maxFallSpeed = 55;

        [Tooltip("The fastest fall down steep ground. At 0 it clings to any slope.")]
        [SerializeField] internal Fx slideSpeed = 55;

        [Header("Rates, in metres a second squared")]
        [Tooltip("Low feels like ice.")]
        [SerializeField] internal Fx groundAcceleration = 60;

        [Tooltip("When the wanted speed is lower than the present one.")]
        [SerializeField] internal Fx groundBraking = 60;

        [Tooltip("At 0 it cannot steer in the air.")]
        [SerializeField] internal Fx airAcceleration = 20;

        [Tooltip("When the wanted speed is lower than the present one.")]
        [SerializeField] internal Fx airBraking = 5;

        [Tooltip("How fast an impulse fades on the ground.")]
        [SerializeField] internal Fx groundKnockbackBraking = 20;

        [Tooltip("How fast its sideways part fades in the air.")]
        [SerializeField] internal Fx airKnockbackBraking = 2;

        [Tooltip("Against the character's up direction, so positive.")]
        [SerializeField] internal Fx gravity = 10;

        [Header("Jumps")]
        [Tooltip("Metres.")]
        [SerializeField] internal Fx jumpHeight = 1;

        [Tooltip("How many more jumps it has before it lands.")]
        [SerializeField] internal uint airJumps;

        [Tooltip("Seconds after walking off an edge in which it may still jump. About 0.1 forgives a late press.")]
        [SerializeField] internal Fx coyoteTime;

        [Tooltip("Seconds for which a press in the air waits for a landing. About 0.1 forgives an early press.")]
        [SerializeField] internal Fx jumpBufferTime;

        [Tooltip("Without this, a jump on a train lands further back.")]
        [SerializeField] internal bool inheritsPlatformVelocity = true;

        internal MotorSettings ToSettings()
        {
            MotorSettings settings = MotorSettings.Default;
            settings.Speed = speed;
            settings.CrouchSpeed = crouchSpeed;
            settings.ProneSpeed = proneSpeed;
            settings.MaxFallSpeed = maxFallSpeed;
            settings.SlideSpeed = slideSpeed;
            settings.GroundAcceleration = groundAcceleration;
            settings.GroundBraking = groundBraking;
            settings.AirAcceleration = airAcceleration;
            settings.AirBraking = airBraking;
            settings.GroundKnockbackBraking = groundKnockbackBraking;
            settings.AirKnockbackBraking = airKnockbackBraking;
            settings.Gravity = gravity;
            settings.JumpHeight = jumpHeight;
            settings.AirJumps = airJumps;
            settings.CoyoteTime = coyoteTime;
            settings.JumpBufferTime = jumpBufferTime;
            settings.InheritsPlatformVelocity = inheritsPlatformVelocity;
            return settings;
        }
    }
}
