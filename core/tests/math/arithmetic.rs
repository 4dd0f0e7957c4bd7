use lockstride::math::Fx;
use proptest::prelude::*;

use crate::{any_fx, fx, seeded};

const ONE: i128 = 1 << 32;

fn wide(value: Fx) -> i128 {
    value.raw().into()
}

fn clamped(raw: i128) -> Fx {
    Fx::from_raw(raw.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
}

/// The rule as the manual words it, by quotient and remainder.
fn nearest(numerator: i128, denominator: i128) -> Fx {
    if denominator == 0 {
        return clamped(numerator.signum() * i128::MAX);
    }
    let away = (numerator % denominator).abs() * 2 >= denominator.abs();
    clamped(numerator / denominator + i128::from(away) * numerator.signum() * denominator.signum())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn operators_give_the_nearest_value(a in any_fx(), b in any_fx(), c in any_fx()) {
        assert_eq!(a + b, clamped(wide(a) + wide(b)));
        assert_eq!(a - b, clamped(wide(a) - wide(b)));
        assert_eq!(-a, clamped(-wide(a)));
        assert_eq!(a.abs(), clamped(wide(a).abs()));
        assert_eq!(a * b, nearest(wide(a) * wide(b), ONE));
        assert_eq!(a / b, nearest(wide(a) * ONE, wide(b)));
        assert_eq!(a.mul_div(b, c), nearest(wide(a) * wide(b), wide(c)));
        assert_eq!(a % b, clamped(wide(a).checked_rem(wide(b)).unwrap_or(0)));
        assert_eq!(a.rem_euclid(b), clamped(wide(a).checked_rem_euclid(wide(b)).unwrap_or(0)));
    }

    #[test]
    fn integers_act_as_their_fixed_point_values(a in any_fx(), b in any_fx()) {
        let (m, n) = (a.to_int(), b.to_int());
        assert_eq!(a * n, a * Fx::from(n));
        assert_eq!(n * a, a * Fx::from(n));
        assert_eq!(a / n, a / Fx::from(n));
        assert_eq!(Fx::from_ratio(m, n), Fx::from(m) / Fx::from(n));
    }

    #[test]
    fn whole_parts_are_exact(a in any_fx()) {
        assert_eq!(a.floor(), clamped(wide(a).div_euclid(ONE) * ONE));
        assert_eq!(a.ceil(), clamped(-(-wide(a)).div_euclid(ONE) * ONE));
        assert_eq!(a.round(), clamped(wide(nearest(wide(a), ONE)) * ONE));
        assert_eq!(a.trunc(), clamped(wide(a) / ONE * ONE));
        assert_eq!(a.trunc() + a.fract(), a);
    }

    #[test]
    fn the_square_root_is_the_nearest(a in any_fx()) {
        let (twice_root, target) = (2 * wide(a.abs().sqrt()), 4 * wide(a.abs()) * ONE);
        assert!((twice_root - 1).max(0).pow(2) <= target && target < (twice_root + 1).pow(2));
    }

    #[test]
    fn lerp_hits_both_ends_and_stays_between(a in any_fx(), b in any_fx(), t in any_fx()) {
        assert_eq!((a.lerp(b, Fx::ZERO), a.lerp(b, Fx::ONE)), (a, b));
        assert!((a.min(b)..=a.max(b)).contains(&a.lerp(b, t)));
        let offset = nearest((wide(b) - wide(a)) * wide(t), ONE);
        let extrapolated = a.lerp_unclamped(b, t);
        assert!(extrapolated == a + offset || offset.abs() == Fx::MAX);
    }

    #[test]
    fn move_towards_never_overshoots(a in any_fx(), b in any_fx(), step in any_fx()) {
        let reach = wide(step).max(0);
        assert_eq!(wide(a.move_towards(b, step)), wide(a) + (wide(b) - wide(a)).clamp(-reach, reach));
    }
}

#[test]
fn ties_go_away_from_zero() {
    for sign in [1, -1] {
        let [one, two, three, five] = [1, 2, 3, 5].map(|raw| Fx::from_raw(raw * sign));
        assert_eq!([one * Fx::HALF, three * Fx::HALF, five * Fx::HALF], [one, two, three]);
        assert_eq!([one / 2, three / 2, five / Fx::from(2)], [one, two, three]);
    }
    assert_eq!([fx("2.5").round_to_int(), fx("-2.5").round_to_int()], [3, -3]);
    assert_eq!([fx("2.9").to_int(), fx("-2.9").to_int()], [2, -2]);
}

#[test]
fn overflow_and_division_by_zero_saturate() {
    let large = Fx::from(50_000);
    assert_eq!([large * large, -large * large], [Fx::MAX, Fx::MIN]);
    assert_eq!([Fx::MAX + Fx::EPSILON, Fx::MIN - Fx::EPSILON], [Fx::MAX, Fx::MIN]);
    assert_eq!([-Fx::MIN, Fx::MIN / -1, Fx::MIN / -Fx::ONE, Fx::ONE / Fx::EPSILON], [Fx::MAX; 4]);
    assert_eq!([large / 0, -large / 0, Fx::ZERO / Fx::ZERO], [Fx::MAX, Fx::MIN, Fx::ZERO]);
    assert_eq!([large % Fx::ZERO, Fx::MIN % -Fx::EPSILON], [Fx::ZERO; 2]);
    assert_eq!(Fx::MAX.round_to_int(), i32::MAX);
}

#[test]
fn square_roots_return_where_cordic_hangs() {
    assert_eq!([(-Fx::ONE).sqrt(), Fx::MIN.sqrt()], [Fx::ZERO; 2]);
    assert_eq!(Fx::from(1 << 30).sqrt(), Fx::from(1 << 15));
    assert_eq!(Fx::MAX.sqrt(), fx("46340.950011841578559"));
    assert_eq!(Fx::EPSILON.sqrt(), Fx::from_ratio(1, 1 << 16));
}

#[test]
fn bounds_the_wrong_way_round_do_not_panic() {
    assert_eq!(Fx::HALF.clamp(Fx::ONE, Fx::ZERO), Fx::ONE);
}

#[test]
fn lerp_unclamped_extrapolates() {
    assert_eq!(fx("2").lerp_unclamped(fx("4"), fx("-1.5")), fx("-1"));
    assert_eq!(fx("2").lerp(fx("4"), fx("-1.5")), fx("2"));
    assert_eq!(Fx::MIN.lerp_unclamped(Fx::MAX, Fx::MIN), Fx::MIN);
}
