using System;
using System.Collections.Generic;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>
    /// Shows the state of a world, a session, a snapshot or the running tick. Reads are copies. A behaviour is named
    /// by its STATE type, or by its script's class, base class or interface.
    /// </summary>
    public unsafe partial class StateReader
    {
        internal readonly Handle Handle;
        internal Game Game;

        internal StateReader(Handle handle, Game game)
        {
            Handle = handle;
            Game = game;
        }

        /// <summary>How many ticks have been simulated. In a callback, the current one counts.</summary>
        public ulong Tick => Info.Tick;

        /// <summary>The index of the active level.</summary>
        public int Level => (int)Info.Level;
        public int TickRate => (int)Info.TickRate;
        public PlayerSet Players => Info.Players;

        /// <summary>The players whose input the authority supplies.</summary>
        public PlayerSet Bots => Info.Bots;

        /// <summary>A hash of the whole state, the same on every machine.</summary>
        public ulong Hash
        {
            get
            {
                ulong hash;
                Api.lks_read_hash(Handle, &hash);
                return hash;
            }
        }

        private LksWorldInfo Info
        {
            get
            {
                LksWorldInfo info;
                Api.lks_read_world(Handle, &info);
                return info;
            }
        }

        public bool Exists(ObjectId id) => Api.lks_read_object(Handle, id, null, Status.NotFound);

        /// <summary>An object's pose, prefab and owner.</summary>
        public ObjectInfo GetObject(ObjectId id)
        {
            ObjectInfo info;
            Api.lks_read_object(Handle, id, &info);
            return info;
        }

        /// <summary>Whether the object exists and has this behaviour.</summary>
        public bool Has<T>(ObjectId id) => FindKind(typeof(T), id) != null;

        public TState GetState<TState>(ObjectId id) where TState : unmanaged =>
            TryGetState(id, out TState state) ? state : throw Lacks(id, typeof(TState));

        public bool TryGetState<TState>(ObjectId id, out TState state) where TState : unmanaged
        {
            state = default;
            BehaviourKind kind = FindKind(typeof(TState), id);
            fixed (TState* to = &state) return kind != null && TryRead(id, kind.Id, to, sizeof(TState));
        }

        /// <summary>The template of an object's behaviour, whose fields are its CONFIG. Do not change them.</summary>
        public TScript Config<TScript>(ObjectId id) where TScript : class
        {
            BehaviourKind kind = FindKind(typeof(TScript), id) ?? throw Lacks(id, typeof(TScript));
            fixed (ulong* config = Buffers.Reserve(ref ThreadContext.Current.Words, (uint)kind.Config.Size / 8 + 1))
            {
                Api.lks_read_config(Handle, id, kind.Id, config, (uint)kind.Config.Size);
                return (TScript)kind.TemplateOf(id, this).With(config).Script;
            }
        }

        /// <summary>Fills the list with every object, in creation order.</summary>
        public int FindAll(List<ObjectId> objects)
        {
            uint count = List(0, out ObjectId[] found);
            return Buffers.CopyTo(objects, found, count);
        }

        /// <summary>Fills the list with the objects that have this behaviour, in creation order.</summary>
        public int FindAll<T>(List<ObjectId> objects)
        {
            uint count = List(typeof(T), out ObjectId[] found);
            return Buffers.CopyTo(objects, found, count);
        }

        /// <summary>The object that has this behaviour. It throws unless there is exactly one.</summary>
        public ObjectId Single<T>() => TryGetSingle<T>(out ObjectId id) ? id
            : throw Failures.NotFound($"{List(typeof(T), out _)} objects have a {typeof(T).Name}, not one.");

        public bool TryGetSingle<T>(out ObjectId id)
        {
            List<BehaviourKind> kinds = KindsOf(typeof(T));
            ObjectId only = default;
            if (kinds.Count == 1) Api.lks_read_single(Handle, kinds[0].Id, &only, Status.NotFound);
            else if (List(typeof(T), out ObjectId[] found) == 1) only = found[0];
            id = only;
            return !id.IsNone;
        }

        /// <summary>The position, ground, stance and flags of an object's character.</summary>
        public CharacterStatus GetCharacterStatus(ObjectId id)
        {
            CharacterStatus status;
            Api.lks_read_character_info(Handle, id, &status);
            return status;
        }

        public Character GetCharacter(ObjectId id)
        {
            Character character;
            Api.lks_read_character(Handle, id, &character);
            return character;
        }

        public Motor GetMotor(ObjectId id)
        {
            Motor motor;
            Api.lks_read_motor(Handle, id, &motor);
            return motor;
        }

        /// <summary>What the surface velocity of the object's collider is multiplied by: one at first.</summary>
        public Fx GetSurfaceVelocityScale(ObjectId id)
        {
            Fx scale;
            Api.lks_read_surface_velocity_scale(Handle, id, &scale);
            return scale;
        }

        /// <summary>The velocities of an object's body, and whether it sleeps.</summary>
        public BodyStatus GetBodyStatus(ObjectId id)
        {
            BodyStatus status;
            Api.lks_read_body(Handle, id, &status);
            return status;
        }

        public BodySettings GetBodySettings(ObjectId id)
        {
            BodySettings settings;
            Api.lks_read_body_settings(Handle, id, &settings, (uint)sizeof(BodySettings));
            return settings;
        }

        /// <summary>Fills the list with all that an object touched in the last step of the bodies.</summary>
        public int GetContacts(ObjectId id, List<BodyContact> contacts)
        {
            ref BodyContact[] buffer = ref ThreadContext.Current.Contacts;
            for (uint count = 0; ;)
            {
                fixed (BodyContact* first = Buffers.Reserve(ref buffer, count))
                {
                    bool fits =
                        Api.lks_read_contacts(Handle, id, first, (uint)buffer.Length, &count, Status.ShortBuffer);
                    if (fits) return Buffers.CopyTo(contacts, buffer, count);
                }
            }
        }

        /// <summary>An object's tether, if it is tied, and how hard it last pulled, in newtons.</summary>
        public bool TryGetTether(ObjectId id, out Tether tether, out Fx tension)
        {
            (tether, tension) = (default, default);
            fixed (Tether* tied = &tether)
            fixed (Fx* force = &tension)
            {
                return Api.lks_read_tether(Handle, id, tied, force, Status.NotFound);
            }
        }

        /// <summary>Fills the list with every point of an object's contacts, in their order.</summary>
        public int GetContactPoints(ObjectId id, List<BodyContactPoint> points)
        {
            ref BodyContactPoint[] buffer = ref ThreadContext.Current.ContactPoints;
            for (uint count = 0; ;)
            {
                fixed (BodyContactPoint* first = Buffers.Reserve(ref buffer, count))
                {
                    bool fits = Api.lks_read_contact_points(
                        Handle, id, first, (uint)buffer.Length, &count, Status.ShortBuffer);
                    if (fits) return Buffers.CopyTo(points, buffer, count);
                }
            }
        }

        /// <summary>Fills the list with the objects that have entered an object's trigger and not left.</summary>
        public int GetObjectsInTrigger(ObjectId trigger, List<ObjectId> objects)
        {
            ref ObjectId[] buffer = ref ThreadContext.Current.Ids;
            for (uint count = 0; ;)
            {
                fixed (ObjectId* first = Buffers.Reserve(ref buffer, count))
                {
                    bool fits = Api.lks_read_objects_in_trigger(
                        Handle, trigger, first, (uint)buffer.Length, &count, Status.ShortBuffer);
                    if (fits) return Buffers.CopyTo(objects, buffer, count);
                }
            }
        }

        /// <summary>Fills the list with the objects whose triggers an object is in.</summary>
        public int GetTriggersContaining(ObjectId id, List<ObjectId> triggers)
        {
            ref ObjectId[] buffer = ref ThreadContext.Current.Ids;
            for (uint count = 0; ;)
            {
                fixed (ObjectId* first = Buffers.Reserve(ref buffer, count))
                {
                    bool fits = Api.lks_read_triggers_containing(
                        Handle, id, first, (uint)buffer.Length, &count, Status.ShortBuffer);
                    if (fits) return Buffers.CopyTo(triggers, buffer, count);
                }
            }
        }

        /// <summary>Fills the list with the lines of colliders, contacts, joints and triggers.</summary>
        public int DebugDraw(List<DebugLine> lines, DebugDrawSettings? settings = null)
        {
            DebugDrawSettings chosen = settings?.Checked ?? DebugDrawSettings.Default;
            ref DebugLine[] buffer = ref ThreadContext.Current.Lines;
            for (uint count = 0; ;)
            {
                fixed (DebugLine* first = Buffers.Reserve(ref buffer, count))
                {
                    bool fits = Api.lks_read_debug_draw(
                        Handle, &chosen, first, (uint)buffer.Length, &count, Status.ShortBuffer);
                    if (fits) return Buffers.CopyTo(lines, buffer, count);
                }
            }
        }

        public bool IsLevelColliderEnabled(int index)
        {
            uint isEnabled;
            Api.lks_read_level_collider_enabled(Handle, (uint)index, &isEnabled);
            return isEnabled != 0;
        }

        /// <summary>The state as a file or a message, for <see cref="Snapshot.FromBytes"/> on any machine.</summary>
        public byte[] ToBytes() => Buffers.Bytes(
            (bytes, capacity, length) => Api.lks_read_bytes(Handle, bytes, capacity, length, Status.ShortBuffer));

        /// <summary>The fields that differ, one on each line, with object, name and both values.</summary>
        public string Differences(StateReader other, int limit = 20) => Buffers.Text((text, capacity, length) =>
            Api.lks_read_differences(
                Handle, other.Handle, (uint)limit, text, (uint)capacity, (uint*)length, Status.ShortBuffer));

        internal bool TryRead(ObjectId id, uint behaviour, void* state, int size) =>
            Api.lks_read_state(Handle, id, behaviour, state, (uint)size, Status.NotFound);

        internal List<BehaviourKind> KindsOf(Type type) => (Game ?? throw Handle.Ended()).KindsOf(type);

        /// <summary>The first of an object's behaviours that goes by this type, or null.</summary>
        internal BehaviourKind FindKind(Type type, ObjectId id)
        {
            List<BehaviourKind> kinds = KindsOf(type);
            ObjectInfo info;
            if (!Api.lks_read_object(Handle, id, &info, Status.NotFound)) return null;
            foreach (BehaviourKind kind in kinds)
            {
                if (kind.ByPrefab.ContainsKey(info.Prefab.raw)) return kind;
            }
            return null;
        }

        internal Exception Lacks(ObjectId id, Type type) => Failures.NotFound(Exists(id)
            ? $"Object {id} has no {type.Name}. Ask Has<{type.Name}>(id) first."
            : $"There is no object {id}; it may have been deleted. Ask Exists(id) first.");

        private uint List(Type type, out ObjectId[] found)
        {
            List<BehaviourKind> kinds = KindsOf(type);
            if (kinds.Count == 1) return List(kinds[0].Id, out found);
            uint all = List(0, out found), count = 0;
            for (int index = 0; index < all; index++)
            {
                if (FindKind(type, found[index]) != null) found[count++] = found[index];
            }
            return count;
        }

        private uint List(uint behaviour, out ObjectId[] found)
        {
            for (uint count = 0; ;)
            {
                fixed (ObjectId* ids = found = Buffers.Reserve(ref ThreadContext.Current.Ids, count))
                {
                    if (Api.lks_read_objects(Handle, behaviour, ids, (uint)found.Length, &count, Status.ShortBuffer))
                    {
                        return count;
                    }
                }
            }
        }
    }
}
