//! Streams of the host build, with a real server: beside glibc's, and on 64 lanes in lockstep.

#![allow(unsafe_code)]
#![allow(
    clippy::undocumented_unsafe_blocks,
    reason = "each block calls C functions on buffers and streams that the test has just made"
)]

use std::ffi::CString;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr::null_mut;
use std::sync::{Arc, Once};

use fastrand::Rng;
use gpuc::arch::model::Grid;
use gpuc::exports::file::*;
use gpuc::exports::input::*;
use gpuc::exports::printf::vfprintf;
use gpuc::exports::scanf::vfscanf;
use gpuc::exports::stream::{fflush, fputc, fwrite};
use gpuc::file::File;
use gpuc::varargs::VaList;
use gpuc_host::{Layout, Mailbox, Server, StandardStreams};
use gpuc_proto::heap::Descriptor;
use gpuc_proto::ring::Counters;

const HEAP_BYTES: u64 = 64 << 20;

/// Gives the host build a server and a heap, as the loader does for a program. They last as long
/// as the tests.
fn attach() {
    static ATTACHED: Once = Once::new();
    ATTACHED.call_once(|| {
        let runtime = Box::leak(Box::new(
            tokio::runtime::Builder::new_current_thread()
                .build()
                .unwrap(),
        ));
        let (_inside, layout) = (runtime.enter(), Layout::new(4096).unwrap());
        let mailbox = Arc::new(Mailbox::create(layout).unwrap());
        let counters = Box::into_raw(Box::new(unsafe { std::mem::zeroed::<Counters>() }));
        let memory = vec![0u64; HEAP_BYTES as usize / 8 + 32].leak();
        let base = (memory.as_mut_ptr() as u64).next_multiple_of(256);
        let heap = Descriptor::new(base, HEAP_BYTES, false).unwrap();
        unsafe {
            for (index, word) in heap.header().enumerate() {
                (base as *mut u64).add(index).write(word);
            }
            gpuc::heap::HEAP.set(heap);
            gpuc::rpc::MAILBOX.set(layout.descriptor(mailbox.start() as u64, counters as u64));
            gpuc::rpc::staging::STAGING.set(mailbox.start() as u64 + layout.bytes() as u64);
        }
        std::mem::forget(Server::start(mailbox, StandardStreams).unwrap());
    });
}

fn c_path(path: &Path) -> CString {
    CString::new(path.as_os_str().as_bytes()).unwrap()
}

/// One of our streams and one of glibc's, on files with the same bytes.
#[derive(Clone, Copy)]
struct Pair {
    ours: &'static File,
    theirs: *mut libc::FILE,
}

impl Pair {
    unsafe fn input(&self, rng: &mut Rng, len: usize) {
        let Self { ours, theirs } = *self;
        let (mut found, mut expected) = (vec![7u8; len + 8], vec![7u8; len + 8]);
        let (to, their_to) = (found.as_mut_ptr(), expected.as_mut_ptr());
        unsafe {
            match rng.u8(..8) {
                0 => assert_eq!(
                    fread(to, 1, len, ours),
                    libc::fread(their_to.cast(), 1, len, theirs)
                ),
                1 => assert_eq!(
                    fgets(to, len as i32, ours).is_null(),
                    libc::fgets(their_to.cast(), len as i32, theirs).is_null()
                ),
                2 => {
                    let list = VaList::new((&raw const to).cast());
                    assert_eq!(
                        vfscanf(ours, c"%7[0-9a]".into(), list),
                        libc::fscanf(theirs, c"%7[0-9a]".as_ptr(), their_to)
                    );
                }
                3 => {
                    let (mut lines, mut sizes) = ((null_mut(), null_mut()), (0, 0));
                    let len = getline(Some(&mut lines.0), Some(&mut sizes.0), ours);
                    assert_eq!(len, libc::getline(&mut lines.1, &mut sizes.1, theirs));
                    assert!(
                        len < 0
                            || libc::memcmp(lines.0.cast(), lines.1.cast(), len as usize + 1) == 0
                    );
                    libc::free(lines.0.cast());
                    libc::free(lines.1.cast());
                }
                _ => {
                    let byte = getc(ours);
                    assert_eq!(byte, libc::fgetc(theirs));
                    if rng.bool() {
                        assert_eq!(ungetc(byte, ours), libc::ungetc(byte, theirs));
                    }
                }
            }
        }
        assert_eq!(found, expected);
    }

