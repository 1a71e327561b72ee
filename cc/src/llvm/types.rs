//! Types, and how they are laid out in memory.

#![allow(
    clippy::undocumented_unsafe_blocks,
    reason = "each block is a few calls on live types, of the kinds that the method says"
)]

use std::ffi::CStr;
use std::marker::PhantomData;
use std::ptr::null_mut;

use super::api::*;
use super::{Context, Module, Value};

// From `LLVMTypeKind`.
pub(super) const HALF: i32 = 1;
pub(super) const FLOAT: i32 = 2;
pub(super) const DOUBLE: i32 = 3;
pub(super) const INTEGER: i32 = 8;
pub(super) const STRUCT: i32 = 10;
const ARRAY: i32 = 11;
const POINTER: i32 = 12;
pub(super) const VECTOR: i32 = 13;
pub(super) const BF16: i32 = 18;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Type<'c> {
    pub(super) raw: Ref,
    context: PhantomData<&'c Context>,
}

impl Context {
    pub fn void(&self) -> Type<'_> {
        Type::of(unsafe { LLVMVoidTypeInContext(self.raw) })
    }

    pub fn integer(&self, bits: u32) -> Type<'_> {
        Type::of(unsafe { LLVMIntTypeInContext(self.raw, bits) })
    }

    pub fn double(&self) -> Type<'_> {
        Type::of(unsafe { LLVMDoubleTypeInContext(self.raw) })
    }

    /// A generic pointer.
    pub fn pointer(&self) -> Type<'_> {
        self.pointer_in(super::GENERIC_SPACE)
    }

    pub fn pointer_in(&self, space: u32) -> Type<'_> {
        Type::of(unsafe { LLVMPointerTypeInContext(self.raw, space) })
    }

    /// A struct with no padding.
    pub fn packed<'c>(&'c self, fields: &[Type<'c>]) -> Type<'c> {
        let fields: Vec<_> = fields.iter().map(|field| field.raw).collect();
        Type::of(unsafe {
            LLVMStructTypeInContext(self.raw, fields.as_ptr(), fields.len() as _, 1)
        })
    }
}

impl<'c> Type<'c> {
    pub(super) fn of(raw: Ref) -> Self {
        Self {
            raw,
            context: PhantomData,
        }
    }

    fn kind(self) -> i32 {
        unsafe { LLVMGetTypeKind(self.raw) }
    }

    pub fn is_float(self) -> bool {
        matches!(self.kind(), HALF | BF16 | FLOAT | DOUBLE)
    }

    pub fn is_struct(self) -> bool {
        self.kind() == STRUCT
    }

    pub fn is_aggregate(self) -> bool {
        matches!(self.kind(), STRUCT | ARRAY)
    }

    /// The width of an integer.
    pub fn bits(self) -> Option<u32> {
        (self.kind() == INTEGER).then(|| unsafe { LLVMGetIntTypeWidth(self.raw) })
    }

    /// The address space of a pointer.
    pub fn space(self) -> Option<u32> {
        (self.kind() == POINTER).then(|| unsafe { LLVMGetPointerAddressSpace(self.raw) })
    }

    /// That of a struct which has one, such as `union.Cell`.
    pub fn name(self) -> Option<String> {
        let name = self
            .is_struct()
            .then(|| unsafe { LLVMGetStructName(self.raw) })?;
        (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }.to_string_lossy().into())
    }

    /// How many fields or elements an aggregate has.
    pub fn member_count(self) -> u64 {
        match self.kind() {
            STRUCT => unsafe { LLVMCountStructElementTypes(self.raw) }.into(),
            ARRAY => unsafe { LLVMGetArrayLength2(self.raw) },
            _ => 0,
        }
    }

    /// The type of a field, or of any element.
    pub fn member(self, index: u64) -> Self {
        Self::of(match self.kind() {
            STRUCT => unsafe { LLVMStructGetTypeAtIndex(self.raw, index as u32) },
            _ => unsafe { LLVMGetElementType(self.raw) },
        })
    }

    pub fn array(self, count: u64) -> Self {
        Self::of(unsafe { LLVMArrayType2(self.raw, count) })
    }

    /// The signature of a function that returns this.
    pub fn function(self, parameters: &[Self], is_variadic: bool) -> Self {
        let parameters: Vec<_> = parameters.iter().map(|it| it.raw).collect();
        let (start, count) = (parameters.as_ptr(), parameters.len() as u32);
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
        unsafe { LLVMGetParamTypes(self.raw, types.as_mut_ptr()) };
        types.into_iter().map(Self::of).collect()
    }

    pub fn is_variadic(self) -> bool {
        unsafe { LLVMIsFunctionVarArg(self.raw) != 0 }
    }
}

impl<'c> Value<'c> {
    pub fn ty(self) -> Type<'c> {
        Type::of(unsafe { LLVMTypeOf(self.raw) })
    }

    /// The type of what a variable holds.
    pub fn content_type(self) -> Type<'c> {
        Type::of(unsafe { LLVMGlobalGetValueType(self.raw) })
    }
}

/// Sizes and offsets, in bytes. It must not outlive its module.
#[derive(Clone, Copy)]
pub struct Layout(Ref);

impl Module<'_> {
    pub fn layout(&self) -> Layout {
        Layout(unsafe { LLVMGetModuleDataLayout(self.raw) })
    }
}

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
