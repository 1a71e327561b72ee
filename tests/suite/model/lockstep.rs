//! Waves of 64 lanes with one program counter, which the PTX simulator cannot run.

use std::ffi::CStr;
use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use gpuc::rpc::Client;
use gpuc::stdio::arguments::CText;
use gpuc::stdio::{printf, stream};
use gpuc::varargs::VaList;
use gpuc_host::{Destination, Stream};
use gpuc_proto::message::STDOUT;
use gpuc_proto::shape::Shape;

use super::served::Served;

#[derive(Clone, Default)]
struct Collected {
    text: Arc<Mutex<Vec<u8>>>,
    delay: Duration,
}

impl Destination for Collected {
    fn write_all(&mut self, _: Stream, bytes: &[u8]) -> io::Result<()> {
        std::thread::sleep(self.delay);
        self.text.lock().unwrap().extend(bytes);
        Ok(())
    }
}

/// Runs a kernel beside a server, and returns the output and the number of host waits.
fn run(
    waves: u32,
    ring: u64,
    output: &Collected,
    kernel: impl Fn(Client, u32) + 'static,
) -> (String, u64) {
    let served = Served::new(ring, output.clone());
    let state = served.run(waves, move |device, thread| kernel(device.client, thread));
    assert!(state.failure.is_none(), "{:?}", state.failure);
    (
        String::from_utf8(output.text.lock().unwrap().clone()).unwrap(),
        state.host_waits,
    )
}

/// One argument, as AMD packs it.
fn wide(value: u64) -> [u32; 2] {
    [value as u32, (value >> 32) as u32]
}

fn print(client: Client, format: &CStr, arguments: &[&[u32]]) {
    let arguments = arguments.concat();
    // SAFETY: each caller passes the arguments that its format asks for.
    unsafe {
        let (shape, list) = (
            Shape::of(format.to_bytes()),
            VaList::new(arguments.as_ptr().cast()),
        );
        printf::print(
            client,
            STDOUT,
            CText::new(format.as_ptr().cast()),
            shape,
            list,
        );
    }
}

/// The same as `programs/printf/flood.c`.
fn flood(client: Client, thread: u32) {
    let letters = c"abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ".as_ptr() as u64;
    for round in 0..=thread * 7 % 3 {
        let (place, number) = ([thread, round], u64::from(thread));
        match (thread / 3 + round) % 4 {
            0 => print(
                client,
                c"%u %u int %lx\n",
                &[&place, &wide(number * 2_654_435_761)],
            ),
            1 => print(
                client,
                c"%u %u float %.3f\n",
                &[&place, &wide((f64::from(thread) / 8.0).to_bits())],
            ),
            2 => print(
                client,
                c"%u %u text %s\n",
                &[&place, &wide(letters + number % 61)],
            ),
            _ => print(
                client,
                c"%u %u cut %.*s\n",
                &[&place, &[thread % 19], &wide(letters)],
            ),
        }
    }
}

#[test]
fn a_flood_loses_repeats_and_tears_nothing() {
    let (text, _) = run(1024, 4 << 20, &Collected::default(), flood);
    gpuc_tests::verify::run("flood 65536", &text).unwrap();
}

#[test]
fn so_does_one_through_the_smallest_ring_to_a_slow_reader() {
    let slow = Collected {
        delay: Duration::from_millis(20),
        ..Collected::default()
    };
    let (text, waits) = run(1024, 4 << 10, &slow, flood);
    gpuc_tests::verify::run("flood 65536", &text).unwrap();
    assert!(waits > 0, "the ring was never full");
}

#[test]
fn a_flush_returns_only_after_the_text_has_been_written() {
    let output = Collected {
        delay: Duration::from_millis(2),
        ..Collected::default()
    };
    let written = Arc::clone(&output.text);
    run(6, 4 << 10, &output, move |client, thread| {
        if thread % 5 != 0 {
            let line = format!("<{thread}>");
            stream::write(client, STDOUT, line.as_bytes(), true);
            assert_eq!(gpuc::rpc::system::flush(client), Ok(()));
            assert!(String::from_utf8_lossy(&written.lock().unwrap()).contains(&line));
        }
    });
}
