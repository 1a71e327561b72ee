//! Compares the simulator's decoder for AMD with LLVM's disassembler.

use std::collections::HashMap;
use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use gpuc_sim_amdgcn::{CodeObject, Line};
use gpuc_toolchain::{Llvm, output_of};

const SUFFIXES: [&str; 5] = ["_e64_dpp", "_e32", "_e64", "_sdwa", "_dpp"];
/// LLVM gives names to the fields of their last operand, which the simulator ignores or takes whole.
const WITH_NAMED_FIELDS: [&str; 7] = [
    "s_delay_alu",
    "s_waitcnt_depctr",
    "s_sendmsg",
    "s_getreg",
    "s_setreg",
    "s_set_gpr_idx_on",
    "ds_swizzle",
];

/// Checks the address, the name, the operands and the modifiers of each instruction in a code object.
/// Returns those that the simulator lacks, of which only the address and the name are checked.
pub fn compare(llvm: &Llvm, code_object: &[u8]) -> Result<Vec<String>> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, code_object)?;
    let mut objdump = Command::new(llvm.tool("llvm-objdump"));
    let listing = output_of(
        objdump
            .args(["-d", "--disassemble-zeroes"])
            .arg(file.path()),
    )?;
    let listing = String::from_utf8(listing)?;
    let theirs = listing.lines().filter_map(|line| {
        let (text, comment) = line.strip_prefix('\t')?.split_once("//")?;
        let address = u32::from_str_radix(comment.split_once(':')?.0.trim(), 16).ok()?;
        Some((address, text.trim()))
    });
    let (theirs, object) = (
        HashMap::<_, _>::from_iter(theirs),
        CodeObject::parse(code_object)?,
    );
    let (ours, is_gfx11) = (object.disassemble()?, object.chip()?.lanes() == 32);
    let differences = Vec::from_iter(ours.iter().filter_map(|line| {
        let other = theirs.get(&line.address).copied().unwrap_or("nothing");
        let describe = || {
            format!(
                "\n  {:#x}: `{}`, and LLVM has `{other}`",
                line.address, line.text
            )
        };
        (!agrees(line, other, is_gfx11)).then(describe)
    }));
    ensure!(
        differences.is_empty() && ours.len() == theirs.len() && !ours.is_empty(),
        "for {} the simulator decodes {} instructions and LLVM {}, and {} differ{}",
        object.target,
        ours.len(),
        theirs.len(),
        differences.len(),
        differences[..differences.len().min(20)].concat()
    );
    let lacking = ours.into_iter().filter(|it| !it.is_simulated);
    Ok(lacking.map(|it| it.text).collect())
}

fn agrees(ours: &Line, theirs: &str, is_gfx11: bool) -> bool {
    let (name, operands) = theirs.split_once(' ').unwrap_or((theirs, ""));
    let name = (SUFFIXES.iter().find_map(|it| name.strip_suffix(it))).unwrap_or(name);
    let (own_name, own_operands) = ours.text.split_once(' ').unwrap_or((&ours.text, ""));
    if own_name.is_empty() {
        return matches!(name, ".long" | "v_illegal");
    } else if own_name != name || !ours.is_simulated || own_operands == operands {
        return own_name == name;
    } else if name == "s_waitcnt" {
        return own_operands
            .parse()
            .is_ok_and(|it| counters(it, is_gfx11) == operands);
    }
    let [own, theirs] = [own_operands, operands].map(words);
    if WITH_NAMED_FIELDS.iter().any(|it| name.starts_with(it)) {
        let is_register = |it: &&String| it.starts_with(['s', 'v']) && !it.contains('(');
        return own
            .iter()
            .filter(is_register)
            .eq(theirs.iter().filter(is_register));
    }
    own == theirs
}

/// A wait's operand, as LLVM writes it.
fn counters(bits: u32, is_gfx11: bool) -> String {
    let counts = match is_gfx11 {
        true => [(bits >> 10, 63), (bits & 7, 7), (bits >> 4 & 63, 63)],
        false => [
            (bits & 15 | bits >> 14 << 4, 63),
            (bits >> 4 & 7, 7),
            (bits >> 8 & 15, 15),
        ],
    };
    let waits_for_none = counts.iter().all(|(count, most)| count == most);
    let named = ["vmcnt", "expcnt", "lgkmcnt"].into_iter().zip(counts);
    let named = named.filter(|(_, (count, most))| count != most || waits_for_none);
    Vec::from_iter(named.map(|(name, (count, _))| format!("{name}({count})"))).join(" ")
}

/// The operands and the modifiers, with one spelling for each number.
fn words(text: &str) -> Vec<String> {
    let word = |word: &str| {
        let word = word.trim_end_matches(',');
        let (label, value) = word
            .split_once(':')
            .filter(|it| !it.0.contains('['))
            .unwrap_or(("", word));
        let bare = value
            .strip_prefix("lit(")
            .and_then(|it| it.strip_suffix(')'))
            .unwrap_or(value);
        let (sign, magnitude) = bare.strip_prefix('-').map_or((1, bare), |it| (-1, it));
        let integer = match magnitude.strip_prefix("0x") {
            Some(digits) => i64::from_str_radix(digits, 16).ok(),
            None => magnitude.parse().ok(),
        };
        match (integer, magnitude.parse::<f32>()) {
            (Some(integer), _) => format!("{label}{}", (sign * integer) as u32),
            (None, Ok(float)) => format!("{label}{:.7}", sign as f32 * float),
            _ => word.to_owned(),
        }
    };
    let words = text.split_whitespace().filter(|&it| it != "offset:0x0");
    words.map(word).collect()
}
