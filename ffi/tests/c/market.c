// The golden case `collections/market`, in C, and then each way of misusing a collection. It leaves
// stale bytes past lengths on purpose. Prints the game's fingerprint and the final hash.

#include "check.h"

typedef LKS_TEXT(16) Name;
typedef LKS_LIST(Name, 4) Log;
typedef struct Item {
    uint16_t kind;
    uint32_t count;
    LKS_SET(int8_t, 4) tags;
} Item;
typedef struct Cell {
    int16_t x;
    int8_t y;
} Cell;
typedef struct Shopper {
    Name greeting;
    LKS_MAP(uint16_t, int32_t, 4) prices;
} Shopper;
typedef struct Bag {
    Name name;
    int32_t gold;
    LKS_LIST(Item, 8) items;
    LKS_OPTIONAL(Item) held;
    LKS_SET(Cell, 16) visited;
} Bag;
typedef struct Tally {
    LKS_MAP(Name, int32_t, 8) scores;
    Log log;
} Tally;
typedef struct Rename {
    Name name;
} Rename;
typedef struct Scored {
    Name name;
    int32_t points;
} Scored;
typedef struct Paid {
    int32_t total;
} Paid;
typedef struct Announced {
    Log log;
} Announced;

static LksSchema *schemas[16], *bag_schema, *tally_schema, *shopper_schema;
static uint32_t schema_count, shopper_id, board_id, rename_kind, scored_kind, paid_kind, announced;

// What the shopper does wrong on the next tick.
static enum { NOTHING, OVERFILL, LONG_LENGTH, BAD_TEXT, ECHO } mistake;

static LksSchema *describe(const char *name, uint32_t size, const LksField *rows, uint32_t count) {
    OK(lks_schema_new(name, size, rows, count, &schemas[schema_count], &error));
    return schemas[schema_count++];
}

#define DESCRIBE(Struct, rows) describe(#Struct, sizeof(Struct), rows, COUNT(rows))

static LksStatus greet(void *user, LksSim *sim, const void *config, void *state) {
    const Name *greeting = &((const Shopper *)config)->greeting;
    Bag *bag = state;
    (void)user, (void)sim;
    return lks_text_set(LKS_MEMBER(bag_schema, bag, name), greeting->bytes, greeting->length, 0,
                        NULL);
}

static LksStatus blunder(LksSim *sim, Bag *bag) {
    LksStatus status = LKS_OK;
    Paid paid = {0};
    char name[32];
    uint32_t length;
    OK(lks_collection_name(&bag->items.items[1].tags, name, sizeof name, &length, &error));
    CHECK(strcmp(name, "Shopper.items[1].tags") == 0);
    FAILS(LKS_NOT_FOUND, "no STATE", lks_collection_name(name, name, sizeof name, &length, &error));
    if (mistake == LONG_LENGTH) bag->items.items[1].tags.length = 5;
    if (mistake == BAD_TEXT) bag->name.length--;
    if (mistake == ECHO) return lks_sim_signal(sim, lks_sim_id(sim), paid_kind, &paid, 4, NULL);
    while (mistake == OVERFILL && status == LKS_OK) {
        status = lks_list_push(LKS_MEMBER(bag_schema, bag, items), &bag->items.items[0],
                               sizeof(Item), NULL);
    }
    return status;
}

