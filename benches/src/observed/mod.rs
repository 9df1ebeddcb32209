//! Systems that make their own choices, through the macro and a test binary in cargo's default profile.
//!
//! The crate is `benches/observed`, with the seeded models of `subjects` added.

mod subjects;

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::{Table, scratch};
use subjects::Subject;

const RUNS: u64 = 1000;

/// The default walk of 20,000 steps would make a thousand runs slow. One that finds a fault ends early.
const RIGHT_WALK: &str = "50";
const FAULTY_WALK: &str = "500";

const MODELS_OF_A_SIZE: u64 = 5;
const RUNS_OF_A_MODEL: u64 = 20;

/// Models and systems are seeded from `seed` on.
pub fn run(shell: &Shell, seed: u64) -> Result<()> {
    let of_size = |generate: fn(u64, usize) -> Subject, size| {
        Vec::from_iter((seed..seed + MODELS_OF_A_SIZE).map(|seed| generate(seed, size)))
    };
    let mut groups = Vec::new();
    for actions in [10, 20, 40] {
        groups.push((format!("activities of {actions} actions"), of_size(subjects::activity, actions)));
    }
    for states in [5, 10, 20] {
        groups.push((format!("LTSs of {states} states"), of_size(subjects::lts, states)));
    }
    let tests = Tests::build(shell, groups.iter().flat_map(|(_, subjects)| subjects))?;
    steps_to_reach(&tests, &groups, seed..seed + RUNS_OF_A_MODEL)?;
    right_systems(&tests, seed..seed + RUNS)?;
    faulty_systems(&tests, seed..seed + RUNS)
}

fn steps_to_reach(tests: &Tests, groups: &[(String, Vec<Subject>)], seeds: Range<u64>) -> Result<()> {
    let columns = ["models", "ritedap", "uniform walk", "ratio (target 0.5)", "worst model"];
    let table = Table::new("Mean steps until every choice is taken", &columns);
    for (name, subjects) in groups {
        let (mut ours, mut uniform, mut ratios) = (Vec::new(), Vec::new(), Vec::new());
        for subject in subjects {
            let steps = seeds.clone().map(|seed| tests.steps_to_reach(subject, seed));
            let steps = mean(&steps.collect::<Result<Vec<_>>>()?);
            // These runs cost next to nothing, so there are more of them.
            let walks = (seeds.start..seeds.start + RUNS).map(|seed| subject.uniform_steps(seed) as f64);
            let walked = mean(&Vec::from_iter(walks));
            ours.push(steps);
            uniform.push(walked);
            ratios.push(steps / walked);
        }
        let geometric_mean = mean(&Vec::from_iter(ratios.iter().map(|ratio| ratio.ln()))).exp();
        table.row(&[
            name,
            &format!("{:.0}", mean(&ours)),
            &format!("{:.0}", mean(&uniform)),
            &format!("{geometric_mean:.2}"),
            &format!("{:.2}", ratios.into_iter().fold(0.0, f64::max)),
        ]);
    }
    Ok(())
}

fn right_systems(tests: &Tests, seeds: Range<u64>) -> Result<()> {
    let columns = ["model", "runs that failed (target 0)", "runs with a scenario not reached"];
    let table = Table::new(
        &format!("A right system, {RUNS} runs of the plan and a walk of {RIGHT_WALK} steps"),
        &columns,
    );
    for (name, module) in [
        ("an activity with a retry loop", "right::retry_tests"),
        ("an LTS", "right::kiosk_tests"),
        ("an LTS with arguments and balances", "right::bank_tests"),
    ] {
        let (mut failed, mut not_reached) = (0, 0);
        for seed in seeds.clone() {
            let said = tests.run(module, seed, RIGHT_WALK)?;
            failed += u64::from(!said.contains("test result: ok"));
            not_reached += u64::from(said.contains("was not reached"));
        }
        table.row(&[&name, &failed, &not_reached]);
    }
    Ok(())
}

fn faulty_systems(tests: &Tests, seeds: Range<u64>) -> Result<()> {
    let with_walk = format!("by the plan and a walk of {FAULTY_WALK} steps (target 999)");
    let title = format!("A fault behind three unlucky answers, {RUNS} runs");
    let table = Table::new(&title, &["model", "found by the plan", &with_walk]);
    for (name, module) in [
        ("an activity that counts them", "faulty::counted_tests"),
        ("an activity with a loop and no counter", "faulty::looping_tests"),
        ("an LTS with no counter", "faulty::kiosk_tests"),
    ] {
        let (mut by_plan, mut by_either) = (0, 0);
        for seed in seeds.clone() {
            let said = tests.run(module, seed, FAULTY_WALK)?;
            // Each failed test has a section, which begins with its name.
            let mut found = said.split("\n---- ").skip(1).filter(|text| text.contains("the seeded fault"));
            by_either += u64::from(found.clone().next().is_some());
            by_plan += u64::from(found.any(|text| !text.starts_with(&format!("{module}::walk"))));
        }
        table.row(&[&name, &by_plan, &by_either]);
    }
    Ok(())
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

struct Tests<'s> {
    shell: &'s Shell,
    binary: PathBuf,
}

impl<'s> Tests<'s> {
    fn build<'a>(shell: &'s Shell, subjects: impl Iterator<Item = &'a Subject>) -> Result<Self> {
        let root = Path::new("target/benches/observed");
        let manifest = format!(
            "[package]\nname = \"observed\"\nedition = \"2024\"\n[workspace]\n\
             [dev-dependencies]\nfastrand = \"2\"\nritedap.path = {:?}\n",
            shell.current_dir()
        );
        scratch::write(shell, &root.join("Cargo.toml"), &manifest)?;
        for file in shell.read_dir("benches/observed")? {
            let name = file.file_name().context("a file has a name")?;
            scratch::write(shell, &root.join("src").join(name), &shell.read_file(&file)?)?;
        }
        let modules = subjects.map(|subject| format!("mod {} {{\n{}\n}}\n", subject.name, subject.code));
        scratch::write(shell, &root.join("src/generated.rs"), &String::from_iter(modules))?;
        Ok(Self { shell, binary: scratch::test_binary(shell, root, &["--target-dir", "target"])? })
    }

    /// Runs the tests of a module in the plan's order and then its walk, and returns all that they print.
    fn run(&self, module: &str, seed: u64, walk: &str) -> Result<String> {
        let binary = &self.binary;
        let output = cmd!(self.shell, "{binary} {module}:: --test-threads=1")
            .env("SYSTEM_SEED", seed.to_string())
            .envs([("RITEDAP_WALK", walk), ("RITEDAP_SHRINK", "off"), ("RUST_BACKTRACE", "0")])
            .quiet()
            .ignore_status()
            .output()?;
        let said = String::from_utf8(output.stdout)? + &String::from_utf8(output.stderr)?;
        ensure!(!said.contains("running 0 tests"), "{module} has no tests");
        Ok(said)
    }

    fn steps_to_reach(&self, subject: &Subject, seed: u64) -> Result<f64> {
        let said = self.run(&format!("generated::{}", subject.name), seed, "1000000")?;
        ensure!(!said.contains("FAILED"), "a right system failed with seed {seed}:\n{said}");
        let steps = said.lines().find_map(|line| line.strip_prefix("all taken after "));
        Ok(steps.with_context(|| format!("a choice was never taken with seed {seed}:\n{said}"))?.parse()?)
    }
}
