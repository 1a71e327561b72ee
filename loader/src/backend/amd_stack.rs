//! The stack that an AMD kernel gets, on a GPU and in the simulator.

use anyhow::{Result, ensure};
use gpuc_sim::StackNeed;

use super::STACK_ALLOWANCE;

/// A wave's scratch memory cannot hold much more for each of 64 lanes.
const MOST: u64 = 127 << 10;
/// Before version 7, HIP cuts a dynamic stack to this without a word.
const MOST_BEFORE_HIP_7: u64 = 16 << 10;

/// Only a kernel with recursion or indirect calls has a dynamic stack, which `given` can size. HIP
/// gives that the larger of its limit and the kernel's fixed size, so the limit must be the whole.
pub fn size(need: StackNeed, given: Option<u64>) -> Result<u64> {
    if !need.unbounded {
        return Ok(need.bytes);
    }
    // The fixed size covers one round of a recursion, so a program with large frames gets two more.
    let allowance = STACK_ALLOWANCE.max(2 * need.bytes);
    let bytes = given.unwrap_or(MOST.min(need.bytes + allowance));
    ensure!(
        bytes <= MOST,
        "a thread of an AMD GPU can have at most {}K of stack; lower --stack",
        MOST >> 10
    );
    Ok(bytes.max(need.bytes))
}

/// The limit to set under a major version of HIP, or zero if the kernel needs none.
pub fn limit(need: StackNeed, given: Option<u64>, version: i32) -> Result<u64> {
    let wanted = size(need, given)? * u64::from(need.unbounded);
    if version >= 7 || wanted <= MOST_BEFORE_HIP_7 {
        return Ok(wanted);
    }
    // The code checks its stack, so the default can shrink.
    let bytes = given.unwrap_or(0).max(need.bytes);
    let advice = match need.bytes <= MOST_BEFORE_HIP_7 {
        true => "lower --stack",
        false => "make its frames smaller",
    };
    ensure!(
        bytes <= MOST_BEFORE_HIP_7,
        "a kernel with recursion or indirect calls is to have {bytes} bytes of stack, which HIP {version} \
         would cut to 16K; {advice}, or use HIP 7"
    );
    Ok(MOST_BEFORE_HIP_7)
}
