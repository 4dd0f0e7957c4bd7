using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>One object of the running tick, to read and change.</summary>
    public readonly unsafe struct SimObject
    {
        private readonly Sim sim;

        internal SimObject(Sim sim, ObjectId id)
        {
            this.sim = sim;
            Id = id;
        }

        public ObjectId Id { get; }
        public bool Exists => sim.Exists(Id);
        public PrefabId Prefab => sim.GetObject(Id).Prefab;

        /// <summary>The object's character.</summary>
        public SimCharacter Character => new SimCharacter(sim, Id);

        /// <summary>The motor of the object's character.</summary>
        public SimMotor Motor => new SimMotor(sim, Id);

        /// <summary>The object's dynamic body.</summary>
        public SimBody Body => new SimBody(sim, Id);

        /// <summary>When it is set, the view blends from where it was, and a collider carries its riders.</summary>
        public FxPose Pose { get => sim.GetObject(Id).Pose; set => SetPose(value); }
        public FxVec3 Position { get => Pose.position; set => SetPosition(value); }
        public FxQuat Rotation { get => Pose.rotation; set => SetRotation(value); }

        /// <summary>The player whose input it gets, or none.</summary>
        public PlayerId Owner { get => sim.GetObject(Id).Owner; set => SetOwner(value); }

        public void SetPose(FxPose pose) => Api.lks_sim_set_pose(sim.Pointer, Id, pose);
        public void SetPosition(FxVec3 position) => Api.lks_sim_set_position(sim.Pointer, Id, position);
        public void SetRotation(FxQuat rotation) => Api.lks_sim_set_rotation(sim.Pointer, Id, rotation);
        public void SetOwner(PlayerId owner) => Api.lks_sim_set_owner(sim.Pointer, Id, owner);

        /// <summary>Puts it somewhere without passing through what lies between. The view snaps.</summary>
        public void Teleport(FxPose pose) => Api.lks_sim_teleport(sim.Pointer, Id, pose);

        public void SetColliderEnabled(bool isEnabled) => Api.lks_sim_set_collider_enabled(sim.Pointer, Id, isEnabled);

        /// <summary>Characters inside the trigger exit and enter accordingly.</summary>
        public void SetTriggerEnabled(bool isEnabled) => Api.lks_sim_set_trigger_enabled(sim.Pointer, Id, isEnabled);

        /// <summary>Ties or changes its tether, or unties it with null. Deleting either end's object unties it.</summary>
        public void SetTether(Tether? tether)
        {
            Tether given = tether.GetValueOrDefault();
            Api.lks_sim_set_tether(sim.Pointer, Id, tether.HasValue ? &given : null);
        }

        /// <inheritdoc cref="Sim.State{TState}"/>
        public ref TState State<TState>() where TState : unmanaged => ref sim.State<TState>(Id);

        /// <inheritdoc cref="StateReader.Has{T}"/>
        public bool Has<T>() => sim.Has<T>(Id);

        public void Delete() => sim.Delete(Id);
    }
}
