using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Lockstride.Interop
{
    /// <summary>
    /// What one thread's calls and callbacks share. Callbacks run only on the thread of the call that causes them,
    /// so their user pointer is just an index into the running game.
    /// </summary>
    internal sealed unsafe class ThreadContext
    {
        /// <summary>How many moves' hits are kept. A loop over one move's 16 may make several moves for each.</summary>
        public const int KeptMoves = 64;

        public readonly LksError* Error;
        /// <summary>Follows whichever callback is running, so no script is given it.</summary>
        public readonly Sim Sim = new Sim(new CollisionSpace(new Handle()));

        /// <summary>The session whose update is running, if any.</summary>
        public Session Session;
        /// <summary>How many moves have reported.</summary>
        public ulong Moves;
        public BodyContact[] Contacts;
        public JointId[] Joints;
        public BodyContactPoint[] ContactPoints;
        public DebugLine[] Lines;
        public Hit[] Hits;
        public Hitbox[] Hitboxes;
        public ObjectId[] Ids;
        public ulong[] Words;

        [ThreadStatic] private static ThreadContext current;

        // Where moves report, in turn. A report is too large to clear on the stack for each one.
        private readonly LksMoved* reports;
        private readonly SimHead** runningHead = (SimHead**)Imports.lks_private_running_head();
        private readonly Sim[] sims = new Sim[Handle.Turns];
        private int turn;

        // Exceptions wait here until the native frames have returned: the simulation's, and the first of the others.
        private CaughtExceptions caught;
        private CallbackException pending;

        private ThreadContext()
        {
            Error = (LksError*)Marshal.AllocHGlobal(sizeof(LksError));
            reports = (LksMoved*)Marshal.AllocHGlobal(KeptMoves * sizeof(LksMoved));
            for (int index = 0; index < sims.Length; index++) sims[index] = Sim.NewTwin();
        }

        ~ThreadContext()
        {
            Marshal.FreeHGlobal((IntPtr)Error);
            Marshal.FreeHGlobal((IntPtr)reports);
        }

        public static ThreadContext Current
        {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => current ?? Start();
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public LksMoved* NextReport() => reports + ++Moves % KeptMoves;

        /// <summary>Gives the sim for the callback that the library has just called.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Sim BeginCallback()
        {
            if (++turn == Handle.Turns) turn = 0;
            Sim lent = sims[turn];
            if (!lent.Handle.IsFree) lent = sims[turn] = Sim.NewTwin();
            Sim.Begin(*runningHead, lent);
            Sim.Game.Guard?.BeginSimulating();
            return lent;
        }

        /// <summary>False if the status is the tolerated one. Otherwise it throws.</summary>
        public bool Tolerate(Status status, Status tolerated)
        {
            if (status == tolerated) return false;
            string message = Utf8.Decode(Error->Message), name = Utf8.Decode(Api.lks_status_name(status));
            throw new LockstrideException(status, $"{message} ({name})");
        }

        /// <summary>Keeps a simulation callback's exception, and gives the status to return. It never throws.</summary>
        public Status Fail(string callback, Exception cause, IntPtr sim)
        {
            try
            {
                string text = CallbackException.Describe(callback, cause);
                (caught ??= new CaughtExceptions()).Add(callback, text, cause);
                return Api.lks_sim_fail(sim, text);
            }
            catch (Exception)
            {
                // The exception's own Message threw. The status alone still undoes the callback.
                return Status.CallbackFailed;
            }
        }

        /// <summary>The same for a callback outside the simulation.</summary>
        public Status Fail(string callback, Exception cause, string consequence)
        {
            try
            {
                pending ??= new CallbackException(callback, cause, consequence);
                Api.lks_callback_fail(CallbackException.Describe(callback, cause));
            }
            catch (Exception)
            {
                // As above.
            }
            return Status.CallbackFailed;
        }

        /// <summary>Must surround every call that can run callbacks.</summary>
        public static Scope Enter(Game game, Session session = null) => new Scope(Current, game, session);

        private static ThreadContext Start()
        {
            Library.Require();
            return current = new ThreadContext();
        }

        /// <summary>Puts back what it found, since a callback may step another world.</summary>
        public readonly struct Scope : IDisposable
        {
            private readonly ThreadContext thread;
            private readonly Sim.Frame outerFrame;
            private readonly Session outerSession;
            private readonly CallbackException outerFailure;
            private readonly CaughtExceptions outerCaught;

            public Scope(ThreadContext thread, Game game, Session session)
            {
                this.thread = thread;
                outerFrame = thread.Sim.Swap(new Sim.Frame { Game = game });
                (outerSession, thread.Session) = (thread.Session, session);
                (outerFailure, thread.pending) = (thread.pending, null);
                (outerCaught, thread.caught) = (thread.caught, null);
            }

            /// <summary>What the simulation's callbacks have thrown, or null.</summary>
            public CaughtExceptions Caught => thread.caught;

            /// <summary>What to throw after a call that tolerated <see cref="Status.CallbackFailed"/>.</summary>
            public LockstrideException FailureOf(bool hasSucceeded)
            {
                if (hasSucceeded) return (LockstrideException)thread.pending ?? thread.Sim.Game.Guard?.FindChange();
                string report = Utf8.Decode(thread.Error->Message);
                Exception cause = thread.caught?.Find(report, out _);
                if (cause != null) return new CallbackException(report, "The tick was undone.", cause);
                return thread.pending ?? new LockstrideException(Status.CallbackFailed, report);
            }

            public void Finish(bool hasSucceeded)
            {
                if (FailureOf(hasSucceeded) is LockstrideException failure) throw failure;
            }

            public void Dispose()
            {
                thread.Sim.Swap(outerFrame).Game?.Guard?.EndSimulating();
                thread.Session = outerSession;
                (thread.pending, thread.caught) = (outerFailure, outerCaught);
            }
        }
    }
}
