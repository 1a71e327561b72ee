//! What the loader tells the processes that it starts.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::SystemTime;

use gpuc_sim::Config;
use serde::{Deserialize, Serialize};

/// Holds the [`Settings`], as JSON.
pub const VARIABLE: &str = "GPUC_SIM_SETTINGS";

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Such as `sm_90` or `gfx942`. Without one, the vendor's library chooses.
    pub chip: Option<String>,
    pub devices: u32,
    /// Bytes of each device. They cost the host nothing until they are touched.
    pub memory: u64,
    pub config: Config,
    /// Bytes for each thread, in place of the program's own limit.
    pub stack: Option<u64>,
    pub supervisor: Option<Supervisor>,
    /// For tests: false refuses to pin a program's own memory, as under confidential computing.
    pub can_register: bool,
    /// For tests: whether a copy also waits for other streams' kernels, as a driver's may.
    pub copies_wait: bool,
    /// For tests: false is a machine whose bus has no atomics, where HIP has no hostcall buffer.
    pub has_pcie_atomics: bool,
    /// For tests: a file of code that runs in place of each module's own.
    pub code: Option<PathBuf>,
    /// For tests: a folder of gpuc's images, whose PTX runs in place of the cubin beside it.
    pub images: Option<PathBuf>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Supervisor {
    /// Where each process leaves its findings.
    pub folder: PathBuf,
    /// The device and the inode of the loader's `stderr`.
    pub stderr: Option<(u64, u64)>,
    pub deadline: Option<SystemTime>,
    /// The file that the loader has created for `--coverage`.
    pub coverage: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            chip: None,
            devices: 1,
            memory: 16 << 30,
            config: Config::default(),
            stack: None,
            supervisor: None,
            can_register: true,
            copies_wait: false,
            has_pcie_atomics: true,
            code: None,
            images: None,
        }
    }
}

impl Settings {
    /// Those of this process.
    pub fn get() -> &'static Self {
        static SETTINGS: LazyLock<Settings> = LazyLock::new(|| {
            let text = std::env::var(VARIABLE).unwrap_or_else(|_| "{}".into());
            serde_json::from_str(&text).unwrap_or_else(|error| {
                eprintln!(
                    "gpu-loader: cannot read {VARIABLE}, which only gpu-loader should set: {error}"
                );
                std::process::abort()
            })
        });
        &SETTINGS
    }
}