static LksStatus shop(void *user, LksSim *sim, const void *config, const void *input, void *state) {
    const Shopper *shopper = config;
    Bag *bag = state;
    (void)user, (void)input;
    if (mistake != NOTHING) return blunder(sim, bag);
    uint64_t tick = tick_of(lks_sim_reader(sim)), action = lks_rng_below(lks_sim_random(sim), 8);
    uint16_t kind = (uint16_t)lks_rng_below(lks_sim_random(sim), 7);
    int8_t sign = (int8_t)(kind - 3);
    uint32_t index;
    if (action <= 2) {
        if (bag->items.length == LKS_COUNT(bag->items.items))
            OK(lks_collection_remove(LKS_MEMBER(bag_schema, bag, items), 0, &error));
        // The tags may be out of order, and the last two are past the length.
        Item item = {kind, (uint32_t)tick, {sign == 0 ? 1u : 2u, {sign, (int8_t)-sign, 9, 9}}};
        return lks_list_insert(LKS_MEMBER(bag_schema, bag, items), bag->items.length / 2, &item,
                               sizeof item, NULL);
    }
    if (action == 3) {
        bag->held.has_value = kind != 0 && bag->items.length > 0;
        if (bag->held.has_value) bag->held.value = bag->items.items[--bag->items.length];
    } else if (action == 4) {
        Cell cell = {(int16_t)(sign * 100), (int8_t)((int)(tick % 3) - 1)};
        if (!lks_map_find(LKS_MEMBER(bag_schema, bag, visited), &cell, sizeof cell, &index, NULL))
            return lks_collection_remove(LKS_MEMBER(bag_schema, bag, visited), index, NULL);
        if (bag->visited.length == LKS_COUNT(bag->visited.keys)) return LKS_OK;
        return lks_map_insert(LKS_MEMBER(bag_schema, bag, visited), &cell, sizeof cell, NULL, 0,
                              NULL);
    } else if (!lks_map_find(LKS_MEMBER(shopper_schema, shopper, prices), &kind, 2, &index, NULL)) {
        Scored scored = {bag->name, shopper->prices.values[index]};
        return lks_sim_broadcast(sim, scored_kind, &scored, sizeof scored, NULL);
    }
    return LKS_OK;
}

static LksStatus on_paid(void *user, LksSim *sim, const void *config, void *state,
                         const void *signal) {
    (void)user, (void)config;
    ((Bag *)state)->gold += ((const Paid *)signal)->total;
    return mistake == ECHO ? lks_sim_broadcast(sim, paid_kind, signal, sizeof(Paid), NULL) : LKS_OK;
}

static LksStatus on_scored(void *user, LksSim *sim, const void *config, void *state,
                           const void *signal) {
    const Scored *scored = signal;
    const char *name = scored->name.bytes;
    uint32_t length = scored->name.length, index;
    Tally *tally = state;
    Paid paid = {scored->points};
    (void)user, (void)config;
    if (!lks_map_find(LKS_MEMBER(tally_schema, tally, scores), name, length, &index, NULL))
        paid.total += tally->scores.values[index];
    OK(lks_map_insert(LKS_MEMBER(tally_schema, tally, scores), name, length, &paid.total, 4,
                      &error));
    OK(lks_map_find(LKS_MEMBER(tally_schema, tally, scores), name, length, &index, &error));
    if (paid.total < 0)
        OK(lks_collection_remove(LKS_MEMBER(tally_schema, tally, scores), index, &error));
    if (tally->log.length == 4)
        OK(lks_collection_remove(LKS_MEMBER(tally_schema, tally, log), 0, &error));
    OK(lks_list_push(LKS_MEMBER(tally_schema, tally, log), name, length, &error));
    OK(lks_sim_raise(sim, announced, &tally->log, sizeof(Announced), &error));
    return lks_sim_signal(sim, lks_sim_sender(sim), paid_kind, &paid, sizeof paid, NULL);
}

static LksStatus on_rename(void *user, LksSim *sim, LksPlayerId player, const void *command) {
    LksObjectId shopper;
    void *bag;
    CHECK(user == &rename_kind && player == 1);
    OK(lks_read_single(lks_sim_reader(sim), shopper_id, &shopper, &error));
    OK(lks_sim_state(sim, shopper, shopper_id, sizeof(Bag), &bag, &error));
    ((Bag *)bag)->name = ((const Rename *)command)->name;
    return LKS_OK;
}

