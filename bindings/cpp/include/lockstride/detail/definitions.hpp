// Adds C++ types to a game as behaviours, INPUT types, events, commands, signals and rules.

#pragma once

#include "callbacks.hpp"

namespace lks::detail {

template <class Input> Result<LksInputId> add_input(LksGameBuilder *builder, Registry &registry) {
    if (LksInputId known = registry.inputs.find<Input>()) return known;
    LKS_TRY_ASSIGN(auto def, fetch_sized<LksInputDef>(lks_input_def_default));
    LKS_TRY_ASSIGN(auto schema, schema_of<Input>());
    def.schema = schema.get();
    if constexpr (has_extrapolate<Input>) def.extrapolate = Input::extrapolate;
    if constexpr (has_repeat_factor<Input>) def.repeat_factor = Fx(Input::repeat_factor).raw();
    if constexpr (has_sanitize<Input>) def.sanitize_input = input_callback<Input, Call_sanitize>;
    if constexpr (has_modify_extrapolated<Input>)
        def.modify_extrapolated_input = input_callback<Input, Call_modify_extrapolated>;
    LKS_TRY_ASSIGN(auto id, fetch<LksInputId>(lks_game_builder_add_input, builder, &def));
    registry.inputs.insert<Input>(id);
    return id;
}

template <class Event> Outcome add_event(LksGameBuilder *builder, Registry &registry) {
    if (registry.events.find<Event>()) return {};
    LKS_TRY_ASSIGN(auto schema, schema_of<Event>());
    LKS_TRY_ASSIGN(auto kind,
                   fetch<LksEventKind>(lks_game_builder_add_event, builder, schema.get()));
    registry.events.insert<Event>(kind);
    return {};
}

template <class Command> Outcome add_command(LksGameBuilder *builder, Registry &registry) {
    if (registry.commands.find<Command>()) return {};
    LKS_TRY_ASSIGN(auto schema, schema_of<Command>());
    LKS_TRY_ASSIGN(auto kind,
                   fetch<LksCommandKind>(lks_game_builder_add_command, builder, schema.get(),
                                         &command_callback<Command>, &registry));
    registry.commands.insert<Command>(kind);
    return {};
}

template <class B, class Signal>
Outcome add_listener(LksGameBuilder *builder, Registry &registry, LksBehaviourId behaviour) {
    LksSignalKind kind = registry.signal_kinds.find<Signal>();
    if (kind == 0) {
        LKS_TRY_ASSIGN(auto schema, schema_of<Signal>());
        LKS_TRY_ASSIGN(kind,
                       fetch<LksSignalKind>(lks_game_builder_add_signal, builder, schema.get()));
        registry.signal_kinds.insert<Signal>(kind);
    }
    return call(lks_game_builder_add_listener, builder, kind, behaviour,
                &signal_callback<B, Signal>, &registry);
}

template <class B, class... Types>
Outcome add_listeners(LksGameBuilder *builder, Registry &registry, LksBehaviourId behaviour,
                      Signals<Types...>) {
    Outcome outcome;
    ((outcome = outcome.ok() ? add_listener<B, Types>(builder, registry, behaviour) : outcome),
     ...);
    return outcome;
}

template <class B>
Result<LksBehaviourId> add_behaviour(LksGameBuilder *builder, Registry &registry) {
    static_assert(!has_rules_callback<B>, "this callback belongs to rules, not to a behaviour");
    static_assert(!has_input_callback<B>, "this callback belongs to the INPUT struct");
    static_assert(!has_Input<B> || has_simulate<B> || has_late_simulate<B>,
                  "a behaviour with an Input needs simulate or late_simulate");
    static_assert(has_Signals<B> == has_on_signal<B>,
                  "a behaviour that listens needs both `using Signals` and on_signal");
    if (LksBehaviourId known = registry.behaviours.find<B>()) return known;
    LKS_TRY_ASSIGN(auto def, fetch_sized<LksBehaviourDef>(lks_behaviour_def_default));
    LKS_TRY_ASSIGN(auto config, schema_of<B>());
    Schema state;
    if constexpr (has_State<B>) {
        LKS_TRY_ASSIGN(state, schema_of<typename B::State>());
    }
    if constexpr (has_Input<B>) {
        LKS_TRY_ASSIGN(def.input, add_input<typename B::Input>(builder, registry));
    }
    def.name = name_of<B>();
    def.config = config.get();
    def.state = state.get();
    def.user = &registry;
    if constexpr (has_on_create<B>) def.on_create = life_callback<B, Call_on_create>;
    if constexpr (has_simulate<B>) def.simulate = tick_callback<B, Call_simulate>;
    if constexpr (has_late_simulate<B>) def.late_simulate = tick_callback<B, Call_late_simulate>;
    if constexpr (has_on_trigger_enter<B>)
        def.on_trigger_enter = trigger_callback<B, Call_on_trigger_enter>;
    if constexpr (has_on_trigger_exit<B>)
        def.on_trigger_exit = trigger_callback<B, Call_on_trigger_exit>;
    if constexpr (has_on_contact_enter<B>)
        def.on_contact_enter = contact_callback<B, Call_on_contact_enter>;
    if constexpr (has_on_contact_exit<B>)
        def.on_contact_exit = contact_callback<B, Call_on_contact_exit>;
    if constexpr (has_on_joint_break<B>)
        def.on_joint_break = joint_callback<B, Call_on_joint_break>;
    if constexpr (has_on_delete<B>) def.on_delete = life_callback<B, Call_on_delete>;
    LKS_TRY_ASSIGN(auto id, fetch<LksBehaviourId>(lks_game_builder_add_behaviour, builder, &def));
    registry.behaviours.insert<B>(id);
    if constexpr (has_Signals<B>)
        LKS_TRY(add_listeners<B>(builder, registry, id, typename B::Signals()));
    return id;
}

template <class R> Outcome add_rules(LksGameBuilder *builder, Registry &registry, R rules) {
    static_assert(!has_behaviour_callback<R>, "this callback belongs to a behaviour, not to rules");
    static_assert(has_rules_callback<R>, "these rules have no callback; check the spelling");
    LKS_TRY_ASSIGN(auto def, fetch_sized<LksRulesDef>(lks_rules_def_default));
    auto held = std::make_shared<HeldRules<R>>(HeldRules<R>{&registry, std::move(rules)});
    registry.owned.push_back(held);
    def.user = held.get();
    if constexpr (has_on_start<R>) def.on_start = run_rules<R, Call_on_start>;
    if constexpr (has_on_level_loaded<R>) def.on_level_loaded = run_rules<R, Call_on_level_loaded>;
    if constexpr (has_on_player_joined<R>)
        def.on_player_joined = message_callback<R, Call_on_player_joined>;
    if constexpr (has_on_player_replaced<R>)
        def.on_player_replaced = message_callback<R, Call_on_player_replaced>;
    if constexpr (has_on_player_left<R>)
        def.on_player_left = player_callback<R, Call_on_player_left>;
    if constexpr (has_on_command<R>) def.on_command = message_callback<R, Call_on_command>;
    return call(lks_game_builder_add_rules, builder, &def);
}

} // namespace lks::detail
