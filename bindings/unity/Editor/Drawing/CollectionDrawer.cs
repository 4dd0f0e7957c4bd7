using System;
using System.Text;
using Lockstride.Interop;
using UnityEditor;
using UnityEngine;

namespace Lockstride.Editing
{
    /// <summary>
    /// Shows text as a text field, an optional value beside a toggle, and the others as rows. Every edit leaves the
    /// collection valid: text is cut between characters, and keys stay distinct and in order.
    /// </summary>
    [CustomPropertyDrawer(typeof(Optional<>))]
    internal sealed partial class CollectionDrawer : PropertyDrawer
    {
        private const float ButtonWidth = 60, Gap = 2;

        private Layout layout;

        private static float Line => EditorGUIUtility.singleLineHeight;

        public override float GetPropertyHeight(SerializedProperty property, GUIContent label)
        {
            var rows = new Rows(default, isDrawn: false);
            LayOut(rows, property, label);
            return rows.Height - Gap;
        }

        public override void OnGUI(Rect position, SerializedProperty property, GUIContent label)
        {
            LayOut(new Rows(position, isDrawn: true), property, EditorGUI.BeginProperty(position, label, property));
            EditorGUI.EndProperty();
        }

        private void LayOut(Rows rows, SerializedProperty property, GUIContent label)
        {
            layout ??= Layout.Of(ConfigShape.ElementTypeOf(fieldInfo.FieldType) ?? fieldInfo.FieldType, fieldInfo.Name);
            SerializedProperty length = property.FindPropertyRelative(nameof(Optional<int>.length));
            int count = Items.Count((int)length.longValue, layout.Count);
            Rect first = rows.Take(Line);
            if (layout.Kind == LksType.Text)
            {
                if (rows.IsDrawn) DrawText(first, property, label, count);
                return;
            }
            if (layout.Kind != LksType.Optional)
            {
                var title = new GUIContent($"{label.text} ({count} of {layout.Count})", label.tooltip);
                if (rows.IsDrawn) property.isExpanded = EditorGUI.Foldout(first, property.isExpanded, title, true);
                if (!property.isExpanded) return;
            }
            else if (rows.IsDrawn && EditorGUI.Toggle(first, label, count > 0) != count > 0)
            {
                length.longValue = 1 - count;
            }
            EditorGUI.indentLevel++;
            if (layout.Kind != LksType.Optional) LayOutElements(rows, property, length, count);
            else if (count > 0) rows.Field(Element(property, 0, 0), "Value");
            EditorGUI.indentLevel--;
        }

        private void DrawText(Rect position, SerializedProperty property, GUIContent label, int length)
        {
            int start = layout.Columns[0].Offset;
            string shown = Encoding.UTF8.GetString(SerializedBytes.Read(property, layout), start, length);
            EditorGUI.BeginChangeCheck();
            string text = EditorGUI.TextField(position, label, shown);
            if (!EditorGUI.EndChangeCheck()) return;
            var value = new byte[layout.Size];
            length = Encoding.UTF8.GetBytes(text, 0, TextBytes.Fitting(text, layout.Count), value, start);
            BitConverter.GetBytes(length).CopyTo(value, 0);
            SerializedBytes.Write(property, layout, value);
        }

        private void LayOutElements(Rows rows, SerializedProperty property, SerializedProperty length, int count)
        {
            bool isKeyed = layout.Kind != LksType.List;
            int removed = -1;
            for (int index = 0; index < count; index++)
            {
                if (rows.Button("Remove", beside: true)) removed = index;
                // A key that changed in place could leave its order, so it is removed and added again instead.
                rows.Field(Element(property, 0, index), isKeyed ? $"Key {index}" : $"Element {index}", !isKeyed);
                if (layout.Kind == LksType.Map) rows.Field(Element(property, 1, index), $"Value {index}");
            }
            bool isAdded = false;
            int place = count;
            if (count < layout.Count)
            {
                // The unused element after the last holds the next key while it is typed. No game ever sees it.
                if (isKeyed) rows.Field(Element(property, 0, count), "New Key");
                if (isKeyed && rows.IsDrawn) place = PlaceOfNewKey(property, count);
                isAdded = rows.Button(place < 0 ? "That key is already there" : "Add", isEnabled: place >= 0);
            }
            if (removed >= 0) Rotate(property, removed, count - 1);
            else if (isAdded) Rotate(property, count, place);
            if (removed >= 0 || isAdded) length.longValue = removed >= 0 ? count - 1 : count + 1;
        }

        /// <summary>-1 if it is there.</summary>
        private int PlaceOfNewKey(SerializedProperty property, int count)
        {
            Layout key = layout.Columns[0].Layout;
            byte[] added = SerializedBytes.Read(Element(property, 0, count), key);
            for (int index = 0; index < count; index++)
            {
                int order = KeyOrder.Compare(key, SerializedBytes.Read(Element(property, 0, index), key), added);
                if (order >= 0) return order == 0 ? -1 : index;
            }
            return count;
        }

        /// <summary>Moves one element to another index, and those between by one.</summary>
        private void Rotate(SerializedProperty property, int from, int to)
        {
            for (int column = 0; column < layout.Columns.Count; column++)
            {
                Layout element = layout.Columns[column].Layout;
                byte[] moved = SerializedBytes.Read(Element(property, column, from), element);
                for (int index = from, step = Math.Sign(to - from); index != to; index += step)
                {
                    byte[] next = SerializedBytes.Read(Element(property, column, index + step), element);
                    SerializedBytes.Write(Element(property, column, index), element, next);
                }
                SerializedBytes.Write(Element(property, column, to), element, moved);
            }
        }

        /// <summary>Null if Unity does not serialise the type.</summary>
        private SerializedProperty Element(SerializedProperty property, int column, int index)
        {
            Layout.Member array = layout.Members[column + 1];
            return SerializedBytes.Element(
                property.FindPropertyRelative(array.Field.Name), array.Layout, layout.Columns[column].Layout, index);
        }

        /// <summary>Hands out rows from the top down, to measure them or to draw them.</summary>
        private sealed class Rows
        {
            public readonly bool IsDrawn;

            private readonly Rect area;

            public Rows(Rect area, bool isDrawn) => (this.area, IsDrawn) = (area, isDrawn);

            public float Height { get; private set; }

            public Rect Take(float height)
            {
                Height += height + Gap;
                return new Rect(area.x, area.y + Height - height - Gap, area.width, height);
            }

            public void Field(SerializedProperty property, string name, bool isEnabled = true)
            {
                var label = new GUIContent(name);
                Rect row = Take(property == null ? Line : EditorGUI.GetPropertyHeight(property, label, true));
                if (!IsDrawn) return;
                row = new Rect(row.x, row.y, row.width - ButtonWidth - Gap, row.height);
                EditorGUI.BeginDisabledGroup(!isEnabled);
                if (property == null) EditorGUI.LabelField(row, name, "Mark its struct [Serializable].");
                else EditorGUI.PropertyField(row, property, label, true);
                EditorGUI.EndDisabledGroup();
            }

            /// <summary>On a row of its own, or at the end of the next.</summary>
            public bool Button(string text, bool beside = false, bool isEnabled = true)
            {
                Rect box = beside ? new Rect(area.x + area.width - ButtonWidth, area.y + Height, ButtonWidth, Line)
                    : Take(Line);
                if (!IsDrawn) return false;
                EditorGUI.BeginDisabledGroup(!isEnabled);
                bool isPressed = GUI.Button(beside ? box : EditorGUI.IndentedRect(box), text);
                EditorGUI.EndDisabledGroup();
                return isPressed;
            }
        }
    }
}
