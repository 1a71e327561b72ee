//! `abs` and `div`, in each size.

/// C's `div_t`, `ldiv_t`, `lldiv_t` and `imaxdiv_t`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Division<T> {
    pub quot: T,
    pub rem: T,
}

macro_rules! arithmetic {
    ($type:ty, $abs:ident, $div:ident) => {
        #[cfg_attr(gpu, unsafe(no_mangle))]
        pub extern "C" fn $abs(value: $type) -> $type {
            value.wrapping_abs()
        }

        /// C leaves a zero divisor undefined. Here the quotient is then zero.
        #[cfg_attr(gpu, unsafe(no_mangle))]
        pub extern "C" fn $div(dividend: $type, divisor: $type) -> Division<$type> {
            let quot = dividend.checked_div(divisor).unwrap_or(0);
            Division {
                quot,
                rem: dividend - quot * divisor,
            }
        }
    };
}

arithmetic!(i32, abs, div);
arithmetic!(i64, labs, ldiv);
arithmetic!(i64, llabs, lldiv);
arithmetic!(i64, imaxabs, imaxdiv);
