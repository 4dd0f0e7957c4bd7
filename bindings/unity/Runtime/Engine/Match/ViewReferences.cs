using System;
using System.Linq;

namespace Lockstride
{
    /// <summary>
    /// Makes a script's references to prefabs and to objects of its scene part of its CONFIG, so that machines on which
    /// they differ refuse each other. Each object of a scene has a prefab id of its own, so that serves for both.
    /// </summary>
    internal sealed class ViewReferences : ConfigConverter
    {
        private readonly Templates templates;

        internal ViewReferences(Templates templates) => this.templates = templates;

        public override Type StoredType(Type fieldType) =>
            fieldType == typeof(LockstrideView) ? typeof(PrefabId) : null;

        public override object Store(Type fieldType, object value) =>
            value is LockstrideView view && view != null ? view.Prefab : PrefabId.None;

        public override object Load(Type fieldType, object stored) =>
            templates.Entries.FirstOrDefault(entry => entry.Template.Prefab.Equals(stored))?.Source;
    }
}
