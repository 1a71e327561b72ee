//! Committed outputs that say where they came from. Each line is a name, and a value of one word.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

/// How the first line of a file starts.
const LABEL: &str = "# Witness: ";

pub struct Lines {
    /// What has printed them.
    pub witness: String,
    text: String,
}

impl Lines {
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display();
        let text = fs::read_to_string(path).with_context(|| format!("cannot read {name}"))?;
        let parts = text.strip_prefix(LABEL).and_then(|it| it.split_once('\n'));
        let (witness, text) = parts.with_context(|| format!("{name} must start with {LABEL:?}"))?;
        Ok(Self {
            witness: witness.to_owned(),
            text: text.to_owned(),
        })
    }

    /// The output of a run, with the device that its `--stats` name.
    pub fn printed(stdout: &[u8], stats: &Value) -> Self {
        let field = |name: &str| stats[name].as_str().unwrap_or("unknown");
        Self {
            witness: match field("backend") {
                "sim" => "the simulator, and no GPU".to_owned(),
                _ => format!("{}, {}", field("chip"), field("driver")),
            },
            text: String::from_utf8_lossy(stdout).into(),
        }
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        fs::write(path, format!("{LABEL}{}\n{}", self.witness, self.text))
            .with_context(|| format!("cannot write {}", path.display()))
    }

    /// The names that have other values, or that one side lacks.
    pub fn differing(&self, other: &Self) -> Vec<String> {
        let (ours, theirs) = (self.values(), other.values());
        let names = BTreeSet::from_iter(ours.keys().chain(theirs.keys()).copied());
        let differs = |name: &&str| ours.get(name) != theirs.get(name);
        names.into_iter().filter(differs).map(Into::into).collect()
    }

    fn values(&self) -> BTreeMap<&str, Vec<&str>> {
        let mut values = BTreeMap::<_, Vec<_>>::new();
        for line in self.text.lines() {
            let (name, value) = line.rsplit_once(' ').unwrap_or((line, ""));
            values.entry(name.trim_end()).or_default().push(value);
        }
        values
    }
}
