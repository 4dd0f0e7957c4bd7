using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;
using Object = UnityEngine.Object;

[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("Lockstride.Unity.Tests")]

namespace UnityEditor
{
    public sealed class AssetDatabase
    {
        internal static Dictionary<string, Object> Assets { get; } = new Dictionary<string, Object>();
        internal static HashSet<string> Folders { get; } = new HashSet<string> { "Assets" };

        /// <summary>Assets whose changes are not on disk yet.</summary>
        internal static HashSet<Object> Dirty { get; } = new HashSet<Object>();

        /// <summary>How many times an asset has been written.</summary>
        internal static int Writes { get; private set; }

        private static Dictionary<string, int> Versions { get; } = new Dictionary<string, int>();

        public static bool Contains(Object obj) => Assets.ContainsValue(obj);
        public static string GetAssetPath(Object assetObject) =>
            Assets.FirstOrDefault(pair => pair.Value == assetObject).Key ?? "";

        public static T LoadAssetAtPath<T>(string assetPath) where T : Object =>
            Assets.TryGetValue(assetPath, out Object asset) ? asset as T : null;

        public static void CreateAsset(Object asset, string path)
        {
            if (Contains(asset)) throw new ArgumentException("It is already an asset.");
            Put(asset, path);
        }

        public static void SaveAssetIfDirty(Object obj) => Writes += Dirty.Remove(obj) ? 1 : 0;

        public static string CreateFolder(string parentFolder, string newFolderName)
        {
            Folders.Add($"{parentFolder}/{newFolderName}");
            return "";
        }

        public static string GenerateUniqueAssetPath(string path)
        {
            string extension = System.IO.Path.GetExtension(path), unique = path;
            for (int n = 1; Assets.ContainsKey(unique) || Folders.Contains(unique); n++)
            {
                unique = $"{path.Substring(0, path.Length - extension.Length)} {n}{extension}";
            }
            return unique;
        }

        /// <summary>
        /// Only of a scene: itself, its scripts, each in a file of its own name, and the assets in its components' fields.
        /// </summary>
        public static string[] GetDependencies(string pathName)
        {
            const BindingFlags Any = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;
            Component[] parts = LoadAssetAtPath<SceneAsset>(pathName).Roots
                .SelectMany(root => root.GetComponentsInChildren<Component>(true)).ToArray();
            IEnumerable<Object> referred = parts
                .SelectMany(part => part.GetType().GetFields(Any).Select(field => field.GetValue(part)))
                .SelectMany(value => value as IEnumerable<Object> ?? new[] { value as Object });
            return parts.OfType<MonoBehaviour>().Select(script => $"Packages/Scripts/{script.GetType().Name}.cs")
                .Concat(referred.Where(Contains).Select(GetAssetPath)).Append(pathName).Distinct().ToArray();
        }

        /// <summary>It changes whenever the asset is put there.</summary>
        public static Hash128 GetAssetDependencyHash(string path) =>
            new Hash128(0, Versions.TryGetValue(path, out int version) ? (ulong)version : 0);

        internal static void Put(Object asset, string path)
        {
            if (!Folders.Contains(path.Substring(0, path.LastIndexOf('/'))))
            {
                throw new ArgumentException($"No folder for {path}.");
            }
            asset.name = System.IO.Path.GetFileNameWithoutExtension(path);
            Assets[path] = asset;
            Versions[path] = ++Writes;
        }
    }

    public sealed class SessionState
    {
        private static readonly Dictionary<string, string> Strings = new Dictionary<string, string>();

        public static string GetString(string key, string defaultValue) =>
            Strings.TryGetValue(key, out string value) ? value : defaultValue;

        public static void SetString(string key, string value) => Strings[key] = value;
    }

    public class SceneAsset : Object
    {
        internal GameObject[] Roots { get; set; }
    }

    public sealed class EditorUtility
    {
        public static void SetDirty(Object target)
        {
            if (AssetDatabase.Contains(target)) AssetDatabase.Dirty.Add(target);
        }

        public static bool IsPersistent(Object target) =>
            target is Component part ? !part.gameObject.scene.IsValid() : AssetDatabase.Contains(target);
    }

    public sealed class PrefabUtility
    {
        public static GameObject SaveAsPrefabAsset(GameObject instanceRoot, string assetPath)
        {
            GameObject prefab = new Copier(keepsIds: false).Copy(instanceRoot)[0];
            AssetDatabase.Put(prefab, assetPath);
            return prefab;
        }

        public static void RecordPrefabInstancePropertyModifications(Object targetObject) { }
    }

    public sealed class MeshUtility
    {
        public static Mesh.MeshDataArray AcquireReadOnlyMeshData(Mesh mesh) => new Mesh.MeshDataArray { Source = mesh };
    }

    public struct GlobalObjectId
    {
        public ulong targetObjectId { get; private set; }
        public ulong targetPrefabId => 0;

        public static void GetGlobalObjectIdsSlow(Object[] objects, GlobalObjectId[] outputIdentifiers)
        {
            for (int i = 0; i < objects.Length; i++) outputIdentifiers[i].targetObjectId = objects[i].FileId;
        }
    }
}
