//! The value of `--defsym`.

use anyhow::{Context, Result, bail, ensure};
use gpuc_link::Definition;

pub fn parse(text: &str) -> Result<Definition> {
    parse_sum(text).with_context(|| {
        format!("--defsym={text}: give NAME=SYMBOL, NAME=NUMBER or NAME=SYMBOL+NUMBER")
    })
}

fn parse_sum(text: &str) -> Option<Definition> {
    let (name, sum) = text.split_once('=')?;
    let mut definition = Definition {
        name: symbol(name.trim())?,
        base: None,
        offset: 0,
    };
    let sum = sum.trim().replace('-', "+-");
    for term in sum
        .strip_prefix('+')
        .unwrap_or(&sum)
        .split('+')
        .map(str::trim)
    {
        let value = match term.strip_prefix('-') {
            Some(magnitude) => number(magnitude.trim()).map(u64::wrapping_neg),
            None => number(term),
        };
        match value {
            Some(value) => definition.offset = definition.offset.wrapping_add(value),
            None if definition.base.is_none() => definition.base = Some(symbol(term)?),
            None => return None,
        }
    }
    Some(definition)
}

/// The last definition of each name, with a base that none of the others defines.
pub fn flatten(given: &[Definition]) -> Result<Vec<Definition>> {
    let last = |name: &str| given.iter().rfind(|it| it.name == name);
    let mut flat: Vec<Definition> = Vec::new();
    for mut definition in given.iter().rev().cloned() {
        if flat.iter().any(|later| later.name == definition.name) {
            continue;
        }
        let mut steps = 0;
        while let Some(next) = definition.base.as_deref().and_then(last) {
            steps += 1;
            if steps > given.len() {
                bail!("--defsym defines `{}` in terms of itself", next.name);
            }
            definition.base.clone_from(&next.base);
            definition.offset = definition.offset.wrapping_add(next.offset);
        }
        ensure!(
            definition.name != "main" || definition.base.is_some() && definition.offset == 0,
            "--defsym can define `main` only as another function"
        );
        flat.push(definition);
    }
    Ok(flat)
}

fn symbol(text: &str) -> Option<String> {
    let is_allowed = |it: char| it.is_alphanumeric() || "_.$".contains(it);
    let starts_well = text.starts_with(|first: char| !first.is_ascii_digit());
    (starts_well && text.chars().all(is_allowed)).then(|| text.to_owned())
}

/// As ld writes them: decimal, `0x` or octal, perhaps with `K` or `M`.
fn number(text: &str) -> Option<u64> {
    let text = text.to_ascii_lowercase();
    let scaled = |suffix, scale| Some((text.strip_suffix(suffix)?, scale));
    let (digits, scale) = (scaled('k', 1 << 10).or(scaled('m', 1 << 20))).unwrap_or((&text, 1));
    let value = match digits.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16),
        None if digits.starts_with('0') => u64::from_str_radix(digits, 8),
        None => digits.parse(),
    };
    value.ok()?.checked_mul(scale)
}
