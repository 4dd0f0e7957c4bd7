//! Lays out a script's variables as a struct of the core's, and copies values between the two.

use std::hash::Hasher as _;

use godot::classes::Script;
use godot::prelude::*;
use lockstride::math::{Fx, Quat, Vec3};
use lockstride::world::{
    Angle, Collection, CollectionKind, Data, Field, FieldType, Scalar, Schema, SchemaBuilder,
};

use super::{constants, members, type_name};
use crate::fixed::{narrow, narrow_part, widen};

/// Elements of an array, or bytes of a string, unless the class's `CAPACITY` says otherwise.
const DEFAULT_CAPACITY: usize = 32;
const MAX_CAPACITY: usize = 1 << 20;
/// Stops a class that holds an array of itself.
const MAX_DEPTH: usize = 8;

/// How one variable is stored.
enum Kind {
    Bool,
    Press,
    Int,
    Angle,
    /// A vector of this many parts, as the core's own, which the view can blend.
    Vector(usize),
    /// The same in half the bytes, for input.
    ShortVector(usize),
    /// An exported float or string. Only its hash is stored, so that machines can be compared.
    Digest,
    /// With its capacity, and whether it is a `StringName`.
    Text(usize, bool),
    List {
        element: Box<Kind>,
        capacity: usize,
        empty: Variant,
    },
    Class(Layout),
}

struct Slot {
    name: StringName,
    offset: usize,
    kind: Kind,
}

/// A struct whose fields are an object's variables, or a signal's arguments.
pub(crate) struct Layout {
    class: Option<Gd<Script>>,
    slots: Vec<Slot>,
    alignment: usize,
    pub(crate) schema: Schema,
}

/// What a variable's value does not tell.
#[derive(Clone, Copy)]
struct Context {
    is_input: bool,
    capacity: usize,
    depth: usize,
}

impl Context {
    const TOP: Self = Self { is_input: false, capacity: DEFAULT_CAPACITY, depth: 0 };
}

impl Layout {
    /// Of a class of STATE or INPUT.
    pub(crate) fn of_class(name: &str, class: &Gd<Script>, is_input: bool) -> Result<Self, String> {
        Self::of_nested_class(name, class, Context { is_input, ..Context::TOP })
    }

    fn of_nested_class(name: &str, class: &Gd<Script>, context: Context) -> Result<Self, String> {
        if context.depth > MAX_DEPTH {
            return Err(format!("`{name}` nests classes more than {MAX_DEPTH} deep"));
        }
        let sample = instantiate(class).ok_or(format!(
            "`{name}` must be a class that extends RefCounted, and whose `new` needs no arguments"
        ))?;
        let marks = Marks::of(name, class)?;
        let fields = members(class).into_iter().map(|member| {
            let (field, value) = (member.name.to_string(), sample.get(&member.name));
            let path = format!("{name}.{field}");
            let capacity = marks.capacity(&field, &path)?;
            let context = Context { capacity, depth: context.depth + 1, ..context };
            let kind = Kind::of(&path, &value, context)?;
            Ok((member.name, marks.apply(&field, &path, kind)?))
        });
        Self::new(name, Some(class.clone()), fields.collect::<Result<_, String>>()?)
    }

    /// Of a node's exported numbers and strings, which are its CONFIG.
    pub(crate) fn of_exports(name: &str, script: &Gd<Script>) -> Result<Self, String> {
        let exported = members(script).into_iter().filter(|member| member.is_exported);
        let types = script.clone().get_script_property_list();
        let fields = exported.filter_map(|member| {
            let is_it = |it: &VarDictionary| it.at("name").to_string() == member.name.to_string();
            let kind = match declared_type(&types.iter_shared().find(is_it)?) {
                VariantType::FLOAT
                | VariantType::VECTOR3
                | VariantType::STRING
                | VariantType::STRING_NAME => Kind::Digest,
                kind => Kind::of_type(kind, Context::TOP)?,
            };
            Some((member.name, kind))
        });
        Self::new(name, None, fields.collect())
    }

