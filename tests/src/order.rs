//! The order in which a GPU runs a kit. What only a GPU can tell comes first.

use gpuc_bench::{ALL, Benchmark, ON_GPU, ON_HOST};

use crate::check::Check;

/// Each stage's title, and how the names of its steps start.
pub const FIRST: [(&str, &[&str]); 5] = [
    ("The ballot probe", &["tests/chip/ballots_"]),
    (
        "Cases that have hung on a GPU",
        &[
            "tests/libc/stream_calls.c",
            "tests/libc/many_threads.c :: -- --gtest_filter=Threads.",
            "tests/heap/stress.c :: --threads 256 --blocks 2048",
            "tests/heap/stress.c :: --threads 256 --blocks 1024",
        ],
    ),
    ("The heap's rate", &["bench/heap-rate"]),
    (
        "Instructions",
        &[
            "tests/simulator/instructions.c",
            "tests/simulator/later_chips.c",
            "tests/simulator/matrices.c",
            "tests/simulator/asynchronous.c",
        ],
    ),
    ("The fast math's bounds", &["tests/math/every_input.c"]),
];

pub enum Step {
    Test(Box<Check>),
    Benchmark(&'static str, Benchmark),
}

impl Step {
    /// Every test and benchmark, with the title of its stage, in order.
    pub fn all(checks: Vec<Check>) -> Vec<(&'static str, Self)> {
        let tests = checks.into_iter().map(|check| Self::Test(check.into()));
        let benchmarks = ALL.iter().map(|&(name, run)| Self::Benchmark(name, run));
        let mut steps = Vec::from_iter(tests.chain(benchmarks));
        steps.sort_by_cached_key(Self::place);
        steps.into_iter().map(|it| (it.place().2, it)).collect()
    }

    pub fn name(&self) -> String {
        match self {
            Self::Test(check) => format!("tests/{}", check.name),
            Self::Benchmark(name, _) => format!("bench/{name}"),
        }
    }

    /// Whether it would spend a GPU's time on the simulator or a compiler.
    pub fn needs_no_gpu(&self) -> bool {
        let is_timed = |name| ON_HOST.contains(name) || ON_GPU.iter().any(|(it, _)| it == name);
        matches!(self, Self::Benchmark(name, _) if !is_timed(name))
    }

    /// Its stage, its place there, and the stage's title.
    fn place(&self) -> (usize, usize, &'static str) {
        let name = self.name();
        for (stage, (title, starts)) in FIRST.into_iter().enumerate() {
            if let Some(place) = starts.iter().position(|start| name.starts_with(start)) {
                return (stage, place, title);
            }
        }
        let Self::Benchmark(name, _) = self else {
            return (FIRST.len() + 1, 0, "The other tests");
        };
        match ON_GPU.iter().position(|(it, _)| it == name) {
            Some(place) => (FIRST.len(), place, "Benchmarks of the GPU"),
            None => (FIRST.len() + 2, 0, "Benchmarks of the host"),
        }
    }
}
