//! What the runner adds to GoogleTest, and what it does with bad input.

use std::sync::LazyLock;

use serde_json::Value;

use super::{assert_has, built, run};
use crate::tools::Folder;

fn json(folder: &Folder, name: &str) -> Value {
    serde_json::from_str(&folder.read(name)).unwrap()
}

/// Shared, because building is what costs. Each test writes files of its own names.
static ASSORTED: LazyLock<Folder> = LazyLock::new(|| {
    built(
        r#"int *volatile nowhere;
__attribute__((noinline)) void store() { *nowhere = 1; }
TEST(Crash, Faults) { store(); puts("unreached"); }
TEST(Crash, Hangs) { static volatile int ready; while (!ready) {} }
TEST(Crash, WhileDescribingAFailure) { ADD_FAILURE() << "so far" << *nowhere; }

TEST(Bytes, OfEveryValue) {
  char bytes[256] = {};
  for (int byte = 1; byte < 256; byte++) bytes[byte - 1] = byte;
  RecordProperty(bytes, bytes);
  FAIL() << '\0' << bytes << "\xef\xbf\xbf]]></failure>&end";
}

TEST_GRID(Race, LosesAnUpdate, 1, 2);
static volatile int sum;
TEST(Race, LosesAnUpdate) {
  if (__gpu_thread_id_x() == 0) sum = 5;
  EXPECT_EQ(sum, 5);
  __gpu_sync_threads();
  sum = 0;
}

volatile int rounds = 1000;
TEST(Calls, None) {}
TEST(Calls, Passing) {
  for (int i = 0; i < rounds; i++) {
    EXPECT_LT(i, rounds) << i;
    ASSERT_STREQ("a", "a");
    SUCCEED();
  }
}

struct Unused : testing::TestWithParam<int> {};
TEST_P(Unused, NeverRuns) {}
struct Allowed : testing::TestWithParam<int> {};
TEST_P(Allowed, NeverRuns) {}
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Allowed);
"#,
    )
});

#[test]
fn a_fault_and_a_hang_give_their_lines_and_calls() {
    let (status, output) = run(&ASSORTED, "gpu-loader a.elf --gtest_filter=Crash.*");
    assert_eq!(status, 1);
    let places = ["at store() (", "a.cpp:4:", "a.cpp:5:", "a.cpp:6:"];
    assert_has(&output, &places);
    assert_has(&output, &["Failed\nso far", "3 FAILED TESTS"]);
    assert!(!output.contains("unreached"));
}

#[test]
fn reports_stay_well_formed_and_name_the_device() {
    for format in ["xml", "json"] {
        let flags = format!("--gtest_filter=Bytes.* --gtest_output={format}:bytes/");
        let line = format!("gpu-loader --schedule lockstep --seed 9 a.elf {flags}");
        let (_, output) = run(&ASSORTED, &line);
        assert_has(
            &output,
            &["backend: sim", "warp size: 32", "lockstep, seed: 9"],
        );
    }
    let (text, report) = (
        ASSORTED.read("bytes/a.xml"),
        json(&ASSORTED, "bytes/a.json"),
    );
    let document = roxmltree::Document::parse(&text).unwrap();
    let facts = [
        ("backend", "sim"),
        ("chip", "simulated sm_70"),
        ("warp_size", "32"),
        ("schedule", "lockstep"),
        ("seed", "9"),
    ];
    for (key, value) in facts {
        assert_eq!(document.root_element().attribute(key), Some(value));
        assert_eq!(report[key], value);
    }
    let failure = document.descendants().find(|it| it.has_tag_name("failure"));
    let in_json = &report["testsuites"][0]["testsuite"][0]["failures"][0]["failure"];
    let failure = failure.unwrap();
    for message in [
        failure.text(),
        failure.attribute("message"),
        in_json.as_str(),
    ] {
        assert_has(message.unwrap(), &["!\"#$%&'()", "]]></failure>&end"]);
    }
}

#[test]
fn repeating_under_the_random_schedule_finds_a_race_and_its_seed() {
    let race = "a.elf --gtest_filter=Race.* --gtest_output=json:race.json";
    assert_eq!(
        run(&ASSORTED, &format!("gpu-loader {race} --gtest_repeat=20")).0,
        0
    );
    let random = "gpu-loader --schedule random";
    let (status, output) = run(&ASSORTED, &format!("{random} {race} --gtest_repeat=200"));
    assert_eq!(status, 1);
    assert_has(&output, &["[       OK ] Race", "of 200 iterations failed"]);

    let report = json(&ASSORTED, "race.json");
    assert_eq!(report["failures"], 1);
    let seed = report["seed"].as_str().unwrap();
    assert_eq!(
        run(&ASSORTED, &format!("{random} --seed {seed} {race}")).0,
        1
    );
}

