using System;

namespace Lockstride.Interop
{
    /// <summary>Marks a method that native code calls. IL2CPP and Mono know the attribute by its name.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type)
        {
            Type = type;
        }

        public Type Type { get; }
    }

    /// <summary>The C struct whose layout this one has.</summary>
    [AttributeUsage(AttributeTargets.Struct)]
    internal sealed class NativeNameAttribute : Attribute
    {
        public NativeNameAttribute(string name)
        {
            Name = name;
        }

        public string Name { get; }
    }
}
