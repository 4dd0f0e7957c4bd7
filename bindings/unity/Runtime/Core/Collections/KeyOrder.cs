using System;
using System.Runtime.InteropServices;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>The library's order of a map's keys: numbers by value, text by code point, and the rest part by part.</summary>
    internal static class KeyOrder
    {
        /// <summary>Negative, zero or positive, for the values that start the two spans.</summary>
        public static int Compare(Layout layout, ReadOnlySpan<byte> a, ReadOnlySpan<byte> b)
        {
            if (layout.IsNumber)
            {
                (long first, long second) = (NumberIn(layout, a), NumberIn(layout, b));
                return layout.Kind == LksType.U64 ? ((ulong)first).CompareTo((ulong)second) : first.CompareTo(second);
            }
            if (layout.IsCollection) return CompareCollections(layout, a, b);
            int order = 0;
            // A fixed buffer has elements and no members.
            for (int index = 0; order == 0 && index < Math.Max(layout.Count, layout.Members.Count); index++)
            {
                Layout part = layout.Element ?? layout.Members[index].Layout;
                int offset = layout.Element != null ? index * part.Size : layout.Members[index].Offset;
                order = Compare(part, a.Slice(offset), b.Slice(offset));
            }
            return order;
        }

        /// <summary>The integer, bool or enum that starts the span. A ulong keeps its bits.</summary>
        public static long NumberIn(Layout layout, ReadOnlySpan<byte> bytes) => layout.Kind switch
        {
            LksType.Bool or LksType.U8 => bytes[0],
            LksType.I8 => (sbyte)bytes[0],
            LksType.U16 => MemoryMarshal.Read<ushort>(bytes),
            LksType.I16 => MemoryMarshal.Read<short>(bytes),
            LksType.U32 => MemoryMarshal.Read<uint>(bytes),
            LksType.I32 => MemoryMarshal.Read<int>(bytes),
            _ => MemoryMarshal.Read<long>(bytes),
        };

        private static int CompareCollections(Layout layout, ReadOnlySpan<byte> a, ReadOnlySpan<byte> b)
        {
            int first = Items.Count(MemoryMarshal.Read<int>(a), layout.Count);
            int second = Items.Count(MemoryMarshal.Read<int>(b), layout.Count);
            if (layout.Kind == LksType.Text)
            {
                int start = layout.Columns[0].Offset;
                return a.Slice(start, first).SequenceCompareTo(b.Slice(start, second));
            }
            for (int index = 0; index < Math.Min(first, second); index++)
            {
                foreach (Layout.Member column in layout.Columns)
                {
                    int offset = column.Offset + index * column.Layout.Size;
                    int order = Compare(column.Layout, a.Slice(offset), b.Slice(offset));
                    if (order != 0) return order;
                }
            }
            return first - second;
        }
    }
}
