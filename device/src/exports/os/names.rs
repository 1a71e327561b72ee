//! Making, removing and resolving the names of files.

use core::mem::MaybeUninit;
use core::slice;

use gpuc_proto::posix::{Folder, PATH_BYTES, at};
use gpuc_proto::system::Request;
use gpuc_proto::system::open::{ACCESS, CREATE, EXCLUSIVE, READ_WRITE};

use crate::allocator::{free, malloc, realloc};
use crate::errno::{EINVAL, ENAMETOOLONG, ENOMEM, ERANGE};
use crate::exports::status::{number, pointer, size, zero};
use crate::os::{self, Subject, temporary};
use crate::rpc::system::request_with;
use crate::string::Str;

type Path<'a> = Option<Str<'a>>;

#[inline]
fn between(request: Request, folders: [Folder; 2], paths: [Path; 2], flags: u32) -> i32 {
    let numbers = [folders[0].0, folders[1].0, flags.into()];
    zero(request_with(request, numbers, paths))
}

export! {
    mkdir(path: Path, mode: u32) -> i32 =
        zero(Subject::path(path).ask(Request::MakeFolder, mode.into()));
    mkdirat(folder: i32, path: Path, mode: u32) -> i32 =
        zero(Subject::at(folder, path, 0).ask(Request::MakeFolder, mode.into()));
    mkfifo(path: Path, mode: u32) -> i32 =
        zero(Subject::path(path).ask(Request::MakeFifo, mode.into()));
    mkfifoat(folder: i32, path: Path, mode: u32) -> i32 =
        zero(Subject::at(folder, path, 0).ask(Request::MakeFifo, mode.into()));

    unlink(path: Path) -> i32 = zero(Subject::path(path).ask(Request::Unlink, 0));
    rmdir(path: Path) -> i32 =
        zero(Subject::path_with(path, at::REMOVE_FOLDER).ask(Request::Unlink, 0));
    unlinkat(folder: i32, path: Path, flags: u32) -> i32 =
        zero(Subject::at(folder, path, flags).ask(Request::Unlink, 0));
    renameat(old_folder: i32, old: Path, new_folder: i32, new: Path) -> i32 =
        between(Request::Rename, [old_folder, new_folder].map(Folder::of), [old, new], 0);

    link(old: Path, new: Path) -> i32 = between(Request::Link, [Folder::WORKING; 2], [old, new], 0);
    linkat(old_folder: i32, old: Path, new_folder: i32, new: Path, flags: u32) -> i32 =
        between(Request::Link, [old_folder, new_folder].map(Folder::of), [old, new], flags);
    symlink(text: Path, path: Path) -> i32 =
        zero(Subject::path(path).ask_with(Request::SymbolicLink, 0, text));
    symlinkat(text: Path, folder: i32, path: Path) -> i32 =
        zero(Subject::at(folder, path, 0).ask_with(Request::SymbolicLink, 0, text));

    chdir(path: Path) -> i32 = zero(Subject::path(path).ask(Request::ChangeFolder, 0));
    fchdir(handle: u32) -> i32 = zero(Subject::handle(handle).ask(Request::ChangeFolder, 0));
}

/// Returns how many bytes have come.
///
/// # Safety
/// `to` has room for `len` bytes.
#[inline]
unsafe fn fetch_text(request: Request, of: Subject, to: *mut u8, len: usize) -> Result<usize, i32> {
    if len == 0 {
        return Err(EINVAL);
    }
    // SAFETY: the caller's promise.
    let to =
        unsafe { slice::from_raw_parts_mut(to.cast::<MaybeUninit<u8>>(), len.min(PATH_BYTES)) };
    of.fetch(request, to)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn readlink(path: Path, to: *mut u8, len: usize) -> isize {
    // SAFETY: POSIX's contract.
    size(unsafe { fetch_text(Request::ReadLink, Subject::path(path), to, len) })
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn readlinkat(folder: i32, path: Path, to: *mut u8, len: usize) -> isize {
    // SAFETY: POSIX's contract.
    size(unsafe { fetch_text(Request::ReadLink, Subject::at(folder, path, 0), to, len) })
}

/// Without `to` it allocates `len` bytes, or if that is zero as many as it needs.
///
/// # Safety
/// `to` is null, or has room for `len` bytes.
#[inline]
unsafe fn resolve(path: Str, to: *mut u8, len: usize) -> Result<*mut u8, i32> {
    // SAFETY: the caller's promise, or a new block of that size.
    let fetch =
        |to, len| unsafe { fetch_text(Request::RealPath, Subject::path(Some(path)), to, len) };
    if !to.is_null() {
        return fetch(to, len).map(|_| to);
    }
    let room = if len == 0 { PATH_BYTES } else { len };
    let block = malloc(room);
    if block.is_null() {
        return Err(ENOMEM);
    }
    // SAFETY: the block has come from `malloc`.
    unsafe {
        let used = fetch(block.cast(), room).inspect_err(|_| free(block))?;
        let trimmed = if len == 0 {
            realloc(block, used)
        } else {
            block
        };
        Ok(if trimmed.is_null() { block } else { trimmed }.cast())
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn getcwd(to: *mut u8, len: usize) -> *mut u8 {
    // SAFETY: POSIX's contract.
    pointer(unsafe { resolve(c".".into(), to, len) })
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn realpath(path: Path, to: *mut u8) -> *mut u8 {
    let len = if to.is_null() { 0 } else { PATH_BYTES };
    // SAFETY: POSIX's contract.
    let resolved = (path.ok_or(EINVAL)).and_then(|path| unsafe { resolve(path, to, len) });
    pointer(resolved.map_err(|error| if error == ERANGE { ENAMETOOLONG } else { error }))
}

/// # Safety
/// `template` is a writable C string.
unsafe fn temporary_file(template: *mut u8, suffix_bytes: i32, flags: u32) -> i32 {
    let flags = flags & !ACCESS | READ_WRITE | CREATE | EXCLUSIVE;
    let open = |path: Str| os::open(Folder::WORKING, Some(path), flags, 0o600);
    // SAFETY: the caller's promise.
    number(unsafe { temporary::create(template, suffix_bytes, open) })
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn mkstemp(template: *mut u8) -> i32 {
    // SAFETY: POSIX's contract.
    unsafe { temporary_file(template, 0, 0) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn mkostemp(template: *mut u8, flags: u32) -> i32 {
    // SAFETY: POSIX's contract.
    unsafe { temporary_file(template, 0, flags) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn mkstemps(template: *mut u8, suffix_bytes: i32) -> i32 {
    // SAFETY: it requires what `mkstemp` does.
    unsafe { temporary_file(template, suffix_bytes, 0) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn mkdtemp(template: *mut u8) -> *mut u8 {
    let make = |path: Str| Subject::path(Some(path)).ask(Request::MakeFolder, 0o700);
    // SAFETY: POSIX's contract.
    pointer(unsafe { temporary::create(template, 0, make) }.map(|_| template))
}
