//! The vector ALU's instructions on floats.
//!
//! A chip gives reciprocals, roots, exponentials, logarithms and sines to about 1 ulp, or in double
//! to a single's precision, and AMD does not say which bits. Here each is as exact as the host's.

use gpuc_softfloat::{Format, Rounding};

use super::division::{self, fix_up};
use super::float::{
    Float8, extreme, flush, fract, frexp, ldexp, median, narrow, part_of_two_over_pi, sine, widen,
};
use super::meaning::{Exact, Extra, Flag, Table};
use super::value::{Body, Half, HalfBits, Halves, Value};

const HALF_EPSILON: f64 = 1.0 / 1024.0;

pub fn add(t: &mut Table) {
    singles(t);
    doubles(t);
    halves(t);
    of_each_format(t);
    divisions(t);
    conversions(t);
    packing(t);
}

fn singles(t: &mut Table) {
    t.hot("v_add_f32", |a: f32, b: f32| a + b)
        .rounding(Exact::Add);
    t.hot("v_sub_f32", |a: f32, b: f32| a - b)
        .rounding(Exact::Subtract);
    t.hot("v_subrev_f32", |b: f32, a: f32| a - b)
        .rounding(Exact::SubtractReversed);
    t.hot("v_mul_f32", |a: f32, b: f32| a * b)
        .rounding(Exact::Multiply);
    t.hot("v_fma_f32", f32::mul_add).rounding(Exact::Fma);
    t.hot("v_fmac_f32", f32::mul_add)
        .rounding(Exact::Fma)
        .accumulating();
    t.hot("v_fmamk_f32", f32::mul_add)
        .rounding(Exact::Fma)
        .with(Extra::Literal(1));
    t.hot("v_fmaak_f32", f32::mul_add)
        .rounding(Exact::Fma)
        .with(Extra::Literal(2));
    let unfused = |a: f32, b: f32, c: f32| flush(flush(flush(a) * flush(b)) + flush(c));
    t.rare("v_mad_f32", unfused);
    t.rare("v_mac_f32", unfused).accumulating();
    t.rare("v_madmk_f32", unfused).with(Extra::Literal(1));
    t.rare("v_madak_f32", unfused).with(Extra::Literal(2));
    // In these, zero times anything is zero.
    let legacy = |a: f32, b: f32| {
        if a == 0.0 || b == 0.0 {
            (0.0, 0.0)
        } else {
            (a, b)
        }
    };
    let legacy_fma = move |a, b, c| legacy(a, b).0.mul_add(legacy(a, b).1, c);
    t.rare("v_mul_legacy_f32 v_mul_dx9_zero_f32", move |a, b| {
        legacy(a, b).0 * legacy(a, b).1
    });
    t.rare("v_mad_legacy_f32", move |a, b, c| {
        unfused(legacy(a, b).0, legacy(a, b).1, c)
    });
    t.rare("v_fma_dx9_zero_f32", legacy_fma);
    t.rare("v_fmac_dx9_zero_f32", legacy_fma).accumulating();
    t.rare("v_ldexp_f32", |a: f32, by: i32| {
        ldexp(a.into(), by.clamp(-500, 500)) as f32
    })
    .rounding(Exact::Scale);
    t.rare("v_fract_f32", |a: f32| {
        fract(a.into(), f32::EPSILON.into()) as f32
    });
    t.rare("v_frexp_mant_f32", |a: f32| frexp(a.into()).0 as f32);
    t.rare("v_frexp_exp_i32_f32", |a: f32| frexp(a.into()).1);
}

fn doubles(t: &mut Table) {
    t.hot("v_add_f64", |a: f64, b: f64| a + b)
        .rounding(Exact::Add);
    t.hot("v_mul_f64", |a: f64, b: f64| a * b)
        .rounding(Exact::Multiply);
    t.hot("v_fma_f64", f64::mul_add).rounding(Exact::Fma);
    t.hot("v_fmac_f64", f64::mul_add)
        .rounding(Exact::Fma)
        .accumulating();
    t.rare("v_ldexp_f64", ldexp).rounding(Exact::Scale);
    t.rare("v_fract_f64", |a| fract(a, f64::EPSILON));
    t.rare("v_frexp_mant_f64", |a| frexp(a).0);
    t.rare("v_frexp_exp_i32_f64", |a| frexp(a).1);
    t.rare("v_trig_preop_f64", part_of_two_over_pi);
}

