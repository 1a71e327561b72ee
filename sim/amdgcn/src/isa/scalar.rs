//! The scalar ALU.

use super::meaning::Scc::{Bit, Keep, NonZero, Overflow};
use super::meaning::{Kind, Meaning, Scc, Table};
use crate::operand::Type::{self, Flag, I32, I64, U32, U64};

type Body = fn([i128; 3]) -> i128;
type Logic = fn(u64, u64) -> u64;

/// Where a minimum or a maximum keeps whether it has chosen its first input.
const CHOSE_FIRST: u8 = 64;

fn choose(is_first: bool, a: i128, b: i128) -> i128 {
    i128::from(if is_first { a } else { b } as u64) | i128::from(is_first) << CHOSE_FIRST
}

/// The bits whose offset and width a control word gives.
fn extract(value: i128, control: i128, size: u32, is_signed: bool) -> i128 {
    let width = (control as u32 >> 16 & 0x7f).min(size);
    let bits = value >> (control as u32 % size) & ((1 << width) - 1);
    let sign = i128::from(is_signed) << width >> 1;
    (bits ^ sign) - sign
}

/// A count of zeros, or -1 where all the bits are.
fn found(count: u32, size: u32) -> i128 {
    if count == size { -1 } else { count.into() }
}

/// The first bit of each group of four that has any.
fn any_of_quads(bits: i128) -> i128 {
    (bits | bits >> 1 | bits >> 2 | bits >> 3) & 0x1111_1111_1111_1111
}

impl Table {
    fn scalar(
        &mut self,
        names: &str,
        output: Type,
        inputs: &[Type],
        scc: Scc,
        body: Body,
    ) -> &mut Meaning {
        self.add(names, &[output], inputs, Kind::Scalar(scc, body))
    }

    /// Adds the forms for 32 and for 64 bits.
    fn both(&mut self, stems: &str, inputs: usize, scc: Scc, body: Body) {
        for ty in [U32, U64] {
            self.scalar(&sized(stems, "", ty), ty, &[ty; 2][..inputs], scc, body);
        }
    }
}

fn sized(stems: &str, suffix: &str, ty: Type) -> String {
    let name = |stem| format!("s_{stem}{suffix}_b{} ", ty.bits());
    stems.split(' ').map(name).collect()
}

pub fn add(t: &mut Table) {
    arithmetic(t);
    logic(t);
    bits(t);
    comparisons(t);
    t.both("mov", 1, Keep, |[a, ..]| a);
    t.scalar("s_movk_i32", I32, &[I32], Keep, |[a, ..]| a);
    let moved: Body = |[a, scc, old]| if scc != 0 { a } else { old };
    t.scalar(
        "s_cmov_b32 s_cmovk_i32",
        I32,
        &[I32, Flag, I32],
        Keep,
        moved,
    )
    .accumulating();
    t.scalar("s_cmov_b64", U64, &[U64, Flag, U64], Keep, moved)
        .accumulating();
    for ty in [U32, U64] {
        t.scalar(
            &sized("cselect", "", ty),
            ty,
            &[ty, ty, Flag],
            Keep,
            |[a, b, scc]| if scc != 0 { a } else { b },
        );
    }
}

fn arithmetic(t: &mut Table) {
    t.scalar("s_add_u32", U32, &[U32; 2], Bit(32), |[a, b, _]| a + b);
    t.scalar("s_sub_u32", U32, &[U32; 2], Bit(32), |[a, b, _]| a - b);
    t.scalar(
        "s_addc_u32",
        U32,
        &[U32, U32, Flag],
        Bit(32),
        |[a, b, c]| a + b + c,
    );
    t.scalar(
        "s_subb_u32",
        U32,
        &[U32, U32, Flag],
        Bit(32),
        |[a, b, c]| a - b - c,
    );
    t.scalar("s_add_i32", I32, &[I32; 2], Overflow, |[a, b, _]| a + b);
    t.scalar("s_addk_i32", I32, &[I32; 2], Overflow, |[a, b, _]| a + b)
        .accumulating();
    t.scalar("s_sub_i32", I32, &[I32; 2], Overflow, |[a, b, _]| a - b);
    t.scalar("s_mul_i32", I32, &[I32; 2], Keep, |[a, b, _]| a * b);
    t.scalar("s_mulk_i32", I32, &[I32; 2], Keep, |[a, b, _]| a * b)
        .accumulating();
    t.scalar("s_mul_hi_u32", U32, &[U32; 2], Keep, |[a, b, _]| {
        (a * b) >> 32
    });
    t.scalar("s_mul_hi_i32", I32, &[I32; 2], Keep, |[a, b, _]| {
        (a * b) >> 32
    });
    t.scalar("s_abs_i32", I32, &[I32], NonZero, |[a, ..]| a.abs());
    t.scalar("s_absdiff_i32", I32, &[I32; 2], NonZero, |[a, b, _]| {
        i128::from((a - b) as i32).abs()
    });
    for (ty, name) in [(I32, "i32"), (U32, "u32")] {
        t.scalar(
            &format!("s_min_{name}"),
            ty,
            &[ty; 2],
            Bit(CHOSE_FIRST),
            |[a, b, _]| choose(a < b, a, b),
        );
        t.scalar(
            &format!("s_max_{name}"),
            ty,
            &[ty; 2],
            Bit(CHOSE_FIRST),
            |[a, b, _]| choose(a >= b, a, b),
        );
    }
    t.scalar("s_lshl1_add_u32", U32, &[U32; 2], Overflow, |[a, b, _]| {
        2 * a + b
    });
    t.scalar("s_lshl2_add_u32", U32, &[U32; 2], Overflow, |[a, b, _]| {
        4 * a + b
    });
    t.scalar("s_lshl3_add_u32", U32, &[U32; 2], Overflow, |[a, b, _]| {
        8 * a + b
    });
    t.scalar("s_lshl4_add_u32", U32, &[U32; 2], Overflow, |[a, b, _]| {
        16 * a + b
    });
}

