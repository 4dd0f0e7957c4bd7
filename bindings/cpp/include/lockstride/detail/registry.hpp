// Which of a game's ids each C++ type has, with neither RTTI nor global state.

#pragma once

#include "../schema.hpp"

namespace lks::detail {

/// A hash of the type's full name, or 0 if that is in an unnamed namespace.
template <class T> constexpr std::uint64_t hash_type() {
#ifdef _MSC_VER
    std::string_view name = __FUNCSIG__;
#else
    std::string_view name = __PRETTY_FUNCTION__;
#endif
    std::uint64_t hash = 0xCBF29CE484222325; // FNV-1a
    for (std::size_t i = 0; i < name.size(); i++) {
        if (name.substr(i, 9) == "anonymous") return 0;
        hash = (hash ^ static_cast<unsigned char>(name[i])) * 0x100000001B3;
    }
    return hash;
}

/// A static's address differs between DLLs, and a name does not. But two files may each have a type
/// of one name in an unnamed namespace, and no such type leaves its DLL.
template <class T> std::uint64_t type_key() {
    constexpr std::uint64_t hash = hash_type<T>();
    if constexpr (hash != 0) {
        return hash;
    } else {
        static char tag;
        return reinterpret_cast<std::uintptr_t>(&tag);
    }
}

template <class Value> class TypeMap {
  public:
    template <class T> void insert(Value value) { entries_.push_back({type_key<T>(), value}); }

    /// The newest value for the type, or zero.
    template <class T> Value find() const {
        for (std::size_t i = entries_.size(); i-- > 0;)
            if (entries_[i].first == type_key<T>()) return entries_[i].second;
        return {};
    }

  private:
    std::vector<std::pair<std::uint64_t, Value>> entries_;
};

/// Whatever can run or read a game shares this, since the game's callbacks point into it.
struct Registry : std::enable_shared_from_this<Registry> {
    TypeMap<std::uint32_t> behaviours, inputs, events, commands, signal_kinds;
    TypeMap<const void *> resources;
    /// Owns the rules and the resources.
    std::vector<std::shared_ptr<const void>> owned;
};

using SharedRegistry = std::shared_ptr<const Registry>;

template <class T>
Result<std::uint32_t> id_of(const Registry *registry, TypeMap<std::uint32_t> Registry::*map,
                            const char *complaint) {
    if (!registry) return empty_handle("game, world or session");
    if (std::uint32_t id = (registry->*map).find<T>()) return id;
    return failure(StatusCode::not_found, {"`", name_of<T>(), "` ", complaint});
}

template <class T> Result<LksBehaviourId> behaviour_id(const Registry *registry) {
    return id_of<T>(registry, &Registry::behaviours, "is not a behaviour of any prefab");
}

template <class T> Result<LksInputId> input_id(const Registry *registry) {
    return id_of<T>(registry, &Registry::inputs, "is not an INPUT type of this game");
}

template <class T> Result<LksEventKind> event_kind(const Registry *registry) {
    return id_of<T>(registry, &Registry::events, "was not added with `GameBuilder::event`");
}

template <class T> Result<LksCommandKind> command_kind(const Registry *registry) {
    return id_of<T>(registry, &Registry::commands, "was not added with `GameBuilder::command`");
}

/// The wrapper's classes let this make them and see their registries.
struct Access {
    template <class T, class... Arguments> static T make(Arguments &&...arguments) {
        return T(std::forward<Arguments>(arguments)...);
    }
    template <class T> static SharedRegistry registry(const T &holder) {
        const Registry *found = holder.registry();
        return found ? found->shared_from_this() : nullptr;
    }
};

} // namespace lks::detail
