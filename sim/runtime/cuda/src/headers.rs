//! The constants and structs of NVIDIA's headers that only this crate needs.

use gpuc_api::abi::In;

gpuc_api::constants! {
    INPUT_CUBIN: i32 = 0, CU_JIT_INPUT_CUBIN;
    INPUT_PTX: i32 = 1, CU_JIT_INPUT_PTX;
    INPUT_FAT_BINARY: i32 = 2, CU_JIT_INPUT_FATBINARY;
    WRAPPER_MAGIC: u32 = 0x4662_43b1, FATBINC_MAGIC;
    WRAPPER_OF_LINK: u32 = 2, FATBINC_LINK_VERSION;

    LOOKUP_PER_THREAD: u64 = 2,
        CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM | cudaEnablePerThreadDefaultStream;
    LOOKUP_DEFAULT: u64 = 0, CU_GET_PROC_ADDRESS_DEFAULT | cudaEnableDefault;
    LOOKUP_NOT_FOUND: i32 = 1, CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND | cudaDriverEntryPointSymbolNotFound;
}

gpuc_api::structs! {
    FatBinaryWrapper = __fatBinC_Wrapper_t {
        magic: u32, version: u32, data: In<u8>, filename_or_fatbins: In<In<u8>>,
    }
}
