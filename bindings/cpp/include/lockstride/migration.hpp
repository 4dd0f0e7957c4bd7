// What a game says about the names that its earlier versions stored.

#pragma once

#include <functional>

#include "detail/callbacks.hpp"

namespace lks {

/// An object as a file holds it. It lasts for the migration's callback.
class OldObject {
  public:
    /// Its id in the loaded world, which names nothing if its prefab is gone.
    ObjectId id() const { return id_; }

    /// The stored value at `path`, such as `Bag.items[3].count` or `Object.pose`. `T` is the stored
    /// type or a wider one. A struct is read by name, and may leave fields out. If there is no such
    /// value, it fails with `StatusCode::not_found`.
    template <class T> Result<T> get(const char *path) const {
        T value{};
        LKS_TRY_ASSIGN(detail::Schema schema, schema_of(value));
        LKS_TRY(detail::call(lks_sim_read_old, sim_, path, LksType{LKS_TYPE_STRUCT}, schema.get(),
                             static_cast<void *>(&value), detail::size_of<T>));
        return value;
    }
    /// How many elements the stored array or collection at `path` has.
    Result<std::uint32_t> count(const char *path) const {
        return detail::fetch<std::uint32_t>(lks_sim_count_old, sim_, path);
    }

  private:
    friend detail::Access;

    OldObject(const LksSim *sim, ObjectId id) : sim_(sim), id_(id) {}

    template <class T> static Result<detail::Schema> schema_of([[maybe_unused]] const T &value) {
        if constexpr (detail::has_schema<T>) {
            return detail::schema_of<T>();
        } else {
            detail::FieldTable table;
            table.add(&value, "value", value);
            return table.build("value", detail::size_of<T>);
        }
    }

    const LksSim *sim_;
    ObjectId id_;
};

/// Tells a load what became of something that earlier saves and replays hold. A path names a
/// behaviour and then fields, as in `Bag.items.count`. A migration does nothing to a file that does
/// not need it, so keep it in the game for good.
class Migration {
  public:
    /// It runs when every object has been loaded. A failure, its own or the sim's, refuses the
    /// file.
    using Convert = std::function<Outcome(const OldObject &, Sim &)>;

    /// The behaviour, INPUT type or field at `path` is now called `new_name`.
    static Migration rename(std::string path, std::string new_name) {
        return {LKS_MIGRATION_RENAME, std::move(path), std::move(new_name), {}};
    }
    /// Lets a load lose what `path` held. A narrowed number takes the nearest value, and a
    /// shortened array or collection keeps its first elements.
    static Migration discard(std::string path) {
        return {LKS_MIGRATION_DISCARD, std::move(path), {}, {}};
    }
    /// The same, and then calls `callback` for each object in which `path` was removed, narrowed or
    /// added.
    static Migration convert(std::string path, Convert callback) {
        return {LKS_MIGRATION_CONVERT, std::move(path), {}, std::move(callback)};
    }

    static Migration rename_prefab(std::string name, std::string new_name) {
        return {LKS_MIGRATION_RENAME_PREFAB, std::move(name), std::move(new_name), {}};
    }
    /// Lets a load leave out the objects of a removed prefab.
    static Migration discard_prefab(std::string name) {
        return {LKS_MIGRATION_DISCARD_PREFAB, std::move(name), {}, {}};
    }
    /// The same, and then calls `callback` for each of them.
    static Migration convert_prefab(std::string name, Convert callback) {
        return {LKS_MIGRATION_CONVERT_PREFAB, std::move(name), {}, std::move(callback)};
    }
    /// The prefab was made for its one placement. Later versions know it by that placement's key,
    /// and may rename or remove it freely.
    static Migration tie_prefab(std::string name) {
        return {LKS_MIGRATION_TIE_PREFAB, std::move(name), {}, {}};
    }

  private:
    friend class GameBuilder;

    using Held = detail::HeldRules<Convert>;

    Migration(LksMigrationKind kind, std::string path, std::string new_name, Convert callback)
        : kind_(kind), path_(std::move(path)), new_name_(std::move(new_name)),
          callback_(std::move(callback)) {}

    Outcome add_to(LksGameBuilder *builder, detail::Registry &registry) const {
        auto held = std::make_shared<Held>(Held{&registry, callback_});
        registry.owned.push_back(held);
        return detail::call(lks_game_builder_add_migration, builder, kind_, path_.c_str(),
                            new_name_.c_str(), callback_ ? run : LksMigrationFn{},
                            static_cast<void *>(held.get()));
    }

    static LksStatus run(void *user, LksSim *raw, LksObjectId id) {
        const Held &held = *static_cast<const Held *>(user);
        return detail::run_in_sim(held.registry, raw, [&](Sim &sim) {
            sim.must(held.rules(detail::Access::make<OldObject>(raw, ObjectId(id)), sim));
        });
    }

    LksMigrationKind kind_;
    std::string path_, new_name_;
    Convert callback_;
};

} // namespace lks
