using System;
using System.Runtime.CompilerServices;

// The library writes fields that C# never does.
#pragma warning disable 649

namespace Lockstride.Interop
{
    /// <summary>
    /// The start of a callback's context, as in ffi/src/head.rs. A native call costs Mono more than most of what it
    /// does, so the commonest questions need none, and nor does an object's first move.
    /// </summary>
    internal unsafe struct SimHead
    {
        public const uint KnowsGround = 1, IsGrounded = 2, CanMove = 4, CanStep = 8;
        public const uint Move = 1, Step = 2, StepAndJump = 3;

        public ObjectId Id;
        public Fx Delta;
        public uint Facts;
        private uint request;
        private FxVec3 vector;
        private LksMoved* moved;
        public IntPtr Pointer;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public bool Has(ObjectId id, uint fact) => (Facts & fact) != 0 && Id.raw == id.raw;

        /// <summary>
        /// Leaves a move for the library to make before the sim is next used, or when the callback returns. There is
        /// room for one outcome, so a callback can do this once.
        /// </summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Request(uint kind, in FxVec3 wanted)
        {
            Facts = 0;
            request = kind;
            vector.x.raw = wanted.x.raw;
            vector.y.raw = wanted.y.raw;
            vector.z.raw = wanted.z.raw;
        }

        /// <summary>The outcome of the requested move, which is made now if it has not been.</summary>
        public static LksMoved* OutcomeOf(SimHead* head)
        {
            if (head->request != 0) Api.lks_sim_id(head->Pointer);
            return head->moved;
        }
    }
}
