using System;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>
    /// Something that holds native memory. Objects keep what they need of each other, so they can be disposed in
    /// any order. One that is not disposed is freed when the garbage collector finds it.
    /// </summary>
    public abstract class NativeObject : IDisposable
    {
        private OwnedHandle handle;

        private protected NativeObject() { }

        public bool IsDisposed => handle.IsEnded;

        internal Handle Handle => handle;

        public virtual void Dispose() => handle.Free();

        internal static Handle HandleOf(NativeObject argument, string name) =>
            argument?.handle ?? throw new ArgumentNullException(name);

        private protected void Own(IntPtr pointer, Action<IntPtr> free) =>
            handle = new OwnedHandle(pointer, GetType().Name, free);

        /// <summary>A handle to a part of this object, which ends with it.</summary>
        private protected Handle Lend(IntPtr part) => handle.Lend(part);
    }
}
