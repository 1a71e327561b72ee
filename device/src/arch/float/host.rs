//! Stand-ins for the approximate instructions. They are at least as accurate as any GPU's.

pub fn sin(x: f32) -> f32 {
    x.sin()
}

pub fn cos(x: f32) -> f32 {
    x.cos()
}

pub fn exp2(x: f32) -> f32 {
    x.exp2()
}

pub fn log2(x: f32) -> f32 {
    x.log2()
}

pub fn div(x: f32, y: f32) -> f32 {
    x / y
}

pub fn reciprocal(x: f32) -> f32 {
    x.recip()
}

pub fn rsqrt(x: f32) -> f32 {
    x.sqrt().recip()
}

pub fn sqrt(x: f32) -> f32 {
    x.sqrt()
}
