//! Host calls from waves of 64 lanes in lockstep.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::sync::{Arc, Barrier, Mutex, mpsc};
use std::time::Duration;

use gpuc::rpc::{Client, host_call};
use gpuc::stdio::stream;
use gpuc_host::call_slots::next_rung;
use gpuc_host::{CallError, Failure, Handlers, Kernel, Settings, Target};
use gpuc_proto::call::{HANDLER_FAILED, MAX_BACKLOG, MAX_BUFFER_BYTES, NO_HANDLER, cost};
use gpuc_proto::message::STDOUT;
use gpuc_proto::ring::REPLY_SLOTS;

use super::served::{Device, Served};

const LONG: Duration = Duration::from_secs(60);

fn serve(handlers: &Handlers) -> Served {
    let handlers = handlers.clone();
    Served::new(
        64 << 10,
        Settings {
            handlers,
            ..Settings::default()
        },
    )
}

pub fn call(device: Device, id: u32, buffer: &mut [u8]) -> i32 {
    // SAFETY: both belong to one mailbox.
    unsafe { host_call::call(device.client, device.staging, id, buffer) }
}

fn post(client: Client, id: u32, value: u32) {
    assert_eq!(host_call::post(client, id, &value.to_le_bytes()), 0);
}

#[test]
fn a_handler_runs_once_for_the_lanes_of_a_wave_that_name_it() {
    let (handlers, runs) = (Handlers::default(), Arc::new(Mutex::new(Vec::new())));
    for id in [0, u32::MAX] {
        let runs = Arc::clone(&runs);
        handlers.register(id, async move |call| {
            tokio::time::sleep(Duration::from_millis(1)).await;
            runs.lock().unwrap().push((call.id(), call.lanes().len()));
            for lane in call.lanes() {
                assert!(lane.buffer.as_ptr().addr().is_multiple_of(16));
                lane.buffer.reverse();
                *lane.result = -(lane.thread.thread[0].cast_signed() % 64);
            }
        });
    }
    serve(&handlers).run(2, |device, thread| {
        let sent: Vec<u8> = (0..thread * 9).map(|n| (n + thread) as u8).collect();
        let (id, mut buffer) = (if thread % 4 == 0 { 0 } else { u32::MAX }, sent.clone());
        assert_eq!(call(device, id, &mut buffer), -(thread.cast_signed() % 64));
        assert!(buffer.iter().rev().eq(&sent));
    });
    let mut runs = runs.lock().unwrap().clone();
    runs.sort_unstable();
    assert_eq!(runs, [(0, 16), (0, 16), (u32::MAX, 48), (u32::MAX, 48)]);
}

#[test]
fn every_small_size_comes_back_at_every_alignment_from_any_set_of_lanes() {
    let handlers = Handlers::default();
    handlers.register_immediate(1, |call| {
        for lane in call.lanes() {
            lane.buffer.iter_mut().for_each(|byte| *byte = !*byte);
            *lane.result = lane.thread.thread[0].cast_signed();
        }
    });
    let state = serve(&handlers).run(65, |device, thread| {
        let (longest, lane) = (thread as usize / 64, thread as usize % 64);
        if lane % 7 == longest % 7 {
            return;
        }
        #[repr(align(8))]
        struct Room([u8; 80]);
        let before: [u8; 80] = std::array::from_fn(|at| (at * 37 + lane * 11) as u8);
        let (start, mut room) = (lane % 8, Room(before));
        let own = start..start + longest.saturating_sub(lane / 48 * 9);
        assert_eq!(call(device, 1, &mut room.0[own.clone()]), lane as i32);
        let after = std::array::from_fn(|at| before[at] ^ (0xff * u8::from(own.contains(&at))));
        assert_eq!(room.0, after);
    });
    assert_eq!(state.host_waits, 65);
}

