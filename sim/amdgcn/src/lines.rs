//! The source position of each instruction, with the calls that inlined it, from DWARF.

use std::ops::Range;
use std::sync::Arc;

use addr2line::gimli::{self, Dwarf, EndianSlice, LittleEndian, SectionId};
use gpuc_sim::front_end::Inlined;
use gpuc_sim_sources::Table;
use object::{Object, ObjectSection};
use rustc_hash::FxHashMap;

use crate::object::CodeObject;

/// Runs of code in order, each with the index of its position.
#[derive(Default)]
pub struct Lines(Vec<(Range<u64>, u32)>);

impl Lines {
    /// A GPU runs code whose DWARF is damaged, so that only costs it the rest of its lines.
    pub fn read(object: &CodeObject, table: &mut Table) -> Self {
        let mut lines = Self::default();
        _ = lines.add_all(object, table);
        lines.0.sort_by_key(|it| it.0.start);
        lines
    }

    pub fn at(&self, address: u32) -> Option<u32> {
        let address = u64::from(address);
        let (range, index) = self.0[..self.0.partition_point(|it| it.0.start <= address)].last()?;
        range.contains(&address).then_some(*index)
    }

    fn add_all(&mut self, object: &CodeObject, table: &mut Table) -> gimli::Result<()> {
        let section = |id: SectionId| {
            let bytes = object
                .file
                .section_by_name(id.name())
                .and_then(|it| it.data().ok());
            gimli::Result::Ok(EndianSlice::new(bytes.unwrap_or_default(), LittleEndian))
        };
        let context = addr2line::Context::from_dwarf(Dwarf::load(section)?)?;
        let mut texts = FxHashMap::<&[u8], Arc<str>>::default();
        let mut shared = |bytes| {
            (texts
                .entry(bytes)
                .or_insert_with_key(|it| String::from_utf8_lossy(it).into()))
            .clone()
        };
        for (address, length, _) in context.find_location_range(0, u64::MAX)? {
            let (mut found, mut frames) =
                (context.find_frames(address).skip_all_loads()?, Vec::new());
            while let Some(frame) = found.next()? {
                frames.push(frame);
            }
            // The frames start with the innermost, and each but that has the place of a call.
            let index = frames.iter().rev().fold(None, |call, frame| {
                let symbol = shared(
                    frame
                        .function
                        .as_ref()
                        .map_or(&[][..], |it| it.name.slice()),
                );
                let place = frame.location.as_ref();
                let file = place.and_then(|it| it.file).unwrap_or("?");
                // DWARF puts the folder of the build before a name such as `<gpuc>`, which is no file's.
                let made_up = file.rsplit('/').next().filter(|it| it.starts_with('<'));
                let file = shared(made_up.unwrap_or(file).as_bytes());
                let [line, column] = place
                    .map_or([None; 2], |it| [it.line, it.column])
                    .map(|it| it.unwrap_or(0));
                Some(table.add(
                    file,
                    line,
                    column,
                    call.map(|call| Inlined { symbol, call }),
                ))
            });
            self.0
                .extend(index.map(|it| (address..address.saturating_add(length), it)));
        }
        Ok(())
    }
}
