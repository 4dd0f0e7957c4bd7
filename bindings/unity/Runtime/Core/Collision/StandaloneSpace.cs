using System;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>
    /// A space for a game that has its own entities and netcode: a level, with moving colliders and characters under
    /// ids of its choice. It only mirrors the game's state. After a rollback, call <see cref="Clear"/>, then
    /// <see cref="SetCollider"/> and <see cref="Character.Sync"/> for each.
    /// </summary>
    public sealed unsafe class StandaloneSpace : NativeObject
    {
        private IntPtr[] addresses;

        public StandaloneSpace(Level level = null)
        {
            IntPtr space;
            Api.lks_space_new(level?.Handle, &space);
            Own(space, Api.lks_space_free);
            Queries = new CollisionSpace(Handle);
        }

        public CollisionSpace Queries { get; }

        /// <summary>Changes the level, which may be null, and switches all its colliders on.</summary>
        public void SetLevel(Level level) => Api.lks_space_set_level(Handle, level?.Handle);

        public void SetLevelColliderEnabled(int index, bool isEnabled) =>
            Api.lks_space_set_level_collider_enabled(Handle, (uint)index, isEnabled);

        /// <summary>Adds or replaces a collider. It appears without carrying or sweeping anything.</summary>
        public void SetCollider(ulong id, MovingCollider collider, FxPose pose) =>
            Api.lks_space_set_collider(Handle, id, HandleOf(collider, nameof(collider)), pose);

        /// <summary>Asks for a collider to move at the next <see cref="AdvanceColliders"/>.</summary>
        public void MoveCollider(ulong id, FxPose to) => Api.lks_space_move_collider(Handle, id, to);

        /// <summary>Where a collider is now, whatever move is pending.</summary>
        public FxPose GetColliderPose(ulong id)
        {
            FxPose pose;
            Api.lks_space_collider_pose(Handle, id, &pose);
            return pose;
        }

        public void SetColliderEnabled(ulong id, bool isEnabled) =>
            Api.lks_space_set_collider_enabled(Handle, id, isEnabled);
        public void RemoveCollider(ulong id) => Api.lks_space_remove_collider(Handle, id);

        /// <summary>Zero stops a collider's belt and -1 reverses it, until the collider is next set.</summary>
        public void SetSurfaceVelocityScale(ulong id, Fx scale) =>
            Api.lks_space_set_surface_velocity_scale(Handle, id, scale);

        /// <summary>Takes a character out until it next moves or syncs.</summary>
        public void RemoveCharacter(ulong id) => Api.lks_space_remove_character(Handle, id);

        /// <summary>Removes every moving collider and character, and switches the level's colliders on.</summary>
        public void Clear() => Api.lks_space_clear(Handle);

        /// <summary>Carries the characters that stand on conveyors. Call it once a tick, before they move.</summary>
        /// <param name="characters">Every character in the space, in any order.</param>
        /// <param name="delta">The length of the tick, in seconds.</param>
        public void AdvanceConveyors(Span<Character> characters, Fx delta)
        {
            fixed (Character* first = characters)
            fixed (IntPtr* each = Buffers.Reserve(ref addresses, (uint)characters.Length))
            {
                for (int index = 0; index < characters.Length; index++) each[index] = (IntPtr)(first + index);
                Api.lks_space_advance_conveyors(Handle, (Character**)each, (uint)characters.Length, delta);
            }
        }

        /// <summary>Makes all pending collider moves at once, carrying and pushing characters.</summary>
        /// <param name="characters">Every character in the space, in any order.</param>
        /// <param name="turns">Empty, or gets for each character how far its platform turned.</param>
        public void AdvanceColliders(Span<Character> characters, Span<FxQuat> turns = default)
        {
            if (!turns.IsEmpty && turns.Length != characters.Length)
            {
                throw new ArgumentException("There must be one turn for each character, or none.", nameof(turns));
            }
            fixed (Character* first = characters)
            fixed (FxQuat* turned = turns)
            fixed (IntPtr* each = Buffers.Reserve(ref addresses, (uint)characters.Length))
            {
                for (int index = 0; index < characters.Length; index++) each[index] = (IntPtr)(first + index);
                Api.lks_space_advance_colliders(Handle, (Character**)each, (uint)characters.Length, turned);
            }
        }
    }
}
