// Joints in a prefab, in a level and during a tick, and the children of a prefab.

#include "check.h"

enum { AXLE = 1, HOOK = 2 };
enum { DRIVE, WEAKEN, MISUSE };

// Outside the simulation, but the same on every run of tick 0.
static LksObjectId mill, wheel, sack;
static LksBrokenJoint broken;

static LksStatus on_break(void *user, LksSim *sim, const void *config, void *state,
                          const LksBrokenJoint *joint) {
    (void)user, (void)config, (void)state;
    CHECK(lks_sim_id(sim) == sack);
    broken = *joint;
    return LKS_OK;
}

static void misuse(LksSim *sim) {
    LksJointId id;
    LksBool is_ignored;
    LksJoint weld = {.kind = 7, .object = sack, .connected = wheel};
    FAILS(LKS_INVALID_ARGUMENT, "kind", lks_sim_create_joint(sim, &weld, &id, &error));
    weld.kind = LKS_JOINT_FIXED;
    weld.motor_max_force = LKS_FX(1);
    FAILS(LKS_INVALID_ARGUMENT, "motor", lks_sim_create_joint(sim, &weld, &id, &error));
    weld.motor_max_force = 0;
    weld.max_limit = LKS_FX(1);
    FAILS(LKS_INVALID_ARGUMENT, "max_limit does nothing without has_limits",
          lks_sim_create_joint(sim, &weld, &id, &error));
    weld.max_limit = 0;
    weld.spring_damping = LKS_FX(1);
    FAILS(LKS_INVALID_ARGUMENT, "spring_hertz", lks_sim_create_joint(sim, &weld, &id, &error));
    weld.spring_damping = 0;
    OK(lks_sim_create_joint(sim, &weld, &id, &error));
    weld.connected = 0;
    FAILS(LKS_INVALID_ARGUMENT, "connected", lks_sim_set_joint(sim, id, &weld, &error));
    OK(lks_sim_delete_joint(sim, id, &error));
    FAILS(LKS_NOT_FOUND, "no joint", lks_sim_set_joint(sim, id, &weld, &error));

    OK(lks_read_collision_ignored(lks_sim_reader(sim), sack, wheel, &is_ignored, &error));
    CHECK(!is_ignored);
    OK(lks_sim_ignore_collision(sim, sack, wheel, 1, &error));
    OK(lks_read_collision_ignored(lks_sim_reader(sim), wheel, sack, &is_ignored, &error));
    CHECK(is_ignored);
}

static LksStatus on_command(void *user, LksSim *sim, LksPlayerId player, const uint8_t *bytes,
                            uint32_t length) {
    (void)user, (void)player, (void)length;
    if (bytes[0] == MISUSE) {
        misuse(sim);
        return LKS_OK;
    }
    LksJoint joint;
    LksJointId id = bytes[0] == DRIVE ? lks_joint_of(wheel, AXLE) : lks_joint_of(sack, HOOK);
    OK(lks_read_joint(lks_sim_reader(sim), id, &joint, NULL, &error));
    if (bytes[0] == DRIVE) {
        joint.motor_speed = LKS_FX(2);
        joint.motor_max_force = LKS_FX(50);
    } else {
        joint.break_force = LKS_FX(5);
    }
    return lks_sim_set_joint(sim, id, &joint, NULL);
}

static LksLevel *new_level(void) {
    LksLevelBuilder *builder;
    LksLevel *level;
    uint32_t index = 9;
    OK(lks_level_builder_new(&builder, &error));
    OK(lks_level_builder_add_placement(builder, "Mill", lks_pose_at(V(0, 5, 0)), NULL, 0, NULL,
                                       &error));
    OK(lks_level_builder_add_placement(builder, "Ball", lks_pose_at(V(0, 3, 0)), NULL, 0, NULL,
                                       &error));
    LksJoint hook = {.kind = LKS_JOINT_DISTANCE, .key = HOOK, .has_connected_anchor = 1};
    hook.object = lks_object_of_placement(1);
    hook.connected = lks_object_of_placement(0);
    hook.has_limits = 1;
    hook.max_limit = LKS_FX(-3);
    FAILS(LKS_INVALID_ARGUMENT, "limits",
          lks_level_builder_add_joint(builder, &hook, NULL, &error));
    hook.max_limit = LKS_FX(3);
    OK(lks_level_builder_add_joint(builder, &hook, &index, &error));
    CHECK(index == 0);
    OK(lks_level_builder_build(builder, &level, &error));
    lks_level_builder_free(builder);
    return level;
}

