using System;
using System.Collections.Generic;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Lockstride
{
    /// <summary>
    /// The inactive copies on which simulation callbacks run: one for each prefab and each object of a scene.
    /// </summary>
    internal sealed class Templates : IDisposable
    {
        /// <summary>Each object of a scene has a template, so they take turns to be checked.</summary>
        private const int ChecksPerFrame = 32;

        private readonly List<Entry> entries = new List<Entry>();
        private int nextChecked;

        internal Templates(Transform parent)
        {
            var holder = new GameObject("Lockstride templates");
            holder.SetActive(false);
            Holder = holder.transform;
            Holder.SetParent(parent, false);
        }

        /// <summary>Inactive, so that what is instantiated under it gets no Awake.</summary>
        internal Transform Holder { get; }

        internal IReadOnlyList<Entry> Entries => entries;

        /// <summary>The entries of each level that has objects.</summary>
        internal List<PlacedObjects> Placed { get; } = new List<PlacedObjects>();

        internal Entry Add(LockstrideView source, string name, bool isPlaced)
        {
            LockstrideView template = Object.Instantiate(source, Holder);
            template.name = name;
            template.isTemplate = true;
            template.prefab = source.prefab = PrefabId.Named(name);
            (source.parent, source.joints) = (null, null);
            entries.Add(new Entry(source, template, isPlaced));
            return entries[entries.Count - 1];
        }

        /// <summary>A child's template is a part of its parent's. Null if the parent has no such child.</summary>
        internal Entry AddChild(Entry parent, string childName, string name)
        {
            LockstrideView source = ChildOf(parent.Source, childName), template = ChildOf(parent.Template, childName);
            if (source == null || template == null) return null;
            template.isTemplate = true;
            template.prefab = source.prefab = PrefabId.Named(name);
            var entry = new Entry(source, template, parent.IsPlaced) { Parent = parent, ChildName = childName };
            parent.Children.Add(entry);
            entries.Add(entry);
            return entry;
        }

        /// <summary>Finds a child by name, and tells it whose it is.</summary>
        internal static LockstrideView ChildOf(LockstrideView parent, string name)
        {
            LockstrideView child = parent.FindChildren().Find(view => view.name == name);
            if (child != null) (child.parent, child.childName, child.joints) = (parent, name, null);
            return child;
        }

        /// <summary>Moving the transform in Simulate is the usual slip in ported code, and would do nothing.</summary>
        internal void ReportMoved()
        {
            for (int left = Math.Min(ChecksPerFrame, entries.Count); left > 0; left--)
            {
                Entry entry = entries[nextChecked];
                nextChecked = (nextChecked + 1) % entries.Count;
                if (entry.IsReported || entry.Template == null || entry.IsWhereItWas()) continue;
                entry.IsReported = true;
                Debug.LogError(
                    $"Lockstride: a simulation callback of '{entry.Template.name}' changed its transform, which is not " +
                    "part of the simulation. Set sim.Position or sim.Rotation instead.", entry.Source);
            }
        }

        public void Dispose()
        {
            // A prefab asset outlives the match, and may be renamed before the next.
            foreach (Entry entry in entries) (entry.Source.prefab, entry.Source.id) = (default, default);
            Placed.ForEach(level => level.ClearIds());
            if (Holder != null) Object.Destroy(Holder.gameObject);
        }

        internal sealed class Entry
        {
            private readonly Vector3 position;
            private readonly Quaternion rotation;

            internal Entry(LockstrideView source, LockstrideView template, bool isPlaced)
            {
                (Source, Template, IsPlaced) = (source, template, isPlaced);
                (position, rotation) = (template.transform.localPosition, template.transform.localRotation);
            }

            /// <summary>
            /// The prefab asset, the object in the manager's scene, or the baked copy of another level's.
            /// </summary>
            internal LockstrideView Source { get; }

            internal LockstrideView Template { get; }
            internal bool IsPlaced { get; }
            internal bool IsReported { get; set; }

            /// <summary>Null unless it is a child.</summary>
            internal Entry Parent { get; set; }

            internal string ChildName { get; set; }
            internal List<Entry> Children { get; } = new List<Entry>();
            internal Entry Root => Parent?.Root ?? this;

            /// <summary>Gives a copy of its GameObject, and the children under that, their prefabs and ids.</summary>
            internal void Bind(LockstrideView view, ObjectId id)
            {
                (view.prefab, view.id) = (Template.Prefab, id);
                foreach (Entry child in Children)
                {
                    LockstrideView inner = ChildOf(view, child.ChildName);
                    if (inner != null) child.Bind(inner, id.IsNone ? id : id.Child(child.ChildName));
                }
            }

            internal bool IsWhereItWas() =>
                position.Equals(Template.transform.localPosition) && rotation.Equals(Template.transform.localRotation);
        }
    }
}
