//! Libraries, which serve every context.

use std::ffi::c_char;
use std::sync::Arc;

use gpuc_api::abi::{In, Out, Void, calls};
use gpuc_api::code::{Kernel, Library, Module};
use gpuc_api::contexts::{current_slot, primaries, primary};
use gpuc_api::exports::modules::{Log, give_variable, image_at, image_in};
use gpuc_api::platform::{Image, Loaded};
use gpuc_runtime::handles::Handle;
use gpuc_runtime::{Error, Result};

fn load(library: Out<Handle>, image: Loaded<Box<dyn Image>>, log: Log) -> Result {
    primaries()?;
    library
        .checked()?
        .set(Library::of(image.map_err(|failure| log.tell(failure))?).handle)
}

/// A program may ask what a library holds before it has a context.
fn module(library: Handle) -> Result<Arc<Module>> {
    let context = current_slot().or_else(|_| primary(0))?.context()?;
    library.get::<Library>()?.module(&context)
}

calls! {
    fn cuLibraryLoadData | cudaLibraryLoadData(
        library: Out<Handle>, code: In<Void>, options: In<i32>, values: In<usize>, count: u32,
        _hints: In<i32>, _hint_values: In<usize>, _hint_count: u32,
    ) {
        load(library, image_at(code), Log::among(count, options, values)?)
    }
    fn cuLibraryLoadFromFile | cudaLibraryLoadFromFile(
        library: Out<Handle>, path: In<c_char>, options: In<i32>, values: In<usize>, count: u32,
        _hints: In<i32>, _hint_values: In<usize>, _hint_count: u32,
    ) {
        load(library, image_in(path), Log::among(count, options, values)?)
    }
    fn cuLibraryUnload | cudaLibraryUnload(library: Handle) {
        library.get::<Library>().map(|it| it.unload())
    }
    fn cuLibraryGetModule(found: Out<Handle>, library: Handle) {
        current_slot()?;
        found.set(module(library)?.handle)
    }
    fn cuLibraryGetKernel | cudaLibraryGetKernel(kernel: Out<Handle>, library: Handle, name: In<c_char>) {
        let name = name.text()?;
        Error::NotFound.unless(module(library)?.code.has_kernel(&name))?;
        kernel.set(library.get::<Library>()?.kernel(&name))
    }
    fn cuLibraryGetKernelCount | cudaLibraryGetKernelCount(count: Out<u32>, library: Handle) {
        count.set(module(library)?.code.kernels.len() as u32)
    }
    fn cuLibraryEnumerateKernels | cudaLibraryEnumerateKernels(kernels: Out<Handle>, room: u32, handle: Handle) {
        let (names, library) = (module(handle)?.kernel_names(), handle.get::<Library>()?);
        kernels.set_all(&Vec::from_iter(names.iter().take(room as usize).map(|it| library.kernel(it))))
    }
    fn cuLibraryGetGlobal | cuLibraryGetManaged | cudaLibraryGetGlobal | cudaLibraryGetManaged(
        address: Out<u64>, bytes: Out<u64>, library: Handle, name: In<c_char>,
    ) {
        give_variable(&*module(library)?, name, address, bytes)
    }
    fn cuKernelGetLibrary(library: Out<Handle>, kernel: Handle) {
        library.set(kernel.get::<Kernel>()?.library.handle)
    }
}
