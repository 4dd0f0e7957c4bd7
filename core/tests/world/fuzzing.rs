//! The fuzz harness finds what is planted in a game, and nothing in the same game without it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use lockstride::fuzz::{Finding, Harness, Run};
use lockstride::math::Pose;
use lockstride::schema;
use lockstride::world::*;

const MAX_POWER: u8 = 9;

schema! {
    struct Pad { lean: Axis, cast: Press, power: u8, target: ObjectId }
    enum Flaw { None, Cache, Event, Failure, Start, Memory }
    struct Wizard { flaw: Flaw }
    struct WizardState { has_wand: bool, mana: u64 }
    struct Spark { size: u64 }
}

/// What the game keeps outside STATE.
#[derive(Default)]
struct Outside {
    counter: AtomicU64,
}

fn count(sim: &Sim) -> u64 {
    sim.resource::<Outside>().unwrap().counter.fetch_add(1, Relaxed)
}

impl Input for Pad {
    fn sanitize(&mut self, _: PlayerId) {
        self.power = self.power.min(MAX_POWER);
    }
}

impl Behaviour for Wizard {
    type State = WizardState;
    type Input = Pad;

    fn simulate(&self, pad: &Pad, state: &mut WizardState, sim: &mut Sim) -> Outcome {
        assert!(pad.power <= MAX_POWER, "the harness sanitizes");
        let outside = sim.resource::<Outside>().unwrap();
        if self.flaw == Flaw::Memory {
            // Only playback goes back further than a rollback does.
            state.mana +=
                u64::from(outside.counter.fetch_max(sim.tick(), Relaxed) > sim.tick() + 40);
        }
        // It takes a command, a press, a stick held over and another's id, all together.
        let is_aimed = pad.target != sim.id() && sim.exists(pad.target);
        if state.has_wand && pad.cast.is_pressed() && pad.lean == Axis::MIN && is_aimed {
            match self.flaw {
                Flaw::Cache => state.mana = count(sim),
                Flaw::Event => sim.raise(&Spark { size: count(sim) })?,
                Flaw::Failure => return Err(SimError::failed("the wand broke")),
                _ => state.mana += 1,
            }
        }
        Ok(())
    }
}

struct School(Flaw);

impl Rules for School {
    fn on_start(&self, sim: &mut Sim) -> Outcome {
        if self.0 == Flaw::Start && count(sim) == 2 {
            sim.create(PrefabId::named("wizard"), Pose::IDENTITY)?;
        }
        Ok(())
    }

    fn on_command(&self, player: PlayerId, command: &[u8], sim: &mut Sim) -> Outcome {
        let wizard = sim.all::<Wizard>().find(|&id| sim.owner(id) == player).unwrap();
        sim.update::<Wizard>(wizard, |state| state.has_wand = command.len() == 2)
    }
}

fn game(flaw: Flaw) -> Game {
    GameBuilder::new()
        .prefab(Prefab::new("wizard").with(Wizard { flaw }, WizardState::default()))
        .rules(PlayerSpawner::new(PrefabId::named("wizard")))
        .rules(School(flaw))
        .event::<Spark>()
        .resource(Outside::default())
        .build()
        .unwrap()
}

fn find(flaw: Flaw) -> Finding {
    Harness::new(&game(flaw)).search(1, 500).expect_err("the flaw is found")
}

#[test]
fn a_planted_desync_is_found_and_named_and_its_case_passes_once_it_is_mended() {
    let finding = find(Flaw::Cache);
    let difference = finding.difference().unwrap();
    assert_eq!((&*difference.prefab, &*difference.field), ("wizard", "Wizard.mana"));
    assert_eq!((&*difference.ours, &*difference.theirs), ("1", "0"));
    assert_eq!(finding.run(), Run::RolledBack);
    assert_eq!(Harness::new(&game(Flaw::Cache)).check(finding.case()).unwrap_err(), finding);

    let end = Harness::new(&game(Flaw::None)).check(finding.case()).unwrap();
    assert!(end.tick() >= finding.tick());
}

#[test]
fn an_event_that_does_not_repeat_is_found() {
    let finding = find(Flaw::Event);
    assert!(finding.difference().is_none() && finding.to_string().contains("an event of object"));
}

#[test]
fn a_tick_that_a_player_can_make_fail_is_found() {
    let finding = find(Flaw::Failure);
    assert_eq!(finding.run(), Run::Straight);
    assert!(finding.to_string().ends_with("(`wizard`) failed: the wand broke"), "{finding}");
}

#[test]
fn the_reloaded_and_the_played_back_run_are_compared_too() {
    let (start, memory) = (find(Flaw::Start), find(Flaw::Memory));
    assert_eq!((start.run(), start.tick()), (Run::Reloaded, 0));
    assert_eq!(memory.run(), Run::PlayedBack);
    assert_eq!(memory.difference().unwrap().field, "Wizard.mana");
}

#[test]
fn a_sound_game_passes_within_the_limits_that_it_is_given() {
    let game = game(Flaw::None);
    Harness::new(&game).search(2, 20).unwrap();
    assert_eq!(Harness::new(&game).check(&[]).unwrap().players().count(), 1);

    let case: Vec<u8> = (0..=255).rev().cycle().take(2000).collect();
    let end = Harness::new(&game).max_ticks(50).max_players(64).check(&case).unwrap();
    assert!(end.tick() == 50 && end.players().count() > 50);
    let later = Harness::from_snapshot(&end).max_ticks(7).check(&case).unwrap();
    assert_eq!(later.tick(), 57);
}
