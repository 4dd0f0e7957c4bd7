using System;
using System.Globalization;
using System.Text;

namespace Lockstride
{
    /// <summary>What text of every capacity does. Each span is the whole array, to its capacity.</summary>
    internal static class TextBytes
    {
        /// <summary>Replaces what follows the first <paramref name="start"/> bytes, if there is room.</summary>
        public static bool TryWrite(ref int length, Span<byte> bytes, int start, ReadOnlySpan<char> text)
        {
            if (Fitting(text, bytes.Length - start) < text.Length) return false;
            length = start + (text.IsEmpty ? 0 : Encoding.UTF8.GetBytes(text, bytes.Slice(start)));
            bytes.Slice(length).Clear();
            return true;
        }

        public static void Write(ref int length, Span<byte> bytes, int start, ReadOnlySpan<char> text)
        {
            if (!TryWrite(ref length, bytes, start, text)) throw NoRoom(ref length, bytes);
        }

        public static void Write(ref int length, Span<byte> bytes, int start, long number)
        {
            Span<char> digits = stackalloc char[20];
            number.TryFormat(digits, out int count, default, CultureInfo.InvariantCulture);
            Write(ref length, bytes, start, digits.Slice(0, count));
        }

        public static void Write(ref int length, Span<byte> bytes, int start, ReadOnlySpan<byte> utf8)
        {
            if (!utf8.TryCopyTo(bytes.Slice(start))) throw NoRoom(ref length, bytes);
            length = start + utf8.Length;
            bytes.Slice(length).Clear();
        }

        /// <summary>How many chars from the start of the text are whole characters that fit in so many bytes.</summary>
        public static int Fitting(ReadOnlySpan<char> text, int room)
        {
            int index = 0;
            while (index < text.Length)
            {
                char first = text[index];
                bool isPair = index + 1 < text.Length && char.IsSurrogatePair(first, text[index + 1]);
                // Half of a pair becomes U+FFFD, which takes 3.
                room -= isPair ? 4 : first < 0x80 ? 1 : first < 0x800 ? 2 : 3;
                if (room < 0) break;
                index += isPair ? 2 : 1;
            }
            return index;
        }

        /// <summary>FNV-1a, which unlike a string's hash is the same on every machine.</summary>
        public static int Hash(ReadOnlySpan<byte> bytes)
        {
            uint hash = 0x811C9DC5;
            foreach (byte each in bytes) hash = unchecked((hash ^ each) * 0x01000193);
            return unchecked((int)hash);
        }

        private static Exception NoRoom(ref int length, Span<byte> bytes) =>
            CapacityException.Of(ref length, "The text", bytes.Length, " bytes of UTF-8");
    }
}
