//! What a vendor's crate provides: its chip, and the decoding of its code.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

use gpuc_runtime::Error;
use gpuc_runtime::context::Context;
use gpuc_runtime::launch::{Rules, Shape};
use gpuc_runtime::memory::{self, Kind};
use object::LittleEndian as LE;
use object::elf::FileHeader64;
use object::read::elf::FileHeader;

use crate::abi::{Caller, In};

static PLATFORMS: OnceLock<[&dyn Platform; 2]> = OnceLock::new();

pub trait Platform: Sync {
    /// Such as `CUDA`.
    fn name(&self) -> &'static str;
    /// How to get source lines.
    fn advice(&self) -> &'static str;
    fn chip(&self) -> Chip;
    /// The largest block whose threads can each have that many registers.
    fn most_threads(&self, registers: u32) -> u32;
    /// How many such blocks a multiprocessor holds at once.
    fn resident_blocks(&self, threads: u32, registers: u32, shared: u64) -> u32;
    /// Whether a launch can have this shape.
    fn takes(&self, shape: &Shape) -> bool;
    /// For code whose length only its own header or a NUL gives.
    fn image_at(&self, start: In<u8>) -> Loaded<Box<dyn Image>>;
    fn image_of(&self, bytes: &[u8]) -> Loaded<Box<dyn Image>>;
}

/// In the order of the vendors.
pub fn install(platforms: [&'static dyn Platform; 2]) {
    let _ = PLATFORMS.set(platforms);
}

/// That of the call that this thread is in.
pub fn platform() -> &'static dyn Platform {
    PLATFORMS.get().expect("the library's constructor has run")[Caller::get().vendor() as usize]
}

#[derive(Clone, Copy)]
pub struct Chip {
    /// The major version times ten, and the minor one.
    pub number: u32,
    pub warp: u32,
    /// The shared memory that a block can have unless its kernel asks for more, and then.
    pub default_shared: u32,
    pub most_shared: u32,
}

/// Code for the chip, in no context yet.
pub trait Image: Send + Sync {
    /// Decodes it, and gives the context its variables.
    fn decode(&self, context: &Arc<Context>, managed: &mut Managed) -> Loaded<Decoded>;
}

pub struct Decoded {
    pub code: gpuc_sim::Module,
    pub kernels: HashMap<String, Needs>,
    pub constant_bytes: u64,
    /// The number of the chip that it was compiled for.
    pub target: u32,
    /// The kernels that run by themselves, on one thread, after a load and before an unload.
    pub constructors: Vec<String>,
    pub destructors: Vec<String>,
}

/// Gives the rules for a launch of one kernel, or says why it cannot start.
pub type Start = Arc<dyn Fn(&Shape) -> Result<Rules, LoadError> + Send + Sync>;

#[derive(Clone)]
pub struct Needs {
    pub registers: u32,
    pub static_shared: u32,
    pub start: Start,
}

/// The address and the size of each managed variable. All contexts share them.
pub type Managed = BTreeMap<String, (u64, u64)>;

/// Returns the address of a new managed variable.
pub fn allocate_managed(context: &Context, bytes: u64) -> Loaded<u64> {
    let address = context.memory.allocate(bytes.max(1), Kind::Managed, 0);
    let address =
        address.map_err(|error| LoadError::new(error, "no room for a managed variable"))?;
    memory::keep_for_ever(address);
    Ok(address)
}

pub type Loaded<T> = Result<T, LoadError>;

#[derive(Clone)]
pub struct LoadError {
    pub error: Error,
    pub message: String,
    /// Whether a GPU would have taken the code.
    pub is_ours: bool,
}

impl LoadError {
    pub fn new(error: Error, message: impl Into<String>) -> Self {
        Self {
            error,
            message: message.into(),
            is_ours: false,
        }
    }

    /// For what only the simulator cannot do.
    pub fn ours(error: Error, message: impl Into<String>) -> Self {
        Self {
            is_ours: true,
            ..Self::new(error, message)
        }
    }

    /// Tells the user, and returns the error.
    pub fn tell(self) -> Error {
        match self.is_ours {
            true => gpuc_runtime::report::refuse(self.message),
            false => gpuc_runtime::report::note(self.message),
        }
        self.error
    }
}

impl From<Error> for LoadError {
    fn from(error: Error) -> Self {
        Self::new(error, "the code is a null pointer")
    }
}

/// A whole ELF file, by its header. As a driver does, it takes the tables to come last.
pub fn elf_at<'a>(start: In<u8>) -> Option<&'a [u8]> {
    let header =
        FileHeader64::<LE>::parse(start.slice(size_of::<FileHeader64<LE>>()).ok()?).ok()?;
    let end =
        |start: u64, count: u16, each: u16| start.checked_add(u64::from(count) * u64::from(each));
    let segments = end(
        header.e_phoff(LE),
        header.e_phnum.get(LE),
        header.e_phentsize(LE),
    )?;
    let sections = end(
        header.e_shoff(LE),
        header.e_shnum.get(LE),
        header.e_shentsize(LE),
    )?;
    start.slice(segments.max(sections) as usize).ok()
}
