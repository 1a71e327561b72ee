//! AMD, from gfx9, with waves of 32 or 64 lanes.
//!
//! Rust has no inline assembly here and cannot name a synchronisation scope or an address space,
//! so what needs those is in `amdgcn.ll`. The library is built once for every chip: nothing here
//! may assume a wave size.

use core::sync::atomic::{AtomicU64, Ordering, fence};

use super::Rmw;

/// One bit for each lane of a wave.
pub type Mask = u64;

/// The most that a variadic argument is aligned to.
pub const VA_ALIGNMENT: usize = 4;

unsafe extern "C" {
    #[link_name = "llvm.amdgcn.mbcnt.lo"]
    safe fn mbcnt_lo(mask: u32, sum: u32) -> u32;
    #[link_name = "llvm.amdgcn.mbcnt.hi"]
    safe fn mbcnt_hi(mask: u32, sum: u32) -> u32;
    #[link_name = "llvm.amdgcn.wavefrontsize"]
    safe fn wavefrontsize() -> u32;
    #[link_name = "llvm.amdgcn.workitem.id.x"]
    safe fn workitem_x() -> u32;
    #[link_name = "llvm.amdgcn.workitem.id.y"]
    safe fn workitem_y() -> u32;
    #[link_name = "llvm.amdgcn.workitem.id.z"]
    safe fn workitem_z() -> u32;
    #[link_name = "llvm.amdgcn.workgroup.id.x"]
    safe fn workgroup_x() -> u32;
    #[link_name = "llvm.amdgcn.workgroup.id.y"]
    safe fn workgroup_y() -> u32;
    #[link_name = "llvm.amdgcn.workgroup.id.z"]
    safe fn workgroup_z() -> u32;
    #[link_name = "llvm.amdgcn.ballot.i64"]
    safe fn wave_ballot(condition: bool) -> u64;
    #[link_name = "llvm.amdgcn.ds.bpermute"]
    safe fn ds_bpermute(byte_index: u32, value: u32) -> u32;
    #[link_name = "llvm.amdgcn.is.private"]
    safe fn in_private(pointer: *const u8) -> bool;
    #[link_name = "llvm.amdgcn.dispatch.id"]
    safe fn dispatch_id() -> u64;
    #[link_name = "llvm.readsteadycounter"]
    safe fn readsteadycounter() -> u64;

    safe fn __gpuc_amdgcn_block_count(axis: u32) -> u32;
    safe fn __gpuc_amdgcn_block_size(axis: u32) -> u32;
    safe fn __gpuc_amdgcn_dispatch_packet() -> u64;
    safe fn __gpuc_amdgcn_warp_slot() -> u32;
    safe fn __gpuc_amdgcn_sync();
    safe fn __gpuc_amdgcn_sleep();
    safe fn __gpuc_amdgcn_await_write_back();
    safe fn __gpuc_amdgcn_fence();
    safe fn __gpuc_amdgcn_fence_sequential();
    fn __gpuc_amdgcn_load_word(word: *const u64) -> u64;

    #[link_name = "__gpuc_amdgcn_load32"]
    pub fn load32(word: *mut u32) -> u32;
    #[link_name = "__gpuc_amdgcn_acquire32"]
    pub fn acquire32(word: *mut u32) -> u32;
    #[link_name = "__gpuc_amdgcn_store32"]
    pub fn store32(word: *mut u32, value: u32);
    #[link_name = "__gpuc_amdgcn_cas32"]
    pub fn cas32(word: *mut u32, expected: u32, new: u32) -> u32;
    fn __gpuc_amdgcn_rmw32(word: *mut u32, operation: u32, operand: u32) -> u32;
    #[link_name = "__gpuc_amdgcn_load64"]
    pub fn load64(word: *mut u64) -> u64;
    #[link_name = "__gpuc_amdgcn_acquire64"]
    pub fn acquire64(word: *mut u64) -> u64;
    #[link_name = "__gpuc_amdgcn_store64"]
    pub fn store64(word: *mut u64, value: u64);
    #[link_name = "__gpuc_amdgcn_cas64"]
    pub fn cas64(word: *mut u64, expected: u64, new: u64) -> u64;
    fn __gpuc_amdgcn_rmw64(word: *mut u64, operation: u32, operand: u64) -> u64;
}

#[inline]
pub fn lane_id() -> u32 {
    mbcnt_hi(!0, mbcnt_lo(!0, 0))
}

#[inline]
pub fn lane_count() -> u32 {
    wavefrontsize()
}

#[inline]
pub fn thread_id() -> [u32; 3] {
    [workitem_x(), workitem_y(), workitem_z()]
}

#[inline]
pub fn block_size() -> [u32; 3] {
    [0, 1, 2].map(|axis| __gpuc_amdgcn_block_size(axis))
}

