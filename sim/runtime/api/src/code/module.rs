//! Code that has been loaded into a context, and its kernels.

use std::collections::{BTreeMap, HashMap};
use std::ffi::CString;
use std::sync::atomic::{AtomicI32, AtomicU32};
use std::sync::{Arc, Mutex};

use gpuc_runtime::context::Context;
use gpuc_runtime::handles::Handle;
use gpuc_runtime::launch::{Launch, Shape};
use gpuc_runtime::stream::Stream;
use gpuc_runtime::work::Work;
use gpuc_runtime::{Error, Result, coverage, lock};
use gpuc_sim::{demangle, front_end};

use crate::platform::{Image, LoadError, Loaded, Managed, Needs, platform};

pub struct Module {
    pub handle: Handle,
    pub context: Arc<Context>,
    pub code: Arc<gpuc_sim::Module>,
    pub constant_bytes: u64,
    pub target: u32,
    kernels: HashMap<String, Needs>,
    destructors: Vec<String>,
    managed: Managed,
    functions: Mutex<BTreeMap<String, Handle>>,
}

pub struct Function {
    pub handle: Handle,
    pub module: Arc<Module>,
    pub name: String,
    pub c_name: CString,
    pub registers: u32,
    pub static_shared: u32,
    pub most_dynamic_shared: AtomicU32,
    /// A hint, which changes nothing here.
    pub carveout: AtomicI32,
}

impl Module {
    pub fn load(
        context: &Arc<Context>,
        image: &dyn Image,
        managed: &mut Managed,
    ) -> Loaded<Arc<Self>> {
        let mut decoded = image.decode(context, managed)?;
        coverage::prepare(&mut decoded.code, platform().advice());
        let module = Self {
            handle: Handle::fresh(),
            context: context.clone(),
            code: decoded.code.into(),
            constant_bytes: decoded.constant_bytes,
            target: decoded.target,
            kernels: decoded.kernels,
            destructors: decoded.destructors,
            managed: managed.clone(),
            functions: Mutex::default(),
        };
        let constructed = module.run_alone(&decoded.constructors);
        constructed
            .map_err(|error| LoadError::new(error, "the code's constructors have failed"))?;
        Ok(module.handle.bind(module))
    }

    /// `function` is what the program has called the kernel.
    pub fn work(
        &self,
        kernel: &str,
        function: usize,
        shape: Shape,
        arguments: Vec<Vec<u8>>,
    ) -> Result<Work> {
        let rules = (self.kernels[kernel].start)(&shape).map_err(|mut refusal| {
            refusal.message = format!("cannot launch `{}`: {}", demangle(kernel), refusal.message);
            refusal.tell()
        })?;
        let launch = Launch::new(
            self.code.clone(),
            kernel.into(),
            function,
            shape,
            arguments,
            rules,
        );
        Ok(Work::Kernel(launch.into()))
    }

    /// Runs each kernel to its end on one thread, apart from the program's streams.
    fn run_alone(&self, kernels: &[String]) -> Result {
        let stream = Stream::new(self.context.clone(), Handle::fresh(), false, 0);
        let shape = Shape {
            blocks: [1; 3],
            threads: [1; 3],
            ..Shape::default()
        };
        (kernels.iter()).try_for_each(|it| stream.run(self.work(it, 0, shape, Vec::new())?))
    }

    /// Ends its handle and those of its kernels.
    pub fn unload(&self) {
        let _ = self.run_alone(&self.destructors);
        let _ = self.handle.take::<Self>();
        for handle in std::mem::take(&mut *lock(&self.functions)).into_values() {
            let _ = handle.take::<Function>();
        }
    }

    /// The address and the size.
    pub fn variable(&self, name: &str) -> Result<(u64, u64)> {
        (self
            .managed
            .get(name)
            .copied()
            .or_else(|| self.code.global(name)))
        .ok_or(Error::NotFound)
    }

    pub fn kernel_names(&self) -> Vec<String> {
        let mut names = Vec::from_iter(self.code.kernels.keys().cloned());
        names.sort();
        names
    }

    pub fn has_loaded(&self, kernel: &str) -> bool {
        lock(&self.functions).contains_key(kernel)
    }

    pub fn function(self: &Arc<Self>, name: &str) -> Result<Arc<Function>> {
        let mut functions = lock(&self.functions);
        if let Some(handle) = functions.get(name) {
            return handle.get();
        }
        let Needs {
            registers,
            static_shared,
            ..
        } = *self.kernels.get(name).ok_or(Error::NotFound)?;
        let handle = *functions.entry(name.into()).or_insert_with(Handle::fresh);
        Ok(handle.bind(Function {
            handle,
            module: self.clone(),
            name: name.into(),
            c_name: CString::new(name).or(Err(Error::NotFound))?,
            registers,
            static_shared,
            most_dynamic_shared: platform()
                .chip()
                .default_shared
                .saturating_sub(static_shared)
                .into(),
            carveout: AtomicI32::new(-1),
        }))
    }
}

impl Function {
    pub fn kernel(&self) -> &front_end::Kernel {
        &self.module.code.kernels[&self.name]
    }

    /// The most threads that its source allows a block.
    pub fn launch_bound(&self) -> u32 {
        let required = self.kernel().required_threads.map(|it| it.iter().product());
        let bound = required.or(self.kernel().max_threads).unwrap_or(u64::MAX);
        bound.min(gpuc_chip::MAX_BLOCK_THREADS.into()) as u32
    }

    pub fn most_threads(&self) -> u32 {
        self.launch_bound()
            .min(platform().most_threads(self.registers))
    }

    /// How many of its blocks a multiprocessor holds at once.
    pub fn resident_blocks(&self, threads: u32, dynamic_shared: u64) -> u32 {
        let most_shared = (self.most_dynamic_shared).load(std::sync::atomic::Ordering::Relaxed);
        if threads == 0 || threads > self.most_threads() || dynamic_shared > most_shared.into() {
            return 0;
        }
        let shared = dynamic_shared + u64::from(self.static_shared);
        platform().resident_blocks(threads, self.registers, shared)
    }
}
