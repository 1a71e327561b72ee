//! All the memory that one warp can reach.

use super::access::{Access, AccessKind, Place, Space};
use super::blocks::ALIASES;
use super::bytes::Bytes;
use super::global::{GlobalMemory, Region};
use super::local::LocalMemory;
use super::offsets::{OffsetList, Offsets};
use super::pages::PAGE;
use super::shared::SharedMemory;
use super::storage::{Span, Storage};
use super::wave_stack::{WORD, WaveStack};
use crate::error::{Fault, Related};
use crate::mask::{Mask, first_lane};

pub struct Spaces<'a> {
    /// One for each lane, unless it is a wave.
    pub locals: &'a mut [LocalMemory],
    pub wave_stack: Option<&'a mut WaveStack>,
    pub shared: &'a SharedMemory,
    pub params: Bytes<'a>,
    pub global: &'a GlobalMemory,
    pub cache: Cache<'a>,
}

/// What the warp has lately found in global memory, which it is likely to use again.
#[derive(Default)]
pub struct Cache<'a> {
    region: Option<&'a Region>,
    /// Writable pages, or parts of pages, with nothing forbidden.
    pages: [Option<Span<'a>>; CACHED_PAGES],
}

const CACHED_PAGES: usize = 8;

/// The bytes that a lane reaches, and the storage that has their shadow, if they can have one.
pub type Located<'a> = (Place<'a>, Option<&'a Storage>);

/// An access in which all lanes stay within one span.
pub struct Footprint<'a> {
    /// It is not generic, unless the memory is global.
    pub space: Space,
    pub span: Span<'a>,
    pub offsets: Offsets<'a>,
    /// The index of the variable, if the span is in the block's shared memory.
    shared_variable: Option<usize>,
}

impl Footprint<'_> {
    #[inline(always)]
    pub fn shared_variable(&self) -> Option<usize> {
        self.shared_variable
    }

    /// Loads each active lane's `index`th element into `row`, through `extend`.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn gather<const SIZE: u64>(
        &self,
        index: usize,
        row: &mut [u64],
        extend: impl Fn(u64) -> u64,
    ) {
        let span = (self.span.bytes, self.shared_variable.is_some());
        // SAFETY: `SharedMemory` is not `Sync`, and only the thread that runs its block uses its bytes.
        unsafe { self.offsets.gather::<SIZE>(span, index, row, extend) }
    }
}

impl<'a> Spaces<'a> {
    /// For when an address that was valid may no longer be.
    pub fn forget_pages(&mut self) {
        self.cache.pages = Default::default();
    }

