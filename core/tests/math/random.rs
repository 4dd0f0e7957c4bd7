use std::collections::BTreeMap;

use lockstride::math::{Fx, Rng, Vec3};
use proptest::prelude::*;

use crate::{any_fx, assert_near, fx, seeded};

/// Checks that every one of `outcomes` results turns up within five standard deviations of its
/// share.
#[track_caller]
fn assert_even<T: Ord>(outcomes: usize, mut draw: impl FnMut(&mut Rng) -> T) {
    const EACH: usize = 4000;
    let (mut dice, mut counts) = (Rng::new(5), BTreeMap::new());
    for _ in 0..outcomes * EACH {
        *counts.entry(draw(&mut dice)).or_insert(0_usize) += 1;
    }
    let counts: Vec<_> = counts.into_values().collect();
    assert_eq!(counts.len(), outcomes);
    assert!(counts.iter().all(|count| count.abs_diff(EACH) < 5 * EACH.isqrt()), "{counts:?}");
}

#[test]
fn the_stream_is_splitmix64() {
    let mut dice = Rng::new(1_234_567);
    let expected =
        [6_457_827_717_110_365_317, 3_203_168_211_198_807_973, 9_817_491_932_198_370_423];
    assert_eq!(expected.map(|_| dice.next_u64()), expected);
    assert_eq!(Rng::new(dice.state()), dice);
}

#[test]
fn ranges_are_even() {
    assert_even(7, |dice| dice.range(-3, 4));
    assert_even(6, |dice| dice.range_fx(fx("-3"), fx("3")).floor());
    assert_even(8, |dice| (dice.next_fx() * 8).floor());
    assert_even(3, |dice| *dice.choose(&['a', 'b', 'c']).unwrap());
    assert_even(2, |dice| dice.chance(Fx::HALF));
}

#[test]
fn a_bound_near_the_top_has_no_bias() {
    // Scaling without a second draw would make multiples of 3 twice as likely; a remainder would
    // do that to the first third.
    assert_even(3, |dice| dice.below(3 << 62) % 3);
    assert_even(3, |dice| dice.below(3 << 62) >> 62);
}

#[test]
fn every_order_is_as_likely() {
    assert_even(24, |dice| {
        let mut items = [0, 1, 2, 3];
        dice.shuffle(&mut items);
        items
    });
}

#[test]
fn directions_cover_the_sphere() {
    for axis in [Vec3::RIGHT, Vec3::UP, Vec3::ONE.normalize()] {
        assert_even(8, |dice| (dice.direction().dot(axis) * 4).floor());
    }
    assert_near(Rng::new(3).direction().length(), 1.0, 1.0);
}

#[test]
fn neighbouring_streams_are_unrelated() {
    let first = |seed, stream| Rng::from_stream(seed, stream).below(4);
    let mut n = 0;
    assert_even(64, |_| {
        n += 2;
        (first(n, n), first(n, n + 1), first(n + 1, n))
    });
}

#[test]
fn empty_ranges_and_certain_chances() {
    let mut dice = Rng::default();
    assert_eq!([dice.range(5, 5), dice.range(5, -5)], [5, 5]);
    assert_eq!(dice.below(0), 0);
    assert_eq!(dice.choose::<u8>(&[]), None);
    assert!((0..1000).all(|_| dice.chance(Fx::ONE) && !dice.chance(Fx::ZERO)));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_range_holds_its_results(seed in any::<u64>(), min in any_fx(), max in any_fx()) {
        let value = Rng::new(seed).range_fx(min, max);
        assert!(value == min || (min..max).contains(&value));
        let (min, max) = (min.to_int(), max.to_int());
        let whole = Rng::new(seed).range(min, max);
        assert!(whole == min || (min..max).contains(&whole));
    }
}
