//! Behaviours that work through pointers and tables, as those written in C do.

use lockstride::math::Pose;
use lockstride::schema;
use lockstride::world::*;
use support::shooter::*;

const CELL: PrefabId = PrefabId::named("cell");
const CHILDREN: u64 = 500;

schema! {
    struct Divider { gain: u64 }
    struct DividerState { is_child: bool, total: u64 }
}

impl Behaviour for Divider {
    type State = DividerState;
    type Input = Controls;

    fn simulate(&self, input: &Controls, state: &mut DividerState, sim: &mut Sim) -> Outcome {
        if !state.is_child && input.fire.is_pressed() {
            for total in 0..CHILDREN {
                let child = sim.create(CELL, Pose::IDENTITY)?;
                sim.set::<Divider>(child, &DividerState { is_child: true, total })?;
            }
        }
        state.total += self.gain;
        Ok(())
    }
}

/// The same, for a compiler that puts `total` at this offset and leaves rubbish before it.
struct ForeignDivider(usize);

impl RawBehaviour for ForeignDivider {
    fn handles(&self, callback: Callback) -> bool {
        callback == Callback::Simulate
    }

    fn call(&self, _: Callback, sim: &mut Sim) -> Outcome {
        let own = sim.pointers()?;
        assert!(
            [own.state.addr(), own.input.addr(), own.config.addr()].iter().all(|at| at % 8 == 0)
        );
        // SAFETY: each access lies within its schema's size, and the callback has not returned.
        unsafe {
            if *own.state == 0 && *own.input.add(2) != 0 {
                let mut children = Vec::new();
                for _ in 0..CHILDREN {
                    let child = sim.create(CELL, Pose::IDENTITY)?;
                    children
                        .push(sim.state_pointer(child, BehaviourId::from_index(0))?.cast::<u8>());
                }
                for (total, child) in (0..).zip(children) {
                    *child = 1;
                    child.add(self.0).cast::<u64>().write_unaligned(total);
                }
            }
            assert_eq!(own.state, sim.pointers()?.state);
            own.state.add(1).write_bytes(0xAB, self.0 - 1);
            let total = own.state.add(self.0).cast::<u64>();
            total.write_unaligned(total.read_unaligned() + *own.config.cast::<u64>());
        }
        Ok(())
    }
}

fn foreign_game(offset: usize) -> GameBuilder {
    let mut state = SchemaBuilder::new("divider_state_t", offset + 8);
    state.field(Field::new("is_child", 0, FieldType::Scalar(Scalar::Bool)));
    state.field(Field::new("total", offset, FieldType::Scalar(Scalar::U64)));
    let mut builder = GameBuilder::new();
    let input = builder.raw_input(Controls::schema(), InputSettings::default(), ());
    let (state, config) = (state.build().unwrap(), Divider::schema());
    let id = builder.raw_behaviour("Divider", state, config, Some(input), ForeignDivider(offset));
    builder.prefab(Prefab::new("cell").with_raw(id, &3_u64.to_le_bytes(), &vec![0; offset + 8]));
    builder
}

#[test]
fn pointers_outlast_creates_and_neither_padding_nor_offsets_reach_the_hash() {
    let mut rust = GameBuilder::new();
    rust.prefab(Prefab::new("cell").with(Divider { gain: 3 }, DividerState::default()));
    let [rust, wide, narrow] = [rust, foreign_game(8), foreign_game(4)].map(|mut builder| {
        let mut world = with_two_players(builder.rules(PlayerSpawner::new(CELL)));
        step_with(&mut world, |input| fire(0).write(input.input_mut(ANN)));
        idle(&mut world, 2);
        world
    });
    assert_eq!(rust.objects().count() as u64, 2 + CHILDREN);
    for foreign in [&wide, &narrow] {
        assert_eq!(foreign.to_bytes(), rust.to_bytes());
        assert_eq!(foreign.hash(), rust.hash());
        let states =
            foreign.objects().map(|id| foreign.state_bytes(id, BehaviourId::from_index(0)));
        assert!(states.map(Option::unwrap).all(|state| state[1..4] == [0; 3]), "rubbish was kept");
        assert_eq!(foreign.game().fingerprint(), rust.game().fingerprint());
    }
    let loaded = Snapshot::from_bytes(narrow.game(), &rust.to_bytes()).unwrap();
    assert_eq!(loaded.differences(&narrow, 1), []);
    let refused = World::from_snapshot(&loaded).restore(&wide).unwrap_err();
    assert!(refused.to_string().contains("struct layouts"));
}

schema! {
    struct Lamp;
    struct LampState { is_lit: bool }
}

impl Behaviour for Lamp {
    type State = LampState;
    type Input = ();
}

/// The first that is added is the switch.
const LAMP: BehaviourId = BehaviourId::from_index(1);

/// Lights every lamp in one callback, with a `true` that is not 1.
struct ForeignSwitch(Callback);

impl RawBehaviour for ForeignSwitch {
    fn call(&self, _: Callback, sim: &mut Sim) -> Outcome {
        sim.for_each::<Lamp>(|id, sim| {
            let state = sim.state_pointer(id, LAMP)?.cast::<u8>();
            // SAFETY: the STATE has one byte, and the callback has not returned.
            unsafe { *state = 0xFF };
            Ok(())
        })
    }

    fn handles(&self, callback: Callback) -> bool {
        callback == self.0
    }
}

struct Hallway;

impl Rules for Hallway {
    fn on_start(&self, sim: &mut Sim) -> Outcome {
        ["lamp", "switch", "lamp"]
            .into_iter()
            .try_for_each(|name| sim.create(PrefabId::named(name), Pose::IDENTITY).map(drop))
    }
}

#[test]
fn odd_bytes_in_a_rust_state_end_the_same_in_an_old_world_and_a_new_one() {
    for callback in [Callback::Simulate, Callback::LateSimulate] {
        let mut builder = GameBuilder::new();
        let empty = <()>::schema;
        let switch =
            builder.raw_behaviour("Switch", empty(), empty(), None, ForeignSwitch(callback));
        builder
            .prefab(Prefab::new("lamp").with(Lamp, LampState::default()))
            .prefab(Prefab::new("switch").with_raw(switch, &[], &[]))
            .rules(Hallway);
        let mut played = World::new(&builder.build().unwrap(), 0).unwrap();
        idle(&mut played, 2);
        let mut fresh = World::from_snapshot(&played);
        idle(&mut played, 1);
        idle(&mut fresh, 1);
        assert_eq!(played.hash(), fresh.hash(), "{callback:?}");
        let states = played.objects().filter_map(|id| played.state_bytes(id, LAMP));
        // An empty callback writes nothing back, whether or not the world knows that it is empty.
        assert_eq!(states.map(|bytes| bytes[0]).collect::<Vec<_>>(), [0xFF; 2]);
    }
}
