//! Loads, stores and atomics. The outputs and inputs here are only their data.

use gpuc_softfloat::{Format, Rounding};

use super::float::{extreme, narrow, widen};
use super::meaning::{Atomic, Kind, Memory, Table};
use crate::operand::Type::{self, F32, F64, Halves, I32, I64, U32, U64, Words};
use crate::operand::{HIGH_HALF, LOW_HALF};

type Update = fn(Type, [u64; 3]) -> u64;

const SEGMENTS: [&str; 4] = ["flat", "global", "scratch", "buffer"];

/// Each of `suffixes` after each of `prefixes`.
fn names(prefixes: impl IntoIterator<Item = impl AsRef<str>>, suffixes: &str) -> String {
    let after = |prefix: &str| {
        String::from_iter(
            suffixes
                .split_whitespace()
                .map(|it| format!("{prefix}_{it} ")),
        )
    };
    prefixes.into_iter().map(|it| after(it.as_ref())).collect()
}

fn words(bytes: u8) -> Type {
    Words(bytes.div_ceil(4))
}

pub fn add(t: &mut Table) {
    loads_and_stores(t);
    atomics(t);
    let caches = "wbl2 inv invl2 wbinvl1 wbinvl1_vol gl0_inv gl1_inv";
    t.add(
        &names(["buffer"], caches),
        &[],
        &[],
        Kind::Memory(Memory::Cache),
    );
}

fn loads_and_stores(t: &mut Table) {
    let prefixes = |verbs: [&str; 2]| {
        let of_segments = SEGMENTS.map(|it| format!("{it}_{}", verbs[0]));
        Vec::from_iter(
            of_segments
                .into_iter()
                .chain(verbs.map(|it| format!("ds_{it}"))),
        )
    };
    let (loads, stores) = (prefixes(["load", "read"]), prefixes(["store", "write"]));
    let load = |t: &mut Table, names: String, bytes, is_signed, half| {
        t.add(
            &names,
            &[words(bytes)],
            &[],
            Kind::Memory(Memory::Load {
                bytes,
                is_signed,
                half,
            }),
        );
    };
    let store = |t: &mut Table, names: String, bytes, half| {
        t.add(
            &names,
            &[],
            &[words(bytes)],
            Kind::Memory(Memory::Store { bytes, half }),
        );
    };
    let with_halves = |sizes: &str, half: &str| {
        String::from_iter(
            sizes
                .split(' ')
                .map(|size| format!("{size}_{half} {half}_{size} ")),
        )
    };
    for (sizes, bytes, is_signed) in [
        ("ubyte u8", 1, false),
        ("sbyte i8", 1, true),
        ("ushort short u16 b16", 2, false),
        ("sshort i16", 2, true),
    ] {
        load(t, names(&loads, sizes), bytes, is_signed, None);
        load(
            t,
            names(&loads, &with_halves(sizes, "d16")),
            bytes,
            is_signed,
            Some(LOW_HALF),
        );
        load(
            t,
            names(&loads, &with_halves(sizes, "d16_hi")),
            bytes,
            is_signed,
            Some(HIGH_HALF),
        );
    }
    for (sizes, bytes) in [("byte b8", 1), ("short b16", 2)] {
        store(t, names(&stores, sizes), bytes, Some(LOW_HALF));
        store(
            t,
            names(&stores, &with_halves(sizes, "d16_hi")),
            bytes,
            Some(HIGH_HALF),
        );
    }
    for count in [1, 2, 3, 4, 8, 16] {
        let sizes = format!(
            "dwordx{count} b{} {}",
            32 * u32::from(count),
            if count == 1 { "dword" } else { "" }
        );
        load(
            t,
            names(&loads, &sizes) + &names(["s_load"], &sizes),
            4 * count,
            false,
            None,
        );
        store(t, names(&stores, &sizes), 4 * count, None);
    }
    for bytes in [4, 8] {
        for (old, new, step) in [("2", "2addr", 1), ("2st64", "2addr_stride64", 64)] {
            let (size, stride) = (8 * bytes, step * u16::from(bytes));
            let names = format!("ds_read{old}_b{size} ds_load_{new}_b{size}");
            t.add(
                &names,
                &[words(2 * bytes)],
                &[],
                Kind::Memory(Memory::LoadTwo { bytes, stride }),
            );
            let names = format!("ds_write{old}_b{size} ds_store_{new}_b{size}");
            t.add(
                &names,
                &[],
                &[words(bytes); 2],
                Kind::Memory(Memory::StoreTwo { bytes, stride }),
            );
        }
    }
}

fn format_of(ty: Type) -> Format {
    ty.format().expect("the operation is on floats")
}

