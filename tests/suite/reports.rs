//! The call stacks in the simulator's reports, from source to text.

use std::fs;
use std::sync::atomic::AtomicBool;

use crate::gtest::{assert_has, run};
use crate::tools::{Folder, stderr};

const FAULTS: &str = "#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int table[4];
static void put(int *to, int index) { to[index] = 1; }
static int compare(const void *a, const void *b) { return *(int *)a - ((int *)b)[1 << 20]; }
int main(int argc, char **argv) {
  char *bad = (char *)(long)(argc * 8);
  if (argc == 1) put(table, argc << 20);
  if (argc == 2) printf(\"%s\\n\", bad);
  if (argc == 3) memcpy(bad + 999, bad, argc * 100);
  if (argc == 4) return strlen(bad);
  if (argc == 5) qsort(table, 4, 4, compare);
  return table[argc];
}
";

/// What follows the line that names the thread, without columns.
fn stack(report: &str) -> Vec<String> {
    let lines = report
        .lines()
        .skip_while(|line| !line.starts_with("  in block"));
    let without_column = |line: &str| match line.rsplit_once(':') {
        Some((start, _))
            if line.starts_with("    at") && line.ends_with(')') && start.contains('.') =>
        {
            format!("{})", start.trim())
        }
        _ => line.trim().to_owned(),
    };
    let lines = lines.skip(1).take_while(|line| line.starts_with("  "));
    lines.map(without_column).collect()
}

fn crash(folder: &Folder, arguments: &str) -> Vec<String> {
    let output = folder
        .command(&format!("gpu-loader a.elf {arguments}"))
        .output();
    stack(&stderr(&output.unwrap()))
}

#[test]
fn a_stack_has_the_users_functions_and_the_library_function_that_they_called() {
    // AMD's code gets full DWARF with `-g`, and otherwise the linker's line tables.
    for flags in [
        "-g",
        "-g --offload-arch=gfx942",
        "-g1 --offload-arch=gfx1100",
    ] {
        assert_stacks(flags);
    }
}

fn assert_stacks(flags: &str) {
    let folder = Folder::with(&[("a.c", FAULTS)]);
    folder.succeed(&format!("gpuc-cc {flags} a.c"));
    let line = |number: usize| {
        format!(
            "{number} | {}",
            FAULTS.lines().nth(number - 1).unwrap().trim()
        )
    };
    assert_eq!(
        crash(&folder, ""),
        ["at put (a.c:5)", &line(5), "at main (a.c:9)"]
    );
    for (index, name) in ["printf", "memcpy", "strlen"].into_iter().enumerate() {
        let (library, main) = (
            format!("at {name} (library)"),
            format!("at main (a.c:{})", 10 + index),
        );
        assert_eq!(
            crash(&folder, &"x ".repeat(index + 1)),
            [library, main, line(10 + index)]
        );
    }
    assert_eq!(
        crash(&folder, "x x x x"),
        [
            "at compare (a.c:6)",
            &line(6),
            "at qsort (library)",
            "at main (a.c:13)"
        ]
    );
}

#[test]
fn lines_do_not_change_amds_code() {
    let folder = Folder::with(&[("a.c", FAULTS)]);
    let [without, with] = ["-g0", "-g1"].map(|flag| {
        folder.succeed(&format!("gpuc-cc {flag} --offload-arch=gfx942 a.c"));
        let image = fs::read(folder.path("a.elf")).unwrap();
        let object = gpuc_sim_amdgcn::CodeObject::parse(gpuc_image::read(&image).unwrap()[0].code);
        Vec::from_iter(
            object
                .unwrap()
                .disassemble()
                .unwrap()
                .into_iter()
                .map(|it| it.text),
        )
    });
    assert!(without.len() > 1000 && without == with);
}

#[test]
fn only_a_program_without_lines_is_told_to_use_g() {
    let folder = Folder::built(FAULTS);
    let stack = crash(&folder, "");
    assert!(stack[0].starts_with("at main (PTX line"), "{stack:?}");
    assert_eq!(stack[1..], ["build with -g to see files and lines"]);
}

#[test]
fn a_source_line_is_shown_only_as_it_was_compiled_and_without_escape_codes() {
    let source = format!(
        "int *volatile p;\nint main() {{ /*{}*/ return *p; /* \x1b[2J \u{202e} */ }}\n",
        "-".repeat(500)
    );
    let folder = Folder::with(&[("café \"x\".c", &source)]);
    folder.succeed("gpuc-cc -g 'café \"x\".c'");
    let shown = crash(&folder, "");
    assert_eq!(shown[0], "at main (café \"x\".c:2)");
    assert!(
        shown[1].starts_with("2 | ...---") && shown[1].len() < 150,
        "{shown:?}"
    );
    assert!(
        shown[1].ends_with("return *p; /* \u{fffd}[2J \u{fffd} */ }"),
        "{shown:?}"
    );
    folder.succeed("gpuc-cc -g --emit=ptx 'café \"x\".c'");
    folder.cuda("ptxas -c -arch=sm_75 -o /dev/null a.ptx");

    folder.succeed("gpuc-cc -g1 --offload-arch=sm_70,gfx942 'café \"x\".c'");
    let on_amd = || {
        stack(&stderr(
            &folder
                .command("gpu-loader --chip gfx942 a.elf")
                .output()
                .unwrap(),
        ))
    };
    assert_eq!(on_amd(), shown);

    let path = folder.path("café \"x\".c");
    fs::write(&path, format!("\n{source}")).unwrap();
    assert_eq!(
        crash(&folder, "")[1..],
        ["(the file has changed since it was compiled)"]
    );
    assert_eq!(on_amd(), crash(&folder, ""));
    fs::remove_file(&path).unwrap();
    assert_eq!(crash(&folder, "").len(), 1);
    folder.succeed("mkfifo 'café \"x\".c'");
    assert_eq!(crash(&folder, "").len(), 1);
}

#[test]
fn tests_in_c_and_cxx_have_lines_without_a_flag_and_none_of_the_runners_frames() {
    ["sm_70", "gfx942"]
        .into_iter()
        .for_each(assert_tests_have_lines);
}

fn assert_tests_have_lines(chip: &str) {
    let cxx = "#include <gtest/gtest.h>
        namespace grid { template <class T> struct Row { T *cells; T at(int i) {
          return cells[i];
        } }; }
        struct Fixture : testing::Test { int *volatile nowhere = nullptr; };
        TEST_F(Fixture, Reads) { EXPECT_EQ(grid::Row<int>{nowhere}.at(1), 0); }";
    let c = "#include <gpuc/test.h>\nint get(int *);\nTEST(C, Reads) { EXPECT_EQ(get(0), 0); }";
    let get = "int get(int *volatile p) {\n  return *p;\n}";
    let folder = Folder::with(&[("a.cpp", cxx), ("b.c", c), ("get.c", get)]);
    folder.succeed(&format!("gpuc-cc --offload-arch={chip} -c b.c get.c"));
    folder.succeed(&format!("gpuc-c++ --offload-arch={chip} a.cpp b.o get.o"));
    let stack = |filter| {
        stack(
            &run(
                &folder,
                &format!("gpu-loader a.elf --gtest_filter={filter}"),
            )
            .1,
        )
    };
    assert_eq!(
        stack("Fixture.*"),
        [
            "at grid::Row<int>::at(int) (a.cpp:3)",
            "3 | return cells[i];",
            "at Fixture_Reads_Test::TestBody() (a.cpp:6)"
        ]
    );
    assert_eq!(
        stack("C.*"),
        [
            "at get (get.c:2)",
            "2 | return *p;",
            "at C_Reads_Test (b.c:3)"
        ]
    );
}

#[test]
fn nvccs_line_information_names_inlined_functions_and_counts_lines() {
    let source = "__device__ __forceinline__ void add(int *p) {
          atomicAdd(p, 1);
        }
        extern \"C\" __global__ void tally(int *p, int *q) {
          add(p);
          if (threadIdx.x > 5)
            p[1] = threadIdx.x * 3;
          if (threadIdx.x == 2)
            add(q);
        }";
    let folder = Folder::with(&[("a.cu", source)]);
    folder.cuda("nvcc -lineinfo -ptx a.cu");
    let mut module = gpuc_sim_ptx::parse(&folder.read("a.ptx")).unwrap();
    module.count_by_positions();
    let mut machine = gpuc_sim::Machine::new(module, Default::default()).unwrap();
    let words = machine.alloc(8, gpuc_sim::Fill::Zero).unwrap();
    let launch = gpuc_sim::Launch {
        kernel: "tally",
        blocks: [1; 3],
        threads: [4, 1, 1],
        params: &[&words.to_le_bytes(), &[0; 8]],
        dynamic_shared: 0,
        stack: 0,
        cooperative: None,
    };
    let stopped = machine
        .launch(&launch, &AtomicBool::new(false))
        .unwrap_err();
    let path = folder.path("a.cu").display().to_string();
    let report = stack(&stopped.to_string())
        .join("\n")
        .replace(&path, "a.cu");
    let expected =
        "at atomicAdd (library)\nat add(int*) (a.cu:2)\n2 | atomicAdd(p, 1);\nat tally (a.cu:9)";
    assert_eq!(report, expected);

    let mut file = gpuc_sim::CoverageFile::create(&folder.path("lcov.info")).unwrap();
    file.add(machine.module())
        .and_then(|()| file.merge())
        .unwrap();
    let tracefile = folder.read("lcov.info");
    assert_has(
        &tracefile,
        &[
            "FNDA:4,tally",
            "FNDA:5,_Z3addPi",
            "DA:2,5\n",
            "DA:7,0\n",
            "DA:9,1\n",
        ],
    );
    assert_eq!(tracefile.matches("SF:").count(), 1);
}
