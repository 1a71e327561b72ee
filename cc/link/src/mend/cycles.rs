//! Variables whose initial values point at each other, such as the head of an empty list.
//!
//! PTX wants a variable declared before its address is used, and LLVM fails on a cycle where it
//! could write an `.extern` declaration first. So one variable of each cycle is known to LLVM under
//! a second name, which it only declares, and the PTX then gets the real name back.

use std::collections::HashMap;

use gpuc_llvm::{Linkage, Module, Value};

/// What the second name has before the real one.
const FORWARD: &str = "__gpuc_forward$";

/// The variables that have a second name.
pub struct Cycles(Vec<String>);

pub fn break_all(module: &Module) -> Cycles {
    // A variable is here once it has been reached, with `true` while it is still being searched.
    let (mut open, mut heads) = (HashMap::new(), Vec::new());
    for variable in module.variables() {
        search(variable, &mut open, &mut heads);
    }
    let add_second_name = |(index, variable): (usize, Value)| {
        if !variable.is_exported() {
            // `.extern` finds only a visible variable, whose name LLVM does not make valid for PTX.
            let name = variable
                .name()
                .replace(|it: char| !it.is_ascii_alphanumeric(), "_");
            variable.rename(&format!("{name}$cycle{index}"));
            variable.set_linkage(Linkage::External);
        }
        let name = format!("{FORWARD}{}", variable.name());
        let declaration =
            module.declare_variable(&name, module.context().integer(8), variable.address_space());
        declaration.align_to(variable.alignment());
        variable.replace_uses(declaration);
        variable.name()
    };
    Cycles(heads.into_iter().enumerate().map(add_second_name).collect())
}

fn search<'c>(
    variable: Value<'c>,
    open: &mut HashMap<Value<'c>, bool>,
    heads: &mut Vec<Value<'c>>,
) {
    match open.get_mut(&variable) {
        Some(is_open) if *is_open => {
            *is_open = false;
            heads.push(variable);
        }
        Some(_) => {}
        None => {
            open.insert(variable, true);
            let targets = variable.initialiser().into_iter();
            for target in (targets.flat_map(Value::symbols_in)).filter(|it| it.is_variable()) {
                search(target, open, heads);
            }
            open.insert(variable, false);
        }
    }
}

impl Cycles {
    /// Gives the variables their real names back.
    pub fn restore(self, ptx: Vec<u8>) -> Vec<u8> {
        if self.0.is_empty() {
            return ptx;
        }
        let text = String::from_utf8_lossy(&ptx);
        // As in `.visible .global .align 8 .u64 ring[2] = {...};`
        let definitions = text.lines().filter_map(|line| {
            let (declarator, _) = line.strip_prefix(".visible ")?.split_once(" = ")?;
            let name = declarator.rsplit(' ').next()?.split('[').next()?;
            Some((name, declarator))
        });
        let definitions: HashMap<_, _> = definitions.collect();
        // A declaration must have exactly the type of its definition.
        let declare = |name: &String| format!(".extern {};\n", definitions[name.as_str()]);
        let mut restored = String::new();
        for line in text.split_inclusive('\n') {
            if !(line.starts_with(".extern ") && line.contains(FORWARD)) {
                restored += &line.replace(FORWARD, "");
            }
            if line.starts_with(".address_size ") {
                restored.extend(self.0.iter().map(declare));
            }
        }
        restored.into_bytes()
    }
}
