//! The floating-point instructions that `core` does not offer.

#[cfg_attr(target_arch = "nvptx64", path = "nvptx.rs")]
#[cfg_attr(target_arch = "amdgpu", path = "amdgcn.rs")]
#[cfg_attr(not(gpu), path = "host.rs")]
pub mod approximate;

/// IEEE operations that every target has as instructions.
pub trait Hardware: Copy {
    fn fused_mul_add(self, factor: Self, addend: Self) -> Self;
    fn square_root(self) -> Self;
    fn round_even(self) -> Self;
    fn round_down(self) -> Self;
    fn round_up(self) -> Self;
    fn truncate(self) -> Self;
}

/// Implements [`Hardware`] with the functions of `$source`, which has the names that `std` has.
macro_rules! hardware {
    ($float:ty, $($source:ident)::+) => {
        impl Hardware for $float {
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

#[cfg(gpu)]
hardware!(f32, core::f32::math);
#[cfg(gpu)]
hardware!(f64, core::f64::math);
#[cfg(not(gpu))]
hardware!(f32, f32);
#[cfg(not(gpu))]
hardware!(f64, f64);
