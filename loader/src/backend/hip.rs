//! AMD GPUs, through the HIP runtime, which is loaded at run time.

#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_int, c_uint, c_void};
use std::path::{Path, PathBuf};
use std::ptr::null_mut;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, ensure};
use gpuc_host::Mailbox;
use gpuc_image::Kind;
use libloading::Library;

use super::{Description, Device, Launch, STACK_ALLOWANCE, Stop};
use crate::image::Image;
use crate::options::{Backend, Options};

// From hip_runtime_api.h.
const ERROR_NO_DEVICE: c_int = 100;
const ERROR_NOT_FOUND: c_int = 500;
const ATTRIBUTE_WARP_SIZE: c_int = 87;
/// In kilohertz.
const ATTRIBUTE_WALL_CLOCK_RATE: c_int = 10_017;
const LIMIT_STACK_SIZE: c_int = 0;
/// Registered memory is fine-grained unless another flag asks otherwise.
const HOST_REGISTER_MAPPED: c_uint = 2;

type Handle = *mut c_void;

macro_rules! runtime {
    ($(fn $name:ident($($type:ty),*) -> $result:ty;)*) => {
        #[allow(non_snake_case, clippy::type_complexity)]
        struct Runtime {
            $($name: unsafe extern "C" fn($($type),*) -> $result,)*
        }

        impl Runtime {
            fn bind(library: &'static Library) -> Result<Self> {
                // SAFETY: each type is that of the declaration in hip_runtime_api.h.
                unsafe { Ok(Self { $($name: *library.get(stringify!($name))?,)* }) }
            }
        }
    };
}

runtime! {
    fn hipGetErrorString(c_int) -> *const c_char;
    fn hipGetDeviceCount(*mut c_int) -> c_int;
    fn hipSetDevice(c_int) -> c_int;
    fn hipDeviceGetName(*mut c_char, c_int, c_int) -> c_int;
    fn hipDeviceGetAttribute(*mut c_int, c_int, c_int) -> c_int;
    fn hipDriverGetVersion(*mut c_int) -> c_int;
    fn hipDeviceSetLimit(c_int, usize) -> c_int;
    fn hipDeviceSynchronize() -> c_int;
    fn hipMemGetInfo(*mut usize, *mut usize) -> c_int;
    fn hipMalloc(*mut Handle, usize) -> c_int;
    fn hipFree(Handle) -> c_int;
    fn hipMemset(Handle, c_int, usize) -> c_int;
    fn hipMemcpyHtoD(Handle, *const c_void, usize) -> c_int;
    fn hipMemcpyDtoH(*mut c_void, Handle, usize) -> c_int;
    fn hipHostRegister(*mut c_void, usize, c_uint) -> c_int;
    fn hipHostGetDevicePointer(*mut Handle, *mut c_void, c_uint) -> c_int;
    fn hipModuleLoadData(*mut Handle, *const c_void) -> c_int;
    fn hipModuleGetFunction(*mut Handle, Handle, *const c_char) -> c_int;
    fn hipModuleGetGlobal(*mut Handle, *mut usize, Handle, *const c_char) -> c_int;
    fn hipModuleLaunchKernel(Handle, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, Handle, *mut *mut c_void, *mut *mut c_void) -> c_int;
}

impl Runtime {
    fn load() -> Result<Self> {
        let rocm = std::env::var_os("ROCM_PATH").map_or("/opt/rocm".into(), PathBuf::from);
        let names = ["", ".7", ".6"].map(|version| format!("libamdhip64.so{version}"));
        let mut paths = names
            .iter()
            .flat_map(|name| [name.into(), rocm.join("lib").join(name)]);
        // SAFETY: the runtime's initialisers are safe to run.
        let library = paths.find_map(|path: PathBuf| unsafe { Library::new(path) }.ok());
        let library =
            library.context("cannot load libamdhip64.so; install ROCm, or set ROCM_PATH")?;
        Self::bind(Box::leak(Box::new(library)))
    }

    fn check(&self, status: c_int) -> Result<()> {
        // SAFETY: the runtime has a static string for every number.
        let text = || unsafe { CStr::from_ptr((self.hipGetErrorString)(status)) }.to_string_lossy();
        ensure!(status == 0, "{} (HIP error {status})", text());
        Ok(())
    }

