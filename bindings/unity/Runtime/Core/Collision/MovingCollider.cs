using System;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>
    /// Rigid geometry that is ready to move: a lift, a door or a trigger. It never changes, and any number of
    /// prefabs can share one. A trigger notices characters and blocks nothing.
    /// </summary>
    public sealed unsafe class MovingCollider : NativeObject
    {
        public MovingCollider(Shape shape, Surface surface = default, bool isTrigger = false)
        {
            IntPtr collider;
            Api.lks_collider_new(HandleOf(shape, nameof(shape)), &surface, isTrigger, &collider);
            Own(collider, Api.lks_collider_free);
        }

        private MovingCollider(IntPtr pointer) => Own(pointer, Api.lks_collider_free);

        /// <summary>All of a level's colliders as one compound, each with its own layer, tag and material.</summary>
        public static MovingCollider FromLevel(Level parts, bool isTrigger = false)
        {
            IntPtr collider;
            Api.lks_collider_from_level(HandleOf(parts, nameof(parts)), isTrigger, &collider);
            return new MovingCollider(collider);
        }

        /// <summary>A new collider like this one, with this material on every part.</summary>
        public MovingCollider WithMaterial(SurfaceMaterial material)
        {
            IntPtr collider;
            Api.lks_collider_with_material(Handle, &material, &collider);
            return new MovingCollider(collider);
        }

        /// <summary>Its geometry in its own coordinates, to draw, hash or store.</summary>
        public Level Parts()
        {
            IntPtr parts;
            Api.lks_collider_parts(Handle, &parts);
            return new Level(parts);
        }
    }
}
