//! PTX: all that the loader does with it before a launch.

use gpuc_sim::{Config, Machine};

pub fn check(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let is_in_text = |line: u32| line as usize <= text.split('\n').count();
    match gpuc_sim_ptx::parse(&text) {
        Ok(module) => {
            assert!(module.unsupported().all(|(line, _)| is_in_text(line)));
            assert_eq!(
                module.stack_need("test").is_some(),
                module.has_kernel("test")
            );
            drop(Machine::new(module, Config::default()));
        }
        Err(error) => assert!(is_in_text(error.line), "{error}"),
    }
}
