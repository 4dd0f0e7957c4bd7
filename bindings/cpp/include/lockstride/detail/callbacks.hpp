// The C callbacks that run the member functions of behaviours, INPUT types and rules.

#pragma once

#include "../callback.hpp"
#include "../sim.hpp"
#include "guard.hpp"

namespace lks::detail {

// Whether a type has a member of this name, whatever its signature or access: if it does, the name
// is ambiguous in a class that inherits it twice. So a wrong signature is a compile error, and not
// a callback that never runs.
#define LKS_DETAIL_DETECT(member)                                                                  \
    struct With_##member {                                                                         \
        int member;                                                                                \
    };                                                                                             \
    template <class T> struct Both_##member : T, With_##member {};                                 \
    template <class T, class = void> inline constexpr bool has_##member = true;                    \
    template <class T>                                                                             \
    inline constexpr bool has_##member<T, std::void_t<decltype(&Both_##member<T>::member)>> =      \
        false

// The `return` refuses a callback that returns a failure, which would be lost.
#define LKS_DETAIL_CALLBACK(member)                                                                \
    static_assert(is_callback(#member));                                                           \
    struct Call_##member {                                                                         \
        template <class T, class... Arguments> static void run(T &self, Arguments &&...all) {      \
            return self.member(all...);                                                            \
        }                                                                                          \
    };                                                                                             \
    LKS_DETAIL_DETECT(member)

LKS_DETAIL_DETECT(Input);
LKS_DETAIL_DETECT(State);
LKS_DETAIL_DETECT(Signals);
LKS_DETAIL_DETECT(extrapolate);
LKS_DETAIL_DETECT(repeat_factor);
LKS_DETAIL_CALLBACK(on_create);
LKS_DETAIL_CALLBACK(simulate);
LKS_DETAIL_CALLBACK(late_simulate);
LKS_DETAIL_CALLBACK(on_trigger_enter);
LKS_DETAIL_CALLBACK(on_trigger_exit);
LKS_DETAIL_CALLBACK(on_contact_enter);
LKS_DETAIL_CALLBACK(on_contact_exit);
LKS_DETAIL_CALLBACK(on_joint_break);
LKS_DETAIL_CALLBACK(on_delete);
LKS_DETAIL_CALLBACK(sanitize);
LKS_DETAIL_CALLBACK(modify_extrapolated);
LKS_DETAIL_CALLBACK(on_start);
LKS_DETAIL_CALLBACK(on_level_loaded);
LKS_DETAIL_CALLBACK(on_player_joined);
LKS_DETAIL_CALLBACK(on_player_left);
LKS_DETAIL_CALLBACK(on_player_replaced);
LKS_DETAIL_CALLBACK(on_command);
LKS_DETAIL_CALLBACK(on_signal);
LKS_DETAIL_CALLBACK(execute);
#undef LKS_DETAIL_CALLBACK
#undef LKS_DETAIL_DETECT

template <class T>
inline constexpr bool has_behaviour_callback =
    has_on_signal<T> || has_on_create<T> || has_simulate<T> || has_late_simulate<T> ||
    has_on_trigger_enter<T> || has_on_trigger_exit<T> || has_on_contact_enter<T> ||
    has_on_contact_exit<T> || has_on_joint_break<T> || has_on_delete<T>;
template <class T>
inline constexpr bool has_input_callback = has_sanitize<T> || has_modify_extrapolated<T>;
template <class T>
inline constexpr bool has_rules_callback =
    has_on_start<T> || has_on_level_loaded<T> || has_on_player_joined<T> || has_on_player_left<T> ||
    has_on_player_replaced<T> || has_on_command<T>;

template <class Body> LksStatus run_in_sim(const void *registry, LksSim *raw, Body body) {
    Sim sim = Access::make<Sim>(raw, static_cast<const Registry *>(registry));
    sim.must(guard([&] { body(sim); }));
    Outcome outcome = sim.take_failure();
    return outcome.ok() ? LKS_OK : lks_sim_fail(raw, outcome.message().c_str());
}

/// Calls `Call` on the CONFIG with `input` if it takes that, `extra`, any STATE and the sim.
/// `input` is the behaviour's INPUT, or else a `Signal`.
template <class B, class Call, bool takes_input, class Signal = void, class... Extra>
LksStatus run_behaviour(void *user, LksSim *raw, const void *config,
                        [[maybe_unused]] const void *input, [[maybe_unused]] void *state,
                        Extra... extra) {
    return run_in_sim(user, raw, [&](Sim &sim) {
        auto with = [&](auto &...first) {
            const B &self = *static_cast<const B *>(config);
            if constexpr (has_State<B>)
                Call::run(self, first..., extra..., *static_cast<typename B::State *>(state), sim);
            else
                Call::run(self, first..., extra..., sim);
        };
        if constexpr (!std::is_void_v<Signal>)
            with(*static_cast<const Signal *>(input));
        else if constexpr (takes_input)
            with(*static_cast<const typename B::Input *>(input));
        else
            with();
    });
}

template <class B, class Call>
LksStatus life_callback(void *user, LksSim *sim, const void *config, void *state) {
    return run_behaviour<B, Call, false>(user, sim, config, nullptr, state);
}

template <class B, class Call>
LksStatus tick_callback(void *user, LksSim *sim, const void *config, const void *input,
                        void *state) {
    return run_behaviour<B, Call, has_Input<B>>(user, sim, config, input, state);
}

template <class B, class Call>
LksStatus trigger_callback(void *user, LksSim *sim, const void *config, void *state,
                           LksObjectId other) {
    return run_behaviour<B, Call, false>(user, sim, config, nullptr, state, ObjectId(other));
}

template <class B, class Call>
LksStatus contact_callback(void *user, LksSim *sim, const void *config, void *state,
                           const LksContact *contact) {
    return run_behaviour<B, Call, false>(user, sim, config, nullptr, state,
                                         same_bytes<Contact>(*contact));
}

template <class B, class Signal>
LksStatus signal_callback(void *user, LksSim *sim, const void *config, void *state,
                          const void *signal) {
    return run_behaviour<B, Call_on_signal, true, Signal>(user, sim, config, signal, state);
}

template <class Command>
LksStatus command_callback(void *user, LksSim *raw, LksPlayerId player, const void *command) {
    return run_in_sim(user, raw, [&](Sim &sim) {
        Call_execute::run(*static_cast<const Command *>(command), PlayerId(player), sim);
    });
}

template <class B, class Call>
LksStatus joint_callback(void *user, LksSim *sim, const void *config, void *state,
                         const LksBrokenJoint *joint) {
    return run_behaviour<B, Call, false>(user, sim, config, nullptr, state,
                                         same_bytes<BrokenJoint>(*joint));
}

template <class Input, class Call>
LksStatus input_callback(void *, LksPlayerId player, void *input) {
    Outcome outcome = guard([&] { Call::run(*static_cast<Input *>(input), PlayerId(player)); });
    return outcome.ok() ? LKS_OK : lks_callback_fail(outcome.message().c_str());
}

template <class Rules> struct HeldRules {
    const Registry *registry;
    Rules rules;
};

template <class Rules, class Call, class... Extra>
LksStatus run_rules(void *user, LksSim *raw, Extra... extra) {
    const auto &held = *static_cast<const HeldRules<Rules> *>(user);
    return run_in_sim(held.registry, raw, [&](Sim &sim) { Call::run(held.rules, extra..., sim); });
}

template <class Rules, class Call>
LksStatus player_callback(void *user, LksSim *sim, LksPlayerId player) {
    return run_rules<Rules, Call>(user, sim, PlayerId(player));
}

template <class Rules, class Call>
LksStatus message_callback(void *user, LksSim *sim, LksPlayerId player, const std::uint8_t *bytes,
                           std::uint32_t length) {
    return run_rules<Rules, Call>(user, sim, PlayerId(player), Bytes(bytes, length));
}

} // namespace lks::detail
