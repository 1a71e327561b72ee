//! The names that PTX defines, whether or not the simulator has them.

/// How the names of the special registers start, after the `%`.
const SPECIAL_REGISTERS: &str = "aggr_smem_size clock cluster ctaid current_graph_exec \
    dynamic_smem_size envreg globaltimer gridid is_explicit_cluster laneid lanemask_ nclusterid \
    nctaid nsmid ntid nwarpid pm reserved_smem_offset smid tid total_smem_size warpid";

/// What cannot be the name of a variable or a function.
pub fn is_keyword(name: &str) -> bool {
    ["$", "_", "A7", "WARP_SZ", "function_name", "inlined_at"].contains(&name)
}

/// What an operand may name with no declaration.
pub fn is_predefined(name: &str) -> bool {
    let is_special = |name: &str| {
        SPECIAL_REGISTERS
            .split_ascii_whitespace()
            .any(|it| name.starts_with(it))
    };
    matches!(name, "_" | "WARP_SZ") || name.strip_prefix('%').is_some_and(is_special)
}
