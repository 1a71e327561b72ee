//! The headers' structs, with their own names for the fields.

#![allow(non_snake_case)]

use std::ffi::c_void;

use gpuc_runtime::handles::Handle;

use crate::abi::In;

/// A struct under each of its names, with its size, and the offset and size of each field.
pub struct Layout {
    pub names: &'static [&'static str],
    pub bytes: usize,
    pub fields: &'static [(&'static str, usize, usize)],
}

/// A field whose name starts with `_` stands for several, or for one that the two APIs name apart.
#[macro_export]
macro_rules! structs {
    ($($name:ident = $($theirs:ident)|+ { $($field:ident: $type:ty),* $(,)? })*) => {
        $(#[derive(Clone, Copy)]
        #[repr(C)]
        pub struct $name {
            $(pub $field: $type),*
        }
        impl $crate::abi::Parameter for $name {})*

        pub const STRUCTS: &[$crate::structs::Layout] = &[$($crate::structs::Layout {
            names: &[$(stringify!($theirs)),+],
            bytes: size_of::<$name>(),
            fields: &[$((stringify!($field), std::mem::offset_of!($name, $field), size_of::<$type>())),*],
        }),*];
    };
}

pub type HostFunction = unsafe extern "C" fn(*mut c_void);
pub type Arguments = In<In<u8>>;

structs! {
    Dim3 = dim3 { x: u32, y: u32, z: u32 }
    Position = cudaPos | hipPos { x: u64, y: u64, z: u64 }
    Extent = cudaExtent | hipExtent { width: u64, height: u64, depth: u64 }
    Pitched = cudaPitchedPtr | hipPitchedPtr { ptr: u64, pitch: u64, xsize: u64, ysize: u64 }
    Location = cudaMemLocation | CUmemLocation | hipMemLocation { _type: i32, id: i32 }

    Copy3D = cudaMemcpy3DParms | hipMemcpy3DParms {
        srcArray: Handle, srcPos: Position, srcPtr: Pitched,
        dstArray: Handle, dstPos: Position, dstPtr: Pitched, extent: Extent, kind: i32,
    }
    PeerCopy3D = cudaMemcpy3DPeerParms {
        srcArray: Handle, srcPos: Position, srcPtr: Pitched, srcDevice: i32,
        dstArray: Handle, dstPos: Position, dstPtr: Pitched, dstDevice: i32, extent: Extent,
    }
    DriverCopy2D = CUDA_MEMCPY2D | hip_Memcpy2D {
        srcXInBytes: u64, srcY: u64, srcMemoryType: i32, srcHost: u64, srcDevice: u64,
        srcArray: Handle, srcPitch: u64,
        dstXInBytes: u64, dstY: u64, dstMemoryType: i32, dstHost: u64, dstDevice: u64,
        dstArray: Handle, dstPitch: u64,
        WidthInBytes: u64, Height: u64,
    }
    DriverCopy3D = CUDA_MEMCPY3D | CUDA_MEMCPY3D_PEER {
        srcXInBytes: u64, srcY: u64, srcZ: u64, srcLOD: u64, srcMemoryType: i32, srcHost: u64,
        srcDevice: u64, srcArray: Handle, _source_context: Handle, srcPitch: u64, srcHeight: u64,
        dstXInBytes: u64, dstY: u64, dstZ: u64, dstLOD: u64, dstMemoryType: i32, dstHost: u64,
        dstDevice: u64, dstArray: Handle, _target_context: Handle, dstPitch: u64, dstHeight: u64,
        WidthInBytes: u64, Height: u64, Depth: u64,
    }
    FillNode = cudaMemsetParams | CUDA_MEMSET_NODE_PARAMS {
        dst: u64, pitch: u64, value: u32, elementSize: u32, width: u64, height: u64,
    }
    PointerAttributes = cudaPointerAttributes__12 {
        _type: i32, device: i32, devicePointer: u64, hostPointer: u64,
    }
    LongerPointerAttributes = cudaPointerAttributes__13 {
        _first: PointerAttributes, reserved: [u64; 8],
    }
    PoolProperties = cudaMemPoolProps | CUmemPoolProps | hipMemPoolProps__6 {
        allocType: i32, handleTypes: i32, location: Location, win32SecurityAttributes: usize,
        maxSize: u64, _rest: [u8; 56],
    }
    AllocationNode = cudaMemAllocNodeParams | CUDA_MEM_ALLOC_NODE_PARAMS | hipMemAllocNodeParams {
        poolProps: PoolProperties, accessDescs: usize, accessDescCount: usize, bytesize: u64, dptr: u64,
    }

    KernelAttributes = cudaFuncAttributes {
        sharedSizeBytes: u64, constSizeBytes: u64, localSizeBytes: u64, maxThreadsPerBlock: i32,
        numRegs: i32, ptxVersion: i32, binaryVersion: i32, cacheModeCA: i32,
        maxDynamicSharedSizeBytes: i32, preferredShmemCarveout: i32, _rest: [i32; 22],
    }
    LaunchAttribute = cudaLaunchAttribute | CUlaunchAttribute { id: i32, pad: u32, _value: [u32; 16] }
    LaunchConfiguration = cudaLaunchConfig_t {
        gridDim: Dim3, blockDim: Dim3, dynamicSmemBytes: u64, stream: Handle,
        attrs: In<LaunchAttribute>, numAttrs: u32,
    }
    DriverLaunchConfiguration = CUlaunchConfig {
        _grid: Dim3, _block: Dim3, sharedMemBytes: u32, hStream: Handle,
        attrs: In<LaunchAttribute>, numAttrs: u32,
    }
    KernelNode = cudaKernelNodeParams | CUDA_KERNEL_NODE_PARAMS_v1 {
        func: Handle, _grid: Dim3, _block: Dim3, sharedMemBytes: u32, kernelParams: Arguments,
        extra: In<usize>,
    }
    DriverKernelNode = CUDA_KERNEL_NODE_PARAMS_v2 { _first: KernelNode, kern: Handle, ctx: Handle }
    HostNode = cudaHostNodeParams | CUDA_HOST_NODE_PARAMS | hipHostNodeParams { _function: Option<HostFunction>, userData: usize }
    Instantiation = cudaGraphInstantiateParams | CUDA_GRAPH_INSTANTIATE_PARAMS {
        flags: u64, _upload_stream: Handle, _error_node: Handle, result_out: i32,
    }
    UpdateResult = cudaGraphExecUpdateResultInfo | CUgraphExecUpdateResultInfo {
        result: i32, errorNode: Handle, errorFromNode: Handle,
    }
}

impl From<Dim3> for [u32; 3] {
    fn from(Dim3 { x, y, z }: Dim3) -> Self {
        [x, y, z]
    }
}

impl From<[u32; 3]> for Dim3 {
    fn from([x, y, z]: [u32; 3]) -> Self {
        Self { x, y, z }
    }
}
