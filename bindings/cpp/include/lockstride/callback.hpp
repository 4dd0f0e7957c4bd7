// Declaring a callback so that the compiler checks its name.

#pragma once

#include <string_view>

/// Stands for `void name`, and refuses a name that the library never calls, as `override` would:
///
///     LKS_CALLBACK(simulate)(const Controls &input, Tally &state, lks::Sim &sim) const { ... }
#define LKS_CALLBACK(name)                                                                         \
    static_assert(::lks::detail::is_callback(#name), "there is no callback named " #name);         \
    void name

namespace lks {

/// The signals that a behaviour listens for. It has an `on_signal` for each:
///
///     using Signals = lks::Signals<Damage, Healing>;
///     void on_signal(const Damage &damage, State &state, lks::Sim &sim) const;
template <class... Types> struct Signals {};

} // namespace lks

namespace lks::detail {

inline constexpr std::string_view callback_names[] = {
    "on_create",       "simulate",         "late_simulate",       "on_trigger_enter",
    "on_trigger_exit", "on_contact_enter", "on_contact_exit",     "on_delete",
    "sanitize",        "on_start",         "modify_extrapolated", "on_level_loaded",
    "on_player_left",  "on_command",       "on_player_joined",    "on_joint_break",
    "on_signal",       "execute",          "on_player_replaced"};

constexpr bool is_callback(std::string_view name) {
    for (std::string_view known : callback_names)
        if (name == known) return true;
    return false;
}

} // namespace lks::detail
