using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Lockstride.Editing
{
    /// <summary>
    /// Follows serialised references from a scene's manager and objects to every prefab that they could create.
    /// </summary>
    internal sealed class PrefabFinder
    {
        private const BindingFlags Declared =
            BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

        private readonly Dictionary<string, LockstrideView> prefabs = new Dictionary<string, LockstrideView>();
        private readonly HashSet<object> visited = new HashSet<object>();
        private readonly HashSet<LockstrideView> placed;

        private PrefabFinder(IEnumerable<LockstrideView> placed) => this.placed = new HashSet<LockstrideView>(placed);

        /// <summary>The prefabs, in order of name.</summary>
        internal static LockstrideView[] From(LockstrideLevel level, LockstrideView[] placed)
        {
            var finder = new PrefabFinder(placed);
            finder.FollowScripts(level);
            foreach (LockstrideView view in placed) finder.FollowHierarchy(view);
            return finder.prefabs.OrderBy(pair => pair.Key, StringComparer.Ordinal).Select(pair => pair.Value)
                .ToArray();
        }

        private void FollowHierarchy(LockstrideView root)
        {
            foreach (LockstrideView view in root.gameObject.GetComponentsInChildren<LockstrideView>(true)) FollowScripts(view);
        }

        private void FollowScripts(Component holder)
        {
            foreach (MonoBehaviour script in holder.GetComponents<MonoBehaviour>())
            {
                if (script is LockstrideManager manager) Follow(manager.prefabs, manager);
                else if (script is PredictedScript || script is PredictedRules || script is LockstridePlayerSpawner)
                {
                    FollowFields(script, script);
                }
            }
        }

        private void FollowFields(object holder, Component script)
        {
            for (Type type = holder.GetType(); type != null; type = type.BaseType)
            {
                foreach (FieldInfo field in type.GetFields(Declared))
                {
                    bool isMarked = field.IsDefined(typeof(SerializeField))
                        || field.IsDefined(typeof(SerializeReference));
                    if (!field.IsNotSerialized && (field.IsPublic || isMarked)) Follow(field.GetValue(holder), script);
                }
            }
        }

        private void Follow(object value, Component script)
        {
            if (value == null || value is string || value.GetType().IsPrimitive || value.GetType().IsEnum) return;
            if (value is Object asset && (asset == null || !(asset is LockstrideView || asset is ScriptableObject)))
            {
                return;
            }
            if (!value.GetType().IsValueType && !visited.Add(value)) return;
            if (value is LockstrideView view) Add(view, script);
            else if (value is IList list) foreach (object item in list) Follow(item, script);
            else if (value is ScriptableObject || value.GetType().IsSerializable) FollowFields(value, script);
        }

        private void Add(LockstrideView view, Component script)
        {
            if (view.FindParent() is LockstrideView parent)
            {
                Follow(parent, script);
                return;
            }
            if (placed.Contains(view)) return;
            if (!EditorUtility.IsPersistent(view))
            {
                throw new BakeException(script,
                    $"refers to '{view.name}', which is neither a prefab asset nor an active object of this scene.");
            }
            if (view.transform.parent != null) throw new BakeException(view, "is not on its prefab's root.");
            if (prefabs.TryGetValue(view.name, out LockstrideView namesake))
            {
                throw new BakeException(view,
                    $"has the name of {AssetDatabase.GetAssetPath(namesake.gameObject)}. Machines know a prefab by its name, so rename one.");
            }
            prefabs.Add(view.name, view);
            FollowHierarchy(view);
        }
    }
}
