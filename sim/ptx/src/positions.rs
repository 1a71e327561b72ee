//! Gives a module its source positions and its line counters.

use std::sync::Arc;

use gpuc_sim::front_end::{Inlined, LineCounter, Sources};
use gpuc_sim_sources::Table;
use rustc_hash::FxHashMap;

use crate::syntax::{self, Inlining, Location, Place};

pub struct Positions<'a> {
    written: &'a syntax::Sources<'a>,
    table: Table,
    files: FxHashMap<u64, Arc<str>>,
    /// The latest `.loc` for each place, which is the one that an `inlined_at` means.
    latest: FxHashMap<Place, u32>,
    /// By the numbers of `sim.inlined`.
    calls: FxHashMap<u64, Inlined>,
}

impl<'a> Positions<'a> {
    pub fn new(written: &'a syntax::Sources<'a>) -> Self {
        let files = written.files.iter();
        let mut this = Self {
            written,
            table: Table::new(&written.notes),
            files: files
                .map(|(&number, path)| (number, path[..].into()))
                .collect(),
            latest: FxHashMap::default(),
            calls: FxHashMap::default(),
        };
        for call in &written.inlined_calls {
            let outer = this.calls.get(&call.outer).cloned();
            let inlined = Inlined {
                call: this
                    .table
                    .add(call.file[..].into(), call.line, call.column, outer),
                symbol: call.callee[..].into(),
            };
            this.calls.insert(call.number, inlined);
        }
        this
    }

    /// The index of a `.loc`'s position. They must be given in the order of the text.
    pub fn index_of(&mut self, location: Location) -> u32 {
        let inlined = location.inlining.and_then(|inlining| match inlining {
            Inlining::Numbered(number) => self.calls.get(&number).cloned(),
            Inlining::Comment(calls) => self.add_commented(calls),
            Inlining::Directive { name, at } => Some(Inlined {
                symbol: self.string(name),
                call: (self.latest.get(&at).copied()).unwrap_or_else(|| self.add_place(at, None)),
            }),
        });
        let index = self.add_place(location.place, inlined);
        self.latest.insert(location.place, index);
        index
    }

    /// The one that `sim.count` names.
    pub fn counter(&self, id: u64, index: u64) -> Option<&LineCounter> {
        self.table.counter(id, index)
    }

    pub fn finish(self) -> Sources {
        self.table.finish()
    }

    fn string(&self, (label, offset): (&str, u64)) -> Arc<str> {
        let bytes = self.written.strings.get(label);
        let bytes = bytes.and_then(|it| it.get(offset as usize..));
        let text = bytes.and_then(|it| it.split(|&byte| byte == 0).next());
        String::from_utf8_lossy(text.unwrap_or_default()).into()
    }

    fn add_commented(&mut self, calls: &str) -> Option<Inlined> {
        calls.rsplit("@[").fold(None, |outer, call| {
            let (mut file, mut numbers) = (call.trim_end_matches([' ', ']', '\r']).trim(), [0; 2]);
            for _ in 0..2 {
                if let Some((rest, number)) = file.rsplit_once(':')
                    && let Ok(number) = number.parse()
                {
                    (file, numbers) = (rest, [number, numbers[0]]);
                }
            }
            Some(Inlined {
                symbol: "".into(),
                call: self.table.add(file.into(), numbers[0], numbers[1], outer),
            })
        })
    }

    fn add_place(&mut self, (file, line, column): Place, inlined: Option<Inlined>) -> u32 {
        let file = self.files.get(&file).cloned().unwrap_or_else(|| "?".into());
        self.table.add(file, line, column, inlined)
    }
}
