using System;
using System.Collections;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>
    /// Marks the structs that a schema treats as collections. Each has a length, and then one array, or two if it is
    /// a map.
    /// </summary>
    internal interface IFixedCollection { }

    internal interface IFixedList : IFixedCollection { }

    internal interface IFixedSet : IFixedCollection { }

    internal interface IFixedMap : IFixedCollection { }

    internal interface IFixedText : IFixedCollection { }

    internal interface IOptional : IFixedCollection { }

    /// <summary>A collection had no room, and is unchanged. The message names its field, if that is in STATE.</summary>
    public sealed class CapacityException : LockstrideException
    {
        private CapacityException(string message) : base(Status.LimitReached, message) { }

        /// <summary><paramref name="length"/> is the collection's, and so is at its address.</summary>
        internal static unsafe CapacityException Of(ref int length, string noun, int capacity, string unit = "")
        {
            const int Longest = 4096;
            byte* name = stackalloc byte[Longest];
            uint written;
            fixed (int* member = &length)
            {
                Library.Require();
                if (Imports.lks_collection_name(member, name, Longest, &written, null) == Status.Ok)
                {
                    noun = $"`{Utf8.Decode(name)}`";
                }
            }
            return new CapacityException($"{noun} has no room: its capacity is {capacity}{unit}.");
        }
    }

    /// <summary>Goes through a copy of a collection, so the collection may change meanwhile. It makes no garbage.</summary>
    public struct FixedEnumerator<TCollection, T> : IEnumerator<T> where TCollection : struct, IReadOnlyList<T>
    {
        private TCollection items;
        private int index;

        internal FixedEnumerator(in TCollection items) => (this.items, index) = (items, -1);

        public T Current => items[index];
        object IEnumerator.Current => Current;

        public bool MoveNext() => ++index < items.Count;
        public void Reset() => index = -1;
        public void Dispose() { }
    }

    /// <summary>What lists, sets and maps of every capacity do. Each span is a whole array, to its capacity.</summary>
    internal static unsafe class Items
    {
        public static Span<T> Of<TArray, T>(in TArray array) where TArray : unmanaged where T : unmanaged
        {
            // The pointer becomes a tracked reference again while it is pinned.
            fixed (TArray* first = &array) return MemoryMarshal.CreateSpan(ref *(T*)first, sizeof(TArray) / sizeof(T));
        }

        /// <summary>The length is a public field, for Unity's serialiser, so it may hold anything.</summary>
        public static int Count(int length, int capacity) => (uint)length < capacity ? length : capacity;

        public static void Insert<T>(ref int length, Span<T> items, int index, T item, string noun)
        {
            int count = Count(length, items.Length);
            FixedArray.Check(index, count + 1);
            if (count == items.Length) throw CapacityException.Of(ref length, noun, count);
            Open(items, count, index, item);
            length = count + 1;
        }

        /// <summary>Moves what is from <paramref name="index"/> to <paramref name="count"/> up by one.</summary>
        public static void Open<T>(Span<T> items, int count, int index, T item)
        {
            items.Slice(index, count - index).CopyTo(items.Slice(index + 1));
            items[index] = item;
        }

        /// <summary>Gives the new length.</summary>
        public static int RemoveAt<T>(Span<T> items, int count, int index)
        {
            items.Slice(FixedArray.Check(index, count) + 1, count - index - 1).CopyTo(items.Slice(index));
            items[count - 1] = default;
            return count - 1;
        }

        public static int IndexOf<T>(Span<T> items, int count, in T item) where T : unmanaged
        {
            for (int index = 0; index < count; index++)
            {
                if (Compare(items[index], item) == 0) return index;
            }
            return -1;
        }

        /// <summary>The index of the key, or the complement of where it belongs.</summary>
        public static int Search<T>(Span<T> keys, int count, in T key) where T : unmanaged
        {
            int low = 0;
            for (int high = count; low < high;)
            {
                int middle = (low + high) / 2, order = Compare(keys[middle], key);
                if (order == 0) return middle;
                if (order < 0) low = middle + 1; else high = middle;
            }
            return ~low;
        }

        /// <summary>The library's order of keys. A type's own comparison has no say.</summary>
        public static int Compare<T>(in T a, in T b) where T : unmanaged
        {
            fixed (T* first = &a, second = &b)
            {
                return KeyOrder.Compare(
                    Layout.Of<T>(), new ReadOnlySpan<byte>(first, sizeof(T)), new ReadOnlySpan<byte>(second, sizeof(T)));
            }
        }

        public static string Describe<T>(IEnumerable<T> items, string brackets) =>
            $"{brackets[0]}{string.Join(", ", items)}{brackets[1]}";
    }
}
