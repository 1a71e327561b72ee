//! The attributes of a function or of a call, and those of its parameters and result.

use std::ptr::null_mut;

use super::{Type, Value};
use crate::api::*;
use crate::strings::copy_text;

/// The function or the call as a whole.
const WHOLE: AttributeIndex = AttributeIndex::Function;

fn parameter(index: usize) -> AttributeIndex {
    AttributeIndex(index as u32 + 1)
}

/// Zero for a text attribute.
fn kind(name: &str) -> u32 {
    unsafe { LLVMGetEnumAttributeKindForName(name.as_ptr(), name.len()) }
}

impl<'c> Value<'c> {
    pub fn has_attribute(self, name: &str) -> bool {
        self.attribute_at(WHOLE, name).is_some()
    }

    /// Adds an attribute that has no value.
    pub fn add_attribute(self, name: &str) {
        self.add_number_at(WHOLE, name, 0);
    }

    /// Gives it an attribute that `model` has, with the same value.
    pub fn copy_attribute(self, name: &str, model: Self) {
        self.add_at(WHOLE, model.attribute_at(WHOLE, name).expect(name));
    }

    /// Only a function can have a text attribute removed.
    pub fn remove_attribute(self, name: &str) {
        let (key, length) = (name.as_ptr(), name.len() as u32);
        match kind(name) {
            0 => unsafe { LLVMRemoveStringAttributeAtIndex(self.raw, WHOLE, key, length) },
            _ => self.remove_at(WHOLE, name),
        }
    }

    /// The value of a function's attribute such as `"denormal-fp-math"="ieee,ieee"`.
    pub fn text_attribute(self, key: &str) -> Option<String> {
        let (key, mut length) = (key.as_ptr(), key.len() as u32);
        let attribute = unsafe { LLVMGetStringAttributeAtIndex(self.raw, WHOLE, key, length) };
        (!attribute.is_null()).then(|| unsafe {
            let start = LLVMGetStringAttributeValue(attribute, &mut length);
            copy_text(start, length as usize)
        })
    }

    /// The keys of all such attributes.
    pub fn text_attributes(self) -> Vec<String> {
        let key = |attribute| unsafe {
            let mut length = 0;
            let start = LLVMGetStringAttributeKind(attribute, &mut length);
            copy_text(start, length as usize)
        };
        let is_text = |&attribute: &_| unsafe { LLVMIsStringAttribute(attribute) } != 0;
        Vec::from_iter(self.all_at(WHOLE).into_iter().filter(is_text).map(key))
    }

    pub fn set_text_attribute(self, key: &str, value: &str) {
        let [(key, key_length), (value, length)] = [key, value].map(|it| (it.as_ptr(), it.len()));
        let context = self.ty().raw_context();
        self.add_at(WHOLE, unsafe {
            LLVMCreateStringAttribute(context, key, key_length as u32, value, length as u32)
        });
    }

    /// Whether it has `memory(none)`.
    pub fn touches_no_memory(self) -> bool {
        self.number_at(WHOLE, "memory") == Some(0)
    }

    /// Gives it `memory(argmem: readwrite, inaccessiblemem: readwrite)`.
    pub fn spare_other_memory(self) {
        self.add_number_at(WHOLE, "memory", 0b1111);
    }

    /// Removes its promises about memory, for when it is given pointers to more of its caller's.
    pub fn allow_any_access(self) {
        self.remove_attribute("memory");
        self.remove_attribute("speculatable");
        if !self.is_function() {
            self.make_ordinary_call();
        }
    }

    pub fn result_has(self, name: &str) -> bool {
        self.attribute_at(AttributeIndex::Result, name).is_some()
    }

    pub fn parameter_has(self, index: usize, name: &str) -> bool {
        self.attribute_at(parameter(index), name).is_some()
    }

    /// The number in an attribute such as `align 8`.
    pub fn parameter_number(self, index: usize, name: &str) -> Option<u64> {
        self.number_at(parameter(index), name)
    }

