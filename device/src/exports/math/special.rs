//! The special functions, and the forms of `lgamma` that set `signgam`.

use core::ffi::c_int;

use crate::math;
use crate::thread_state::thread_variable;

thread_variable!(signgam as "signgam": c_int = 0);

macro_rules! parameter {
    (n) => {
        c_int
    };
    (x) => {
        F
    };
}

macro_rules! special {
    ($($name:ident($($x:ident),*))*) => {
        each_precision! {
            $($name($($x: parameter!($x)),*) -> F = math::$name($($x),*);)*
            // The linker gives these to a program that uses `signgam`.
            __gpuc_lgamma_with_sign(x: F) -> F = keep_sign(math::lgamma_r(x));
        }
    };
}

gpuc_math_table::each_special!(special);

#[inline(always)]
fn keep_sign<F>((value, sign): (F, c_int)) -> F {
    // SAFETY: it is the calling thread's own variable.
    unsafe { signgam().write(sign) };
    value
}
