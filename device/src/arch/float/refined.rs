//! IEEE's reciprocal and square root in float, from NVIDIA's estimates.
//!
//! These are the steps that `ptxas` writes for `rcp.rn` and `sqrt.rn`, without its test for extreme
//! arguments, which costs more than they do. So a chip gives them the bits that it gives those. A test
//! compares the steps with `ptxas`'s for each chip, and `tests/programs/math/every_input.c` the results.

use super::Hardware;
use super::approximate;

#[inline(always)]
pub fn reciprocal(x: f32) -> f32 {
    let estimate = approximate::reciprocal(x);
    estimate.fused_mul_add(x.fused_mul_add(-estimate, 1.0), estimate)
}

#[inline(always)]
pub fn root(x: f32) -> f32 {
    // The addend only keeps the estimate for zero finite.
    let inverse = approximate::rsqrt(x + f32::MIN_POSITIVE);
    let estimate = x * inverse;
    let residual = estimate.fused_mul_add(-estimate, x);
    residual.fused_mul_add(inverse * 0.5, estimate)
}
