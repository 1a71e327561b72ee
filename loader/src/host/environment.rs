//! What makes a program load the simulator's libraries, and tells them the options.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use gpuc_chip::Sm;
use gpuc_runtime::settings::{self, Settings, Supervisor};
use object::read::elf::{Dyn, ElfFile64};
use object::{Endianness, ReadCache, elf};
use tokio::process::Command;

use crate::backend;
use crate::options::{Backend, Options};

/// Below the prefix that has the loader in its `bin`.
const LIBRARIES: &str = "lib/gpuc/sim";
const REPLACED: [&str; 6] = [
    "libcuda.so.1",
    "libcudart.so.12",
    "libcudart.so.13",
    "libamdhip64.so.5",
    "libamdhip64.so.6",
    "libamdhip64.so.7",
];

fn libraries() -> Result<PathBuf> {
    let loader = env::current_exe()?;
    let folder = (loader.ancestors().nth(2).unwrap_or(&loader)).join(LIBRARIES);
    let shown = folder.display();
    ensure!(
        folder.join(REPLACED[0]).exists(),
        "--host needs the libraries of {shown}; install gpuc with `cargo xtask install`, or from its tarball"
    );
    ensure!(
        !shown.to_string().contains([':', ';']),
        "the dynamic linker cannot search {shown}, which has a colon or a semicolon; move gpuc"
    );
    Ok(folder)
}

/// The vendor's libraries that a program would find through its `DT_RPATH`, which comes before
/// `LD_LIBRARY_PATH`. Only these are preloaded, since a sanitizer wants its own library first.
fn out_of_reach(program: &Path) -> Option<Vec<&'static str>> {
    let cache = ReadCache::new(fs::File::open(program).ok()?);
    let file = ElfFile64::<Endianness, _>::parse(&cache).ok()?;
    let (endian, sections) = (file.endian(), file.elf_section_table());
    let (entries, strings) = sections.dynamic(endian, &cache).ok()??;
    let strings = sections.strings(endian, &cache, strings).ok()?;
    let values = |tag| {
        let tagged = entries.iter().filter(move |it| it.d_tag(endian) == tag);
        tagged.filter_map(move |it| it.string(endian, strings).ok())
    };
    let has_path = values(elf::DT_RPATH).count() > 0 && values(elf::DT_RUNPATH).count() == 0;
    let is_needed = |name: &&str| values(elf::DT_NEEDED).any(|it| it == name.as_bytes());
    has_path.then(|| REPLACED.into_iter().filter(is_needed).collect())
}

/// As `execvp` finds it, but a bare name may also be that of a file here, as an image's is.
fn find(name: &Path) -> PathBuf {
    if name.components().count() > 1 {
        return name.into();
    }
    let folders = Vec::from_iter(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    let mut candidates = folders.iter().map(PathBuf::as_path).chain([Path::new(".")]);
    (candidates.find_map(|folder| Some(folder.join(name)).filter(|it| it.is_file())))
        .unwrap_or(name.into())
}

/// `ours`, and then what the list already has.
fn list(variable: &str, ours: impl Into<OsString>) -> (&str, OsString) {
    let mut list = ours.into();
    if let Some(theirs) = env::var_os(variable).filter(|it| !it.is_empty()) {
        list.extend([":".into(), theirs]);
    }
    (variable, list)
}

pub fn command(options: &Options, supervisor: Supervisor) -> Result<Command> {
    // The variable is for the loaders that the program may start.
    ensure!(
        matches!(options.backend, Backend::Auto | Backend::Sim)
            || env::var_os("GPUC_BACKEND").is_some(),
        "--host always simulates; to use a GPU, run the program itself"
    );
    if let Some(name) = &options.chip {
        let is_known = Sm::parse(name).and_then(Sm::oldest_ptx).is_some();
        ensure!(
            is_known || gpuc_sim_amdgcn::Chip::parse(name).is_some(),
            "--chip {name}: a host program can see NVIDIA's chips from sm_70 on, such as sm_90, and \
             AMD's gfx90a, gfx942 and gfx1100"
        );
    }
    let settings = Settings {
        chip: options.chip.clone(),
        devices: options.devices.unwrap_or(1),
        config: backend::sim_config(options)?,
        stack: options.stack,
        supervisor: Some(supervisor),
        ..Settings::default()
    };
    let settings = serde_json::to_string(&settings).context("a path is not UTF-8")?;
    let program = find(options.image());
    let mut command = Command::new(&program);
    command.arg0(options.image()).args(&options.command[1..]);
    command.env(settings::VARIABLE, settings);
    let libraries = libraries()?;
    command.envs([list("LD_LIBRARY_PATH", &libraries)]);
    if let Some(names) = out_of_reach(&program).filter(|it| !it.is_empty()) {
        let paths = env::join_paths(names.iter().map(|it| libraries.join(it)))?;
        command.envs([list("LD_PRELOAD", paths)]);
    }
    Ok(command)
}
