//! Modules of one context.

use std::ffi::{OsStr, c_char};
use std::os::unix::ffi::OsStrExt;
use std::sync::Arc;

use gpuc_runtime::handles::Handle;
use gpuc_runtime::{Error, Result};

use crate::abi::{In, Out, Void, calls};
use crate::code::Module;
use crate::constants::*;
use crate::contexts::current;
use crate::platform::{Image, LoadError, Loaded, platform};

/// Where the compiler's options ask for errors to go.
#[derive(Clone, Copy, Default)]
pub struct Log {
    address: usize,
    room: usize,
}

impl Log {
    pub fn among(count: u32, options: In<i32>, values: In<usize>) -> Result<Self> {
        let (options, values) = (
            options.slice(count as usize)?,
            values.slice(count as usize)?,
        );
        let value = |wanted| {
            options
                .iter()
                .position(|&it| it == wanted)
                .map_or(0, |at| values[at])
        };
        let log = |[address, room]: [i32; 2]| Self {
            address: value(address),
            // Callers cast an `unsigned` to a pointer, some of them carelessly.
            room: value(room) as u32 as usize,
        };
        let errors = log([JIT_ERROR_LOG, JIT_ERROR_LOG_BYTES]);
        log([JIT_INFO_LOG, JIT_INFO_LOG_BYTES]).write("");
        errors.write("");
        Ok(errors)
    }

    fn write(self, text: &str) -> bool {
        Out::<c_char>::at(self.address)
            .set_text(text, self.room)
            .is_ok()
    }

    pub fn tell(self, failure: LoadError) -> Error {
        let is_logged = self.write(&failure.message);
        match is_logged && !failure.is_ours {
            true => failure.error,
            false => failure.tell(),
        }
    }
}

pub fn image_at(code: In<Void>) -> Loaded<Box<dyn Image>> {
    platform().image_at(In::at(code.address()))
}

pub fn image_in(path: In<c_char>) -> Loaded<Box<dyn Image>> {
    platform().image_of(&read(path)?)
}

pub fn read(path: In<c_char>) -> Loaded<Vec<u8>> {
    let path = OsStr::from_bytes(path.bytes()?);
    let missing = |error| {
        LoadError::new(
            Error::FileNotFound,
            format!("cannot read {}: {error}", path.display()),
        )
    };
    std::fs::read(path).map_err(missing)
}

fn load(module: Out<Handle>, image: Loaded<Box<dyn Image>>, log: Log) -> Result {
    let (module, context) = (module.checked()?, current()?);
    context.wait_for_kernels()?;
    let loaded = image.and_then(|image| Module::load(&context, &*image, &mut Default::default()));
    module.set(loaded.map_err(|failure| log.tell(failure))?.handle)
}

/// It must be of the current context.
fn module(handle: Handle) -> Result<Arc<Module>> {
    let (context, module) = (current()?, handle.get::<Module>()?);
    Error::InvalidHandle
        .unless(module.context.id == context.id)
        .map(|()| module)
}

pub fn give_variable(
    module: &Module,
    name: In<c_char>,
    address: Out<u64>,
    bytes: Out<u64>,
) -> Result {
    let found = module.variable(&name.text()?)?;
    address.offer(found.0);
    bytes.offer(found.1);
    Ok(())
}

calls! {
    fn cuModuleLoad | hipModuleLoad(module: Out<Handle>, path: In<c_char>) {
        load(module, image_in(path), Log::default())
    }
    fn cuModuleLoadData | cuModuleLoadFatBinary | hipModuleLoadData(module: Out<Handle>, code: In<Void>) {
        load(module, image_at(code), Log::default())
    }
    fn cuModuleLoadDataEx(module: Out<Handle>, code: In<Void>, count: u32, options: In<i32>, values: In<usize>) {
        load(module, image_at(code), Log::among(count, options, values)?)
    }
    /// It reads no options.
    fn hipModuleLoadDataEx(module: Out<Handle>, code: In<Void>, _count: u32, _options: In<i32>, _values: In<usize>) {
        load(module, image_at(code), Log::default())
    }
    fn cuModuleUnload | hipModuleUnload(handle: Handle) {
        let module = handle.get::<Module>()?;
        module.context.synchronize().map(|()| module.unload())
    }
    fn cuModuleGetLoadingMode(mode: Out<i32>) {
        mode.set(LAZY_LOADING)
    }
    fn cuModuleGetGlobal_v2 | hipModuleGetGlobal(
        address: Out<u64>, bytes: Out<u64>, handle: Handle, name: In<c_char>,
    ) {
        give_variable(&*module(handle)?, name, address, bytes)
    }
    fn cuModuleGetFunction | hipModuleGetFunction(function: Out<Handle>, handle: Handle, name: In<c_char>) {
        let (module, name) = (module(handle)?, name.text()?);
        // Loading is lazy, and may have to wait.
        if module.code.has_kernel(&name) && !module.has_loaded(&name) {
            module.context.wait_for_kernels()?;
        }
        function.set(module.function(&name)?.handle)
    }
    fn cuModuleGetFunctionCount(count: Out<u32>, handle: Handle) {
        count.set(module(handle)?.code.kernels.len() as u32)
    }
    fn cuModuleEnumerateFunctions(functions: Out<Handle>, room: u32, handle: Handle) {
        let module = module(handle)?;
        let names = module.kernel_names().into_iter().take(room as usize);
        functions.set_all(&names.map(|it| Ok(module.function(&it)?.handle)).collect::<Result<Vec<_>>>()?)
    }
}
