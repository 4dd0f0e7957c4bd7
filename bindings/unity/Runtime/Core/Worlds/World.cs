using System;
using System.Collections.Generic;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>
    /// A simulation that its caller steps, as in a test or under another rollback library. Most games use a
    /// <see cref="Session"/> instead.
    /// </summary>
    public sealed unsafe class World : NativeObject
    {
        private LksEvent[] events;
        private EventBatch idleBatch;
        private Notice[] failures;
        private CaughtExceptions caught;

        /// <summary>
        /// Runs tick 0, which creates the first level's placements. All random streams derive from the seed.
        /// </summary>
        public World(Game game, ulong seed = 0)
        {
            using ThreadContext.Scope scope = ThreadContext.Enter(game);
            IntPtr world;
            bool isMade = Api.lks_world_new(HandleOf(game, nameof(game)), seed, &world, Status.CallbackFailed);
            if (isMade) Adopt(world, game);
            scope.Finish(isMade);
        }

        /// <summary>A world that goes on from a snapshot.</summary>
        public World(Snapshot snapshot)
        {
            IntPtr world;
            Api.lks_world_from_snapshot(HandleOf(snapshot, nameof(snapshot)), &world);
            Adopt(world, snapshot.State.Game);
        }

        /// <summary>The latest tick that succeeded.</summary>
        public StateReader State { get; private set; }

        /// <summary>That tick's space, for queries such as a camera's.</summary>
        public CollisionSpace Space { get; private set; }

        /// <summary>Simulates one tick.</summary>
        /// <exception cref="CallbackException">A callback threw. The world stays at the tick before.</exception>
        public void Step(TickInput input)
        {
            using ThreadContext.Scope scope = ThreadContext.Enter(State.Game);
            scope.Finish(Api.lks_world_step(Handle, HandleOf(input, nameof(input)), Status.CallbackFailed));
        }

        /// <summary>Simulates one tick, with a choice of what a callback that throws does.</summary>
        public void Step(TickInput input, OnFailure onFailure)
        {
            using ThreadContext.Scope scope = ThreadContext.Enter(State.Game);
            bool isDone =
                Api.lks_world_step_with(Handle, HandleOf(input, nameof(input)), onFailure, Status.CallbackFailed);
            caught = scope.Caught;
            scope.Finish(isDone);
        }

        /// <summary>Fills the list with what the last step skipped. Like failures are folded together.</summary>
        public int GetFailures(List<CallbackException> list)
        {
            uint count = 0;
            for (bool fits = false; !fits;)
            {
                fixed (Notice* first = Buffers.Reserve(ref failures, count))
                {
                    fits = Api.lks_world_failures(Handle, first, (uint)failures.Length, &count, Status.ShortBuffer);
                }
            }
            list.Clear();
            for (int index = 0; index < count; index++)
            {
                list.Add(new CallbackException(failures[index], caught?.Find(failures[index].Text, out _)));
            }
            return list.Count;
        }

        /// <summary>Goes to the state in a snapshot, which may come from another world of the same game.</summary>
        public void Restore(Snapshot snapshot) => Api.lks_world_restore(Handle, HandleOf(snapshot, nameof(snapshot)));

        /// <summary>Tells the listener of each event of this type that the last step raised.</summary>
        public void ForEachEvent<TEvent>(EventListener<TEvent> listener) where TEvent : unmanaged
        {
            uint kind = State.Game.EventOf(typeof(TEvent)).Id;
            // A listener may call this again.
            EventBatch batch = idleBatch ?? new EventBatch();
            idleBatch = null;
            Fill(batch);
            for (int index = 0; index < batch.Count; index++)
            {
                if (batch.Deliveries[index].Event.Kind != kind) continue;
                fixed (ulong* payload = &batch.PayloadOf(index))
                {
                    listener(in *(TEvent*)payload, new EventInfo(batch.Deliveries[index]));
                }
            }
            idleBatch = batch;
        }

        private void Adopt(IntPtr world, Game game)
        {
            Own(world, pointer => Api.lks_world_free(pointer));
            State = new StateReader(Lend(Api.lks_world_reader(Handle)), game);
            Space = new CollisionSpace(Lend(Api.lks_world_space(Handle)));
        }

        private void Fill(EventBatch batch)
        {
            uint count = 0;
            for (bool fits = false; !fits;)
            {
                fixed (LksEvent* first = Buffers.Reserve(ref events, count))
                {
                    fits = Api.lks_world_events(Handle, first, (uint)events.Length, &count, Status.ShortBuffer);
                }
            }
            Buffers.Reserve(ref batch.Deliveries, batch.Count = count);
            for (int index = 0; index < count; index++)
            {
                batch.Deliveries[index] =
                    new LksDelivery { Event = events[index], Status = EventStatus.Confirmed, IsFirst = true };
            }
            batch.Detach();
            GC.KeepAlive(this);
        }
    }
}
