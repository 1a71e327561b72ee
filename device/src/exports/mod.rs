//! The C functions. Each converts its pointers, makes one call, and maps errors to `errno`.

#![allow(unsafe_code)]
#![allow(
    clippy::missing_safety_doc,
    reason = "the C standard states what each function requires"
)]

/// Defines safe C functions whose body is one expression.
macro_rules! export {
    ($($name:ident $parameters:tt $(-> $result:ty)? = $body:expr;)*) => {$(
        #[cfg_attr(gpu, unsafe(no_mangle))]
        pub extern "C" fn $name $parameters $(-> $result)? { $body }
    )*};
}

pub mod arithmetic;
#[cfg(gpu)]
pub mod atomic;
pub mod calendar;
pub mod clock;
pub mod ctype;
pub mod cxx;
pub mod descriptor;
pub mod dprintf;
pub mod environment;
pub mod errno;
pub mod exit;
pub mod file;
pub mod getopt;
pub mod grid;
pub mod heap;
pub mod host_call;
pub mod host_streams;
pub mod input;
#[cfg(gpu)]
pub mod jump;
pub mod langinfo;
pub mod locale;
pub mod math;
pub mod memory;
pub mod memory_stream;
pub mod multibyte;
pub mod new;
pub mod number;
pub mod os;
pub mod path;
pub mod printf;
#[cfg(gpu)]
pub mod pthread;
pub mod rand48;
pub mod random;
pub mod scanf;
pub mod search;
#[cfg(gpu)]
pub mod signal;
pub mod sort;
pub mod sprintf;
mod status;
pub mod stdbit;
pub mod stream;
pub mod string;
#[cfg(gpu)]
pub mod threads;
pub mod unlocked;
pub mod wctype;
pub mod wide;
pub mod wide_stream;
