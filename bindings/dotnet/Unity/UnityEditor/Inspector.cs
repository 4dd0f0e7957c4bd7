using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;

namespace UnityEditor
{
    [AttributeUsage(AttributeTargets.Class, Inherited = false, AllowMultiple = true)]
    public sealed class CustomPropertyDrawer : Attribute
    {
        public CustomPropertyDrawer(Type type) => Drawn = type;

        internal Type Drawn { get; }
    }

    public abstract class PropertyDrawer
    {
        public FieldInfo fieldInfo { get; internal set; }

        public virtual void OnGUI(Rect position, SerializedProperty property, GUIContent label) { }
        public virtual float GetPropertyHeight(SerializedProperty property, GUIContent label) => EditorGUIUtility.singleLineHeight;
    }

    public sealed class EditorGUIUtility
    {
        public static float labelWidth { get; set; }
        public static float singleLineHeight => 18;
    }

    public sealed class EditorGUI
    {
        private static readonly Stack<bool> WasEnabled = new Stack<bool>();
        private static bool hasChanged;

        /// <summary>Where <see cref="PropertyField"/> looks for drawers.</summary>
        internal static Assembly Drawers { get; set; }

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

        public static Rect IndentedRect(Rect source) => source;
        public static void LabelField(Rect position, string label, string label2) => Shown[label] = label2;
        public static bool Foldout(Rect position, bool foldout, GUIContent content, bool toggleOnLabelClick) => foldout;
        public static bool Toggle(Rect position, GUIContent label, bool value) => value != GUI.Button(position, label.text);
        public static void EndDisabledGroup() => GUI.enabled = WasEnabled.Pop();

        public static void BeginDisabledGroup(bool disabled)
        {
            WasEnabled.Push(GUI.enabled);
            GUI.enabled &= !disabled;
        }

        public static float GetPropertyHeight(SerializedProperty property, GUIContent label, bool includeChildren) =>
            DrawerOf(property).GetPropertyHeight(property, label);

        /// <summary>Only for a type that has a drawer.</summary>
        public static bool PropertyField(Rect position, SerializedProperty property, GUIContent label, bool includeChildren)
        {
            DrawerOf(property).OnGUI(position, property, label);
            return false;
        }

        private static PropertyDrawer DrawerOf(SerializedProperty property)
        {
            Type type = property.Slot.Type.IsGenericType ? property.Slot.Type.GetGenericTypeDefinition() : property.Slot.Type;
            var drawer = (PropertyDrawer)Activator.CreateInstance(Drawers.GetTypes().Single(
                each => each.GetCustomAttributes<CustomPropertyDrawer>().Any(mark => mark.Drawn == type)));
            drawer.fieldInfo = property.Slot.Info;
            return drawer;
        }

        public static string TextField(Rect position, GUIContent label, string text)
        {
            Shown[label.text] = text;
            hasChanged |= Typed.Remove(label.text, out string typed);
            return typed ?? text;
        }
    }

    [Flags]
    public enum GizmoType
    {
        Pickable = 1, NotInSelectionHierarchy = 2, Selected = 4, InSelectionHierarchy = 16, NonSelected = 32,
    }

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