fn add_floats(ty: Type, [old, a, _]: [u64; 3]) -> u64 {
    match ty {
        F32 => (f32::from_bits(old as u32) + f32::from_bits(a as u32))
            .to_bits()
            .into(),
        _ => (f64::from_bits(old) + f64::from_bits(a)).to_bits(),
    }
}

fn on_halves([old, a, _]: [u64; 3], add: impl Fn(u16, u16) -> u16) -> u64 {
    let sum = |at: u32| u64::from(add((old >> at) as u16, (a >> at) as u16)) << at;
    sum(0) | sum(16)
}

fn atomics(t: &mut Table) {
    // In LDS the name says whether it returns the old value. Elsewhere a bit does.
    let mut add = |stems: &str, suffixes: &str, ty: Type, operands: u8, update: Update| {
        let kind = || {
            Kind::Memory(Memory::Atomic(Atomic {
                ty,
                operands,
                update,
            }))
        };
        let (data, each) = (Words(ty.registers() as u8), stems.split(' '));
        let in_lds = |returns: &str| {
            names(
                each.clone().map(|stem| format!("ds_{stem}{returns}")),
                suffixes,
            )
        };
        t.add(&in_lds(""), &[], &[data; 2][..operands.into()], kind());
        t.add(
            &in_lds("_rtn"),
            &[data],
            &[data; 2][..operands.into()],
            kind(),
        );
        let prefixes = Vec::from_iter(
            SEGMENTS
                .iter()
                .flat_map(|it| each.clone().map(move |stem| format!("{it}_atomic_{stem}"))),
        );
        let mut elsewhere = names(&prefixes, suffixes);
        // gfx9 names no type for an integer.
        if ty.format().is_none() && ty != Halves {
            elsewhere += &if ty.bits() == 64 {
                names(&prefixes, "x2")
            } else {
                prefixes.join(" ")
            };
        }
        t.add(
            &elsewhere,
            &[data],
            &[Words(operands * ty.registers() as u8)],
            kind(),
        );
    };
    let least: Update = |ty, [old, a, _]| ty.integer(old).min(ty.integer(a)) as u64;
    let greatest: Update = |ty, [old, a, _]| ty.integer(old).max(ty.integer(a)) as u64;
    for (ty, suffixes, signed, signed_suffix) in
        [(U32, "u32 b32", I32, "i32"), (U64, "u64 b64", I64, "i64")]
    {
        add("swap wrxchg storexchg", suffixes, ty, 1, |_, [_, a, _]| a);
        add("add", suffixes, ty, 1, |_, [old, a, _]| old.wrapping_add(a));
        add("sub", suffixes, ty, 1, |_, [old, a, _]| old.wrapping_sub(a));
        add("rsub", suffixes, ty, 1, |_, [old, a, _]| {
            a.wrapping_sub(old)
        });
        add("csub", suffixes, ty, 1, |_, [old, a, _]| {
            old.saturating_sub(a)
        });
        add("and", suffixes, ty, 1, |_, [old, a, _]| old & a);
        add("or", suffixes, ty, 1, |_, [old, a, _]| old | a);
        add("xor", suffixes, ty, 1, |_, [old, a, _]| old ^ a);
        add(
            "inc",
            suffixes,
            ty,
            1,
            |_, [old, a, _]| if old >= a { 0 } else { old + 1 },
        );
        add("dec", suffixes, ty, 1, |_, [old, a, _]| {
            if old == 0 || old > a { a } else { old - 1 }
        });
        add("min umin", suffixes, ty, 1, least);
        add("max umax", suffixes, ty, 1, greatest);
        add("min smin", signed_suffix, signed, 1, least);
        add("max smax", signed_suffix, signed, 1, greatest);
        add("mskor", suffixes, ty, 2, |_, [old, mask, bits]| {
            old & !mask | bits
        });
        add(
            "cmpswap cmpstore",
            suffixes,
            ty,
            2,
            |_, [old, new, expected]| if old == expected { new } else { old },
        );
        add("cmpst", suffixes, ty, 2, |_, [old, expected, new]| {
            if old == expected { new } else { old }
        });
    }
    for (ty, suffix) in [(F32, "f32"), (F64, "f64")] {
        add("add", suffix, ty, 1, add_floats);
        add("min", suffix, ty, 1, |ty, [old, a, _]| {
            extreme(format_of(ty), false, old, a)
        });
        add("max", suffix, ty, 1, |ty, [old, a, _]| {
            extreme(format_of(ty), true, old, a)
        });
    }
    add("pk_add", "f16", Halves, 1, |_, values| {
        on_halves(values, |a, b| {
            narrow(widen(a) + widen(b), Rounding::NearestEven)
        })
    });
    add("pk_add", "bf16", Halves, 1, |_, values| {
        let decode = |it: u16| Format::BF16.decode(it.into());
        on_halves(values, |a, b| {
            Format::BF16.add([a, b].map(decode), Rounding::NearestEven) as u16
        })
    });
}
