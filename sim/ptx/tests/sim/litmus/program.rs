//! A small concurrent program, and what the simulator makes of it.

use std::collections::BTreeSet;
use std::fmt::Write;

use gpuc_sim::{Config, Fill, Launch, Machine, Schedule};
use gpuc_sim_ptx::parse;

use crate::harness::{HEADER, LAUNCH, NEVER, read_words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Load,
    Store,
    Exchange,
    Fence,
}

#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub thread: usize,
    pub kind: Kind,
    /// As PTX spells them. A plain access is `weak`, and its scope means nothing.
    pub semantics: &'static str,
    pub scope: &'static str,
    pub location: usize,
    pub value: u32,
}

impl Event {
    pub fn reads(&self) -> bool {
        matches!(self.kind, Kind::Load | Kind::Exchange)
    }

    pub fn writes(&self) -> bool {
        matches!(self.kind, Kind::Store | Kind::Exchange)
    }
}

/// Where the threads run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    Lanes,
    Warps,
    /// Two warps in each block.
    Pairs,
    Blocks,
}

impl Placement {
    /// The threads of a block, and the distance in the grid from one of the program's to the next.
    fn shape(self) -> (usize, usize) {
        match self {
            Self::Lanes => (4, 1),
            Self::Warps => (128, 32),
            Self::Pairs => (64, 32),
            Self::Blocks => (1, 1),
        }
    }

    pub fn block_of(self, thread: usize) -> usize {
        let (width, stride) = self.shape();
        thread * stride / width
    }
}

pub const LOCATIONS: usize = 3;

/// What each read returns, in the order of the events, and then what each location ends with.
pub type Outcome = Vec<u32>;

/// At most four threads. Each one's events are together, and in program order.
#[derive(Debug)]
pub struct Program {
    pub events: Vec<Event>,
    pub placement: Placement,
}

impl Program {
    fn read_count(&self) -> usize {
        self.events.iter().filter(|event| event.reads()).count()
    }

    /// The parameter points to a word for each read, and then to the locations.
    fn ptx(&self) -> String {
        let (mut text, mut reads) = (String::new(), 0);
        for events in self.events.chunk_by(|a, b| a.thread == b.thread) {
            let thread = events[0].thread * self.placement.shape().1;
            let mut results = String::new();
            _ = writeln!(
                text,
                "setp.ne.u32 %p, %id, {thread}; @%p bra AFTER{thread};"
            );
            for event in events {
                let order = match event.semantics {
                    "weak" => "weak".to_owned(),
                    semantics => format!("{semantics}.{}", event.scope),
                };
                let at = format!("[%data+{}]", 4 * (self.read_count() + event.location));
                let value = event.value;
                _ = match event.kind {
                    Kind::Load => writeln!(text, "ld.{order}.u32 %r{reads}, {at};"),
                    Kind::Store => writeln!(text, "st.{order}.u32 {at}, {value};"),
                    Kind::Exchange => {
                        writeln!(text, "atom.{order}.exch.b32 %r{reads}, {at}, {value};")
                    }
                    Kind::Fence => writeln!(text, "fence.{order};"),
                };
                if event.reads() {
                    _ = writeln!(results, "st.u32 [%data+{}], %r{reads};", 4 * reads);
                    reads += 1;
                }
            }
            _ = writeln!(text, "{results} ret; AFTER{thread}:");
        }
        format!(
            "{HEADER}.entry test(.param .u64 data) {{
                .reg .pred %p; .reg .b32 %r<16>, %id, %block, %size; .reg .b64 %data;
                mov.u32 %id, %tid.x; mov.u32 %block, %ctaid.x; mov.u32 %size, %ntid.x;
                mad.lo.u32 %id, %block, %size, %id; ld.param.u64 %data, [data];
                {text} ret;
            }}"
        )
    }

    /// The outcomes of as many runs as it takes for `is_enough` to accept their number and them.
    pub fn simulate(
        &self,
        is_enough: impl Fn(usize, &BTreeSet<Outcome>) -> bool,
    ) -> BTreeSet<Outcome> {
        let config = Config {
            schedule: Schedule::Random,
            ..Config::default()
        };
        let mut machine = Machine::new(parse(&self.ptx()).unwrap(), config).unwrap();
        let bytes = vec![0; 4 * (self.read_count() + LOCATIONS)];
        let data = machine.alloc(bytes.len() as u64, Fill::Zero).unwrap();
        let last = self.events.last().unwrap().thread;
        let (width, stride) = self.placement.shape();
        let launch = Launch {
            blocks: [self.placement.block_of(last) as u32 + 1, 1, 1],
            threads: [width.min(last * stride + 1) as u32, 1, 1],
            params: &[&data.to_le_bytes()],
            ..LAUNCH
        };
        let (mut runs, mut outcomes) = (0, BTreeSet::new());
        while !is_enough(runs, &outcomes) {
            machine.write(data, &bytes).unwrap();
            machine.launch(&launch, &NEVER).unwrap();
            outcomes.insert(read_words(&machine, data, bytes.len() / 4));
            runs += 1;
        }
        outcomes
    }
}
