using System;
using System.Collections.Generic;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>Runs for a signal, on the template, as other simulation callbacks do.</summary>
    public delegate void SignalListener<TSignal, TState>(in TSignal signal, ref TState state, Sim sim)
        where TSignal : unmanaged where TState : unmanaged;

    /// <summary>
    /// Runs for a typed command. It is well formed, but its numbers and ids are whatever the player chose: check them.
    /// </summary>
    public delegate void CommandHandler<TCommand>(PlayerId player, in TCommand command, Sim sim)
        where TCommand : unmanaged;

    /// <summary>Collects the signals that a behaviour listens for.</summary>
    public sealed class Subscriptions<TState> where TState : unmanaged
    {
        internal readonly List<MessageRoute> Routes = new List<MessageRoute>();

        internal Subscriptions() { }

        /// <summary>Has the listener run for each such signal that is sent to this object, or broadcast.</summary>
        public Subscriptions<TState> On<TSignal>(SignalListener<TSignal, TState> listener) where TSignal : unmanaged
        {
            Routes.Add(new Route<TSignal>(listener ?? throw new ArgumentNullException(nameof(listener))));
            return this;
        }

        private sealed unsafe class Route<TSignal> : MessageRoute where TSignal : unmanaged
        {
            private readonly SignalListener<TSignal, TState> listener;

            public Route(SignalListener<TSignal, TState> listener) : base(typeof(TSignal), Schema.Of<TSignal>()) =>
                this.listener = listener;

            public override void Run(void* message, void* context, Sim sim) =>
                listener(in *(TSignal*)message, ref *(TState*)context, sim);
        }
    }

    /// <summary>Collects the typed commands that a set of rules handles.</summary>
    public sealed class CommandHandlers
    {
        internal readonly List<MessageRoute> Routes = new List<MessageRoute>();

        internal CommandHandlers() { }

        /// <summary>
        /// Adds a type of command, which has this one handler. Its fields, with each collection full, may take 4,096
        /// bytes.
        /// </summary>
        public CommandHandlers On<TCommand>(CommandHandler<TCommand> handler) where TCommand : unmanaged
        {
            Routes.Add(new Route<TCommand>(handler ?? throw new ArgumentNullException(nameof(handler))));
            return this;
        }

        private sealed unsafe class Route<TCommand> : MessageRoute where TCommand : unmanaged
        {
            private readonly CommandHandler<TCommand> handler;

            public Route(CommandHandler<TCommand> handler) : base(typeof(TCommand), Schema.Of<TCommand>()) =>
                this.handler = handler;

            public override void Run(void* message, void* context, Sim sim) =>
                handler(*(PlayerId*)context, in *(TCommand*)message, sim);
        }
    }

    /// <summary>
    /// Hands the bytes of a signal or a command to code that knows its type. The game's own generic call makes it,
    /// since a player built ahead of time cannot make generic code from a <see cref="System.Type"/>.
    /// </summary>
    internal abstract unsafe class MessageRoute
    {
        public readonly Type Type;
        public readonly Schema Schema;

        protected MessageRoute(Type type, Schema schema) => (Type, Schema) = (type, schema);

        /// <summary><paramref name="context"/> points to a listener's STATE, or to a command's player.</summary>
        public abstract void Run(void* message, void* context, Sim sim);
    }

    /// <summary>A game's types of signal and command. A callback's user pointer is an index into one of its lists.</summary>
    internal sealed unsafe class MessageKinds
    {
        public readonly List<MessageRoute> Commands = new List<MessageRoute>();
        /// <summary>Each with its index among the <see cref="SimBehaviour.Listeners"/> of that behaviour.</summary>
        public readonly List<(BehaviourKind Kind, int Index)> Listeners = new List<(BehaviourKind, int)>();

        private readonly Dictionary<Type, uint> commandIds = new Dictionary<Type, uint>();
        private readonly Dictionary<Type, uint> signalIds = new Dictionary<Type, uint>();

        public void AddTo(Handle builder, List<BehaviourKind> behaviours)
        {
            uint id;
            for (int index = 0; index < Commands.Count; index++)
            {
                IntPtr execute = Trampolines.PointerTo(Callback.OnTypedCommand);
                Api.lks_game_builder_add_command(builder, Commands[index].Schema.Handle, execute, (void*)index, &id);
                commandIds[Commands[index].Type] = id;
            }
            foreach (BehaviourKind kind in behaviours)
            {
                for (int index = 0; index < kind.Signals.Length; index++)
                {
                    MessageRoute route = kind.Signals[index];
                    if (!signalIds.TryGetValue(route.Type, out id))
                    {
                        Api.lks_game_builder_add_signal(builder, route.Schema.Handle, &id);
                        signalIds.Add(route.Type, id);
                    }
                    IntPtr listener = Trampolines.PointerTo(Callback.OnSignal);
                    Api.lks_game_builder_add_listener(builder, id, kind.Id, listener, (void*)Listeners.Count);
                    Listeners.Add((kind, index));
                }
            }
        }

        /// <summary>False if nothing listens for the type.</summary>
        public bool TryGetSignal(Type type, out uint id) => signalIds.TryGetValue(type, out id);

        public uint CommandOf(Type type) => commandIds.TryGetValue(type, out uint id) ? id : throw Failures.NotFound(
            $"{type.Name} is not a command type of this game. Call On<{type.Name}> in the rules' HandleCommands.");
    }
}
