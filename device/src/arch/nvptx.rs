//! NVIDIA, from sm_70 and PTX 7.0.
//!
//! Warp operations are LLVM intrinsics, which are `convergent`; Rust's inline assembly is not.
//! Atomics are inline PTX, because LLVM drops their scope. They name the global space, where an
//! address is its own generic one, since `ptxas` gives each generic atomic a loop for shared memory.

use core::arch::asm;

use super::Rmw;

/// One bit for each lane of a warp.
pub type Mask = u32;

/// The most that a variadic argument is aligned to.
pub const VA_ALIGNMENT: usize = 8;

unsafe extern "C" {
    #[link_name = "llvm.nvvm.read.ptx.sreg.laneid"]
    safe fn laneid() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.lanemask.lt"]
    safe fn lanemask_lt() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.lanemask.eq"]
    safe fn lanemask_eq() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.tid.x"]
    safe fn tid_x() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.tid.y"]
    safe fn tid_y() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.tid.z"]
    safe fn tid_z() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.ntid.x"]
    safe fn ntid_x() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.ntid.y"]
    safe fn ntid_y() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.ntid.z"]
    safe fn ntid_z() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.ctaid.x"]
    safe fn ctaid_x() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.ctaid.y"]
    safe fn ctaid_y() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.ctaid.z"]
    safe fn ctaid_z() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.nctaid.x"]
    safe fn nctaid_x() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.nctaid.y"]
    safe fn nctaid_y() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.nctaid.z"]
    safe fn nctaid_z() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.globaltimer"]
    safe fn globaltimer() -> u64;
    #[link_name = "llvm.nvvm.activemask"]
    safe fn activemask() -> u32;
    #[link_name = "llvm.nvvm.vote.ballot.sync"]
    safe fn vote_ballot(mask: u32, condition: bool) -> u32;
    #[link_name = "llvm.nvvm.shfl.sync.idx.i32"]
    safe fn shfl_idx(mask: u32, value: u32, lane: u32, clamp: u32) -> u32;
    #[link_name = "llvm.nvvm.match.any.sync.i32"]
    safe fn match_any_sync(mask: u32, value: u32) -> u32;
    #[link_name = "llvm.nvvm.bar.warp.sync"]
    safe fn bar_warp_sync(mask: u32);
    #[link_name = "llvm.nvvm.nanosleep"]
    safe fn nanosleep(nanoseconds: u32);
    #[link_name = "llvm.nvvm.isspacep.local"]
    safe fn isspacep_local(pointer: *const u8) -> bool;
}

#[inline]
pub fn lane_id() -> u32 {
    laneid()
}

#[inline]
pub fn lane_count() -> u32 {
    32
}

#[inline]
pub fn lanes_below() -> Mask {
    lanemask_lt()
}

/// Two instructions, where LLVM's `cttz` takes five.
#[inline]
pub fn lowest_lane(mask: Mask) -> u32 {
    let lane;
    // SAFETY: it only computes.
    unsafe {
        asm!("brev.b32 {0}, {1};", "bfind.shiftamt.u32 {0}, {0};", out(reg32) lane, in(reg32) mask,
            options(nostack, nomem, pure));
    }
    lane
}

#[inline]
pub fn thread_id() -> [u32; 3] {
    [tid_x(), tid_y(), tid_z()]
}

#[inline]
pub fn block_size() -> [u32; 3] {
    [ntid_x(), ntid_y(), ntid_z()]
}

#[inline]
pub fn block_id() -> [u32; 3] {
    [ctaid_x(), ctaid_y(), ctaid_z()]
}

#[inline]
pub fn block_count() -> [u32; 3] {
    [nctaid_x(), nctaid_y(), nctaid_z()]
}

/// Two words that tell this launch from those beside it. PTX calls `%gridid` the launch's number in
/// its context. A graph's kernel keeps one number, however often the graph is launched.
#[inline]
pub fn launch_id() -> [u64; 2] {
    let grid;
    // SAFETY: it reads a constant. LLVM's intrinsic gives only its low half.
    unsafe { asm!("mov.u64 {}, %gridid;", out(reg64) grid, options(nostack, nomem, pure)) };
    [0, grid]
}

pub const WARP_SLOTS: u32 = gpuc_proto::thread_state::NVIDIA_WARP_SLOTS;

