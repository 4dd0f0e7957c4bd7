//! Schemas from the macro and from tables, and the games that are built on them.

use lockstride::math::{Fx, Quat, Vec3};
use lockstride::schema;
use lockstride::world::*;

use crate::common::*;

schema! {
    enum Weapon { Fists, Bow }
    struct Slot { weapon: Weapon => keep, ammo: i32 }
    struct Kit { ready: bool, aim: Vec3, slots: [Slot; 2], yaw: Angle, lean: Axis, facing: Quat }
}

#[test]
fn packing_round_trips_and_any_bytes_read() {
    let slots = [Slot { weapon: Weapon::Bow, ammo: -3 }, Slot::default()];
    let kit = Kit { ready: true, aim: Vec3::UP, slots, lean: Axis::MIN, ..Kit::default() };
    assert_eq!(unpack(&pack(&kit)), Some(kit));
    assert_eq!(unpack::<Kit>(&pack(&kit)[1..]), None);
    assert_eq!(Kit::read(&[0xFF; 88]).slots[0].weapon, Weapon::Fists);

    let mut bytes = [0xFF; 88];
    bytes[50..52].copy_from_slice(&i16::MIN.to_le_bytes());
    Kit::schema().canonicalize(&mut bytes);
    assert_eq!(bytes[..9], [1, 0, 0, 0, 0, 0, 0, 0, 0xFF]);
    assert_eq!(bytes[50..56], [1, 0x80, 0, 0, 0, 0]);
}

#[test]
fn bad_tables_are_refused_by_field_name() {
    let int = || FieldType::Scalar(Scalar::I32);
    let deep = (0..40).fold(Field::new("deep", 4, int()), |field, _| field.array(1));
    for (field, message) in [
        (Field::new("speed", 4, FieldType::Float).array(2), "`Car.speed` is a float"),
        (Field::new("next", 8, FieldType::Pointer), "`Car.next` is a pointer"),
        (Field::new("gear", 2, int()), "`Car.fuel` overlaps `Car.gear`"),
        (Field::new("fuel", 4, int()), "`Car.fuel` is listed twice"),
        (Field::new("far", usize::MAX, int()), "`Car.far` does not fit"),
        (Field::new("many", 4, int()).array(usize::MAX), "`Car.many` does not fit"),
        (Field::new("", 4, int()), "a field of `Car` has no name"),
        (deep, "`Car.deep` is nested"),
    ] {
        let mut table = SchemaBuilder::new("Car", 16);
        let error = table.field(Field::new("fuel", 0, int())).field(field).build().unwrap_err();
        assert!(error.to_string().starts_with(message), "{error}");
    }
    assert!(matches!(SchemaBuilder::new("Big", 5 << 20).build(), Err(SchemaError::TooLarge(_))));
}

#[test]
fn bad_games_are_refused_by_name() {
    let twice = Prefab::new("twin").with(Bullet, BulletState::default());
    let twice = twice.with(Bullet, BulletState::default());
    let raw = |index, state: &[u8]| {
        Prefab::new("raw").with_raw(BehaviourId::from_index(index), &[], state)
    };
    for (built, message) in [
        (shooter().tick_rate(0).build(), "the tick rate must be from 1 to 1000"),
        (shooter().prefab(Prefab::new("bullet")).build(), "there are two prefabs called `bullet`"),
        (shooter().prefab(twice).build(), "prefab `twin`: it has the behaviour `Bullet` twice"),
        (shooter().prefab(raw(9, &[])).build(), "prefab `raw`: one of its behaviours is not"),
        (
            shooter().prefab(raw(1, &[0])).build(),
            "prefab `raw`: the STATE of `Bullet` has 16 bytes",
        ),
    ] {
        let error = built.unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

mod renamed {
    lockstride::schema! { pub(super) struct Fired { pub round: u32 } }
}

#[test]
fn a_fingerprint_names_what_differs() {
    let ours = shooter().build().unwrap();
    let armed = GunnerState { armed: true, ..GunnerState::default() };
    let armed = Prefab::new("gunner").with(Gunner { speed: Fx::from_int(6) }, armed);
    let mut other_events = GameBuilder::new();
    other_events.prefab(Prefab::new("bullet").with(Bullet, BulletState::default()));
    other_events.prefab(gunner_prefab(6)).event::<Burst>().event::<renamed::Fired>();
    for (theirs, message) in [
        (shooter().tick_rate(30).build(), "the tick rate is 60 here and 30 there"),
        (shooter().build_id("v2").build(), "the build id `` differs"),
        (shooter_with(gunner_prefab(7)).build(), "the CONFIG of prefab `gunner` differs"),
        (shooter_with(armed).build(), "prefab `gunner` differs"),
        (shooter().prefab(Prefab::new("x")).build(), "the prefabs differ: 2 here and 3 there"),
        (other_events.build(), "event type `Fired` differs"),
        (GameBuilder::new().build(), "INPUT type `Controls` differs, or is missing there"),
    ] {
        let theirs = theirs.unwrap();
        assert_ne!(ours.fingerprint(), theirs.fingerprint());
        assert_eq!(ours.difference(&theirs).unwrap(), message);
    }
    assert_eq!(ours.difference(&shooter().build().unwrap()), None);
}