// A mill that stands in the air, with a wheel as its child. The level hangs a sack from it.
static LksGame *new_game(void) {
    LksGameBuilder *builder;
    LksGame *game;
    LksLevel *level = new_level();
    OK(lks_game_builder_new(&builder, &error));
    OK(lks_game_builder_add_level(builder, level, &error));
    lks_level_free(level);
    DEFAULTS(LksRulesDef, rules, lks_rules_def_default);
    rules.on_command = on_command;
    OK(lks_game_builder_add_rules(builder, &rules, &error));

    LksPrefabBehaviour attached = {0};
    DEFAULTS(LksBehaviourDef, mourner, lks_behaviour_def_default);
    mourner.name = "Mourner";
    mourner.on_joint_break = on_break;
    OK(lks_game_builder_add_behaviour(builder, &mourner, &attached.behaviour, &error));

    LksPrefabChild child = {.name = "Wheel", .pose = lks_pose_at(V(2, 0, 0))};
    DEFAULTS(LksBodySettings, body, lks_body_settings_default);
    DEFAULTS(LksPrefabDef, ball, lks_prefab_def_default);
    ball.name = "Ball";
    ball.body = &body;
    ball.behaviours = &attached;
    ball.behaviour_count = 1;
    OK(lks_game_builder_add_prefab(builder, &ball, &child.prefab, &error));

    LksJoint axle = {.kind = LKS_JOINT_HINGE, .key = AXLE, .axis = V(1, 0, 0)};
    axle.object = lks_object_child(lks_object_root(), "Wheel");
    axle.connected = lks_object_root();
    DEFAULTS(LksPrefabDef, def, lks_prefab_def_default);
    def.name = "Mill";
    def.children = &child;
    def.child_count = 1;
    def.joints = &axle;
    def.joint_count = 1;
    OK(lks_game_builder_add_prefab(builder, &def, NULL, &error));
    OK(lks_game_builder_build(builder, &game, &error));
    lks_game_builder_free(builder);
    return game;
}

static void play(LksWorld *world, LksTickInput *input, uint8_t command, int ticks) {
    OK(lks_tick_input_command(input, 1, &command, 1, &error));
    for (; ticks > 0; ticks--) {
        OK(lks_world_step(world, input, &error));
        OK(lks_tick_input_clear(input, &error));
    }
}

int main(void) {
    LksGame *game = new_game();
    LksWorld *world;
    LksTickInput *input;
    OK(lks_world_new(game, 0, &world, &error));
    OK(lks_tick_input_new(game, &input, &error));
    OK(lks_tick_input_join(input, 1, 0, NULL, 0, &error));
    const LksReader *reader = lks_world_reader(world);

    uint32_t count;
    LksObjectId objects[3], parent;
    OK(lks_read_objects(reader, 0, objects, 3, &count, &error));
    mill = objects[0], sack = objects[2];
    OK(lks_read_children(reader, mill, &wheel, 1, &count, &error));
    OK(lks_read_parent(reader, wheel, &parent, &error));
    CHECK(count == 1 && wheel == lks_object_child(mill, "Wheel") && parent == mill);

    LksJointId joints[2];
    LksJointInfo info;
    OK(lks_read_joints(reader, 0, joints, 2, &count, &error));
    CHECK(joints[0] == lks_joint_of(wheel, AXLE) && joints[1] == lks_joint_of(sack, HOOK));
    play(world, input, DRIVE, 90);
    OK(lks_read_joint(reader, joints[0], NULL, &info, &error));
    CHECK(within(info.position, 3, 0.03) && within(info.speed, 2, 0.01));
    CHECK(within(info.force.y, 10, 0.1) && within(info.connected_frame.position.x, 2, 0.001));

    play(world, input, WEAKEN, 1);
    CHECK(broken.id == joints[1] && broken.key == HOOK && broken.other == mill);
    CHECK(within(broken.force, 10, 0.2));
    OK(lks_read_joints(reader, sack, joints, 2, &count, &error));
    CHECK(count == 0);
    play(world, input, MISUSE, 1);

    OK(lks_tick_input_free(input, &error));
    OK(lks_world_free(world, &error));
    lks_game_free(game);
    return 0;
}
