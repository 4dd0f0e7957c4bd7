using Lockstride.Interop;

namespace Lockstride
{
    public unsafe partial struct Motor
    {
        /// <summary>A motor at rest.</summary>
        public Motor(MotorSettings settings)
        {
            settings = settings.Checked;
            fixed (Motor* self = &this) Api.lks_motor_init(self, &settings);
        }

        /// <summary>Its velocity and more.</summary>
        public readonly MotorStatus Status
        {
            get
            {
                MotorStatus status;
                fixed (Motor* self = &this) Api.lks_motor_info(self, &status);
                return status;
            }
        }

        /// <summary>Setting them keeps the velocity.</summary>
        public MotorSettings Settings
        {
            readonly get
            {
                MotorSettings settings;
                fixed (Motor* self = &this) Api.lks_motor_settings(self, &settings, (uint)sizeof(MotorSettings));
                return settings;
            }
            set
            {
                MotorSettings settings = value.Checked;
                fixed (Motor* self = &this) Api.lks_motor_set_settings(self, &settings);
            }
        }

        /// <summary>Moves the character through <paramref name="delta"/> seconds.</summary>
        public Moved Step(ref Character character, StandaloneSpace space, MotorInput input, Fx delta)
        {
            ThreadContext thread = ThreadContext.Current;
            LksMoved* moved = thread.NextReport();
            fixed (Motor* self = &this)
            fixed (Character* walker = &character)
            {
                Api.lks_motor_step(self, walker, NativeObject.HandleOf(space, nameof(space)), &input, delta, moved);
            }
            return new Moved(moved, thread.Moves);
        }

        /// <summary>
        /// Changes the velocity at the next step. It fades at the knockback rates, whatever the input.
        /// </summary>
        public void AddImpulse(FxVec3 velocity)
        {
            fixed (Motor* self = &this) Api.lks_motor_add_impulse(self, velocity);
        }

        /// <summary>Replaces all velocity. Use zero after a teleport.</summary>
        public void SetVelocity(FxVec3 velocity)
        {
            fixed (Motor* self = &this) Api.lks_motor_set_velocity(self, velocity);
        }

        /// <summary>Multiplies gravity from now on: zero on a ladder, more than one to cut a jump short.</summary>
        public void SetGravityScale(Fx scale)
        {
            fixed (Motor* self = &this) Api.lks_motor_set_gravity_scale(self, scale);
        }
    }

    public partial struct MotorSettings
    {
        /// <summary>The rate of a change that takes no time.</summary>
        public static Fx Instant => Fx.FromRaw(Constants.Instant);
    }
}
