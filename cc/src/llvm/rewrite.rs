//! Finding instructions, and replacing them with calls.

#![allow(
    clippy::undocumented_unsafe_blocks,
    reason = "each block is a few calls on live values, of the kinds that the method says"
)]

use super::api::*;
use super::types::{BF16, DOUBLE, FLOAT, HALF, INTEGER, STRUCT, VECTOR};
use super::{Block, Module, Value};

/// The numbers are those of `LLVMOpcode`.
#[derive(Clone, Copy)]
pub enum Opcode {
    Return = 1,
    FDiv = 16,
    FRem = 19,
    Load = 27,
    Store = 28,
    GetElementPtr = 29,
    Trunc = 30,
    FpToUi = 33,
    FpToSi = 34,
    UiToFp = 35,
    SiToFp = 36,
    PtrToInt = 39,
    IntToPtr = 40,
    BitCast = 41,
    Call = 45,
    ExtractValue = 53,
    Fence = 55,
    AtomicCmpXchg = 56,
    AtomicRmw = 57,
    AddrSpaceCast = 60,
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

/// `LLVMFastMathApproxFunc`.
const APPROXIMATE: u32 = 1 << 6;

fn is_kind(of_type: Ref, kind: i32) -> bool {
    unsafe { LLVMGetTypeKind(of_type) == kind }
}

fn fields(structure: Ref) -> Vec<Ref> {
    let field = |index| unsafe { LLVMStructGetTypeAtIndex(structure, index) };
    (0..unsafe { LLVMCountStructElementTypes(structure) })
        .map(field)
        .collect()
}

fn is_narrow(of_type: Ref) -> bool {
    is_kind(of_type, HALF) || is_kind(of_type, BF16)
}

fn element_type(of_type: Ref) -> Ref {
    if is_kind(of_type, VECTOR) {
        unsafe { LLVMGetElementType(of_type) }
    } else {
        of_type
    }
}

/// The type in which a callee has one lane: of a vector, of a struct of vectors, or of a scalar.
/// The library's functions take and give a 16-bit float as a `float`.
fn lane_type(of_type: Ref) -> Ref {
    if is_kind(of_type, STRUCT) {
        let lanes: Vec<_> = fields(of_type).into_iter().map(lane_type).collect();
        unsafe {
            LLVMStructTypeInContext(
                LLVMGetTypeContext(of_type),
                lanes.as_ptr(),
                lanes.len() as u32,
                0,
            )
        }
    } else if is_narrow(element_type(of_type)) {
        unsafe { LLVMFloatTypeInContext(LLVMGetTypeContext(of_type)) }
    } else {
        element_type(of_type)
    }
}

impl<'c> Value<'c> {
    fn type_of(self) -> Ref {
        unsafe { LLVMTypeOf(self.raw) }
    }

    pub fn scalar(self) -> Scalar {
        let lane = element_type(self.type_of());
        match unsafe { LLVMGetTypeKind(lane) } {
            HALF => Scalar::Half,
            BF16 => Scalar::Bf16,
            FLOAT => Scalar::Float,
            DOUBLE => Scalar::Double,
            INTEGER => Scalar::Integer(unsafe { LLVMGetIntTypeWidth(lane) }),
            _ => Scalar::Other,
        }
    }

    pub fn is_vector(self) -> bool {
        is_kind(self.type_of(), VECTOR)
    }

    /// Those of a function.
    pub fn instructions(self) -> Vec<Self> {
        Block::all_of(self).flat_map(Block::instructions).collect()
    }

    /// Whether it is such an instruction, or such a constant expression.
    pub fn has_opcode(self, opcode: Opcode) -> bool {
        if self.is(LLVMIsAConstantExpr) {
            return unsafe { LLVMGetConstOpcode(self.raw) == opcode as i32 };
        }
        unsafe { LLVMGetInstructionOpcode(self.raw) == opcode as i32 }
    }

    /// Whether an instruction has the fast-math flag `afn`.
    pub fn may_approximate(self) -> bool {
        unsafe {
            LLVMCanValueUseFastMathFlags(self.raw) != 0
                && LLVMGetFastMathFlags(self.raw) & APPROXIMATE != 0
        }
    }

    /// Gives a floating-point instruction the flag `afn`.
    pub fn allow_approximation(self) {
        unsafe { LLVMSetFastMathFlags(self.raw, LLVMGetFastMathFlags(self.raw) | APPROXIMATE) }
    }

    pub fn rename(self, name: &str) {
        unsafe { LLVMSetValueName2(self.raw, name.as_ptr(), name.len()) }
    }
}

/// Puts new instructions before an old one, with its source location.
struct Before<'c> {
    builder: Ref,
    old: Value<'c>,
}

impl<'c> Before<'c> {
    fn new(old: Value<'c>) -> Self {
        unsafe {
            let builder = LLVMCreateBuilderInContext(LLVMGetTypeContext(old.type_of()));
            LLVMPositionBuilderBefore(builder, old.raw);
            Before { builder, old }
        }
    }

