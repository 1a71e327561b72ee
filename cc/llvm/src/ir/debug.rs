//! Source locations, and the notes that a module carries as metadata.

use std::collections::HashMap;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};

use super::{Builder, Context, Module, Value};
use crate::api::*;
use crate::strings::{UNNAMED, c_string, copy_text, take_message};

/// Operands of a `DISubprogram`, for which the C API has no functions. A lexical block has its
/// parent in the same place.
const PARENT: usize = 1;
const NAME: usize = 2;
const LINKAGE_NAME: usize = 3;
const TYPE: usize = 4;
const UNIT: usize = 5;

/// A place in the source, together with the calls that inlined it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Location<'c> {
    raw: MetadataRef,
    context: ContextRef,
    lifetime: PhantomData<&'c Context>,
}

/// A function or a block, as the debug information describes it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scope<'c>(Value<'c>);

fn node<'c>(context: ContextRef, raw: MetadataRef) -> Value<'c> {
    Value::of(unsafe { LLVMMetadataAsValue(context, raw) })
}

fn text_node(context: ContextRef, text: &str) -> MetadataRef {
    unsafe { LLVMMDStringInContext2(context, text.as_ptr(), text.len()) }
}

/// A node's operand that is a string. One that is absent is empty.
fn text_operand(node: Value, index: usize) -> String {
    let Some(string) = Value::new(unsafe { LLVMGetOperand(node.raw, index as u32) }) else {
        return String::new();
    };
    let mut length = 0;
    unsafe { copy_text(LLVMGetMDString(string.raw, &mut length), length as usize) }
}

impl<'c> Location<'c> {
    fn new(context: ContextRef, raw: MetadataRef) -> Option<Self> {
        let lifetime = PhantomData;
        (!raw.is_null()).then_some(Self {
            raw,
            context,
            lifetime,
        })
    }

    /// Zero for code that belongs to no one line.
    pub fn line(self) -> u32 {
        unsafe { LLVMDILocationGetLine(self.raw) }
    }

    pub fn column(self) -> u32 {
        unsafe { LLVMDILocationGetColumn(self.raw) }
    }

    pub fn scope(self) -> Scope<'c> {
        let scope = unsafe { LLVMDILocationGetScope(self.raw) };
        Scope(node(self.context, scope))
    }

    /// The call that its function was inlined at.
    pub fn inlined_at(self) -> Option<Self> {
        let call = unsafe { LLVMDILocationGetInlinedAt(self.raw) };
        Self::new(self.context, call)
    }
}

impl Scope<'_> {
    fn raw(self) -> MetadataRef {
        unsafe { LLVMValueAsMetadata(self.0.raw) }
    }

    fn file_part(self, get: unsafe fn(MetadataRef, *mut u32) -> *const u8) -> String {
        let (file, mut length) = (unsafe { LLVMDIScopeGetFile(self.raw()) }, 0);
        if file.is_null() {
            return String::new();
        }
        unsafe { copy_text(get(file, &mut length), length as usize) }
    }

    /// Its file, which may be relative to the folder that it was compiled in.
    pub fn file_name(self) -> String {
        self.file_part(LLVMDIFileGetFilename)
    }

    pub fn path(self) -> PathBuf {
        Path::new(&self.file_part(LLVMDIFileGetDirectory)).join(self.file_name())
    }

    /// The function that it is, or that it is in.
    pub fn function(self) -> Self {
        let mut scope = self;
        while unsafe { LLVMGetMetadataKind(scope.raw()) } != MetadataKind::Subprogram {
            scope = Self(scope.0.operand(PARENT));
        }
        scope
    }

    /// A function's name, without its class or namespace.
    pub fn name(self) -> String {
        text_operand(self.0, NAME)
    }

    /// A function's symbol if that has been recorded, and otherwise its name.
    pub fn symbol(self) -> String {
        let symbol = Some(text_operand(self.0, LINKAGE_NAME));
        (symbol.filter(|it| !it.is_empty())).unwrap_or_else(|| self.name())
    }

    pub fn set_symbol(self, symbol: &str) {
        let symbol = text_node(self.0.ty().raw_context(), symbol);
        unsafe { LLVMReplaceMDNodeOperandWith(self.0.raw, LINKAGE_NAME as u32, symbol) }
    }

    /// The line that a function starts on. It is zero for one that the compiler has made up.
    pub fn line(self) -> u32 {
        unsafe { LLVMDISubprogramGetLine(self.raw()) }
    }
}

impl<'c> Value<'c> {
    /// An instruction's.
    pub fn location(self) -> Option<Location<'c>> {
        let location = unsafe { LLVMInstructionGetDebugLoc(self.raw) };
        Location::new(self.ty().raw_context(), location)
    }

    /// Gives line 0 to a call that has no location, in a function that has lines. LLVM could not
    /// inline a callee's lines without one.
    pub fn ensure_location(self) {
        if let (None, Some(scope)) = (self.location(), self.function().scope()) {
            let (context, scope) = (self.ty().raw_context(), scope.raw());
            unsafe {
                let location = LLVMDIBuilderCreateDebugLocation(context, 0, 0, scope, null_mut());
                LLVMInstructionSetDebugLoc(self.raw, location);
            }
        }
    }

    /// Gives an instruction line 0 of the function that it came from.
    pub fn clear_line(self) {
        if let Some(old) = self.location() {
            let call = old.inlined_at().map_or(null_mut(), |it| it.raw);
            unsafe {
                let new =
                    LLVMDIBuilderCreateDebugLocation(old.context, 0, 0, old.scope().raw(), call);
                LLVMInstructionSetDebugLoc(self.raw, new);
            }
        }
    }

    /// A function's, if it has source lines.
    pub fn scope(self) -> Option<Scope<'c>> {
        let raw = unsafe { LLVMGetSubprogram(self.raw) };
        (!raw.is_null()).then(|| Scope(node(self.ty().raw_context(), raw)))
    }
}

