//! Code that belongs to no context, and is loaded into each when it is first used there.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::sync::{Arc, Mutex};

use gpuc_runtime::context::Context;
use gpuc_runtime::handles::Handle;
use gpuc_runtime::{Error, Result, lock, report};

use super::module::{Function, Module};
use crate::abi::{In, either};
use crate::platform::{Image, LoadError, Managed, platform};

pub struct Library {
    pub handle: Handle,
    state: Mutex<State>,
    kernels: Mutex<BTreeMap<String, Handle>>,
}

struct State {
    source: Source,
    modules: Vec<Arc<Module>>,
    managed: Managed,
}

enum Source {
    /// The address of a program's own fat binary, which stays until it is unregistered.
    Registered(usize),
    Image(Box<dyn Image>),
    Failed(Error),
}

/// What a `CUkernel` names.
pub struct Kernel {
    pub library: Arc<Library>,
    pub name: String,
    pub c_name: CString,
}

impl Library {
    fn create(source: Source) -> Arc<Self> {
        let (handle, modules, managed) = (Handle::fresh(), Vec::new(), Managed::new());
        handle.bind(Self {
            handle,
            state: Mutex::new(State {
                source,
                modules,
                managed,
            }),
            kernels: Mutex::default(),
        })
    }

    pub fn registered(wrapper: usize) -> Arc<Self> {
        Self::create(Source::Registered(wrapper))
    }

    pub fn of(image: Box<dyn Image>) -> Arc<Self> {
        Self::create(Source::Image(image))
    }

    /// For a managed variable that exists before the code has been loaded.
    pub fn add_managed(&self, name: String, address: u64, bytes: u64) {
        lock(&self.state).managed.insert(name, (address, bytes));
    }

    pub fn module(&self, context: &Arc<Context>) -> Result<Arc<Module>> {
        let state = &mut *lock(&self.state);
        let stale = state.modules.extract_if(.., |it| it.context.is_destroyed());
        stale.for_each(|it| it.unload());
        if let Some(module) = state.modules.iter().find(|it| it.context.id == context.id) {
            return Ok(module.clone());
        }
        let mut load = |image: &dyn Image| Module::load(context, image, &mut state.managed);
        let loaded = match &state.source {
            Source::Registered(wrapper) => platform()
                .image_at(In::at(*wrapper))
                .and_then(|it| load(&*it)),
            Source::Image(image) => load(&**image),
            Source::Failed(error) => return Err(*error),
        };
        match loaded {
            Ok(module) => {
                state.modules.push(module.clone());
                Ok(module)
            }
            // Few programs look at the result of a launch, and this one's kernels will never run.
            Err(LoadError { error, message, .. }) => {
                report::refuse(message);
                state.source = Source::Failed(error);
                Err(error)
            }
        }
    }

    /// It is not known to exist until the library has been loaded.
    pub fn kernel(self: &Arc<Self>, name: &str) -> Handle {
        let kernel = || Kernel {
            library: self.clone(),
            name: name.into(),
            c_name: CString::new(name).unwrap_or_default(),
        };
        *(lock(&self.kernels).entry(name.into())).or_insert_with(|| Handle::of(kernel()))
    }

    pub fn unload(&self) {
        let _ = self.handle.take::<Self>();
        lock(&self.state)
            .modules
            .drain(..)
            .for_each(|it| it.unload());
        for handle in std::mem::take(&mut *lock(&self.kernels)).into_values() {
            let _ = handle.take::<Kernel>();
        }
    }
}

impl Kernel {
    pub fn function(&self, context: &Arc<Context>) -> Result<Arc<Function>> {
        let function = self.library.module(context)?.function(&self.name);
        function.or(Err(either(Error::NotFound, Error::InvalidDeviceFunction)))
    }
}
