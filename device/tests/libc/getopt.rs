use std::ffi::CStr;
use std::ptr::null_mut;

use fastrand::Rng;
use gpuc::exports::getopt::*;
use gpuc::getopt::LongOption;
use gpuc::string::Str;

use crate::support::{MILLION, jumble, pick, text};

type Text = Str<'static>;
type Function = unsafe extern "C" fn(i32, *mut Text, Text, *const LongOption, *mut i32) -> i32;

mod theirs {
    use super::*;

    unsafe extern "C" {
        pub static mut optind: i32;
        pub static mut opterr: i32;
        pub static mut optopt: i32;
        pub static mut optarg: *const u8;
        pub fn getopt_long(_: i32, _: *mut Text, _: Text, _: *const LongOption, _: *mut i32)
        -> i32;
        pub fn getopt_long_only(
            _: i32,
            _: *mut Text,
            _: Text,
            _: *const LongOption,
            _: *mut i32,
        ) -> i32;
    }
}

const WORDS: [&CStr; 26] = [
    c"-a", c"-b", c"-c", c"-ab", c"-bac", c"-cvalue", c"-x", c"-:", c"-\xe9", c"-W", c"-Wbe", c"-",
    c"--", c"", c"file", c"al", c"beta=1", c"--alpha", c"--al", c"--alp=2", c"--beta=", c"--be",
    c"--=", c"--zeta", c"-alpha", c"-be=3",
];

#[test]
fn options_are_read_and_moved_as_in_glibc() {
    let mut rng = Rng::with_seed(1);
    let mut flag = 0;
    let flag = &raw mut flag;
    for _ in 0..MILLION / 5 {
        let start = pick(&mut rng, &["", "", "", "+", "-", ":", "+:", "-:"]);
        let letters = jumble(&mut rng, &["a", "b", "b:", "c:", "c::", "W;"], 5);
        let letters = format!("{start}{letters}\0");
        let words = Vec::from_iter((0..rng.usize(1..8)).map(|_| pick(&mut rng, &WORDS)));
        let mut options = [(); 4].map(|()| LongOption {
            name: Some(pick(&mut rng, &[c"alpha", c"alps", c"al", c"beta", c"b"]).into()),
            has_value: rng.i32(0..3),
            flag: pick(&mut rng, &[null_mut(), null_mut(), flag]),
            code: rng.i32(7..9),
        });
        options[rng.usize(1..4)].name = None;
        let options = pick(
            &mut rng,
            &[options.as_ptr(), options.as_ptr(), std::ptr::null()],
        );
        let one_dash = rng.usize(..2);
        let trace = |functions: [Function; 2],
                     [index, quiet, wrong]: [*mut i32; 3],
                     value: *mut *const u8| unsafe {
            let mut arguments = Vec::from_iter(words.iter().map(|&it| Text::from(it)));
            let (mut steps, mut code, count) = (Vec::new(), 0, arguments.len() as i32);
            (*index, *quiet) = (0, 0);
            while code != -1 {
                let (mut long, letters) = (-1, text(letters.as_ptr()));
                *flag = 0;
                code =
                    functions[one_dash](count, arguments.as_mut_ptr(), letters, options, &mut long);
                let order = Vec::from_iter(arguments.iter().map(|it| it.pointer()));
                steps.push(([code, *index, *wrong, long, *flag], *value, order));
            }
            steps
        };
        let found = trace(
            [getopt_long, getopt_long_only],
            [optind(), opterr(), optopt()],
            optarg().cast(),
        );
        let expected = trace(
            [theirs::getopt_long, theirs::getopt_long_only],
            [
                &raw mut theirs::optind,
                &raw mut theirs::opterr,
                &raw mut theirs::optopt,
            ],
            &raw mut theirs::optarg,
        );
        assert_eq!(found, expected, "{letters:?} {words:?}");
    }
}
