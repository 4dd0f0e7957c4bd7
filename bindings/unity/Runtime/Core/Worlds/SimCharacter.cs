using System.Runtime.CompilerServices;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>An object's character in the running tick.</summary>
    public readonly unsafe struct SimCharacter
    {
        private readonly Sim sim;
        private readonly ObjectId id;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal SimCharacter(Sim sim, ObjectId id)
        {
            this.sim = sim;
            this.id = id;
        }

        /// <summary>Its position, ground, stance and flags.</summary>
        public CharacterStatus Status => sim.GetCharacterStatus(id);

        /// <summary>Whether it stands on walkable ground.</summary>
        public bool IsGrounded
        {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => sim.Head->IsGroundKnown && sim.Head->Id == id ? sim.Head->IsGrounded : ReadIsGrounded();
        }

        public CharacterSettings Settings => sim.GetCharacter(id).Settings;

        /// <inheritdoc cref="Character.Move"/>
        public Moved Move(in FxVec3 displacement)
        {
            Api.lks_sim_move_character(sim.Pointer, id, displacement, sim.Thread.Moved);
            return new Moved(sim.Thread.Moved);
        }

        /// <inheritdoc cref="Character.SetStance"/>
        public void SetStance(Stance stance) => Api.lks_sim_set_stance(sim.Pointer, id, stance);

        /// <inheritdoc cref="Character.SetHeight"/>
        public void SetHeight(Fx height)
        {
            Character character = sim.GetCharacter(id);
            character.SetHeight(height);
            Api.lks_sim_set_character(sim.Pointer, id, &character);
        }

        /// <inheritdoc cref="Character.SetUp"/>
        public void SetUp(FxVec3 up)
        {
            Character character = sim.GetCharacter(id);
            character.SetUp(up);
            Api.lks_sim_set_character(sim.Pointer, id, &character);
        }

        /// <inheritdoc cref="Character.LeaveGround"/>
        public void LeaveGround()
        {
            Character character = sim.GetCharacter(id);
            character.LeaveGround();
            Api.lks_sim_set_character(sim.Pointer, id, &character);
        }

        /// <summary>Changes its settings, keeping the position and the wanted stance.</summary>
        public void SetSettings(CharacterSettings settings)
        {
            Character character = sim.GetCharacter(id);
            character.Settings = settings;
            Api.lks_sim_set_character(sim.Pointer, id, &character);
        }

        // Apart, so that callers need not clear room for a status that they seldom use.
        [MethodImpl(MethodImplOptions.NoInlining)]
        private bool ReadIsGrounded() => Status.IsGrounded;
    }

    /// <summary>An object's motor in the running tick.</summary>
    public readonly unsafe struct SimMotor
    {
        private readonly Sim sim;
        private readonly ObjectId id;

        internal SimMotor(Sim sim, ObjectId id)
        {
            this.sim = sim;
            this.id = id;
        }

        public MotorStatus Status => sim.GetMotor(id).Status;

        /// <summary>While it rides, this is relative to its platform.</summary>
        public FxVec3 Velocity => Status.Velocity;

        /// <summary>Whether the last step began a jump.</summary>
        public bool HasJumped => Status.HasJumped;

        public MotorSettings Settings => sim.GetMotor(id).Settings;

        /// <summary>Moves the character through this tick, with acceleration, gravity and jumps.</summary>
        /// <param name="walk">The wanted velocity, as a multiple of the stance's speed. It is not clamped.</param>
        /// <param name="jump">True for the one tick in which jump was pressed.</param>
        public Moved Step(in FxVec3 walk, bool jump = false)
        {
            var input = new MotorInput { Walk = walk, Jump = jump };
            Api.lks_sim_step_motor(sim.Pointer, id, &input, sim.Thread.Moved);
            return new Moved(sim.Thread.Moved);
        }

        /// <inheritdoc cref="Motor.AddImpulse"/>
        public void AddImpulse(FxVec3 velocity) => Api.lks_sim_add_impulse(sim.Pointer, id, velocity);

        /// <inheritdoc cref="Motor.SetVelocity"/>
        public void SetVelocity(FxVec3 velocity)
        {
            Motor motor = sim.GetMotor(id);
            motor.SetVelocity(velocity);
            Api.lks_sim_set_motor(sim.Pointer, id, &motor);
        }

        /// <inheritdoc cref="Motor.SetGravityScale"/>
        public void SetGravityScale(Fx scale)
        {
            Motor motor = sim.GetMotor(id);
            motor.SetGravityScale(scale);
            Api.lks_sim_set_motor(sim.Pointer, id, &motor);
        }

        /// <summary>Changes its settings, keeping the velocity.</summary>
        public void SetSettings(MotorSettings settings)
        {
            Motor motor = sim.GetMotor(id);
            motor.Settings = settings;
            Api.lks_sim_set_motor(sim.Pointer, id, &motor);
        }
    }
}
