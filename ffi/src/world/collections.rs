//! Collections
//!
//! STATE, CONFIG, events, commands and signals may hold lists, text, maps, sets and optional values,
//! which nest. Declare them with the macros at the end of this chapter. Each is a plain struct that
//! starts with its length, and all zeros is empty.
//!
//! ```c
//! typedef struct Bag { LKS_TEXT(24) owner; LKS_LIST(LksObjectId, 16) items; } Bag;
//! LksField fields[] = {
//!     LKS_TEXT_FIELD(Bag, owner),
//!     LKS_LIST_FIELD(Bag, items), LKS_FIELD(Bag, items.items[0], LKS_TYPE_OBJECT),
//! };
//! status = lks_list_push(LKS_MEMBER(bag_schema, bag, items), &id, sizeof id, NULL);
//! ```
//!
//! You may read and write the members directly. After each callback the library zeroes what lies
//! past each length, and sorts the keys of maps and sets. It fails the callback, and names the field,
//! if a length is past its capacity, text is not UTF-8 or a key is there twice.
//!
//! The functions find `member` in `whole`, a struct of `size` bytes, through its schema. They take
//! an element, a key or a value that is text as its bytes and their count, with no terminator. With
//! no room they give `LKS_LIMIT_REACHED`, name the field, and change nothing. A simulation callback
//! that returns their status is reported with their message.

use std::borrow::Cow;
use std::ffi::{c_char, c_void};

use lockstride::world::{Collection, CollectionKind, FieldType, Schema};

use crate::boundary::calling::LksBool;
use crate::boundary::context::with_current;
use crate::boundary::status::{LKS_INVALID_ARGUMENT, LKS_LIMIT_REACHED, LksError, LksStatus};
use crate::boundary::{Buffer, Failure, Out, Result, array, bytes_mut, guard, not_found};
use crate::world::schema::{LksSchema, check_struct_size, read_schema};

/// One collection of a caller's struct.
struct Member {
    schema: Schema,
    whole: *const u8,
    offset: usize,
    layout: Collection,
}

impl Member {
    unsafe fn find(
        schema: *const LksSchema,
        whole: *const c_void,
        size: u32,
        member: *const c_void,
        kinds: &[CollectionKind],
    ) -> Result<Self> {
        let (schema, whole) = (read_schema(schema, "schema")?, whole.cast::<u8>());
        check_struct_size(size, schema.size(), "whole")?;
        let offset = member.addr().wrapping_sub(whole.addr());
        let layout = schema.collection_at(&array(whole, size, "whole")?, offset).cloned();
        let layout = layout.filter(|it| kinds.contains(&it.kind())).ok_or_else(|| {
            let name = schema.name();
            Failure::invalid(format!(
                "`member` is no collection of this function's kind in `{name}`"
            ))
        })?;
        Ok(Self { schema, whole, offset, layout })
    }

