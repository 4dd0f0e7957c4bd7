using System;
using System.Collections.Generic;
using UnityEngine.SceneManagement;
using Object = UnityEngine.Object;

namespace Lockstride
{
    /// <summary>
    /// Gives each object that appears an instance: its own if it was placed in a scene, or one of its prefab. A
    /// placed object has no instance while its scene is not loaded.
    /// </summary>
    internal sealed class ViewPool : IViewFactory, IParkingFactory, IDisposable
    {
        private readonly Templates templates;
        private readonly Dictionary<PrefabId, Kind> kinds = new Dictionary<PrefabId, Kind>();

        /// <summary>The instances under those that are shown, by the raw id of the child that each is for.</summary>
        private readonly Dictionary<ulong, ViewInstance> children = new Dictionary<ulong, ViewInstance>();

        /// <summary>The live match, or a clip that is shown in its place.</summary>
        private Session session;

        internal ViewPool(Session session, Templates templates)
        {
            this.templates = templates;
            foreach (Templates.Entry entry in templates.Entries)
            {
                kinds.Add(entry.Template.Prefab, new Kind { Entry = entry });
            }
            Configure(session);
            Attach(session);
            templates.Placed.ForEach(Bind);
            SceneManager.sceneLoaded += OnSceneLoaded;
            SceneManager.sceneUnloaded += OnSceneUnloaded;
        }

        /// <summary>Gives a session the prefabs' view settings and modes of prediction.</summary>
        internal void Configure(Session configured)
        {
            foreach (Templates.Entry entry in templates.Entries)
            {
                // The parts of one hierarchy must be drawn at one time, or it would come apart.
                configured.View.SetSettings(entry.Template.Prefab, entry.Root.Template.ToSettings());
                configured.SetPrefabPrediction(entry.Template.Prefab, entry.Root.Template.prediction);
            }
        }

        /// <summary>Hides every instance, and shows this session's objects from its next update on.</summary>
        internal void Attach(Session next)
        {
            try
            {
                if (session != null) session.View.Factory = null;
            }
            finally
            {
                (session, next.View.Factory) = (next, this);
            }
        }

        public IView Show(in Shown shown)
        {
            if (!kinds.TryGetValue(shown.Prefab, out Kind kind)) return null;
            ViewInstance instance;
            if (kind.Entry.Parent != null) children.TryGetValue(shown.Id.raw, out instance);
            else instance = kind.Entry.IsPlaced && kind.Entry.Template.Id == shown.Id ? kind.Placed : Take(kind);
            if (instance?.View == null) return null;
            foreach (ViewInstance child in instance.Children)
            {
                child.View.id = shown.Id.Child(child.View.childName);
                children[child.View.id.raw] = child;
            }
            instance.Show(session, shown);
            return instance;
        }

        public bool TryPark(IView view)
        {
            var instance = (ViewInstance)view;
            // An object of a scene may be shown again at once.
            if (instance.View == null || instance.IsPlaced || instance.IsChild) return false;
            instance.Hide();
            return true;
        }

        public void Hide(IView view)
        {
            var instance = (ViewInstance)view;
            foreach (ViewInstance child in instance.Children)
            {
                ulong id = child.View.id.raw;
                if (children.TryGetValue(id, out ViewInstance known) && known == child) children.Remove(id);
            }
            if (instance.View == null) return;
            kinds.TryGetValue(instance.View.prefab, out Kind kind);
            instance.Hide();
            if (instance.IsPlaced || instance.IsChild) return;
            instance.View.id = ObjectId.None;
            if (kind != null && instance.View.isPooled && instance.Origin == kind.Origin) kind.Spare.Push(instance);
            else Object.Destroy(instance.View.gameObject);
        }

        public void Dispose()
        {
            SceneManager.sceneLoaded -= OnSceneLoaded;
            SceneManager.sceneUnloaded -= OnSceneUnloaded;
            foreach (Kind kind in kinds.Values) Release(kind);
        }

        /// <summary>Destroys the instances that are not in use, and lets go of the scene's.</summary>
        private static void Release(Kind kind)
        {
            foreach (ViewInstance spare in kind.Spare)
            {
                if (spare.View != null) Object.Destroy(spare.View.gameObject);
            }
            kind.Spare.Clear();
            if (kind.FromScene != null) Object.Destroy(kind.FromScene.gameObject);
            (kind.FromScene, kind.Placed) = (null, null);
        }

        // Unity calls this after the scene's Awake and before its Start, so nothing is drawn in the wrong place.
        private void OnSceneLoaded(Scene scene, LoadSceneMode mode) => FindScenes();
        private void OnSceneUnloaded(Scene scene) => FindScenes();

        private void FindScenes()
        {
            foreach (PlacedObjects level in templates.Placed)
            {
                if (level.Refresh()) Bind(level);
            }
        }

        private void Bind(PlacedObjects level)
        {
            for (int i = 0; i < level.Entries.Length; i++)
            {
                Kind kind = kinds[level.Entries[i].Template.Prefab];
                Release(kind);
                LockstrideView view = level.Views?[i];
                if (view == null) continue;
                if (view != kind.Entry.Source) kind.FromScene = Object.Instantiate(view, templates.Holder);
                // It is seen while its object exists, which a late joiner or another level's may never do.
                kind.Placed = new ViewInstance(view, kind.Entry) { IsPlaced = true };
                view.gameObject.SetActive(false);
                ShowAgain(kind.Entry);
            }
        }

        private void ShowAgain(Templates.Entry entry)
        {
            session.View.Binder.ShowAgain(entry.Template.Prefab);
            entry.Children.ForEach(ShowAgain);
        }

        private ViewInstance Take(Kind kind)
        {
            while (kind.Spare.Count > 0)
            {
                ViewInstance spare = kind.Spare.Pop();
                if (spare.View != null) return spare;
            }
            // It stays asleep until it has an id and a pose, so that Awake and OnEnable see them.
            LockstrideView view = Object.Instantiate(kind.Origin, templates.Holder);
            view.gameObject.SetActive(false);
            view.transform.SetParent(null, false);
            kind.Entry.Bind(view, ObjectId.None);
            return new ViewInstance(view, kind.Entry) { Origin = kind.Origin };
        }

        private sealed class Kind
        {
            internal readonly Stack<ViewInstance> Spare = new Stack<ViewInstance>();
            internal Templates.Entry Entry;
            internal ViewInstance Placed;

            /// <summary>
            /// A placed object as its scene had it, for when a script creates more. The baked copy has no meshes.
            /// </summary>
            internal LockstrideView FromScene;

            /// <summary>What a new instance is copied from.</summary>
            internal LockstrideView Origin =>
                FromScene != null ? FromScene : Entry.IsPlaced ? Entry.Template : Entry.Source;
        }
    }
}
