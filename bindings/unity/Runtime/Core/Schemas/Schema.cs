using System;
using System.Collections.Generic;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>The library's description of a struct.</summary>
    internal sealed unsafe class Schema : NativeObject
    {
        public readonly int Size, PackedSize;

        public Schema(Layout layout)
        {
            Size = layout.Size;
            var nested = new List<Schema>();
            using var pins = new Pins();
            LksField[] fields = layout.Kind == LksType.Struct && layout.Element == null
                ? layout.Members.ConvertAll(member => Describe(member, pins, nested)).ToArray()
                : new[] { Describe(layout, "value", pins, nested) };
            IntPtr pointer;
            fixed (LksField* rows = fields)
            {
                Api.lks_schema_new(layout.Name, (uint)Size, rows, (uint)fields.Length, &pointer);
            }
            Own(pointer, Api.lks_schema_free);
            nested.ForEach(schema => schema.Dispose());

            uint length;
            fixed (byte* zeros = new byte[Size])
            {
                Api.lks_schema_pack(Handle, zeros, (uint)Size, null, 0, &length, Status.ShortBuffer);
            }
            PackedSize = (int)length;
        }

        /// <summary>The checked schema of a type, which is made once.</summary>
        public static Schema Of<T>() where T : unmanaged
        {
            if (Cache<T>.Schema != null) return Cache<T>.Schema;
            Layout layout = Layout.Of(typeof(T), typeof(T).Name);
            layout.Confirm<T>();
            return Cache<T>.Schema = new Schema(layout);
        }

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

        private static LksField Describe(Layout.Member member, Pins pins, List<Schema> nested)
        {
            LksField field = Describe(member.Layout, Layout.NameOf(member.Field), pins, nested);
            field.Offset = (uint)member.Offset;
            field.Flags = member.Field.IsDefined(typeof(KeepAttribute), false) ? Constants.FieldKeep : 0u;
            return field;
        }

        private static LksField Describe(Layout layout, string name, Pins pins, List<Schema> nested)
        {
            Layout element = layout.Element ?? layout;
            var field = new LksField
            {
                Name = pins.Text(name),
                Kind = element.Kind,
                Size = (uint)layout.Size,
                Count = (uint)layout.Count,
            };
            if (element.Kind != LksType.Struct) return field;
            var schema = new Schema(element);
            nested.Add(schema);
            field.Schema = pins.Pointer(schema.Handle);
            return field;
        }

        private static class Cache<T>
        {
            public static Schema Schema;
        }
    }

    /// <summary>Turns a struct into bytes that are the same on every machine: for a command or a join.</summary>
    public static unsafe class Packing
    {
        public static int SizeOf<T>() where T : unmanaged => Schema.Of<T>().PackedSize;

        public static byte[] Pack<T>(in T value) where T : unmanaged
        {
            var bytes = new byte[SizeOf<T>()];
            Pack(value, bytes);
            return bytes;
        }

        /// <summary>Gives how many bytes it wrote.</summary>
        public static int Pack<T>(in T value, Span<byte> bytes) where T : unmanaged
        {
            fixed (T* from = &value) return Schema.Of<T>().Pack(from, bytes);
        }

        /// <summary>Any bytes are safe. The wrong number of them gives false.</summary>
        public static bool TryUnpack<T>(ReadOnlySpan<byte> bytes, out T value) where T : unmanaged
        {
            value = default;
            fixed (T* to = &value) return Schema.Of<T>().TryUnpack(bytes, to);
        }
    }
}
