using System;

namespace Lockstride
{
    /// <summary>
    /// Lets an engine's own types be CONFIG, such as a reference to a prefab, by storing them as ids.
    /// </summary>
    public abstract class ConfigConverter
    {
        /// <summary>The simulation type that fields of this type are stored as, or null to leave them alone.</summary>
        public abstract Type StoredType(Type fieldType);

        /// <summary>What to store for a field's value.</summary>
        public abstract object Store(Type fieldType, object value);

        /// <summary>The value for a field of a placement's template.</summary>
        public abstract object Load(Type fieldType, object stored);
    }
}
