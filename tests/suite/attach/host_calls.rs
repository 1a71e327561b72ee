//! The examples of host calls, built as their comments say.

use super::stand_in::{self, Ran};
use crate::tools::Folder;

#[test]
fn the_c_and_the_async_rust_example_serve_the_same_kernel() {
    let example = gpuc_tests::workspace().join("examples/host_calls");
    let (folder, example) = (Folder::with(&[]), example.display());
    folder.succeed(&format!(
        "gpuc-cc -Wall -Wextra -Werror --emit=ptx '{example}/kernel.c' -o kernel.ptx"
    ));
    folder.succeed(&format!("cc '{example}/main.c' {}", stand_in::flags()));
    for program in ["./a.out", env!("CARGO_BIN_EXE_host-calls-example")] {
        let mut command = stand_in::command(&folder, &format!("'{program}' kernel.ptx"));
        let output = Ran::of(&mut command).expect(0, &[]);
        let mut lines: Vec<_> = output.lines().collect();
        assert_eq!(lines.pop(), Some("15 letters in all"));
        lines.sort_unstable();
        let expected = [
            "thread 0: ONE has 3 letters",
            "thread 1: TWO has 3 letters",
            "thread 2: THREE has 5 letters",
            "thread 3: FOUR has 4 letters",
        ];
        assert_eq!(lines, expected);
    }
}
