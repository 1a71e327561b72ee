//! What the back ends reject, approximate or round twice in `_Float16` and `__bf16`.
//!
//! The functions are in the library's `exports/math/half.rs`.

use gpuc_llvm::{Opcode, Scalar, Target, Value};
use gpuc_math_table::Mark;
use gpuc_proto::symbols::{PREFIX, QUIET};

/// The function that takes the place of an intrinsic whose first argument is an `operand`.
pub(super) fn for_intrinsic(name: &str, operand: Scalar, target: &Target) -> Option<String> {
    let format = match operand {
        Scalar::Half => "f16",
        Scalar::Bf16 => "bf16",
        _ => return None,
    };
    let own = Some(format!("{PREFIX}{format}_{name}"));
    match name {
        "sin" | "cos" | "sincos" | "sincospi" | "sqrt" => own,
        _ if gpuc_math_table::has(name, Mark::Intrinsic) => own,
        "fma" if operand == Scalar::Bf16 && target.capability() < Some(80) => own,
        // LLVM's own expansion scales too little for the least halves.
        "ldexp" => Some("ldexpf".into()),
        "canonicalize" => Some(QUIET.into()),
        _ => None,
    }
}

/// The function that takes the place of a conversion from an integer.
pub(super) fn for_instruction(old: Value, target: &Target) -> Option<String> {
    let sign = match () {
        _ if old.has_opcode(Opcode::SiToFp) => 'i',
        _ if old.has_opcode(Opcode::UiToFp) => 'u',
        _ => return None,
    };
    // An integer that a float would round is beyond a half's range, but not a `__bf16`'s.
    let bits = match (old.scalar(), old.operands()[0].scalar()) {
        (Scalar::Bf16, Scalar::Integer(bits @ (32 | 64))) if target.capability() < Some(90) => bits,
        (Scalar::Bf16, Scalar::Integer(128)) => 128,
        _ => return None,
    };
    Some(format!("{PREFIX}odd_from_{sign}{bits}"))
}
