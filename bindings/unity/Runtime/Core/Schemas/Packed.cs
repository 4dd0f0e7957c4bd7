using System;

namespace Lockstride
{
    /// <summary>Measures packed values, in which a collection is a LEB128 length and then its elements.</summary>
    internal static class Packed
    {
        /// <summary>With each collection full.</summary>
        public static int MostBytes(Layout layout)
        {
            if (layout.IsNumber) return layout.Size;
            if (!layout.IsCollection)
            {
                if (layout.Element != null) return layout.Count * MostBytes(layout.Element);
                int sum = 0;
                foreach (Layout.Member member in layout.Members) sum += MostBytes(member.Layout);
                return sum;
            }
            int bytes = 1;
            for (int rest = layout.Count; rest >= 0x80; rest >>= 7) bytes++;
            foreach (Layout.Member column in layout.Columns) bytes += layout.Count * MostBytes(column.Layout);
            return bytes;
        }

        /// <summary>Where the value at <paramref name="start"/> ends. The library must have checked the bytes.</summary>
        public static int EndOf(Layout layout, ReadOnlySpan<byte> packed, int start)
        {
            if (!layout.HasCollection) return start + MostBytes(layout);
            if (!layout.IsCollection)
            {
                foreach (Layout.Member member in layout.Members) start = EndOf(member.Layout, packed, start);
                return start;
            }
            int length = 0, shift = 0;
            do
            {
                length |= (packed[start] & 0x7F) << shift;
                shift += 7;
            }
            while (packed[start++] >= 0x80);
            for (; length > 0; length--)
            {
                foreach (Layout.Member column in layout.Columns) start = EndOf(column.Layout, packed, start);
            }
            return start;
        }
    }
}
