use gpuc_proto::heap::{Class, Descriptor, MAX_BYTES, MAX_SEGMENTS, MIN_BYTES};

#[test]
fn each_size_gets_the_smallest_class_that_holds_it() {
    assert_eq!(Class::of(0), Class(1));
    for bytes in (1..70_000).chain((1 << 24) - 100..=1 << 24) {
        let class = Class::of(bytes);
        assert!(class.bytes() >= bytes && class.bytes().is_multiple_of(16));
        assert!(class.bytes() - bytes < (bytes / 8).max(16));
        assert_eq!(Class::holding(bytes.max(1) - 1).1, class.bytes());
        assert!(class.0 == 1 || Class(class.0 - 1).bytes() < bytes);
    }
}

#[test]
fn the_header_is_bounded_and_the_segments_are_most_of_the_heap() {
    let mut bytes = MIN_BYTES;
    while bytes <= MAX_BYTES {
        let heap = Descriptor::new(0x7f00_0000_0100, bytes, false).unwrap();
        assert!(heap.header().count() * 8 <= 168 << 10, "{bytes}");
        assert!(heap.segment_count <= MAX_SEGMENTS);
        let usable = u64::from(heap.segment_count) << heap.segment_bits;
        assert!(heap.segments + usable <= heap.base + bytes);
        assert!(bytes < 1 << 20 || usable >= bytes / 100 * 95, "{bytes}");
        bytes += bytes / 4 - 1;
    }
    assert!(Descriptor::new(0, MIN_BYTES - 1, false).is_none());
    assert!(Descriptor::new(0, MAX_BYTES + 1, false).is_none());
}
