//! Writes the answer to a [question](gpuc_proto::testing::Question).

use crate::outcome::Entry;

#[derive(Clone, Debug, Default)]
pub struct Answer(pub Vec<u8>);

impl Answer {
    pub fn of(number: impl TryInto<i64>) -> Self {
        let mut answer = Self::default();
        answer.number(number);
        answer
    }

    pub fn number(&mut self, number: impl TryInto<i64>) -> &mut Self {
        let number = number.try_into().unwrap_or(i64::MAX);
        self.0.extend(number.to_le_bytes());
        self
    }

    pub fn text(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        self.number(text.as_ref().len()).0.extend(text.as_ref());
        self.0.resize(self.0.len().next_multiple_of(8), 0);
        self
    }

    /// GoogleTest ends a part's message with a newline.
    pub fn part(&mut self, entry: &Entry) -> &mut Self {
        let place = entry.location.rsplit_once(':');
        let place = place.and_then(|(file, line)| Some((file, line.parse().ok()?)));
        let (file, line): (_, i64) = place.unwrap_or(("", -1));
        self.number(entry.severity.kind() as u8).text(file);
        self.number(line).text(format!("{}\n", entry.text))
    }
}
