//! The families of which the simulator has no instruction.

use super::opcode::{Opcode, lacking};

const TENSORS: &str = "the tensor cores' instructions";

pub const OPCODES: &[Opcode] = &[
    lacking("mma wmma").part_of(TENSORS),
    lacking("ldmatrix").part_of(TENSORS).since(75, 65),
    lacking("movmatrix").part_of(TENSORS).since(75, 78),
    lacking("stmatrix").part_of(TENSORS).since(90, 78),
    lacking("wgmma").part_of(TENSORS).since(90, 80),
    lacking("tcgen05").part_of(TENSORS).since(100, 86),
    lacking("cp").part_of("asynchronous copies").since(80, 70),
    lacking("mbarrier")
        .part_of("barriers in memory")
        .since(80, 70),
    lacking("mapa getctarank").part_of("clusters").since(90, 78),
    lacking("clusterlaunchcontrol")
        .part_of("clusters")
        .since(100, 86),
    lacking("tex tld4 txq suld sust sured suq").part_of("textures and surfaces"),
    lacking("istypep multimem tensormap"),
];
