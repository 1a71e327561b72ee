//! What each instruction means. Decoding picks a closure that has the modifiers built in.

mod address;
mod atomic;
mod bits;
mod collective;
mod compare;
mod control;
mod convert;
mod decoder;
mod float;
mod hints;
mod integer;
mod lacking;
mod load;
mod moves;
mod ordering;
mod special;
mod stack;
mod store;
mod transfer;

pub use collective::{Collective, Operands};
pub use control::{Barrier, Reduction};
use decoder::{Decoded, Decoder};
pub use stack::spill_param;

use crate::StopKind;
use crate::lower::Builder;
use crate::op::Action;
use crate::syntax::Instruction;

/// Appends an instruction's ops. One that cannot be decoded becomes an op that stops the run.
pub fn decode(builder: &mut Builder, instruction: &Instruction) {
    let start = builder.ops.len();
    let mut decoder = Decoder::new(builder, instruction);
    if let Err(reason) = decoder
        .begin()
        .and_then(|()| dispatch(&mut decoder))
        .and_then(|()| decoder.end())
    {
        decoder.builder.ops.truncate(start);
        let message = format!("cannot simulate `{}`: {reason}", instruction.name);
        decoder.push(
            Action::Stop(StopKind::Unsupported, message.into()),
            &[],
            &[],
        );
    }
    if ["selp.", "and.pred", "or.pred"]
        .iter()
        .any(|name| instruction.name.starts_with(name))
    {
        builder.speculation.choices.push(builder.ops.len() - 1);
    }
    // Hints are comments to a GPU.
    if let Some(last) = builder.ops[start..].last_mut() {
        last.counted = !instruction.name.starts_with("sim.");
    }
}

fn dispatch(d: &mut Decoder) -> Decoded {
    let is_for_warp = d.opcode == "bar" && d.flag("warp");
    match d.opcode {
        "add" | "sub" | "mul" | "mad" | "div" | "min" | "max" | "abs" | "neg"
            if !d.has_float_type() =>
        {
            integer::arithmetic(d)
        }
        "rem" | "sad" | "mul24" | "mad24" => integer::arithmetic(d),
        "addc" | "subc" | "madc" => integer::with_carry(d),
        "dp4a" | "dp2a" => integer::dot_product(d),
        "vabsdiff2" | "vabsdiff4" => integer::packed_distance(d),
        "add" | "sub" | "mul" | "mad" | "fma" | "div" | "rcp" | "sqrt" if !d.is_approximate() => {
            float::rounded(d)
        }
        "div" | "rcp" | "sqrt" | "rsqrt" | "sin" | "cos" | "lg2" | "ex2" | "tanh" => {
            float::approximate(d)
        }
        "min" | "max" => float::extremum(d),
        "abs" | "neg" | "copysign" => float::sign(d),
        "testp" => float::classify(d),
        "and" | "or" | "xor" | "not" | "cnot" | "shl" | "shr" | "popc" | "clz" | "brev" | "bfe"
        | "bfi" | "lop3" => bits::plain(d),
        "bfind" => bits::find(d),
        "fns" => bits::find_nth(d),
        "shf" | "bmsk" | "szext" => bits::clamped(d),
        "prmt" => bits::permute(d),
        "setp" | "set" => compare::set(d),
        "selp" | "slct" => compare::select(d),
        "cvt" => convert::convert(d),
        "mov" => moves::mov(d),
        "cvta" => address::convert(d),
        "isspacep" => address::is_space(d),
        "ld" | "ldu" => load::decode(d),
        "st" => store::decode(d),
        "prefetch" | "prefetchu" => hints::prefetch(d),
        "atom" | "red" => atomic::read_modify_write(d),
        "fence" | "membar" => ordering::fence(d),
        "alloca" | "stacksave" | "stackrestore" => stack::dynamic(d),
        "bra" | "brx" => control::branch(d),
        "call" => control::call(d),
        "ret" | "exit" | "trap" | "brkpt" | "nanosleep" | "activemask" => control::simple(d),
        "bar" if is_for_warp => collective::decode(d),
        "bar" | "barrier" => control::barrier(d),
        "shfl" | "vote" | "match" | "redux" | "elect" => collective::decode(d),
        "sim" => hints::for_simulator(d),
        opcode => Err(lacking::explain(opcode)),
    }
}
