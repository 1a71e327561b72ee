//! The chips that a command builds for, and how clang is told of one.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use gpuc_chip::{Sm, Vendor};
use gpuc_llvm::Target;

const OVERRIDE: &str = "HSA_OVERRIDE_GFX_VERSION";

/// Parses chips and `native`, and drops repeats. With no names it gives the default: PTX that every
/// NVIDIA driver since CUDA 11 compiles for its chip, and any local AMD GPU.
pub fn choose(names: &[String]) -> Result<Vec<Target>> {
    if names.is_empty() {
        return choose(&[vec![Sm::OLDEST.to_string()], local_amd_chips()].concat());
    }
    let mut targets = Vec::new();
    for name in names {
        let chips = if name == "native" {
            [local_nvidia_chips(), local_amd_chips()].concat()
        } else {
            vec![name.clone()]
        };
        ensure!(
            !chips.is_empty(),
            "--offload-arch=native: this machine has no GPU; name a chip, or leave the flag out"
        );
        for chip in chips {
            let target = Target::parse(&chip)?;
            if !targets.contains(&target) {
                targets.push(target);
            }
        }
    }
    Ok(targets)
}

/// What makes clang compile for this target.
pub fn clang_flags(target: &Target) -> Vec<String> {
    let mut flags = vec![format!("--target={}", target.vendor.triple())];
    flags.extend(match target.vendor {
        Vendor::Cuda => [
            format!("-march={}", target.arch),
            format!("--cuda-feature={}", target.features),
        ],
        Vendor::Hip => {
            // Version 6 needs ROCm 6.3, so only the generic chips, which need it, get it.
            let version = if target.arch.contains("generic") {
                6
            } else {
                5
            };
            [
                format!("-mcpu={}", target.arch),
                format!("-mcode-object-version={version}"),
            ]
        }
    });
    flags
}

fn local_nvidia_chips() -> Vec<String> {
    let query = ["--query-gpu=compute_cap", "--format=csv,noheader"];
    match Command::new("nvidia-smi").args(query).output() {
        Ok(output) if output.status.success() => String::from_utf8_lossy(&output.stdout)
            .split_whitespace()
            .map(|capability| format!("sm_{}", capability.replace('.', "")))
            .collect(),
        _ => Vec::new(),
    }
}

fn local_amd_chips() -> Vec<String> {
    let nodes = fs::read_dir("/sys/class/kfd/kfd/topology/nodes");
    let nodes = nodes.into_iter().flatten().flatten();
    let described = |node: fs::DirEntry| {
        let properties = fs::read_to_string(node.path().join("properties")).ok()?;
        let number = node.file_name().into_string().ok()?;
        amd_chip(&properties, &number, |name| std::env::var(name).ok())
    };
    nodes.filter_map(described).collect()
}

/// The chip that AMD's runtime takes a node for. The kernel gives it as major * 10,000 + minor * 100 +
/// stepping, and a CPU as zero. A variable for that node, or one for all, comes first.
fn amd_chip(
    properties: &str,
    node: &str,
    variable: impl Fn(&str) -> Option<String>,
) -> Option<String> {
    let mut lines = properties.lines();
    let version = lines.find_map(|line| line.strip_prefix("gfx_target_version "))?;
    let version: u32 = version.trim().parse().ok().filter(|&it| it != 0)?;
    let given = variable(&format!("{OVERRIDE}_{node}")).or_else(|| variable(OVERRIDE));
    let given = given.and_then(|text| {
        let parts: Option<Vec<u32>> = text.split('.').map(|it| it.trim().parse().ok()).collect();
        parts?.try_into().ok()
    });
    let [major, minor, stepping] =
        given.unwrap_or([version / 10_000, version / 100 % 100, version % 100]);
    (major >= 9).then(|| format!("gfx{major}{minor}{stepping:x}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chip(version: u32, variables: &[(&str, &str)]) -> Option<String> {
        let variable = |name: &str| Some(variables.iter().find(|it| it.0 == name)?.1.to_owned());
        amd_chip(
            &format!("simd_count 4\ngfx_target_version {version}\n"),
            "2",
            variable,
        )
    }

    #[test]
    fn amd_chips_are_named_from_the_kernels_numbers() {
        assert_eq!(chip(90010, &[]).as_deref(), Some("gfx90a"));
        assert_eq!(chip(110000, &[]).as_deref(), Some("gfx1100"));
        assert_eq!(chip(0, &[]), None);
    }

    #[test]
    fn an_override_renames_a_gpu_and_never_a_cpu() {
        let all = ("HSA_OVERRIDE_GFX_VERSION", "10.3.0");
        assert_eq!(chip(100302, &[all]).as_deref(), Some("gfx1030"));
        assert_eq!(chip(0, &[all]), None);
        let own = ("HSA_OVERRIDE_GFX_VERSION_2", "9.0.10");
        let other = ("HSA_OVERRIDE_GFX_VERSION_1", "11.0.0");
        assert_eq!(chip(90012, &[all, own, other]).as_deref(), Some("gfx90a"));
        assert_eq!(chip(90012, &[other]).as_deref(), Some("gfx90c"));
    }
}
