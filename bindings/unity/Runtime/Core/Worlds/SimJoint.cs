using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>One joint of the running tick. Metres, radians and seconds. Any change wakes its ends.</summary>
    public readonly unsafe struct SimJoint
    {
        internal SimJoint(JointId id)
        {
            Id = id;
        }

        public JointId Id { get; }

        /// <summary>False once it has broken or been deleted.</summary>
        public bool Exists => Sim.Running.Exists(Id);

        public JointSettings Settings => Sim.Running.GetJoint(Id);

        /// <summary>Its position, speed, force and torque in the last step of the bodies.</summary>
        public JointStatus Status => Sim.Running.GetJointStatus(Id);

        /// <summary>Changes all but its kind, its objects and its key. Start from <see cref="Settings"/>.</summary>
        public void SetSettings(JointSettings settings) => Api.lks_sim_set_joint(Sim.Running.Pointer, Id, &settings);

        /// <summary>Drives it at a speed, with at most this force or torque. At no speed the motor is a brake.</summary>
        public void SetMotor(Fx speed, Fx maxForce)
        {
            JointSettings settings = Settings;
            (settings.MotorSpeed, settings.MotorMaxForce) = (speed, maxForce);
            SetSettings(settings);
        }

        public void SetSpringTarget(Fx target)
        {
            JointSettings settings = Settings;
            settings.SpringTarget = target;
            SetSettings(settings);
        }

        /// <summary>Turns a wheel about its suspension.</summary>
        public void SetSteering(Fx radians)
        {
            JointSettings settings = Settings;
            settings.Steering = radians;
            SetSettings(settings);
        }

        /// <summary>Deletes it, if it is still there, with no callback.</summary>
        public void Delete() => Api.lks_sim_delete_joint(Sim.Running.Pointer, Id);
    }
}
