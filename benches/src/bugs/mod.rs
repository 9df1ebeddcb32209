//! How soon each tool finds real, released bugs, and how well it shrinks them. `benches/bugs/README.md` has the method.

mod arguments;
mod attempt;
mod corpus;
mod generate;
mod rename;

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use ritedap_core::Model;
use xshell::Shell;

use crate::Table;
use attempt::{EQUAL_STEPS, Effort, Found, Tool};
use corpus::{Bug, Corpus};
use rename::RENAMINGS;

/// The flags of this section.
#[derive(clap::Args)]
#[command(next_help_heading = "Options of `bugs`")]
pub struct Options {
    /// Only this folder of benches/bugs [default: all]
    #[arg(long, value_name = "NAME")]
    corpus: Option<String>,
    /// How many seeds: the default one, and then 1, 2, ...
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    /// With how many of those seeds a failure is also shrunk. hegeltest, which is slow at it, gets a third
    #[arg(long, default_value_t = 3)]
    shrink_seeds: u64,
    /// Leave out proptest-state-machine and hegeltest. The uniform walk stays, since speeds are relative to it
    #[arg(long)]
    only_ritedap: bool,
    /// Only the table of the plan alone, which takes seconds
    #[arg(long)]
    only_plan: bool,
    /// Only the tables of the models that were rewritten with arguments
    #[arg(long, conflicts_with = "only_plan")]
    only_arguments: bool,
}

const PEERS: [Tool; 4] = [
    Tool::Proptest(Effort::Defaults),
    Tool::Proptest(Effort::EqualSteps),
    Tool::Hegel(Effort::Defaults),
    Tool::Hegel(Effort::EqualSteps),
];

/// Prints three tables for each corpus, and three more if it has models with arguments.
pub fn run(shell: &Shell, options: &Options) -> Result<()> {
    let mut corpora = Corpus::all(shell)?;
    if let Some(name) = &options.corpus {
        corpora.retain(|corpus| corpus.name == *name);
        ensure!(!corpora.is_empty(), "there is no benches/bugs/{name}/bugs.tsv");
    }
    for corpus in &corpora {
        let with_peers = !(options.only_ritedap || options.only_plan || options.only_arguments);
        let binary = generate::build(shell, corpus, with_peers)?;
        if !options.only_arguments {
            print_plan_alone(shell, corpus, &binary)?;
            if options.only_plan {
                continue;
            }
            print_tables(corpus, &binary, options)?;
        }
        arguments::print_tables(shell, corpus, &binary, options)?;
    }
    Ok(())
}

fn print_plan_alone(shell: &Shell, corpus: &Corpus, binary: &Path) -> Result<()> {
    let count_found = |tool: Tool| -> Result<usize> {
        let mut found = 0;
        for bug in &corpus.bugs {
            if tool.attempt(binary, bug, 0, false)?.is_some() {
                found += 1;
            }
        }
        Ok(found)
    };
    let table = Table::new(
        &format!("The plan alone: {} ({} bugs)", corpus.name, corpus.bugs.len()),
        &["names of the actions", "bugs found", "mean steps a model"],
    );
    table.row(&[&"as written", &count_found(Tool::Plan)?, &format!("{:.1}", mean_steps(shell, corpus)?)]);

    let mut counts = Vec::new();
    for seed in 1..=RENAMINGS {
        counts.push(count_found(Tool::RenamedPlan(seed))?);
    }
    let fewest = counts.iter().min().expect("there is a renaming");
    table.row(&[&format!("the worst of {RENAMINGS} renamings"), &format!("{fewest}, of {counts:?}"), &"-"]);
    Ok(())
}

/// The steps of the default plan. A model counts once, however many bugs share it.
fn mean_steps(shell: &Shell, corpus: &Corpus) -> Result<f64> {
    let names = BTreeSet::from_iter(corpus.bugs.iter().map(|bug| &bug.model));
    let mut steps = 0;
    for name in &names {
        let model: Model = format!("lts {name} {{{}}}", corpus.statements(shell, name)?).parse()?;
        for scenario in model.plan(&ritedap_core::Options::default())?.scenarios() {
            steps += scenario.steps().count();
        }
    }
    Ok(steps as f64 / names.len() as f64)
}

fn print_tables(corpus: &Corpus, binary: &Path, options: &Options) -> Result<()> {
    let measure = |tool| Measured::new(tool, &corpus.bugs, binary, options);
    let table = Table::new(
        &format!("Real bugs: {} ({} bugs)", corpus.name, corpus.bugs.len()),
        &[
            "tool",
            "mean bugs found",
            &format!("seeds of {} that found all", options.seeds),
            "speed against a uniform walk",
            "shrunk to the shortest",
            "median steps to shrink",
            "time to measure",
        ],
    );
    let uniform = measure(Tool::Uniform)?;
    let plan = measure(Tool::Plan)?;
    plan.print_row(&table, &uniform);
    let ritedap = measure(Tool::PlanAndWalk)?;
    ritedap.print_row(&table, &uniform);
    uniform.print_row(&table, &uniform);
    if !options.only_ritedap {
        for tool in PEERS {
            measure(tool)?.print_row(&table, &uniform);
        }
    }
    print_each_bug(corpus, &plan, &ritedap, &uniform);
    Ok(())
}

