using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>
    /// What a simulation callback sees and does. It lasts until the callback returns, as do the references that it
    /// gives. It cannot tell who the local player is or whether the tick is a replay, since a branch on either would
    /// desync.
    /// </summary>
    public sealed unsafe partial class Sim : StateReader
    {
        private const MethodImplOptions Inline = MethodImplOptions.AggressiveInlining;

        private readonly CollisionSpace space;
        private SimHead* head;

        internal Sim(CollisionSpace space) : base(new Handle(), null)
        {
            this.space = space;
        }

        /// <summary>The object whose callback this is; none in the game's rules.</summary>
        public ObjectId Id
        {
            [MethodImpl(Inline)]
            get => Head->Id;
        }

        /// <summary>In a listener, the object that sent the signal; none if the rules or a command did.</summary>
        public ObjectId Sender => Api.lks_sim_sender(Pointer);

        /// <summary>The length of a tick, in seconds.</summary>
        public Fx Delta
        {
            [MethodImpl(Inline)]
            get => Head->Delta;
        }

        /// <summary>This object's own random stream, so that nobody else's draws change its numbers.</summary>
        public ref Rng Random
        {
            get
            {
                Rng* stream = Api.lks_sim_random(Pointer);
                if (stream == null) throw Failures.OutsideCallback();
                return ref *stream;
            }
        }

        /// <summary>The level, colliders and characters, for queries.</summary>
        public CollisionSpace Space
        {
            get
            {
                IntPtr sim = Pointer;
                if (space.Handle.IsEnded) space.Handle.Pointer = Api.lks_sim_space(sim);
                return space;
            }
        }

        /// <summary>The world as a player saw it when they made this tick's input. For nobody, the present.</summary>
        public Rewound Rewind(PlayerId player) => new Rewound(player);

        /// <summary>This callback's object.</summary>
        public SimObject Self => new SimObject(Id);

        /// <inheritdoc cref="SimObject.Character"/>
        public SimCharacter Character
        {
            [MethodImpl(Inline)]
            get => new SimCharacter(Id);
        }

        /// <inheritdoc cref="SimObject.Motor"/>
        public SimMotor Motor => new SimMotor(Id);

        /// <inheritdoc cref="SimObject.Body"/>
        public SimBody Body => new SimBody(Id);

        /// <inheritdoc cref="SimObject.Pose"/>
        public FxPose Pose { get => Self.Pose; set => Self.SetPose(value); }
        public FxVec3 Position { get => Self.Position; set => Self.SetPosition(value); }
        public FxQuat Rotation { get => Self.Rotation; set => Self.SetRotation(value); }

        /// <inheritdoc cref="SimObject.Owner"/>
        public PlayerId Owner { get => Self.Owner; set => Self.SetOwner(value); }

        /// <summary>
        /// This thread's. The parts look it up, since a struct that holds a reference is dear on Mono.
        /// </summary>
        internal static Sim Running => ThreadContext.Current.Sim;

        internal IntPtr Pointer
        {
            [MethodImpl(Inline)]
            get => Head->Serial;
        }

        internal SimHead* Head
        {
            [MethodImpl(Inline)]
            get => head != null ? head : throw Handle.Ended();
        }

        /// <summary>In OnContactEnter, fills the list with every point at which the two touch.</summary>
        public int GetContactPoints(List<BodyContactPoint> points)
        {
            ref BodyContactPoint[] buffer = ref ThreadContext.Current.ContactPoints;
            for (uint count = 0; ;)
            {
                fixed (BodyContactPoint* first = Buffers.Reserve(ref buffer, count))
                {
                    bool fits = Api.lks_sim_contact_points(
                        Pointer, first, (uint)buffer.Length, &count, Status.ShortBuffer);
                    if (fits) return Buffers.CopyTo(points, buffer, count);
                }
            }
        }

        /// <summary>Any object, to read and change.</summary>
        public SimObject Object(ObjectId id) => new SimObject(id);

        /// <inheritdoc cref="SimObject.Teleport"/>
        public void Teleport(FxPose pose) => Self.Teleport(pose);

        /// <summary>
        /// Creates an unowned object. It can be used at once, and gets OnCreate and its first Simulate in the next
        /// tick.
        /// </summary>
        public ObjectId Create(PrefabId prefab, FxPose pose)
        {
            ObjectId created;
            Api.lks_sim_create(Pointer, prefab, pose, &created);
            return created;
        }

        /// <summary>Deletes this callback's object. OnDelete runs as the tick ends.</summary>
        public void Delete() => Delete(Id);

        /// <summary>Deletes an object, if it is still there.</summary>
        public void Delete(ObjectId id) => Api.lks_sim_delete(Pointer, id);

        /// <summary>The STATE of any object's behaviour, to change.</summary>
        public ref TState State<TState>(ObjectId id) where TState : unmanaged
        {
            foreach (BehaviourKind kind in KindsOf(typeof(TState)))
            {
                void* state;
                bool isFound = Api.lks_sim_state(Pointer, id, kind.Id, (uint)sizeof(TState), &state, Status.NotFound);
                if (isFound) return ref *(TState*)state;
            }
            throw Lacks(id, typeof(TState));
        }

        /// <summary>
        /// The same as <see cref="State{TState}"/>. Were it a copy, as a reader's is, a write to an element of a
        /// FixedArray in it would compile and be lost.
        /// </summary>
        public new ref TState GetState<TState>(ObjectId id) where TState : unmanaged => ref State<TState>(id);

        /// <summary>A player's input for this tick. It is neutral if they are not there.</summary>
        public TInput Input<TInput>(PlayerId player) where TInput : unmanaged
        {
            TInput input;
            Api.lks_sim_input(Pointer, player, Game.InputIdOf(typeof(TInput)), &input, (uint)sizeof(TInput));
            return input;
        }

        /// <summary>Raises an event, which reaches the game after the update.</summary>
        public void Raise<TEvent>(in TEvent payload) where TEvent : unmanaged
        {
            IntPtr sim = Pointer;
            EventKind kind = Game.EventOf(typeof(TEvent));
            if (kind.Route == null) kind.Prepare<TEvent>();
            fixed (TEvent* bytes = &payload) Api.lks_sim_raise(sim, kind.Id, bytes, (uint)sizeof(TEvent));
        }

        /// <summary>
        /// Sends a signal to the object's behaviours that have subscribed to its type. They run as soon as this
        /// callback has succeeded. If there are none, or the object is gone, nothing happens.
        /// </summary>
        public void Signal<TSignal>(ObjectId to, in TSignal signal) where TSignal : unmanaged
        {
            IntPtr sim = Pointer;
            if (!Game.Messages.TryGetSignal(typeof(TSignal), out uint kind)) return;
            fixed (TSignal* bytes = &signal) Api.lks_sim_signal(sim, to, kind, bytes, (uint)sizeof(TSignal));
        }

        /// <summary>The same for every object that listens, in creation order.</summary>
        public void Broadcast<TSignal>(in TSignal signal) where TSignal : unmanaged
        {
            IntPtr sim = Pointer;
            if (!Game.Messages.TryGetSignal(typeof(TSignal), out uint kind)) return;
            fixed (TSignal* bytes = &signal) Api.lks_sim_broadcast(sim, kind, bytes, (uint)sizeof(TSignal));
        }

        /// <summary>
        /// Changes to one of the game's levels, or reloads it, as the tick ends. The old level's placed objects are
        /// deleted and the new one's are created; all other objects stay.
        /// </summary>
        public void LoadLevel(int index) => Api.lks_sim_load_level(Pointer, (uint)index);

        /// <summary>Switches one of the active level's colliders, until the next level is loaded.</summary>
        public void SetLevelColliderEnabled(int index, bool isEnabled) =>
            Api.lks_sim_set_level_collider_enabled(Pointer, (uint)index, isEnabled);

        /// <summary>Another of this thread's, to give to callbacks.</summary>
        internal Sim NewTwin() => new Sim(space);

        [MethodImpl(Inline)]
        internal void Begin(SimHead* running, Sim twin)
        {
            if (Handle.IsEnded) Handle.Pointer = Api.lks_sim_reader(running->Serial);
            twin.head = head = running;
            twin.Handle.Pointer = Handle.Pointer;
            twin.Game = Game;
        }

        [MethodImpl(Inline)]
        internal void End(Sim twin)
        {
            head = null;
            if (twin == null) return;
            twin.head = null;
            twin.Handle.Pointer = default;
            twin.Game = null;
        }

        internal Frame Swap(Frame next)
        {
            var last = new Frame { Game = Game, Head = head };
            Game = next.Game;
            head = next.Head;
            return last;
        }

        /// <summary>What a call that runs callbacks must put back when it ends.</summary>
        internal struct Frame
        {
            public Game Game;
            public SimHead* Head;
        }
    }
}
