//! The C functions. Each converts its pointers, makes one call, and maps errors to `errno`.

#![allow(unsafe_code)]
#![allow(
    clippy::missing_safety_doc,
    reason = "the C standard states what each function requires"
)]

pub mod errno;
pub mod exit;
pub mod math;
pub mod printf;
pub mod stream;
