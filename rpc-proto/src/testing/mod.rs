//! What a test image tells its runner.
//!
//! A thread sends an *item*, such as a failure or the declaration of a test, as a series of
//! [`Test`](crate::message::Opcode::Test) messages, so that it needs no buffer. Each has a
//! [`Field`] in the low byte of its detail, one word, and *bytes*. Items of one thread can nest,
//! because the code that builds a message can itself fail a check.
//!
//! `<gpuc/test_abi.h>` and the `gpuc-test` crate repeat the numbers here, and objects hold them.

mod print;

pub use print::{Format, print, print_plain, real_digits};

/// A test image's only kernel, since `ptxas` would compile all the tests again for each other one
/// that can reach their addresses. After the four parameters of every kernel it takes a function
/// that the image has declared, that function's argument, and a number that differs from launch to
/// launch and is not zero. With no function, that number is a [`Step`].
pub const KERNEL: &str = "__gpuc_test";

/// Separates the parts of a [`Field::Heading`].
pub const SEPARATOR: u8 = 0x1f;

/// Declares an enum that travels as a byte.
macro_rules! byte_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $variant:ident = $byte:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($(#[$note])* $variant = $byte,)*
        }

        impl $name {
            #[inline]
            pub fn from_byte(byte: u8) -> Option<Self> {
                match byte {
                    $($byte => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}
use byte_enum;

byte_enum! {
    /// What [`KERNEL`] does when it runs no test.
    Step {
        /// These three stand for a program's kernels.
        Init = 0,
        Main = 1,
        Fini = 2,
        /// Takes its argument as the result of `RUN_ALL_TESTS`.
        Verdict = 3,
    }
}

byte_enum! {
    /// What a message adds to its item. Except in the first two, the detail's second byte is the
    /// [`Format`] of the word and the bytes.
    Field {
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
}

byte_enum! {
    Kind {
        /// The heading is the check's name and its expressions, and the operands are their values.
        Failure = 0,
        FatalFailure = 1,
        Skip = 2,
        /// The operands are a key and a value.
        Property = 3,
        /// The heading is a suite and a name. The numbers are the functions that run the test, set
        /// its suite up and tear it down, or zeros. A typed test's operands name its instance and
        /// its type.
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
        /// `main` has reached `RUN_ALL_TESTS`.
        RunAll = 12,
        /// The numbers are a function that frees what the tests have needed, and its argument.
        CleanUp = 13,
        /// As `Grid`, and the number is the bytes of dynamic shared memory for each block.
        Shared = 14,
    }
}

impl Kind {
    /// Whether it decides the outcome of a test.
    #[inline]
    pub fn is_result(self) -> bool {
        matches!(self, Self::Failure | Self::FatalFailure | Self::Skip)
    }
}