    unsafe fn output(&self, rng: &mut Rng, bytes: &[u8]) {
        let (Self { ours, theirs }, number) = (*self, rng.i32(..));
        let (list, format) = (
            VaList::new((&raw const number).cast()),
            c"%20d\r\n".as_ptr(),
        );
        unsafe {
            match rng.u8(..3) {
                0 => assert_eq!(
                    fwrite(bytes.as_ptr(), 1, bytes.len(), ours),
                    libc::fwrite(bytes.as_ptr().cast(), 1, bytes.len(), theirs)
                ),
                1 => assert_eq!(
                    vfprintf(ours, format.cast(), list),
                    libc::fprintf(theirs, format, number)
                ),
                _ => assert_eq!(fputc(number, ours), libc::fputc(number, theirs)),
            }
        }
    }

    /// Always ends with a seek that works, which C asks for between reading and writing.
    unsafe fn reposition(&self, rng: &mut Rng) {
        let (Self { ours, theirs }, whence, offset) = (
            *self,
            rng.i32(0..3),
            rng.i64(-20_000..20_000) >> rng.u32(..12),
        );
        unsafe {
            assert_eq!(ftell(ours), libc::ftell(theirs));
            if rng.bool() {
                assert_eq!(fflush(Some(ours)), libc::fflush(theirs));
            }
            let status = fseek(ours, offset, whence);
            assert_eq!(status, libc::fseek(theirs, offset, whence));
            if status != 0 {
                assert_eq!(
                    fseek(ours, 0, libc::SEEK_CUR),
                    libc::fseek(theirs, 0, libc::SEEK_CUR)
                );
            }
        }
    }
}

#[test]
fn a_million_seeded_stream_calls_agree_with_glibc() {
    attach();
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(1));
    let paths = ["ours", "theirs"].map(|name| folder.path().join(name));
    let text: Vec<u8> = (0..60_000)
        .map(|_| b"0123a \r\n\0\xef"[rng.usize(..10)])
        .collect();
    for round in 0..500 {
        paths
            .iter()
            .for_each(|path| fs::write(path, &text[..round * 120]).unwrap());
        let mode = [c"r", c"r+", c"w", c"w+", c"a", c"a+"][round % 6];
        let [reads, writes] = [b'r', b'w']
            .map(|letter| mode.count_bytes() == 2 || (mode.to_bytes() == b"r") == (letter == b'r'));
        let pair = Pair {
            ours: fopen(Some(c_path(&paths[0]).as_c_str().into()), mode.into()).unwrap(),
            theirs: unsafe { libc::fopen(c_path(&paths[1]).as_ptr(), mode.as_ptr()) },
        };
        let mut writing = !reads;
        for _ in 0..2000 {
            let len = if rng.u16(..400) == 0 {
                rng.usize(..20_000)
            } else {
                rng.usize(..40)
            };
            unsafe {
                if rng.u8(..200) == 0 {
                    pair.reposition(&mut rng);
                    writing = writes && (!reads || rng.bool());
                } else if writing {
                    pair.output(&mut rng, &text[len..2 * len]);
                } else {
                    pair.input(&mut rng, len);
                }
                assert_eq!(
                    [feof(pair.ours), ferror(pair.ours)],
                    [libc::feof(pair.theirs), libc::ferror(pair.theirs)]
                );
            }
        }
        assert_eq!(fclose(pair.ours), unsafe { libc::fclose(pair.theirs) });
        assert!(
            fs::read(&paths[0]).unwrap() == fs::read(&paths[1]).unwrap(),
            "round {round}"
        );
    }
}

#[test]
fn waves_of_64_lanes_in_lockstep_share_one_file_and_use_their_own() {
    const BLOCK: usize = 9001;
    attach();
    let shared = tmpfile().unwrap();
    Grid {
        lanes: 64,
        waves: 2,
        resident: 2,
        seed: 1,
    }
    .run(move |thread| {
        let (block, mut copy) = (vec![thread as u8; BLOCK], vec![255; BLOCK]);
        let (own, len) = (
            tmpfile().unwrap(),
            if thread % 2 == 0 { BLOCK } else { 100 },
        );
        unsafe {
            assert_eq!(fwrite(block.as_ptr(), len, 1, own), 1);
            rewind(own);
            assert_eq!(fread(copy.as_mut_ptr(), 1, BLOCK, own), len);
            assert_eq!((&copy[..len], fclose(own)), (&block[..len], 0));
            assert_eq!(fwrite(block.as_ptr(), BLOCK, 1, shared), 1);
        }
    });
    let mut written = vec![0u8; 129 * BLOCK];
    rewind(shared);
    assert_eq!(
        unsafe { fread(written.as_mut_ptr(), BLOCK, 129, shared) },
        128
    );
    let mut blocks: Vec<_> = written.chunks(BLOCK).take(128).collect();
    blocks.sort();
    assert!(
        blocks
            .iter()
            .zip(0..)
            .all(|(block, thread)| block.iter().all(|&byte| byte == thread))
    );
}
