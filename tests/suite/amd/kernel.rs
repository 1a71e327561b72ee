//! Builds a code object with LLVM's tools, and runs a kernel of it that takes an input and an output.

use std::fs;
use std::process::{Command, Output};
use std::sync::LazyLock;
use std::sync::atomic::AtomicBool;

use gpuc_sim::{Config, Fill, Launch, Machine, Stopped};
use gpuc_sim_amdgcn::{CodeObject, Driver};
use gpuc_toolchain::Llvm;

pub static LLVM: LazyLock<Llvm> = LazyLock::new(|| Llvm::find_or_fetch().unwrap());

/// What is tested: each chip, and gfx1100 with 64 lanes too.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub chip: &'static str,
    pub lanes: u32,
}

pub const GFX90A: Target = Target {
    chip: "gfx90a",
    lanes: 64,
};
pub const GFX942: Target = Target {
    chip: "gfx942",
    lanes: 64,
};
pub const GFX1100: Target = Target {
    chip: "gfx1100",
    lanes: 32,
};
pub const CHIPS: [Target; 3] = [GFX90A, GFX942, GFX1100];
pub const TARGETS: [Target; 4] = [
    GFX90A,
    GFX942,
    GFX1100,
    Target {
        lanes: 64,
        ..GFX1100
    },
];

/// Runs one of LLVM's tools on a file that holds `input`, whether or not it succeeds.
pub fn try_tool(name: &str, arguments: &[&str], input: &[u8]) -> Output {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, input).unwrap();
    let mut tool = Command::new(LLVM.tool(name));
    tool.env("LLVM_DISABLE_SYMBOLIZATION", "1")
        .args(arguments)
        .args(["-o", "-"])
        .arg(file.path())
        .output()
        .unwrap()
}

pub fn tool(name: &str, arguments: &[&str], input: &[u8]) -> Vec<u8> {
    let output = try_tool(name, arguments, input);
    assert!(
        output.status.success(),
        "{name}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

pub fn link(object: &[u8]) -> Vec<u8> {
    tool("ld.lld", &["-shared"], object)
}

/// A module with the kernel `test`. Its body has `%in`, `%out`, `%id`, and `%own`, the thread's word of
/// the output.
pub fn module(globals: &str, body: &str) -> String {
    format!(
        "{globals}
        define amdgpu_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {{
        entry:
          %id = call i32 @llvm.amdgcn.workitem.id.x()
          %own = getelementptr i64, ptr addrspace(1) %out, i32 %id
          {body}
          ret void
        }}"
    )
}

impl Target {
    pub fn build(self, ir: &str, flags: &[&str]) -> Code {
        let (chip, lanes) = (
            format!("-mcpu={}", self.chip),
            format!("-mattr=+wavefrontsize{}", self.lanes),
        );
        let usual = ["-mtriple=amdgcn-amd-amdhsa", "-filetype=obj", &chip, &lanes];
        Code(link(&tool("llc", &[&usual, flags].concat(), ir.as_bytes())))
    }

    pub fn kernel(self, globals: &str, body: &str) -> Code {
        self.build(&module(globals, body), &[])
    }
}

pub struct Code(pub Vec<u8>);

impl Code {
    /// Returns the output's `words`, which start as zeros.
    pub fn launch(
        &self,
        kernel: &str,
        [blocks, threads]: [u32; 2],
        input: &[u64],
        words: usize,
    ) -> Result<Vec<u64>, Stopped> {
        let module = CodeObject::parse(&self.0)
            .unwrap()
            .load(&Driver::default())
            .unwrap();
        let need = module.stack_need(kernel).unwrap();
        let mut machine = Machine::new(module, Config::default()).unwrap();
        let [from, to] =
            [input.len(), words].map(|it| machine.alloc(8 * it as u64, Fill::Zero).unwrap());
        machine.write(from, bytemuck::cast_slice(input)).unwrap();
        let launch = Launch {
            kernel,
            blocks: [blocks, 1, 1],
            threads: [threads, 1, 1],
            params: &[&from.to_le_bytes(), &to.to_le_bytes()],
            dynamic_shared: 0,
            stack: need.bytes + u64::from(need.unbounded) * 1024,
            cooperative: None,
        };
        machine.launch(&launch, &AtomicBool::new(false))?;
        let mut output = vec![0; words];
        machine
            .read(to, bytemuck::cast_slice_mut(&mut output))
            .unwrap();
        Ok(output)
    }

    /// Each thread's word.
    pub fn run(&self, threads: u32, input: &[u64]) -> Vec<u64> {
        let result = self.launch("test", [1, threads], input, threads as usize);
        result.unwrap_or_else(|stopped| panic!("{stopped}"))
    }

    #[track_caller]
    pub fn assert_stops(&self, threads: u32, input: &[u64], texts: &[&str]) {
        let report = self
            .launch("test", [1, threads], input, threads as usize)
            .unwrap_err()
            .to_string();
        assert!(texts.iter().all(|it| report.contains(it)), "{report}");
    }
}
