//! Answers the [questions](Question) of a running image.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::io::Read;
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::Result;
use gpuc_host::{Call, Destination, StandardStreams, Stream, Target, ThreadId};
use gpuc_proto::testing::{ANSWER_CALL, Fate, Question};

use crate::answer::Answer;
use crate::capture::Capturing;
use crate::flags::Flags;
use crate::log::{Item, SharedLog};
use crate::{failure_text, regex};

/// Each thread's statement takes a load of the image and a run of the whole grid.
const MAX_DYING_THREADS: usize = 128;

/// A test in the catalog, and the seed that it runs with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Running {
    pub suite: usize,
    pub test: usize,
    pub seed: Option<u64>,
}

/// One thread's arrival at a death test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DeathTest {
    pub(crate) running: Running,
    thread: ThreadId,
    /// How many death tests the thread has reached in this test, with this one.
    count: u64,
    line: u64,
}

/// What has become of a death test's statement.
pub struct Death {
    pub(crate) fate: Fate,
    pub(crate) status: i32,
    pub(crate) text: Vec<u8>,
}

impl Death {
    pub(crate) fn of(fate: Fate, text: impl Into<Vec<u8>>) -> Self {
        let (status, text) = (0, text.into());
        Self { fate, status, text }
    }
}

/// Why the image has been loaded.
pub enum Role {
    /// To run the tests. The function loads it again and calls [`run_death_test`](crate::run_death_test).
    Parent(Box<dyn Fn(DeathTest) -> Result<Death> + Send + Sync>),
    Child(DeathTest),
}

/// The runner's part of the image's server.
pub struct Service {
    pub(crate) log: Arc<SharedLog>,
    pub(crate) streams: Capturing,
    pub(crate) role: Role,
    state: Mutex<State>,
    /// Held while a child runs, since each takes a heap's worth of the device's memory.
    child: Mutex<()>,
}

#[derive(Default)]
pub(crate) struct State {
    /// It lasts for one launch.
    pub launch: LaunchState,
    pub flags: BTreeMap<String, String>,
    /// The flags that the image has set.
    pub assigned: Vec<(String, String)>,
    /// The answer to [`Question::NextEvent`], and the runner's own lines for that event.
    pub event: (Answer, String),
    /// A child has reached its statement.
    pub has_executed: bool,
}

#[derive(Default)]
pub(crate) struct LaunchState {
    /// `None` outside a test's body.
    running: Option<Running>,
    answers: HashMap<ThreadId, VecDeque<u8>>,
    death_tests: HashMap<ThreadId, u64>,
}

impl LaunchState {
    pub fn new(running: Option<Running>) -> Self {
        Self {
            running,
            ..Self::default()
        }
    }
}

impl Service {
    /// Makes itself part of a server with these settings.
    pub fn attach(settings: &mut gpuc_host::Settings, flags: &Flags, role: Role) -> Arc<Self> {
        let state = State {
            flags: flags.values.clone(),
            ..State::default()
        };
        let service = Arc::new(Self {
            log: Arc::default(),
            streams: Capturing::new(settings.print.target.clone()),
            role,
            state: Mutex::new(state),
            child: Mutex::default(),
        });
        settings.test_log = Some(service.log.clone());
        settings.print.target = Target::new(service.streams.clone());
        let handler = service.clone();
        (settings.handlers).register_blocking(ANSWER_CALL, move |call| handler.serve(call));
        service
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no holder panics")
    }

    fn serve(&self, call: &mut Call) {
        for lane in call.lanes() {
            let question = self.log.lock().take_question(lane.thread);
            let answer = question.map(|it| self.answer(&it).map(|answer| answer.0.into()));
            let answers = &mut self.state().launch.answers;
            match answer {
                Some(Some(answer)) => drop(answers.insert(lane.thread, answer)),
                Some(None) => drop(answers.remove(&lane.thread)),
                None => {}
            }
            match answers.get_mut(&lane.thread) {
                Some(answer) => drop(answer.read(lane.buffer)),
                None => *lane.result = -1,
            }
        }
    }

    /// `None` for a question that this runner does not know.
    fn answer(&self, item: &Item) -> Option<Answer> {
        let stream = || Stream::from_repr(item.number(0) as u32);
        let optional = |text: Option<&[u8]>| {
            let mut answer = Answer::of(text.is_some());
            answer.text(text.unwrap_or_default());
            answer
        };
        Some(match Question::from_repr(item.line.try_into().ok()?)? {
            Question::ReadFlag => {
                optional((self.state().flags.get(&item.operand(0))).map(String::as_bytes))
            }
            Question::SetFlag => {
                let (mut state, name, value) = (self.state(), item.operand(0), item.operand(1));
                let is_ours = state.assigned.iter().any(|(known, _)| *known == name);
                if item.number(0) != 0 || is_ours || !state.flags.contains_key(&name) {
                    state.flags.insert(name.clone(), value.clone());
                    crate::log::set_property(&mut state.assigned, name, value);
                }
                Answer::default()
            }
            Question::Match => {
                let [pattern, text] = [0, 1].map(|index| item.operand_bytes(index));
                Answer::of(regex::matches(pattern, text, item.number(0) != 0).map_or(-1, i64::from))
            }
            Question::Capture => Answer::of(self.streams.start(stream()?)),
            Question::Captured => optional(self.streams.end(stream()?).as_deref()),
            Question::Intercepted => {
                let items = self.log.lock().end_interception(item.thread)?;
                let mut answer = Answer::of(items.len());
                for item in &items {
                    answer.part(&failure_text::entry_of_one(item));
                }
                answer
            }
            Question::Death => {
                let death = self.death(item.thread, item.number(0));
                let mut answer = Answer::of(death.fate as u8);
                answer.number(death.status).text(death.text);
                answer
            }
            Question::NextEvent => std::mem::take(&mut self.state().event.0),
            Question::PrintEvent => {
                let text = std::mem::take(&mut self.state().event.1);
                let written = StandardStreams.write_all(Stream::Stdout, text.as_bytes());
                written.ok().map(|()| Answer::default())?
            }
        })
    }

    fn death(&self, thread: ThreadId, line: u64) -> Death {
        let unknown = |why: &str| Death::of(Fate::Unknown, why);
        let too_many = format!(
            "more than {MAX_DYING_THREADS} threads have reached a death test, and each needs a \
             run of its own; let only some of them reach it"
        );
        let mut state = self.state();
        let Some(running) = state.launch.running else {
            return unknown("a death test must be in a test's body or its fixture");
        };
        let count = state.launch.death_tests.entry(thread).or_default();
        *count += 1;
        let here = DeathTest {
            running,
            thread,
            count: *count,
            line,
        };
        let run_child = match &self.role {
            Role::Parent(run_child) => run_child,
            Role::Child(wanted) if *wanted != here => return Death::of(Fate::PassOver, ""),
            Role::Child(_) => {
                state.has_executed = true;
                self.streams.end(Stream::Stdout);
                self.streams.start(Stream::Stderr);
                return Death::of(Fate::Execute, "");
            }
        };
        drop(state);
        let may_run = || {
            let launch = &self.state().launch;
            launch.running == Some(running) && launch.death_tests.len() <= MAX_DYING_THREADS
        };
        // Waiting takes a thread of the pool that the child needs too, so only a few may wait.
        let turn = may_run().then(|| self.child.lock());
        if turn.is_none() || !may_run() {
            return unknown(&too_many);
        }
        run_child(here).unwrap_or_else(|error| unknown(&format!("{error:#}")))
    }
}
