//! A choice of threads or of blocks.

use std::ops::RangeInclusive;
use std::str::FromStr;

/// Threads of a block, or blocks of a grid. The default is all of them.
///
/// It is parsed from a list such as `0,32-63` or `(0,*),(4-7,1,2)`. Each item is an x coordinate or
/// `(x,y,z)`, each coordinate is a number, a range or `*`, and one that is left out is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection(Option<Vec<[RangeInclusive<u32>; 3]>>);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot read {0:?}; give a list such as 0,32-63, or with more axes (0,*),(4-7,1,2)")]
pub struct SelectionError(String);

impl Selection {
    pub fn is_all(&self) -> bool {
        self.0.is_none()
    }

    pub fn contains(&self, place: [u32; 3]) -> bool {
        let holds = |item: &[RangeInclusive<u32>; 3]| {
            std::iter::zip(item, &place).all(|(range, at)| range.contains(at))
        };
        self.0.as_ref().is_none_or(|items| items.iter().any(holds))
    }
}

impl FromStr for Selection {
    type Err = SelectionError;

    fn from_str(text: &str) -> Result<Self, SelectionError> {
        let mut is_inside = false;
        let items = text.split(|character| {
            is_inside = character == '(' || (is_inside && character != ')');
            character == ',' && !is_inside
        });
        let items = items.map(|text| item(text.trim()).ok_or_else(|| SelectionError(text.into())));
        Ok(Self(Some(items.collect::<Result<_, _>>()?)))
    }
}

fn item(text: &str) -> Option<[RangeInclusive<u32>; 3]> {
    let inside = text.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    let mut axes = [0..=0, 0..=0, 0..=0];
    for (index, text) in inside.unwrap_or(text).split(',').enumerate() {
        *axes.get_mut(index)? = range(text)?;
    }
    Some(axes)
}

fn range(text: &str) -> Option<RangeInclusive<u32>> {
    if text.trim() == "*" {
        return Some(0..=u32::MAX);
    }
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Some(first.trim().parse().ok()?..=last.trim().parse().ok()?).filter(|it| !it.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_ranges_and_places_choose_what_they_name() {
        let selection: Selection = "0, 32-63,(7,*),( 4-5 ,1,2)".parse().unwrap();
        for place in [[0, 0, 0], [32, 0, 0], [63, 0, 0], [7, 9, 0], [5, 1, 2]] {
            assert!(selection.contains(place), "{place:?}");
        }
        for place in [[1, 0, 0], [64, 0, 0], [0, 1, 0], [7, 9, 1], [5, 1, 0]] {
            assert!(!selection.contains(place), "{place:?}");
        }
    }

    #[test]
    fn nonsense_is_refused() {
        for text in "|,|1,|-1|3-2|1-|x|(1,2|1,2)|(1,2,3,4)|()|1 2|4294967296".split('|') {
            assert!(text.parse::<Selection>().is_err(), "{text}");
        }
    }
}
