//! Whether "covered" is true: the share of single slips that a plan reveals, and what it makes of a budget.

mod budgets;
mod guarded;
mod mealy;
mod targets;

#[path = "../../../src/tests/slips/mutant.rs"]
mod mutant;
#[path = "../../../src/tests/slips/random.rs"]
#[allow(dead_code, reason = "the property test uses the rest")]
mod random;
#[path = "../../../src/tests/slips/sketch.rs"]
mod sketch;

use std::path::Path;

use anyhow::Result;
use ritedap_core::Plan;
use xshell::Shell;

pub fn run(shell: &Shell, folder: Option<&Path>, seed: u64) -> Result<()> {
    guarded::run(seed)?;
    targets::run(shell, folder, seed)?;
    budgets::run(seed)
}

fn steps(plan: &Plan<'_>) -> usize {
    plan.scenarios().iter().map(|scenario| scenario.steps().count()).sum()
}

/// Rounded down, so that only all of them read 100%.
fn share(part: usize, whole: usize) -> String {
    let permille = 1000 * part / whole.max(1);
    format!("{}.{}% ({part} of {whole})", permille / 10, permille % 10)
}
