//! Atomic instructions, and their memory ordering.

use super::{Builder, Type, Value};
use crate::api::*;
use crate::strings::UNNAMED;

impl<'c> Value<'c> {
    /// The address and the type of the object, if this is an atomic access.
    pub fn atomic_access(self) -> Option<(Self, Type<'c>)> {
        let is_atomic = |opcode| self.has_opcode(opcode) && self.ordering() != Ordering::NotAtomic;
        let (address, value) = match () {
            _ if is_atomic(Opcode::Load) => (self.operand(0), self),
            _ if is_atomic(Opcode::Store) => (self.operand(1), self.operand(0)),
            _ if self.is_atomic_update() => (self.operand(0), self.operand(1)),
            _ => return None,
        };
        Some((address, value.ty()))
    }

    /// Whether it is a load that is neither volatile nor atomic.
    pub fn is_plain_load(self) -> bool {
        self.has_opcode(Opcode::Load)
            && unsafe { LLVMGetVolatile(self.raw) } == 0
            && self.ordering() == Ordering::NotAtomic
    }

    /// The address, if this is a load or a store that is volatile or atomic.
    pub fn volatile_or_atomic_address(self) -> Option<Self> {
        let index = [Opcode::Load, Opcode::Store].map(|it| self.has_opcode(it));
        let index = index.iter().position(|&it| it)?;
        let is_volatile = unsafe { LLVMGetVolatile(self.raw) } != 0;
        (is_volatile || self.ordering() != Ordering::NotAtomic).then(|| self.operand(index))
    }

    /// Makes an access atomic, with no ordering.
    pub fn make_relaxed(self) {
        unsafe { LLVMSetOrdering(self.raw, Ordering::Relaxed) }
    }

    /// Whether it both reads and writes, in one atomic step.
    pub fn is_atomic_update(self) -> bool {
        self.has_opcode(Opcode::AtomicRmw) || self.has_opcode(Opcode::AtomicCmpXchg)
    }

    /// Replaces a fence that is only for its own thread by empty assembly, which no access crosses.
    pub fn lower_signal_fence(self) {
        if unsafe { LLVMIsAtomicSingleThread(self.raw) } == 0 {
            return;
        }
        Builder::before(self).assembly("", "~{memory}", &[]);
        self.erase_instruction();
    }

    /// Makes a read-modify-write relaxed, between fences of its scope that order as much as it did.
    pub fn move_ordering_to_fences(self) {
        let (before, after) = match self.ordering() {
            Ordering::Acquire => (None, Some(Ordering::Acquire)),
            Ordering::Release => (Some(Ordering::Release), None),
            Ordering::AcquireRelease => (Some(Ordering::Release), Some(Ordering::Acquire)),
            Ordering::Sequential => (Some(Ordering::Sequential), Some(Ordering::Acquire)),
            _ => return,
        };
        self.make_relaxed();
        let scope = unsafe { LLVMGetAtomicSyncScopeID(self.raw) };
        let places = [Builder::before(self), Builder::after(self)];
        for (builder, ordering) in places.iter().zip([before, after]) {
            if let Some(ordering) = ordering {
                unsafe { LLVMBuildFenceSyncScope(builder.raw, ordering, scope, UNNAMED) };
            }
        }
    }

    fn ordering(self) -> Ordering {
        unsafe { LLVMGetOrdering(self.raw) }
    }
}
