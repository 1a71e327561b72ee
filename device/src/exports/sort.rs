//! `qsort` and `bsearch`.

use core::cmp::Ordering;
use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::ptr::null_mut;

use crate::sort::sort;

pub(super) type Compare = unsafe extern "C" fn(*const c_void, *const c_void) -> i32;
type CompareWith = unsafe extern "C" fn(*const c_void, *const c_void, *mut c_void) -> i32;

/// # Safety
/// Both are `size` bytes, which is a number of aligned `T`s.
#[inline(always)]
unsafe fn swap_as<T: Copy>(left: *mut c_void, right: *mut c_void, size: usize) {
    let (left, right) = (
        left.cast::<MaybeUninit<T>>(),
        right.cast::<MaybeUninit<T>>(),
    );
    for at in 0..size / size_of::<T>() {
        // SAFETY: the caller's promise.
        unsafe { (*left.add(at), *right.add(at)) = (*right.add(at), *left.add(at)) };
    }
}

/// Inlined, so that a known comparator and size become part of the loop.
#[inline(always)]
unsafe fn sort_array(
    base: *mut c_void,
    len: usize,
    size: usize,
    compare: impl Fn(*const c_void, *const c_void) -> i32,
) {
    let element = |index: usize| base.wrapping_byte_add(index * size);
    // SAFETY: `sort` names only elements of the array, and the match finds their alignment.
    let swap = |left, right| unsafe {
        match (base.addr() | size).trailing_zeros() {
            3.. => swap_as::<u64>(element(left), element(right), size),
            2 => swap_as::<u32>(element(left), element(right), size),
            _ => swap_as::<u8>(element(left), element(right), size),
        }
    };
    sort(
        len,
        |left, right| compare(element(left), element(right)) > 0,
        swap,
    );
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn qsort(base: *mut c_void, len: usize, size: usize, compare: Compare) {
    // SAFETY: C's contract.
    unsafe { sort_array(base, len, size, |left, right| compare(left, right)) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn qsort_r(
    base: *mut c_void,
    len: usize,
    size: usize,
    compare: CompareWith,
    context: *mut c_void,
) {
    // SAFETY: C's contract.
    unsafe { sort_array(base, len, size, |left, right| compare(left, right, context)) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn bsearch(
    key: *const c_void,
    base: *const c_void,
    len: usize,
    size: usize,
    compare: Compare,
) -> *mut c_void {
    let (mut low, mut high) = (0, len);
    while low < high {
        let middle = low.midpoint(high);
        let element = base.wrapping_byte_add(middle * size);
        // SAFETY: C's contract.
        match unsafe { compare(key, element) }.cmp(&0) {
            Ordering::Less => high = middle,
            Ordering::Greater => low = middle + 1,
            Ordering::Equal => return element.cast_mut(),
        }
    }
    null_mut()
}
