//! Chooses the code object for the chip, and loads it as the runtime does.

use std::sync::Arc;

use gpuc_api::platform::{self, Decoded, LoadError, Loaded, Managed, Needs, allocate_managed};
use gpuc_chip::volume;
use gpuc_runtime::context::Context;
use gpuc_runtime::launch::{Listener, Rules, Shape, Workspace};
use gpuc_runtime::settings::Settings;
use gpuc_runtime::{Error, report};
use gpuc_sim::{GlobalMemory, Module, StackNeed};
use gpuc_sim_amdgcn::{Chip, CodeObject, Driver, KernelInfo};

use crate::hostcall::Hostcalls;
use crate::release::Release;
use crate::{bundle, chip};

pub const ADVICE: &str = "clang adds them with -gline-tables-only";
/// The most that a dynamic stack gets before HIP 7, whatever the limit says.
const OLD_MOST_STACK: u64 = 16 << 10;
/// Where the workspace of a cooperative launch has the number of its blocks.
const BLOCKS_AT: usize = 40;
/// A managed variable is a pointer under its own name, and its first value under this suffix.
const MANAGED: &str = ".managed";

/// A code object for the chip.
pub struct Image(Vec<u8>);

fn invalid(error: gpuc_sim_amdgcn::LoadError) -> LoadError {
    LoadError::new(
        Error::InvalidImage,
        format!("cannot load the code: {error}"),
    )
}

impl Image {
    pub fn of(bytes: &[u8]) -> Loaded<Self> {
        let bytes = bundle::expand(bytes)?;
        let bare = || {
            let target = CodeObject::parse(&bytes).map_err(invalid)?.target;
            Ok(vec![bundle::Entry {
                target,
                code: &bytes,
            }])
        };
        let entries = bundle::entries(&bytes).unwrap_or_else(bare)?;
        let targets = Vec::from_iter(entries.iter().map(|it| it.target.as_str()));
        chip::suggest(targets.iter().copied());
        let usable = entries
            .iter()
            .filter(|it| Chip::for_target(&it.target) == Some(chip::get()));
        let best =
            usable.min_by_key(|it| ["xnack+", "generic"].map(|word| it.target.contains(word)));
        best.map(|it| Self(it.code.into())).ok_or_else(|| {
            let (targets, chip) = (targets.join(", "), chip::get());
            let why = format!(
                "code for [{targets}] does not run on {chip}; build it with --offload-arch={chip}, or \
                 choose gfx90a, gfx942 or gfx1100 with --chip"
            );
            LoadError::new(Error::NoBinaryForGpu, why)
        })
    }
}

impl platform::Image for Image {
    fn decode(&self, context: &Arc<Context>, managed: &mut Managed) -> Loaded<Decoded> {
        if Settings::get().config.checks_all_races {
            let why = "--race-check needs PTX, since AMD's machine code does not show its fences";
            return Err(LoadError::ours(Error::NotSupported, why));
        }
        let object = CodeObject::parse(&self.0).map_err(invalid)?;
        let is_served =
            |it: &KernelInfo| takes(it, "hidden_hostcall_buffer") || takes(it, "hidden_heap_v1");
        let hostcalls = object
            .kernels
            .iter()
            .any(is_served)
            .then(|| Hostcalls::of(context));
        let no_room = |error| LoadError::new(error, "no room for the hostcall buffer");
        let hostcalls = hostcalls.transpose().map_err(no_room)?;
        let code = context.memory.change(|memory| {
            let driver = Driver {
                variables_end: memory.variables_end(),
                hidden: hostcalls
                    .as_ref()
                    .map_or_else(Vec::new, |it| it.arguments()),
            };
            let code = object.load(&driver).map_err(invalid)?;
            let added = memory.add_variables(&code);
            added
                .map(|_| code)
                .map_err(|error| LoadError::new(Error::OutOfMemory, error.to_string()))
        })?;
        bind_managed(context, &code, managed)?;
        let of_kind = |kind| {
            Vec::from_iter(
                object
                    .kernels
                    .iter()
                    .filter(|it| it.kind == kind)
                    .map(|it| it.name.clone()),
            )
        };
        Ok(Decoded {
            code,
            kernels: object
                .kernels
                .iter()
                .map(|it| (it.name.clone(), needs(it, &hostcalls)))
                .collect(),
            constant_bytes: 0,
            target: chip::number(chip::get()),
            constructors: of_kind("init"),
            destructors: of_kind("fini"),
        })
    }
}

/// Points each managed variable at its memory. A program has registered its own, with their values.
fn bind_managed(context: &Context, code: &Module, managed: &mut Managed) -> Loaded<()> {
    for (symbol, &(first, bytes)) in &code.symbols {
        let pointer = |name| Some((name, code.global(name)?.0));
        let Some((name, pointer)) = symbol.strip_suffix(MANAGED).and_then(pointer) else {
            continue;
        };
        let is_new = !managed.contains_key(name);
        if is_new {
            managed.insert(name.into(), (allocate_managed(context, bytes)?, bytes));
        }
        let (address, memory): (_, Arc<GlobalMemory>) =
            (managed[name].0, context.memory.snapshot());
        let copied = memory.copy(
            address,
            &memory,
            first,
            if is_new { bytes as usize } else { 0 },
        );
        (copied.and(memory.write(pointer, &address.to_le_bytes())))
            .map_err(|_| bundle::damaged())?;
    }
    Ok(())
}

fn takes(kernel: &KernelInfo, hidden: &str) -> bool {
    kernel.args.iter().any(|it| it.value_kind == hidden)
}

fn needs(kernel: &KernelInfo, hostcalls: &Option<Arc<Hostcalls>>) -> Needs {
    let hostcalls = hostcalls
        .clone()
        .filter(|_| takes(kernel, "hidden_hostcall_buffer"));
    let listener =
        hostcalls.map(|it| Arc::new(move |has_ended: &_| it.listen(has_ended)) as Listener);
    let has_buffered_printf = takes(kernel, "hidden_printf_buffer");
    let start = move |shape: &Shape| {
        if listener.is_some() && !Settings::get().has_pcie_atomics {
            let why = "it asks for the hostcall buffer, which needs PCIe atomics";
            return Err(LoadError::new(Error::IllegalState, why));
        } else if has_buffered_printf {
            let why =
                "the simulator lacks the buffer of -mprintf-kind=buffered; build without that flag";
            return Err(LoadError::ours(Error::NotSupported, why));
        }
        let mut workspace: Workspace = [0; _];
        workspace[BLOCKS_AT..][..4].copy_from_slice(&(volume(shape.blocks) as u32).to_le_bytes());
        Ok(Rules {
            stack,
            workspace,
            listener: listener.clone(),
            aborts: Release::get() < Release::Seven,
            advice: ADVICE,
        })
    };
    Needs {
        registers: kernel.vgpr_count,
        static_shared: kernel.group_segment_fixed_size,
        start: Arc::new(start),
    }
}

/// Only a dynamic stack follows the limit, and it gets the larger of the two sizes, not their sum.
fn stack(need: StackNeed, limit: u64) -> u64 {
    if !need.unbounded {
        return need.bytes;
    }
    let bytes = need.bytes.max(Settings::get().stack.unwrap_or(limit));
    if bytes > OLD_MOST_STACK && Release::get() < Release::Seven {
        report::note(format_args!(
            "a kernel gets 16K of stack and not {bytes} bytes, as it does before HIP 7"
        ));
        return OLD_MOST_STACK;
    }
    bytes
}
