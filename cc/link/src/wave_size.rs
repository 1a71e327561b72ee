//! Gives the library the wave size of the program, where a chip has two.

use anyhow::{Result, bail, ensure};
use gpuc_llvm::names::readable;
use gpuc_llvm::{Builder, Machine, Target, Value};

use crate::program::Program;

const NARROW: &str = "+wavefrontsize32";
const WIDE: &str = "+wavefrontsize64";
const SHUFFLE: &str = "
declare i32 @llvm.amdgcn.wave.shuffle.i32(i32, i32)
define i32 @gpuc.shuffle(i32 %bytes, i32 %value) alwaysinline convergent {
  %index = lshr i32 %bytes, 2
  %lane = and i32 %index, 63
  %result = call i32 @llvm.amdgcn.wave.shuffle.i32(i32 %value, i32 %lane)
  ret i32 %result
}";

/// The library's functions name no features, so they take the machine's.
pub fn adopt(program: &mut Program) -> Result<()> {
    let functions = program.module.defined_functions();
    let first_with = |feature: &str| {
        let has = |features: String| features.split(',').any(|it| it == feature);
        let asks = |it: &Value| it.text_attribute("target-features").is_some_and(has);
        functions.iter().copied().find(asks)
    };
    let Some(wide) = first_with(WIDE) else {
        return Ok(());
    };
    if let Some(narrow) = first_with(NARROW) {
        let [wide, narrow] = [wide, narrow].map(readable);
        bail!(
            "`{wide}` is compiled for waves of 64 lanes and `{narrow}` for 32; give \
             -mwavefrontsize64 to every source, or to none"
        );
    }
    let chip = program.target.cpu();
    ensure!(
        !chip.starts_with("gfx10"),
        "on {chip}, a shuffle cannot cross between the halves of a wave of 64 lanes; build without \
         -mwavefrontsize64"
    );
    program.has_split_waves = chip.starts_with("gfx11");
    let features = format!("{},{WIDE}", program.target.features);
    program.machine = Machine::new(&Target {
        features: features.trim_start_matches(',').into(),
        ..program.target.clone()
    })?;
    Ok(())
}

/// Makes each shuffle reach the whole wave, where `ds_bpermute` stays within its half.
pub fn widen_shuffles(program: &mut Program) -> Result<()> {
    let calls = program.module.calls_of("llvm.amdgcn.ds.bpermute");
    if !program.has_split_waves || calls.is_empty() {
        return Ok(());
    }
    program.machine.link_text(&mut program.module, SHUFFLE)?;
    let shuffle = program.library_function("gpuc.shuffle")?;
    shuffle.internalise();
    for call in calls {
        call.replace_instruction(Builder::before(call).call(shuffle, &call.arguments()));
    }
    program.run("always-inline")
}
