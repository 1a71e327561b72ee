//! The instructions on two halves or two singles at once, and those that mix the two formats.

use super::meaning::{Kind, Table};
use crate::operand::Type::{Halves, Singles, U32};
use crate::operand::{HIGH_HALF, LOW_HALF};

const EACH_HALF: [&str; 22] = [
    "v_mad_i16",
    "v_mad_u16",
    "v_mul_lo_u16",
    "v_add_i16",
    "v_add_u16",
    "v_sub_i16",
    "v_sub_u16",
    "v_lshlrev_b16",
    "v_lshrrev_b16",
    "v_ashrrev_i16",
    "v_max_i16",
    "v_max_u16",
    "v_min_i16",
    "v_min_u16",
    "v_fma_f16",
    "v_add_f16",
    "v_mul_f16",
    "v_min_f16",
    "v_max_f16",
    "v_fma_f32",
    "v_mul_f32",
    "v_add_f32",
];

pub fn add(t: &mut Table) {
    for name in EACH_HALF {
        let inputs = t.get(name).expect("the plain form is listed").inputs.len();
        let ty = match &name[name.len() - 3..] {
            "f16" => Halves,
            "f32" => Singles,
            _ => U32,
        };
        t.add(
            &name.replacen("v_", "v_pk_", 1),
            &[ty],
            &[ty; 3][..inputs],
            Kind::Packed(name),
        );
    }
    t.add(
        "v_pk_fmac_f16",
        &[Halves],
        &[Halves; 3],
        Kind::Packed("v_fma_f16"),
    )
    .accumulating();
    t.add("v_pk_mov_b32", &[Singles], &[Singles; 2], Kind::PackedMove);
    t.add("v_fma_mix_f32", &[U32], &[U32; 3], Kind::Mixed(None));
    t.add(
        "v_fma_mixlo_f16",
        &[U32],
        &[U32; 3],
        Kind::Mixed(Some(LOW_HALF)),
    );
    t.add(
        "v_fma_mixhi_f16",
        &[U32],
        &[U32; 3],
        Kind::Mixed(Some(HIGH_HALF)),
    );
}
