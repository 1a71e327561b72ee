//! Writes what `rpc-proto` defines as C macros, for the headers that speak the protocol themselves.

use std::fmt::{Display, Write};
use std::mem::offset_of;

use gpuc_proto::format::{ArgKind, ArgUses};
use gpuc_proto::message::{Head, NULL_TEXT, Opcode, STDOUT};
use gpuc_proto::ring::{self, Counters, MailboxDescriptor, RunHeader, Stamp};
use gpuc_proto::thread_state::{self, Record, TABLES, TEST_TABLE, WarpSlot};
use gpuc_proto::{heap, symbols};

/// Programs of clang's have a pool of their own, and lack these variables.
const FOR_NVCC: [&str; 2] = [symbols::THREAD_POOL, symbols::LIBC_IS_LINKED];

/// The variables that the host fills in, in a program that `gpuc-cc` has not linked.
pub fn variables() -> impl Iterator<Item = &'static str> {
    symbols::variables()
        .filter(|&name| !name.starts_with(symbols::TEST_PREFIX) && name != symbols::LOCAL_TABLE)
}

#[derive(Default)]
struct Macros(String);

impl Macros {
    fn define(&mut self, name: &str, value: impl Display) {
        let _ = writeln!(self.0, "#define __GPUC_{name} {value}");
    }

    /// Defines a macro that calls its argument with each item.
    fn list(&mut self, name: &str, items: impl IntoIterator<Item = impl Display>) {
        let calls: Vec<_> = items.into_iter().map(|it| format!("each({it})")).collect();
        self.define(&format!("{name}(each)"), calls.join(" \\\n    "));
    }

    fn section(&mut self, comment: &str) {
        let _ = writeln!(self.0, "\n/* {comment} */");
    }
}

pub fn header() -> String {
    let mut macros = Macros::default();
    names(&mut macros);
    thread_pool(&mut macros);
    layout(&mut macros);
    messages(&mut macros);
    letters(&mut macros);
    let (guard, body) = ("_GPUC_DETAIL_WIRE_H", macros.0);
    format!("/* Generated from rpc-proto. */\n#ifndef {guard}\n#define {guard}\n{body}\n#endif\n")
}

fn names(macros: &mut Macros) {
    macros.section("What the host looks up.");
    macros.define("PROTOCOL", gpuc_proto::VERSION);
    macros.define("PROTOCOL_SYMBOL", symbols::PROTOCOL);
    macros.define("PROTOCOL_NAME", format!("{:?}", symbols::PROTOCOL));
    macros.define("MAILBOX_SYMBOL", symbols::MAILBOX);
    macros.define("MAILBOX_NAME", format!("{:?}", symbols::MAILBOX));
    let (for_nvcc, for_all): (Vec<_>, _) = variables().partition(|name| FOR_NVCC.contains(name));
    macros.list("VARIABLES", for_all);
    macros.list("NVCC_VARIABLES", for_nvcc);
    macros.define("NAME(name)", "#name,");
}

fn thread_pool(macros: &mut Macros) {
    macros.section("The pool of per-thread state: each table, with the bytes of an entry.");
    let tables = TABLES.iter().filter(|(name, _)| *name != TEST_TABLE);
    let tables = tables.map(|(name, bytes)| format!("{name}, {bytes}"));
    macros.list("THREAD_TABLES", tables);
    macros.define("THREAD_TABLE_COUNT", TABLES.len());
    macros.define("RECORD_BYTES", size_of::<Record>());
    macros.define("WARP_SLOT_BYTES", size_of::<WarpSlot>());
    macros.define("NVIDIA_WARP_SLOTS", thread_state::NVIDIA_WARP_SLOTS);
    macros.define("AMD_WARP_SLOTS", thread_state::AMD_WARP_SLOTS);
}

