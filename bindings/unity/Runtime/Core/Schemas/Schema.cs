using System;
using System.Collections.Generic;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>The library's description of a struct.</summary>
    internal sealed unsafe class Schema : NativeObject
    {
        public readonly int Size;
        /// <summary>With each collection full.</summary>
        public readonly int PackedSize;

        public Schema(Layout layout)
        {
            (Size, PackedSize) = (layout.Size, Packed.MostBytes(layout));
            var nested = new List<Schema>();
            using var pins = new Pins();
            var table = new List<LksField>();
            if (layout.Kind == LksType.Struct && layout.Element == null)
            {
                foreach (Layout.Member member in layout.Members)
                {
                    uint flags = member.Field.IsDefined(typeof(KeepAttribute), false) ? Constants.FieldKeep : 0u;
                    var row = new LksField { Name = pins.Text(Layout.NameOf(member.Field)), Flags = flags };
                    Describe(member.Layout, member.Offset, row, table, pins, nested);
                }
            }
            else
            {
                Describe(layout, 0, new LksField { Name = pins.Text("value") }, table, pins, nested);
            }
            LksField[] fields = table.ToArray();
            IntPtr pointer;
            fixed (LksField* rows = fields)
            {
                Api.lks_schema_new(layout.Name, (uint)Size, rows, (uint)fields.Length, &pointer);
            }
            Own(pointer, Api.lks_schema_free);
            nested.ForEach(schema => schema.Dispose());
        }

        /// <summary>The checked schema of a type, which is made once.</summary>
        public static Schema Of<T>() where T : unmanaged => Cache<T>.Schema ??= new Schema(Layout.Of<T>());

        public int Pack(void* value, Span<byte> packed)
        {
            uint length;
            fixed (byte* to = packed) Api.lks_schema_pack(Handle, value, (uint)Size, to, (uint)packed.Length, &length);
            return (int)length;
        }

        public bool TryUnpack(ReadOnlySpan<byte> packed, void* value)
        {
            fixed (byte* from = packed)
            {
                return Api.lks_schema_unpack(Handle, from, (uint)packed.Length, value, (uint)Size, Status.BadData);
            }
        }

        /// <summary>The row of a collection, or of an array of them, is followed by those of its first element.</summary>
        private static void Describe(
            Layout layout, int offset, LksField row, List<LksField> table, Pins pins, List<Schema> nested)
        {
            Layout element = layout.Element ?? layout;
            row.Kind = element.IsCollection && element != layout ? LksType.Array : element.Kind;
            (row.Offset, row.Size, row.Count) = ((uint)offset, (uint)layout.Size, (uint)layout.Count);
            if (row.Kind == LksType.Struct)
            {
                nested.Add(new Schema(element));
                row.Schema = pins.Pointer(nested[nested.Count - 1].Handle);
            }
            table.Add(row);
            if (row.Kind == LksType.Array) Describe(element, offset, row, table, pins, nested);
            if (row.Kind == LksType.Text) return;
            foreach (Layout.Member column in layout.Columns)
            {
                Describe(column.Layout, offset + column.Offset, row, table, pins, nested);
            }
        }

        private static class Cache<T>
        {
            public static Schema Schema;
        }
    }

    /// <summary>Turns a struct into bytes that are the same on every machine: for a command or a join.</summary>
    public static unsafe class Packing
    {
        /// <summary>The most bytes that it takes. A collection takes only those of its contents.</summary>
        public static int SizeOf<T>() where T : unmanaged => Schema.Of<T>().PackedSize;

        public static byte[] Pack<T>(in T value) where T : unmanaged
        {
            var bytes = new byte[SizeOf<T>()];
            Array.Resize(ref bytes, Pack(value, bytes));
            return bytes;
        }

        /// <summary>Gives how many bytes it wrote.</summary>
        public static int Pack<T>(in T value, Span<byte> bytes) where T : unmanaged
        {
            fixed (T* from = &value) return Schema.Of<T>().Pack(from, bytes);
        }

        /// <summary>Any bytes are safe. Those that are no such value give false.</summary>
        public static bool TryUnpack<T>(ReadOnlySpan<byte> bytes, out T value) where T : unmanaged
        {
            value = default;
            fixed (T* to = &value) return Schema.Of<T>().TryUnpack(bytes, to);
        }
    }
}
