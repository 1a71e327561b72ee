//! Keeps the library's rare paths from setting a kernel's registers on NVIDIA.
//!
//! `ptxas` gives a function that is only ever called directly the registers above those of its
//! callers, so a kernel needs their sum along its deepest path. A function whose address is taken
//! gets the standard calling convention instead, and saves the registers that it uses. So the
//! kernel takes the addresses of those for which that cost is nothing, in code that never runs.

use std::collections::HashSet;

use crate::llvm::{GLOBAL_SPACE, Module, Opcode, Value};

/// An attribute of each of the library's functions.
pub(crate) const IN_LIBRARY: &str = "gpuc-library";
const TABLE: &str = "__gpuc_standard_calls";

/// The functions that may get the standard convention.
pub(super) struct Candidates(HashSet<String>);

/// The kernel that is to take the addresses.
pub(super) struct Holder(Option<String>);

impl Candidates {
    /// Before the math is put in, whose functions are all hot.
    pub fn find(module: &Module) -> Self {
        let mut functions = module.functions();
        functions.retain(|it| it.text_attribute(IN_LIBRARY).is_some() && !it.is_kernel());
        Self(functions.into_iter().map(Value::name).collect())
    }

    /// `ptxas` compiles every function whose address is taken into every kernel that takes one.
    /// So only one kernel does, and none if another of the user's own would pay for it.
    pub fn add_table(&self, module: &Module, is_module: bool) -> Holder {
        let mut kernels = module.functions();
        let has_pointers = (kernels.iter()).any(|it| it.calls().len() != it.users().len());
        kernels.retain(|it| it.is_kernel() && !it.is_declaration());
        if is_module && has_pointers && kernels.len() > 1 {
            return Holder(None);
        }
        if !is_module {
            kernels.retain(|it| super::startup::runs_main(*it));
        }
        let choices = kernels.into_iter().map(|it| (it, self.chosen_for(it)));
        let best = choices.max_by_key(|(_, functions)| functions.len());
        let Some((kernel, functions)) = best.filter(|(_, functions)| !functions.is_empty()) else {
            return Holder(None);
        };
        let ty = module.context().pointer().array(functions.len() as u64);
        let table = module.declare_variable(TABLE, ty, GLOBAL_SPACE);
        table.start_as(ty.aggregate(&functions));
        table.internalise();
        Holder(Some(kernel.name()))
    }

    /// All that the kernel reaches but the hot ones: those that the program calls, and whose own
    /// callees are all cold.
    fn chosen_for<'c>(&self, kernel: Value<'c>) -> Vec<Value<'c>> {
        let is_cold = |it: &Value| it.has_attribute("cold") || it.has_attribute("noreturn");
        let (mut reached, mut seen) = (vec![kernel], HashSet::from([kernel]));
        let (mut keep_theirs, mut next) = (HashSet::new(), 0);
        while let Some(&function) = reached.get(next) {
            let is_program = !self.0.contains(&function.name());
            for callee in callees(function) {
                let own = callees(callee);
                let is_hot = is_program && !is_cold(&callee) && own.iter().all(is_cold);
                let only_traps = own.is_empty() && callee.has_attribute("noreturn");
                if is_hot || only_traps {
                    keep_theirs.insert(callee);
                }
                reached.extend(seen.insert(callee).then_some(callee));
            }
            next += 1;
        }
        reached.retain(|it| self.0.contains(&it.name()) && !keep_theirs.contains(it));
        reached
    }
}

/// Those that are defined, and called directly.
fn callees(function: Value) -> Vec<Value> {
    let mut seen = HashSet::new();
    let calls = (function.instructions().into_iter()).filter(|it| it.has_opcode(Opcode::Call));
    (calls.map(Value::callee))
        .filter(|&it| it.is_function() && !it.is_declaration() && seen.insert(it))
        .collect()
}

impl Holder {
    /// Has the kernel name the table behind its last instruction, where LLVM would allow nothing.
    pub fn name_table(&self, code: Vec<u8>) -> Vec<u8> {
        let Some(kernel) = &self.0 else { return code };
        let mut ptx = String::from_utf8_lossy(&code).into_owned();
        let start = ptx.rfind(&format!(".entry {kernel}("));
        if let Some(end) = start.and_then(|start| Some(start + ptx[start..].find("\n\n}\n")?)) {
            let line = format!("\n\t{{ .reg .b64 %table; mov.b64 %table, {TABLE}; }}");
            ptx.insert_str(end, &line);
        }
        ptx.into_bytes()
    }
}
