//! Devices, what a context's handle names, and each thread's current one.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex, OnceLock};

use gpuc_runtime::context::{Context, Limits};
use gpuc_runtime::handles::Handle;
use gpuc_runtime::settings::Settings;
use gpuc_runtime::{Error, Result, capture, lock, process, report, work};

use crate::abi::Caller;
use crate::platform::platform;

const DEFAULT_LIMITS: Limits = Limits {
    stack: 1 << 10,
    printf: 1 << 20,
    heap: 8 << 20,
};

/// What a `CUcontext` names. A primary one gets a new context after each reset.
pub struct Slot {
    pub handle: Handle,
    pub device: u32,
    pub is_primary: bool,
    pub state: Mutex<State>,
}

#[derive(Default)]
pub struct State {
    pub context: Option<Arc<Context>>,
    pub retains: u32,
    /// The runtime never gives its hold up.
    pub is_used_by_runtime: bool,
    /// Hints, which change nothing here.
    pub flags: u32,
    pub cache_preference: i32,
    /// Null for the default one.
    pub pool: Handle,
}

/// For each vendor.
static PRIMARIES: [OnceLock<Vec<Arc<Slot>>>; 2] = [const { OnceLock::new() }; 2];

thread_local! {
    static STACKS: ManuallyDrop<RefCell<[Vec<Handle>; 2]>> = const { ManuallyDrop::new(RefCell::new([Vec::new(), Vec::new()])) };
}

fn vendor() -> usize {
    Caller::get().vendor() as usize
}

pub fn with_stack<T>(action: impl FnOnce(&mut Vec<Handle>) -> T) -> T {
    STACKS.with(|stacks| action(&mut stacks.borrow_mut()[vendor()]))
}

/// Replaces the top of the thread's stack, or takes it off.
pub fn set_current(handle: Handle) {
    with_stack(|stack| {
        stack.pop();
        stack.extend((handle != Handle::NULL).then_some(handle));
    });
}

pub fn initialise() -> Result {
    let count = Settings::get().devices;
    Error::NoDevice.unless(count > 0)?;
    PRIMARIES[vendor()].get_or_init(|| (0..count).map(|it| Slot::create(it, true)).collect());
    Ok(())
}

/// One for each device. The runtime starts the driver by itself.
pub fn primaries() -> Result<&'static [Arc<Slot>]> {
    let api = platform().name();
    if process::is_forked() {
        report::note(format_args!(
            "a process cannot use {api} after a fork from one that has, as on a GPU"
        ));
        return Err(Error::NotInitialized);
    } else if work::is_in_callback() {
        let name = Caller::get().name();
        report::note(format_args!(
            "{name} fails, because a stream's callback must not call {api}"
        ));
        return Err(Error::NotPermitted);
    } else if Caller::get().is_runtime() {
        initialise()?;
    }
    Ok(PRIMARIES[vendor()].get().ok_or(Error::NotInitialized)?)
}

pub fn primary(device: i32) -> Result<Arc<Slot>> {
    (primaries()?.get(device as usize).cloned()).ok_or(Error::InvalidDevice)
}

pub fn named(handle: Handle) -> Result<Arc<Slot>> {
    primaries()?;
    handle.get().or(Err(Error::InvalidContext))
}

/// A null handle stands for the current one.
pub fn named_or_current(handle: Handle) -> Result<Arc<Slot>> {
    match handle {
        Handle::NULL => current_slot(),
        _ => named(handle),
    }
}

pub fn current_slot() -> Result<Arc<Slot>> {
    let first = primary(0)?;
    match with_stack(|stack| stack.last().copied()) {
        Some(handle) => handle.get().or(Err(Error::ContextIsDestroyed)),
        None if Caller::get().is_runtime() => {
            set_current(first.handle);
            Ok(first)
        }
        None => Err(Error::InvalidContext),
    }
}

/// The thread's context, unless it has failed.
pub fn current() -> Result<Arc<Context>> {
    let context = current_slot()?.context()?;
    context.check().map(|()| context)
}

/// The same for a call that a driver may hold up while kernels run, and that a capture forbids.
pub fn idle() -> Result<Arc<Context>> {
    let context = current()?;
    capture::forbid_unless_relaxed()?;
    context.wait_for_kernels().map(|()| context)
}

/// The error of a kernel, which no call but a reset clears.
pub fn lasting_error() -> Option<Error> {
    let slot = with_stack(|stack| stack.last().copied())?
        .get::<Slot>()
        .ok()?;
    lock(&slot.state).context.as_ref()?.check().err()
}

impl Slot {
    pub fn create(device: u32, is_primary: bool) -> Arc<Self> {
        let handle = Handle::fresh();
        handle.bind(Self {
            handle,
            device,
            is_primary,
            state: Mutex::default(),
        })
    }

    pub fn context(&self) -> Result<Arc<Context>> {
        let mut state = lock(&self.state);
        state.is_used_by_runtime |= Caller::get().is_runtime();
        if let Some(context) = &state.context {
            return Ok(context.clone());
        }
        let context = Context::new(self.device, self.handle, DEFAULT_LIMITS)?;
        Ok(state.context.insert(context).clone())
    }

    pub fn reset(&self) {
        let context = lock(&self.state).context.take();
        if let Some(context) = context {
            context.destroy();
            capture::abandon_in(&context);
        }
    }
}
