//! A code object: its metadata, its kernels' descriptors, and its bytes as a runtime loads them.

use gpuc_sim::front_end::{Extent, Space, WarpSize};
use gpuc_sim::{Module, StackNeed};
use object::read::elf::{ElfFile64, FileHeader, ProgramHeader};
use object::{LittleEndian as Le, Object, ObjectSection, ObjectSymbol, ObjectSymbolTable};
use object::{RelocationFlags, RelocationTarget, SectionKind, SymbolKind, elf};
use serde::Deserialize;

use crate::chip::Chip;

const METADATA_NOTE: u32 = 32;
/// The relocations that a loader applies.
const ABS32_LO: u32 = 1;
const ABS32_HI: u32 = 2;
const ABS64: u32 = 3;
const ABS32: u32 = 6;
const RELATIVE64: u32 = 13;
/// A segment is mapped from a multiple of this, so that no aligned access crosses its pages.
const SEGMENT_ALIGN: u64 = 64;
const MOST_ALIGN: u64 = 1 << 30;

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("its AMD code object is damaged: {0}")]
    Damaged(String),
    #[error("the simulator runs gfx90a, gfx942 and gfx1100, and this code is for {0}")]
    OtherChip(String),
    #[error("its AMD code object uses `{0}`, which nothing defines")]
    Undefined(String),
    #[error("its variables are larger than any GPU's memory")]
    TooLarge,
}

