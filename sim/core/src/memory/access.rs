//! What describes an access to memory.

use super::bytes::Bytes;

/// A state space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Generic,
    Global,
    Const,
    Shared,
    Local,
    /// A kernel's parameters.
    Param,
}

/// Each window shows a thread its own part of one space, at the same generic address for all. They
/// lie where the host maps nothing, since its memory can be shared at its own addresses.
const SHARED_WINDOW: u64 = 0x0f10_0000_0000;
const LOCAL_WINDOW: u64 = 0x0f20_0000_0000;
const PARAM_WINDOW: u64 = 0x0f30_0000_0000;

impl Space {
    /// Adding this to an address in the space gives a generic one.
    pub fn window(self) -> u64 {
        match self {
            Self::Shared => SHARED_WINDOW,
            Self::Local => LOCAL_WINDOW,
            Self::Param => PARAM_WINDOW,
            Self::Generic | Self::Global | Self::Const => 0,
        }
    }

    /// The address in the space for a generic one that a huge index has taken out of its window.
    pub(crate) fn past_window(self, address: u64) -> Option<u64> {
        let offset = address.wrapping_sub(self.window());
        (offset < LOCAL_WINDOW - SHARED_WINDOW).then_some(offset)
    }

    /// Turns a generic address that lies in a window into that window's space and the address
    /// there. Any other stays as it is.
    #[inline(always)]
    pub(crate) fn resolve(self, address: u64) -> (Self, u64) {
        let offset = address & u64::from(u32::MAX);
        match (self, address - offset) {
            (Self::Generic, SHARED_WINDOW) => (Self::Shared, offset),
            (Self::Generic, LOCAL_WINDOW) => (Self::Local, offset),
            (Self::Generic, PARAM_WINDOW) => (Self::Param, offset),
            _ => (self, address),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AccessKind {
    Load,
    Store,
    Atomic,
}

/// The threads that an access or a fence synchronises with.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Block,
    Device,
    System,
}

/// How an access or a fence orders memory. The default is a plain access.
#[derive(Clone, Copy, Default)]
pub struct Order {
    /// Present for a fence, and for a *strong* access: one that is volatile or atomic.
    pub scope: Option<Scope>,
    pub acquires: bool,
    pub releases: bool,
    /// A sequentially consistent fence.
    pub is_sequential: bool,
    /// An atomic operation that returns nothing, so that its read is no part of an acquire pattern.
    pub is_reduction: bool,
    /// A strong access of 128 bits, whose halves must not come from different writes.
    pub is_indivisible: bool,
}

/// What each lane does at the address in its base register plus `offset`.
#[derive(Clone, Copy)]
pub struct Access {
    pub kind: AccessKind,
    pub space: Space,
    pub offset: u64,
    /// A power of two, to which the address must normally be aligned.
    pub bytes: u64,
    /// The part of those bytes that goes with each register: at most 8.
    pub element_bytes: u64,
    pub order: Order,
    /// Whether a load or a store may be at any address. One that is misaligned is not atomic.
    pub may_be_misaligned: bool,
}

impl Access {
    /// Whether it must be made in smaller parts, if it has no one place at this address. Only a wave's
    /// may be misaligned, and its stack is in pieces anyway.
    #[inline(always)]
    pub(crate) fn is_split_at(&self, address: u64) -> bool {
        self.may_be_misaligned
            && (address & (self.bytes - 1) != 0 || self.space.resolve(address).0 == Space::Local)
    }
}

/// The bytes that an access reaches.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    /// They belong to one thread.
    Private(Bytes<'a>),
    Public(Bytes<'a>),
    Host(Bytes<'static>),
}

impl<'a> Place<'a> {
    #[inline(always)]
    pub fn bytes(self) -> Bytes<'a> {
        let (Self::Private(bytes) | Self::Public(bytes) | Self::Host(bytes)) = self;
        bytes
    }

    /// The `index`th element of `size` bytes.
    #[inline(always)]
    pub fn element(self, index: usize, size: u64) -> Self {
        match self {
            Self::Private(bytes) => Self::Private(bytes.element(index, size)),
            Self::Public(bytes) => Self::Public(bytes.element(index, size)),
            Self::Host(bytes) => Self::Host(bytes.element(index, size)),
        }
    }

    /// Writes one element, and says whether others could notice.
    #[inline(always)]
    pub fn store(self, value: u64) -> bool {
        if let Self::Public(bytes) = self {
            return bytes.replace(value);
        }
        self.bytes().store(value);
        matches!(self, Self::Host(_))
    }
}
