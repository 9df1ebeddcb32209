//! Every wrong target in Mealy machines, and the plan's steps beside those of a Wp suite.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use ritedap_core::{Model, Options};
use xshell::Shell;

use super::mealy::{Mealy, Sequence};
use super::{share, steps};
use crate::timing::seconds;
use crate::{Table, models, peers};

pub fn run(shell: &Shell, folder: Option<&Path>, seed: u64) -> Result<()> {
    let table = Table::new(
        "Wrong targets in Mealy machines",
        &["machine", "transitions", "revealed", "steps", "time to plan", "steps of Wp", "times fewer"],
    );
    match folder {
        Some(folder) => {
            for family in shell.read_dir(folder.join("mealy"))? {
                for path in peers::files(shell, &family) {
                    let model = peers::load(&path).with_context(|| format!("in {}", path.display()))?;
                    print_row(&table, &peers::name(&path), &model)?;
                }
            }
        }
        None => eprintln!("The learned machines need `--models FOLDER`."),
    }
    for states in [40, 50, 60] {
        print_row(&table, &format!("random, {states} states"), &models::mealy(seed, states).parse()?)?;
    }
    Ok(())
}

fn print_row(table: &Table, name: &str, model: &Model) -> Result<()> {
    let machine = Mealy::new(model).with_context(|| format!("in {name}"))?;
    let start = Instant::now();
    let plan = model.plan(&Options::default())?;
    let time = start.elapsed().as_secs_f64();

    let position = |action| model.action(action).expect("a step is an action").index();
    let suite =
        Vec::from_iter(plan.scenarios().iter().map(|planned| planned.steps().map(position).collect()));
    let (revealed, missed) = count_wrong_targets(&machine, &suite);

    let wp = machine.wp_suite();
    ensure!(count_wrong_targets(&machine, &wp) == (revealed + missed, 0), "Wp misses a target of {name}");
    let wp_steps: usize = wp.iter().map(Vec::len).sum();
    table.row(&[
        &name,
        &model.transitions.len(),
        &share(revealed, revealed + missed),
        &steps(&plan),
        &seconds(time),
        &wp_steps,
        &format!("{:.2}", wp_steps as f64 / steps(&plan) as f64),
    ]);
    Ok(())
}

/// Sends each transition to each other state. Returns how many of those mutants the suite reveals, and how many
/// it misses though they behave differently.
fn count_wrong_targets(machine: &Mealy, suite: &[Sequence]) -> (usize, usize) {
    let (mut revealed, mut missed) = (0, 0);
    for ((state, action), suffixes) in suffixes_by_transition(machine, suite) {
        let right_target = machine.table[state][action].target;
        let mut mutant = machine.clone();
        for target in (0..machine.table.len()).filter(|&target| target != right_target) {
            mutant.table[state][action].target = target;
            if suffixes.iter().any(|suffix| machine.differs(state, &mutant, state, suffix)) {
                revealed += 1;
            } else if machine.shortest_difference(machine.start, &mutant, machine.start).is_some() {
                missed += 1;
            }
        }
    }
    (revealed, missed)
}

/// For each state and action, each sequence of the suite from where it first takes that transition. A mutant of
/// the transition behaves as the machine does until there.
fn suffixes_by_transition<'s>(
    machine: &Mealy,
    suite: &'s [Sequence],
) -> BTreeMap<(usize, usize), Vec<&'s [usize]>> {
    let mut suffixes = BTreeMap::new();
    for (state, row) in machine.table.iter().enumerate() {
        suffixes.extend((0..row.len()).map(|action| ((state, action), Vec::new())));
    }
    for sequence in suite {
        let mut state = machine.start;
        let mut taken = BTreeSet::new();
        for (position, &action) in sequence.iter().enumerate() {
            if taken.insert((state, action)) {
                suffixes.entry((state, action)).or_default().push(&sequence[position..]);
            }
            state = machine.table[state][action].target;
        }
    }
    suffixes
}
