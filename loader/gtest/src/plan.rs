//! Which tests run, and in what order.

use std::time::{SystemTime, UNIX_EPOCH};

use crate::catalog::{Catalog, Suite, Test};
use crate::filter;
use crate::flags::Flags;

const MAX_SEED: u32 = 99_999;

#[derive(Clone, Copy)]
pub struct PlannedTest<'a> {
    pub test: &'a Test,
    /// Its index in its suite in the catalog.
    pub index: usize,
    pub is_disabled: bool,
    pub matches_filter: bool,
    pub is_in_shard: bool,
    /// It matches the filter, and belongs to this shard.
    pub is_reported: bool,
    pub runs: bool,
}

#[derive(Clone)]
pub struct PlannedSuite<'a> {
    pub suite: &'a Suite,
    pub index: usize,
    pub tests: Vec<PlannedTest<'a>>,
}

impl PlannedSuite<'_> {
    pub fn count(&self, wanted: impl Fn(&PlannedTest) -> bool) -> usize {
        self.tests.iter().filter(|test| wanted(test)).count()
    }

    pub fn running(&self) -> usize {
        self.count(|test| test.runs)
    }

    pub fn disabled(&self) -> usize {
        self.count(|test| test.is_reported && test.is_disabled)
    }
}

#[derive(Clone)]
pub struct Plan<'a> {
    pub suites: Vec<PlannedSuite<'a>>,
    pub shuffle_seed: Option<u32>,
}

impl<'a> Plan<'a> {
    pub fn new(catalog: &'a Catalog, flags: &Flags) -> Self {
        let is_disabled = |name: &str| name.split('/').any(|part| part.starts_with("DISABLED_"));
        let mut runnable_so_far = 0;
        let mut plan_test = |suite: &Suite, index, test: &'a Test| {
            let is_disabled = is_disabled(&suite.name) || is_disabled(&test.name);
            let matches_filter =
                filter::accepts(&flags.filter, &format!("{}.{}", suite.name, test.name));
            let is_runnable = matches_filter && (!is_disabled || flags.also_run_disabled_tests);
            let shard = flags.shard;
            let in_shard = shard.is_none_or(|shard| runnable_so_far % shard.total == shard.index);
            runnable_so_far += usize::from(is_runnable);
            PlannedTest {
                test,
                index,
                is_disabled,
                matches_filter,
                is_in_shard: in_shard,
                is_reported: matches_filter && in_shard,
                runs: is_runnable && in_shard,
            }
        };
        let suites = catalog.suites.iter().enumerate().map(|(index, suite)| {
            let tests = suite.tests.iter().enumerate();
            PlannedSuite {
                suite,
                index,
                tests: tests.map(|(at, test)| plan_test(suite, at, test)).collect(),
            }
        });
        Self {
            suites: suites.collect(),
            shuffle_seed: flags.shuffle.then(|| first_seed(flags.random_seed)),
        }
    }

    pub fn sum(&self, count: impl Fn(&PlannedSuite<'a>) -> usize) -> usize {
        self.suites.iter().map(count).sum()
    }

    /// The order of one iteration. A seed gives the order that it gives in GoogleTest, so that a
    /// failure which depends on the order can be compared with the host.
    pub fn for_iteration(&self, iteration: u64) -> Self {
        let mut plan = self.clone();
        if let Some(seed) = &mut plan.shuffle_seed {
            *seed = ((u64::from(*seed - 1) + iteration) % u64::from(MAX_SEED)) as u32 + 1;
            let (mut state, mut suites_state) = (*seed, *seed);
            // The suites draw their numbers first, and then their tests in the catalog's order.
            let deaths = plan.sum(|it| usize::from(it.suite.is_for_death_tests()));
            shuffle_suites(&mut vec![(); plan.suites.len()], deaths, &mut state);
            for suite in &mut plan.suites {
                shuffle(&mut suite.tests, &mut state);
            }
            shuffle_suites(&mut plan.suites, deaths, &mut suites_state);
        }
        plan
    }
}

fn first_seed(flag: i32) -> u32 {
    let now = SystemTime::now().duration_since(UNIX_EPOCH);
    let raw = match flag {
        0 => now.unwrap_or_default().as_millis() as u32,
        _ => flag as u32,
    };
    raw.wrapping_sub(1) % MAX_SEED + 1
}

/// The suites of death tests stay first.
fn shuffle_suites<T>(suites: &mut [T], deaths: usize, state: &mut u32) {
    shuffle(&mut suites[..deaths], state);
    shuffle(&mut suites[deaths..], state);
}

/// Fisher and Yates's shuffle, on the generator of C's sample `rand`.
fn shuffle<T>(items: &mut [T], state: &mut u32) {
    for last in (1..items.len()).rev() {
        *state = state.wrapping_mul(1_103_515_245).wrapping_add(12_345) % (1 << 31);
        items.swap(last, *state as usize % (last + 1));
    }
}
