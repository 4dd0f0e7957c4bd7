using System;
using System.Collections;
using System.Collections.Generic;
using System.Reflection;

namespace Lockstride
{
    /// <summary>The CONFIG of a script: those of its fields that the library stores and compares.</summary>
    internal sealed unsafe class ConfigShape
    {
        /// <summary>Null if it has no fields.</summary>
        public readonly Schema Schema;

        private readonly Layout layout;
        private readonly ConfigConverter converter;
        private readonly List<FieldInfo> converted = new List<FieldInfo>();
        // A list of the runtime has no capacity, which a schema needs. It stays in the template, and CONFIG
        // holds a digest of it.
        private readonly Dictionary<FieldInfo, Layout> listElements = new Dictionary<FieldInfo, Layout>();

        public ConfigShape(Type script, ConfigConverter converter)
        {
            this.converter = converter;
            layout = new Layout(script.Name);
            foreach (FieldInfo field in Scripts.FieldsOf(script))
            {
                bool isMarked = field.IsDefined(typeof(ConfigAttribute), false);
                if (isMarked || IsSerialized(field)) Add(field, isMarked);
            }
            if (layout.Members.Count > 0) Schema = new Schema(layout);
        }

        public int Size => Schema?.Size ?? 0;

        /// <summary>Where the CONFIG at <paramref name="start"/> ends, in a placement's that the library has checked.</summary>
        public int EndOf(ReadOnlySpan<byte> packed, int start) => Packed.EndOf(layout, packed, start);

        /// <summary>
        /// Gives a script's CONFIG as the library keeps it, and sets its collections to match: resolved ids change
        /// the order of keys, and the inspector leaves elements past a length.
        /// </summary>
        public byte[] Settle(object script)
        {
            byte[] bytes = Store(script);
            if (!layout.HasCollection) return bytes;
            fixed (byte* config = bytes)
            {
                Schema.TryUnpack(Pack(script), config);
                foreach (Layout.Member member in layout.Members.FindAll(each => each.Layout.HasCollection))
                {
                    Load(script, member.Field, Values.Read(member.Layout, config + member.Offset, id => id));
                }
            }
            return bytes;
        }

        public byte[] Store(object script)
        {
            var bytes = new byte[Size];
            fixed (byte* to = bytes)
            {
                foreach (Layout.Member member in layout.Members)
                {
                    Values.Write(member.Layout, StoredValue(member.Field, script), to + member.Offset);
                }
            }
            return bytes;
        }

        public byte[] Pack(object script)
        {
            var packed = new byte[Schema?.PackedSize ?? 0];
            fixed (byte* config = Store(script)) Array.Resize(ref packed, Schema?.Pack(config, packed) ?? 0);
            return packed;
        }

        /// <summary>Sets a script's fields from a placement's CONFIG.</summary>
        public void Load(object script, ReadOnlySpan<byte> packed, Func<ObjectId, ObjectId> resolve)
        {
            fixed (byte* config = new byte[layout.Size])
            {
                Schema?.TryUnpack(packed, config);
                foreach (Layout.Member member in layout.Members)
                {
                    Load(script, member.Field, Values.Read(member.Layout, config + member.Offset, resolve));
                }
            }
        }

        /// <summary>Sets the fields in which a recorded CONFIG differs. Lists were not recorded, and stay.</summary>
        public void LoadChanges(object script, byte* config, byte[] before)
        {
            foreach (Layout.Member member in layout.Members)
            {
                var now = new ReadOnlySpan<byte>(config + member.Offset, member.Layout.Size);
                if (listElements.ContainsKey(member.Field)
                    || now.SequenceEqual(before.AsSpan(member.Offset, now.Length)))
                {
                    continue;
                }
                Load(script, member.Field, Values.Read(member.Layout, config + member.Offset, id => id));
            }
        }

        private static bool IsSerialized(FieldInfo field) => !field.IsNotSerialized && field.IsPublic
            || Array.Exists(field.GetCustomAttributes(false), attribute =>
                attribute.GetType().Name == "SerializeField");

        public static Type ElementTypeOf(Type type) =>
            type.IsGenericType && type.GetGenericTypeDefinition() == typeof(List<>) ? type.GetGenericArguments()[0]
            : type.IsArray ? type.GetElementType() : null;

        private void Add(FieldInfo field, bool isMarked)
        {
            Type stored = converter?.StoredType(field.FieldType);
            Type element = stored == null ? ElementTypeOf(field.FieldType) : null;
            Layout found;
            try
            {
                found = Layout.Of(stored ?? element ?? field.FieldType, PathOf(field));
            }
            catch (SchemaException) when (!isMarked && stored == null)
            {
                // Floats, strings and assets are the view's.
                return;
            }
            if (found.HasBuffer)
            {
                throw new SchemaException($"`{PathOf(field)}` holds a fixed buffer. In CONFIG, use a FixedArray.");
            }
            if (stored != null) converted.Add(field);
            if (element != null) listElements.Add(field, found);
            layout.Append(field, element == null ? found : Layout.Of(typeof(ulong), null));
        }

        private object StoredValue(FieldInfo field, object script)
        {
            object value = field.GetValue(script);
            if (converted.Contains(field)) return converter.Store(field.FieldType, value);
            if (!listElements.TryGetValue(field, out Layout element)) return value;
            ulong digest = 0;
            foreach (object item in (IEnumerable)value ?? Array.Empty<object>())
            {
                digest = Values.Fold(digest, element, item);
            }
            return digest;
        }

        private void Load(object script, FieldInfo field, object stored)
        {
            if (!listElements.ContainsKey(field))
            {
                field.SetValue(script, converted.Contains(field) ? converter.Load(field.FieldType, stored) : stored);
            }
            else if (!stored.Equals(StoredValue(field, script)))
            {
                throw new SchemaException(
                    $"A placement has its own `{PathOf(field)}`, and a level cannot store a list. " +
                    "Make the field a FixedList or a FixedArray, or give AddLevel that placement's templates.");
            }
        }

        private string PathOf(FieldInfo field) => $"{layout.Name}.{Layout.NameOf(field)}";
    }
}
