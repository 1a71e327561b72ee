//! The one table of math functions. The exports, the C and C++ headers, the methods for Rust, the
//! linker's replacements and the accuracy tests are all made from it.
//!
//! Tools read it as data. Code that needs an item for each row gives a macro of its own to
//! [`each_rounded`], [`each_special`], [`each_fast`], [`each_correctly_rounded`] or [`each_method`].

#![no_std]

pub struct Function {
    /// The C name for `double`.
    pub name: &'static str,
    /// A C type, where `T` stands for the floating-point type.
    pub result: &'static str,
    /// Such types, with commas between them.
    pub parameters: &'static str,
    pub marks: &'static [Mark],
    /// Where to look for its largest error, if that is measured.
    pub inputs: Option<Family>,
    /// The largest errors in float and double that the CUDA C++ Programming Guide for CUDA 13.0
    /// lists, if it has the function.
    pub cuda_ulps: Option<[u32; 2]>,
    /// Its exact value at `x` and `y` in terms of MPFR's functions, if none of those has its name.
    pub formula: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// All its float inputs are tried, and `bench/programs/math/cases.h` has a benchmark of it.
    Hot,
    /// `<cmath>` has it, so it gets overloads for the 16-bit types.
    Cxx,
    /// CUDA and HIP have it too, with other bits. Offload programs get ours in place of theirs.
    Vendor,
    /// The linker replaces LLVM's intrinsic of this name by a call of it.
    Intrinsic,
    /// Its 16-bit forms are the float function's result, converted.
    ViaFloat,
    /// Unix has it and C does not, so `<math.h>` hides it from a program that asks for ISO C.
    Unix,
    /// Only CUDA and HIP have it, so `<gpuc/math.h>` declares it and `<math.h>` does not.
    Cuda,
}

/// Functions whose hard inputs are alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Periodic,
    Exponential,
    Logarithmic,
    /// Defined on [-1, 1].
    Unit,
    Sigmoid,
    /// With zeros or poles at the integers.
    Gamma,
    Power,
    /// Of two arguments whose ratio matters.
    Ratio,
    /// Bessel functions that oscillate.
    Bessel,
    /// Those that take their order as an argument.
    BesselOfOrder,
    /// Special functions that overflow or underflow at a modest argument.
    Steep,
    /// The inverses of distributions.
    Quantile,
}

impl Function {
    pub fn has(&self, mark: Mark) -> bool {
        self.marks.contains(&mark)
    }

    pub fn arity(&self) -> usize {
        self.parameters.split(',').count()
    }

    /// Whether its first parameter is an `int`.
    pub fn takes_order(&self) -> bool {
        self.parameters.starts_with("int")
    }

    /// Whether ISO C leaves its name to programs. Such a function has no 16-bit forms.
    pub fn is_extension(&self) -> bool {
        self.has(Mark::Unix) || self.has(Mark::Cuda)
    }
}

pub fn all() -> impl Iterator<Item = &'static Function> {
    ROUNDED.iter().chain(SPECIAL).chain(OTHERS)
}

pub fn find(name: &str) -> Option<&'static Function> {
    all().find(|function| function.name == name)
}

/// Whether there is a function with this name and this mark.
pub fn has(name: &str, mark: Mark) -> bool {
    find(name).is_some_and(|function| function.has(mark))
}

macro_rules! option {
    () => {
        None
    };
    ($value:expr) => {
        Some($value)
    };
}

/// The grammar of `table.rs`.
macro_rules! table {
    (
        rounded {$(
            $name:ident($($x:ident),+) [$($mark:ident)*] $($inputs:ident)?
            $($single:literal $double:literal)? $(=> $method:ident $rest:tt)? $(= $formula:literal)?;
        )*}
        special {$(
            $special:ident($($special_x:ident),+) [$($special_mark:ident)*] $special_inputs:ident
            $($special_single:literal $special_double:literal)?;
        )*}
        others {$(
            $other:ident($($parameter:tt)+) -> $($result:ident)+ [$($other_mark:ident)*]
            $(=> $other_method:ident $other_rest:tt)?;
        )*}
        fast { $($fast:ident $fast_parameters:tt)* }
        correctly_rounded { $($nearest:ident $nearest_parameters:tt)* }
        { $($nearest_double:ident $nearest_double_parameters:tt)* }
    ) => {
        pub const ROUNDED: &[Function] = &[$(Function {
            name: stringify!($name),
            result: "T",
            parameters: ["T", "T, T"][[$(stringify!($x)),+].len() - 1],
            marks: &[$(Mark::$mark),*],
            inputs: option!($(Family::$inputs)?),
            cuda_ulps: option!($([$single, $double])?),
            formula: option!($($formula)?),
        }),*];
        pub const SPECIAL: &[Function] = &[$(Function {
            name: stringify!($special),
            result: "T",
            parameters: ["T", "int, T"][[$(stringify!($special_x)),+].len() - 1],
            marks: &[$(Mark::$special_mark),*],
            inputs: Some(Family::$special_inputs),
            cuda_ulps: option!($([$special_single, $special_double])?),
            formula: None,
        }),*];
        pub const OTHERS: &[Function] = &[$(Function {
            name: stringify!($other),
            result: stringify!($($result)+),
            parameters: stringify!($($parameter)+),
            marks: &[$(Mark::$other_mark),*],
            inputs: None,
            cuda_ulps: None,
            formula: None,
        }),*];
        pub const FAST: &[&str] = &[$(stringify!($fast)),*];
        pub const CORRECTLY_ROUNDED: &[&str] = &[$(stringify!($nearest)),*];
        pub const CORRECTLY_ROUNDED_IN_DOUBLE: &[&str] = &[$(stringify!($nearest_double)),*];

        /// Calls `$then! { sin(x) pow(x, y) ... }`.
        #[macro_export]
        macro_rules! each_rounded {
            ($then:ident) => { $then! { $($name($($x),+))* } };
        }
        /// The same, for the special functions. In `jn(n, x)` the order is an `int`.
        #[macro_export]
        macro_rules! each_special {
            ($then:ident) => { $then! { $($special($($special_x),+))* } };
        }
        /// The same, for the fast forms.
        #[macro_export]
        macro_rules! each_fast {
            ($then:ident) => { $then! { $($fast $fast_parameters)* } };
        }
        /// The same, for the correctly rounded forms: those in float in brackets, and then those in double.
        #[macro_export]
        macro_rules! each_correctly_rounded {
            ($then:ident) => {
                $then! {
                    [$($nearest $nearest_parameters)*]
                    [$($nearest_double $nearest_double_parameters)*]
                }
            };
        }
        /// Calls `$then! { ln() = log; powf(exponent) = pow; ... }`.
        #[macro_export]
        macro_rules! each_method {
            ($then:ident) => {
                $then! { $($($method $rest = $name;)?)* $($($other_method $other_rest = $other;)?)* }
            };
        }
    };
}

mod table;

pub use table::*;
