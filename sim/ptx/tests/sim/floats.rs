//! Floating-point instructions, against values worked out from the PTX ISA's definitions.

use crate::harness::check_instructions;

#[test]
fn each_rounding_mode_goes_its_own_way() {
    check_instructions(&[
        ("add.rn.f32 %r0, 0f3f800000, 0f33800000", 0x3f80_0000),
        ("add.rp.f32 %r0, 0f3f800000, 0f00000001", 0x3f80_0001),
        ("sub.rz.f32 %r0, 0f3f800000, 0f00000001", 0x3f7f_ffff),
        ("sub.rm.f64 %d0, 1.0, 1.0", 1 << 63),
        ("sub.rp.f64 %d0, 1.0, 1.0", 0),
        ("mul.rz.f32 %r0, 0f7f000000, 4.0", 0x7f7f_ffff),
        ("mul.rp.f32 %r0, 0f7f000000, 4.0", 0x7f80_0000),
        ("mul.rp.f64 %d0, 0d0000000000000001, 1e-300", 1),
        ("div.rz.f32 %r0, 1.0, 3.0", 0x3eaa_aaaa),
        ("rcp.rn.f32 %r0, 3.0", 0x3eaa_aaab),
        ("rcp.rp.f64 %d0, 3.0", 0x3fd5_5555_5555_5556),
        ("sqrt.rm.f64 %d0, 2.0", 0x3ff6_a09e_667f_3bcc),
        ("fma.rn.f32 %r0, 0f3f800001, 0f3f7ffffe, -1.0", 0xa880_0000),
        ("fma.rm.f64 %d0, 0.0, 1.0, -0.0", 1 << 63),
    ]);
}

#[test]
fn modifiers_flush_and_clamp() {
    check_instructions(&[
        ("add.f32 %r0, 0f00000001, 0f00000001", 2),
        ("add.ftz.f32 %r0, 0f80000001, 0f80000001", 0x8000_0000),
        ("mul.ftz.f32 %r0, 0f00800000, 0.5", 0),
        ("add.sat.f32 %r0, 1.0, 1.0", 0x3f80_0000),
        ("mul.sat.f32 %r0, 0f7f800000, 0.0", 0),
        ("abs.ftz.f32 %r0, 0f80000001", 0),
        ("setp.eq.ftz.f32 %p0, 0f00000001, 0.0", 1),
        ("fma.rn.relu.f16 %h0, 0x3c00, 0xbc00, 0", 0),
    ]);
}

/// The conversions' bounds are the constants that `ptxas` compares with.
#[test]
fn flushing_follows_a_rounding_to_full_precision() {
    check_instructions(&[
        ("div.rn.f32 %r0, 0f00ffffff, 2.0", 0x0080_0000),
        ("div.rn.ftz.f32 %r0, 0f00ffffff, 2.0", 0),
        ("div.rm.ftz.f32 %r0, 0f80ffffff, 2.0", 0x8000_0000),
        ("div.rm.ftz.f32 %r0, 0f81000000, 2.0", 0x8080_0000),
        ("cvt.rn.f32.f64 %r0, 0d380fffffefffffff", 0x0080_0000),
        ("cvt.rn.ftz.f32.f64 %r0, 0d380fffffefffffff", 0),
        ("cvt.rn.ftz.f32.f64 %r0, 0d380ffffff0000000", 0x0080_0000),
        ("cvt.rp.ftz.f32.f64 %r0, 0d380fffffe0000000", 0),
        ("cvt.rp.ftz.f32.f64 %r0, 0d380fffffe0000001", 0x0080_0000),
    ]);
}

#[test]
fn nans_and_zeros_are_treated_as_specified() {
    check_instructions(&[
        ("sub.f32 %r0, 0f7f800000, 0f7f800000", 0x7fff_ffff),
        ("sqrt.rz.f32 %r0, -1.0", 0x7fff_ffff),
        ("min.f32 %r0, 0f7fc00000, 1.0", 0x3f80_0000),
        ("min.NaN.f32 %r0, 0f7fc00000, 1.0", 0x7fff_ffff),
        ("min.f64 %d0, 0.0, -0.0", 1 << 63),
        ("max.f32 %r0, -0.0, 0.0", 0),
        ("max.xorsign.abs.f32 %r0, -2.0, 1.0", 0xc000_0000),
        ("setp.ne.f32 %p0, 0f7fc00000, 1.0", 0),
        ("setp.neu.f32 %p0, 0f7fc00000, 1.0", 1),
        ("setp.geu.f64 %p0, 0.0, 1.0", 0),
        ("setp.num.f64 %p0, 0.0, 1.0", 1),
        ("testp.normal.f32 %p0, 0.0", 1),
        ("testp.subnormal.f64 %p0, 0d0000000000000001", 1),
        ("testp.finite.f32 %p0, 0f7f800000", 0),
        ("copysign.f32 %r0, -1.0, 2.0", 0xc000_0000),
    ]);
}

