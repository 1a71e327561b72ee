//! The settings for debugging with `printf`: whose text is kept, how it is marked, and where it goes.

mod selection;
mod target;

pub use selection::{Selection, SelectionError};
pub use target::Target;

use crate::parse::{Environment, VariableError, switch};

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

impl PrintSettings {
    /// Reads `GPUC_PRINTF_PREFIX`, `GPUC_PRINTF_THREADS`, `GPUC_PRINTF_BLOCKS` and
    /// `GPUC_PRINTF_FILE`. One that is empty or not set leaves the default.
    pub fn from_env() -> Result<Self, VariableError> {
        Self::read(Environment(&|name| std::env::var_os(name)))
    }

    pub(crate) fn read(environment: Environment) -> Result<Self, VariableError> {
        let selection = |text: &str| text.parse::<Selection>().map_err(|error| error.to_string());
        let file = environment.get("GPUC_PRINTF_FILE");
        Ok(Self {
            prefix: environment.parse("GPUC_PRINTF_PREFIX", switch)?,
            threads: environment.parse("GPUC_PRINTF_THREADS", selection)?,
            blocks: environment.parse("GPUC_PRINTF_BLOCKS", selection)?,
            target: file.map(Target::file).unwrap_or_default(),
        })
    }
}
