//! Runs that must not be taken for a success, by their status, their reports or their text.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;
use std::sync::LazyLock;

use super::{assert_has, built, run};
use crate::tools::{Folder, stderr};

/// The variable `AT` names the place where it goes wrong.
static FAULTY: LazyLock<Folder> = LazyLock::new(|| {
    built(
        r#"#include <assert.h>
#include <unistd.h>
bool at(const char *place) { return getenv("AT") && !strcmp(getenv("AT"), place); }
__attribute__((constructor)) void construct() {
  if (at("constructor-exit")) exit(0);
  if (at("constructor-trap")) __builtin_trap();
}
struct Surroundings : testing::Environment {
  void SetUp() override {
    if (at("environment")) abort();
    ASSERT_FALSE(at("environment-assert"));
  }
};
struct Prepared : testing::Test {
  static void SetUpTestSuite() {
    if (at("suite")) exit(0);
    EXPECT_FALSE(at("suite-expect"));
    ASSERT_FALSE(at("suite-assert"));
  }
};
TEST_F(Prepared, Passes) {}

volatile int rounds;
TEST(Later, Hangs) {
  if (!at("second-iteration") || (rounds = rounds + 1) == 1) return;
  ADD_FAILURE() << "before the signal";
  fputs("ready\n", stderr), fflush(stderr);
  for (;;) sleep(1);
}
TEST_GRID(Others, Wait, 2, 1);
TEST(Others, Wait) {
  if (!at("assertion")) return;
  ASSERT_NE(__gpu_block_id_x(), 0u);
  for (;;) sleep(1);
}

#define CODES "<\x1b[2J\xc2\x9b\r\a>"
struct Loud { friend void PrintTo(Loud, std::ostream *out) { *out << CODES; } bool operator==(Loud) const { return false; } };
struct DISABLED_Text : testing::TestWithParam<Loud> {};
INSTANTIATE_TEST_SUITE_P(, DISABLED_Text, testing::Values(Loud()));
TEST_P(DISABLED_Text, Fails) {
  SCOPED_TRACE(CODES);
  EXPECT_EQ(Loud(), Loud()) << CODES;
  ADD_FAILURE_AT(CODES, 1);
  EXPECT_TRUE(testing::AssertionFailure() << CODES);
  GTEST_SKIP() << CODES;
}
#line 1 "file\033[2J"
TEST(DISABLED_Place, Asserts) { assert(rounds < 0); }
TEST(DISABLED_Place, Traps) { __builtin_trap(); }

int main(int argc, char **argv) {
  testing::InitGoogleTest(&argc, argv);
  testing::AddGlobalTestEnvironment(new Surroundings);
  if (at("main-return")) return 0;
  if (at("main-exit")) exit(0);
  assert(!at("main-assert"));
  if (at("twice") && RUN_ALL_TESTS()) return 1;
  return RUN_ALL_TESTS();
}"#,
    )
});

#[test]
fn a_run_that_ends_before_its_tests_fails_and_leaves_no_report() {
    let runs = [
        ("AT=constructor-exit gpu-loader a.elf", 1, "exit(0)"),
        ("AT=constructor-trap gpu-loader a.elf", 134, "trap"),
        ("AT=main-return gpu-loader a.elf", 1, "RUN_ALL_TESTS"),
        ("AT=main-exit gpu-loader a.elf", 1, "no test has run"),
        ("gpu-loader a.cpp", 125, "not an image"),
        ("gpu-loader missing.elf", 125, "missing.elf"),
        ("gpu-loader --thraeds 2 a.elf", 125, "--thraeds"),
        ("GPUC_HEAP=lots gpu-loader a.elf", 125, "GPUC_HEAP"),
        ("gpu-loader a.elf --gtest_filtr=A", 125, "no such flag"),
        ("gpu-loader a.elf --timeout 5", 125, "before the image"),
        ("gpu-loader a.elf ./a.elf", 125, "second image"),
    ];
    for (line, status, words) in runs {
        let line = line.replace("gpu-loader", "gpu-loader --stats old.json");
        for line in [
            format!("env {line} --gtest_output=xml:old.xml"),
            format!("env GTEST_OUTPUT=json:old.xml {line}"),
        ] {
            for name in ["old.xml", "old.json"] {
                fs::write(FAULTY.path(name), "earlier").unwrap();
            }
            FAULTY.fail(&line, status, &[words]);
            assert!(!FAULTY.path("old.xml").exists(), "{line}");
            let stats = fs::read_to_string(FAULTY.path("old.json")).unwrap_or_default();
            assert!(!stats.contains("earlier"), "{line}");
        }
    }
}

