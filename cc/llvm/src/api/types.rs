//! The C API's handles and enums, each with its name in C.

use std::ffi::{c_char, c_int, c_uint};

pub type Text = *const c_char;
pub type Bool = c_int;

macro_rules! handles {
    ($($name:ident: $opaque:ident;)*) => {$(
        #[repr(C)]
        pub struct $opaque([u8; 0]);
        pub type $name = *mut $opaque;
    )*};
}

handles! {
    AttributeRef: LLVMOpaqueAttributeRef;
    BlockRef: LLVMOpaqueBasicBlock;
    BufferRef: LLVMOpaqueMemoryBuffer;
    BuilderRef: LLVMOpaqueBuilder;
    ComdatRef: LLVMComdat;
    ContextRef: LLVMOpaqueContext;
    DebugBuilderRef: LLVMOpaqueDIBuilder;
    DiagnosticRef: LLVMOpaqueDiagnosticInfo;
    ErrorRef: LLVMOpaqueError;
    LayoutRef: LLVMOpaqueTargetData;
    MachineRef: LLVMOpaqueTargetMachine;
    MetadataRef: LLVMOpaqueMetadata;
    MetadataEntriesRef: LLVMOpaqueValueMetadataEntry;
    ModuleRef: LLVMOpaqueModule;
    NamedMetadataRef: LLVMOpaqueNamedMDNode;
    PassOptionsRef: LLVMOpaquePassBuilderOptions;
    TargetRef: LLVMTarget;
    TypeRef: LLVMOpaqueType;
    UseRef: LLVMOpaqueUse;
    ValueRef: LLVMOpaqueValue;
}

