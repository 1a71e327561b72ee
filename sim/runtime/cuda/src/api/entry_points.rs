//! Looking functions up by name, and the private tables that we cannot give.

use std::ffi::{CStr, CString, c_char, c_void};
use std::path::{Path, PathBuf};
use std::{mem, ptr};

use gpuc_api::abi::{Caller, In, Out, Void, calls};
use gpuc_runtime::{Error, Result, report};

use super::devices::{VERSION_12, VERSION_13};
use crate::headers::{LOOKUP_DEFAULT, LOOKUP_NOT_FOUND, LOOKUP_PER_THREAD};

/// The functions that have changed twice, or since CUDA 11.0, with the release that brought each of `_v2`,
/// `_v3` and so on. For any other, a `_v2` is the one that every caller wants.
const REVISED: &[(&str, &[i32])] = &[
    ("cuCtxCreate", &[3020, 11_040, 12_050]),
    ("cuCtxGetDevice", &[13_000]),
    ("cuCtxSynchronize", &[13_000]),
    ("cuDeviceGetUuid", &[11_040]),
    ("cuEventElapsedTime", &[12_080]),
    ("cuGetProcAddress", &[12_000]),
    ("cuGraphAddDependencies", &[12_030]),
    ("cuGraphAddKernelNode", &[12_000]),
    ("cuGraphAddNode", &[12_030]),
    ("cuGraphExecKernelNodeSetParams", &[12_000]),
    ("cuGraphExecUpdate", &[12_000]),
    ("cuGraphGetEdges", &[12_030]),
    ("cuGraphKernelNodeGetParams", &[12_000]),
    ("cuGraphKernelNodeSetParams", &[12_000]),
    ("cuGraphNodeGetDependencies", &[12_030]),
    ("cuGraphNodeGetDependentNodes", &[12_030]),
    ("cuGraphRemoveDependencies", &[12_030]),
    ("cuMemAdvise", &[12_020]),
    ("cuMemPrefetchAsync", &[12_020]),
    ("cuMemcpy3DBatchAsync", &[13_000]),
    ("cuMemcpyBatchAsync", &[13_000]),
    ("cuStreamGetCaptureInfo", &[11_030, 12_030]),
    ("cuStreamGetCtx", &[12_050]),
    ("cuStreamUpdateCaptureDependencies", &[12_030]),
    ("cuTexRefSetAddress2D", &[3020, 4010]),
];

/// NVIDIA's compilers ask any driver that they find for its tables, and do without them.
const UNDEMANDING: [&str; 3] = ["libnvrtc", "libnvJitLink", "libnvvm"];

/// The file that holds some code.
fn object_at(address: *const c_void) -> Option<PathBuf> {
    // SAFETY: zeros are a valid `Dl_info`, and on success its name is a string.
    unsafe {
        let mut info = mem::zeroed::<libc::Dl_info>();
        (libc::dladdr(address, &mut info) != 0 && !info.dli_fname.is_null()).then(|| {
            CStr::from_ptr(info.dli_fname)
                .to_string_lossy()
                .as_ref()
                .into()
        })
    }
}

fn ourselves() -> Option<PathBuf> {
    object_at(ourselves as *const c_void)
}

/// The file whose code has called us.
fn calling_object() -> Option<PathBuf> {
    let mut frames = [ptr::null_mut(); 16];
    // SAFETY: the array has that many elements.
    let count = unsafe { libc::backtrace(frames.as_mut_ptr(), frames.len() as i32) };
    let objects = frames[..count as usize]
        .iter()
        .filter_map(|&it| object_at(it));
    // A sanitizer's `backtrace` adds a frame of its own.
    let mut objects = objects.skip_while(|it| Some(it) != ourselves().as_ref());
    objects.find(|it| Some(it) != ourselves().as_ref())
}

