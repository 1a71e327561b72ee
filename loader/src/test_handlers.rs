//! The handlers of `--test-handlers`, with which the GPU kit checks and times host calls.

use std::sync::Mutex;

use gpuc_host::{Call, Handlers};

pub fn all() -> Handlers {
    let handlers = Handlers::default();
    handlers.register_immediate(1, invert);
    handlers.register_blocking(2, invert);
    handlers.register(3, async |call| {
        tokio::task::yield_now().await;
        invert(call);
    });
    let tally = Mutex::new([0u64; 2]);
    handlers.register_blocking(4, move |call| {
        count(call, &mut tally.lock().expect("counting does not panic"));
    });
    handlers
}

/// Inverts every byte. The result is the number of lanes.
fn invert(call: &mut Call) {
    let lanes = call.lanes();
    let count = lanes.len() as i32;
    for lane in lanes {
        // By words, as this crate's loops are not vectorised and the benchmarks time this one.
        let (words, bytes) = lane.buffer.as_chunks_mut();
        (words.iter_mut()).for_each(|word| *word = (!u64::from_ne_bytes(*word)).to_ne_bytes());
        bytes.iter_mut().for_each(|byte| *byte = !*byte);
        *lane.result = count;
    }
}

/// Counts the buffers that are posted, and adds up their bytes. An answered call gets both numbers.
fn count(call: &mut Call, tally: &mut [u64; 2]) {
    let is_answered = call.is_answered();
    for lane in call.lanes() {
        if is_answered {
            std::iter::zip(lane.buffer, bytemuck::bytes_of(tally))
                .for_each(|(to, from)| *to = *from);
        } else {
            tally[0] += 1;
            tally[1] += lane.buffer.iter().copied().map(u64::from).sum::<u64>();
        }
    }
}
