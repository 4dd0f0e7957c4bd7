using System.Collections.Generic;
using Lockstride.Interop;

namespace Lockstride
{
    public unsafe partial struct Character
    {
        /// <summary>A standing character in the air. Its first move pushes it clear of what it overlaps.</summary>
        public Character(ulong id, FxVec3 position, CharacterSettings? settings = null)
        {
            CharacterSettings chosen = (settings ?? CharacterSettings.Default).Checked;
            fixed (Character* self = &this) Api.lks_character_init(self, id, &chosen, position);
        }

        /// <summary>Its position, ground, stance and flags.</summary>
        public readonly CharacterStatus Status
        {
            get
            {
                CharacterStatus status;
                fixed (Character* self = &this) Api.lks_character_info(self, &status);
                return status;
            }
        }

        /// <summary>Setting them keeps the position and the wanted stance.</summary>
        public CharacterSettings Settings
        {
            readonly get
            {
                CharacterSettings settings;
                fixed (Character* self = &this)
                {
                    Api.lks_character_settings(self, &settings, (uint)sizeof(CharacterSettings));
                }
                return settings;
            }
            set
            {
                CharacterSettings settings = value.Checked;
                fixed (Character* self = &this) Api.lks_character_set_settings(self, &settings);
            }
        }

        /// <summary>Moves as far as the space allows, sliding and stepping. It adds no gravity.</summary>
        public Moved Move(StandaloneSpace space, FxVec3 displacement)
        {
            ThreadContext thread = ThreadContext.Current;
            LksMoved* moved = thread.NextReport();
            fixed (Character* self = &this) Api.lks_character_move(self, HandleOf(space), displacement, moved);
            return new Moved(moved, thread.Moves);
        }

        /// <summary>Pushes it clear of whatever it overlaps and finds its ground again, without a move.</summary>
        public void Settle(StandaloneSpace space)
        {
            fixed (Character* self = &this) Api.lks_character_settle(self, HandleOf(space));
        }

        /// <summary>Tells the space where it is. Call it after making a character or copying one back.</summary>
        public readonly void Sync(StandaloneSpace space)
        {
            fixed (Character* self = &this) Api.lks_character_sync(self, HandleOf(space));
        }

        /// <summary>Fills the list with the ids of the triggers that it overlaps, in order.</summary>
        public readonly int FindTriggers(CollisionSpace space, List<ulong> triggers)
        {
            ref ulong[] buffer = ref ThreadContext.Current.Words;
            for (uint count = 0; ;)
            {
                fixed (Character* self = &this)
                fixed (ulong* ids = Buffers.Reserve(ref buffer, count))
                {
                    bool fits = Api.lks_character_triggers(
                        self, space.Handle, ids, (uint)buffer.Length, &count, Lockstride.Status.ShortBuffer);
                    if (fits) return Buffers.CopyTo(triggers, buffer, count);
                }
            }
        }

        /// <summary>Puts it somewhere else, in the air, without touching anything on the way.</summary>
        public void Teleport(FxVec3 position)
        {
            fixed (Character* self = &this) Api.lks_character_teleport(self, position);
        }

        /// <summary>Asks for a height. The next move shrinks it, and each move tries to grow it.</summary>
        public void SetHeight(Fx height)
        {
            fixed (Character* self = &this) Api.lks_character_set_height(self, height);
        }

        /// <summary>Asks for a stance's height, in the same way.</summary>
        public void SetStance(Stance stance)
        {
            fixed (Character* self = &this) Api.lks_character_set_stance(self, stance);
        }

        /// <summary>Turns a sphere's up direction. A capsule's is always +y.</summary>
        public void SetUp(FxVec3 up)
        {
            fixed (Character* self = &this) Api.lks_character_set_up(self, up);
        }

        /// <summary>Lets go of the ground, so that the next move neither snaps down nor steps.</summary>
        public void LeaveGround()
        {
            fixed (Character* self = &this) Api.lks_character_leave_ground(self);
        }

        /// <summary>
        /// Lets it fall through the one-sided floor that it stands on, or is about to land on. On other ground, this
        /// does nothing.
        /// </summary>
        public void DropThrough()
        {
            fixed (Character* self = &this) Api.lks_character_drop_through(self);
        }

        private static Handle HandleOf(StandaloneSpace space) => NativeObject.HandleOf(space, nameof(space));
    }
}
