// The golden case `collections/market`, in C++. Prints the game's fingerprint and the final hash.

#include <cinttypes>

#include "../bindings/cpp/tests/check.hpp"

namespace market {

using Name = Text<16>;

struct Item {
    std::uint16_t kind;
    std::uint32_t count;
    Set<std::int8_t, 4> tags;
};
LKS_SCHEMA(Item, kind, count, tags);

// Keys go by the order that the schema lists, which is not this one.
struct Cell {
    std::int8_t y;
    std::int16_t x;
};
LKS_SCHEMA(Cell, x, y);

struct Bag {
    Name name;
    std::int32_t gold;
    List<Item, 8> items;
    Optional<Item> held;
    Set<Cell, 16> visited;
};
LKS_SCHEMA(Bag, name, gold, items, held, visited);

struct Tally {
    Map<Name, std::int32_t, 8> scores;
    List<Name, 4> log;
};
LKS_SCHEMA(Tally, scores, log);

struct Scored {
    Name name;
    std::int32_t points;
};
LKS_SCHEMA(Scored, name, points);

struct Paid {
    std::int32_t total;
};
LKS_SCHEMA(Paid, total);

struct Announced {
    List<Name, 4> log;
};
LKS_SCHEMA(Announced, log);

bool overfills = false;

struct Shopper {
    using State = Bag;
    using Signals = lks::Signals<Paid>;

    Name greeting = "Guest";
    Map<std::uint16_t, std::int32_t, 4> prices = {{5, 9}, {1, -4}, {3, 2}, {6, 1}};

    void on_create(Bag &bag, Sim &) const { bag.name = greeting; }
    void on_signal(const Paid &paid, Bag &bag, Sim &) const { bag.gold += paid.total; }

    void simulate(Bag &bag, Sim &sim) const {
        for (std::int8_t tag = 10; overfills && tag < 15; tag++) bag.items[1].tags.insert(tag);
        std::uint64_t tick = sim.world().tick, action = sim.random().below(8);
        auto kind = static_cast<std::uint16_t>(sim.random().below(7));
        auto sign = static_cast<std::int8_t>(kind - 3), negated = static_cast<std::int8_t>(-sign);
        if (action <= 2) {
            if (bag.items.full()) bag.items.erase(bag.items.begin());
            bag.items.insert(bag.items.begin() + bag.items.size() / 2,
                             {kind, static_cast<std::uint32_t>(tick), {sign, negated}});
        } else if (action == 3) {
            bag.held.reset();
            if (kind == 0 || bag.items.empty()) return;
            bag.held = bag.items.back();
            bag.items.pop_back();
        } else if (action == 4) {
            Cell cell{static_cast<std::int8_t>(tick % 3 - 1),
                      static_cast<std::int16_t>(sign * 100)};
            if (!bag.visited.erase(cell) && !bag.visited.full()) bag.visited.insert(cell);
        } else if (const std::int32_t *points = prices.find(kind)) {
            sim.broadcast(Scored{bag.name, *points});
        }
    }
};
LKS_SCHEMA(Shopper, greeting, prices);

struct Board {
    using State = Tally;
    using Signals = lks::Signals<Scored>;

    void on_signal(const Scored &scored, Tally &tally, Sim &sim) const {
        std::int32_t total = tally.scores[scored.name] += scored.points;
        if (total < 0) tally.scores.erase(scored.name);
        if (tally.log.full()) tally.log.erase(tally.log.begin());
        tally.log.push_back(scored.name);
        sim.raise(Announced{tally.log});
        sim.signal(sim.sender(), Paid{total});
    }
};
LKS_EMPTY_SCHEMA(Board);

struct Rename {
    Name name;

    void execute(PlayerId, Sim &sim) const {
        sim.edit<Shopper>(sim.must(sim.single<Shopper>()))->name = name;
    }
};
LKS_SCHEMA(Rename, name);

struct Opening {
    void on_start(Sim &sim) const {
        sim.create(PrefabId::named("Board"), {});
        sim.create(PrefabId::named("Shopper"), {});
    }
};

struct Shelf {
    std::array<Optional<List<Name, 2>>, 2> labels;
    Set<Vec3, 4> places;
};
LKS_SCHEMA(Shelf, labels, places);

void check_values() {
    Name name = Name::truncated("0123456789abcd漢");
    CHECK(name == "0123456789abcd" && !name.try_append("漢") && name.try_append("é"));
    Shelf shelf;
    shelf.labels[1] = List<Name, 2>{"a", name};
    shelf.places = {Vec3{0, 1, 0}, Vec3{0, -1, 5}, Vec3{-2, 9, 9}};
    // Unpacking refuses keys that are not in the library's order.
    Shelf copy = unpack<Shelf>(pack(shelf).or_abort()).or_abort();
    CHECK(!copy.labels[0] && copy.labels[1] == shelf.labels[1] && copy.places == shelf.places);
    CHECK(copy.places.begin()->x == -2 && copy.labels[1]->back() == name);
}

} // namespace market

int main() {
    using namespace market;
    check_values();
    const char *names[] = {"Zoë", "Ann", "漢字", "Anna", "😀", "Ａ"};
    GameBuilder builder;
    builder.prefab(Prefab("Shopper").with(Shopper())).prefab(Prefab("Board").with(Board()));
    Game game = builder.event<Announced>().command<Rename>().rules(Opening()).build().or_abort();
    World world = *World::create(game, 5);
    TickInput input = *TickInput::create(game);
    PlayerId player = PlayerId(1);
    for (int tick = 1; tick <= 300; tick++) {
        if (tick == 1) OK(input.join(player));
        if (tick % 20 == 0) OK(input.send(player, Rename{names[tick / 20 % 6]}));
        OK(world.step(input));
        OK(input.clear());
    }
    std::printf("game %016" PRIx64 " ends on %016" PRIx64 "\n", *game.fingerprint(),
                *world.reader().hash());

    Tally tally = *world.reader().state<Board>(*world.reader().single<Board>());
    std::string_view last;
    for (auto [name, score] : tally.scores) CHECK(std::exchange(last, name) < name && score >= 0);
    CHECK(!last.empty() && !tally.scores.contains("a name that is too long to be a key"));
    FAILS(not_found, "`Paid` was not added", input.send(player, Paid{}));

    Session session = Session::create(game).or_abort();
    OK(session.send(player, Rename{"Zoë"}));
    for (std::uint64_t frame = 0; frame < 9; frame++) OK(session.update(frame * 16667));
    Reader reader = session.predicted();
    CHECK(reader.state<Shopper>(*reader.single<Shopper>())->name == "Zoë");

    overfills = true;
    FAILS(callback_failed, "`Shopper.items[1].tags` has no room: its capacity is 4",
          world.step(input));
}
