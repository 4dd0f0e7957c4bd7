//! Whole matches over a bad link.

use lockstride::math::{Fx, Pose, Rng};
use lockstride::net::{
    InputContext, JoinRequest, LinkSettings, SessionCallbacks, SessionSettings, Ticket,
};
use lockstride::replay::{RecordSettings, Replay};
use lockstride::session::{Session, VirtualMatch};
use lockstride::world::{Game, Outcome, Snapshot, TickInput, World};

use crate::case::{Case, Digest, Named, cm};
use crate::game::{Mover, Pad, place, place_slab, total};
use crate::{Result, bodies, terrain};

pub(crate) const CASES: &[Named] = &[("match/bots", bots), ("match/resumed", resumed)];

fn arena() -> Result<Game> {
    let mut level = terrain::bowl()?;
    let (velocity, spin_degrees) = (cm(200, 0, 100), Fx::from_int(60));
    place_slab(
        &mut level,
        cm(-500, 60, -300),
        Mover { reverse_ticks: 150, velocity, spin_degrees },
    )?;
    place(&mut level, "goal", Pose::at(cm(400, 100, 400)))?;
    let spawns: Vec<_> = (0..8).map(|seat| cm(seat * 150 - 500, 300, seat % 2 * 300)).collect();
    bodies::scatter(&mut level, 6)?;
    bodies::build(level, &spawns)
}

/// Plays all of one machine's players, and notes the hash of each final tick.
struct Hands {
    rng: Rng,
    digest: Digest,
    /// Where the notes end, and the state there.
    last_tick: u64,
    last: Option<Snapshot>,
}

impl Hands {
    fn new(seed: u64, last_tick: u64) -> Self {
        Self { rng: Rng::new(seed), digest: Digest::default(), last_tick, last: None }
    }
}

impl SessionCallbacks for Hands {
    fn get_final_input(&mut self, input: &mut InputContext) -> Outcome {
        input.update(|pad: &mut Pad| pad.wander(&mut self.rng))
    }

    fn on_verified_tick(&mut self, _: &TickInput, world: &Snapshot) {
        if world.tick() <= self.last_tick {
            self.digest.words(&[world.hash()]);
        }
        if world.tick() == self.last_tick {
            self.last = Some(world.clone());
        }
    }
}

/// Plays a match of `bots` on the server and of `clients`, who must all agree at its end.
fn play(bots: u32, clients: &[JoinRequest], seconds: u64) -> Result<VirtualMatch<Hands>> {
    let (world, hands) = (World::new(&arena()?, 7)?, Hands::new(0, seconds * 60));
    let mut table = VirtualMatch::new(world, &SessionSettings::default(), 8, hands)?;
    server(&mut table).start_recording(&RecordSettings::default())?;
    for _ in 0..bots {
        server(&mut table).add_bot(&[])?;
    }
    for (request, seed) in clients.iter().zip(1..) {
        table.add_client(request.clone(), LinkSettings::new(100, 20, 10), Hands::new(seed, 0))?;
    }
    table.run_for(seconds * 1_000_000 + 100_000)?;
    if !table.finish()? || table.machines().iter().any(|it| it.session.stats().desyncs > 0) {
        return Err("the machines of one match disagree".into());
    }
    Ok(table)
}

fn server(table: &mut VirtualMatch<Hands>) -> &mut Session {
    &mut table.machines_mut()[0].session
}

/// Only the server's own bots play, so that tuning the protocol cannot change the hash.
fn bots() -> Result<Case> {
    let table = play(8, &[JoinRequest::spectator(&[])], 20)?;
    let Hands { digest, last, .. } = &table.machines()[0].callbacks;
    let world = last.as_ref().ok_or("the match was cut short")?;
    let jumps = total(world, |tally| tally.jumps.into());
    let (hits, goals) = (total(world, |tally| tally.hits), total(world, |tally| tally.goals));
    digest.finish(format!(
        "8 bots among 6 bodies: {jumps} jumps, {hits} hits and {goals} goals in 20 s; a spectator agrees"
    ))
}

/// The save's roster is in the hash: if a ticket gave another key, its owner would lose every seat.
fn resumed() -> Result<Case> {
    let (game, mut settings, mut hands) =
        (arena()?, SessionSettings::default(), Hands::new(0, 200));
    let mut play = |session: &mut Session| {
        (0..=20).try_for_each(|frame| session.update(frame * 100_000, &mut hands))
    };
    settings.ticket = Some(Ticket([1; 16]));
    let mut couch = Session::offline(World::new(&game, 7)?, &settings, &[])?;
    let (second, third) = (couch.add_player(&[])?, couch.add_player(&[])?);
    play(&mut couch)?;
    let save = couch.verified().to_bytes();

    let world = World::from_snapshot(&Snapshot::from_bytes(&game, &save)?);
    let mut server = Session::server(world, &SessionSettings::default(), [2; 16])?;
    server.give_to_bot(second, &[])?;
    server.remove_player(third)?;
    play(&mut server)?;

    let roster = save.windows(4).position(|tag| tag == b"SEAT").ok_or("the save has no roster")?;
    hands.digest.bytes(&save[roster..][..12 + 52 + 3 * 36]);
    let world = hands.last.as_ref().ok_or("the match was cut short")?;
    let (waiting, bots) =
        (server.waiting_players().count(), world.players().filter(|&it| world.is_bot(it)).count());
    hands.digest.finish(format!(
        "of 3 saved seats, {waiting} waits, {bots} has a bot and the rest are free"
    ))
}

fn ending(tick: u64, hash: u64) -> String {
    format!("{tick}:{hash:016x}")
}

/// A match with clients that predict and roll back: how it ended, and its replay.
pub(crate) fn record() -> Result<String> {
    let mut table = play(2, &[JoinRequest::player(b"Ann"), JoinRequest::player(b"Bob")], 5)?;
    let server = server(&mut table);
    let ending = ending(server.verified().tick(), server.verified().hash());
    let file = server.poll_recording(usize::MAX).ok_or("nothing was recorded")?;
    let hex: String = file.iter().map(|byte| format!("{byte:02x}")).collect();
    Ok(format!("{ending} {hex}\n"))
}

/// How a replay from [`record`] ends here.
pub(crate) fn verify(hex: &str) -> Result<String> {
    let byte = |pair| Ok(u8::from_str_radix(str::from_utf8(pair)?, 16)?);
    let file = hex.as_bytes().chunks(2).map(byte).collect::<Result<Vec<u8>>>()?;
    let (replay, game) = (Replay::from_bytes(file)?, arena()?);
    let verdict = replay.verify(&game)?;
    if verdict.first_mismatch.is_some() {
        return Err(verdict.to_string().into());
    }
    // Verifying needed only the first keyframe, and took this build's own level.
    let mut playback = Session::playback(&game, &SessionSettings::default(), &replay)?;
    playback.seek(verdict.last_tick - 1)?;
    playback.seek(verdict.last_tick)?;
    if playback.verified().hash() != verdict.hash
        || replay.level(0)?.hash() != replay.info().levels[0]
    {
        return Err("its last keyframe or its level loads otherwise here".into());
    }
    Ok(ending(verdict.last_tick, verdict.hash) + "\n")
}

#[test]
fn a_recorded_match_verifies() {
    let line = record().unwrap();
    let (ending, hex) = line.trim().split_once(' ').unwrap();
    assert_eq!(verify(hex).unwrap().trim(), ending);
}
