//! The numbers and structs that tests in C, C++ and Rust share with the test runner.
//!
//! A thread sends an *item*, such as a failure or the declaration of a test, as a series of
//! messages, so that it needs no buffer. Each has a [`Field`] in the low byte of its detail, one
//! word, and *bytes*. Items of one thread can nest, because the code that builds a message can
//! itself fail a check.
//!
//! Users' objects hold these numbers, so none may change its meaning. `tests/c_header.rs` generates
//! `<gpuc/test_numbers.h>` from them. This is not a part of `gpuc-proto` because users compile it with
//! their Rust tests, which should need no crate from a registry.

#![no_std]

mod question;

use core::ffi::c_char;

pub use question::{ANSWER_CALL, Event, Fate, Question, Update};

/// Separates the parts of a [`Field::Heading`]. It is a macro because `concat!` takes no constant.
#[macro_export]
macro_rules! separator {
    () => {
        "\x1f"
    };
}

/// What a message adds to its item. Except in the first two, the detail's second byte is the
/// [`Format`] of the word and the bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "decode", derive(strum::FromRepr))]
#[repr(u8)]
pub enum Field {
    /// Starts an item of the [`Kind`] in the detail's second byte, with its line and file.
    Open = 0,
    Close = 1,
    /// Says which item this is, in parts.
    Heading = 2,
    /// Starts the next operand.
    Operand = 3,
    /// Continues the last operand.
    More = 4,
    /// Continues what the user has written with `<<`.
    Note = 5,
    /// A `SCOPED_TRACE`: its line, and its file.
    Trace = 6,
    /// The message of the last trace.
    TraceNote = 7,
    /// The next number, which is the word.
    Number = 8,
}

/// What an item is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "decode", derive(strum::FromRepr))]
#[repr(u8)]
pub enum Kind {
    /// The heading is the check's name and its expressions, and the operands are their values.
    Failure = 0,
    FatalFailure = 1,
    Skip = 2,
    /// The operands are a key and a value.
    Property = 3,
    /// The heading is a suite and a name. The numbers are the functions that run the test, set
    /// its suite up and tear it down, or zeros. A typed test's operands name its instance and
    /// its type, and perhaps give a prefix. `RegisterTest` adds a type and a value to the heading,
    /// and the first function's argument to the numbers.
    Test = 4,
    /// As `Test`, for each parameter of its suite.
    Pattern = 5,
    /// The heading is a suite and a prefix, and the number a function that sends `Parameter`s.
    Generator = 6,
    /// The operands are its name and its value, and the number is its address.
    Parameter = 7,
    /// The heading is a suite and perhaps a test. The numbers are blocks and threads, on 3 axes.
    Grid = 8,
    /// The heading is a suite and a test, and the number a function to run after it.
    After = 9,
    /// The numbers are the functions that set it up and tear it down, and their argument.
    Environment = 10,
    /// The heading is a suite whose patterns need no generator.
    MayBeEmpty = 11,
    /// `main` has reached `RUN_ALL_TESTS`. The number is 1 if the image reads its own arguments.
    RunAll = 12,
    /// The numbers are a function that frees what the tests have needed, and its argument.
    CleanUp = 13,
    /// As `Grid`, and the number is the bytes of dynamic shared memory for each block.
    SharedBytes = 14,
    /// A `TYPED_TEST_P`. The heading is a suite and a name.
    TypedPattern = 15,
    /// The heading is a suite, and the names of its `TypedPattern`s with commas between them.
    TypedSuite = 16,
    /// `SUCCEED()`. Only an image that has an `Observer` sends it.
    Success = 17,
    /// The line is a [`Question`], and the operands and numbers are its arguments.
    Question = 18,
    /// The thread's results are held back from now on, until it asks for them.
    Intercept = 19,
    /// A death test's statement has not died. The line is a [`Fate`].
    Survival = 20,
    /// The number is a function that asks for the next event, and gives it to one listener.
    Observer = 21,
    /// The event is for a further listener too.
    MoreListeners = 22,
    /// `main` has looked at the results, after `RUN_ALL_TESTS`.
    ResultsRead = 23,
}

impl Kind {
    /// Whether it decides the outcome of a test.
    #[inline]
    pub fn is_result(self) -> bool {
        matches!(self, Self::Failure | Self::FatalFailure | Self::Skip)
    }
}

/// How to show a word, or some bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "decode", derive(strum::FromRepr))]
#[repr(u8)]
pub enum Format {
    /// The bytes as they are.
    Text = 0,
    /// The bytes as a string literal.
    Quoted = 1,
    /// The bytes of an object that has no printer.
    Object = 2,
    Signed = 3,
    Unsigned = 4,
    /// In hexadecimal, after `0x`.
    Address = 5,
    /// A character that has been widened by its own sign.
    Character = 6,
    /// A `float`, as the bits of a `double`.
    Float = 7,
    Double = 8,
    /// A `double` with all its digits, as `<<` gives it in a message.
    Precise = 9,
    /// A `double` with six digits, as `<<` gives it in a value's printer.
    Brief = 10,
}

/// Text that a thread keeps on the heap. Its bytes, if it has any, are followed by a NUL.
#[repr(C)]
pub struct Text {
    pub data: *mut u8,
    pub size: usize,
    pub capacity: usize,
}

/// A `SCOPED_TRACE`, which lives on its thread's stack.
#[repr(C)]
pub struct Trace {
    pub outer: *const Trace,
    pub file: *const c_char,
    pub line: u32,
    pub note: Text,
}
