using System;
using System.ComponentModel;

namespace Lockstride
{
    /// <summary>
    /// A value or none, for STATE, CONFIG, events, commands and signals. Unlike a nullable, its layout is the
    /// library's. The default is none.
    /// </summary>
    [Serializable]
    public struct Optional<T> : IOptional, IEquatable<Optional<T>> where T : unmanaged
    {
        /// <summary>Public only for Unity's serialiser.</summary>
        [EditorBrowsable(EditorBrowsableState.Never)] public int length;
        /// <inheritdoc cref="length"/>
        [EditorBrowsable(EditorBrowsableState.Never)] public T items;

        public Optional(in T value) => (length, items) = (1, value);

        public static Optional<T> None => default;

        public readonly bool HasValue => length != 0;

        /// <exception cref="InvalidOperationException">It is none.</exception>
        public readonly ref T Value
        {
            get
            {
                if (!HasValue) throw new InvalidOperationException($"The optional {typeof(T).Name} has no value.");
                return ref Items.Of<T, T>(items)[0];
            }
        }

        public static implicit operator Optional<T>(in T value) => new Optional<T>(value);

        public readonly T GetValueOrDefault(T fallback = default) => HasValue ? items : fallback;

        public readonly bool TryGetValue(out T value)
        {
            value = GetValueOrDefault();
            return HasValue;
        }

        public readonly bool Equals(Optional<T> other) => Items.Compare(this, other) == 0;
        public override readonly bool Equals(object other) => other is Optional<T> same && Equals(same);
        public override readonly int GetHashCode() => HasValue ? 1 : 0;
        public override readonly string ToString() => HasValue ? $"{items}" : "none";
    }
}
