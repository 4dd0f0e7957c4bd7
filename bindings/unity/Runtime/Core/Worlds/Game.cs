using System;
using System.Collections.Generic;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>
    /// Behaviours, prefabs, levels and rules: the definition that all its worlds and sessions share. It never changes.
    /// </summary>
    public sealed unsafe class Game : NativeObject
    {
        internal readonly BehaviourKind[] Behaviours;
        internal readonly InputKind[] Inputs;
        internal readonly EventKind[] Events;
        internal readonly GameRules[] Rules;
        internal readonly MessageKinds Messages;
        internal readonly Migration[] Migrations;
        internal readonly Dictionary<ulong, BehaviourKind[]> KindsByPrefab = new Dictionary<ulong, BehaviourKind[]>();
        /// <summary>Null unless the builder asked for it.</summary>
        internal readonly TemplateGuard Guard;

        private readonly Dictionary<Type, List<BehaviourKind>> kindsByType =
            new Dictionary<Type, List<BehaviourKind>>();
        private readonly Dictionary<Type, EventKind> eventsByType = new Dictionary<Type, EventKind>();

        internal Game(IntPtr pointer, GameBuilder builder, List<LevelEntry> levels)
        {
            Own(pointer, Api.lks_game_free);
            TickRate = builder.TickRate;
            Behaviours = builder.Behaviours.ToArray();
            Inputs = builder.Inputs.ToArray();
            Events = builder.Events.ToArray();
            Rules = builder.Rules.ToArray();
            Messages = builder.Messages;
            Migrations = builder.Migrations.ToArray();
            foreach (EventKind kind in Events) eventsByType.Add(kind.Type, kind);
            foreach (Prefab prefab in builder.Prefabs)
            {
                KindsByPrefab.Add(prefab.Id.raw, prefab.Templates.ConvertAll(builder.KindOf).ToArray());
                foreach (SimBehaviour template in prefab.Templates)
                {
                    BehaviourKind kind = builder.KindOf(template);
                    kind.ByPrefab.Add(prefab.Id.raw, new Template(template, kind));
                }
            }
            for (int index = 0; index < levels.Count; index++) levels[index].MakeTemplates(this, index, builder);
            foreach (BehaviourKind kind in Behaviours) Index(kind);
            if (builder.ChecksTemplates) Guard = new TemplateGuard(this);
        }

        /// <summary>Ticks in a second.</summary>
        public int TickRate { get; }

        /// <summary>
        /// One number for all that must match between machines. Sessions compare these by themselves.
        /// </summary>
        public ulong Fingerprint
        {
            get
            {
                ulong hash;
                Api.lks_game_fingerprint(Handle, &hash);
                return hash;
            }
        }

        public string PrefabName(PrefabId prefab) => Buffers.Text((text, capacity, length) =>
            Api.lks_game_prefab_name(Handle, prefab, text, (uint)capacity, (uint*)length, Status.ShortBuffer));

        /// <summary>The id that a placement's object has while its level is active.</summary>
        public ObjectId PlacedObject(int level, int placement)
        {
            ObjectId id;
            Api.lks_game_placed_object(Handle, (uint)level, (uint)placement, &id);
            return id;
        }

        /// <summary>
        /// Reads any bytes as joins, leaves, commands and inputs, and plays them straight, with rollbacks, through
        /// snapshots and from a recording. It throws, naming the tick and the field, if the runs part.
        /// </summary>
        public void Fuzz(ReadOnlySpan<byte> bytes, int maxTicks = 300, int maxPlayers = 4)
        {
            using ThreadContext.Scope scope = ThreadContext.Enter(this);
            fixed (byte* first = bytes)
            {
                scope.Finish(Api.lks_game_fuzz(
                    Handle, first, (ulong)bytes.Length, (uint)maxTicks, (uint)maxPlayers, Status.CallbackFailed));
            }
        }

        /// <summary>The behaviours that have this STATE type, or whose script is of this type.</summary>
        internal List<BehaviourKind> KindsOf(Type type) => kindsByType.TryGetValue(type, out List<BehaviourKind> kinds)
            ? kinds : throw Failures.NotFound($"No prefab of this game has a script or a STATE of type {type.Name}.");

        internal uint InputIdOf(Type type)
        {
            foreach (InputKind kind in Inputs)
            {
                if (kind.Type == type) return kind.Id;
            }
            throw Failures.NotFound($"{type.Name} is not an INPUT type of this game. Call AddInput<{type.Name}>().");
        }

        internal EventKind EventOf(Type type) => eventsByType.TryGetValue(type, out EventKind kind) ? kind
            : throw Failures.NotFound(
                $"{type.Name} is not an event type of this game. Put [Raises(typeof({type.Name}))] on the script " +
                $"that raises it, or call AddEvent<{type.Name}>().");

        private void Index(BehaviourKind kind)
        {
            if (kind.ByPrefab.Count == 1 && kind.ByPlacedObject.Count == 0)
            {
                foreach (Template only in kind.ByPrefab.Values) kind.Only = only;
            }
            var types = new List<Type>(kind.Script.GetInterfaces()) { kind.First.StateType };
            for (Type type = kind.Script; type != null; type = type.BaseType) types.Add(type);
            foreach (Type type in types)
            {
                if (!kindsByType.ContainsKey(type)) kindsByType.Add(type, new List<BehaviourKind>());
                kindsByType[type].Add(kind);
            }
        }
    }
}