fn print_each_bug(corpus: &Corpus, plan: &Measured, ritedap: &Measured, uniform: &Measured) {
    let table = Table::new(
        &format!("Medians for each bug: {}", corpus.name),
        &[
            "bug",
            "steps: plan",
            "steps: plan and walk",
            "steps: uniform",
            "shortest known",
            "length: ritedap, shrunk",
            "length: uniform, not shrunk",
        ],
    );
    for ((plan, ritedap), uniform) in plan.bugs.iter().zip(&ritedap.bugs).zip(&uniform.bugs) {
        table.row(&[
            &plan.bug.id,
            &plan.steps_text(),
            &ritedap.steps_text(),
            &uniform.steps_text(),
            &plan.bug.shortest,
            &median_text(ritedap.shrunk().map(|found| found.length)),
            &median_text(uniform.found().map(|found| found.length)),
        ]);
    }
}

/// One tool's attempts at a whole corpus.
struct Measured<'c> {
    tool: Tool,
    seeds: usize,
    bugs: Vec<Attempts<'c>>,
    seconds: f64,
}

/// One tool's attempts at one bug.
struct Attempts<'c> {
    bug: &'c Bug,
    /// `None` is a miss.
    by_seed: Vec<Option<Found>>,
}

impl<'c> Measured<'c> {
    /// One attempt runs at a time, since ritedap's walk and shrinking have limits of time.
    fn new(tool: Tool, corpus: &'c [Bug], binary: &Path, options: &Options) -> Result<Self> {
        let shrink_seeds = match tool {
            Tool::Uniform | Tool::RenamedPlan(_) => 0,
            Tool::Hegel(_) => options.shrink_seeds.div_ceil(3),
            Tool::Plan | Tool::PlanAndWalk | Tool::Proptest(_) => options.shrink_seeds,
        };
        let start = Instant::now();
        let mut bugs = Vec::new();
        for bug in corpus {
            let mut by_seed = Vec::new();
            for seed in 0..options.seeds {
                by_seed.push(tool.attempt(binary, bug, seed, seed < shrink_seeds)?);
            }
            bugs.push(Attempts { bug, by_seed });
        }
        Ok(Self { tool, seeds: options.seeds.try_into()?, bugs, seconds: start.elapsed().as_secs_f64() })
    }

    fn print_row(&self, table: &Table, uniform: &Self) {
        self.print_row_as(self.tool.name(), table, uniform);
    }

    fn print_row_as(&self, name: &str, table: &Table, baseline: &Self) {
        let found = self.bugs.iter().flat_map(Attempts::found).count();
        let has_found_all = |&seed: &usize| self.bugs.iter().all(|attempts| attempts.by_seed[seed].is_some());
        let shrunk = self.bugs.iter().flat_map(Attempts::shrunk);
        table.row(&[
            &name,
            &format!("{:.1}", found as f64 / self.seeds as f64),
            &(0..self.seeds).filter(has_found_all).count(),
            &format!("{:.2}x", self.speed_against(baseline)),
            &self.share_shrunk_to_shortest(),
            &median_text(shrunk.filter_map(|found| found.shrinking_steps)),
            &format!("{:.0} s", self.seconds),
        ]);
    }

    /// The geometric mean, over bugs, of the ratio of median steps.
    fn speed_against(&self, baseline: &Self) -> f64 {
        let pairs = baseline.bugs.iter().zip(&self.bugs);
        let logarithms = pairs.map(|(theirs, ours)| (theirs.median_steps() / ours.median_steps()).ln());
        (logarithms.sum::<f64>() / self.bugs.len() as f64).exp()
    }

    fn share_shrunk_to_shortest(&self) -> String {
        let (mut shortest, mut all) = (0, 0);
        for attempts in &self.bugs {
            shortest += attempts.shrunk().filter(|found| found.length <= attempts.bug.shortest).count();
            all += attempts.shrunk().count();
        }
        if all == 0 {
            return "-".to_owned();
        }
        format!("{:.0}% ({shortest} of {all})", 100.0 * shortest as f64 / all as f64)
    }
}

impl Attempts<'_> {
    fn found(&self) -> impl Iterator<Item = &Found> {
        self.by_seed.iter().flatten()
    }

    fn shrunk(&self) -> impl Iterator<Item = &Found> {
        self.found().filter(|found| found.shrinking_steps.is_some())
    }

    /// A miss counts as [`EQUAL_STEPS`], and no find counts as worse than a miss.
    fn median_steps(&self) -> f64 {
        let steps =
            |attempt: &Option<Found>| attempt.map_or(EQUAL_STEPS, |found| found.steps.clamp(1, EQUAL_STEPS));
        median(self.by_seed.iter().map(steps)).expect("there is a seed")
    }

    /// The median, with the number of misses if there were any.
    fn steps_text(&self) -> String {
        let found = self.found().count();
        match self.by_seed.len() - found {
            0 => format!("{:.0}", self.median_steps()),
            _ if found == 0 => "-".to_owned(),
            misses => format!("{:.0} ({misses} missed)", self.median_steps()),
        }
    }
}

fn median(values: impl Iterator<Item = u64>) -> Option<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_unstable();
    let upper = *values.get(values.len() / 2)?;
    let lower = values[(values.len() - 1) / 2];
    Some((lower + upper) as f64 / 2.0)
}

fn median_text(values: impl Iterator<Item = u64>) -> String {
    median(values).map_or("-".to_owned(), |median| median.to_string())
}
