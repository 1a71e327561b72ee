//! What a pointer points to.

use gpuc_runtime::handles::Handle;
use gpuc_runtime::memory::{self, Allocation, Kind};
use gpuc_runtime::{Error, Result};

use crate::abi::{In, Out, Void, calls, lacks};
use crate::constants::*;
use crate::contexts::primaries;
use crate::registry;
use crate::structs::{LongerPointerAttributes, PointerAttributes};

pub fn holder(address: u64) -> Result<Option<Allocation>> {
    primaries().map(|_| memory::find(address))
}

fn attributes(address: u64) -> Result<PointerAttributes> {
    let holder = holder(address)?;
    let kind = holder.as_ref().map(|it| it.kind);
    Ok(PointerAttributes {
        _type: match kind {
            None => MEMORY_UNREGISTERED,
            Some(Kind::Managed) => MEMORY_MANAGED,
            Some(Kind::Pinned | Kind::Registered) => MEMORY_HOST,
            Some(_) => MEMORY_DEVICE,
        },
        device: holder.map_or(NO_DEVICE, |it| it.owner.device as i32),
        devicePointer: kind.map_or(0, |_| address),
        hostPointer: if kind.is_none_or(Kind::is_on_host) {
            address
        } else {
            0
        },
    })
}

/// Gives a zero for memory that we do not know.
pub fn write_attribute(into: Out<Void>, attribute: i32, address: u64) -> Result {
    let (holder, all) = (holder(address)?, attributes(address)?);
    let of = |read: fn(&Allocation) -> u64| into.cast().set(holder.as_ref().map_or(0, read));
    match attribute {
        POINTER_CONTEXT => of(|it| it.owner.context.0 as u64),
        POINTER_MEMORY_TYPE => into.cast().set(all._type.min(MEMORY_DEVICE)),
        POINTER_ON_DEVICE => into.cast().set(all.devicePointer),
        POINTER_ON_HOST => into.cast().set(all.hostPointer),
        POINTER_BUFFER_ID => of(|it| it.id),
        POINTER_IS_MANAGED => into.cast().set(u32::from(all._type == MEMORY_MANAGED)),
        POINTER_DEVICE => into.cast().set(all.device),
        POINTER_RANGE_START => of(|it| it.start),
        POINTER_RANGE_BYTES => of(|it| it.bytes),
        POINTER_POOL => of(|it| match it.kind {
            Kind::Pooled(pool) => pool.0 as u64,
            _ => Handle::NULL.0 as u64,
        }),
        _ => lacks(format_args!("attribute {attribute} of pointers")),
    }
}

calls! {
    fn cudaPointerGetAttributes__12(into: Out<PointerAttributes>, address: u64) {
        into.set(attributes(address)?)
    }
    fn cudaPointerGetAttributes__13(into: Out<LongerPointerAttributes>, address: u64) {
        into.set(LongerPointerAttributes { _first: attributes(address)?, reserved: [0; _] })
    }
    fn cuPointerGetAttribute(into: Out<Void>, attribute: i32, address: u64) {
        let kind = holder(address)?.ok_or(Error::InvalidValue)?.kind;
        Error::InvalidValue.unless(attribute != POINTER_ON_HOST || kind.is_on_host())?;
        write_attribute(into, attribute, address)
    }
    fn cuPointerGetAttributes(count: u32, which: In<i32>, places: In<Out<Void>>, address: u64) {
        (0..count as usize).try_for_each(|at| write_attribute(places.nth(at)?, which.nth(at)?, address))
    }
    fn cuMemGetAddressRange_v2 | hipMemGetAddressRange(start: Out<u64>, bytes: Out<u64>, address: u64) {
        let holder = holder(address)?.ok_or(Error::NotFound)?;
        start.offer(holder.start);
        bytes.offer(holder.bytes);
        Ok(())
    }
    fn cudaGetSymbolAddress | hipGetSymbolAddress(address: Out<u64>, symbol: usize) {
        address.set(registry::variable(symbol)?.0)
    }
    fn cudaGetSymbolSize | hipGetSymbolSize(bytes: Out<u64>, symbol: usize) {
        bytes.set(registry::variable(symbol)?.1)
    }
}