    /// The type in an attribute such as `byval(i64)`.
    pub fn parameter_type(self, index: usize, name: &str) -> Option<Type<'c>> {
        let attribute = self.attribute_at(parameter(index), name)?;
        Some(Type::of(unsafe { LLVMGetTypeAttributeValue(attribute) }))
    }

    /// Says that a pointer is to an object of this size. A size of zero says nothing.
    pub fn mark_dereferenceable(self, index: usize, bytes: u64) {
        if bytes != 0 {
            self.add_number_at(parameter(index), "dereferenceable", bytes);
        }
    }

    /// Says that a kernel's pointer is to an argument of this type, which the launch holds.
    pub fn mark_by_reference(self, index: usize, ty: Type<'c>, alignment: u64) {
        let attribute = unsafe { LLVMCreateTypeAttribute(ty.raw_context(), kind("byref"), ty.raw) };
        self.add_at(parameter(index), attribute);
        self.add_number_at(parameter(index), "align", alignment);
    }

    pub fn remove_from_parameter(self, index: usize, name: &str) {
        self.remove_at(parameter(index), name);
    }

    /// `origins` has, for each parameter, the one of `old`'s whose attributes it takes.
    pub(super) fn inherit_attributes(self, old: Self, origins: &[Option<usize>]) {
        let has_same_result = self.signature().result() == old.signature().result();
        let parameters = origins.iter().enumerate();
        let parameters = parameters.filter_map(|(to, &from)| Some([to, from?].map(parameter)));
        let result = has_same_result.then_some([AttributeIndex::Result; 2]);
        for [to, from] in parameters.chain(result).chain([[WHOLE; 2]]) {
            for attribute in old.all_at(from) {
                self.add_at(to, attribute);
            }
        }
    }

    fn attribute_at(self, index: AttributeIndex, name: &str) -> Option<AttributeRef> {
        let attribute = match self.is_function() {
            true => unsafe { LLVMGetEnumAttributeAtIndex(self.raw, index, kind(name)) },
            false => unsafe { LLVMGetCallSiteEnumAttribute(self.raw, index, kind(name)) },
        };
        (!attribute.is_null()).then_some(attribute)
    }

    fn number_at(self, index: AttributeIndex, name: &str) -> Option<u64> {
        Some(unsafe { LLVMGetEnumAttributeValue(self.attribute_at(index, name)?) })
    }

    fn all_at(self, index: AttributeIndex) -> Vec<AttributeRef> {
        let count = match self.is_function() {
            true => unsafe { LLVMGetAttributeCountAtIndex(self.raw, index) },
            false => unsafe { LLVMGetCallSiteAttributeCount(self.raw, index) },
        };
        let mut attributes = vec![null_mut(); count as usize];
        // SAFETY: there is room for each attribute.
        match self.is_function() {
            true => unsafe { LLVMGetAttributesAtIndex(self.raw, index, attributes.as_mut_ptr()) },
            false => unsafe { LLVMGetCallSiteAttributes(self.raw, index, attributes.as_mut_ptr()) },
        }
        attributes
    }

    fn add_at(self, index: AttributeIndex, attribute: AttributeRef) {
        match self.is_function() {
            true => unsafe { LLVMAddAttributeAtIndex(self.raw, index, attribute) },
            false => unsafe { LLVMAddCallSiteAttribute(self.raw, index, attribute) },
        }
    }

    fn add_number_at(self, index: AttributeIndex, name: &str, value: u64) {
        let context = self.ty().raw_context();
        let attribute = unsafe { LLVMCreateEnumAttribute(context, kind(name), value) };
        self.add_at(index, attribute);
    }

    fn remove_at(self, index: AttributeIndex, name: &str) {
        match self.is_function() {
            true => unsafe { LLVMRemoveEnumAttributeAtIndex(self.raw, index, kind(name)) },
            false => unsafe { LLVMRemoveCallSiteEnumAttribute(self.raw, index, kind(name)) },
        }
    }
}
