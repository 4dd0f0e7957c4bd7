using System;
using System.Globalization;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>Moves boxed values to and from memory by their layout. It is for start-up, not for ticks.</summary>
    internal static unsafe class Values
    {
        public static int SizeOf(Type primitive) => Type.GetTypeCode(primitive) switch
        {
            TypeCode.Boolean or TypeCode.Byte or TypeCode.SByte => 1,
            TypeCode.Char or TypeCode.Int16 or TypeCode.UInt16 => 2,
            TypeCode.Int32 or TypeCode.UInt32 => 4,
            _ => 8,
        };

        /// <summary>The bits of an integer, a bool or an enum.</summary>
        public static ulong BitsOf(object value) => Type.GetTypeCode(value.GetType()) == TypeCode.UInt64
            ? Convert.ToUInt64(value, CultureInfo.InvariantCulture)
            : (ulong)Convert.ToInt64(value, CultureInfo.InvariantCulture);

        public static void Write(Layout layout, object value, byte* to)
        {
            foreach (Layout.Member member in layout.Members)
            {
                Write(member.Layout, member.Field.GetValue(value), to + member.Offset);
            }
            if (!layout.IsNumber) return;
            ulong bits = BitsOf(value);
            Buffer.MemoryCopy(&bits, to, layout.Size, layout.Size);
        }

        /// <summary>Reads a value, passing each object id in it through <paramref name="resolve"/>.</summary>
        public static object Read(Layout layout, byte* from, Func<ObjectId, ObjectId> resolve)
        {
            if (layout.Kind == LksType.Object) return resolve(*(ObjectId*)from);
            if (layout.IsNumber)
            {
                object number = ReadNumber(Type.GetTypeCode(layout.Type), from);
                return layout.Type.IsEnum ? Enum.ToObject(layout.Type, number) : number;
            }
            object value = Activator.CreateInstance(layout.Type);
            foreach (Layout.Member member in layout.Members)
            {
                member.Field.SetValue(value, Read(member.Layout, from + member.Offset, resolve));
            }
            return value;
        }

        /// <summary>Folds a value's numbers into a digest that is the same on every machine.</summary>
        public static ulong Fold(ulong digest, Layout layout, object value)
        {
            foreach (Layout.Member member in layout.Members)
            {
                digest = Fold(digest, member.Layout, member.Field.GetValue(value));
            }
            return layout.IsNumber ? Rng.FromStream(digest, BitsOf(value)).state : digest;
        }

        private static object ReadNumber(TypeCode code, byte* from) => code switch
        {
            TypeCode.Boolean => *from != 0,
            TypeCode.Byte => *from,
            TypeCode.SByte => *(sbyte*)from,
            TypeCode.Char => *(char*)from,
            TypeCode.Int16 => *(short*)from,
            TypeCode.UInt16 => *(ushort*)from,
            TypeCode.Int32 => *(int*)from,
            TypeCode.UInt32 => *(uint*)from,
            TypeCode.Int64 => *(long*)from,
            _ => (object)*(ulong*)from,
        };
    }
}
