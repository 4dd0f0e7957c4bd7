using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>
    /// Where a type's fields lie in managed memory. Marshal.OffsetOf cannot tell, since it takes a bool for 4 bytes,
    /// so this follows the rule for sequential structs, and <see cref="Confirm"/> holds that against the runtime.
    /// </summary>
    internal sealed unsafe class Layout
    {
        private static readonly Dictionary<Type, LksType> Kinds = new Dictionary<Type, LksType>
        {
            [typeof(bool)] = LksType.Bool,
            [typeof(byte)] = LksType.U8,
            [typeof(sbyte)] = LksType.I8,
            [typeof(char)] = LksType.U16,
            [typeof(ushort)] = LksType.U16,
            [typeof(short)] = LksType.I16,
            [typeof(uint)] = LksType.U32,
            [typeof(int)] = LksType.I32,
            [typeof(ulong)] = LksType.U64,
            [typeof(long)] = LksType.I64,
            [typeof(Press)] = LksType.Press,
            [typeof(Axis)] = LksType.Axis,
            [typeof(Angle)] = LksType.Angle,
            [typeof(Fx)] = LksType.Fx,
            [typeof(ObjectId)] = LksType.Object,
            [typeof(JointId)] = LksType.U64,
            [typeof(PlayerId)] = LksType.Player,
            [typeof(PrefabId)] = LksType.Prefab,
            [typeof(FxVec3)] = LksType.Vec3,
            [typeof(FxQuat)] = LksType.Quat,
            [typeof(FxPose)] = LksType.Pose,
            [typeof(Rng)] = LksType.Rng,
        };

        public readonly List<Member> Members = new List<Member>();
        /// <summary>For a collection, its first element, or a map's first key and first value.</summary>
        public readonly List<Member> Columns = new List<Member>();

        /// <summary>An empty struct, to <see cref="Append"/> to.</summary>
        public Layout(string name)
        {
            Name = name;
        }

        public string Name { get; }
        public Type Type { get; private set; }
        public LksType Kind { get; private set; } = LksType.Struct;
        /// <summary>For an array; otherwise null.</summary>
        public Layout Element { get; private set; }
        /// <summary>An array's length, or a collection's capacity.</summary>
        public int Count { get; private set; }
        public bool IsCollection => Columns.Count > 0;
        /// <summary>Whether it is an integer, a bool or an enum.</summary>
        public bool IsNumber => Kind != LksType.Struct && Members.Count == 0;
        /// <summary>Whether it is or holds a collection.</summary>
        public bool HasCollection { get; private set; }
        public int Size => Math.Max(1, RoundUp(End, Alignment));

        /// <summary>Whether it holds a <c>fixed</c> buffer, of which reflection reaches only the start.</summary>
        public bool HasBuffer { get; private set; }

        private int Alignment { get; set; } = 1;
        private int End { get; set; }

        /// <summary><paramref name="path"/> is what a refusal calls the value.</summary>
        public static Layout Of(Type type, string path)
        {
            if (RefusalOf(type) is string refusal) throw new SchemaException($"`{path}` {refusal}");
            var layout = new Layout(type.Name.Split('`')[0]) { Type = type };
            Type stored = type.IsEnum ? Enum.GetUnderlyingType(type) : type;
            if (Kinds.TryGetValue(stored, out LksType kind)) layout.Kind = kind;
            if (stored.IsPrimitive)
            {
                layout.End = Values.SizeOf(stored);
                // A 64-bit field is 4-aligned on 32-bit x86.
                layout.Alignment = Math.Min(layout.End, sizeof(AlignmentProbe) - sizeof(long));
                return layout;
            }
            bool isCollection = typeof(IFixedCollection).IsAssignableFrom(type);
            foreach (FieldInfo field in DeclaredFields(type))
            {
                string inner = isCollection ? path : $"{path}.{NameOf(field)}";
                var buffer = field.GetCustomAttribute<FixedBufferAttribute>();
                // The elements of an array share one layout, or nested ones would take long to find.
                Layout like = layout.Members.Find(member => member.Layout.Type == field.FieldType)?.Layout;
                layout.Append(field, buffer == null ? like ?? Of(field.FieldType, inner) : OfBuffer(buffer, inner));
            }
            if (typeof(IFixedArray).IsAssignableFrom(type))
            {
                (layout.Element, layout.Count) = (layout.Members[0].Layout, layout.Members.Count);
            }
            if (isCollection) layout.FindColumns();
            return layout;
        }

        /// <summary>The confirmed layout of a type, which is found once.</summary>
        public static Layout Of<T>() where T : unmanaged
        {
            if (Cache<T>.Layout != null) return Cache<T>.Layout;
            Layout layout = Of(typeof(T), typeof(T).Name);
            layout.Confirm<T>();
            return Cache<T>.Layout = layout;
        }

        /// <summary>The instance fields that a type itself declares, in the order of its source.</summary>
        public static FieldInfo[] DeclaredFields(Type type)
        {
            FieldInfo[] fields = type.GetFields(
                BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly);
            Array.Sort(fields, (a, b) => a.MetadataToken.CompareTo(b.MetadataToken));
            return fields;
        }

        /// <summary>The field behind an automatic property takes the property's name.</summary>
        public static string NameOf(FieldInfo field) => field.Name.TrimStart('<').Split('>')[0];

        public Member Append(FieldInfo field, Layout layout)
        {
            var member = new Member(field, RoundUp(End, layout.Alignment), layout);
            Members.Add(member);
            End = member.Offset + layout.Size;
            Alignment = Math.Max(Alignment, layout.Alignment);
            HasBuffer |= layout.HasBuffer;
            HasCollection |= layout.HasCollection;
            return member;
        }

        /// <summary>Throws unless this runtime has put each field of the type where this says.</summary>
        public void Confirm<T>() where T : unmanaged
        {
            if (sizeof(T) == Size && Probe<T>(0, new List<FieldInfo>())) return;
            throw new SchemaException(
                $"`{Name}` is not laid out field after field. Remove [StructLayout] from it and the structs in it.");
        }

        // Sets the byte where a number should start, and sees whether reflection finds it there.
        private bool Probe<T>(int offset, List<FieldInfo> path) where T : unmanaged
        {
            if (Kind == LksType.Struct && Element == null || Members.Count > 0)
            {
                for (int index = Element == null ? 0 : Count - 1; index < Members.Count; index++)
                {
                    Member member = Members[index];
                    path.Add(member.Field);
                    if (!member.Layout.Probe<T>(offset + member.Offset, path)) return false;
                    path.RemoveAt(path.Count - 1);
                }
                return true;
            }
            T value = default;
            ((byte*)&value)[offset] = 1;
            object found = value;
            foreach (FieldInfo field in path) found = field.GetValue(found);
            if (HasBuffer) found = DeclaredFields(found.GetType())[0].GetValue(found);
            return Values.BitsOf(found) == 1;
        }

        // A collection's members are its length and then its arrays.
        private void FindColumns()
        {
            bool Is(Type marker) => marker.IsAssignableFrom(Type);
            Kind = Is(typeof(IFixedText)) ? LksType.Text : Is(typeof(IFixedList)) ? LksType.List
                : Is(typeof(IFixedSet)) ? LksType.Set : Is(typeof(IFixedMap)) ? LksType.Map : LksType.Optional;
            Type[] elements = Type.GetGenericArguments();
            for (int index = 1; index < Members.Count; index++)
            {
                Layout element = Kind == LksType.Text ? Of(typeof(byte), null) : Members[index].Layout;
                while (Kind != LksType.Text && element.Type != elements[index - 1]) element = element.Element;
                Columns.Add(new Member(Members[index].Field, Members[index].Offset, element));
            }
            (Count, HasCollection) = (Members[1].Layout.Size / Columns[0].Layout.Size, true);
        }

        private static Layout OfBuffer(FixedBufferAttribute buffer, string path)
        {
            Layout element = Of(buffer.ElementType, path);
            return new Layout(element.Name)
            {
                Element = element,
                Count = buffer.Length,
                End = element.Size * buffer.Length,
                Alignment = element.Alignment,
                HasBuffer = true,
            };
        }

        private static string RefusalOf(Type type)
        {
            if (type == typeof(float) || type == typeof(double) || type == typeof(decimal))
            {
                string name = type == typeof(float) ? "float" : type.Name.ToLowerInvariant();
                return $"is a {name}, which cannot be simulated alike on every machine. " +
                    "Use Fx, FxVec3 or FxQuat, or in INPUT an Axis or an Angle.";
            }
            if (!type.IsValueType || type.IsPointer || type == typeof(IntPtr) || type == typeof(UIntPtr))
            {
                return $"is a {type.Name}, and a reference or pointer cannot be saved or sent. " +
                    "Use an ObjectId, a PrefabId, an index, a FixedText or a FixedList.";
            }
            if (Nullable.GetUnderlyingType(type) is Type inner)
            {
                return $"is a nullable {inner.Name}, whose layout is the runtime's own. " +
                    $"Use an Optional<{inner.Name}>.";
            }
            if (type.IsEnum || type.IsPrimitive || type.IsLayoutSequential) return null;
            return $"is a {type.Name}, whose fields have no fixed order. Use a plain struct, without [StructLayout].";
        }

        private static int RoundUp(int offset, int alignment) => (offset + alignment - 1) / alignment * alignment;

        internal sealed class Member
        {
            public readonly FieldInfo Field;
            public readonly int Offset;
            public readonly Layout Layout;

            public Member(FieldInfo field, int offset, Layout layout)
            {
                Field = field;
                Offset = offset;
                Layout = layout;
            }
        }

        private static class Cache<T>
        {
            public static Layout Layout;
        }

#pragma warning disable 649 // Only its size is used.
        private struct AlignmentProbe
        {
            public byte Narrow;
            public long Wide;
        }
#pragma warning restore 649
    }
}
