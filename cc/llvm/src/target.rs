//! A chip that code is built for.

use anyhow::{Context, Result, bail};
use gpuc_chip::{Sm, Vendor};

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

    pub fn cpu(&self) -> &str {
        self.arch.split(':').next().unwrap_or_default()
    }

    /// How many times over an AMD chip's stack pointer counts each byte. Where the stack is reached
    /// through a buffer, that is once for each lane.
    pub fn stack_scale(&self) -> u32 {
        let is_any = |starts: &[&str]| starts.iter().any(|it| self.cpu().starts_with(it));
        if is_any(&["gfx90", "gfx9-generic"]) {
            64
        } else if is_any(&["gfx10"]) {
            32
        } else {
            1
        }
    }

    /// An NVIDIA chip's number, such as 90.
    pub fn capability(&self) -> Option<u32> {
        Sm::parse(&self.arch).map(|it| it.number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_id_gives_its_features() {
        let target = Target::parse("gfx90a:sramecc+:xnack-").unwrap();
        assert_eq!(
            (target.cpu(), &*target.features),
            ("gfx90a", "+sramecc,-xnack")
        );
    }
}
