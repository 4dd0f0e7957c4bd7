use lockstride::math::Fx;
use proptest::prelude::*;

use crate::{STEP, any_fx, assert_near, fx, real, seeded, sized, within};

/// Half a step of rounding and a little of the method's own.
const BOUND: f64 = 0.51;

/// Drops the bits that a float cannot hold, so that the oracle sees the same number.
fn representable(value: Fx) -> Fx {
    Fx::from_f64_bits(value.to_f64_bits()).max(Fx::MIN).min(Fx::from(i32::MAX))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn sine_and_cosine_of_any_angle(angle in prop_oneof![any_fx(), within(400)]) {
        let radians = representable(angle);
        assert_near(radians.sin(), real(radians).sin(), BOUND);
        assert_near(radians.cos(), real(radians).cos(), BOUND);
        let reduced = real(angle % Fx::from(360)).to_radians();
        assert_near(angle.sin_degrees(), reduced.sin(), BOUND);
        assert_near(angle.cos_degrees(), reduced.cos(), BOUND);
    }

    #[test]
    fn the_circle_is_exactly_symmetric(angle in within(1_000_000)) {
        let (sin, cos) = angle.sin_cos_degrees();
        assert_eq!((-angle).sin_cos_degrees(), (-sin, cos));
        assert_eq!((angle + Fx::from(90)).sin_cos_degrees(), (cos, -sin));
        assert_eq!((angle + Fx::from(360)).sin_cos_degrees(), (sin, cos));
        assert_eq!((-angle).sin_cos(), (-angle.sin(), angle.cos()));
    }

    #[test]
    fn tangent(angle in within(400)) {
        for (found, expected) in [
            (angle.tan(), real(angle).tan()),
            (angle.tan_degrees(), real(angle).to_radians().tan()),
        ] {
            assert_near(found, expected, 0.5 + (1.0 + expected * expected) / 1000.0);
        }
    }

    #[test]
    fn arctangent_of_any_point(y in any_fx(), x in any_fx()) {
        let expected = real(y).atan2(real(x));
        assert_near(y.atan2(x), expected, BOUND);
        assert_near(y.atan2_degrees(x), expected.to_degrees(), 0.55);
        assert_near(y.atan(), real(y).atan(), BOUND);
    }

    #[test]
    fn arcsine_and_arccosine(anywhere in within(1), gap in sized(32), wild in any_fx()) {
        for value in [anywhere, Fx::ONE - gap, gap - Fx::ONE, wild] {
            let held = real(value).clamp(-1.0, 1.0);
            assert_near(value.asin(), held.asin(), BOUND);
            assert_near(value.acos(), held.acos(), BOUND);
        }
    }

    #[test]
    fn angle_units(angle in sized(40), wild in any_fx()) {
        assert_near(angle.to_radians(), real(angle).to_radians(), BOUND);
        assert_near(angle.to_degrees(), real(angle).to_degrees(), 0.52);
        assert!((wild.to_radians().to_degrees() - wild).abs() <= Fx::from_raw(30));
    }

    #[test]
    fn logarithms(value in any_fx()) {
        let value = value.abs().max(Fx::EPSILON);
        assert_near(value.ln(), real(value).ln(), BOUND);
        assert_near(value.log2(), real(value).log2(), BOUND);
    }

    #[test]
    fn exponential(power in prop_oneof![any_fx(), within(24)]) {
        let expected = real(power).exp().min(real(Fx::MAX));
        assert_near(power.exp(), expected, 0.5 + expected * 1e-14 / STEP);
    }

    #[test]
    fn powers(base in any_fx(), exponent in prop_oneof![any_fx(), within(8)]) {
        let (base, exponent) = (representable(base.abs()), representable(exponent));
        let expected = real(base).powf(real(exponent)).min(real(Fx::MAX));
        let relative = 1e-14 + real(exponent).abs() * 1e-16;
        assert_near(base.pow(exponent), expected, 0.5 + expected * relative / STEP);
    }
}

#[test]
fn quarter_turns_are_exact() {
    let exact = [(0, 1), (1, 0), (0, -1), (-1, 0)].map(|(s, c)| (Fx::from(s), Fx::from(c)));
    for quarters in (-1000_i32..1000).chain([23_860_929, -23_860_929]) {
        let expected = exact[quarters.rem_euclid(4) as usize];
        assert_eq!(Fx::from(quarters * 90).sin_cos_degrees(), expected);
    }
    assert_eq!([Fx::ZERO, Fx::FRAC_PI_2, Fx::PI, -Fx::FRAC_PI_2].map(Fx::sin_cos), exact);
    assert_eq!(Fx::TAU.sin_cos(), exact[0]);
    assert_eq!([fx("30").sin_degrees(), fx("60").cos_degrees()], [Fx::HALF; 2]);
    assert_eq!(["45", "90", "-90"].map(|a| fx(a).tan_degrees()), [Fx::ONE, Fx::MAX, Fx::MIN]);
}

#[test]
fn eighth_turns_come_back_exactly() {
    let points = [(-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)];
    for ((y, x), eighths) in points.into_iter().zip(-3..) {
        for size in [Fx::EPSILON, Fx::ONE, Fx::MAX] {
            assert_eq!((size * y).atan2_degrees(size * x), Fx::from(45 * eighths));
        }
    }
}

#[test]
fn edges_where_cordic_is_wrong() {
    assert_eq!(Fx::ONE.atan2(Fx::EPSILON), Fx::FRAC_PI_2 - Fx::EPSILON);
    assert_eq!(Fx::ZERO.atan2(Fx::ZERO), Fx::ZERO);
    assert_eq!([Fx::ONE.asin(), Fx::MAX.asin(), Fx::ZERO.acos()], [Fx::FRAC_PI_2; 3]);
    assert_eq!([Fx::ONE.acos(), (-Fx::ONE).acos()], [Fx::ZERO, Fx::PI]);
    assert_near((Fx::ONE - Fx::EPSILON).asin(), (1.0 - STEP).asin(), BOUND);
    assert_eq!([fx("22").exp(), Fx::MAX.exp(), Fx::MIN.exp()], [Fx::MAX, Fx::MAX, Fx::ZERO]);
    assert_eq!(Fx::ZERO.exp(), Fx::ONE);
}

#[test]
fn powers_and_logarithms_at_the_edges() {
    for (base, exponent, expected) in [
        ("2", "30", "1073741824"),
        ("3", "4", "81"),
        ("9", "0.5", "3"),
        ("-2", "3", "-8"),
        ("-2", "-2", "0.25"),
        ("-2", "0.5", "0"),
        ("0", "0", "1"),
        ("0", "2", "0"),
        ("1", "-2147483648", "1"),
    ] {
        assert_eq!(fx(base).pow(fx(exponent)), fx(expected), "{base} to the power {exponent}");
    }
    assert_eq!([Fx::ZERO.pow(-Fx::ONE), fx("2").pow(fx("31"))], [Fx::MAX; 2]);
    assert_eq!([Fx::ZERO.ln(), (-Fx::ONE).ln(), Fx::ZERO.log2()], [Fx::MIN; 3]);
    assert_eq!([Fx::ONE.ln(), Fx::EPSILON.log2()], [Fx::ZERO, fx("-32")]);
}
