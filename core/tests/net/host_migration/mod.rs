//! A player's host leaves, dies or is cut off, and the match goes on under another.

mod carrying_over;
mod messages_and_clips;
mod random_faults;
mod rules;

use lockstride::math::Pose;
use lockstride::net::{LinkSettings, Notice, Phase, SessionSettings};
use lockstride::world::{Game, GameBuilder, Outcome, PlayerId, Prefab, Rules, Sim};
use support::game::{self, RUNNER, Runner, RunnerState, TestPlayer, object_of};
use support::match_fixture::{MatchFixture, link, settings};

/// Each command holds how many its player has sent before. One that is lost, repeated or out of
/// order adds to the runner's score.
struct Clerk;

impl Rules for Clerk {
    fn on_player_joined(&self, player: PlayerId, _: &[u8], sim: &mut Sim) -> Outcome {
        let id = sim.create(RUNNER, Pose::IDENTITY)?;
        sim.set_owner(id, player)
    }

    fn on_player_left(&self, player: PlayerId, sim: &mut Sim) -> Outcome {
        sim.delete(object_of(sim, player));
        Ok(())
    }

    fn on_command(&self, player: PlayerId, command: &[u8], sim: &mut Sim) -> Outcome {
        if player == PlayerId::AUTHORITY {
            return Ok(());
        }
        sim.update::<Runner>(object_of(sim, player), |state| {
            state.score += u32::from(command != state.commands.to_le_bytes());
            state.commands += 1;
        })
    }
}

fn game(tick_rate: u32) -> Game {
    let mut builder = GameBuilder::new();
    builder.prefab(Prefab::new("runner").with(Runner { speed: 1 }, RunnerState::default()));
    builder.rules(Clerk).tick_rate(tick_rate).build().unwrap()
}

fn lenient() -> SessionSettings {
    settings(|settings| settings.allow_lone_survivor = true)
}

/// Machine 0 plays and hosts, and its transport can dial.
fn hosted(game: &Game, settings: &SessionSettings, seed: u64) -> MatchFixture {
    let mut fixture = MatchFixture::with(game::world(game), settings, seed);
    fixture[0].callbacks = TestPlayer::playing(seed);
    fixture[0].session.add_player(&[]).unwrap();
    fixture[0].session.set_local_address(&[]).unwrap();
    fixture
}

fn friends_on(machines: usize, settings: &SessionSettings, link: LinkSettings) -> MatchFixture {
    let mut fixture = hosted(&game(60), settings, 1);
    for index in 1..machines {
        fixture.join(link, TestPlayer::playing(index as u64));
    }
    fixture.wait_for_all();
    fixture.run_ms(1000);
    (0..machines).for_each(|index| _ = fixture.notices(index));
    fixture
}

fn friends(machines: usize) -> MatchFixture {
    friends_on(machines, &SessionSettings::default(), link(80))
}

fn kill(fixture: &mut MatchFixture, index: usize) {
    fixture[index].next_frame_us = u64::MAX;
}

/// The machines that are alive and have not closed.
fn survivors(fixture: &MatchFixture) -> Vec<usize> {
    let is_in = |&index: &usize| !fixture[index].is_dead() && fixture.phase(index) != Phase::Closed;
    (0..fixture.len()).filter(is_in).collect()
}

fn hosts(fixture: &MatchFixture) -> Vec<usize> {
    survivors(fixture).into_iter().filter(|&index| fixture[index].session.is_authority()).collect()
}

/// Whether every survivor plays, under one host.
fn is_united(fixture: &MatchFixture) -> bool {
    let (survivors, &[host]) = (survivors(fixture), &hosts(fixture)[..]) else { return false };
    let session = &fixture[host].session;
    let follows = |index: usize| {
        let client = &fixture[index].session;
        client.phase() == Phase::Running
            && (client.epoch(), client.server_key()) == (session.epoch(), session.server_key())
            && client.peers().all(|peer| index == host || !peer.is_silent)
    };
    survivors.into_iter().all(follows)
}

/// Runs until the survivors are united under an epoch of at least `epoch`, and gives their host.
#[track_caller]
fn settle(fixture: &mut MatchFixture, limit_ms: u64, epoch: u32) -> usize {
    fixture.run_until(limit_ms, |it| is_united(it) && it[hosts(it)[0]].session.epoch() >= epoch);
    hosts(fixture)[0]
}

/// Ends the match, and checks that every survivor verified one final tick without a desync.
#[track_caller]
fn assert_one_hash(fixture: &mut MatchFixture) {
    let (host, survivors) = (fixture.0.authority(), survivors(fixture));
    fixture[host].session.end_match().unwrap();
    let has_ended = |it: &MatchFixture, index| index == host || it.phase(index) == Phase::Ended;
    fixture.run_until(10_000, |it| survivors.iter().all(|&index| has_ended(it, index)));
    for index in survivors {
        let hashes = [index, host].map(|index| fixture[index].session.verified().hash());
        assert_eq!((hashes[0], fixture.stats(index).desyncs), (hashes[1], 0), "machine {index}");
    }
}

fn was_reset(fixture: &mut MatchFixture, index: usize) -> bool {
    fixture.notices(index).iter().any(|notice| matches!(notice, Notice::Reset { .. }))
}

/// A machine's runner, as the present host has it.
fn runner(fixture: &MatchFixture, index: usize) -> RunnerState {
    game::runner(fixture[fixture.0.authority()].session.verified(), fixture.player(index))
}

/// Sends a machine's next command, if there is room for it. `sent` counts them.
fn send_next(fixture: &mut MatchFixture, index: usize, sent: &mut u32) {
    let session = &mut fixture[index].session;
    let player = session.local_players().next().unwrap_or_default();
    *sent += u32::from(session.send_command(player, &sent.to_le_bytes()).is_ok());
}