#[test]
fn files_that_are_not_this_runs_results_are_kept() {
    let folder = Folder::built("int main(void) {}");
    fs::write(folder.path("tests.xml"), "another image's").unwrap();
    folder.succeed("env GTEST_OUTPUT=xml:tests.xml gpu-loader a.elf");
    for line in [
        "--stats a.elf",
        "--stats a.elf argument",
        "--stats a.c",
        "--thraeds 2 a.elf --gtest_output=xml:a.elf",
    ] {
        folder.fail(&format!("gpu-loader {line}"), 125, &[]);
    }
    for name in ["tests.xml", "a.elf", "a.c"] {
        assert!(folder.path(name).metadata().unwrap().len() > 0);
    }
}

/// Sends SIGTERM once stderr has shown `cue`, and returns the rest of stderr.
fn terminate_after(line: &str, cue: &str) -> String {
    let mut command = FAULTY.command(line);
    command.stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let (mut errors, mut rest) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    assert!((&mut errors).lines().any(|it| it.unwrap().contains(cue)));
    FAULTY.succeed(&format!("sh -c 'kill {}'", child.id()));
    errors.read_to_string(&mut rest).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(143), "{rest}");
    rest
}

#[test]
fn a_signal_shows_the_failures_so_far_and_leaves_no_report_of_a_pass() {
    let flags = "--gtest_repeat=2 --gtest_output=xml:signal.xml";
    let line = format!("env AT=second-iteration gpu-loader a.elf {flags}");
    assert_has(&terminate_after(&line, "ready"), &["before the signal"]);
    assert!(!FAULTY.path("signal.xml").exists());
}

#[test]
fn a_fatal_failure_is_shown_while_other_threads_go_on() {
    let rest = terminate_after("env AT=assertion gpu-loader a.elf", "only --timeout ends");
    assert_eq!(rest.matches("actual: 0 vs 0").count(), 2, "{rest}");
}

#[test]
fn tests_whose_set_up_has_failed_fail_since_ctest_would_accept_a_skip() {
    let asserting = ["environment-assert", "suite-assert", "suite-expect"];
    for place in ["environment", "suite"].iter().chain(&asserting) {
        let (status, output) = run(&FAULTY, &format!("env AT={place} gpu-loader a.elf"));
        assert_eq!(status, 1);
        assert_has(&output, &["[  FAILED  ] Prepared.Passes"]);
        assert!(!output.contains("SKIPPED"), "{output}");
    }
}

#[test]
fn a_second_run_all_tests_is_refused() {
    FAULTY.succeed("gpu-loader a.elf");
    let line = "env AT=twice gpu-loader a.elf";
    FAULTY.fail(line, 125, &["RUN_ALL_TESTS() again"]);
}

#[test]
fn no_text_of_the_devices_controls_the_terminal() {
    let (codes, file) = (r"<\x1B[2J\x9B\x0D\x07>", r"file\x1B[2J");
    let runs = [
        (
            "gpu-loader a.elf --gtest_also_run_disabled_tests",
            [codes, file],
        ),
        ("gpu-loader a.elf --gtest_list_tests", [codes; 2]),
        ("env AT=main-assert gpu-loader a.elf", [file; 2]),
    ];
    for (line, escaped) in runs {
        let output = FAULTY.command(line).output().unwrap();
        let text = String::from_utf8(output.stdout.clone()).unwrap() + &stderr(&output);
        assert_has(&text, &escaped);
        let is_control = |it: char| it.is_control() && it != '\n';
        assert!(!text.contains(is_control), "{text:?}");
    }
}

