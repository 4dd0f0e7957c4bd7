using System;
using UnityEditor;

namespace Lockstride.Editing
{
    /// <summary>Moves a simulation value between a serialised property and the bytes that it has in memory.</summary>
    internal static class SerializedBytes
    {
        private delegate void Visitor(SerializedProperty number, Layout layout, Span<byte> bytes);

        public static byte[] Read(SerializedProperty property, Layout layout)
        {
            var value = new byte[layout.Size];
            Visit(property, layout, value, (number, leaf, bytes) =>
            {
                long bits = leaf.Type == typeof(bool) ? (number.boolValue ? 1 : 0) : number.longValue;
                BitConverter.GetBytes(bits).AsSpan(0, leaf.Size).CopyTo(bytes);
            });
            return value;
        }

        public static void Write(SerializedProperty property, Layout layout, byte[] value) =>
            Visit(property, layout, value, (number, leaf, bytes) =>
            {
                long bits = KeyOrder.NumberIn(leaf, bytes);
                if (leaf.Type == typeof(bool)) number.boolValue = bits != 0;
                else number.longValue = bits;
            });

        /// <summary>An element of a FixedArray, which may be made of shorter ones.</summary>
        public static SerializedProperty Element(SerializedProperty array, Layout layout, Layout element, int index)
        {
            for (int offset = index * element.Size; array != null && layout.Type != element.Type; layout = layout.Element)
            {
                array = array.FindPropertyRelative(layout.Members[offset / layout.Element.Size].Field.Name);
                offset %= layout.Element.Size;
            }
            return array;
        }

        // Unity does not serialise a private field, or a struct that lacks [Serializable].
        private static void Visit(SerializedProperty property, Layout layout, Span<byte> bytes, Visitor visit)
        {
            if (property == null) return;
            if (layout.IsNumber) visit(property, layout, bytes);
            foreach (Layout.Member member in layout.Members)
            {
                Visit(property.FindPropertyRelative(member.Field.Name), member.Layout, bytes.Slice(member.Offset), visit);
            }
        }
    }
}
