//! Capturing a stream into a graph.

use std::collections::BTreeMap;
use std::sync::Mutex;

use gpuc_runtime::capture::{MODE, Mode};
use gpuc_runtime::graph::Graph;
use gpuc_runtime::handles::Handle;
use gpuc_runtime::{Error, Result, lock};

use super::graphs::{EdgeData, check_plain};
use crate::abi::{In, Out, calls};
use crate::constants::*;
use crate::streams::stream;

fn mode(number: i32) -> Result<Mode> {
    match number {
        CAPTURE_GLOBAL => Ok(Mode::Global),
        CAPTURE_THREAD => Ok(Mode::ThreadLocal),
        CAPTURE_RELAXED => Ok(Mode::Relaxed),
        _ => Err(Error::InvalidValue),
    }
}

pub fn status(on: Handle) -> Result<i32> {
    let capturing = stream(on)?.capturing()?;
    Ok(capturing.map_or(CAPTURE_NONE, |it| {
        if it.is_spoilt {
            CAPTURE_SPOILT
        } else {
            CAPTURE_ACTIVE
        }
    }))
}

pub fn describe(
    on: Handle,
    id: Out<u64>,
    graph: Out<Handle>,
    tips: Out<In<Handle>>,
    edges: Out<In<EdgeData>>,
    count: Out<usize>,
) -> Result {
    /// The arrays that were last handed out for each stream.
    type Lent = (Vec<Handle>, Vec<EdgeData>);
    static LENT: Mutex<BTreeMap<Handle, Lent>> = Mutex::new(BTreeMap::new());

    let stream = stream(on)?;
    if let Some(capturing) = stream.capturing()?.filter(|it| !it.is_spoilt) {
        id.offer(capturing.graph.0 as u64);
        graph.offer(capturing.graph);
        count.offer(capturing.tips.len());
        let plain = vec![EdgeData::default(); capturing.tips.len()];
        tips.offer(In::at(capturing.tips.as_ptr().expose_provenance()));
        edges.offer(In::at(plain.as_ptr().expose_provenance()));
        if !tips.is_null() {
            lock(&LENT).insert(stream.id, (capturing.tips, plain));
        }
    }
    Ok(())
}

calls! {
    fn cuStreamBeginCapture_v2 | cudaStreamBeginCapture | hipStreamBeginCapture(on: Handle, how: i32) {
        stream(on)?.begin_capture(Graph::create(), Vec::new(), mode(how)?)
    }
    fn cuStreamBeginCaptureToGraph | cudaStreamBeginCaptureToGraph | hipStreamBeginCaptureToGraph(
        on: Handle, graph: Handle, after: In<Handle>, edges: In<EdgeData>, count: usize, how: i32,
    ) {
        check_plain(edges, count)?;
        stream(on)?.begin_capture(Graph::named(graph)?, after.slice(count)?.into(), mode(how)?)
    }
    fn cuStreamEndCapture | cudaStreamEndCapture | hipStreamEndCapture(on: Handle, graph: Out<Handle>) {
        graph.offer(Handle::NULL);
        graph.offer(stream(on)?.end_capture()?.handle);
        Ok(())
    }
    fn cuThreadExchangeStreamCaptureMode | cudaThreadExchangeStreamCaptureMode | hipThreadExchangeStreamCaptureMode(
        how: Out<i32>,
    ) {
        how.set(MODE.replace(mode(how.get()?)?) as i32)
    }
    fn cuStreamIsCapturing | cudaStreamIsCapturing | hipStreamIsCapturing(on: Handle, state: Out<i32>) {
        state.set(status(on)?)
    }
    fn cuStreamGetCaptureInfo_v2 | cudaStreamGetCaptureInfo_v2__12 | hipStreamGetCaptureInfo_v2(
        on: Handle, state: Out<i32>, id: Out<u64>, graph: Out<Handle>, tips: Out<In<Handle>>, count: Out<usize>,
    ) {
        state.set(status(on)?)?;
        describe(on, id, graph, tips, Out::at(0), count)
    }
    fn cuStreamGetCaptureInfo_v3 | cudaStreamGetCaptureInfo_v3__12 | cudaStreamGetCaptureInfo__13(
        on: Handle, state: Out<i32>, id: Out<u64>, graph: Out<Handle>, tips: Out<In<Handle>>,
        edges: Out<In<EdgeData>>, count: Out<usize>,
    ) {
        state.set(status(on)?)?;
        describe(on, id, graph, tips, edges, count)
    }
    fn cuStreamUpdateCaptureDependencies | cudaStreamUpdateCaptureDependencies__12
        | hipStreamUpdateCaptureDependencies(
        on: Handle, nodes: In<Handle>, count: usize, flags: u32,
    ) {
        stream(on)?.set_tips(nodes.slice(count)?, flags == CAPTURE_ADD)
    }
    fn cuStreamUpdateCaptureDependencies_v2 | cudaStreamUpdateCaptureDependencies_v2__12
        | cudaStreamUpdateCaptureDependencies__13(
        on: Handle, nodes: In<Handle>, edges: In<EdgeData>, count: usize, flags: u32,
    ) {
        check_plain(edges, count)?;
        stream(on)?.set_tips(nodes.slice(count)?, flags == CAPTURE_ADD)
    }
}
