//! NVIDIA's special function unit. The `ftz` forms are one machine instruction each; the others
//! add scaling for subnormals.

unsafe extern "C" {
    #[link_name = "llvm.nvvm.sin.approx.ftz.f"]
    pub safe fn sin(x: f32) -> f32;
    #[link_name = "llvm.nvvm.cos.approx.ftz.f"]
    pub safe fn cos(x: f32) -> f32;
    #[link_name = "llvm.nvvm.ex2.approx.ftz.f32"]
    pub safe fn exp2(x: f32) -> f32;
    #[link_name = "llvm.nvvm.lg2.approx.ftz.f"]
    pub safe fn log2(x: f32) -> f32;
    #[link_name = "llvm.nvvm.div.approx.ftz.f"]
    pub safe fn div(x: f32, y: f32) -> f32;
    #[link_name = "llvm.nvvm.rcp.approx.ftz.f"]
    pub safe fn reciprocal(x: f32) -> f32;
    #[link_name = "llvm.nvvm.rsqrt.approx.ftz.f"]
    pub safe fn rsqrt(x: f32) -> f32;
    #[link_name = "llvm.nvvm.sqrt.approx.ftz.f"]
    pub safe fn sqrt(x: f32) -> f32;
}

/// From sm_75. LLVM has no intrinsic for it.
#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    let result;
    // SAFETY: it only computes a number.
    unsafe {
        core::arch::asm!("tanh.approx.f32 {}, {};", out(reg32) result, in(reg32) x,
            options(nostack, nomem, pure));
    }
    result
}
