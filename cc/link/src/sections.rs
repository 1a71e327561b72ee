//! The sections that mean something to a host's linker. PTX has none, so the work is done on bitcode.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use gpuc_llvm::{Module, Value};

use crate::startup::{CONSTRUCTORS, DESTRUCTORS};

/// That of a constructor which states none.
const DEFAULT_PRIORITY: i32 = 65535;

/// A section of pointers to functions that run at the start or the end.
struct Calls {
    list: &'static str,
    priority: i32,
    /// `.ctors` and `.dtors` run in the opposite direction to the arrays that replaced them.
    is_reversed: bool,
}

impl Calls {
    fn of(section: &str) -> Option<Self> {
        let name = section.strip_prefix('.')?;
        let (name, number) = match name.split_once('.') {
            Some((name, suffix)) => (name, suffix.parse::<u16>().ok().map(i32::from)),
            None => (name, None),
        };
        let reversed = number.map(|number| DEFAULT_PRIORITY - number);
        let (list, priority, is_reversed) = match name {
            "preinit_array" => (CONSTRUCTORS, Some(-1), false),
            "init_array" => (CONSTRUCTORS, number, false),
            "fini_array" => (DESTRUCTORS, number, false),
            "ctors" => (CONSTRUCTORS, reversed, true),
            "dtors" => (DESTRUCTORS, reversed, true),
            _ => return None,
        };
        Some(Self {
            list,
            priority: priority.unwrap_or(DEFAULT_PRIORITY),
            is_reversed,
        })
    }
}

/// Moves what one unit has in `.init_array` and the like to its lists of constructors and destructors.
pub fn list_constructors(unit: &Module) -> Result<()> {
    let sections = unit.variables().into_iter().filter_map(Value::section);
    for section in sections.collect::<BTreeSet<_>>() {
        let Some(calls) = Calls::of(&section) else {
            continue;
        };
        let variables = defined_in(unit.variables(), &section);
        let values = variables.iter().flat_map(|variable| variable.initialiser());
        let mut entries = Vec::new();
        for pointer in values.flat_map(Value::nonzero_parts) {
            let function = pointer.as_function();
            let problem = || format!("{section} holds something that is not a function's address");
            entries.push((calls.priority, function.with_context(problem)?));
        }
        if calls.is_reversed {
            entries.reverse();
        }
        unit.add_to_list(calls.list, &entries);
        unit.stop_keeping(&variables.into_iter().collect());
    }
    Ok(())
}

/// Makes one variable of each section whose `__start_` or `__stop_` symbol is used, and binds those.
pub fn gather(module: &Module) -> Result<()> {
    let undefined = module.symbols_where(Value::is_declaration).into_iter();
    let sections = undefined.filter_map(|symbol| {
        let name = symbol.name();
        let section = name
            .strip_prefix("__start_")
            .or(name.strip_prefix("__stop_"));
        section.map(str::to_owned)
    });
    for section in sections.collect::<BTreeSet<_>>() {
        ensure!(
            defined_in(module.functions(), &section).is_empty(),
            "the section {section} holds code, which has no start or end on a GPU; \
             put pointers to the functions there"
        );
        let parts = defined_in(module.variables(), &section);
        // Thread-local variables have no one place, so their section stays undefined.
        if parts.is_empty() || parts.iter().any(|part| part.is_thread_local()) {
            continue;
        }
        let (whole, offsets) = module.concatenate(&format!("__section_{section}"), &parts);
        let ends = [("start", 0), ("stop", offsets[parts.len()])];
        let ends = ends.into_iter().filter_map(|(end, offset)| {
            let symbol = module.symbol(&format!("__{end}_{section}"))?;
            symbol.is_declaration().then_some((symbol, offset))
        });
        let places = parts.iter().copied().zip(offsets.clone()).chain(ends);
        let pairs = places.map(|(symbol, offset)| (symbol, whole.plus_bytes(offset)));
        module.redirect(&pairs.collect::<Vec<_>>());
    }
    Ok(())
}

fn defined_in<'c>(mut symbols: Vec<Value<'c>>, section: &str) -> Vec<Value<'c>> {
    symbols.retain(|it| !it.is_declaration() && it.section().as_deref() == Some(section));
    symbols
}
