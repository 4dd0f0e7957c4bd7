//! Schemas that change at random lose no value, or are refused by the name of what they would lose.

use std::collections::BTreeMap;

use lockstride::math::Rng;

use super::*;

#[derive(Clone, Debug)]
enum Type {
    /// With the logarithm of its bytes, and whether it is signed.
    Integer(u32, bool),
    Text(usize),
    /// Each field has a number that no change alters, and a name.
    Struct(Vec<(u64, String, Type)>),
    Array(Box<Type>, usize),
    List(Box<Type>, usize),
    Map(Box<[Type; 2]>, usize),
    Optional(Box<Type>),
}

/// It does not depend on names, order, widths or capacities, so a later type can pack it too.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Value {
    Integer(i128),
    Text(String),
    Fields(BTreeMap<u64, Value>),
    Elements(Vec<Value>),
    Entries(BTreeMap<Value, Value>),
}

fn new_field(random: &mut Rng, depth: u32) -> (u64, String, Type) {
    let number = random.next_u64();
    (number, format!("f{number:x}"), Type::new(random, depth))
}

impl Type {
    fn new(random: &mut Rng, depth: u32) -> Self {
        let count = 1 + random.below(3) as usize;
        match random.below(if depth == 0 { 2 } else { 8 }) {
            0 => Self::Integer(random.below(4) as u32, random.below(2) == 0),
            1 => Self::Text(count * 3),
            2 => Self::Array(Box::new(Self::new(random, depth - 1)), count),
            3 => Self::List(Box::new(Self::new(random, depth - 1)), count),
            4 => Self::Map(Box::new([Self::new(random, 0), Self::new(random, depth - 1)]), count),
            5 => Self::Optional(Box::new(Self::new(random, depth - 1))),
            _ => Self::Struct((0..count).map(|_| new_field(random, depth - 1)).collect()),
        }
    }

    fn value(&self, random: &mut Rng) -> Value {
        let mut some = |element: &Self, count: usize, is_full: bool| {
            let count = if is_full { count as u64 } else { random.below(count as u64 + 1) };
            Value::Elements((0..count).map(|_| element.value(random)).collect())
        };
        match self {
            Self::Array(element, count) => some(element, *count, true),
            Self::List(element, capacity) => some(element, *capacity, false),
            Self::Optional(element) => some(element, 1, false),
            &Self::Integer(size, is_signed) => {
                let (bits, unused) = (random.next_u64(), 64 - (8 << size));
                Value::Integer(if is_signed {
                    (bits as i64 >> unused).into()
                } else {
                    (bits >> unused).into()
                })
            }
            Self::Text(capacity) => Value::Text(
                (0..capacity / 3).map(|_| *random.choose(&['a', 'é', '語']).unwrap()).collect(),
            ),
            Self::Struct(fields) => {
                Value::Fields(fields.iter().map(|it| (it.0, it.2.value(random))).collect())
            }
            Self::Map(entry, capacity) => Value::Entries(
                (0..*capacity).map(|_| (entry[0].value(random), entry[1].value(random))).collect(),
            ),
        }
    }

    /// What `value` lacks comes from `start`, or is blank. Every length is under 128.
    fn pack(&self, value: Option<&Value>, start: Option<&Value>, out: &mut Vec<u8>) {
        fn part(value: Option<&Value>, key: u64) -> Option<&Value> {
            match value? {
                Value::Fields(fields) => fields.get(&key),
                Value::Elements(elements) => elements.get(key as usize),
                _ => None,
            }
        }
        match (self, value.or(start)) {
            (Self::Struct(fields), _) => {
                fields.iter().for_each(|it| it.2.pack(part(value, it.0), part(start, it.0), out));
            }
            (Self::Array(element, count), _) => {
                (0..*count as u64)
                    .for_each(|it| element.pack(part(value, it), part(start, it), out));
            }
            (Self::Integer(size, _), Some(Value::Integer(it))) => {
                out.extend(&it.to_le_bytes()[..1 << size])
            }
            (Self::Integer(size, _), _) => out.extend(vec![0; 1 << size]),
            (_, Some(Value::Text(text))) => {
                out.extend([&[text.len() as u8], text.as_bytes()].concat())
            }
            (Self::List(element, _) | Self::Optional(element), Some(Value::Elements(elements))) => {
                out.push(elements.len() as u8);
                elements.iter().for_each(|it| element.pack(Some(it), None, out));
            }
            (Self::Map(entry, _), Some(Value::Entries(entries))) => {
                out.push(entries.len() as u8);
                for (key, value) in entries {
                    entry[0].pack(Some(key), None, out);
                    entry[1].pack(Some(value), None, out);
                }
            }
            _ => out.push(0),
        }
    }

    /// With its size. Nothing is padded.
    fn layout(&self) -> (FieldType, usize) {
        use Scalar::*;
        let collection = |kind, capacity: usize, columns: &[Self]| {
            let mut size = 4;
            let arrays = columns.iter().map(Self::layout).map(|(kind, bytes)| {
                size += bytes * capacity;
                (size - bytes * capacity, kind)
            });
            let arrays = arrays.collect();
            (
                FieldType::Collection(Collection::new("", kind, capacity, size, arrays).unwrap()),
                size,
            )
        };
        match self {
            &Self::Integer(size, is_signed) => {
                let kinds = [[U8, I8], [U16, I16], [U32, I32], [U64, I64]];
                (FieldType::Scalar(kinds[size as usize][usize::from(is_signed)]), 1 << size)
            }
            Self::Struct(fields) => {
                let layouts: Vec<_> = fields.iter().map(|it| it.2.layout()).collect();
                let (mut table, mut size) =
                    (SchemaBuilder::new("", layouts.iter().map(|it| it.1).sum()), 0);
                for (field, (kind, bytes)) in fields.iter().zip(layouts) {
                    table.field(Field::new(&field.1, size, kind));
                    size += bytes;
                }
                (FieldType::Struct(table.build().unwrap()), size)
            }
            Self::Array(element, count) => {
                let (kind, size) = element.layout();
                (FieldType::Array(Box::new(kind), *count), size * count)
            }
            Self::Text(capacity) => {
                collection(CollectionKind::Text, *capacity, &[Self::Integer(0, false)])
            }
            Self::List(element, capacity) => {
                collection(CollectionKind::List, *capacity, std::slice::from_ref(element))
            }
            Self::Map(entry, capacity) => collection(CollectionKind::Map, *capacity, &entry[..]),
            Self::Optional(element) => {
                collection(CollectionKind::Optional, 1, std::slice::from_ref(element))
            }
        }
    }

