//! C++'s `operator new` and `operator delete`.
//!
//! Each is weak, because a program may replace it, and each calls the form that the standard says
//! it calls, so that replacing the two basic ones is enough. There are no exceptions: where `new`
//! would throw, it ends the program. So the `nothrow` forms go straight to the heap.

use super::heap::{aligned_alloc, free, malloc};

/// A reference to `std::nothrow`.
type NoThrow = *const u8;

#[cfg(gpu)]
#[unsafe(export_name = "_ZSt7nothrow")]
#[linkage = "weak"]
static NOTHROW: u8 = 0;

#[inline]
fn or_abort(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        crate::exit::abort();
    }
    block
}

/// Defines operators under their mangled names.
macro_rules! operators {
    ($($symbol:literal fn $name:ident($($parameter:tt)*) $(-> $result:ty)? $body:block)*) => {$(
        #[cfg_attr(gpu, unsafe(export_name = $symbol), linkage = "weak")]
        #[allow(unused_unsafe)]
        pub unsafe extern "C" fn $name($($parameter)*) $(-> $result)? {
            // SAFETY: C++ requires of each operator what the one that it calls requires.
            unsafe { $body }
        }
    )*};
}

operators! {
    "_Znwm" fn new(bytes: usize) -> *mut u8 {
        or_abort(malloc(bytes))
    }
    "_ZnwmSt11align_val_t" fn new_aligned(bytes: usize, alignment: usize) -> *mut u8 {
        or_abort(aligned_alloc(alignment, bytes))
    }
    "_ZnwmRKSt9nothrow_t" fn new_nothrow(bytes: usize, _: NoThrow) -> *mut u8 {
        malloc(bytes)
    }
    "_ZnwmSt11align_val_tRKSt9nothrow_t"
    fn new_aligned_nothrow(bytes: usize, alignment: usize, _: NoThrow) -> *mut u8 {
        aligned_alloc(alignment, bytes)
    }

    "_Znam" fn new_array(bytes: usize) -> *mut u8 {
        new(bytes)
    }
    "_ZnamSt11align_val_t" fn new_array_aligned(bytes: usize, alignment: usize) -> *mut u8 {
        new_aligned(bytes, alignment)
    }
    "_ZnamRKSt9nothrow_t" fn new_array_nothrow(bytes: usize, _: NoThrow) -> *mut u8 {
        malloc(bytes)
    }
    "_ZnamSt11align_val_tRKSt9nothrow_t"
    fn new_array_aligned_nothrow(bytes: usize, alignment: usize, _: NoThrow) -> *mut u8 {
        aligned_alloc(alignment, bytes)
    }

    "_ZdlPv" fn delete(block: *mut u8) {
        free(block)
    }
    "_ZdlPvm" fn delete_sized(block: *mut u8, _bytes: usize) {
        delete(block)
    }
    "_ZdlPvRKSt9nothrow_t" fn delete_nothrow(block: *mut u8, _: NoThrow) {
        delete(block)
    }
    "_ZdlPvSt11align_val_t" fn delete_aligned(block: *mut u8, _alignment: usize) {
        free(block)
    }
    "_ZdlPvmSt11align_val_t"
    fn delete_sized_aligned(block: *mut u8, _bytes: usize, alignment: usize) {
        delete_aligned(block, alignment)
    }
    "_ZdlPvSt11align_val_tRKSt9nothrow_t"
    fn delete_aligned_nothrow(block: *mut u8, alignment: usize, _: NoThrow) {
        delete_aligned(block, alignment)
    }

    "_ZdaPv" fn delete_array(block: *mut u8) {
        delete(block)
    }
    "_ZdaPvm" fn delete_array_sized(block: *mut u8, _bytes: usize) {
        delete_array(block)
    }
    "_ZdaPvRKSt9nothrow_t" fn delete_array_nothrow(block: *mut u8, _: NoThrow) {
        delete_array(block)
    }
    "_ZdaPvSt11align_val_t" fn delete_array_aligned(block: *mut u8, alignment: usize) {
        delete_aligned(block, alignment)
    }
    "_ZdaPvmSt11align_val_t"
    fn delete_array_sized_aligned(block: *mut u8, _bytes: usize, alignment: usize) {
        delete_array_aligned(block, alignment)
    }
    "_ZdaPvSt11align_val_tRKSt9nothrow_t"
    fn delete_array_aligned_nothrow(block: *mut u8, alignment: usize, _: NoThrow) {
        delete_array_aligned(block, alignment)
    }
}
