//! The kernels and variables that a program has registered, by their addresses on the host.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use gpuc_runtime::handles::Handle;
use gpuc_runtime::memory::{self, Kind};
use gpuc_runtime::{Error, Result, lock, process};

use crate::abi::{In, Out};
use crate::code::Library;
use crate::contexts;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The address is that of the function that launches it.
    Kernel,
    Variable,
    /// The address is that of the pointer through which the host reaches it.
    Managed,
}

#[derive(Clone)]
struct Symbol {
    library: Arc<Library>,
    name: String,
    role: Role,
}

/// An inline function or a template can be registered by several binaries. The first counts.
static SYMBOLS: Mutex<BTreeMap<usize, Vec<Symbol>>> = Mutex::new(BTreeMap::new());

pub fn add(library: Handle, address: usize, name: In<std::ffi::c_char>, role: Role) {
    if let (Ok(library), Ok(name)) = (library.get(), name.text()) {
        let symbol = Symbol {
            library,
            name,
            role,
        };
        lock(&SYMBOLS).entry(address).or_default().push(symbol);
    }
}

/// Forgets a binary, and unloads its code.
pub fn unregister(library: Handle) {
    // A thread that the fork has left behind may hold a lock.
    if let (false, Ok(library)) = (process::is_forked(), library.get::<Library>()) {
        remove_all_of(library.handle);
        library.unload();
    }
}

fn remove_all_of(library: Handle) {
    lock(&SYMBOLS).retain(|_, symbols| {
        symbols.retain(|it| it.library.handle != library);
        !symbols.is_empty()
    });
}

fn find(address: usize, role: Role) -> Option<Symbol> {
    (lock(&SYMBOLS)
        .get(&address)?
        .iter()
        .find(|it| it.role == role))
    .cloned()
}

pub fn kernel(stub: usize) -> Option<Handle> {
    find(stub, Role::Kernel).map(|it| it.library.kernel(&it.name))
}

/// The address and the size, on the current device.
pub fn variable(shadow: usize) -> Result<(u64, u64)> {
    let context = contexts::current()?;
    let Some(symbol) = find(shadow, Role::Variable) else {
        // The host knows a managed variable by its real address.
        let managed = memory::starting_at(shadow as u64).filter(|it| it.kind == Kind::Managed);
        return managed
            .map(|it| (it.start, it.bytes))
            .ok_or(Error::InvalidSymbol);
    };
    let found = symbol.library.module(&context)?.variable(&symbol.name);
    found.or(Err(Error::InvalidSymbol))
}

/// Points the host's code at a library's managed variables.
pub fn bind_managed(library: &Library) -> Result {
    let module = library.module(&contexts::current()?)?;
    for (&pointer, symbols) in lock(&SYMBOLS).iter() {
        let is_chosen =
            |it: &&Symbol| it.role == Role::Managed && it.library.handle == library.handle;
        if let Some(symbol) = symbols.iter().find(is_chosen) {
            Out::at(pointer).set(module.variable(&symbol.name)?.0)?;
        }
    }
    Ok(())
}