    /// Makes changes that lose nothing.
    fn evolve(&mut self, path: &str, random: &mut Rng, renames: &mut Vec<Migration>) {
        let growth = random.below(2) as usize;
        match self {
            Self::Integer(size @ 0..3, is_signed) if growth > 0 => {
                (*size, *is_signed) = (*size + 1, *is_signed || random.below(2) == 0);
            }
            Self::Integer(..) => {}
            Self::Text(capacity) => *capacity += growth,
            Self::Array(element, count) | Self::List(element, count) => {
                *count += growth;
                element.evolve(path, random, renames);
            }
            Self::Map(entry, capacity) => {
                *capacity += growth;
                entry.iter_mut().for_each(|it| it.evolve(path, random, renames));
            }
            Self::Optional(element) => element.evolve(path, random, renames),
            Self::Struct(fields) => {
                for (_, name, field) in fields.iter_mut() {
                    let path = format!("{path}.{name}");
                    field.evolve(&path, random, renames);
                    if random.below(4) == 0 {
                        name.push('r');
                        renames.push(Migration::rename(&path, name));
                    }
                }
                fields.extend((0..growth).map(|_| new_field(random, 1)));
                random.shuffle(fields);
            }
        }
    }

    /// Makes one change that can lose data, and returns its path.
    fn damage(&mut self, path: String, random: &mut Rng) -> String {
        let is_here = random.below(3) == 0;
        match self {
            Self::Integer(size @ 1.., _) if is_here => *size -= 1,
            Self::Integer(_, is_signed) => *is_signed = !*is_signed,
            Self::Text(capacity) => *capacity -= 1,
            Self::Array(_, count @ 2..)
            | Self::List(_, count @ 2..)
            | Self::Map(_, count @ 2..)
                if is_here =>
            {
                *count -= 1
            }
            Self::Array(it, _) | Self::List(it, _) | Self::Optional(it) => {
                return it.damage(path, random);
            }
            Self::Map(entry, _) => return random_of(&mut entry[..], random).damage(path, random),
            Self::Struct(fields) if is_here && fields.len() > 1 => {
                return format!("{path}.{}", fields.remove(0).1);
            }
            Self::Struct(fields) => {
                let (_, name, field) = random_of(fields, random);
                return field.damage(format!("{path}.{name}"), random);
            }
        }
        path
    }
}

fn random_of<'a, T>(items: &'a mut [T], random: &mut Rng) -> &'a mut T {
    &mut items[random.below(items.len() as u64) as usize]
}

struct Idle;

impl RawBehaviour for Idle {
    fn call(&self, _: Callback, _: &mut Sim) -> Outcome {
        Ok(())
    }
}

/// Its one object starts with `value`, filled in from `start`.
fn game(kind: &Type, value: Option<&Value>, start: &Value) -> GameBuilder {
    let (FieldType::Struct(schema), mut packed) = (kind.layout().0, Vec::new()) else { panic!() };
    kind.pack(value, Some(start), &mut packed);
    let (mut game, state) = (GameBuilder::new(), schema.unpacked(&packed).unwrap());
    let id = game.raw_behaviour("It", schema, Schema::empty(), None, Idle);
    game.prefab(Prefab::new("it").with_raw(id, &[], &state));
    game.level(with(LevelBuilder::new(), [Placement::new("it", Pose::IDENTITY)]));
    game
}

fn first_version(random: &mut Rng) -> (Type, Value, World) {
    let kind = Type::Struct((0..4).map(|_| new_field(random, 3)).collect());
    let value = kind.value(random);
    let save = played(&game(&kind, None, &value), 0);
    (kind, value, save)
}

#[test]
fn no_value_is_lost_over_several_patches() {
    for seed in 0..200 {
        let (random, mut renames) = (&mut Rng::new(seed), Vec::new());
        let (mut kind, value, save) = first_version(random);
        for _ in 0..=seed % 3 {
            kind.evolve("It", random, &mut renames);
        }
        let start = kind.value(random);
        let mut later = game(&kind, None, &start);
        renames.into_iter().for_each(|rename| _ = later.migration(rename));
        let (world, wanted) =
            (load(&later, &save).0, played(&game(&kind, Some(&value), &start), 0));
        assert_eq!(world.differences(&wanted, 3), [], "seed {seed}");
    }
}

#[test]
fn every_change_that_can_lose_a_value_is_refused_by_name() {
    for seed in 0..200 {
        let random = &mut Rng::new(seed);
        let (mut kind, _, save) = first_version(random);
        let path = kind.damage("It".into(), random);
        let mut later = game(&kind, None, &kind.value(random));
        let refused = refusal(&later, &save);
        assert!(refused.contains(&format!("`{path}` of")), "seed {seed}: {path}: {refused}");
        let (_, report) = load(later.migration(Migration::discard(&path)), &save);
        assert_eq!(count(&report, LoadChangeKind::Discarded), 1, "seed {seed}");
    }
}
