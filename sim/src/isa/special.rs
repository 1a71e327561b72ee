//! Special registers.

use std::time::{SystemTime, UNIX_EPOCH};

use super::{Decoded, Decoder};
use crate::lanes::{Lanes, WARP_SIZE, coordinates};
use crate::op::Slot;
use crate::run::multiprocessor_and_warp;

type Vector = fn(&Lanes, usize) -> [u32; 3];
type Scalar = fn(&mut Lanes, usize) -> u64;

/// Emits an op that reads a special register.
pub fn read(d: &mut Decoder, name: &str) -> Decoded<Slot> {
    let unknown =
        || format!("`{name}` is neither declared nor a special register that the simulator has");
    let (output, unused) = (d.builder.temporary(), d.builder.constant(0));
    if let Some((name, axis)) = name.split_once('.') {
        let axis = ["x", "y", "z"]
            .iter()
            .position(|&letter| letter == axis)
            .ok_or_else(unknown)?;
        let vector = vector(name).ok_or_else(unknown)?;
        d.assign_in_context(output, unused, move |lanes, lane, _| {
            vector(lanes, lane)[axis].into()
        });
    } else {
        let scalar = scalar(name).ok_or_else(unknown)?;
        d.assign_in_context(output, unused, move |lanes, lane, _| scalar(lanes, lane));
    }
    Ok(output)
}

fn vector(name: &str) -> Option<Vector> {
    Some(match name {
        "%tid" => |lanes, lane| match (
            lanes.seat.warp * WARP_SIZE as u32 + lane as u32,
            lanes.chip.grid.threads,
        ) {
            (index, [_, 1, 1]) => [index, 0, 0],
            (index, extents) => coordinates(index.into(), extents),
        },
        "%ntid" => |lanes, _| lanes.chip.grid.threads,
        // Without a cluster launch, each block is a cluster of its own.
        "%ctaid" | "%clusterid" => |lanes, _| match lanes.chip.grid.blocks {
            [_, 1, 1] => [lanes.seat.block as u32, 0, 0],
            extents => coordinates(lanes.seat.block, extents),
        },
        "%nctaid" | "%nclusterid" => |lanes, _| lanes.chip.grid.blocks,
        "%cluster_ctaid" => |_, _| [0; 3],
        "%cluster_nctaid" => |_, _| [1; 3],
        _ => return None,
    })
}

fn scalar(name: &str) -> Option<Scalar> {
    Some(match name {
        "WARP_SZ" => |_, _| WARP_SIZE as u64,
        "%laneid" => |_, lane| lane as u64,
        "%lanemask_eq" => |_, lane| 1 << lane,
        "%lanemask_lt" => |_, lane| (1 << lane) - 1,
        "%lanemask_le" => |_, lane| (2 << lane) - 1,
        "%lanemask_ge" => |_, lane| (1 << WARP_SIZE) - (1 << lane),
        "%lanemask_gt" => |_, lane| (1 << WARP_SIZE) - (2 << lane),
        "%smid" => |lanes, _| multiprocessor_and_warp(lanes.chip, lanes.seat).0.into(),
        "%nsmid" => |lanes, _| lanes.chip.config.multiprocessors.into(),
        "%warpid" => |lanes, _| multiprocessor_and_warp(lanes.chip, lanes.seat).1.into(),
        "%nwarpid" => {
            |lanes, _| u64::from(lanes.chip.config.threads_per_multiprocessor) / WARP_SIZE as u64
        }
        "%gridid" => |lanes, _| lanes.chip.grid.serial,
        "%dynamic_smem_size" => |lanes, _| lanes.chip.grid.dynamic_shared.into(),
        "%cluster_ctarank" | "%is_explicit_cluster" => |_, _| 0,
        "%cluster_nctarank" => |_, _| 1,
        "%clock" | "%clock64" => |lanes, _| cycles(lanes),
        "%clock_hi" => |lanes, _| cycles(lanes) >> 32,
        "%globaltimer" | "%globaltimer_lo" => |lanes, _| nanoseconds(lanes),
        "%globaltimer_hi" => |lanes, _| nanoseconds(lanes) >> 32,
        _ => return None,
    })
}

fn cycles(lanes: &mut Lanes) -> u64 {
    lanes.chip.activity.outside_reads += 1;
    lanes.clock
}

/// Real time, because device code uses it to wait for the host and for people.
fn nanoseconds(lanes: &mut Lanes) -> u64 {
    lanes.chip.activity.outside_reads += 1;
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .map_or(0, |since| since.as_nanos() as u64)
}