#[test]
fn as_many_waves_as_there_are_slots_are_served_side_by_side_while_more_wait() {
    let (handlers, all) = (Handlers::default(), Barrier::new(REPLY_SLOTS as usize));
    handlers.register_blocking(1, move |call| {
        all.wait();
        (call.lanes()).for_each(|lane| *lane.result = lane.thread.block[0].cast_signed());
    });
    let served = serve(&handlers);
    served.launch(2, 2 * REPLY_SLOTS, 300, |device, thread| {
        assert_eq!(call(device, 1, &mut [0; 8]), thread.cast_signed() / 2);
    });
    assert!(served.drain(Kernel::Finished).failure.is_none());
}

#[test]
fn an_answered_call_does_not_overtake_what_another_wave_has_posted_before_it() {
    const POSTS: u32 = 20;
    let (handlers, served_posts) = (Handlers::default(), AtomicU32::new(0));
    let served = serve(&handlers);
    let mailbox = Arc::clone(&served.mailbox);
    handlers.register_immediate(1, move |call| {
        if call.is_answered() {
            let count = served_posts.load(SeqCst).cast_signed();
            return call.lanes().for_each(|lane| *lane.result = count);
        }
        // The server is held at the first until the call is there too, and is slow with the others.
        let is_first = served_posts.fetch_add(1, SeqCst) == 0;
        while is_first && next_rung(&mailbox, 0).is_none() {
            std::thread::yield_now();
        }
        std::thread::sleep(Duration::from_micros(50));
    });
    let has_posted = AtomicBool::new(false);
    served.run(2, move |device, thread| {
        if thread == 0 {
            (0..POSTS).for_each(|value| post(device.client, 1, value));
            has_posted.store(true, SeqCst);
        } else if thread == 70 {
            while !has_posted.load(SeqCst) {
                gpuc::arch::sleep(1);
            }
            assert_eq!(call(device, 1, &mut []), POSTS.cast_signed());
        }
    });
}

#[test]
fn an_unknown_id_or_a_panic_gives_an_error_and_leaves_the_buffer() {
    fn spoil(call: &mut gpuc_host::Call) {
        call.lanes().for_each(|lane| lane.buffer.fill(0));
        std::panic::resume_unwind(Box::new("quietly"));
    }
    let handlers = Handlers::default();
    handlers.register_immediate(1, spoil);
    handlers.register_blocking(2, spoil);
    handlers.register(3, async |call| spoil(call));
    let served = serve(&handlers);
    let state = served.run(3, |device, thread| {
        let longest = [8, 64, 200][thread as usize / 64];
        let (id, mut buffer) = (thread % 4, vec![200; 3 * thread as usize % (longest + 1)]);
        let error = if id == 0 { NO_HANDLER } else { HANDLER_FAILED };
        assert_eq!(call(device, id, &mut buffer), error);
        assert!(buffer.iter().all(|&byte| byte == 200));
    });
    assert!(state.failure.is_none());

    let failure = served.run(1, |device, _| post(device.client, 2, 0)).failure;
    let Some(Failure::PostedCall { id: 2, error, .. }) = failure else {
        panic!("{failure:?}");
    };
    assert_eq!(error, CallError::Panicked);
    // It is reported once, and does not hide the next.
    assert!(served.run(1, |_, _| ()).failure.is_none());
    let failure = served.run(1, |device, _| post(device.client, 0, 0)).failure;
    assert!(matches!(failure, Some(Failure::PostedCall { id: 0, .. })));
}

#[test]
fn handlers_can_change_while_the_server_runs() {
    let handlers = Handlers::default();
    serve(&handlers).run(1, move |device, thread| {
        if thread == 0 {
            for result in [5, 6] {
                handlers.register_immediate(9, move |call| {
                    call.lanes().for_each(|lane| *lane.result = result);
                });
                assert_eq!(call(device, 9, &mut []), result);
            }
            assert!(handlers.remove(9) && !handlers.remove(9));
            assert_eq!(call(device, 9, &mut []), NO_HANDLER);
        }
    });
}

