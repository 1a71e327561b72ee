//! MPFR, loaded at run time, since building it from source takes many minutes.
#![allow(unsafe_code)]

use std::collections::HashMap;
use std::ffi::{c_int, c_long};
use std::ops::{Add, Div, Mul, Neg, Sub};
use std::sync::OnceLock;

use anyhow::{Context, Result, bail};
use libloading::Library;

/// `mpfr_t`.
#[repr(C)]
struct Raw {
    precision: c_long,
    sign: c_int,
    exponent: c_long,
    limbs: *mut u64,
}

const NEAREST: c_int = 0;

type UnaryFn = unsafe extern "C" fn(*mut Raw, *const Raw, c_int) -> c_int;
type BinaryFn = unsafe extern "C" fn(*mut Raw, *const Raw, *const Raw, c_int) -> c_int;
type LgammaFn = unsafe extern "C" fn(*mut Raw, *mut c_int, *const Raw, c_int) -> c_int;
type OrderFn = unsafe extern "C" fn(*mut Raw, c_long, *const Raw, c_int) -> c_int;

struct Mpfr {
    _library: Library,
    unary: HashMap<&'static str, UnaryFn>,
    binary: HashMap<&'static str, BinaryFn>,
    of_order: HashMap<&'static str, OrderFn>,
    set_d: unsafe extern "C" fn(*mut Raw, f64, c_int) -> c_int,
    get_d: unsafe extern "C" fn(*const Raw, c_int) -> f64,
    get_flt: unsafe extern "C" fn(*const Raw, c_int) -> f32,
    lgamma: LgammaFn,
    add: BinaryFn,
    sub: BinaryFn,
    mul: BinaryFn,
    div: BinaryFn,
}

static MPFR: OnceLock<Mpfr> = OnceLock::new();

/// Loads the system's MPFR if it is 4.2 or later, and else conda-forge's. Call this first.
pub fn load() -> Result<()> {
    if MPFR.get().is_none() {
        let mpfr = Mpfr::open("libmpfr.so.6".as_ref()).or_else(|_| {
            let prefix = gpuc_toolchain::fetch("mpfr-4.2", &["mpfr=4.2"])?;
            Mpfr::open(&prefix.join("lib/libmpfr.so.6"))
        })?;
        MPFR.get_or_init(|| mpfr);
    }
    Ok(())
}

fn mpfr() -> &'static Mpfr {
    MPFR.get().expect("mpfr::load comes before any arithmetic")
}

impl Mpfr {
    fn open(path: &std::path::Path) -> Result<Mpfr> {
        // SAFETY: MPFR has no initialisers, and each type is the one that mpfr.h declares.
        unsafe {
            let library = Library::new(path)
                .with_context(|| format!("cannot load MPFR from {}", path.display()))?;
            Ok(Mpfr {
                set_d: *library.get("mpfr_set_d")?,
                get_d: *library.get("mpfr_get_d")?,
                get_flt: *library.get("mpfr_get_flt")?,
                lgamma: *library.get("mpfr_lgamma")?,
                add: *library.get("mpfr_add")?,
                sub: *library.get("mpfr_sub")?,
                mul: *library.get("mpfr_mul")?,
                div: *library.get("mpfr_div")?,
                unary: lookup(&library, UNARY)?,
                binary: lookup(&library, BINARY)?,
                of_order: lookup(&library, "jn yn")?,
                _library: library,
            })
        }
    }
}

/// A float with a significand of `LIMBS` 64-bit words, which it holds in place.
#[derive(Clone, Copy)]
pub struct Big<const LIMBS: usize> {
    sign: c_int,
    exponent: c_long,
    limbs: [u64; LIMBS],
}

/// Enough bits for any step on the way to a result.
pub type Real = Big<6>;

/// MPFR's mathematical functions of the type `UnaryFn`, whether or not the library has them.
const UNARY: &str = "abs acos acosh acospi ai asin asinh asinpi atan atanh atanpi cbrt cos cosh \
    cospi cot coth csc csch digamma eint erf erfc exp exp10 exp10m1 exp2 exp2m1 expm1 frac gamma \
    j0 j1 li2 log log10 log10p1 log1p log2 log2p1 neg rec_sqrt sec sech set sin sinh sinpi sqrt \
    tan tanh tanpi y0 y1 zeta";
/// Those of the type `BinaryFn`.
const BINARY: &str = "add agm atan2 atan2pi beta div gamma_inc hypot mul pow powr sub";

