// Reading the state of a world, a session, a snapshot or the running tick.

#pragma once

#include "character.hpp"
#include "detail/registry.hpp"
#include "hitbox.hpp"

namespace lks {

/// Borrows what it shows. Reads are copies: outside the simulation there is no way to write.
///
/// It follows a move of what it shows, and a read fails once that is destroyed or replaced. A read
/// that returns no Result then gives zeros, and fails the running callback or prints the cause.
class Reader {
  public:
    Reader() = default;

    /// The tick, the level and the players.
    WorldInfo world() const {
        return detail::fetch_or_report<WorldInfo>(lks_read_world, reader_.get());
    }
    std::uint64_t tick() const { return world().tick; }
    /// Of the whole state, and the same on every machine.
    Result<std::uint64_t> hash() const {
        return detail::fetch<std::uint64_t>(lks_read_hash, reader_.get());
    }

    bool exists(ObjectId id) const {
        LksStatus status = lks_read_object(raw(), id.raw(), nullptr, nullptr);
        if (status != LKS_OK && status != LKS_NOT_FOUND) detail::report(object(id).outcome());
        return status == LKS_OK;
    }
    /// An object's pose, prefab and owner.
    Result<ObjectInfo> object(ObjectId id) const {
        return detail::fetch<ObjectInfo>(lks_read_object, reader_.get(), id);
    }
    /// Replaces `ids` with the objects that have a behaviour, or with all, in creation order.
    template <class Behaviour = void> Outcome objects(std::vector<ObjectId> &ids) const {
        LksBehaviourId behaviour = 0;
        if constexpr (!std::is_void_v<Behaviour>) {
            LKS_TRY_ASSIGN(behaviour, behaviour_id<Behaviour>());
        }
        return detail::fill(ids, lks_read_objects, reader_.get(), behaviour);
    }
    /// The same in a new vector.
    template <class Behaviour = void> Result<std::vector<ObjectId>> objects() const {
        std::vector<ObjectId> ids;
        LKS_TRY(objects<Behaviour>(ids));
        return ids;
    }
    /// The object that has a behaviour, if there is exactly one.
    template <class Behaviour> Result<ObjectId> single() const {
        LKS_TRY_ASSIGN(auto behaviour, behaviour_id<Behaviour>());
        return detail::fetch<ObjectId>(lks_read_single, reader_.get(), behaviour);
    }

    template <class Behaviour> Result<typename Behaviour::State> state(ObjectId id) const {
        LKS_TRY_ASSIGN(auto behaviour, behaviour_id<Behaviour>());
        return detail::fetch_sized<typename Behaviour::State>(lks_read_state, reader_.get(), id,
                                                              behaviour);
    }
    template <class Behaviour> Result<Behaviour> config(ObjectId id) const {
        LKS_TRY_ASSIGN(auto behaviour, behaviour_id<Behaviour>());
        return detail::fetch_sized<Behaviour>(lks_read_config, reader_.get(), id, behaviour);
    }

    /// The position, ground, stance and flags of an object's character.
    Result<CharacterInfo> character_info(ObjectId id) const {
        return detail::fetch<CharacterInfo>(lks_read_character_info, reader_.get(), id);
    }
    Result<Character> character(ObjectId id) const {
        return detail::fetch<Character>(lks_read_character, reader_.get(), id);
    }
    Result<Motor> motor(ObjectId id) const {
        return detail::fetch<Motor>(lks_read_motor, reader_.get(), id);
    }
    /// What the surface velocity of an object's collider is multiplied by.
    Result<Fx> surface_velocity_scale(ObjectId id) const {
        return detail::fetch<Fx>(lks_read_surface_velocity_scale, reader_.get(), id);
    }
    bool is_level_collider_enabled(std::uint32_t index) const {
        return detail::fetch_or_report<std::uint32_t>(lks_read_level_collider_enabled,
                                                      reader_.get(), index) != 0;
    }