    unsafe fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        array(self.whole.wrapping_add(self.offset), self.layout.size() as u32, "whole")
    }

    /// For a function that was given `whole` to change.
    #[allow(clippy::mut_from_ref, reason = "the bytes are the caller's")]
    unsafe fn bytes_mut(&self) -> &mut [u8] {
        bytes_mut(self.whole.wrapping_add(self.offset).cast_mut(), self.layout.size())
    }

    unsafe fn refuse(&self, status: LksStatus, cause: std::fmt::Arguments) -> Failure {
        let whole = array(self.whole, self.schema.size() as u32, "whole").unwrap_or_default();
        let path = self.schema.path_at(self.schema.name(), &whole, self.offset);
        Failure::new(status, format!("`{path}` {cause}"))
    }

    /// An argument, copied if changing the collection could move it.
    unsafe fn argument<'a>(
        &self,
        at: *const c_void,
        size: u32,
        name: &str,
    ) -> Result<Cow<'a, [u8]>> {
        let (bytes, start) = (array(at.cast::<u8>(), size, name)?, self.whole.addr() + self.offset);
        let overlaps = at.addr() < start + self.layout.size() && start < at.addr() + bytes.len();
        Ok(if overlaps { Cow::Owned(bytes.into_owned()) } else { bytes })
    }

    /// Refuses what cannot be an element of this type.
    unsafe fn check(&self, kind: &FieldType, element: &[u8], name: &str) -> Result {
        match kind.as_text() {
            Some(text) => self.check_text(text, element),
            None => check_struct_size(element.len() as u32, kind.size(), name),
        }
    }

    unsafe fn check_text(&self, layout: &Collection, text: &[u8]) -> Result {
        if text.len() > layout.capacity() {
            let cause =
                format_args!("has no room: its capacity is {} bytes of UTF-8", layout.capacity());
            return Err(self.refuse(LKS_LIMIT_REACHED, cause));
        }
        let refuse = |_| self.refuse(LKS_INVALID_ARGUMENT, format_args!("takes only UTF-8"));
        str::from_utf8(text).map(drop).map_err(refuse)
    }

    /// Puts one element, or a key and its value, at `index`: in a new place, or over what is there.
    unsafe fn put(&self, index: usize, is_new: bool, parts: &[(&[u8], &str)]) -> Result {
        for (kind, (part, name)) in self.layout.element_types().zip(parts) {
            self.check(kind, part, name)?;
        }
        let (length, capacity) = (self.layout.len(&self.bytes()?), self.layout.capacity());
        if index > length {
            return Err(self.no_such_index(index));
        }
        if is_new && length == capacity {
            let cause = format_args!("has no room: its capacity is {capacity}");
            return Err(self.refuse(LKS_LIMIT_REACHED, cause));
        }
        let bytes = self.bytes_mut();
        self.layout.splice(bytes, index..index + usize::from(!is_new), 1);
        let places = self.layout.element_types().zip(self.layout.element(index));
        for ((kind, place), (part, _)) in places.zip(parts) {
            match kind.as_text() {
                Some(text) => write_text(text, &mut bytes[place], part),
                None => bytes[place].copy_from_slice(part),
            }
        }
        Ok(())
    }

    unsafe fn search(&self, key: &[u8]) -> Result<std::result::Result<usize, usize>> {
        // Text that is too long to be a key is simply not there.
        if let Some(kind) = self.layout.element_types().next().filter(|it| it.as_text().is_none()) {
            self.check(kind, key, "key")?;
        }
        Ok(self.layout.search(&self.bytes()?, key))
    }

    unsafe fn no_such_index(&self, index: usize) -> Failure {
        self.refuse(LKS_INVALID_ARGUMENT, format_args!("is too short for index {index}"))
    }
}

fn write_text(layout: &Collection, bytes: &mut [u8], text: &[u8]) {
    bytes.fill(0);
    layout.splice(bytes, 0..0, text.len());
    layout.element(0).for_each(|first| bytes[first.start..][..text.len()].copy_from_slice(text));
}

/// `guard`, which also leaves a failure with the running callback, to explain its status.
unsafe fn guard_and_note(error: *mut LksError, body: impl FnOnce() -> Result) -> LksStatus {
    let note = |failure: &Failure| _ = with_current::<()>(|_| Err(failure.clone()));
    guard(error, || body().inspect_err(note))
}

const KEYED: [CollectionKind; 2] = [CollectionKind::Map, CollectionKind::Set];

/// Adds an item at the end of a list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_list_push(
    schema: *const LksSchema,
    whole: *mut c_void,
    size: u32,
    member: *const c_void,
    item: *const c_void,
    item_size: u32,
    error: *mut LksError,
) -> LksStatus {
    guard_and_note(error, || {
        let list = Member::find(schema, whole, size, member, &[CollectionKind::List])?;
        let end = list.layout.len(&list.bytes()?);
        list.put(end, true, &[(&list.argument(item, item_size, "item")?, "item")])
    })
}