/// Each is a struct and not a Rust enum, because LLVM also returns values that are not listed here.
macro_rules! enums {
    ($($name:ident: $c_type:ident {
        $($(#[$doc:meta])* $constant:ident: $c_name:ident = $value:expr),*
    })*) => {
        $(
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            #[repr(transparent)]
            pub struct $name(pub(crate) c_uint);

            #[allow(non_upper_case_globals)]
            impl $name {
                $($(#[$doc])* pub const $constant: Self = Self($value);)*
            }
        )*

        /// Each enum's name and its type in C, with its constants' names in C and their values.
        #[cfg(test)]
        pub const ENUMS: &[([&str; 2], &[(&str, c_uint)])] = &[$((
            [stringify!($name), stringify!($c_type)],
            &[$((stringify!($c_name), $name::$constant.0)),*],
        )),*];
    };
}

enums! {
    Opcode: LLVMOpcode {
        Return: LLVMRet = 1,
        Branch: LLVMBr = 2,
        IndirectBranch: LLVMIndirectBr = 4,
        Unreachable: LLVMUnreachable = 7,
        Add: LLVMAdd = 8,
        FAdd: LLVMFAdd = 9,
        Sub: LLVMSub = 10,
        FSub: LLVMFSub = 11,
        FDiv: LLVMFDiv = 16,
        FRem: LLVMFRem = 19,
        ShiftRight: LLVMLShr = 21,
        Alloca: LLVMAlloca = 26,
        Load: LLVMLoad = 27,
        Store: LLVMStore = 28,
        GetElementPtr: LLVMGetElementPtr = 29,
        Trunc: LLVMTrunc = 30,
        FpToUi: LLVMFPToUI = 33,
        FpToSi: LLVMFPToSI = 34,
        UiToFp: LLVMUIToFP = 35,
        SiToFp: LLVMSIToFP = 36,
        FpTrunc: LLVMFPTrunc = 37,
        FpExt: LLVMFPExt = 38,
        PtrToInt: LLVMPtrToInt = 39,
        IntToPtr: LLVMIntToPtr = 40,
        BitCast: LLVMBitCast = 41,
        ICmp: LLVMICmp = 42,
        Phi: LLVMPHI = 44,
        ZExt: LLVMZExt = 31,
        ExtractElement: LLVMExtractElement = 50,
        InsertElement: LLVMInsertElement = 51,
        ShuffleVector: LLVMShuffleVector = 52,
        InsertValue: LLVMInsertValue = 54,
        FNeg: LLVMFNeg = 66,
        Freeze: LLVMFreeze = 68,
        Call: LLVMCall = 45,
        Select: LLVMSelect = 46,
        ExtractValue: LLVMExtractValue = 53,
        Fence: LLVMFence = 55,
        AtomicCmpXchg: LLVMAtomicCmpXchg = 56,
        AtomicRmw: LLVMAtomicRMW = 57,
        AddrSpaceCast: LLVMAddrSpaceCast = 60
    }
    Linkage: LLVMLinkage {
        External: LLVMExternalLinkage = 0,
        AvailableExternally: LLVMAvailableExternallyLinkage = 1,
        /// Linked only if it is used and not yet defined.
        LinkOnce: LLVMLinkOnceAnyLinkage = 2,
        /// Another definition overrides it.
        Weak: LLVMWeakAnyLinkage = 5,
        Appending: LLVMAppendingLinkage = 7,
        Internal: LLVMInternalLinkage = 8,
        Private: LLVMPrivateLinkage = 9,
        ExternalWeak: LLVMExternalWeakLinkage = 12
    }
    TypeKind: LLVMTypeKind {
        Void: LLVMVoidTypeKind = 0,
        Half: LLVMHalfTypeKind = 1,
        Float: LLVMFloatTypeKind = 2,
        Double: LLVMDoubleTypeKind = 3,
        Integer: LLVMIntegerTypeKind = 8,
        Struct: LLVMStructTypeKind = 10,
        Array: LLVMArrayTypeKind = 11,
        Pointer: LLVMPointerTypeKind = 12,
        Vector: LLVMVectorTypeKind = 13,
        Bf16: LLVMBFloatTypeKind = 18
    }
    Ordering: LLVMAtomicOrdering {
        NotAtomic: LLVMAtomicOrderingNotAtomic = 0,
        Relaxed: LLVMAtomicOrderingMonotonic = 2,
        Acquire: LLVMAtomicOrderingAcquire = 4,
        Release: LLVMAtomicOrderingRelease = 5,
        AcquireRelease: LLVMAtomicOrderingAcquireRelease = 6,
        Sequential: LLVMAtomicOrderingSequentiallyConsistent = 7
    }
    Convention: unsigned {
        Fast: LLVMFastCallConv = 8,
        PtxKernel: LLVMPTXKernelCallConv = 71,
        AmdKernel: LLVMAMDGPUKERNELCallConv = 91
    }
    AttributeIndex: LLVMAttributeIndex {
        Result: LLVMAttributeReturnIndex = 0,
        Function: LLVMAttributeFunctionIndex = !0
    }
    Visibility: LLVMVisibility { Hidden: LLVMHiddenVisibility = 1, Protected: LLVMProtectedVisibility = 2 }
    Predicate: LLVMIntPredicate { Equal: LLVMIntEQ = 32, NotEqual: LLVMIntNE = 33, Above: LLVMIntUGT = 34 }
    Severity: LLVMDiagnosticSeverity { Error: LLVMDSError = 0, Warning: LLVMDSWarning = 1 }
    FileType: LLVMCodeGenFileType { Assembly: LLVMAssemblyFile = 0, Object: LLVMObjectFile = 1 }
    FastMath: LLVMFastMathFlags { Approximate: LLVMFastMathApproxFunc = 1 << 6 }
    TailCall: LLVMTailCallKind { Must: LLVMTailCallKindMustTail = 2 }
    AsmDialect: LLVMInlineAsmDialect { Att: LLVMInlineAsmDialectATT = 0 }
    OnInvalid: LLVMVerifierFailureAction { ReturnStatus: LLVMReturnStatusAction = 2 }
    OptLevel: LLVMCodeGenOptLevel { Aggressive: LLVMCodeGenLevelAggressive = 3 }
    Relocation: LLVMRelocMode { PositionIndependent: LLVMRelocPIC = 2 }
    CodeModel: LLVMCodeModel { Default: LLVMCodeModelDefault = 0 }
    MetadataKind: unsigned { Subprogram: LLVMDISubprogramMetadataKind = 17 }
    DebugFlags: LLVMDIFlags { None: LLVMDIFlagZero = 0 }
    Language: LLVMDWARFSourceLanguage { C: LLVMDWARFSourceLanguageC = 1 }
    Emission: LLVMDWARFEmissionKind { LineTables: LLVMDWARFEmissionLineTablesOnly = 2 }
    UnnamedAddress: LLVMUnnamedAddr {}
}
