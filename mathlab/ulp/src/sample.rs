//! Measures a function on seeded inputs.

use crate::error::{Worst, measure};
use crate::functions::Function;
use crate::inputs::Inputs;

/// Every special value, or every pair of them.
pub fn special(function: &Function) -> Worst {
    let values = Inputs::new(0, function.is_single()).special();
    let seconds = if function.takes_order() {
        &[-3.0, -2.0, -1.0, 0.0, 1.0, 2.0, 3.0, 200.0]
    } else if function.is_binary {
        &values[..]
    } else {
        &[0.0]
    };
    let pairs = values
        .iter()
        .flat_map(|&x| seconds.iter().map(move |&y| (x, y)));
    pairs
        .map(|(x, y)| measure(function, x, y))
        .fold(Worst::default(), Worst::merge)
}

pub fn random(function: &Function, seed: u64, count: u64) -> Worst {
    let mut inputs = Inputs::new(seed, function.is_single());
    let one = |_| {
        let (x, y) = inputs.next(function.family);
        measure(function, x, y)
    };
    (0..count).map(one).fold(Worst::default(), Worst::merge)
}
