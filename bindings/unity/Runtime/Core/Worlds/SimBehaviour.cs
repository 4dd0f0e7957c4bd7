using System;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>
    /// What an object does. An instance is either a template or a view. Simulation callbacks run on the one template
    /// of a prefab or placement, and reach the object through <see cref="Sim"/>: its fields are read-only CONFIG, and
    /// whatever changes belongs in STATE. View and input callbacks run on an instance for each object that is shown.
    /// </summary>
    public abstract unsafe class SimBehaviour
    {
        private protected SimBehaviour(object script)
        {
            Script = script ?? this;
        }

        /// <summary>
        /// This, or the engine's object that it forwards to. Its class names the behaviour, its fields are the CONFIG,
        /// and a callback runs only if its class overrides a method of that name.
        /// </summary>
        public object Script { get; private set; }

        /// <summary>The session that shows this view; null on a template.</summary>
        public Session Session { get; internal set; }

        /// <summary>The object that this view shows, as it is drawn on this frame.</summary>
        public Shown Shown => Binding == null ? default : Session.View.Binder.Present(Binding);

        /// <summary>Whether a player on this machine owns the object that this view shows.</summary>
        public bool IsOwner => Binding != null && Binding.Shown.IsOwner;

        /// <summary>Null unless it is a view that shows an object.</summary>
        internal ViewBinder.Binding Binding { get; set; }

        /// <summary>On a view, the id of its behaviour.</summary>
        internal uint ShownKind { get; set; }

        internal string Name => Script.GetType().Name;
        /// <summary>On a template, in the order of its kind's signals.</summary>
        internal MessageRoute[] Listeners { get; set; }
        internal abstract Type StateType { get; }
        internal abstract Schema StateSchema { get; }

        /// <summary>Runs when this view starts to show an object.</summary>
        protected virtual void OnShown() { }

        /// <summary>Runs when it stops. It may then be used again, for another.</summary>
        protected virtual void OnHidden() { }

        /// <summary>Another instance with the same fields, as a placement's template or as a view.</summary>
        protected virtual SimBehaviour Copy()
        {
            if (Script != this) throw new NotSupportedException($"The adapter of {Name} must override Copy.");
            var copy = (SimBehaviour)MemberwiseClone();
            copy.Script = copy;
            return copy;
        }

        internal SimBehaviour MakeCopy() => Copy();

        internal virtual InputKind AddInputTo(GameBuilder builder) => null;

        internal abstract byte[] InitialStateBytes();

        internal abstract MessageRoute[] FindListeners();

        /// <summary><paramref name="argument"/> points to the callback's INPUT, other object or contact.</summary>
        internal abstract void Run(Callback callback, void* argument, void* state, Sim sim);

        internal abstract void RunView();

        internal void RunLife(Callback callback)
        {
            if (callback == Callback.OnShown) OnShown(); else OnHidden();
        }
    }

    /// <summary>The callbacks that behaviours have with or without input. Derive from one of its subclasses.</summary>
    public abstract unsafe class SimBehaviourBase<TState> : SimBehaviour where TState : unmanaged
    {
        private protected SimBehaviourBase(object script) : base(script) { }

        internal sealed override Type StateType => typeof(TState);
        internal sealed override Schema StateSchema => Schema.Of<TState>();

        /// <summary>
        /// On a view: the STATE that is drawn, with its numbers, angles, vectors and rotations blended as the pose is.
        /// </summary>
        public TState BlendedState
        {
            get
            {
                if (Session != null
                    && Session.View.TryRead(Binding.Shown.Id, ShownKind, DrawnState.Blended, out TState state))
                {
                    return state;
                }
                throw new InvalidOperationException($"This {Name} shows no object, so it has no blended STATE.");
            }
        }

        /// <summary>The STATE that the prefab's objects start with. It runs once, when the game is built.</summary>
        protected virtual TState GetInitialState() => default;

        /// <summary>Names the signals that it listens for, alike on every template. It runs once on each.</summary>
        protected virtual void Subscribe(Subscriptions<TState> signals) { }

        /// <summary>Runs once, in the tick after the object was created.</summary>
        protected virtual void OnCreate(ref TState state, Sim sim) { }

        /// <summary>
        /// A character, a body or an object that asks to be detected has begun to touch a trigger. Both objects are
        /// told, each of the other.
        /// </summary>
        protected virtual void OnTriggerEntered(ObjectId other, ref TState state, Sim sim) { }

        /// <summary>A visitor has stopped touching a trigger. The other may have been deleted.</summary>
        protected virtual void OnTriggerExited(ObjectId other, ref TState state, Sim sim) { }

        /// <summary>A body has begun to touch something. Both objects are told, right after the bodies move.</summary>
        protected virtual void OnContactEnter(in BodyContact contact, ref TState state, Sim sim) { }

        /// <summary>A body has stopped touching something, which may have been deleted.</summary>
        protected virtual void OnContactExit(in BodyContact contact, ref TState state, Sim sim) { }

        /// <summary>A joint with an end on this object has broken. The objects at both ends are told.</summary>
        protected virtual void OnJointBreak(in BrokenJoint joint, ref TState state, Sim sim) { }

        /// <summary>Runs at the end of the tick that deleted the object.</summary>
        protected virtual void OnDelete(ref TState state, Sim sim) { }

        /// <summary>Runs on each frame, with the STATE that is drawn and the last verified one, if it has one.</summary>
        protected virtual void UpdateView(in TState state, TState? verified) { }

        internal sealed override MessageRoute[] FindListeners()
        {
            var signals = new Subscriptions<TState>();
            Subscribe(signals);
            return signals.Routes.ToArray();
        }

        internal sealed override byte[] InitialStateBytes()
        {
            TState state = GetInitialState();
            return new ReadOnlySpan<byte>(&state, sizeof(TState)).ToArray();
        }

        internal override void Run(Callback callback, void* argument, void* state, Sim sim)
        {
            ref TState own = ref *(TState*)state;
            switch (callback)
            {
                case Callback.OnCreate: OnCreate(ref own, sim); break;
                case Callback.OnTriggerEntered: OnTriggerEntered(*(ObjectId*)argument, ref own, sim); break;
                case Callback.OnTriggerExited: OnTriggerExited(*(ObjectId*)argument, ref own, sim); break;
                case Callback.OnContactEnter: OnContactEnter(in *(BodyContact*)argument, ref own, sim); break;
                case Callback.OnContactExit: OnContactExit(in *(BodyContact*)argument, ref own, sim); break;
                case Callback.OnJointBreak: OnJointBreak(in *(BrokenJoint*)argument, ref own, sim); break;
                case Callback.OnDelete: OnDelete(ref own, sim); break;
            }
        }

        internal sealed override void RunView()
        {
            ObjectId id = Binding.Shown.Id;
            if (!Session.View.TryRead(id, ShownKind, DrawnState.Current, out TState drawn)) return;
            TState verified;
            bool isVerified = Session.Verified.TryRead(id, ShownKind, &verified, sizeof(TState));
            UpdateView(drawn, isVerified ? verified : (TState?)null);
        }
    }

    /// <summary>A behaviour that reads no input.</summary>
    public abstract unsafe class SimBehaviour<TState> : SimBehaviourBase<TState> where TState : unmanaged
    {
        protected SimBehaviour() : base(null) { }

        /// <summary>For an adapter that forwards to an engine's own object.</summary>
        protected SimBehaviour(object script) : base(script) { }

        /// <summary>Runs on each tick, and again after a rollback.</summary>
        protected virtual void Simulate(ref TState state, Sim sim) { }

        /// <summary>Runs on each tick, after every <see cref="Simulate"/> and the bodies' step.</summary>
        protected virtual void LateSimulate(ref TState state, Sim sim) { }

        internal sealed override void Run(Callback callback, void* argument, void* state, Sim sim)
        {
            if (callback == Callback.Simulate) Simulate(ref *(TState*)state, sim);
            else if (callback == Callback.LateSimulate) LateSimulate(ref *(TState*)state, sim);
            else base.Run(callback, argument, state, sim);
        }
    }

    /// <summary>A behaviour that reads its owner's input, which is all zeros if it has no owner.</summary>
    public abstract unsafe class SimBehaviour<TInput, TState> : SimBehaviourBase<TState>
        where TInput : unmanaged
        where TState : unmanaged
    {
        protected SimBehaviour() : base(null) { }

        /// <summary>For an adapter that forwards to an engine's own object.</summary>
        protected SimBehaviour(object script) : base(script) { }

        /// <summary>Runs on each tick, and again after a rollback.</summary>
        protected virtual void Simulate(in TInput input, ref TState state, Sim sim) { }

        /// <summary>Runs on each tick, after every <see cref="Simulate"/> and the bodies' step.</summary>
        protected virtual void LateSimulate(in TInput input, ref TState state, Sim sim) { }

        /// <summary>Samples devices, once a frame, on a local player's first view. Presses are off on entry.</summary>
        protected virtual void UpdateInput(ref TInput input) { }

        /// <summary>Likewise once a tick, just before the input is sent.</summary>
        protected virtual void GetFinalInput(ref TInput input) { }

        /// <summary>
        /// Clamps what was sent, so that a modified client gains nothing. It runs on the first template.
        /// </summary>
        protected virtual void SanitizeInput(ref TInput input) { }

        /// <summary>Changes a repeat of the last input that stands in for a missing one, likewise.</summary>
        protected virtual void ModifyExtrapolatedInput(ref TInput input) { }

        internal sealed override InputKind AddInputTo(GameBuilder builder) => builder.InputOf<TInput>();

        internal sealed override void Run(Callback callback, void* argument, void* state, Sim sim)
        {
            switch (callback)
            {
                case Callback.Simulate: Simulate(in *(TInput*)argument, ref *(TState*)state, sim); break;
                case Callback.LateSimulate: LateSimulate(in *(TInput*)argument, ref *(TState*)state, sim); break;
                case Callback.UpdateInput: UpdateInput(ref *(TInput*)argument); break;
                case Callback.GetFinalInput: GetFinalInput(ref *(TInput*)argument); break;
                case Callback.SanitizeInput: SanitizeInput(ref *(TInput*)argument); break;
                case Callback.ModifyExtrapolatedInput: ModifyExtrapolatedInput(ref *(TInput*)argument); break;
                default: base.Run(callback, argument, state, sim); break;
            }
        }
    }
}
