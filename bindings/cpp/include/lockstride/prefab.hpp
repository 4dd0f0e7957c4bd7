// Kinds of object, and the behaviours that they are made of.

#pragma once

#include "detail/definitions.hpp"

namespace lks {

/// A kind of object: its behaviours in the order in which they run, and its built-in parts.
///
/// A behaviour is a struct with an LKS_SCHEMA. Its members are its CONFIG, the designer's read-only
/// numbers. It may declare any of these, best through LKS_CALLBACK, and leaves out the `input` or
/// `state` that it lacks:
///
///     using Input = Controls; // its owner's, and all zeros if it has no owner
///     using State = Tally;    // what changes, and is rolled back
///     void on_create(Tally &state, lks::Sim &sim) const;
///     void simulate(const Controls &input, Tally &state, lks::Sim &sim) const;
///     void late_simulate(const Controls &input, Tally &state, lks::Sim &sim) const;
///     void on_trigger_enter(lks::ObjectId other, Tally &state, lks::Sim &sim) const;
///     void on_trigger_exit(lks::ObjectId other, Tally &state, lks::Sim &sim) const;
///     void on_contact_enter(const lks::Contact &contact, Tally &state, lks::Sim &sim) const;
///     void on_contact_exit(const lks::Contact &contact, Tally &state, lks::Sim &sim) const;
///     void on_joint_break(const lks::BrokenJoint &joint, Tally &state, lks::Sim &sim) const;
///     void on_delete(Tally &state, lks::Sim &sim) const;
class Prefab {
  public:
    explicit Prefab(std::string name) : name_(std::move(name)) {}

    PrefabId id() const { return PrefabId::named(name_.c_str()); }

    /// Adds a behaviour, whose STATE starts as `State{}`.
    template <class Behaviour> Prefab &with(const Behaviour &config) {
        if constexpr (detail::has_State<Behaviour>)
            return with(config, typename Behaviour::State{});
        else
            return attach(config, {});
    }
    template <class Behaviour>
    Prefab &with(const Behaviour &config, const typename Behaviour::State &state) {
        return attach(config, bytes_of(state));
    }

    /// A character, for `Sim::move_character`. The object's position is the character's.
    Prefab &character(const CharacterSettings &settings = {}) {
        character_ = settings;
        return *this;
    }
    /// A motor for that character, for `Sim::step_motor`.
    Prefab &motor(const MotorSettings &settings = {}) {
        motor_ = settings;
        return *this;
    }
    /// It follows the object's pose, and carries and pushes characters.
    Prefab &collider(const Result<Collider> &solid) { return keep(solid, collider_); }
    /// It follows the object's pose, and notices characters, bodies and what asks to be detected.
    Prefab &trigger(const Result<Collider> &volume) { return keep(volume, trigger_); }
    /// Has triggers on every layer notice it, as they do a kinematic body in Unity or Jolt: by its
    /// collider, or by its trigger if it has no collider. Characters and bodies need not ask.
    Prefab &detected_by_triggers() {
        is_detected_ = true;
        return *this;
    }
    /// A dynamic body, which moves the object and is also its collider. With `BodyShape::collider`
    /// it takes its shape from `collider`.
    Prefab &body(const BodySettings &settings = {}) {
        body_ = settings;
        return *this;
    }
    /// A rope or a rod, for `Sim::set_tether`.
    Prefab &tether() {
        has_tether_ = true;
        return *this;
    }
    /// It follows the object's pose and its character's stance, for `Sim::rewind`. Its index is the
    /// number added before it.
    Prefab &hitbox(const Hitbox &added) {
        hitboxes_.push_back(added);
        return *this;
    }
    /// How its objects rewind, and so the timeline that they are drawn on by default.
    Prefab &rewind(RewindMode mode) {
        rewind_ = mode;
        return *this;
    }
    /// An object of another prefab, which is created and deleted with this one.
    Prefab &child(std::string name, PrefabId prefab, Pose pose = {}) {
        children_.push_back({std::move(name), prefab, pose});
        return *this;
    }
    /// Its objects are `ObjectId::root()`, a child of that, or the world.
    Prefab &joint(const Joint &added) {
        joints_.push_back(added);
        return *this;
    }

  private:
    friend class GameBuilder;

    struct Attached {
        Result<LksBehaviourId> (*add)(LksGameBuilder *, detail::Registry &);
        std::vector<std::uint8_t> config, state;
    };

    struct Child {
        std::string name;
        PrefabId prefab;
        Pose pose;
    };

    template <class T> static std::vector<std::uint8_t> bytes_of(const T &value) {
        std::vector<std::uint8_t> bytes(sizeof value);
        if constexpr (!std::is_empty_v<T>) std::memcpy(bytes.data(), &value, sizeof value);
        return bytes;
    }

    template <class Behaviour>
    Prefab &attach(const Behaviour &config, std::vector<std::uint8_t> state) {
        attached_.push_back({detail::add_behaviour<Behaviour>, bytes_of(config), std::move(state)});
        return *this;
    }

    Prefab &keep(const Result<Collider> &part, Collider &place) {
        if (failure_.ok()) failure_ = part.outcome();
        place = part.value_or({});
        return *this;
    }

    Outcome add_to(LksGameBuilder *builder, detail::Registry &registry) const {
        LKS_TRY(failure_);
        std::vector<LksPrefabBehaviour> behaviours;
        for (const Attached &each : attached_) {
            LKS_TRY_ASSIGN(LksBehaviourId behaviour, each.add(builder, registry));
            behaviours.push_back({each.config.data(),
                                  each.state.data(),
                                  detail::count(each.config),
                                  detail::count(each.state),
                                  behaviour,
                                  {}});
        }
        LKS_TRY_ASSIGN(auto def, detail::fetch_sized<LksPrefabDef>(lks_prefab_def_default));
        def.name = name_.c_str();
        def.behaviours = behaviours.data();
        def.behaviour_count = detail::count(behaviours);
        if (character_) def.character = detail::to_c(&*character_);
        if (motor_) def.motor = detail::to_c(&*motor_);
        if (body_) def.body = detail::to_c(&*body_);
        def.has_tether = has_tether_;
        def.is_detected_by_triggers = is_detected_;
        def.collider = collider_.raw();
        def.trigger = trigger_.raw();
        std::vector<LksPrefabChild> children;
        for (const Child &each : children_) {
            children.push_back(
                {detail::to_c(each.pose), each.prefab.raw(), each.name.c_str(), nullptr, {}});
        }
        def.children = children.data();
        def.child_count = detail::count(children);
        def.joints = detail::to_c(joints_.data());
        def.joint_count = detail::count(joints_);
        def.hitboxes = detail::to_c(hitboxes_.data());
        def.hitbox_count = detail::count(hitboxes_);
        def.rewind = detail::to_c(rewind_);
        return detail::call(lks_game_builder_add_prefab, builder, &def, nullptr);
    }

    std::string name_;
    std::vector<Attached> attached_;
    std::vector<Child> children_;
    std::vector<Joint> joints_;
    std::vector<Hitbox> hitboxes_;
    RewindMode rewind_ = RewindMode::automatic;
    std::optional<CharacterSettings> character_;
    std::optional<MotorSettings> motor_;
    std::optional<BodySettings> body_;
    bool has_tether_ = false, is_detected_ = false;
    Collider collider_, trigger_;
    Outcome failure_;
};

} // namespace lks
