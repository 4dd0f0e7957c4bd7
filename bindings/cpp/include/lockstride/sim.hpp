// What a simulation callback sees and does.

#pragma once

#include "reader.hpp"

namespace lks {

/// It lasts until the callback returns, as do the pointers that it gives.
///
/// Its actions need no checking. One that fails gives zeros, and when the callback returns, the
/// first failure becomes the callback's, which then has had no effect.
class Sim : public Reader {
  public:
    Sim(const Sim &) = delete;
    Sim &operator=(const Sim &) = delete;

    /// The object whose callback this is; none in the game's rules.
    ObjectId id() const { return ObjectId(lks_sim_id(sim_)); }
    /// The length of a tick, in seconds.
    Fx delta() const { return Fx::from_raw(lks_sim_delta(sim_)); }
    /// This object's own stream. The rules share one.
    Rng &random() {
        LksRng *stream = lks_sim_random(sim_);
        return stream ? *reinterpret_cast<Rng *>(stream) : spare_stream_;
    }
    /// Colliders that were moved in this tick get there first, so ask again after a move.
    SpaceView space() { return SpaceView(lks_sim_space(sim_)); }
    /// The world as a player saw it when they made this tick's input. For nobody, the present.
    Rewound rewind(PlayerId player) { return Rewound(sim_, player); }

    /// In `on_contact_enter`, replaces `points` with every point at which the two touch.
    void contact_points(std::vector<ContactPoint> &points) {
        note(detail::fill(points, lks_sim_contact_points, sim_));
    }

    /// Fails the callback, with a message of your own.
    void fail(std::string message) { note({StatusCode::callback_failed, std::move(message)}); }
    /// The value of a read or a query that must succeed. Its failure becomes the tick's.
    template <class T> T must(Result<T> result) {
        note(result.outcome());
        return std::move(result).value_or(T{});
    }
    void must(const Outcome &outcome) { note(outcome); }
    /// Gives the first failure so far and forgives it, as when a full world refuses a create.
    Outcome take_failure() { return std::exchange(failure_, {}); }

    /// Makes an unowned object. It can be used at once, and first simulates in the next tick.
    ObjectId create(PrefabId prefab, Pose pose) {
        return must(detail::fetch<ObjectId>(lks_sim_create, sim_, prefab, pose));
    }
    /// Deletes an object, if it is still there.
    void destroy(ObjectId target) { act(lks_sim_delete, target); }
    /// Gives an object to a player, or to nobody.
    void set_owner(ObjectId target, PlayerId owner) { act(lks_sim_set_owner, target, owner); }

    /// The STATE of any object's behaviour, to change; null if it is gone or has none.
    template <class Behaviour> typename Behaviour::State *edit(ObjectId target) {
        using State = typename Behaviour::State;
        void *found = nullptr;
        lks_sim_state(sim_, target.raw(), registry_->behaviours.find<Behaviour>(),
                      detail::size_of<State>, &found, nullptr);
        return static_cast<State *>(found);
    }
    /// Any player's input. It is neutral if they are not there.
    template <class Input> Input input(PlayerId player) {
        LksInputId kind = must(detail::input_id<Input>(registry_));
        return must(detail::fetch_sized<Input>(lks_sim_input, sim_, player, kind));
    }
    /// Raises an event, which reaches the game after the update.
    template <class Event> void raise(const Event &event) {
        act(lks_sim_raise, must(detail::event_kind<Event>(registry_)),
            static_cast<const void *>(&event), detail::size_of<Event>);
    }
    /// Sends a signal to the object's behaviours that list it in their `Signals`. They run as soon
    /// as this callback has succeeded. If there are none, or the object is gone, nothing happens.
    template <class Signal> void signal(ObjectId target, const Signal &sent) {
        if (LksSignalKind kind = registry_->signal_kinds.find<Signal>())
            act(lks_sim_signal, target, kind, static_cast<const void *>(&sent),
                detail::size_of<Signal>);
    }
    /// The same for every object that listens, in creation order.
    template <class Signal> void broadcast(const Signal &sent) {
        if (LksSignalKind kind = registry_->signal_kinds.find<Signal>())
            act(lks_sim_broadcast, kind, static_cast<const void *>(&sent), detail::size_of<Signal>);
    }
    /// In `on_signal`, the object that sent it; none if the rules or a command did.
    ObjectId sender() const { return ObjectId(lks_sim_sender(sim_)); }
    /// Changes to the game's level `index`, or reloads it, as the tick ends.
    void load_level(std::uint32_t index) { act(lks_sim_load_level, index); }

    /// The view blends from where it was, and a collider carries its riders.
    void set_pose(ObjectId target, Pose pose) { act(lks_sim_set_pose, target, pose); }
    void set_position(ObjectId target, Vec3 to) { act(lks_sim_set_position, target, to); }
    void set_rotation(ObjectId target, Quat to) { act(lks_sim_set_rotation, target, to); }
    /// Passes through nothing on the way, and the view snaps.
    void teleport(ObjectId target, Pose pose) { act(lks_sim_teleport, target, pose); }