static LksStatus open_market(void *user, LksSim *sim) {
    LksPose origin = lks_pose_at(V(0, 0, 0));
    LksObjectId created;
    (void)user;
    OK(lks_sim_create(sim, lks_prefab_named("Board"), origin, &created, &error));
    return lks_sim_create(sim, lks_prefab_named("Shopper"), origin, &created, NULL);
}

static void describe_states(void) {
    LksField item[] = {LKS_FIELD(Item, kind, LKS_TYPE_U16), LKS_FIELD(Item, count, LKS_TYPE_U32),
                       LKS_SET_FIELD(Item, tags), LKS_FIELD(Item, tags.keys[0], LKS_TYPE_I8)};
    LksField cell[] = {LKS_FIELD(Cell, x, LKS_TYPE_I16), LKS_FIELD(Cell, y, LKS_TYPE_I8)};
    LksSchema *item_schema = DESCRIBE(Item, item), *cell_schema = DESCRIBE(Cell, cell);
    LksField shopper[] = {LKS_TEXT_FIELD(Shopper, greeting), LKS_MAP_FIELD(Shopper, prices),
                          LKS_FIELD(Shopper, prices.keys[0], LKS_TYPE_U16),
                          LKS_FIELD(Shopper, prices.values[0], LKS_TYPE_I32)};
    LksField bag[] = {
        LKS_TEXT_FIELD(Bag, name),     LKS_FIELD(Bag, gold, LKS_TYPE_I32),
        LKS_LIST_FIELD(Bag, items),    LKS_STRUCT_FIELD(Bag, items.items[0], item_schema),
        LKS_OPTIONAL_FIELD(Bag, held), LKS_STRUCT_FIELD(Bag, held.value, item_schema),
        LKS_SET_FIELD(Bag, visited),   LKS_STRUCT_FIELD(Bag, visited.keys[0], cell_schema)};
    LksField tally[] = {LKS_MAP_FIELD(Tally, scores), LKS_TEXT_FIELD(Tally, scores.keys[0]),
                        LKS_FIELD(Tally, scores.values[0], LKS_TYPE_I32),
                        LKS_LIST_FIELD(Tally, log), LKS_TEXT_FIELD(Tally, log.items[0])};
    shopper_schema = DESCRIBE(Shopper, shopper);
    bag_schema = DESCRIBE(Bag, bag);
    tally_schema = DESCRIBE(Tally, tally);
}

static void add_prefab(LksGameBuilder *builder, const char *name, LksPrefabBehaviour behaviour) {
    DEFAULTS(LksPrefabDef, prefab, lks_prefab_def_default);
    prefab.name = name;
    prefab.behaviours = &behaviour;
    prefab.behaviour_count = 1;
    OK(lks_game_builder_add_prefab(builder, &prefab, NULL, &error));
}

