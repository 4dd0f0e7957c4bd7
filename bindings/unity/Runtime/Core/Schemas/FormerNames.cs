using System;
using System.Collections.Generic;
using System.Reflection;

namespace Lockstride
{
    /// <summary>
    /// What this field, script or INPUT struct was called in earlier saves and replays. On a field, Unity's
    /// <c>FormerlySerializedAs</c> does the same.
    /// </summary>
    [AttributeUsage(
        AttributeTargets.Field | AttributeTargets.Class | AttributeTargets.Struct, AllowMultiple = true, Inherited = false)]
    public sealed class FormerlyNamedAttribute : Attribute
    {
        public FormerlyNamedAttribute(string oldName)
        {
            OldName = oldName;
        }

        public string OldName { get; }
    }

    /// <summary>Makes a rename of each attribute that gives a former name.</summary>
    internal static class FormerNames
    {
        public static List<Migration> Of(List<BehaviourKind> behaviours, List<InputKind> inputs)
        {
            var renames = new List<Migration>();
            foreach (BehaviourKind kind in behaviours)
            {
                Add(renames, kind.Script, "", kind.Name);
                AddFields(renames, kind.First.StateType, kind.Name);
                foreach (FieldInfo field in Scripts.FieldsOf(kind.Script)) AddField(renames, field, kind.Name);
            }
            foreach (InputKind kind in inputs)
            {
                Add(renames, kind.Type, "", kind.Type.Name);
                AddFields(renames, kind.Type, kind.Type.Name);
            }
            return renames;
        }

        private static void AddFields(List<Migration> renames, Type type, string path)
        {
            if (type == null || !type.IsValueType || type.IsPrimitive || type.IsEnum) return;
            if (type.Assembly == typeof(FormerNames).Assembly && type.Namespace == typeof(FormerNames).Namespace)
            {
                // An array or a collection adds nothing to the path of its elements.
                foreach (Type element in type.GetGenericArguments()) AddFields(renames, element, path);
                return;
            }
            foreach (FieldInfo field in Layout.DeclaredFields(type)) AddField(renames, field, path);
        }

        private static void AddField(List<Migration> renames, FieldInfo field, string path)
        {
            string name = Layout.NameOf(field);
            Add(renames, field, $"{path}.", name);
            AddFields(renames, field.FieldType, $"{path}.{name}");
        }

        private static void Add(List<Migration> renames, MemberInfo member, string parent, string name)
        {
            foreach (object attribute in member.GetCustomAttributes(false))
            {
                if (OldNameIn(attribute) is string oldName)
                {
                    renames.Add(Migration.Rename(parent + oldName.TrimStart('<').Split('>')[0], name));
                }
            }
        }

        // This assembly does not refer to Unity's, whose attribute has one field. Stripping may remove its property.
        private static string OldNameIn(object attribute) => attribute.GetType().Name == "FormerlySerializedAsAttribute"
            ? Layout.DeclaredFields(attribute.GetType())[0].GetValue(attribute) as string
            : (attribute as FormerlyNamedAttribute)?.OldName;
    }
}
