//! Limits and corners that random formats do not reach.

use gpuc_proto::format::{self, ArgKind, ArgUses, Discard, Error, Length, Limit, Text};

use crate::call::{Value, Values, assert_same, double, ours};

fn length(text: &str, values: &[Value]) -> Result<usize, Error> {
    format::format(text.as_bytes(), &mut Values::new(values), &mut Discard)
}

#[test]
fn the_longest_doubles_print_every_digit() {
    for bits in [1, (1 << 52) - 1, (1 << 53) - 1, f64::MAX.to_bits()] {
        for text in [
            "%.1100f", "%.1073f", "%.800e", "%.765e", "%.800g", "%.0f", "%.323f",
        ] {
            assert_same(text, &[Value::Bits(bits)]);
        }
    }
}

#[test]
fn every_power_of_two_finds_its_decimal_exponent() {
    for biased in 1..2047 {
        assert_same("%1$e %1$.17g %1$.0e", &[Value::Bits(biased << 52)]);
    }
}

#[test]
fn output_may_reach_int_max_but_not_pass_it() {
    let one = [Value::Bits(1)];
    assert_eq!(length("%2147483647d", &one), Ok(i32::MAX as usize));
    assert_eq!(
        length("%.2147483645f", &[double(0.1)]),
        Ok(i32::MAX as usize)
    );
    assert_eq!(length("%.2147483647g", &[double(0.5)]), Ok(3));
    assert_eq!(
        length("%.2147483647e", &[double(0.1)]),
        Err(Error::Overflow)
    );
    assert_eq!(length("%2147483647d.", &one), Err(Error::Overflow));
    let least = [Value::Bits(i32::MIN as u64), Value::Bits(1)];
    assert_eq!(length("%*d", &least), Err(Error::Overflow));
}

#[test]
fn a_number_that_is_too_large_stops_the_format_and_its_arguments() {
    for text in [
        "%2147483648d%s",
        "%.99999999999999999999d%s",
        "%4294967297d%s",
    ] {
        assert_same(text, &[]);
    }
    assert_eq!(ours(b"%65536$d%s", &[]), Err(Error::Overflow));
}

#[test]
fn long_double_is_double() {
    assert_eq!(
        ours(b"%Lf %La", &[double(1.5), double(1.5)]).unwrap(),
        "1.500000 0x1.8p+0"
    );
    assert_same("%Ld %qx %Zu", &vec![Value::Bits(u64::MAX / 3); 3]);
}

#[test]
fn percent_n_reports_the_count_so_far_and_its_size() {
    let values = vec![Value::Bits(0); 4];
    let mut args = Values::new(&values);
    format::format(b"ab%hhn%5d%n.%zn", &mut args, &mut Discard).unwrap();
    assert_eq!(
        args.counts,
        [(Length::Char, 2), (Length::Int, 7), (Length::Long, 8)]
    );
}

#[test]
fn string_uses_tell_their_limit() {
    let strings = ArgUses::new(&b"%s%.3s%*.*ls%.s"[..]).filter(|used| used.kind != ArgKind::Int);
    let limits: Vec<_> = strings.map(|used| used.limit).collect();
    assert_eq!(
        limits,
        [
            Limit::None,
            Limit::Bytes(3),
            Limit::Previous,
            Limit::Bytes(0)
        ]
    );
}

#[test]
fn kind_at_finds_each_position() {
    let kinds = |text: &[u8]| [1, 2, 3, 4].map(|position| format::kind_at(text, position));
    let (int, double) = (Some(ArgKind::Int), Some(ArgKind::Double));
    assert_eq!(
        kinds(b"%4$s %1$*2$f"),
        [double, int, None, Some(ArgKind::Str)]
    );
    assert_eq!(
        kinds(b"%*f %% %p"),
        [int, double, Some(ArgKind::Long), None]
    );
}

#[test]
fn a_limit_keeps_wide_reads_inside_an_unterminated_array() {
    let text = ['a', 'é', '€'].map(u32::from);
    let counts = [0, 1, 2, 3, 5, 6].map(|limit| format::wide_len(Some(limit), |at| text[at]));
    assert_eq!(counts, [0, 1, 1, 2, 2, 3]);
}

#[test]
fn nothing_is_read_beyond_the_nul() {
    #[derive(Clone, Copy)]
    struct Strict<'a>(&'a [u8]);
    impl Text for Strict<'_> {
        fn at(self, index: usize) -> u8 {
            assert!(index <= self.0.len());
            self.0.at(index)
        }
    }
    let text = b"a%12$-*3$.*4$lld";
    for end in 0..=text.len() {
        let cut = &text[..end];
        assert!(ArgUses::new(Strict(cut)).eq(ArgUses::new(cut)));
        assert!(format::Pieces::new(Strict(cut)).eq(format::Pieces::new(cut)));
    }
}
