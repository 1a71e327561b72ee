//! `gpuc-fetch CACHE PREFIX SPEC...` installs conda-forge packages into `PREFIX`, and keeps its
//! downloads in `CACHE`. gpuc's set-up builds and runs it where there is no micromamba.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use rattler::install::Installer;
use rattler::package_cache::PackageCache;
use rattler_conda_types::{
    Channel, ChannelConfig, MatchSpec, ParseStrictness, RepoDataRecord, Subdir,
};
use rattler_repodata_gateway::Gateway;
use rattler_solve::{SolverImpl, SolverTask, resolvo};
use rattler_virtual_packages::{VirtualPackageOverrides, VirtualPackages};

const CHANNEL: &str = "conda-forge";

#[tokio::main]
async fn main() -> Result<()> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [cache, prefix, specs @ ..] = arguments.as_slice() else {
        bail!("usage: gpuc-fetch CACHE PREFIX SPEC...");
    };
    let cache = PathBuf::from(cache);
    let specs = specs
        .iter()
        .map(|spec| parse(&spec.to_string_lossy()))
        .collect::<Result<_>>()?;

    #[expect(
        deprecated,
        reason = "ring lacks post-quantum secrecy, but these files are public"
    )]
    let provider = rustls::crypto::ring::default_provider();
    provider
        .install_default()
        .map_err(|_| anyhow!("a TLS provider is already installed"))?;

    let packages = solve(&cache, specs).await?;
    let bytes: u64 = packages
        .iter()
        .filter_map(|package| package.package_record.size)
        .sum();
    eprintln!(
        "gpuc: installing {} packages ({} MB)",
        packages.len(),
        bytes.div_ceil(1_000_000)
    );
    Installer::new()
        .with_package_cache(PackageCache::new(cache.join("packages")))
        .install(prefix, packages)
        .await
        .with_context(|| format!("cannot install into {}", prefix.display()))?;
    Ok(())
}

fn parse(spec: &str) -> Result<MatchSpec> {
    MatchSpec::from_str(spec, ParseStrictness::Lenient)
        .with_context(|| format!("{spec:?} is not a conda package spec"))
}

/// The packages that satisfy `specs` on this machine, with all that they need.
async fn solve(cache: &Path, specs: Vec<MatchSpec>) -> Result<Vec<RepoDataRecord>> {
    let channel = Channel::from_str(CHANNEL, &ChannelConfig::default_with_root_dir(cache.into()))?;
    let platform = Subdir::current().context("conda has no packages for this platform")?;
    let gateway = Gateway::builder()
        .with_cache_dir(cache.join("index"))
        .finish();
    let available = gateway
        .query([channel], [platform, Subdir::NoArch], specs.clone())
        .recursive(true)
        .await
        .with_context(|| format!("cannot read the index of {CHANNEL}"))?;
    let system = VirtualPackages::detect(&VirtualPackageOverrides::from_env(), None)?;
    let task = SolverTask {
        specs,
        virtual_packages: system.into_generic_virtual_packages().collect(),
        ..SolverTask::from_iter(&available)
    };
    Ok(resolvo::Solver.solve(task)?.records)
}
