//! Lints what is not Rust: clang-tidy for the C, C++ and CUDA that users get, ShellCheck, and
//! Ruff and mypy for Python.
//!
//! A header is checked as part of a source that includes it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use gpuc_link::preload;
use gpuc_toolchain::{self as toolchain, Cuda, Libcxx, Llvm, OffloadClang};

use crate::install;
use crate::workspace::{self, run};

const DEVICE: &str =
    "--target=nvptx64-nvidia-cuda -march=sm_70 -nogpulib -nostdlibinc -D__GPUC__=1";
const DEVICE_CXX: &str = "-xc++ -fno-exceptions -fno-rtti -Idevice/include/c++";
/// What `gpuc-c++` adds for a `.cu` file.
const DIALECT: &str = "-fdeclspec -Wno-duplicate-decl-specifier -D__CUDACC__ -D__CUDA_ARCH__=700 \
    -include cuda_runtime.h -include cuda_fp16.h -include cuda_bf16.h";
/// These hold nothing but an `#error`.
const REFUSING_HEADERS: [&str; 2] = ["cuda_pipeline.h", "mma.h"];
/// What the library's build adds for gpuc's own part of libc++'s binary.
const IN_LIBCXX: &str = "-std=c++23 -frtti -fno-access-control -Wno-invalid-offsetof \
    -D_LIBCPP_BUILDING_LIBRARY -D_LIBCXXABI_BUILDING_LIBRARY -D_LIBCPP_REMOVE_TRANSITIVE_INCLUDES";

pub fn check_all() -> Result<()> {
    let shellcheck = toolchain::fetch("shellcheck-0.11", &["shellcheck=0.11"])?;
    run(Command::new(shellcheck.join("bin/shellcheck")).arg(workspace::root().join(".ci/run")))?;
    check_python()?;

    let (prefix, clang) = (install::stage()?, OffloadClang::fetch()?);
    let cuda = Cuda::find_or_fetch()?;
    let tidy = |sources: &[PathBuf], flags: &str, more: &[OsString]| {
        // A process for each, since the preload gives `thread_local` only to the first source.
        sources.iter().try_for_each(|source| {
            let mut tidy = Command::new(clang.root().join("bin/clang-tidy"));
            preload::for_nvidia(&mut tidy, &prefix);
            tidy.current_dir(workspace::root()).arg("-quiet");
            tidy.arg(source).arg("--").args(flags.split_whitespace());
            run(tidy.args(more).arg("-I").arg(prefix.host_include()))
        })
    };

    let mut sources = with_extension("c", &["device/src/exports/math", "offload/src", "examples"])?;
    // It embeds a file that only the library's build has.
    sources.retain(|source| !source.ends_with("register.c"));
    sources.extend(["examples/cmake/bits.c", "examples/host_calls/kernel.c"].map(PathBuf::from));
    let c = format!("{DEVICE} -std=gnu23 -Idevice/include");
    tidy(&sources, &c, &[])?;

    // libc++ comes between gpuc's two folders of headers.
    let libcxx = [
        "-I".into(),
        prefix.libcxx().into(),
        "-Idevice/include".into(),
        // For gMock's own headers.
        "-idirafter".into(),
        prefix.include().into(),
    ];
    let cxx = format!("{DEVICE} {DEVICE_CXX}");
    tidy(&with_extension("cpp", &["examples"])?, &cxx, &libcxx)?;
    let last_header = ["device/include/cooperative_groups.h".into()];
    let mut all_headers = libcxx.to_vec();
    for header in with_extension("h", &["device/include", "device/include/sys"])? {
        let name = header.strip_prefix("device/include")?;
        if !REFUSING_HEADERS.iter().any(|it| name == Path::new(it)) {
            all_headers.extend(["-include".into(), name.into()]);
        }
    }
    tidy(&last_header, &format!("{cxx} {DIALECT}"), &all_headers)?;

    let theirs = Libcxx::find_or_fetch(&Llvm::find_or_fetch()?)?.sources;
    let mut folders = libcxx.to_vec();
    for folder in ["libcxx/src", "libcxxabi/src", "libcxxabi/include"] {
        folders.extend(["-idirafter".into(), theirs.join(folder).into()]);
    }
    let sources = with_extension("cpp", &["device/cxx"])?;
    tidy(&sources, &format!("{cxx} {IN_LIBCXX}"), &folders)?;
    tidy(&with_extension("c", &["cc/link/src/preload"])?, "", &[])?;

    let hosts = ["examples/driver_api/nvrtc.c", "examples/host_calls/main.c"].map(PathBuf::from);
    let headers = [cuda.include(), toolchain::nvrtc()?.join("include")];
    let headers = headers.map(|folder| ["-isystem".into(), folder.into()]);
    tidy(&hosts, "", headers.as_flattened())?;

    let offload = "-xcuda --cuda-device-only --cuda-gpu-arch=sm_90 -fgpu-rdc -Ioffload/include";
    for (source, header) in [("trace.cu", "printf.h"), ("table.cu", "posix.h")] {
        let source = [Path::new("examples/offload").join(source)];
        let flags = format!("{offload} -include gpuc/{header}");
        tidy(&source, &flags, &clang.cuda_flags(&cuda))?;
    }
    Ok(())
}

/// PyTorch and CuPy take gigabytes, so their own types go unchecked.
fn check_python() -> Result<()> {
    let tools = toolchain::fetch("python-lints", &["ruff=0.16", "mypy=2.3"])?.join("bin");
    let scripts = with_extension("py", &["bench/programs/python"])?;
    for line in [
        "ruff check --no-cache --extend-select ANN,B,E,I,UP",
        "ruff format --no-cache --diff",
        "mypy --strict --ignore-missing-imports --cache-dir=/dev/null",
    ] {
        let (tool, options) = line.split_once(' ').expect("each has options");
        let mut tool = Command::new(tools.join(tool));
        tool.current_dir(workspace::root());
        run(tool.args(options.split(' ')).args(&scripts))?;
    }
    Ok(())
}

fn with_extension(extension: &str, folders: &[&str]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for folder in folders {
        for entry in fs::read_dir(workspace::root().join(folder))? {
            files.push(Path::new(folder).join(entry?.file_name()));
        }
    }
    files.retain(|file| file.extension() == Some(extension.as_ref()));
    Ok(files)
}
