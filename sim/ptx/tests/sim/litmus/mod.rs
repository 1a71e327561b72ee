//! The standard litmus tests and random programs, against the axioms of PTX's memory model.

mod axioms;
mod program;

use Level::*;
use program::{Event, Kind, LOCATIONS, Outcome, Placement, Program};

const SCOPES: [&str; 3] = ["cta", "gpu", "sys"];
/// Every program runs this often, and up to the second number until its weak outcome appears.
const RUNS: usize = 400;
const MOST_RUNS: usize = 20_000;

/// How the accesses of a test are ordered, from the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Plain,
    Relaxed,
    ReleaseAcquire,
    /// Relaxed, with a fence between each two of a thread.
    Fences,
    SequentialFences,
}

struct Litmus {
    /// Threads between bars. `x=1` stores, and `x?1` loads and sees 1 in the weak outcome.
    threads: &'static str,
    /// What the locations hold after the weak outcome.
    last: [u32; LOCATIONS],
    /// The weakest level that forbids it, if the scope includes every thread.
    forbidden_from: Level,
}

impl Litmus {
    /// The program, and its weak outcome.
    fn build(&self, level: Level, scope: &'static str, placement: Placement) -> (Program, Outcome) {
        let (mut events, mut outcome) = (Vec::new(), Vec::new());
        for (thread, accesses) in self.threads.split('|').enumerate() {
            for (index, access) in accesses.split_whitespace().map(str::as_bytes).enumerate() {
                let is_load = access[1] == b'?';
                let event = Event {
                    thread,
                    kind: if is_load { Kind::Load } else { Kind::Store },
                    semantics: match level {
                        Plain => "weak",
                        ReleaseAcquire if is_load => "acquire",
                        ReleaseAcquire => "release",
                        _ => "relaxed",
                    },
                    scope,
                    location: (access[0] - b'x').into(),
                    value: (access[2] - b'0').into(),
                };
                if index > 0 && level >= Fences {
                    events.push(Event {
                        kind: Kind::Fence,
                        semantics: if level == Fences { "acq_rel" } else { "sc" },
                        ..event
                    });
                }
                events.push(event);
                outcome.extend(is_load.then_some(event.value));
            }
        }
        outcome.extend(self.last);
        (Program { events, placement }, outcome)
    }

    /// Checks the axioms' verdict, and that the simulator shows the weak outcome just where it is
    /// allowed, or else never.
    fn check(&self, can_be_shown: bool) {
        let is_one_thread = !self.threads.contains('|');
        for level in [Plain, Relaxed, ReleaseAcquire, Fences, SequentialFences] {
            for scope in SCOPES {
                for placement in [Placement::Lanes, Placement::Warps, Placement::Blocks] {
                    let (program, weak) = self.build(level, scope, placement);
                    let case = format!("{level:?} at .{scope} between {placement:?}");
                    let in_scope =
                        scope != "cta" || placement != Placement::Blocks || is_one_thread;
                    let is_allowed = level < self.forbidden_from || !in_scope;
                    let allowed = program.allowed_outcomes();
                    assert_eq!(allowed.contains(&weak), is_allowed, "the axioms, {case}");

                    let must_appear = is_allowed && can_be_shown;
                    let seen = program.simulate(|runs, seen| {
                        runs >= MOST_RUNS || runs >= RUNS && (!must_appear || seen.contains(&weak))
                    });
                    assert!(seen.is_subset(&allowed), "{case}: {seen:?}");
                    assert_eq!(seen.contains(&weak), must_appear, "the simulator, {case}");
                }
            }
        }
    }
}

fn litmus(threads: &'static str, last: [u32; LOCATIONS], forbidden_from: Level) -> Litmus {
    Litmus {
        threads,
        last,
        forbidden_from,
    }
}

#[test]
fn mp_needs_a_release_and_an_acquire() {
    litmus("x=1 y=1 | y?1 x?0", [1, 1, 0], ReleaseAcquire).check(true);
}

#[test]
fn sb_needs_sequential_fences() {
    litmus("x=1 y?0 | y=1 x?0", [1, 1, 0], SequentialFences).check(true);
}

#[test]
fn lb_never_appears_because_no_load_reads_a_store_that_has_not_run() {
    litmus("x?1 y=1 | y?1 x=1", [1, 1, 0], ReleaseAcquire).check(false);
}

#[test]
fn corr_needs_strong_accesses() {
    litmus("x=1 | x?1 x?0", [1, 0, 0], Relaxed).check(true);
}

#[test]
fn coww_is_always_forbidden() {
    litmus("x=1 x=2", [1, 0, 0], Plain).check(true);
}

#[test]
fn two_plus_two_writes_need_sequential_fences() {
    litmus("x=1 y=2 | y=1 x=2", [1, 1, 0], SequentialFences).check(true);
}

#[test]
fn wrc_needs_a_release_and_an_acquire() {
    litmus("x=1 | x?1 y=1 | y?1 x?0", [1, 1, 0], ReleaseAcquire).check(true);
}

#[test]
fn isa2_needs_a_release_and_an_acquire() {
    litmus("x=1 y=1 | y?1 z=1 | z?1 x?0", [1, 1, 1], ReleaseAcquire).check(true);
}

#[test]
fn iriw_needs_sequential_fences() {
    litmus("x=1 | y=1 | x?1 y?0 | y?1 x?0", [1, 1, 0], SequentialFences).check(true);
}

#[test]
fn s_needs_a_release_and_an_acquire() {
    litmus("x=2 y=1 | y?1 x=1", [2, 1, 0], ReleaseAcquire).check(true);
}

fn random_program(rng: &mut fastrand::Rng) -> Program {
    let threads = rng.usize(2..=4);
    let mut events: Vec<Event> = Vec::new();
    for thread in 0..threads {
        for _ in 0..rng.usize(2..=9 / threads) {
            let (kind, semantics): (_, &[_]) = match rng.u8(..10) {
                0..3 => (Kind::Load, &["weak", "relaxed", "acquire", "acquire"]),
                3..6 => (Kind::Store, &["weak", "relaxed", "release", "release"]),
                6..8 => (
                    Kind::Exchange,
                    &["relaxed", "acquire", "release", "acq_rel"],
                ),
                _ => (Kind::Fence, &["acq_rel", "acq_rel", "sc"]),
            };
            // More writes to one location would make the executions too many to try.
            let location = rng.usize(..2);
            let writes = events
                .iter()
                .filter(|event| event.writes() && event.location == location);
            events.push(Event {
                thread,
                kind,
                semantics: rng.choice(semantics).unwrap(),
                scope: SCOPES[rng.usize(..3)],
                location: if writes.count() < 3 { location } else { 2 },
                value: events.len() as u32 + 1,
            });
        }
    }
    let placements = [
        Placement::Lanes,
        Placement::Warps,
        Placement::Pairs,
        Placement::Blocks,
    ];
    Program {
        events,
        placement: rng.choice(placements).unwrap(),
    }
}

#[test]
fn random_programs_show_no_outcome_that_the_axioms_forbid() {
    let mut rng = fastrand::Rng::with_seed(1);
    let programs =
        std::env::var("GPUC_LITMUS_PROGRAMS").map_or(300, |count| count.parse().unwrap());
    for _ in 0..programs {
        let program = random_program(&mut rng);
        let (seen, allowed) = (
            program.simulate(|runs, _| runs == RUNS),
            program.allowed_outcomes(),
        );
        let forbidden: Vec<_> = seen.difference(&allowed).collect();
        assert!(forbidden.is_empty(), "{forbidden:?} from {program:#?}");
    }
}
