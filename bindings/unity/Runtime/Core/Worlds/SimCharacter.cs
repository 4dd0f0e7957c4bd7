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
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get
            {
                SimHead* head = Sim.Running.Head;
                return head->Has(id, SimHead.KnowsGround) ? (head->Facts & SimHead.IsGrounded) != 0 : ReadIsGrounded();
            }
        }

        public CharacterSettings Settings => Sim.Running.GetCharacter(id).Settings;

        /// <inheritdoc cref="Character.Move"/>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Moved Move(in FxVec3 displacement)
        {
            SimHead* head = Sim.Running.Head;
            if (!head->Has(id, SimHead.CanMove)) return MoveNow(displacement);
            head->Defer(SimHead.Move, displacement);
            return new Moved(head);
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

        /// <inheritdoc cref="Character.DropThrough"/>
        public void DropThrough()
        {
            Character character = Sim.Running.GetCharacter(id);
            character.DropThrough();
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

        [MethodImpl(MethodImplOptions.NoInlining)]
        private Moved MoveNow(in FxVec3 displacement)
        {
            ThreadContext thread = ThreadContext.Current;
            LksMoved* moved = thread.NextReport();
            Api.lks_sim_move_character(thread.Sim.Pointer, id, displacement, moved);
            return new Moved(moved, thread.Moves);
        }
    }
}