impl<'c> Module<'c> {
    pub fn has_lines(&self) -> bool {
        unsafe { LLVMGetNamedMetadataNumOperands(self.raw, c"llvm.dbg.cu".as_ptr()) != 0 }
    }

    pub fn strip_lines(&self) {
        unsafe { LLVMStripModuleDebugInfo(self.raw) };
    }

    /// Puts all the code of a function that has no lines on the first line of `file`, in the
    /// compile unit of the function `model`.
    pub fn give_line(&self, function: Value<'c>, file: &str, model: Scope<'c>) {
        let (name, context) = (function.name(), self.context.raw);
        let [ty, unit] = [TYPE, UNIT].map(|index| {
            let operand = Value::new(unsafe { LLVMGetOperand(model.0.raw, index as u32) });
            operand.map_or(null_mut(), |it| unsafe { LLVMValueAsMetadata(it.raw) })
        });
        let location = unsafe {
            let builder = LLVMCreateDIBuilder(self.raw);
            let file = LLVMDIBuilderCreateFile(builder, file.as_ptr(), file.len(), null(), 0);
            let (start, length, flags) = (name.as_ptr(), name.len(), DebugFlags::None);
            let scope = LLVMDIBuilderCreateFunction(
                builder, file, start, length, start, length, file, 1, ty, 1, 1, 1, flags, 1,
            );
            LLVMDisposeDIBuilder(builder);
            LLVMReplaceMDNodeOperandWith(node(context, scope).raw, UNIT as u32, unit);
            LLVMSetSubprogram(function.raw, scope);
            LLVMDIBuilderCreateDebugLocation(context, 1, 0, scope, null_mut())
        };
        for instruction in function.instructions() {
            unsafe { LLVMInstructionSetDebugLoc(instruction.raw, location) }
        }
    }

    /// Gives these functions DWARF's line tables, with each one's symbol where it is inlined, unless
    /// they have full DWARF. They move to a new compile unit, which has this name.
    pub fn add_line_tables(&self, name: &str, functions: impl IntoIterator<Item = Scope<'c>>) {
        let (language, kind, none) = (Language::C, Emission::LineTables, UNNAMED.cast());
        // Only a unit that is for profiling has the symbols.
        let unit = unsafe {
            let builder = LLVMCreateDIBuilder(self.raw);
            let file = LLVMDIBuilderCreateFile(builder, name.as_ptr(), name.len(), null(), 0);
            let unit = LLVMDIBuilderCreateCompileUnit(
                builder, language, file, none, 0, 1, none, 0, 0, none, 0, kind, 0, 0, 1, none, 0,
                none, 0,
            );
            LLVMDisposeDIBuilder(builder);
            unit
        };
        let mut are_full = HashMap::new();
        for function in functions {
            let is_full = *are_full
                .entry(function.0.operand(UNIT))
                .or_insert_with_key(|old| {
                    unsafe { take_message(LLVMPrintValueToString(old.raw)) }
                        .contains("emissionKind: FullDebug")
                });
            if !is_full || function.file_name() == name {
                unsafe { LLVMReplaceMDNodeOperandWith(function.0.raw, UNIT as u32, unit) }
            }
        }
    }

    /// Adds to a list of texts, which stays through optimisation. A link joins the lists of a name.
    pub fn add_note(&self, list: &str, text: &str) {
        let (context, text) = (self.context.raw, text_node(self.context.raw, text));
        let tuple = node(context, unsafe { LLVMMDNodeInContext2(context, &text, 1) });
        unsafe { LLVMAddNamedMetadataOperand(self.raw, c_string(list).as_ptr(), tuple.raw) }
    }

    pub fn notes(&self, list: &str) -> Vec<String> {
        let list = c_string(list);
        let count = unsafe { LLVMGetNamedMetadataNumOperands(self.raw, list.as_ptr()) };
        let mut tuples = vec![null_mut(); count as usize];
        unsafe { LLVMGetNamedMetadataOperands(self.raw, list.as_ptr(), tuples.as_mut_ptr()) };
        Vec::from_iter((tuples.into_iter()).map(|it| text_operand(Value::of(it), 0)))
    }
}

impl Builder<'_> {
    /// Assembly that is only a comment. It runs as often as its place does, in order with the
    /// accesses to memory around it.
    pub fn comment(&self, context: &Context, text: &str) {
        let (ty, code) = (context.void().function(&[], false), format!("// {text}"));
        let (start, none, dialect) = (code.as_ptr().cast(), UNNAMED.cast(), AsmDialect::Att);
        let code =
            unsafe { LLVMGetInlineAsm(ty.raw, start, code.len(), none, 0, 1, 0, dialect, 0) };
        self.call_as(ty, Value::of(code), &[])
            .add_attribute("nounwind");
    }
}
