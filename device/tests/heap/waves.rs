use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gpuc::arch::model::Grid;

use crate::arena::{Arena, KIB, MIB};

fn grid(lanes: u32, waves: u32, seed: u64) -> Grid {
    Grid {
        lanes,
        waves,
        resident: 8,
        seed,
    }
}

/// Threads allocate into a shared pool and free whatever they draw from it.
fn stress(grid: Grid, heap_bytes: usize, size: fn(&mut fastrand::Rng) -> usize) -> u64 {
    let arena = Arena::new(heap_bytes);
    let pool = Rc::new(RefCell::new(Vec::new()));
    let shared = arena.clone();
    grid.run(move |thread| {
        let mut random = fastrand::Rng::with_seed(grid.seed << 32 | u64::from(thread));
        for _ in 0..random.u32(4..12) {
            if random.u8(..8) != 0 {
                let block = shared.allocate(size(&mut random));
                pool.borrow_mut().extend(block);
            }
            let blocks = pool.borrow().len();
            if blocks != 0 && random.u8(..8) != 0 {
                let block = pool.borrow_mut().swap_remove(random.usize(..blocks));
                shared.free(block);
            }
        }
    });
    let failed = arena.counters().failed_requests;
    // No race may have hidden room from later requests.
    let mut random = fastrand::Rng::with_seed(grid.seed);
    for _ in 0..200 {
        arena.allocate_if_there_is_room(size(&mut random));
    }
    arena.free_all();
    arena.assert_whole();
    failed
}

fn mixed(random: &mut fastrand::Rng) -> usize {
    let limit = 1 << random.u32(4..16);
    random.usize(..limit)
}

#[test]
fn mixed_sizes_freed_by_other_threads_never_overlap_or_get_lost() {
    for (seed, lanes) in (0..6).zip([64, 32].into_iter().cycle()) {
        assert_eq!(stress(grid(lanes, 16, seed), 32 * MIB, mixed), 0);
    }
}

#[test]
fn a_heap_that_keeps_running_out_stays_sound() {
    for seed in 0..6 {
        assert!(stress(grid(64, 12, seed), 128 * KIB, mixed) > 0);
    }
}

#[test]
fn classes_that_fight_over_few_segments_stay_sound() {
    for seed in 0..12 {
        stress(grid(32, 24, seed), 64 * KIB, |random| {
            [96, 112, 128, 700][random.usize(..4)]
        });
    }
}

#[test]
fn large_blocks_that_fight_over_few_holes_stay_sound() {
    for (seed, lanes) in (0..8).zip([64, 32].into_iter().cycle()) {
        let size = |random: &mut fastrand::Rng| 600 << random.u32(..6);
        assert!(stress(grid(lanes, 8, seed), MIB, size) > 0);
    }
}

#[test]
fn waves_fill_a_heap_as_far_as_one_thread_does() {
    for bytes in [240, 1000, 5000, 70_000] {
        let alone = Arena::new(2 * MIB);
        while alone.allocate(bytes).is_some() {}

        let arena = Arena::new(2 * MIB);
        let shared = arena.clone();
        grid(64, 16, 1).run(move |_| while shared.allocate(bytes).is_some() {});
        // The two heaps may differ by a segment, which aligning them has cost.
        let difference = arena.blocks().len().abs_diff(alone.blocks().len());
        assert!(difference <= (8 * KIB).div_ceil(bytes), "{bytes}");
        assert_eq!(arena.counters().failed_requests, 64 * 16);
    }
}

#[test]
fn a_thread_that_frees_a_block_of_a_full_heap_gets_one_back() {
    for (heap_bytes, bytes) in [(256 * KIB, 100), (2 * MIB, 1200), (32 * MIB, 20_000)] {
        let arena = Arena::new(heap_bytes);
        while arena.allocate(bytes).is_some() {}
        let (blocks, shared) = (arena.blocks(), arena.clone());
        grid(64, 8, 2).run(move |thread| {
            let mut block = blocks[thread as usize * 3];
            for _ in 0..4 {
                shared.free(block);
                block = shared.allocate(bytes).expect("room");
            }
        });
    }
}

#[test]
fn neighbouring_lanes_get_neighbouring_blocks() {
    for bytes in [64, 16 * KIB] {
        let arena = Arena::new(64 * MIB);
        let blocks = Rc::new([const { Cell::new(0) }; 64 * 8]);
        let shared = blocks.clone();
        grid(64, 8, 3)
            .run(move |thread| shared[thread as usize].set(arena.allocate(bytes).unwrap()));
        for wave in blocks.chunks(64) {
            assert!(wave.is_sorted_by(|low, high| low.get() + bytes == high.get()));
        }
    }
}
