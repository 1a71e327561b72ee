//! Work in order, which either runs or is captured into a graph.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::capture::{self, CAPTURES, Capture, Member, Mode, with_capture};
use crate::context::Context;
use crate::event::{Event, Point};
use crate::executable::Executable;
use crate::graph::{Graph, Step};
use crate::handles::Handle;
use crate::queue::{self, Ticket};
use crate::work::Work;
use crate::{Error, Result, lock};

#[derive(Clone)]
pub struct Stream {
    pub context: Arc<Context>,
    /// That of the default stream is its context's.
    pub id: Handle,
    /// Whether it takes turns with the default stream.
    pub is_blocking: bool,
    pub priority: i32,
    /// That of its context, when it was made.
    clearings: u32,
}

/// How a stream's capture stands.
pub struct Capturing {
    pub graph: Handle,
    pub is_spoilt: bool,
    /// The nodes that the stream's next one will depend on.
    pub tips: Vec<Handle>,
}

impl Stream {
    pub fn new(context: Arc<Context>, id: Handle, is_blocking: bool, priority: i32) -> Self {
        Self {
            clearings: context.clearings.load(Relaxed),
            context,
            id,
            is_blocking,
            priority,
        }
    }

    pub fn default_of(context: Arc<Context>) -> Self {
        let id = context.id;
        Self::new(context, id, true, 0)
    }

    /// Fails if it can no longer be used.
    pub fn check(&self) -> Result {
        Error::InvalidHandle.unless(self.clearings == self.context.clearings.load(Relaxed))?;
        self.context.check()
    }

    fn is_default(&self) -> bool {
        self.id == self.context.id
    }

    /// The jobs that its next one has to wait for.
    fn predecessors(&self, streams: &BTreeMap<Handle, (Ticket, bool)>) -> Vec<Ticket> {
        if self.is_default() {
            return (streams.values().filter(|it| it.1).map(|it| it.0)).collect();
        }
        let default = streams.get(&self.context.id).filter(|_| self.is_blocking);
        Vec::from_iter(
            streams
                .get(&self.id)
                .into_iter()
                .chain(default)
                .map(|it| it.0),
        )
    }

    fn captures_itself(&self, capture: &Capture) -> bool {
        let blocks = |it: &Member| it.is_blocking && it.context == self.context.id;
        self.is_default() && capture.streams.values().any(blocks)
    }

    /// For what cannot be captured.
    pub fn check_uncaptured(&self) -> Result {
        self.context.check()?;
        capture::spoil(Error::CaptureImplicit, |it| self.captures_itself(it))?;
        capture::spoil(Error::CaptureUnsupported, |it| {
            it.streams.contains_key(&self.id)
        })
    }

    fn append(&self, submit: impl FnOnce(&[Ticket]) -> Ticket) -> Result<Ticket> {
        self.check_uncaptured()?;
        let mut streams = lock(&self.context.streams);
        let ticket = submit(&self.predecessors(&streams));
        streams.insert(self.id, (ticket, self.is_blocking));
        Ok(ticket)
    }

    fn try_to_capture(&self, step: impl FnOnce() -> Step) -> Option<Result> {
        with_capture(self.id, |capture| capture.add(self.id, step()))
    }

    /// Returns at once.
    pub fn enqueue(&self, work: Work) -> Result {
        let captured = self.try_to_capture(|| Step::Work(self.context.clone(), work.clone()));
        captured.unwrap_or_else(|| (self.append(|it| work.submit(&self.context, it))).map(drop))
    }

    /// Returns when the work has ended.
    pub fn run(&self, work: Work) -> Result {
        queue::wait(&[self.append(|after| work.submit(&self.context, after))?]);
        self.context.after_wait()
    }

    pub fn launch_graph(&self, executable: &Executable) -> Result {
        self.append(|after| executable.submit(after)).map(drop)
    }

