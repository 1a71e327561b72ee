//! Modules, their kernels and variables, and launches.

use std::collections::{HashMap, HashSet};
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::{ptr, slice};

use crate::context::{self, Owner};
use crate::cubin::Cubin;
use crate::job::Job;
use crate::{Handle, Status, answer, handle, object, run, streams};

const ERROR_LOG: c_int = 5;
const ERROR_LOG_BYTES: c_int = 6;
const MAX_BLOCK_THREADS: c_int = 0;
const LOCAL_BYTES: c_int = 3;
const MAX_DYNAMIC_SHARED: c_int = 8;
const DEFAULT_SHARED_BYTES: u32 = 48 << 10;
const MAX_THREADS: u64 = gpuc_chip::MAX_BLOCK_THREADS as u64;

static NEXT_GRID_ID: AtomicU64 = AtomicU64::new(1);

struct Module {
    owner: Owner,
    code: Arc<gpuc_sim::Module>,
    /// Loading is lazy, as it is by default.
    loaded_kernels: Mutex<HashSet<String>>,
    /// For each kernel of a cubin.
    registers: HashMap<String, u64>,
}

impl Module {
    /// Each quarter of a multiprocessor has 16K registers, which go to a warp in units of 256.
    fn most_threads(&self, kernel: &str) -> u64 {
        let Some(registers) = self.registers.get(kernel) else {
            return MAX_THREADS;
        };
        let warps = 4 * ((16 << 10) / (32 * registers).next_multiple_of(256));
        MAX_THREADS.min(32 * warps)
    }
}

struct Kernel {
    most_shared: AtomicU32,
    module: &'static Module,
    name: String,
}

/// Where JIT options ask for errors to go.
#[derive(Clone, Copy)]
pub struct ErrorLog(*mut u8, usize);

impl ErrorLog {
    pub unsafe fn among(count: c_uint, options: *const c_int, values: *const Handle) -> Self {
        let value = |wanted| {
            let index = (0..count as usize).find(|&it| unsafe { *options.add(it) } == wanted);
            index.map_or(Handle::default(), |index| unsafe { *values.add(index) })
        };
        Self(value(ERROR_LOG).cast(), value(ERROR_LOG_BYTES).addr())
    }

    pub unsafe fn refuse(self, reason: &str) -> Status {
        if let Some(room) = self.1.checked_sub(1) {
            let length = reason.len().min(room);
            unsafe {
                self.0.copy_from(reason.as_ptr(), length);
                self.0.add(length).write(0);
            }
        }
        Status::InvalidPtx
    }
}

