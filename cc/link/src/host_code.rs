//! CUDA's and HIP's host side, which the prelude declares and nothing defines.

use anyhow::{Result, bail};
use gpuc_llvm::names::readable;
use gpuc_llvm::{Module, Value};
use gpuc_proto::symbols::{LAUNCH, USE_OF_KERNEL};

/// What to do instead of the runtime's functions, by what follows `cuda` or `hip` in their names.
const ADVICE: &[(&[&str], &str)] = &[
    (
        &["Malloc", "Free", "HostAlloc", "HostMalloc", "HostFree"],
        "use a global array, or malloc and free on one thread",
    ),
    (
        &["Memcpy", "Memset"],
        "a test reads and writes device memory itself, __constant__ variables too",
    ),
    (
        &["DeviceSynchronize", "StreamSynchronize"],
        "check the results in TEST_AFTER, which runs once all the blocks have ended",
    ),
    (
        &["Launch"],
        "call the kernel as a function, in a test that states its grid with TEST_GRID",
    ),
];

/// Names each piece of host code that the program uses. It must have been pruned.
pub fn reject(module: &Module) -> Result<()> {
    let mut lines = Vec::new();
    for function in module.functions() {
        let (name, users) = match () {
            _ if function.is_kernel() => (USE_OF_KERNEL.into(), function.calls()),
            _ if function.is_declaration() => (function.name(), function.users()),
            _ => continue,
        };
        if let Some((what, advice)) = explain(&name)
            && let Some(&user) = users.last()
        {
            lines.push(format!("\n  {what}{}: {advice}", location(user)));
        }
    }
    if !lines.is_empty() {
        bail!(
            "the program uses host code, but gpuc builds only the device side:{}",
            lines.concat()
        );
    }
    Ok(())
}

fn explain(symbol: &str) -> Option<(String, &'static str)> {
    let advice = |name: &str| {
        let mut rows = ADVICE.iter();
        let row = rows.find(|(starts, _)| starts.iter().any(|start| name.starts_with(start)));
        row.map_or("keep it out of what the tests call", |(_, advice)| advice)
    };
    match symbol {
        LAUNCH => Some(("a launch with `<<<...>>>`".into(), advice("Launch"))),
        USE_OF_KERNEL => Some((
            "a call of a kernel, or its address".into(),
            "only a host program can launch one",
        )),
        _ => {
            let name = symbol.strip_prefix("cuda").or(symbol.strip_prefix("hip"))?;
            let is_the_runtimes = name.starts_with(|first: char| first.is_ascii_uppercase());
            is_the_runtimes.then(|| (format!("`{symbol}`"), advice(name)))
        }
    }
}

fn location(user: Value) -> String {
    let function = user.parent_function();
    let function = function.map(|function| format!(", reached from `{}`", readable(function)));
    let line = user.source_line().map(|line| format!(" at {line}"));
    line.into_iter().chain(function).collect()
}
