//! Generates `<gpuc/test_numbers.h>`.

use std::fmt::Debug;
use std::fs;
use std::mem::offset_of;

use gpuc_test_abi::{
    ANSWER_CALL, Event, Fate, Field, Format, Kind, Question, Text, Trace, Update, separator,
};
use heck::ToShoutySnakeCase;

fn c_enum<T: Debug>(name: &str, from_repr: fn(u8) -> Option<T>) -> String {
    let constants = (0..=u8::MAX).filter_map(|number| {
        let name = format!("{:?}", from_repr(number)?).to_shouty_snake_case();
        Some(format!("__GPUC_{name} = {number}"))
    });
    let constants = Vec::from_iter(constants).join(",\n  ");
    format!("enum __gpuc_test_{name} {{\n  {constants}\n}};\n")
}

fn size_of_field<S, F>(_: fn(&S) -> &F) -> usize {
    size_of::<F>()
}

/// The conditions under which a C struct has the layout of a Rust one.
macro_rules! c_layout {
    ($tag:literal, $type:ident, $($field:ident),*) => {
        vec![
            format!("  sizeof(struct {}) == {}", $tag, size_of::<$type>()),
            $(format!(
                "  __GPUC_TEST_HAS_FIELD(struct {}, {}, {}, {})",
                $tag, stringify!($field), offset_of!($type, $field), size_of_field(|it: &$type| &it.$field)
            )),*
        ]
    };
}

#[test]
fn the_header_is_up_to_date() {
    let text = c_layout!("__gpuc_test_text", Text, data, size, capacity);
    let trace = c_layout!("__gpuc_test_trace", Trace, outer, file, line, note);
    let layouts = [text, trace].concat().join(" && \\\n");
    let separator = separator!().as_bytes()[0];
    let guard = "#ifndef _GPUC_TEST_NUMBERS_H\n#define _GPUC_TEST_NUMBERS_H\n";
    let parts = [
        format!("/* Generated from rpc-proto/test_abi, which describes each item. */\n{guard}"),
        format!("#define __GPUC_AND \"\\{separator:03o}\"\n"),
        format!("#define __GPUC_ANSWER_CALL {ANSWER_CALL:#x}u\n"),
        c_enum("field", Field::from_repr),
        c_enum("kind", Kind::from_repr),
        c_enum("format", Format::from_repr),
        c_enum("question", Question::from_repr),
        c_enum("fate", Fate::from_repr),
        c_enum("update", Update::from_repr),
        c_enum("event", Event::from_repr),
        format!("#define __GPUC_TEST_LAYOUTS_MATCH \\\n{layouts}\n\n#endif\n"),
    ];
    let path = "../../device/include/gpuc/test_numbers.h";
    let header = parts.join("\n");
    if std::env::var_os("GPUC_UPDATE_HEADERS").is_some() {
        fs::write(path, &header).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == header,
        "{path} is out of date; run this test with GPUC_UPDATE_HEADERS=1"
    );
}
