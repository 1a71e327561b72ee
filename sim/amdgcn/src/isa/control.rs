//! Branches, waits, the hardware's registers, and moves between lanes or by an index.

use super::meaning::{Condition, Control, Kind, Lane, Table};
use crate::operand::Type::{self, U16, U32, U64};
use crate::operand::{EXEC, SCC, VCC};

pub fn add(t: &mut Table) {
    let mut add = |names: &str, outputs: &[Type], inputs: &[Type], what| {
        t.add(names, outputs, inputs, Kind::Control(what));
    };
    // These tell the chip how to schedule or cache, or wait for stores, which here are done at once.
    let advice = "s_nop s_clause s_delay_alu s_waitcnt_depctr s_set_inst_prefetch_distance s_setprio \
                  s_incperflevel s_decperflevel";
    add(advice, &[], &[U32], Control::Nothing);
    let plain = "s_icache_inv s_wakeup s_dcache_inv s_dcache_wb s_dcache_inv_vol s_dcache_wb_vol s_gl1_inv \
                 v_nop v_pipeflush ds_nop";
    add(plain, &[], &[], Control::Nothing);
    add(
        "s_waitcnt_vscnt s_waitcnt_expcnt",
        &[],
        &[U32; 2],
        Control::Nothing,
    );
    add("s_waitcnt", &[], &[U32], Control::Wait);
    add("s_waitcnt_vmcnt", &[], &[U32; 2], Control::WaitForVector);
    add("s_waitcnt_lgkmcnt", &[], &[U32; 2], Control::WaitForScalar);
    add("s_endpgm", &[], &[], Control::End);
    add("s_barrier", &[], &[], Control::Barrier);
    add("s_sleep", &[], &[U32], Control::Sleep);
    add("s_trap", &[], &[U32], Control::Trap);
    add("s_branch", &[], &[U32], Control::Branch(None));
    let conditions = [
        (SCC, "scc0", "scc1"),
        (VCC, "vccz", "vccnz"),
        (EXEC, "execz", "execnz"),
    ];
    for (register, if_zero, if_set) in conditions {
        for (name, is_zero) in [(if_zero, true), (if_set, false)] {
            let branch = Control::Branch(Some(Condition { register, is_zero }));
            add(&format!("s_cbranch_{name}"), &[], &[U32], branch);
        }
    }
    add("s_getpc_b64", &[U64], &[], Control::GetPc);
    add("s_setpc_b64", &[], &[U64], Control::SetPc);
    add("s_swappc_b64", &[U64], &[U64], Control::SwapPc);
    add("s_call_b64", &[U64], &[U32], Control::Call);
    add("s_getreg_b32", &[U32], &[U32], Control::GetRegister);
    add(
        "s_setreg_b32 s_setreg_imm32_b32",
        &[],
        &[U32; 2],
        Control::SetRegister,
    );
    add("s_round_mode", &[], &[U32], Control::SetMode(0));
    add("s_denorm_mode", &[], &[U32], Control::SetMode(4));
    add("s_sendmsg", &[], &[U32], Control::Message);
    add("s_memtime", &[U64], &[], Control::Cycles);
    add("s_memrealtime", &[U64], &[], Control::RealTime);
    add("s_set_gpr_idx_on", &[], &[U32; 2], Control::IndexOn);
    add("s_set_gpr_idx_off", &[], &[], Control::IndexOff);
    for (ty, size) in [(U32, "b32"), (U64, "b64")] {
        add(
            &format!("s_sendmsg_rtn_{size}"),
            &[ty],
            &[U32],
            Control::Ask,
        );
        add(
            &format!("s_movrels_{size}"),
            &[ty],
            &[ty],
            Control::ReadRelative,
        );
        add(
            &format!("s_movreld_{size}"),
            &[ty],
            &[ty],
            Control::WriteRelative,
        );
    }

    let mut add =
        |names, inputs, what| _ = t.add(names, &[U32], &[U32; 3][..inputs], Kind::Lane(what));
    add("v_readfirstlane_b32", 1, Lane::ReadFirst);
    add("v_readlane_b32", 2, Lane::Read);
    add("v_writelane_b32", 2, Lane::Write);
    add("v_swap_b32", 1, Lane::Swap);
    add("v_permlane16_b32", 3, Lane::PermuteRow { crosses: false });
    add("v_permlanex16_b32", 3, Lane::PermuteRow { crosses: true });
    add("v_permlane64_b32", 1, Lane::SwapHalves);
    add("ds_swizzle_b32", 1, Lane::Swizzle);
    add("ds_permute_b32", 2, Lane::Push);
    add("ds_bpermute_b32", 2, Lane::Pull);
    add(
        "v_movrels_b32",
        1,
        Lane::Relative {
            reads: true,
            writes: false,
        },
    );
    add(
        "v_movreld_b32",
        1,
        Lane::Relative {
            reads: false,
            writes: true,
        },
    );
    add(
        "v_movrelsd_b32",
        1,
        Lane::Relative {
            reads: true,
            writes: true,
        },
    );
    t.add("v_swap_b16", &[U16], &[U16], Kind::Lane(Lane::Swap));
}
