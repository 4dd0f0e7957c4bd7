//! One call: the memory that its arguments point to, and the rules that hold for every function.

use std::ffi::{CStr, c_void};
use std::mem::MaybeUninit;
use std::ptr::null_mut;

use super::arguments::Argument;
use super::caller::{Caller, Handle};
use super::header::*;

/// Fills outputs before a call.
const UNWRITTEN: u8 = 0xa5;
/// The size of every struct that the starting game has.
pub(super) const STRUCT_BYTES: u32 = 8;

/// Takes a new handle from the place where a call has put it.
type Adopt = unsafe fn(&Caller, *mut u8);

pub(super) struct Call<'c, 'a> {
    pub(super) caller: &'c Caller<'a>,
    blocks: Vec<*mut [MaybeUninit<u8>]>,
    outputs: Vec<*const [u8]>,
    made: Option<(*mut u8, Adopt)>,
}

impl<'c, 'a> Call<'c, 'a> {
    pub(super) fn new(caller: &'c Caller<'a>) -> Self {
        Self { caller, blocks: Vec::new(), outputs: Vec::new(), made: None }
    }

    pub(super) fn below(&self, bound: usize) -> usize {
        self.caller.below(bound)
    }

    pub(super) fn any<T: Argument>(&mut self) -> T {
        T::draw(self)
    }

    /// Memory that lasts for the call, and ends where its allocation does. It may be unaligned, and
    /// at times it is null.
    pub(super) fn block(&mut self, length: usize, fill: u8) -> *mut u8 {
        let choice = self.below(64);
        if choice == 63 {
            return null_mut();
        }
        let skew = choice % 2;
        let block = Box::into_raw(vec![MaybeUninit::new(fill); skew + length].into_boxed_slice());
        self.blocks.push(block);
        unsafe { block.cast::<u8>().add(skew) }
    }

    /// Has `spare` zeros after the copy.
    pub(super) fn copy_with_spare<T>(&mut self, items: &[T], spare: usize) -> *mut T {
        let (length, block) = (size_of_val(items), self.block(size_of_val(items) + spare, 0));
        if !block.is_null() {
            unsafe { block.copy_from(items.as_ptr().cast(), length) };
        }
        block.cast()
    }

    pub(super) fn copy<T>(&mut self, items: &[T]) -> *const T {
        self.copy_with_spare(items, 0)
    }

    /// A place that a failure must leave alone.
    pub(super) fn output<T>(&mut self, length: usize) -> *mut T {
        let block = self.block(length, UNWRITTEN);
        if !block.is_null() {
            self.outputs.push(std::ptr::slice_from_raw_parts(block, length));
        }
        block.cast()
    }

    pub(super) fn new_handle<H: Handle>(&mut self) -> *mut *mut H {
        let place = self.output::<*mut H>(size_of::<*mut H>());
        let adopt: Adopt =
            |caller, at| caller.adopt(unsafe { at.cast::<*mut H>().read_unaligned() });
        self.made = Some((place.cast(), adopt));
        place
    }

    pub(super) fn array<T: Argument>(&mut self) -> (*const T, u32) {
        let items: Vec<T> = (0..self.below(10)).map(|_| self.any()).collect();
        (self.copy(&items), items.len() as u32)
    }

    pub(super) fn buffer<T, N: From<u16>>(&mut self) -> (*mut T, N) {
        let capacity = self.caller.pick(&[16, 0, 1, 3, 1200]);
        let capacity = capacity.min(u16::MAX / size_of::<T>() as u16);
        (self.output(usize::from(capacity) * size_of::<T>()), capacity.into())
    }

    pub(super) fn struct_size(&self) -> u32 {
        if self.below(8) < 7 { STRUCT_BYTES } else { self.below(20) as u32 }
    }

    /// One of the game's structs, to read.
    pub(super) fn value(&mut self) -> (*const c_void, u32) {
        let size = self.struct_size();
        let bytes: Vec<u8> = (0..size).map(|_| self.any()).collect();
        (self.copy(&bytes).cast(), size)
    }

    /// One of the game's structs, to write.
    pub(super) fn place(&mut self) -> (*mut c_void, u32) {
        let size = self.struct_size();
        (self.output(size as usize), size)
    }

    /// A struct that may grow, to write, at its size in this header or in another.
    pub(super) fn sized<T>(&mut self) -> (*mut T, u32) {
        let size = size_of::<T>().saturating_add_signed(self.caller.pick(&[0, 8, -8, 1]));
        (self.output(size), size as u32)
    }

    /// The last file that was saved, perhaps cut short.
    pub(super) fn file(&mut self) -> (*const u8, u64) {
        let file = self.caller.file.borrow().clone();
        let length = if self.below(8) < 7 { file.len() } else { self.below(file.len()) };
        (self.copy(&file[..length]), length as u64)
    }

    pub(super) fn case(&mut self) -> (*const u8, u64) {
        let (bytes, length) = self.array();
        (bytes, length.into())
    }

    pub(super) fn few(&mut self) -> u32 {
        self.below(8) as u32
    }

    /// Mostly a frame later than before.
    pub(super) fn now_us(&mut self) -> u64 {
        let before = self.caller.now_us.get();
        self.caller.now_us.set(match self.below(32) {
            29 => before.saturating_add(6_000_000),
            30 => before / 2,
            31 => self.any(),
            frames => before.saturating_add(8000 * (frames as u64 % 4 + 1)),
        });
        self.caller.now_us.get()
    }

    /// Makes a call that can fail, given its last argument.
    pub(super) unsafe fn check(
        &mut self,
        name: &str,
        function: &mut dyn FnMut(*mut LksError) -> LksStatus,
    ) {
        let error = self.block(size_of::<LksError>(), UNWRITTEN).cast::<LksError>();
        let status = function(error);
        assert!(status != LKS_PANIC && status != LKS_POISONED, "{name} met a fault");
        if status == LKS_OK {
            return self.made.take().into_iter().for_each(|(at, adopt)| adopt(self.caller, at));
        }
        if !error.is_null() {
            let error = error.read_unaligned();
            let bytes = &*(&raw const error.message).cast::<[u8; 1020]>();
            let message = CStr::from_bytes_until_nul(bytes).unwrap().to_str().unwrap();
            assert!(error.status == status && !message.is_empty(), "{name} gave no cause");
        }
        // The count that is needed is the last output.
        let kept = self.outputs.len() - usize::from(status == LKS_SHORT_BUFFER);
        for output in self.outputs.drain(..kept).map(|output| &*output) {
            assert!(output == vec![UNWRITTEN; output.len()], "{name} failed and wrote an output");
        }
    }
}

impl Drop for Call<'_, '_> {
    fn drop(&mut self) {
        self.blocks.drain(..).for_each(|block| drop(unsafe { Box::from_raw(block) }));
    }
}
