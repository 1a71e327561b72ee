//! Causality order: which accesses of other threads come before a thread's next one.
//!
//! A vector clock for each of 4,096 threads would be too slow. So synchronising only adds a node to
//! a graph, and the graph is searched on the rare occasion that the answer matters. Wherever a limit
//! is reached, the answer is "ordered". That can hide a weak outcome or a race, but not invent one.

use super::recent::{Id, Recent};
use crate::grid::{MAX_WARPS, WarpPosition};
use crate::mask::Mask;

const NODES: u64 = 1 << 16;
const REMEMBERED_ANSWERS: usize = 256;

/// A warp's number in the grid: its block's index times `MAX_WARPS`, plus its own.
pub type WarpId = u32;
/// The host counts as a thread of this warp.
pub const HOST: WarpId = u32::MAX;

/// Blocks that are 2^26 apart share numbers, and so count as ordered.
#[inline(always)]
pub fn warp_id(position: WarpPosition) -> WarpId {
    position.block as u32 % (1 << 26) * MAX_WARPS + position.warp as u32
}

pub fn block_of(warp: WarpId) -> u32 {
    warp / MAX_WARPS
}

/// What some lanes of a warp did at one time. It is packed because the tables are full of them.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
pub struct Event {
    pub time: u64,
    pub lanes: Mask,
    pub warp: WarpId,
}

/// All that some threads did before a time.
#[derive(Clone, Copy, Default)]
pub struct Past {
    pub until: u64,
    pub warp: WarpId,
    pub lanes: Mask,
    /// Whether it holds for every warp in the block of `warp`.
    pub is_for_block: bool,
}

impl Past {
    pub fn of(warp: WarpId, lanes: Mask, until: u64) -> Self {
        Self {
            until,
            warp,
            lanes,
            is_for_block: false,
        }
    }

    /// The lanes of `event` that lie in it.
    #[inline]
    pub fn covered(self, event: Event) -> Mask {
        let is_about = self.warp == event.warp
            || self.is_for_block && block_of(self.warp) == block_of(event.warp);
        if is_about && event.time < self.until {
            self.lanes & event.lanes
        } else {
            0
        }
    }
}

/// A set of accesses: the past of a node, and those of the nodes that it leads to.
pub type View = Id;

struct Node {
    past: Past,
    parents: [View; 2],
    /// The view has no access from this time on.
    horizon: u64,
    /// The last search that came here.
    search: u64,
    is_swept: bool,
}

#[derive(Clone, Copy, Default)]
struct Answer {
    view: View,
    event: Event,
    ordered: Mask,
}

#[derive(Default)]
pub struct Causality {
    /// Whether all that a warp has done comes before the next access of any of its lanes.
    pub is_lockstep: bool,
    nodes: Recent<Node, NODES>,
    now: u64,
    /// Every access before this time counts as ordered before every later one.
    floor: u64,
    searches: u64,
    queue: Vec<View>,
    /// Empty until the first search.
    answers: Vec<Answer>,
    /// The lanes of a warp mostly make the same join, and should then share its result.
    last_join: ([View; 2], View),
}

impl Causality {
    #[inline]
    pub fn now(&self) -> u64 {
        self.now
    }

    pub fn floor(&self) -> u64 {
        self.floor
    }

    /// A time that is later than every access so far, and not later than any to come.
    #[inline]
    pub fn tick(&mut self) -> u64 {
        self.now += 1;
        self.now
    }

    /// Orders all that has happened before all that will.
    pub fn order_everything(&mut self) {
        self.floor = self.tick();
        self.nodes.clear();
    }

    /// Lets the caller forget views, by giving them to every thread.
    pub fn give_to_all(&mut self, views: [View; 2]) {
        let horizons = views.map(|view| self.horizon(view));
        self.floor = horizons.into_iter().fold(self.floor, u64::max);
    }

    #[inline]
    fn horizon(&self, view: View) -> u64 {
        self.nodes.get(view).map_or(0, |node| node.horizon)
    }

    /// The view that holds `past` and both `parents`.
    #[inline]
    pub fn extend(&mut self, past: Past, parents: [View; 2]) -> View {
        let inherited = self.horizon(parents[0]).max(self.horizon(parents[1]));
        let horizon = past.until.max(inherited);
        let (view, forgotten) = self.nodes.push(Node {
            past,
            parents,
            horizon,
            search: 0,
            is_swept: false,
        });
        if let Some(node) = forgotten {
            self.floor = self.floor.max(node.horizon);
        }
        view
    }

    #[inline]
    pub fn join(&mut self, first: View, second: View) -> View {
        if first == second || second == View::default() {
            first
        } else {
            self.join_different(first, second)
        }
    }

