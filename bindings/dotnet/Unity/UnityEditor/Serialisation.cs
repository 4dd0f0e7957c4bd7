using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    public enum SerializedPropertyType { Generic = -1, Integer = 0, ObjectReference = 5, ManagedReference = 24 }

    public class SerializedObject : IDisposable
    {
        private readonly Object target;

        public SerializedObject(Object obj) => target = obj;

        /// <summary>The writes that wait to be applied.</summary>
        internal List<Action> Pending { get; } = new List<Action>();

        public SerializedProperty GetIterator() =>
            new SerializedProperty(
                this, new Slot { Path = "", Type = typeof(object), Get = () => target, Set = _ => { } });

        public SerializedProperty FindProperty(string propertyPath) => GetIterator().FindPropertyRelative(propertyPath);

        public bool ApplyModifiedPropertiesWithoutUndo()
        {
            bool hasChanged = Pending.Count > 0;
            Pending.ForEach(write => write());
            Pending.Clear();
            return hasChanged;
        }

        public void Dispose() => Pending.Clear();

        /// <summary>Each value that has no parts, and the start of each that has. It goes round no cycle.</summary>
        internal static IEnumerable<Slot> SlotsOf(Object target)
        {
            SerializedProperty property = new SerializedObject(target).GetIterator();
            var entered = new HashSet<object>();
            for (bool enters = true; property.Next(enters);)
            {
                enters = !property.Slot.IsByReference || entered.Add(property.Slot.Get());
                yield return property.Slot;
            }
        }
    }

    public class SerializedProperty
    {
        private readonly SerializedObject owner;
        private readonly Stack<Slot> ahead = new Stack<Slot>();

        internal SerializedProperty(SerializedObject owner, Slot slot) => (this.owner, Slot) = (owner, slot);

        public string propertyPath => Slot.Path;
        public bool isExpanded { get; set; }
        public bool boolValue { get => (bool)Slot.Get(); set => Write(value); }
        public long longValue { get => Convert.ToInt64(Slot.Get()); set => Write(Convert.ChangeType(value, Slot.Type)); }
        public int enumValueIndex { set => Write(Enum.GetValues(Slot.Type).GetValue(value)); }
        public Object objectReferenceValue { get => (Object)Slot.Get(); set => Write(value); }
        public long managedReferenceId => Slot.Get() is object value ? RuntimeHelpers.GetHashCode(value) : -2;

        public SerializedPropertyType propertyType => Slot.IsByReference ? SerializedPropertyType.ManagedReference
            : Slot.IsObject ? SerializedPropertyType.ObjectReference
            : Slot.IsLeaf ? SerializedPropertyType.Integer : SerializedPropertyType.Generic;

        internal Slot Slot { get; private set; }

        /// <summary>Null for a field that Unity does not serialise.</summary>
        public SerializedProperty FindPropertyRelative(string relativePropertyPath) =>
            Slot.Parts().Where(part => part.Path.Split('.').Last() == relativePropertyPath)
                .Select(part => new SerializedProperty(owner, part)).FirstOrDefault();

        /// <summary>Like Unity's, it follows a cycle of managed references for ever.</summary>
        public bool Next(bool enterChildren)
        {
            if (enterChildren) Slot.Parts().Reverse().ToList().ForEach(ahead.Push);
            if (ahead.Count == 0) return false;
            Slot = ahead.Pop();
            return true;
        }

        private void Write(object value)
        {
            Slot slot = Slot;
            owner.Pending.Add(() => slot.Set(value));
        }
    }

    public static class EditorJsonUtility
    {
        /// <summary>Each copy of a scene gives its objects other instance ids.</summary>
        public static string ToJson(object obj) => string.Join(",", SerializedObject.SlotsOf((Object)obj).Select(slot =>
            $"\"{slot.Path}\":" + (slot.Get() is Object target
                ? $"{{\"instanceID\":{target.GetHashCode()}}}" : slot.Text)));
    }

    /// <summary>A field, or an element of a list.</summary>
    internal sealed class Slot
    {
        internal string Path { get; set; }
        internal Type Type { get; set; }
        internal FieldInfo Info { get; set; }
        internal bool IsByReference { get; set; }
        internal Func<object> Get { get; set; }
        internal Action<object> Set { get; set; }

        internal bool IsObject => typeof(Object).IsAssignableFrom(Type);
        internal bool IsLeaf => IsObject || Copier.IsAtom(Type) || Type == typeof(string) || Type == typeof(byte[]);

        internal string Text => Get() is byte[] bytes ? BitConverter.ToString(bytes).Replace("-", "")
            : IsLeaf ? $"{Get()}" : Get()?.GetType().Name;

        /// <summary>The value as a binary asset has it, or else as a line of a text one.</summary>
        internal byte[] ToFile(bool isBinary) =>
            isBinary && Get() is byte[] raw ? raw : Encoding.UTF8.GetBytes($"{Path}: {Text}\n");

        internal IEnumerable<Slot> Parts()
        {
            if (IsLeaf || Get() == null) return Enumerable.Empty<Slot>();
            if (!(Get() is IList list)) return Copier.Serialised(Get().GetType()).Select(Field);
            return Enumerable.Range(0, list.Count).Select(i => new Slot
            {
                Path = $"{Path}.Array.data[{i}]",
                Type = Type.GetElementType() ?? Type.GetGenericArguments()[0],
                Get = () => list[i],
                Set = value => list[i] = value,
            });
        }

        private Slot Field(FieldInfo field) => new Slot
        {
            Path = Path == "" ? field.Name : $"{Path}.{field.Name}",
            Type = field.FieldType,
            Info = field,
            IsByReference = Copier.IsByReference(field),
            Get = () => field.GetValue(Get()),
            Set = value =>
            {
                object whole = Get();
                field.SetValue(whole, value);
                Set(whole);
            },
        };
    }
}