    fn index(&self, lane: u32) -> Ref {
        unsafe {
            LLVMConstInt(
                LLVMInt32TypeInContext(LLVMGetTypeContext(self.old.type_of())),
                lane.into(),
                0,
            )
        }
    }

    /// A scalar is the same in every lane.
    fn lane(&self, value: Value, lane: u32) -> Ref {
        let element = if is_kind(value.type_of(), VECTOR) {
            unsafe {
                LLVMBuildExtractElement(self.builder, value.raw, self.index(lane), c"".as_ptr())
            }
        } else {
            value.raw
        };
        if is_narrow(element_type(value.type_of())) {
            self.resize(element, lane_type(value.type_of()))
        } else {
            element
        }
    }

    fn resize(&self, float: Ref, to: Ref) -> Ref {
        unsafe { LLVMBuildFPCast(self.builder, float, to, c"".as_ptr()) }
    }

    fn field(&self, structure: Ref, index: u32) -> Ref {
        unsafe { LLVMBuildExtractValue(self.builder, structure, index, c"".as_ptr()) }
    }

    /// The inverse of [`lane_type`]. An integer is cut or extended to fit.
    fn gather(&self, of_type: Ref, lanes: &[Ref]) -> Ref {
        let poison = unsafe { LLVMGetPoison(of_type) };
        if is_kind(of_type, STRUCT) {
            (0..)
                .zip(fields(of_type))
                .fold(poison, |whole, (index, field)| {
                    let lanes: Vec<_> = lanes.iter().map(|&lane| self.field(lane, index)).collect();
                    unsafe {
                        LLVMBuildInsertValue(
                            self.builder,
                            whole,
                            self.gather(field, &lanes),
                            index,
                            c"".as_ptr(),
                        )
                    }
                })
        } else if is_kind(of_type, VECTOR) {
            (0..).zip(lanes).fold(poison, |whole, (index, &lane)| {
                let lane = self.gather(element_type(of_type), &[lane]);
                unsafe {
                    LLVMBuildInsertElement(
                        self.builder,
                        whole,
                        lane,
                        self.index(index),
                        c"".as_ptr(),
                    )
                }
            })
        } else if is_kind(of_type, INTEGER) {
            unsafe { LLVMBuildIntCast2(self.builder, lanes[0], of_type, 1, c"".as_ptr()) }
        } else if is_narrow(of_type) {
            self.resize(lanes[0], of_type)
        } else {
            lanes[0]
        }
    }
}

impl Drop for Before<'_> {
    fn drop(&mut self) {
        unsafe { LLVMDisposeBuilder(self.builder) }
    }
}

/// How a callee's result relates to that of the instruction which it replaces.
#[derive(Clone, Copy)]
pub enum Returns {
    Same,
    /// A pair, of which the instruction gives this field.
    Field(u32),
    /// A C `long`, whatever the instruction's integer is.
    Long,
}

impl<'c> Module<'c> {
    /// Replaces an instruction with one call of `callee` for each lane, and declares `callee` if
    /// nothing has that name.
    pub fn replace_with_calls(
        &self,
        old: Value<'c>,
        arguments: &[Value<'c>],
        callee: &str,
        returns: Returns,
    ) {
        let (before, context) = (Before::new(old), self.context.raw);
        let lane = lane_type(old.type_of());
        let result = match returns {
            Returns::Same => lane,
            Returns::Field(_) => unsafe {
                LLVMStructTypeInContext(context, [lane; 2].as_ptr(), 2, 0)
            },
            Returns::Long => unsafe { LLVMInt64TypeInContext(context) },
        };
        let parameters: Vec<_> = arguments.iter().map(|it| lane_type(it.type_of())).collect();
        let count = parameters.len() as u32;
        let signature = unsafe { LLVMFunctionType(result, parameters.as_ptr(), count, 0) };
        let declare = || self.declare(callee, signature);
        let callee = self.function(callee).unwrap_or_else(declare).raw;

        let first = arguments[0].type_of();
        let lanes = if is_kind(first, VECTOR) {
            unsafe { LLVMGetVectorSize(first) }
        } else {
            1
        };
        let call = |lane| {
            let arguments: Vec<_> = arguments.iter().map(|&it| before.lane(it, lane)).collect();
            let call = unsafe {
                LLVMBuildCall2(
                    before.builder,
                    signature,
                    callee,
                    arguments.as_ptr(),
                    count,
                    c"".as_ptr(),
                )
            };
            if let Returns::Field(index) = returns {
                before.field(call, index)
            } else {
                call
            }
        };
        let results: Vec<_> = (0..lanes).map(call).collect();
        old.replace_uses(Value::of(before.gather(old.type_of(), &results)));
        old.erase_instruction();
    }
}
