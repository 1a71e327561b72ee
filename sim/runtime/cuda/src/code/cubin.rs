//! Cubins. The simulator cannot run machine code, but a cubin tells how many registers each kernel
//! has, and one that has line information holds its PTX too.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use gpuc_chip::{Reach, Sm};
use object::read::elf::ElfFile64;
use object::{LittleEndian as LE, Object, ObjectSection, ObjectSymbol, SymbolIndex};

/// How a record of `.nv.info` starts that holds a kernel's symbol and its `EIATTR_REGCOUNT`.
const REGISTER_COUNT: [u8; 4] = [4, 0x2f, 8, 0];
/// After a link there is one for each object, with a suffix.
const PTX_SECTION: &str = ".nv_debug_ptx_txt";

pub struct Cubin<'a>(ElfFile64<'a, LE>);

impl<'a> Cubin<'a> {
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        ElfFile64::parse(bytes).ok().map(Self)
    }

    pub fn target(&self) -> Sm {
        // The chip moved from the first byte of the flags to the second with version 8 of the ABI.
        let (abi_version, flags) = (self.0.data()[8], &self.0.data()[48..]);
        Sm {
            number: flags[usize::from(abi_version >= 8)].into(),
            reach: Reach::Later,
        }
    }

    pub fn registers(&self) -> HashMap<String, u32> {
        let section = self.0.section_by_name(".nv.info");
        let (words, _) = (section.and_then(|it| it.data().ok()).unwrap_or_default()).as_chunks();
        let read = |record: &[[u8; 4]]| {
            let [symbol, count] = [record[1], record[2]].map(u32::from_le_bytes);
            let symbol = self.0.symbol_by_index(SymbolIndex(symbol as usize)).ok()?;
            Some((symbol.name().ok()?.to_owned(), count))
        };
        let records = words.windows(3).filter(|it| it[0] == REGISTER_COUNT);
        records.filter_map(read).collect()
    }

    /// That of each object that it was made from. `ptxas` ends each line with a NUL.
    pub fn ptx(&self) -> Vec<String> {
        let sections = self.0.sections();
        let sections = sections.filter(|it| it.name().is_ok_and(|it| it.starts_with(PTX_SECTION)));
        let texts = sections.filter_map(|it| it.data().ok());
        (texts.map(|text| String::from_utf8_lossy(text).replace('\0', "\n"))).collect()
    }
}

/// Searches one of gpuc's images, or all below a folder, for the PTX that stands beside a cubin.
pub fn ptx_beside(cubin: &[u8], path: &Path) -> Option<String> {
    if let Ok(files) = fs::read_dir(path) {
        return (files.flatten()).find_map(|file| ptx_beside(cubin, &file.path()));
    }
    path.extension().filter(|&extension| extension == "elf")?;
    let image = fs::read(path).ok()?;
    let entries = gpuc_image::read(&image).ok()?;
    entries.iter().find(|entry| entry.code == cubin)?;
    let ptx = (entries.iter()).find(|entry| entry.kind == gpuc_image::Kind::Ptx)?;
    Some(String::from_utf8_lossy(ptx.code).into())
}
