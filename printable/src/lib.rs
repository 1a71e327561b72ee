//! Keeps a device's text from controlling the terminal on which a message is shown.

/// Writes each control character but the newline and the tab as an escape, such as `\x1B`.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() && !matches!(character, '\n' | '\t') {
            shown += &format!("\\x{:02X}", u32::from(character));
        } else {
            shown.push(character);
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::printable;

    #[test]
    fn controls_of_seven_and_eight_bits_are_escaped_and_other_text_is_kept() {
        assert_eq!(
            printable("\x1b[2J\u{9b}2J\r\x07\x7f\0 é\t\\\n"),
            "\\x1B[2J\\x9B2J\\x0D\\x07\\x7F\\x00 é\t\\\n"
        );
    }
}