fn logic(t: &mut Table) {
    macro_rules! logic {
        ($($stems:literal => |$a:ident, $b:ident| $result:expr,)*) => {
            [$(($stems, (|[$a, $b, _]| $result) as Body, (|$a, $b| $result) as Logic)),*]
        };
    }
    let all = logic! {
        "and" => |a, b| a & b,
        "or" => |a, b| a | b,
        "xor" => |a, b| a ^ b,
        "nand" => |a, b| !(a & b),
        "nor" => |a, b| !(a | b),
        "xnor" => |a, b| !(a ^ b),
        "andn2 and_not1" => |a, b| a & !b,
        "orn2 or_not1" => |a, b| a | !b,
        "andn1 and_not0" => |a, b| !a & b,
        "orn1 or_not0" => |a, b| !a | b,
    };
    for (stems, plain, body) in all {
        t.both(stems, 2, NonZero, plain);
        for ty in [U32, U64] {
            for (suffix, saves_old) in [("_saveexec", true), ("_wrexec", false)] {
                t.add(
                    &sized(stems, suffix, ty),
                    &[ty],
                    &[ty],
                    Kind::SetExec { body, saves_old },
                );
            }
        }
    }
    t.both("not", 1, NonZero, |[a, ..]| !a);
    t.both("wqm", 1, NonZero, |[a, ..]| any_of_quads(a) * 0xf);
    t.both("quadmask", 1, NonZero, |[a, ..]| {
        (0..16)
            .map(|quad| (any_of_quads(a) >> (4 * quad) & 1) << quad)
            .sum()
    });
}

