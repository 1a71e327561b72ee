//! Makes a vector instruction of a closure, whose signature gives the operands' types.
//!
//! A row's bits above its type mean nothing. A closure is also given lanes that are masked off, so it
//! must never panic.

use std::marker::PhantomData;

use gpuc_sim::front_end::Action;
use gpuc_softfloat::Rounding;

use super::float::{narrow, widen};
use super::meaning::{Build, Kind, Meaning, Table, Vector};
use crate::operand::Type;

pub trait Value: 'static {
    const TYPE: Type;
    const IS_ARITHMETIC: bool = false;
    fn from_row(bits: u64) -> Self;
    fn to_row(self) -> u64;
}

macro_rules! values {
    ($($rust:ty: $ty:ident, $from:expr, $to:expr;)*) => {$(
        impl Value for $rust {
            const TYPE: Type = Type::$ty;
            const IS_ARITHMETIC: bool = matches!(Type::$ty, Type::F16 | Type::F32 | Type::F64);
            #[inline(always)]
            fn from_row(bits: u64) -> Self {
                $from(bits)
            }
            #[inline(always)]
            fn to_row(self) -> u64 {
                $to(self)
            }
        }
    )*};
}

/// A half, held exactly. As a result it is rounded to the nearest.
#[derive(Clone, Copy)]
pub struct Half(pub f64);
/// The bits of a half, and of two.
#[derive(Clone, Copy)]
pub struct HalfBits(pub u16);
#[derive(Clone, Copy)]
pub struct Halves(pub u32);

values! {
    u16: U16, |it| it as u16, u64::from;
    i16: I16, |it| it as i16, |it| it as u64;
    u32: U32, |it| it as u32, u64::from;
    i32: I32, |it| it as i32, |it| it as u64;
    u64: U64, |it| it, |it| it;
    i64: I64, |it| it as i64, |it| it as u64;
    bool: Mask, |it| it & 1 != 0, u64::from;
    f32: F32, |it| f32::from_bits(it as u32), |it: f32| it.to_bits().into();
    f64: F64, f64::from_bits, f64::to_bits;
    Half: F16, |it| Half(widen(it as u16)), |it: Half| narrow(it.0, Rounding::NearestEven).into();
    HalfBits: F16, |it| HalfBits(it as u16), |it: HalfBits| it.0.into();
    Halves: Halves, |it| Halves(it as u32), |it: Halves| it.0.into();
}

/// A result before it wraps to `T`. So it shows a carry, and can be clamped.
pub struct Whole<T>(i64, PhantomData<T>);

#[inline(always)]
pub fn whole<T>(value: i64) -> Whole<T> {
    Whole(value, PhantomData)
}

impl<T: Value> Value for Whole<T> {
    const TYPE: Type = T::TYPE;
    const IS_ARITHMETIC: bool = true;
    fn from_row(bits: u64) -> Self {
        whole(bits as i64)
    }
    #[inline(always)]
    fn to_row(self) -> u64 {
        self.0 as u64
    }
}

/// A closure with the parameters `P`.
pub trait Body<P>: Copy + Send + Sync + 'static {
    type Output: Value;
    const INPUTS: &[Type];
    /// Compiles it into the loop over the lanes.
    fn inlined(self) -> Build;
    /// Has one loop call it, which is slower to run and much quicker to compile.
    fn called(self) -> Build;
}

type Shared<const N: usize> = &'static (dyn Fn([u64; N]) -> u64 + Send + Sync);

#[inline(never)]
fn calling<const N: usize>(body: Shared<N>) -> Build {
    Box::new(move || Action::map(body))
}

macro_rules! body {
    ($($parameter:ident $row:ident),+) => {
        impl<F, R: Value, $($parameter: Value),+> Body<($($parameter,)+)> for F
        where
            F: Fn($($parameter),+) -> R + Copy + Send + Sync + 'static,
        {
            type Output = R;
            const INPUTS: &[Type] = &[$($parameter::TYPE),+];
            fn inlined(self) -> Build {
                Box::new(move || Action::map(
                    #[inline(always)]
                    move |[$($row),+]| self($($parameter::from_row($row)),+).to_row()
                ))
            }
            fn called(self) -> Build {
                calling(Box::leak(Box::new(move |[$($row),+]: [u64; _]| self($($parameter::from_row($row)),+).to_row())))
            }
        }
    };
}

body!(A a);
body!(A a, B b);
body!(A a, B b, C c);
body!(A a, B b, C c, D d);

impl Table {
    /// Adds a vector instruction that hot loops have.
    pub fn hot<P, F: Body<P>>(&mut self, names: &str, body: F) -> &mut Meaning {
        self.vector(
            names,
            (F::Output::TYPE, F::Output::IS_ARITHMETIC),
            F::INPUTS,
            body.inlined(),
        )
    }

    pub fn rare<P, F: Body<P>>(&mut self, names: &str, body: F) -> &mut Meaning {
        self.vector(
            names,
            (F::Output::TYPE, F::Output::IS_ARITHMETIC),
            F::INPUTS,
            body.called(),
        )
    }

    #[inline(never)]
    fn vector(
        &mut self,
        names: &str,
        (output, is_arithmetic): (Type, bool),
        inputs: &[Type],
        build: Build,
    ) -> &mut Meaning {
        let vector = Vector {
            build,
            flag: None,
            extra: None,
            exact: None,
            is_arithmetic,
            is_monotone: false,
            sets_exec: false,
        };
        self.add(names, &[output], inputs, Kind::Vector(vector))
    }
}
