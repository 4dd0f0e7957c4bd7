using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>
    /// An object's dynamic body in the running tick. Bodies move between Simulate and LateSimulate. Any change to one
    /// wakes it.
    /// </summary>
    public readonly unsafe struct SimBody
    {
        private readonly ObjectId id;

        internal SimBody(ObjectId id)
        {
            this.id = id;
        }

        /// <summary>Of its centre of mass.</summary>
        public FxVec3 Velocity => Sim.Running.GetBodyStatus(id).Velocity;

        /// <summary>About the world's axes, in radians a second.</summary>
        public FxVec3 AngularVelocity => Sim.Running.GetBodyStatus(id).AngularVelocity;

        /// <summary>In the world.</summary>
        public FxVec3 CentreOfMass => Sim.Running.GetBodyStatus(id).CentreOfMass;

        public bool IsSleeping => Sim.Running.GetBodyStatus(id).IsSleeping;
        public BodySettings Settings => Sim.Running.GetBodySettings(id);

        /// <summary>Pushes it at its centre of mass.</summary>
        public void AddForce(FxVec3 force, PushMode mode = PushMode.Force) =>
            Api.lks_sim_add_force(Sim.Running.Pointer, id, force, mode);

        /// <summary>Pushes it at a point of the world, which also turns it.</summary>
        public void AddForceAt(FxVec3 force, FxVec3 point, PushMode mode = PushMode.Force) =>
            Api.lks_sim_add_force_at(Sim.Running.Pointer, id, force, point, mode);

        /// <summary>Turns it about the world's axes.</summary>
        public void AddTorque(FxVec3 torque, PushMode mode = PushMode.Force) =>
            Api.lks_sim_add_torque(Sim.Running.Pointer, id, torque, mode);

        public void SetVelocity(FxVec3 velocity) => Api.lks_sim_set_body_velocity(Sim.Running.Pointer, id, velocity);
        public void SetAngularVelocity(FxVec3 velocity) =>
            Api.lks_sim_set_body_angular_velocity(Sim.Running.Pointer, id, velocity);

        /// <summary>Changes all but its shape and surface. Start from <see cref="Settings"/>.</summary>
        public void SetSettings(BodySettings settings)
        {
            settings = settings.Checked;
            Api.lks_sim_set_body_settings(Sim.Running.Pointer, id, &settings);
        }

        /// <summary>Resizes it about its origin, from the size that its shape has. Its mass stays.</summary>
        public void SetScale(FxVec3 scale) => Api.lks_sim_set_body_scale(Sim.Running.Pointer, id, scale);

        /// <summary>Wakes it, and all that fell asleep with it.</summary>
        public void Wake() => Api.lks_sim_wake_body(Sim.Running.Pointer, id);
    }
}
