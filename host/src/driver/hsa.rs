//! The few calls of the HSA runtime, below HIP and OpenMP on AMD, for which OpenMP has no function.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

use anyhow::{Context, Result, ensure};
use libloading::os::unix::Library;

use super::library;

const AGENT_DEVICE: c_int = 17;
const DEVICE_CPU: u32 = 0;
const AGENT_TIMESTAMP_FREQUENCY: c_int = 0xa016;
const POOL_SEGMENT: c_int = 0;
const SEGMENT_GLOBAL: u32 = 0;
const POOL_FLAGS: c_int = 1;
const FLAG_KERNEL_ARGUMENTS: u32 = 1;
const FLAG_FINE_GRAINED: u32 = 2;

/// An agent or a pool.
type Handle = u64;
type Status = c_int;
type Visit = unsafe extern "C" fn(Handle, *mut Vec<Handle>) -> Status;

/// The start of `hsa_amd_pointer_info_t`.
#[derive(Default)]
#[repr(C)]
struct PointerInfo {
    size: u32,
    /// Zero for memory that the runtime does not know.
    kind: u32,
    _addresses: [u64; 4],
    owner: Handle,
}

unsafe extern "C" fn collect(handle: Handle, all: *mut Vec<Handle>) -> Status {
    // SAFETY: the runtime hands our own list back.
    unsafe { (*all).push(handle) };
    0
}

/// Calls the function of that name, whose parameters have these types.
macro_rules! call {
    ($library:expr, $name:ident($($argument:expr => $type:ty),*)) => {{
        let name = stringify!($name);
        // SAFETY: the types are those of HSA's headers, and each pointer is valid for what they say.
        let status = unsafe {
            let function = $library.get::<unsafe extern "C" fn($($type),*) -> Status>(name);
            function.context("AMD's HSA runtime is too old")?($($argument),*)
        };
        ensure!(status == 0, "{name} has failed with status {status:#x}");
    }};
}

/// A GPU of the HSA runtime that the process has loaded.
pub struct Agent {
    library: Library,
    handle: Handle,
}

impl Agent {
    /// The one whose memory holds this address.
    pub fn owning(address: u64) -> Result<Self> {
        let library = library::loaded("libhsa-runtime64")
            .context("the program has not loaded libhsa-runtime64")?;
        let mut info = PointerInfo {
            size: size_of::<PointerInfo>() as u32,
            ..PointerInfo::default()
        };
        call!(library, hsa_amd_pointer_info(
            address => u64, &mut info => *mut PointerInfo, 0 => usize, 0 => usize, 0 => usize
        ));
        ensure!(
            info.kind != 0,
            "the HSA runtime knows no memory at {address:#x}"
        );
        Ok(Self {
            library,
            handle: info.owner,
        })
    }

    /// Ticks of its steady clock in a second.
    pub fn clock_rate(&self) -> Result<u64> {
        let mut rate = 0u64;
        call!(self.library, hsa_agent_get_info(
            self.handle => Handle, AGENT_TIMESTAMP_FREQUENCY => c_int, &mut rate => *mut u64
        ));
        Ok(rate)
    }

    /// A pool of the host's that stays coherent while a kernel runs. As in HIP, the one for kernels'
    /// arguments comes last.
    fn fine_grained_pool(&self) -> Result<Handle> {
        let (library, mut agents, mut pools, mut fine) =
            (&self.library, Vec::new(), Vec::new(), Vec::new());
        call!(library, hsa_iterate_agents(collect => Visit, &mut agents => *mut Vec<Handle>));
        for agent in agents {
            let mut device = 0;
            call!(library, hsa_agent_get_info(agent => Handle, AGENT_DEVICE => c_int, &mut device => *mut u32));
            if device == DEVICE_CPU {
                call!(library, hsa_amd_agent_iterate_memory_pools(
                    agent => Handle, collect => Visit, &mut pools => *mut Vec<Handle>
                ));
            }
        }
        for pool in pools {
            let ask = |attribute| {
                let mut value = 0;
                call!(library, hsa_amd_memory_pool_get_info(pool => Handle, attribute => c_int, &mut value => *mut u32));
                Ok(value)
            };
            let flags = if ask(POOL_SEGMENT)? == SEGMENT_GLOBAL {
                ask(POOL_FLAGS)?
            } else {
                0
            };
            fine.extend((flags & FLAG_FINE_GRAINED != 0).then_some((flags, pool)));
        }
        let best = fine
            .into_iter()
            .min_by_key(|it| it.0 & FLAG_KERNEL_ARGUMENTS);
        Ok(best.context("the host has no fine-grained memory")?.1)
    }

    /// Pins memory as fine-grained, and returns its address on the GPU.
    ///
    /// # Safety
    /// The pages stay mapped until they are unpinned.
    pub unsafe fn pin(&self, start: *mut u8, bytes: usize) -> Result<u64> {
        let (pool, mut address) = (self.fine_grained_pool()?, null_mut());
        call!(self.library, hsa_amd_memory_lock_to_pool(
            start.addr() => usize, bytes => usize, &self.handle => *const Handle, 1 => c_int, pool => Handle,
            0 => u32, &mut address => *mut *mut c_void
        ));
        Ok(address as u64)
    }

    /// Takes what was given to [`pin`](Self::pin).
    pub fn unpin(&self, start: *mut u8) -> Result<()> {
        call!(self.library, hsa_amd_memory_unlock(start.addr() => usize));
        Ok(())
    }
}
