using System;
using System.Collections.Generic;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>
    /// A level with its colliders and characters, to query. A direction may have any length. With no filter a query
    /// finds everything but triggers. A cast that starts inside something hits it at distance zero.
    /// </summary>
    public sealed unsafe class CollisionSpace
    {
        internal readonly Handle Handle;

        internal CollisionSpace(Handle handle)
        {
            Handle = handle;
        }

        /// <summary>Finds the first thing that a shape touches as it moves, without turning.</summary>
        public bool Cast(QueryShape shape, FxVec3 direction, Fx maxDistance, out Hit hit, QueryFilter? filter = null)
        {
            QueryFilter chosen = filter.GetValueOrDefault();
            fixed (Hit* found = &hit)
            {
                Api.lks_space_cast(Handle, &shape, direction, maxDistance, filter.HasValue ? &chosen : null, found);
            }
            return hit.Collider.Kind != ColliderKind.None;
        }

        /// <summary>Fills the list with the first touch of every collider on a shape's way, nearest first.</summary>
        public int CastAll(
            QueryShape shape, FxVec3 direction, Fx maxDistance, List<Hit> hits, QueryFilter? filter = null)
        {
            ref Hit[] buffer = ref ThreadContext.Current.Hits;
            for (uint room = 0; ; room = 2 * (uint)buffer.Length)
            {
                int count = CastAll(shape, direction, maxDistance, Buffers.Reserve(ref buffer, room).AsSpan(), filter);
                if (count < buffer.Length) return Buffers.CopyTo(hits, buffer, (uint)count);
            }
        }

        /// <summary>The same for as many of the nearest as the span has room for. Gives their count.</summary>
        public int CastAll(
            QueryShape shape, FxVec3 direction, Fx maxDistance, Span<Hit> hits, QueryFilter? filter = null)
        {
            QueryFilter chosen = filter ?? QueryFilter.All;
            uint count;
            fixed (Hit* first = hits)
            {
                Api.lks_space_cast_all(
                    Handle, &shape, direction, maxDistance, &chosen, first, (uint)hits.Length, &count);
            }
            return (int)count;
        }

        /// <summary>Fills the list with the deepest point of each collider that a shape overlaps.</summary>
        public int Overlap(QueryShape shape, List<Hit> hits, QueryFilter? filter = null)
        {
            QueryFilter chosen = filter ?? QueryFilter.All;
            ref Hit[] buffer = ref ThreadContext.Current.Hits;
            for (uint count = 0; ;)
            {
                fixed (Hit* first = Buffers.Reserve(ref buffer, count))
                {
                    bool fits = Api.lks_space_overlap(
                        Handle, &shape, &chosen, first, (uint)buffer.Length, &count, Status.ShortBuffer);
                    if (fits) return Buffers.CopyTo(hits, buffer, count);
                }
            }
        }

        /// <summary>Fills the list with the lines of the level, colliders, triggers and characters.</summary>
        public int DebugDraw(List<DebugLine> lines, DebugDrawSettings? settings = null)
        {
            DebugDrawSettings chosen = settings?.Checked ?? DebugDrawSettings.Default;
            ref DebugLine[] buffer = ref ThreadContext.Current.Lines;
            for (uint count = 0; ;)
            {
                fixed (DebugLine* first = Buffers.Reserve(ref buffer, count))
                {
                    bool fits = Api.lks_space_debug_draw(
                        Handle, &chosen, first, (uint)buffer.Length, &count, Status.ShortBuffer);
                    if (fits) return Buffers.CopyTo(lines, buffer, count);
                }
            }
        }

        /// <summary>Finds the first thing on a ray.</summary>
        public bool CastRay(FxVec3 origin, FxVec3 direction, Fx maxDistance, out Hit hit, QueryFilter? filter = null)
        {
            QueryFilter chosen = filter.GetValueOrDefault();
            fixed (Hit* found = &hit)
            {
                Api.lks_space_cast_ray(Handle, origin, direction, maxDistance, filter.HasValue ? &chosen : null, found);
            }
            return hit.Collider.Kind != ColliderKind.None;
        }

        /// <summary>Finds the first thing that a moving sphere touches.</summary>
        public bool CastSphere(
            FxVec3 centre, Fx radius, FxVec3 direction, Fx maxDistance, out Hit hit, QueryFilter? filter = null)
        {
            QueryFilter chosen = filter.GetValueOrDefault();
            fixed (Hit* found = &hit)
            {
                Api.lks_space_cast_sphere(
                    Handle, centre, radius, direction, maxDistance, filter.HasValue ? &chosen : null, found);
            }
            return hit.Collider.Kind != ColliderKind.None;
        }

        /// <summary>Finds the first thing that a moving capsule touches, given the centres of its caps.</summary>
        public bool CastCapsule(
            FxVec3 a, FxVec3 b, Fx radius, FxVec3 direction, Fx maxDistance, out Hit hit, QueryFilter? filter = null)
        {
            QueryFilter chosen = filter.GetValueOrDefault();
            fixed (Hit* found = &hit)
            {
                Api.lks_space_cast_capsule(
                    Handle, a, b, radius, direction, maxDistance, filter.HasValue ? &chosen : null, found);
            }
            return hit.Collider.Kind != ColliderKind.None;
        }

        /// <summary>Finds the nearest surface. For a point inside solids, that is the way out.</summary>
        public bool ClosestPoint(FxVec3 point, Fx maxDistance, out Hit hit, QueryFilter? filter = null)
        {
            QueryFilter chosen = filter.GetValueOrDefault();
            fixed (Hit* found = &hit)
            {
                Api.lks_space_closest_point(Handle, point, maxDistance, filter.HasValue ? &chosen : null, found);
            }
            return hit.Collider.Kind != ColliderKind.None;
        }

        /// <summary>Fills the list with the deepest point of each collider that a sphere overlaps.</summary>
        public int OverlapSphere(FxVec3 centre, Fx radius, List<Hit> hits, QueryFilter? filter = null)
        {
            QueryFilter chosen = filter ?? QueryFilter.All;
            ref Hit[] buffer = ref ThreadContext.Current.Hits;
            for (uint count = 0; ;)
            {
                fixed (Hit* first = Buffers.Reserve(ref buffer, count))
                {
                    bool fits = Api.lks_space_overlap_sphere(
                        Handle, centre, radius, &chosen, first, (uint)buffer.Length, &count, Status.ShortBuffer);
                    if (fits) return Buffers.CopyTo(hits, buffer, count);
                }
            }
        }

        /// <summary>The same for a capsule, given the centres of its caps.</summary>
        public int OverlapCapsule(FxVec3 a, FxVec3 b, Fx radius, List<Hit> hits, QueryFilter? filter = null)
        {
            QueryFilter chosen = filter ?? QueryFilter.All;
            ref Hit[] buffer = ref ThreadContext.Current.Hits;
            for (uint count = 0; ;)
            {
                fixed (Hit* first = Buffers.Reserve(ref buffer, count))
                {
                    bool fits = Api.lks_space_overlap_capsule(
                        Handle, a, b, radius, &chosen, first, (uint)buffer.Length, &count, Status.ShortBuffer);
                    if (fits) return Buffers.CopyTo(hits, buffer, count);
                }
            }
        }
    }

    public partial struct QueryFilter
    {
        /// <summary>Everything on every layer, except triggers.</summary>
        public static QueryFilter All => Api.lks_filter_all();

        /// <summary>The same, without one object's own character and collider.</summary>
        public static QueryFilter Ignoring(ObjectId id) => Ignoring(id.raw);

        /// <summary>The same in a <see cref="StandaloneSpace"/>.</summary>
        public static QueryFilter Ignoring(ulong id) => Api.lks_filter_ignoring(id);
    }

    public partial struct ColliderId
    {
        /// <summary>In a world, the object that it belongs to; none for the level.</summary>
        public readonly ObjectId Object => new ObjectId { raw = Kind == ColliderKind.Level ? 0 : Id };
    }

    public partial struct Hit
    {
        /// <summary>In a world, the object that was touched; none for the level.</summary>
        public readonly ObjectId Object => Collider.Object;
    }
}
