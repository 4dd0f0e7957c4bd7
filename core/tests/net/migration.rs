//! A client whose address changes.

use lockstride::net::{Cause, LinkSettings, Notice};

use crate::forger::{Forger, PEER, TICK_US};
use crate::game::Hand;
use crate::table::{Table, link};

#[test]
fn a_new_address_costs_no_input_and_no_snapshot_and_holds_ticks_up_for_two_round_trips() {
    for round_trip_ms in [20, 100, 160] {
        let mut table = Table::new().seat(2, link(round_trip_ms));
        (1..=2).for_each(|index| table[index].callbacks = Hand::mashing(index as u64));
        table.notices(0);
        let (stand_ins, usual_lag) = (table.stats(0).stand_ins, table.tick(0) - table.tick(1));
        table[1].address = 50;
        let mut lag = 0;
        table.watch_frames(1, 1000, |table| lag = lag.max(table.tick(0) - table.tick(1)));
        assert!(lag - usual_lag <= u64::from(round_trip_ms) * 2 * 60 / 1000 + 3, "{lag} ticks");
        assert_eq!((table.stats(0).stand_ins, table.stats(1).stalled_ticks), (stand_ins, 0));
        let [
            Notice::Disconnected { peer: 1, reason },
            Notice::Connected { peer: 50, resumed: true },
        ] = &table.notices(0)[..]
        else {
            panic!("the game was not told");
        };
        assert_eq!((reason.cause, table.stats(1).reconnects), (Cause::Moved, 0));
        table.assert_clean_agreement();
    }
}

#[test]
fn addresses_that_change_again_and_again_under_loss_or_are_swapped_lose_nothing() {
    let mut table = Table::new().seat(2, LinkSettings::new(80, 40, 20));
    table[1].callbacks = Hand::mashing(1);
    for address in 10..40 {
        table[1].address = 10 + address % 3;
        table.run_ms(address * 20);
    }
    table.rest();
    assert_eq!(
        (table.runner(1).shots, table.stats(1).reconnects),
        (table[1].callbacks.shots_fired, 0)
    );
    // A router hands one client's port to another.
    (table[1].address, table[2].address) = (2, table[1].address);
    table.run_ms(8000);
    assert_eq!(table[0].session.verified().players().count(), 2);
    table.assert_clean_agreement();
}

#[test]
fn a_forged_address_gets_no_more_bytes_than_came_from_it_and_takes_nothing_from_the_real_one() {
    const VICTIM: u64 = 5;
    let mut forger = Forger::seated();
    let (mut forged_bytes, mut sent) = (0, [0; 2]);
    for _ in 0..120 {
        let packet = forger.to_server.packet(forger.now_us, 0, &[]);
        forged_bytes += packet.len();
        forger.now_us += TICK_US;
        forger.server.handle_datagram(forger.now_us, VICTIM, &packet);
        forger.server.update(forger.now_us, &mut ()).unwrap();
        while let Some(datagram) = forger.server.poll_transmit() {
            sent[usize::from(datagram.peer == VICTIM)] += datagram.bytes.len();
        }
    }
    assert!(sent[0] > 120 * 20 && (1..=forged_bytes).contains(&sent[1]), "{sent:?}");
    assert!(forger.server.peers().map(|peer| peer.peer).eq([PEER]));
}
