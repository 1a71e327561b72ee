//! The chips that code can be built for.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
pub use gpuc_chip::Vendor;
use gpuc_chip::{Reach, Sm};

/// What `libgpuc.a` names in place of a chip for the code that only `gpuc-cc` may link. clang's
/// linker would take `generic` code.
pub const LIBRARY_ARCH: &str = "gpuc-cc";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub vendor: Vendor,
    /// As the user names it: `sm_90`, `gfx942` or `gfx90a:xnack-`.
    pub arch: String,
    /// LLVM's feature list.
    pub features: String,
}

impl Target {
    pub fn parse(arch: &str) -> Result<Self> {
        let (vendor, features) = if arch.starts_with("sm_") {
            let version = Sm::parse(arch).and_then(Sm::oldest_ptx).with_context(|| {
                format!("--offload-arch: {arch} is not a known chip from sm_70 on")
            })?;
            (Vendor::Cuda, format!("+ptx{version}"))
        } else if arch.starts_with("gfx9") || arch.starts_with("gfx1") {
            // A target id spells `+xnack` as `xnack+`.
            let settings = arch.split(':').skip(1).map(|setting| {
                let name = setting.trim_end_matches(['+', '-']);
                format!("{}{name}", &setting[name.len()..])
            });
            (Vendor::Hip, settings.collect::<Vec<_>>().join(","))
        } else {
            bail!(
                "--offload-arch: {arch:?} is not a GPU that gpuc supports; \
                 use sm_70 or later, gfx900 or later, or native"
            );
        };
        Ok(Self {
            vendor,
            arch: arch.to_owned(),
            features,
        })
    }

    /// PTX that every NVIDIA driver since CUDA 11 compiles for its chip, and any local AMD GPU.
    pub fn defaults() -> Result<Vec<Self>> {
        Self::parse_all(
            [Sm::OLDEST.to_string()]
                .into_iter()
                .chain(local_amd_chips()),
        )
    }

    /// Parses chips and `native`, and drops repeats.
    pub fn parse_all(names: impl IntoIterator<Item = String>) -> Result<Vec<Self>> {
        let mut targets = Vec::new();
        for name in names {
            let chips = if name == "native" {
                [local_nvidia_chips(), local_amd_chips()].concat()
            } else {
                vec![name]
            };
            ensure!(
                !chips.is_empty(),
                "--offload-arch=native: this machine has no GPU; name a chip, or leave the flag out"
            );
            for chip in chips {
                let target = Self::parse(&chip)?;
                if !targets.contains(&target) {
                    targets.push(target);
                }
            }
        }
        Ok(targets)
    }

    pub fn cpu(&self) -> &str {
        self.arch.split(':').next().unwrap_or_default()
    }

    /// An NVIDIA chip's number, such as 90.
    pub fn capability(&self) -> Option<u32> {
        Sm::parse(&self.arch).map(|it| it.number)
    }

    /// Whether bitcode that was compiled for `arch` can be linked for this target.
    pub fn accepts(&self, arch: &str) -> bool {
        arch == "generic"
            || arch == LIBRARY_ARCH
            || arch == self.arch
            || Sm::parse(arch).is_some_and(|older| {
                older.reach == Reach::Later && Some(older.number) <= self.capability()
            })
    }

    /// What makes clang compile for this target.
    pub fn clang_flags(&self) -> Vec<String> {
        let mut flags = vec![format!("--target={}", self.vendor.triple())];
        flags.extend(match self.vendor {
            Vendor::Cuda => [
                format!("-march={}", self.arch),
                format!("--cuda-feature={}", self.features),
            ],
            Vendor::Hip => {
                // Version 6 needs ROCm 6.3, so only the generic chips, which need it, get it.
                let version = if self.arch.contains("generic") { 6 } else { 5 };
                [
                    format!("-mcpu={}", self.arch),
                    format!("-mcode-object-version={version}"),
                ]
            }
        });
        flags
    }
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
    nodes
        .filter_map(|node| fs::read_to_string(node.path().join("properties")).ok())
        .filter_map(|properties| amd_chip(&properties))
        .collect()
}

/// The kernel gives a chip as major * 10,000 + minor * 100 + stepping, and a CPU as zero.
fn amd_chip(properties: &str) -> Option<String> {
    let mut lines = properties.lines();
    let version = lines.find_map(|line| line.strip_prefix("gfx_target_version "))?;
    let version: u32 = version.trim().parse().ok()?;
    let (major, minor, stepping) = (version / 10_000, version / 100 % 100, version % 100);
    (major >= 9).then(|| format!("gfx{major}{minor}{stepping:x}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amd_chips_are_named_from_the_kernels_numbers() {
        let chip =
            |version: u32| amd_chip(&format!("simd_count 4\ngfx_target_version {version}\n"));
        assert_eq!(chip(90010).as_deref(), Some("gfx90a"));
        assert_eq!(chip(110000).as_deref(), Some("gfx1100"));
        assert_eq!(chip(0), None);
    }

    #[test]
    fn nvidia_bitcode_serves_later_chips_and_amd_bitcode_only_its_own() {
        let accepts = |target, arch| Target::parse(target).unwrap().accepts(arch);
        assert!(accepts("sm_90a", "sm_70") && accepts("sm_100", "sm_90"));
        assert!(!accepts("sm_70", "sm_90") && !accepts("sm_100", "sm_90a"));
        assert!(accepts("gfx942", "generic") && !accepts("gfx942", "gfx90a"));
        assert!(!accepts("gfx942", "sm_70"));
    }

    #[test]
    fn a_target_id_gives_its_features() {
        let target = Target::parse("gfx90a:sramecc+:xnack-").unwrap();
        assert_eq!(
            (target.cpu(), &*target.features),
            ("gfx90a", "+sramecc,-xnack")
        );
    }
}