/// A function of our `libcuda.so.1`.
fn exported(name: &str) -> Option<usize> {
    let path = ourselves()?.with_file_name("libcuda.so.1");
    let path = CString::new(path.into_os_string().into_encoded_bytes()).ok()?;
    let name = CString::new(name).ok().filter(|_| name.starts_with("cu"))?;
    // SAFETY: both are strings, and the library has no initialisers.
    let address = unsafe {
        let library = ptr::NonNull::new(libc::dlopen(path.as_ptr(), libc::RTLD_LAZY))?;
        libc::dlsym(library.as_ptr(), name.as_ptr())
    };
    (!address.is_null()).then(|| address.expose_provenance())
}

/// Returns whether there is such a function.
fn look_up(
    name: In<c_char>,
    address: Out<usize>,
    version: i32,
    flags: u64,
    status: Out<i32>,
) -> Result<bool> {
    let name = name.text()?;
    Error::InvalidValue.unless(flags <= LOOKUP_PER_THREAD && version <= VERSION_13)?;
    let revised = REVISED.iter().find(|it| it.0 == name);
    let revision = revised.map_or(2, |(_, releases)| {
        1 + releases.partition_point(|&it| it <= version)
    });
    let is_per_thread =
        flags == LOOKUP_PER_THREAD || (flags == LOOKUP_DEFAULT && Caller::get().is_per_thread);
    let suffixes: &[&str] = if is_per_thread { &["_ptsz", ""] } else { &[""] };
    let names = [format!("{name}_v{revision}"), name];
    let mut names = names
        .iter()
        .flat_map(|name| suffixes.iter().map(move |it| format!("{name}{it}")));
    let found = names.find_map(|it| exported(&it));
    status.offer(found.map_or(LOOKUP_NOT_FOUND, |_| 0));
    address.set(found.unwrap_or(0)).map(|()| found.is_some())
}

/// NVIDIA's own libraries need the tables, which are not documented.
fn refuse_tables(object: &Path) {
    let (name, path) = (
        object.file_name().unwrap_or_default().to_string_lossy(),
        object.display(),
    );
    let is_of_nvidia = ["libcu", "libnpp", "libnccl", "libnv"]
        .iter()
        .any(|it| name.starts_with(it));
    if name.starts_with("libcudart.so") {
        report::refuse(format_args!(
            "the program has loaded NVIDIA's own {path}, which does not run on the simulator; link it \
             with -Xlinker --enable-new-dtags, and do not load that file by its path"
        ));
    } else if !is_of_nvidia {
        report::refuse(format_args!(
            "{path} has CUDA's runtime linked in, which does not run on the simulator; link it with \
             -cudart shared, or in CMake with -DCMAKE_CUDA_RUNTIME_LIBRARY=Shared"
        ));
    } else if !UNDEMANDING.iter().any(|it| name.starts_with(it)) {
        report::refuse(format_args!(
            "{path} does not run on the simulator, as it needs NVIDIA's own driver"
        ));
    }
}

calls! {
    fn cuGetProcAddress(name: In<c_char>, address: Out<usize>, version: i32, flags: u64) {
        Error::NotFound.unless(look_up(name, address, version, flags, Out::at(0))?)
    }
    fn cuGetProcAddress_v2 | cudaGetDriverEntryPointByVersion(
        name: In<c_char>, address: Out<usize>, version: i32, flags: u64, status: Out<i32>,
    ) {
        look_up(name, address, version, flags, status).map(drop)
    }
    fn cudaGetDriverEntryPoint__12(name: In<c_char>, address: Out<usize>, flags: u64, status: Out<i32>) {
        look_up(name, address, VERSION_12, flags, status).map(drop)
    }
    fn cudaGetDriverEntryPoint__13(name: In<c_char>, address: Out<usize>, flags: u64, status: Out<i32>) {
        look_up(name, address, VERSION_13, flags, status).map(drop)
    }
    fn cuGetExportTable | cudaGetExportTable(table: Out<usize>, _id: In<Void>) {
        table.offer(0);
        refuse_tables(&calling_object().unwrap_or_else(|| "the program".into()));
        Err(Error::NotSupported)
    }
}
