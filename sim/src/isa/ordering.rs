//! Fences, and the modifiers that give an access its ordering and scope.

use std::sync::atomic::{self, Ordering};

use super::{Decoded, Decoder};
use crate::memory::{Order, Scope};

const SCOPES: [(&str, Scope); 4] = [
    ("cta", Scope::Block),
    ("cluster", Scope::Block),
    ("gpu", Scope::Device),
    ("sys", Scope::System),
];
const MEMBAR_LEVELS: [(&str, Scope); 3] = [
    ("cta", Scope::Block),
    ("gl", Scope::Device),
    ("sys", Scope::System),
];

fn order(semantics: Option<&str>, scope: Option<Scope>) -> Order {
    Order {
        scope,
        acquires: matches!(semantics, Some("acquire" | "acq_rel" | "sc")),
        releases: matches!(semantics, Some("release" | "acq_rel" | "sc")),
        is_reduction: false,
        is_indivisible: false,
    }
}

/// For `ld` and `st`. A volatile access is a relaxed one at system scope.
pub fn of_transfer(d: &mut Decoder) -> Order {
    let semantics = d.one_of(&["volatile", "relaxed", "acquire", "release"]);
    let scope = d.choice(&SCOPES).unwrap_or(Scope::System);
    order(semantics, semantics.map(|_| scope))
}

/// For `atom` and `red`, which are relaxed and have the device's scope unless they say otherwise.
pub fn of_update(d: &mut Decoder) -> Order {
    let semantics = d.one_of(&["relaxed", "acquire", "release", "acq_rel"]);
    Order {
        is_reduction: d.opcode == "red",
        ..order(semantics, d.choice(&SCOPES).or(Some(Scope::Device)))
    }
}

pub fn fence(d: &mut Decoder) -> Decoded {
    let (semantics, scope) = if d.opcode == "membar" {
        (Some("sc"), d.choice(&MEMBAR_LEVELS))
    } else {
        let semantics = d.one_of(&["sc", "acq_rel", "acquire", "release"]);
        (semantics.or(Some("acq_rel")), d.choice(&SCOPES))
    };
    let order = order(semantics, Some(scope.ok_or("it needs a scope")?));
    let is_sequential = semantics == Some("sc");
    let for_host = if is_sequential && scope == Some(Scope::System) {
        Ordering::SeqCst
    } else {
        Ordering::AcqRel
    };
    d.compute(&[], &[], move |lanes, _| {
        if let Some(weak) = &mut lanes.chip.weak {
            weak.fence(lanes.seat, lanes.mask, order, is_sequential);
        }
        atomic::fence(for_host);
        lanes.wait_for_memory();
        Ok(())
    });
    d.exactly::<0>().map(drop)
}
