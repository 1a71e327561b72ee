//! What to say of an instruction that the simulator does not have.

const FAMILIES: &[(&[&str], &str)] = &[
    (
        &[
            "mma",
            "wmma",
            "wgmma",
            "tcgen05",
            "ldmatrix",
            "stmatrix",
            "movmatrix",
        ],
        "the tensor cores' instructions",
    ),
    (&["cp"], "asynchronous copies"),
    (&["mbarrier"], "barriers in memory"),
    (&["mapa", "getctarank", "clusterlaunchcontrol"], "clusters"),
    (
        &["tex", "tld4", "txq", "suld", "sust", "sured", "suq"],
        "textures and surfaces",
    ),
];

pub fn explain(opcode: &str) -> String {
    let family = FAMILIES
        .iter()
        .find(|(opcodes, _)| opcodes.contains(&opcode));
    format!(
        "the simulator lacks {}; run this code on a GPU, or give it another path",
        family.map_or("this instruction", |(_, name)| name)
    )
}
