//! The link simulator does what its settings say.

use lockstride::math::Fx;
use lockstride::net::{Datagram, Link, LinkSettings};

const COUNT: u64 = 10_000;

/// Sends numbered datagrams a millisecond apart, and returns each arrival's time and bytes.
fn arrivals(seed: u64, change: impl FnOnce(&mut LinkSettings)) -> Vec<(u64, Vec<u8>)> {
    let mut link = Link::new(LinkSettings::new(100, 0, 0), seed);
    change(&mut link.settings);
    let mut arrived = vec![];
    for now_ms in 0..COUNT + 1000 {
        if now_ms < COUNT {
            link.send(now_ms * 1000, Datagram { peer: 3, bytes: &now_ms.to_le_bytes() });
        }
        while let Some(datagram) = link.receive(now_ms * 1000) {
            assert_eq!(datagram.peer, 3);
            arrived.push((now_ms, datagram.bytes.to_vec()));
        }
    }
    arrived
}

fn delays_ms(change: impl FnOnce(&mut LinkSettings)) -> Vec<u64> {
    let delay =
        |(now_ms, bytes): (u64, Vec<u8>)| now_ms - u64::from_le_bytes(bytes.try_into().unwrap());
    arrivals(1, change).into_iter().map(delay).collect()
}

#[test]
fn each_fault_comes_at_its_rate() {
    let tenth = Fx::from_ratio(1, 10);
    let is_a_tenth = |count: usize| count.abs_diff(1000) < 100;
    assert_eq!(delays_ms(|_| {}), vec![50; 10_000]);
    assert!(is_a_tenth(10_000 - delays_ms(|link| link.loss = tenth).len()));
    assert!(is_a_tenth(delays_ms(|link| link.repeat = tenth).len() - 10_000));

    let held = delays_ms(|link| (link.reorder, link.reorder_us) = (tenth, 200_000));
    assert!(is_a_tenth(held.iter().filter(|&&delay| delay > 50).count()));
    assert_eq!(held.iter().max(), Some(&250));

    let jittered = delays_ms(|link| link.jitter_us = 20_000);
    assert!(jittered.iter().all(|delay| (30..=70).contains(delay)));
    assert!(is_a_tenth(jittered.iter().filter(|&&delay| delay > 66).count()));

    let is_damaged = |(now_ms, bytes): &(u64, Vec<u8>)| bytes[..] != (now_ms - 50).to_le_bytes();
    assert!(is_a_tenth(
        arrivals(1, |link| link.damage = tenth).into_iter().filter(is_damaged).count()
    ));
}

#[test]
fn the_seed_decides_the_faults() {
    let [a, again, b] =
        [1, 1, 2].map(|seed| arrivals(seed, |link| *link = LinkSettings::new(80, 40, 20)));
    assert!(a == again && a != b);
}

#[test]
fn extreme_settings_and_an_unread_link_are_safe() {
    let mut settings = LinkSettings::new(u32::MAX, u32::MAX, 0);
    (settings.delay_us, settings.jitter_us, settings.reorder_us) = (u64::MAX, u64::MAX, u64::MAX);
    (settings.damage, settings.repeat, settings.reorder) = (Fx::MAX, Fx::MAX, Fx::MAX);
    (settings.bits_per_second, settings.queue_bytes) = (1, u64::MAX);
    let mut link = Link::new(settings, 1);
    (0..COUNT).for_each(|_| link.send(u64::MAX, Datagram { peer: 0, bytes: &[] }));
    assert_eq!(std::iter::from_fn(|| link.receive(u64::MAX).map(drop)).count(), 4096);
}

#[test]
fn a_bandwidth_paces_datagrams_and_a_full_queue_drops_them() {
    // Each takes 36 bytes with its headers, and so 2 ms at this rate: twice the time between them.
    let bits_per_second = 36 * 8 * 500;
    let delays =
        delays_ms(|link| (link.bits_per_second, link.queue_bytes) = (bits_per_second, 3600));
    assert_eq!((&delays[..3], delays.last()), (&[52, 53, 54][..], Some(&250)));
    assert!(delays.len().abs_diff(5100) <= 1, "{}", delays.len());

    let mut link = Link::new(LinkSettings::default(), 1);
    link.settings.bits_per_second = bits_per_second;
    (0..1000).for_each(|_| link.send(0, Datagram { peer: 0, bytes: &[0; 8] }));
    assert_eq!(
        [0, 1_500_000, 2_000_000].map(|now_us| link.queue_delay_us(now_us)),
        [2_000_000, 500_000, 0]
    );
}
