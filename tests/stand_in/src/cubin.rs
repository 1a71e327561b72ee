//! Cubins. The simulator cannot run machine code, so the PTX beside a cubin runs in its place.

use std::collections::HashMap;
use std::ffi::{CStr, c_char};
use std::path::Path;
use std::{fs, slice};

use gpuc_image::Kind;
use object::elf::{ELFMAG, FileHeader64};
use object::{LittleEndian as LE, Object, ObjectSection, ObjectSymbol, SymbolIndex};

use crate::Status;

const CHIP: u8 = 90;
/// How a record of `.nv.info` starts that holds a kernel's symbol and its `EIATTR_REGCOUNT`.
const REGISTER_COUNT: [u8; 4] = [4, 0x2f, 8, 0];

pub struct Cubin {
    pub ptx: String,
    /// For each kernel.
    pub registers: HashMap<String, u64>,
}

impl Cubin {
    /// `None` for text. As a driver does, it takes the length from the header.
    pub unsafe fn at(image: *const c_char) -> Result<Option<Self>, Status> {
        let text = unsafe { CStr::from_ptr(image) };
        if !text.to_bytes().starts_with(&ELFMAG) {
            return Ok(None);
        }
        let header = unsafe { image.cast::<FileHeader64<LE>>().read_unaligned() };
        // CUDA 13 has the chip in the second byte of the flags.
        if unsafe { image.add(49).read() } as u8 != CHIP {
            return Err(Status::NoBinaryForGpu);
        }
        // The program headers come last.
        let table = header.e_phnum.get(LE) * header.e_phentsize.get(LE);
        let length = header.e_phoff.get(LE) as usize + usize::from(table);
        let bytes = unsafe { slice::from_raw_parts(image.cast(), length) };
        let folder = std::env::var_os("GPUC_STAND_IN_IMAGES").ok_or(Status::NotSupported)?;
        Ok(Some(Self {
            ptx: ptx_beside(bytes, folder.as_ref()).ok_or(Status::InvalidImage)?,
            registers: registers(bytes).ok_or(Status::InvalidImage)?,
        }))
    }
}

/// Searches an image, or all below a folder.
fn ptx_beside(cubin: &[u8], path: &Path) -> Option<String> {
    if let Ok(files) = fs::read_dir(path) {
        return (files.flatten()).find_map(|file| ptx_beside(cubin, &file.path()));
    }
    path.extension().filter(|&extension| extension == "elf")?;
    let image = fs::read(path).ok()?;
    let entries = gpuc_image::read(&image).ok()?;
    entries.iter().find(|entry| entry.code == cubin)?;
    let ptx = entries.iter().find(|entry| entry.kind == Kind::Ptx)?;
    Some(String::from_utf8_lossy(ptx.code).into())
}

fn registers(cubin: &[u8]) -> Option<HashMap<String, u64>> {
    let file = object::File::parse(cubin).ok()?;
    let (words, _) = file.section_by_name(".nv.info")?.data().ok()?.as_chunks();
    let records = words.windows(3).filter(|it| it[0] == REGISTER_COUNT);
    let read = |record: &[[u8; 4]]| {
        let [symbol, count] = [record[1], record[2]].map(u32::from_le_bytes);
        let symbol = file.symbol_by_index(SymbolIndex(symbol as usize)).ok()?;
        Some((symbol.name().ok()?.to_owned(), count.into()))
    };
    records.map(read).collect()
}
