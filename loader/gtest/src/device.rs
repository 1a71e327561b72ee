//! All that the runner needs from the place where an image runs.

use anyhow::Result;
use tokio::time::Instant;

/// A device that has loaded a test image.
#[expect(async_fn_in_trait, reason = "the runner stays on one thread")]
pub trait Device {
    /// Names and values that say where the tests run.
    fn describe(&self) -> Vec<(&'static str, String)>;
    /// How many threads a launch would have. It fails for a grid that cannot be launched.
    fn count_threads(&self, grid: GridRequest) -> Result<u64>;
    /// Runs [the image's kernel](gpuc_proto::testing::KERNEL). On return, all its messages are in
    /// the log. It fails only if no further test could run.
    async fn launch(&mut self, launch: Launch) -> Result<End>;
    /// Loads the image afresh. That is needed after any [`End`] but the first.
    async fn reload(&mut self) -> Result<()>;
}

/// The grid that a test asks for. The device chooses whatever is `None`.
#[derive(Clone, Copy, Debug, Default)]
pub struct GridRequest {
    pub blocks_and_threads: Option<[[u32; 3]; 2]>,
    /// The dynamic shared memory of each block.
    pub shared_bytes: Option<u64>,
}

impl GridRequest {
    pub(crate) const ONE_THREAD: Self = Self {
        blocks_and_threads: Some([[1; 3]; 2]),
        shared_bytes: Some(0),
    };
}

pub struct Launch {
    /// The kernel's parameters, after the four that every kernel takes.
    pub arguments: [u64; 3],
    pub grid: GridRequest,
    /// Makes the launch depend on this seed, and not on earlier launches.
    pub seed: Option<u64>,
    pub deadline: Option<Instant>,
}

/// How a launch has ended.
pub enum End {
    /// With the OR of the threads' statuses.
    Returned(u8),
    /// With a message, and the exit status of a program that has ended like this.
    Stopped(StopKind, String, u8),
    /// The host could not start the kernel, or could not serve it.
    Failed(anyhow::Error),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StopKind {
    /// A call of `exit`, which after the tests needs no message.
    Exit,
    /// What would be this signal on a host, and prints nothing there, as `abort` does.
    Signal(i32),
    /// An `assert`, a `throw`, or a check of the library's.
    FailedCheck,
    /// A trap or a fault.
    Crash,
    /// A deadlock or a timeout.
    Hang,
}
