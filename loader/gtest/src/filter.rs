//! `--gtest_filter`.

use wildcard::WildcardBuilder;

/// Whether `name` matches a pattern before the filter's first `-`, and none after it.
pub fn accepts(filter: &str, name: &str) -> bool {
    let any = |patterns: &str| {
        let mut patterns = patterns.split(':');
        patterns.any(|pattern| matches(pattern.as_bytes(), name.as_bytes()))
    };
    match filter.split_once('-') {
        Some((positive, negative)) => (positive.is_empty() || any(positive)) && !any(negative),
        None => any(filter),
    }
}

/// As in GoogleTest, `?` matches one byte, and nothing can be escaped.
fn matches(pattern: &[u8], name: &[u8]) -> bool {
    let pattern = WildcardBuilder::new(pattern).without_escape().build();
    pattern.is_ok_and(|pattern| pattern.is_match(name))
}

#[cfg(test)]
mod tests {
    use super::accepts;

    #[test]
    fn stars_and_question_marks_match_as_in_googletest() {
        for filter in ["*", "A*", "*.aab", "*a?", "*ab", "x:A.a*b*", "-B*", "A*-*c"] {
            assert!(accepts(filter, "A.aab"), "{filter}");
        }
        for filter in ["", "A", "*a", "A.aab?", "*-A*", "-x:*b", r"A\.*"] {
            assert!(!accepts(filter, "A.aab"), "{filter}");
        }
        assert!(!accepts(&("*a".repeat(40) + "b"), &"a".repeat(200)));
    }
}
