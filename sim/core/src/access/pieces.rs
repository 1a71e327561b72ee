//! A wave's access that is misaligned, or covers several words of its stack. It is made in pieces.

use crate::error::Checked;
use crate::memory::{Access, Space, WORD};

/// Calls `visit` with the access for each piece, its address, the index of its element, and its place
/// there in bits.
pub fn each(
    access: &Access,
    address: u64,
    mut visit: impl FnMut(&Access, u64, usize, u64) -> Checked,
) -> Checked {
    let most = if access.space.resolve(address).0 == Space::Local {
        WORD
    } else {
        0
    };
    let bytes = 1 << (address | access.element_bytes | most).trailing_zeros();
    let piece = Access {
        bytes,
        element_bytes: bytes,
        ..*access
    };
    (0..access.bytes)
        .step_by(bytes as usize)
        .try_for_each(|at| {
            let (index, byte) = (at / access.element_bytes, at % access.element_bytes);
            visit(&piece, address.wrapping_add(at), index as usize, 8 * byte)
        })
}
