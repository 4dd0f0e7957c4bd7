using System;

namespace Lockstride
{
    /// <summary>Marks the structs that a schema treats as arrays.</summary>
    internal interface IFixedArray { }

    internal static class FixedArray
    {
        public static int Check(int index, int length) =>
            (uint)index < length
                ? index : throw new IndexOutOfRangeException($"{index} is not from 0 to {length - 1}.");
    }

    /// <summary>An array that lies inside its struct, for STATE, INPUT, CONFIG and events.</summary>
    [Serializable]
    public struct FixedArray2<T> : IFixedArray where T : unmanaged
    {
        public T e0, e1;

        public readonly int Length => 2;

        public unsafe ref T this[int index]
        {
            get { fixed (T* items = &e0) return ref items[FixedArray.Check(index, Length)]; }
        }
    }

    /// <inheritdoc cref="FixedArray2{T}"/>
    [Serializable]
    public struct FixedArray3<T> : IFixedArray where T : unmanaged
    {
        public T e0, e1, e2;

        public readonly int Length => 3;

        public unsafe ref T this[int index]
        {
            get { fixed (T* items = &e0) return ref items[FixedArray.Check(index, Length)]; }
        }
    }

    /// <inheritdoc cref="FixedArray2{T}"/>
    [Serializable]
    public struct FixedArray4<T> : IFixedArray where T : unmanaged
    {
        public T e0, e1, e2, e3;

        public readonly int Length => 4;

        public unsafe ref T this[int index]
        {
            get { fixed (T* items = &e0) return ref items[FixedArray.Check(index, Length)]; }
        }
    }

    /// <inheritdoc cref="FixedArray2{T}"/>
    [Serializable]
    public struct FixedArray8<T> : IFixedArray where T : unmanaged
    {
        public T e0, e1, e2, e3, e4, e5, e6, e7;

        public readonly int Length => 8;

        public unsafe ref T this[int index]
        {
            get { fixed (T* items = &e0) return ref items[FixedArray.Check(index, Length)]; }
        }
    }

    /// <inheritdoc cref="FixedArray2{T}"/>
    [Serializable]
    public struct FixedArray16<T> : IFixedArray where T : unmanaged
    {
        public T e0, e1, e2, e3, e4, e5, e6, e7, e8, e9, e10, e11, e12, e13, e14, e15;

        public readonly int Length => 16;

        public unsafe ref T this[int index]
        {
            get { fixed (T* items = &e0) return ref items[FixedArray.Check(index, Length)]; }
        }
    }

    /// <inheritdoc cref="FixedArray2{T}"/>
    [Serializable]
    public struct FixedArray32<T> : IFixedArray where T : unmanaged
    {
        public T e0, e1, e2, e3, e4, e5, e6, e7, e8, e9, e10, e11, e12, e13, e14, e15,
            e16, e17, e18, e19, e20, e21, e22, e23, e24, e25, e26, e27, e28, e29, e30, e31;

        public readonly int Length => 32;

        public unsafe ref T this[int index]
        {
            get { fixed (T* items = &e0) return ref items[FixedArray.Check(index, Length)]; }
        }
    }

    /// <inheritdoc cref="FixedArray2{T}"/>
    [Serializable]
    public struct FixedArray64<T> : IFixedArray where T : unmanaged
    {
        public T e0, e1, e2, e3, e4, e5, e6, e7, e8, e9, e10, e11, e12, e13, e14, e15,
            e16, e17, e18, e19, e20, e21, e22, e23, e24, e25, e26, e27, e28, e29, e30, e31,
            e32, e33, e34, e35, e36, e37, e38, e39, e40, e41, e42, e43, e44, e45, e46, e47,
            e48, e49, e50, e51, e52, e53, e54, e55, e56, e57, e58, e59, e60, e61, e62, e63;

        public readonly int Length => 64;

        public unsafe ref T this[int index]
        {
            get { fixed (T* items = &e0) return ref items[FixedArray.Check(index, Length)]; }
        }
    }
}
