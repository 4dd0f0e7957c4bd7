use lockstride::math::{Fx, ParseFxError, Pose, Quat, Rng, Vec3};
use proptest::prelude::*;
use serde_test::{
    Configure, Readable, Token, assert_de_tokens, assert_de_tokens_error, assert_tokens,
};

use crate::{STEP, any_fx, fx, real, seeded};

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn text_is_the_shortest_that_reads_back(a in any_fx(), digits in -999_999_i32..999_999) {
        let short = [Fx::from_ratio(digits, 10), Fx::from_ratio(digits, 10_000)];
        let neighbours = short.map(|value| [value - Fx::EPSILON, value, value + Fx::EPSILON]);
        for value in neighbours.concat().into_iter().chain([a]) {
            let text = value.to_string();
            assert_eq!(fx(&text), value);
            let decimals = text.split_once('.').map_or(0, |(_, decimals)| decimals.len());
            if decimals > 0 {
                let shorter = format!("{value:.*}", decimals - 1);
                assert_ne!(shorter.parse(), Ok(value), "{shorter} would do for {text}");
            }
        }
    }

    #[test]
    fn decimals_read_as_the_nearest_value(digits in any::<i64>(), decimals in 10_u32..28) {
        let value = fx(&format!("{digits}e-{decimals}"));
        let scale = 10_i128.pow(decimals);
        let error = i128::from(value.raw()) * scale - (i128::from(digits) << 32);
        assert!(error.abs() * 2 <= scale);
    }

    #[test]
    fn text_beside_a_tie_reads_to_the_nearer_side(fraction in any::<u32>(), whole in 0..i32::MAX) {
        let below = Fx::from(whole) + Fx::from_raw(fraction.into());
        let exact = u128::from(fraction) * 5_u128.pow(32);
        assert_eq!(format!("{below:.34}"), format!("{whole}.{exact:032}00"));
        let tie = exact * 10 + 5_u128.pow(33);
        assert_eq!(fx(&format!("{whole}.{:033}999", tie - 1)), below);
        assert_eq!(fx(&format!("{whole}.{tie:033}001")), below + Fx::EPSILON);
        assert_eq!(fx(&format!("{whole}.{tie:033}")).raw(), (below.raw() + 1) & !1);
    }

    #[test]
    fn any_text_gets_an_answer(text in prop::collection::vec(prop::sample::select(b"0159+-.eE_ x"), 0..14)) {
        let text = String::from_utf8(text).unwrap();
        match (text.parse::<Fx>(), text.parse::<f64>()) {
            (Ok(value), Ok(float)) => assert!((real(value) - float).abs() <= STEP * 1024.0),
            (Err(ParseFxError::OutOfRange), Ok(float)) => assert!(float.abs() >= real(Fx::MAX)),
            (Err(ParseFxError::Invalid), Err(_)) => {}
            (ours, theirs) => panic!("{text:?} reads as {ours:?}, but as a float as {theirs:?}"),
        }
    }

    #[test]
    fn floats_out_match_a_cast(a in any_fx()) {
        assert_eq!(a.to_f64_bits(), real(a).to_bits());
        assert_eq!(a.to_f32_bits(), (a.raw() as f32 * STEP as f32).to_bits());
    }

    #[test]
    fn floats_in_match_a_cast(bits in any::<u64>(), a in any_fx(), quarters in 0..4) {
        for float in [f64::from_bits(bits), real(a) + f64::from(quarters) * STEP / 4.0] {
            let raw = (float / STEP).round();
            let expected = Fx::from_raw(raw as i64);
            let in_range = (i64::MIN as f64..i64::MAX as f64).contains(&raw);
            assert_eq!(Fx::from_f64_bits(float.to_bits()), expected);
            assert_eq!(Fx::checked_from_f64_bits(float.to_bits()), in_range.then_some(expected));
        }
    }
}

