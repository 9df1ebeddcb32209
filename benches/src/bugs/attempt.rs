//! Runs one tool on one bug with one seed, in a process of its own, and reads what the judge counted.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};

use super::corpus::Bug;

/// The steps that each tool gets at equal steps, and that a miss counts as.
pub const EQUAL_STEPS: u64 = 20_000;

/// A row of the table.
#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    /// ritedap with its walk turned off.
    Plan,
    /// The same, with the actions renamed by this seed.
    RenamedPlan(u64),
    /// ritedap at its defaults.
    PlanAndWalk,
    /// A uniform random walk.
    Uniform,
    /// proptest-state-machine.
    Proptest(Effort),
    /// hegeltest.
    Hegel(Effort),
}

/// How long a peer searches.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// For its default number of test cases.
    Defaults,
    /// For [`EQUAL_STEPS`] steps.
    EqualSteps,
}

/// What the judge saw of a search that found its bug.
#[derive(Clone, Copy)]
pub struct Found {
    /// The steps up to the first failure.
    pub steps: u64,
    /// The length of the shortest scenario that failed.
    pub length: u64,
    /// The steps after the first failure, if the tool went on to shrink it.
    pub shrinking_steps: Option<u64>,
}

impl Tool {
    /// What the table calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plan => "ritedap, the plan alone",
            Self::RenamedPlan(_) => "ritedap, the plan alone, renamed",
            Self::PlanAndWalk => "ritedap, plan and walk",
            Self::Uniform => "uniform walk, 20,000 steps",
            Self::Proptest(Effort::Defaults) => "proptest-state-machine, defaults",
            Self::Proptest(Effort::EqualSteps) => "proptest-state-machine, 20,000 steps",
            Self::Hegel(Effort::Defaults) => "hegeltest, defaults",
            Self::Hegel(Effort::EqualSteps) => "hegeltest, 20,000 steps",
        }
    }

    /// Runs the tool, and returns `None` if it misses the bug. Seed 0 is ritedap's default.
    pub fn attempt(self, binary: &Path, bug: &Bug, seed: u64, shrinks: bool) -> Result<Option<Found>> {
        let output = self.command(binary, bug, seed, shrinks).output()?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        let report = stderr.lines().rev().find_map(|line| line.strip_prefix("judge: ")).unwrap_or_default();
        let numbers: Result<Vec<u64>, _> = report.split_whitespace().map(str::parse).collect();
        match (numbers.context("the judge's report is not numbers")?.as_slice(), output.status.code()) {
            ([_], Some(0)) => Ok(None),
            // The test runner exits with 101 after a failed test.
            (&[all_steps, steps, length], Some(0 | 101)) => {
                Ok(Some(Found { steps, length, shrinking_steps: shrinks.then_some(all_steps - steps) }))
            }
            _ => bail!(
                "{}\n{} on {} with seed {seed} ended with no verdict ({})",
                String::from_utf8_lossy(&output.stdout),
                self.name(),
                bug.id,
                output.status,
            ),
        }
    }

    fn command(self, binary: &Path, bug: &Bug, seed: u64, shrinks: bool) -> Command {
        let id = bug.identifier();
        let filter = match self {
            Self::Plan | Self::PlanAndWalk => format!("bug_{id}::"),
            Self::RenamedPlan(renaming) => format!("renamed_{renaming}_{id}::"),
            Self::Uniform => format!("others_{id}::uniform"),
            Self::Proptest(_) => format!("others_{id}::proptest"),
            Self::Hegel(_) => format!("others_{id}::hegel"),
        };
        // Longer than any tool's own limit: hegeltest shrinks for up to five minutes.
        let mut command = Command::new("timeout");
        command.arg("400").arg(binary).args([&filter, "--test-threads=1"]);
        for (name, _) in std::env::vars_os() {
            let text = name.to_string_lossy();
            if ["RITEDAP_", "PROPTEST_", "HEGEL_", "BUGS_"].iter().any(|prefix| text.starts_with(prefix)) {
                command.env_remove(&name);
            }
        }
        command.env("RUST_BACKTRACE", "0").env("BUGS_SEED", seed.to_string());
        if seed != 0 {
            command.env("RITEDAP_SEED", seed.to_string());
        }
        if shrinks {
            command.env("BUGS_SHRINK", "1");
        }
        match self {
            Self::Plan | Self::RenamedPlan(_) => {
                command.env("RITEDAP_WALK", "off");
            }
            Self::Uniform | Self::Proptest(Effort::EqualSteps) | Self::Hegel(Effort::EqualSteps) => {
                command.env("BUGS_STEP_LIMIT", EQUAL_STEPS.to_string());
            }
            Self::PlanAndWalk | Self::Proptest(Effort::Defaults) | Self::Hegel(Effort::Defaults) => {}
        }
        command
    }
}
