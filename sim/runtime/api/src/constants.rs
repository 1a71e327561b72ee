//! The headers' numbers, each with the names that it has there.

#[macro_export]
macro_rules! constants {
    ($($name:ident: $type:ty = $value:literal, $($theirs:ident)|+;)*) => {
        $(pub const $name: $type = $value;)*
        pub const CONSTANTS: &[(&[&str], i64)] = &[$((&[$(stringify!($theirs)),+], $value)),*];
    };
}

constants! {
    STREAM_LEGACY: usize = 1, CU_STREAM_LEGACY | cudaStreamLegacy | hipStreamLegacy;
    STREAM_PER_THREAD: usize = 2, CU_STREAM_PER_THREAD | cudaStreamPerThread | hipStreamPerThread;
    STREAM_NON_BLOCKING: u32 = 1, CU_STREAM_NON_BLOCKING | cudaStreamNonBlocking | hipStreamNonBlocking;
    EVENT_BLOCKING: u32 = 1, CU_EVENT_BLOCKING_SYNC | cudaEventBlockingSync | hipEventBlockingSync;
    EVENT_UNTIMED: u32 = 2, CU_EVENT_DISABLE_TIMING | cudaEventDisableTiming | hipEventDisableTiming;
    EVENT_INTERPROCESS: u32 = 4, CU_EVENT_INTERPROCESS | cudaEventInterprocess | hipEventInterprocess;
    HIP_EVENT_NO_FENCE: u32 = 0x2000_0000, hipEventDisableSystemFence;
    HIP_EVENT_TO_DEVICE: u32 = 0x4000_0000, hipEventReleaseToDevice;
    HIP_EVENT_TO_SYSTEM: u32 = 0x8000_0000, hipEventReleaseToSystem;
    EVENT_EXTERNAL: u32 = 1,
        CU_EVENT_RECORD_EXTERNAL | cudaEventRecordExternal | cudaEventWaitExternal
        | hipEventRecordExternal | hipEventWaitExternal;

    CAPTURE_GLOBAL: i32 = 0, CU_STREAM_CAPTURE_MODE_GLOBAL | cudaStreamCaptureModeGlobal | hipStreamCaptureModeGlobal;
    CAPTURE_THREAD: i32 = 1,
        CU_STREAM_CAPTURE_MODE_THREAD_LOCAL | cudaStreamCaptureModeThreadLocal | hipStreamCaptureModeThreadLocal;
    CAPTURE_RELAXED: i32 = 2,
        CU_STREAM_CAPTURE_MODE_RELAXED | cudaStreamCaptureModeRelaxed | hipStreamCaptureModeRelaxed;
    CAPTURE_NONE: i32 = 0, CU_STREAM_CAPTURE_STATUS_NONE | cudaStreamCaptureStatusNone | hipStreamCaptureStatusNone;
    CAPTURE_ACTIVE: i32 = 1,
        CU_STREAM_CAPTURE_STATUS_ACTIVE | cudaStreamCaptureStatusActive | hipStreamCaptureStatusActive;
    CAPTURE_SPOILT: i32 = 2,
        CU_STREAM_CAPTURE_STATUS_INVALIDATED | cudaStreamCaptureStatusInvalidated
        | hipStreamCaptureStatusInvalidated;
    CAPTURE_ADD: u32 = 0,
        CU_STREAM_ADD_CAPTURE_DEPENDENCIES | cudaStreamAddCaptureDependencies | hipStreamAddCaptureDependencies;

    LIMIT_STACK: i32 = 0, CU_LIMIT_STACK_SIZE | cudaLimitStackSize | hipLimitStackSize;
    LIMIT_PRINTF: i32 = 1, CU_LIMIT_PRINTF_FIFO_SIZE | cudaLimitPrintfFifoSize | hipLimitPrintfFifoSize;
    LIMIT_HEAP: i32 = 2, CU_LIMIT_MALLOC_HEAP_SIZE | cudaLimitMallocHeapSize | hipLimitMallocHeapSize;
    LAZY_LOADING: i32 = 2, CU_MODULE_LAZY_LOADING;

    COPY_HOST_TO_HOST: i32 = 0, cudaMemcpyHostToHost | hipMemcpyHostToHost;
    COPY_TO_DEVICE: i32 = 1, cudaMemcpyHostToDevice | hipMemcpyHostToDevice;
    COPY_TO_HOST: i32 = 2, cudaMemcpyDeviceToHost | hipMemcpyDeviceToHost;
    COPY_ON_DEVICE: i32 = 3, cudaMemcpyDeviceToDevice | hipMemcpyDeviceToDevice;
    COPY_DEFAULT: i32 = 4, cudaMemcpyDefault | hipMemcpyDefault;
    HIP_COPY_BY_ENGINE: i32 = 1024, hipMemcpyDeviceToDeviceNoCU;
    MEMORY_UNREGISTERED: i32 = 0, cudaMemoryTypeUnregistered;
    MEMORY_HOST: i32 = 1, CU_MEMORYTYPE_HOST | cudaMemoryTypeHost;
    MEMORY_DEVICE: i32 = 2, CU_MEMORYTYPE_DEVICE | cudaMemoryTypeDevice;
    MEMORY_MANAGED: i32 = 3, cudaMemoryTypeManaged;
    MEMORY_ARRAY: i32 = 3, CU_MEMORYTYPE_ARRAY;
    MEMORY_UNIFIED: i32 = 4, CU_MEMORYTYPE_UNIFIED;
    ATTACH_GLOBAL: u32 = 1, CU_MEM_ATTACH_GLOBAL | cudaMemAttachGlobal | hipMemAttachGlobal;
    ATTACH_HOST: u32 = 2, CU_MEM_ATTACH_HOST | cudaMemAttachHost | hipMemAttachHost;
    HOST_MAPPED: u32 = 2, CU_MEMHOSTALLOC_DEVICEMAP | cudaHostAllocMapped | hipHostAllocMapped;
    NO_DEVICE: i32 = -2, CU_DEVICE_INVALID | cudaInvalidDeviceId | hipInvalidDeviceId;
    LOCATION_DEVICE: i32 = 1, CU_MEM_LOCATION_TYPE_DEVICE | cudaMemLocationTypeDevice | hipMemLocationTypeDevice;

    POINTER_CONTEXT: i32 = 1, CU_POINTER_ATTRIBUTE_CONTEXT | HIP_POINTER_ATTRIBUTE_CONTEXT;
    POINTER_MEMORY_TYPE: i32 = 2, CU_POINTER_ATTRIBUTE_MEMORY_TYPE | HIP_POINTER_ATTRIBUTE_MEMORY_TYPE;
    POINTER_ON_DEVICE: i32 = 3, CU_POINTER_ATTRIBUTE_DEVICE_POINTER | HIP_POINTER_ATTRIBUTE_DEVICE_POINTER;
    POINTER_ON_HOST: i32 = 4, CU_POINTER_ATTRIBUTE_HOST_POINTER | HIP_POINTER_ATTRIBUTE_HOST_POINTER;
    POINTER_BUFFER_ID: i32 = 7, CU_POINTER_ATTRIBUTE_BUFFER_ID | HIP_POINTER_ATTRIBUTE_BUFFER_ID;
    POINTER_IS_MANAGED: i32 = 8, CU_POINTER_ATTRIBUTE_IS_MANAGED | HIP_POINTER_ATTRIBUTE_IS_MANAGED;
    POINTER_DEVICE: i32 = 9, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL | HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL;
    POINTER_RANGE_START: i32 = 11, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR | HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR;
    POINTER_RANGE_BYTES: i32 = 12, CU_POINTER_ATTRIBUTE_RANGE_SIZE | HIP_POINTER_ATTRIBUTE_RANGE_SIZE;
    POINTER_POOL: i32 = 17, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE | HIP_POINTER_ATTRIBUTE_MEMPOOL_HANDLE;

    POOL_FIRST_POLICY: i32 = 1, cudaMemPoolReuseFollowEventDependencies | hipMemPoolReuseFollowEventDependencies;
    POOL_LAST_POLICY: i32 = 3, cudaMemPoolReuseAllowInternalDependencies | hipMemPoolReuseAllowInternalDependencies;
    POOL_THRESHOLD: i32 = 4,
        CU_MEMPOOL_ATTR_RELEASE_THRESHOLD | cudaMemPoolAttrReleaseThreshold | hipMemPoolAttrReleaseThreshold;
    POOL_RESERVED: i32 = 5,
        CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT | cudaMemPoolAttrReservedMemCurrent | hipMemPoolAttrReservedMemCurrent;
    POOL_MOST_RESERVED: i32 = 6,
        CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH | cudaMemPoolAttrReservedMemHigh | hipMemPoolAttrReservedMemHigh;
    POOL_USED: i32 = 7,
        CU_MEMPOOL_ATTR_USED_MEM_CURRENT | cudaMemPoolAttrUsedMemCurrent | hipMemPoolAttrUsedMemCurrent;
    POOL_MOST_USED: i32 = 8, CU_MEMPOOL_ATTR_USED_MEM_HIGH | cudaMemPoolAttrUsedMemHigh | hipMemPoolAttrUsedMemHigh;

    KERNEL_MAX_THREADS: i32 = 0, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK | HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
    KERNEL_SHARED: i32 = 1, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES | HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES;
    KERNEL_CONSTANT: i32 = 2, CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES | HIP_FUNC_ATTRIBUTE_CONST_SIZE_BYTES;
    KERNEL_LOCAL: i32 = 3, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES | HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES;
    KERNEL_REGISTERS: i32 = 4, CU_FUNC_ATTRIBUTE_NUM_REGS | HIP_FUNC_ATTRIBUTE_NUM_REGS;
    KERNEL_PTX_TARGET: i32 = 5, CU_FUNC_ATTRIBUTE_PTX_VERSION | HIP_FUNC_ATTRIBUTE_PTX_VERSION;
    KERNEL_BINARY_TARGET: i32 = 6, CU_FUNC_ATTRIBUTE_BINARY_VERSION | HIP_FUNC_ATTRIBUTE_BINARY_VERSION;
    KERNEL_CACHE_MODE: i32 = 7, CU_FUNC_ATTRIBUTE_CACHE_MODE_CA | HIP_FUNC_ATTRIBUTE_CACHE_MODE_CA;
    KERNEL_MAX_DYNAMIC_SHARED: i32 = 8,
        CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES | cudaFuncAttributeMaxDynamicSharedMemorySize
        | HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES | hipFuncAttributeMaxDynamicSharedMemorySize;
    KERNEL_CARVEOUT: i32 = 9,
        CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT | cudaFuncAttributePreferredSharedMemoryCarveout
        | HIP_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT | hipFuncAttributePreferredSharedMemoryCarveout;
    KERNEL_FIRST_OF_CLUSTERS: i32 = 10, CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET;
    KERNEL_LAST_OF_CLUSTERS: i32 = 15, CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE;

    EXTRA_END: usize = 0, CU_LAUNCH_PARAM_END;
    HIP_EXTRA_END: usize = 3, HIP_LAUNCH_PARAM_END;
    EXTRA_BUFFER: usize = 1, CU_LAUNCH_PARAM_BUFFER_POINTER | HIP_LAUNCH_PARAM_BUFFER_POINTER;
    EXTRA_BUFFER_BYTES: usize = 2, CU_LAUNCH_PARAM_BUFFER_SIZE | HIP_LAUNCH_PARAM_BUFFER_SIZE;
    LAUNCH_COOPERATIVE: i32 = 2,
        CU_LAUNCH_ATTRIBUTE_COOPERATIVE | cudaLaunchAttributeCooperative | hipLaunchAttributeCooperative;
    LAUNCH_CLUSTER: i32 = 4, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION | cudaLaunchAttributeClusterDimension;
    LAUNCH_PROGRAMMATIC_EVENT: i32 = 7, cudaLaunchAttributeProgrammaticEvent;
    LAUNCH_COMPLETION_EVENT: i32 = 12, cudaLaunchAttributeLaunchCompletionEvent;
    LAUNCH_UPDATABLE_NODE: i32 = 13, cudaLaunchAttributeDeviceUpdatableKernelNode;

    JIT_INFO_LOG: i32 = 3, CU_JIT_INFO_LOG_BUFFER;
    JIT_INFO_LOG_BYTES: i32 = 4, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES;
    JIT_ERROR_LOG: i32 = 5, CU_JIT_ERROR_LOG_BUFFER;
    JIT_ERROR_LOG_BYTES: i32 = 6, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES;

    NODE_KERNEL: i32 = 0, CU_GRAPH_NODE_TYPE_KERNEL | cudaGraphNodeTypeKernel | hipGraphNodeTypeKernel;
    NODE_COPY: i32 = 1, CU_GRAPH_NODE_TYPE_MEMCPY | cudaGraphNodeTypeMemcpy | hipGraphNodeTypeMemcpy;
    NODE_FILL: i32 = 2, CU_GRAPH_NODE_TYPE_MEMSET | cudaGraphNodeTypeMemset | hipGraphNodeTypeMemset;
    NODE_HOST: i32 = 3, CU_GRAPH_NODE_TYPE_HOST | cudaGraphNodeTypeHost | hipGraphNodeTypeHost;
    NODE_GRAPH: i32 = 4, CU_GRAPH_NODE_TYPE_GRAPH | cudaGraphNodeTypeGraph | hipGraphNodeTypeGraph;
    NODE_EMPTY: i32 = 5, CU_GRAPH_NODE_TYPE_EMPTY | cudaGraphNodeTypeEmpty | hipGraphNodeTypeEmpty;
    NODE_WAIT: i32 = 6, CU_GRAPH_NODE_TYPE_WAIT_EVENT | cudaGraphNodeTypeWaitEvent | hipGraphNodeTypeWaitEvent;
    NODE_RECORD: i32 = 7,
        CU_GRAPH_NODE_TYPE_EVENT_RECORD | cudaGraphNodeTypeEventRecord | hipGraphNodeTypeEventRecord;
    NODE_ALLOCATE: i32 = 10, CU_GRAPH_NODE_TYPE_MEM_ALLOC | cudaGraphNodeTypeMemAlloc | hipGraphNodeTypeMemAlloc;
    NODE_FREE: i32 = 11, CU_GRAPH_NODE_TYPE_MEM_FREE | cudaGraphNodeTypeMemFree | hipGraphNodeTypeMemFree;
    GRAPH_DEVICE_LAUNCH: u64 = 4, cudaGraphInstantiateFlagDeviceLaunch | hipGraphInstantiateFlagDeviceLaunch;
    INSTANTIATE_FAILED: i32 = 1, CUDA_GRAPH_INSTANTIATE_ERROR | cudaGraphInstantiateError | hipGraphInstantiateError;
    UPDATE_TOPOLOGY: i32 = 2, cudaGraphExecUpdateErrorTopologyChanged | hipGraphExecUpdateErrorTopologyChanged;
    UPDATE_NODE_TYPE: i32 = 3, cudaGraphExecUpdateErrorNodeTypeChanged | hipGraphExecUpdateErrorNodeTypeChanged;
}
