//! The vector ALU's instructions on integers and bits.

use super::meaning::{Extra, Flag, Table};
use super::value::{Body, whole};

pub fn add(t: &mut Table) {
    moves(t);
    logic(t);
    fields(t);
    sums(t);
    products(t);
    extremes(t);
    shorts(t);
    bytes(t);
}

fn moves(t: &mut Table) {
    t.hot(
        "v_mov_b32 v_accvgpr_read_b32 v_accvgpr_write_b32 v_accvgpr_mov_b32",
        |a: u32| a,
    )
    .monotone();
    t.hot("v_mov_b64", |a: u64| a).monotone();
    t.hot("v_mov_b16", |a: u16| a).monotone();
    t.hot(
        "v_cndmask_b32",
        |a: u32, b: u32, is_b: bool| if is_b { b } else { a },
    );
    t.rare(
        "v_cndmask_b16",
        |a: u16, b: u16, is_b: bool| if is_b { b } else { a },
    );
    t.rare("v_cvt_i32_i16", |a: i16| i32::from(a)).monotone();
    t.rare("v_cvt_u32_u16", |a: u16| u32::from(a)).monotone();
}

fn logic(t: &mut Table) {
    t.hot("v_and_b32", |a: u32, b: u32| a & b).monotone();
    t.hot("v_or_b32", |a: u32, b: u32| a | b).monotone();
    t.hot("v_xor_b32", |a: u32, b: u32| a ^ b);
    t.rare("v_xnor_b32", |a: u32, b: u32| !(a ^ b));
    t.hot("v_not_b32", |a: u32| !a).monotone();
    t.hot("v_or3_b32", |a: u32, b: u32, c: u32| a | b | c)
        .monotone();
    t.hot("v_xor3_b32", |a: u32, b: u32, c: u32| a ^ b ^ c);
    t.hot("v_and_or_b32", |a: u32, b: u32, c: u32| a & b | c)
        .monotone();
    t.hot("v_bfi_b32", |mask: u32, a: u32, b: u32| {
        mask & a | !mask & b
    });
    t.rare("v_and_b16", |a: u16, b: u16| a & b).monotone();
    t.rare("v_or_b16", |a: u16, b: u16| a | b).monotone();
    t.rare("v_xor_b16", |a: u16, b: u16| a ^ b);
    t.rare("v_not_b16", |a: u16| !a);
}

