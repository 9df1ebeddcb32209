//! `import`: models from other formats.
//!
//! Each format's reader makes a `Graph` in the file's own words, and `lower` makes a draft of
//! that. Judging the draft is left to the core's checker.

// None of these modules imports one that comes later.
mod limits;

mod markup;

mod source;

mod label;

mod names;

mod graph;

mod start;

mod statechart;

mod aut;

mod dot;

mod graphwalker;

mod mermaid;

mod plantuml;

mod foreign;

mod format;

mod lower;

pub(crate) use names::is_made_from;

use ritedap_core::draft::Draft;
use ritedap_core::{Diagnostic, Error, ErrorKind, Limits};

use self::graph::Diagram;
use self::lower::Imported;
pub use crate::files::Choice;
use crate::files::Files;
use crate::{Failure, FileId, Sources, output};

const HINT: &str = "\
// Say what a fault would cost, so that the tests which matter most run first:
// put `#[risk(p = 0.1, damage = 500)]` above an action.";

/// Print a `model!` made from GraphWalker JSON, DOT, Aldebaran, Mermaid or PlantUML
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo ritedap import login.puml > tests/login.rs
  cargo ritedap import README.md --diagram 2 --start Idle
  cargo ritedap import shop.json cart.json --bound 5")]
pub(crate) struct Args {
    #[command(flatten)]
    files: Files,
}

pub(crate) fn run(args: &Args, sources: &mut Sources) -> Result<(), Failure> {
    let files = args.files.files.iter().map(|path| sources.read(path)).collect::<Result<Vec<_>, _>>()?;
    let Imported { draft, mut errors, .. } = import_with_remarks(sources, &files, &args.files)?;
    output::print(|out| out.write_all(source(&draft).as_bytes()))?;
    let checked = output::progress("checking", || -> Result<(), Error> {
        draft.check_with_all_errors(Limits::DEFAULT)?.explore()?;
        Ok(())
    });
    if let Err(error) = checked {
        errors.extend_from_slice(error.diagnostics());
    }
    fail_on_errors(errors)
}

/// The model in files of another format. It is not yet checked.
///
/// # Errors
/// If the files are malformed, hold something that no model can say, or leave open what `choice` does not settle.
pub fn read(sources: &mut Sources, files: &[FileId], choice: &Choice) -> Result<Draft, Failure> {
    let imported = import(sources, files, choice)?;
    fail_on_errors(imported.errors).map(|()| imported.draft)
}

/// [`read`] for a command.
pub(crate) fn draft(sources: &mut Sources, files: &[FileId], call: &Files) -> Result<Draft, Failure> {
    let imported = import_with_remarks(sources, files, call)?;
    fail_on_errors(imported.errors).map(|()| imported.draft)
}

/// A draft as a `model!`.
pub fn source(draft: &Draft) -> String {
    format!("{HINT}\nritedap::model! {{\n{}\n}}\n", textwrap::indent(&draft.to_string(), "    "))
}

fn import(sources: &mut Sources, files: &[FileId], choice: &Choice) -> Result<Imported, Failure> {
    let Diagram { title, graph } = format::chosen_diagram(sources, files, choice)?;
    lower::lower(&title, graph?, choice)
}

/// Imports, and tells the user the remarks.
fn import_with_remarks(sources: &mut Sources, files: &[FileId], call: &Files) -> Result<Imported, Failure> {
    let diagram = call.choice.diagram.clone().or_else(|| call.model.clone());
    let imported = import(sources, files, &Choice { diagram, ..call.choice.clone() })?;
    for remark in &imported.remarks {
        output::warn(&format!("note: {remark}"));
    }
    Ok(imported)
}

fn fail_on_errors(errors: Vec<Diagnostic>) -> Result<(), Failure> {
    if errors.is_empty() { Ok(()) } else { Err(Error::new(ErrorKind::Model, errors).into()) }
}
