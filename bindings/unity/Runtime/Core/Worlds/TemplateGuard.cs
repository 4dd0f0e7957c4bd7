using System;
using System.Collections.Generic;
using System.Reflection;

namespace Lockstride
{
    /// <summary>
    /// Notices a template's field changing. Such a field does not roll back, so it would cause desyncs.
    /// </summary>
    internal sealed class TemplateGuard
    {
        private readonly List<Watched> watched = new List<Watched>();

        public TemplateGuard(Game game)
        {
            foreach (BehaviourKind kind in game.Behaviours)
            {
                foreach (Template template in kind.ByPrefab.Values) Watch(template.Behaviour.Script);
                foreach (Template template in kind.ByPlacedObject.Values) Watch(template.Behaviour.Script);
            }
            foreach (GameRules rules in game.Rules) Watch(rules.Script);
        }

        /// <summary>Reports each field once.</summary>
        public LockstrideException FindChange()
        {
            lock (watched)
            {
                Watched changed = watched.Find(entry => !AreSame(entry.Value, entry.Field.GetValue(entry.Script)));
                if (changed == null) return null;
                watched.RemoveAll(entry => entry.Field == changed.Field);
                string name = $"{changed.Script.GetType().Name}.{Layout.NameOf(changed.Field)}";
                return new SchemaException(
                    $"`{name}` changed during a tick. A script's own fields are shared by its objects and do not " +
                    "roll back, so move it into STATE. If no tick's result depends on it, mark it [NotConfig].");
            }
        }

        private void Watch(object script)
        {
            foreach (FieldInfo field in Scripts.FieldsOf(script.GetType()))
            {
                object value = field.GetValue(script);
                if (value is Array array && array.GetType().GetElementType().IsValueType) value = array.Clone();
                if (!field.FieldType.IsPointer)
                {
                    watched.Add(new Watched { Script = script, Field = field, Value = value });
                }
            }
        }

        private static bool AreSame(object before, object now)
        {
            if (!(before is Array was && now is Array items)) return Equals(before, now);
            if (was.Length != items.Length) return false;
            System.Collections.IEnumerator each = items.GetEnumerator();
            foreach (object item in was)
            {
                if (!each.MoveNext() || !Equals(item, each.Current)) return false;
            }
            return true;
        }

        private sealed class Watched
        {
            public object Script, Value;
            public FieldInfo Field;
        }
    }
}
