use gpuc::heap::Heap;

use crate::arena::{Arena, KIB, MIB};

/// The share of a heap that can be had in blocks of one size.
fn share_handed_out(heap_bytes: usize, bytes: usize) -> f64 {
    let arena = Arena::new(heap_bytes);
    let blocks = (0..).take_while(|_| !arena.heap().allocate(bytes).is_null());
    (blocks.count() * bytes) as f64 / heap_bytes as f64
}

/// For each doubling: the power of two, the worst size just past it, and one in between.
fn sizes(least: usize, most: usize) -> impl Iterator<Item = usize> {
    (least.ilog2()..=most.ilog2())
        .flat_map(|bits| [1 << bits, (1 << bits) + 1, (1 << bits) * 10 / 7])
        .filter(move |&bytes| bytes <= most)
}

fn assert_most_is_handed_out(heap_bytes_for: impl Fn(usize) -> usize) {
    let shares: Vec<f64> = sizes(16, 16 * MIB)
        .map(|bytes| {
            let share = share_handed_out(heap_bytes_for(bytes), bytes);
            assert!(bytes < 128 || share >= 0.70, "{share} in blocks of {bytes}");
            println!("{bytes:>9} B  {:.1}%", 100.0 * share);
            share
        })
        .collect();
    let mean = shares.iter().sum::<f64>() / shares.len() as f64;
    println!("     mean    {:.1}%", 100.0 * mean);
    assert!(mean >= 0.85);
}

#[test]
#[ignore = "it makes 80 million calls; the next test bounds the same figures from below"]
fn one_size_fills_most_of_a_256_mib_heap() {
    assert_most_is_handed_out(|_| 256 * MIB);
}

#[test]
fn every_size_fills_most_of_a_heap() {
    // A heap of 9 MiB has the segments of one of 256 MiB, and loses a larger share to its header.
    assert_most_is_handed_out(|bytes| if bytes < 2 * KIB { 9 * MIB } else { 256 * MIB });
}

#[test]
fn one_size_fills_most_of_a_32_mib_heap() {
    for bytes in sizes(128, MIB) {
        let share = share_handed_out(32 * MIB, bytes);
        println!("{bytes:>9} B  {:.1}%", 100.0 * share);
        assert!(share >= 0.70, "{share} in blocks of {bytes}");
    }
}

#[test]
fn what_one_size_frees_any_other_can_use() {
    let arena = Arena::new(2 * MIB);
    let fill = |bytes| {
        let count = std::iter::from_fn(|| arena.allocate(bytes)).count();
        arena.free_all();
        count
    };
    let sizes = [48, 100 * KIB, 1000, 3 * KIB, 64];
    assert_eq!(sizes.map(fill), sizes.map(fill));
    arena.assert_whole();
    assert_eq!(arena.counters().failed_requests, 10);
}

#[test]
fn a_full_heap_hands_out_exactly_what_is_freed() {
    for bytes in [16, 200, 1000, 5000] {
        let arena = Arena::new(MIB);
        while arena.allocate(bytes).is_some() {}
        let freed: Vec<usize> = arena.blocks().into_iter().step_by(37).collect();
        freed.iter().for_each(|&block| arena.free(block));
        let mut again: Vec<usize> = std::iter::from_fn(|| arena.allocate(bytes)).collect();
        again.sort_unstable();
        assert_eq!(again, freed);
    }
}

#[test]
fn a_request_fails_only_if_nothing_fits() {
    // In the larger heap, a cell of the trees of room and a region of holes have several segments.
    for (heap_bytes, least, most) in [(MIB, 100, 200 * KIB), (100 * MIB, 6 * KIB, 4 * MIB)] {
        let arena = Arena::new(heap_bytes);
        let mut random = fastrand::Rng::with_seed(3);
        let mut blocks = Vec::new();
        for _ in 0..6000 {
            let bytes = (most >> random.u32(..=(most / least).ilog2())) * random.usize(4..8) / 8;
            match arena.allocate_if_there_is_room(bytes) {
                Some(block) => blocks.push(block),
                None if random.bool() => {
                    arena.free(blocks.swap_remove(random.usize(..blocks.len())))
                }
                None => {}
            }
        }
        assert!(arena.counters().failed_requests > 1000);
        arena.free_all();
        arena.assert_whole();
    }
}

#[test]
fn blocks_that_outlive_their_neighbours_do_not_spread_over_the_heap() {
    let arena = Arena::new(32 * MIB);
    for _ in 0..2000 {
        let batch: Vec<usize> = (0..50).map(|_| arena.allocate(500).unwrap()).collect();
        batch[1..].iter().for_each(|&block| arena.free(block));
    }
    assert!(arena.allocate(29 * MIB).is_some());
}

#[test]
fn large_blocks_that_come_and_go_stay_packed() {
    let arena = Arena::new(64 * MIB);
    let mut random = fastrand::Rng::with_seed(2);
    let size = |random: &mut fastrand::Rng| random.usize(9 * KIB..80 * KIB);
    // About 70% of the heap.
    let mut blocks: Vec<usize> = (0..1000)
        .map(|_| arena.allocate(size(&mut random)).unwrap())
        .collect();
    for _ in 0..20_000 {
        let block = &mut blocks[random.usize(..1000)];
        arena.free(*block);
        *block = arena.allocate(size(&mut random)).unwrap();
    }
    assert!(arena.allocate(8 * MIB).is_some());
    arena.free_all();
    arena.assert_whole();
}

