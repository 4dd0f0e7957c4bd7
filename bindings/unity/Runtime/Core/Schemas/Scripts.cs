using System;
using System.Collections.Generic;
using System.Reflection;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>What reflection finds in a game's own classes.</summary>
    internal static class Scripts
    {
        public const BindingFlags Members = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

        /// <summary>The fields that a tick might depend on, those of base classes first.</summary>
        public static List<FieldInfo> FieldsOf(Type script)
        {
            if (script == null || IsFramework(script)) return new List<FieldInfo>();
            List<FieldInfo> fields = FieldsOf(script.BaseType);
            fields.AddRange(Layout.DeclaredFields(script));
            fields.RemoveAll(field => field.IsDefined(typeof(NotConfigAttribute), false));
            return fields;
        }

        /// <summary>A bit for each callback that the script overrides.</summary>
        public static uint OverridesOf(Type script)
        {
            uint bits = 0;
            foreach (MethodInfo method in script.GetMethods(Members))
            {
                bool isOverride = method.IsVirtual && method.GetBaseDefinition().DeclaringType != method.DeclaringType;
                if (isOverride && Enum.TryParse(method.Name, out Callback callback)) bits |= BitOf(callback);
            }
            return bits;
        }

        public static uint BitOf(Callback callback) => 1u << (int)callback;

        /// <summary>The event types that the script raises or listens to, in an order that no machine varies.</summary>
        public static List<Type> EventsOf(Type script)
        {
            var events = new List<Type>();
            foreach (RaisesAttribute raises in script.GetCustomAttributes(typeof(RaisesAttribute), true))
            {
                events.AddRange(raises.Events);
            }
            foreach (Type face in script.GetInterfaces())
            {
                if (IsListener(face)) events.Add(face.GetGenericArguments()[0]);
            }
            events.Sort((a, b) => string.CompareOrdinal(a.FullName, b.FullName));
            return events;
        }

        public static bool IsListener(Type face) =>
            face.IsGenericType && face.GetGenericTypeDefinition() == typeof(IEventListener<>);

        private static bool IsFramework(Type type) =>
            type.Namespace == nameof(Lockstride) || type.Namespace?.Split('.')[0] == "UnityEngine";
    }
}
