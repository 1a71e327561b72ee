//! The name and the meaning of each opcode of each chip.

use std::sync::OnceLock;

use crate::chip::Chip;
use crate::isa::{Meaning, meaning_of};

/// The encodings, under AMD's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Sop2,
    Sopk,
    Sop1,
    Sopc,
    Sopp,
    Smem,
    Vop3,
    Vop3p,
    Vopd,
    Ds,
    Flat,
    Scratch,
    Global,
    Mubuf,
    Mtbuf,
    Mimg,
}

const FAMILIES: [&str; 16] = [
    "sop2", "sopk", "sop1", "sopc", "sopp", "smem", "vop3", "vop3p", "vopd", "ds", "flat",
    "scratch", "global", "mubuf", "mtbuf", "mimg",
];

#[derive(Clone, Copy, Default)]
pub struct Opcode {
    /// Empty if the chip has no such opcode.
    pub name: &'static str,
    /// None if the simulator lacks it.
    pub meaning: Option<&'static Meaning>,
}

pub struct Opcodes([Vec<Opcode>; FAMILIES.len()]);

impl Opcodes {
    pub fn of(chip: Chip) -> &'static Self {
        static ALL: [OnceLock<Opcodes>; Chip::ALL.len()] = [const { OnceLock::new() }; _];
        ALL[chip as usize].get_or_init(|| Self::read(chip))
    }

    fn read(chip: Chip) -> Self {
        let text = match chip.is_gfx11() {
            true => include_str!("gfx11.txt"),
            false => include_str!("gfx9.txt"),
        };
        let mut tables: [Vec<Opcode>; _] = Default::default();
        for section in text.split("\n[").skip(1) {
            let (title, lines) = section.split_once("]\n").expect("a title ends");
            let (family, only) = title.split_once(' ').unwrap_or((title, chip.name()));
            let table = &mut tables[FAMILIES
                .iter()
                .position(|&it| it == family)
                .expect("a family")];
            for line in lines.lines().filter(|_| only == chip.name()) {
                let (first, names) = line.split_once(' ').expect("a line has names");
                let first: usize = first.parse().expect("a line starts with a number");
                for (number, name) in (first..).zip(names.split(' ')) {
                    table.resize(table.len().max(number + 1), Opcode::default());
                    table[number] = Opcode {
                        name,
                        meaning: meaning_of(name),
                    };
                }
            }
        }
        Self(tables)
    }

    pub fn get(&self, family: Family, number: u32) -> Opcode {
        (self.0[family as usize].get(number as usize).copied()).unwrap_or_default()
    }
}