/// Adds an item at `index`, and moves those after it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_list_insert(
    schema: *const LksSchema,
    whole: *mut c_void,
    size: u32,
    member: *const c_void,
    index: u32,
    item: *const c_void,
    item_size: u32,
    error: *mut LksError,
) -> LksStatus {
    guard_and_note(error, || {
        let list = Member::find(schema, whole, size, member, &[CollectionKind::List])?;
        list.put(index as usize, true, &[(&list.argument(item, item_size, "item")?, "item")])
    })
}

/// Sets the value of a key in a map, or adds a key to a set, which takes no value. Keys ascend:
/// numbers and ids by value, text by code point, and structs and lists part by part.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_map_insert(
    schema: *const LksSchema,
    whole: *mut c_void,
    size: u32,
    member: *const c_void,
    key: *const c_void,
    key_size: u32,
    value: *const c_void,
    value_size: u32,
    error: *mut LksError,
) -> LksStatus {
    guard_and_note(error, || {
        let map = Member::find(schema, whole, size, member, &KEYED)?;
        let key = map.argument(key, key_size, "key")?;
        let value = map.argument(value, value_size, "value")?;
        if map.layout.kind() == CollectionKind::Set && !value.is_empty() {
            return Err(map.refuse(LKS_INVALID_ARGUMENT, format_args!("is a set, with no values")));
        }
        let found = map.search(&key)?;
        let (Ok(index) | Err(index)) = found;
        map.put(index, found.is_err(), &[(&key, "key"), (&value, "value")])
    })
}

/// Gives the index of a key in a map or a set, or `LKS_NOT_FOUND`. `index` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_map_find(
    schema: *const LksSchema,
    whole: *const c_void,
    size: u32,
    member: *const c_void,
    key: *const c_void,
    key_size: u32,
    index: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard_and_note(error, || {
        let map = Member::find(schema, whole, size, member, &KEYED)?;
        let found = map.search(&map.argument(key, key_size, "key")?)?;
        Out::optional(index).set(found.map_err(|_| not_found!("there is no such key"))? as u32)
    })
}

/// Removes what a list, a map or a set has at `index`, and keeps the order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_collection_remove(
    schema: *const LksSchema,
    whole: *mut c_void,
    size: u32,
    member: *const c_void,
    index: u32,
    error: *mut LksError,
) -> LksStatus {
    guard_and_note(error, || {
        let kinds = [CollectionKind::List, CollectionKind::Map, CollectionKind::Set];
        let (found, index) = (Member::find(schema, whole, size, member, &kinds)?, index as usize);
        if index >= found.layout.len(&found.bytes()?) {
            return Err(found.no_such_index(index));
        }
        found.layout.splice(found.bytes_mut(), index..index + 1, 0);
        Ok(())
    })
}

/// Replaces text with `length` bytes of UTF-8. With `may_truncate`, it keeps as many whole
/// characters as fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_text_set(
    schema: *const LksSchema,
    whole: *mut c_void,
    size: u32,
    member: *const c_void,
    text: *const c_void,
    length: u32,
    may_truncate: LksBool,
    error: *mut LksError,
) -> LksStatus {
    guard_and_note(error, || {
        let found = Member::find(schema, whole, size, member, &[CollectionKind::Text])?;
        let text = found.argument(text, length, "text")?;
        let kept = match str::from_utf8(&text) {
            Ok(text) if may_truncate != 0 => text.floor_char_boundary(found.layout.capacity()),
            _ => text.len(),
        };
        found.check_text(&found.layout, &text[..kept])?;
        write_text(&found.layout, found.bytes_mut(), &text[..kept]);
        Ok(())
    })
}

/// In a simulation callback, writes the path of the collection at `member`, such as
/// `Bag.items[3].tags`, for a message of your own. The `length` counts the zero byte. It gives
/// `LKS_NOT_FOUND` unless the collection is in a STATE that the callback has been given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_collection_name(
    member: *const c_void,
    name: *mut c_char,
    capacity: u32,
    length: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let name = Buffer::new(name, capacity, length, "name")?;
        let path = with_current(|sim| Ok(sim.path_of_pointer(member.cast())))?;
        name.fill_text(&path.ok_or_else(|| not_found!("`member` is in no STATE of this callback"))?)
    })
}
