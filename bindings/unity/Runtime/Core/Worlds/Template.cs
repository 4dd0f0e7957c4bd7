using System;

namespace Lockstride
{
    /// <summary>
    /// The instance that simulates a prefab's or a placement's objects, and the CONFIG in its fields.
    /// </summary>
    internal sealed unsafe class Template
    {
        public readonly SimBehaviour Behaviour;

        private readonly BehaviourKind kind;
        private readonly byte[] config;
        private volatile Template variant;

        public Template(SimBehaviour behaviour, BehaviourKind kind)
            : this(behaviour, kind, kind.Config.Settle(behaviour.Script)) { }

        private Template(SimBehaviour behaviour, BehaviourKind kind, byte[] config)
        {
            Behaviour = behaviour;
            behaviour.Listeners = kind.ListenersOf(behaviour);
            this.kind = kind;
            this.config = config;
        }

        /// <summary>This instance, or a copy if the CONFIG is another, as that of an old replay can be.</summary>
        public SimBehaviour With(void* wanted)
        {
            int index = 0, length = config.Length;
            fixed (byte* own = config)
            {
                while (index + 8 <= length && *(ulong*)(own + index) == *(ulong*)((byte*)wanted + index)) index += 8;
                while (index < length && own[index] == ((byte*)wanted)[index]) index++;
            }
            return index == length ? Behaviour : (variant ?? MakeVariant((byte*)wanted)).With(wanted);
        }

        private Template MakeVariant(byte* wanted)
        {
            SimBehaviour copy = Behaviour.MakeCopy();
            kind.Config.LoadChanges(copy.Script, wanted, config);
            return variant = new Template(copy, kind, new ReadOnlySpan<byte>(wanted, config.Length).ToArray());
        }
    }
}
