//! The settings for debugging with `printf`: whose text is kept, how it is marked, and where it goes.

mod lines;
mod selection;
mod target;

use std::env;

pub(crate) use lines::Lines;
pub use selection::{Selection, SelectionError};
pub use target::Target;

/// What happens to the text that kernels write to `stdout` and `stderr`.
#[derive(Clone, Debug, Default)]
pub struct PrintSettings {
    /// Start each line with its block and thread.
    pub prefix: bool,
    /// Keep only the text of these threads of a block,
    pub threads: Selection,
    /// in these blocks.
    pub blocks: Selection,
    pub target: Target,
}

/// An environment variable has a value that makes no sense.
#[derive(Debug, thiserror::Error)]
#[error("{name}: {problem}")]
pub struct VariableError {
    name: &'static str,
    problem: String,
}

impl PrintSettings {
    /// Reads `GPUC_PRINTF_PREFIX`, `GPUC_PRINTF_THREADS`, `GPUC_PRINTF_BLOCKS` and
    /// `GPUC_PRINTF_FILE`. One that is empty or not set leaves the default.
    pub fn from_env() -> Result<Self, VariableError> {
        let selection = |text: &str| text.parse::<Selection>().map_err(|error| error.to_string());
        let file = env::var_os("GPUC_PRINTF_FILE").filter(|path| !path.is_empty());
        Ok(Self {
            prefix: variable("GPUC_PRINTF_PREFIX", switch)?,
            threads: variable("GPUC_PRINTF_THREADS", selection)?,
            blocks: variable("GPUC_PRINTF_BLOCKS", selection)?,
            target: file.map(Target::file).unwrap_or_default(),
        })
    }
}

fn variable<T: Default>(
    name: &'static str,
    parse: impl Fn(&str) -> Result<T, String>,
) -> Result<T, VariableError> {
    match env::var_os(name).filter(|value| !value.is_empty()) {
        Some(value) => parse(&value.to_string_lossy()),
        None => Ok(T::default()),
    }
    .map_err(|problem| VariableError { name, problem })
}

fn switch(text: &str) -> Result<bool, String> {
    match text.to_ascii_lowercase().as_str() {
        "1" | "on" | "yes" | "true" => Ok(true),
        "0" | "off" | "no" | "false" => Ok(false),
        _ => Err(format!("give 1 or 0, not {text:?}")),
    }
}
