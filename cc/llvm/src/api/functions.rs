//! The C API's functions. Each is looked up when it is first called.

#![allow(non_snake_case, clippy::too_many_arguments)]

use std::ffi::{c_char, c_int, c_uint, c_void};
use std::path::Path;
use std::sync::{LazyLock, OnceLock};

use anyhow::{Context, Result};
use libloading::Library;

use super::types::*;

static LIBRARY: OnceLock<Library> = OnceLock::new();

/// Loads the library, and says whether this was the first time.
pub fn load(path: &Path) -> Result<bool> {
    // SAFETY: LLVM's initialisers only register its options.
    let library = unsafe { Library::new(path) };
    let library = library.with_context(|| format!("cannot load {}", path.display()))?;
    Ok(LIBRARY.set(library).is_ok())
}

macro_rules! functions {
    ($(fn $name:ident($($parameter:ident: $type:ty),*) $(-> $result:ty)?;)*) => {
        $(pub unsafe fn $name($($parameter: $type),*) $(-> $result)? {
            type Function = unsafe extern "C" fn($($type),*) $(-> $result)?;
            static FUNCTION: LazyLock<Function> = LazyLock::new(|| {
                let library = LIBRARY.get().expect("LLVM is loaded");
                // SAFETY: the type is that of the declaration in `llvm-c`, as a test checks.
                *unsafe { library.get(stringify!($name)) }.expect(stringify!($name))
            });
            // SAFETY: the caller keeps the C API's rules.
            unsafe { FUNCTION($($parameter),*) }
        })*

        /// Each function's name, with Rust's names for the types of its result and parameters.
        #[cfg(test)]
        #[allow(unused_parens)]
        pub fn signatures() -> Vec<(&'static str, Vec<&'static str>)> {
            use std::any::type_name;
            vec![$(
                (stringify!($name), vec![type_name::<($($result)?)>(), $(type_name::<$type>()),*])
            ),*]
        }
    };
}