#[inline]
pub fn block_id() -> [u32; 3] {
    [workgroup_x(), workgroup_y(), workgroup_z()]
}

#[inline]
pub fn block_count() -> [u32; 3] {
    [0, 1, 2].map(|axis| __gpuc_amdgcn_block_count(axis))
}

/// Two words that tell this launch from all others. The id counts the packets of one queue, and the
/// packet's address tells the queues apart.
#[inline]
pub fn launch_id() -> [u64; 2] {
    [__gpuc_amdgcn_dispatch_packet(), dispatch_id()]
}

pub const WARP_SLOTS: u32 = gpuc_proto::thread_state::AMD_WARP_SLOTS;

/// Where on the chip this wave is. After a preemption it may be elsewhere.
#[inline]
pub fn warp_slot() -> u32 {
    __gpuc_amdgcn_warp_slot()
}

#[inline]
pub fn active_mask() -> Mask {
    wave_ballot(true)
}

#[inline]
pub fn ballot(mask: Mask, condition: bool) -> Mask {
    wave_ballot(condition) & mask
}

#[inline]
pub fn shuffle(_mask: Mask, value: u32, lane: u32) -> u32 {
    ds_bpermute(lane << 2, value)
}

/// A wave has one program counter, so this only keeps the compiler from moving code across it.
#[inline]
pub fn sync(_mask: Mask) {
    __gpuc_amdgcn_sync();
}

/// Sleeps for about this many nanoseconds.
#[inline]
pub fn sleep(nanoseconds: u32) {
    // One `s_sleep` is 8 times 64 clocks.
    const SLEEP_NANOSECONDS: u32 = 256;
    for _ in 0..nanoseconds.div_ceil(SLEEP_NANOSECONDS) {
        __gpuc_amdgcn_sleep();
    }
}

/// Ticks of [`steady_clock`] in a second, on most chips.
pub const USUAL_CLOCK_RATE: u64 = 100_000_000;

/// A counter with a fixed rate, which only the host's runtime knows.
#[inline]
pub fn steady_clock() -> u64 {
    readsteadycounter()
}

/// Whether this is on the thread's stack, where one address means different bytes in each lane.
#[inline]
pub fn is_private(pointer: *const u8) -> bool {
    in_private(pointer)
}

/// Ends the whole kernel with an error.
#[inline]
pub fn trap() -> ! {
    core::intrinsics::abort()
}

/// Acquires and releases among the threads of this device.
#[inline]
pub fn fence_device() {
    __gpuc_amdgcn_fence();
}

/// A [`fence_device`] that also keeps a later load from passing an earlier store.
#[inline]
pub fn fence_sequential() {
    __gpuc_amdgcn_fence_sequential();
}

/// Acquires and releases between this thread and the host.
#[inline]
pub fn fence_system() {
    fence(Ordering::AcqRel);
    __gpuc_amdgcn_await_write_back();
}

#[inline(always)]
pub unsafe fn rmw32(word: *mut u32, operation: Rmw, operand: u32) -> u32 {
    // SAFETY: the caller passes a valid, aligned word.
    unsafe { __gpuc_amdgcn_rmw32(word, operation as u32, operand) }
}

#[inline(always)]
pub unsafe fn rmw64(word: *mut u64, operation: Rmw, operand: u64) -> u64 {
    // SAFETY: the caller passes a valid, aligned word.
    unsafe { __gpuc_amdgcn_rmw64(word, operation as u32, operand) }
}

#[inline]
pub unsafe fn host_write(word: *mut u64, value: u64) {
    // SAFETY: the caller passes a valid, aligned word.
    unsafe { word.write(value) }
}

#[inline]
pub unsafe fn host_store(word: *mut u64, value: u64) {
    // SAFETY: the caller passes a valid, aligned word.
    unsafe { AtomicU64::from_ptr(word) }.store(value, Ordering::Relaxed);
}

#[inline]
pub unsafe fn host_load_relaxed(word: *mut u64) -> u64 {
    // SAFETY: the caller passes a valid, aligned word.
    unsafe { AtomicU64::from_ptr(word) }.load(Ordering::Relaxed)
}

#[inline]
pub unsafe fn host_load(word: *mut u64) -> u64 {
    // SAFETY: the caller passes a valid, aligned word.
    unsafe { AtomicU64::from_ptr(word) }.load(Ordering::Acquire)
}

/// Loads a word that may reach beyond its object, in a way that the optimiser cannot see into.
///
/// # Safety
/// `word` is aligned, and at least one of its bytes is readable.
#[inline]
pub unsafe fn load_word(word: *const u64) -> u64 {
    // SAFETY: an aligned word never crosses into another page.
    unsafe { __gpuc_amdgcn_load_word(word) }
}
