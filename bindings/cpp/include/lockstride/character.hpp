// The controller, which knows where a capsule or a sphere can go, and the motor, which turns input
// into its moves. Both are plain bytes: to save or roll back, copy them.

#pragma once

#include "space.hpp"

namespace lks {

class Character {
  public:
    using Raw = LksCharacter;

    /// A standing character in the air. `id` names it to the space and in hits.
    static Result<Character> create(std::uint64_t id, Vec3 position,
                                    const CharacterSettings &settings = {}) {
        Character made;
        LKS_TRY(detail::call(lks_character_init, &made, id, &settings, position));
        return made;
    }

    /// Its position, ground, stance and flags.
    CharacterInfo info() const {
        return detail::fetch_or_report<CharacterInfo>(lks_character_info, this);
    }

    /// Moves as far as the space allows, sliding and stepping. It adds no gravity.
    Result<Moved> move(Space &space, Vec3 displacement) {
        return detail::fetch<Moved>(lks_character_move, this, space.raw(), displacement);
    }
    /// Pushes it clear of whatever it overlaps and finds its ground again, without a move.
    Outcome settle(Space &space) { return detail::call(lks_character_settle, this, space.raw()); }
    /// Tells the space where it is. Call it after making a character or copying one back.
    Outcome sync(Space &space) const { return detail::call(lks_character_sync, this, space.raw()); }
    /// Replaces `ids` with those of the triggers that it overlaps.
    Outcome triggers(const SpaceView &space, std::vector<std::uint64_t> &ids) const {
        return detail::fill(ids, lks_character_triggers, this, space.raw());
    }

    Outcome teleport(Vec3 position) { return detail::call(lks_character_teleport, this, position); }
    /// The next move shrinks it at once, and each move tries to grow it until there is room.
    Outcome set_height(Fx height) { return detail::call(lks_character_set_height, this, height); }
    Outcome set_stance(Stance stance) {
        return detail::call(lks_character_set_stance, this, stance);
    }
    /// Turns a sphere's up direction.
    Outcome set_up(Vec3 up) { return detail::call(lks_character_set_up, this, up); }
    Outcome leave_ground() { return detail::call(lks_character_leave_ground, this); }
    /// Lets it fall through the one-sided floor that it stands on, or is about to land on.
    Outcome drop_through() { return detail::call(lks_character_drop_through, this); }

    Result<CharacterSettings> settings() const {
        return detail::fetch_sized<CharacterSettings>(lks_character_settings, this);
    }
    Outcome set_settings(const CharacterSettings &settings) {
        return detail::call(lks_character_set_settings, this, &settings);
    }

    LksCharacter *raw() { return &state_; }
    const LksCharacter *raw() const { return &state_; }

  private:
    LksCharacter state_{};
};

/// What a player or a bot asks of a motor for one step.
struct MotorInput {
    using Raw = LksMotorInput;

    /// The wanted velocity, as a multiple of the stance's speed. It is not clamped.
    Vec3 walk;
    /// Set for the one step in which jump was pressed.
    Flag jump;
    std::uint32_t reserved[9]{};

    constexpr MotorInput() = default;
    constexpr MotorInput(Vec3 wanted, bool jumps) : walk(wanted), jump(jumps) {}
};

class Motor {
  public:
    using Raw = LksMotor;

    /// A motor at rest.
    static Result<Motor> create(const MotorSettings &settings = {}) {
        Motor made;
        LKS_TRY(detail::call(lks_motor_init, &made, &settings));
        return made;
    }

    MotorInfo info() const { return detail::fetch_or_report<MotorInfo>(lks_motor_info, this); }

    /// Moves the character through `delta` seconds.
    Result<Moved> step(Character &character, Space &space, const MotorInput &input, Fx delta) {
        return detail::fetch<Moved>(lks_motor_step, this, &character, space.raw(), &input, delta);
    }

    /// Changes the velocity at the next step. Input does not cancel it.
    Outcome add_impulse(Vec3 velocity) {
        return detail::call(lks_motor_add_impulse, this, velocity);
    }
    Outcome set_velocity(Vec3 velocity) {
        return detail::call(lks_motor_set_velocity, this, velocity);
    }
    Outcome set_gravity_scale(Fx factor) {
        return detail::call(lks_motor_set_gravity_scale, this, factor);
    }

    Result<MotorSettings> settings() const {
        return detail::fetch_sized<MotorSettings>(lks_motor_settings, this);
    }
    Outcome set_settings(const MotorSettings &settings) {
        return detail::call(lks_motor_set_settings, this, &settings);
    }

    LksMotor *raw() { return &state_; }
    const LksMotor *raw() const { return &state_; }

  private:
    LksMotor state_{};
};

} // namespace lks
