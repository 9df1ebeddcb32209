//! `import`: models from other formats.

use ritedap_core::draft::Draft;

use crate::input::Files;
use crate::{Failure, FileId, Sources, output};

/// Print a `model!` made from a file of another format
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    files: Files,
}

/// What a file of another format may leave open.
#[derive(clap::Args)]
pub(crate) struct Choice {}

pub(crate) fn run(args: &Args, sources: &mut Sources) -> Result<(), Failure> {
    let files = args.files.files.iter().map(|path| sources.read(path)).collect::<Result<Vec<_>, _>>()?;
    let draft = draft(sources, &files, &args.files)?;
    output::print(|out| out.write_all(source(&draft).as_bytes()))
}

/// The model in files of another format.
pub(crate) fn draft(sources: &mut Sources, files: &[FileId], _call: &Files) -> Result<Draft, Failure> {
    Err(Failure::call(format!("{} is not Rust source", sources.name(files[0])), "name a `.rs` file"))
}

/// A draft as a `model!`.
pub(crate) fn source(draft: &Draft) -> String {
    format!("ritedap::model! {{\n{}\n}}\n", textwrap::indent(&draft.to_string(), "    "))
}
