//! The examples that read files, on the files that people really have.

use std::fs;

use crate::tools::Folder;

fn built(name: &str) -> Folder {
    let text = fs::read_to_string(super::source(&format!("examples/{name}.c"))).unwrap();
    let folder = Folder::with(&[("a.c", &text)]);
    folder.succeed("gpuc-cc -Wall -Wextra -Werror a.c");
    folder
}

#[test]
fn word_count_counts_each_file_and_names_those_it_cannot_read() {
    let folder = built("word_count");
    let files = [
        ("un été.txt", "\u{feff}one two\r\nthree\r\n"),
        ("unended", " a\0b\tc"),
        ("empty", ""),
    ];
    for (name, text) in files {
        fs::write(folder.path(name), text).unwrap();
    }
    let mut loader =
        folder.command("gpu-loader --threads 2 --blocks 2 --heap-check a.elf absent .");
    let output = loader.args(files.map(|(name, _)| name)).output().unwrap();
    let counts = "      2       3      19 un été.txt\n      0       2       6 unended\n      0       0       0 empty\n      2       5      25 total\n";
    let errors = "word_count: absent: No such file or directory\nword_count: .: Is a directory\n";
    assert_eq!(
        (output.status.code(), &output.stdout[..], &output.stderr[..]),
        (Some(1), counts.as_bytes(), errors.as_bytes())
    );
}

#[test]
fn csv_summary_is_the_same_for_any_chunks_and_refuses_what_is_not_csv() {
    let folder = built("csv_summary");
    let rows: String = (1..=100)
        .map(|row| {
            format!(
                "{row},\"line\r\n\"\"{row}\"\",x\",{}\r\n",
                ["", "-0.5"][row % 2]
            )
        })
        .collect();
    fs::write(
        folder.path("data.csv"),
        format!("\u{feff}n,\"a,b\",é\r\n{rows}\r\n1e3"),
    )
    .unwrap();
    for threads in ["1", "7", "200"] {
        assert_eq!(
            folder.succeed(&format!("gpu-loader --threads {threads} a.elf data.csv")),
            "n: 101 numbers, 0 texts, 0 empty; least 1, greatest 1000, mean 59.9009901\n\
             a,b: 0 numbers, 100 texts, 1 empty\n\
             é: 50 numbers, 0 texts, 51 empty; least -0.5, greatest -0.5, mean -0.5\n"
        );
    }
    for (text, complaint) in [
        ("", "is empty"),
        ("a\n\"1\n2\n", "never ends"),
        ("a\n5\" disk\n6\n", "holds a quote"),
        ("a\n1,2\n", "more fields"),
        ("a\0\n\0", "a NUL"),
        ("a,b\r1,2\r", "CR alone"),
        ("a;b\n1;2\n", "semicolons or tabs"),
        ("a\tb\n1\t2\n", "semicolons or tabs"),
    ] {
        fs::write(folder.path("bad.csv"), text).unwrap();
        let mut loader = folder.command("gpu-loader --threads 4 a.elf bad.csv");
        let output = loader.output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(1)
                && output.stdout.is_empty()
                && errors.contains(complaint),
            "{text:?}: {errors}"
        );
    }
}

#[test]
fn csv_summary_gives_the_clean_result_or_names_the_line_that_is_not_data() {
    let folder = built("csv_summary");
    let run = |text: &str, threads: &str, options: &[&str]| {
        fs::write(folder.path("data.csv"), text).unwrap();
        let mut loader = folder.command(&format!("gpu-loader --threads {threads} a.elf"));
        let output = loader.args(options).arg("data.csv").output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        (output.status.code().unwrap(), stdout, stderr)
    };
    let (header, rows) = (
        "item,shop,units\n",
        "tea,\"a\nb\",10\nmilk,c,20\njuice,d,30\n",
    );
    let clean = format!("{header}{rows}");
    let summary = "item: 0 numbers, 3 texts, 0 empty\nshop: 0 numbers, 3 texts, 0 empty\n\
                   units: 3 numbers, 0 texts, 0 empty; least 10, greatest 30, mean 20\n";
    let last_comma = "item,shop,units,\ntea,a,10,\nmilk,c,20,\njuice,d,30,\n";
    for threads in ["1", "9"] {
        for text in [
            &clean,
            &clean.replace(',', ", "),
            &format!("{header},,\n{rows},,\n"),
            last_comma,
        ] {
            let (status, stdout, stderr) = run(text, threads, &[]);
            assert_eq!((status, &*stdout), (0, summary), "{text:?}: {stderr}");
        }
        for (text, line, cause) in [
            (format!("Sales,,\n,,\n{clean}"), 1, "title"),
            (format!("Sales\n{clean}"), 2, "title"),
            (format!("Sales,shops,2024\n{clean}"), 2, "second header"),
            (format!("{header},,kg\n{rows}"), 2, "units"),
            (format!("{clean}TOTAL:,,60\n"), 6, "totals"),
            (format!("{clean}Subtotal,,60\nwine,e,1\n"), 6, "totals"),
            (format!("{clean}Gesamt,,60\n,,\n"), 6, "totals"),
            (format!("{clean}wine,e,\"1,250\"\n"), 6, "\"1,250\""),
            (format!("{clean}wine,e,(40)\n"), 6, "\"(40)\""),
            (format!("{header}wine,e,$4\n"), 2, "\"$4\""),
        ] {
            let (status, stdout, stderr) = run(&text, threads, &[]);
            let is_named = stderr.contains(&format!("line {line}: ")) && stderr.contains(cause);
            assert!(
                status == 1 && stdout.is_empty() && is_named,
                "{text:?}: {stderr}"
            );
        }
    }
    let (status, stdout, _) = run(&format!("{clean}Total,,60\n"), "2", &["--as-is"]);
    assert!(
        status == 0 && stdout.ends_with("greatest 60, mean 30\n"),
        "{stdout}"
    );
}
