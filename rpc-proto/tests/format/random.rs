//! Seeded formats and values.

use std::ffi::CString;

use fastrand::Rng;
use gpuc_proto::format::{ArgKind, ArgUses};

use crate::call::{Value, assert_same, double};

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

fn any_double(rng: &mut Rng) -> f64 {
    let near = |rng: &mut Rng, value: f64| f64::from_bits(value.to_bits() + rng.u64(..3) - 1);
    let magnitude = match rng.u8(..9) {
        0 => f64::from_bits(rng.u64(..)),
        1 => f64::from_bits(rng.u64(..) >> rng.u32(12..64)),
        2 => pick(
            rng,
            &[0.0, f64::INFINITY, f64::NAN, f64::MAX, f64::MIN_POSITIVE],
        ),
        // Exact ties, in binary and in decimal places.
        3 => f64::from(rng.u32(..) >> rng.u32(..32)) / f64::from(1 << rng.u32(..20)),
        4 => f64::from(rng.u32(..2000) * 5) * 10f64.powi(rng.i32(0..20)),
        5 => {
            let power = 10f64.powi(rng.i32(-30..30));
            near(rng, power)
        }
        // Runs of nines that carry.
        6 => {
            let nines = (1.0 - 5.0 * 10f64.powi(-rng.i32(1..17))) * 10f64.powi(rng.i32(-8..18));
            near(rng, nines)
        }
        _ => rng.f64() * 10f64.powi(rng.i32(-25..25)),
    };
    if rng.bool() { -magnitude } else { magnitude }
}

fn any_wide(rng: &mut Rng) -> u32 {
    match rng.u8(..40) {
        0 => pick(rng, &[0xd800, 0xdfff, 0x8000_0000]),
        _ => {
            let last = pick(rng, &['\x7f', '\u{7ff}', '\u{ffff}', char::MAX]);
            rng.char('\x01'..=last).into()
        }
    }
}

fn any_value(rng: &mut Rng, kind: ArgKind) -> Value {
    let len = rng.usize(..12);
    match kind {
        ArgKind::Double => double(any_double(rng)),
        _ if rng.u8(..10) == 0 => Value::Bits(0),
        ArgKind::Str => {
            Value::Str(CString::new(Vec::from_iter((0..len).map(|_| rng.u8(1..)))).unwrap())
        }
        ArgKind::WideStr => Value::Wide((0..len).map(|_| any_wide(rng)).chain([0]).collect()),
        _ => Value::Bits((rng.i64(..) >> rng.u32(..64)) as u64),
    }
}

/// One conversion and its arguments. With `positions`, each use names the next free position.
fn add_conversion(rng: &mut Rng, positions: bool, text: &mut String, values: &mut Vec<Value>) {
    let conversion = pick(rng, b"diuoxXbBfFeEgGaAffeeggcsspCS%") as char;
    let length = match conversion {
        'd' | 'i' | 'u' | 'o' | 'x' | 'X' | 'b' | 'B' => {
            pick(rng, &["", "", "h", "hh", "l", "ll", "j", "z", "t"])
        }
        'C' | 'S' | 'p' => "",
        _ => pick(rng, &["", "", "l"]),
    };
    let position = |values: &[Value]| match positions {
        true => format!("{}$", values.len()),
        false => String::new(),
    };
    let flags: String = (0..rng.u8(..4))
        .map(|_| pick(rng, b"-+ #0'") as char)
        .collect();
    let mut amounts = String::new();
    for start in ["", "."] {
        match rng.u8(..8) {
            0..3 => {}
            3..6 => amounts += &format!("{start}{}", rng.u32(..24)),
            6 => amounts += &format!("{start}{}", rng.u32(..1200) >> rng.u32(..6)),
            _ => {
                // With positions, glibc pads a left-justified float with zeros: `1.5` becomes `1.500`.
                let least = if positions && start.is_empty() {
                    0
                } else {
                    -30
                };
                values.push(Value::Bits(rng.i64(least..30) as u64));
                amounts += &format!("{start}*{}", position(values));
            }
        }
    }
    let mut own_position = String::new();
    if let Some(used) = ArgUses::new(format!("%{length}{conversion}").as_bytes()).next() {
        values.push(match (conversion, length) {
            ('C', _) | ('c', "l") => Value::Bits(any_wide(rng).into()),
            _ => any_value(rng, used.kind),
        });
        own_position = position(values);
    }
    *text += &format!("%{own_position}{flags}{amounts}{length}{conversion}");
}

#[test]
fn well_formed_formats_print_as_in_glibc() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..400_000 {
        let positions = rng.u8(..5) == 0;
        let (mut parts, mut values) = (Vec::new(), Vec::new());
        for _ in 0..rng.u8(1..4) {
            let mut text = pick(&mut rng, &["", " ", "é=", "1$"]).to_owned();
            add_conversion(&mut rng, positions, &mut text, &mut values);
            parts.push(text);
        }
        if positions {
            rng.shuffle(&mut parts);
        }
        assert_same(parts.concat(), &values);
    }
}

#[test]
fn floats_are_exact_at_every_precision() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..400_000 {
        let style = pick(&mut rng, &["%.*f", "%.*e", "%.*g", "%#.*g", "%.*a"]);
        let most = pick(&mut rng, &[8, 20, 20, 20, 40, 40, 1100]);
        assert_same(
            style,
            &[Value::Bits(rng.u64(..most)), double(any_double(&mut rng))],
        );
    }
}

#[test]
fn plain_conversions_print_as_in_glibc() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..100_000 {
        let text = format!("%d %ld %s %f %.{}f", rng.u8(..22));
        let kinds = ArgUses::new(text.as_bytes()).map(|used| used.kind);
        let values: Vec<_> = kinds.map(|kind| any_value(&mut rng, kind)).collect();
        assert_same(text, &values);
    }
}

#[test]
fn malformed_formats_print_as_in_glibc() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..200_000 {
        let text: Vec<u8> = (0..rng.u8(..9))
            .map(|_| pick(&mut rng, b"%%%%%-+ #0'I12.*$hhlzdxcpyk\xe9"))
            .collect();
        let far = |used: gpuc_proto::format::ArgUse| used.position.is_some_and(|at| at.get() > 24);
        if text
            .windows(3)
            .any(|three| three.iter().all(u8::is_ascii_digit))
            || ArgUses::new(&text[..]).any(far)
        {
            continue;
        }
        let values = Vec::from_iter((0..24).map(|_| Value::Bits(rng.u64(..40))));
        assert_same(text, &values);
    }
}
