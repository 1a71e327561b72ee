//! `--gtest_filter`.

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

/// Only the last `*` is ever retried, so no pattern takes exponential time.
fn matches(mut pattern: &[u8], mut name: &[u8]) -> bool {
    let mut retry = None;
    loop {
        match (pattern, name) {
            ([], []) => return true,
            ([b'*', rest @ ..], _) => (pattern, retry) = (rest, Some((rest, name))),
            ([wanted, rest @ ..], [found, tail @ ..]) if wanted == found || *wanted == b'?' => {
                (pattern, name) = (rest, tail);
            }
            _ => match retry {
                Some((rest, [_, tail @ ..])) => {
                    (pattern, name, retry) = (rest, tail, Some((rest, tail)));
                }
                _ => return false,
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::accepts;

    #[test]
    fn a_star_gives_back_what_the_rest_needs() {
        for filter in ["*", "A*", "*.aab", "*a?", "*ab", "x:A.a*b*", "-B*", "A*-*c"] {
            assert!(accepts(filter, "A.aab"), "{filter}");
        }
        for filter in ["", "A", "*a", "A.aab?", "*-A*", "-x:*b"] {
            assert!(!accepts(filter, "A.aab"), "{filter}");
        }
        assert!(!accepts(&("*a".repeat(40) + "b"), &"a".repeat(200)));
    }
}
