//! The constants and structs of AMD's headers that CUDA lacks, or has in another form. A name that ends
//! in `__5` is that of HIP 5, and one in `__6` that of the later releases.

#![allow(non_snake_case)]

use gpuc_api::abi::In;
use gpuc_api::structs::{Arguments, Dim3};
use gpuc_runtime::handles::Handle;

gpuc_api::constants! {
    OLD_MEMORY_HOST: i32 = 0, hipMemoryTypeHost__5;
    OLD_MEMORY_DEVICE: i32 = 1, hipMemoryTypeDevice__5;
    OLD_MEMORY_ARRAY: i32 = 2, hipMemoryTypeArray__5;
    OLD_MEMORY_UNIFIED: i32 = 3, hipMemoryTypeUnified__5;
    OLD_MEMORY_MANAGED: i32 = 4, hipMemoryTypeManaged__5;
    NEW_MEMORY_UNREGISTERED: i32 = 0, hipMemoryTypeUnregistered__6;
    NEW_MEMORY_HOST: i32 = 1, hipMemoryTypeHost__6;
    NEW_MEMORY_DEVICE: i32 = 2, hipMemoryTypeDevice__6;
    NEW_MEMORY_MANAGED: i32 = 3, hipMemoryTypeManaged__6;
    NEW_MEMORY_ARRAY: i32 = 10, hipMemoryTypeArray__6;
    NEW_MEMORY_UNIFIED: i32 = 11, hipMemoryTypeUnified__6;

    HOST_NEAR_THREAD: u32 = 0x2000_0000, hipHostMallocNumaUser;
    HOST_COHERENT: u32 = 0x4000_0000, hipHostMallocCoherent;
    HOST_INCOHERENT: u32 = 0x8000_0000, hipHostMallocNonCoherent;
    DEVICE_SIGNAL: u32 = 2, hipMallocSignalMemory;
    DEVICE_LAST_KIND: u32 = 4, hipDeviceMallocContiguous;

    LAST_CUDA_ATTRIBUTE: i32 = 91, hipDeviceAttributeMemoryPoolSupportedHandleTypes;
    FIRST_AMD_ATTRIBUTE: i32 = 10_000, hipDeviceAttributeAmdSpecificBegin;
    LAST_AMD_ATTRIBUTE: i32 = 10_017, hipDeviceAttributeWallClockRate;
    BANKS_OF_FOUR: i32 = 1, hipSharedMemBankSizeFourByte;
    SYMBOL_NOT_FOUND: i32 = 1, HIP_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
}

gpuc_api::structs! {
    PointerAttributes = hipPointerAttribute_t {
        _type: i32, device: i32, devicePointer: u64, hostPointer: u64, isManaged: i32, allocationFlags: u32,
    }
    KernelAttributes = hipFuncAttributes {
        binaryVersion: i32, cacheModeCA: i32, constSizeBytes: u64, localSizeBytes: u64,
        maxDynamicSharedSizeBytes: i32, maxThreadsPerBlock: i32, numRegs: i32, preferredShmemCarveout: i32,
        ptxVersion: i32, sharedSizeBytes: u64,
    }
    KernelNode = hipKernelNodeParams {
        blockDim: Dim3, extra: In<usize>, func: Handle, gridDim: Dim3, kernelParams: Arguments,
        sharedMemBytes: u32,
    }
    FillNode = hipMemsetParams { dst: u64, elementSize: u32, height: u64, pitch: u64, value: u32, width: u64 }
}
