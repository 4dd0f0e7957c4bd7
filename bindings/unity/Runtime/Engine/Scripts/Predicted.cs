namespace Lockstride
{
    /// <summary>A predicted script that no player controls, such as a door or a projectile.</summary>
    /// <typeparam name="TState">All that it remembers from tick to tick. Its serialised fields are read-only CONFIG.</typeparam>
    public abstract class Predicted<TState> : PredictedScript<TState> where TState : unmanaged
    {
        /// <summary>Runs on each tick.</summary>
        protected virtual void Simulate(ref TState state, Sim sim) { }

        /// <summary>Runs on each tick, after every Simulate and after bodies have moved.</summary>
        protected virtual void LateSimulate(ref TState state, Sim sim) { }

        internal sealed override SimBehaviour NewBehaviour() => new Adapter(this);

        private sealed class Adapter : SimBehaviour<TState>
        {
            private readonly Predicted<TState> script;

            internal Adapter(Predicted<TState> script) : base(script) => this.script = script;

            protected override void Simulate(ref TState state, Sim sim) => script.Simulate(ref state, sim);
            protected override void LateSimulate(ref TState state, Sim sim) => script.LateSimulate(ref state, sim);
            protected override SimBehaviour Copy() => script.CopyTemplate().NewBehaviour();
            protected override TState GetInitialState() => script.GetInitialState();
            protected override void Subscribe(Subscriptions<TState> signals) => script.Subscribe(signals);
            protected override void OnCreate(ref TState state, Sim sim) => script.OnCreate(ref state, sim);
            protected override void OnDelete(ref TState state, Sim sim) => script.OnDelete(ref state, sim);

            protected override void OnTriggerEntered(ObjectId other, ref TState state, Sim sim) =>
                script.OnTriggerEntered(other, ref state, sim);

            protected override void OnTriggerExited(ObjectId other, ref TState state, Sim sim) =>
                script.OnTriggerExited(other, ref state, sim);

            protected override void OnContactEnter(in BodyContact contact, ref TState state, Sim sim) =>
                script.OnContactEnter(contact, ref state, sim);

            protected override void OnContactExit(in BodyContact contact, ref TState state, Sim sim) =>
                script.OnContactExit(contact, ref state, sim);

            protected override void OnJointBreak(in BrokenJoint joint, ref TState state, Sim sim) =>
                script.OnJointBreak(joint, ref state, sim);

            // A visible instance can be destroyed at any time, by the game or with its scene.
            protected override void OnShown() { if (script != null) script.OnShown(); }
            protected override void OnHidden() { if (script != null) script.OnHidden(); }

            protected override void UpdateView(in TState state, TState? verified)
            {
                if (script != null) script.UpdateView(state, verified);
            }
        }
    }
}