impl From<object::Error> for LoadError {
    fn from(error: object::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

pub fn damaged(what: impl Into<String>) -> LoadError {
    LoadError::Damaged(what.into())
}

#[derive(Deserialize)]
struct Metadata {
    #[serde(rename = "amdhsa.target")]
    target: String,
    #[serde(rename = "amdhsa.kernels")]
    kernels: Vec<KernelInfo>,
}

/// What the metadata says about a kernel, under its names there.
#[derive(Clone, Debug, Deserialize)]
pub struct KernelInfo {
    #[serde(rename = ".name")]
    pub name: String,
    /// That of its descriptor.
    #[serde(rename = ".symbol")]
    pub symbol: String,
    /// Empty, or `init` or `fini` for one that a runtime runs by itself.
    #[serde(rename = ".kind", default)]
    pub kind: String,
    #[serde(rename = ".args", default)]
    pub args: Vec<Argument>,
    #[serde(rename = ".kernarg_segment_size")]
    pub kernarg_segment_size: u16,
    #[serde(rename = ".group_segment_fixed_size")]
    pub group_segment_fixed_size: u32,
    #[serde(rename = ".private_segment_fixed_size")]
    pub private_segment_fixed_size: u32,
    #[serde(rename = ".uses_dynamic_stack", default)]
    pub uses_dynamic_stack: bool,
    #[serde(rename = ".max_flat_workgroup_size")]
    pub max_flat_workgroup_size: u32,
    #[serde(rename = ".reqd_workgroup_size", default)]
    pub reqd_workgroup_size: Option<[u64; 3]>,
    #[serde(rename = ".vgpr_count")]
    pub vgpr_count: u32,
    #[serde(rename = ".wavefront_size")]
    pub wavefront_size: u32,
}

impl KernelInfo {
    pub fn stack_need(&self) -> StackNeed {
        StackNeed {
            bytes: self.private_segment_fixed_size.into(),
            unbounded: self.uses_dynamic_stack,
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
pub struct Argument {
    #[serde(rename = ".offset")]
    pub offset: u16,
    #[serde(rename = ".size")]
    pub size: u16,
    /// Such as `by_value` or `hidden_hostcall_buffer`.
    #[serde(rename = ".value_kind")]
    pub value_kind: String,
}

impl Argument {
    /// Whether the runtime gives it, and not the caller.
    pub fn is_hidden(&self) -> bool {
        self.value_kind.starts_with("hidden_")
    }
}

/// What the chip reads to start a kernel.
#[derive(Clone, Copy)]
pub struct Descriptor {
    pub address: u64,
    pub entry: u64,
    /// The three words of `COMPUTE_PGM_RSRC`.
    pub resources: [u32; 3],
    pub properties: u32,
}

impl Descriptor {
    pub fn warp_size(&self) -> WarpSize {
        if self.properties >> 10 & 1 != 0 {
            WarpSize::Lanes32
        } else {
            WarpSize::Lanes64
        }
    }

    /// How many vector and how many accumulation registers each lane gets.
    pub fn registers(&self, chip: Chip) -> [u32; 2] {
        let is_fine = chip.is_gfx11() && self.warp_size() == WarpSize::Lanes64;
        let all = ((self.resources[0] & 63) + 1) * if is_fine { 4 } else { 8 };
        let plain = if chip.is_gfx11() {
            all
        } else {
            4 * ((self.resources[2] & 63) + 1)
        };
        [plain, all.saturating_sub(plain)]
    }

    /// The first value of the `MODE` register.
    pub fn mode(&self) -> u32 {
        let word = self.resources[0];
        word >> 12 & 0xff | (word >> 21 & 1) << 8 | (word >> 23 & 1) << 9
    }

    /// Whether the stack is reached through a buffer, whose offsets count the bytes of all lanes.
    pub fn has_stack_buffer(&self) -> bool {
        self.properties & 1 != 0
    }
}

/// The code from one function's start to the next one's.
pub struct Piece<'a> {
    pub symbol: &'a str,
    pub address: u32,
    pub code: &'a [u8],
}

pub struct CodeObject<'a> {
    pub(crate) file: ElfFile64<'a, Le>,
    /// Such as `gfx942:xnack-`.
    pub target: String,
    pub kernels: Vec<KernelInfo>,
}

impl<'a> CodeObject<'a> {
    /// Reads the metadata. The code may be for any AMD chip.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, LoadError> {
        let file = ElfFile64::<Le>::parse(bytes)?;
        let header = file.elf_header();
        if (header.e_machine(Le), header.e_type(Le)) != (elf::EM_AMDGPU, elf::ET_DYN) {
            return Err(damaged("it is no linked code for an AMD GPU"));
        }
        let mut all: Option<Metadata> = None;
        for segment in file.elf_program_headers() {
            for note in segment.notes(Le, bytes)?.into_iter().flatten() {
                let note = note?;
                if (note.name(), note.n_type(Le).0) == (b"AMDGPU", METADATA_NOTE) {
                    let mut part: Metadata =
                        rmp_serde::from_slice(note.desc()).map_err(|error| {
                            damaged(format!("its metadata cannot be read: {error}"))
                        })?;
                    part.kernels
                        .extend(all.into_iter().flat_map(|it| it.kernels));
                    all = Some(part);
                }
            }
        }
        let Metadata { target, kernels } = all.ok_or_else(|| damaged("it has no metadata"))?;
        let target = target
            .split_once("--")
            .map_or(&*target, |it| it.1)
            .to_owned();
        Ok(Self {
            file,
            target,
            kernels,
        })
    }

    pub fn chip(&self) -> Result<Chip, LoadError> {
        Chip::for_target(&self.target).ok_or_else(|| LoadError::OtherChip(self.target.clone()))
    }

    /// One for each of `kernels`.
    pub(crate) fn descriptors(&self) -> Result<Vec<Descriptor>, LoadError> {
        let of = |kernel: &KernelInfo| {
            let symbol =
                (self.file.dynamic_symbols()).find(|it| it.name() == Ok(&kernel.symbol))?;
            let section = self.file.section_by_index(symbol.section_index()?).ok()?;
            let bytes = section.data_range(symbol.address(), 64).ok()??;
            let word = |at: usize| u32::from_le_bytes(bytes.as_chunks().0[at / 4]);
            Some(Descriptor {
                address: symbol.address(),
                entry: (symbol.address())
                    .wrapping_add(u64::from(word(20)) << 32 | u64::from(word(16))),
                resources: [48, 52, 44].map(word),
                properties: word(56),
            })
        };
        let each = |it| of(it).ok_or_else(|| damaged(format!("`{}` has no descriptor", it.name)));
        self.kernels.iter().map(each).collect()
    }

    /// All the code, in order.
    pub(crate) fn pieces(&self) -> Result<Vec<Piece<'a>>, LoadError> {
        let symbols = self.file.symbols().chain(self.file.dynamic_symbols());
        let functions = symbols.filter(|it| it.kind() == SymbolKind::Text && it.is_definition());
        let mut starts =
            Vec::from_iter(functions.map(|it| (it.address(), it.name().unwrap_or(""))));
        starts.sort_by_key(|it| it.0);
        starts.dedup_by_key(|it| it.0);
        let mut pieces = Vec::new();
        for section in self
            .file
            .sections()
            .filter(|it| it.kind() == SectionKind::Text)
        {
            let (mut code, first) = (section.data()?, section.address());
            if first.saturating_add(code.len() as u64) > MOST_ALIGN {
                return Err(damaged("its code lies too high"));
            }
            let inside = starts
                .iter()
                .copied()
                .filter(|it| it.0 >= first && it.0 - first < section.size());
            for (address, symbol) in inside.rev().chain([(first, "")]) {
                let own = code
                    .split_off((address - first) as usize..)
                    .unwrap_or_default();
                if !address.is_multiple_of(4) {
                    return Err(damaged("its code is misaligned"));
                } else if !own.is_empty() {
                    pieces.push(Piece {
                        symbol,
                        address: address as u32,
                        code: own,
                    });
                }
            }
        }
        pieces.sort_by_key(|it| it.address);
        Ok(pieces)
    }

    /// Gives a module its segments, relocated, and its symbols. Returns what is added to an address.
    pub(crate) fn map_into(&self, module: &mut Module) -> Result<u64, LoadError> {
        let headers = self.file.elf_program_headers().iter();
        let segments = Vec::from_iter(headers.filter(|it| it.p_type(Le) == elf::PT_LOAD));
        let end = |it: &elf::ProgramHeader64<Le>| it.p_vaddr(Le).saturating_add(it.p_memsz(Le));
        let extent = Extent {
            bytes: segments.iter().map(|it| end(it)).max().unwrap_or(0),
            align: (segments
                .iter()
                .map(|it| it.p_align(Le).min(MOST_ALIGN).next_power_of_two())
                .max())
            .unwrap_or(1),
        };
        let base = module.reserve(extent).ok_or(LoadError::TooLarge)?;
        let (relocations, mut mapped) = (self.relocations(base)?, 0);
        for segment in segments {
            let range = segment.p_vaddr(Le) / SEGMENT_ALIGN * SEGMENT_ALIGN..end(segment);
            let data = segment.data(Le, self.file.data()).ok();
            let data =
                data.filter(|it| range.start >= mapped && it.len() as u64 <= segment.p_memsz(Le));
            let mut bytes = vec![0; (segment.p_vaddr(Le) - range.start) as usize];
            bytes.extend(data.ok_or_else(|| damaged("its segments overlap or are cut"))?);
            for (at, value) in relocations.iter().filter(|it| range.contains(&it.0)) {
                let place = bytes
                    .get_mut((at - range.start) as usize..)
                    .and_then(|it| it.get_mut(..value.len()));
                place
                    .ok_or_else(|| damaged("a relocation lies outside its data"))?
                    .copy_from_slice(value);
            }
            let sections = self
                .file
                .sections()
                .filter(|it| it.address() != 0 && range.contains(&it.address()));
            let largest = sections
                .max_by_key(|it| it.size())
                .and_then(|it| it.name().ok());
            let name = format!(".{}", largest.unwrap_or("data").trim_start_matches('.'));
            let space = if segment.p_flags(Le).contains(elf::PF_W) {
                Space::Global
            } else {
                Space::Const
            };
            if !range.is_empty() {
                module.add_section(&name, space, base + range.start, range.end - range.start);
                module.initialise(base + range.start, bytes);
            }
            mapped = range.end;
        }
        for symbol in self
            .file
            .dynamic_symbols()
            .filter(|it| it.kind() == SymbolKind::Data && it.is_definition())
        {
            (module.symbols).insert(
                symbol.name()?.to_owned(),
                (base.wrapping_add(symbol.address()), symbol.size()),
            );
        }
        Ok(base)
    }

    /// The address and the bytes of each.
    fn relocations(&self, base: u64) -> Result<Vec<(u64, Vec<u8>)>, LoadError> {
        let mut all = Vec::new();
        for (at, relocation) in self.file.dynamic_relocations().into_iter().flatten() {
            let origin = match (relocation.target(), self.file.dynamic_symbol_table()) {
                (RelocationTarget::Symbol(index), Some(table)) => {
                    match table.symbol_by_index(index)? {
                        symbol if !symbol.is_undefined() => base.wrapping_add(symbol.address()),
                        symbol if symbol.is_weak() => 0,
                        symbol => return Err(LoadError::Undefined(symbol.name()?.to_owned())),
                    }
                }
                _ => base,
            };
            let value = origin
                .wrapping_add_signed(relocation.addend())
                .to_le_bytes();
            let RelocationFlags::Elf { r_type } = relocation.flags() else {
                unreachable!("the file is ELF");
            };
            all.push(match r_type.0 {
                ABS64 | RELATIVE64 => (at, value.into()),
                ABS32 | ABS32_LO => (at, value[..4].into()),
                ABS32_HI => (at, value[4..].into()),
                other => {
                    return Err(damaged(format!(
                        "no runtime applies its relocation of type {other}"
                    )));
                }
            });
        }
        Ok(all)
    }
}