    fn device_count(&self) -> Result<c_int> {
        let mut count = 0;
        // SAFETY: the result is a valid place.
        match unsafe { (self.hipGetDeviceCount)(&mut count) } {
            ERROR_NO_DEVICE => Ok(0),
            status => self.check(status).map(|()| count),
        }
    }
}

/// Whether the machine has an AMD GPU for computing, working or not.
pub fn is_present() -> bool {
    Path::new("/dev/kfd").exists()
}

pub struct Hip {
    hip: Runtime,
    device: c_int,
    module: Handle,
    description: Description,
    mapped: Vec<Arc<Mailbox>>,
}

impl Hip {
    pub fn open(options: &Options, image: &Image) -> Result<Self> {
        let hip = Runtime::load()?;
        let count = hip.device_count().context("cannot start HIP")?;
        ensure!(
            count != 0,
            "HIP finds no GPU; check that you may use /dev/kfd"
        );
        super::check_device_number(options.device, count)?;
        let (device, mut name, mut warp_size, mut version) =
            (options.device.into(), [0u8; 256], 0, 0);
        // SAFETY: the device exists, and the results are valid places.
        unsafe {
            hip.check((hip.hipSetDevice)(device))?;
            hip.check((hip.hipDeviceGetName)(
                name.as_mut_ptr().cast(),
                name.len() as c_int - 1,
                device,
            ))?;
            hip.check((hip.hipDeviceGetAttribute)(
                &mut warp_size,
                ATTRIBUTE_WARP_SIZE,
                device,
            ))?;
            hip.check((hip.hipDriverGetVersion)(&mut version))?;
            // A code object states what its call graph needs. This is for what that cannot bound.
            let stack = options.stack.unwrap_or(STACK_ALLOWANCE);
            hip.check((hip.hipDeviceSetLimit)(LIMIT_STACK_SIZE, stack as usize))
                .with_context(|| {
                    format!("cannot give each thread {stack} bytes of stack; lower --stack")
                })?;
        }
        let chip = CStr::from_bytes_until_nul(&name)?
            .to_string_lossy()
            .into_owned();

        // The runtime knows which targets a chip accepts, generic ones and features included.
        let mut codes = image
            .codes
            .iter()
            .filter(|code| code.kind == Kind::CodeObject);
        let module = codes.find_map(|code| {
            // The runtime may go on using the bytes.
            let (mut module, bytes) = (null_mut(), code.bytes.clone().leak());
            // SAFETY: the bytes are a whole ELF file.
            (unsafe { (hip.hipModuleLoadData)(&mut module, bytes.as_ptr().cast()) } == 0)
                .then_some(module)
        });
        Ok(Self {
            module: module.ok_or_else(|| image.lacks_code_for(&chip, "native"))?,
            hip,
            device,
            description: Description {
                backend: Backend::Hip,
                chip,
                warp_size: warp_size as u32,
                driver: Some(format!(
                    "HIP {}.{}",
                    version / 10_000_000,
                    version / 100_000 % 100
                )),
                schedule: None,
                seed: None,
            },
            mapped: Vec::new(),
        })
    }

    fn found(&self, status: c_int, handle: Handle) -> Result<Option<Handle>> {
        if status == ERROR_NOT_FOUND {
            return Ok(None);
        }
        self.hip.check(status).map(|()| Some(handle))
    }

    fn kernel(&self, name: &str) -> Result<Option<Handle>> {
        let (name, mut kernel) = (CString::new(name)?, null_mut());
        // SAFETY: the module is loaded.
        let status =
            unsafe { (self.hip.hipModuleGetFunction)(&mut kernel, self.module, name.as_ptr()) };
        self.found(status, kernel)
    }
}

impl Device for Hip {
    fn describe(&self) -> Description {
        self.description.clone()
    }

    fn free_memory(&self) -> Result<Option<u64>> {
        let (mut free, mut total) = (0, 0);
        // SAFETY: the results are valid places.
        let status = unsafe { (self.hip.hipMemGetInfo)(&mut free, &mut total) };
        self.hip.check(status)?;
        Ok(Some(free as u64))
    }