static LksGame *new_game(void) {
    LksField command[] = {LKS_TEXT_FIELD(Rename, name)};
    LksField scored[] = {LKS_TEXT_FIELD(Scored, name), LKS_FIELD(Scored, points, LKS_TYPE_I32)};
    LksField paid[] = {LKS_FIELD(Paid, total, LKS_TYPE_I32)};
    LksField event[] = {LKS_LIST_FIELD(Announced, log), LKS_TEXT_FIELD(Announced, log.items[0])};
    LksGameBuilder *builder;
    OK(lks_game_builder_new(&builder, &error));

    DEFAULTS(LksBehaviourDef, board, lks_behaviour_def_default);
    LksBehaviourDef shopper = board;
    board.name = "Board";
    board.state = tally_schema;
    shopper.name = "Shopper";
    shopper.config = shopper_schema;
    shopper.state = bag_schema;
    shopper.on_create = greet;
    shopper.simulate = shop;
    OK(lks_game_builder_add_behaviour(builder, &board, &board_id, &error));
    OK(lks_game_builder_add_behaviour(builder, &shopper, &shopper_id, &error));
    OK(lks_game_builder_add_event(builder, DESCRIBE(Announced, event), &announced, &error));
    OK(lks_game_builder_add_command(builder, DESCRIBE(Rename, command), on_rename, &rename_kind,
                                    &rename_kind, &error));
    OK(lks_game_builder_add_signal(builder, DESCRIBE(Scored, scored), &scored_kind, &error));
    OK(lks_game_builder_add_signal(builder, DESCRIBE(Paid, paid), &paid_kind, &error));
    OK(lks_game_builder_add_listener(builder, scored_kind, board_id, on_scored, NULL, &error));
    OK(lks_game_builder_add_listener(builder, paid_kind, shopper_id, on_paid, NULL, &error));
    FAILS(LKS_NOT_FOUND, "behaviour 9",
          lks_game_builder_add_listener(builder, paid_kind, 9, on_paid, NULL, &error));

    Shopper config = {LKS_TEXT_OF("Guest"), {4, {5, 1, 3, 6}, {9, -4, 2, 1}}};
    static const Bag bag;
    static const Tally tally;
    LksPrefabBehaviour shops = {.behaviour = shopper_id, .config = &config, .state = &bag};
    LksPrefabBehaviour counts = {.behaviour = board_id, .state = &tally};
    shops.config_size = sizeof config;
    shops.state_size = sizeof bag;
    counts.state_size = sizeof tally;
    add_prefab(builder, "Shopper", shops);
    add_prefab(builder, "Board", counts);
    DEFAULTS(LksRulesDef, rules, lks_rules_def_default);
    rules.on_start = open_market;
    OK(lks_game_builder_add_rules(builder, &rules, &error));
    LksGame *game;
    OK(lks_game_builder_build(builder, &game, &error));
    lks_game_builder_free(builder);
    return game;
}

static void misuse_a_struct(void) {
    Bag whole = {0}, *bag = &whole;
    const char *text = "0123456789abcd漢";
    FAILS(LKS_LIMIT_REACHED, "`Bag.name` has no room: its capacity is 16 bytes",
          lks_text_set(LKS_MEMBER(bag_schema, bag, name), text, 17, 0, &error));
    OK(lks_text_set(LKS_MEMBER(bag_schema, bag, name), text, 17, 1, &error));
    CHECK(strcmp(bag->name.bytes, "0123456789abcd") == 0 && bag->name.length == 14);
    FAILS(LKS_INVALID_ARGUMENT, "only UTF-8",
          lks_text_set(LKS_MEMBER(bag_schema, bag, name), text, 16, 1, &error));
    FAILS(LKS_INVALID_ARGUMENT, "no collection",
          lks_text_set(LKS_MEMBER(bag_schema, bag, items), "", 0, 0, &error));
    FAILS(LKS_INVALID_ARGUMENT, "`Bag.items` is too short for index 0",
          lks_collection_remove(LKS_MEMBER(bag_schema, bag, items), 0, &error));
    FAILS(LKS_INVALID_ARGUMENT, "`item` has 4 bytes",
          lks_list_push(LKS_MEMBER(bag_schema, bag, items), &bag->gold, 4, &error));

    typedef struct Shelf {
        Name labels[2];
    } Shelf;
    LksField shelf[] = {LKS_COLLECTIONS_FIELD(Shelf, labels), LKS_TEXT_FIELD(Shelf, labels[0])};
    Shelf labelled = {{LKS_TEXT_OF("a"), LKS_TEXT_OF("bc")}};
    uint8_t packed[8];
    uint32_t length;
    LksSchema *schema = DESCRIBE(Shelf, shelf);
    OK(lks_schema_pack(schema, &labelled, sizeof labelled, packed, 8, &length, &error));
    CHECK(length == 5 && memcmp(packed, "\1a\2bc", 5) == 0);
    packed[4] = 0xFF;
    FAILS(LKS_BAD_DATA, "`Shelf.labels[1]` is not UTF-8",
          lks_schema_unpack(schema, packed, 5, &labelled, sizeof labelled, &error));
    LksField bare[] = {LKS_LIST_FIELD(Bag, items), LKS_FIELD(Bag, gold, LKS_TYPE_I32)};
    FAILS(LKS_INVALID_ARGUMENT, "the row for its first element must follow",
          lks_schema_new("Bag", sizeof(Bag), bare, 2, &schema, &error));
}

