//! Tables with collections, and the functions that change one.

use std::ffi::c_void;
use std::mem::zeroed;
use std::ptr::null_mut;

use super::call::Call;
use super::header::*;
use super::table::Function;

pub(super) const COLLECTIONS: &[Function] = &[change_collections];

const SIZE: u32 = 72;

/// A list of two texts, a map of three pairs of bytes, a set of four bytes, text and an optional byte.
/// Each row is a kind, an offset, a size and a count.
const ROWS: [[u32; 4]; 10] = [
    [LKS_TYPE_LIST, 0, 20, 2],
    [LKS_TYPE_TEXT, 4, 8, 3],
    [LKS_TYPE_MAP, 20, 12, 3],
    [LKS_TYPE_I8, 24, 1, 0],
    [LKS_TYPE_U8, 27, 1, 0],
    [LKS_TYPE_SET, 32, 8, 4],
    [LKS_TYPE_BOOL, 36, 1, 0],
    [LKS_TYPE_TEXT, 40, 24, 19],
    [LKS_TYPE_OPTIONAL, 64, 8, 1],
    [LKS_TYPE_U8, 68, 1, 0],
];

/// Makes a schema from rows that are mostly right, and a struct that is mostly empty, and changes it.
unsafe fn change_collections(call: &mut Call) {
    let (mut rows, names) = (ROWS, c"abcdefghij".as_ptr());
    if call.below(4) == 0 {
        rows[call.below(ROWS.len())][call.below(4)] = call.any();
    }
    let row = |(index, [kind, offset, size, count]): (usize, [u32; 4])| LksField {
        name: names.add(index),
        kind,
        offset,
        size,
        count,
        ..zeroed()
    };
    let (rows, mut schema): (Vec<_>, _) =
        (rows.into_iter().enumerate().map(row).collect(), null_mut());
    let made =
        lks_schema_new(names, SIZE, rows.as_ptr(), ROWS.len() as u32, &mut schema, null_mut());
    assert!(made != LKS_PANIC);
    let whole = call.block(SIZE as usize, 0);
    for _ in 0..if whole.is_null() { 0 } else { call.below(12) } {
        if call.below(8) == 0 {
            *whole.add(call.below(SIZE as usize)) = call.any();
        }
        change_one(call, schema, whole.cast());
    }
    lks_schema_free(schema);
}

unsafe fn change_one(call: &mut Call, schema: *const LksSchema, whole: *mut c_void) {
    let member = whole.byte_add(call.caller.pick(&[0, 20, 32, 40, 4, 12, 64, 1])).cast_const();
    let argument = |call: &mut Call| match call.below(4) {
        // From inside the struct, where a change may move it.
        0 => (whole.byte_add(call.below(60)).cast_const(), call.below(4) as u32),
        1 => (call.copy("aé漢😀 and more than fits".as_bytes()).cast(), call.below(30) as u32),
        _ => {
            let byte: u8 = call.any();
            (call.copy(&[byte]).cast(), 1)
        }
    };
    let ((key, key_size), (value, value_size)) = (argument(call), argument(call));
    let (index, function) = (call.below(5) as u32, call.below(8));
    let (mut packed, mut length) = ([0; 128], 0);
    call.check("a function on a collection", &mut |error| match function {
        0 => lks_list_push(schema, whole, SIZE, member, key, key_size, error),
        1 => lks_list_insert(schema, whole, SIZE, member, index, key, key_size, error),
        2 => lks_map_insert(
            schema,
            whole,
            SIZE,
            member,
            key,
            key_size,
            value,
            value_size * (index % 2),
            error,
        ),
        3 => lks_map_find(schema, whole, SIZE, member, key, key_size, &mut length, error),
        4 => lks_collection_remove(schema, whole, SIZE, member, index, error),
        5 => lks_text_set(schema, whole, SIZE, member, key, key_size, index % 2, error),
        6 => lks_collection_name(member, packed.as_mut_ptr().cast(), 128, &mut length, error),
        _ => {
            let status =
                lks_schema_pack(schema, whole, SIZE, packed.as_mut_ptr(), 128, &mut length, error);
            if status == LKS_OK {
                let unpacked =
                    lks_schema_unpack(schema, packed.as_ptr(), length, whole, SIZE, error);
                assert_eq!(unpacked, LKS_OK, "what was packed does not unpack");
            }
            status
        }
    });
}
