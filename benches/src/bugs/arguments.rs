//! Sets the models that were rewritten with arguments against their originals. Only ritedap runs on them.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use xshell::Shell;

use super::attempt::Tool;
use super::corpus::{Bug, Corpus, parse_model};
use super::{Attempts, Measured, Options, generate, median_text};
use crate::Table;

/// Prints nothing if no model of the corpus was rewritten. `original` is the test binary of the corpus.
pub fn print_tables(shell: &Shell, corpus: &Corpus, original: &Path, options: &Options) -> Result<()> {
    let mut bugs = corpus.bugs.clone();
    bugs.retain(|bug| corpus.rewritten_file(&bug.model).exists());
    if bugs.is_empty() {
        return Ok(());
    }
    let rewritten = generate::build_with_arguments(shell, corpus, &bugs)?;
    print_sizes(shell, corpus, &bugs)?;

    let table = Table::new(
        &format!("With arguments: {} ({} bugs)", corpus.name, bugs.len()),
        &[
            "tool",
            "mean bugs found",
            &format!("seeds of {} that found all", options.seeds),
            "speed against the original",
            "shrunk to the shortest",
            "median steps to shrink",
            "time to measure",
        ],
    );
    let measure = |tool: Tool| -> Result<[Measured; 2]> {
        let before = Measured::new(tool, &bugs, original, options)?;
        before.print_row(&table, &before);
        let after = Measured::new(tool, &bugs, &rewritten, options)?;
        after.print_row_as(&format!("{}, with arguments", tool.name()), &table, &before);
        Ok([before, after])
    };
    let plan = measure(Tool::Plan)?;
    let walk = measure(Tool::PlanAndWalk)?;

    let table = Table::new(
        &format!("Medians for each bug, without and with arguments: {}", corpus.name),
        &["bug", "steps: plan", "steps: plan and walk", "length, shrunk"],
    );
    let length_text = |attempts: &Attempts| median_text(attempts.shrunk().map(|found| found.length));
    for (index, bug) in bugs.iter().enumerate() {
        table.row(&[
            &bug.id,
            &plan.each_ref().map(|each| each.bugs[index].steps_text()).join(" to "),
            &walk.each_ref().map(|each| each.bugs[index].steps_text()).join(" to "),
            &walk.each_ref().map(|each| length_text(&each.bugs[index])).join(" to "),
        ]);
    }
    Ok(())
}

fn print_sizes(shell: &Shell, corpus: &Corpus, bugs: &[Bug]) -> Result<()> {
    let table = Table::new(
        &format!("Models, without and with arguments: {}", corpus.name),
        &["model", "lines", "actions", "steps of the plan"],
    );
    let print_row = |name: &str, [before, after]: [Size; 2]| {
        table.row(&[
            &name,
            &format!("{} to {}", before.lines, after.lines),
            &format!("{} to {}", before.actions, after.actions),
            &format!("{} to {}", before.steps, after.steps),
        ]);
    };
    let mut totals = [Size::default(); 2];
    for name in BTreeSet::from_iter(bugs.iter().map(|bug| &bug.model)) {
        let original = shell.read_file(corpus.folder.join(format!("models/{name}.rs")))?;
        let (rewritten, _) = corpus.rewritten(shell, name)?;
        let sizes = [Size::of(&original)?, Size::of(&rewritten)?];
        print_row(name, sizes);
        for (total, size) in totals.iter_mut().zip(sizes) {
            total.lines += size.lines;
            total.actions += size.actions;
            total.steps += size.steps;
        }
    }
    print_row("all", totals);
    Ok(())
}

#[derive(Clone, Copy, Default)]
struct Size {
    lines: usize,
    actions: usize,
    /// The steps of the default plan.
    steps: usize,
}

impl Size {
    fn of(text: &str) -> Result<Self> {
        let model = parse_model(text)?;
        let plan = model.plan(&ritedap_core::Options::default())?;
        let mut steps = 0;
        for scenario in plan.scenarios() {
            steps += scenario.steps().count();
        }
        Ok(Self { lines: text.trim().lines().count(), actions: model.actions.len(), steps })
    }
}
