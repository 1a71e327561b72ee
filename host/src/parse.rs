//! Parses the values of flags and of environment variables.

use std::ffi::OsString;

use crate::Layout;

/// An environment variable has an invalid value.
#[derive(Debug, thiserror::Error)]
#[error("{name}: {problem}")]
pub struct VariableError {
    name: &'static str,
    problem: String,
}

/// Looks variables up by name.
#[derive(Clone, Copy)]
pub(crate) struct Environment<'a>(pub &'a dyn Fn(&str) -> Option<OsString>);

impl Environment<'_> {
    /// An empty value counts as none.
    pub fn get(self, name: &str) -> Option<OsString> {
        self.0(name).filter(|value| !value.is_empty())
    }

    pub fn parse<T: Default>(
        self,
        name: &'static str,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Result<T, VariableError> {
        let value = self
            .get(name)
            .map(|text| parse(text.to_string_lossy().trim()));
        let value = value.unwrap_or_else(|| Ok(T::default()));
        value.map_err(|problem| VariableError { name, problem })
    }
}

pub(crate) fn switch(text: &str) -> Result<bool, String> {
    match text.to_ascii_lowercase().as_str() {
        "1" | "on" | "yes" | "true" => Ok(true),
        "0" | "off" | "no" | "false" => Ok(false),
        _ => Err(format!("give 1 or 0, not {text:?}")),
    }
}

/// Bytes, or a number with K, M, G or T. These are powers of 1,024, with or without `B` or `iB`.
pub fn size(text: &str) -> Result<u64, String> {
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let shift = match text[number.len()..].to_ascii_uppercase().as_str() {
        "" | "B" => Some(0),
        "K" | "KB" | "KIB" => Some(10),
        "M" | "MB" | "MIB" => Some(20),
        "G" | "GB" | "GIB" => Some(30),
        "T" | "TB" | "TIB" => Some(40),
        _ => None,
    };
    let bytes = number.trim().parse::<f64>().ok().zip(shift);
    let bytes = bytes.map(|(number, shift)| number * (1u64 << shift) as f64);
    let bytes = bytes.filter(|bytes| (1.0..=(1u64 << 53) as f64).contains(bytes));
    bytes
        .map(|bytes| bytes as u64)
        .ok_or_else(|| "give a size above zero, as in 4096, 64K, 256M or 1.5G".into())
}

pub fn heap_size(text: &str) -> Result<u64, String> {
    use gpuc_proto::heap::{MAX_BYTES, MIN_BYTES};

    let bytes = size(text)?;
    let (min, max) = (MIN_BYTES >> 10, MAX_BYTES >> 30);
    let bytes = Some(bytes).filter(|bytes| (MIN_BYTES..=MAX_BYTES).contains(bytes));
    bytes.ok_or_else(|| format!("a heap is from {min}K to {max}G"))
}

pub fn mailbox_size(text: &str) -> Result<Layout, String> {
    Layout::new(size(text)?).map_err(|error| error.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_people_write_them() {
        for text in [
            "64M", "64m", "64MB", "64MiB", "64 M", "65536K", "67108864", "0.0625G",
        ] {
            assert_eq!(size(text), Ok(64 << 20), "{text}");
        }
        for text in ["", "M", "0", "-1K", "64Q", "1,000", "1e30", "inf"] {
            assert!(size(text).is_err(), "{text}");
        }
    }
}
