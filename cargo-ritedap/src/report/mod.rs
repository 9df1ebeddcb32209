//! `report`: what to run in the time there is, and what risk is left after running it.
//!
//! Records and JUnit files give the evidence, the evidence gives each attribute its results, and those give each part
//! of the model its standing. The page and the Markdown show the same findings in the same words.

mod costs;
mod curves;
mod evidence;
mod failed;
mod html;
mod junit;
mod markdown;
mod results;
mod standing;
mod suites;
mod summary;
mod total;

pub use junit::Junit;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use ritedap_core::text::some_of;
use ritedap_core::{Plan, Span};

use crate::files::has_extension;
use crate::input::{Input, Loaded};
use crate::workspace::Workspace;
use crate::{Failure, Sources, output};
use curves::Curves;
use evidence::{Attempt, Evidence, Places};
use results::Results;
use standing::Standings;
use suites::Subject;
use total::{Row, Total};

/// Write a page that shows the risk which the plan covers and, with results, the risk that is left
#[derive(clap::Args)]
#[command(
    mut_arg("files", |files| files.required(false).help("The model's files, as for `plan` [default: every model of the workspace]")),
    after_help = "Examples:
  cargo test; cargo ritedap report -o risk.html --results
  cargo ritedap report -o risk.md --results machines/* --max-risk 5%
  cargo ritedap report tests/checkout.rs -o risk.html"
)]
pub(crate) struct Args {
    /// Where to write: Markdown if the name ends in .md, and else one self-contained HTML page. `-` is standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Show the results of the last `cargo test` or nextest run, or those in copies of target/ritedap
    #[arg(long, value_name = "DIR", num_args = 0..)]
    results: Option<Vec<PathBuf>>,
    /// Results as cargo-nextest writes them: one file, or one for each partition
    #[arg(long, value_name = "FILE")]
    junit: Vec<PathBuf>,
    /// Exit with status 1 if the results hold a failure, or if more risk than this is failing or untested
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    max_risk: Option<f64>,
    #[command(flatten)]
    input: Input,
}

/// Everything that the report of one plan says.
struct Report<'r> {
    plan: &'r Plan<'r>,
    /// Where the options came from, in words.
    origin: &'r str,
    /// Its tests, by file and module.
    tests: String,
    results: Option<Results>,
    /// If it stands alone: the notes on the evidence, and the tests that failed and are of no plan.
    notes: Vec<String>,
    other_failures: Vec<String>,
    standings: Standings,
    curves: Curves,
}

pub(crate) fn run(mut args: Args, sources: &mut Sources) -> Result<(), Failure> {
    args.sort_paths();
    args.refuse_to_overwrite_inputs()?;
    let has_results = args.results.is_some() || !args.junit.is_empty();
    if args.max_risk.is_some() && !has_results {
        return Err(Failure::call("`--max-risk` needs results", "add `--results`"));
    }
    let first_file = args.input.files.files.first();
    let (mut workspace, mut notes) = (None, Vec::new());
    let subjects = match first_file {
        Some(_) => vec![Subject { suites: vec![args.input.load_with_snapshot(sources)?] }],
        None => {
            args.input.refuse_without_files()?;
            let (subjects, left_out) =
                suites::subjects(workspace.insert(Workspace::around(Path::new("."))?), sources)?;
            notes = left_out;
            subjects
        }
    };
    let Some(first) = subjects.first() else {
        return Err(Failure::call("the workspace has no `model!`", "name the file of a model"));
    };
    if has_results && workspace.is_none() {
        let folder = first.suites[0].site.as_ref().and_then(|site| site.file.parent());
        workspace = Some(Workspace::around(folder.unwrap_or(Path::new(".")))?);
    }

    let suites = || subjects.iter().flat_map(|subject| &subject.suites);
    let modules = Vec::from_iter(suites().map(Loaded::module));
    let places = Places { folders: args.results.as_deref(), junit: &args.junit, modules: &modules };
    let evidence = workspace
        .as_ref()
        .filter(|_| has_results)
        .map(|workspace| Evidence::gather(workspace, &places, sources));
    let evidence = evidence.transpose()?;
    let plans = suites().map(Loaded::plan).collect::<Result<Vec<_>, _>>()?;
    let mut plans = plans.iter();
    let mut rows = Vec::new();
    for subject in &subjects {
        let reports = subject
            .suites
            .iter()
            .zip(&mut plans)
            .map(|(suite, plan)| Report::new(suite, plan, evidence.as_ref()));
        rows.push(Row::new(reports.collect::<Result<_, _>>()?));
    }
    let mut total = Total { rows, is_incomplete: !notes.is_empty(), notes, other_failures: Vec::new() };
    if let Some(evidence) = &evidence {
        total.notes.extend(evidence.notes.iter().cloned());
        total.is_incomplete |= !evidence.unreadable.is_empty();
        let unclaimed = unclaimed(evidence, &total);
        total.other_failures = other_failures(evidence, &unclaimed);
        let modules = BTreeSet::from_iter(unclaimed.iter().map(|attempt| &attempt.record.began.module_path));
        if first_file.is_none() && !modules.is_empty() {
            total.is_incomplete = true;
            let modules = some_of(modules, 5);
            total.notes.push(format!(
                "The report leaves out {modules}: it reads no model or attribute that a macro makes."
            ));
        }
    }
    args.write(&mut total, first_file.is_some())?;
    args.max_risk.map_or(Ok(()), |limit| hold_to(limit, &total))
}

impl<'r> Report<'r> {
    fn new(loaded: &'r Loaded, plan: &'r Plan<'r>, evidence: Option<&Evidence<'_>>) -> Result<Self, Failure> {
        let results = evidence.map(|evidence| Results::of(loaded, plan, evidence));
        Ok(Self {
            plan,
            origin: &loaded.origin,
            tests: loaded.site.as_ref().map_or("none".to_owned(), ToString::to_string),
            standings: Standings::of(&[(plan, results.as_ref())]),
            results,
            notes: Vec::new(),
            other_failures: Vec::new(),
            curves: output::progress("comparing the orders", || Curves::of(plan))?,
        })
    }
}

/// The tests that ran on the present sources, and are of no plan in the report.
fn unclaimed<'e>(evidence: &'e Evidence<'_>, total: &Total<'_>) -> Vec<&'e Attempt> {
    let results = total.reports().flat_map(|report| &report.results);
    let claimed = HashSet::<&usize>::from_iter(results.flat_map(|results| &results.claimed));
    let attempts = evidence.attempts.iter().enumerate();
    attempts
        .filter(|(index, attempt)| attempt.is_current && !claimed.contains(index))
        .map(|(_, attempt)| attempt)
        .collect()
}

fn other_failures(evidence: &Evidence<'_>, unclaimed: &[&Attempt]) -> Vec<String> {
    let failed = unclaimed.iter().filter(|attempt| attempt.has_failed()).map(|attempt| &attempt.record.began);
    let names = failed.map(|began| format!("{}::{}", began.module_path, began.name));
    BTreeSet::from_iter(names.chain(evidence.other_failures.iter().cloned())).into_iter().collect()
}

fn hold_to(limit: f64, total: &Total<'_>) -> Result<(), Failure> {
    let left = total.greatest_share_left();
    let (message, help) = if total.has_failed() {
        ("a test failed".to_owned(), "the report shows where")
    } else if total.is_incomplete {
        (
            "the report leaves out some tests, so their risk is not known".to_owned(),
            "the notes say which. Run them again, or name their files and report on them alone",
        )
    } else if 100.0 * left.fraction() > limit + 1e-9 || (limit == 0.0 && !left.is_zero()) {
        (
            format!("{} ({}), past `--max-risk {limit}%`", left.left(), left.amounts()),
            "run more of the plan, or raise its budget",
        )
    } else {
        return Ok(());
    };
    Err(Failure::model(Span::default(), message, help))
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().strip_suffix('%').and_then(|number| number.trim().parse().ok());
    number
        .filter(|number| (0.0..=100.0).contains(number))
        .ok_or("write a percentage from 0% to 100%, with its `%`")
}

impl Args {
    /// `--results` and `--junit *.xml` take several words, and the model may come after them.
    fn sort_paths(&mut self) {
        let files = &mut self.input.files.files;
        if let Some(folders) = &mut self.results {
            files.extend(folders.extract_if(.., |path| path.is_file()));
        }
        self.junit.extend(files.extract_if(.., |path| has_extension(path, &["xml"])));
    }

    /// Saves the report, and prints its headlines.
    fn write(&self, total: &mut Total<'_>, is_of_one_plan: bool) -> Result<(), Failure> {
        let is_markdown = has_extension(&self.output, &["md", "markdown"]);
        let mut lines = Vec::new();
        let text = if is_of_one_plan || total.reports().count() == 1 {
            let report = &mut total.rows[0].reports[0];
            report.notes.clone_from(&total.notes);
            report.other_failures.clone_from(&total.other_failures);
            lines.push(report.headline().text);
            lines.extend(report.caveats());
            if is_markdown {
                markdown::render(report)
            } else {
                output::progress("drawing", || html::render(report))
            }
        } else {
            lines = total.lines();
            if is_markdown {
                markdown::render_total(total)
            } else {
                output::progress("drawing", || html::render_total(total))
            }
        };
        output::save(&self.output, &text)?;
        for line in lines {
            output::warn(&line);
        }
        Ok(())
    }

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