    /// The velocities of an object's body, and whether it sleeps.
    Result<BodyInfo> body(ObjectId id) const {
        return detail::fetch<BodyInfo>(lks_read_body, reader_.get(), id);
    }
    Result<BodySettings> body_settings(ObjectId id) const {
        return detail::fetch_sized<BodySettings>(lks_read_body_settings, reader_.get(), id);
    }
    /// Replaces `touches` with all that an object touched in the last step of the bodies.
    Outcome contacts(ObjectId id, std::vector<Contact> &touches) const {
        return detail::fill(touches, lks_read_contacts, reader_.get(), id);
    }
    /// With its connected anchor and rest rotation filled in. One that has broken is not found.
    Result<Joint> joint(JointId id) const {
        Joint found;
        LKS_TRY(detail::call(lks_read_joint, reader_.get(), id, &found, nullptr));
        return found;
    }
    /// A joint's position, speed, force and torque, and where its ends are.
    Result<JointInfo> joint_info(JointId id) const {
        return detail::fetch<JointInfo>(lks_read_joint, reader_.get(), id, nullptr);
    }
    /// Replaces `ids` with the joints that have an end on an object, or with all for none.
    Outcome joints(ObjectId id, std::vector<JointId> &ids) const {
        return detail::fill(ids, lks_read_joints, reader_.get(), id);
    }
    bool is_collision_ignored(ObjectId a, ObjectId b) const {
        return detail::fetch_or_report<std::uint32_t>(lks_read_collision_ignored, reader_.get(), a,
                                                      b) != 0;
    }
    /// The object that this one is a child of, or none.
    Result<ObjectId> parent(ObjectId id) const {
        return detail::fetch<ObjectId>(lks_read_parent, reader_.get(), id);
    }
    /// Replaces `ids` with an object's children that have not been deleted.
    Outcome children(ObjectId id, std::vector<ObjectId> &ids) const {
        return detail::fill(ids, lks_read_children, reader_.get(), id);
    }
    /// Replaces `found` with an object's hitboxes that are switched on, in the world's coordinates.
    Outcome hitboxes(ObjectId id, std::vector<Hitbox> &found) const {
        return detail::fill(found, lks_read_hitboxes, reader_.get(), id);
    }
    /// One that is untied is not found.
    Result<Tether> tether(ObjectId id) const {
        Tether found;
        LKS_TRY(detail::call(lks_read_tether, reader_.get(), id, &found, nullptr));
        return found;
    }
    /// The force with which it last pulled, in newtons; negative if it pushed.
    Result<Fx> tether_tension(ObjectId id) const {
        Tether unused;
        return detail::fetch<Fx>(lks_read_tether, reader_.get(), id, &unused);
    }

    /// Replaces `points` with every point of an object's contacts, in their order.
    Outcome contact_points_of(ObjectId id, std::vector<ContactPoint> &points) const {
        return detail::fill(points, lks_read_contact_points, reader_.get(), id);
    }
    /// Replaces `ids` with the objects that have entered an object's trigger and not left.
    Outcome objects_in_trigger(ObjectId trigger, std::vector<ObjectId> &ids) const {
        return detail::fill(ids, lks_read_objects_in_trigger, reader_.get(), trigger);
    }
    /// Replaces `ids` with the objects whose triggers an object is in.
    Outcome triggers_containing(ObjectId id, std::vector<ObjectId> &ids) const {
        return detail::fill(ids, lks_read_triggers_containing, reader_.get(), id);
    }
    /// Replaces `lines` with those of colliders, contacts, joints and triggers.
    Outcome debug_draw(std::vector<DebugLine> &lines,
                       const DebugDrawSettings &settings = {}) const {
        return detail::fill(lines, lks_read_debug_draw, reader_.get(), &settings);
    }

    /// What `GameBuilder::resource` was given, or null.
    template <class T> const T *resource() const {
        if (reader_.get().is_stale) detail::report(detail::stale_handle());
        return registry() ? static_cast<const T *>(registry_->resources.find<T>()) : nullptr;
    }

    /// The state as a file or a message, for `Snapshot::from_bytes` on any machine.
    Result<std::vector<std::uint8_t>> to_bytes() const {
        return detail::fetch_list<std::uint8_t, std::uint64_t>(lks_read_bytes, reader_.get());
    }
    /// A line for each field that differs, up to `limit`, with object, name and both values.
    Result<std::string> differences(const Reader &other, std::uint32_t limit = 20) const {
        return detail::fetch_text(lks_read_differences, reader_.get(), other.reader_.get(), limit);
    }

    /// Null once what it shows is gone.
    const LksReader *raw() const { return reader_.get().pointer; }

  private:
    friend detail::Access;
    friend class Sim;
    friend class Snapshot;

    Reader(detail::Borrowed<const LksReader> reader, const detail::Registry *registry)
        : reader_(std::move(reader)), registry_(registry) {}

    const detail::Registry *registry() const { return raw() ? registry_ : nullptr; }
    template <class Behaviour> Result<LksBehaviourId> behaviour_id() const {
        if (reader_.get().is_stale) return detail::stale_handle();
        return detail::behaviour_id<Behaviour>(registry_);
    }

    detail::Borrowed<const LksReader> reader_;
    /// It lasts as long as the owner of `reader_`.
    const detail::Registry *registry_ = nullptr;
};

} // namespace lks
