//! The two forms of `<gtest/gtest.h>`.

use crate::tools::{Folder, stderr};

const ONE_TEST: &str = "#include <gtest/gtest.h>
    volatile int one = 1;
    TEST(A, B) { EXPECT_EQ(one, 1) << one; SUCCEED(); }";

#[test]
fn a_file_that_needs_only_the_short_form_reads_no_more_and_gets_the_same_code() {
    let whole = format!("{ONE_TEST}\nusing Unused = std::map<int, testing::UnitTest *>;");
    let [short, whole] = [ONE_TEST, &whole].map(|source| {
        let folder = Folder::with(&[("a.cpp", source)]);
        folder.succeed("gpuc-c++ -MD -c a.cpp");
        let ptx = folder.succeed("gpuc-c++ --emit=ptx a.o -o -");
        let instructions = ptx.lines().filter(|line| line.ends_with(';')).count();
        (folder.read("a.d").contains("/sstream"), instructions)
    });
    assert_eq!([short.0, whole.0], [false, true]);
    assert_eq!(short.1, whole.1);
}

#[test]
fn each_warning_and_error_is_shown_once() {
    for name in ["a.cpp", "a.cu"] {
        for (line, succeeds) in [
            ("", true),
            ("std::vector<int> numbers;", true),
            ("int number = missing;", false),
        ] {
            let source = format!("#warning first\n#include <gtest/gtest.h>\n{line}\n");
            let folder = Folder::with(&[(name, &source)]);
            let output = (folder.command(&format!("gpuc-c++ -fsyntax-only {name}"))).output();
            let output = output.unwrap();
            let messages = stderr(&output);
            assert_eq!(output.status.success(), succeeds, "{messages}");
            let counts = ["warning: first", "error: "].map(|it| messages.matches(it).count());
            assert_eq!(counts, [1, usize::from(!succeeds)], "{messages}");
        }
    }
}