#[test]
fn conversions_to_integers_saturate() {
    check_instructions(&[
        ("cvt.rni.s32.f32 %r0, 2.5", 2),
        ("cvt.rmi.s32.f64 %r0, -0.5", 0xffff_ffff),
        ("cvt.rpi.u32.f32 %r0, 0f00000001", 1),
        ("cvt.rpi.ftz.u32.f32 %r0, 0f00000001", 0),
        ("cvt.rzi.u16.f32 %h0, 1e9", 0xffff),
        ("cvt.rzi.u32.f32 %r0, -3.0", 0),
        ("cvt.rzi.s64.f64 %d0, 1e30", i64::MAX as u64),
        ("cvt.rzi.s32.f32 %r0, 0f7fc00000", 0),
        ("cvt.rzi.s32.f64 %r0, 0d7ff8000000000000", 0x8000_0000),
        ("cvt.rzi.u64.f32 %d0, 0f7fc00000", 1 << 63),
    ]);
}

#[test]
fn conversions_to_floats_round_once() {
    check_instructions(&[
        ("cvt.rn.f32.u64 %r0, -1", 0x5f80_0000),
        ("cvt.rz.f32.u64 %r0, -1", 0x5f7f_ffff),
        ("cvt.rm.f32.s32 %r0, -16777217", 0xcb80_0001),
        (
            "cvt.rp.f64.s64 %d0, 9007199254740993",
            0x4340_0000_0000_0001,
        ),
        ("cvt.rz.f32.f64 %r0, 1e300", 0x7f7f_ffff),
        ("cvt.f64.f32 %d0, 0f00000001", 0x36a0_0000_0000_0000),
        ("cvt.ftz.f64.f32 %d0, 0f00000001", 0),
        ("cvt.rni.f32.f32 %r0, -0.5", 0x8000_0000),
        ("cvt.sat.f32.f32 %r0, 7.0", 0x3f80_0000),
        ("cvt.rn.f16.f64 %h0, 0d3ff0020000000001", 0x3c01),
        ("cvt.rn.f16.f32 %h0, 65520.0", 0x7c00),
        ("cvt.rn.satfinite.f16.f32 %h0, 65520.0", 0x7bff),
        ("cvt.f32.f16 %r0, 0x0001", 0x3380_0000),
        ("cvt.rn.bf16.f32 %h0, 0f3f818000", 0x3f82),
        ("cvt.f32.bf16 %r0, 0xc0a0", 0xc0a0_0000),
        ("cvt.rn.f16x2.f32 %r0, 1.0, 2.0", 0x3c00_4000),
        ("cvt.rna.tf32.f32 %r0, 0f3f801000", 0x3f80_2000),
    ]);
}

#[test]
fn packed_values_work_element_by_element() {
    check_instructions(&[
        ("add.f16 %h0, 0x3c00, 0x3c00", 0x4000),
        ("mul.f16x2 %r0, 0x40003c00, 0x4200c000", 0x4600_c000),
        (
            "fma.rn.bf16x2 %r0, 0x3f804000, 0x40004000, 0x3f803f80",
            0x4040_40a0,
        ),
        ("neg.f16x2 %r0, 0x3c00bc00", 0xbc00_3c00),
        ("max.bf16x2 %r0, 0x7fc03f80, 0x3f804000", 0x3f80_4000),
        ("setp.lt.f16x2 %p1|%p0, 0x3c004000, 0x40003c00", 1),
        (
            "set.lt.f16x2.f16x2 %r0, 0x3c004000, 0x40003c00",
            0x3c00_0000,
        ),
        ("set.lt.u32.f16x2 %r0, 0x40003c00, 0x3c004000", 0xffff),
        (
            "add.rn.f32x2 %d0, 0x3f80000040000000, 0x3f8000003f800000",
            0x4000_0000_4040_0000,
        ),
    ]);
}

#[test]
fn approximations_are_exact_where_the_answer_is() {
    check_instructions(&[
        ("ex2.approx.f32 %r0, -127.0", 0x0040_0000),
        ("ex2.approx.ftz.f32 %r0, -127.0", 0),
        ("ex2.approx.f16x2 %r0, 0x3c000000", 0x4000_3c00),
        ("lg2.approx.f32 %r0, 8.0", 0x4040_0000),
        ("sin.approx.f32 %r0, -0.0", 0x8000_0000),
        ("cos.approx.f32 %r0, 0.0", 0x3f80_0000),
        ("tanh.approx.f32 %r0, 0f7f800000", 0x3f80_0000),
        ("rsqrt.approx.f32 %r0, 4.0", 0x3f00_0000),
        ("div.approx.f32 %r0, 0f7f000000, 0f7f000000", 0),
        ("div.full.f32 %r0, 0f7f000000, 0f7f000000", 0x3f80_0000),
        ("rcp.approx.ftz.f64 %d0, 3.0", 0x3fd5_5555_0000_0000),
    ]);
}
