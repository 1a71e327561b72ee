//! The floating-point instructions that `core` does not offer.

#[cfg_attr(target_arch = "nvptx64", path = "nvptx.rs")]
#[cfg_attr(target_arch = "amdgpu", path = "amdgcn.rs")]
#[cfg_attr(not(gpu), path = "host.rs")]
pub mod approximate;
#[cfg(target_arch = "nvptx64")]
mod refined;

/// IEEE operations that every target has as instructions.
pub trait Hardware: Copy {
    fn fused_mul_add(self, factor: Self, addend: Self) -> Self;
    fn square_root(self) -> Self;
    fn round_even(self) -> Self;
    fn round_down(self) -> Self;
    fn round_up(self) -> Self;
    fn truncate(self) -> Self;
    /// `1 / self`, for a magnitude from 2^-120 to 2^120, or NaN.
    fn reciprocal_in_range(self) -> Self;
    /// [`Hardware::square_root`], for anything but +infinity and the magnitudes between 0 and 2^-100.
    fn root_in_range(self) -> Self;
}

/// Implements [`Hardware`] with the functions of `$source`, which has the names that `std` has.
macro_rules! hardware {
    ($float:ty, $($source:ident)::+) => {
        hardware!($float, $($source)::+, <$float>::recip, Hardware::square_root);
    };
    ($float:ty, $($source:ident)::+, $reciprocal:expr, $root:expr) => {
        impl Hardware for $float {
            #[inline(always)]
            fn reciprocal_in_range(self) -> Self {
                $reciprocal(self)
            }
            #[inline(always)]
            fn root_in_range(self) -> Self {
                $root(self)
            }
            #[inline(always)]
            fn fused_mul_add(self, factor: Self, addend: Self) -> Self {
                $($source)::+::mul_add(self, factor, addend)
            }
            #[inline(always)]
            fn square_root(self) -> Self {
                $($source)::+::sqrt(self)
            }
            #[inline(always)]
            fn round_even(self) -> Self {
                $($source)::+::round_ties_even(self)
            }
            #[inline(always)]
            fn round_down(self) -> Self {
                $($source)::+::floor(self)
            }
            #[inline(always)]
            fn round_up(self) -> Self {
                $($source)::+::ceil(self)
            }
            #[inline(always)]
            fn truncate(self) -> Self {
                $($source)::+::trunc(self)
            }
        }
    };
}

#[cfg(target_arch = "nvptx64")]
hardware!(f32, core::f32::math, refined::reciprocal, refined::root);
#[cfg(target_arch = "amdgpu")]
hardware!(f32, core::f32::math);
#[cfg(gpu)]
hardware!(f64, core::f64::math);
#[cfg(not(gpu))]
hardware!(f32, f32);
#[cfg(not(gpu))]
hardware!(f64, f64);
