//! The server alone, beside a loop over glibc's `fprintf`.

#![allow(unsafe_code)]

use std::collections::HashMap;
use std::ffi::CStr;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::IntoRawFd;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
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
const WRITER: &str = "bench-writer";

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
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder.thread_name(WRITER).build()?;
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

    let mut stages = Vec::new();
    for _ in 0..5 {
        let (file, before) = (File::create(&ours)?, thread_times()?);
        let server = Server::start(Arc::clone(&mailbox), ToFile(file))?;
        runtime.block_on(server.drain(Kernel::Finished));
        stages.push(nanoseconds_by_stage(&before, &thread_times()?));
    }
    let [polling, formatting, writing] = [0, 1, 2].map(|stage| {
        stages.sort_by(|one, other| one[stage].total_cmp(&other[stage]));
        stages[stages.len() / 2][stage]
    });

    let server = Server::start(mailbox, ToFile(File::create(&ours)?))?;
    runtime.block_on(server.drain(Kernel::Finished));
    let process_time = || cpu_time(libc::CLOCK_PROCESS_CPUTIME_ID).context("no CPU clock");
    let (start, used) = (Instant::now(), process_time()?);
    std::thread::sleep(Duration::from_secs(2));
    let idle_share = (process_time()? - used).div_duration_f64(start.elapsed());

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
        "A line takes {polling:.1} ns of CPU time on the polling thread, {formatting:.1} on the \
         formatting threads and {writing:.1} on the writer."
    ));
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
    let descriptor = mailbox
        .layout()
        .descriptor(mailbox.start() as u64, counters.as_mut_ptr() as u64);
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
            gpuc::stdio::printf::print(Client::new(&descriptor), STDOUT, format, shape, list);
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

/// The name and the CPU time of each of this process's threads, by its id.
type ThreadTimes = HashMap<i32, (String, Duration)>;

fn thread_times() -> Result<ThreadTimes> {
    let read = |task: io::Result<fs::DirEntry>| {
        let task = task.ok()?;
        let id: i32 = task.file_name().to_str()?.parse().ok()?;
        let name = fs::read_to_string(task.path().join("comm")).ok()?;
        // Linux's number for a thread's clock, as `pthread_getcpuclockid` makes it.
        Some((id, (name, cpu_time(!id << 3 | 6)?)))
    };
    // The threads of an earlier server may end meanwhile.
    Ok(fs::read_dir("/proc/self/task")?.filter_map(read).collect())
}

/// What a line has taken on the polling thread, the formatting threads and the writer.
fn nanoseconds_by_stage(before: &ThreadTimes, after: &ThreadTimes) -> [f64; 3] {
    ["gpuc-server", "gpuc-format", WRITER].map(|stage| {
        let threads = after.iter().filter(|(_, (name, _))| name.trim() == stage);
        let earlier = |id| before.get(id).map_or(Duration::ZERO, |&(_, time)| time);
        let used: Duration = threads.map(|(id, (_, time))| *time - earlier(id)).sum();
        used.as_secs_f64() * 1e9 / f64::from(LINES)
    })
}

fn cpu_time(clock: libc::clockid_t) -> Option<Duration> {
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: the result is a valid place.
    let status = unsafe { libc::clock_gettime(clock, &mut time) };
    (status == 0).then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}
