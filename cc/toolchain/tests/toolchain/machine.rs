//! A scratch machine: a process of its own, whose `PATH`, home and cache lie in an empty folder.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, thread};

const INSIDE: &str = "GPUC_SCRATCH_MACHINE";

/// Runs the calling test again on a scratch machine with `variables` set, and `body` only there.
/// Its working folder is the home, and its `PATH` is `bin` in that.
pub fn run(variables: &[(&str, &str)], body: impl FnOnce()) {
    if env::var_os(INSIDE).is_some() {
        return body();
    }
    let scratch = tempfile::Builder::new()
        .prefix("gpuc home ")
        .tempdir()
        .unwrap();
    let home = scratch.path().canonicalize().unwrap();
    let output = Command::new(env::current_exe().unwrap())
        .args([
            "--show-output",
            "--exact",
            thread::current().name().unwrap(),
        ])
        .current_dir(&home)
        .env_clear()
        .env(INSIDE, "1")
        .env("HOME", &home)
        .env("PATH", home.join("bin"))
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success() && report.contains(" 1 passed"),
        "{report}"
    );
    for line in report.lines().filter(|line| line.contains("skipped:")) {
        println!("{line}");
    }
}

pub fn path(relative: &str) -> PathBuf {
    std::path::absolute(relative).unwrap()
}

pub fn write(file: impl AsRef<Path>, text: &str) {
    fs::create_dir_all(file.as_ref().parent().unwrap()).unwrap();
    fs::write(file, text).unwrap();
}

/// Makes each of `files` under `root`, empty.
pub fn lay_out(root: &str, files: &[&str]) {
    for file in files {
        write(Path::new(root).join(file), "");
    }
}

pub fn script(file: &str, body: &str) {
    write(file, &format!("#!/bin/sh\nset -e\n{body}\n"));
    fs::set_permissions(file, Permissions::from_mode(0o755)).unwrap();
}

/// A micromamba that logs its arguments, runs `hook`, and copies the folder `packages` into the
/// prefix.
pub fn micromamba(hook: &str) {
    fs::create_dir_all("packages").unwrap();
    let body = format!(
        r#"PATH=/usr/bin:/bin
        echo "$*" >> calls
        while [ "$1" != --prefix ]; do shift; done
        prefix=$2
        mkdir "$prefix"
        {hook}
        cp -R packages/. "$prefix""#
    );
    script("bin/micromamba", &body);
}

/// The arguments of each run of the mock installer.
pub fn calls() -> Vec<String> {
    fs::read_to_string("calls")
        .unwrap_or_default()
        .lines()
        .map(String::from)
        .collect()
}

#[track_caller]
pub fn assert_fails<T: std::fmt::Debug>(result: anyhow::Result<T>, parts: &[&str]) {
    let message = format!("{:#}", result.unwrap_err());
    for part in parts {
        assert!(message.contains(part), "{part:?} is not in {message:?}");
    }
}