/// Where on the chip this warp is. After a preemption it may be elsewhere.
#[inline]
pub fn warp_slot() -> u32 {
    let (multiprocessor, warp): (u32, u32);
    // SAFETY: it only reads special registers.
    unsafe {
        asm!("mov.u32 {}, %smid;", "mov.u32 {}, %warpid;", out(reg32) multiprocessor, out(reg32) warp,
            options(nostack, nomem));
    }
    multiprocessor << 7 | warp
}

/// `ptxas` takes a bare `activemask` to be the same in all lanes that ever run together, and so
/// leaves out the checks that keep two groups' votes apart. Adding the lane's own bit changes no
/// value, and hides where it has come from.
#[inline]
pub fn active_mask() -> Mask {
    activemask() | lanemask_eq()
}

#[inline]
pub fn ballot(mask: Mask, condition: bool) -> Mask {
    vote_ballot(mask, condition)
}

#[inline]
pub fn shuffle(mask: Mask, value: u32, lane: u32) -> u32 {
    shfl_idx(mask, value, lane, 31)
}

#[inline]
pub fn match_any(mask: Mask, value: u32) -> Mask {
    match_any_sync(mask, value)
}

#[inline]
pub fn sync(mask: Mask) {
    bar_warp_sync(mask);
}

/// Whether a lane that waits also stops the other lanes of its warp. On a GPU it never does, and
/// the hint is only a comment.
#[inline]
pub fn is_lockstep() -> bool {
    let mut answer = 0u32;
    // SAFETY: it only computes.
    unsafe { asm!("{{}} // sim.lockstep {};", inout(reg32) answer, options(nostack, nomem, pure)) };
    answer != 0
}

/// Sleeps for about this many nanoseconds, and at most a millisecond.
#[inline]
pub fn sleep(nanoseconds: u32) {
    nanosleep(nanoseconds);
}

/// Ticks of [`steady_clock`] in a second.
pub const USUAL_CLOCK_RATE: u64 = 1_000_000_000;

/// A counter with a fixed rate, which here is nanoseconds.
#[inline]
pub fn steady_clock() -> u64 {
    globaltimer()
}

/// Whether this is on the thread's stack, where one address means different bytes in each lane.
#[inline]
pub fn is_private(pointer: *const u8) -> bool {
    isspacep_local(pointer)
}

/// Ends the whole kernel with an error.
#[inline]
pub fn trap() -> ! {
    core::intrinsics::abort()
}

/// Acquires and releases among the threads of this device.
#[inline]
pub fn fence_device() {
    // SAFETY: a fence touches no memory of its own.
    unsafe { asm!("fence.acq_rel.gpu;", options(nostack)) }
}

/// A [`fence_device`] that also keeps a later load from passing an earlier store, if the thread
/// that it races with has one too.
#[inline]
pub fn fence_sequential() {
    // SAFETY: a fence touches no memory of its own.
    unsafe { asm!("fence.sc.gpu;", options(nostack)) }
}

/// Acquires and releases between this thread and the host.
#[inline]
pub fn fence_system() {
    // SAFETY: a fence touches no memory of its own.
    unsafe { asm!("fence.acq_rel.sys;", options(nostack)) }
}

macro_rules! atomics {
    ($int:ty, $reg:ident, $bits:literal, $load:ident, $acquire:ident, $store:ident, $rmw:ident, $cas:ident) => {
        #[inline]
        pub unsafe fn $load(word: *mut $int) -> $int {
            let value;
            // SAFETY: the caller passes a valid, aligned word.
            unsafe {
                asm!(concat!("ld.relaxed.gpu.global.b", $bits, " {}, [{}];"),
                    out($reg) value, in(reg64) word, options(nostack));
            }
            value
        }

        #[inline]
        pub unsafe fn $acquire(word: *mut $int) -> $int {
            let value;
            // SAFETY: the caller passes a valid, aligned word.
            unsafe {
                asm!(concat!("ld.acquire.gpu.global.b", $bits, " {}, [{}];"),
                    out($reg) value, in(reg64) word, options(nostack));
            }
            value
        }

        #[inline]
        pub unsafe fn $store(word: *mut $int, value: $int) {
            // SAFETY: the caller passes a valid, aligned word.
            unsafe {
                asm!(concat!("st.relaxed.gpu.global.b", $bits, " [{}], {};"),
                    in(reg64) word, in($reg) value, options(nostack));
            }
        }

        #[inline(always)]
        pub unsafe fn $rmw(word: *mut $int, operation: Rmw, operand: $int) -> $int {
            let old;
            macro_rules! atom {
                ($name:literal) => {
                    asm!(concat!("atom.relaxed.gpu.global.", $name, $bits, " {}, [{}], {};"),
                        out($reg) old, in(reg64) word, in($reg) operand, options(nostack))
                };
            }
            // SAFETY: the caller passes a valid, aligned word.
            unsafe {
                match operation {
                    Rmw::Add => atom!("add.u"),
                    Rmw::And => atom!("and.b"),
                    Rmw::Or => atom!("or.b"),
                    Rmw::Swap => atom!("exch.b"),
                    Rmw::Max => atom!("max.u"),
                }
            }
            old
        }

        #[inline]
        pub unsafe fn $cas(word: *mut $int, expected: $int, new: $int) -> $int {
            let old;
            // SAFETY: the caller passes a valid, aligned word.
            unsafe {
                asm!(concat!("atom.relaxed.gpu.global.cas.b", $bits, " {}, [{}], {}, {};"),
                    out($reg) old, in(reg64) word, in($reg) expected, in($reg) new,
                    options(nostack));
            }
            old
        }
    };
}

