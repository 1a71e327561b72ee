//! Decoded code, and the addresses of its functions and variables.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::config::MAX_SHARED;
use crate::error::StopKind;
use crate::grid::Grid;
use crate::mask::WarpSize;
use crate::memory::{ALLOCATIONS, DYNAMIC_SHARED, Space, VARIABLES, Variable};
use crate::op::{Action, Op};
use crate::registers::Row;
use crate::sources::Sources;
use crate::wave::Waves;

/// What each call costs beyond the callee's local variables, so that endless recursion overflows.
pub const CALL_OVERHEAD: u64 = 16;
/// Functions have addresses, but nothing is mapped there.
const FUNCTIONS: u64 = 0x10_0000_0000;
const FUNCTION_STRIDE: u64 = 16;
/// The least unmapped distance between variables, and their least alignment.
const GAP: u64 = 4096;

/// The size and alignment of a variable.
#[derive(Clone, Copy)]
pub struct Extent {
    pub bytes: u64,
    pub align: u64,
}

#[derive(Default)]
pub struct Function {
    /// The linker's name for it, which may be mangled.
    pub symbol: String,
    pub is_kernel: bool,
    /// The index of its first op.
    pub entry: u32,
    /// The register rows of a frame, and how many of them its results and parameters take.
    pub rows: u32,
    pub result_rows: u32,
    pub param_rows: u32,
    pub locals: Vec<Extent>,
    /// Whether it adds objects to its frame as it runs.
    pub allocates: bool,
}

impl Function {
    /// Whether its frames take any local memory.
    pub(crate) fn has_objects(&self) -> bool {
        self.allocates || !self.locals.is_empty()
    }
}

#[derive(Default)]
pub struct Kernel {
    /// The index of its function.
    pub function: u32,
    /// The offset and size of each parameter.
    pub params: Vec<(u64, u64)>,
    pub max_threads: Option<u64>,
    pub required_threads: Option<[u64; 3]>,
    pub stack: StackNeed,
    /// The size of its static shared memory, if its compiler has laid that out from address 0. The
    /// launch's bytes then follow directly.
    pub laid_out_shared: Option<u64>,
    pub hidden: Option<Hidden>,
}

/// Gives the bytes of a launch's parameter space, before the caller's parameters go into them.
pub type Hidden = Box<dyn Fn(&Grid) -> Vec<u8> + Send + Sync>;

/// How much stack each thread of a kernel needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StackNeed {
    /// Enough for every call path on which no function appears twice. An indirect call may reach
    /// any function whose address is taken.
    pub bytes: u64,
    /// Whether recursion, an indirect call or an allocation on the stack may need more.
    pub unbounded: bool,
}

/// An instruction set's own words, for reports.
#[derive(Clone, Copy, Default)]
pub struct Terms {
    /// What the `line` of an op's origin is.
    pub line: &'static str,
    /// The instruction that gives the active lanes, and how to use it so that its result is not bare.
    pub active_mask: &'static str,
    pub safe_active_mask: &'static str,
}

/// Code that a front end has decoded, ready to run.
#[derive(Default)]
pub struct Module {
    /// The ops of all functions, in the order of `functions`.
    pub code: Vec<Op>,
    pub functions: Vec<Function>,
    pub kernels: HashMap<String, Kernel>,
    pub sources: Sources,
    pub waves: Option<Waves>,
    /// The address and the size of each variable that the host can name, if a section holds it.
    pub symbols: HashMap<String, (u64, u64)>,
    /// Tells it from every other module.
    pub(crate) id: u32,
    pub(crate) warp_size: WarpSize,
    pub(crate) terms: Terms,
    /// Each constant is repeated for each lane.
    pub(crate) constants: Vec<u64>,
    /// Global and constant variables, sorted by address.
    pub(crate) globals: Vec<Global>,
    pub(crate) shared: Vec<Variable>,
    /// The address above which the next global variable goes.
    variables_end: u64,
}

pub(crate) struct Global {
    /// What the host calls it.
    name: String,
    pub variable: Variable,
    /// The first bytes. The rest are zero.
    pub initial: Vec<u8>,
}

/// A pointer to the function with this index.
pub fn function_address(index: u32) -> u64 {
    FUNCTIONS + u64::from(index) * FUNCTION_STRIDE
}

impl Module {
    /// The shared address of the bytes that a launch asks for.
    pub const DYNAMIC_SHARED: u64 = DYNAMIC_SHARED;

    /// An empty module. For a machine that has others, give it that machine's
    /// [`variables_end`](crate::Machine::variables_end), and otherwise zero.
    pub fn new(warp_size: WarpSize, terms: Terms, variables_end: u64) -> Self {
        static MODULES: AtomicU32 = AtomicU32::new(1);
        Self {
            id: MODULES.fetch_add(1, Ordering::Relaxed),
            warp_size,
            terms,
            variables_end,
            ..Self::default()
        }
    }

