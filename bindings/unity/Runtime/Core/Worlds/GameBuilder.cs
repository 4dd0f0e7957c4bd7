using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Reflection;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>Collects the pieces of a game. Every machine must add the same things in the same order.</summary>
    public sealed unsafe class GameBuilder
    {
        internal readonly List<BehaviourKind> Behaviours = new List<BehaviourKind>();
        internal readonly List<InputKind> Inputs = new List<InputKind>();
        internal readonly List<EventKind> Events = new List<EventKind>();
        internal readonly List<Prefab> Prefabs = new List<Prefab>();
        internal readonly List<GameRules> Rules = new List<GameRules>();
        internal readonly MessageKinds Messages = new MessageKinds();
        internal readonly List<Migration> Migrations = new List<Migration>();

        private readonly List<LevelEntry> levels = new List<LevelEntry>();
        private OwnedHandle native;
        private bool isBuilt;

        /// <summary>
        /// Ticks in a second, from 1 to 1,000. Higher answers input sooner, and makes rollback dearer.
        /// </summary>
        public int TickRate { get; set; } = 60;

        /// <summary>Names this version of the game's code, which the library cannot compare for itself.</summary>
        public string BuildId { get; set; } = "";

        /// <summary>The most that all objects may hold, up to 512 MiB. Past it, a create fails.</summary>
        public int MaxStateBytes { get; set; } = 16 << 20;

        /// <summary>The acceleration of falling bodies, up to 10,000 on each axis. A motor has its own.</summary>
        public FxVec3 Gravity { get; set; } = new FxVec3(0, -10, 0);

        /// <summary>
        /// How far back <see cref="Sim.Rewind"/> reaches, up to 2,000,000; 500,000 if it is not set. Too low, and
        /// players with a high ping must lead their targets; too high, and their targets are hit long after they took
        /// cover.
        /// </summary>
        public uint? MaxRewindUs { get; set; }

        /// <summary>Lets an engine's own types be CONFIG.</summary>
        public ConfigConverter Converter { get; set; }

        /// <summary>
        /// Whether an update throws, naming the field, when a tick has changed a script's own field, or a list or
        /// object in one, instead of STATE. It makes garbage on every update, so it is on by default only in a
        /// program that was built for debugging.
        /// </summary>
        public bool ChecksTemplates { get; set; } =
            TemplateGuard.IsWantedBy(Assembly.GetEntryAssembly()?.GetCustomAttribute<DebuggableAttribute>());

        /// <summary>Adds a level. They count from 0, and a world starts in the first.</summary>
        /// <param name="level">It may be disposed once it has been added.</param>
        /// <param name="placementTemplates">
        /// For each placement, its behaviours or null. Without them it gets copies of its prefab's, with its CONFIG.
        /// </param>
        public GameBuilder AddLevel(Level level, IReadOnlyList<IReadOnlyList<SimBehaviour>> placementTemplates = null)
        {
            levels.Add(new LevelEntry(Native(), level, placementTemplates));
            return this;
        }

        /// <summary>Adds a prefab, with its INPUT and event types. Its colliders must last until the build.</summary>
        /// <exception cref="SchemaException">A struct has a field that cannot be simulated.</exception>
        public GameBuilder AddPrefab(Prefab prefab)
        {
            Native();
            prefab.Templates.ForEach(AddBehaviour);
            Prefabs.Add(prefab);
            return this;
        }

        /// <summary>Adds an INPUT type that no behaviour has, for <see cref="Sim.Input{T}"/>.</summary>
        public GameBuilder AddInput<T>() where T : unmanaged
        {
            InputOf<T>();
            return this;
        }

        /// <summary>Adds an event type, unless it already has been.</summary>
        public GameBuilder AddEvent<T>() where T : unmanaged => AddEvent(typeof(T));

        /// <inheritdoc cref="AddEvent{T}"/>
        public GameBuilder AddEvent(Type type)
        {
            Native();
            if (!Events.Exists(kind => kind.Type == type)) Events.Add(new EventKind(type));
            return this;
        }

        /// <summary>Adds a set of rules, with its typed commands. Several sets run in the order added.</summary>
        public GameBuilder AddRules(GameRules rules)
        {
            Scripts.EventsOf(rules.Script.GetType()).ForEach(type => AddEvent(type));
            LksRulesDef def = LksRulesDef.Default;
            def.User = (void*)Rules.Count;
            def.OnStart = Trampolines.PointerTo(Callback.OnStart);
            def.OnLevelLoaded = Trampolines.PointerTo(Callback.OnLevelLoaded);
            def.OnPlayerJoined = Trampolines.PointerTo(Callback.OnPlayerJoined);
            def.OnPlayerReplaced = Trampolines.PointerTo(Callback.OnPlayerReplaced);
            def.OnPlayerLeft = Trampolines.PointerTo(Callback.OnPlayerLeft);
            def.OnCommand = Trampolines.PointerTo(Callback.OnCommand);
            Api.lks_game_builder_add_rules(Native(), &def);
            Rules.Add(rules);
            Messages.Commands.AddRange(rules.FindHandlers());
            return this;
        }

        /// <summary>
        /// Adds rules that create an object for each player who joins, and delete it when they leave. Seats take the
        /// points in turn, or else the origin.
        /// </summary>
        public GameBuilder AddPlayerSpawner(PrefabId prefab, params FxPose[] points) =>
            AddPlayerSpawner(prefab, PrefabId.None, points);

        /// <summary>The same, at the objects of the prefab <paramref name="marker"/> if the level has any.</summary>
        public GameBuilder AddPlayerSpawner(PrefabId prefab, PrefabId marker, params FxPose[] points)
        {
            fixed (FxPose* first = points)
            {
                Api.lks_game_builder_add_player_spawner(Native(), prefab, marker, first, (uint)points.Length);
            }
            return this;
        }

        /// <summary>Lets the saves and replays of earlier versions load. Callbacks run in the order added.</summary>
        public GameBuilder AddMigration(Migration migration)
        {
            migration.AddTo(Native(), Migrations.Count);
            Migrations.Add(migration);
            return this;
        }

        /// <summary>Checks the pieces and makes the game. A builder makes only one.</summary>
        public Game Build()
        {
            Handle builder = Native();
            Prefabs.ForEach(prefab => prefab.Templates.ForEach(AddBehaviour));
            FormerNames.Of(Behaviours, Inputs).ForEach(rename => AddMigration(rename));
            isBuilt = true;
            try
            {
                Register(builder);
                IntPtr game;
                Api.lks_game_builder_build(builder, &game);
                return new Game(game, this, levels);
            }
            finally
            {
                native.Free();
            }
        }

        internal BehaviourKind KindOf(SimBehaviour template) =>
            Behaviours.Find(kind => kind.Script == template.Script.GetType());

        internal InputKind InputOf<T>() where T : unmanaged
        {
            Native();
            foreach (InputKind kind in Inputs)
            {
                if (kind.Type == typeof(T)) return kind;
            }
            Inputs.Add(new InputKind(typeof(T), Schema.Of<T>()));
            return Inputs[Inputs.Count - 1];
        }

        private void AddBehaviour(SimBehaviour template)
        {
            if (KindOf(template) != null) return;
            var kind = new BehaviourKind(template, template.AddInputTo(this));
            Scripts.EventsOf(kind.Script).ForEach(type => AddEvent(type));
            Behaviours.Add(kind);
        }

        private void Register(Handle builder)
        {
            Api.lks_game_builder_set_tick_rate(builder, (uint)TickRate);
            Api.lks_game_builder_set_build_id(builder, BuildId ?? "");
            Api.lks_game_builder_set_max_state_bytes(builder, (uint)MaxStateBytes);
            Api.lks_game_builder_set_gravity(builder, Gravity);
            if (MaxRewindUs is uint durationUs) Api.lks_game_builder_set_max_rewind(builder, durationUs);
            for (int index = 0; index < Inputs.Count; index++) Inputs[index].AddTo(builder, index, Behaviours);
            for (int index = 0; index < Behaviours.Count; index++) Behaviours[index].AddTo(builder, index, Converter);
            Events.ForEach(kind => kind.AddTo(builder));
            Messages.AddTo(builder, Behaviours);
            Prefabs.ForEach(prefab => prefab.AddTo(builder, KindOf));
        }

        private Handle Native()
        {
            if (isBuilt) throw new InvalidOperationException("This GameBuilder has been built. Make a new one.");
            if (native != null) return native;
            IntPtr builder;
            Api.lks_game_builder_new(&builder);
            return native = new OwnedHandle(builder, nameof(GameBuilder), Api.lks_game_builder_free);
        }
    }
}
