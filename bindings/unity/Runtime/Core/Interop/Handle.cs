using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Lockstride.Interop
{
    /// <summary>A native pointer that becomes zero when it stops being valid.</summary>
    internal unsafe class Handle
    {
        public IntPtr Pointer;

        /// <summary>
        /// How many callbacks pass before what one was given is given to another. Nothing may be allocated for a
        /// callback, so they take turns, and one that is used out of its turn is never given again. It is prime, so as
        /// not to fall in step with a tick's callbacks.
        /// </summary>
        public const int Turns = 127;

        private bool wasKept;

        // Also keeps the owner from being finalized while a part of it is in use.
        private readonly OwnedHandle owner;

        /// <summary>A handle to what a callback is given, or to a part of an owner.</summary>
        public Handle(OwnedHandle owner = null)
        {
            this.owner = owner;
        }

        // Mono would call IntPtr's own operators.
        public bool IsEnded => (void*)Pointer == null;

        /// <summary>Whether a callback may be given it: none has it now, or is known to have kept it.</summary>
        public bool IsFree => IsEnded && !wasKept;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static IntPtr PointerOf(Handle handle)
        {
            if (handle == null) return IntPtr.Zero;
            IntPtr pointer = handle.Pointer;
            return (void*)pointer != null ? pointer : throw handle.Ended();
        }

        public virtual Exception Ended()
        {
            wasKept = true;
            return owner?.Ended() ?? Failures.OutsideCallback();
        }
    }

    internal sealed class OwnedHandle : Handle
    {
        private readonly string name;
        private readonly Action<IntPtr> free;
        private List<Handle> parts;

        public OwnedHandle(IntPtr pointer, string name, Action<IntPtr> free)
        {
            Pointer = pointer;
            this.name = name;
            this.free = free;
        }

        ~OwnedHandle() => Free();

        public Handle Lend(IntPtr pointer)
        {
            var part = new Handle(this) { Pointer = pointer };
            (parts ??= new List<Handle>()).Add(part);
            return part;
        }

        public void Free()
        {
            IntPtr pointer = Interlocked.Exchange(ref Pointer, IntPtr.Zero);
            if (pointer == IntPtr.Zero) return;
            try
            {
                free(pointer);
            }
            catch (LockstrideException busy)
            {
                Pointer = pointer;
                throw new InvalidOperationException(
                    $"This {name} is in use. Dispose it after the call that runs this callback has returned.", busy);
            }
            parts?.ForEach(part => part.Pointer = IntPtr.Zero);
            GC.SuppressFinalize(this);
        }

        public override Exception Ended() =>
            new ObjectDisposedException(name, $"This {name} has been disposed. Make a new one, or dispose it later.");
    }
}