#[test]
fn a_passing_check_makes_no_host_call() {
    // Each record takes its tickets with one atomic.
    let [none, passing] = ["None", "Passing"].map(|name| {
        ASSORTED.succeed(&format!(
            "gpu-loader --stats calls.json a.elf --gtest_filter=Calls.{name}"
        ));
        json(&ASSORTED, "calls.json")
    });
    assert!(none["device_atomics"].as_u64() > Some(0));
    assert_eq!(passing["device_atomics"], none["device_atomics"]);
    assert!(passing["warp_instructions"].as_u64() > none["warp_instructions"].as_u64());
}

#[test]
fn a_pattern_without_parameters_fails_unless_that_is_allowed() {
    let (_, output) = run(&ASSORTED, "gpu-loader a.elf --gtest_filter=GoogleTest*");
    assert_has(&output, &["TestSuite<Unused>", " 1 FAILED TEST\n"]);
}

#[test]
fn parameters_and_environments_are_not_leaked() {
    let folder = built(
        "struct P : testing::TestWithParam<int> {};
         TEST_P(P, Passes) { SCOPED_TRACE(GetParam()); }
         INSTANTIATE_TEST_SUITE_P(, P, testing::Range(0, 3));
         struct E : testing::Environment { ~E() { puts(\"deleted\"); } };
         auto *environment = testing::AddGlobalTestEnvironment(new E);",
    );
    let output = folder
        .command("gpu-loader --heap-check a.elf")
        .output()
        .unwrap();
    assert_eq!(crate::tools::stderr(&output), "");
    assert!(output.stdout.ends_with(b"[  PASSED  ] 3 tests.\ndeleted\n"));
}

#[test]
fn bad_flags_are_errors_that_name_themselves() {
    let flags = [
        ("--gtest_filtr=A", "no such flag"),
        ("--gtest-filter=A", "--gtest_filter"),
        ("--gtest_filter", "needs a value"),
        ("--gtest_repeat=many", "\"many\""),
        ("--gtest_color=green", "yes, no or auto"),
        ("--gtest_output=html:a", "xml:FILE"),
        ("--gtest_output=xml:a.elf", "overwrite the image"),
        ("--gtest_output=xml:a.cpp/report", "cannot write"),
        ("--gtest_flagfile=missing", "cannot read missing"),
    ];
    for (flag, words) in flags {
        ASSORTED.fail(&format!("gpu-loader a.elf {flag}"), 125, &[words]);
    }
    for variables in [
        "GTEST_REPEAT=x",
        "GTEST_SHARD_INDEX=1",
        "GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=2",
    ] {
        let name = variables.split('=').next().unwrap();
        ASSORTED.fail(&format!("env {variables} gpu-loader a.elf"), 125, &[name]);
    }
}

#[test]
fn a_grid_or_a_check_that_cannot_apply_is_an_error() {
    let mistakes = [
        ("TEST_AFTER(A, Misspelt) {}", "a.c:3: this names A.Misspelt"),
        ("TEST_GRID(A, B, 1, 1025);", "a.c:3: no GPU runs"),
    ];
    for (mistake, words) in mistakes {
        let folder = Folder::built(&format!(
            "#include <gpuc/test.h>\nTEST(A, B) {{}}\n{mistake}"
        ));
        folder.fail("gpu-loader a.elf", 125, &[words]);
    }
}

#[test]
fn the_image_is_loaded_once_and_again_only_after_a_crash() {
    let mut source = r#"#include <gpuc/test.h>
#include <stdio.h>
__attribute__((constructor)) static void loaded(void) { puts("loaded"); }
"#
    .to_owned();
    for number in 0..100 {
        let body = match number {
            50 => "__builtin_trap();",
            20 => "FAIL();",
            _ => "",
        };
        source += &format!("TEST(Many, Number{number}) {{ {body} }}\n");
    }
    let (_, output) = run(&Folder::built(&source), "gpu-loader a.elf");
    assert_eq!(output.matches("loaded\n").count(), 2);
    assert_has(&output, &["[  PASSED  ] 98 tests."]);
}
