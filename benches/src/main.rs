//! Runs every benchmark, and prints the tables of docs/performance.md.

mod bugs;
mod builds;
mod data;
mod edits;
mod faults;
mod least;
mod ledger;
mod limits;
mod models;
mod mutants;
mod observed;
mod peers;
mod planning;
mod scratch;
mod slips;
mod timing;
mod walk;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Parser, ValueEnum};
use xshell::Shell;

/// Prints the tables of docs/performance.md. Build it with `--release`.
#[derive(Parser)]
struct Args {
    /// Which tables to print [default: all]
    sections: Vec<Section>,
    /// A folder of real models, in `graphwalker`, `mealy/mqtt`, `mealy/tls` and `aut`
    #[arg(long, value_name = "FOLDER")]
    models: Option<PathBuf>,
    /// The first seed of models and systems. Tune with one below 1000, so that the default stays unseen
    #[arg(long, default_value_t = 1000)]
    seed: u64,
    /// How long `walk` walks on each model to measure memory
    #[arg(long, value_name = "TIME", default_value = "1min")]
    walk_for: String,
    /// Plan the model on standard input with these options, and print the time and memory
    #[arg(long, hide = true)]
    child: Option<String>,
    /// Run this command, and print its time, memory and outcome
    #[arg(long, hide = true, num_args = 1.., allow_hyphen_values = true)]
    watch: Vec<String>,
    #[command(flatten)]
    bugs: bugs::Options,
}

#[derive(Clone, Copy, ValueEnum)]
enum Section {
    Faults,
    Mutants,
    Ledger,
    Slips,
    Bugs,
    Walk,
    Observed,
    Data,
    Parts,
    Edits,
    Planning,
    Xstate,
    Builds,
    Shapes,
    Refusals,
    Limits,
    Peers,
}

/// The least-cost tour of an LTS, with none of the further goals of the default.
const LEAST_TOUR: &str = "derive = transitions";

/// The same, with tours of any length.
const LIFTED: &str = "derive = transitions, max_steps = 1000000000";

fn main() -> Result<()> {
    let args = Args::parse();
    if let Some(options) = &args.child {
        return timing::child(options);
    }
    if !args.watch.is_empty() {
        return timing::watch(&args.watch);
    }
    let models = args.models.as_deref().map(Path::canonicalize).transpose()?;
    let shell = Shell::new()?;
    shell.change_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    for section in if args.sections.is_empty() { Section::value_variants() } else { &args.sections } {
        match section {
            Section::Faults => faults::run(args.seed)?,
            Section::Mutants => mutants::run(&shell)?,
            Section::Ledger => ledger::run(&shell)?,
            Section::Slips => slips::run(&shell, models.as_deref(), args.seed)?,
            Section::Bugs => bugs::run(&shell, &args.bugs)?,
            Section::Walk => walk::run(&shell, args.seed, &args.walk_for)?,
            Section::Observed => observed::run(&shell, args.seed)?,
            Section::Data => data::run(&shell)?,
            Section::Parts => data::parts(args.seed),
            Section::Edits => edits::run(args.seed)?,
            Section::Planning => planning::run(&shell, args.seed)?,
            Section::Xstate => planning::xstate(&shell)?,
            Section::Builds => builds::run(&shell, args.seed)?,
            Section::Shapes => builds::shapes(&shell, args.seed)?,
            Section::Refusals => planning::refusals(&shell)?,
            Section::Limits => limits::run(&shell)?,
            Section::Peers => match &models {
                Some(folder) => peers::run(&shell, folder)?,
                None => eprintln!("\nThe comparison with GraphWalker needs `--models FOLDER`."),
            },
        }
    }
    Ok(())
}

/// A Markdown table, printed row by row as the figures come in.
struct Table;

impl Table {
    fn new(title: &str, columns: &[&str]) -> Self {
        println!("\n## {title}\n\n| {} |\n{}|", columns.join(" | "), "|---".repeat(columns.len()));
        Self
    }

    fn row(&self, cells: &[&dyn Display]) {
        println!("| {} |", Vec::from_iter(cells.iter().map(ToString::to_string)).join(" | "));
    }
}