/// Looks up `mpfr_NAME` for each name.
///
/// # Safety
/// Each of those functions must have the type `T`.
unsafe fn lookup<T: Copy>(
    library: &Library,
    names: &'static str,
) -> Result<HashMap<&'static str, T>> {
    let entry = |name| {
        // SAFETY: the caller vouches for the type.
        let symbol = unsafe { library.get::<T>(format!("mpfr_{name}")) };
        Ok((name, *symbol.context("this MPFR is older than 4.2")?))
    };
    names.split(' ').map(entry).collect()
}

impl<const LIMBS: usize> Big<LIMBS> {
    fn raw(&mut self) -> Raw {
        Raw {
            precision: 64 * LIMBS as c_long,
            sign: self.sign,
            exponent: self.exponent,
            limbs: self.limbs.as_mut_ptr(),
        }
    }

    /// Lets MPFR write a result. It never reallocates a destination's limbs.
    fn build(write: impl FnOnce(*mut Raw) -> c_int) -> Self {
        let mut value = Big {
            sign: 1,
            exponent: 0,
            limbs: [0; LIMBS],
        };
        let mut raw = value.raw();
        write(&mut raw);
        (value.sign, value.exponent) = (raw.sign, raw.exponent);
        value
    }

    fn binary<const OUT: usize>(mut self, function: BinaryFn, mut other: Self) -> Big<OUT> {
        // SAFETY: all three numbers are valid for the call.
        Big::build(|out| unsafe { function(out, &self.raw(), &other.raw(), NEAREST) })
    }

    pub fn of(x: f64) -> Self {
        // SAFETY: `out` is valid for the call.
        Self::build(|out| unsafe { (mpfr().set_d)(out, x, NEAREST) })
    }

    pub fn pi() -> Self {
        Self::of(-1.0).apply("acos")
    }

    pub fn to_f64(mut self) -> f64 {
        // SAFETY: the number is valid for the call.
        unsafe { (mpfr().get_d)(&self.raw(), NEAREST) }
    }

    pub fn to_f32(mut self) -> f32 {
        // SAFETY: the number is valid for the call.
        unsafe { (mpfr().get_flt)(&self.raw(), NEAREST) }
    }

    /// `floor(log2(|self|))`, for a nonzero finite number. Those of zero, infinity and NaN are far
    /// below any float's.
    pub fn binade(self) -> i64 {
        self.exponent - 1
    }

    /// The significand of a nonzero finite number, lowest word first.
    pub fn limbs(self) -> [u64; LIMBS] {
        self.limbs
    }

    /// `mpfr_NAME(operands...)`, rounded to this size.
    pub fn call<const OTHER: usize>(name: &str, operands: &[Big<OTHER>]) -> Result<Self> {
        let unknown = || format!("`{name}` is no function of {} operands", operands.len());
        Ok(match *operands {
            [mut x] if name == "lgamma" => {
                // SAFETY: both numbers and the sign are valid for the call.
                Self::build(|out| unsafe { (mpfr().lgamma)(out, &mut 0, &x.raw(), NEAREST) })
            }
            [mut x] => {
                let function = mpfr().unary.get(name).with_context(unknown)?;
                // SAFETY: both numbers are valid for the call.
                Self::build(|out| unsafe { function(out, &x.raw(), NEAREST) })
            }
            [x, y] => x.binary(*mpfr().binary.get(name).with_context(unknown)?, y),
            _ => bail!("`{name}` is not defined"),
        })
    }

    /// `mpfr_NAME(self)`.
    pub fn apply(self, name: &str) -> Self {
        Self::call(name, &[self]).expect("MPFR has the function")
    }

    /// `mpfr_NAME(self, other)`.
    pub fn apply2(self, name: &str, other: Self) -> Self {
        self.binary(mpfr().binary[name], other)
    }

    /// `mpfr_NAME(order, self)`, for `jn` and `yn`.
    pub fn apply_of_order(mut self, name: &str, order: i32) -> Self {
        let function = mpfr().of_order[name];
        // SAFETY: both numbers are valid for the call.
        Self::build(|out| unsafe { function(out, order.into(), &self.raw(), NEAREST) })
    }

    /// The nearest number of another size.
    pub fn resize<const OUT: usize>(self) -> Big<OUT> {
        Big::call("set", &[self]).expect("MPFR has the function")
    }
}

impl<const LIMBS: usize> From<f64> for Big<LIMBS> {
    fn from(x: f64) -> Self {
        Self::of(x)
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident) => {
        impl<const LIMBS: usize, T: Into<Self>> $trait<T> for Big<LIMBS> {
            type Output = Self;
            fn $method(self, other: T) -> Self {
                self.binary(mpfr().$method, other.into())
            }
        }
    };
}
operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);
operator!(Div, div);

impl<const LIMBS: usize> Neg for Big<LIMBS> {
    type Output = Self;
    fn neg(self) -> Self {
        Big {
            sign: -self.sign,
            ..self
        }
    }
}
