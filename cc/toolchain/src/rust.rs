//! A Rust toolchain that can build `core` and the device library as bitcode for our LLVM.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::environment::{folder_from_env, program_from_env, search_path};
use crate::{LLVM_MAJOR, cache, output_of};

const CACHE_NAME: &str = "rust-1.95";
const PACKAGES: &[&str] = &["rust=1.95", "rust-src=1.95"];
const OLDEST_RELEASE: &str = env!("CARGO_PKG_RUST_VERSION");
const NEEDED_FILES: [&str; 3] = [
    "lib/rustlib/src/rust/library/core/Cargo.toml",
    "bin/cargo",
    "bin/cargo-clippy",
];

/// Variables that start with one of these choose the compiler, its flags or its output.
const BUILD_VARIABLES: [&str; 12] = [
    "CARGO_BUILD_",
    "CARGO_ENCODED_",
    "CARGO_INCREMENTAL",
    "CARGO_PROFILE_",
    "CARGO_TARGET_",
    "CARGO_UNSTABLE_",
    "CLIPPY_",
    "RUSTC",
    "RUSTDOC",
    "RUSTFLAGS",
    "RUSTUP_TOOLCHAIN",
    "SYSROOT",
];

/// A rustc on LLVM [`LLVM_MAJOR`] that is new enough for gpuc, with cargo, clippy and `rust-src`.
#[derive(Clone, Debug)]
pub struct Rust {
    sysroot: PathBuf,
    version: String,
    line_tables: bool,
}

impl Rust {
    /// The user's own toolchain if it matches, else the pinned one.
    pub fn find_or_fetch() -> Result<Rust> {
        let mismatch = match Self::users_own() {
            Ok(rust) => return Ok(rust),
            Err(mismatch) => mismatch,
        };
        if cache::fetched(CACHE_NAME, PACKAGES).is_none() {
            eprintln!("gpuc: your Rust cannot build the device library: {mismatch:#}");
        }
        let sysroot = cache::fetch(CACHE_NAME, PACKAGES)?;
        Self::open(&sysroot).with_context(|| cache::damaged(&sysroot))
    }

    /// The same, but the device crate says which source line each instruction is from.
    pub fn with_line_tables(self) -> Rust {
        Rust {
            line_tables: true,
            ..self
        }
    }

    /// cargo with exactly this rustc and unstable features on, whatever cargo or rustup started
    /// this process. Settings for the network and the registry still apply.
    pub fn cargo(&self) -> Command {
        let bin = self.sysroot.join("bin");
        let mut command = isolated(&bin.join("cargo"));
        // cargo prefers the subcommands in its home, which are rustup's, unless the PATH lists it.
        let cargo_home =
            folder_from_env("CARGO_HOME").or_else(|| Some(env::home_dir()?.join(".cargo")));
        let path = [bin.clone()]
            .into_iter()
            .chain(search_path("PATH"))
            .chain(cargo_home.map(|home| home.join("bin")));
        command
            .env("PATH", join_paths(path))
            .env("CARGO", bin.join("cargo"))
            .env("RUSTC", bin.join("rustc"))
            .env("RUSTDOC", bin.join("rustdoc"))
            .env("RUSTC_BOOTSTRAP", "1")
            // Empty, unlike unset, also overrides a wrapper from a configuration file.
            .env("RUSTC_WRAPPER", "")
            .env("RUSTC_WORKSPACE_WRAPPER", "");
        if self.line_tables {
            let setting = r#"profile.release.package.gpuc.debug="line-tables-only""#;
            command.args(["--config", setting]);
        }
        command
    }

    /// rustc's release, such as `1.95.0`.
    pub fn version(&self) -> &str {
        &self.version
    }

    fn users_own() -> Result<Rust> {
        let rustc = program_from_env("RUSTC", "rustc");
        let sysroot = stdout_of(Command::new(rustc).args(["--print", "sysroot"]))?;
        Self::open(Path::new(sysroot.trim_end_matches('\n')))
    }

    fn open(sysroot: &Path) -> Result<Rust> {
        let report = stdout_of(isolated(&sysroot.join("bin/rustc")).arg("-vV"))?;
        let field = |name: &str| {
            let value = report
                .lines()
                .find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
            value.with_context(|| format!("`rustc -vV` gives no {name}"))
        };
        let (version, llvm) = (field("release")?, field("LLVM version")?);
        ensure!(
            numbers(llvm).first() == Some(&LLVM_MAJOR),
            "rustc {version} uses LLVM {llvm}, not {LLVM_MAJOR}"
        );
        ensure!(
            numbers(version) >= numbers(OLDEST_RELEASE),
            "rustc {version} is older than {OLDEST_RELEASE}"
        );
        for file in NEEDED_FILES {
            ensure!(
                sysroot.join(file).is_file(),
                "{} has no {file} (it needs the components rust-src, cargo and clippy)",
                sysroot.display()
            );
        }
        Ok(Rust {
            sysroot: sysroot.to_path_buf(),
            version: version.to_owned(),
            line_tables: false,
        })
    }
}

/// `program`, without what an outer cargo or rustup has put in the environment.
fn isolated(program: &Path) -> Command {
    let mut command = Command::new(program);
    for (name, _) in env::vars_os() {
        if BUILD_VARIABLES
            .iter()
            .any(|start| name.to_string_lossy().starts_with(start))
        {
            command.env_remove(name);
        }
    }
    // rustc takes its sysroot from where its driver library lies, so it must not load another's.
    let libraries = search_path("LD_LIBRARY_PATH").into_iter();
    let libraries = libraries.filter(|folder| !folder.join("rustlib").is_dir());
    command.env("LD_LIBRARY_PATH", join_paths(libraries));
    command
}

/// Leaves out a folder with the separator in its name, which no search path can hold.
fn join_paths(folders: impl Iterator<Item = PathBuf>) -> OsString {
    env::join_paths(folders.filter(|folder| env::join_paths([folder]).is_ok())).unwrap_or_default()
}

/// `1.95.0-nightly` as `[1, 95, 0]`.
fn numbers(version: &str) -> Vec<u32> {
    version
        .split(['.', '-'])
        .map_while(|part| part.parse().ok())
        .collect()
}

fn stdout_of(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8_lossy(&output_of(command)?).into_owned())
}