#[test]
fn a_small_block_does_not_split_an_emptied_heap() {
    let arena = Arena::new(32 * MIB);
    for _ in 0..4000 {
        arena.allocate(4 * KIB).unwrap();
    }
    arena.free_all();
    arena.allocate(4 * KIB).unwrap();
    assert!(arena.allocate(29 * MIB).is_some());
}

#[test]
fn a_heap_and_a_block_can_pass_4_gib() {
    let arena = Arena::new(5 << 30);
    let huge = arena.allocate((4 << 30) + 1).unwrap();
    // SAFETY: the block is live.
    assert!(unsafe { arena.heap().usable_size(huge as _) } > 4 << 30);
    for bytes in [0, 16, 100 * KIB, 10 * MIB] {
        assert!(arena.allocate(bytes).unwrap() > huge + (4 << 30));
    }
    arena.free_all();
    arena.assert_whole();
}

#[test]
fn impossible_requests_fail() {
    let arena = Arena::new(MIB);
    for bytes in [MIB, 1 << 32, (1 << 32) + 16, usize::MAX - 15, usize::MAX] {
        assert!(arena.heap().allocate(bytes).is_null());
        assert!(arena.heap().allocate_aligned(bytes, 4096).is_null());
    }
    assert!(arena.heap().allocate_aligned(1, 1 << 63).is_null());
    arena.assert_whole();
}

#[test]
fn a_heap_that_was_never_attached_has_no_room() {
    assert!(Heap::attached().allocate(0).is_null());
    assert!(Heap::attached().allocate(MIB).is_null());
}

#[test]
fn every_alignment_is_kept() {
    let arena = Arena::new(64 * MIB);
    for alignment in (0..=22).map(|bits| 1 << bits) {
        for bytes in [0, 1, 100, 3000, 9000, 70_000] {
            let block = arena.heap().allocate_aligned(bytes, alignment);
            assert_eq!(arena.record(block, bytes).unwrap() % alignment, 0);
        }
    }
    arena.free_all();
    arena.assert_whole();
}

#[test]
fn reallocation_keeps_the_contents() {
    let arena = Arena::new(4 * MIB);
    let mut random = fastrand::Rng::with_seed(1);
    let mut blocks: Vec<(*mut u8, Vec<u8>)> = (0..8)
        .map(|_| (arena.heap().allocate(0), Vec::new()))
        .collect();
    for _ in 0..2000 {
        let (block, contents) = &mut blocks[random.usize(..8)];
        let limit = 1 << random.u32(1..17);
        let bytes = random.usize(1..limit);
        contents.truncate(bytes);
        // SAFETY: the block is live, and then has `bytes` bytes.
        let actual = unsafe {
            *block = arena.heap().reallocate(*block, bytes);
            assert!(arena.heap().usable_size(*block) >= bytes);
            std::slice::from_raw_parts_mut(*block, bytes)
        };
        assert!(actual[..contents.len()] == contents[..]);
        random.fill(actual);
        *contents = actual.to_vec();
    }
    for (block, _) in blocks {
        // SAFETY: the block is live.
        unsafe { arena.heap().free(block) };
    }
    arena.assert_whole();
}

#[test]
fn a_large_block_grows_and_shrinks_where_it_is() {
    let arena = Arena::new(8 * MIB);
    let block = arena.heap().allocate(5 * MIB);
    // SAFETY: the block stays live.
    unsafe {
        assert_eq!(arena.heap().reallocate(block, 7 * MIB), block);
        assert!(arena.heap().reallocate(block, 8 * MIB).is_null());
        assert_eq!(arena.heap().reallocate(block, MIB), block);
    }
    assert!(arena.allocate(6 * MIB).is_some());
}

#[test]
fn zeroed_blocks_are_zero_where_others_were_written() {
    let arena = Arena::new(MIB);
    for bytes in [1, 17, 128, 1001] {
        while arena.allocate(bytes).is_some() {}
        arena.free_all();
        let block = arena.heap().allocate_zeroed(bytes);
        // SAFETY: the block has this size.
        let contents = unsafe { std::slice::from_raw_parts(block, bytes) };
        assert!(contents.iter().all(|&byte| byte == 0));
        arena.record(block, bytes);
    }
}

#[test]
fn the_peak_is_the_most_that_was_used_at_once() {
    let arena = Arena::new(32 * MIB);
    for (bytes, count) in [(KIB, 2048), (MIB, 3), (64, 1000)] {
        for _ in 0..count {
            arena.allocate(bytes).unwrap();
        }
        arena.free_all();
    }
    let peak = arena.counters().peak_segments << arena.descriptor.segment_bits;
    assert_eq!(peak, 3 << 20);
    assert_eq!(arena.counters().used_segments, 0);
}
