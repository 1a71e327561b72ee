//! Benchmarks. Each gives its figures beside a peer's from the same run.
//!
//! Device programs and CUDA peers are in `programs/`. `gpuc-kit` builds the first and runs these.

mod c_library;
mod context;
mod growth;
mod heap;
mod host_call;
pub mod math;
mod offload;
mod printf;
mod server;
mod simulator;
pub mod soak;
mod table;
mod test_runner;
mod turnaround;

pub use context::{Context, Run, succeed};
pub use printf::largest_before;
pub use table::Table;

pub type Benchmark = fn(&Context) -> anyhow::Result<Table>;

pub const ALL: &[(&str, Benchmark)] = &[
    ("printf-cost", printf::cost),
    ("printf-throughput", printf::throughput),
    ("printf-latency", printf::latency),
    ("host-call-latency", host_call::latency),
    ("host-call-share", host_call::host_share),
    ("offload-throughput", offload::throughput),
    ("offload-last-words", offload::last_words),
    ("heap-cost", heap::cost),
    ("heap-cost-contended", heap::contention),
    ("heap-rate", heap::rate),
    ("files", c_library::files),
    ("strings", c_library::strings),
    ("math", math::speed),
    ("server", server::rate_and_idle_cost),
    ("simulator", simulator::speed),
    ("test-runner", test_runner::overhead),
    ("soak", soak::briefly),
    ("turnaround", turnaround::source_to_output),
    ("growth", growth::ten_times),
];
