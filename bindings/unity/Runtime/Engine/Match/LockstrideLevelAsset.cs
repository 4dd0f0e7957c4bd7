using System;
using UnityEngine;

namespace Lockstride
{
    /// <summary>A baked scene. Players ship these bytes, so no machine converts a float for itself.</summary>
    public sealed class LockstrideLevelAsset : ScriptableObject
    {
        [SerializeField, HideInInspector] internal string scenePath = "";

        /// <summary>The level file, which is a .bytes file beside this asset.</summary>
        [SerializeField, HideInInspector] internal TextAsset file;

        /// <summary>The level file's bytes, for a scene that was never saved or an asset of release 0.1.0.</summary>
        [SerializeField, HideInInspector] internal byte[] level = Array.Empty<byte>();

        /// <summary>Copies of the scene's objects. Null if it has none, or if it has a manager.</summary>
        [SerializeField, HideInInspector] internal BakedScene objects;

        /// <summary>Hashes of what the bake read and wrote.</summary>
        [SerializeField, HideInInspector] internal string key = "", unorderedKey = "";

        /// <summary>
        /// The scene's own objects. Each is a prefab to itself, since its settings and scale are its own.
        /// </summary>
        [SerializeField, HideInInspector] internal BakedObject[] placements = Array.Empty<BakedObject>();

        /// <summary>The prefabs that anything in the scene refers to, by name.</summary>
        [SerializeField, HideInInspector] internal BakedObject[] prefabs = Array.Empty<BakedObject>();

        /// <summary>The objects under those of both lists, each after its parent.</summary>
        [SerializeField, HideInInspector] internal BakedObject[] children = Array.Empty<BakedObject>();

        /// <summary>The path of the scene that it was baked from.</summary>
        public string ScenePath => scenePath;

        internal byte[] Bytes => file != null ? file.bytes : level;

        /// <summary>
        /// The static colliders and the placements, for queries outside a match. Dispose of it after use.
        /// </summary>
        /// <exception cref="LockstrideException">Its file is missing or damaged.</exception>
        public Level Load() => Open(Bytes);

        /// <summary>Opens the level's file, or that of one of its objects' colliders.</summary>
        internal Level Open(byte[] bytes)
        {
            try
            {
                return Level.FromBytes(bytes);
            }
            catch (LockstrideException cause) when (!(cause is LibraryException))
            {
                string problem = bytes.Length == 0 ? "its .bytes file is missing or empty" : cause.Message.TrimEnd('.');
                string message = $"The baked level of '{scenePath}' cannot be read: {problem}. " +
                    "Version control may have changed or left out a file. " +
                    "Choose Tools > Lockstride > Bake All Levels, and commit all that it writes.";
                throw new LockstrideException(cause.Status, message, cause);
            }
        }
    }
}
