//! A steady frame allocates nothing.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use lockstride::collision::{Collider, Filter, LevelBuilder, QueryShape, Shape, Space, Surface};
use lockstride::math::{Fx, Pose, Quat, Rng, Vec3};
use lockstride::view::{Ledger, Timeline, View, ViewSettings};
use lockstride::world::{Snapshot, TickInput, World};
use support::shooter::*;

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

/// Counts by thread, since other tests run alongside.
struct Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: likewise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Mispredicts and rolls back on every frame, with a ledger and a view. Plays the same match three
/// times, so that the last finds every buffer at its largest, and counts that one's allocations.
pub(crate) fn count_in_steady_frames(
    mut world: World,
    fill: impl Fn(&mut TickInput, &mut Rng),
) -> u64 {
    let start = world.snapshot().clone();
    let mut verified: Snapshot = start.clone();
    let mut input = TickInput::new(world.game());
    let (mut ledger, mut view) = (Ledger::new(60), View::new(world.game()));
    let mut settings = ViewSettings::default();
    settings.timeline = Timeline::PredictedIfOwned;
    view.set_settings(settings);
    view.set_local_players([ANN]);

    let counts = [(); 3].map(|()| {
        let (before, mut random) = (ALLOCATIONS.get(), Rng::new(4));
        verified.clone_from(&start);
        ledger.reset();
        view.reset();
        for _ in 0..300 {
            ledger.begin_update();
            world.restore(&verified).unwrap();
            ledger.rewind(world.tick());
            for ahead in 0..4 {
                input.clear();
                fill(&mut input, &mut random);
                world.step(&input).unwrap();
                ledger.record(world.events());
                view.record_predicted(&world);
                if ahead == 0 {
                    world.save(&mut verified);
                    ledger.verify(world.tick());
                    view.record_verified(&world);
                    std::hint::black_box(world.hash());
                }
            }
            ledger.end_update();
            view.update(16_667, Fx::HALF);
        }
        ALLOCATIONS.get() - before
    });
    assert!(counts[0] > 0, "the allocator is not counting");
    counts[2]
}

#[test]
fn ticks_with_spawns_and_events_saves_restores_and_frames_allocate_nothing() {
    let count = count_in_steady_frames(with_two_players(&shooter()), |input, random| {
        [ANN, BOB].into_iter().for_each(|player| input.set(player, &mash(random)));
    });
    assert_eq!(count, 0);
}

#[test]
fn queries_allocate_nothing_once_their_list_has_room() {
    // Every query starts inside both colliders.
    let (mut level, surface) = (LevelBuilder::new(), Surface::default());
    level.add(&Shape::cuboid(Vec3::ONE * 4).unwrap(), Pose::IDENTITY, surface).unwrap();
    let ball = Collider::new(&Shape::sphere(Fx::from_int(3)).unwrap(), surface).unwrap();
    let mut space = Space::new(level.build());
    space.set_collider(1, &ball, Pose::IDENTITY);
    let (mut random, mut hits) = (Rng::new(1), Vec::with_capacity(16));
    let (before, mut found) = (ALLOCATIONS.get(), 0);
    for _ in 0..100 {
        let (centre, toward) = (random.direction(), random.direction());
        let pose = Pose::new(centre, Quat::from_euler(toward));
        for shape in [QueryShape::sphere(centre, Fx::ONE), QueryShape::cuboid(pose, Vec3::ONE)] {
            space.cast_all(&shape, toward, Fx::MAX, Filter::ALL, &mut hits);
            found += hits.len();
            space.overlap(&shape, Filter::ALL, &mut hits);
            found += hits.len();
        }
    }
    assert_eq!((ALLOCATIONS.get() - before, found), (0, 800));
}
