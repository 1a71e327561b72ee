//! Removes or weakens each fence, acquire and warp sync of the library, one at a time, and looks for
//! a test that then fails.

mod sites;

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::build::Builder;
use crate::check::Check;
use crate::program::Program;
use crate::{Kit, workspace};
pub use sites::Mutation;
use sites::{EXCUSE, Site};

/// The tests that are tried, as they are in every run of the kit.
const TESTS: &str = "tests/ordering/library/";
/// A mutant that runs this long hangs. The tests take a fraction of a second.
const SECONDS: u32 = 20;

struct Subject {
    program: Program,
    ptx: String,
}

struct Trial<'a> {
    kit: &'a Kit,
    subjects: Vec<Subject>,
    checks: Vec<Check>,
}

impl Trial<'_> {
    /// The first check that fails with this PTX in place of the program's image.
    fn failure(&self, program: &Program, ptx: &str) -> Result<Option<&str>> {
        let image = program.image(&self.kit.tests(), 0);
        fs::write(&image, ptx)?;
        let mut checks = self.checks.iter().filter(|check| check.image == image);
        let failed = checks.find(|check| check.run().is_err());
        Ok(failed.map(|check| check.name.as_str()))
    }

    /// None if no test has the instruction, and else the check that caught the change, if one did.
    fn verdict(&self, site: &Site, mutation: Mutation) -> Result<Option<Option<&str>>> {
        let mut verdict = None;
        for Subject { program, ptx } in &self.subjects {
            if let Some(mutant) = site.mutate(ptx, mutation)
                && verdict.insert(self.failure(program, &mutant)?).is_some()
            {
                break;
            }
        }
        Ok(verdict)
    }
}

/// Tries the sites whose places contain one of `filters`. The library in the builder's prefix must have line
/// tables. Returns whether each was caught or is explained.
pub fn run(builder: &Builder, kit: &Kit, filters: &[String]) -> Result<bool> {
    builder.build_kit(kit, &[TESTS])?;
    let mut trial = Trial {
        kit,
        subjects: Vec::new(),
        checks: Check::all(kit, "sim")?,
    };
    trial
        .checks
        .iter_mut()
        .for_each(|check| check.sim_seconds = SECONDS);
    for program in Program::find_all(&kit.tests())? {
        let image = fs::read(program.image(&kit.tests(), 0))?;
        let entries = gpuc_image::read(&image)?;
        let entry = entries
            .iter()
            .find(|entry| entry.kind == gpuc_image::Kind::Ptx);
        let ptx = String::from_utf8_lossy(entry.context("the image has no PTX")?.code).into_owned();
        let failure = trial.failure(&program, &ptx)?;
        ensure!(failure.is_none(), "{failure:?} fails with nothing changed");
        trial.subjects.push(Subject { program, ptx });
    }
    // The programs that are quickest to load come first.
    trial.subjects.sort_by_key(|subject| subject.ptx.len());

    let mut sites = sites::find_all(&workspace().join("device/src"))?;
    let is_chosen = |site: &Site, filter: &String| site.to_string().contains(filter);
    for filter in filters {
        let is_found = sites.iter().any(|site| is_chosen(site, filter));
        ensure!(is_found, "no site's place contains {filter:?}");
    }
    sites.retain(|site| filters.iter().any(|filter| is_chosen(site, filter)));
    let (mut tried, mut caught, mut unexplained) = ([0; 3], [0; 3], 0);
    for site in &sites {
        println!("{site:<22} {}", site.code);
        for (index, mutation) in Mutation::ALL.into_iter().enumerate() {
            let verdict = trial.verdict(site, mutation)?;
            tried[index] += usize::from(verdict.is_some());
            match verdict {
                Some(Some(check)) => {
                    caught[index] += 1;
                    println!("    {mutation:?}: caught by {check}");
                }
                Some(None) if site.is_excused => {
                    println!("    {mutation:?}: survives, as its comment explains")
                }
                Some(None) => {
                    unexplained += 1;
                    println!(
                        "    {mutation:?}: SURVIVES; add a test, or a comment with \"{EXCUSE} ...\""
                    );
                }
                None if mutation == Mutation::Removed => {
                    unexplained += 1;
                    println!("    NOT FOUND in the PTX; make a program in {TESTS} use it");
                }
                None => {}
            }
        }
    }
    for (index, mutation) in Mutation::ALL.into_iter().enumerate() {
        println!("{mutation:?}: {} of {} caught", caught[index], tried[index]);
    }
    Ok(unexplained == 0)
}
