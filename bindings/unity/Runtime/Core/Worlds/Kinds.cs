using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>One script class of a game, with its templates.</summary>
    internal sealed unsafe class BehaviourKind
    {
        public readonly Type Script;
        public readonly SimBehaviour First;
        public readonly InputKind Input;
        public readonly Schema State;

        // Keyed by raw ids, so that a player built ahead of time needs no comparer for our structs.
        public readonly Dictionary<ulong, Template> ByPrefab = new Dictionary<ulong, Template>();
        public readonly Dictionary<ulong, Template> ByPlacedObject = new Dictionary<ulong, Template>();

        public uint Id;
        public ConfigShape Config;
        /// <summary>The template, if there is just one.</summary>
        public Template Only;

        private readonly uint overrides;

        public BehaviourKind(SimBehaviour first, InputKind input)
        {
            Script = first.Script.GetType();
            First = first;
            Input = input;
            State = first.StateSchema;
            overrides = Scripts.OverridesOf(Script);
        }

        public string Name => Script.Name;

        public bool Overrides(Callback callback) => (overrides & Scripts.BitOf(callback)) != 0;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Template TemplateFor(Sim sim) => Only ?? TemplateOf(sim.Id, sim);

        public Template TemplateOf(ObjectId id, StateReader reader) =>
            ByPlacedObject.TryGetValue(id.raw, out Template placed)
                ? placed : ByPrefab[reader.GetObject(id).Prefab.raw];

        public void AddTo(Handle builder, int index, ConfigConverter converter)
        {
            Config = new ConfigShape(Script, converter);
            using var pins = new Pins();
            LksBehaviourDef def = LksBehaviourDef.Default;
            def.Name = pins.Text(Name);
            def.Input = Input?.Id ?? 0;
            def.State = pins.Pointer(State.Handle);
            def.Config = pins.Pointer(Config.Schema?.Handle);
            def.User = (void*)index;
            def.OnCreate = Wire(Callback.OnCreate);
            def.Simulate = Wire(Callback.Simulate);
            def.LateSimulate = Wire(Callback.LateSimulate);
            def.OnTriggerEnter = Wire(Callback.OnEnterTrigger);
            def.OnTriggerExit = Wire(Callback.OnExitTrigger);
            def.OnContactEnter = Wire(Callback.OnEnterContact);
            def.OnContactExit = Wire(Callback.OnExitContact);
            def.OnDelete = Wire(Callback.OnDelete);
            fixed (uint* id = &Id) Api.lks_game_builder_add_behaviour(builder, &def, id);
        }

        private IntPtr Wire(Callback callback) => Overrides(callback) ? Trampolines.PointerTo(callback) : default;
    }

    /// <summary>One INPUT type of a game.</summary>
    internal sealed unsafe class InputKind
    {
        public readonly Type Type;
        public uint Id;

        private readonly Schema schema;
        private SimBehaviour sanitizer, extrapolator;

        public InputKind(Type type, Schema schema)
        {
            Type = type;
            this.schema = schema;
        }

        public SimBehaviour TemplateFor(Callback callback) =>
            callback == Callback.SanitizeInput ? sanitizer : extrapolator;

        public void AddTo(Handle builder, int index, List<BehaviourKind> behaviours)
        {
            sanitizer = FindTemplate(behaviours, Callback.SanitizeInput);
            extrapolator = FindTemplate(behaviours, Callback.ModifyExtrapolatedInput);
            LksInputDef def = LksInputDef.Default;
            def.Schema = Handle.PointerOf(schema.Handle);
            def.User = (void*)index;
            if (sanitizer != null) def.SanitizeInput = Trampolines.PointerTo(Callback.SanitizeInput);
            if (extrapolator != null)
            {
                def.ModifyExtrapolatedInput = Trampolines.PointerTo(Callback.ModifyExtrapolatedInput);
            }
            if (Type.GetCustomAttribute<ExtrapolationAttribute>() is ExtrapolationAttribute extrapolation)
            {
                def.Extrapolate = extrapolation.Enabled;
                if (extrapolation.RepeatFactor != null) def.RepeatFactor = Fx.Parse(extrapolation.RepeatFactor);
            }
            fixed (uint* id = &Id) Api.lks_game_builder_add_input(builder, &def, id);
        }

        private SimBehaviour FindTemplate(List<BehaviourKind> behaviours, Callback callback)
        {
            List<BehaviourKind> found = behaviours.FindAll(kind => kind.Input == this && kind.Overrides(callback));
            BehaviourKind rival = found.Find(kind => DeclarerOf(kind, callback) != DeclarerOf(found[0], callback));
            if (rival == null) return found.Count == 0 ? null : found[0].First;
            throw new SchemaException(
                $"{found[0].Name} and {rival.Name} both override {callback}, which runs once for each {Type.Name}. " +
                "Keep one, or move it to a base class of both.");
        }

        private static Type DeclarerOf(BehaviourKind kind, Callback callback) => Array.Find(
            kind.Script.GetMethods(Scripts.Members),
            method => method.IsVirtual && method.Name == callback.ToString()).DeclaringType;
    }

    /// <summary>One event type of a game.</summary>
    internal sealed unsafe class EventKind
    {
        public readonly Type Type;
        public uint Id;

        /// <summary>
        /// Set by the first raise, which every delivery follows. Only there is the type known to the compiler, and a
        /// player built ahead of time cannot make generic code from a <see cref="System.Type"/>.
        /// </summary>
        public EventRoute Route;

        private readonly Layout layout;

        public EventKind(Type type)
        {
            Type = type;
            layout = Layout.Of(type, type.Name);
        }

        public void AddTo(Handle builder)
        {
            using var schema = new Schema(layout);
            fixed (uint* id = &Id) Api.lks_game_builder_add_event(builder, schema.Handle, id);
        }

        public void Prepare<T>() where T : unmanaged
        {
            layout.Confirm<T>();
            Route = new EventRoute<T>();
        }
    }
}
