using UnityEditor;
using UnityEngine;

namespace Lockstride.Editing
{
    /// <summary>
    /// Shows an Fx as decimal text. It never goes through a float, and writes only when it is edited.
    /// </summary>
    [CustomPropertyDrawer(typeof(Fx))]
    internal sealed class FxDrawer : PropertyDrawer
    {
        public override void OnGUI(Rect position, SerializedProperty property, GUIContent label) =>
            Draw(position, property, label);

        internal static void Draw(Rect position, SerializedProperty number, GUIContent label)
        {
            SerializedProperty raw = number.FindPropertyRelative(nameof(Fx.raw));
            string shown = Fx.FromRaw(raw.longValue).ToString();
            label = EditorGUI.BeginProperty(position, label, number);
            EditorGUI.BeginChangeCheck();
            string text = EditorGUI.TextField(position, label, shown);
            // Half-typed text, such as "-", stays in the focused field and changes nothing. Some keypads type a comma.
            if (EditorGUI.EndChangeCheck() && Fx.TryParse(text.Trim().Replace(',', '.'), out Fx value))
            {
                raw.longValue = value.raw;
            }
            EditorGUI.EndProperty();
        }
    }
}
