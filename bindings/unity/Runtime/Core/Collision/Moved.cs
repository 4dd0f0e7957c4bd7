using System;
using System.Runtime.CompilerServices;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>The outcome of a move.</summary>
    public readonly unsafe ref struct Moved
    {
        // Either the head in which the move was requested, or what a finished move reported.
        private readonly SimHead* head;
        private readonly LksMoved* report;
        private readonly ulong serial;
        private readonly FxVec3 displacement;
        private readonly MoveFlags flags;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal Moved(SimHead* head)
        {
            this.head = head;
            report = null;
            serial = 0;
            displacement = default;
            flags = default;
        }

        internal Moved(LksMoved* report, ulong serial)
        {
            head = null;
            this.report = report;
            this.serial = serial;
            displacement = report->Displacement;
            flags = report->Flags;
        }

        /// <summary>How far the character really went.</summary>
        public FxVec3 Displacement => head == null ? displacement : SimHead.OutcomeOf(head)->Displacement;

        /// <summary>What it met.</summary>
        public MoveFlags Flags => head == null ? flags : SimHead.OutcomeOf(head)->Flags;

        /// <summary>The walls, ceilings and ground that it met. They outlast 63 more moves on this thread.</summary>
        /// <exception cref="InvalidOperationException">There have been more.</exception>
        public ReadOnlySpan<Hit> Hits
        {
            get
            {
                if (report != null && ThreadContext.Current.Moves - serial >= ThreadContext.KeptMoves)
                {
                    throw new InvalidOperationException("Later moves have replaced these hits. Copy them sooner.");
                }
                LksMoved* moved = head == null ? report : SimHead.OutcomeOf(head);
                return moved == null ? default : new ReadOnlySpan<Hit>(&moved->Hits0, (int)moved->HitCount);
            }
        }
    }
}