fn bits(t: &mut Table) {
    t.scalar("s_lshl_b32", U32, &[U32; 2], NonZero, |[a, b, _]| {
        a << (b & 31)
    });
    t.scalar("s_lshr_b32", U32, &[U32; 2], NonZero, |[a, b, _]| {
        a >> (b & 31)
    });
    t.scalar("s_ashr_i32", I32, &[I32, U32], NonZero, |[a, b, _]| {
        a >> (b & 31)
    });
    t.scalar("s_lshl_b64", U64, &[U64, U32], NonZero, |[a, b, _]| {
        a << (b & 63)
    });
    t.scalar("s_lshr_b64", U64, &[U64, U32], NonZero, |[a, b, _]| {
        a >> (b & 63)
    });
    t.scalar("s_ashr_i64", I64, &[I64, U32], NonZero, |[a, b, _]| {
        a >> (b & 63)
    });
    t.scalar("s_bfm_b32", U32, &[U32; 2], Keep, |[a, b, _]| {
        ((1 << (a & 31)) - 1) << (b & 31)
    });
    t.scalar("s_bfm_b64", U64, &[U32; 2], Keep, |[a, b, _]| {
        ((1 << (a & 63)) - 1) << (b & 63)
    });
    t.scalar("s_bfe_u32", U32, &[U32; 2], NonZero, |[a, b, _]| {
        extract(a, b, 32, false)
    });
    t.scalar("s_bfe_i32", I32, &[I32, U32], NonZero, |[a, b, _]| {
        extract(a, b, 32, true)
    });
    t.scalar("s_bfe_u64", U64, &[U64, U32], NonZero, |[a, b, _]| {
        extract(a, b, 64, false)
    });
    t.scalar("s_bfe_i64", I64, &[I64, U32], NonZero, |[a, b, _]| {
        extract(a, b, 64, true)
    });
    t.scalar("s_sext_i32_i8", I32, &[U32], Keep, |[a, ..]| {
        (a as i8).into()
    });
    t.scalar("s_sext_i32_i16", I32, &[U32], Keep, |[a, ..]| {
        (a as i16).into()
    });
    t.scalar("s_pack_ll_b32_b16", U32, &[U32; 2], Keep, |[a, b, _]| {
        a & 0xffff | b << 16
    });
    t.scalar("s_pack_lh_b32_b16", U32, &[U32; 2], Keep, |[a, b, _]| {
        a & 0xffff | b & !0xffff
    });
    t.scalar("s_pack_hl_b32_b16", U32, &[U32; 2], Keep, |[a, b, _]| {
        a >> 16 | b << 16
    });
    t.scalar("s_pack_hh_b32_b16", U32, &[U32; 2], Keep, |[a, b, _]| {
        a >> 16 | b & !0xffff
    });
    t.scalar("s_brev_b32", U32, &[U32], Keep, |[a, ..]| {
        (a as u32).reverse_bits().into()
    });
    t.scalar("s_brev_b64", U64, &[U64], Keep, |[a, ..]| {
        (a as u64).reverse_bits().into()
    });
    t.scalar("s_bitreplicate_b64_b32", U64, &[U32], Keep, |[a, ..]| {
        (0..32).map(|bit| (3 * (a >> bit & 1)) << (2 * bit)).sum()
    });
    t.scalar("s_bitset0_b32", U32, &[U32; 2], Keep, |[a, old, _]| {
        old & !(1 << (a & 31))
    })
    .accumulating();
    t.scalar("s_bitset1_b32", U32, &[U32; 2], Keep, |[a, old, _]| {
        old | 1 << (a & 31)
    })
    .accumulating();
    t.scalar("s_bitset0_b64", U64, &[U32, U64], Keep, |[a, old, _]| {
        old & !(1 << (a & 63))
    })
    .accumulating();
    t.scalar("s_bitset1_b64", U64, &[U32, U64], Keep, |[a, old, _]| {
        old | 1 << (a & 63)
    })
    .accumulating();

    let mut count = |names, input, scc, body| _ = t.scalar(names, I32, &[input], scc, body);
    count("s_bcnt0_i32_b32", U32, NonZero, |[a, ..]| {
        (a as u32).count_zeros().into()
    });
    count("s_bcnt0_i32_b64", U64, NonZero, |[a, ..]| {
        (a as u64).count_zeros().into()
    });
    count("s_bcnt1_i32_b32", U32, NonZero, |[a, ..]| {
        a.count_ones().into()
    });
    count("s_bcnt1_i32_b64", U64, NonZero, |[a, ..]| {
        a.count_ones().into()
    });
    count("s_ff0_i32_b32", U32, Keep, |[a, ..]| {
        found(a.trailing_ones(), 32)
    });
    count("s_ff0_i32_b64", U64, Keep, |[a, ..]| {
        found(a.trailing_ones(), 64)
    });
    count("s_ff1_i32_b32 s_ctz_i32_b32", U32, Keep, |[a, ..]| {
        found(a.trailing_zeros(), 128)
    });
    count("s_ff1_i32_b64 s_ctz_i32_b64", U64, Keep, |[a, ..]| {
        found(a.trailing_zeros(), 128)
    });
    count("s_flbit_i32_b32 s_clz_i32_u32", U32, Keep, |[a, ..]| {
        found(a.leading_zeros() - 96, 32)
    });
    count("s_flbit_i32_b64 s_clz_i32_u64", U64, Keep, |[a, ..]| {
        found(a.leading_zeros() - 64, 64)
    });
    count("s_flbit_i32 s_cls_i32", I32, Keep, |[a, ..]| {
        found((a ^ a >> 64).leading_zeros() - 96, 32)
    });
    count("s_flbit_i32_i64 s_cls_i32_i64", I64, Keep, |[a, ..]| {
        found((a ^ a >> 64).leading_zeros() - 64, 64)
    });
}

fn comparisons(t: &mut Table) {
    let mut test = |names: &str, inputs: [Type; 2], body| {
        _ = t.add(names, &[], &inputs, Kind::Scalar(Bit(0), body))
    };
    let relations: [(&str, Body); 6] = [
        ("eq", |[a, b, _]| (a == b).into()),
        ("lg", |[a, b, _]| (a != b).into()),
        ("gt", |[a, b, _]| (a > b).into()),
        ("ge", |[a, b, _]| (a >= b).into()),
        ("lt", |[a, b, _]| (a < b).into()),
        ("le", |[a, b, _]| (a <= b).into()),
    ];
    for (relation, body) in relations {
        for (ty, name) in [(I32, "i32"), (U32, "u32"), (U64, "u64")] {
            test(
                &format!("s_cmp_{relation}_{name} s_cmpk_{relation}_{name}"),
                [ty; 2],
                body,
            );
        }
    }
    test("s_bitcmp0_b32", [U32; 2], |[a, b, _]| !a >> (b & 31));
    test("s_bitcmp1_b32", [U32; 2], |[a, b, _]| a >> (b & 31));
    test("s_bitcmp0_b64", [U64, U32], |[a, b, _]| !a >> (b & 63));
    test("s_bitcmp1_b64", [U64, U32], |[a, b, _]| a >> (b & 63));
}
