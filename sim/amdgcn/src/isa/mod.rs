//! What each instruction means, by its name. gfx11 has renamed many, so an entry may list several.
//!
//! `meaning` has the types, `value` lets a closure's signature give an instruction's, `float` and
//! `division` are arithmetic, and each other file lists a family. Any instruction that none lists is
//! one that the simulator lacks.

mod compare;
mod control;
mod division;
mod float;
mod floats;
mod integers;
mod meaning;
mod memory;
mod packed;
mod scalar;
mod value;

use std::sync::LazyLock;

pub use float::{narrow, widen};
pub use meaning::{Atomic, Control, Exact, Extra, Flag, Kind, Lane, Meaning, Memory, Scc, Vector};

use meaning::Table;

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    let families = [
        scalar::add,
        control::add,
        integers::add,
        floats::add,
        compare::add,
        packed::add,
        memory::add,
    ];
    families.into_iter().for_each(|add| add(&mut table));
    table
});

pub fn meaning_of(name: &str) -> Option<&'static Meaning> {
    TABLE.get(name)
}