fn half_fma(a: Half, b: Half, c: Half) -> Half {
    match a.0.mul_add(b.0, c.0) {
        sum if sum.is_nan() => Half(sum),
        _ => Half::from_row(Format::HALF.fma([a.0, b.0, c.0], Rounding::NearestEven)),
    }
}

fn halves(t: &mut Table) {
    t.rare("v_add_f16", |a: Half, b: Half| Half(a.0 + b.0))
        .rounding(Exact::Add);
    t.rare("v_sub_f16", |a: Half, b: Half| Half(a.0 - b.0))
        .rounding(Exact::Subtract);
    t.rare("v_subrev_f16", |b: Half, a: Half| Half(a.0 - b.0))
        .rounding(Exact::SubtractReversed);
    t.rare("v_mul_f16", |a: Half, b: Half| Half(a.0 * b.0))
        .rounding(Exact::Multiply);
    t.rare("v_fma_f16 v_fma_legacy_f16", half_fma)
        .rounding(Exact::Fma);
    t.rare("v_fmac_f16", half_fma)
        .rounding(Exact::Fma)
        .accumulating();
    t.rare("v_fmamk_f16", half_fma)
        .rounding(Exact::Fma)
        .with(Extra::Literal(1));
    t.rare("v_fmaak_f16", half_fma)
        .rounding(Exact::Fma)
        .with(Extra::Literal(2));
    let flushed = |it: f64| Half::from_row(Format::HALF.flush(Half(it).to_row())).0;
    let unfused = move |a: Half, b: Half, c: Half| {
        Half(flushed(flushed(flushed(a.0) * flushed(b.0)) + flushed(c.0)))
    };
    t.rare("v_mad_f16 v_mad_legacy_f16", unfused);
    t.rare("v_mac_f16", unfused).accumulating();
    t.rare("v_madmk_f16", unfused).with(Extra::Literal(1));
    t.rare("v_madak_f16", unfused).with(Extra::Literal(2));
    t.rare("v_ldexp_f16", |a: Half, by: i16| {
        Half(ldexp(a.0, by.clamp(-500, 500).into()))
    })
    .rounding(Exact::Scale);
    t.rare("v_fract_f16", |a: Half| Half(fract(a.0, HALF_EPSILON)));
    t.rare("v_frexp_mant_f16", |a: Half| Half(frexp(a.0).0));
    t.rare("v_frexp_exp_i16_f16", |a: Half| frexp(a.0).1 as i16);

    let dot = |a: Halves, b: Halves, c: f64| {
        let product = |at: u32| widen((a.0 >> at) as u16) * widen((b.0 >> at) as u16);
        product(0) + product(16) + c
    };
    t.rare("v_dot2_f32_f16", move |a, b, c: f32| {
        dot(a, b, c.into()) as f32
    });
    t.rare("v_dot2c_f32_f16 v_dot2acc_f32_f16", move |a, b, c: f32| {
        dot(a, b, c.into()) as f32
    })
    .accumulating();
    t.rare("v_dot2_f16_f16", move |a, b, c: Half| Half(dot(a, b, c.0)));
    let of_brain_floats = |a: u32, b: u32, c: f32| {
        let element = |pair: u32, at: u32| f64::from(f32::from_bits(pair >> at << 16));
        (element(a, 0) * element(b, 0) + element(a, 16) * element(b, 16) + f64::from(c)) as f32
    };
    t.rare("v_dot2_f32_bf16", of_brain_floats);
    t.rare("v_dot2acc_f32_bf16", of_brain_floats).accumulating();
}

