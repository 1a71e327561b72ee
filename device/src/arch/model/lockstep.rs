//! Waves whose lanes share one program counter, as on AMD.
//!
//! Each lane is a coroutine. A lane keeps its wave to itself until it reaches a warp operation,
//! so one that spins for another lane of its own wave spins for ever, as it would on the chip.
//! Waves preempt each other at random before any access to shared memory.

use core::cell::{Cell, RefCell};
use core::panic::Location;
use core::ptr::NonNull;
use std::rc::Rc;
use std::time::{Duration, Instant};
use std::vec::Vec;

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};

use super::{Hardware, Place, with_hardware};

const STACK_BYTES: usize = 128 << 10;
/// How long every wave may do nothing but sleep before the run counts as hung.
const HANG_TIMEOUT: Duration = Duration::from_secs(20);

/// A launch in the lockstep model. Each block is one wave.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// Lanes in a wave: 32 or 64.
    pub lanes: u32,
    pub waves: u32,
    /// How many waves run at once. A later one starts only when another has ended.
    pub resident: u32,
    pub seed: u64,
}

/// Why a lane has stopped running.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Ready,
    /// It is still the wave's running lane, but other waves get a turn.
    Preempted,
    Asleep,
    /// It wants the active mask at this place in the code.
    Gathering(&'static Location<'static>),
    /// It waits for these lanes to reach a warp operation.
    Exchanging(u64),
    Done,
}

/// What the running lane and the scheduler both see.
struct Chip {
    place: Cell<Place>,
    yielder: Cell<Option<NonNull<Yielder<(), State>>>>,
    /// The value that the running lane offers, and then the mask or values that it gets.
    offered: Cell<u32>,
    gathered: Cell<u64>,
    received: Cell<[u32; 64]>,
    random: RefCell<fastrand::Rng>,
}

impl Chip {
    fn suspend(&self, state: State) {
        let yielder = self.yielder.get().expect("a lane is running");
        // SAFETY: it points into the frame of the coroutine that is running now.
        unsafe { yielder.as_ref() }.suspend(state);
        self.yielder.set(Some(yielder));
    }
}

impl Hardware for Chip {
    fn place(&self) -> Place {
        self.place.get()
    }

    fn active_mask(&self, site: &'static Location<'static>) -> u64 {
        self.suspend(State::Gathering(site));
        self.gathered.get()
    }

    fn exchange(&self, mask: u64, value: u32) -> [u32; 64] {
        let lane = self.place.get().thread;
        assert!(mask >> lane & 1 != 0, "lane {lane} is not in {mask:#x}");
        self.offered.set(value);
        self.suspend(State::Exchanging(mask));
        self.received.get()
    }

    fn sleep(&self) {
        self.suspend(State::Asleep);
    }

    fn preempt(&self) {
        if self.random.borrow_mut().u8(..4) == 0 {
            self.suspend(State::Preempted);
        }
    }
}

struct Lane {
    coroutine: Coroutine<(), State, ()>,
    state: State,
    offered: u32,
    gathered: u64,
    received: [u32; 64],
}

struct Wave {
    index: u32,
    lanes: Vec<Lane>,
    running: usize,
}

impl Wave {
    /// Runs until the wave is preempted, sleeps or is done, and says which.
    fn run(&mut self, chip: &Chip) -> State {
        loop {
            let lane = &mut self.lanes[self.running];
            chip.place.update(|place| Place {
                thread: self.running as u32,
                block: self.index,
                ..place
            });
            chip.gathered.set(lane.gathered);
            chip.received.set(lane.received);
            lane.state = match lane.coroutine.resume(()) {
                CoroutineResult::Yield(state) => state,
                CoroutineResult::Return(()) => State::Done,
            };
            lane.offered = chip.offered.get();
            match lane.state {
                State::Preempted | State::Asleep => return lane.state,
                State::Exchanging(mask) => self.try_exchange(mask),
                _ => {}
            }
            if self.first(State::Ready).is_none() {
                self.gather();
            }
            match self.first(State::Ready) {
                Some(next) => self.running = next,
                None if self.lanes.iter().all(|lane| lane.state == State::Done) => {
                    return State::Done;
                }
                None => panic!("wave {}: a lane skipped a warp operation", self.index),
            }
        }
    }

    fn first(&self, state: State) -> Option<usize> {
        self.lanes.iter().position(|lane| lane.state == state)
    }

