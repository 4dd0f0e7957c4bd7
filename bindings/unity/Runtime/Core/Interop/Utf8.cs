using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Lockstride.Interop
{
    /// <summary>Strings as C has them.</summary>
    internal static unsafe class Utf8
    {
        public static byte[] Encode(string text)
        {
            if (text == null) return null;
            if (text.IndexOf('\0') >= 0) throw new ArgumentException("Text cannot hold a zero character.");
            return Encoding.UTF8.GetBytes(text + "\0");
        }

        public static string Decode(byte* text)
        {
            int length = 0;
            while (text[length] != 0) length++;
            return Encoding.UTF8.GetString(text, length);
        }

        /// <summary>Writes as many whole characters as fit, and the zero byte.</summary>
        public static void Write(string text, Span<byte> to)
        {
            byte[] bytes = Encoding.UTF8.GetBytes(text.Replace('\0', ' ') + "\0");
            int length = Math.Min(bytes.Length, to.Length) - 1;
            while ((bytes[length] & 0xC0) == 0x80) length--;
            bytes.AsSpan(0, length).CopyTo(to);
            to[length] = 0;
        }
    }

    /// <summary>Keeps what a C struct points to in place, until the call that reads it has returned.</summary>
    internal sealed unsafe class Pins : IDisposable
    {
        private readonly List<GCHandle> held = new List<GCHandle>();

        public byte* Bytes(byte[] bytes)
        {
            if (bytes == null) return null;
            GCHandle pin = GCHandle.Alloc(bytes, GCHandleType.Pinned);
            held.Add(pin);
            return (byte*)pin.AddrOfPinnedObject();
        }

        public byte* Text(string text) => Bytes(Utf8.Encode(text));

        public IntPtr Pointer(Handle handle)
        {
            held.Add(GCHandle.Alloc(handle));
            return Handle.PointerOf(handle);
        }

        public void Dispose() => held.ForEach(pin => pin.Free());
    }
}