    /// Of a signal's arguments, if the simulation can hold them all.
    pub(crate) fn of_arguments(name: &str, arguments: &AnyArray) -> Option<Self> {
        let fields = arguments.iter_shared().map(|argument| {
            let argument: VarDictionary = argument.to();
            let kind = Kind::of_type(declared_type(&argument), Context::TOP)?;
            Some((argument.at("name").to_string().as_str().into(), kind))
        });
        Self::new(name, None, fields.collect::<Option<_>>()?).ok()
    }

    fn new(
        name: &str,
        class: Option<Gd<Script>>,
        fields: Vec<(StringName, Kind)>,
    ) -> Result<Self, String> {
        let (mut slots, mut rows, mut end, mut alignment) = (Vec::new(), Vec::new(), 0_usize, 1);
        for (field, kind) in fields {
            let field_type = kind.field_type(&format!("{name}.{field}"))?;
            let offset = end.next_multiple_of(kind.alignment());
            (end, alignment) = (offset + field_type.size(), alignment.max(kind.alignment()));
            rows.push(Field::new(&field.to_string(), offset, field_type));
            slots.push(Slot { name: field, offset, kind });
        }
        let mut builder = SchemaBuilder::new(name, end.next_multiple_of(alignment));
        rows.into_iter().fold(&mut builder, SchemaBuilder::field);
        Ok(Self { class, slots, alignment, schema: builder.build().map_err(|it| it.to_string())? })
    }

    /// A new instance of the class, with its default values.
    pub(crate) fn instantiate(&self) -> Gd<Object> {
        self.class.as_ref().and_then(instantiate).expect("the class has been instantiated before")
    }

    pub(crate) fn has_class_of(&self, other: &Self) -> bool {
        self.class == other.class
    }

    /// Sets the variables of `object` from the struct.
    pub(crate) fn load(&self, bytes: &[u8], object: &mut Object) {
        for slot in self.slots.iter().filter(|slot| !matches!(slot.kind, Kind::Digest)) {
            object.set(&slot.name, &slot.kind.decode(&bytes[slot.offset..]));
        }
    }

    /// Sets the struct from the variables of `object`.
    pub(crate) fn store(&self, object: &Object, bytes: &mut [u8]) -> Result<(), String> {
        self.store_values(self.slots.iter().map(|slot| object.get(&slot.name)), bytes)
    }

    pub(crate) fn to_bytes(&self, object: &Object) -> Result<Vec<u8>, String> {
        let mut bytes = vec![0; self.schema.size()];
        self.store(object, &mut bytes).map(|()| bytes)
    }

    pub(crate) fn values(&self, bytes: &[u8]) -> Vec<Variant> {
        self.slots.iter().map(|slot| slot.kind.decode(&bytes[slot.offset..])).collect()
    }

    pub(crate) fn store_values(
        &self,
        values: impl ExactSizeIterator<Item = Variant>,
        bytes: &mut [u8],
    ) -> Result<(), String> {
        let name = self.schema.name();
        if values.len() != self.slots.len() {
            return Err(format!(
                "`{name}` takes {} values, not {}",
                self.slots.len(),
                values.len()
            ));
        }
        self.slots.iter().zip(values).try_for_each(|(slot, value)| {
            let stored = slot.kind.encode(&value, &mut bytes[slot.offset..]);
            stored.map_err(|cause| format!("`{name}.{}` {cause}", slot.name))
        })
    }
}

fn instantiate(class: &Gd<Script>) -> Option<Gd<Object>> {
    let is_counted = class.get_instance_base_type() == "RefCounted";
    is_counted.then(|| class.clone().try_call("new", &[]).ok()?.try_to().ok())?
}

fn declared_type(property: &VarDictionary) -> VariantType {
    VariantType::from_ord(property.at("type").to())
}

/// The constants by which a class says more about its variables.
struct Marks {
    presses: Vec<String>,
    angles: Vec<String>,
    capacities: Vec<(String, Variant)>,
}

