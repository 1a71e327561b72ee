//! The encodings of memory instructions. In each, an input has a fixed index, and may be absent.

use super::reader::Reader;
use crate::chip::Chip;
use crate::isa::{Kind, Meaning, Memory};
use crate::opcodes::Family;
use crate::operand::{Operand, Place, Type};

const OFF: Operand = Operand::new(Place::Off, Type::U32);

/// The inputs are the base and a further offset.
pub fn scalar(r: &mut Reader) {
    let Some(meaning) = r.start(Family::Smem, r.bits(0, 18..26), 2) else {
        return;
    };
    if let Some(&ty) = meaning.outputs.first() {
        let output = r.source(r.bits(0, 6..13), ty);
        r.it.outputs.push(output);
    }
    if let Kind::Memory(_) = meaning.kind {
        let has_immediate = r.is_gfx11() || r.bit(0, 17);
        let offset = match r.is_gfx11() || r.bit(0, 14) {
            true => r.source(r.bits(1, 25..32), Type::U32),
            false if has_immediate => Operand::ABSENT,
            false => r.source(r.bits(1, 0..7), Type::U32),
        };
        let base = r.source(2 * r.bits(0, 0..6), Type::U64);
        r.it.inputs.extend([base, offset]);
        r.it.modifiers.offset = if has_immediate { r.signed(1, 0..21) } else { 0 };
        let cache = if r.is_gfx11() {
            [r.bit(0, 14), false, r.bit(0, 13)]
        } else {
            [r.bit(0, 16), false, false]
        };
        r.it.modifiers.cache = cache;
    }
}

/// A register that is loaded or stored.
fn data(meaning: &Meaning, number: u32, ty: Type, is_accumulator: bool) -> Operand {
    let mut operand = Reader::vector(number, ty, is_accumulator);
    if let Kind::Memory(Memory::Load { half, .. } | Memory::Store { half, .. }) = meaning.kind {
        operand.part = half;
    }
    operand
}

/// Its output, unless it is an atomic whose first cache bit asks for none.
fn output_of(r: &Reader, meaning: &Meaning) -> Option<Type> {
    let is_atomic = matches!(meaning.kind, Kind::Memory(Memory::Atomic(_)));
    (meaning.outputs.first().copied()).filter(|_| !is_atomic || r.it.modifiers.cache[0])
}

/// The inputs are the address, and then the data.
pub fn lds(r: &mut Reader) {
    let shift = u32::from(r.is_gfx11());
    let Some(meaning) = r.start(Family::Ds, r.bits(0, 17 + shift..25 + shift), 2) else {
        return;
    };
    let is_accumulator = !r.is_gfx11() && r.bit(0, 25);
    r.it.modifiers.offset = r.bits(0, 0..16) as i32;
    r.it.lacks = r.bit(0, 16 + shift).then_some("the global data share");
    if let Some(&ty) = meaning.outputs.first() {
        r.it.outputs
            .push(data(meaning, r.bits(1, 24..32), ty, is_accumulator));
    }
    let address = matches!(meaning.kind, Kind::Memory(_)).then_some(Type::U32);
    for (at, &ty) in (0..).step_by(8).zip(address.iter().chain(&meaning.inputs)) {
        r.it.inputs.push(match r.bits(1, at..at + 8) {
            number if at == 0 => Reader::vector(number, ty, false),
            number => data(meaning, number, ty, is_accumulator),
        });
    }
}

/// The inputs are the vector address, the data and the scalar address.
pub fn flat(r: &mut Reader) {
    let segment = if r.is_gfx11() {
        r.bits(0, 16..18)
    } else {
        r.bits(0, 14..16)
    };
    let Some(&family) = [Family::Flat, Family::Scratch, Family::Global].get(segment as usize)
    else {
        return;
    };
    let Some(meaning) = r.start(family, r.bits(0, 18..25), 2) else {
        return;
    };
    let cache = if r.is_gfx11() {
        [14, 15, 13]
    } else {
        [16, 17, 25]
    };
    r.it.modifiers.cache = cache.map(|bit| r.bit(0, bit));
    r.it.modifiers.offset = if family == Family::Flat {
        r.bits(0, 0..12) as i32
    } else {
        r.signed(0, 0..13)
    };
    let (base, is_accumulator) = (r.bits(1, 16..23), !r.is_gfx11() && r.bit(1, 23));
    let has_base = family != Family::Flat && base != if r.is_gfx11() { 124 } else { 127 };
    let has_vector = match (family, r.chip) {
        (Family::Scratch, Chip::Gfx90a) => !has_base,
        (Family::Scratch, Chip::Gfx942) => r.bit(0, 13),
        (Family::Scratch, Chip::Gfx1100) => r.bit(1, 23),
        _ => true,
    };
    if r.chip == Chip::Gfx90a && r.bit(0, 13) {
        r.it.lacks = Some("loads into LDS");
    }
    let size = |is_wide| {
        if is_wide && family != Family::Scratch {
            Type::U64
        } else {
            Type::U32
        }
    };
    let inputs = [
        if has_vector {
            Reader::vector(r.bits(1, 0..8), size(!has_base), false)
        } else {
            OFF
        },
        (meaning.inputs.first()).map_or(Operand::ABSENT, |&ty| {
            data(meaning, r.bits(1, 8..16), ty, is_accumulator)
        }),
        match family {
            Family::Flat => Operand::ABSENT,
            _ if has_base => r.source(base, size(true)),
            _ => OFF,
        },
    ];
    r.it.inputs.extend(inputs);
    let output =
        output_of(r, meaning).map(|ty| data(meaning, r.bits(1, 24..32), ty, is_accumulator));
    r.it.outputs.extend(output);
}

/// The inputs are the data, the vector address, the resource and the scalar offset.
pub fn buffer(r: &mut Reader) {
    let Some(meaning) = r.start(
        Family::Mubuf,
        r.bits(0, 18..25 + u32::from(r.is_gfx11())),
        2,
    ) else {
        return;
    };
    let (cache, offen, idxen, lacks) = match r.is_gfx11() {
        true => (
            [14, 12, 13],
            r.bit(1, 22),
            r.bit(1, 23),
            r.bit(1, 21).then_some("TFE"),
        ),
        false => (
            [14, 17, 15],
            r.bit(0, 12),
            r.bit(0, 13),
            r.bit(0, 16).then_some("loads into LDS"),
        ),
    };
    r.it.modifiers.cache = cache.map(|bit| r.bit(0, bit));
    if let Kind::Memory(Memory::Cache) = meaning.kind {
        return;
    }
    r.it.modifiers.offset = r.bits(0, 0..12) as i32;
    (r.it.modifiers.offen, r.it.modifiers.idxen, r.it.lacks) = (offen, idxen, lacks);
    let (number, is_accumulator) = (r.bits(1, 8..16), !r.is_gfx11() && r.bit(1, 23));
    let data = |ty| data(meaning, number, ty, is_accumulator);
    let inputs = [
        meaning
            .inputs
            .first()
            .map_or(Operand::ABSENT, |&ty| data(ty)),
        match u8::from(offen) + u8::from(idxen) {
            0 => OFF,
            count => Reader::vector(r.bits(1, 0..8), Type::Words(count), false),
        },
        r.source(4 * r.bits(1, 16..21), Type::Words(4)),
        r.source(r.bits(1, 24..32), Type::U32),
    ];
    r.it.inputs.extend(inputs);
    let output = output_of(r, meaning).map(|ty| Operand {
        is_implicit: inputs[0].is_present(),
        ..data(ty)
    });
    r.it.outputs.extend(output);
}
