//! Tests in `no_std` Rust, for `gpu-loader`'s test runner. `examples/rust_tests` shows the build.
//!
//! A failed `expect` lets its test go on, and a failed `require` returns. A panic also fails only
//! its own test, but ends it on every thread, and the image must then be loaded again.

#![no_std]

#[doc(hidden)]
pub mod runner;

/// Declares a test, whose body runs on every thread: `test!(Suite, name, { ... });`
#[macro_export]
macro_rules! test {
    ($suite:ident, $name:ident, $body:block) => {
        $crate::function!(Test, $suite, $name, $body);
    };
}

/// Declares a check that runs on one thread, once all the blocks of a test have ended.
#[macro_export]
macro_rules! test_after {
    ($suite:ident, $name:ident, $body:block) => {
        $crate::function!(After, $suite, $name, $body);
    };
}

/// States a test's blocks, and the threads in each.
#[macro_export]
macro_rules! test_grid {
    ($suite:ident, $name:ident, $blocks:expr, $threads:expr) => {
        $crate::declare!(Grid, $suite, $name, [$blocks, 1, 1, $threads, 1, 1]);
    };
}

/// Fails the test unless the condition holds. A format and its arguments may follow, here and in
/// the macros below.
#[macro_export]
macro_rules! expect {
    ($condition:expr $(, $($note:tt)+)?) => {
        if !$condition {
            $crate::report!(Failure, ["true", stringify!($condition)], [], $($($note)+)?);
        }
    };
}

/// As [`expect!`], and a failure returns from the function.
#[macro_export]
macro_rules! require {
    ($condition:expr $(, $($note:tt)+)?) => {
        if !$condition {
            return $crate::report!(FatalFailure, ["true", stringify!($condition)], [], $($($note)+)?);
        }
    };
}

#[macro_export]
macro_rules! expect_eq {
    ($($arguments:tt)+) => { $crate::compare!(Failure, ==, {}, $($arguments)+) };
}

#[macro_export]
macro_rules! expect_ne {
    ($($arguments:tt)+) => { $crate::compare!(Failure, !=, {}, $($arguments)+) };
}

#[macro_export]
macro_rules! require_eq {
    ($($arguments:tt)+) => { $crate::compare!(FatalFailure, ==, { return; }, $($arguments)+) };
}

#[macro_export]
macro_rules! require_ne {
    ($($arguments:tt)+) => { $crate::compare!(FatalFailure, !=, { return; }, $($arguments)+) };
}

/// Skips the test, and returns from the function.
#[macro_export]
macro_rules! skip {
    ($($note:tt)*) => { return $crate::report!(Skip, [""], [], $($note)*) };
}

#[doc(hidden)]
#[macro_export]
macro_rules! compare {
    ($kind:ident, $sign:tt, $then:block, $a:expr, $b:expr $(, $($note:tt)+)?) => {
        match (&$a, &$b) {
            (a, b) if *a $sign *b => {}
            (a, b) => {
                $crate::report!($kind, [stringify!($sign), stringify!($a), stringify!($b)], [&a, &b], $($($note)+)?);
                $then
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! report {
    ($kind:ident, $heading:tt, $operands:tt,) => { $crate::report!($kind, $heading, $operands, "") };
    ($kind:ident, $heading:tt, $operands:tt, $($note:tt)+) => {
        $crate::runner::report($crate::site!($kind, $heading), &$operands, format_args!($($note)+))
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! site {
    ($kind:ident, [$first:expr $(, $part:expr)*]) => {
        &const {
            $crate::runner::Site {
                kind: $crate::runner::Kind::$kind,
                file: $crate::runner::c_string(concat!(file!(), "\0")),
                line: line!(),
                heading: $crate::runner::c_string(concat!($first, $($crate::runner::separator!(), $part,)* "\0")),
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! function {
    ($kind:ident, $suite:ident, $name:ident, $body:block) => {
        const _: () = {
            extern "C" fn run(_argument: *mut u8) $body
            $crate::declare!($kind, $suite, $name, [run as *const () as u64]);
        };
    };
}

/// `gpuc-cc` runs each function whose name has this form as a constructor, in the order of the lines.
#[doc(hidden)]
#[macro_export]
macro_rules! declare {
    ($kind:ident, $suite:ident, $name:ident, $numbers:expr) => {
        const _: () = {
            #[unsafe(export_name = concat!(
                "__gpuc_declare ", module_path!(), " ", line!(), " ", stringify!($kind $suite $name)
            ))]
            extern "C" fn declare() {
                let site = $crate::site!($kind, [stringify!($suite), stringify!($name)]);
                $crate::runner::declare(site, &$numbers);
            }
        };
    };
}