impl Marks {
    fn of(name: &str, class: &Gd<Script>) -> Result<Self, String> {
        let (constants, members) = (constants(class), members(class));
        let refuse = |constant, wanted| format!("`{name}.{constant}` must be {wanted}");
        let checked = |constant, field: Variant| {
            let is_known = members.iter().any(|it| it.name.to_string() == field.to_string());
            let error = format!("`{name}.{constant}` names `{field}`, which is not a variable");
            is_known.then(|| field.to_string()).ok_or(error)
        };
        let list = |constant| -> Result<Vec<String>, String> {
            let Some(names) = constants.get(constant) else { return Ok(Vec::new()) };
            let names: AnyArray = names.try_to().map_err(|_| refuse(constant, "an array"))?;
            names.iter_shared().map(|field| checked(constant, field)).collect()
        };
        let capacities = constants.get("CAPACITY").unwrap_or(VarDictionary::new().to_variant());
        let capacities: AnyDictionary =
            capacities.try_to().map_err(|_| refuse("CAPACITY", "a dictionary"))?;
        let capacities =
            capacities.iter_shared().map(|(field, size)| Ok((checked("CAPACITY", field)?, size)));
        Ok(Self {
            presses: list("PRESSES")?,
            angles: list("ANGLES")?,
            capacities: capacities.collect::<Result<_, String>>()?,
        })
    }

    fn capacity(&self, field: &str, path: &str) -> Result<usize, String> {
        let Some((_, size)) = self.capacities.iter().find(|it| it.0 == field) else {
            return Ok(DEFAULT_CAPACITY);
        };
        let size = size.try_to::<u32>().ok().map(|size| size as usize);
        size.filter(|size| (1..=MAX_CAPACITY).contains(size))
            .ok_or(format!("the capacity of `{path}` must be from 1 to {MAX_CAPACITY}"))
    }

    fn apply(&self, field: &str, path: &str, kind: Kind) -> Result<Kind, String> {
        let has = |list: &[String]| list.iter().any(|it| it == field);
        match (kind, has(&self.presses), has(&self.angles)) {
            (kind, false, false) => Ok(kind),
            (Kind::Bool, true, false) => Ok(Kind::Press),
            (Kind::Int, false, true) => Ok(Kind::Angle),
            _ => {
                Err(format!("`{path}` must be a bool to be in PRESSES, or an int to be in ANGLES"))
            }
        }
    }
}

impl Kind {
    /// For a type that says all.
    fn of_type(kind: VariantType, context: Context) -> Option<Self> {
        let vector = if context.is_input { Self::ShortVector } else { Self::Vector };
        Some(match kind {
            VariantType::BOOL => Self::Bool,
            VariantType::INT => Self::Int,
            VariantType::VECTOR2I => vector(2),
            VariantType::VECTOR3I => vector(3),
            VariantType::VECTOR4I => vector(4),
            VariantType::STRING => Self::Text(context.capacity, false),
            VariantType::STRING_NAME => Self::Text(context.capacity, true),
            _ => return None,
        })
    }

    /// For a variable with this default value.
    fn of(path: &str, value: &Variant, context: Context) -> Result<Self, String> {
        let of_class = |class| Layout::of_nested_class(path, &class, context).map(Self::Class);
        let of_type = |kind| Self::of_type(kind, context).ok_or_else(|| refusal(path, kind));
        if let Some(class) = class_of(value) {
            return of_class(class);
        } else if value.get_type() != VariantType::ARRAY {
            return of_type(value.get_type());
        }
        let element = match value.call("get_typed_script", &[]).try_to() {
            Ok(class) => of_class(class)?,
            Err(_) => of_type(VariantType::from_ord(value.call("get_typed_builtin", &[]).to()))?,
        };
        let empty = value.call("duplicate", &[]);
        empty.call("clear", &[]);
        Ok(Self::List { element: Box::new(element), capacity: context.capacity, empty })
    }

