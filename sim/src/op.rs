//! A decoded instruction.

use crate::error::{Checked, StopKind};
use crate::isa::{Barrier, Collective};
use crate::lanes::Lanes;

/// An operand: a row of the current frame, or of the module's constants. A row has one value for
/// each lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot(u32);

impl Slot {
    const CONSTANT: u32 = 1 << 31;

    /// Holds the return address, with the caller's frame in its upper half.
    pub const LINK: Self = Self(0);
    /// Holds the bytes of stack in use, with the index of the frame's first local object in its
    /// upper half.
    pub const STACK: Self = Self(1);
    /// The rows above. A function's results follow them, then its parameters.
    pub const HEADER_ROWS: u32 = 2;

    pub fn register(row: u32) -> Self {
        Self(row)
    }

    pub fn constant(index: u32) -> Self {
        Self(index | Self::CONSTANT)
    }

    #[inline]
    pub fn is_constant(self) -> bool {
        self.0 & Self::CONSTANT != 0
    }

    #[inline]
    pub fn index(self) -> usize {
        (self.0 & !Self::CONSTANT) as usize
    }
}

pub type Compute = Box<dyn Fn(&mut Lanes, &[Slot]) -> Checked + Send + Sync>;

pub enum Action {
    /// Anything after which the lanes go on together to the next op.
    Compute(Compute),
    /// The target is a label until the function is laid out, and then an index into the code.
    Jump(u32),
    JumpTable(Box<[u32]>),
    /// Slots: the rows of the results, then those of the arguments.
    Call(u32),
    /// As `Call`, with the function's address in a last slot.
    CallIndirect,
    Return,
    Exit,
    ActiveMask {
        /// Whether the result is used as it is.
        bare: bool,
    },
    Sleep,
    Collective(Collective),
    Barrier(Barrier),
    Stop(StopKind, Box<str>),
}

#[derive(Clone, Copy)]
pub struct Guard {
    pub predicate: Slot,
    pub negated: bool,
}

pub struct Op {
    pub action: Action,
    /// The outputs, then the inputs.
    pub slots: Box<[Slot]>,
    pub outputs: u32,
    pub guard: Option<Guard>,
    /// False for an op that is only a step of an instruction, or that the layout added.
    pub counted: bool,
    /// For an op that only moves bytes about: for each byte that it gives or stores, a bit for each
    /// byte of its inputs that this comes from.
    pub extracts: Option<[u8; 8]>,
    pub origin: Origin,
}

/// Where an op came from.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    pub ptx_line: u32,
    /// An index into the module's source positions, of which the first is empty.
    pub source: u32,
    /// The address of the outermost loop around the op, or else of its block.
    pub region: u32,
}

impl Op {
    /// An op that stands for no instruction.
    pub fn synthetic(action: Action, origin: Origin) -> Self {
        Self {
            action,
            slots: Box::default(),
            outputs: 0,
            guard: None,
            counted: false,
            extracts: None,
            origin,
        }
    }

    pub fn targets_mut(&mut self) -> &mut [u32] {
        match &mut self.action {
            Action::Jump(target) => std::slice::from_mut(target),
            Action::JumpTable(targets) => targets,
            _ => &mut [],
        }
    }

    /// Whether lanes may go anywhere but to the next op of this function.
    pub fn ends_block(&self) -> bool {
        matches!(
            self.action,
            Action::Jump(_)
                | Action::JumpTable(_)
                | Action::Return
                | Action::Exit
                | Action::Stop(StopKind::Trap, _)
        )
    }
}
