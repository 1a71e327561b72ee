//! Types, and how they are laid out in memory.

use std::marker::PhantomData;
use std::ptr::null_mut;

use super::Context;
use crate::api::*;
use crate::strings::copy_c_string;

// The address spaces are the same on both vendors.
pub const GENERIC_SPACE: u32 = 0;
pub const GLOBAL_SPACE: u32 = 1;
pub const SHARED_SPACE: u32 = 3;
pub const CONSTANT_SPACE: u32 = 4;
/// A thread's stack.
pub const PRIVATE_SPACE: u32 = 5;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Type<'c> {
    pub(super) raw: TypeRef,
    context: PhantomData<&'c Context>,
}

/// What a value is, or what each lane of a vector is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Half,
    Bf16,
    Float,
    Double,
    Integer(u32),
    Other,
}

impl Context {
    pub fn void(&self) -> Type<'_> {
        Type::of(unsafe { LLVMVoidTypeInContext(self.raw) })
    }

    pub fn integer(&self, bits: u32) -> Type<'_> {
        Type::of(unsafe { LLVMIntTypeInContext(self.raw, bits) })
    }

    pub fn float(&self) -> Type<'_> {
        Type::of(unsafe { LLVMFloatTypeInContext(self.raw) })
    }

    pub fn double(&self) -> Type<'_> {
        Type::of(unsafe { LLVMDoubleTypeInContext(self.raw) })
    }

    /// A generic pointer.
    pub fn pointer(&self) -> Type<'_> {
        self.pointer_in(GENERIC_SPACE)
    }

    pub fn pointer_in(&self, space: u32) -> Type<'_> {
        Type::of(unsafe { LLVMPointerTypeInContext(self.raw, space) })
    }

    /// A packed struct has no padding.
    pub fn structure<'c>(&'c self, fields: &[Type<'c>], is_packed: bool) -> Type<'c> {
        let (start, count) = Type::raw_list(fields);
        Type::of(unsafe { LLVMStructTypeInContext(self.raw, start, count, is_packed.into()) })
    }
}

