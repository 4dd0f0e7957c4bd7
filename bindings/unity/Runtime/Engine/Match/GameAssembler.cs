using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Lockstride
{
    /// <summary>
    /// Makes a game from a manager's components, levels and prefabs, in an order that every machine shares.
    /// </summary>
    internal sealed class GameAssembler
    {
        private const string BakeAdvice = "Save the scene, or choose Tools > Lockstride > Bake All Levels.";

        private readonly LockstrideManager manager;
        private readonly Templates templates;
        private readonly List<IDisposable> handles = new List<IDisposable>();
        private readonly List<(Templates.Entry Entry, BakedObject Baked)> objects =
            new List<(Templates.Entry, BakedObject)>();
        private readonly List<(Templates.Entry Entry, int Level, int Index)> placed =
            new List<(Templates.Entry, int, int)>();

        /// <summary>The asset that each object is in, for the message if its bytes are damaged.</summary>
        private readonly Dictionary<BakedObject, LockstrideLevelAsset> homes =
            new Dictionary<BakedObject, LockstrideLevelAsset>();

        internal GameAssembler(LockstrideManager manager, Templates templates) =>
            (this.manager, this.templates) = (manager, templates);

        internal Game Build(Action<GameBuilder> customise)
        {
            try
            {
                var builder = new GameBuilder
                {
                    TickRate = manager.tickRate,
                    Gravity = manager.gravity,
                    MaxRewindUs = manager.maxRewindMilliseconds == LockstrideManager.DefaultMaxRewindMilliseconds
                        ? (uint?)null
                        : (uint)manager.maxRewindMilliseconds * 1000,
                    BuildId = string.IsNullOrEmpty(manager.buildId) ? Application.version : manager.buildId,
                    Converter = new ViewReferences(templates),
                    ChecksTemplates = Debug.isDebugBuild,
                };
                List<LockstrideLevelAsset> levels = Levels();
                // Every object gets its prefab id before any CONFIG, which may refer to it, is read.
                AddTemplates(levels);
                foreach (LockstrideLevelAsset level in levels)
                {
                    builder.AddLevel(Owned(level.Load()));
                    foreach (BakedObject baked in level.prefabs.Concat(level.placements).Concat(level.children))
                    {
                        homes[baked] = level;
                    }
                }
                AddPrefabs(builder);
                builder.AddPrefab(new Prefab(BakedObject.SpawnPoint));
                AddRules(builder);
                customise?.Invoke(builder);
                Game game = builder.Build();
                foreach ((Templates.Entry entry, int level, int index) in placed)
                {
                    entry.Bind(entry.Template, game.PlacedObject(level, index));
                    entry.Bind(entry.Source, entry.Template.Id);
                }
                templates.Placed.ForEach(level => level.Refresh());
                return game;
            }
            finally
            {
                handles.ForEach(handle => handle.Dispose());
            }
        }

        private List<LockstrideLevelAsset> Levels()
        {
            LockstrideLevelAsset own = manager.GetComponent<LockstrideLevel>().asset;
            if (own == null)
            {
                throw new InvalidOperationException($"The manager's scene has not been baked. {BakeAdvice}");
            }
            List<LockstrideLevelAsset> levels = manager.otherLevels.Prepend(own).ToList();
            if (levels.Any(level => level == null))
            {
                throw new InvalidOperationException(
                    $"The manager's Other Levels has an entry that is empty, or whose file is damaged. {BakeAdvice}");
            }
            if (levels.Distinct().Count() != levels.Count)
            {
                throw new InvalidOperationException(
                    "The manager's Other Levels has a repeated entry, or its own scene's.");
            }
            return levels;
        }

        private void AddTemplates(List<LockstrideLevelAsset> levels)
        {
            var seen = new HashSet<LockstrideView>();
            foreach (BakedObject baked in levels.SelectMany(level => level.prefabs))
            {
                if (baked.prefab == null)
                {
                    throw new InvalidOperationException($"The prefab '{baked.name}' is gone. {BakeAdvice}");
                }
                if (seen.Add(baked.prefab)) objects.Add((templates.Add(baked.prefab, baked.name, false), baked));
            }
            for (int level = 0; level < levels.Count; level++)
            {
                BakedObject[] baked = levels[level].placements;
                if (baked.Length == 0) continue;
                LockstrideLevel own = level == 0 ? manager.GetComponent<LockstrideLevel>() : null;
                LockstrideView[] views = level == 0 ? own.placements : ObjectsOf(levels[level]);
                if (views.Length != baked.Length || views.Any(view => view == null))
                {
                    throw new InvalidOperationException(
                        $"The objects of '{levels[level].scenePath}' are not those that were baked: one has been destroyed, or the bake is stale. {BakeAdvice}");
                }
                var entries = new Templates.Entry[baked.Length];
                for (int index = 0; index < baked.Length; index++)
                {
                    entries[index] = templates.Add(views[index], baked[index].name, true);
                    objects.Add((entries[index], baked[index]));
                    placed.Add((entries[index], level, index));
                }
                templates.Placed.Add(new PlacedObjects(levels[level], entries, own));
            }
            AddChildren(levels);
        }

        private void AddChildren(List<LockstrideLevelAsset> levels)
        {
            var byName = new Dictionary<string, Templates.Entry>();
            foreach ((Templates.Entry entry, BakedObject baked) in objects) byName[baked.name] = entry;
            foreach (BakedObject baked in levels.SelectMany(level => level.children))
            {
                // Each level that refers to a prefab has baked it.
                if (byName.ContainsKey(baked.name)) continue;
                byName[baked.name] = templates.AddChild(byName[baked.parent], baked.childName, baked.name)
                    ?? throw new InvalidOperationException($"The child '{baked.name}' is gone. {BakeAdvice}");
                objects.Add((byName[baked.name], baked));
            }
        }

        private void AddPrefabs(GameBuilder builder)
        {
            var prefabs = new Dictionary<Templates.Entry, Prefab>();
            foreach ((Templates.Entry entry, BakedObject baked) in objects)
            {
                builder.AddPrefab(prefabs[entry] = ToPrefab(entry.Template, baked));
                if (entry.Parent != null)
                {
                    var pose = new FxPose(baked.position, baked.rotation);
                    prefabs[entry.Parent].WithChild(entry.ChildName, prefabs[entry].Id, pose);
                }
                else if (entry.IsPlaced)
                {
                    // A scene's object is a prefab to itself, whose name changes with its own and with its place.
                    builder.AddMigration(Migration.TiePrefab(baked.name));
                }
            }
            AddJoints(prefabs);
        }

        /// <summary>The prefab at the top of a hierarchy has all the joints within it.</summary>
        private void AddJoints(Dictionary<Templates.Entry, Prefab> prefabs)
        {
            var scales = objects.ToDictionary(each => each.Entry.Template, each => each.Baked.scale);
            (ObjectId, FxVec3) EndOf(LockstrideView view) => view == null ? (ObjectId.None, FxVec3.One)
                : scales.TryGetValue(view, out FxVec3 scale) ? (view.IdUnder(ObjectId.Root), scale)
                : throw new InvalidOperationException(
                    $"A joint's Connected Body, '{view.name}', has not been baked. {BakeAdvice}");

            foreach ((Templates.Entry entry, _) in objects)
            {
                foreach (LockstrideJoint joint in entry.Template.Joints)
                {
                    if (joint.BelongsToLevel(entry.Root.Template.transform, entry.IsPlaced)) continue;
                    prefabs[entry.Root].WithJoint(joint.ToSettings(EndOf(entry.Template), EndOf(joint.connectedBody)));
                }
            }
        }

        /// <summary>
        /// The baked copies serve even if the scene is loaded, so that every machine simulates from the same data.
        /// </summary>
        private LockstrideView[] ObjectsOf(LockstrideLevelAsset asset)
        {
            if (asset.objects != null)
            {
                return UnityEngine.Object.Instantiate(asset.objects, templates.Holder, true).placements;
            }
            LockstrideLevel loaded = PlacedObjects.FindLoaded(asset);
            return loaded != null ? loaded.placements : throw new InvalidOperationException(
                $"The level '{asset.scenePath}' has no baked copy of its objects. Remove any manager from its scene " +
                "and bake it again, or load the scene additively before the match starts.");
        }

        private Prefab ToPrefab(LockstrideView template, BakedObject baked)
        {
            var prefab = new Prefab(baked.name)
            {
                Collider = ToCollider(baked, baked.collider, false),
                Trigger = ToCollider(baked, baked.trigger, true),
                Rewind = template.rewind,
            };
            foreach (BakedHitbox hitbox in baked.hitboxes) prefab.WithHitbox(hitbox.ToHitbox());
            if (template.TryGetComponent(out LockstrideCharacter character)) prefab.Character = character.ToSettings();
            if (template.TryGetComponent(out LockstrideMotor motor)) prefab.Motor = motor.ToSettings();
            if (template.TryGetComponent(out LockstrideBody body) && !baked.body.isLeftOut)
            {
                prefab.Body = body.ToSettings(baked.body);
            }
            prefab.HasTether = template.TryGetComponent(out LockstrideTether _);
            prefab.IsDetectedByTriggers = template.TryGetComponent(out LockstrideCollider solid)
                ? solid.detectedByTriggers && prefab.Collider != null
                : template.TryGetComponent(out LockstrideTrigger zone) && zone.detectedByTriggers
                    && prefab.Trigger != null;
            foreach (PredictedScript script in template.GetComponents<PredictedScript>())
            {
                prefab.With(script.NewBehaviour());
            }
            return prefab;
        }

        private MovingCollider ToCollider(BakedObject baked, byte[] parts, bool isTrigger) =>
            parts.Length == 0 ? null : Owned(MovingCollider.FromLevel(Owned(homes[baked].Open(parts)), isTrigger));

        private void AddRules(GameBuilder builder)
        {
            foreach (MonoBehaviour script in manager.GetComponents<MonoBehaviour>())
            {
                if (script is LockstridePlayerSpawner spawner)
                {
                    if (spawner.playerPrefab == null)
                    {
                        throw new InvalidOperationException("The player spawner has no Player Prefab.");
                    }
                    builder.AddPlayerSpawner(spawner.playerPrefab.Prefab, PrefabId.Named(BakedObject.SpawnPoint));
                }
                else if (script is PredictedRules rules)
                {
                    builder.AddRules(rules.NewRules());
                }
            }
        }

        private T Owned<T>(T handle) where T : IDisposable
        {
            handles.Add(handle);
            return handle;
        }
    }
}
