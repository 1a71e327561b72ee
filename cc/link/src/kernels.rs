//! `__global__` functions, which are kernels in a module and ordinary functions in a program.
//!
//! The two have different calling conventions, and only the link knows which is wanted. So a source
//! that may end up in a module is compiled both ways, and its object carries the second form as
//! bytes inside the first.

use std::collections::HashSet;

use anyhow::{Result, bail};
use gpuc_llvm::{Context, Linkage, Module, SHARED_SPACE, Value};

const SECOND_FORM: &str = "gpuc.with_kernels";
const NO_SECOND_FORM: &str = "gpuc.with_kernels.error";

/// `with_kernels` is the second form, or why there is none.
pub fn attach(bitcode: &[u8], with_kernels: Result<Vec<u8>>) -> Result<Vec<u8>> {
    let context = Context::default();
    let module = context.parse(bitcode)?;
    match with_kernels {
        Ok(bitcode) => module.add_bytes(SECOND_FORM, &bitcode),
        Err(error) => module.add_bytes(NO_SECOND_FORM, format!("{error:#}").as_bytes()),
    }
    Ok(module.bitcode())
}

/// Lets the host program set a module's variables before a launch, and returns their names.
pub fn offer_variables(module: &Module) -> HashSet<String> {
    let mut variables = module.variables();
    variables.retain(|it| {
        it.linkage() == Linkage::External
            && !it.is_declaration()
            && !it.is_constant()
            && it.address_space() != SHARED_SPACE
    });
    variables.iter().for_each(|it| it.let_host_initialise());
    variables.into_iter().map(Value::name).collect()
}

/// The form of a unit that goes into a module.
pub fn for_module(unit: Module) -> Result<Module> {
    let bytes = |name| unit.variable(name).and_then(Value::constant_bytes);
    if let Some(error) = bytes(NO_SECOND_FORM) {
        bail!(String::from_utf8_lossy(&error).into_owned());
    }
    match bytes(SECOND_FORM) {
        Some(bitcode) => unit.context().parse(&bitcode),
        None => Ok(unit),
    }
}
