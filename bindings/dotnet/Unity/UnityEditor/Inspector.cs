using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    public class SerializedObject
    {
        private readonly Object target;

        public SerializedObject(Object obj) => target = obj;

        /// <summary>The writes that wait to be applied.</summary>
        internal List<Action> Pending { get; } = new List<Action>();

        public SerializedProperty FindProperty(string propertyPath) =>
            new SerializedProperty(this, () => target, _ => { }).FindPropertyRelative(propertyPath);

        public bool ApplyModifiedPropertiesWithoutUndo()
        {
            bool hasChanged = Pending.Count > 0;
            Pending.ForEach(write => write());
            Pending.Clear();
            return hasChanged;
        }
    }

    public class SerializedProperty
    {
        private readonly SerializedObject owner;
        private readonly Func<object> get;
        private readonly Action<object> set;

        internal SerializedProperty(SerializedObject owner, Func<object> get, Action<object> set) =>
            (this.owner, this.get, this.set) = (owner, get, set);

        public long longValue { get => (long)get(); set => owner.Pending.Add(() => set(value)); }
        public Object objectReferenceValue { get => (Object)get(); set => owner.Pending.Add(() => set(value)); }

        /// <summary>Null for a field that Unity does not serialise.</summary>
        public SerializedProperty FindPropertyRelative(string relativePropertyPath)
        {
            FieldInfo field =
                Copier.Serialised(get().GetType()).FirstOrDefault(each => each.Name == relativePropertyPath);
            return field == null ? null : new SerializedProperty(owner, () => field.GetValue(get()), value =>
            {
                object whole = get();
                field.SetValue(whole, value);
                set(whole);
            });
        }
    }

    [AttributeUsage(AttributeTargets.Class, Inherited = false, AllowMultiple = true)]
    public sealed class CustomPropertyDrawer : Attribute
    {
        public CustomPropertyDrawer(Type type) => Drawn = type;

        internal Type Drawn { get; }
    }

    public abstract class PropertyDrawer
    {
        public virtual void OnGUI(Rect position, SerializedProperty property, GUIContent label) { }
    }

    public sealed class EditorGUIUtility
    {
        public static float labelWidth { get; set; }
    }

    public sealed class EditorGUI
    {
        private static bool hasChanged;

        public static int indentLevel { get; set; }

        /// <summary>The text last shown in each field, by its label.</summary>
        internal static Dictionary<string, string> Shown { get; } = new Dictionary<string, string>();

        /// <summary>What to type into the field with each label, once.</summary>
        internal static Dictionary<string, string> Typed { get; } = new Dictionary<string, string>();

        public static GUIContent BeginProperty(Rect totalPosition, GUIContent label, SerializedProperty property) =>
            label;
        public static void EndProperty() { }
        public static void BeginChangeCheck() => hasChanged = false;
        public static bool EndChangeCheck() => hasChanged;
        public static Rect PrefixLabel(Rect totalPosition, GUIContent label) => totalPosition;

        public static string TextField(Rect position, GUIContent label, string text)
        {
            Shown[label.text] = text;
            hasChanged |= Typed.Remove(label.text, out string typed);
            return typed ?? text;
        }
    }

    [Flags]
    public enum GizmoType { Pickable = 1, NotInSelectionHierarchy = 2, Selected = 4, InSelectionHierarchy = 16 }

    public sealed class DrawGizmo : Attribute
    {
        public DrawGizmo(GizmoType gizmo) { }
    }

    public sealed class Handles
    {
        public static Color color { get; set; }

        public static void DrawLines(Vector3[] lineSegments) => Gizmos.Points.AddRange(lineSegments);
    }
}
