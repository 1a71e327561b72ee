//! Writes a failure's message as GoogleTest does, and adds which threads had it.

use std::fmt::Write;

use gpuc_proto::testing::{Fate, Kind};

use crate::log::{Finding, Item, Log};
use crate::outcome::{Entry, Outcome, Severity};

/// `threads` is the size of the grid.
pub fn outcome(log: &Log, threads: u64) -> Outcome {
    let entries = log.findings.iter().map(|finding| entry(finding, threads));
    Outcome {
        entries: entries.collect(),
        properties: log.properties.clone(),
        is_partly_skipped: (1..threads).contains(&log.count_threads(&[Kind::Skip])),
    }
}

fn entry(finding: &Finding, threads: u64) -> Entry {
    let mut entry = entry_of_one(&finding.samples[0]);
    if !entry.text.is_empty() {
        entry.text.push('\n');
    }
    entry.text += &thread_list(finding, threads);
    entry
}

/// It does not name the thread.
pub fn entry_of_one(item: &Item) -> Entry {
    let mut paragraphs = vec![statement(item), item.note()];
    if !item.traces.is_empty() {
        paragraphs.push("Google Test trace:".into());
        paragraphs.extend_from_slice(&item.traces);
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    Entry {
        severity: match item.kind {
            Kind::Success => Severity::Success,
            Kind::Skip => Severity::Skip,
            Kind::FatalFailure => Severity::Fatal,
            _ => Severity::Failure,
        },
        location: item.location(),
        text: paragraphs.join("\n"),
    }
}

/// The heading's first part names the check, and the others are its expressions.
fn statement(item: &Item) -> String {
    let [a, b, c] = [1, 2, 3].map(|index| item.part(index));
    let [x, y, z, w] = [0, 1, 2, 3].map(|index| item.operand(index));
    match item.part(0) {
        "==" => equality(item),
        "STRCASEEQ" => equality(item) + "\nIgnoring case",
        sign @ ("!=" | "<" | "<=" | ">" | ">=") => {
            format!("Expected: ({a}) {sign} ({b}), actual: {x} vs {y}")
        }
        "STRCASENE" => format!("Expected: ({a}) != ({b}) (ignoring case), actual: {x} vs {y}"),
        expected @ ("true" | "false") => {
            let actual = expected == "false";
            let reason = if x.is_empty() { x } else { format!(" ({x})") };
            format!("Value of: {a}\n  Actual: {actual}{reason}\nExpected: {expected}")
        }
        "NEAR" => format!(
            "The difference between {a} and {b} is {w}, which exceeds {c}, where\n\
             {a} evaluates to {x},\n{b} evaluates to {y}, and\n{c} evaluates to {z}."
        ),
        "ULP" => format!(
            "The distance between {a} and {b} is {w} ulp, which exceeds {c}, where\n\
             {a} evaluates to {x},\n{b} evaluates to {y}, and\n{c} evaluates to {z}."
        ),
        "PRED" => {
            let arguments = item.heading.get(2..).unwrap_or_default();
            let mut text = format!("{a}({}) evaluates to false, where", arguments.join(", "));
            for (index, argument) in arguments.iter().enumerate() {
                let _ = write!(text, "\n{argument} evaluates to {}", item.operand(index));
            }
            text
        }
        "NO_FATAL_FAILURE" => format!(
            "Expected: {a} doesn't generate new fatal failures in the current thread.\n  \
             Actual: it does."
        ),
        "PRED_FORMAT" => x,
        "DEATH" => format!("Death test: {a}\n    Result: {}", death(item)),
        words => words.to_owned(),
    }
}

/// The numbers are a fate and a status. The operands are the child's stderr, and what it should have been.
fn death(item: &Item) -> String {
    let (status, [output, wanted]) = (item.number(1), [0, 1].map(|index| item.operand(index)));
    let shown = format!("\n{output}").replace('\n', "\n[  DEATH   ] ");
    let ending = match status & 0x7f {
        0 => format!("Exited with exit status {}", status >> 8),
        signal => format!("Terminated by signal {signal}"),
    };
    match Fate::from_repr(item.number(0) as u8) {
        Some(Fate::Lived) => format!("failed to die.\n Error msg:{shown}"),
        Some(Fate::Returned) => format!("illegal return in test statement.\n Error msg:{shown}"),
        Some(Fate::Died) if wanted.is_empty() => format!(
            "died but not with expected exit code:\n            {ending}\nActual msg:{shown}"
        ),
        Some(Fate::Died) => {
            format!("died but not with expected error.\n  Expected: {wanted}\nActual msg:{shown}")
        }
        _ => format!("not known, because {output}"),
    }
}

fn equality(item: &Item) -> String {
    let mut text = "Expected equality of these values:".to_owned();
    for index in 0..2 {
        let (expression, value) = (item.part(index + 1), item.operand(index));
        let _ = write!(text, "\n  {expression}");
        if value != expression {
            let _ = write!(text, "\n    Which is: {value}");
        }
    }
    text
}

fn thread_list(finding: &Finding, threads: u64) -> String {
    let count = finding.threads.len();
    let times = match finding.times {
        times if times > count as u64 => format!(", {times} times in all"),
        _ => String::new(),
    };
    if let [only] = &finding.samples[..] {
        return format!("On {}{times}", only.thread);
    }
    let mut text = format!("On {count} of {threads} threads{times}:");
    for sample in &finding.samples {
        let _ = write!(text, "\n  {}", sample.thread);
        let mut values = values(sample);
        // As for gMock's messages, which stand in full above.
        values.retain(|value| !value.contains('\n') || *value != statement(&finding.samples[0]));
        if !values.is_empty() {
            let _ = write!(text, ": {}", values.join(", "));
        }
    }
    if count > finding.samples.len() {
        let _ = write!(text, "\n  and {} more", count - finding.samples.len());
    }
    text
}

/// What can differ from thread to thread.
fn values(item: &Item) -> Vec<String> {
    let first = if item.part(0) == "PRED" { 2 } else { 1 };
    let is_reason = matches!(item.part(0), "true" | "false" | "PRED_FORMAT");
    let count = match item.part(0) {
        "DEATH" => 0,
        _ => item.operand_count(),
    };
    let expressions = item.heading.iter().skip(first).take(count);
    let mut values = Vec::new();
    for (index, expression) in expressions.enumerate() {
        match item.operand(index) {
            reason if is_reason => values.push(reason),
            // A literal is the same everywhere.
            value if value == *expression || expression.starts_with(char::is_numeric) => {}
            value => values.push(format!("{expression} = {value}")),
        }
    }
    values.push(item.note());
    values.retain(|value| !value.is_empty());
    values
}
