//! What `ptxas` makes of each kernel.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use gpuc_toolchain::Cuda;

use crate::{CHIP, output};

pub struct Assembly {
    report: String,
    listing: String,
}

#[derive(Clone, Copy)]
pub struct Size {
    pub registers: u64,
    pub stack: u64,
    pub total: u64,
    /// The instructions on the path that the simulator took.
    pub common: u64,
    /// Those of them that need the FP64 unit.
    pub fp64: u64,
}

struct Instruction<'a> {
    text: &'a str,
    ptx_line: usize,
}

impl Instruction<'_> {
    fn opcode(&self) -> &str {
        self.text
            .split([' ', ';'])
            .find(|word| !word.starts_with('@'))
            .unwrap_or_default()
    }

    fn is_fp64(&self) -> bool {
        let opcode = self.opcode();
        ["DADD", "DMUL", "DFMA", "DSETP"]
            .iter()
            .any(|name| opcode.starts_with(name))
            || opcode.contains("F64")
    }
}

/// `ptxas`'s own routines, for the rare cases of a division or a square root.
const SLOW_PATH: &str = "$__cuda_sm";

impl Assembly {
    pub fn new(cuda: &Cuda, ptx: &Path) -> Result<Self> {
        let cubin = ptx.with_extension("cubin");
        let mut ptxas = Command::new(cuda.tool("ptxas"));
        let report = output(
            ptxas
                .args(["-v", "-lineinfo", "-arch", CHIP, "-o"])
                .arg(&cubin)
                .arg(ptx),
        )?;
        let listing = output(
            Command::new(cuda.tool("nvdisasm"))
                .args(["--print-code", "--print-line-info-ptx"])
                .arg(&cubin),
        )?;
        Ok(Assembly { report, listing })
    }

    /// `ran` says which lines of the PTX the simulator ran. A basic block is on the common path
    /// if most of its instructions come from those; predicated ones count, since they are issued.
    pub fn size(&self, kernel: &str, ran: &[bool]) -> Result<Size> {
        let blocks = self
            .blocks(kernel)
            .with_context(|| format!("nvdisasm did not list {kernel}"))?;
        let is_common = |(routine, block): &&(&str, Vec<Instruction>)| {
            let sure = block
                .iter()
                .filter(|it| !it.text.starts_with('@') || it.opcode() == "BRA");
            let votes: i32 = sure.map(|it| if ran[it.ptx_line] { 1 } else { -1 }).sum();
            votes > 0
                && !routine.contains(SLOW_PATH)
                && !block.iter().any(|it| it.text.contains(SLOW_PATH))
        };
        let common = || blocks.iter().filter(is_common).flat_map(|(_, block)| block);
        Ok(Size {
            registers: self.reported(kernel, " registers")?,
            stack: self.reported(kernel, " bytes stack frame")?,
            total: blocks.iter().map(|(_, block)| block.len() as u64).sum(),
            common: common().count() as u64,
            fp64: common().filter(|it| it.is_fp64()).count() as u64,
        })
    }

    /// The number before `unit`, in what `ptxas -v` says of `kernel`.
    fn reported(&self, kernel: &str, unit: &str) -> Result<u64> {
        let number = || {
            let (_, about) = self
                .report
                .split_once(&format!("entry function '{kernel}'"))?;
            about.split_once(unit)?.0.rsplit(' ').next()?.parse().ok()
        };
        number().with_context(|| format!("ptxas did not report the{unit} of {kernel}"))
    }

    /// The basic blocks of a kernel and of what it calls, each with the name of its routine.
    fn blocks(&self, kernel: &str) -> Option<Vec<(&str, Vec<Instruction<'_>>)>> {
        let (_, rest) = self.listing.split_once(&format!("\n.text.{kernel}:\n"))?;
        let (mut blocks, mut block) = (Vec::new(), Vec::new());
        let (mut routine, mut ptx_line) = ("", 0);
        for line in rest
            .lines()
            .map(str::trim)
            .take_while(|line| !line.starts_with(".section"))
        {
            let mut ends_block = line.ends_with(':');
            if let Some((_, number)) = line.split_once("_ptx_txt\", line ") {
                ptx_line = number.parse().ok()?;
            } else if let Some((_, text)) = line.split_once("*/") {
                let instruction = Instruction {
                    text: text.trim(),
                    ptx_line,
                };
                let opcode = instruction.opcode();
                ends_block = ["BRA", "EXIT", "RET"]
                    .iter()
                    .any(|name| opcode.starts_with(name));
                // A kernel ends with padding, and with a branch to itself, which has no space.
                if opcode != "NOP" && !text.ends_with(");") {
                    block.push(instruction);
                }
            }
            if ends_block {
                blocks.push((routine, std::mem::take(&mut block)));
            }
            if line.starts_with('$') {
                routine = line;
            }
        }
        Some(blocks)
    }
}
