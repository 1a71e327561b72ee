//! The properties of functions and variables.

use std::ptr::null_mut;

use gpuc_chip::Vendor;

use super::{Type, Value};
use crate::api::*;
use crate::strings::copy_c_string;

impl<'c> Value<'c> {
    /// The type of what a variable holds, or a function's signature.
    pub fn content_type(self) -> Type<'c> {
        Type::of(unsafe { LLVMGlobalGetValueType(self.raw) })
    }

    pub fn is_declaration(self) -> bool {
        unsafe { LLVMIsDeclaration(self.raw) != 0 }
    }

    /// Whether another module must define it. The body of a C `inline` function is only for inlining.
    pub fn is_imported(self) -> bool {
        self.is_declaration() || self.linkage() == Linkage::AvailableExternally
    }

    /// Whether other modules can link against this definition.
    pub fn is_exported(self) -> bool {
        !self.is_imported() && !matches!(self.linkage(), Linkage::Internal | Linkage::Private)
    }

    pub fn linkage(self) -> Linkage {
        unsafe { LLVMGetLinkage(self.raw) }
    }

    pub fn set_linkage(self, linkage: Linkage) {
        unsafe { LLVMSetLinkage(self.raw, linkage) }
    }

    pub fn internalise(self) {
        if self.is_function() || self.is_variable() {
            unsafe { LLVMSetComdat(self.raw, null_mut()) };
        }
        self.set_linkage(Linkage::Internal);
    }

    /// Gives it a local symbol in the object, which a private or unnamed one would lack, and returns that.
    pub fn local_symbol(self) -> String {
        self.internalise();
        if self.name().is_empty() {
            self.rename("unnamed");
        }
        self.name().trim_start_matches('\x01').to_owned()
    }

    /// On AMD, only protected symbols are visible to the host.
    pub fn expose_to_host(self) {
        self.set_linkage(Linkage::External);
        unsafe { LLVMSetVisibility(self.raw, Visibility::Protected) }
    }

    /// Lets a link-time optimiser remove it.
    pub fn hide_from_host(self) {
        unsafe { LLVMSetVisibility(self.raw, Visibility::Hidden) }
    }

    pub fn section(self) -> Option<String> {
        unsafe { copy_c_string(LLVMGetSection(self.raw)) }
    }

    /// Gives its uses to a constant address, which may be in another address space.
    pub(super) fn replace_by_address(self, address: Self) {
        self.replace_uses(address.pointer_cast(self.ty()));
    }

    /// Gives a new function or variable the name, the uses and the properties of another, which
    /// is erased.
    pub fn take_place_of(self, old: Self) {
        let (name, (to, from)) = (old.name(), (self.raw, old.raw));
        old.replace_by_address(self);
        self.set_linkage(old.linkage());
        unsafe {
            LLVMSetVisibility(to, LLVMGetVisibility(from));
            LLVMSetComdat(to, LLVMGetComdat(from));
            LLVMSetUnnamedAddress(to, LLVMGetUnnamedAddress(from));
            LLVMSetAlignment(to, LLVMGetAlignment(from));
            if !LLVMGetSection(from).is_null() {
                LLVMSetSection(to, LLVMGetSection(from));
            }
            let mut count = 0;
            let entries = LLVMGlobalCopyAllMetadata(from, &mut count);
            for index in 0..count as u32 {
                let metadata = LLVMValueMetadataEntriesGetMetadata(entries, index);
                let kind = LLVMValueMetadataEntriesGetKind(entries, index);
                LLVMGlobalSetMetadata(to, kind, metadata);
            }
            LLVMDisposeValueMetadataEntries(entries);
            if old.is_function() {
                LLVMDeleteFunction(from);
            } else {
                self.set_constant(old.is_constant());
                LLVMSetExternallyInitialized(to, LLVMIsExternallyInitialized(from));
                old.erase_variable();
            }
        }
        self.rename(&name);
    }
}

/// Variables.
impl Value<'_> {
    pub fn initialiser(self) -> Option<Self> {
        Self::new(unsafe { LLVMGetInitializer(self.raw) })
    }

    /// `value` must be of the variable's type.
    pub fn set_initialiser(self, value: Self) {
        unsafe { LLVMSetInitializer(self.raw, value.raw) }
    }

    /// Leaves it for another module to define.
    pub fn drop_initialiser(self) {
        unsafe { LLVMSetInitializer(self.raw, null_mut()) }
    }

    /// The fields or elements of its initial value, if it has one.
    pub fn initial_members(self) -> Vec<Self> {
        self.initialiser().map(Self::members).unwrap_or_default()
    }

    /// Says that the host may change it before a kernel runs.
    pub fn let_host_initialise(self) {
        unsafe { LLVMSetExternallyInitialized(self.raw, 1) }
    }

    pub fn may_host_initialise(self) -> bool {
        unsafe { LLVMIsExternallyInitialized(self.raw) != 0 }
    }

    pub fn is_constant(self) -> bool {
        unsafe { LLVMIsGlobalConstant(self.raw) != 0 }
    }

    pub fn set_constant(self, is_constant: bool) {
        unsafe { LLVMSetGlobalConstant(self.raw, is_constant.into()) }
    }

    pub fn is_thread_local(self) -> bool {
        unsafe { LLVMIsThreadLocal(self.raw) != 0 }
    }

    pub fn erase_variable(self) {
        unsafe { LLVMDeleteGlobal(self.raw) }
    }

    /// The C string, without its NUL, if this points to the start of a constant one.
    pub fn constant_string(self) -> Option<Vec<u8>> {
        let mut bytes = self.constant_bytes()?;
        bytes.truncate(bytes.iter().position(|&byte| byte == 0)?);
        Some(bytes)
    }

    /// The array of bytes, if this points to the start of a constant one.
    pub fn constant_bytes(self) -> Option<Vec<u8>> {
        let variable = Some(self.without_casts()).filter(|it| it.is_variable() && it.is_constant());
        let array = variable?.initialiser()?;
        let has_bytes = |_: &_| array.ty().member(0).bits() == Some(8);
        array.array_bytes().filter(has_bytes)
    }
}

/// Functions.
impl Value<'_> {
    pub fn is_kernel(self) -> bool {
        let kernels = [Convention::PtxKernel, Convention::AmdKernel];
        self.is_function() && kernels.contains(&unsafe { LLVMGetFunctionCallConv(self.raw) })
    }

    pub fn make_kernel(self, vendor: Vendor) {
        let convention = match vendor {
            Vendor::Cuda => Convention::PtxKernel,
            Vendor::Hip => Convention::AmdKernel,
        };
        unsafe { LLVMSetFunctionCallConv(self.raw, convention) }
    }

    pub fn parameters(self) -> Vec<Self> {
        (0..unsafe { LLVMCountParams(self.raw) })
            .map(|index| Self::of(unsafe { LLVMGetParam(self.raw, index) }))
            .collect()
    }

    /// If this is a parameter: its function, and its index there.
    pub fn as_parameter(self) -> Option<(Self, usize)> {
        let parent = || Self::of(unsafe { LLVMGetParamParent(self.raw) });
        let function = self.is_parameter().then(parent)?;
        let index = function.parameters().iter().position(|&it| it == self)?;
        Some((function, index))
    }
}
