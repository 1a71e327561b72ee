//! How a kernel starts: what the runtime puts beside its arguments, and the chip into its registers.

use gpuc_sim::front_end::{Action, Grid, Kernel, Space, Thread};

use crate::builder::{Builder, Lowered, Scalar, exec, lane, mode};
use crate::object::{Descriptor, KernelInfo};
use crate::operand::{Operand, Place, Type};

/// The sizes of an HSA dispatch packet and of a queue. They follow the arguments.
const PACKET_BYTES: usize = 64;
const QUEUE_BYTES: usize = 256;
/// Where a queue has the upper halves of the windows for shared memory and for the stack.
const QUEUE_APERTURES: usize = 0x40;
/// A buffer's first two words, if it is the stack: it starts at zero, and is swizzled.
const STACK_BUFFER: u64 = 1 << 63;

/// What a runtime gives the code that it loads.
#[derive(Clone, Default)]
pub struct Driver {
    /// As for [`Module::new`](gpuc_sim::Module::new).
    pub variables_end: u64,
    /// The values of hidden arguments that are the same for each launch, by their kinds, such as
    /// `hidden_hostcall_buffer`. Any other is null.
    pub hidden: Vec<(&'static str, u64)>,
}

fn packet_offset(info: &KernelInfo) -> usize {
    let ends = info
        .args
        .iter()
        .map(|it| usize::from(it.offset) + usize::from(it.size));
    (ends.fold(info.kernarg_segment_size.into(), usize::max)).next_multiple_of(PACKET_BYTES)
}

fn in_parameters(offset: usize) -> u64 {
    Space::Param.window() + offset as u64
}

pub fn kernel(
    info: &KernelInfo,
    descriptor_address: u64,
    function: u32,
    driver: &Driver,
) -> Kernel {
    let given = info.args.iter().filter(|it| !it.is_hidden());
    let (own, driver) = (info.clone(), driver.clone());
    Kernel {
        function,
        params: given.map(|it| (it.offset.into(), it.size.into())).collect(),
        max_threads: Some(info.max_flat_workgroup_size.into()),
        required_threads: info.reqd_workgroup_size,
        stack: info.stack_need(),
        laid_out_shared: Some(info.group_segment_fixed_size.into()),
        hidden: Some(Box::new(move |grid| {
            parameters(&own, descriptor_address, &driver, grid)
        })),
    }
}

fn dimensions(grid: &Grid) -> u64 {
    let is_used = |axis: &usize| grid.blocks[*axis] > 1 || grid.threads[*axis] > 1;
    (0..3).rfind(is_used).unwrap_or(0) as u64 + 1
}

fn parameters(info: &KernelInfo, descriptor_address: u64, driver: &Driver, grid: &Grid) -> Vec<u8> {
    let (packet, apertures) = (
        packet_offset(info),
        [Space::Shared, Space::Local].map(|it| it.window() >> 32),
    );
    let mut bytes = vec![0; packet + PACKET_BYTES + QUEUE_BYTES];
    let mut put = |at: usize, size: usize, value: u64| {
        bytes[at..][..size.min(8)].copy_from_slice(&value.to_le_bytes()[..size.min(8)])
    };
    for argument in info.args.iter().filter(|it| it.is_hidden()) {
        let kind = &argument.value_kind["hidden_".len()..];
        let axis = |stem: &str| {
            ["x", "y", "z"]
                .iter()
                .position(|it| kind.strip_prefix(stem) == Some(it))
        };
        let value = match kind {
            _ if let Some(axis) = axis("block_count_") => grid.blocks[axis].into(),
            _ if let Some(axis) = axis("group_size_") => grid.threads[axis].into(),
            "grid_dims" => dimensions(grid),
            "dynamic_lds_size" => grid.dynamic_shared.into(),
            "multigrid_sync_arg" => grid.workspace,
            "shared_base" => apertures[0],
            "private_base" => apertures[1],
            "queue_ptr" => in_parameters(packet + PACKET_BYTES),
            _ => (driver.hidden.iter().find(|it| it.0 == argument.value_kind)).map_or(0, |it| it.1),
        };
        put(argument.offset.into(), argument.size.into(), value);
    }
    const KERNEL_DISPATCH: u64 = 2;
    put(packet, 2, KERNEL_DISPATCH);
    put(packet + 2, 2, dimensions(grid));
    for axis in 0..3 {
        let threads = u64::from(grid.threads[axis]);
        put(packet + 4 + 2 * axis, 2, threads);
        put(
            packet + 12 + 4 * axis,
            4,
            threads * u64::from(grid.blocks[axis]),
        );
    }
    put(packet + 24, 4, grid.stack);
    put(
        packet + 28,
        4,
        u64::from(info.group_segment_fixed_size) + u64::from(grid.dynamic_shared),
    );
    put(packet + 32, 8, descriptor_address);
    put(packet + 40, 8, in_parameters(0));
    put(
        packet + PACKET_BYTES + QUEUE_APERTURES,
        8,
        apertures[1] << 32 | apertures[0],
    );
    bytes
}

/// Adds the ops that set a new wave's registers. Any that they leave is zero.
pub fn prologue(b: &mut Builder, info: &KernelInfo, descriptor: &Descriptor) -> Lowered {
    let (lanes, settings, first_mode) = (
        b.setting.lanes as usize,
        descriptor.resources[1],
        descriptor.mode(),
    );
    let live = move |it: Thread| {
        u64::MAX >> (64 - (it.grid().threads_per_block() - it.warp() * lanes).min(lanes))
    };
    b.push_scalar(Action::query_warp(live), &[exec()], &[]);
    b.set_scalar(Scalar::whole(mode()), [], move |[]| first_mode.into());
    let (axes, v0) = (
        settings >> 11 & 3,
        b.register(&Operand::new(Place::Vector(0), Type::U32), 0)?,
    );
    let ids = move |it: Thread, []: [u64; 0]| {
        let each = (0..=axes).zip(it.coordinates());
        [each.fold(0, |all, (axis, id)| all | u64::from(id) << (10 * axis))]
    };
    b.push(Action::query(ids), &[v0], &[]);
    b.mask = b.constant(u64::MAX);
    b.push(Action::query(|it, []| [it.lane as u64]), &[lane()], &[]);

    let constant = |value: u64| Action::query_warp(move |_| value);
    let packet = packet_offset(info);
    let for_user = [
        (4, constant(STACK_BUFFER)),
        (2, constant(in_parameters(packet))),
        (2, constant(in_parameters(packet + PACKET_BYTES))),
        (2, constant(in_parameters(0))),
        (2, Action::query_warp(|it| it.grid().id)),
        // The flat addresses of the stack need no setting up here.
        (2, constant(0)),
        (1, Action::query_warp(|it| it.grid().stack)),
    ];
    set_enabled(b, 0, descriptor.properties, for_user)?;
    let block = |axis: usize| (1, Action::query_warp(move |it| it.block()[axis].into()));
    // Arguments that are preloaded lie between. Code that asks for them starts by loading them itself.
    set_enabled(
        b,
        (settings >> 1 & 31) as u8,
        settings >> 7,
        [0, 1, 2].map(block),
    )
}

/// Gives registers from `next` on to each value that has its bit in `enabled`.
fn set_enabled<const N: usize>(
    b: &mut Builder,
    mut next: u8,
    enabled: u32,
    values: [(u8, Action); N],
) -> Lowered {
    for (_, (count, action)) in values
        .into_iter()
        .enumerate()
        .filter(|it| enabled >> it.0 & 1 != 0)
    {
        let ty = if count == 1 { Type::U32 } else { Type::U64 };
        let (row, output) = (
            b.temporary(),
            b.scalar_output(&Operand::new(Place::Scalar(next), ty))?,
        );
        b.push_scalar(action, &[row], &[]);
        b.move_scalar(output, Scalar::whole(row));
        next += count;
    }
    Ok(())
}