    fn alignment(&self) -> usize {
        match self {
            Self::Bool | Self::Press => 1,
            Self::Angle => 2,
            Self::ShortVector(_) | Self::Text(..) => 4,
            Self::Int | Self::Vector(_) | Self::Digest => 8,
            Self::List { element, .. } => element.alignment().max(4),
            Self::Class(layout) => layout.alignment,
        }
    }

    fn size(&self) -> usize {
        let collection =
            |bytes: usize| (self.alignment() + bytes).next_multiple_of(self.alignment());
        match self {
            Self::Vector(parts) | Self::ShortVector(parts) => parts * self.alignment(),
            Self::Text(capacity, _) => collection(*capacity),
            Self::List { element, capacity, .. } => collection(element.size() * capacity),
            Self::Class(layout) => layout.schema.size(),
            _ => self.alignment(),
        }
    }

    fn field_type(&self, path: &str) -> Result<FieldType, String> {
        let scalar = FieldType::Scalar;
        // A collection's elements follow its length, at its own alignment.
        let collection = |kind, capacity, element| {
            Collection::new(path, kind, capacity, self.size(), vec![(self.alignment(), element)])
                .map(FieldType::Collection)
                .map_err(|error| error.to_string())
        };
        Ok(match self {
            Self::Bool => scalar(Scalar::Bool),
            Self::Press => scalar(Scalar::Press),
            Self::Int => scalar(Scalar::I64),
            Self::Angle => scalar(Scalar::Angle),
            Self::Digest => scalar(Scalar::U64),
            Self::Vector(3) => Vec3::field_type(),
            Self::Vector(4) => Quat::field_type(),
            Self::Vector(parts) => FieldType::Array(scalar(Scalar::Fx).into(), *parts),
            Self::ShortVector(parts) => FieldType::Array(scalar(Scalar::I32).into(), *parts),
            Self::Text(capacity, _) => {
                collection(CollectionKind::Text, *capacity, scalar(Scalar::U8))?
            }
            Self::List { element, capacity, .. } => {
                collection(CollectionKind::List, *capacity, element.field_type(path)?)?
            }
            Self::Class(layout) => FieldType::Struct(layout.schema.clone()),
        })
    }

    /// The value that starts `bytes`. Arrays and objects are new, so that no two variables share one.
    fn decode(&self, bytes: &[u8]) -> Variant {
        match self {
            Self::Bool | Self::Press => (bytes[0] != 0).to_variant(),
            Self::Int | Self::Digest => i64::read(bytes).to_variant(),
            Self::Angle => narrow(Angle::read(bytes).radians()).to_variant(),
            Self::Vector(parts) => vector(*parts, |part| narrow_part(Fx::read(&bytes[part * 8..]))),
            Self::ShortVector(parts) => vector(*parts, |part| i32::read(&bytes[part * 4..])),
            Self::Text(_, is_name) => {
                let text = String::from_utf8_lossy(&bytes[4..][..u32::read(bytes) as usize]);
                if *is_name {
                    StringName::from(&*text).to_variant()
                } else {
                    GString::from(&*text).to_variant()
                }
            }
            Self::List { element, empty, .. } => {
                let array = empty.call("duplicate", &[]);
                for index in 0..u32::read(bytes) as usize {
                    let start = self.alignment() + index * element.size();
                    array.call("append", &[element.decode(&bytes[start..])]);
                }
                array
            }
            Self::Class(layout) => {
                let mut object = layout.instantiate();
                layout.load(bytes, &mut object);
                object.to_variant()
            }
        }
    }

