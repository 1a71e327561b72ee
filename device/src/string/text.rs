//! NUL-terminated strings of bytes or of wide characters.

#![allow(unsafe_code)]

use core::ffi::CStr;
use core::marker::PhantomData;
use core::ptr::{self, NonNull};
use core::slice;

use super::copy::{copy_forward, fill};
use super::scan;
use super::search::find;

/// A `char`, as `u8`, or a `wchar_t`, as `i32`.
pub trait Unit: Copy + Default + Ord + From<u8> + Into<i64> + 'static {
    const NUL: Self;

    /// The byte's value, or the character's number.
    #[inline]
    fn symbol(self) -> u32 {
        Into::<i64>::into(self) as u32
    }

    /// The index of the first NUL, or `limit`.
    ///
    /// # Safety
    /// The units up to that index are readable.
    #[inline]
    unsafe fn length(start: *const Self, limit: usize) -> usize {
        // SAFETY: the caller's promise.
        unsafe { Bounded::new(start, limit) }.count()
    }
}

impl Unit for u8 {
    const NUL: Self = 0;

    #[inline]
    unsafe fn length(start: *const Self, limit: usize) -> usize {
        // SAFETY: the caller's promise.
        unsafe { scan::position(start, 0, false, limit) }
    }
}

impl Unit for i32 {
    const NUL: Self = 0;
}

/// A pointer to a NUL-terminated string. An export that takes one needs no `unsafe` of its own.
///
/// As an iterator it gives the units before the NUL, and then stays on the NUL.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Str<'a, U = u8>(NonNull<U>, PhantomData<&'a U>);

impl<'a> From<&'a CStr> for Str<'a> {
    #[inline]
    fn from(text: &'a CStr) -> Self {
        Self(NonNull::from(text).cast(), PhantomData)
    }
}

impl<'a, U: Unit> Str<'a, U> {
    /// # Safety
    /// `start` points to a NUL-terminated string that stays unchanged while this is in use.
    #[inline]
    pub unsafe fn new(start: *const U) -> Self {
        // SAFETY: a string's address is not null.
        Self(
            unsafe { NonNull::new_unchecked(start.cast_mut()) },
            PhantomData,
        )
    }

    /// The address, in the form that C's search functions return it.
    #[inline]
    pub fn pointer(self) -> *mut U {
        self.0.as_ptr()
    }

    /// The first unit, which may be the NUL.
    #[inline]
    pub fn first(self) -> U {
        // SAFETY: even an empty string has its NUL.
        unsafe { self.0.read() }
    }

    /// The units before the NUL.
    #[inline]
    pub fn units(self) -> &'a [U] {
        self.bounded(usize::MAX).units()
    }

    #[inline]
    pub fn bounded(self, limit: usize) -> Bounded<'a, U> {
        // SAFETY: the string has its NUL.
        unsafe { Bounded::new(self.pointer(), limit) }
    }

    /// What is left from the first unit that `stop` accepts, or from the NUL.
    #[inline]
    pub fn rest_from(mut self, stop: impl Fn(U) -> bool) -> Self {
        while self.first() != U::NUL && !stop(self.first()) {
            self.next();
        }
        self
    }

    #[inline]
    pub fn has(mut self, unit: U) -> bool {
        self.any(|own| own == unit)
    }

    /// The length of the first run of units that are (or are not) in `set`.
    #[inline]
    pub fn span(self, set: Str<U>, inside: bool) -> usize {
        self.take_while(|&unit| set.has(unit) == inside).count()
    }

    /// The address, or null at the NUL.
    #[inline]
    pub fn unless_empty(self) -> *mut U {
        if self.first() == U::NUL {
            ptr::null_mut()
        } else {
            self.pointer()
        }
    }

    /// The address of the last `wanted`, which may be the NUL, or null.
    #[inline]
    pub fn last_of(mut self, wanted: U) -> *mut U {
        let mut last = ptr::null_mut();
        loop {
            if self.first() == wanted {
                last = self.pointer();
            }
            if self.next().is_none() {
                return last;
            }
        }
    }

    /// The address of the first `needle`, comparing units after `fold`, or null.
    #[inline]
    pub fn search(self, needle: Str<U>, fold: impl Fn(U) -> U) -> *mut U {
        const LOOK_AHEAD: usize = 64;
        let (start, mut known) = (self.pointer(), 0);
        // SAFETY: the first `known` units are before the NUL, so a string starts after them.
        let haystack = |len: usize| unsafe {
            if len > known {
                known += U::length(start.add(known), len - known + LOOK_AHEAD);
            }
            slice::from_raw_parts(start, known)
        };
        find(haystack, needle.units(), fold).map_or(ptr::null_mut(), |at| start.wrapping_add(at))
    }
}

