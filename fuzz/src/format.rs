//! `printf` formats. The input is a format, a NUL, and the bytes of the arguments.
//!
//! The device sends the arguments that `ArgUses` lists, so the engine must ask for just those.

use gpuc_proto::format::{ArgUse, ArgUses, Args, Length, Sink, format};

struct Arguments<'a> {
    bytes: &'a [u8],
    wide: Vec<u32>,
    asked: Vec<ArgUse>,
}

impl Args for Arguments<'_> {
    fn scalar(&mut self, used: ArgUse) -> u64 {
        self.asked.push(used);
        let word = std::array::from_fn(|_| self.bytes.split_off_first().copied().unwrap_or(0));
        u64::from_le_bytes(word)
    }

    fn string(&mut self, used: ArgUse, limit: Option<usize>) -> Option<&[u8]> {
        let length = self.scalar(used) as u8 as usize;
        self.bytes.get(..length.min(limit.unwrap_or(length)))
    }

    fn wide_string(&mut self, used: ArgUse, _: Option<usize>) -> Option<&[u32]> {
        let word = self.scalar(used);
        self.wide = vec![word as u32, (word >> 32) as u32];
        Some(&self.wide[..]).filter(|_| word != 0)
    }

    fn store_count(&mut self, used: ArgUse, _: Length, _: usize) {
        self.asked.push(used);
    }
}

#[derive(Default)]
pub struct Count(usize);

impl Sink for Count {
    fn write(&mut self, bytes: &[u8]) {
        self.0 += bytes.len();
    }

    fn fill(&mut self, _: u8, count: usize) {
        self.0 += count;
    }
}

pub fn check(input: &[u8]) {
    let (text, bytes) = crate::split_at_nul(input);
    let mut arguments = Arguments {
        bytes,
        wide: Vec::new(),
        asked: Vec::new(),
    };
    let mut count = Count::default();
    let result = format(text, &mut arguments, &mut count);
    let sent: Vec<ArgUse> = ArgUses::new(text).collect();
    match result {
        Ok(length) => assert_eq!((length, arguments.asked), (count.0, sent)),
        Err(_) => assert!(sent.starts_with(&arguments.asked)),
    }
    assert!(count.0 <= i32::MAX as usize);
}