atomics!(u32, reg32, "32", load32, acquire32, store32, rmw32, cas32);
atomics!(u64, reg64, "64", load64, acquire64, store64, rmw64, cas64);

#[inline]
pub unsafe fn peek32(word: *mut u32) -> u32 {
    let value;
    // SAFETY: the caller passes a valid, aligned word.
    unsafe {
        // The comment exempts the load from the simulator's race check.
        asm!("{{}} // sim.overread;", "ld.relaxed.gpu.global.b32 {}, [{}];", out(reg32) value, in(reg64) word,
            options(nostack));
    }
    value
}

#[inline]
pub unsafe fn swap_acquire32(word: *mut u32, value: u32) -> u32 {
    let old;
    // SAFETY: the caller passes a valid, aligned word.
    unsafe {
        asm!("atom.acquire.gpu.global.exch.b32 {}, [{}], {};",
            out(reg32) old, in(reg64) word, in(reg32) value, options(nostack));
    }
    old
}

#[inline]
pub unsafe fn add_acquire64(word: *mut u64, operand: u64) -> u64 {
    let old;
    // SAFETY: the caller passes a valid, aligned word.
    unsafe {
        asm!("atom.acquire.gpu.global.add.u64 {}, [{}], {};",
            out(reg64) old, in(reg64) word, in(reg64) operand, options(nostack));
    }
    old
}

#[inline]
pub unsafe fn host_write(word: *mut u64, value: u64) {
    // SAFETY: the caller passes a valid, aligned word.
    unsafe { word.write(value) }
}

#[inline]
pub unsafe fn host_store(word: *mut u64, value: u64) {
    // SAFETY: the caller passes a valid, aligned word.
    unsafe {
        asm!("st.relaxed.sys.global.b64 [{}], {};", in(reg64) word, in(reg64) value, options(nostack))
    }
}

#[inline]
pub unsafe fn host_load_relaxed(word: *mut u64) -> u64 {
    let value;
    // SAFETY: the caller passes a valid, aligned word.
    unsafe {
        asm!("ld.relaxed.sys.global.b64 {}, [{}];", out(reg64) value, in(reg64) word, options(nostack));
    }
    value
}

#[inline]
pub unsafe fn host_load(word: *mut u64) -> u64 {
    let value;
    // SAFETY: the caller passes a valid, aligned word.
    unsafe {
        asm!("ld.acquire.sys.global.b64 {}, [{}];", out(reg64) value, in(reg64) word, options(nostack));
    }
    value
}

/// Loads a word that may reach beyond its object, in a way that the optimiser cannot see into.
///
/// # Safety
/// `word` is aligned, and at least one of its bytes is readable.
#[inline]
pub unsafe fn load_word(word: *const u64) -> u64 {
    let value;
    // SAFETY: an aligned word never crosses into another page.
    unsafe {
        // The comment tells the simulator to accept the load.
        asm!("{{}} // sim.overread;", "ld.b64 {}, [{}];", out(reg64) value, in(reg64) word,
            options(nostack, readonly, pure));
    }
    value
}

/// Makes the compiler assume that what `place` points to has been read and written.
#[inline(always)]
pub fn touch(place: *mut u8) {
    // SAFETY: it is only a comment.
    unsafe { asm!("// {}", in(reg64) place, options(nostack)) }
}

/// At the top of a loop's body, keeps `ptxas` from unrolling it, which costs registers.
#[inline(always)]
pub fn keep_loop_rolled() {
    // SAFETY: a pragma does nothing at run time.
    unsafe { asm!(".pragma \"nounroll\";", options(nomem, nostack)) }
}
