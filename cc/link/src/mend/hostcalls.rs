//! Works around LLVM 22 on AMD, where a kernel that calls through a pointer asks for every hidden
//! argument. HIP refuses a kernel that asks for the hostcall buffer on a machine without PCIe atomics,
//! and sets up a heap for one that asks for that.

use gpuc_llvm::Module;

/// Only these functions of AMD's device library read the two, and a program that links it keeps them.
const READERS: [&str; 2] = ["__ockl_hostcall_internal", "__ockl_dm_"];

pub fn decline(module: &Module) {
    let functions = module.defined_functions();
    let is_reader = |name: String| READERS.iter().any(|it| name.starts_with(it));
    if functions.iter().any(|it| is_reader(it.name())) {
        return;
    }
    for function in functions {
        function.set_text_attribute("amdgpu-no-hostcall-ptr", "");
        function.set_text_attribute("amdgpu-no-heap-ptr", "");
    }
}
