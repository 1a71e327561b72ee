//! Which library function takes the place of which intrinsic or instruction.

use gpuc_llvm::{Module, Opcode, Returns, Scalar, Target, Value};
use gpuc_math_table::Mark;
use gpuc_proto::symbols::{FROM_I128, FROM_U128, PREFIX, SINCOS, TO_I128, TO_U128};

use super::{fast, half};

/// Intrinsics whose C function returns a `long`.
const TO_LONG: &[&str] = &["llrint", "llround", "lrint", "lround"];
/// Intrinsics with a function in the library's `exports/math/runtime.rs`.
const RUNTIME: &[&str] = &["frexp", "modf", "powi", "sincos", "sincospi"];

const WIDE: Scalar = Scalar::Integer(128);

struct Replacement<'c> {
    old: Value<'c>,
    arguments: Vec<Value<'c>>,
    callee: String,
    returns: Returns,
}

impl<'c> Replacement<'c> {
    /// `stem` is the name of the double function. A 16-bit float goes through the float one.
    fn new(
        old: Value<'c>,
        arguments: Vec<Value<'c>>,
        stem: &str,
        returns: Returns,
    ) -> Option<Self> {
        let suffix = [arguments[0].scalar(), old.scalar()]
            .into_iter()
            .find_map(|scalar| match scalar {
                Scalar::Half | Scalar::Bf16 | Scalar::Float => Some("f"),
                Scalar::Double => Some(""),
                _ => None,
            })?;
        Some(Replacement {
            old,
            arguments,
            callee: format!("{stem}{suffix}"),
            returns,
        })
    }

    fn named(old: Value<'c>, arguments: Vec<Value<'c>>, callee: String) -> Self {
        Replacement {
            old,
            arguments,
            callee,
            returns: Returns::Same,
        }
    }

    fn of_call(call: Value<'c>, intrinsic: &str, target: &Target) -> Option<Self> {
        let mut arguments = call.operands();
        arguments.pop();
        if let Some(callee) = half::for_intrinsic(intrinsic, arguments.first()?.scalar(), target) {
            return Some(Self::named(call, arguments, callee));
        }
        let is_fast = fast::is_asked(call, intrinsic);
        let (stem, returns) = match intrinsic {
            "sincos" if is_fast => (format!("{PREFIX}fast_sincos"), Returns::Same),
            name if is_fast => return Some(Self::named(call, arguments, fast::name(name, target))),
            "sin" => (SINCOS.into(), Returns::Field(0)),
            "cos" => (SINCOS.into(), Returns::Field(1)),
            "fptosi" if call.scalar() == WIDE => (TO_I128.into(), Returns::Same),
            "fptoui" if call.scalar() == WIDE => (TO_U128.into(), Returns::Same),
            name if gpuc_math_table::has(name, Mark::Intrinsic) => (name.into(), Returns::Same),
            name if TO_LONG.contains(&name) => (name.into(), Returns::Long),
            name if RUNTIME.contains(&name) => (format!("{PREFIX}{name}"), Returns::Same),
            _ => return None,
        };
        Self::new(call, arguments, &stem, returns)
    }

    fn of_instruction(old: Value<'c>, target: &Target) -> Option<Self> {
        if let Some(callee) = half::for_instruction(old, target) {
            return Some(Self::named(old, old.operands(), callee));
        }
        let from_wide = |opcode| old.has_opcode(opcode) && old.operands()[0].scalar() == WIDE;
        let to_wide = |opcode| old.has_opcode(opcode) && old.scalar() == WIDE;
        let stem = match () {
            // The back ends compute it from a rounded quotient.
            _ if old.has_opcode(Opcode::FRem) => "fmod",
            _ if from_wide(Opcode::SiToFp) => FROM_I128,
            _ if from_wide(Opcode::UiToFp) => FROM_U128,
            _ if to_wide(Opcode::FpToSi) => TO_I128,
            _ if to_wide(Opcode::FpToUi) => TO_U128,
            _ => return None,
        };
        Self::new(old, old.operands(), stem, Returns::Same)
    }
}

/// `sin`, for `llvm.sin.v4f32`.
pub(super) fn intrinsic_stem(name: &str) -> Option<&str> {
    name.strip_prefix("llvm.")?.split('.').next()
}

/// Makes the replacements, and says whether there were any. Their callees are left undefined.
pub(super) fn apply(module: &Module, target: &Target) -> bool {
    let mut any = false;
    let mut replace = |replacement: Replacement| {
        // The optimiser may have specialised a copy that was linked earlier, and the program may
        // use the name for something of its own.
        let holder = module
            .function(&replacement.callee)
            .or(module.variable(&replacement.callee));
        if let Some(holder) = holder.filter(|holder| !holder.is_declaration()) {
            holder.rename(&format!("{}_", replacement.callee));
        }
        let Replacement {
            old,
            arguments,
            callee,
            returns,
        } = replacement;
        module.replace_with_calls(old, &arguments, &callee, returns);
        any = true;
    };
    for function in module.functions() {
        if let Some(stem) = intrinsic_stem(&function.name()) {
            function
                .calls()
                .into_iter()
                .filter_map(|call| Replacement::of_call(call, stem, target))
                .for_each(&mut replace);
        }
        function
            .instructions()
            .into_iter()
            .filter_map(|old| Replacement::of_instruction(old, target))
            .for_each(&mut replace);
    }
    any
}
