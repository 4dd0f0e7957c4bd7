using System;
using System.Collections.Generic;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>
    /// Keeps one view for each object that is drawn, and visits only those that have changed or have an UpdateView. Any
    /// callback may throw, replace the factory or dispose the session, so the loops go by index and look again
    /// after each.
    /// </summary>
    internal sealed class ViewBinder
    {
        public IViewFactory Factory;

        private readonly Session session;
        private readonly Dictionary<ulong, Binding> byObject = new Dictionary<ulong, Binding>();
        // All that are shown, and those of them that have an UpdateView. Both are in order of serial.
        private readonly List<Binding> bindings = new List<Binding>(), updated = new List<Binding>();
        private readonly List<Binding> spare = new List<Binding>();
        // The serials of those that this frame hides.
        private readonly List<ulong> leaving = new List<ulong>();
        // Hidden, and retained.
        private readonly List<Binding> parked = new List<Binding>();
        // Prefabs whose objects get new views in the next update.
        private readonly HashSet<ulong> outdated = new HashSet<ulong>();
        // Those that take a local player's input, in creation order, which is the same on every machine.
        private List<Binding> owned = new List<Binding>(), ownedBefore = new List<Binding>();
        private ulong frame, lastSerial;
        private TickTime? predictedTime;
        // The lists of changes are only of the last update. If one was missed, or views were hidden, all are visited.
        private int unseenUpdates;
        private bool isOutOfStep = true, isFullPass;

        public ViewBinder(Session session)
        {
            this.session = session;
        }

        public IView ViewOf(ObjectId id) => byObject.TryGetValue(id.raw, out Binding binding) ? binding.View : null;

        public Binding BindingOf(ObjectId id) => byObject.TryGetValue(id.raw, out Binding binding) ? binding : null;

        /// <summary>Keeps a view's scripts from being reused or destroyed, should it be hidden, until a release.</summary>
        public Binding Retain(Binding binding)
        {
            binding.Holds++;
            return binding;
        }

        public void Release(Binding binding)
        {
            if (--binding.Holds > 0 || !parked.Remove(binding)) return;
            Recycle(binding);
        }

        /// <summary>The player's first behaviour that has this callback for this INPUT type, or null.</summary>
        public SimBehaviour FindSampler(PlayerId player, uint input, Callback callback)
        {
            foreach (Binding binding in owned)
            {
                for (int slot = 0; binding.Shown.Owner == player && slot < binding.Kinds.Count; slot++)
                {
                    BehaviourKind kind = binding.Kinds[slot];
                    if (kind.Input?.Id == input && kind.Overrides(callback)) return binding.Behaviours[slot];
                }
            }
            return null;
        }

        /// <summary>Has the next update ask the factory again for the views of a prefab's objects.</summary>
        public void ShowAgain(PrefabId prefab) => outdated.Add(prefab.raw);

        public void NoteUpdate() => isOutOfStep |= ++unseenUpdates > 1;

        /// <summary>A binding's object as it is drawn now. A still object is not placed, but its time runs on.</summary>
        public Shown Present(Binding binding)
        {
            Shown shown = binding.Shown;
            if (binding.Frame == frame) return shown;
            if (session.View.TryPeek(shown.Id, out Shown now)) return now;
            // It has just disappeared, or the session is busy.
            if (binding.Frame + 1 < frame) shown.Time = predictedTime ?? shown.Time;
            return shown;
        }

        public void ShowAndPlace()
        {
            IViewFactory factory = Factory;
            unseenUpdates = 0;
            if (factory == null) return;
            (frame, predictedTime) = (frame + 1, session.View.PredictedTime);
            if (outdated.Count > 0) HideOutdated();
            (isFullPass, isOutOfStep) = (isOutOfStep, false);
            (owned, ownedBefore) = (ownedBefore, owned);
            owned.Clear();
            foreach (ref readonly Shown shown in isFullPass ? session.View.Shown : session.View.Changed)
            {
                if (session.IsDisposed || Factory != factory) return;
                bool isNew = !byObject.TryGetValue(shown.Id.raw, out Binding binding);
                if (isNew) binding = Add(shown.Id);
                (binding.Shown, binding.Frame) = (shown, frame);
                try
                {
                    if (isNew) Attach(binding, factory);
                    binding.View?.Place(shown);
                }
                catch (Exception cause)
                {
                    session.Report($"The view of object {shown.Id}", cause);
                }
                if (shown.IsOwner && binding.TakesInput) owned.Add(binding);
                if (isNew) Run(binding, Callback.OnShown);
            }
            // An object whose INPUT has no fields can be still.
            foreach (Binding binding in ownedBefore)
            {
                if (binding.TakesInput && binding.Frame != frame) owned.Add(binding);
            }
        }

        /// <summary>The last to have been shown goes first, and so a child before its parent.</summary>
        public void HideMissing()
        {
            if (bindings.Count == 0) return;
            leaving.Clear();
            if (isFullPass)
            {
                foreach (Binding binding in bindings)
                {
                    if (binding.Frame != frame) leaving.Add(binding.Serial);
                }
            }
            else
            {
                foreach (ref readonly Shown gone in session.View.Disappeared)
                {
                    if (byObject.TryGetValue(gone.Id.raw, out Binding binding)) leaving.Add(binding.Serial);
                }
                leaving.Sort();
            }
            for (int next = leaving.Count - 1; next >= 0; next--)
            {
                int index = IndexOf(bindings, leaving[next]);
                if (index >= 0) Hide(index);
            }
        }

        public void HideAll()
        {
            isOutOfStep = true;
            owned.Clear();
            while (bindings.Count > 0) Hide(bindings.Count - 1);
            for (int index = 0; index < parked.Count; index++) GiveBack(parked[index]);
        }

        public void UpdateViews()
        {
            for (int index = 0; index < updated.Count; index++) Run(updated[index], Callback.UpdateView);
        }

        /// <summary>A binary search, which gives -1 if there is none.</summary>
        private static int IndexOf(List<Binding> list, ulong serial)
        {
            for (int low = 0, high = list.Count; low < high;)
            {
                int middle = (low + high) / 2;
                if (list[middle].Serial == serial) return middle;
                if (list[middle].Serial < serial) low = middle + 1;
                else high = middle;
            }
            return -1;
        }

        private void HideOutdated()
        {
            for (int index = bindings.Count - 1; index >= 0; index = Math.Min(index, bindings.Count) - 1)
            {
                if (outdated.Contains(bindings[index].Shown.Prefab.raw)) Hide(index);
            }
            outdated.Clear();
            isOutOfStep = true;
        }

        private Binding Add(ObjectId id)
        {
            Binding binding = spare.Count > 0 ? spare[spare.Count - 1] : new Binding();
            if (spare.Count > 0) spare.RemoveAt(spare.Count - 1);
            binding.Serial = ++lastSerial;
            bindings.Add(binding);
            byObject.Add(id.raw, binding);
            return binding;
        }

        private void Attach(Binding binding, IViewFactory factory)
        {
            binding.Factory = factory;
            binding.View = factory.Show(binding.Shown);
            for (int slot = 0; slot < binding.View?.Behaviours.Count; slot++)
            {
                SimBehaviour behaviour = binding.View.Behaviours[slot];
                BehaviourKind kind = KindOf(behaviour, binding.Shown.Prefab);
                binding.Kinds.Add(kind);
                binding.Behaviours.Add(behaviour);
                (behaviour.Session, behaviour.Binding, behaviour.ShownKind) = (session, binding, kind.Id);
                binding.TakesInput |= kind.Input != null;
                // The factory may have hidden every view, this one included.
                bool isWanted = kind.Overrides(Callback.UpdateView) && IndexOf(bindings, binding.Serial) >= 0;
                if (isWanted && IndexOf(updated, binding.Serial) < 0) updated.Add(binding);
            }
        }

        private BehaviourKind KindOf(SimBehaviour behaviour, PrefabId prefab)
        {
            foreach (BehaviourKind kind in session.Game.KindsByPrefab[prefab.raw])
            {
                if (kind.Script == behaviour.Script.GetType()) return kind;
            }
            throw new InvalidOperationException($"It has a {behaviour.Name}, and the object's prefab has none.");
        }

        private void Hide(int index)
        {
            Binding binding = bindings[index];
            bindings.RemoveAt(index);
            if (IndexOf(updated, binding.Serial) is int place and >= 0) updated.RemoveAt(place);
            byObject.Remove(binding.Shown.Id.raw);
            Run(binding, Callback.OnHidden);
            foreach (SimBehaviour behaviour in binding.Behaviours)
            {
                (behaviour.Session, behaviour.Binding) = (null, null);
            }
            binding.Kinds.Clear();
            binding.TakesInput = false;
            if (binding.Holds == 0)
            {
                Recycle(binding);
                return;
            }
            parked.Add(binding);
            if (!(binding.Factory is IParkingFactory parking && parking.TryPark(binding.View))) GiveBack(binding);
        }

        private void Recycle(Binding binding)
        {
            binding.Behaviours.Clear();
            spare.Add(binding);
            GiveBack(binding);
        }

        private void GiveBack(Binding binding)
        {
            IView view = binding.View;
            binding.View = null;
            try
            {
                if (view != null) binding.Factory.Hide(view);
            }
            catch (Exception cause)
            {
                session.Report("IViewFactory.Hide", cause);
            }
        }

        private void Run(Binding binding, Callback callback)
        {
            for (int slot = 0; slot < binding.Kinds.Count; slot++)
            {
                BehaviourKind kind = binding.Kinds[slot];
                try
                {
                    if (callback != Callback.UpdateView) binding.Behaviours[slot].RunLife(callback);
                    else if (kind.Overrides(callback)) binding.Behaviours[slot].RunView();
                }
                catch (Exception cause)
                {
                    session.Report($"{kind.Name}.{callback}", cause);
                }
            }
        }

        internal sealed class Binding
        {
            public readonly List<SimBehaviour> Behaviours = new List<SimBehaviour>();
            public readonly List<BehaviourKind> Kinds = new List<BehaviourKind>();
            public IViewFactory Factory;
            public IView View;
            /// <summary>As it was last placed, which was on <see cref="Frame"/>.</summary>
            public Shown Shown;
            public ulong Frame;
            /// <summary>Rises with each that is shown.</summary>
            public ulong Serial;
            public bool TakesInput;
            public int Holds;

            public bool IsListeningTo(EventKind kind)
            {
                foreach (SimBehaviour behaviour in Behaviours)
                {
                    if (kind.Route.IsHeardBy(behaviour.Script)) return true;
                }
                return false;
            }
        }
    }
}
