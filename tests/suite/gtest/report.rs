//! Reads reports with parsers that are not the ones which wrote them.

use std::collections::BTreeMap;

use serde_json::Value;

/// What differs between any two runs, or between a GPU and the host.
const VARYING: &[&str] = &[
    "time",
    "timestamp",
    "message",
    "failure",
    "backend",
    "chip",
    "warp_size",
    "schedule",
    "seed",
];

/// A line for each element, with its depth and its attributes.
pub fn xml_outline(text: &str) -> String {
    let document = roxmltree::Document::parse(text).unwrap();
    let elements = document.descendants().filter(roxmltree::Node::is_element);
    let lines = elements.map(|element| {
        let attributes = element.attributes().map(|it| (it.name(), it.value()));
        let attributes: BTreeMap<_, _> = attributes.filter(|it| !VARYING.contains(&it.0)).collect();
        let (depth, name) = (element.ancestors().count(), element.tag_name().name());
        format!("{depth} {name} {attributes:?}\n")
    });
    lines.collect()
}

pub fn json_outline(text: &str) -> String {
    fn prune(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(prune),
            Value::Object(map) => {
                map.retain(|key, _| !VARYING.contains(&key.as_str()));
                map.values_mut().for_each(prune);
            }
            _ => {}
        }
    }
    let mut value = serde_json::from_str(text).unwrap();
    prune(&mut value);
    format!("{value:#}")
}
