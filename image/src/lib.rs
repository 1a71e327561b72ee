//! The container that holds device code.
//!
//! It is a host ELF file whose `.llvm.offloading` section has one entry for each target, in LLVM's
//! OffloadBinary format. Images hold PTX, cubins that were made from it, and AMD code objects;
//! objects and the members of `libgpuc.a` hold bitcode.

mod offload_binary;

use object::elf::{SHF_EXCLUDE, SectionType};
use object::{Architecture, BinaryFormat, Endianness, Object, ObjectSection, SectionFlags};

const SECTION: &str = ".llvm.offloading";
const SHT_LLVM_OFFLOADING: u32 = 0x6fff_4c0b;

/// The version of the container's contents. Each entry carries it.
pub const FORMAT_VERSION: u32 = 2;
/// Bitcode of an earlier format passes structs and variadic arguments in another way. A linked
/// program agrees with itself, so it stays good.
const OLDEST_BITCODE_FORMAT: u32 = 2;

/// What an entry holds. The numbers are LLVM's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    CodeObject = 1,
    Bitcode = 2,
    Cubin = 3,
    Ptx = 5,
}

/// The code for one target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry<'a> {
    pub kind: Kind,
    pub triple: &'a str,
    /// A chip such as `sm_90` or `gfx942`, or `generic`.
    pub arch: &'a str,
    pub code: &'a [u8],
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("it is cut short or damaged ({0}); build it again")]
    Damaged(String),
    #[error("it holds no device code; build it with gpuc-cc")]
    NoDeviceCode,
    #[error(
        "it is in image format {0}, and this gpuc reads up to format {FORMAT_VERSION}; \
         use a newer gpuc, or build it again with this one"
    )]
    LaterFormat(u32),
    #[error(
        "it is an object in format {0}, whose calls do not fit those of format {FORMAT_VERSION}; \
         compile it again"
    )]
    EarlierObject(u32),
}

/// An ELF file that holds `entries`.
pub fn write(entries: &[Entry]) -> Vec<u8> {
    let machine = if cfg!(target_arch = "aarch64") {
        Architecture::Aarch64
    } else {
        Architecture::X86_64
    };
    let mut file = object::write::Object::new(BinaryFormat::Elf, machine, Endianness::Little);
    let section = file.add_section(Vec::new(), SECTION.into(), object::SectionKind::Other);
    // A host linker leaves the section out of its output.
    file.section_mut(section).flags = SectionFlags::Elf {
        sh_type: SectionType(SHT_LLVM_OFFLOADING),
        sh_flags: SHF_EXCLUDE,
    };
    for entry in entries {
        file.append_section_data(section, &offload_binary::write(entry), 8);
    }
    file.write().expect("one plain section is a valid file")
}

/// The entries of an ELF file.
pub fn read(elf: &[u8]) -> Result<Vec<Entry<'_>>, Error> {
    let damaged = |error: object::Error| Error::Damaged(error.to_string());
    let file = object::File::parse(elf).map_err(damaged)?;
    let section = file.section_by_name(SECTION).ok_or(Error::NoDeviceCode)?;
    let mut rest = section.data().map_err(damaged)?;
    let mut entries = Vec::new();
    while !rest.is_empty() {
        entries.push(offload_binary::read(&mut rest)?);
    }
    Ok(entries)
}

#[cfg(test)]
mod tests {
    use super::*;

    const ENTRIES: [Entry; 2] = [
        Entry {
            kind: Kind::Ptx,
            triple: "nvptx64-nvidia-cuda",
            arch: "sm_70",
            code: b".version 7.0\n",
        },
        Entry {
            kind: Kind::CodeObject,
            triple: "amdgcn-amd-amdhsa",
            arch: "gfx942",
            code: b"\x7fELF\0\0\0",
        },
    ];

    #[test]
    fn entries_come_back_as_written() {
        assert_eq!(read(&write(&ENTRIES)).unwrap(), ENTRIES);
    }

    #[test]
    fn a_cut_file_is_an_error_and_no_changed_byte_panics() {
        let mut file = write(&ENTRIES);
        for index in 0..file.len() {
            assert!(read(&file[..index]).is_err(), "cut at {index}");
            file[index] ^= 0xff;
            let _ = read(&file);
            file[index] ^= 0xff;
        }
    }

    fn in_format(entry: Entry, digit: u8) -> Vec<u8> {
        let mut file = write(&[entry]);
        let key = b"gpuc-format\0";
        let at = file.windows(key.len()).position(|bytes| bytes == key);
        file[at.unwrap() + key.len()] = digit;
        file
    }

    #[test]
    fn a_later_format_is_refused_by_number() {
        assert_eq!(
            read(&in_format(ENTRIES[0], b'7')),
            Err(Error::LaterFormat(7))
        );
    }

    #[test]
    fn of_format_1_an_image_is_read_and_an_object_is_refused() {
        assert_eq!(read(&in_format(ENTRIES[0], b'1')).unwrap(), ENTRIES[..1]);
        let object = Entry {
            kind: Kind::Bitcode,
            ..ENTRIES[0]
        };
        assert_eq!(read(&in_format(object, b'1')), Err(Error::EarlierObject(1)));
    }
}