    fn join_different(&mut self, first: View, second: View) -> View {
        let live = |view| self.nodes.get(view).filter(|it| it.horizon > self.floor);
        match (live(first), live(second)) {
            (_, None) => return first,
            (None, _) => return second,
            (Some(node), _) if node.parents.contains(&second) => return first,
            (_, Some(node)) if node.parents.contains(&first) => return second,
            _ => {}
        }
        let parents = [first, second];
        if self.last_join.0 != parents {
            self.last_join = (parents, self.extend(Past::default(), parents));
        }
        self.last_join.1
    }

    /// The lanes of `event` that `view` holds, or all of them if `budget` nodes do not tell.
    #[inline]
    pub fn ordered_lanes(&mut self, view: View, event: Event, budget: usize) -> Mask {
        if event.time < self.floor {
            return event.lanes;
        }
        match self.nodes.get(view) {
            Some(node) if node.past.covered(event) == event.lanes => event.lanes,
            Some(node) if event.time < node.horizon => self.recall(view, event, budget),
            _ => 0,
        }
    }

    fn recall(&mut self, view: View, event: Event, budget: usize) -> Mask {
        let key = view.number() * 31 + event.time * 7 + u64::from(event.warp);
        let index = key as usize % REMEMBERED_ANSWERS;
        self.answers.resize(REMEMBERED_ANSWERS, Answer::default());
        let answer = self.answers[index];
        let is_alike =
            (answer.view, answer.event.time, answer.event.warp) == (view, event.time, event.warp);
        if !is_alike || event.lanes & !answer.event.lanes != 0 {
            self.answers[index] = self.search(view, event, budget);
        }
        self.answers[index].ordered & event.lanes
    }

    /// Breadth first, since a correct program has a short path. The answer may cover more lanes
    /// than were asked about.
    fn search(&mut self, view: View, event: Event, budget: usize) -> Answer {
        let whole_warp = Event {
            lanes: Mask::MAX,
            ..event
        };
        let answer = |lanes, ordered| Answer {
            view,
            event: Event { lanes, ..event },
            ordered,
        };
        self.searches += 1;
        self.queue.clear();
        self.queue.push(view);
        let mut ordered = 0;
        for next in 0..budget {
            let Some(&view) = self.queue.get(next) else {
                return answer(Mask::MAX, ordered);
            };
            let Some(node) = self.nodes.get_mut(view) else {
                continue;
            };
            if node.horizon <= event.time || node.search == self.searches {
                continue;
            }
            node.search = self.searches;
            ordered |= node.past.covered(whole_warp);
            if event.lanes & !ordered == 0 {
                return answer(ordered, ordered);
            }
            self.queue.extend(node.parents);
        }
        answer(Mask::MAX, Mask::MAX)
    }

    /// Visits each past in `view` that reaches beyond `time` and that no earlier sweep has visited.
    pub fn sweep(&mut self, view: View, time: u64, mut visit: impl FnMut(Past)) {
        self.queue.clear();
        self.queue.push(view);
        while let Some(view) = self.queue.pop() {
            if let Some(node) = self.nodes.get_mut(view)
                && node.horizon > time
                && !std::mem::replace(&mut node.is_swept, true)
            {
                if node.past.until > time {
                    visit(node.past);
                }
                self.queue.extend(node.parents);
            }
        }
    }
}

/// One thread, at its next access.
pub struct Observer<'a> {
    pub causality: &'a mut Causality,
    pub access: Event,
    view: View,
    /// How many nodes a search may visit.
    budget: usize,
    /// The loads that cannot see this access, although nothing orders them.
    pub finished_loads: Past,
}

impl<'a> Observer<'a> {
    #[inline(always)]
    pub fn new(causality: &'a mut Causality, access: Event, view: View, budget: usize) -> Self {
        Self {
            causality,
            access,
            view,
            budget,
            finished_loads: Past::default(),
        }
    }

    /// The lanes of an earlier event that are ordered before this access.
    #[inline]
    pub fn ordered_lanes(&mut self, event: Event) -> Mask {
        let is_own_warp = event.warp == self.access.warp;
        if is_own_warp && self.causality.is_lockstep && event.time < self.access.time {
            return event.lanes;
        }
        let own = Mask::from(is_own_warp) * (event.lanes & self.access.lanes);
        let lanes = event.lanes & !own;
        if lanes == 0 {
            return own;
        }
        let others = Event { lanes, ..event };
        own | self.causality.ordered_lanes(self.view, others, self.budget)
    }

    /// Whether any lane's part in an earlier event is ordered before this access.
    #[inline]
    pub fn follows(&mut self, event: Event) -> bool {
        self.ordered_lanes(event) != 0
    }
}
