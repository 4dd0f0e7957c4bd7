using System;
using System.Collections.Generic;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>Takes an update's events to views and listeners.</summary>
    internal sealed unsafe class EventDispatcher
    {
        private readonly Session session;
        private readonly List<Subscription> subscriptions = new List<Subscription>();
        private readonly EventBatch all = new EventBatch(), verified = new EventBatch();
        // By serial, each prediction that is not settled, with the view that heard it or null.
        private readonly Dictionary<ulong, ViewBinder.Binding> pending = new Dictionary<ulong, ViewBinder.Binding>();

        public EventDispatcher(Session session)
        {
            this.session = session;
        }

        public bool HasPending => pending.Count > 0;

        public IDisposable Add(EventKind kind, Delegate listener, bool verifiedOnly)
        {
            EventBatch batch = verifiedOnly ? verified : all;
            subscriptions.Add(new Subscription { Kind = kind, Listener = listener, Batch = batch });
            return subscriptions[subscriptions.Count - 1];
        }

        public void Collect()
        {
            if (session.Game.Events.Length == 0) return;
            subscriptions.RemoveAll(subscription => subscription.Listener == null);
            Collect(all);
            Collect(verified);
        }

        public void Deliver()
        {
            Deliver(all);
            Deliver(verified);
        }

        private void Collect(EventBatch batch)
        {
            uint count = 0;
            for (bool fits = false; !fits;)
            {
                fixed (LksDelivery* first = Buffers.Reserve(ref batch.Deliveries, count))
                {
                    uint capacity = (uint)batch.Deliveries.Length;
                    fits = batch == all
                        ? Api.lks_session_events(session.Handle, first, capacity, &count, Status.ShortBuffer)
                        : Api.lks_session_verified_events(session.Handle, first, capacity, &count, Status.ShortBuffer);
                }
            }
            batch.Count = count;
            batch.Detach();
        }

        private void Deliver(EventBatch batch)
        {
            for (int index = 0; index < batch.Count; index++)
            {
                EventKind kind = session.Game.Events[batch.Deliveries[index].Event.Kind - 1];
                var info = new EventInfo(batch.Deliveries[index]);
                fixed (ulong* payload = &batch.PayloadOf(index))
                {
                    if (batch == all) ToView(kind, payload, info);
                    ToListeners(batch, kind, payload, info);
                }
            }
        }

        private void ToView(EventKind kind, void* payload, in EventInfo info)
        {
            ViewBinder binder = session.View.Binder;
            ViewBinder.Binding shown = binder.BindingOf(info.Object);
            if (info.Status == EventStatus.Predicted)
            {
                bool isHeard = shown != null && shown.IsListeningTo(kind);
                pending[info.Serial] = isHeard ? binder.Retain(shown) : null;
                ToScripts(shown, kind, payload, info);
                return;
            }
            // Only the view that believed it has anything to undo, and it may have been hidden since.
            pending.Remove(info.Serial, out ViewBinder.Binding believer);
            ToScripts(info.Status == EventStatus.Cancelled ? believer : shown, kind, payload, info);
            if (believer != null) binder.Release(believer);
        }

        private void ToScripts(ViewBinder.Binding binding, EventKind kind, void* payload, in EventInfo info)
        {
            for (int index = 0; index < binding?.Behaviours.Count && !session.IsDisposed; index++)
            {
                SimBehaviour behaviour = binding.Behaviours[index];
                try
                {
                    kind.Route.ToScript(behaviour.Script, payload, info);
                }
                catch (Exception cause)
                {
                    session.Report($"{behaviour.Name}.OnEvent", cause);
                }
            }
        }

        private void ToListeners(EventBatch batch, EventKind kind, void* payload, in EventInfo info)
        {
            // A listener may add listeners, which start with the next event, or dispose the session.
            for (int index = 0, count = subscriptions.Count; index < count && !session.IsDisposed; index++)
            {
                Subscription subscription = subscriptions[index];
                if (subscription.Kind != kind || subscription.Batch != batch || subscription.Listener == null) continue;
                try
                {
                    kind.Route.ToListener(subscription.Listener, payload, info);
                }
                catch (Exception cause)
                {
                    session.Report($"A listener to {kind.Type.Name}", cause);
                }
            }
        }

        private sealed class Subscription : IDisposable
        {
            public EventKind Kind;
            public Delegate Listener;
            public EventBatch Batch;

            public void Dispose() => Listener = null;
        }
    }
}
