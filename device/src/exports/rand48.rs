//! The `drand48` family. Each thread has a generator of its own.

use crate::random::Congruential;
use crate::thread_state;

#[inline]
fn generator<'a>() -> &'a mut Congruential {
    // SAFETY: the entry is this thread's own, and no caller keeps the reference.
    unsafe { &mut *thread_state::rand48() }
}

#[inline]
fn step(value: &mut [u16; 3]) -> u64 {
    generator().step(value)
}

#[inline]
fn step_own() -> u64 {
    let own = generator();
    own.step(&mut own.value)
}

#[inline]
fn fraction(bits: u64) -> f64 {
    bits as f64 / (1u64 << 48) as f64
}

#[inline]
fn natural(bits: u64) -> i64 {
    (bits >> 17) as i64
}

#[inline]
fn signed(bits: u64) -> i64 {
    ((bits >> 16) as i32).into()
}

#[inline]
fn seed(value: [u16; 3]) {
    generator().set(value, Congruential::MULTIPLIER, Congruential::ADDEND);
}

/// `value` may be what an earlier call has returned.
#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn seed48(value: *const [u16; 3]) -> *mut [u16; 3] {
    let replaced = generator().value;
    // SAFETY: POSIX's contract.
    seed(unsafe { value.read() });
    let own = generator();
    own.replaced = replaced;
    &raw mut own.replaced
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn lcong48(parameters: &[u16; 7]) {
    let [x0, x1, x2, a0, a1, a2, addend] = *parameters;
    generator().set([x0, x1, x2], [a0, a1, a2], addend);
}

export! {
    srand48(value: i64) = seed([0x330e, value as u16, (value >> 16) as u16]);
    drand48() -> f64 = fraction(step_own());
    lrand48() -> i64 = natural(step_own());
    mrand48() -> i64 = signed(step_own());
    erand48(value: &mut [u16; 3]) -> f64 = fraction(step(value));
    nrand48(value: &mut [u16; 3]) -> i64 = natural(step(value));
    jrand48(value: &mut [u16; 3]) -> i64 = signed(step(value));
}
