using System;
using System.Collections.Generic;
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
