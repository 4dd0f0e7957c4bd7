using System;

namespace Lockstride
{
    /// <summary>
    /// The instance that simulates a prefab's or a placement's objects, and the CONFIG in its fields.
    /// </summary>
    internal sealed unsafe class Template
    {
        public readonly SimBehaviour Behaviour;

        private readonly ConfigShape shape;
        private readonly byte[] config;
        private volatile Template variant;

        public Template(SimBehaviour behaviour, ConfigShape shape)
            : this(behaviour, shape, shape.Store(behaviour.Script)) { }

        private Template(SimBehaviour behaviour, ConfigShape shape, byte[] config)
        {
            Behaviour = behaviour;
            this.shape = shape;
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
            shape.LoadChanges(copy.Script, wanted, config);
            return variant = new Template(copy, shape, new ReadOnlySpan<byte>(wanted, config.Length).ToArray());
        }
    }
}
