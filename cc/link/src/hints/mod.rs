//! Keeps the simulator's hints in AMD's machine code, where a comment would be lost.
//!
//! Each becomes a record in a section that is never loaded: an address, and then its text with the
//! names of its registers. `docs/checks.md` describes the records.

mod speculation;

use std::collections::HashSet;

use gpuc_llvm::{Builder, CONSTANT_SPACE, Module, Opcode, PRIVATE_SPACE, Value, reachable};

const SECTION: &str = ".gpuc.hints";
const OVERREAD: &str = "sim.overread";
const STRONG: &str = "sim.strong";
const END: &str = "sim.end";
/// It differs in each copy of a statement.
const LABEL: &str = ".Lhint${:uid}";

/// For an AMD module that is optimised, since LLVM takes the new statements to have effects.
pub fn record(module: &Module) {
    // A load that overreads is never taken for a race.
    let mut overreading = module.instructions_where(speculation::is_early_load);
    for instruction in Vec::from_iter(module.instructions()) {
        if let Some(text) = instruction
            .assembly_text()
            .filter(|it| it.contains("// sim."))
        {
            let mut lines = Vec::new();
            for (number, line) in text.lines().enumerate() {
                match hint_on(line) {
                    Some(hint) if hint.starts_with(OVERREAD) => {
                        overreading.extend(loads_after(instruction))
                    }
                    // Without an instruction, it could not be told from the block before it.
                    Some(hint) => lines.push(here("s_nop 0", hint, number)),
                    None => lines.push(line.to_owned()),
                }
            }
            instruction.set_assembly_text(&lines.join("\n"));
        } else if let Some(address) = instruction.volatile_or_atomic_address()
            && ![PRIVATE_SPACE, CONSTANT_SPACE].contains(&address.address_space())
        {
            // Otherwise the loads that follow could no longer be scalar ones.
            (enclose(instruction, STRONG).into_iter()).for_each(Value::spare_other_memory);
        }
    }
    let mut seen = HashSet::new();
    for load in overreading.into_iter().filter(|&it| seen.insert(it)) {
        enclose(load, OVERREAD);
    }
}

/// Adds a hint that is about no instruction.
pub(crate) fn add_note(module: &Module, text: &str) {
    module.add_assembly(&entry("0", text));
}

fn hint_on(line: &str) -> Option<&str> {
    let comment = line.trim().trim_start_matches("{}").trim_start();
    let hint = comment.strip_prefix("// ")?.trim_end_matches(';');
    hint.starts_with("sim.").then_some(hint)
}

/// Those through the pointer that the hint gives, or without one the next.
fn loads_after(hint: Value) -> Vec<Value> {
    let is_load = |it: &Value| it.has_opcode(Opcode::Load);
    if hint.ty().is_void() {
        let mut rest = std::iter::successors(Some(hint), |it| it.next_instruction());
        return Vec::from_iter(rest.find(is_load));
    }
    let derives =
        |it: &Value| it.ty().space().is_some() && !is_load(it) && !it.has_opcode(Opcode::Call);
    let pointers = reachable(hint, |it| {
        it.users().into_iter().filter(derives).collect::<Vec<_>>()
    });
    let users = pointers.into_iter().flat_map(Value::users);
    users.filter(is_load).collect()
}

/// Puts an access between two records, which take no instruction and which no other access crosses.
fn enclose<'c>(access: Value<'c>, hint: &str) -> [Value<'c>; 2] {
    [
        (Builder::before(access), hint),
        (Builder::after(access), END),
    ]
    .map(|(builder, hint)| {
        let statement = builder.assembly(&here("", hint, 0), "~{memory}", &[]);
        // A change of section makes the assembler forget the line, so the access must give its own.
        statement.clear_line();
        // The library for clang is optimised again.
        statement.add_attribute("nomerge");
        statement.add_attribute("nounwind");
        statement
    })
}

fn here(instruction: &str, hint: &str, number: usize) -> String {
    let label = format!("{LABEL}_{number}");
    format!("{label}: {instruction}\r{}", entry(&label, hint))
}

/// LLVM counts each `\n` as an instruction when it judges the reach of a branch, and no `\r`.
fn entry(address: &str, text: &str) -> String {
    let text = quoted(text);
    format!(".pushsection {SECTION}\r.quad {address}\r.asciz {text}\r.popsection")
}

/// A string as both vendors' assemblers read it.
pub(crate) fn quoted(text: &str) -> String {
    let escaped = text.bytes().map(|byte| match byte {
        b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", String::from_iter(escaped))
}