    #[inline(always)]
    fn region(&mut self, address: u64) -> Option<&'a Region> {
        if !self.cache.region.is_some_and(|it| it.holds(address, 1)) {
            self.cache.region = self.global.find(address, 1);
        }
        self.cache.region
    }

    /// Global bytes around an address that need no further check.
    #[inline(always)]
    fn open_page(&mut self, access: &Access, address: u64) -> Option<Span<'a>> {
        let hash = (address / PAGE).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let index = (hash >> (64 - CACHED_PAGES.ilog2())) as usize;
        match self.cache.pages[index] {
            Some(page) if page.holds(address) && access.space != Space::Const => Some(page),
            _ => self.find_page(access, address, index),
        }
    }

    #[inline(never)]
    fn find_page(&mut self, access: &Access, address: u64, index: usize) -> Option<Span<'a>> {
        let page = if ALIASES.contains(&address) {
            let alias = self.global.blocks.holding(address, 1)?;
            let real = alias.real + (address - alias.start);
            let page = self.region(real)?.open_page(access, real)?;
            page.moved(alias.real..alias.real + alias.bytes, alias.start)
        } else {
            self.region(address)?.open_page(access, address)?
        };
        if self.cache.region.is_some_and(|region| !region.is_const) {
            self.cache.pages[index] = Some(page);
        }
        Some(page)
    }

    /// Only AMD's chips have any, and only on a word.
    fn has_stack_atomics(&self, bytes: u64) -> bool {
        self.wave_stack.is_some() && bytes == WORD
    }

    /// What a lane reaches at `address`, or None if the access is invalid.
    #[inline(always)]
    pub fn place(&mut self, access: &Access, lane: usize, address: u64) -> Option<Located<'_>> {
        let Access { bytes, kind, .. } = *access;
        let is_aligned = address & (bytes - 1) == 0;
        if !(is_aligned || access.may_be_misaligned && address & (access.element_bytes - 1) == 0) {
            return None;
        }
        let (span, address) = match access.space.resolve(address) {
            (Space::Local, _) if kind == AccessKind::Atomic && !self.has_stack_atomics(bytes) => {
                return None;
            }
            (Space::Local, address) => {
                let (part, storage) = match &mut self.wave_stack {
                    Some(stack) => stack.bytes(lane, address, bytes)?,
                    None => self.locals[lane].bytes(address, bytes)?,
                };
                return Some((Place::Private(part), Some(storage)));
            }
            (Space::Param, _) if kind != AccessKind::Load => return None,
            (Space::Param, at) => return Some((Place::Public(self.params.get(at, bytes)?), None)),
            (Space::Shared, address) => (self.shared.variable(address)?, address),
            _ => match self.open_page(access, address) {
                Some(page) => (page, address),
                None if !is_aligned => return None,
                None => {
                    let real = self.global.translate(address, bytes);
                    return self.region(real)?.place(access, real);
                }
            },
        };
        let part = span.bytes.get(address - span.start, bytes)?;
        Some((Place::Public(part), span.storage))
    }

    /// None if some lane needs [`place`](Self::place).
    #[inline(always)]
    pub fn footprint<'f>(
        &mut self,
        access: &Access,
        mask: Mask,
        bases: &[u64],
        list: &'f mut OffsetList,
    ) -> Option<Footprint<'f>>
    where
        'a: 'f,
    {
        let first = bases[first_lane(mask)].wrapping_add(access.offset);
        let (space, within) = access.space.resolve(first);
        let mut shared_variable = None;
        let span = match space {
            Space::Shared => self
                .shared
                .contents(*shared_variable.insert(self.shared.locate(within)?.0)),
            Space::Param if access.kind == AccessKind::Load => Span::plain(self.params),
            Space::Param | Space::Local => return None,
            _ => self.open_page(access, within)?,
        };
        if span.start & (access.bytes - 1) != 0 {
            return None;
        }
        // A lane that is in another window than the first is far out of bounds in this one.
        let shift = (access.offset).wrapping_sub(first - within + span.start);
        let offsets = Offsets::new((bases, mask), shift, access.bytes, span.bytes.len(), list)?;
        Some(Footprint {
            space,
            span,
            offsets,
            shared_variable,
        })
    }

    /// Visits a range of generic addresses in pieces, if it lies within one object.
    pub fn visit(
        &mut self,
        lane: usize,
        address: u64,
        bytes: u64,
        mut visit: impl FnMut(Option<&Storage>, Bytes),
    ) {
        let whole = match Space::Generic.resolve(address) {
            (Space::Local, at) if let Some(stack) = &mut self.wave_stack => {
                return stack.visit(lane, at, bytes, |storage, piece| {
                    visit(Some(storage), piece)
                });
            }
            (Space::Local, at) => (self.locals[lane].bytes(at, bytes)).map(|it| (Some(it.1), it.0)),
            (Space::Shared, at) => (self.shared.variable(at))
                .and_then(|span| Some((span.storage, span.bytes.get(at - span.start, bytes)?))),
            (Space::Param, _) => None,
            _ => {
                let each = |_, storage: Option<&Storage>, piece: Bytes| visit(storage, piece);
                _ = self.global.visit(address, bytes as usize, each);
                None
            }
        };
        if let Some((storage, piece)) = whole {
            visit(storage, piece);
        }
    }

    /// Names the object at a valid address, with its history if it is a heap block.
    pub fn describe(&self, space: Space, address: u64) -> (String, Vec<Related>) {
        match space.resolve(address) {
            (Space::Local, _) => ("a local variable".into(), Vec::new()),
            (Space::Shared, address) => {
                let (index, _) = self.shared.locate(address).expect("the access was valid");
                (self.shared.name(index), Vec::new())
            }
            _ => self.global.describe(address),
        }
    }

    /// The fault of an access for which `place` returned None.
    #[cold]
    pub fn invalid(&self, access: &Access, lane: usize, address: u64) -> Box<Fault> {
        let Access { bytes, kind, .. } = *access;
        let block = ALIASES
            .contains(&address)
            .then(|| self.global.blocks.nearest(address));
        let (block, real) = (block.flatten(), self.global.translate(address, bytes));
        let reason = match (access.space.resolve(address), kind) {
            _ if !address.is_multiple_of(bytes) => {
                format!("misaligned, as it needs a multiple of {bytes}")
            }
            ((Space::Local, _), AccessKind::Atomic) if !self.has_stack_atomics(bytes) => {
                let size = if self.wave_stack.is_some() {
                    " of 8 bytes"
                } else {
                    ""
                };
                format!("atomics{size} cannot work on a thread's stack")
            }
            ((Space::Local, address), _) if let Some(stack) = &self.wave_stack => {
                stack.explain(address)
            }
            ((Space::Local, address), _) => self.locals[lane].explain(address),
            ((Space::Shared, address), _) => self.shared.explain(address),
            ((Space::Generic, _), _) if let Some(at) = Space::Shared.past_window(address) => {
                self.shared.explain(at)
            }
            ((Space::Param, _), AccessKind::Load) => "outside the kernel's parameters".into(),
            ((Space::Param, _), _) => "the kernel's parameters are read-only".into(),
            _ if let Some(block) = block.as_ref().filter(|_| real == address) => {
                block.explain(address)
            }
            _ => self.global.explain(access, real),
        };
        let verb = match kind {
            AccessKind::Load => "load",
            AccessKind::Store => "store",
            AccessKind::Atomic => "atomic operation",
        };
        let space = match access.space {
            Space::Shared => "shared address ",
            Space::Local => "local address ",
            Space::Param => "parameter address ",
            _ => "",
        };
        let message = format!("invalid {bytes}-byte {verb} at {space}{address:#x}: {reason}");
        let mut fault = Fault::new(lane, message);
        fault.related = block.map(|block| block.history()).unwrap_or_default();
        fault
    }
}