#[test]
fn posted_calls_keep_their_order_and_an_answered_call_or_a_drain_follows_them() {
    let (handlers, seen) = (Handlers::default(), Arc::new(Mutex::new(Vec::new())));
    let log = Arc::clone(&seen);
    let note = move |call: &mut gpuc_host::Call| {
        let mut seen = log.lock().unwrap();
        let lane = call.lanes().next().unwrap();
        *lane.result = seen.len() as i32;
        seen.push(u32::from_le_bytes(lane.buffer.try_into().unwrap()));
    };
    handlers.register_immediate(0, note.clone());
    handlers.register_blocking(1, note.clone());
    handlers.register(2, async move |call| {
        tokio::time::sleep(Duration::from_millis(1)).await;
        note(call);
    });
    serve(&handlers).run(1, |device, thread| {
        for turn in (0..90u32).filter(|_| thread == 0) {
            if turn % 20 == 0 {
                let earlier = call(device, turn % 3, &mut turn.to_le_bytes());
                assert_eq!(earlier, turn.cast_signed());
            } else {
                post(device.client, turn % 3, turn);
            }
        }
    });
    assert_eq!(*seen.lock().unwrap(), Vec::from_iter(0..90));
}

#[test]
fn a_stuck_handler_holds_up_its_callers_in_bounded_memory_and_no_output() {
    let allowed = (MAX_BACKLOG / cost(1, MAX_BUFFER_BYTES)) as u32 + 1;
    let (sent, (printed, text)) = (Arc::new(AtomicU32::new(0)), mpsc::channel());
    let mut settings = Settings::default();
    settings.print.target = Target::callback(move |_, _| printed.send(()).unwrap());
    let (text, sent_by_then) = (Mutex::new(Some(text)), Arc::clone(&sent));
    settings.handlers.register_blocking(1, move |_| {
        if let Some(text) = text.lock().unwrap().take() {
            text.recv_timeout(LONG).unwrap();
            assert_eq!(sent_by_then.load(SeqCst), allowed);
        }
    });
    let state = Served::new(4 << 20, settings).run(2, move |device, thread| {
        if thread == 0 {
            for _ in 0..allowed + 20 {
                host_call::post(device.client, 1, &vec![0; MAX_BUFFER_BYTES as usize]);
                sent.fetch_add(1, SeqCst);
            }
        } else if thread == 64 {
            while sent.load(SeqCst) < allowed {
                gpuc::arch::sleep(1);
            }
            // Enough turns for the other wave to send more, if it could.
            (0..20_000).for_each(|_| gpuc::arch::sleep(1));
            stream::write(device.client, STDOUT, b"still here", true);
        }
    });
    assert!(state.failure.is_none(), "{:?}", state.failure);
}

#[test]
fn a_drain_and_an_answered_call_end_while_a_kernel_keeps_the_ring_full() {
    let (handlers, stop) = (Handlers::default(), Arc::new(AtomicBool::new(false)));
    let (began, beginning) = mpsc::channel();
    handlers.register_immediate(1, move |_| {
        let _ = began.send(());
        std::thread::sleep(Duration::from_micros(500));
    });
    let (served, stopped) = (serve(&handlers), Arc::clone(&stop));
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let (posts, is_answered) = (AtomicU32::new(0), AtomicBool::new(false));
            served.run(2, move |device, thread| {
                while thread == 0 && !(stopped.load(SeqCst) && is_answered.load(SeqCst)) {
                    post(device.client, 1, posts.fetch_add(1, SeqCst));
                }
                if thread == 64 {
                    while posts.load(SeqCst) < 100 {
                        gpuc::arch::sleep(1);
                    }
                    assert_eq!(call(device, 1, &mut []), 0);
                    is_answered.store(true, SeqCst);
                }
            })
        });
        beginning.recv_timeout(LONG).unwrap();
        assert!(served.drain(Kernel::Running).failure.is_none());
        stop.store(true, SeqCst);
    });
}