    pub fn add_constant(&mut self, value: u64) -> Row {
        let start = self.constants.len();
        self.constants.resize(start + self.warp_size.lanes(), value);
        Row::constant(start)
    }

    /// Adds a global, constant or shared variable, which the host finds by `name` and reports call
    /// by `symbol`. Returns its address in its space, or None if no GPU has room for it.
    pub fn add_variable(
        &mut self,
        name: &str,
        symbol: String,
        space: Space,
        extent: Extent,
    ) -> Option<u64> {
        let end = match space {
            Space::Shared => self.shared.last().map_or(0, |it| it.address + it.size),
            _ => self.variables_end.max(VARIABLES),
        };
        let (address, size) = (
            (end + GAP).next_multiple_of(extent.align.max(GAP)),
            extent.bytes,
        );
        let variable = Variable {
            symbol,
            space,
            address,
            size,
        };
        if space == Space::Shared && size <= MAX_SHARED && address + size < DYNAMIC_SHARED {
            self.shared.push(variable);
        } else if space != Space::Shared && address + size < ALLOCATIONS {
            self.variables_end = address + size;
            self.globals.push(Global {
                name: name.to_owned(),
                variable,
                initial: Vec::new(),
            });
        } else {
            return None;
        }
        Some(address)
    }

    /// Makes room for code and variables that a linker has laid out, and returns the address of the
    /// first byte. None means that no GPU has room.
    pub fn reserve(&mut self, extent: Extent) -> Option<u64> {
        let address = (self.variables_end.max(VARIABLES) + GAP)
            .checked_next_multiple_of(extent.align.max(GAP))?;
        self.variables_end = address
            .checked_add(extent.bytes)
            .filter(|&end| end < ALLOCATIONS)?;
        Some(address)
    }

    /// Adds global or constant memory within such room, above all that has been added. Its `name` starts
    /// with a dot, and its `address` is aligned for any access.
    pub fn add_section(&mut self, name: &str, space: Space, address: u64, size: u64) {
        self.globals.push(Global {
            name: String::new(),
            variable: Variable {
                symbol: name.to_owned(),
                space,
                address,
                size,
            },
            initial: Vec::new(),
        });
    }

    /// Sets the first bytes of the global or constant variable at `address`.
    pub fn initialise(&mut self, address: u64, bytes: Vec<u8>) {
        let index = (self.globals).partition_point(|it| it.variable.address < address);
        self.globals[index].initial = bytes;
    }

    /// The generic address and the size of a global or constant variable.
    pub fn global(&self, name: &str) -> Option<(u64, u64)> {
        let variable = self.globals.iter().find(|it| it.name == name);
        let variable = variable.map(|it| (it.variable.address, it.variable.size));
        variable.or_else(|| self.symbols.get(name).copied())
    }

    pub fn warp_size(&self) -> u32 {
        self.warp_size as u32
    }

    /// What a kernel's shared variables take on a GPU, without the simulator's padding between them.
    pub fn shared_bytes(&self, kernel: &str) -> u64 {
        let laid_out = self.kernels.get(kernel).and_then(|it| it.laid_out_shared);
        laid_out.unwrap_or_else(|| self.shared.iter().map(|it| it.size).sum())
    }

    pub fn has_kernel(&self, name: &str) -> bool {
        self.kernels.contains_key(name)
    }

    /// Whether any of its code has a file and a line.
    pub fn has_lines(&self) -> bool {
        !self.sources.positions.is_empty()
    }

    /// The size of each of a kernel's parameters.
    pub fn param_sizes(&self, kernel: &str) -> Option<Vec<u64>> {
        let params = &self.kernels.get(kernel)?.params;
        Some(params.iter().map(|&(_, bytes)| bytes).collect())
    }

    pub fn stack_need(&self, kernel: &str) -> Option<StackNeed> {
        Some(self.kernels.get(kernel)?.stack)
    }

    /// The line of each instruction that would stop a launch as unsupported, and the reason.
    pub fn unsupported(&self) -> impl Iterator<Item = (u32, &str)> {
        self.code.iter().filter_map(|op| match &op.action {
            Action::Stop(StopKind::Unsupported, reason) => Some((op.origin.line, &**reason)),
            _ => None,
        })
    }

    pub(crate) fn function_at(&self, pc: u32) -> &Function {
        &self.functions[self.functions.partition_point(|it| it.entry <= pc) - 1]
    }

    /// The device function that a pointer names.
    pub(crate) fn function_with_address(&self, address: u64) -> Option<&Function> {
        let offset = address.checked_sub(FUNCTIONS)?;
        let function = self.functions.get((offset / FUNCTION_STRIDE) as usize)?;
        (offset.is_multiple_of(FUNCTION_STRIDE) && !function.is_kernel).then_some(function)
    }
}
