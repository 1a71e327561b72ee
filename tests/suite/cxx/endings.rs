//! What a `throw` says, for each kind of thing that can be thrown.

use super::CHIPS;
use crate::tools::Folder;

const SOURCE: &str = r#"#include <stdexcept>
#include <typeinfo>
struct Base { virtual ~Base() = default; };
struct Derived : Base {};
int main(int, char **words) try {
  Base base, *volatile some = &base, *volatile none = nullptr;
  switch (words[1][0]) {
    case '0': throw std::out_of_range("too far");
    case '1': throw "plain text";
    case '2': throw 42;
    case '3': throw;
    case '4': return !&dynamic_cast<Derived &>(*some);
    case '5': return *typeid(*none).name();
  }
} catch (...) { return 0; }"#;

#[test]
fn a_throw_ends_the_program_with_its_line_and_its_text() {
    let folder = Folder::with(&[("a.cpp", SOURCE)]);
    let chips = CHIPS.join(",");
    folder.succeed(&format!("gpuc-c++ -w -frtti --offload-arch={chips} a.cpp"));
    let messages = [
        "a.cpp:8: std::out_of_range was thrown, and a GPU cannot catch it: too far",
        "a.cpp:9: char const* was thrown, and a GPU cannot catch it: plain text",
        "a.cpp:10: int was thrown",
        "a.cpp:11: `throw;` has no exception",
        "a.cpp:12: std::bad_cast was thrown",
        "a.cpp:13: std::bad_typeid was thrown",
    ];
    for chip in CHIPS {
        for (case, message) in messages.into_iter().enumerate() {
            let run = format!("gpu-loader --backend sim --chip {chip} a.elf {case}");
            folder.fail(&run, 134, &[message]);
        }
    }
}

#[test]
fn a_throw_fails_its_test_and_the_next_one_runs() {
    let source = "#include <gtest/gtest.h>\n#include <stdexcept>\n\
        TEST(A, Throws) { throw std::logic_error(\"too soon\"); }\nTEST(A, Passes) {}";
    let folder = Folder::with(&[("a.cpp", source)]);
    folder.succeed("gpuc-c++ a.cpp");
    let run = folder.command("gpu-loader --backend sim a.elf").output();
    let run = run.unwrap();
    let output = String::from_utf8_lossy(&run.stdout);
    assert_eq!(run.status.code(), Some(1), "{output}");
    for text in [
        "a.cpp:3: std::logic_error was thrown",
        "too soon",
        "[       OK ] A.Passes",
    ] {
        assert!(output.contains(text), "{output}");
    }
}
