//! What a test image and its runner say to each other, in [`Test`](crate::message::Opcode::Test)
//! messages and in the parameters of [`KERNEL`]. [`gpuc_test_abi`] has the messages' format.

mod print;

pub use gpuc_test_abi::{
    ANSWER_CALL, Event, Fate, Field, Format, Kind, Question, Text, Trace, Update, separator,
};
pub use print::{print, print_plain, real_digits};

/// A test image's only kernel, since `ptxas` would compile all the tests again for each other one
/// that can reach their addresses. After the four parameters of every kernel it takes a function
/// that the image has declared, that function's argument, and a [`Step`] to take if there is no function.
pub const KERNEL: &str = "__gpuc_test";

/// What [`KERNEL`] does when it runs no test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
#[repr(u8)]
pub enum Step {
    /// These three stand for a program's kernels.
    Init = 0,
    Main = 1,
    Fini = 2,
    /// Takes its argument as the result of `RUN_ALL_TESTS`.
    Verdict = 3,
}
