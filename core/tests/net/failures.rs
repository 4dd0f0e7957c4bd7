//! A callback that keeps failing on one machine costs the others nothing.

use lockstride::net::{
    Cause, InputContext, JoinRequest, Notice, Phase, SessionCallbacks, SessionSettings,
};
use lockstride::session::VirtualMatch;
use lockstride::world::*;

use crate::game::{self, Hand, Runner, object_of};
use crate::table::{Table, link};

/// Runs on through failed updates, and returns how many there were.
fn run_despite_failures<C: SessionCallbacks>(table: &mut VirtualMatch<C>, duration_ms: u64) -> u32 {
    let deadline_us = table.now_us() + duration_ms * 1000;
    let frames = std::iter::from_fn(|| table.step_until(deadline_us).transpose());
    frames.map(|frame| u32::from(frame.is_err())).sum()
}

fn drops(table: &mut Table, index: usize) -> Vec<(Cause, String)> {
    let reason = |notice| match notice {
        Notice::Disconnected { reason, .. } => Some((reason.cause, reason.detail)),
        _ => None,
    };
    table.notices(index).into_iter().filter_map(reason).collect()
}

/// Fails on the input 13, in one of its two callbacks or in neither.
#[derive(Clone, Copy, PartialEq)]
enum Fussy {
    Sanitizer,
    Extrapolator,
    Never,
}

impl Fussy {
    fn check(self, callback: Self, input: &[u8]) -> Outcome {
        if self == callback && input[0] == 13 { Err(SimError::failed("unlucky")) } else { Ok(()) }
    }

    fn game(self) -> Game {
        let mut builder = GameBuilder::new();
        builder.raw_input(u8::schema(), InputSettings::default(), self);
        builder.build().unwrap()
    }
}

impl RawInput for Fussy {
    fn sanitize(&self, _: PlayerId, input: &mut [u8]) -> Outcome {
        self.check(Self::Sanitizer, input)
    }

    fn modify_extrapolated(&self, _: PlayerId, input: &mut [u8]) -> Outcome {
        self.check(Self::Extrapolator, input)
    }
}

struct Holds(u8);

impl SessionCallbacks for Holds {
    fn update_input(&mut self, input: &mut InputContext) -> Outcome {
        input.bytes_mut(InputId::from_index(0)).unwrap()[0] = self.0;
        Ok(())
    }
}

#[test]
fn input_that_other_machines_fail_on_slows_neither_the_match_nor_their_prediction() {
    for fussy in [Fussy::Sanitizer, Fussy::Extrapolator] {
        let settings = SessionSettings::default();
        let mut table =
            VirtualMatch::new(game::world(&fussy.game()), &settings, 1, Holds(0)).unwrap();
        let (request, modified) = (JoinRequest::player(&[]), Fussy::Never.game());
        table.add_client(request.clone(), link(100), Holds(0)).unwrap();
        table.add_client_with(&modified, &settings, request, link(100), Holds(0)).unwrap();
        table.machines_mut()[0].frame_us = 50_000;
        table.run_for(3_000_000).unwrap();

        table.machines_mut()[2].callbacks.0 = 13;
        assert!(run_despite_failures(&mut table, 3000) > 40);
        let [authority, honest] = [0, 1].map(|index| &table.machines()[index].session);
        assert!(authority.verified().tick() >= 6 * 60 - 6, "{}", authority.verified().tick());
        assert!(honest.predicted().tick() > authority.verified().tick());
    }
}

lockstride::schema! {
    struct Follower {}
    struct FollowerState { leader: ObjectId, fuse: u8 }
}

/// Fails once it has had a wrong id for `fuse` ticks.
impl Behaviour for Follower {
    type State = FollowerState;
    type Input = ();

    fn simulate(&self, _: &(), state: &mut FollowerState, sim: &mut Sim) -> Outcome {
        if state.leader.is_none() {
            state.leader = sim.single::<Runner>().unwrap_or_default();
        } else if !sim.exists(state.leader) {
            state.fuse = state.fuse.checked_sub(1).ok_or(SimError::NoObject(state.leader))?;
        }
        Ok(())
    }
}

struct AddFollower;

impl Rules for AddFollower {
    fn on_start(&self, sim: &mut Sim) -> Outcome {
        sim.create(PrefabId::named("follower"), Default::default()).map(drop)
    }
}

#[test]
fn a_desync_that_makes_a_sealed_tick_fail_is_repaired_or_reloaded() {
    // The next hash is 5 ticks after the flip, and its repair takes another 12.
    for (fuse, repairs, reconnects) in [(8, 1, 0), (0, 0, 1)] {
        let follower = Prefab::new("follower")
            .with(Follower {}, FollowerState { leader: ObjectId::NONE, fuse });
        let game = game::builder(1).prefab(follower).rules(AddFollower).build().unwrap();
        let mut table =
            Table::with(game::world(&game), &SessionSettings::default(), 1).seat(1, link(200));
        table.run_until(1000, |table| table.tick(1) % 15 == 10);
        let follower = table[1].session.verified().single::<Follower>().unwrap();
        let object = object_of(table[0].session.verified(), table.player(1));
        assert!(table[1].session.corrupt_verified(follower, "Follower.leader"));

        assert!(run_despite_failures(&mut table.0, 7000) > 0);
        table.run_ms(100);
        assert_eq!((table.stats(1).repairs, table.stats(1).reconnects), (repairs, reconnects));
        assert_eq!(object_of(table[1].session.predicted(), table.player(1)), object);
        let drops = drops(&mut table, 1);
        assert!(drops.iter().all(|(_, detail)| detail.contains("Follower.Simulate")), "{drops:?}");
        table.assert_agreement();
    }
}

#[test]
fn a_client_whose_input_callback_stays_broken_does_not_pile_up_ticks_for_good() {
    let mut table = Table::new().seat(1, link(20));
    let bots: Vec<_> = (0..10).map(|_| table[0].session.add_bot(&[]).unwrap()).collect();
    table[1].callbacks.is_broken = true;
    // About 5 kB a tick, for 10 MB in all.
    for _ in 0..1000 {
        bots.repeat(4).iter().for_each(|&bot| _ = table[0].session.send_command(bot, &[1; 256]));
        run_despite_failures(&mut table.0, 34);
    }
    assert_eq!(drops(&mut table, 1), [(Cause::FellBehind, String::new())]);
    table[1].callbacks.is_broken = false;
    table.run_ms(1000);
    table.assert_clean_agreement();
}

#[test]
fn commands_that_wait_for_a_stuck_authority_are_no_flood() {
    let game = game::builder(1).tick_rate(240).build().unwrap();
    let mut table =
        Table::with(game::world(&game), &SessionSettings::default(), 1).seat(1, link(20));
    table[0].session.add_bot(&[]).unwrap();
    table[0].callbacks = Hand { is_broken: true, ..Hand::default() };
    let (player, mut sent) = (table.player(1), 0);
    for _ in 0..250 {
        sent += u32::from(table[1].session.send_command(player, &[]).is_ok());
        run_despite_failures(&mut table.0, 4);
    }
    table[0].callbacks.is_broken = false;
    table.run_ms(2000);
    assert_eq!(table.phase(1), Phase::Running);
    assert!(sent > 100 && table.runner(1).commands == sent, "{sent}");
}