    /// Writes `value` at the start of `bytes`. An error is the rest of a sentence about the variable.
    fn encode(&self, value: &Variant, bytes: &mut [u8]) -> Result<(), String> {
        let misfit = || format!("cannot hold the {} {value}", type_name(value.get_type()));
        let within = |length: usize, capacity: usize, unit| match length <= capacity {
            true => Ok(length as u32),
            false => Err(format!("holds {length} {unit}, and its CAPACITY is {capacity}")),
        };
        match self {
            Self::Bool | Self::Press => value.try_to::<bool>().map_err(|_| misfit())?.write(bytes),
            Self::Int => value.try_to::<i64>().map_err(|_| misfit())?.write(bytes),
            Self::Angle => {
                Angle::from_radians(widen(value.try_to::<i64>().map_err(|_| misfit())?))
                    .write(bytes);
            }
            Self::Vector(count) | Self::ShortVector(count) => {
                let parts = parts_of(*count, value).ok_or_else(misfit)?;
                for (index, &part) in parts[..*count].iter().enumerate() {
                    match self {
                        Self::Vector(_) => widen(part).write(&mut bytes[index * 8..]),
                        _ => part.write(&mut bytes[index * 4..]),
                    }
                }
            }
            Self::Digest => {
                let mut hasher = xxhash_rust::xxh3::Xxh3::new();
                hasher.write(godot::global::var_to_bytes(value).as_slice());
                hasher.finish().write(bytes);
            }
            Self::Text(capacity, _) => {
                let is_text = [VariantType::STRING, VariantType::STRING_NAME];
                let text = is_text.contains(&value.get_type()).then(|| value.to_string());
                let text = text.ok_or_else(misfit)?;
                within(text.len(), *capacity, "bytes")?.write(bytes);
                bytes[4..][..text.len()].copy_from_slice(text.as_bytes());
            }
            Self::List { element, capacity, .. } => {
                let array: AnyArray = value.try_to().map_err(|_| misfit())?;
                within(array.len(), *capacity, "elements")?.write(bytes);
                for (index, item) in array.iter_shared().enumerate() {
                    element
                        .encode(&item, &mut bytes[self.alignment() + index * element.size()..])?;
                }
            }
            Self::Class(layout) => {
                (class_of(value) == layout.class).then_some(()).ok_or_else(misfit)?;
                let stored = layout.store(&value.to::<Gd<Object>>(), bytes);
                stored.map_err(|cause| format!("is not valid: {cause}"))?;
            }
        }
        Ok(())
    }
}

fn class_of(value: &Variant) -> Option<Gd<Script>> {
    value.try_to::<Gd<Object>>().ok()?.get_script()
}

fn vector(parts: usize, part: impl Fn(usize) -> i32) -> Variant {
    match parts {
        2 => Vector2i::from_array(std::array::from_fn(part)).to_variant(),
        3 => Vector3i::from_array(std::array::from_fn(part)).to_variant(),
        _ => Vector4i::from_array(std::array::from_fn(part)).to_variant(),
    }
}

fn parts_of(count: usize, value: &Variant) -> Option<[i32; 4]> {
    match count {
        2 => value.try_to().ok().map(|Vector2i { x, y }| [x, y, 0, 0]),
        3 => value.try_to().ok().map(|Vector3i { x, y, z }| [x, y, z, 0]),
        _ => value.try_to().ok().map(|vector: Vector4i| vector.to_array()),
    }
}

fn refusal(path: &str, kind: VariantType) -> String {
    let cure = match kind {
        VariantType::FLOAT => "floats differ between machines: use a fixed-point int",
        VariantType::VECTOR2 => "floats differ between machines: use a fixed-point Vector2i",
        VariantType::VECTOR3 => "floats differ between machines: use a fixed-point Vector3i",
        VariantType::QUATERNION | VariantType::BASIS | VariantType::TRANSFORM3D => {
            "floats differ between machines: use a Vector3i, and a Vector4i for a rotation"
        }
        VariantType::NIL | VariantType::OBJECT => {
            return format!(
                "`{path}` needs a type, as in `Array[int]`, or a value, as in `Aim.new()`. To \
                 refer to an object, keep its id in an int"
            );
        }
        _ => "only bools, ints, int vectors, strings, typed arrays and classes can roll back",
    };
    format!("`{path}` holds a {}, and {cure}", type_name(kind))
}