#[test]
fn a_loaders_option_may_follow_only_an_image_that_reads_its_arguments() {
    let main = "int main(int argc, char **argv) { start(&argc, argv); return RUN_ALL_TESTS(); }";
    let programs = [
        ("-O0", "puts(argv[0]);", "", 125),
        ("-O0", "puts(argv[1]);", "", 0),
        ("-O2", "kept = argv;", "char **kept;", 0),
        (
            "-O2",
            "",
            "[[gnu::constructor]] void early(int, char **argv) { puts(argv[1]); }",
            0,
        ),
    ];
    for (level, statement, declaration, status) in programs {
        let folder = Folder::with(&[(
            "a.cpp",
            &format!(
                "#include <gtest/gtest.h>\nTEST(A, B) {{}}\n{declaration}
                void start(int *argc, char **argv) {{ testing::InitGoogleTest(argc, argv); {statement} }}
                {main}"
            ),
        )]);
        folder.succeed(&format!("gpuc-c++ {level} a.cpp"));
        let (actual, _) = run(&folder, "gpu-loader a.elf --seed 3");
        assert_eq!(actual, status, "{statement}{declaration}");
    }
}

#[test]
fn every_check_runs_when_several_files_name_one_test() {
    let with = |text| format!("#include <gpuc/test.h>\n{text}");
    let folder = Folder::with(&[
        (
            "a.c",
            &with("TEST(A, B) {}\nTEST_AFTER(A, B) { EXPECT_TRUE(!\"in a\"); }"),
        ),
        (
            "b.c",
            &with("TEST(A, B) {}\nTEST_AFTER(A, B) { EXPECT_TRUE(!\"in b\"); }"),
        ),
        (
            "c.c",
            &with("TEST_AFTER(A, B) { EXPECT_TRUE(!\"in c\"); }\nTEST_GRID(A, B, 1, 2);"),
        ),
        ("d.c", &with("TEST_GRID(A, B, 1, 3);")),
    ]);
    folder.succeed("gpuc-cc -c a.c b.c c.c d.c");
    folder.succeed("gpuc-cc a.o b.o c.o");
    let (_, output) = run(&folder, "gpu-loader a.elf");
    let counts = ["in a", "in b", "in c"].map(|it| output.matches(it).count());
    assert_eq!(counts, [1, 1, 2], "{output}");
    folder.succeed("gpuc-cc a.o c.o d.o");
    folder.fail("gpu-loader a.elf", 125, &["c.c:3 and d.c:2", "different"]);
}

#[test]
fn a_test_whose_suite_hooks_would_not_run_fails() {
    let folder = built(
        "TEST(A, Plain) {}
         struct A : testing::Test { static void TearDownTestSuite() { FAIL(); } };
         TEST_F(A, WithFixture) {}",
    );
    let (status, output) = run(&folder, "gpu-loader a.elf");
    assert_eq!(status, 1);
    assert_has(&output, &["one fixture", "[  FAILED  ] A.WithFixture"]);
}

#[test]
fn a_run_of_no_tests_fails_on_request() {
    let empty = "gpu-loader a.elf --gtest_filter=Nothing";
    FAULTY.succeed(&format!("{empty} --gtest_fail_if_no_test_linked"));
    let line = format!("env GTEST_FAIL_IF_NO_TEST_SELECTED=1 {empty}");
    FAULTY.fail(&line, 1, &["no test is selected"]);
    let folder = built("int main() { return RUN_ALL_TESTS(); }");
    let line = "gpu-loader a.elf --gtest_fail_if_no_test_linked";
    folder.fail(line, 1, &["has no tests"]);
}

#[test]
fn a_flag_file_holds_only_googletests_flags() {
    fs::write(FAULTY.path("flags"), "--gtest_brief\n\n--threads=64\n").unwrap();
    let line = "gpu-loader a.elf --gtest_flagfile=flags";
    FAULTY.fail(line, 125, &["\"--threads=64\" is not one"]);
}