    /// In a capture, an event that `is_external` becomes a node. Any other only orders the capture.
    pub fn record(&self, event: &Arc<Event>, is_external: bool) -> Result {
        Error::InvalidHandle.unless(event.context.id == self.context.id)?;
        if is_external {
            let captured = self.try_to_capture(|| Step::Record(event.clone()));
            return captured.unwrap_or(Err(Error::IllegalState));
        }
        let captured = with_capture(self.id, |capture| {
            let tips = capture.tips(self.id)?.clone();
            *lock(&event.point) = Point::Captured(capture.graph.handle, tips);
            Ok(())
        });
        captured.unwrap_or_else(|| self.append(|after| event.record(after)).map(drop))
    }

    pub fn wait_for(&self, event: &Arc<Event>, is_external: bool) -> Result {
        if is_external {
            let captured = self.try_to_capture(|| Step::Wait(event.clone()));
            return captured.unwrap_or(Err(Error::IllegalState));
        }
        let point = lock(&event.point).clone();
        match point {
            Point::Nowhere => self.context.check(),
            Point::Captured(graph, tips) => self.join_capture(graph, tips),
            Point::Job(ticket, _) => {
                with_capture(self.id, |it| it.spoil(Error::CaptureIsolation)).unwrap_or(Ok(()))?;
                let submit = |it: &[_]| queue::join(&[it, &[ticket]].concat());
                self.append(submit).map(drop)
            }
        }
    }

    fn member(&self, tips: Vec<Handle>) -> Member {
        Member {
            context: self.context.id,
            is_blocking: self.is_blocking,
            tips,
        }
    }

    fn join_capture(&self, graph: Handle, tips: Vec<Handle>) -> Result {
        capture::spoil(Error::CaptureMerge, |it| {
            it.streams.contains_key(&self.id) && it.graph.handle != graph
        })?;
        let mut captures = lock(&CAPTURES);
        let capture = captures.iter_mut().find(|it| it.graph.handle == graph);
        let capture = capture.ok_or(Error::InvalidValue)?;
        if self.is_default() {
            return capture.spoil(Error::CaptureImplicit);
        }
        (capture.streams.entry(self.id)).or_insert_with(|| self.member(Vec::new()));
        add_new(capture.tips(self.id)?, &tips);
        Ok(())
    }

    fn pending(&self) -> Result<Vec<Ticket>> {
        self.check_uncaptured()?;
        capture::forbid_unless_relaxed()?;
        let streams = lock(&self.context.streams);
        Ok(match self.is_default() {
            true => self.predecessors(&streams),
            false => Vec::from_iter(streams.get(&self.id).map(|it| it.0)),
        })
    }

    pub fn synchronize(&self) -> Result {
        queue::wait(&self.pending()?);
        self.context.after_wait()
    }

    pub fn query(&self) -> Result {
        Error::NotReady.unless(queue::poll(&self.pending()?))?;
        self.context.after_wait()
    }

    pub fn begin_capture(&self, graph: Arc<Graph>, tips: Vec<Handle>, mode: Mode) -> Result {
        self.context.check()?;
        Error::CaptureUnsupported.unless(!self.is_default())?;
        Error::IllegalState.unless(self.capturing()?.is_none())?;
        lock(&CAPTURES).push(Capture::new(graph, self.id, self.member(tips), mode));
        Ok(())
    }

    pub fn end_capture(&self) -> Result<Arc<Graph>> {
        capture::end(self.id)
    }

    pub fn capturing(&self) -> Result<Option<Capturing>> {
        let is_implicit = lock(&CAPTURES).iter().any(|it| self.captures_itself(it));
        Error::CaptureImplicit.unless(!is_implicit)?;
        Ok(with_capture(self.id, |capture| Capturing {
            graph: capture.graph.handle,
            is_spoilt: capture.is_spoilt,
            tips: capture.streams[&self.id].tips.clone(),
        }))
    }

    /// Changes what the next captured node will depend on.
    pub fn set_tips(&self, nodes: &[Handle], keeps_others: bool) -> Result {
        let set = |capture: &mut Capture| {
            let tips = capture.tips(self.id)?;
            tips.retain(|_| keeps_others);
            add_new(tips, nodes);
            Ok(())
        };
        with_capture(self.id, set).unwrap_or(Err(Error::IllegalState))
    }
}

fn add_new(tips: &mut Vec<Handle>, nodes: &[Handle]) {
    for node in nodes {
        if !tips.contains(node) {
            tips.push(*node);
        }
    }
}
