//! The folders and programs that environment variables name.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

/// The folder that an environment variable names. An empty value counts as unset.
pub fn folder_from_env(variable: &str) -> Option<PathBuf> {
    // `absolute` rejects the empty path.
    std::path::absolute(env::var_os(variable)?).ok()
}

/// The program that an environment variable names. An empty value counts as unset.
pub fn program_from_env(variable: &str, default: &str) -> OsString {
    let program = env::var_os(variable).filter(|value| !value.is_empty());
    program.unwrap_or_else(|| default.into())
}

/// The entries of a search path such as `PATH`.
pub fn search_path(variable: &str) -> Vec<PathBuf> {
    env::var_os(variable).map_or_else(Vec::new, |value| env::split_paths(&value).collect())
}

/// Every file called `name` on the `PATH`, in order.
pub fn on_path(name: &str) -> impl Iterator<Item = PathBuf> {
    search_path("PATH")
        .into_iter()
        .map(move |folder| folder.join(name))
        .filter(|program| program.is_file())
}

/// For every `name` on the `PATH`, the folder above the `bin` that really holds it.
pub fn prefixes_on_path(name: &str) -> impl Iterator<Item = PathBuf> {
    on_path(name)
        .filter_map(|program| Some(program.canonicalize().ok()?.ancestors().nth(2)?.into()))
}
