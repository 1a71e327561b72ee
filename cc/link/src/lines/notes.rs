//! Writes the hints about sources into the PTX, and names the functions that were inlined.
//!
//! LLVM follows each `.loc` with a comment such as `a.h:3:5 @[ a.c:9:2 ]`, which has neither the
//! functions nor the files' folders. The same text, made from the IR, finds the hint that has them.

use std::collections::{BTreeSet, HashMap};

use gpuc_llvm::{Location, Module, Scope, Value};

use super::{HINTS, name_library, quoted};

const BEGIN_FUNCTION: &str = "// -- Begin function ";

#[derive(Default)]
pub struct Notes {
    has_lines: bool,
    hints: BTreeSet<String>,
    /// Each inlined call: the number of the one that it lies in, or 0, and its hint's other operands.
    calls: Vec<(usize, String)>,
    /// For each function and each of LLVM's comments, the number of the innermost call, from 1.
    numbers: HashMap<String, HashMap<String, usize>>,
}

impl Notes {
    /// From a program that no more is inlined into.
    pub fn take(program: &Module) -> Self {
        if !program.has_lines() {
            return Self::default();
        }
        // Math and long copies have come in since the first time.
        name_library(program);
        let mut notes = Self {
            has_lines: true,
            hints: program.notes(HINTS).into_iter().collect(),
            ..Self::default()
        };
        let mut known = HashMap::new();
        for function in program.defined_functions() {
            let mut locations = function.instructions();
            locations.dedup_by_key(|it| it.location());
            let numbers = (locations.into_iter().filter_map(Value::location))
                .filter(|it| it.inlined_at().is_some())
                .map(|it| (comment(it), notes.number(it, &mut known)))
                .collect();
            notes.numbers.insert(key(&function.name()), numbers);
        }
        notes
    }

    /// That of the inlined call in which a location lies, or 0.
    fn number<'c>(
        &mut self,
        location: Location<'c>,
        known: &mut HashMap<(Scope<'c>, Location<'c>), usize>,
    ) -> usize {
        let Some(call) = location.inlined_at() else {
            return 0;
        };
        let callee = location.scope().function();
        if let Some(&number) = known.get(&(callee, call)) {
            return number;
        }
        let outer = self.number(call, known);
        let (symbol, path) = (callee.symbol(), call.scope().path());
        let (symbol, path) = (quoted(&symbol), quoted(&path.to_string_lossy()));
        let (line, column) = (call.line(), call.column());
        (self.calls).push((outer, format!("{symbol}, {path}, {line}, {column}")));
        known.insert((callee, call), self.calls.len());
        self.calls.len()
    }

    pub fn add_to(&self, ptx: Vec<u8>) -> Vec<u8> {
        if !self.has_lines {
            return ptx;
        }
        let (mut text, mut numbers, mut used) = (String::new(), None, BTreeSet::new());
        for line in String::from_utf8_lossy(&ptx).lines() {
            // `ptxas` takes an escaped quote for the end of a string.
            let is_file = line.starts_with("\t.file\t");
            let octal = is_file.then(|| line.replace(r"\\", r"\134").replace("\\\"", r"\042"));
            let line = octal.as_deref().unwrap_or(line);
            // It refuses any character outside ASCII, even in a comment.
            text.extend(line.chars().map(|it| if it.is_ascii() { it } else { '?' }));
            if let Some((_, name)) = line.split_once(BEGIN_FUNCTION) {
                numbers = self.numbers.get(&key(name));
            } else if line.starts_with("\t.loc\t")
                && let Some((_, comment)) = line.split_once("// ")
                && let Some(&number) = numbers.and_then(|it| it.get(comment))
            {
                text += &format!(" inlined={number}");
                let outer = |&it: &usize| Some(self.calls[it - 1].0).filter(|&it| it != 0);
                used.extend(std::iter::successors(Some(number), outer));
            }
            text.push('\n');
        }
        for number in used {
            let (outer, call) = &self.calls[number - 1];
            text += &format!("// sim.inlined {number}, {call}, {outer};\n");
        }
        text.extend(self.hints.iter().map(|hint| format!("// {hint};\n")));
        text.into_bytes()
    }
}

/// The same for a function's name in the IR and in PTX, which spells some characters `_$_`.
fn key(name: &str) -> String {
    let name = name.replace("_$_", ".");
    let plain = |it: char| it.is_ascii_alphanumeric() || it == '_' || it == '$';
    name.replace(|it| !plain(it), ".")
}

/// As LLVM's `DebugLoc::print` writes it.
fn comment(location: Location) -> String {
    let mut text = format!("{}:{}", location.scope().file_name(), location.line());
    if location.column() != 0 {
        text += &format!(":{}", location.column());
    }
    match location.inlined_at() {
        Some(call) => format!("{text} @[ {} ]", comment(call)),
        None => text,
    }
}
