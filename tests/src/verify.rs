//! Checks of output that has no single right order. A `verify:` comment names one, with its arguments.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

pub fn run(directive: &str, stdout: &str) -> Result<()> {
    ensure!(
        stdout.ends_with('\n'),
        "the output does not end with a whole line"
    );
    match directive.split_whitespace().collect::<Vec<_>>()[..] {
        ["flood", threads] => flood(stdout, threads.parse()?),
        ["half-bits"] => crate::half_bits::verify(stdout),
        ["math-bits"] => crate::math_bits::verify(stdout, 0.0),
        ["math-bits", least] => crate::math_bits::verify(stdout, 2f64.powi(least.parse()?)),
        ["phases", lines] => phases(stdout, lines.parse()?),
        ["runs"] => runs(stdout),
        ["runs", lines] => line_count(stdout, lines.parse()?).and_then(|()| runs(stdout)),
        ["counted", threads] => counted(stdout, threads.parse()?),
        _ => bail!("unknown verifier {directive:?}"),
    }
}

/// What `flood.c` makes one thread print, in order.
fn flood_lines(thread: usize) -> Vec<String> {
    const LETTERS: &str = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    let line = |round: usize| match (thread / 3 + round) % 4 {
        0 => format!("{thread} {round} int {:x}", thread * 2_654_435_761),
        1 => format!("{thread} {round} float {:.3}", thread as f64 / 8.0),
        2 => format!("{thread} {round} text {}", &LETTERS[thread % 61..]),
        _ => format!("{thread} {round} cut {}", &LETTERS[..thread % 19]),
    };
    (0..=thread * 7 % 3).map(line).collect()
}

/// Every thread's lines are there, whole, once each and in order, and there are no others.
fn flood(stdout: &str, threads: usize) -> Result<()> {
    let mut remaining: Vec<_> = (0..threads)
        .map(|thread| flood_lines(thread).into_iter())
        .collect();
    for line in stdout.lines() {
        let thread = line
            .split(' ')
            .next()
            .and_then(|thread| thread.parse::<usize>().ok());
        let lines = thread.and_then(|thread| remaining.get_mut(thread));
        let expected = lines
            .with_context(|| format!("{line:?} is from no thread"))?
            .next();
        ensure!(
            expected.as_deref() == Some(line),
            "got {line:?}, expected {expected:?}"
        );
    }
    let lost: Vec<_> = remaining.into_iter().flatten().collect();
    ensure!(
        lost.is_empty(),
        "{} lines were lost, such as {:?}",
        lost.len(),
        lost[0]
    );
    Ok(())
}

/// Lines are `BLOCK PHASE THREAD`, and within a block the phase never goes back.
fn phases(stdout: &str, lines: usize) -> Result<()> {
    line_count(stdout, lines)?;
    let mut reached = HashMap::new();
    for line in stdout.lines() {
        let numbers = line
            .split(' ')
            .map(str::parse)
            .collect::<Result<Vec<u32>, _>>()?;
        let [block, phase, _] = numbers[..] else {
            bail!("{line:?} is torn");
        };
        let before = reached.insert(block, phase).unwrap_or(0);
        ensure!(
            before <= phase,
            "{line:?} comes after a line of phase {before}"
        );
    }
    Ok(())
}

fn line_count(stdout: &str, expected: usize) -> Result<()> {
    let count = stdout.lines().count();
    ensure!(count == expected, "there are {count} lines, not {expected}");
    Ok(())
}

/// Each line is a length, and then one character that many times.
fn runs(stdout: &str) -> Result<()> {
    for line in stdout.lines() {
        let whole = line.split_once(' ').is_some_and(|(length, run)| {
            length.parse() == Ok(run.len())
                && run.as_bytes().windows(2).all(|pair| pair[0] == pair[1])
        });
        ensure!(whole, "a line is torn: {line:.200}");
    }
    Ok(())
}

/// Each thread has printed `line THREAD` once.
fn counted(stdout: &str, threads: usize) -> Result<()> {
    let numbers = stdout.lines().filter_map(|line| line.strip_prefix("line "));
    let mut numbers = numbers.map(str::parse).collect::<Result<Vec<usize>, _>>()?;
    numbers.sort_unstable();
    ensure!(
        numbers.into_iter().eq(0..threads),
        "lines were lost or repeated"
    );
    Ok(())
}
