//! The records in which gpuc's linker keeps the simulator's hints: each is an address and a text.

use std::ops::Range;

use gpuc_sim_sources::Note;
use object::{Object, ObjectSection};
use rustc_hash::FxHashMap;

use crate::object::{CodeObject, LoadError, damaged};

const SECTION: &str = ".gpuc.hints";

#[derive(Default)]
pub struct Hints<'a> {
    pub notes: Vec<Note>,
    /// By the address of the `s_nop` that stands for each.
    statements: FxHashMap<u64, &'a str>,
    /// The code whose accesses are volatile or atomic, and that whose loads overread, in order.
    strong: Vec<Range<u64>>,
    overreading: Vec<Range<u64>>,
}

impl<'a> Hints<'a> {
    pub fn read(object: &CodeObject<'a>) -> Result<Self, LoadError> {
        let section = object.file.section_by_name(SECTION);
        let mut bytes = section.map_or(Ok(&[][..]), |it| it.data())?;
        // The two kinds of range may nest.
        let (mut hints, mut open) = (Self::default(), Vec::new());
        while !bytes.is_empty() {
            let (address, text) =
                take_record(&mut bytes).ok_or_else(|| damaged("a hint is cut short"))?;
            match text.split_once(' ').unwrap_or((text, "")) {
                (name, operands) if Note::NAMES.contains(&name) => hints
                    .notes
                    .push(Note::parse(name, operands).map_err(damaged)?),
                (name @ ("sim.strong" | "sim.overread"), _) => open.push((name, address)),
                ("sim.end", _) => match open.pop() {
                    Some(("sim.strong", start)) => hints.strong.push(start..address),
                    Some((_, start)) => hints.overreading.push(start..address),
                    None => return Err(damaged("a hint ends that has not started")),
                },
                _ => _ = hints.statements.insert(address, text),
            }
        }
        for ranges in [&mut hints.strong, &mut hints.overreading] {
            ranges.sort_by_key(|it| (it.start, it.end));
        }
        Ok(hints)
    }

    pub fn statement_at(&self, address: u32) -> Option<&'a str> {
        self.statements.get(&address.into()).copied()
    }

    pub fn is_strong(&self, address: u32) -> bool {
        is_in(&self.strong, address.into())
    }

    pub fn overreads(&self, address: u32) -> bool {
        is_in(&self.overreading, address.into())
    }
}

fn take_record<'a>(bytes: &mut &'a [u8]) -> Option<(u64, &'a str)> {
    let (address, rest) = bytes.split_first_chunk()?;
    let text = std::ffi::CStr::from_bytes_until_nul(rest)
        .ok()?
        .to_str()
        .ok()?;
    *bytes = &rest[text.len() + 1..];
    Some((u64::from_le_bytes(*address), text))
}

fn is_in(ranges: &[Range<u64>], address: u64) -> bool {
    let before = &ranges[..ranges.partition_point(|it| it.start <= address)];
    before.last().is_some_and(|it| it.contains(&address))
}
