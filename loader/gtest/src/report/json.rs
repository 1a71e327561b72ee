//! A report in GoogleTest's JSON.

use serde_json::{Map, json};

use super::tree::{Node, Value};
use crate::outcome::Severity;

pub fn write(root: &Node) -> serde_json::Result<Vec<u8>> {
    serde_json::to_vec_pretty(&object(root, &["testsuites", "testsuite"]))
}

/// `lists` are the keys of this level's children, and of theirs.
fn object(node: &Node, lists: &[&str]) -> serde_json::Value {
    let mut map = Map::new();
    // First, so that a user's key cannot replace one of the report's own.
    for (key, value) in &node.outcome.properties {
        map.insert(key.clone(), json!(value));
    }
    // In JSON, `skipped` lists a test's messages, and a suite has no such count.
    for (key, value) in node.attributes.iter().filter(|(key, _)| *key != "skipped") {
        let value = match value {
            Value::Text(text) => json!(text),
            Value::Word(word) => json!(word.to_uppercase()),
            Value::Count(count) => json!(count),
            Value::Time(time) => json!(format!("{:.3}s", time.as_secs_f64())),
        };
        map.insert(key.to_string(), value);
    }

    let (mut failures, mut skips) = (Vec::new(), Vec::new());
    for entry in &node.outcome.entries {
        let text = format!("{}\n{}", entry.location, entry.text);
        match entry.severity {
            Severity::Skip => skips.push(json!({ "message": text })),
            _ => failures.push(json!({ "failure": text, "type": "" })),
        }
    }
    for (key, entries) in [("failures", failures), ("skipped", skips)] {
        if !entries.is_empty() {
            map.insert(key.into(), entries.into());
        }
    }
    if let [key, below @ ..] = lists {
        let children = node.children.iter().map(|child| object(child, below));
        map.insert(key.to_string(), children.collect());
    }
    map.into()
}
