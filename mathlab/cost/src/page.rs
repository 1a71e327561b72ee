//! The tables of `docs/math-figures.md`.

use anyhow::Result;
use gpuc_bench::math::HEADLINE;
use gpuc_ulp::functions::{self, Function, Tier};
use gpuc_ulp::{complex, results};

use crate::{CHIP, Cost, Mean, Row};

fn table(header: &str, rows: impl IntoIterator<Item = String>) -> String {
    let rule = "---|".repeat(header.split('|').count());
    let rows: String = rows.into_iter().map(|row| format!("| {row} |\n")).collect();
    format!("| {header} |\n|{rule}\n{rows}")
}

/// The error, rounded up, and the number of inputs.
fn error_cells(name: &str) -> Result<String> {
    let worst = results::load(name)?;
    let inputs = match worst.tried {
        tried if tried == 1 << 32 => "all".into(),
        tried if tried >= 1_000_000 => format!("{} million", tried / 1_000_000),
        tried => tried.to_string(),
    };
    Ok(format!(
        "{:.3} | {inputs}",
        (worst.ulps * 1000.0).ceil() / 1000.0
    ))
}

fn errors(tier: Tier) -> Result<String> {
    let all = functions::all();
    let doubles = all.iter().filter(|it| it.tier == tier && !it.is_single());
    let row = |function: &Function| {
        let name = function.base;
        let cuda = |index: usize| {
            function
                .cuda_ulps
                .map_or(String::new(), |ulps| ulps[index].to_string())
        };
        let (single, double) = (error_cells(&format!("{name}f"))?, error_cells(name)?);
        Ok(format!(
            "`{name}` | {single} | {} | {double} | {}",
            cuda(0),
            cuda(1)
        ))
    };
    let rows = doubles.map(row).collect::<Result<Vec<_>>>()?;
    Ok(table(
        "Function | Float | Inputs | CUDA | Double | Inputs | CUDA",
        rows,
    ))
}

fn plain_errors<'a>(names: impl Iterator<Item = &'a str>) -> Result<String> {
    let rows = names.map(|name| Ok(format!("`{name}` | {}", error_cells(name)?)));
    Ok(table(
        "Function | Error | Inputs",
        rows.collect::<Result<Vec<_>>>()?,
    ))
}

pub fn costs(rows: &[Row]) -> String {
    let row = |row: &Row| {
        let both = |count: fn(&Cost) -> u64| format!("{} / {}", count(&row.ours), count(&row.peer));
        let cells = [
            format!("`{}`", row.name.replace("fast_", "gpuc_fast_")),
            both(|cost| cost.executed),
            format!("{:.2}", row.executed_ratio()),
            both(|cost| cost.sass.common),
            format!("{:.2}", row.sass_ratio()),
            both(|cost| cost.sass.fp64),
            both(|cost| cost.sass.total),
            both(|cost| cost.sass.registers),
            both(|cost| cost.sass.stack),
        ];
        cells.join(" | ")
    };
    let header =
        "Function | PTX | Ratio | SASS path | Ratio | FP64 | SASS size | Registers | Stack";
    table(header, rows.iter().map(row))
}

pub fn means(means: &[Mean]) -> String {
    let row = |it: &Mean| {
        format!(
            "In {} | {:.2} | {:.2} | {:.2}",
            it.group, it.executed, it.sass, it.target
        )
    };
    table(
        "Ours over libdevice's | PTX | SASS path | Target",
        means.iter().map(row),
    )
}

pub fn whole(rows: &[Row], geometric_means: &[Mean]) -> Result<String> {
    let all = functions::all();
    let rounded = all.iter().filter(|it| it.tier == Tier::CorrectlyRounded);
    Ok(format!(
        include_str!("page.md"),
        hot = errors(Tier::Hot)?,
        other = errors(Tier::Other)?,
        special = errors(Tier::Special)?,
        rounded = plain_errors(rounded.map(|it| it.name.as_str()))?,
        complex = plain_errors(complex::all().iter().map(|it| it.name))?,
        chip = CHIP,
        headline = HEADLINE.join(" "),
        means = means(geometric_means),
        costs = costs(rows),
    ))
}
