//! The vector comparisons. A relation is the set of the outcomes for which it holds.

use gpuc_softfloat::Format;

use super::float::class;
use super::meaning::Table;
use super::value::{Body, Half, HalfBits};

/// A relation's index has a bit for each outcome: less, equal, greater and unordered.
const OF_INTEGERS: [&str; 8] = ["f", "lt", "eq", "le", "gt", "ne", "ge", "t"];
const OF_FLOATS: [&str; 16] = [
    "f", "lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq", "nlt",
    "t tru",
];

#[inline(always)]
fn holds<T: PartialOrd>(relation: usize, a: T, b: T) -> bool {
    let (less, equal, greater) = (a < b, a == b, a > b);
    let has = |outcome: usize| relation >> outcome & 1 != 0;
    less & has(0) | equal & has(1) | greater & has(2) | !(less | equal | greater) & has(3)
}

impl Table {
    fn comparison<P>(&mut self, relations: &str, ty: &str, body: impl Body<P>) {
        for relation in relations.split(' ') {
            for (stem, sets_exec) in [("cmp", false), ("cmpx", true)] {
                self.hot(&format!("v_{stem}_{relation}_{ty}"), body)
                    .vector_mut()
                    .sets_exec = sets_exec;
            }
        }
    }
}

pub fn add(t: &mut Table) {
    macro_rules! of {
        ($relations:ident: $($ty:ident)*) => {
            for (index, relation) in $relations.into_iter().enumerate() {
                $(t.comparison(relation, stringify!($ty), move |a: $ty, b: $ty| holds(index, a, b));)*
            }
        };
    }
    of!(OF_INTEGERS: u16 i16 u32 i32 u64 i64);
    of!(OF_FLOATS: f32 f64);
    for (index, relation) in OF_FLOATS.into_iter().enumerate() {
        t.comparison(relation, "f16", move |a: Half, b: Half| {
            holds(index, a.0, b.0)
        });
    }
    t.comparison("class", "f16", |a: HalfBits, set: u16| {
        set >> class(Format::HALF, a.0.into()) & 1 != 0
    });
    t.comparison("class", "f32", |a: f32, set: u32| {
        set >> class(Format::SINGLE, a.to_bits().into()) & 1 != 0
    });
    t.comparison("class", "f64", |a: f64, set: u32| {
        set >> class(Format::DOUBLE, a.to_bits()) & 1 != 0
    });
}
