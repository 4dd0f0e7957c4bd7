using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>One object of the running tick, to read and change.</summary>
    public readonly unsafe struct SimObject
    {
        internal SimObject(ObjectId id)
        {
            Id = id;
        }

        public ObjectId Id { get; }
        public bool Exists => Sim.Running.Exists(Id);
        public PrefabId Prefab => Sim.Running.GetObject(Id).Prefab;

        /// <summary>The object's character.</summary>
        public SimCharacter Character => new SimCharacter(Id);

        /// <summary>The motor of the object's character.</summary>
        public SimMotor Motor => new SimMotor(Id);

        /// <summary>The object's dynamic body.</summary>
        public SimBody Body => new SimBody(Id);

        /// <summary>When it is set, the view blends from where it was, and a collider carries its riders.</summary>
        public FxPose Pose { get => Sim.Running.GetObject(Id).Pose; set => SetPose(value); }
        public FxVec3 Position { get => Pose.position; set => SetPosition(value); }
        public FxQuat Rotation { get => Pose.rotation; set => SetRotation(value); }

        /// <summary>The player whose input it gets, or none.</summary>
        public PlayerId Owner { get => Sim.Running.GetObject(Id).Owner; set => SetOwner(value); }

        /// <summary>
        /// What its collider's surface velocity is multiplied by, up to 10 either way. Zero stops the belt and -1
        /// reverses it.
        /// </summary>
        public Fx SurfaceVelocityScale
        {
            get => Sim.Running.GetSurfaceVelocityScale(Id);
            set => Api.lks_sim_set_surface_velocity_scale(Sim.Running.Pointer, Id, value);
        }

        public void SetPose(FxPose pose) => Api.lks_sim_set_pose(Sim.Running.Pointer, Id, pose);
        public void SetPosition(FxVec3 position) => Api.lks_sim_set_position(Sim.Running.Pointer, Id, position);
        public void SetRotation(FxQuat rotation) => Api.lks_sim_set_rotation(Sim.Running.Pointer, Id, rotation);
        public void SetOwner(PlayerId owner) => Api.lks_sim_set_owner(Sim.Running.Pointer, Id, owner);

        /// <summary>Puts it somewhere without passing through what lies between. The view snaps.</summary>
        public void Teleport(FxPose pose) => Api.lks_sim_teleport(Sim.Running.Pointer, Id, pose);

        public void SetColliderEnabled(bool isEnabled) =>
            Api.lks_sim_set_collider_enabled(Sim.Running.Pointer, Id, isEnabled);

        /// <summary>Characters inside the trigger exit and enter accordingly.</summary>
        public void SetTriggerEnabled(bool isEnabled) =>
            Api.lks_sim_set_trigger_enabled(Sim.Running.Pointer, Id, isEnabled);

        /// <summary>
        /// Puts a hitbox at a pose relative to the object. It then ignores the stance, until it is given null.
        /// </summary>
        public void SetHitboxPose(int index, FxPose? pose)
        {
            FxPose given = pose.GetValueOrDefault();
            Api.lks_sim_set_hitbox_pose(Sim.Running.Pointer, Id, (uint)index, pose.HasValue ? &given : null);
        }

        public void SetHitboxEnabled(int index, bool isEnabled) =>
            Api.lks_sim_set_hitbox_enabled(Sim.Running.Pointer, Id, (uint)index, isEnabled);

        /// <summary>Switches them as a whole, as at a death and a respawn. Each also keeps its own switch.</summary>
        public void SetHitboxesEnabled(bool isEnabled) =>
            Api.lks_sim_set_hitboxes_enabled(Sim.Running.Pointer, Id, isEnabled);

        /// <summary>
        /// Ties or changes its tether, or unties it with null. Deleting either end's object unties it.
        /// </summary>
        public void SetTether(Tether? tether)
        {
            Tether given = tether.GetValueOrDefault();
            Api.lks_sim_set_tether(Sim.Running.Pointer, Id, tether.HasValue ? &given : null);
        }

        /// <inheritdoc cref="Sim.State{TState}"/>
        public ref TState State<TState>() where TState : unmanaged => ref Sim.Running.State<TState>(Id);

        /// <inheritdoc cref="StateReader.Has{T}"/>
        public bool Has<T>() => Sim.Running.Has<T>(Id);

        public void Delete() => Sim.Running.Delete(Id);
    }
}
