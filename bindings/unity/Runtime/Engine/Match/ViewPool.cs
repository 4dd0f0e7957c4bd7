using System;
using System.Collections.Generic;
using Object = UnityEngine.Object;

namespace Lockstride
{
    /// <summary>
    /// Gives each object that appears an instance: its own if it was placed in a scene, or one of its prefab.
    /// </summary>
    internal sealed class ViewPool : IViewFactory, IParkingFactory, IDisposable
    {
        private readonly Session session;
        private readonly Templates templates;
        private readonly Dictionary<PrefabId, Kind> kinds = new Dictionary<PrefabId, Kind>();

        internal ViewPool(Session session, Templates templates)
        {
            (this.session, this.templates) = (session, templates);
            foreach (Templates.Entry entry in templates.Entries)
            {
                var kind = new Kind { Entry = entry };
                kinds.Add(entry.Template.Prefab, kind);
                session.View.SetSettings(entry.Template.Prefab, entry.Template.ToSettings());
                if (!entry.IsPlaced) continue;
                // It is seen while its object exists, which a late joiner or another level's may never do.
                kind.Placed = new ViewInstance(entry.Source);
                entry.Source.gameObject.SetActive(false);
            }
        }

        public IView Show(in Shown shown)
        {
            if (!kinds.TryGetValue(shown.Prefab, out Kind kind)) return null;
            ViewInstance instance =
                kind.Placed != null && kind.Entry.Template.Id == shown.Id ? kind.Placed : Take(kind);
            if (instance.View == null) return null;
            instance.Show(session, shown);
            return instance;
        }

        public bool TryPark(IView view)
        {
            var instance = (ViewInstance)view;
            // An object of a scene is never destroyed or reused, and may be shown again at once.
            if (instance.View == null || !kinds.TryGetValue(instance.View.prefab, out Kind kind)) return false;
            if (instance == kind.Placed) return false;
            instance.Hide();
            return true;
        }

        public void Hide(IView view)
        {
            var instance = (ViewInstance)view;
            if (instance.View == null) return;
            kinds.TryGetValue(instance.View.prefab, out Kind kind);
            instance.Hide();
            if (instance == kind?.Placed) return;
            instance.View.id = ObjectId.None;
            if (kind != null && instance.View.isPooled) kind.Spare.Push(instance);
            else Object.Destroy(instance.View.gameObject);
        }

        public void Dispose()
        {
            foreach (Kind kind in kinds.Values)
            {
                foreach (ViewInstance spare in kind.Spare)
                {
                    if (spare.View != null) Object.Destroy(spare.View.gameObject);
                }
            }
        }

        private ViewInstance Take(Kind kind)
        {
            while (kind.Spare.Count > 0)
            {
                ViewInstance spare = kind.Spare.Pop();
                if (spare.View != null) return spare;
            }
            // It stays asleep until it has an id and a pose, so that Awake and OnEnable see them.
            LockstrideView view =
                Object.Instantiate(kind.Entry.IsPlaced ? kind.Entry.Template : kind.Entry.Source, templates.Holder);
            view.gameObject.SetActive(false);
            view.transform.SetParent(null, false);
            view.prefab = kind.Entry.Template.Prefab;
            return new ViewInstance(view);
        }

        private sealed class Kind
        {
            internal readonly Stack<ViewInstance> Spare = new Stack<ViewInstance>();
            internal Templates.Entry Entry;
            internal ViewInstance Placed;
        }
    }
}
