//! Sends LLVM's math intrinsics to the library.
//!
//! clang turns `sin` and its kin into intrinsics, which lets the optimiser fold and hoist them, but
//! which the back ends reject or approximate. So our code goes in after the optimiser has run.

use anyhow::Result;

use super::Program;

const FUNCTIONS: &[&str] = &["sin", "cos", "exp", "log", "pow"];

pub(super) fn lower(program: &mut Program) -> Result<()> {
    let mut lowered = false;
    for name in FUNCTIONS {
        for (float, suffix) in [("f32", "f"), ("f64", "")] {
            let module = &program.module;
            if let Some(intrinsic) = module.function(&format!("llvm.{name}.{float}")) {
                intrinsic.replace_uses(module.declare_like(&format!("{name}{suffix}"), intrinsic));
                lowered = true;
            }
        }
    }
    if lowered {
        program.link_library(&[])?;
        program.internalise_and_prune()?;
        program.run("cgscc(inline,function(early-cse,instcombine<no-verify-fixpoint>,simplifycfg)),globaldce")?;
    }
    Ok(())
}