pub unsafe fn text(text: *const c_char) -> String {
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuModuleLoadDataEx(
    module: *mut Handle,
    image: *const c_char,
    count: c_uint,
    options: *const c_int,
    values: *const Handle,
) -> Status {
    let load = || unsafe {
        let (context, log) = (context::current()?, ErrorLog::among(count, options, values));
        let (ptx, registers) = match Cubin::at(image)? {
            Some(cubin) => (cubin.ptx, cubin.registers),
            None if std::env::var("CUDA_DISABLE_PTX_JIT").is_ok_and(|value| value == "1") => {
                return Err(Status::JitDisabled);
            }
            None => (text(image), HashMap::new()),
        };
        let code = gpuc_sim_ptx::load(&mut *context.machine()?, &ptx);
        Ok(handle(Module {
            owner: Owner::of(context),
            code: Arc::new(code.map_err(|error| log.refuse(&error.to_string()))?),
            loaded_kernels: Mutex::default(),
            registers,
        }))
    };
    unsafe { answer(module, load) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuModuleLoadData(module: *mut Handle, ptx: *const c_char) -> Status {
    unsafe { cuModuleLoadDataEx(module, ptx, 0, ptr::null(), ptr::null()) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuModuleLoad(module: *mut Handle, path: *const c_char) -> Status {
    let Ok(mut ptx) = std::fs::read(unsafe { text(path) }) else {
        return Status::FileNotFound;
    };
    ptx.push(0);
    unsafe { cuModuleLoadData(module, ptx.as_ptr().cast()) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuModuleUnload(module: Handle) -> Status {
    run(|| (unsafe { object::<Module>(module) }?.owner.current()?).wait_for(|_| true))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuModuleGetGlobal_v2(
    address: *mut u64,
    bytes: *mut u64,
    module: Handle,
    name: *const c_char,
) -> Status {
    run(|| unsafe {
        let module = object::<Module>(module)?;
        module.owner.current()?;
        let found = module.code.global(&text(name)).ok_or(Status::NotFound)?;
        // Both results are optional.
        answer(address, || Ok(found.0));
        answer(bytes, || Ok(found.1));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuModuleGetFunction(
    kernel: *mut Handle,
    module: Handle,
    name: *const c_char,
) -> Status {
    let find = || {
        let (module, name) = unsafe { (object::<Module>(module)?, text(name)) };
        let context = module.owner.current()?;
        if !module.code.has_kernel(&name) {
            return Err(Status::NotFound);
        }
        let is_new = module.loaded_kernels.lock().unwrap().insert(name.clone());
        context.wait_for(|_| is_new)?;
        Ok(handle(Kernel {
            most_shared: DEFAULT_SHARED_BYTES.into(),
            module,
            name,
        }))
    };
    unsafe { answer(kernel, find) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuFuncGetAttribute(
    value: *mut c_int,
    attribute: c_int,
    kernel: Handle,
) -> Status {
    let get = || {
        let Kernel { module, name, .. } = unsafe { object(kernel) }?;
        if attribute == MAX_BLOCK_THREADS {
            return Ok(module.most_threads(name) as c_int);
        }
        let need = module.code.stack_need(name);
        let need = need.filter(|_| attribute == LOCAL_BYTES);
        Ok(need.ok_or(Status::NotSupported)?.bytes as c_int)
    };
    unsafe { answer(value, get) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuFuncSetAttribute(
    kernel: Handle,
    attribute: c_int,
    value: c_int,
) -> Status {
    run(|| {
        let kernel = unsafe { object::<Kernel>(kernel) }?;
        if attribute != MAX_DYNAMIC_SHARED {
            return Err(Status::NotSupported);
        }
        let bytes = value.try_into().map_err(|_| Status::InvalidValue)?;
        kernel.most_shared.store(bytes, Relaxed);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuLaunchKernel(
    kernel: Handle,
    blocks_x: c_uint,
    blocks_y: c_uint,
    blocks_z: c_uint,
    threads_x: c_uint,
    threads_y: c_uint,
    threads_z: c_uint,
    dynamic_shared: c_uint,
    stream: Handle,
    parameters: *const *const c_void,
    extra: Handle,
) -> Status {
    let (blocks, threads) = (
        [blocks_x, blocks_y, blocks_z],
        [threads_x, threads_y, threads_z],
    );

    run(|| {
        let Kernel {
            most_shared,
            module,
            name,
        } = unsafe { object(kernel) }?;
        module.owner.current()?;
        if !extra.is_null() {
            return Err(Status::NotSupported);
        } else if !gpuc_chip::is_launchable(blocks, threads)
            || dynamic_shared > most_shared.load(Relaxed)
        {
            return Err(Status::InvalidValue);
        } else if gpuc_chip::volume(threads) > module.most_threads(name) {
            return Err(Status::OutOfResources);
        }
        let copy = |(index, bytes)| unsafe {
            slice::from_raw_parts((*parameters.add(index)).cast(), bytes as usize).to_vec()
        };
        let sizes = module.code.param_sizes(name).unwrap_or_default();
        let parameters: Vec<_> = sizes.into_iter().enumerate().map(copy).collect();
        let (code, grid_id) = (Arc::clone(&module.code), NEXT_GRID_ID.fetch_add(1, Relaxed));
        let node = move |stream| Job {
            module: Arc::clone(&code),
            kernel: name.clone(),
            blocks,
            threads,
            dynamic_shared,
            parameters: parameters.clone(),
            stream,
            grid_id,
        };
        unsafe { streams::enqueue(stream, Box::new(node)) }
    })
}