fn of_each_format(t: &mut Table) {
    type Function = fn(f64) -> f64;
    let roundings: [(&str, Function); 4] = [
        ("trunc", f64::trunc),
        ("ceil", f64::ceil),
        ("floor", f64::floor),
        ("rndne", f64::round_ties_even),
    ];
    // In single, these flush subnormal numbers in every mode.
    let approximations: [(&str, Function); 6] = [
        ("rcp", f64::recip),
        ("rcp_iflag", f64::recip),
        ("sqrt", f64::sqrt),
        ("rsq", |it| it.sqrt().recip()),
        ("exp", f64::exp2),
        ("log", f64::log2),
    ];
    let circular: [(&str, Function); 2] = [
        ("sin", sine),
        ("cos", |it| sine(0.25 - (it - it.round()).abs())),
    ];
    for (stem, f) in [&roundings[..], &approximations, &circular].concat() {
        t.rare(&format!("v_{stem}_f16"), move |a: Half| Half(f(a.0)));
        t.rare(&format!("v_{stem}_f64"), move |a: f64| f(a));
    }
    for (stem, f) in [&roundings[..], &circular].concat() {
        t.rare(&format!("v_{stem}_f32"), move |a: f32| f(a.into()) as f32);
    }
    for (stem, f) in approximations {
        t.rare(&format!("v_{stem}_f32"), move |a: f32| {
            flush(f(flush(a).into()) as f32)
        });
    }
    macro_rules! extremes {
        ($($name:literal: $ty:ty, $format:expr, $speed:ident;)*) => {$({
            let pick = |is_max, a: $ty, b: $ty| <$ty>::from_row(extreme($format, is_max, a.to_row(), b.to_row()));
            for (stem, is_max) in [("min", false), ("max", true)] {
                t.$speed(&format!("v_{stem}_{}", $name), move |a, b| pick(is_max, a, b));
            }
            for (stem, first, then) in [("min3", false, false), ("max3", true, true), ("minmax", false, true), ("maxmin", true, false)] {
                t.rare(&format!("v_{stem}_{}", $name), move |a, b, c| pick(then, pick(first, a, b), c));
            }
            t.rare(&format!("v_med3_{}", $name), |a: $ty, b: $ty, c: $ty| <$ty>::from_row(median($format, [a, b, c].map(Value::to_row))));
        })*};
    }
    extremes! {
        "f16": HalfBits, Format::HALF, rare;
        "f32": f32, Format::SINGLE, hot;
        "f64": f64, Format::DOUBLE, rare;
    }
}

fn divisions(t: &mut Table) {
    macro_rules! of {
        ($($ty:ident: $division:expr),*) => {$({
            let name = |step| format!("v_div_{step}_{}", stringify!($ty));
            let scale = |a: $ty, b: $ty, c: $ty| $division.scale(a.into(), b.into(), c.into());
            t.rare(&name("scale"), move |a, b, c| scale(a, b, c).0 as $ty)
                .flagging(Flag::Computed((move |a, b, c| scale(a, b, c).1).called()));
            t.rare(&name("fmas"), |a: $ty, b: $ty, c: $ty, is_scaled: bool| match is_scaled {
                true => $division.unscaled_fma([a, b, c].map(f64::from)) as $ty,
                false => a.mul_add(b, c),
            })
            .with(Extra::Vcc);
            t.rare(&name("fixup"), |a: $ty, b: $ty, c: $ty| fix_up(a.into(), b.into(), c.into()) as $ty);
        })*};
    }
    of!(f32: division::SINGLE, f64: division::DOUBLE);
    t.rare(
        "v_div_fixup_f16 v_div_fixup_legacy_f16",
        |a: Half, b: Half, c: Half| Half(fix_up(a.0, b.0, c.0)),
    );
}