    Moved move_character(ObjectId target, Vec3 displacement) {
        return move(lks_sim_move_character, target, displacement);
    }
    Moved step_motor(ObjectId target, const MotorInput &wish) {
        return move(lks_sim_step_motor, target, &wish);
    }
    void set_stance(ObjectId target, Stance stance) { act(lks_sim_set_stance, target, stance); }
    void add_motor_impulse(ObjectId target, Vec3 velocity) {
        act(lks_sim_add_motor_impulse, target, velocity);
    }
    /// For any other change, read a copy, change that, and set it.
    void set_character(ObjectId target, const Character &changed) {
        act(lks_sim_set_character, target, &changed);
    }
    void set_motor(ObjectId target, const Motor &changed) {
        act(lks_sim_set_motor, target, &changed);
    }

    /// Pushes an object's body at its centre of mass. Any change to a body wakes it.
    void add_force(ObjectId target, Vec3 force, ForceMode mode = ForceMode::force) {
        act(lks_sim_add_force, target, force, mode);
    }
    /// Pushes it at a point of the world, which also turns it.
    void add_force_at(ObjectId target, Vec3 force, Vec3 point, ForceMode mode = ForceMode::force) {
        act(lks_sim_add_force_at, target, force, point, mode);
    }
    void add_torque(ObjectId target, Vec3 torque, ForceMode mode = ForceMode::force) {
        act(lks_sim_add_torque, target, torque, mode);
    }
    void set_body_velocity(ObjectId target, Vec3 velocity) {
        act(lks_sim_set_body_velocity, target, velocity);
    }
    /// In radians a second about the world's axes.
    void set_body_angular_velocity(ObjectId target, Vec3 velocity) {
        act(lks_sim_set_body_angular_velocity, target, velocity);
    }
    /// Start from `body_settings`. The shape and the surface cannot change.
    void set_body_settings(ObjectId target, const BodySettings &settings) {
        act(lks_sim_set_body_settings, target, &settings);
    }
    /// Resizes it about its origin. Its mass stays.
    void set_body_scale(ObjectId target, Vec3 scale) { act(lks_sim_set_body_scale, target, scale); }
    void wake_body(ObjectId target) { act(lks_sim_wake_body, target); }
    /// It lasts until it breaks or is destroyed, or the object at an end is.
    JointId create_joint(const Joint &added) {
        return must(detail::fetch<JointId>(lks_sim_create_joint, sim_, &added));
    }
    /// Start from `joint`. Its kind, its objects and its key cannot change.
    void set_joint(JointId target, const Joint &changed) {
        act(lks_sim_set_joint, target, &changed);
    }
    /// Deletes a joint, if it is still there, with no callback.
    void destroy_joint(JointId target) { act(lks_sim_delete_joint, target); }
    /// Stops two objects from colliding with each other, or lets them again.
    void ignore_collision(ObjectId a, ObjectId b, bool is_ignored = true) {
        act(lks_sim_ignore_collision, a, b, is_ignored);
    }
    /// Ties or changes the tether of an object whose prefab has one.
    void set_tether(ObjectId target, const Tether &tied) { act(lks_sim_set_tether, target, &tied); }
    void untie_tether(ObjectId target) { act(lks_sim_set_tether, target, nullptr); }

    void set_collider_enabled(ObjectId target, bool is_enabled) {
        act(lks_sim_set_collider_enabled, target, is_enabled);
    }
    /// Zero stops the belt of an object's collider, and -1 reverses it.
    void set_surface_velocity_scale(ObjectId target, Fx scale) {
        act(lks_sim_set_surface_velocity_scale, target, scale);
    }
    void set_trigger_enabled(ObjectId target, bool is_enabled) {
        act(lks_sim_set_trigger_enabled, target, is_enabled);
    }
    void set_level_collider_enabled(std::uint32_t index, bool is_enabled) {
        act(lks_sim_set_level_collider_enabled, index, is_enabled);
    }

    /// Relative to its object. It then ignores the stance, until it is given no pose.
    void set_hitbox_pose(ObjectId target, std::uint32_t index, const std::optional<Pose> &pose) {
        act(lks_sim_set_hitbox_pose, target, index, pose ? &*pose : nullptr);
    }
    void set_hitbox_enabled(ObjectId target, std::uint32_t index, bool is_enabled) {
        act(lks_sim_set_hitbox_enabled, target, index, is_enabled);
    }
    /// Switches them as a whole, as at a death and a respawn. Each also keeps its own switch.
    void set_hitboxes_enabled(ObjectId target, bool is_enabled) {
        act(lks_sim_set_hitboxes_enabled, target, is_enabled);
    }

    LksSim *raw() { return sim_; }

  private:
    friend detail::Access;

    Sim(LksSim *sim, const detail::Registry *registry)
        : Reader(detail::Borrowed(lks_sim_reader(sim)), registry), sim_(sim) {}

    void note(const Outcome &outcome) {
        if (!outcome.ok() && failure_.ok()) failure_ = outcome;
    }
    template <class Function, class... Arguments>
    void act(Function function, Arguments... arguments) {
        note(detail::call(function, sim_, arguments...));
    }
    /// A Moved is large, so it is filled where it will be returned.
    template <class Function, class How> Moved move(Function function, ObjectId target, How how) {
        Moved moved;
        act(function, target, how, &moved);
        return moved;
    }

    LksSim *sim_;
    Outcome failure_;
    /// Stands in after a fault in the library, or on another thread.
    Rng spare_stream_;
};

} // namespace lks
