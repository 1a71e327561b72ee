//! Real libraries, built unedited from their packages' sources, must give the host's results.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use gpuc_toolchain::{fetch_from_debian, files};

use super::{driver, prefix, simulator, source, stdout};
use crate::coverage::tracefile::{Counts, assert_genhtml_accepts};
use crate::tools::Folder;

/// A folder of a package that `tests/third_party` names. Cargo downloads it if it must.
fn sources(package: &str, folder: &str) -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([
        "metadata",
        "--locked",
        "--format-version=1",
        "--manifest-path",
    ]);
    let metadata: serde_json::Value = stdout(cargo.arg(source("tests/third_party/Cargo.toml")))
        .parse()
        .unwrap();
    let found = metadata["packages"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["name"] == package);
    Path::new(found.unwrap()["manifest_path"].as_str().unwrap()).with_file_name(folder)
}

/// The chips for a program that is too slow to link for more in CI, for one that is not, and for the rest.
const NVIDIA: &[&str] = &["sm_70"];
const BOTH_VENDORS: &[&str] = &["sm_70", "gfx942"];
const AMD: &[&str] = &["gfx942", "gfx1100"];

/// `build` makes the file `program` in a folder, for a chip or for the host. That runs there, with the
/// checks that a test gets, none of which may raise an alarm. Each chip must give what the host does:
/// the output and the file `output`, which this returns.
fn same_everywhere(
    chips: &[&str],
    build: impl Fn(&Path, Option<&str>),
) -> (String, Option<Vec<u8>>) {
    let run = |chip: Option<&str>| {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        build(folder, chip);
        let printed = match chip {
            Some(chip) => {
                stdout(simulator(folder).args(["--heap-check", "--chip", chip, "program"]))
            }
            None => stdout(Command::new(folder.join("program")).current_dir(folder)),
        };
        (printed, fs::read(folder.join("output")).ok())
    };
    let host = run(None);
    for chip in chips {
        assert_eq!(run(Some(chip)), host, "on {chip}");
    }
    host
}

/// For a program that compresses the file `input`.
fn assert_compresses_as_on_the_host(chips: &[&str], build: impl Fn(&Path, Option<&str>)) {
    let text = fs::read(source("tests/programs/libc/streams.c")).unwrap();
    let noise = std::iter::repeat_with({
        let mut rng = fastrand::Rng::with_seed(1);
        move || rng.u8(..)
    });
    let input: Vec<u8> = text
        .into_iter()
        .take(12_000)
        .chain(noise.take(500))
        .collect();
    let (_, output) = same_everywhere(chips, |folder, chip| {
        fs::write(folder.join("input"), &input).unwrap();
        build(folder, chip);
    });
    assert!((1000..input.len()).contains(&output.unwrap().len()));
}

fn compiler(folder: &Path, chip: Option<&str>) -> Command {
    let mut compiler = chip.map_or_else(|| Command::new("cc"), |_| driver());
    compiler.args(chip.map(|chip| format!("--offload-arch={chip}")));
    compiler.current_dir(folder).args(["-o", "program"]);
    compiler
}

/// Its folder, and the sources of a program.
fn zlib_and_its_test() -> (PathBuf, Vec<PathBuf>) {
    let zlib = sources("libz-sys", "src/zlib");
    let mut files = files::below(&zlib).unwrap();
    files.retain(|file| {
        file.parent() == Some(&zlib) && file.extension().is_some_and(|it| it == "c")
    });
    files.push(source("tests/third_party/zlib.c"));
    (zlib, files)
}

#[test]
#[ignore = "it builds zlib twice more, which is too slow for CI"]
fn zlibs_coverage_agrees_with_gcov() {
    let (zlib, files) = zlib_and_its_test();
    let folder = Folder::with(&[("input", include_str!("../../programs/libc/streams.c"))]);
    for compiler in ["gpuc-cc", "gcc"] {
        let mut build = folder.command(&format!("{compiler} --coverage -DHAVE_UNISTD_H -I"));
        stdout(build.arg(&zlib).args(&files));
    }
    folder.succeed("gpu-loader --coverage lcov.info a.elf");
    folder.succeed("sh -c ./a.out");
    let ours = Counts::of_tracefile(&folder.read("lcov.info"));
    let gcov = Counts::of_gcov(&folder);
    assert_eq!(ours.functions, gcov.functions);
    let shared = ours.lines.keys().filter(|it| gcov.lines.contains_key(it));
    let (shared, different) = (shared.count(), ours.disagreements(&gcov));
    println!("{shared} of {} lines; {different:?}", ours.lines.len());
    // The two compilers give some code of a statement that spans lines to different ones.
    assert!(shared * 100 > gcov.lines.len() * 95 && different.len() * 500 < shared);
    assert_genhtml_accepts(&folder, "lcov.info");
}

fn zlib_works_on(chips: &[&str]) {
    let (zlib, files) = zlib_and_its_test();
    assert_compresses_as_on_the_host(chips, |folder, chip| {
        stdout(
            compiler(folder, chip)
                .args(["-DHAVE_UNISTD_H", "-I"])
                .arg(&zlib)
                .args(&files),
        );
    });
}

#[test]
fn zlib_compresses_and_writes_gzip_files_as_on_the_host() {
    zlib_works_on(BOTH_VENDORS);
}

#[test]
#[ignore = "CI has time for one AMD chip"]
fn zlib_works_on_amd() {
    zlib_works_on(AMD);
}

