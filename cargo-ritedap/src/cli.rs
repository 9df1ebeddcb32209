//! The commands, and what each exit status means.

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::{Failure, Sources, eval, export, import, output, plan, report, skeleton};

const EXAMPLES: &str = "\
Examples:
  cargo ritedap plan tests/checkout.rs
  cargo ritedap plan tests/checkout.rs --budget 10min --json
  cargo ritedap skeleton src/model.rs
  cargo ritedap eval tests/checkout.rs --faults charge_card,ship
  cargo ritedap import login.puml
  cargo ritedap export tests/checkout.rs --to mermaid
  cargo ritedap report tests/checkout.rs -o risk.html --junit junit.xml

Exit status: 0 done, 1 a faulty model or a failed `require`, 2 a wrong call.";

/// Risk-based, model-based testing: plans, skeletons, imports, exports and reports.
#[derive(Parser)]
#[command(name = "cargo-ritedap", bin_name = "cargo ritedap", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Plan(plan::Args),
    Skeleton(skeleton::Args),
    Eval(eval::Args),
    Import(import::Args),
    Export(export::Args),
    Report(report::Args),
    /// Print completions of `cargo-ritedap` for a shell
    #[command(after_help = "Example:\n  source <(cargo ritedap completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    // Cargo passes the subcommand's own name first.
    let mut arguments = Vec::from_iter(std::env::args_os());
    if arguments.get(1).is_some_and(|argument| argument == "ritedap") {
        arguments.remove(1);
    }
    let cli = Cli::parse_from(arguments);
    let mut sources = Sources::default();
    match run(cli.command, &mut sources) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            output::warn(&failure.render(&sources));
            ExitCode::from(failure.status())
        }
    }
}

fn run(command: Command, sources: &mut Sources) -> Result<(), Failure> {
    match command {
        Command::Plan(args) => plan::run(&args, sources),
        Command::Skeleton(args) => skeleton::run(&args, sources),
        Command::Eval(args) => eval::run(&args, sources),
        Command::Import(args) => import::run(&args, sources),
        Command::Export(args) => export::run(&args, sources),
        Command::Report(args) => report::run(args, sources),
        Command::Completions { shell } => {
            // `generate` panics when it cannot write, so it gets a buffer.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "cargo-ritedap", &mut script);
            output::print(|out| out.write_all(&script))
        }
    }
}
