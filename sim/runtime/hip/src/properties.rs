//! A device's attributes, and where `hipDeviceProp_t` has each: before HIP 6, and since.

use gpuc_api::attributes::{self, KILOHERTZ, NAME, PITCH, uuid};
use gpuc_chip::{MAX_BLOCK, MAX_BLOCK_THREADS, MAX_GRID};
use gpuc_runtime::settings::Settings;
use gpuc_runtime::{Error, Result};
use gpuc_sim_amdgcn::CLOCK_RATE;

use crate::chip::{self, SHARED};
use crate::headers::{FIRST_AMD_ATTRIBUTE, LAST_AMD_ATTRIBUTE, LAST_CUDA_ATTRIBUTE};

pub const BYTES: [usize; 2] = [792, 1472];
/// The fields, other than the name, that no attribute has. Zero means that one is not there.
pub const FIELDS: [(&str, [usize; 2]); 4] = [
    ("uuid", [0, 256]),
    ("totalGlobalMem", [256, 288]),
    ("arch", [356, 1428]),
    ("gcnArchName", [396, 1160]),
];
/// The bits of `arch`: atomics, doubles, votes, shuffles, system fences and grids of three dimensions.
const FEATURES: u32 = 0b1001_0111_1111_1111;

gpuc_api::attributes! {
    "hipDeviceAttribute", |chip = chip::get(), config, device|
    AsyncEngineCount = 2 => 2, "asyncEngineCount" at [0, 600];
    CanMapHostMemory = 3 => 1, "canMapHostMemory" at [388, 400];
    CanUseHostPointerForRegisteredMem = 4 => 1, "canUseHostPointerForRegisteredMem" at [0, 684];
    ClockRate = 5 => KILOHERTZ, "clockRate" at [308, 348];
    ConcurrentKernels = 8 => 1, "concurrentKernels" at [360, 576];
    ConcurrentManagedAccess = 9 => 1, "concurrentManagedAccess" at [780, 676];
    CooperativeLaunch = 10 => 1, "cooperativeLaunch" at [656, 688];
    DeviceOverlap = 12 => 1, "deviceOverlap" at [0, 384];
    L2CacheSize = 19 => 4 << 20, "l2CacheSize" at [340, 616];
    ComputeCapabilityMajor = 23 => chip::number(chip) / 10, "major" at [328, 360];
    ManagedMemory = 24 => 1, "managedMemory" at [772, 652];
    MaxBlocksPerMultiProcessor = 25 => config.blocks_per_multiprocessor,
        "maxBlocksPerMultiProcessor" at [0, 712];
    MaxBlockDimX = 26 => MAX_BLOCK[0], "maxThreadsDim[0]" at [284, 324];
    MaxBlockDimY = 27 => MAX_BLOCK[1], "maxThreadsDim[1]" at [288, 328];
    MaxBlockDimZ = 28 => MAX_BLOCK[2], "maxThreadsDim[2]" at [292, 332];
    MaxGridDimX = 29 => MAX_GRID[0], "maxGridSize[0]" at [296, 336];
    MaxGridDimY = 30 => MAX_GRID[1], "maxGridSize[1]" at [300, 340];
    MaxGridDimZ = 31 => MAX_GRID[2], "maxGridSize[2]" at [304, 344];
    MaxThreadsPerBlock = 56 => MAX_BLOCK_THREADS, "maxThreadsPerBlock" at [280, 320];
    MaxThreadsPerMultiProcessor = 57 => config.threads_per_multiprocessor,
        "maxThreadsPerMultiProcessor" at [344, 624];
    MaxPitch = 58 => i32::MAX as u32, "memPitch" at [712, 312];
    MemoryBusWidth = 59 => 256, "memoryBusWidth" at [316, 612];
    MemoryClockRate = 60 => KILOHERTZ, "memoryClockRate" at [312, 608];
    ComputeCapabilityMinor = 61 => chip::number(chip) % 10, "minor" at [332, 364];
    MultiprocessorCount = 63 => config.multiprocessors, "multiProcessorCount" at [336, 388];
    PciBusId = 67 => device + 1, "pciBusID" at [368, 584];
    MaxRegistersPerBlock = 71 => 64 << 10, "regsPerBlock" at [272, 304];
    MaxRegistersPerMultiprocessor = 72 => 64 << 10, "regsPerMultiprocessor" at [0, 648];
    MaxSharedMemoryPerBlock = 74 => SHARED, "sharedMemPerBlock" at [264, 296];
    SharedMemPerBlockOptin = 75 => SHARED, "sharedMemPerBlockOptin" at [0, 696];
    SharedMemPerMultiprocessor = 76 => SHARED, "sharedMemPerMultiprocessor" at [0, 640];
    StreamPrioritiesSupported = 78 => 1, "streamPrioritiesSupported" at [0, 628];
    TextureAlignment = 81 => PITCH as u32, "textureAlignment" at [720, 368];
    TexturePitchAlignment = 82 => PITCH as u32, "texturePitchAlignment" at [728, 376];
    TotalConstantMemory = 83 => i32::MAX as u32, "totalConstMem" at [320, 352];
    UnifiedAddressing = 85 => 1, "unifiedAddressing" at [0, 604];
    WarpSize = 87 => chip.lanes(), "warpSize" at [276, 308];
    MemoryPoolsSupported = 88 => 1, "memoryPoolsSupported" at [0, 744];
    HostRegisterSupported = 90 => 1, "hostRegisterSupported" at [0, 728];
    ClockInstructionRate = 10_000 => KILOHERTZ, "clockInstructionRate" at [352, 1424];
    MaxSharedMemoryPerMultiprocessor = 10_002 => SHARED, "maxSharedMemoryPerMultiProcessor" at [376, 1416];
    PhysicalMultiProcessorCount = 10_015 => config.multiprocessors;
    WallClockRate = 10_017 => (CLOCK_RATE / 1000) as u32;
}

pub fn attribute(number: i32, device: u32) -> Result<i32> {
    let is_known =
        matches!(number, 0..=LAST_CUDA_ATTRIBUTE | FIRST_AMD_ATTRIBUTE..=LAST_AMD_ATTRIBUTE);
    Error::InvalidValue.unless(is_known)?;
    Ok(attributes::value(ALL, number, device))
}

/// The bytes of a `hipDeviceProp_t`. `version` is 0 for the older form.
pub fn all(version: usize, device: u32) -> Vec<u8> {
    let (memory, target) = (
        Settings::get().memory.to_le_bytes(),
        chip::target(chip::get()),
    );
    let values: [&[u8]; 4] = [
        &uuid(device),
        &memory,
        &FEATURES.to_le_bytes(),
        target.as_bytes(),
    ];
    let placed = FIELDS
        .iter()
        .map(|it| it.1[version])
        .zip(values)
        .filter(|it| it.0 != 0);
    let others = Vec::from_iter(placed.chain([(0, NAME.as_bytes())]));
    attributes::properties(ALL, version, device, BYTES[version], &others)
}