// A session delivers a typed command, which a bad struct never becomes.
static void send_in_a_session(const LksGame *game) {
    DEFAULTS(LksSessionDef, def, lks_session_def_default);
    def.game = game;
    LksSession *session;
    LksObjectId shopper;
    Bag bag;
    Rename rename = {LKS_TEXT_OF("Zoë")};
    OK(lks_session_new(&def, &session, &error));
    OK(lks_session_send(session, 1, rename_kind, &rename, sizeof rename, &error));
    rename.name.length = 17;
    FAILS(LKS_INVALID_ARGUMENT, "`Rename.name` has a length of 17",
          lks_session_send(session, 1, rename_kind, &rename, sizeof rename, &error));
    for (uint64_t frame = 0; frame < 9; frame++)
        OK(lks_session_update(session, frame * 16667, &error));
    const LksReader *reader = lks_session_predicted(session);
    OK(lks_read_single(reader, shopper_id, &shopper, &error));
    OK(lks_read_state(reader, shopper, shopper_id, &bag, sizeof bag, &error));
    CHECK(strcmp(bag.name.bytes, "Zoë") == 0);
    OK(lks_session_free(session, &error));
}

int main(void) {
    static const Rename renames[] = {{LKS_TEXT_OF("Zoë")},  {LKS_TEXT_OF("Ann")},
                                     {LKS_TEXT_OF("漢字")}, {LKS_TEXT_OF("Anna")},
                                     {LKS_TEXT_OF("😀")},    {LKS_TEXT_OF("Ａ")}};
    describe_states();
    LksGame *game = new_game();
    LksWorld *world;
    LksTickInput *input;
    OK(lks_world_new(game, 5, &world, &error));
    OK(lks_tick_input_new(game, &input, &error));
    for (uint32_t tick = 1; tick <= 300; tick++) {
        const Rename *next = &renames[tick / 20 % 6];
        if (tick == 1) OK(lks_tick_input_join(input, 1, 0, NULL, 0, &error));
        if (tick % 20 == 0)
            OK(lks_tick_input_send(input, 1, rename_kind, next, sizeof *next, &error));
        OK(lks_world_step(world, input, &error));
        OK(lks_tick_input_clear(input, &error));
    }
    uint64_t fingerprint, hash = hash_of(lks_world_reader(world));
    OK(lks_game_fingerprint(game, &fingerprint, &error));
    printf("game %016" PRIx64 " ends on %016" PRIx64 "\n", fingerprint, hash);

    OK(lks_tick_input_send(input, 1, rename_kind, &renames[2], sizeof(Rename), &error));
    mistake = OVERFILL;
    FAILS(LKS_CALLBACK_FAILED, "`Bag.items` has no room: its capacity is 8",
          lks_world_step(world, input, &error));
    mistake = LONG_LENGTH;
    FAILS(LKS_CALLBACK_FAILED, "`Shopper.items[1].tags` has a length of 5, and a capacity of 4",
          lks_world_step(world, input, &error));
    mistake = BAD_TEXT;
    FAILS(LKS_CALLBACK_FAILED, "`Shopper.name` is not UTF-8", lks_world_step(world, input, &error));
    mistake = ECHO;
    FAILS(LKS_CALLBACK_FAILED, "chain of more than 1000", lks_world_step(world, input, &error));
    mistake = NOTHING;
    CHECK(hash_of(lks_world_reader(world)) == hash);

    misuse_a_struct();
    send_in_a_session(game);
    OK(lks_tick_input_free(input, &error));
    OK(lks_world_free(world, &error));
    lks_game_free(game);
    while (schema_count > 0) lks_schema_free(schemas[--schema_count]);
    return 0;
}
