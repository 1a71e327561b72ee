//! A decoded instruction, or one step of it.
//!
//! Every value is a `u64`. A predicate is its lowest bit, and an index, a count or a duration is its
//! lower half.

use std::array;

use crate::error::StopKind;
use crate::lanes::{Lanes, Thread};
use crate::mask::{Mask, lanes_of};
use crate::memory::{Access, AccessKind, Order, Space};
use crate::registers::{Row, Values};
use crate::service::Service;
use crate::wave::WaveOp;
use crate::weak::{End, Queue};

/// The most registers that a lane can load or store at once.
pub const MAX_ELEMENTS: usize = 8;

pub struct Op {
    pub action: Action,
    /// The outputs, then the inputs.
    pub operands: Box<[Row]>,
    pub output_count: u32,
    pub guard: Option<Guard>,
    /// Whether it counts as an instruction. Of an instruction's ops, only the last does.
    pub is_counted: bool,
    /// Whether it may pass something between blocks, or depends on where or when its block runs.
    pub(crate) communicates: bool,
    pub flow: Flow,
    pub origin: Origin,
}

/// Only the lanes that pass it run the op. In a module of [`Waves`](crate::wave::Waves) it is a mask.
#[derive(Clone, Copy)]
pub struct Guard {
    pub predicate: Row,
    pub negated: bool,
}

/// How an op's result depends on its inputs. By default, every byte depends on all of them.
#[derive(Clone, Copy, Default)]
pub struct Flow {
    /// For an op that only moves bytes: for each byte that it gives or stores, a bit for each byte of
    /// its inputs that this comes from.
    pub byte_sources: Option<[u8; 8]>,
    /// Whether the result may not depend on one of the first two inputs, as in a selection.
    pub is_choice: bool,
    /// Whether it computes with numbers, which nothing does with padding.
    pub is_arithmetic: bool,
    /// Whether it subtracts its second input from its first, exactly.
    pub is_difference: bool,
    /// If not zero, the inputs and the result have this many bits, and each depends on all.
    pub mixed_bits: u8,
    /// Whether no bit of the result falls when a bit of an input rises, as when it only moves bits.
    pub is_monotone: bool,
}

impl Flow {
    /// Whether each byte of the result is the same byte of an input.
    pub(crate) fn is_copy(self) -> bool {
        self.byte_sources == Some([1, 2, 4, 8, 16, 32, 64, 128])
    }
}

/// Where an op came from.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    /// Its instruction's line, or another position in the module's own code.
    pub line: u32,
    /// An index into the module's source positions.
    pub source: Option<u32>,
    /// The address of the outermost loop around the op, or else of its basic block.
    pub region: u32,
}

pub enum Action {
    /// Sets its outputs and does nothing else. [`Action::map`] and its siblings make one.
    Compute(Compute),
    Memory(Box<MemoryOp>),
    /// The target is an index into the module's code.
    Jump(u32),
    /// The input chooses the target.
    JumpTable(Box<[u32]>),
    /// Calls the function with this index. The outputs are its results, and the inputs its arguments.
    Call(u32),
    /// As `Call`, with the function's address as a last input.
    CallIndirect,
    Return,
    Exit,
    /// The output gets the lanes that run it together.
    ActiveMask {
        /// Whether the chip's compiler will take the result to be the same in all lanes that use it.
        is_bare: bool,
    },
    /// The input is the duration, in cycles.
    Sleep {
        longest: u64,
    },
    Collective(Box<Collective>),
    Barrier(Barrier),
    Wave(WaveOp),
    /// Ends the launch with this cause.
    Stop(StopKind, Box<str>),
}

type Run = dyn Fn(&mut Lanes, &[Row]) + Send + Sync;
pub struct Compute {
    pub(crate) run: Box<Run>,
    reads_chip: bool,
}

/// An op on memory. The first input of an access is its base address.
pub enum MemoryOp {
    /// Each output gets an element.
    Load(Load),
    /// Each further input is an element.
    Store(Access),
    /// The outputs get the old value, and the further inputs are two operands. Each of these values
    /// has two rows, of which the second matters only with 128 bits.
    Atomic(Access, Update),
    Fence(Order),
    Hint(Hint),
    Copy(CopyOp),
    /// The inputs are its arguments, and the output, if there is one, its result.
    Service(Service),
    /// Adds an object to the frame. The inputs are its size and alignment, and the output its address.
    Allocate,
    /// Ends the frame's objects at or above the input, except for its first `variables`.
    Deallocate {
        variables: usize,
    },
    /// Fills the frame's variable with this index from the inputs, 8 bytes from each.
    Spill {
        variable: usize,
        bytes: u64,
    },
}

