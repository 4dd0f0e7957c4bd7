using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Lockstride
{
    /// <summary>
    /// Makes a game from a manager's components, levels and prefabs, in an order that every machine shares.
    /// </summary>
    internal sealed class GameAssembler
    {
        private const string BakeAdvice = "Save the scene, or choose Tools > Lockstride > Bake Open Scenes.";

        private readonly LockstrideManager manager;
        private readonly Templates templates;
        private readonly List<IDisposable> handles = new List<IDisposable>();
        private readonly List<(Templates.Entry Entry, BakedObject Baked)> objects =
            new List<(Templates.Entry, BakedObject)>();
        private readonly List<(Templates.Entry Entry, int Level, int Index)> placed =
            new List<(Templates.Entry, int, int)>();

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
                    BuildId = string.IsNullOrEmpty(manager.buildId) ? Application.version : manager.buildId,
                    Converter = new ViewReferences(templates),
                    ChecksTemplates = Debug.isDebugBuild,
                };
                List<LockstrideLevelAsset> levels = Levels();
                // Every object gets its prefab id before any CONFIG, which may refer to it, is read.
                AddTemplates(levels);
                foreach (LockstrideLevelAsset level in levels) builder.AddLevel(Owned(level.Load()));
                foreach ((Templates.Entry entry, BakedObject baked) in objects)
                {
                    builder.AddPrefab(ToPrefab(entry.Template, baked));
                }
                builder.AddPrefab(new Prefab(BakedObject.SpawnPoint));
                AddRules(builder);
                customise?.Invoke(builder);
                Game game = builder.Build();
                foreach ((Templates.Entry entry, int level, int index) in placed)
                {
                    entry.Template.id = entry.Source.id = game.PlacedObject(level, index);
                }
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
            if (levels.Any(level => level == null) || levels.Distinct().Count() != levels.Count)
            {
                throw new InvalidOperationException(
                    "The manager's Other Levels has an empty entry, a repeated one, or its own scene's.");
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
                LockstrideView[] views =
                    (level == 0 ? manager.GetComponent<LockstrideLevel>() : Loaded(levels[level])).placements;
                if (views.Length != baked.Length || views.Any(view => view == null))
                {
                    throw new InvalidOperationException(
                        $"The objects of '{levels[level].scenePath}' are not those that were baked: one has been destroyed, or the bake is stale. {BakeAdvice}");
                }
                for (int index = 0; index < baked.Length; index++)
                {
                    Templates.Entry entry = templates.Add(views[index], baked[index].name, true);
                    objects.Add((entry, baked[index]));
                    placed.Add((entry, level, index));
                }
            }
        }

        private static LockstrideLevel Loaded(LockstrideLevelAsset asset) =>
            Enumerable.Range(0, SceneManager.sceneCount).Select(SceneManager.GetSceneAt).Where(scene => scene.isLoaded)
                .SelectMany(scene => scene.GetRootGameObjects())
                .SelectMany(root => root.GetComponentsInChildren<LockstrideLevel>(true))
                .FirstOrDefault(level => level.asset == asset)
            ?? throw new InvalidOperationException(
                $"The level '{asset.scenePath}' has objects in it, so load its scene additively before the match starts.");

        private Prefab ToPrefab(LockstrideView template, BakedObject baked)
        {
            var prefab = new Prefab(
                baked.name)
            { Collider = ToCollider(baked.collider, false), Trigger = ToCollider(baked.trigger, true) };
            if (template.TryGetComponent(out LockstrideCharacter character)) prefab.Character = character.ToSettings();
            if (template.TryGetComponent(out LockstrideMotor motor)) prefab.Motor = motor.ToSettings();
            if (template.TryGetComponent(out LockstrideBody body)) prefab.Body = body.ToSettings(baked.body);
            prefab.HasTether = template.TryGetComponent(out LockstrideTether _);
            prefab.IsDetectedByTriggers = template.TryGetComponent(out LockstrideCollider solid)
                ? solid.detectedByTriggers && prefab.Collider != null
                : template.TryGetComponent(out LockstrideTrigger zone) && zone.detectedByTriggers && prefab.Trigger != null;
            foreach (PredictedScript script in template.GetComponents<PredictedScript>())
            {
                prefab.With(script.NewBehaviour());
            }
            return prefab;
        }

        private MovingCollider ToCollider(byte[] parts, bool isTrigger) =>
            parts.Length == 0 ? null : Owned(MovingCollider.FromLevel(Owned(Level.FromBytes(parts)), isTrigger));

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
