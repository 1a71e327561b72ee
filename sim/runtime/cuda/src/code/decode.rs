//! From PTX to a module in a context.

use std::sync::Arc;

use gpuc_api::platform::{
    self, Decoded, LoadError, Loaded, Managed, Needs, Start, allocate_managed,
};
use gpuc_runtime::Error;
use gpuc_runtime::context::Context;
use gpuc_runtime::launch::Rules;
use gpuc_runtime::settings::Settings;
use gpuc_sim_ptx::Driver;

use super::built_in;
use super::image::Image;
use crate::chip::Chip;

pub const ADVICE: &str = "nvcc adds them with -lineinfo";
/// What a kernel is said to have where no cubin tells.
const ASSUMED_REGISTERS: u32 = 32;
const RULES: Rules = Rules {
    // The driver raises the limit to what the call graph is known to need.
    stack: |need, limit| Settings::get().stack.unwrap_or(need.bytes.max(limit)),
    workspace: [0; _],
    listener: None,
    aborts: false,
    advice: ADVICE,
};

impl platform::Image for Image {
    fn decode(&self, context: &Arc<Context>, managed: &mut Managed) -> Loaded<Decoded> {
        let invalid = |why: String| LoadError::new(Error::InvalidCode, why);
        let ptx = gpuc_sim_ptx::join(&self.units).ptx;
        let mut new =
            gpuc_sim_ptx::managed_variables(&ptx).map_err(|it| invalid(it.to_string()))?;
        new.retain(|it| !managed.contains_key(&it.0));
        for (name, bytes) in &new {
            managed.insert(name.clone(), (allocate_managed(context, *bytes)?, *bytes));
        }
        let (code, resources) = context.memory.change(|memory| {
            let driver = Driver {
                variables_end: memory.variables_end(),
                functions: built_in::functions(context),
                managed: managed
                    .iter()
                    .map(|(name, it)| (name.clone(), it.0))
                    .collect(),
            };
            let loaded = gpuc_sim_ptx::parse_for(&driver, &ptx);
            let (code, resources) = loaded.map_err(|error| invalid(error.to_string()))?;
            (memory.add_variables(&code)).map_err(|error| invalid(error.to_string()))?;
            for (name, _) in new {
                let (first, (address, bytes)) = (code.global(&name), managed[&name]);
                let copied = first.map(|it| memory.copy(address, memory, it.0, bytes as usize));
                copied.transpose().expect("both have that size");
            }
            Ok::<_, LoadError>((code, resources))
        })?;
        let chip = Chip::get().number;
        if let Some(target) = resources.target.filter(|it| !it.runs_on(chip, false)) {
            let why =
                format!("PTX for {target} does not run on sm_{chip}; choose a chip with --chip");
            return Err(invalid(why));
        }
        let start: Start = Arc::new(|_| Ok(RULES));
        let needs = |(name, shared): (String, u64)| {
            let needs = Needs {
                registers: self
                    .registers
                    .get(&name)
                    .copied()
                    .unwrap_or(ASSUMED_REGISTERS),
                static_shared: shared.min(u32::MAX.into()) as u32,
                start: start.clone(),
            };
            (name, needs)
        };
        Ok(Decoded {
            code,
            kernels: resources.static_shared.into_iter().map(needs).collect(),
            constant_bytes: resources.constant_bytes,
            target: resources.target.map_or(chip, |it| it.number),
            constructors: Vec::new(),
            destructors: Vec::new(),
        })
    }
}
