//! Chooses which of an image's targets the simulator runs, and decodes it.

use anyhow::{Context, Result, bail, ensure};
use gpuc_chip::Sm;
use gpuc_image::Kind;
use gpuc_sim::Module;
use gpuc_sim_amdgcn::{Chip, CodeObject, Driver};

use crate::image::{Code, Image};
use crate::options::Options;

pub struct Simulated {
    pub module: Module,
    pub chip: String,
    /// The most shared memory that a block can have.
    pub shared_limit: u64,
}

/// The simulated AMD chip that runs some code. That of a bare file is in its metadata.
fn amd_chip(code: &Code) -> Option<Chip> {
    match code.kind {
        Kind::CodeObject if code.arch.is_empty() => {
            CodeObject::parse(&code.bytes).ok()?.chip().ok()
        }
        Kind::CodeObject => Chip::for_target(&code.arch),
        _ => None,
    }
}

pub fn can_run(code: &Code) -> bool {
    code.kind == Kind::Ptx || amd_chip(code).is_some()
}

/// Without `--chip`, PTX comes before AMD's code.
fn choose<'a>(image: &'a Image, chip: Option<&str>) -> Result<&'a Code> {
    let mut ptx = image.codes.iter().filter(|code| code.kind == Kind::Ptx);
    let Some(name) = chip else {
        // Loading a bare code object says what is wrong with it.
        let is_bare = |code: &Code| code.kind == Kind::CodeObject && code.arch.is_empty();
        let any = ptx
            .next()
            .or_else(|| image.codes.iter().find(|it| is_bare(it) || can_run(it)));
        let simulator = "the simulator, which runs PTX, gfx90a, gfx942 and gfx1100";
        return any.ok_or_else(|| image.lacks_code_for(simulator, "sm_70"));
    };
    let found = if let Some(chip) = Chip::parse(name) {
        let usable = image
            .codes
            .iter()
            .filter(|code| amd_chip(code) == Some(chip));
        usable.min_by_key(|code| code.arch.contains("generic"))
    } else if let Some(chip) = Sm::parse(name) {
        let target = |code: &&Code| Sm::parse(&code.arch);
        let usable =
            ptx.filter(|code| target(code).is_none_or(|it| it.runs_on(chip.number, false)));
        usable.max_by_key(|code| target(code).map(|it| it.number))
    } else {
        bail!(
            "--chip {name}: the simulator runs NVIDIA's chips, such as sm_90, and AMD's gfx90a, gfx942 and gfx1100"
        );
    };
    found.ok_or_else(|| image.lacks_code_for(name, name))
}

pub fn load(options: &Options, image: &Image) -> Result<Simulated> {
    let code = choose(image, options.chip.as_deref())?;
    let loaded = if code.kind == Kind::Ptx {
        nvidia(options, code)
    } else {
        amd(options, code)
    };
    loaded.with_context(|| format!("cannot run {}", options.image().display()))
}

fn nvidia(options: &Options, code: &Code) -> Result<Simulated> {
    Ok(Simulated {
        module: gpuc_sim_ptx::parse(&String::from_utf8_lossy(&code.bytes))?,
        chip: if code.arch.is_empty() {
            "PTX"
        } else {
            &code.arch
        }
        .into(),
        // The default target stands for any chip.
        shared_limit: (options.chip.as_deref().and_then(Sm::parse))
            .or(Sm::parse(&code.arch).filter(|&chip| chip != Sm::OLDEST))
            .map_or(gpuc_sim::MAX_SHARED, Sm::shared_limit),
    })
}

fn amd(options: &Options, code: &Code) -> Result<Simulated> {
    ensure!(
        !options.race_check,
        "--race-check needs PTX, since AMD's machine code does not show its fences; build it with --offload-arch=sm_70"
    );
    let object = CodeObject::parse(&code.bytes)?;
    Ok(Simulated {
        module: object.load(&Driver::default())?,
        chip: object.chip()?.to_string(),
        shared_limit: Chip::SHARED_LIMIT,
    })
}
