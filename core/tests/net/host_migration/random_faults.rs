//! Hundreds of seeded matches in which random machines die, leave, freeze and are cut off.

use lockstride::math::Rng;
use lockstride::net::Cause;

use super::*;

/// `LOCKSTRIDE_HOST_MIGRATION_SEEDS=20000` searches further.
fn seeds() -> u64 {
    std::env::var("LOCKSTRIDE_HOST_MIGRATION_SEEDS").map_or(200, |count| count.parse().unwrap())
}

/// What is known of one machine so far.
#[derive(Clone, Copy, Default)]
struct Record {
    epoch: u32,
    tick: u64,
    commands_sent: u32,
    /// Whether it has been welcomed to new seats after its first.
    has_lost_seat: bool,
    welcomes: u32,
}

#[derive(Debug, Default)]
struct Totals {
    takeovers: u32,
    resets: u32,
    closed: u32,
    finished: u32,
}

struct Trial<'a> {
    fixture: MatchFixture,
    records: [Record; 8],
    totals: &'a mut Totals,
    /// The faults and the notices, to print if the match fails.
    log: Vec<String>,
}

impl Drop for Trial<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("{}", self.log.join("\n"));
        }
    }
}

impl Trial<'_> {
    /// Runs on, and checks after each frame that no epoch falls and no tick is undone unannounced.
    fn run_ms(&mut self, duration_ms: u64) {
        let deadline_us = self.fixture.0.now_us() + duration_ms * 1000;
        while let Some(index) = self.fixture.0.step_until(deadline_us).unwrap() {
            let record = &mut self.records[index];
            for notice in self.fixture.notices(index) {
                let now_ms = self.fixture.0.now_us() / 1000;
                self.log.push(format!("{now_ms} ms, machine {index}: {notice:?}"));
                match notice {
                    Notice::BecameHost { epoch, tick } => {
                        assert!(epoch > record.epoch && tick == record.tick);
                        self.totals.takeovers += 1;
                    }
                    Notice::Reset { to_tick, .. } => {
                        record.tick = to_tick;
                        self.totals.resets += 1;
                    }
                    Notice::Connected { resumed, .. }
                        if !self.fixture[index].session.is_authority() =>
                    {
                        record.has_lost_seat |= !resumed && (record.welcomes > 0 || index == 0);
                        record.welcomes += 1;
                    }
                    _ => {}
                }
            }
            let now = (self.fixture[index].session.epoch(), self.fixture.tick(index));
            assert!(now.0 >= record.epoch && now.1 >= record.tick, "machine {index} went back");
            (record.epoch, record.tick) = now;
        }
    }

    fn strike(&mut self, rng: &mut Rng) {
        let fixture = &mut self.fixture;
        let (living, hosts) = (survivors(fixture), hosts(fixture));
        let victims = if hosts.is_empty() || rng.below(3) == 0 { &living } else { &hosts };
        let Some(&victim) = rng.choose(victims) else { return };
        let fault = rng.below(8);
        match fault {
            0 | 1 => kill(fixture, victim),
            2 => fixture[victim].session.close(),
            3 => fixture.freeze(victim, 500 + rng.below(4000)),
            4 => fixture[victim].partition = 3,
            5 | 6 => living.iter().for_each(|&it| fixture[it].partition = rng.below(2) as u32),
            _ => living.iter().for_each(|&it| fixture[it].partition = 0),
        }
        let sides: Vec<_> = fixture.0.machines().iter().map(|it| it.partition).collect();
        self.log.push(format!("fault {fault} at machine {victim}; the partitions are {sides:?}"));
    }

    fn send_commands(&mut self) {
        for index in survivors(&self.fixture) {
            send_next(&mut self.fixture, index, &mut self.records[index].commands_sent);
        }
    }
}

fn play(seed: u64, totals: &mut Totals) {
    let rng = &mut Rng::new(seed);
    let settings = settings(|settings| {
        settings.allow_lone_survivor = rng.below(2) == 0;
        settings.max_packet_bytes = *rng.choose(&[400, 1200]).unwrap();
        settings.connect_timeout_us = 12_000_000;
    });
    let mut fixture = hosted(&game(*rng.choose(&[10, 10, 20]).unwrap()), &settings, seed);
    let link = |rng: &mut Rng| {
        LinkSettings::new(rng.below(250) as u32, rng.below(40) as u32, rng.below(10) as u32)
    };
    for _ in 0..1 + rng.below(5) {
        fixture.join(link(rng), TestPlayer::playing(rng.next_u64()));
    }
    if rng.below(4) == 0 {
        fixture.spectate(link(rng));
    }
    fixture.wait_for_all();
    let mut trial = Trial { fixture, records: Default::default(), totals, log: Vec::new() };
    trial.run_ms(500);
    for _ in 0..1 + rng.below(4) {
        trial.strike(rng);
        for _ in 0..1 + rng.below(6) {
            trial.send_commands();
            trial.run_ms(rng.below(900));
        }
    }

    // Once the network heals, the survivors unite, or else each closes.
    trial.fixture.0.machines_mut().iter_mut().for_each(|machine| machine.partition = 0);
    let mut calm_steps = 0;
    for step in 0.. {
        let is_calm = is_united(&trial.fixture) || survivors(&trial.fixture).is_empty();
        calm_steps = if is_calm { calm_steps + 1 } else { 0 };
        if calm_steps == 10 {
            break;
        }
        assert!(step < 70, "the hosts are {:?}", hosts(&trial.fixture));
        trial.run_ms(500);
    }
    let Trial { fixture, records, totals, .. } = &mut trial;
    for index in (0..fixture.len()).filter(|&index| !fixture[index].is_dead()) {
        let Some(reason) = fixture[index].session.close_reason() else { continue };
        let is_own_choice = reason.cause == Cause::Left || reason.cause == Cause::AuthorityLeft;
        assert!(
            is_own_choice || reason.cause == Cause::TimedOut && !reason.detail.is_empty(),
            "{reason}"
        );
        totals.closed += u32::from(!is_own_choice);
    }
    if survivors(fixture).is_empty() {
        return;
    }
    for index in survivors(fixture) {
        let Record { commands_sent, has_lost_seat, .. } = records[index];
        if fixture[index].session.local_players().next().is_some() {
            let RunnerState { commands, score, .. } = runner(fixture, index);
            assert_eq!((commands, score, has_lost_seat), (commands_sent, 0, false), "{index}");
        }
    }
    assert_one_hash(fixture);
    totals.finished += 1;
}

#[test]
fn each_match_ends_with_its_survivors_on_one_hash_or_with_a_stated_reason() {
    let mut totals = Totals::default();
    for seed in 0..seeds() {
        println!("seed {seed}");
        play(seed, &mut totals);
    }
    println!("{totals:?}");
    let Totals { takeovers, resets, closed, finished } = totals;
    let floor = seeds() as u32 / 20;
    assert!(takeovers.min(finished) > 10 * floor && resets.min(closed) > floor / 2, "{totals:?}");
}