    fn alloc(&mut self, bytes: u64) -> Result<u64> {
        let mut address = null_mut();
        // SAFETY: the result is a valid place.
        let status = unsafe { (self.hip.hipMalloc)(&mut address, bytes as usize) };
        self.hip.check(status)?;
        Ok(address as u64)
    }

    fn alloc_zeroed(&mut self, bytes: u64) -> Result<u64> {
        let address = self.alloc(bytes)?;
        // SAFETY: that much has just been allocated.
        let status = unsafe { (self.hip.hipMemset)(address as _, 0, bytes as usize) };
        self.hip.check(status)?;
        Ok(address)
    }

    fn free(&mut self, address: u64) -> Result<()> {
        // SAFETY: the runtime checks the address, and no kernel is running.
        self.hip.check(unsafe { (self.hip.hipFree)(address as _) })
    }

    fn clock_rate(&self) -> Option<u64> {
        let mut rate = 0;
        // SAFETY: the device exists, and the result is a valid place.
        let status = unsafe {
            (self.hip.hipDeviceGetAttribute)(&mut rate, ATTRIBUTE_WALL_CLOCK_RATE, self.device)
        };
        (status == 0 && rate > 0).then(|| rate as u64 * 1000)
    }

    fn map(&mut self, mailbox: Arc<Mailbox>, bytes: usize) -> Result<u64> {
        let (hip, start, mut address) = (&self.hip, mailbox.start().cast(), null_mut());
        // SAFETY: the mapping is that long, and is kept for as long as the device.
        unsafe {
            hip.check((hip.hipHostRegister)(start, bytes, HOST_REGISTER_MAPPED))?;
            hip.check((hip.hipHostGetDevicePointer)(&mut address, start, 0))?;
        }
        self.mapped.push(mailbox);
        Ok(address as u64)
    }

    fn global(&mut self, name: &str) -> Result<Option<u64>> {
        let (name, mut address, mut size) = (CString::new(name)?, null_mut(), 0);
        // SAFETY: the module is loaded.
        let status = unsafe {
            (self.hip.hipModuleGetGlobal)(&mut address, &mut size, self.module, name.as_ptr())
        };
        Ok(self.found(status, address)?.map(|address| address as u64))
    }

    fn has_kernel(&mut self, name: &str) -> Result<bool> {
        Ok(self.kernel(name)?.is_some())
    }

    fn read(&mut self, address: u64, into: &mut [u8]) -> Result<()> {
        // SAFETY: the host's range is a slice, and the runtime checks the device's.
        self.hip.check(unsafe {
            (self.hip.hipMemcpyDtoH)(into.as_mut_ptr().cast(), address as _, into.len())
        })
    }

    fn write(&mut self, address: u64, from: &[u8]) -> Result<()> {
        // SAFETY: the host's range is a slice, and the runtime checks the device's.
        self.hip.check(unsafe {
            (self.hip.hipMemcpyHtoD)(address as _, from.as_ptr().cast(), from.len())
        })
    }

    fn launch(&mut self, launch: &Launch, _: &AtomicBool) -> Result<Option<Stop>> {
        let kernel = self.kernel(launch.kernel)?;
        let kernel =
            kernel.with_context(|| format!("the program has no kernel {}", launch.kernel))?;
        let (hip, [a, b, c], [x, y, z]) = (&self.hip, launch.grid.blocks, launch.grid.threads);
        let mut parameters = launch.parameter_pointers();
        // SAFETY: the parameters are those that the library's kernels take.
        let status = unsafe {
            let (stream, extra) = (null_mut(), null_mut());
            hip.check((hip.hipModuleLaunchKernel)(
                kernel,
                a,
                b,
                c,
                x,
                y,
                z,
                0,
                stream,
                parameters.as_mut_ptr(),
                extra,
            ))
            .context("the runtime refuses the launch")?;
            // After a trap or a fault the runtime may abort instead, which the supervisor sees.
            (hip.hipDeviceSynchronize)()
        };
        let crashed =
            |error| Stop::Crashed(format!("the kernel ended with a trap or a fault: {error}"));
        Ok(hip.check(status).err().map(crashed))
    }
}
