//! Replacing an instruction by calls of a scalar function, one for each lane of its vectors.
//!
//! The library's functions take and return a 16-bit float as a `float`.

use super::{Builder, Context, Module, Type, Value};
use crate::api::*;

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
    /// It declares `callee` if no function has that name.
    pub fn replace_with_calls(
        &self,
        old: Value<'c>,
        arguments: &[Value<'c>],
        callee: &str,
        returns: Returns,
    ) {
        let (builder, context) = (Builder::before(old), self.context);
        let lane = lane_type(context, old.ty());
        let result = match returns {
            Returns::Same => lane,
            Returns::Field(_) => context.structure(&[lane; 2], false),
            Returns::Long => context.integer(64),
        };
        let parameters = arguments.iter().map(|it| lane_type(context, it.ty()));
        let signature = result.function(&Vec::from_iter(parameters), false);
        let callee = self.find_or_declare(callee, signature);
        let call = |index| {
            let lane = |&argument| take_lane(&builder, context, argument, index);
            let arguments: Vec<_> = arguments.iter().map(lane).collect();
            let call = builder.call_as(signature, callee, &arguments);
            match returns {
                Returns::Field(field) => builder.extract(call, field),
                _ => call,
            }
        };
        let results = Vec::from_iter((0..arguments[0].ty().lanes().unwrap_or(1)).map(call));
        old.replace_uses(join_lanes(&builder, old.ty(), &results));
        old.erase_instruction();
    }
}

/// The callee's type for one lane of a vector, of a struct of vectors, or of a scalar.
fn lane_type<'c>(context: &'c Context, ty: Type<'c>) -> Type<'c> {
    if ty.is_struct() {
        let fields = (0..ty.member_count()).map(|index| lane_type(context, ty.member(index)));
        context.structure(&Vec::from_iter(fields), false)
    } else if ty.lane().is_16_bit_float() {
        context.float()
    } else {
        ty.lane()
    }
}

/// A scalar is the same in every lane.
fn take_lane<'c>(at: &Builder<'c>, context: &'c Context, of: Value<'c>, index: u32) -> Value<'c> {
    let lane = of.ty().lanes().map_or(of, |_| at.extract(of, index));
    at.cast(Opcode::FpExt, lane, lane_type(context, lane.ty()))
}

/// The inverse of [`lane_type`]. An integer is truncated or extended to fit.
fn join_lanes<'c>(builder: &Builder<'c>, ty: Type<'c>, lanes: &[Value<'c>]) -> Value<'c> {
    let poison = || Value::of(unsafe { LLVMGetPoison(ty.raw) });
    if ty.is_struct() {
        (0..ty.member_count() as u32).fold(poison(), |whole, index| {
            let fields: Vec<_> = lanes.iter().map(|&it| builder.extract(it, index)).collect();
            let field = join_lanes(builder, ty.member(index.into()), &fields);
            builder.insert(whole, index, field)
        })
    } else if ty.lanes().is_some() {
        (0..).zip(lanes).fold(poison(), |whole, (index, &lane)| {
            builder.insert(whole, index, join_lanes(builder, ty.lane(), &[lane]))
        })
    } else if ty.is_16_bit_float() {
        builder.cast(Opcode::FpTrunc, lanes[0], ty)
    } else {
        builder.resize(lanes[0], ty, true)
    }
}
