//! `report`: what to run in the time there is, and what risk is left after running it.
//!
//! JUnit files give [`Results`], results give each part of the model its standing, and the page and the
//! Markdown show the same findings in the same words.

mod attempt;
mod curves;
mod html;
mod markdown;
mod results;
mod standing;
mod summary;

pub use results::Results;

use std::path::PathBuf;

use ritedap_core::Plan;
use ritedap_core::syntax::SuiteAttribute;

use crate::files::has_extension;
use crate::input::Input;
use crate::{Failure, Sources, output};
use curves::Curves;
use standing::Standings;

/// Write a page that shows the risk which the plan covers and, with results, the risk that is left
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo ritedap report tests/checkout.rs -o risk.html
  cargo ritedap report tests/checkout.rs -o risk.md --junit results/*.xml")]
pub(crate) struct Args {
    /// Where to write: Markdown if the name ends in .md, and else one self-contained HTML page. `-` is standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Results as cargo-nextest writes them: one file, or one for each partition
    #[arg(long, value_name = "FILE")]
    junit: Vec<PathBuf>,
    #[command(flatten)]
    input: Input,
}

/// Everything that a report says.
struct Report<'r> {
    plan: &'r Plan<'r>,
    /// Where the options came from, in words.
    origin: &'r str,
    results: Option<Results>,
    standings: Standings,
    curves: Curves,
}

pub(crate) fn run(mut args: Args, sources: &mut Sources) -> Result<(), Failure> {
    // The shell makes several words of `--junit *.xml`, and the model may come after them.
    args.junit.extend(args.input.files.files.extract_if(.., |path| has_extension(path, &["xml"])));
    args.refuse_to_overwrite_inputs()?;
    let loaded = args.input.load_with_snapshot(sources)?;
    let plan = loaded.plan()?;
    let module = loaded
        .attribute
        .as_ref()
        .map_or_else(|| format!("{}_tests", loaded.model.name), SuiteAttribute::module);
    let files = args.junit.iter().map(|path| sources.read(path)).collect::<Result<Vec<_>, _>>()?;
    let results = if files.is_empty() { None } else { Some(Results::read(sources, &files, &plan, &module)?) };

    let curves = output::progress("comparing the orders", || Curves::of(&plan))?;
    let standings = Standings::of(&plan, results.as_ref());
    let report = Report { plan: &plan, origin: &loaded.origin, results, standings, curves };
    let text = if has_extension(&args.output, &["md", "markdown"]) {
        markdown::render(&report)
    } else {
        output::progress("drawing", || html::render(&report))
    };
    output::save(&args.output, &text)?;
    for line in [report.headline().text].into_iter().chain(report.caveats()) {
        output::warn(&line);
    }
    Ok(())
}

impl Args {
    /// A model may be in a Markdown file, which one typo would replace with its report.
    fn refuse_to_overwrite_inputs(&self) -> Result<(), Failure> {
        if has_extension(&self.output, &["rs"]) {
            let message =
                format!("the report would be written to {}, which names Rust source", self.output.display());
            return Err(Failure::call(message, "give `-o` a name that ends in .html or .md"));
        }
        let Ok(output) = self.output.canonicalize() else { return Ok(()) };
        let mut inputs = self.input.files.files.iter().chain(&self.junit);
        match inputs.find(|input| input.is_file() && input.canonicalize().is_ok_and(|input| input == output))
        {
            Some(input) => Err(Failure::call(
                format!("the report would replace {}, which it is made from", input.display()),
                "give `-o` another name",
            )),
            None => Ok(()),
        }
    }
}