/// What device code tells the checks. A GPU does nothing for it. Unless it is about a value, the
/// inputs are a generic address and a size.
pub enum Hint {
    /// Forbids or allows access to a range of global memory.
    Forbidden(bool),
    /// Makes a range defined or undefined.
    Defined(bool),
    /// The range is about to leave the device.
    Output,
    /// These bits of the input are about to leave the device.
    OutputValue { bits: u64 },
    /// The output is the value of a variable, perhaps with this name, that has not been set.
    UndefinedValue(Option<Box<str>>),
    /// The range is a new block of a heap. The output is the address that the program is to use.
    Allocate,
    /// The output is the heap's own address for such an address, whose block must be live.
    Resolve,
    /// The same, and the block ends.
    Free,
}

/// What the race check is told of asynchronous copies. Ordinary ops move their bytes, at once.
#[derive(Clone, Copy)]
pub enum CopyOp {
    /// The inputs are the generic address and the size of what has been written, and then of what has
    /// been read. Each range is aligned, and has at most 32 bytes.
    Start(Queue),
    /// Makes a group of the thread's copies that are in none.
    Commit(Queue),
    /// Waits until all but the `spared` latest groups are done with one end.
    Wait {
        queue: Queue,
        spared: usize,
        end: End,
    },
    /// The phase of a barrier in shared memory covers the thread's copies. The inputs are its address
    /// and the parity of that phase. This must be part of the instruction that has read the parity.
    Signal(Queue),
    /// With the same inputs and the same rule: the thread has waited for the phases before that one.
    Observe,
}

pub struct Load {
    pub access: Access,
    pub is_signed: bool,
    /// Whether it may cover invalid bytes, if it is aligned and one byte is valid.
    pub overreads: bool,
    /// For each output, a bit for each byte that the code uses. The others may be invalid.
    pub used: [u8; MAX_ELEMENTS],
    /// The same for the bytes that the source has surely asked for. Only those can race.
    pub wanted: [u8; MAX_ELEMENTS],
}

/// The new value, from the old one, the operands, and whether the memory is a block's shared memory.
/// It is called again if another worker changes the old value first.
pub type Update = Box<dyn Fn(u128, [u128; 2], bool) -> u128 + Send + Sync>;

/// A warp operation, which the lanes of a member mask run together. Its first input is that mask.
/// It may have any number of further inputs and of outputs.
pub struct Collective {
    /// Lanes at different ops meet if these are equal. Such ops must have as many operands.
    pub name: String,
    /// None for one that only orders memory among its members, which no other does.
    pub exchange: Option<ExchangeFn>,
}

/// It may be called several times for one op, to find what depends on undefined values.
pub type ExchangeFn = Box<dyn Fn(Exchange) + Send + Sync>;

/// The registers of a warp operation.
pub struct Exchange<'a> {
    /// The lanes of the mask that have not ended. Other lanes' values mean nothing.
    pub members: Mask,
    /// Those after the mask.
    pub inputs: &'a [Values],
    /// They start as zeros.
    pub outputs: &'a mut [Values],
    /// Gives a result that is undefined, as it is read from a lane that is no member.
    pub garbage: &'a dyn Fn() -> u64,
}

/// A block barrier. The inputs are its number, a thread count and a predicate.
#[derive(Clone, Copy)]
pub struct Barrier {
    /// Whether all threads must reach it by the same instruction.
    pub is_aligned: bool,
    /// Whether it is the further one that a cluster has, whose number is `BARRIERS`.
    pub is_for_cluster: bool,
    /// Whether the thread count applies. If not, it is for the whole block.
    pub has_count: bool,
    /// If not, the lanes only arrive.
    pub waits: bool,
    /// What its output gets from all threads' predicates.
    pub reduction: Option<Reduction>,
}

#[derive(Clone, Copy)]
pub enum Reduction {
    Count,
    All,
    Any,
}

impl Action {
    pub(crate) fn compute(run: impl Fn(&mut Lanes, &[Row]) + Send + Sync + 'static) -> Self {
        Self::Compute(Compute {
            run: Box::new(run),
            reads_chip: false,
        })
    }

    /// Marks a computation that asks for its thread's multiprocessor or time.
    pub fn reading_chip(mut self) -> Self {
        if let Self::Compute(compute) = &mut self {
            compute.reads_chip = true;
        }
        self
    }

