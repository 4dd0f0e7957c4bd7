using System;
using System.Collections.Generic;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>
    /// Keeps one view for each object that is drawn. Any callback may throw, replace the factory or dispose the
    /// session, so the loops go by index and look again after each.
    /// </summary>
    internal sealed class ViewBinder
    {
        public IViewFactory Factory;

        private readonly Session session;
        private readonly Dictionary<ulong, Binding> byObject = new Dictionary<ulong, Binding>();
        private readonly List<Binding> bindings = new List<Binding>(), spare = new List<Binding>();
        // In creation order, which is the same on every machine.
        private readonly List<Binding> owned = new List<Binding>();
        // Hidden, and retained.
        private readonly List<Binding> parked = new List<Binding>();
        // Prefabs whose objects get new views in the next update.
        private readonly HashSet<ulong> outdated = new HashSet<ulong>();
        private ulong frame;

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

        public void ShowAndPlace()
        {
            IViewFactory factory = Factory;
            if (factory == null) return;
            frame++;
            owned.Clear();
            if (outdated.Count > 0) HideOutdated();
            foreach (ref readonly Shown shown in session.View.Shown)
            {
                if (session.IsDisposed || Factory != factory) return;
                bool isNew = !byObject.TryGetValue(shown.Id.raw, out Binding binding);
                if (isNew) binding = Add(shown.Id);
                (binding.Shown, binding.Frame) = (shown, frame);
                if (shown.IsOwner) owned.Add(binding);
                try
                {
                    if (isNew) Attach(binding, factory);
                    foreach (SimBehaviour behaviour in binding.Behaviours) behaviour.Shown = shown;
                    binding.View?.Place(shown);
                }
                catch (Exception cause)
                {
                    session.Report($"The view of object {shown.Id}", cause);
                }
                if (isNew) Run(binding, Callback.OnShown);
            }
        }

        public void HideMissing()
        {
            for (int index = bindings.Count - 1; index >= 0; index = Math.Min(index, bindings.Count) - 1)
            {
                if (bindings[index].Frame != frame) Hide(index);
            }
        }

        public void HideAll()
        {
            owned.Clear();
            while (bindings.Count > 0) Hide(bindings.Count - 1);
            for (int index = 0; index < parked.Count; index++) GiveBack(parked[index]);
        }

        public void UpdateViews()
        {
            for (int index = 0; index < bindings.Count; index++) Run(bindings[index], Callback.UpdateView);
        }

        private void HideOutdated()
        {
            for (int index = bindings.Count - 1; index >= 0; index = Math.Min(index, bindings.Count) - 1)
            {
                if (outdated.Contains(bindings[index].Shown.Prefab.raw)) Hide(index);
            }
            outdated.Clear();
        }

        private Binding Add(ObjectId id)
        {
            Binding binding = spare.Count > 0 ? spare[spare.Count - 1] : new Binding();
            if (spare.Count > 0) spare.RemoveAt(spare.Count - 1);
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
                binding.Kinds.Add(KindOf(behaviour, binding.Shown.Prefab));
                binding.Behaviours.Add(behaviour);
                (behaviour.Session, behaviour.ShownKind) = (session, binding.Kinds[slot].Id);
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
            byObject.Remove(binding.Shown.Id.raw);
            Run(binding, Callback.OnHidden);
            foreach (SimBehaviour behaviour in binding.Behaviours)
            {
                (behaviour.Session, behaviour.Shown) = (null, default);
            }
            binding.Kinds.Clear();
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
            public Shown Shown;
            public ulong Frame;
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