fn join(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// A count of zeros, or all ones where all the bits are.
fn found(count: u32) -> u32 {
    if count == 32 { u32::MAX } else { count }
}

fn permute(high: u32, low: u32, selectors: u32) -> u32 {
    let bytes = join(high, low).to_le_bytes();
    u32::from_le_bytes(
        selectors
            .to_le_bytes()
            .map(|selector| match usize::from(selector) {
                byte @ ..8 => bytes[byte],
                sign @ ..12 => (bytes[2 * (sign - 8) + 1] as i8 >> 7) as u8,
                12 => 0,
                _ => 0xff,
            }),
    )
}

fn fields(t: &mut Table) {
    t.hot("v_lshlrev_b32", |by: u32, a: u32| a.wrapping_shl(by));
    t.hot("v_lshrrev_b32", |by: u32, a: u32| a.wrapping_shr(by));
    t.hot("v_ashrrev_i32", |by: u32, a: i32| a.wrapping_shr(by));
    t.hot("v_lshlrev_b64", |by: u32, a: u64| a.wrapping_shl(by));
    t.hot("v_lshrrev_b64", |by: u32, a: u64| a.wrapping_shr(by));
    t.hot("v_ashrrev_i64", |by: u32, a: i64| a.wrapping_shr(by));
    t.hot("v_lshl_or_b32", |a: u32, by: u32, c: u32| {
        a.wrapping_shl(by) | c
    });
    t.hot("v_alignbit_b32", |high: u32, low: u32, by: u16| {
        (join(high, low) >> (by & 31)) as u32
    });
    t.rare("v_alignbyte_b32", |high: u32, low: u32, by: u16| {
        (join(high, low) >> (8 * (by & 3))) as u32
    });
    t.hot("v_bfe_u32", |a: u32, at: u32, width: u32| {
        a.wrapping_shr(at) & !u32::MAX.wrapping_shl(width)
    });
    t.hot("v_bfe_i32", |a: i32, at: u32, width: u32| {
        match width & 31 {
            0 => 0,
            width => a.wrapping_shr(at) << (32 - width) >> (32 - width),
        }
    });
    t.rare("v_bfm_b32", |width: u32, at: u32| {
        (!u32::MAX.wrapping_shl(width)).wrapping_shl(at)
    });
    t.rare("v_perm_b32", permute);
    t.rare("v_bfrev_b32", u32::reverse_bits).monotone();
    t.rare("v_ffbh_u32 v_clz_i32_u32", |a: u32| {
        found(a.leading_zeros())
    });
    t.rare("v_ffbl_b32 v_ctz_i32_b32", |a: u32| {
        found(a.trailing_zeros())
    });
    t.rare("v_ffbh_i32 v_cls_i32", |a: i32| {
        found((a ^ a >> 31).leading_zeros())
    });
    t.rare("v_bcnt_u32_b32", |a: u32, sum: u32| {
        a.count_ones().wrapping_add(sum)
    });
    let below = |mask: u64, lane: u32| (mask & !u64::MAX.wrapping_shl(lane)).count_ones();
    t.rare(
        "v_mbcnt_lo_u32_b32",
        move |mask: u32, sum: u32, lane: u32| below(join(0, mask), lane).wrapping_add(sum),
    )
    .with(Extra::LaneNumber);
    t.rare(
        "v_mbcnt_hi_u32_b32",
        move |mask: u32, sum: u32, lane: u32| below(join(mask, 0), lane).wrapping_add(sum),
    )
    .with(Extra::LaneNumber);
}

#[inline(always)]
fn wide(value: impl Into<i64>) -> i64 {
    value.into()
}

fn sums(t: &mut Table) {
    let add = |a: u32, b: u32| whole::<u32>(wide(a) + wide(b));
    let subtract = |a: u32, b: u32| whole::<u32>(wide(a) - wide(b));
    let reversed = |b: u32, a: u32| whole::<u32>(wide(a) - wide(b));
    t.hot("v_add_u32 v_add_nc_u32", add);
    t.hot("v_sub_u32 v_sub_nc_u32", subtract);
    t.hot("v_subrev_u32 v_subrev_nc_u32", reversed);
    t.hot("v_add_co_u32", add).flagging(Flag::Carry);
    t.hot("v_sub_co_u32", subtract).flagging(Flag::Carry);
    t.hot("v_subrev_co_u32", reversed).flagging(Flag::Carry);
    t.hot(
        "v_addc_co_u32 v_add_co_ci_u32",
        |a: u32, b: u32, c: bool| whole::<u32>(wide(a) + wide(b) + wide(c)),
    )
    .flagging(Flag::Carry);
    t.hot(
        "v_subb_co_u32 v_sub_co_ci_u32",
        |a: u32, b: u32, c: bool| whole::<u32>(wide(a) - wide(b) - wide(c)),
    )
    .flagging(Flag::Carry);
    t.rare(
        "v_subbrev_co_u32 v_subrev_co_ci_u32",
        |b: u32, a: u32, c: bool| whole::<u32>(wide(a) - wide(b) - wide(c)),
    )
    .flagging(Flag::Carry);
    t.rare("v_add_i32 v_add_nc_i32", |a: i32, b: i32| {
        whole::<i32>(wide(a) + wide(b))
    });
    t.rare("v_sub_i32 v_sub_nc_i32", |a: i32, b: i32| {
        whole::<i32>(wide(a) - wide(b))
    });
    t.hot("v_add3_u32", |a: u32, b: u32, c: u32| {
        whole::<u32>(wide(a) + wide(b) + wide(c))
    });
    t.hot("v_lshl_add_u32", |a: u32, by: u32, c: u32| {
        a.wrapping_shl(by).wrapping_add(c)
    });
    t.hot("v_add_lshl_u32", |a: u32, b: u32, by: u32| {
        a.wrapping_add(b).wrapping_shl(by)
    });
    t.hot("v_lshl_add_u64", |a: u64, by: u32, c: u64| {
        (a << (by & 7)).wrapping_add(c)
    });
    t.hot("v_xad_u32", |a: u32, b: u32, c: u32| {
        (a ^ b).wrapping_add(c)
    });
}

#[inline(always)]
fn unsigned_24(a: u32, b: u32) -> i64 {
    wide(a & 0xff_ffff) * wide(b & 0xff_ffff)
}

#[inline(always)]
fn signed_24(a: i32, b: i32) -> i64 {
    wide(a << 8 >> 8) * wide(b << 8 >> 8)
}

fn products(t: &mut Table) {
    t.hot("v_mul_lo_u32", |a: u32, b: u32| {
        whole::<u32>(a.wrapping_mul(b).into())
    });
    t.hot("v_mul_hi_u32", |a: u32, b: u32| {
        ((u64::from(a) * u64::from(b)) >> 32) as u32
    });
    t.rare("v_mul_hi_i32", |a: i32, b: i32| {
        ((wide(a) * wide(b)) >> 32) as i32
    });
    t.hot("v_mul_u32_u24", |a, b| whole::<u32>(unsigned_24(a, b)));
    t.rare("v_mul_i32_i24", |a, b| whole::<i32>(signed_24(a, b)));
    t.rare("v_mul_hi_u32_u24", |a, b| (unsigned_24(a, b) >> 32) as u32);
    t.rare("v_mul_hi_i32_i24", |a, b| (signed_24(a, b) >> 32) as i32);
    t.hot("v_mad_u32_u24", |a, b, c: u32| {
        whole::<u32>(unsigned_24(a, b) + wide(c))
    });
    t.rare("v_mad_i32_i24", |a, b, c: i32| {
        whole::<i32>(signed_24(a, b) + wide(c))
    });
    t.rare("v_mad_u32_u16", |a: u16, b: u16, c: u32| {
        whole::<u32>(wide(a) * wide(b) + wide(c))
    });
    t.rare("v_mad_i32_i16", |a: i16, b: i16, c: i32| {
        whole::<i32>(wide(a) * wide(b) + wide(c))
    });
    let unsigned = |a: u32, b: u32, c: u64| (u64::from(a) * u64::from(b)).overflowing_add(c);
    t.hot("v_mad_u64_u32", move |a, b, c| unsigned(a, b, c).0)
        .flagging(Flag::Computed(
            (move |a, b, c| unsigned(a, b, c).1).inlined(),
        ));
    // The flag is bit 64 of the sum.
    let is_negative = |a: i32, b: i32, c: i64| i128::from(wide(a) * wide(b)) + i128::from(c) < 0;
    t.hot("v_mad_i64_i32", |a: i32, b: i32, c: i64| {
        (wide(a) * wide(b)).wrapping_add(c)
    })
    .flagging(Flag::Computed(is_negative.called()));
}

fn extremes(t: &mut Table) {
    macro_rules! of {
        ($($ty:ident: $speed:ident),*) => {$({
            let name = |stem| format!("v_{stem}_{}", stringify!($ty));
            t.$speed(&name("min"), <$ty>::min);
            t.$speed(&name("max"), <$ty>::max);
            t.rare(&name("min3"), |a: $ty, b: $ty, c: $ty| a.min(b).min(c));
            t.rare(&name("max3"), |a: $ty, b: $ty, c: $ty| a.max(b).max(c));
            t.rare(&name("med3"), |a: $ty, b: $ty, c: $ty| a.min(b).max(a.max(b).min(c)));
            t.rare(&name("minmax"), |a: $ty, b: $ty, c: $ty| a.min(b).max(c));
            t.rare(&name("maxmin"), |a: $ty, b: $ty, c: $ty| a.max(b).min(c));
        })*};
    }
    of!(u32: hot, i32: hot, u16: rare, i16: rare);
}

fn shorts(t: &mut Table) {
    t.rare("v_add_u16 v_add_nc_u16", |a: u16, b: u16| {
        whole::<u16>(wide(a) + wide(b))
    });
    t.rare("v_sub_u16 v_sub_nc_u16", |a: u16, b: u16| {
        whole::<u16>(wide(a) - wide(b))
    });
    t.rare("v_subrev_u16", |b: u16, a: u16| {
        whole::<u16>(wide(a) - wide(b))
    });
    t.rare("v_add_i16 v_add_nc_i16", |a: i16, b: i16| {
        whole::<i16>(wide(a) + wide(b))
    });
    t.rare("v_sub_i16 v_sub_nc_i16", |a: i16, b: i16| {
        whole::<i16>(wide(a) - wide(b))
    });
    t.rare("v_mul_lo_u16", u16::wrapping_mul);
    t.rare("v_mad_u16 v_mad_legacy_u16", |a: u16, b: u16, c: u16| {
        whole::<u16>(wide(a) * wide(b) + wide(c))
    });
    t.rare("v_mad_i16 v_mad_legacy_i16", |a: i16, b: i16, c: i16| {
        whole::<i16>(wide(a) * wide(b) + wide(c))
    });
    t.rare("v_lshlrev_b16", |by: u16, a: u16| a.wrapping_shl(by.into()));
    t.rare("v_lshrrev_b16", |by: u16, a: u16| a.wrapping_shr(by.into()));
    t.rare("v_ashrrev_i16", |by: u16, a: i16| a.wrapping_shr(by.into()));
    t.rare("v_cvt_pk_u16_u32", |low: u32, high: u32| {
        low.min(0xffff) | high.min(0xffff) << 16
    });
    let saturate = |it: i32| it.clamp(i16::MIN.into(), i16::MAX.into()) as u32;
    t.rare("v_cvt_pk_i16_i32", move |low, high| {
        saturate(low) & 0xffff | saturate(high) << 16
    });
    let byte = |it: u32| (it as i16).clamp(0, 255) as u16;
    t.rare("v_sat_pk_u8_i16", move |pair: u32| {
        byte(pair) | byte(pair >> 16) << 8
    });
}

/// The fields of `bits` bits in a word.
fn elements(word: u32, bits: u32, is_signed: bool) -> impl Iterator<Item = i64> {
    (1..=32 / bits).map(move |count| match word << (32 - count * bits) {
        top if is_signed => wide(top as i32 >> (32 - bits)),
        top => wide(top >> (32 - bits)),
    })
}

fn pairs(a: u32, b: u32, bits: u32) -> impl Iterator<Item = (i64, i64)> {
    elements(a, bits, false).zip(elements(b, bits, false))
}

/// Bits 0 and 1 of `signs` say whether the elements of `a` and of `b` are signed.
fn dot(a: u32, b: u32, bits: u32, signs: u32) -> i64 {
    let pairs = elements(a, bits, signs & 1 != 0).zip(elements(b, bits, signs & 2 != 0));
    pairs.map(|(a, b)| a * b).sum()
}

fn distance(pairs: impl Iterator<Item = (i64, i64)>) -> i64 {
    pairs.map(|(a, b)| (a - b).abs()).sum()
}

fn bytes(t: &mut Table) {
    for bits in [16, 8, 4] {
        let count = 32 / bits;
        let signed = move |a, b, c: i32| whole::<i32>(dot(a, b, bits, 3) + wide(c));
        t.rare(&format!("v_dot{count}_i32_i{bits}"), signed);
        t.rare(&format!("v_dot{count}c_i32_i{bits}"), signed)
            .accumulating();
        t.rare(&format!("v_dot{count}_u32_u{bits}"), move |a, b, c: u32| {
            whole::<u32>(dot(a, b, bits, 0) + wide(c))
        });
        t.rare(
            &format!("v_dot{count}_i32_iu{bits}"),
            move |a, b, c: i32, signs| whole::<i32>(dot(a, b, bits, signs) + wide(c)),
        )
        .with(Extra::Signs);
    }
    for bits in [8, 16, 32] {
        t.rare(&format!("v_sad_u{bits}"), move |a, b, c: u32| {
            whole::<u32>(distance(pairs(a, b, bits)) + wide(c))
        });
    }
    t.rare("v_sad_hi_u8", |a, b, c: u32| {
        whole::<u32>((distance(pairs(a, b, 8)) << 16) + wide(c))
    });
    t.rare("v_msad_u8", |a, b, c: u32| {
        whole::<u32>(distance(pairs(a, b, 8).filter(|it| it.1 != 0)) + wide(c))
    });
    t.rare("v_lerp_u8", |a: u32, b: u32, round: u32| {
        let mean = |at: u32| ((a >> at & 0xff) + (b >> at & 0xff) + (round >> at & 1)) >> 1 << at;
        mean(0) | mean(8) | mean(16) | mean(24)
    });
}