functions! {
    fn LLVMInitializeNVPTXTargetInfo();
    fn LLVMInitializeNVPTXTarget();
    fn LLVMInitializeNVPTXTargetMC();
    fn LLVMInitializeNVPTXAsmPrinter();
    fn LLVMInitializeAMDGPUTargetInfo();
    fn LLVMInitializeAMDGPUTarget();
    fn LLVMInitializeAMDGPUTargetMC();
    fn LLVMInitializeAMDGPUAsmPrinter();
    fn LLVMInitializeAMDGPUAsmParser();
    fn LLVMParseCommandLineOptions(count: c_int, arguments: *const Text, overview: Text);

    // Contexts, errors and buffers.
    fn LLVMContextCreate() -> ContextRef;
    fn LLVMContextDispose(context: ContextRef);
    fn LLVMContextSetDiagnosticHandler(context: ContextRef, handler: extern "C" fn(DiagnosticRef, *mut c_void), data: *mut c_void);
    fn LLVMGetDiagInfoDescription(diagnostic: DiagnosticRef) -> *mut c_char;
    fn LLVMGetDiagInfoSeverity(diagnostic: DiagnosticRef) -> Severity;
    fn LLVMEnablePrettyStackTrace();
    fn LLVMInstallFatalErrorHandler(handler: extern "C" fn(Text));
    fn LLVMDisposeMessage(message: *mut c_char);
    fn LLVMGetErrorMessage(error: ErrorRef) -> *mut c_char;
    fn LLVMDisposeErrorMessage(message: *mut c_char);
    fn LLVMCreateMemoryBufferWithMemoryRangeCopy(data: *const u8, size: usize, name: Text) -> BufferRef;
    fn LLVMGetBufferStart(buffer: BufferRef) -> *const u8;
    fn LLVMGetBufferSize(buffer: BufferRef) -> usize;
    fn LLVMDisposeMemoryBuffer(buffer: BufferRef);

    // Types and their layout.
    fn LLVMVoidTypeInContext(context: ContextRef) -> TypeRef;
    fn LLVMIntTypeInContext(context: ContextRef, bits: c_uint) -> TypeRef;
    fn LLVMFloatTypeInContext(context: ContextRef) -> TypeRef;
    fn LLVMDoubleTypeInContext(context: ContextRef) -> TypeRef;
    fn LLVMPointerTypeInContext(context: ContextRef, space: c_uint) -> TypeRef;
    fn LLVMStructTypeInContext(context: ContextRef, fields: *const TypeRef, count: c_uint, packed: Bool) -> TypeRef;
    fn LLVMArrayType2(element: TypeRef, count: u64) -> TypeRef;
    fn LLVMFunctionType(result: TypeRef, parameters: *const TypeRef, count: c_uint, variadic: Bool) -> TypeRef;
    fn LLVMGetTypeContext(ty: TypeRef) -> ContextRef;
    fn LLVMGetTypeKind(ty: TypeRef) -> TypeKind;
    fn LLVMGetIntTypeWidth(integer: TypeRef) -> c_uint;
    fn LLVMGetPointerAddressSpace(pointer: TypeRef) -> c_uint;
    fn LLVMGetStructName(structure: TypeRef) -> Text;
    fn LLVMCountStructElementTypes(structure: TypeRef) -> c_uint;
    fn LLVMStructGetTypeAtIndex(structure: TypeRef, index: c_uint) -> TypeRef;
    fn LLVMGetElementType(sequence: TypeRef) -> TypeRef;
    fn LLVMGetArrayLength2(array: TypeRef) -> u64;
    fn LLVMGetVectorSize(vector: TypeRef) -> c_uint;
    fn LLVMGetReturnType(signature: TypeRef) -> TypeRef;
    fn LLVMCountParamTypes(signature: TypeRef) -> c_uint;
    fn LLVMGetParamTypes(signature: TypeRef, types: *mut TypeRef);
    fn LLVMIsFunctionVarArg(signature: TypeRef) -> Bool;
    fn LLVMABISizeOfType(layout: LayoutRef, ty: TypeRef) -> u64;
    fn LLVMStoreSizeOfType(layout: LayoutRef, ty: TypeRef) -> u64;
    fn LLVMABIAlignmentOfType(layout: LayoutRef, ty: TypeRef) -> c_uint;
    fn LLVMOffsetOfElement(layout: LayoutRef, structure: TypeRef, index: c_uint) -> u64;

    // Any value.
    fn LLVMTypeOf(value: ValueRef) -> TypeRef;
    fn LLVMGetValueName2(value: ValueRef, length: *mut usize) -> *const u8;
    fn LLVMSetValueName2(value: ValueRef, name: *const u8, length: usize);
    fn LLVMGetNumOperands(user: ValueRef) -> c_int;
    fn LLVMGetOperand(user: ValueRef, index: c_uint) -> ValueRef;
    fn LLVMSetOperand(user: ValueRef, index: c_uint, value: ValueRef);
    fn LLVMGetFirstUse(value: ValueRef) -> UseRef;
    fn LLVMGetNextUse(used: UseRef) -> UseRef;
    fn LLVMGetUser(used: UseRef) -> ValueRef;
    fn LLVMReplaceAllUsesWith(old: ValueRef, new: ValueRef);
    fn LLVMGetAlignment(value: ValueRef) -> c_uint;
    fn LLVMSetAlignment(value: ValueRef, bytes: c_uint);
    fn LLVMIsAArgument(value: ValueRef) -> ValueRef;
    fn LLVMIsABlockAddress(value: ValueRef) -> ValueRef;
    fn LLVMIsAConstant(value: ValueRef) -> ValueRef;
    fn LLVMIsAConstantArray(value: ValueRef) -> ValueRef;
    fn LLVMIsAConstantDataArray(value: ValueRef) -> ValueRef;
    fn LLVMIsAConstantExpr(value: ValueRef) -> ValueRef;
    fn LLVMIsAConstantInt(value: ValueRef) -> ValueRef;
    fn LLVMIsAConstantStruct(value: ValueRef) -> ValueRef;
    fn LLVMIsAFunction(value: ValueRef) -> ValueRef;
    fn LLVMIsAGlobalAlias(value: ValueRef) -> ValueRef;
    fn LLVMIsAGlobalValue(value: ValueRef) -> ValueRef;
    fn LLVMIsAGlobalVariable(value: ValueRef) -> ValueRef;
    fn LLVMIsAInlineAsm(value: ValueRef) -> ValueRef;
    fn LLVMIsAInstruction(value: ValueRef) -> ValueRef;

    // Constants.
    fn LLVMConstInt(integer: TypeRef, value: u64, sign_extend: Bool) -> ValueRef;
    fn LLVMConstNull(ty: TypeRef) -> ValueRef;
    fn LLVMGetUndef(ty: TypeRef) -> ValueRef;
    fn LLVMGetPoison(ty: TypeRef) -> ValueRef;
    fn LLVMConstNamedStruct(structure: TypeRef, fields: *const ValueRef, count: c_uint) -> ValueRef;
    fn LLVMConstArray2(element: TypeRef, elements: *const ValueRef, count: u64) -> ValueRef;
    fn LLVMConstStringInContext2(context: ContextRef, bytes: *const u8, length: usize, has_no_nul: Bool) -> ValueRef;
    fn LLVMConstBitCast(constant: ValueRef, to: TypeRef) -> ValueRef;
    fn LLVMConstIntToPtr(constant: ValueRef, to: TypeRef) -> ValueRef;
    fn LLVMConstPointerCast(constant: ValueRef, to: TypeRef) -> ValueRef;
    fn LLVMConstGEP2(ty: TypeRef, base: ValueRef, indices: *const ValueRef, count: c_uint) -> ValueRef;
    fn LLVMConstInBoundsGEP2(ty: TypeRef, base: ValueRef, indices: *const ValueRef, count: c_uint) -> ValueRef;
    fn LLVMGetInlineAsmAsmString(code: ValueRef, length: *mut usize) -> *const u8;
    fn LLVMGetInlineAsmConstraintString(code: ValueRef, length: *mut usize) -> *const u8;
    fn LLVMGetInlineAsmHasSideEffects(code: ValueRef) -> Bool;
    fn LLVMAppendModuleInlineAsm(module: ModuleRef, code: *const u8, length: usize);
    fn LLVMGetInlineAsm(signature: TypeRef, code: *const u8, code_length: usize, constraints: *const u8, constraints_length: usize, has_effects: Bool, aligns_stack: Bool, dialect: AsmDialect, can_throw: Bool) -> ValueRef;
    fn LLVMIsNull(constant: ValueRef) -> Bool;
    fn LLVMIsUndef(constant: ValueRef) -> Bool;
    fn LLVMConstIntGetZExtValue(constant: ValueRef) -> u64;
    fn LLVMGetConstOpcode(expression: ValueRef) -> Opcode;
    fn LLVMGetAggregateElement(constant: ValueRef, index: c_uint) -> ValueRef;
    fn LLVMGetRawDataValues(array: ValueRef, length: *mut usize) -> *const u8;

    // Symbols.
    fn LLVMGlobalGetValueType(symbol: ValueRef) -> TypeRef;
    fn LLVMIsDeclaration(symbol: ValueRef) -> Bool;
    fn LLVMGetLinkage(symbol: ValueRef) -> Linkage;
    fn LLVMSetLinkage(symbol: ValueRef, linkage: Linkage);
    fn LLVMGetVisibility(symbol: ValueRef) -> Visibility;
    fn LLVMSetVisibility(symbol: ValueRef, visibility: Visibility);
    fn LLVMGetComdat(symbol: ValueRef) -> ComdatRef;
    fn LLVMSetComdat(symbol: ValueRef, comdat: ComdatRef);
    fn LLVMGetUnnamedAddress(symbol: ValueRef) -> UnnamedAddress;
    fn LLVMSetUnnamedAddress(symbol: ValueRef, unnamed: UnnamedAddress);
    fn LLVMGetSection(symbol: ValueRef) -> Text;
    fn LLVMSetSection(symbol: ValueRef, section: Text);
    fn LLVMGlobalCopyAllMetadata(symbol: ValueRef, count: *mut usize) -> MetadataEntriesRef;
    fn LLVMValueMetadataEntriesGetKind(entries: MetadataEntriesRef, index: c_uint) -> c_uint;
    fn LLVMValueMetadataEntriesGetMetadata(entries: MetadataEntriesRef, index: c_uint) -> MetadataRef;
    fn LLVMDisposeValueMetadataEntries(entries: MetadataEntriesRef);
    fn LLVMGlobalSetMetadata(symbol: ValueRef, kind: c_uint, metadata: MetadataRef);
    fn LLVMGetInitializer(variable: ValueRef) -> ValueRef;
    fn LLVMSetInitializer(variable: ValueRef, value: ValueRef);
    fn LLVMIsGlobalConstant(variable: ValueRef) -> Bool;
    fn LLVMSetGlobalConstant(variable: ValueRef, is: Bool);
    fn LLVMIsExternallyInitialized(variable: ValueRef) -> Bool;
    fn LLVMSetExternallyInitialized(variable: ValueRef, is: Bool);
    fn LLVMIsThreadLocal(variable: ValueRef) -> Bool;
    fn LLVMDeleteGlobal(variable: ValueRef);
    fn LLVMGetFunctionCallConv(function: ValueRef) -> Convention;
    fn LLVMSetFunctionCallConv(function: ValueRef, convention: Convention);
    fn LLVMCountParams(function: ValueRef) -> c_uint;
    fn LLVMGetParam(function: ValueRef, index: c_uint) -> ValueRef;
    fn LLVMGetParamParent(parameter: ValueRef) -> ValueRef;
    fn LLVMDeleteFunction(function: ValueRef);

    // Attributes.
    fn LLVMGetEnumAttributeKindForName(name: *const u8, length: usize) -> c_uint;
    fn LLVMCreateEnumAttribute(context: ContextRef, kind: c_uint, value: u64) -> AttributeRef;
    fn LLVMCreateTypeAttribute(context: ContextRef, kind: c_uint, ty: TypeRef) -> AttributeRef;
    fn LLVMCreateStringAttribute(context: ContextRef, key: *const u8, key_length: c_uint, value: *const u8, value_length: c_uint) -> AttributeRef;
    fn LLVMGetEnumAttributeValue(attribute: AttributeRef) -> u64;
    fn LLVMGetTypeAttributeValue(attribute: AttributeRef) -> TypeRef;
    fn LLVMIsStringAttribute(attribute: AttributeRef) -> Bool;
    fn LLVMGetStringAttributeKind(attribute: AttributeRef, length: *mut c_uint) -> *const u8;
    fn LLVMGetStringAttributeValue(attribute: AttributeRef, length: *mut c_uint) -> *const u8;
    fn LLVMGetAttributeCountAtIndex(function: ValueRef, index: AttributeIndex) -> c_uint;
    fn LLVMGetAttributesAtIndex(function: ValueRef, index: AttributeIndex, attributes: *mut AttributeRef);
    fn LLVMGetEnumAttributeAtIndex(function: ValueRef, index: AttributeIndex, kind: c_uint) -> AttributeRef;
    fn LLVMGetStringAttributeAtIndex(function: ValueRef, index: AttributeIndex, key: *const u8, length: c_uint) -> AttributeRef;
    fn LLVMAddAttributeAtIndex(function: ValueRef, index: AttributeIndex, attribute: AttributeRef);
    fn LLVMRemoveEnumAttributeAtIndex(function: ValueRef, index: AttributeIndex, kind: c_uint);
    fn LLVMRemoveStringAttributeAtIndex(function: ValueRef, index: AttributeIndex, key: *const u8, length: c_uint);
    fn LLVMGetCallSiteAttributeCount(call: ValueRef, index: AttributeIndex) -> c_uint;
    fn LLVMGetCallSiteAttributes(call: ValueRef, index: AttributeIndex, attributes: *mut AttributeRef);
    fn LLVMGetCallSiteEnumAttribute(call: ValueRef, index: AttributeIndex, kind: c_uint) -> AttributeRef;
    fn LLVMAddCallSiteAttribute(call: ValueRef, index: AttributeIndex, attribute: AttributeRef);
    fn LLVMRemoveCallSiteEnumAttribute(call: ValueRef, index: AttributeIndex, kind: c_uint);

    // Instructions.
    fn LLVMGetInstructionOpcode(instruction: ValueRef) -> Opcode;
    fn LLVMGetInstructionParent(instruction: ValueRef) -> BlockRef;
    fn LLVMGetNextInstruction(instruction: ValueRef) -> ValueRef;
    fn LLVMInstructionClone(instruction: ValueRef) -> ValueRef;
    fn LLVMInstructionRemoveFromParent(instruction: ValueRef);
    fn LLVMInstructionEraseFromParent(instruction: ValueRef);
    fn LLVMGetDebugLocLine(instruction: ValueRef) -> c_uint;
    fn LLVMGetDebugLocFilename(instruction: ValueRef, length: *mut c_uint) -> *const u8;
    fn LLVMInstructionGetDebugLoc(instruction: ValueRef) -> MetadataRef;
    fn LLVMInstructionSetDebugLoc(instruction: ValueRef, location: MetadataRef);
    fn LLVMCanValueUseFastMathFlags(instruction: ValueRef) -> Bool;
    fn LLVMGetFastMathFlags(instruction: ValueRef) -> FastMath;
    fn LLVMSetFastMathFlags(instruction: ValueRef, flags: FastMath);
    fn LLVMGetAllocatedType(alloca: ValueRef) -> TypeRef;
    fn LLVMGetGEPSourceElementType(address: ValueRef) -> TypeRef;
    fn LLVMGetIndices(extraction: ValueRef) -> *const c_uint;
    fn LLVMGetNumIndices(extraction: ValueRef) -> c_uint;
    fn LLVMGetICmpPredicate(comparison: ValueRef) -> Predicate;
    fn LLVMGetVolatile(access: ValueRef) -> Bool;
    fn LLVMGetOrdering(access: ValueRef) -> Ordering;
    fn LLVMSetOrdering(access: ValueRef, ordering: Ordering);
    fn LLVMGetAtomicSyncScopeID(access: ValueRef) -> c_uint;
    fn LLVMIsAtomicSingleThread(access: ValueRef) -> Bool;
    fn LLVMGetCalledFunctionType(call: ValueRef) -> TypeRef;
    fn LLVMGetInstructionCallConv(call: ValueRef) -> Convention;
    fn LLVMSetInstructionCallConv(call: ValueRef, convention: Convention);
    fn LLVMGetTailCallKind(call: ValueRef) -> TailCall;
    fn LLVMSetTailCall(call: ValueRef, is_tail: Bool);

    // Blocks.
    fn LLVMAppendBasicBlockInContext(context: ContextRef, function: ValueRef, name: Text) -> BlockRef;
    fn LLVMAppendExistingBasicBlock(function: ValueRef, block: BlockRef);
    fn LLVMInsertBasicBlockInContext(context: ContextRef, before: BlockRef, name: Text) -> BlockRef;
    fn LLVMBlockAddress(function: ValueRef, block: BlockRef) -> ValueRef;
    fn LLVMDeleteBasicBlock(block: BlockRef);
    fn LLVMRemoveBasicBlockFromParent(block: BlockRef);
    fn LLVMGetFirstBasicBlock(function: ValueRef) -> BlockRef;
    fn LLVMGetNextBasicBlock(block: BlockRef) -> BlockRef;
    fn LLVMGetBasicBlockParent(block: BlockRef) -> ValueRef;
    fn LLVMBasicBlockAsValue(block: BlockRef) -> ValueRef;
    fn LLVMGetFirstInstruction(block: BlockRef) -> ValueRef;
    fn LLVMGetBasicBlockTerminator(block: BlockRef) -> ValueRef;
    fn LLVMGetNumSuccessors(terminator: ValueRef) -> c_uint;
    fn LLVMGetSuccessor(terminator: ValueRef, index: c_uint) -> BlockRef;
    fn LLVMSetSuccessor(terminator: ValueRef, index: c_uint, block: BlockRef);

    // Builders.
    fn LLVMCreateBuilderInContext(context: ContextRef) -> BuilderRef;
    fn LLVMDisposeBuilder(builder: BuilderRef);
    fn LLVMPositionBuilderAtEnd(builder: BuilderRef, block: BlockRef);
    fn LLVMPositionBuilderBefore(builder: BuilderRef, instruction: ValueRef);
    fn LLVMInsertIntoBuilder(builder: BuilderRef, instruction: ValueRef);
    fn LLVMBuildBr(builder: BuilderRef, to: BlockRef) -> ValueRef;
    fn LLVMBuildCondBr(builder: BuilderRef, condition: ValueRef, then: BlockRef, otherwise: BlockRef) -> ValueRef;
    fn LLVMBuildSwitch(builder: BuilderRef, value: ValueRef, otherwise: BlockRef, cases: c_uint) -> ValueRef;
    fn LLVMAddCase(switch: ValueRef, value: ValueRef, block: BlockRef);
    fn LLVMBuildICmp(builder: BuilderRef, predicate: Predicate, left: ValueRef, right: ValueRef, name: Text) -> ValueRef;
    fn LLVMBuildSelect(builder: BuilderRef, condition: ValueRef, then: ValueRef, otherwise: ValueRef, name: Text) -> ValueRef;
    fn LLVMBuildBinOp(builder: BuilderRef, opcode: Opcode, left: ValueRef, right: ValueRef, name: Text) -> ValueRef;
    fn LLVMBuildRet(builder: BuilderRef, value: ValueRef) -> ValueRef;
    fn LLVMBuildRetVoid(builder: BuilderRef) -> ValueRef;
    fn LLVMBuildUnreachable(builder: BuilderRef) -> ValueRef;
    fn LLVMBuildCall2(builder: BuilderRef, signature: TypeRef, callee: ValueRef, arguments: *const ValueRef, count: c_uint, name: Text) -> ValueRef;
    fn LLVMBuildAlloca(builder: BuilderRef, ty: TypeRef, name: Text) -> ValueRef;
    fn LLVMBuildLoad2(builder: BuilderRef, ty: TypeRef, address: ValueRef, name: Text) -> ValueRef;
    fn LLVMBuildStore(builder: BuilderRef, value: ValueRef, address: ValueRef) -> ValueRef;
    fn LLVMSetCurrentDebugLocation2(builder: BuilderRef, location: MetadataRef);
    fn LLVMBuildMemSet(builder: BuilderRef, to: ValueRef, byte: ValueRef, size: ValueRef, alignment: c_uint) -> ValueRef;
    fn LLVMBuildMemCpy(builder: BuilderRef, to: ValueRef, to_alignment: c_uint, from: ValueRef, from_alignment: c_uint, size: ValueRef) -> ValueRef;
    fn LLVMBuildFenceSyncScope(builder: BuilderRef, ordering: Ordering, scope: c_uint, name: Text) -> ValueRef;
    fn LLVMBuildGEP2(builder: BuilderRef, ty: TypeRef, base: ValueRef, indices: *const ValueRef, count: c_uint, name: Text) -> ValueRef;
    fn LLVMBuildFreeze(builder: BuilderRef, value: ValueRef, name: Text) -> ValueRef;
    fn LLVMBuildCast(builder: BuilderRef, opcode: Opcode, value: ValueRef, to: TypeRef, name: Text) -> ValueRef;
    fn LLVMBuildIntCast2(builder: BuilderRef, value: ValueRef, to: TypeRef, signed: Bool, name: Text) -> ValueRef;
    fn LLVMBuildExtractElement(builder: BuilderRef, vector: ValueRef, index: ValueRef, name: Text) -> ValueRef;
    fn LLVMBuildInsertElement(builder: BuilderRef, vector: ValueRef, element: ValueRef, index: ValueRef, name: Text) -> ValueRef;
    fn LLVMBuildExtractValue(builder: BuilderRef, structure: ValueRef, index: c_uint, name: Text) -> ValueRef;
    fn LLVMBuildInsertValue(builder: BuilderRef, structure: ValueRef, field: ValueRef, index: c_uint, name: Text) -> ValueRef;

    // Modules.
    fn LLVMModuleCreateWithNameInContext(name: Text, context: ContextRef) -> ModuleRef;
    fn LLVMParseIRInContext(context: ContextRef, buffer: BufferRef, module: *mut ModuleRef, error: *mut *mut c_char) -> Bool;
    fn LLVMGetBitcodeModuleInContext2(context: ContextRef, buffer: BufferRef, module: *mut ModuleRef) -> Bool;
    fn LLVMWriteBitcodeToMemoryBuffer(module: ModuleRef) -> BufferRef;
    fn LLVMDisposeModule(module: ModuleRef);
    fn LLVMLinkModules2(destination: ModuleRef, source: ModuleRef) -> Bool;
    fn LLVMPrintValueToString(value: ValueRef) -> *mut c_char;
    fn LLVMPrintModuleToString(module: ModuleRef) -> *mut c_char;
    fn LLVMVerifyModule(module: ModuleRef, action: OnInvalid, error: *mut *mut c_char) -> Bool;
    fn LLVMGetTarget(module: ModuleRef) -> Text;
    fn LLVMSetTarget(module: ModuleRef, triple: Text);
    fn LLVMGetModuleDataLayout(module: ModuleRef) -> LayoutRef;
    fn LLVMSetModuleDataLayout(module: ModuleRef, layout: LayoutRef);
    fn LLVMGetDataLayoutStr(module: ModuleRef) -> Text;
    fn LLVMSetDataLayout(module: ModuleRef, layout: Text);
    fn LLVMGetNamedMetadata(module: ModuleRef, name: *const u8, length: usize) -> NamedMetadataRef;
    fn LLVMGetOrInsertNamedMetadata(module: ModuleRef, name: *const u8, length: usize) -> NamedMetadataRef;
    fn LLVMGetNamedMetadataNumOperands(module: ModuleRef, name: Text) -> c_uint;
    fn LLVMGetFirstFunction(module: ModuleRef) -> ValueRef;
    fn LLVMGetNextFunction(function: ValueRef) -> ValueRef;
    fn LLVMGetFirstGlobal(module: ModuleRef) -> ValueRef;
    fn LLVMGetNextGlobal(variable: ValueRef) -> ValueRef;
    fn LLVMGetFirstGlobalAlias(module: ModuleRef) -> ValueRef;
    fn LLVMGetNextGlobalAlias(alias: ValueRef) -> ValueRef;
    fn LLVMGetNamedFunction(module: ModuleRef, name: Text) -> ValueRef;
    fn LLVMGetNamedGlobal(module: ModuleRef, name: Text) -> ValueRef;
    fn LLVMGetNamedGlobalAlias(module: ModuleRef, name: *const u8, length: usize) -> ValueRef;
    fn LLVMAddFunction(module: ModuleRef, name: Text, signature: TypeRef) -> ValueRef;
    fn LLVMAddGlobalInAddressSpace(module: ModuleRef, ty: TypeRef, name: Text, space: c_uint) -> ValueRef;
    fn LLVMAddAlias2(module: ModuleRef, ty: TypeRef, space: c_uint, aliasee: ValueRef, name: Text) -> ValueRef;
    fn LLVMLookupIntrinsicID(name: *const u8, length: usize) -> c_uint;
    fn LLVMGetIntrinsicDeclaration(module: ModuleRef, id: c_uint, types: *const TypeRef, count: usize) -> ValueRef;

    // Metadata and debug information.
    fn LLVMMetadataAsValue(context: ContextRef, metadata: MetadataRef) -> ValueRef;
    fn LLVMValueAsMetadata(value: ValueRef) -> MetadataRef;
    fn LLVMGetMetadataKind(metadata: MetadataRef) -> MetadataKind;
    fn LLVMMDStringInContext2(context: ContextRef, text: *const u8, length: usize) -> MetadataRef;
    fn LLVMMDNodeInContext2(context: ContextRef, operands: *const MetadataRef, count: usize) -> MetadataRef;
    fn LLVMGetMDString(string: ValueRef, length: *mut c_uint) -> *const u8;
    fn LLVMReplaceMDNodeOperandWith(node: ValueRef, index: c_uint, operand: MetadataRef);
    fn LLVMAddNamedMetadataOperand(module: ModuleRef, name: Text, node: ValueRef);
    fn LLVMGetNamedMetadataOperands(module: ModuleRef, name: Text, nodes: *mut ValueRef);
    fn LLVMStripModuleDebugInfo(module: ModuleRef) -> Bool;
    fn LLVMDILocationGetLine(location: MetadataRef) -> c_uint;
    fn LLVMDILocationGetColumn(location: MetadataRef) -> c_uint;
    fn LLVMDILocationGetScope(location: MetadataRef) -> MetadataRef;
    fn LLVMDILocationGetInlinedAt(location: MetadataRef) -> MetadataRef;
    fn LLVMDIScopeGetFile(scope: MetadataRef) -> MetadataRef;
    fn LLVMDIFileGetDirectory(file: MetadataRef, length: *mut c_uint) -> *const u8;
    fn LLVMDIFileGetFilename(file: MetadataRef, length: *mut c_uint) -> *const u8;
    fn LLVMGetSubprogram(function: ValueRef) -> MetadataRef;
    fn LLVMSetSubprogram(function: ValueRef, subprogram: MetadataRef);
    fn LLVMDISubprogramGetLine(subprogram: MetadataRef) -> c_uint;
    fn LLVMCreateDIBuilder(module: ModuleRef) -> DebugBuilderRef;
    fn LLVMDisposeDIBuilder(builder: DebugBuilderRef);
    fn LLVMDIBuilderCreateFile(builder: DebugBuilderRef, name: *const u8, name_length: usize, folder: *const u8, folder_length: usize) -> MetadataRef;
    fn LLVMDIBuilderCreateCompileUnit(builder: DebugBuilderRef, language: Language, file: MetadataRef, producer: *const u8, producer_length: usize, is_optimised: Bool, flags: *const u8, flags_length: usize, runtime: c_uint, split: *const u8, split_length: usize, kind: Emission, split_id: c_uint, splits_inlining: Bool, is_for_profiling: Bool, root: *const u8, root_length: usize, sdk: *const u8, sdk_length: usize) -> MetadataRef;
    fn LLVMDIBuilderCreateFunction(builder: DebugBuilderRef, scope: MetadataRef, name: *const u8, name_length: usize, symbol: *const u8, symbol_length: usize, file: MetadataRef, line: c_uint, ty: MetadataRef, is_local: Bool, is_definition: Bool, scope_line: c_uint, flags: DebugFlags, is_optimised: Bool) -> MetadataRef;
    fn LLVMDIBuilderCreateDebugLocation(context: ContextRef, line: c_uint, column: c_uint, scope: MetadataRef, inlined_at: MetadataRef) -> MetadataRef;

    // Passes and code generation.
    fn LLVMGetTargetFromTriple(triple: Text, target: *mut TargetRef, error: *mut *mut c_char) -> Bool;
    fn LLVMCreateTargetMachine(target: TargetRef, triple: Text, cpu: Text, features: Text, level: OptLevel, relocation: Relocation, model: CodeModel) -> MachineRef;
    fn LLVMSetTargetMachineAsmVerbosity(machine: MachineRef, verbose: Bool);
    fn LLVMDisposeTargetMachine(machine: MachineRef);
    fn LLVMCreateTargetDataLayout(machine: MachineRef) -> LayoutRef;
    fn LLVMDisposeTargetData(layout: LayoutRef);
    fn LLVMTargetMachineEmitToMemoryBuffer(machine: MachineRef, module: ModuleRef, file_type: FileType, error: *mut *mut c_char, buffer: *mut BufferRef) -> Bool;
    fn LLVMCreatePassBuilderOptions() -> PassOptionsRef;
    fn LLVMDisposePassBuilderOptions(options: PassOptionsRef);
    fn LLVMPassBuilderOptionsSetLoopUnrolling(options: PassOptionsRef, unroll: Bool);
    fn LLVMRunPassesOnFunction(function: ValueRef, passes: Text, machine: MachineRef, options: PassOptionsRef) -> ErrorRef;
    fn LLVMRunPasses(module: ModuleRef, passes: Text, machine: MachineRef, options: PassOptionsRef) -> ErrorRef;
}
