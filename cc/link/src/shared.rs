//! A test image's one kernel reaches every test, so it would need all their shared memory at once.
//! Where that is too much, the variables of different tests share addresses.

use std::collections::HashSet;

use gpuc_llvm::names::readable;
use gpuc_llvm::{Module, SHARED_SPACE, Value};

/// What NVIDIA allows a kernel's own variables. AMD allows more.
const MOST_BYTES: u64 = 48 << 10;
/// The start of the symbol of each function that the runner calls for a C++ test.
const RUNS_A_TEST: &str = "_ZN7testing8internal9Lifecycle3Run";

struct Placed<'c> {
    variable: Value<'c>,
    /// `None` if any launch may use it.
    tests: Option<HashSet<Value<'c>>>,
    start: u64,
    end: u64,
}

impl Placed<'_> {
    fn conflicts_with(&self, other: &Self) -> bool {
        let tests = self.tests.as_ref().zip(other.tests.as_ref());
        let runs_with = tests.is_none_or(|(own, others)| !own.is_disjoint(others));
        runs_with && self.start < other.end && other.start < self.end
    }
}

/// Variables that fit stay separate, so that the simulator can check the bounds of each. Returns a
/// warning if a GPU would still refuse the program.
pub fn overlay_if_needed(module: &Module) -> Option<String> {
    let mut variables = module.variables();
    variables.retain(|it| it.address_space() == SHARED_SPACE && !it.is_declaration());
    let padded = |&it: &Value| module.size_of(it) + it.alignment() - 1;
    let has_tests = module.functions().into_iter().any(runs_a_test);
    if !has_tests || variables.iter().map(padded).sum::<u64>() <= MOST_BYTES {
        return None;
    }

    variables.sort_by_key(|&it| std::cmp::Reverse(module.size_of(it)));
    let mut placed: Vec<Placed> = Vec::new();
    for variable in variables {
        let mut next = Placed {
            variable,
            tests: tests_using(variable),
            start: 0,
            end: module.size_of(variable),
        };
        while let Some(other) = placed.iter().find(|other| other.conflicts_with(&next)) {
            next.start = other.end.next_multiple_of(variable.alignment());
            next.end = next.start + module.size_of(variable);
        }
        placed.push(next);
    }

    let last = placed.iter().max_by_key(|it| it.end)?;
    let warning = (last.end > MOST_BYTES).then(|| {
        format!(
            "with `{}`, a test has {} bytes of __shared__ variables, and NVIDIA's GPUs allow \
             {MOST_BYTES}; use `extern __shared__` and TEST_SHARED",
            readable(last.variable),
            last.end
        )
    });
    let offsets: Vec<_> = placed.iter().map(|it| (it.variable, it.start)).collect();
    module.merge_shared("shared_variables_of_all_tests", last.end, &offsets);
    warning
}

fn runs_a_test(function: Value) -> bool {
    function.name().starts_with(RUNS_A_TEST)
}

/// `None` if something other than a test reaches it, or if that cannot be told.
fn tests_using(variable: Value) -> Option<HashSet<Value>> {
    let callers = variable.callers_up_to(runs_a_test)?;
    let tests = callers.iter().copied().filter(|&it| runs_a_test(it));
    (!callers.iter().any(|it| it.is_kernel())).then(|| tests.collect())
}
