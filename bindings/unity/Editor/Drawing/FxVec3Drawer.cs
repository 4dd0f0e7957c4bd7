using UnityEditor;
using UnityEngine;

namespace Lockstride.Editing
{
    /// <summary>Shows an FxVec3 on one line, as Unity shows a Vector3.</summary>
    [CustomPropertyDrawer(typeof(FxVec3))]
    internal sealed class FxVec3Drawer : PropertyDrawer
    {
        private const float LetterWidth = 13, Gap = 4;

        private static readonly string[] Axes = { nameof(FxVec3.x), nameof(FxVec3.y), nameof(FxVec3.z) };

        public override void OnGUI(Rect position, SerializedProperty property, GUIContent label)
        {
            Rect row = EditorGUI.PrefixLabel(position, EditorGUI.BeginProperty(position, label, property));
            (int indent, float labelWidth) = (EditorGUI.indentLevel, EditorGUIUtility.labelWidth);
            (EditorGUI.indentLevel, EditorGUIUtility.labelWidth) = (0, LetterWidth);
            float width = (row.width - 2 * Gap) / 3;
            for (int i = 0; i < Axes.Length; i++)
            {
                var box = new Rect(row.x + i * (width + Gap), row.y, width, row.height);
                FxDrawer.Draw(box, property.FindPropertyRelative(Axes[i]), new GUIContent(Axes[i].ToUpperInvariant()));
            }
            (EditorGUI.indentLevel, EditorGUIUtility.labelWidth) = (indent, labelWidth);
            EditorGUI.EndProperty();
        }
    }
}
