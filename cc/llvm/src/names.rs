//! Symbols and instructions in the program's own terms, for messages.

use crate::Value;

/// A symbol as its author wrote it.
pub fn readable(symbol: Value) -> String {
    demangle(&symbol.name())
}

pub fn demangle(name: &str) -> String {
    let as_cxx = || cpp_demangle::Symbol::new(name).ok()?.demangle().ok();
    // A short C name such as `f` would demangle as a type.
    let demangled = name.starts_with("_Z").then(as_cxx).flatten();
    demangled.unwrap_or_else(|| format!("{:#}", rustc_demangle::demangle(name)))
}

/// The function that an instruction is in, and its line if that is known.
pub fn place(instruction: Value) -> String {
    let function = readable(instruction.function());
    let line = instruction.source_line().map(|line| format!(" at {line}"));
    format!("`{function}`{}", line.unwrap_or_default())
}
