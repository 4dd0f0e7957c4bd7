using System;
using System.Collections.Generic;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>One level of a game, kept until its placements have their templates.</summary>
    internal sealed class LevelEntry
    {
        private readonly Placement[] placements;
        private readonly IReadOnlyList<IReadOnlyList<SimBehaviour>> given;

        public LevelEntry(Handle builder, Level level, IReadOnlyList<IReadOnlyList<SimBehaviour>> given)
        {
            Handle handle = NativeObject.HandleOf(level, nameof(level));
            placements = new Placement[level.Summary.Placements];
            if (given != null && given.Count != placements.Length)
            {
                throw new ArgumentException($"The level has {placements.Length} placements, not {given.Count}.");
            }
            for (int index = 0; index < placements.Length; index++) placements[index] = level.GetPlacement(index);
            this.given = given;
            Api.lks_game_builder_add_level(builder, handle);
        }

        /// <summary>The library has by now checked each placement's prefab and CONFIG.</summary>
        public void MakeTemplates(Game game, int level, GameBuilder builder)
        {
            ObjectId Resolve(ObjectId id) => id.IsNone ? id : game.PlacedObject(level, (int)id.raw - 1);

            for (int index = 0; index < placements.Length; index++)
            {
                ReadOnlySpan<byte> config = placements[index].Config;
                IReadOnlyList<SimBehaviour> own = given?[index];
                if (own == null && config.IsEmpty) continue;
                string name = placements[index].Prefab;
                List<SimBehaviour> shared = builder.Prefabs.Find(prefab => prefab.Name == name).Templates;
                if (own != null && !AreAlike(own, shared))
                {
                    throw new ArgumentException($"Placement {index} needs the behaviours of `{name}`, in their order.");
                }
                for (int slot = 0, start = 0; slot < shared.Count; slot++)
                {
                    SimBehaviour template = own?[slot] ?? shared[slot].MakeCopy();
                    BehaviourKind kind = builder.KindOf(template);
                    if (!config.IsEmpty)
                    {
                        int end = kind.Config.EndOf(config, start);
                        kind.Config.Load(template.Script, config.Slice(start, end - start), Resolve);
                        start = end;
                    }
                    kind.ByPlacedObject.Add(game.PlacedObject(level, index).raw, new Template(template, kind));
                }
            }
        }

        private static bool AreAlike(IReadOnlyList<SimBehaviour> own, List<SimBehaviour> shared)
        {
            for (int slot = 0; slot < own.Count && slot < shared.Count; slot++)
            {
                if (own[slot]?.Script.GetType() != shared[slot].Script.GetType()) return false;
            }
            return own.Count == shared.Count;
        }
    }
}
