//! Warp operations, which the lanes of a member mask carry out together.

use super::{Decoded, Decoder};
use crate::lanes::{WARP_SIZE, first_lane, lanes_of};
use crate::op::Action;
use crate::syntax::Operand;
use crate::types::Type;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shuffle {
    Up,
    Down,
    Butterfly,
    Index,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    Add,
    Min,
    Max,
    And,
    Or,
    Xor,
}

/// Slots: a value and a predicate as results, then the member mask and up to three operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Collective {
    Sync,
    Shuffle(Shuffle),
    All,
    Any,
    Uniform,
    Ballot,
    MatchAny(Type),
    MatchAll(Type),
    Reduce(Fold, Type),
    Elect,
}

/// Each lane's operands.
pub type Operands = [[u64; WARP_SIZE]; 3];

pub fn decode(d: &mut Decoder) -> Decoded {
    d.required(&["sync"])?;
    let (kind, ty, operand_count) = match d.opcode {
        "bar" => (Collective::Sync, Type::U32, 0),
        "elect" => (Collective::Elect, Type::U32, 0),
        "shfl" => {
            let modes = [
                ("up", Shuffle::Up),
                ("down", Shuffle::Down),
                ("bfly", Shuffle::Butterfly),
                ("idx", Shuffle::Index),
            ];
            (
                Collective::Shuffle(d.choice(&modes).ok_or("it names no mode")?),
                d.ty()?,
                3,
            )
        }
        "vote" => {
            let modes = [
                ("all", Collective::All),
                ("any", Collective::Any),
                ("uni", Collective::Uniform),
                ("ballot", Collective::Ballot),
            ];
            d.ty()?;
            (d.choice(&modes).ok_or("it names no mode")?, Type::PRED, 1)
        }
        "match" => {
            let (mode, ty) = (d.required(&["any", "all"])?, d.ty()?);
            (
                if mode == "any" {
                    Collective::MatchAny(ty)
                } else {
                    Collective::MatchAll(ty)
                },
                ty,
                1,
            )
        }
        _ => {
            let folds = [
                ("add", Fold::Add),
                ("min", Fold::Min),
                ("max", Fold::Max),
                ("and", Fold::And),
                ("or", Fold::Or),
                ("xor", Fold::Xor),
            ];
            let ty = Some(d.ty()?)
                .filter(|ty| ty.format().is_none())
                .ok_or("it needs an integer type")?;
            (
                Collective::Reduce(d.choice(&folds).ok_or("it names no operation")?, ty),
                ty,
                1,
            )
        }
    };
    let (output, operands, members) = match d.operands {
        [members] if kind == Collective::Sync => (&Operand::Name("_", 0), &[][..], members),
        [output, operands @ .., members] if operands.len() == operand_count => {
            (output, operands, members)
        }
        _ => return Err("it has the wrong number of operands".into()),
    };
    let outputs = d.both_outputs(output)?;
    let mut inputs = vec![d.input(members, Type::U32)?];
    for operand in operands {
        inputs.push(d.input(operand, ty)?);
    }
    d.push(Action::Collective(kind), &outputs, &inputs);
    Ok(())
}

impl Collective {
    /// The value and predicate that each lane of `members` gets. Reading any other lane is
    /// undefined, and gives `garbage`.
    pub fn apply(
        self,
        members: u32,
        [a, b, c]: &Operands,
        garbage: u64,
    ) -> [(u32, bool); WARP_SIZE] {
        let select = |test: &dyn Fn(u64) -> bool| {
            lanes_of(members).fold(0, |set, lane| set | u32::from(test(a[lane])) << lane)
        };
        let ballot = || select(&|predicate| predicate & 1 != 0);
        let matching = |ty: Type, lane: usize| select(&|value| (value ^ a[lane]) & ty.mask() == 0);
        let mut results = [(0, false); WARP_SIZE];
        match self {
            Self::Sync => {}
            Self::All => results.fill(((ballot() == members).into(), false)),
            Self::Any => results.fill(((ballot() != 0).into(), false)),
            Self::Uniform => results.fill(([0, members].contains(&ballot()).into(), false)),
            Self::Ballot => results.fill((ballot(), false)),
            Self::MatchAll(ty) if matching(ty, first_lane(members)) == members => {
                results.fill((members, true))
            }
            Self::MatchAll(_) => {}
            Self::MatchAny(ty) => {
                let mut left = members;
                while left != 0 {
                    let same = matching(ty, first_lane(left));
                    lanes_of(same).for_each(|lane| results[lane].0 = same);
                    left &= !same;
                }
            }
            Self::Reduce(fold, ty) => {
                let total = lanes_of(members)
                    .map(|lane| ty.value(a[lane]))
                    .reduce(|x, y| fold.apply(x, y));
                results.fill((total.unwrap_or(0) as u32, false));
            }
            Self::Elect => {
                results.fill((members.trailing_zeros(), false));
                results[first_lane(members)].1 = true;
            }
            Self::Shuffle(mode) => {
                for lane in lanes_of(members) {
                    let source = mode.source(lane as i32, b[lane] as i32 & 31, c[lane] as i32);
                    let read = source.unwrap_or(lane);
                    results[lane] = (
                        if members >> read & 1 != 0 {
                            a[read]
                        } else {
                            garbage
                        } as u32,
                        source.is_some(),
                    );
                }
            }
        }
        results
    }
}

impl Fold {
    fn apply(self, x: i128, y: i128) -> i128 {
        match self {
            Self::Add => x + y,
            Self::Min => x.min(y),
            Self::Max => x.max(y),
            Self::And => x & y,
            Self::Or => x | y,
            Self::Xor => x ^ y,
        }
    }
}

impl Shuffle {
    /// The lane that `lane` reads, unless it is beyond the clamp that `control` gives.
    fn source(self, lane: i32, operand: i32, control: i32) -> Option<usize> {
        let segment = control >> 8 & 31;
        let bound = lane & segment | control & 31 & !segment;
        let source = match self {
            Self::Up => lane - operand,
            Self::Down => lane + operand,
            Self::Butterfly => lane ^ operand,
            Self::Index => lane & segment | operand & !segment,
        };
        if self == Self::Up {
            source >= bound
        } else {
            source <= bound
        }
        .then_some(source as usize)
    }
}