    /// True is always safe. It keeps the op on the scheduler's thread, in an order that never varies.
    fn communicates(&self) -> bool {
        let is_strong_and_global = |access: &Access| {
            let is_strong = access.order.scope.is_some() || access.kind == AccessKind::Atomic;
            is_strong && matches!(access.space, Space::Generic | Space::Global)
        };
        match self {
            Self::Compute(compute) => compute.reads_chip,
            Self::Memory(op) => match &**op {
                MemoryOp::Load(Load { access, .. })
                | MemoryOp::Store(access)
                | MemoryOp::Atomic(access, _) => is_strong_and_global(access),
                MemoryOp::Hint(hint) => {
                    matches!(hint, Hint::Forbidden(_) | Hint::Allocate | Hint::Free)
                }
                MemoryOp::Service(_) => true,
                MemoryOp::Fence(_)
                | MemoryOp::Copy(_)
                | MemoryOp::Allocate
                | MemoryOp::Deallocate { .. }
                | MemoryOp::Spill { .. } => false,
            },
            _ => false,
        }
    }

    /// Sets the output to `f` of the inputs. `f` may also be given the values of inactive lanes.
    pub fn map<const N: usize>(f: impl Fn([u64; N]) -> u64 + Copy + Send + Sync + 'static) -> Self {
        Self::compute(move |lanes, operands| lanes.registers.map(operands, &f))
    }

    /// Sets the outputs to `f` of the thread and the inputs. It is slower than `map`.
    pub fn query<const N: usize, const M: usize>(
        f: impl Fn(Thread, [u64; N]) -> [u64; M] + Send + Sync + 'static,
    ) -> Self {
        Self::compute(move |lanes, operands| {
            for lane in lanes_of(lanes.registers.mask()) {
                let inputs = array::from_fn(|index| lanes.registers.get(operands[M + index], lane));
                for (&output, value) in operands.iter().zip(f(Thread { lanes, lane }, inputs)) {
                    lanes.registers.set(output, lane, value);
                }
            }
        })
    }

    /// Sets a wave's scalars to `f` of others. The op may have fewer outputs than `f` gives.
    pub fn scalar<const N: usize, const M: usize>(
        f: impl Fn([u64; N]) -> [u64; M] + Send + Sync + 'static,
    ) -> Self {
        Self::compute(move |lanes, operands| {
            let (outputs, inputs) = operands
                .split_last_chunk::<N>()
                .expect("the op has its inputs");
            let values = f(array::from_fn(|index| {
                lanes.registers.get(inputs[index], 0)
            }));
            for (&output, value) in outputs.iter().zip(values) {
                lanes.registers.set(output, 0, value);
            }
        })
    }

    /// Sets the output to a value that is the same for all threads of a warp.
    pub fn query_warp(f: impl Fn(Thread) -> u64 + Send + Sync + 'static) -> Self {
        Self::compute(move |lanes, operands| {
            let value = f(Thread { lanes, lane: 0 });
            lanes.registers.map(operands, &|[]| value);
        })
    }

    /// Sets the output to a value that changes by itself, so a loop that waits for it is no deadlock.
    pub fn read_clock(f: fn(Thread) -> u64) -> Self {
        Self::compute(move |lanes, operands| {
            lanes.activity.read_outside = true;
            for lane in lanes_of(lanes.registers.mask()) {
                let time = f(Thread { lanes, lane });
                lanes.registers.set(operands[0], lane, time);
            }
        })
        .reading_chip()
    }
}

impl From<MemoryOp> for Action {
    fn from(op: MemoryOp) -> Self {
        Self::Memory(Box::new(op))
    }
}

impl Op {
    /// An op that has no guard and is not counted.
    pub fn new(action: Action, outputs: &[Row], inputs: &[Row], origin: Origin) -> Self {
        Self {
            communicates: action.communicates(),
            action,
            operands: [outputs, inputs].concat().into(),
            output_count: outputs.len() as u32,
            guard: None,
            is_counted: false,
            flow: Flow::default(),
            origin,
        }
    }

    #[inline]
    pub fn outputs(&self) -> &[Row] {
        &self.operands[..self.output_count as usize]
    }

    #[inline]
    pub fn inputs(&self) -> &[Row] {
        &self.operands[self.output_count as usize..]
    }

    pub fn targets_mut(&mut self) -> &mut [u32] {
        match &mut self.action {
            Action::Jump(target) => std::slice::from_mut(target),
            Action::JumpTable(targets) => targets,
            _ => &mut [],
        }
    }

    /// Whether it only computes or accesses memory, so that its lanes go on together.
    pub fn is_straight(&self) -> bool {
        matches!(self.action, Action::Compute(_) | Action::Memory(_))
    }

    /// Whether lanes may go anywhere but to the next op of this function.
    pub fn ends_block(&self) -> bool {
        use Action::{Exit, Jump, JumpTable, Return, Stop, Wave};
        matches!(
            self.action,
            Jump(_) | JumpTable(_) | Return | Exit | Stop(StopKind::Trap, _) | Wave(WaveOp::JumpTo)
        )
    }
}
