using System;

namespace Lockstride
{
    /// <summary>A hitbox in its object's coordinates, with every scale applied.</summary>
    [Serializable]
    internal struct BakedHitbox
    {
        public FxVec3 position, boxSize;
        public FxQuat rotation;
        public Fx radius, height;
        public ulong tag;
        public HitboxShape shape;
        public uint layer;

        internal BakedHitbox(Hitbox hitbox)
        {
            (position, rotation, shape) = (hitbox.Pose.position, hitbox.Pose.rotation, hitbox.Shape);
            (radius, height, boxSize) = (hitbox.Radius, hitbox.Height, hitbox.BoxSize);
            (tag, layer) = (hitbox.Surface.Tag, hitbox.Surface.Layer);
        }

        internal readonly Hitbox ToHitbox() => new Hitbox
        {
            Shape = shape,
            Pose = new FxPose(position, rotation),
            Radius = radius,
            Height = height,
            BoxSize = boxSize,
            Surface = new Surface { Tag = tag, Layer = layer },
        };
    }
}