    fn mask_of(&self, state: State) -> u64 {
        let lanes = self.lanes.iter().enumerate();
        lanes.fold(0, |mask, (index, lane)| {
            mask | u64::from(lane.state == state) << index
        })
    }

    fn try_exchange(&mut self, mask: u64) {
        let waiting = State::Exchanging(mask);
        if self.mask_of(waiting) != mask {
            return;
        }
        let mut values = [0; 64];
        for (value, lane) in values.iter_mut().zip(&self.lanes) {
            *value = lane.offered;
        }
        for lane in self.lanes.iter_mut().filter(|lane| lane.state == waiting) {
            lane.received = values;
            lane.state = State::Ready;
        }
    }

    /// Releases one group of lanes that want the active mask. The group of the lane that ran last
    /// goes first, because a wave finishes one side of a branch before it starts the other.
    fn gather(&mut self) {
        let states = self.lanes.iter().map(|lane| lane.state);
        let mut candidates = [self.lanes[self.running].state].into_iter().chain(states);
        let Some(waiting) = candidates.find(|state| matches!(state, State::Gathering(_))) else {
            return;
        };
        let mask = self.mask_of(waiting);
        for lane in self.lanes.iter_mut().filter(|lane| lane.state == waiting) {
            lane.gathered = mask;
            lane.state = State::Ready;
        }
    }
}

impl Grid {
    /// Runs `kernel` on every lane, with the thread's index in the grid.
    ///
    /// # Panics
    /// If a lane panics or traps, a lane skips a warp operation, or every wave sleeps for good.
    pub fn run(&self, kernel: impl Fn(u32) + 'static) {
        let chip = Rc::new(Chip {
            place: Cell::new(Place {
                lanes: self.lanes,
                thread: 0,
                threads: self.lanes,
                block: 0,
                blocks: self.waves,
            }),
            yielder: Cell::new(None),
            offered: Cell::new(0),
            gathered: Cell::new(0),
            received: Cell::new([0; 64]),
            random: RefCell::new(fastrand::Rng::with_seed(self.seed)),
        });
        let kernel: Rc<dyn Fn(u32)> = Rc::new(kernel);
        with_hardware(chip.clone(), || self.schedule(&chip, &kernel));
    }

    fn schedule(&self, chip: &Rc<Chip>, kernel: &Rc<dyn Fn(u32)>) {
        let mut unstarted = 0..self.waves;
        let mut resident: Vec<Wave> = Vec::new();
        let mut stacks = Vec::new();
        let mut last_ending = Instant::now();
        loop {
            let room = self.resident as usize - resident.len();
            for index in unstarted.by_ref().take(room) {
                resident.push(self.start_wave(index, chip, kernel, &mut stacks));
            }
            if resident.is_empty() {
                return;
            }
            let turn = chip.random.borrow_mut().usize(..resident.len());
            match resident[turn].run(chip) {
                State::Done => {
                    let lanes = resident.swap_remove(turn).lanes.into_iter();
                    stacks.extend(lanes.map(|lane| lane.coroutine.into_stack()));
                    last_ending = Instant::now();
                }
                State::Asleep if Self::all_asleep(&resident) => {
                    assert!(
                        last_ending.elapsed() < HANG_TIMEOUT,
                        "every wave is waiting"
                    );
                    std::thread::yield_now();
                }
                _ => {}
            }
        }
    }

    fn all_asleep(waves: &[Wave]) -> bool {
        waves
            .iter()
            .all(|wave| wave.lanes[wave.running].state == State::Asleep)
    }

    fn start_wave(
        &self,
        index: u32,
        chip: &Rc<Chip>,
        kernel: &Rc<dyn Fn(u32)>,
        stacks: &mut Vec<DefaultStack>,
    ) -> Wave {
        let start_lane = |lane| {
            let (chip, kernel) = (chip.clone(), kernel.clone());
            let thread = index * self.lanes + lane;
            let stack = stacks
                .pop()
                .unwrap_or_else(|| DefaultStack::new(STACK_BYTES).expect("memory for a stack"));
            Lane {
                coroutine: Coroutine::with_stack(stack, move |yielder, ()| {
                    chip.yielder.set(Some(NonNull::from(yielder)));
                    kernel(thread);
                }),
                state: State::Ready,
                offered: 0,
                gathered: 0,
                received: [0; 64],
            }
        };
        Wave {
            index,
            lanes: (0..self.lanes).map(start_lane).collect(),
            running: 0,
        }
    }
}
