//! What a compiler's start-up code calls. None of it may start the driver.

use std::ffi::{c_char, c_void};

use gpuc_api::abi::{In, Out, calls, enter};
use gpuc_api::code::Library;
use gpuc_api::registry::{self, Role};
use gpuc_runtime::Error;
use gpuc_runtime::handles::Handle;

use crate::chip;
use crate::code::Image;
use crate::headers::FatBinaryWrapper;

#[unsafe(export_name = "gpuc_call___cudaRegisterFatBinary")]
extern "C" fn register_binary(wrapper: In<FatBinaryWrapper>) -> Handle {
    chip::suggest(&wrapper.get().map(Image::targets).unwrap_or_default());
    Library::registered(wrapper.address()).handle
}

/// Loading is lazy.
#[unsafe(export_name = "gpuc_call___cudaRegisterFatBinaryEnd")]
extern "C" fn end_binary(_library: Handle) {}

#[unsafe(export_name = "gpuc_call___cudaUnregisterFatBinary")]
extern "C" fn unregister_binary(library: Handle) {
    registry::unregister(library);
}

// Each of the next three has further arguments, which say only what the PTX does.

#[unsafe(export_name = "gpuc_call___cudaRegisterFunction")]
extern "C" fn register_kernel(library: Handle, stub: usize, _: *const c_void, name: In<c_char>) {
    registry::add(library, stub, name, Role::Kernel);
}

#[unsafe(export_name = "gpuc_call___cudaRegisterVar")]
extern "C" fn register_variable(
    library: Handle,
    shadow: usize,
    _: *const c_void,
    name: In<c_char>,
) {
    registry::add(library, shadow, name, Role::Variable);
}

#[unsafe(export_name = "gpuc_call___cudaRegisterManagedVar")]
extern "C" fn register_managed(
    library: Handle,
    pointer: usize,
    _: *const c_void,
    name: In<c_char>,
) {
    registry::add(library, pointer, name, Role::Managed);
}

/// The host's code calls it before its first use of a managed variable.
#[unsafe(export_name = "gpuc_call___cudaInitModule")]
extern "C" fn bind_managed(library: Handle) -> c_char {
    let bind = || registry::bind_managed(&*library.get()?);
    (enter("__cudaInitModule", false, &bind) == 0) as c_char
}

calls! {
    fn __cudaGetKernel | cudaGetKernel(kernel: Out<Handle>, stub: usize) {
        kernel.set(registry::kernel(stub).ok_or(Error::InvalidDeviceFunction)?)
    }
}