fn layout(macros: &mut Macros) {
    macros.section("Sizes, and offsets in bytes.");
    let longest_run = ring::run_slots(ring::MAX_SHARED_BYTES, ring::MAX_BODY_WORDS);
    for (name, value) in [
        ("SLOT_WORDS", ring::SLOT_WORDS as usize),
        ("LONGEST_RUN", longest_run as usize),
        ("MAX_SHARED_BYTES", ring::MAX_SHARED_BYTES as usize),
        ("HEADER_WORDS", RunHeader::WORDS as usize),
        ("REPLY_SLOTS", ring::REPLY_SLOTS as usize),
        ("CELLS_PER_REPLY_SLOT", ring::MAX_LANES as usize),
        ("MAILBOX_BYTES", size_of::<MailboxDescriptor>()),
        ("MAILBOX_SLOTS", offset_of!(MailboxDescriptor, slots)),
        ("MAILBOX_STAMPS", offset_of!(MailboxDescriptor, stamps)),
        (
            "MAILBOX_READ_POSITION",
            offset_of!(MailboxDescriptor, read_position),
        ),
        ("MAILBOX_REPLIES", offset_of!(MailboxDescriptor, replies)),
        ("MAILBOX_COUNTERS", offset_of!(MailboxDescriptor, counters)),
        (
            "MAILBOX_SLOT_COUNT",
            offset_of!(MailboxDescriptor, slot_count),
        ),
        (
            "MAILBOX_BODY_WORDS",
            offset_of!(MailboxDescriptor, body_words),
        ),
        ("COUNTERS_NEXT_TICKET", offset_of!(Counters, next_ticket)),
        (
            "COUNTERS_KNOWN_READ_POSITION",
            offset_of!(Counters, known_read_position),
        ),
        ("COUNTERS_REPLY_LOCKS", offset_of!(Counters, reply_locks)),
        ("HEAP_SEGMENTS", offset_of!(heap::Descriptor, segments)),
    ] {
        macros.define(name, value);
    }

    macros.section("The bit at which each field of a run's header starts.");
    let mut field = |name: &str, set: fn(&mut RunHeader)| {
        let mut header = RunHeader::default();
        set(&mut header);
        let words = (0..).step_by(64).zip(header.to_words());
        let mut bits = words.filter(|&(_, word)| word != 0);
        let (start, word) = bits.next().expect("each field is sent");
        macros.define(&format!("HEADER_{name}"), start + word.ilog2());
    };
    field("LANES", |header| header.lanes = 1);
    field("BLOCK_X", |header| header.block_x = 1);
    field("BLOCK_Y", |header| header.block_y = 1);
    field("BLOCK_Z", |header| header.block_z = 1);
    field("FIRST_THREAD", |header| header.first_thread = 1);
    field("THREADS_X", |header| header.threads_x = 1);
    field("THREADS_Y", |header| header.threads_y = 1);
    field("SHARED_BYTES", |header| header.shared_bytes = 1);
    field("ROWS", |header| header.rows = 1);
    field("RUNS_LEFT", |header| header.runs_left = 1);

    macros.section("A stamp's flags, and the bit at which its ticket starts.");
    let published = Stamp::new(0, false, false).0;
    let added = |stamp: Stamp| stamp.0 ^ published;
    macros.define("STAMP_PUBLISHED", published);
    macros.define("STAMP_FIRST", added(Stamp::new(0, true, false)));
    macros.define("STAMP_WAITED", added(Stamp::new(0, false, true)));
    macros.define("STAMP_TICKET", added(Stamp::new(1, false, false)).ilog2());
}

fn messages(macros: &mut Macros) {
    macros.section("Heads with no words, and the bits at which a head's other fields start.");
    let count = |detail, words| Head::new(Opcode::Count, detail, words).0;
    let print = Head::new(Opcode::Printf, STDOUT, 0).0;
    macros.define("HEAD_PRINTF_TO_STDOUT", print);
    macros.define("HEAD_COUNT", count(0, 0));
    macros.define("HEAD_ASSERT", Head::new(Opcode::Assert, 0, 0).0);
    macros.define("HEAD_DETAIL", (count(1, 0) ^ count(0, 0)).ilog2());
    macros.define("HEAD_WORDS", (count(0, 1) ^ count(0, 0)).ilog2());
    macros.define("REPLY_PENDING", format!("{:#x}ull", ring::REPLY_PENDING));
    macros.define("NULL_TEXT", format!("{NULL_TEXT:#x}ull"));
}

/// Asks the format engine what each character does after a `%`.
fn letters(macros: &mut Macros) {
    macros.section("Sets of ASCII characters, as a low and a high word.");
    let uses = |format: &[u8]| ArgUses::new(format).count();
    let takes = |format: &[u8], kind| ArgUses::new(format).map(|it| it.kind).eq([kind]);
    let mut set = |name: &str, holds: &dyn Fn(u8) -> bool| {
        let members = (1..128).filter(|&letter| holds(letter));
        let bits: u128 = members.map(|letter| 1 << letter).sum();
        macros.define(name, format!("{:#x}ull, {:#x}ull", bits as u64, bits >> 64));
    };
    set("TAKES_ARGUMENT", &|letter| uses(&[b'%', letter]) == 1);
    set("MODIFIERS", &|letter| {
        uses(&[b'%', letter]) == 0 && uses(&[b'%', letter, b'd']) == 1
    });
    set("LONG_MODIFIERS", &|letter| {
        uses(&[b'%', letter]) == 0 && takes(&[b'%', letter, b'd'], ArgKind::Long)
    });
    set("TAKES_INT", &|letter| takes(&[b'%', letter], ArgKind::Int));
}
