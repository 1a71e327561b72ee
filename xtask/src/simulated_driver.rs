//! Lays out the libraries that `gpu-loader --host` gives a program in place of the vendors'.
//!
//! One library holds the code. Each of the vendors' names is a small library of jumps into it,
//! because a program asks for its runtime's symbols by version, which rustc cannot give them, and
//! because CUDA 12 and 13 have different functions under one name.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail};
use gpuc_toolchain::Prefix;
use gpuc_toolchain::files::{self, copy, write};

use crate::workspace::{self, run};

const CODE: &str = "libgpuc_runtimes.so";
/// How the names end that are for one of CUDA's runtimes alone.
const RELEASES: [&str; 2] = ["__12", "__13"];
/// HIP gives each function the version that brought it. The dynamic linker lets one with no version stand
/// in, if the library defines that version at all.
const HIP_VERSIONS: &str =
    "4.2 4.3 4.4 4.5 5.0 5.1 5.2 5.3 5.5 5.6 6.0 6.1 6.2 6.3 6.4 6.5 7.0 7.1 7.2";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Api {
    Driver,
    /// With one of [`RELEASES`].
    Runtime(&'static str),
    Hip,
}

const LIBRARIES: [(&str, Api); 6] = [
    ("libcuda.so.1", Api::Driver),
    ("libcudart.so.12", Api::Runtime(RELEASES[0])),
    ("libcudart.so.13", Api::Runtime(RELEASES[1])),
    ("libamdhip64.so.5", Api::Hip),
    ("libamdhip64.so.6", Api::Hip),
    ("libamdhip64.so.7", Api::Hip),
];

impl Api {
    fn lacking(self) -> &'static str {
        match self {
            Self::Hip => "sim/runtime/hip/lacking.txt",
            _ => "sim/runtime/cuda/lacking.txt",
        }
    }

    /// A function has these too, for a program whose null stream is each thread's own.
    fn per_thread(self) -> &'static [&'static str] {
        match self {
            Self::Hip => &["_spt"],
            _ => &["_ptsz", "_ptds"],
        }
    }

    /// The name that a function has here, if it belongs here.
    fn name_of(self, function: &str) -> Option<&str> {
        let start = function.trim_start_matches('_');
        match self {
            Self::Hip => (!start.starts_with("cu")).then_some(function),
            Self::Driver => {
                (start.starts_with("cu") && !start.starts_with("cuda")).then_some(function)
            }
            Self::Runtime(release) => {
                let name = function.strip_suffix(release).unwrap_or(function);
                let is_for_other = RELEASES.iter().any(|it| name.ends_with(it));
                (start.starts_with("cuda") && !is_for_other).then_some(name)
            }
        }
    }

    /// The script for the library's symbol versions, if it has any.
    fn versions(self, library: &str) -> Option<String> {
        match self {
            Self::Driver => None,
            Self::Runtime(_) => Some(format!("{library} {{ *; }};")),
            Self::Hip => Some(
                HIP_VERSIONS
                    .split(' ')
                    .map(|it| format!("hip_{it} {{}};\n"))
                    .collect(),
            ),
        }
    }
}

pub fn install(prefix: &Prefix) -> Result<()> {
    let (code, folder) = (workspace::binary(CODE), prefix.simulated_driver());
    copy(&code, &folder.join(CODE))?;
    let mut nm = Command::new("nm");
    let exports = nm
        .args(["-D", "--defined-only", "-j"])
        .arg(&code)
        .output()?;
    let exports = String::from_utf8(exports.stdout)?;
    let exports = BTreeSet::from_iter(exports.lines());
    for (name, api) in LIBRARIES {
        let lacking = fs::read_to_string(workspace::root().join(api.lacking()))?;
        let built = workspace::target().join("simulated-driver").join(name);
        link(
            &built,
            &code,
            api.versions(name),
            &jumps(&exports, &lacking, api)?,
        )?;
        copy(&built, &folder.join(name))?;
    }
    // `libomptarget` loads the first name, and `-l` finds them where there is no toolkit.
    files::link("libcuda.so.1".as_ref(), &folder.join("libcuda.so"))?;
    files::link("libamdhip64.so.7".as_ref(), &folder.join("libamdhip64.so"))
}

/// A library's assembly.
fn jumps(exports: &BTreeSet<&str>, lacking: &str, api: Api) -> Result<String> {
    let (jump, linkage, load_name) = match std::env::consts::ARCH {
        "x86_64" => ("jmp", "@PLT", "lea 1f(%rip), %rdi"),
        "aarch64" => ("b", "", "adr x0, 1f"),
        other => bail!("the simulated driver has no jumps for {other}"),
    };
    let (mut text, mut defined) = (String::new(), BTreeSet::new());
    let mut define = |name: &str, suffixes: &[&str], code: &str| {
        for name in suffixes.iter().map(|suffix| format!("{name}{suffix}")) {
            text += &format!(".globl {name}\n.type {name}, %function\n.balign 4\n{name}:\n");
        }
        text += code;
    };
    for function in exports
        .iter()
        .filter_map(|it| it.strip_prefix("gpuc_call_"))
    {
        let Some(name) = api.name_of(function) else {
            continue;
        };
        defined.insert(name);
        define(
            name,
            &[""],
            &format!("{jump} gpuc_call_{function}{linkage}\n"),
        );
        let per_thread = format!("gpuc_per_thread_{function}");
        if exports.contains(per_thread.as_str()) {
            define(
                name,
                api.per_thread(),
                &format!("{jump} {per_thread}{linkage}\n"),
            );
        }
    }
    let lacking = lacking.lines().filter(|line| !line.starts_with('#'));
    for function in lacking.flat_map(str::split_whitespace) {
        if let Some(name) = api.name_of(function) {
            anyhow::ensure!(
                defined.insert(name),
                "{name} exists, so take it out of {}",
                api.lacking()
            );
            let code = format!("{load_name}\n{jump} gpuc_lacking{linkage}\n1: .asciz \"{name}\"\n");
            define(name, &[&[""], api.per_thread()].concat(), &code);
        }
    }
    Ok(format!(
        "/* Jumps into {CODE}. */\n.text\n{text}.section .note.GNU-stack, \"\", %progbits\n"
    ))
}

fn link(library: &Path, code: &Path, script: Option<String>, assembly: &str) -> Result<()> {
    let name = library.file_name().unwrap_or_default().to_string_lossy();
    let [source, versions] = ["s", "versions"].map(|it| library.with_added_extension(it));
    let holds = |path, text: &str| fs::read_to_string(path).is_ok_and(|it| it == text);
    let script = script.unwrap_or_default();
    if library.exists() && holds(&source, assembly) && holds(&versions, &script) {
        return Ok(());
    }
    let _ = fs::remove_file(library);
    write(&source, assembly.as_bytes())?;
    write(&versions, script.as_bytes())?;
    let mut cc = Command::new("cc");
    cc.args(["-shared", "-nostdlib", "-s", "-Wl,-rpath,$ORIGIN"]);
    if !script.is_empty() {
        cc.args(["-Xlinker", "--version-script", "-Xlinker"])
            .arg(versions);
    }
    cc.arg(format!("-Wl,-soname,{name}")).args([&source, code]);
    run(cc.arg("-o").arg(library))
}
