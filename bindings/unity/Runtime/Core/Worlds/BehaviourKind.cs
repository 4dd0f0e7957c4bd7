using System;
using System.Collections.Generic;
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
        /// <summary>The listeners of the first template, for their types.</summary>
        public readonly MessageRoute[] Signals;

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
            Signals = first.FindListeners();
            overrides = Scripts.OverridesOf(Script);
        }

        public string Name => Script.Name;

        public bool Overrides(Callback callback) => (overrides & Scripts.BitOf(callback)) != 0;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Template TemplateFor(Sim sim) => Only ?? TemplateOf(sim.Id, sim);

        public Template TemplateOf(ObjectId id, StateReader reader) =>
            ByPlacedObject.TryGetValue(id.raw, out Template placed)
                ? placed : ByPrefab[reader.GetObject(id).Prefab.raw];

        public MessageRoute[] ListenersOf(SimBehaviour template)
        {
            MessageRoute[] own = template.FindListeners();
            bool areAlike = own.Length == Signals.Length;
            for (int index = 0; areAlike && index < own.Length; index++) areAlike = own[index].Type == Signals[index].Type;
            return areAlike ? own : throw new SchemaException(
                $"`{Name}.Subscribe` names other signals on one instance than on another. " +
                "Subscribe to them all, and ignore a signal in its listener.");
        }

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
            def.OnTriggerEnter = Wire(Callback.OnTriggerEntered);
            def.OnTriggerExit = Wire(Callback.OnTriggerExited);
            def.OnContactEnter = Wire(Callback.OnContactEnter);
            def.OnContactExit = Wire(Callback.OnContactExit);
            def.OnJointBreak = Wire(Callback.OnJointBreak);
            def.OnDelete = Wire(Callback.OnDelete);
            fixed (uint* id = &Id) Api.lks_game_builder_add_behaviour(builder, &def, id);
        }

        private IntPtr Wire(Callback callback) => Overrides(callback) ? Trampolines.PointerTo(callback) : default;
    }
}
