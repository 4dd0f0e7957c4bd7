using System.Collections.Generic;
using Lockstride.Interop;

namespace Lockstride
{
    public unsafe partial struct Hitbox
    {
        /// <summary>A sphere on layer 0.</summary>
        public static Hitbox Sphere(ulong tag, FxVec3 centre, Fx radius) => Api.lks_hitbox_sphere(tag, centre, radius);

        /// <summary>A capsule on layer 0, along the y of its pose. The height includes the caps.</summary>
        public static Hitbox Capsule(ulong tag, FxPose pose, Fx radius, Fx height) =>
            Api.lks_hitbox_capsule(tag, pose, radius, height);

        /// <summary>A box on layer 0, by its full size.</summary>
        public static Hitbox Box(ulong tag, FxPose pose, FxVec3 size) => Api.lks_hitbox_box(tag, pose, size);

        /// <summary>Fills the list with the lines of its outline.</summary>
        public readonly int DebugDraw(List<DebugLine> lines, bool isRewound = false)
        {
            Hitbox copy = this;
            ref DebugLine[] buffer = ref ThreadContext.Current.Lines;
            for (uint count = 0; ;)
            {
                fixed (DebugLine* first = Buffers.Reserve(ref buffer, count))
                {
                    bool fits = Api.lks_hitbox_debug_draw(
                        &copy, isRewound, first, (uint)buffer.Length, &count, Status.ShortBuffer);
                    if (fits) return Buffers.CopyTo(lines, buffer, count);
                }
            }
        }
    }

    public unsafe partial class StateReader
    {
        /// <summary>Fills the list with an object's hitboxes that are switched on, in world coordinates.</summary>
        public int GetHitboxes(ObjectId id, List<Hitbox> hitboxes)
        {
            ref Hitbox[] buffer = ref ThreadContext.Current.Hitboxes;
            for (uint count = 0; ;)
            {
                fixed (Hitbox* first = Buffers.Reserve(ref buffer, count))
                {
                    bool fits =
                        Api.lks_read_hitboxes(Handle, id, first, (uint)buffer.Length, &count, Status.ShortBuffer);
                    if (fits) return Buffers.CopyTo(hitboxes, buffer, count);
                }
            }
        }
    }
}
