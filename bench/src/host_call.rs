//! What an answered host call takes: the whole of it on a GPU, and the host's share anywhere.

#![allow(unsafe_code)]

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use anyhow::{Result, ensure};
use gpuc_host::ring::Words;
use gpuc_host::{Call, Kernel, Layout, Mailbox, Server, Settings};
use gpuc_proto::call::Request;
use gpuc_proto::message::{Head, Opcode};
use gpuc_proto::ring::{REPLY_PENDING, RunHeader, Stamp, run_slots};

use crate::context::median;
use crate::{Context, Table};

const LANES: usize = 32;
const CALLS: u32 = 2000;
/// By their ids under `--test-handlers`.
const HANDLERS: [(u32, &str); 3] = [(1, "immediate"), (2, "blocking"), (3, "async")];

/// How long a warp that is alone on the GPU spends in a call.
pub fn latency(context: &Context) -> Result<Table> {
    let image = context.image("host_call.c", 0);
    let options = format!("--test-handlers --threads {LANES}");
    if !context.on_gpu() {
        context.run(&image, &options, "1 8 2")?;
        return Ok(Table::skipped("it needs a GPU"));
    }
    let mut table = Table::new(&[
        "Microseconds for a full warp",
        "8 bytes a lane",
        "64",
        "1,024",
    ]);
    for (id, name) in HANDLERS {
        let time = |bytes: u32| {
            let run = || context.run(&image, &options, &format!("{id} {bytes} {CALLS}"));
            let seconds = median(3, || run()?.stat("kernel_seconds"))?;
            Ok::<_, anyhow::Error>(format!("{:.2}", seconds / f64::from(CALLS) * 1e6))
        };
        table.row(&[&name, &time(8)?, &time(64)?, &time(1024)?]);
    }
    table.note("The target is 6 for an immediate handler and up to 64 bytes.");
    Ok(table)
}

/// From a record's stamp to its last answer, with another core in the place of the device.
pub fn host_share(_: &Context) -> Result<Table> {
    let cores = allowed_cores();
    if cores.len() < 2 {
        return Ok(Table::skipped("it needs two cores"));
    }
    // On a thread of its own, so that later benchmarks have every core.
    let measurement = std::thread::spawn(move || measure_share(&cores[1..], &cores[..1]));
    measurement.join().expect("measuring does not panic")
}

fn measure_share(servers: &[usize], device: &[usize]) -> Result<Table> {
    // The server's threads inherit this.
    keep_to(servers)?;
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    let _inside = runtime.enter();
    let invert = |call: &mut Call| {
        for lane in call.lanes() {
            lane.buffer.iter_mut().for_each(|byte| *byte = !*byte);
        }
    };
    let settings = Settings::default();
    settings.handlers.register_immediate(1, invert);
    settings.handlers.register_blocking(2, invert);
    settings
        .handlers
        .register(3, async move |call| invert(call));
    let mailbox = Arc::new(Mailbox::create(Layout::new(4 << 20)?)?);
    let server = Server::start(Arc::clone(&mailbox), settings)?;
    keep_to(device)?;
    let mut warp = Warp { mailbox, ticket: 0 };

    let mut table = Table::new(&["Microseconds for a full warp", "8 bytes a lane", "64"]);
    let mut time = |id, bytes| {
        let microseconds = median(CALLS as usize / 4, || Ok(warp.call(Request { id, bytes })));
        microseconds.map(|time| format!("{time:.2}"))
    };
    for (id, name) in HANDLERS {
        table.row(&[&name, &time(id, 8)?, &time(id, 64)?]);
    }
    let failure = runtime.block_on(server.drain(Kernel::Finished)).failure;
    ensure!(failure.is_none(), "{failure:?}");
    Ok(table)
}

fn allowed_cores() -> Vec<usize> {
    // SAFETY: zeros are an empty set, and every core is within its size.
    unsafe {
        let mut set = std::mem::zeroed();
        libc::sched_getaffinity(0, size_of_val(&set), &mut set);
        let cores = 0..libc::CPU_SETSIZE as usize;
        cores.filter(|&core| libc::CPU_ISSET(core, &set)).collect()
    }
}

/// For the calling thread.
fn keep_to(cores: &[usize]) -> Result<()> {
    // SAFETY: as above.
    let status = unsafe {
        let mut set = std::mem::zeroed();
        cores.iter().for_each(|&core| libc::CPU_SET(core, &mut set));
        libc::sched_setaffinity(0, size_of_val(&set), &set)
    };
    ensure!(status == 0, std::io::Error::last_os_error());
    Ok(())
}

/// Writes records itself, because the warp model takes far longer over one than the server does.
struct Warp {
    mailbox: Arc<Mailbox>,
    ticket: u64,
}

impl Warp {
    /// Returns the microseconds.
    fn call(&mut self, request: Request) -> f64 {
        let (mailbox, layout) = (&self.mailbox, self.mailbox.layout());
        let words = 3 + request.bytes / 8;
        let header = RunHeader {
            lanes: (1 << LANES) - 1,
            rows: 1 + words,
            ..RunHeader::default()
        };
        let word = |row, lane| match row {
            0 => Head::new(Opcode::Call, 0, words).0,
            1 => lane as u64,
            2 => request.to_word(),
            _ => 0,
        };
        let rows = (0..header.rows).flat_map(|row| (0..LANES).map(move |lane| word(row, lane)));
        let record = header.to_words().into_iter().chain(rows);
        for (index, word) in (layout.run(self.ticket)..).zip(record) {
            mailbox.store(index, word, Ordering::Relaxed);
        }
        let last_cell = layout.reply(LANES - 1);
        mailbox.store(last_cell, REPLY_PENDING, Ordering::Relaxed);

        let (start, stamp) = (Instant::now(), Stamp::new(self.ticket, true, false));
        mailbox.store(layout.stamp(self.ticket), stamp.0, Ordering::Release);
        while mailbox.load(last_cell, Ordering::Acquire) == REPLY_PENDING {
            std::hint::spin_loop();
        }
        self.ticket += u64::from(run_slots(0, header.rows * LANES as u32));
        start.elapsed().as_secs_f64() * 1e6
    }
}