#[test]
fn text_at_the_edges() {
    assert_eq!(fx("-2147483648"), Fx::MIN);
    assert_eq!(Fx::MAX.to_string(), "2147483647.9999999998");
    assert_eq!(Fx::EPSILON.to_string(), "0.0000000002");
    assert_eq!([fx("+.5"), fx("5e-1"), fx("0.05E1")], [Fx::HALF; 3]);
    assert_eq!(fx("-0").to_string(), "0");
    assert_eq!([fx("1e-2000000000"), fx("0e2000000000"), fx("1e-99999999999")], [Fx::ZERO; 3]);
    assert_eq!([fx("0.01e-2147483648"), fx("0e2147483647"), fx("0e99999999999")], [Fx::ZERO; 3]);
    for text in
        ["2147483648", "10e2147483647", "-2147483648.001", "1e10", "1e2000000000", "1e99999999999"]
    {
        assert_eq!(text.parse::<Fx>(), Err(ParseFxError::OutOfRange), "{text}");
    }
    for text in
        ["", ".", "-", "1,5", " 1", "1e", "1e+-1", "1e1e1", "nan", "inf", "0x10", "1_0", "1@2", "½"]
    {
        assert_eq!(text.parse::<Fx>(), Err(ParseFxError::Invalid), "{text}");
    }
}

#[test]
fn a_digit_far_out_decides_a_tie() {
    let half_step = "0.000000000116415321826934814453125";
    assert_eq!(fx(half_step), Fx::ZERO);
    assert_eq!(fx(&format!("{half_step}{}1", "0".repeat(5000))), Fx::EPSILON);
}

#[test]
fn printing_takes_the_usual_options() {
    assert_eq!(
        format!("{:7}|{:<5}|{:+06.2}", fx("-1.5"), fx("2"), fx("0.125")),
        "   -1.5|2    |+00.13"
    );
    assert_eq!(format!("{:.2} {:.0} {:.1}", fx("9.999"), fx("-2.5"), fx("-0.01")), "10.00 -3 0.0");
    assert_eq!(format!("{} {:.0}", Fx::MIN, Fx::MAX), "-2147483648 2147483648");
}

#[test]
fn compound_values_print_on_one_line() {
    let vector = Vec3::new(fx("0.1"), fx("-2"), fx("3.456"));
    assert_eq!(format!("{vector} {vector:.1}"), "(0.1, -2, 3.456) (0.1, -2.0, 3.5)");
    assert_eq!(format!("{:#?}", Quat::IDENTITY), "(0, 0, 0, 1)");
}

#[test]
fn floats_that_are_not_numbers() {
    let floats = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e300].map(f64::to_bits);
    assert_eq!(floats.map(Fx::from_f64_bits), [Fx::ZERO, Fx::MAX, Fx::MIN, Fx::MAX]);
    assert_eq!(floats.map(Fx::checked_from_f64_bits), [None; 4]);
    assert_eq!([-0.0, 5e-324].map(f64::to_bits).map(Fx::from_f64_bits), [Fx::ZERO; 2]);
}

#[test]
fn serde_never_passes_through_a_float() {
    assert_tokens(&fx("-0.1").readable(), &[Token::Str("-0.1")]);
    assert_tokens(&Fx::HALF.compact(), &[Token::I64(1 << 31)]);
    assert_de_tokens(&Fx::from(7).readable(), &[Token::U64(7)]);
    let too_large = ParseFxError::OutOfRange.to_string();
    assert_de_tokens_error::<Readable<Fx>>(&[Token::U64(u64::MAX)], &too_large);
    assert_de_tokens_error::<Readable<Fx>>(
        &[Token::F64(0.25)],
        "invalid type: floating point `0.25`, expected a whole number, or a decimal in quotes such \
         as \"0.25\"",
    );
}

#[test]
fn layouts_are_plain_and_in_order() {
    let pose = Pose::new(Vec3::from_ints(1, 2, 3), Quat::from_array([4, 5, 6, 7].map(Fx::from)));
    assert_eq!(bytemuck::cast::<Pose, [i64; 7]>(pose), [1, 2, 3, 4, 5, 6, 7].map(|n| n << 32));
    assert_eq!(bytemuck::cast::<Rng, u64>(Rng::new(9)), 9);
}
