//! The server alone, beside a loop over glibc's `fprintf`.

#![allow(unsafe_code)]

use std::ffi::CStr;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::IntoRawFd;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use gpuc::arch::model::Grid;
use gpuc::rpc::Client;
use gpuc::stdio::arguments::CText;
use gpuc::varargs::VaList;
use gpuc_host::{Destination, Kernel, Layout, Mailbox, Server, Stream};
use gpuc_proto::message::STDOUT;
use gpuc_proto::ring::Counters;
use gpuc_proto::shape::Shape;

use crate::context::median;
use crate::{Context, Table};

const FORMAT: &CStr = c"%d %f %s\n";
const WORD: &CStr = c"hello";
const WARPS: u32 = 8192;
const LINES: u32 = 32 * WARPS;

fn value(line: u32) -> f64 {
    f64::from(line) * 0.37
}

struct ToFile(File);

impl Destination for ToFile {
    fn write_all(&mut self, _: Stream, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all(bytes)
    }
}

pub fn rate_and_idle_cost(context: &Context) -> Result<Table> {
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    let _inside = runtime.enter();
    let (mailbox, [ours, theirs]) = (
        filled_mailbox()?,
        ["server", "glibc"].map(|name| context.scratch(name)),
    );
    let rate = |start: Instant| f64::from(LINES) / start.elapsed().as_secs_f64() / 1e6;

    // Serving changes nothing that a new server reads, so one filling does for every round.
    let server_rate = median(5, || {
        let (file, start) = (File::create(&ours)?, Instant::now());
        runtime
            .block_on(Server::start(Arc::clone(&mailbox), ToFile(file))?.drain(Kernel::Finished));
        Ok(rate(start))
    })?;
    let glibc_rate = median(5, || {
        let start = Instant::now();
        print_with_glibc(&theirs).map(|()| rate(start))
    })?;
    ensure!(
        fs::read(&ours)? == fs::read(&theirs)?,
        "the server's text is not glibc's"
    );

    let server = Server::start(mailbox, ToFile(File::create(&ours)?))?;
    runtime.block_on(server.drain(Kernel::Finished));
    let (start, used) = (Instant::now(), cpu_time());
    std::thread::sleep(Duration::from_secs(2));
    let idle_share = (cpu_time() - used).div_duration_f64(start.elapsed());

    let mut table = Table::new(&[
        "`%d %f %s\\n` into a file",
        "Server",
        "glibc's `fprintf`",
        "Ratio",
    ]);
    let cells =
        [server_rate, glibc_rate, server_rate / glibc_rate].map(|cell| format!("{cell:.2}"));
    table.row(&[&"Million lines a second", &cells[0], &cells[1], &cells[2]]);
    table.note(format!(
        "An idle server uses {:.2}% of a core.",
        100.0 * idle_share
    ));
    Ok(table)
}

/// A ring that holds every line, posted by the device's own code in the warp model.
fn filled_mailbox() -> Result<Arc<Mailbox>> {
    let mailbox = Mailbox::create(Layout::new(16 << 20)?)?;
    let mut counters = vec![0u64; size_of::<Counters>() / 8];
    let channel = mailbox
        .layout()
        .channel(mailbox.start() as u64, counters.as_mut_ptr() as u64);
    let grid = Grid {
        lanes: 32,
        waves: WARPS,
        resident: 1,
        seed: 0,
    };
    grid.run(move |line| {
        let [value, word] = [value(line).to_bits(), WORD.as_ptr() as u64];
        let arguments = [
            line,
            value as u32,
            (value >> 32) as u32,
            word as u32,
            (word >> 32) as u32,
        ];
        let (list, shape) = (
            VaList::new(arguments.as_ptr().cast()),
            Shape::of(FORMAT.to_bytes()),
        );
        // SAFETY: the mailbox and the counters outlive the run, and the arguments fit the format.
        unsafe {
            let format = CText::new(FORMAT.as_ptr().cast());
            gpuc::stdio::printf::print(Client::new(&channel), STDOUT, format, shape, list);
        }
    });
    Ok(mailbox.into())
}

fn print_with_glibc(path: &Path) -> Result<()> {
    let descriptor = File::create(path)?.into_raw_fd();
    // SAFETY: the stream takes the descriptor, and the arguments fit the format.
    unsafe {
        let stream = libc::fdopen(descriptor, c"w".as_ptr());
        ensure!(!stream.is_null(), "fdopen failed");
        for line in 0..LINES {
            libc::fprintf(stream, FORMAT.as_ptr(), line, value(line), WORD.as_ptr());
        }
        libc::fclose(stream);
    }
    Ok(())
}

/// Over all threads of this process.
fn cpu_time() -> Duration {
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: the result is a valid place.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
