//! Gathers a module's source positions and its line counters.

use std::sync::Arc;

use gpuc_sim::front_end::{CountedFunction, Inlined, LineCounter, Position, Sources};
use rustc_hash::FxHashMap;

use crate::note::Note;

pub struct Table {
    sources: Sources,
    indices: FxHashMap<Position, u32>,
    /// By the numbers of `sim.counters`, the indices of the counted functions.
    counted: FxHashMap<u64, usize>,
}

impl Table {
    pub fn new(notes: &[Note]) -> Self {
        let (mut sources, mut counted) = (Sources::default(), FxHashMap::default());
        for note in notes {
            match note {
                Note::Source(path, checksum) => sources.checksums.push((path.clone(), *checksum)),
                Note::Counters { id, symbol, lines } => {
                    let mut counters = Vec::new();
                    for (file, lines) in lines {
                        let file: Arc<str> = file[..].into();
                        counters.extend(lines.iter().map(|&it| LineCounter::new(file.clone(), it)));
                    }
                    counted.insert(*id, sources.counted.len());
                    let symbol = symbol.clone();
                    sources.counted.push(CountedFunction { symbol, counters });
                }
            }
        }
        let indices = FxHashMap::default();
        Self {
            sources,
            indices,
            counted,
        }
    }

    /// Returns the position's index, which is the same each time.
    pub fn add(&mut self, file: Arc<str>, line: u32, column: u32, inlined: Option<Inlined>) -> u32 {
        let position = Position {
            file,
            line,
            column,
            inlined,
        };
        let positions = &mut self.sources.positions;
        *self.indices.entry(position).or_insert_with_key(|position| {
            positions.push(position.clone());
            positions.len() as u32 - 1
        })
    }

    /// The one that `sim.count` names.
    pub fn counter(&self, id: u64, index: u64) -> Option<&LineCounter> {
        let function = &self.sources.counted[*self.counted.get(&id)?];
        function.counters.get(index as usize)
    }

    pub fn finish(self) -> Sources {
        self.sources
    }
}