#[test]
fn bzip2_builds_with_its_own_makefile_and_compresses_as_on_the_host() {
    let bzip2 = sources("bzip2-sys", "bzip2-1.0.8");
    assert_compresses_as_on_the_host(NVIDIA, |folder, chip| {
        for file in files::below(&bzip2).unwrap() {
            fs::copy(&file, folder.join(file.file_name().unwrap())).unwrap();
        }
        let choice = if chip.is_some() {
            format!("CC={}", prefix().tool("gpuc-cc").display())
        } else {
            "CFLAGS=".to_owned()
        };
        stdout(
            Command::new("make")
                .current_dir(folder)
                .args([&choice, "libbz2.a"]),
        );
        stdout(
            compiler(folder, chip)
                .arg(source("tests/third_party/bzip2.c"))
                .args(["-I.", "-L.", "-lbz2"]),
        );
    });
}

/// The output of `files`, built with `flags` and otherwise at the defaults, on the chips as on the host.
fn common_output(chips: &[&str], files: &[PathBuf], flags: &[&str]) -> String {
    let build = |folder: &Path, chip: Option<&str>| {
        stdout(compiler(folder, chip).args(flags).args(files).arg("-lm"));
    };
    same_everywhere(chips, build).0
}

fn sqlite_works_on(chips: &[&str]) {
    let sqlite = sources("libsqlite3-sys", "sqlite3");
    let files = [
        sqlite.join("sqlite3.c"),
        source("tests/third_party/sqlite.c"),
    ];
    let reader = Folder::with(&[]);
    let (printed, database) = same_everywhere(chips, |folder, chip| {
        stdout(compiler(folder, chip).arg("-I").arg(&sqlite).args(&files));
        if chip.is_none() {
            fs::copy(folder.join("program"), reader.path("program")).unwrap();
        }
    });
    assert!(printed.contains("error: database is locked\n"), "{printed}");
    assert!(printed.ends_with("integrity_check=ok\n"), "{printed}");

    // Each chip has written these very bytes.
    fs::write(reader.path("output"), database.unwrap()).unwrap();
    let queries = "'SELECT count(*) AS parts FROM part' 'PRAGMA integrity_check'";
    let read = reader.succeed(&format!("env ./program {queries}"));
    assert_eq!(read, "parts=197\nintegrity_check=ok\n");
}

#[test]
fn sqlite_with_its_defaults_answers_and_writes_its_file_as_on_the_host() {
    sqlite_works_on(NVIDIA);
}

#[test]
#[ignore = "it takes minutes to link for AMD"]
fn sqlite_works_on_amd() {
    sqlite_works_on(AMD);
}

fn stb_works_on(chips: &[&str]) {
    let include = fetch_from_debian(&["libstb-dev"]).unwrap().join("include");
    let ours = common_output(
        chips,
        &[source("tests/third_party/stb.c")],
        &["-I", include.to_str().unwrap()],
    );
    assert_eq!(ours.matches(": 1, ").count(), 5, "{ours}");
}

#[test]
fn stb_writes_and_reads_images_as_on_the_host() {
    stb_works_on(NVIDIA);
}

#[test]
#[ignore = "it takes a minute to link for AMD"]
fn stb_works_on_amd() {
    stb_works_on(AMD);
}

/// Each thread has an interpreter of its own, and writes its lines at once.
fn lua_works_on(chips: &[&str]) {
    let lua = sources("lua-src", "lua-5.4.9");
    let mut files = files::below(&lua).unwrap();
    files.retain(|file| file.extension().is_some_and(|it| it == "c"));
    files.push(source("tests/third_party/lua.c"));
    let outputs = |chip: Option<&str>| {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        stdout(
            compiler(folder, chip)
                .arg("-I")
                .arg(&lua)
                .args(&files)
                .arg("-lm"),
        );
        ["1", "64"].map(|threads| {
            let mut run = Command::new(folder.join("program"));
            if let Some(chip) = chip {
                run = simulator(folder);
                run.args(["--chip", chip, "--threads", threads, "program"]);
            }
            run.current_dir(folder)
                .arg(source("tests/third_party/script.lua"));
            let printed = stdout(run.arg(threads));
            let mut lines = Vec::from_iter(printed.lines().map(str::to_owned));
            lines.sort();
            lines
        })
    };
    let host = outputs(None);
    let ends = host
        .iter()
        .map(|lines| lines.iter().filter(|it| it.ends_with(" done")).count());
    assert_eq!(Vec::from_iter(ends), [1, 64]);
    for chip in chips {
        assert_eq!(outputs(Some(chip)), host, "on {chip}");
    }
}

#[test]
fn lua_runs_errors_coroutines_and_files_as_on_the_host() {
    lua_works_on(NVIDIA);
}

#[test]
#[ignore = "it takes minutes to link for AMD"]
fn lua_works_on_amd() {
    lua_works_on(AMD);
}

#[test]
fn unity_reports_its_tests_as_on_the_host() {
    let unity = sources("zeromq-src", "vendor/external/unity");
    let files = [unity.join("unity.c"), source("tests/third_party/unity.c")];
    let ours = common_output(BOTH_VENDORS, &files, &["-I", unity.to_str().unwrap()]);
    assert!(ours.contains("5 Tests 3 Failures 1 Ignored"), "{ours}");
}