/// To an integer, each saturates and makes zero of a NaN, as Rust does.
fn conversions(t: &mut Table) {
    t.hot("v_cvt_f32_i32", |a: i32| a as f32)
        .rounding(Exact::Convert);
    t.hot("v_cvt_f32_u32", |a: u32| a as f32)
        .rounding(Exact::Convert);
    t.rare("v_cvt_f32_f64", |a: f64| a as f32)
        .rounding(Exact::Convert);
    t.rare("v_cvt_f16_f32", |a: f32| Half(a.into()))
        .rounding(Exact::Convert);
    t.rare("v_cvt_f16_i16", |a: i16| Half(a.into()))
        .rounding(Exact::Convert);
    t.rare("v_cvt_f16_u16", |a: u16| Half(a.into()))
        .rounding(Exact::Convert);
    t.rare("v_cvt_f32_f16", |a: Half| a.0 as f32);
    t.rare("v_cvt_f64_f32", |a: f32| f64::from(a));
    t.rare("v_cvt_f64_i32", |a: i32| f64::from(a));
    t.rare("v_cvt_f64_u32", |a: u32| f64::from(a));
    t.rare("v_cvt_i32_f32", |a: f32| a as i32);
    t.rare("v_cvt_u32_f32", |a: f32| a as u32);
    t.rare("v_cvt_i32_f64", |a: f64| a as i32);
    t.rare("v_cvt_u32_f64", |a: f64| a as u32);
    t.rare("v_cvt_i16_f16", |a: Half| a.0 as i16);
    t.rare("v_cvt_u16_f16", |a: Half| a.0 as u16);
    t.rare("v_cvt_rpi_i32_f32 v_cvt_nearest_i32_f32", |a: f32| {
        (f64::from(a) + 0.5).floor() as i32
    });
    t.rare("v_cvt_flr_i32_f32 v_cvt_floor_i32_f32", |a: f32| {
        a.floor() as i32
    });
    t.rare("v_cvt_off_f32_i4", |a: i32| (a << 28 >> 28) as f32 / 16.0);
    for byte in 0..4 {
        t.rare(&format!("v_cvt_f32_ubyte{byte}"), move |a: u32| {
            f32::from((a >> (8 * byte)) as u8)
        });
    }
}

fn pair(low: u16, high: u16) -> u32 {
    u32::from(high) << 16 | u32::from(low)
}

fn packing(t: &mut Table) {
    t.rare("v_pack_b32_f16", |low: HalfBits, high: HalfBits| {
        pair(low.0, high.0)
    })
    .monotone();
    let truncated = |it: f32| narrow(it.into(), Rounding::Zero);
    t.rare(
        "v_cvt_pkrtz_f16_f32 v_cvt_pk_rtz_f16_f32",
        move |low, high| pair(truncated(low), truncated(high)),
    );
    t.rare("v_cvt_pk_i16_f32", |low: f32, high: f32| {
        pair(low as i16 as u16, high as i16 as u16)
    });
    t.rare("v_cvt_pk_u16_f32", |low: f32, high: f32| {
        pair(low as u16, high as u16)
    });
    for (name, least, greatest) in [("i16", -1.0, 32767.0), ("u16", 0.0, 65535.0)] {
        let normal =
            move |it: f64| (it.clamp(least, 1.0) * greatest).round_ties_even() as i32 as u16;
        let names = |from| format!("v_cvt_pknorm_{name}_{from} v_cvt_pk_norm_{name}_{from}");
        t.rare(&names("f32"), move |low: f32, high: f32| {
            pair(normal(low.into()), normal(high.into()))
        });
        t.rare(&names("f16"), move |low: Half, high: Half| {
            pair(normal(low.0), normal(high.0))
        });
        t.rare(&format!("v_cvt_norm_{name}_f16"), move |a: Half| {
            normal(a.0)
        });
    }
    for (name, format) in [("fp8", Float8(3)), ("bf8", Float8(2))] {
        let decode = move |bits: u32| format.decode(bits as u8);
        t.rare(&format!("v_cvt_f32_{name}"), decode);
        t.rare(&format!("v_cvt_pk_f32_{name}"), move |both: u32| {
            decode(both).to_row() | decode(both >> 8).to_row() << 32
        });
        t.rare(&format!("v_cvt_pk_{name}_f32"), move |low, high| {
            u16::from_le_bytes([low, high].map(|it| format.encode(it)))
        });
    }
}
