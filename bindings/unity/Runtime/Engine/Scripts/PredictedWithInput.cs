namespace Lockstride
{
    /// <summary>A predicted script that its object's owner controls.</summary>
    /// <typeparam name="TInput">What a player asks for in one tick. An object with no owner sees all zeros.</typeparam>
    /// <typeparam name="TState">All that it remembers from tick to tick. Its serialised fields are read-only CONFIG.</typeparam>
    public abstract class Predicted<TInput, TState> : PredictedScript<TState>
        where TInput : unmanaged where TState : unmanaged
    {
        /// <summary>
        /// Samples devices, each frame, on the local player's first instance. A press counts exactly once.
        /// </summary>
        protected virtual void UpdateInput(ref TInput input) { }

        /// <summary>Like UpdateInput, but once a tick, just before the input is sent.</summary>
        protected virtual void GetFinalInput(ref TInput input) { }

        /// <summary>
        /// Clamps the input, on the sender and on the authority, so that a modified client gains nothing.
        /// </summary>
        protected virtual void SanitizeInput(ref TInput input) { }

        /// <summary>
        /// Changes a copy of the last input that stands in for a missing one. Presses are already off.
        /// </summary>
        protected virtual void ModifyExtrapolatedInput(ref TInput input) { }

        /// <summary>Runs on each tick.</summary>
        protected virtual void Simulate(in TInput input, ref TState state, Sim sim) { }

        /// <summary>Runs on each tick, after every Simulate and after bodies have moved.</summary>
        protected virtual void LateSimulate(in TInput input, ref TState state, Sim sim) { }

        internal sealed override SimBehaviour NewBehaviour() => new Adapter(this);

        private sealed class Adapter : SimBehaviour<TInput, TState>
        {
            private readonly Predicted<TInput, TState> script;

            internal Adapter(Predicted<TInput, TState> script) : base(script) => this.script = script;

            protected override void Simulate(in TInput input, ref TState state, Sim sim) =>
                script.Simulate(input, ref state, sim);

            protected override void LateSimulate(in TInput input, ref TState state, Sim sim) =>
                script.LateSimulate(input, ref state, sim);

            protected override void SanitizeInput(ref TInput input) => script.SanitizeInput(ref input);
            protected override void ModifyExtrapolatedInput(ref TInput input) =>
                script.ModifyExtrapolatedInput(ref input);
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

            protected override void UpdateInput(ref TInput input) { if (script != null) script.UpdateInput(ref input); }
            protected override void GetFinalInput(
                ref TInput input)
            { if (script != null) script.GetFinalInput(ref input); }
        }
    }
}
