using System.Collections.Generic;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>
    /// The world as a player saw it when they made this tick's input. Its queries are those of a
    /// <see cref="CollisionSpace"/>, and also find hitboxes, which stand in for their object's character. What the
    /// player owns or rides is met in the present. A target that has been deleted, teleported or switched off since
    /// the player saw it is not hit.
    /// </summary>
    public readonly unsafe struct Rewound
    {
        private readonly PlayerId player;

        internal Rewound(PlayerId player)
        {
            this.player = player;
        }

        /// <summary>When the player saw what is drawn from verified ticks, within the game's bound.</summary>
        public TickTime Time
        {
            get
            {
                TickTime time;
                Api.lks_sim_rewind_time(Sim.Running.Pointer, player, &time);
                return time;
            }
        }

        /// <summary>
        /// Where the player saw an object, their own included. Shoot from here: a moving shooter is drawn a tick or
        /// two behind the simulation. False if the object is gone, or was not yet there.
        /// </summary>
        public bool TryGetObject(ObjectId id, out SeenObject seen)
        {
            seen = default;
            fixed (SeenObject* found = &seen)
            {
                return Api.lks_sim_rewind_object(Sim.Running.Pointer, player, id, found, Status.NotFound);
            }
        }

        /// <summary>Fills the list with those of an object's hitboxes that queries can find.</summary>
        public int GetHitboxes(ObjectId id, List<Hitbox> hitboxes)
        {
            ref Hitbox[] buffer = ref ThreadContext.Current.Hitboxes;
            for (uint count = 0; ;)
            {
                fixed (Hitbox* first = Buffers.Reserve(ref buffer, count))
                {
                    bool fits = Api.lks_sim_rewind_hitboxes(
                        Sim.Running.Pointer, player, id, first, (uint)buffer.Length, &count, Status.ShortBuffer);
                    if (fits) return Buffers.CopyTo(hitboxes, buffer, count);
                }
            }
        }

        /// <summary>Finds the first thing on a ray.</summary>
        public bool CastRay(FxVec3 origin, FxVec3 direction, Fx maxDistance, out Hit hit, QueryFilter? filter = null)
        {
            QueryFilter chosen = filter ?? QueryFilter.All;
            fixed (Hit* found = &hit)
            {
                Api.lks_sim_rewind_cast_ray(
                    Sim.Running.Pointer, player, origin, direction, maxDistance, &chosen, found);
            }
            return hit.Collider.Kind != ColliderKind.None;
        }

        /// <summary>Finds the first thing that a shape touches as it moves, without turning.</summary>
        public bool Cast(QueryShape shape, FxVec3 direction, Fx maxDistance, out Hit hit, QueryFilter? filter = null)
        {
            QueryFilter chosen = filter ?? QueryFilter.All;
            fixed (Hit* found = &hit)
            {
                Api.lks_sim_rewind_cast(Sim.Running.Pointer, player, &shape, direction, maxDistance, &chosen, found);
            }
            return hit.Collider.Kind != ColliderKind.None;
        }

        /// <summary>
        /// Fills the list with the first touch of every collider and of every object's hitboxes, nearest first.
        /// </summary>
        public int CastAll(
            QueryShape shape, FxVec3 direction, Fx maxDistance, List<Hit> hits, QueryFilter? filter = null)
        {
            QueryFilter chosen = filter ?? QueryFilter.All;
            ref Hit[] buffer = ref ThreadContext.Current.Hits;
            for (uint count = 0; ; count *= 2)
            {
                fixed (Hit* first = Buffers.Reserve(ref buffer, count))
                {
                    Api.lks_sim_rewind_cast_all(
                        Sim.Running.Pointer, player, &shape, direction, maxDistance, &chosen, first,
                        (uint)buffer.Length, &count);
                }
                if (count < buffer.Length) return Buffers.CopyTo(hits, buffer, count);
            }
        }

        /// <summary>Fills the list with the deepest point of each collider and of each object's hitboxes.</summary>
        public int Overlap(QueryShape shape, List<Hit> hits, QueryFilter? filter = null)
        {
            QueryFilter chosen = filter ?? QueryFilter.All;
            ref Hit[] buffer = ref ThreadContext.Current.Hits;
            for (uint count = 0; ;)
            {
                fixed (Hit* first = Buffers.Reserve(ref buffer, count))
                {
                    bool fits = Api.lks_sim_rewind_overlap(
                        Sim.Running.Pointer, player, &shape, &chosen, first, (uint)buffer.Length, &count,
                        Status.ShortBuffer);
                    if (fits) return Buffers.CopyTo(hits, buffer, count);
                }
            }
        }
    }
}
