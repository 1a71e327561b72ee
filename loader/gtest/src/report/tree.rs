//! What a report holds, under GoogleTest's names.

use std::time::Duration;

use crate::catalog::{Suite, Test};
use crate::outcome::{Outcome, RunResult, SuiteResult, TestResult, Timing};
use crate::plan::{Plan, PlannedSuite};

pub enum Value {
    Text(String),
    /// Lower case in XML, and upper case in JSON.
    Word(&'static str),
    Count(usize),
    Time(Duration),
}

/// The whole run, a suite or a test.
#[derive(Default)]
pub struct Node {
    pub attributes: Vec<(&'static str, Value)>,
    pub outcome: Outcome,
    pub children: Vec<Node>,
}

impl Node {
    fn named(name: &str) -> Self {
        Self::default().text("name", name)
    }

    fn with(mut self, key: &'static str, value: Value) -> Self {
        self.attributes.push((key, value));
        self
    }

    fn text(self, key: &'static str, text: &str) -> Self {
        self.with(key, Value::Text(text.to_owned()))
    }

    fn count(self, key: &'static str, count: usize) -> Self {
        self.with(key, Value::Count(count))
    }

    fn timing(self, timing: Timing) -> Self {
        let start = humantime::format_rfc3339_millis(timing.start).to_string();
        self.with("time", Value::Time(timing.length))
            .text("timestamp", &start)
    }

    fn ran(self, status: &'static str, result: &'static str, timing: Timing, class: &str) -> Self {
        let node = self
            .with("status", Value::Word(status))
            .with("result", Value::Word(result));
        node.timing(timing).text("classname", class)
    }
}

pub fn of_list(plan: &Plan) -> Node {
    let matching = |suite: &PlannedSuite| suite.count(|test| test.matches_filter);
    let mut root = Node::named("AllTests").count("tests", plan.sum(|suite| suite.tests.len()));
    for planned in &plan.suites {
        let mut node = Node::named(&planned.suite.name).count("tests", matching(planned));
        let tests = planned.tests.iter().filter(|test| test.matches_filter);
        node.children = tests.map(|it| identity(planned.suite, it.test)).collect();
        root.children.push(node);
    }
    root
}

pub fn of_run(result: &RunResult) -> Node {
    let mut root = Node::named("AllTests")
        .count(
            "tests",
            result.suites.iter().map(|suite| suite.tests.len()).sum(),
        )
        .count("failures", result.count(Outcome::failed))
        .count("disabled", result.plan.sum(PlannedSuite::disabled))
        .count("errors", 0)
        .timing(result.timing);
    if let Some(seed) = result.plan.shuffle_seed {
        root = root.count("random_seed", seed as usize);
    }
    for (key, value) in &result.device {
        root = root.text(key, value);
    }
    root.outcome.properties = result.outcome.properties.clone();
    let suites = result.suites.iter().filter(|suite| !suite.tests.is_empty());
    root.children = suites.map(of_suite).collect();
    if result.outcome.failed() {
        let counts = [1, 1, 0, 0];
        let mut suite = suite_head("NonTestSuiteFailure", counts, result.timing);
        suite
            .children
            .push(outside_tests(&result.outcome, result.timing));
        root.children.push(suite);
    }
    root
}

fn suite_head(
    name: &str,
    [tests, failures, disabled, skipped]: [usize; 4],
    timing: Timing,
) -> Node {
    Node::named(name)
        .count("tests", tests)
        .count("failures", failures)
        .count("disabled", disabled)
        .count("skipped", skipped)
        .count("errors", 0)
        .timing(timing)
}

fn of_suite(result: &SuiteResult) -> Node {
    let suite = result.planned.suite;
    let counts = [
        result.tests.len(),
        result.count(Outcome::failed),
        result.planned.disabled(),
        result.count(Outcome::skipped),
    ];
    let mut node = suite_head(&suite.name, counts, result.timing);
    node.outcome.properties = result.outcome.properties.clone();
    node.children = result.tests.iter().map(|it| of_test(suite, it)).collect();
    if result.outcome.failed() {
        node.children
            .push(outside_tests(&result.outcome, result.timing));
    }
    node
}

fn identity(suite: &Suite, test: &Test) -> Node {
    let mut node = Node::named(&test.name);
    for (key, value) in [
        ("value_param", &test.value_param),
        ("type_param", &suite.type_param),
    ] {
        if let Some(value) = value {
            node = node.text(key, value);
        }
    }
    node.text("file", &test.file)
        .count("line", test.line as usize)
}

fn of_test(suite: &Suite, result: &TestResult) -> Node {
    let (status, word) = match result.planned.runs {
        false => ("notrun", "suppressed"),
        true if result.outcome.skipped() => ("run", "skipped"),
        true => ("run", "completed"),
    };
    Node {
        outcome: result.outcome.clone(),
        ..identity(suite, result.planned.test).ran(status, word, result.timing, &suite.name)
    }
}

/// A failure in a set-up or a tear-down is shown as a test with no name.
fn outside_tests(outcome: &Outcome, timing: Timing) -> Node {
    let mut node = Node::named("").ran("run", "completed", timing, "");
    node.outcome.entries = outcome.entries.clone();
    node
}
