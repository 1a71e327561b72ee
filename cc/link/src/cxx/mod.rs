//! What C++ needs beyond clang: `throws` and `streams` rewrite each unit, and this file links libc++.

mod streams;
mod throws;

use std::path::Path;

use anyhow::{Context, Result};
use gpuc_llvm::{Module, Value};

use crate::attributes::adapt_denormal_modes;
use crate::program::Program;
use crate::{inputs, mend};

const DYNAMIC_CAST: &str = "__dynamic_cast";
/// What the names of libc++'s symbols start with, and those of ours in `device/cxx`.
const IN_LIBRARY: [&str; 3] = ["_Z", "__gpuc_cxx_", DYNAMIC_CAST];
/// `new`, `delete` and `std::nothrow` are the C library's.
const IN_C_LIBRARY: [&str; 3] = ["_Zn", "_Zd", "_ZSt7nothrow"];
/// What the virtual tables of the kinds of `std::type_info` start with.
const TYPE_INFO_TABLE: &str = "_ZTVN10__cxxabiv1";
/// LLVM inlines a function of any size into its only caller. That would make one function of all of
/// `std::format`, on which AMD's back end takes most of a minute.
const MOST_INLINED_INSTRUCTIONS: usize = 100;

/// Rewrites clang's IR, before any pass has run on it.
pub fn front_end_output(module: &Module) {
    throws::lower(module);
    streams::redirect_fields(module);
    for function in module.defined_functions() {
        if is_for_text(&function.name()) && !function.has_attribute("alwaysinline") {
            mend::inline_as_on_a_host(function);
            if function.instructions().len() > MOST_INLINED_INSTRUCTIONS {
                function.add_attribute("noinline");
            }
        }
    }
}

/// Whether a symbol is of streams or formatting, which are large and in no kernel's inner loop. fmt is
/// `std::format` under another name.
fn is_for_text(symbol: &str) -> bool {
    let is_in_std = symbol.starts_with("_ZNSt3__1") || symbol.starts_with("_ZNKSt3__1");
    let words = [
        "stream",
        "stringbuf",
        "filebuf",
        "basic_ios",
        "format",
        "to_chars",
        "unicode",
    ];
    let is_in_fmt = symbol.starts_with("_ZN3fmt") || symbol.starts_with("_ZNK3fmt");
    is_in_fmt || is_in_std && words.iter().any(|word| symbol.contains(word))
}

/// Links what the program uses of libc++, and does not define itself.
pub(crate) fn link_library(program: &mut Program, path: &Path) -> Result<()> {
    let may_be_in_library = |symbol: Value| {
        let name = symbol.name();
        let has_any = |starts: &[&str]| starts.iter().any(|it| name.starts_with(it));
        symbol.is_imported() && has_any(&IN_LIBRARY) && !has_any(&IN_C_LIBRARY)
    };
    if program.module.symbols_where(may_be_in_library).is_empty() {
        return Ok(());
    }
    let read = || {
        let units = inputs::read(path, false)?;
        let bitcode = units.first().context("it is empty")?;
        (program.module.context()).parse_lazily(bitcode.bitcode_for(program.target)?)
    };
    let library = read().context("cannot read libc++; install gpuc again")?;
    library.make_optional(&[]);
    if program.module.function(DYNAMIC_CAST).is_none() {
        empty_type_info_tables(&library);
    }
    adapt_denormal_modes(&library, &program.module);
    program.module.link(library)
}

/// Each of libc++'s classes leads to these tables, whose functions only `dynamic_cast` calls.
fn empty_type_info_tables(library: &Module) {
    let tables = library.symbols_where(|it| it.name().starts_with(TYPE_INFO_TABLE));
    for (table, value) in tables.iter().filter_map(|it| Some((it, it.initialiser()?))) {
        let array = value.members()[0];
        let mut slots = array.members();
        // The first two are the object's offset and its type.
        slots[2..].fill(array.ty().member(0).zero());
        table.set_initialiser(value.ty().aggregate(&[array.ty().aggregate(&slots)]));
    }
}
