using System;
using UnityEngine;

namespace Lockstride
{
    /// <summary>A baked scene. Players ship these bytes, so no machine converts a float for itself.</summary>
    [PreferBinarySerialization]
    public sealed class LockstrideLevelAsset : ScriptableObject
    {
        [SerializeField, HideInInspector] internal string scenePath = "";
        [SerializeField, HideInInspector] internal byte[] level = Array.Empty<byte>();

        /// <summary>
        /// The scene's own objects. Each is a prefab to itself, since its settings and scale are its own.
        /// </summary>
        [SerializeField, HideInInspector] internal BakedObject[] placements = Array.Empty<BakedObject>();

        /// <summary>The prefabs that anything in the scene refers to, by name.</summary>
        [SerializeField, HideInInspector] internal BakedObject[] prefabs = Array.Empty<BakedObject>();

        /// <summary>The path of the scene that it was baked from.</summary>
        public string ScenePath => scenePath;

        /// <summary>
        /// The static colliders and the placements, for queries outside a match. Dispose of it after use.
        /// </summary>
        public Level Load() => Level.FromBytes(level);
    }
}
