//! What the configure steps of CMake and autoconf expect of a compiler's output.
//!
//! They cannot run what a cross compiler builds. So they compile an answer, such as the size of a
//! type, into an array, and search the output file for it as text. Bitcode packs its arrays into
//! bits and PTX spells them as numbers, so those arrays are repeated at the end of the file.

use anyhow::Result;
use gpuc_link::inputs::BITCODE_MAGIC;
use gpuc_llvm::Context;
use gpuc_toolchain::Llvm;

use crate::options::Options;

/// What the arrays hold: CMake's, then autoconf's for the byte order.
const MARKERS: [&[u8]; 2] = [b"INFO:", b"LiTTleEnDian"];

/// The text to put after an object or an image that is made of this bitcode. It is usually empty.
pub fn answers<'a>(llvm: &Llvm, units: impl IntoIterator<Item = &'a [u8]>) -> Result<Vec<u8>> {
    gpuc_llvm::initialise(&llvm.library())?;
    let (context, mut text) = (Context::default(), Vec::new());
    let is_bitcode = |unit: &&[u8]| unit.starts_with(BITCODE_MAGIC);
    for unit in units.into_iter().filter(is_bitcode) {
        let module = context.parse_lazily(unit)?;
        let variables = module.variables().into_iter();
        for array in variables.filter_map(|it| it.initialiser()?.array_bytes()) {
            if MARKERS.iter().any(|marker| array.starts_with(marker)) {
                text.extend([b"\n", &array[..], b"\n"].concat());
            }
        }
    }
    Ok(text)
}

/// autoconf first links its `conftest` without `-o`, and gives up unless it finds a name it knows.
pub fn default_output(options: &Options) -> &'static str {
    let mut stems = options.sources().map(|source| source.path.file_stem());
    match stems.next() {
        Some(Some(stem)) if stem == "conftest" => "a.out",
        _ => "a.elf",
    }
}