impl<U: Unit> Iterator for Str<'_, U> {
    type Item = U;

    #[inline]
    fn next(&mut self) -> Option<U> {
        let unit = Some(self.first()).filter(|&unit| unit != U::NUL)?;
        // SAFETY: a unit that is not the NUL has another after it.
        self.0 = unsafe { self.0.add(1) };
        Some(unit)
    }
}

/// A string that ends at its NUL or at a limit, as the `strn` functions take it.
#[derive(Clone, Copy)]
pub struct Bounded<'a, U>(*const U, usize, PhantomData<&'a U>);

impl<'a, U: Unit> Bounded<'a, U> {
    /// # Safety
    /// The units up to the first NUL or the limit are readable.
    #[inline]
    pub unsafe fn new(start: *const U, limit: usize) -> Self {
        Self(start, limit, PhantomData)
    }

    #[inline]
    pub fn units(self) -> &'a [U] {
        if self.1 == 0 {
            return &[];
        }
        // SAFETY: the promise made to `new`.
        unsafe { slice::from_raw_parts(self.0, U::length(self.0, self.1)) }
    }
}

impl<U: Unit> Iterator for Bounded<'_, U> {
    type Item = U;

    #[inline]
    fn next(&mut self) -> Option<U> {
        self.1 = self.1.checked_sub(1)?;
        // SAFETY: this is before the limit, and no NUL has been passed.
        let unit = Some(unsafe { self.0.read() }).filter(|&unit| unit != U::NUL)?;
        self.0 = self.0.wrapping_add(1);
        Some(unit)
    }
}

/// The difference of the first units that differ, where a string's end counts as a NUL.
#[inline]
pub fn difference<U: Unit>(
    mut left: impl Iterator<Item = U>,
    mut right: impl Iterator<Item = U>,
) -> i64 {
    loop {
        let (left, right) = (
            left.next().unwrap_or(U::NUL),
            right.next().unwrap_or(U::NUL),
        );
        if left != right || left == U::NUL {
            return left.into() - right.into();
        }
    }
}

/// Writes `units` and a NUL, and returns the address of the NUL.
///
/// # Safety
/// `to` has room for both, and does not overlap `units`.
#[inline]
pub unsafe fn put<U: Unit>(to: *mut U, units: &[U]) -> *mut U {
    // SAFETY: the caller's promise.
    unsafe {
        copy_forward(to.cast(), units.as_ptr().cast(), size_of_val(units));
        to.add(units.len()).write(U::NUL);
        to.add(units.len())
    }
}

/// `stpncpy`.
///
/// # Safety
/// `to` has room for `len` units, and `from` is readable up to its NUL or `len`.
#[inline]
pub unsafe fn copy_padded<U: Unit>(to: *mut U, from: *const U, len: usize) -> *mut U {
    // SAFETY: the caller's promise.
    unsafe {
        let units = Bounded::new(from, len).units();
        let end = to.add(units.len());
        copy_forward(to.cast(), from.cast(), size_of_val(units));
        fill(end.cast(), 0, (len - units.len()) * size_of::<U>());
        end
    }
}

/// A terminated copy on the heap, or null.
#[inline]
pub fn duplicate<U: Unit>(units: &[U]) -> *mut U {
    let copy = crate::allocator::malloc(size_of_val(units) + size_of::<U>()).cast::<U>();
    if !copy.is_null() {
        // SAFETY: the block is new, and as large as the units and their NUL.
        unsafe { put(copy, units) };
    }
    copy
}
