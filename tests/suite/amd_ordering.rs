//! The simulator tests the orderings in the PTX. These check that AMD's code has the same ones, as
//! the memory model in LLVM's guide to the AMDGPU back end spells them for each chip.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::tools::Folder;

const PROGRAM: &str = "
#include <gpuc.h>
#include <stdio.h>
#include <stdlib.h>
int __cxa_guard_acquire(int *);
void __cxa_guard_release(int *);
void *volatile kept[] = {malloc, free, puts, fflush, gpuc_host_call,
                         __cxa_guard_acquire, __cxa_guard_release};
int main(void) { return !kept[0]; }";

/// What an instruction contains, and what it ends with.
type Pattern = (&'static str, &'static str);

/// Each pair is for the device's scope, and then for the system's.
struct Chip {
    name: &'static str,
    write_backs: [&'static [&'static str]; 2],
    invalidates: [&'static [&'static str]; 2],
    /// The flags that make an atomic load, and an atomic store, go past the caches.
    loads: [&'static str; 2],
    stores: [&'static str; 2],
    awaits_stores: &'static str,
}

const AWAITS_LOADS: &str = "s_waitcnt vmcnt(0)";
const CHIPS: [Chip; 3] = [
    Chip {
        name: "gfx90a",
        write_backs: [&[], &["buffer_wbl2"]],
        invalidates: [
            &["buffer_wbinvl1_vol"],
            &["buffer_invl2", "buffer_wbinvl1_vol"],
        ],
        loads: [" glc"; 2],
        stores: [""; 2],
        awaits_stores: AWAITS_LOADS,
    },
    Chip {
        name: "gfx942",
        write_backs: [&["buffer_wbl2 sc1"], &["buffer_wbl2 sc0 sc1"]],
        invalidates: [&["buffer_inv sc1"], &["buffer_inv sc0 sc1"]],
        loads: [" sc1", " sc0 sc1"],
        stores: [" sc1", " sc0 sc1"],
        awaits_stores: AWAITS_LOADS,
    },
    Chip {
        name: "gfx1100",
        write_backs: [&[], &[]],
        invalidates: [&["buffer_gl1_inv", "buffer_gl0_inv"]; 2],
        loads: [" glc"; 2],
        stores: [""; 2],
        awaits_stores: "s_waitcnt_vscnt null, 0x0",
    },
];

/// The instructions of each function, by a name that is the same for every target.
type Listing = BTreeMap<String, Vec<String>>;

fn listing(text: &str, name_in: fn(&str) -> Option<&str>) -> Listing {
    let (mut functions, mut name) = (Listing::new(), String::new());
    for line in text.lines() {
        if let Some(symbol) = name_in(line) {
            name = format!("{:#}", rustc_demangle::demangle(symbol));
        } else if line.starts_with('\t') {
            let instruction = line.split("//").next().unwrap().trim();
            functions
                .entry(name.clone())
                .or_default()
                .push(instruction.into());
        }
    }
    functions
}

/// For PTX, and then for each chip.
static LISTINGS: LazyLock<(Listing, [Listing; 3])> = LazyLock::new(|| {
    let folder = Folder::with(&[("a.c", PROGRAM)]);
    folder.succeed("gpuc-cc a.c --offload-arch=sm_70,gfx90a,gfx942,gfx1100");
    let image = std::fs::read(folder.path("a.elf")).unwrap();
    let entries = gpuc_image::read(&image).unwrap();
    let code = |arch| {
        entries
            .iter()
            .find(|entry| entry.arch == arch)
            .unwrap()
            .code
    };
    let ptx = listing(&String::from_utf8_lossy(code("sm_70")), |line| {
        let name = line.trim_end_matches(['(', ')']).rsplit(' ').next();
        name.filter(|_| line.contains(".func ") || line.contains(".entry "))
    });
    let amd = CHIPS.map(|chip| {
        std::fs::write(folder.path("code"), code(chip.name)).unwrap();
        let text = folder.succeed("llvm-objdump -d --no-leading-addr code");
        listing(&text, |line| line.strip_prefix('<')?.strip_suffix(">:"))
    });
    (ptx, amd)
});

/// What an instruction of PTX needs on a chip.
fn needs(instruction: &str, chip: &Chip) -> Vec<Pattern> {
    let opcode = instruction.split_whitespace().next().unwrap_or_default();
    let words: Vec<&str> = opcode.split(['.', ';']).collect();
    let Some(scope) = ["gpu", "sys"]
        .iter()
        .position(|scope| words.contains(scope))
    else {
        return Vec::new();
    };
    let mut needed = match words[0] {
        "ld" => vec![("_load_", chip.loads[scope])],
        "st" => vec![("_store_", chip.stores[scope])],
        "atom" => vec![("_atomic_", "")],
        _ => chip.write_backs[scope]
            .iter()
            .map(|&it| ("buffer_", it))
            .collect(),
    };
    if words[0] == "fence" || words.contains(&"acquire") {
        needed.extend(chip.invalidates[scope].iter().map(|&it| ("buffer_", it)));
    }
    needed
}

#[test]
fn each_function_has_the_orderings_and_scopes_of_its_ptx() {
    let (ptx, amd) = &*LISTINGS;
    let (mut missing, mut compared) = (Vec::new(), Vec::new());
    for (chip, functions) in CHIPS.iter().zip(amd) {
        for (name, instructions) in ptx {
            let needed: Vec<Pattern> = instructions.iter().flat_map(|it| needs(it, chip)).collect();
            for &(kind, end) in &needed {
                let fits = |it: &&String| it.contains(kind) && it.ends_with(end);
                let found = functions
                    .get(name)
                    .into_iter()
                    .flatten()
                    .filter(fits)
                    .count();
                // Either back end may copy or merge a load, but each cache operation must be there.
                let wanted = match kind {
                    "buffer_" => needed.iter().filter(|&&other| other == (kind, end)).count(),
                    _ => 1,
                };
                if found < wanted {
                    missing.push(format!(
                        "{}: {name}: {found} of {wanted} {kind} {end}",
                        chip.name
                    ));
                }
            }
            compared.extend(needed);
        }
    }
    missing.dedup();
    assert!(missing.is_empty(), "{}", missing.join("\n"));
    for end in ["buffer_wbl2 sc1", "buffer_wbl2 sc0 sc1", "buffer_invl2"] {
        assert!(compared.contains(&("buffer_", end)), "nothing needs {end}");
    }
}

fn is_access(instruction: &str) -> bool {
    instruction.starts_with("global_") || instruction.starts_with("flat_")
}

fn leaves_block(instruction: &str) -> bool {
    ["branch", "s_setpc", "s_swappc"]
        .iter()
        .any(|word| instruction.contains(word))
}

#[test]
fn a_write_back_ends_before_the_next_access_starts() {
    let mut checked = 0;
    for (chip, functions) in CHIPS.iter().zip(&LISTINGS.1) {
        for (name, code) in functions {
            for at in (0..code.len()).filter(|&at| code[at].starts_with("buffer_wbl2")) {
                let mut rest = code[at..]
                    .iter()
                    .take_while(|it| !is_access(it) && !leaves_block(it));
                assert!(
                    rest.any(|it| it.starts_with(AWAITS_LOADS)),
                    "{}: {name}",
                    chip.name
                );
                checked += 1;
            }
        }
    }
    assert!(checked > 0);
}

#[test]
fn an_access_ends_before_the_invalidate_that_follows_it() {
    for (chip, functions) in CHIPS.iter().zip(&LISTINGS.1) {
        let mut checked = 0;
        for (name, code) in functions {
            let invalidates = |it: &str| chip.invalidates.iter().any(|scope| scope[0] == it);
            for at in (0..code.len()).filter(|&at| invalidates(&code[at])) {
                let start = code[..at]
                    .iter()
                    .rposition(|it| is_access(it) || it.contains("s_branch"));
                let Some(start) = start.filter(|&start| is_access(&code[start])) else {
                    continue;
                };
                let returns = code[start].contains("_load_") || code[start].ends_with(" glc");
                let wait = if returns {
                    AWAITS_LOADS
                } else {
                    chip.awaits_stores
                };
                // Every function starts with a wait for loads.
                let is_call = |it: &str| wait == AWAITS_LOADS && it.starts_with("s_swappc");
                let waits = (code[start..at].iter()).any(|it| it.starts_with(wait) || is_call(it));
                assert!(waits, "{}: {name}: {:#?}", chip.name, &code[start..=at]);
                checked += 1;
            }
        }
        assert!(checked > 0, "{}", chip.name);
    }
}
