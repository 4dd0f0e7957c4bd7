using System;

namespace Lockstride
{
    /// <summary>
    /// A body's shape in metres, with its object's scale applied. A hull or a compound is in the object's collider.
    /// </summary>
    [Serializable]
    internal struct BakedBody
    {
        public BodyShape shape;
        public Fx radius, height;
        public FxVec3 boxSize;

        /// <summary>Its collider has no extent, so the object gets no body.</summary>
        public bool isLeftOut;
    }
}
