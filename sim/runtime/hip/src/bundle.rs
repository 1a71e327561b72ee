//! clang's offload bundles, which hold a code object for each target.

use std::borrow::Cow;
use std::io::Read;

use gpuc_api::abi::In;
use gpuc_api::platform::{LoadError, Loaded, elf_at};
use gpuc_runtime::Error;

/// The start of what a program registers. A pointer to the bundle is its second word.
const WRAPPER: &[u8] = b"FPIH";
const PLAIN: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
const COMPRESSED: &[u8] = b"CCOB";
const ZSTD: u64 = 1;
const MOST_BYTES: u64 = 16 << 30;
const MOST_ENTRIES: u64 = 1 << 10;
const LONGEST_ID: u64 = 1 << 10;

pub struct Entry<'a> {
    /// Such as `gfx90a:xnack-`.
    pub target: String,
    pub code: &'a [u8],
}

pub fn damaged() -> LoadError {
    LoadError::new(
        Error::InvalidImage,
        "the code is no bundle and no code object, or it is damaged",
    )
}

/// Gives a range of some bytes, whose end may not be known.
trait Source<'a>: Fn(u64, u64) -> Option<&'a [u8]> {
    fn number(&self, at: u64, bytes: u64) -> Option<u64> {
        Some(
            self(at, bytes)?
                .iter()
                .rfold(0, |all, &byte| all << 8 | u64::from(byte)),
        )
    }

    /// The id, the offset and the size of each entry of a plain bundle.
    fn table(&self) -> Option<Vec<(&'a [u8], u64, u64)>> {
        let mut at = PLAIN.len() as u64 + 8;
        let count = self.number(at - 8, 8).filter(|&it| it <= MOST_ENTRIES)?;
        let read = |_| {
            let [offset, bytes, length] = [0, 8, 16].map(|it| self.number(at + it, 8));
            let id = self(at + 24, length.filter(|&it| it <= LONGEST_ID)?)?;
            at += 24 + id.len() as u64;
            Some((id, offset?, bytes?))
        };
        (0..count).map(read).collect()
    }

    /// The size of the whole of a compressed bundle, and that of its header.
    fn compressed_sizes(&self) -> Loaded<(u64, u64)> {
        // After the version and the method come the two sizes, and a hash of eight bytes.
        let width = match (self.number(4, 2), self.number(6, 2)) {
            (Some(2), Some(ZSTD)) => 4,
            (Some(3), Some(ZSTD)) => 8,
            _ => {
                let why = "the simulator reads only bundles that clang 19 or later has compressed with \
                           zstd; build without --offload-compress";
                return Err(LoadError::ours(Error::InvalidImage, why));
            }
        };
        Ok((self.number(8, width).ok_or_else(damaged)?, 16 + 2 * width))
    }
}

impl<'a, F: Fn(u64, u64) -> Option<&'a [u8]>> Source<'a> for F {}

fn within<'a>(bytes: &'a [u8]) -> impl Source<'a> {
    move |at: u64, length: u64| bytes.get(at as usize..)?.get(..length as usize)
}

/// The whole of a bundle or a code object, whose length only its own header gives.
pub fn at<'a>(start: In<u8>) -> Loaded<&'a [u8]> {
    let source = |at: u64, length: u64| {
        let end = at.checked_add(length).filter(|&it| it <= MOST_BYTES)?;
        start.slice(end as usize).ok()?.get(at as usize..)
    };
    let whole = if start.starts_with(WRAPPER) {
        return at(In::at(start.address()).nth(1)?);
    } else if start.starts_with(PLAIN) {
        let ends = source
            .table()
            .into_iter()
            .flatten()
            .map(|it| it.1.saturating_add(it.2));
        ends.max().and_then(|end| source(0, end))
    } else if start.starts_with(COMPRESSED) {
        source(0, source.compressed_sizes()?.0)
    } else if start.starts_with(&object::elf::ELFMAG) {
        elf_at(start)
    } else {
        start.get()?;
        None
    };
    whole.ok_or_else(damaged)
}

pub fn expand(bytes: &[u8]) -> Loaded<Cow<'_, [u8]>> {
    if !bytes.starts_with(COMPRESSED) {
        return Ok(bytes.into());
    }
    let payload = bytes.get(within(bytes).compressed_sizes()?.1 as usize..);
    let decoder = payload.and_then(|it| ruzstd::decoding::StreamingDecoder::new(it).ok());
    let mut plain = Vec::new();
    let read = decoder
        .ok_or_else(damaged)?
        .take(MOST_BYTES)
        .read_to_end(&mut plain);
    read.map(|_| plain.into()).map_err(|_| damaged())
}

/// Those for GPUs, or `None` if this is no plain bundle.
pub fn entries(bytes: &[u8]) -> Option<Loaded<Vec<Entry<'_>>>> {
    let source = within(bytes);
    let read = || {
        let mut entries = Vec::new();
        for (id, offset, length) in source.table()? {
            // As in `hipv4-amdgcn-amd-amdhsa--gfx942`.
            let id = String::from_utf8_lossy(id);
            if !id.starts_with("host-") {
                let target = id[id.find("gfx").unwrap_or(0)..].to_owned();
                entries.push(Entry {
                    target,
                    code: source(offset, length)?,
                });
            }
        }
        Some(entries)
    };
    bytes.starts_with(PLAIN).then(|| read().ok_or_else(damaged))
}
