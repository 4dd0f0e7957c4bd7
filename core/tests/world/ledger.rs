//! The event ledger, driven by hand as a client would drive it.

use lockstride::view::{EventStatus, Ledger};
use lockstride::world::*;

use crate::common::*;

/// Keeps every tick, so that any can be simulated again.
struct Client {
    world: World,
    ticks: Vec<Snapshot>,
    ledger: Ledger,
}

impl Client {
    fn new() -> Self {
        let world = with_two_players(&shooter());
        Self { ticks: vec![world.snapshot().clone(); 2], world, ledger: Ledger::new(60) }
    }

    /// One update: simulates the ticks after `from` up to `to`, with Ann firing on `shots`.
    fn update(&mut self, from: u64, to: u64, shots: &[u64], verified: u64) -> String {
        self.ledger.begin_update();
        self.simulate(from, to, shots);
        self.ledger.verify(verified);
        self.finish()
    }

    fn simulate(&mut self, from: u64, to: u64, shots: &[u64]) {
        self.ticks.truncate(from as usize + 1);
        self.world.restore(&self.ticks[from as usize]).unwrap();
        self.ledger.rewind(from);
        for tick in from + 1..=to {
            let controls = if shots.contains(&tick) { fire(200) } else { Controls::default() };
            step_with(&mut self.world, |input| input.set(ANN, &controls));
            self.ledger.record(self.world.events());
            self.ticks.push(self.world.snapshot().clone());
        }
    }

    /// Each delivery as status, serial and tick, with `!` if it is the first.
    fn finish(&mut self) -> String {
        self.ledger.end_update();
        let news = self.ledger.deliveries().map(|news| {
            let first = if news.is_first { "!" } else { "" };
            format!("{:?} #{} @{}{first}", news.status, news.serial, news.event.tick)
        });
        news.collect::<Vec<_>>().join(", ")
    }
}

#[test]
fn a_right_guess_is_confirmed_without_a_rollback_and_replays_fire_nothing() {
    let mut client = Client::new();
    assert_eq!(client.update(1, 5, &[4], 1), "Predicted #1 @4!");
    assert_eq!(client.ledger.verified().count(), 0);
    assert_eq!(client.update(2, 6, &[4], 2), "");
    assert_eq!(client.update(6, 7, &[], 4), "Confirmed #1 @4");
    let verified: Vec<_> = client.ledger.verified().collect();
    assert!(verified.len() == 1 && verified[0].is_first);
    assert_eq!(client.update(2, 8, &[4], 8), "", "verified ticks are never heard again");
}

#[test]
fn an_event_that_was_never_predicted_is_confirmed_alone() {
    let mut client = Client::new();
    assert_eq!(client.update(1, 9, &[8], 1), "Predicted #1 @8!");
    assert_eq!(
        client.update(1, 9, &[3, 5, 8], 3),
        "Confirmed #1 @3, Predicted #2 @5!, Predicted #3 @8!"
    );
    assert_eq!(
        client.update(9, 12, &[11], 12),
        "Confirmed #2 @5, Confirmed #3 @8, Confirmed #4 @11!"
    );
    let payloads = client.ledger.deliveries().map(|news| news.event.get::<Fired>().unwrap().shot);
    assert_eq!(payloads.collect::<Vec<_>>(), [2, 3, 4]);
}

#[test]
fn shifted_events_keep_their_serials_in_order() {
    let mut client = Client::new();
    assert_eq!(client.update(1, 30, &[3, 4], 1), "Predicted #1 @3!, Predicted #2 @4!");
    assert_eq!(client.update(1, 30, &[4, 25], 1), "");
    assert_eq!(client.update(30, 30, &[], 30), "Confirmed #1 @4, Confirmed #2 @25");
}

#[test]
fn an_event_that_shifts_past_the_present_does_not_fire_again() {
    let mut client = Client::new();
    assert_eq!(client.update(1, 5, &[5], 1), "Predicted #1 @5!");
    assert_eq!(client.update(1, 5, &[], 5), "");
    assert_eq!(client.update(5, 7, &[7], 7), "Confirmed #1 @7");
}

#[test]
fn a_wrong_guess_is_cancelled_once_and_swallows_no_later_event() {
    let mut client = Client::new();
    assert_eq!(client.update(1, 5, &[3], 1), "Predicted #1 @3!");
    assert_eq!(client.update(1, 6, &[], 2), "");
    assert_eq!(client.update(6, 15, &[15], 2), "Predicted #2 @15!");
    assert_eq!(client.update(2, 16, &[15], 8), "");
    assert_eq!(client.update(8, 17, &[15], 15), "Cancelled #1 @3, Confirmed #2 @15");
    assert_eq!(client.update(17, 40, &[], 40), "");
}

#[test]
fn an_event_that_comes_and_goes_within_one_update_is_never_heard() {
    let mut client = Client::new();
    client.simulate(1, 5, &[3]);
    client.simulate(1, 5, &[]);
    assert_eq!(client.finish(), "");
    assert_eq!(client.update(5, 30, &[], 30), "");
}

#[test]
fn a_reset_confirms_what_was_verified_and_cancels_the_rest() {
    let mut client = Client::new();
    client.update(1, 9, &[3, 8], 1);
    client.ledger.begin_update();
    client.ledger.verify(4);
    client.ledger.reset();
    client.simulate(5, 9, &[7]);
    assert_eq!(client.finish(), "Cancelled #2 @8, Confirmed #1 @3, Predicted #3 @7!");
    assert!(client.ledger.was_reset());
    assert!(
        client
            .ledger
            .deliveries()
            .all(|news| news.is_first == (news.status == EventStatus::Predicted))
    );
    client.ledger.begin_update();
    assert!(!client.ledger.was_reset() && client.ledger.deliveries().len() == 0);
}
