//! Advice about memory: prefetches, and the comments that tell the simulator what may be touched.

use super::{Decoded, Decoder};
use crate::error::Fault;
use crate::lanes::lanes_of;
use crate::types::Type;

/// There are no caches to fill, and a prefetch never faults.
pub fn prefetch(d: &mut Decoder) -> Decoded {
    d.space();
    d.required(&["L1", "L2", "L2::evict_last", "L2::evict_normal"])?;
    d.compute(&[], &[], |_, _| Ok(()));
    Ok(())
}

pub fn for_simulator(d: &mut Decoder) -> Decoded {
    let forbidden = match d.required(&["forbid", "allow", "overread"])? {
        "overread" => {
            d.builder.overread = true;
            return d.exactly::<0>().map(drop);
        }
        hint => hint == "forbid",
    };
    let inputs = d.inputs(d.exactly()?, [Type::U64; 2])?;
    d.compute(&[], &inputs, move |lanes, slots| {
        for lane in lanes_of(lanes.mask) {
            let (address, bytes) = (lanes.get(slots[0], lane), lanes.get(slots[1], lane));
            if bytes != 0 && !lanes.chip.memory.set_forbidden(address, bytes, forbidden) {
                let rule = "only a range within one variable or allocation of device memory can be forbidden or allowed";
                return Err(Fault::new(lane, format!("invalid hint for {bytes} bytes at {address:#x}: {rule}")));
            }
        }
        Ok(())
    });
    Ok(())
}
