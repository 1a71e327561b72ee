//! A report in GoogleTest's dialect of JUnit's XML.

use std::io::Result;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesStart, BytesText, Event};

use super::tree::{Node, Value};
use crate::outcome::Severity;

pub fn write(root: &Node) -> Result<Vec<u8>> {
    let mut writer = Writer::new_with_indent(Vec::new(), b' ', 2);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    element(&mut writer, root, &["testsuites", "testsuite", "testcase"])?;
    Ok(writer.into_inner())
}

/// `names` are those of this level and of the levels below it.
fn element(writer: &mut Writer<Vec<u8>>, node: &Node, names: &[&str]) -> Result<()> {
    let mut start = BytesStart::new(names[0]);
    for (key, value) in &node.attributes {
        let text = match value {
            Value::Text(text) => legal(text),
            Value::Word(word) => word.to_string(),
            Value::Count(count) => count.to_string(),
            Value::Time(time) => format!("{:.3}", time.as_secs_f64()),
        };
        start.push_attribute((*key, text.as_str()));
    }
    let outcome = &node.outcome;
    if node.children.is_empty() && outcome.entries.is_empty() && outcome.properties.is_empty() {
        return writer.write_event(Event::Empty(start));
    }

    writer.write_event(Event::Start(start.borrow()))?;
    for entry in &outcome.entries {
        let text = legal(&format!("{}\n{}", entry.location, entry.text));
        let element = match entry.severity {
            Severity::Skip => writer.create_element("skipped"),
            _ => writer
                .create_element("failure")
                .with_attribute(("type", "")),
        };
        element
            .with_attribute(("message", text.as_str()))
            .write_text_content(BytesText::new(&text))?;
    }
    if !outcome.properties.is_empty() {
        writer
            .create_element("properties")
            .write_inner_content(|writer| {
                for (name, value) in &outcome.properties {
                    let attributes = [("name", &*legal(name)), ("value", &*legal(value))];
                    writer
                        .create_element("property")
                        .with_attributes(attributes)
                        .write_empty()?;
                }
                Ok(())
            })?;
    }
    for child in &node.children {
        element(writer, child, &names[1..])?;
    }
    writer.write_event(Event::End(start.to_end()))
}

/// XML cannot hold these characters, even escaped.
fn legal(text: &str) -> String {
    let is_illegal = |character| match character {
        '\t' | '\n' | '\r' => false,
        _ => matches!(character, '\0'..' ' | '\u{fffe}' | '\u{ffff}'),
    };
    text.replace(is_illegal, "\u{fffd}")
}