impl Type<'_> {
    pub(super) fn of(raw: TypeRef) -> Self {
        let context = PhantomData;
        Self { raw, context }
    }

    /// The start and the length of a list, as the C API takes them.
    pub(super) fn raw_list(types: &[Self]) -> (*const TypeRef, u32) {
        (types.as_ptr().cast(), types.len() as u32)
    }

    pub(super) fn raw_context(self) -> ContextRef {
        unsafe { LLVMGetTypeContext(self.raw) }
    }

    /// An integer type in the same context as this one.
    pub(super) fn integer(self, bits: u32) -> Self {
        Self::of(unsafe { LLVMIntTypeInContext(self.raw_context(), bits) })
    }

    fn kind(self) -> TypeKind {
        unsafe { LLVMGetTypeKind(self.raw) }
    }

    pub fn is_void(self) -> bool {
        self.kind() == TypeKind::Void
    }

    /// A vector of floats is not one.
    pub fn is_float(self) -> bool {
        self.is_16_bit_float() || matches!(self.kind(), TypeKind::Float | TypeKind::Double)
    }

    /// Whether it is one `_Float16` or `__bf16`.
    pub fn is_16_bit_float(self) -> bool {
        matches!(self.kind(), TypeKind::Half | TypeKind::Bf16)
    }

    pub fn is_struct(self) -> bool {
        self.kind() == TypeKind::Struct
    }

    pub fn is_aggregate(self) -> bool {
        matches!(self.kind(), TypeKind::Struct | TypeKind::Array)
    }

    /// The width of an integer.
    pub fn bits(self) -> Option<u32> {
        (self.kind() == TypeKind::Integer).then(|| unsafe { LLVMGetIntTypeWidth(self.raw) })
    }

    /// The address space of a pointer.
    pub fn space(self) -> Option<u32> {
        (self.kind() == TypeKind::Pointer).then(|| unsafe { LLVMGetPointerAddressSpace(self.raw) })
    }

    /// The length of a vector.
    pub(super) fn lanes(self) -> Option<u32> {
        (self.kind() == TypeKind::Vector).then(|| unsafe { LLVMGetVectorSize(self.raw) })
    }

    /// The type of a vector's lanes. Any other type is its own lane.
    pub(super) fn lane(self) -> Self {
        self.lanes().map_or(self, |_| self.member(0))
    }

    pub(super) fn scalar(self) -> Scalar {
        match self.lane().kind() {
            TypeKind::Half => Scalar::Half,
            TypeKind::Bf16 => Scalar::Bf16,
            TypeKind::Float => Scalar::Float,
            TypeKind::Double => Scalar::Double,
            _ => self.lane().bits().map_or(Scalar::Other, Scalar::Integer),
        }
    }

    /// The name of a struct that has one, such as `union.Cell`.
    pub fn name(self) -> Option<String> {
        let name = || unsafe { copy_c_string(LLVMGetStructName(self.raw)) };
        self.is_struct().then(name)?
    }

    /// How many fields or elements an aggregate has.
    pub fn member_count(self) -> u64 {
        match self.kind() {
            TypeKind::Struct => unsafe { LLVMCountStructElementTypes(self.raw) }.into(),
            TypeKind::Array => unsafe { LLVMGetArrayLength2(self.raw) },
            _ => 0,
        }
    }

    /// The type of a field, or of any element.
    pub fn member(self, index: u64) -> Self {
        Self::of(match self.kind() {
            TypeKind::Struct => unsafe { LLVMStructGetTypeAtIndex(self.raw, index as u32) },
            _ => unsafe { LLVMGetElementType(self.raw) },
        })
    }

    pub fn array(self, count: u64) -> Self {
        Self::of(unsafe { LLVMArrayType2(self.raw, count) })
    }

    /// The signature of a function that returns this.
    pub fn function(self, parameters: &[Self], is_variadic: bool) -> Self {
        let (start, count) = Self::raw_list(parameters);
        Self::of(unsafe { LLVMFunctionType(self.raw, start, count, is_variadic.into()) })
    }
}

/// Signatures.
impl Type<'_> {
    pub fn result(self) -> Self {
        Self::of(unsafe { LLVMGetReturnType(self.raw) })
    }

    pub fn parameters(self) -> Vec<Self> {
        let mut types = vec![null_mut(); unsafe { LLVMCountParamTypes(self.raw) } as usize];
        // SAFETY: there is room for each parameter.
        unsafe { LLVMGetParamTypes(self.raw, types.as_mut_ptr()) };
        types.into_iter().map(Self::of).collect()
    }

    pub fn is_variadic(self) -> bool {
        unsafe { LLVMIsFunctionVarArg(self.raw) != 0 }
    }
}

/// Sizes and offsets, in bytes. It must not outlive its module.
#[derive(Clone, Copy)]
pub struct Layout(pub(super) LayoutRef);

impl Layout {
    /// As C's `sizeof`.
    pub fn size(self, ty: Type) -> u64 {
        unsafe { LLVMABISizeOfType(self.0, ty.raw) }
    }

    /// What a store of a scalar writes, which for an `i40` is less than its size.
    pub fn stored_size(self, ty: Type) -> u64 {
        unsafe { LLVMStoreSizeOfType(self.0, ty.raw) }
    }

    pub fn alignment(self, ty: Type) -> u64 {
        unsafe { LLVMABIAlignmentOfType(self.0, ty.raw) }.into()
    }

    pub fn offset(self, aggregate: Type, member: u64) -> u64 {
        if aggregate.is_struct() {
            unsafe { LLVMOffsetOfElement(self.0, aggregate.raw, member as u32) }
        } else {
            member * self.size(aggregate.member(0))
        }
    }
}

/// The alignment of the address that lies `offset` bytes after one with `alignment`.
pub fn alignment_at(alignment: u64, offset: u64) -> u64 {
    1 << (alignment | offset).trailing_zeros()
}
