using System.Runtime.CompilerServices;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>An object's character in the running tick.</summary>
    public readonly unsafe struct SimCharacter
    {
        private readonly ObjectId id;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal SimCharacter(ObjectId id)
        {
            this.id = id;
        }

        /// <summary>Its position, ground, stance and flags.</summary>
        public CharacterStatus Status => Sim.Running.GetCharacterStatus(id);

        /// <summary>Whether it stands on walkable ground.</summary>
        public bool IsGrounded
        {
            get
            {
                LksSimHead* head = Sim.Running.Head;
                return head->IsGroundKnown && head->Id.raw == id.raw ? head->IsGrounded : ReadIsGrounded();
            }
        }

        public CharacterSettings Settings => Sim.Running.GetCharacter(id).Settings;

        /// <inheritdoc cref="Character.Move"/>
        public Moved Move(in FxVec3 displacement)
        {
            ThreadContext thread = ThreadContext.Current;
            Api.lks_sim_move_character(thread.Sim.Pointer, id, displacement, thread.Moved);
            return new Moved(thread.Moved);
        }

        /// <inheritdoc cref="Character.SetStance"/>
        public void SetStance(Stance stance) => Api.lks_sim_set_stance(Sim.Running.Pointer, id, stance);

        /// <inheritdoc cref="Character.SetHeight"/>
        public void SetHeight(Fx height)
        {
            Character character = Sim.Running.GetCharacter(id);
            character.SetHeight(height);
            Api.lks_sim_set_character(Sim.Running.Pointer, id, &character);
        }

        /// <inheritdoc cref="Character.SetUp"/>
        public void SetUp(FxVec3 up)
        {
            Character character = Sim.Running.GetCharacter(id);
            character.SetUp(up);
            Api.lks_sim_set_character(Sim.Running.Pointer, id, &character);
        }

        /// <inheritdoc cref="Character.LeaveGround"/>
        public void LeaveGround()
        {
            Character character = Sim.Running.GetCharacter(id);
            character.LeaveGround();
            Api.lks_sim_set_character(Sim.Running.Pointer, id, &character);
        }

        /// <summary>Changes its settings, keeping the position and the wanted stance.</summary>
        public void SetSettings(CharacterSettings settings)
        {
            Character character = Sim.Running.GetCharacter(id);
            character.Settings = settings;
            Api.lks_sim_set_character(Sim.Running.Pointer, id, &character);
        }

        // Apart, so that callers need not clear room for a status that they seldom use.
        [MethodImpl(MethodImplOptions.NoInlining)]
        private bool ReadIsGrounded() => Status.IsGrounded;
    }

    /// <summary>An object's motor in the running tick.</summary>
    public readonly unsafe struct SimMotor
    {
        private readonly ObjectId id;

        internal SimMotor(ObjectId id)
        {
            this.id = id;
        }

        public MotorStatus Status => Sim.Running.GetMotor(id).Status;

        /// <summary>While it rides, this is relative to its platform.</summary>
        public FxVec3 Velocity => Status.Velocity;

        /// <summary>Whether the last step began a jump.</summary>
        public bool HasJumped => Status.HasJumped;

        public MotorSettings Settings => Sim.Running.GetMotor(id).Settings;

        /// <summary>Moves the character through this tick, with acceleration, gravity and jumps.</summary>
        /// <param name="walk">The wanted velocity, as a multiple of the stance's speed. It is not clamped.</param>
        /// <param name="jump">True for the one tick in which jump was pressed.</param>
        public Moved Step(in FxVec3 walk, bool jump = false)
        {
            var input = new MotorInput { Walk = walk, Jump = jump };
            ThreadContext thread = ThreadContext.Current;
            Api.lks_sim_step_motor(thread.Sim.Pointer, id, &input, thread.Moved);
            return new Moved(thread.Moved);
        }

        /// <inheritdoc cref="Motor.AddImpulse"/>
        public void AddImpulse(FxVec3 velocity) => Api.lks_sim_add_impulse(Sim.Running.Pointer, id, velocity);

        /// <inheritdoc cref="Motor.SetVelocity"/>
        public void SetVelocity(FxVec3 velocity)
        {
            Motor motor = Sim.Running.GetMotor(id);
            motor.SetVelocity(velocity);
            Api.lks_sim_set_motor(Sim.Running.Pointer, id, &motor);
        }

        /// <inheritdoc cref="Motor.SetGravityScale"/>
        public void SetGravityScale(Fx scale)
        {
            Motor motor = Sim.Running.GetMotor(id);
            motor.SetGravityScale(scale);
            Api.lks_sim_set_motor(Sim.Running.Pointer, id, &motor);
        }

        /// <summary>Changes its settings, keeping the velocity.</summary>
        public void SetSettings(MotorSettings settings)
        {
            Motor motor = Sim.Running.GetMotor(id);
            motor.Settings = settings;
            Api.lks_sim_set_motor(Sim.Running.Pointer, id, &motor);
        }
    }
}
