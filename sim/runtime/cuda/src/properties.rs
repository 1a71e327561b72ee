//! A device's attributes, and where `cudaDeviceProp` has each.

use gpuc_api::attributes::{self, KILOHERTZ, NAME, PITCH, uuid};
use gpuc_chip::{MAX_BLOCK, MAX_BLOCK_THREADS, MAX_GRID};
use gpuc_runtime::settings::Settings;
use gpuc_runtime::{Error, Result};

use crate::chip::{Chip, DEFAULT_SHARED, REGISTERS, WARP};

/// The last attribute of CUDA 13.0.
pub const LAST: i32 = 147;

/// The size of `cudaDeviceProp` in CUDA 12 and in 13, and its first fields, which both have alike.
pub const BYTES: [usize; 2] = [1032, 1008];
pub const UUID_AT: usize = 256;
pub const MEMORY_AT: usize = 288;

gpuc_api::attributes! {
    "CU_DEVICE_ATTRIBUTE_", |chip = Chip::get(), config, device|
    MAX_THREADS_PER_BLOCK = 1 => MAX_BLOCK_THREADS, "maxThreadsPerBlock" at [320, 320];
    MAX_BLOCK_DIM_X = 2 => MAX_BLOCK[0], "maxThreadsDim[0]" at [324, 324];
    MAX_BLOCK_DIM_Y = 3 => MAX_BLOCK[1], "maxThreadsDim[1]" at [328, 328];
    MAX_BLOCK_DIM_Z = 4 => MAX_BLOCK[2], "maxThreadsDim[2]" at [332, 332];
    MAX_GRID_DIM_X = 5 => MAX_GRID[0], "maxGridSize[0]" at [336, 336];
    MAX_GRID_DIM_Y = 6 => MAX_GRID[1], "maxGridSize[1]" at [340, 340];
    MAX_GRID_DIM_Z = 7 => MAX_GRID[2], "maxGridSize[2]" at [344, 344];
    MAX_SHARED_MEMORY_PER_BLOCK = 8 => DEFAULT_SHARED, "sharedMemPerBlock" at [296, 296];
    TOTAL_CONSTANT_MEMORY = 9 => 64 << 10, "totalConstMem" at [352, 352];
    WARP_SIZE = 10 => WARP, "warpSize" at [308, 308];
    MAX_PITCH = 11 => i32::MAX as u32, "memPitch" at [312, 312];
    MAX_REGISTERS_PER_BLOCK = 12 => REGISTERS, "regsPerBlock" at [304, 304];
    CLOCK_RATE = 13 => KILOHERTZ, "clockRate" at [348, 0];
    TEXTURE_ALIGNMENT = 14 => PITCH as u32, "textureAlignment" at [368, 368];
    GPU_OVERLAP = 15 => 1, "deviceOverlap" at [384, 0];
    MULTIPROCESSOR_COUNT = 16 => config.multiprocessors, "multiProcessorCount" at [388, 384];
    CAN_MAP_HOST_MEMORY = 19 => 1, "canMapHostMemory" at [400, 392];
    CONCURRENT_KERNELS = 31 => 1, "concurrentKernels" at [576, 560];
    PCI_BUS_ID = 33 => device + 1, "pciBusID" at [584, 568];
    MEMORY_CLOCK_RATE = 36 => KILOHERTZ, "memoryClockRate" at [608, 0];
    GLOBAL_MEMORY_BUS_WIDTH = 37 => 256, "memoryBusWidth" at [612, 592];
    L2_CACHE_SIZE = 38 => 4 << 20, "l2CacheSize" at [616, 596];
    MAX_THREADS_PER_MULTIPROCESSOR = 39 => config.threads_per_multiprocessor,
        "maxThreadsPerMultiProcessor" at [624, 604];
    ASYNC_ENGINE_COUNT = 40 => 2, "asyncEngineCount" at [600, 584];
    UNIFIED_ADDRESSING = 41 => 1, "unifiedAddressing" at [604, 588];
    TEXTURE_PITCH_ALIGNMENT = 51 => 32, "texturePitchAlignment" at [376, 376];
    COMPUTE_CAPABILITY_MAJOR = 75 => chip.number / 10, "major" at [360, 360];
    COMPUTE_CAPABILITY_MINOR = 76 => chip.number % 10, "minor" at [364, 364];
    STREAM_PRIORITIES_SUPPORTED = 78 => 1, "streamPrioritiesSupported" at [628, 608];
    MAX_SHARED_MEMORY_PER_MULTIPROCESSOR = 81 => chip.shared_per_multiprocessor(),
        "sharedMemPerMultiprocessor" at [640, 624];
    MAX_REGISTERS_PER_MULTIPROCESSOR = 82 => REGISTERS, "regsPerMultiprocessor" at [648, 632];
    MANAGED_MEMORY = 83 => 1, "managedMemory" at [652, 636];
    SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO = 87 => 2, "singleToDoublePrecisionPerfRatio" at [668, 0];
    CONCURRENT_MANAGED_ACCESS = 89 => 1, "concurrentManagedAccess" at [676, 656];
    CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM = 91 => 1,
        "canUseHostPointerForRegisteredMem" at [684, 664];
    COOPERATIVE_LAUNCH = 95 => 1, "cooperativeLaunch" at [688, 668];
    MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97 => chip.most_shared(),
        "sharedMemPerBlockOptin" at [696, 672];
    HOST_REGISTER_SUPPORTED = 99 => 1, "hostRegisterSupported" at [728, 704];
    MAX_BLOCKS_PER_MULTIPROCESSOR = 106 => config.blocks_per_multiprocessor,
        "maxBlocksPerMultiProcessor" at [712, 688];
    RESERVED_SHARED_MEMORY_PER_BLOCK = 111 => chip.reserved_shared(),
        "reservedSharedMemPerBlock" at [720, 696];
    MEMORY_POOLS_SUPPORTED = 115 => 1, "memoryPoolsSupported" at [744, 720];
    MEM_SYNC_DOMAIN_COUNT = 126 => 1;
    NUMA_ID = 131 => u32::MAX, "deviceNumaId" at [0, 760];
    HOST_NUMA_ID = 134 => u32::MAX, "hostNumaId" at [0, 768];
}

pub fn attribute(number: i32, device: u32) -> Result<i32> {
    Error::InvalidValue.unless((1..=LAST).contains(&number))?;
    Ok(attributes::value(ALL, number, device))
}

/// The bytes of a `cudaDeviceProp`. `version` is 0 for CUDA 12, and 1 for 13.
pub fn all(version: usize, device: u32) -> Vec<u8> {
    let memory = Settings::get().memory.to_le_bytes();
    let others: [(_, &[u8]); _] = [
        (0, NAME.as_bytes()),
        (UUID_AT, &uuid(device)),
        (MEMORY_AT, &memory),
    ];
    attributes::properties(ALL, version, device, BYTES[version], &others)
}
