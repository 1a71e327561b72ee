//! What a compiler's start-up code calls. Only a managed variable starts the runtime.

use std::ffi::{c_char, c_void};

use gpuc_api::abi::{Caller, In, Out};
use gpuc_api::code::Library;
use gpuc_api::contexts::current;
use gpuc_api::platform::{LoadError, allocate_managed};
use gpuc_api::registry::{self, Role};
use gpuc_runtime::Result;
use gpuc_runtime::handles::Handle;

use crate::{bundle, chip};

#[unsafe(export_name = "gpuc_call___hipRegisterFatBinary")]
extern "C" fn register_binary(wrapper: In<u8>) -> Handle {
    // What is wrong with it is said when it is loaded.
    if !chip::is_chosen()
        && let Ok(bytes) = bundle::at(wrapper).and_then(bundle::expand)
        && let Some(Ok(entries)) = bundle::entries(&bytes)
    {
        chip::suggest(entries.iter().map(|it| it.target.as_str()));
    }
    Library::registered(wrapper.address()).handle
}

#[unsafe(export_name = "gpuc_call___hipUnregisterFatBinary")]
extern "C" fn unregister_binary(library: Handle) {
    Caller::within("__hipUnregisterFatBinary", false, || {
        registry::unregister(library)
    });
}

// Each of the next three has further arguments, which say only what the code object does.

#[unsafe(export_name = "gpuc_call___hipRegisterFunction")]
extern "C" fn register_kernel(library: Handle, stub: usize, _: *const c_void, name: In<c_char>) {
    registry::add(library, stub, name, Role::Kernel);
}

#[unsafe(export_name = "gpuc_call___hipRegisterVar")]
extern "C" fn register_variable(
    library: Handle,
    shadow: usize,
    _: *const c_void,
    name: In<c_char>,
) {
    registry::add(library, shadow, name, Role::Variable);
}

/// The host's code uses `pointer` with no further call, so the variable is made at once.
#[unsafe(export_name = "gpuc_call___hipRegisterManagedVar")]
extern "C" fn register_managed(
    library: Handle,
    pointer: Out<u64>,
    first: In<u8>,
    name: In<c_char>,
    bytes: u64,
) {
    let make = || -> Result {
        let address = allocate_managed(&*current()?, bytes).map_err(LoadError::tell)?;
        Out::at(address as usize).set_all(first.slice(bytes as usize)?)?;
        library
            .get::<Library>()?
            .add_managed(name.text()?, address, bytes);
        pointer.set(address)
    };
    let _ = Caller::within("__hipRegisterManagedVar", false, make);
}
