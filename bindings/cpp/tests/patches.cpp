// Loads a save of one version of a game into the next.

#include "check.hpp"

namespace before {

struct HeroState {
    std::uint16_t gold;
    std::uint8_t keys[2];
};
LKS_SCHEMA(HeroState, gold, keys);

struct Hero {
    using State = HeroState;
};
LKS_EMPTY_SCHEMA(Hero);

} // namespace before

namespace after {

struct HeroState {
    std::uint32_t lives, coins, key_count;
};
LKS_SCHEMA(HeroState, lives, coins, key_count);

struct Hero {
    using State = HeroState;
};
LKS_EMPTY_SCHEMA(Hero);

} // namespace after

namespace {

Level hall() {
    LevelBuilder builder = with_floor();
    OK(builder.set_key("hall"));
    OK(builder.set_collider_key(0, "floor"));
    OK(builder.set_placement_key(*builder.add_placement("hero", Pose::at({0, 2, 0})), "first"));
    return *builder.build();
}

GameBuilder patched() {
    GameBuilder builder;
    builder.level(hall()).prefab(Prefab("hero").with(after::Hero(), {3, 0, 0}));
    builder.migration(Migration::rename("Hero.gold", "coins"));
    return builder;
}

Outcome count_keys(const OldObject &old, Sim &sim) {
    using Keys = std::array<std::uint16_t, 2>;
    LKS_TRY_ASSIGN(Keys keys, old.get<Keys>("Hero.keys"));
    CHECK(*old.count("Hero.keys") == 2 && old.get<Pose>("Object.pose")->position.y == 2);
    CHECK(old.get<before::HeroState>("Hero")->gold == 700);
    FAILS(not_found, "Hero.hat", old.get<bool>("Hero.hat"));
    sim.edit<after::Hero>(old.id())->key_count = keys[0] + keys[1];
    return {};
}

} // namespace

int main() {
    CHECK(*hall().find_placement("first") == 0 && *hall().find_collider("floor") == 0);
    GameBuilder first;
    first.level(hall()).prefab(Prefab("hero").with(before::Hero(), {700, {1, 4}}));
    World world = *World::create(first.build().or_abort(), 0);
    std::vector<std::uint8_t> save = *world.reader().to_bytes();

    FAILS(bad_data, "`Hero.keys`", Snapshot::from_bytes(*patched().build(), save));
    Game game = *patched().migration(Migration::convert("Hero.keys", count_keys)).build();
    Snapshot loaded = *Snapshot::from_bytes(game, save);
    after::HeroState hero = *loaded.reader().state<after::Hero>(*game.placed_object(0, 0));
    CHECK(hero.lives == 3 && hero.coins == 700 && hero.key_count == 5);
    CHECK(loaded.load_report()->format_version == 2);
    CHECK(loaded.load_changes()->back().kind == LoadChangeKind::converted);
}
