//! AMD's transcendental instructions, which flush subnormals.

unsafe extern "C" {
    #[link_name = "llvm.amdgcn.sin.f32"]
    safe fn sin_of_turns(x: f32) -> f32;
    #[link_name = "llvm.amdgcn.cos.f32"]
    safe fn cos_of_turns(x: f32) -> f32;
    #[link_name = "llvm.amdgcn.exp2.f32"]
    pub safe fn exp2(x: f32) -> f32;
    #[link_name = "llvm.amdgcn.log.f32"]
    pub safe fn log2(x: f32) -> f32;
    #[link_name = "llvm.amdgcn.rcp.f32"]
    pub safe fn reciprocal(x: f32) -> f32;
    #[link_name = "llvm.amdgcn.rsq.f32"]
    pub safe fn rsqrt(x: f32) -> f32;
    #[link_name = "llvm.amdgcn.sqrt.f32"]
    pub safe fn sqrt(x: f32) -> f32;
}

const TURNS_PER_RADIAN: f32 = core::f32::consts::FRAC_1_PI / 2.0;

#[inline]
pub fn sin(x: f32) -> f32 {
    sin_of_turns(x * TURNS_PER_RADIAN)
}

#[inline]
pub fn cos(x: f32) -> f32 {
    cos_of_turns(x * TURNS_PER_RADIAN)
}

#[inline]
pub fn div(x: f32, y: f32) -> f32 {
    x * reciprocal(y)
}
