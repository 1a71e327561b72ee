//! What a benchmark reports.

use std::fmt;

/// It displays as Markdown.
#[derive(Default)]
pub struct Table {
    columns: Vec<String>,
    rows: Vec<Vec<String>>,
    notes: Vec<String>,
}

impl Table {
    pub fn new(columns: &[&str]) -> Self {
        Self {
            columns: columns.iter().map(|&column| column.to_owned()).collect(),
            ..Self::default()
        }
    }

    /// For a benchmark that cannot run here.
    pub fn skipped(why: &str) -> Self {
        let mut table = Self::default();
        table.note(format!("Skipped: {why}."));
        table
    }

    pub fn row(&mut self, cells: &[&dyn fmt::Display]) {
        self.rows
            .push(cells.iter().map(ToString::to_string).collect());
    }

    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if !self.rows.is_empty() {
            writeln!(formatter, "| {} |", self.columns.join(" | "))?;
            writeln!(formatter, "|{}", "---|".repeat(self.columns.len()))?;
            for row in &self.rows {
                writeln!(formatter, "| {} |", row.join(" | "))?;
            }
            writeln!(formatter)?;
        }
        self.notes
            .iter()
            .try_for_each(|note| writeln!(formatter, "{note}\n"))
    }
}
