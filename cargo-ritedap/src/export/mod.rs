//! `export`: a model as the source of a picture, and a plan as a sheet.

mod dot;
mod label;
mod mermaid;
mod sheet;

pub use dot::dot;
pub use mermaid::mermaid;

use crate::input::Input;
use crate::{Failure, Sources, output};

/// Print the model as the source of a picture, or the plan as a sheet for manual testers
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo ritedap export tests/checkout.rs --to dot | dot -Tsvg > checkout.svg
  cargo ritedap export tests/checkout.rs --to csv --budget 30min > checkout.csv")]
pub(crate) struct Args {
    /// The format
    #[arg(long, value_name = "FORMAT")]
    to: Format,
    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// The model, for Graphviz
    Dot,
    /// The model, as a flowchart or a state diagram
    Mermaid,
    /// The plan, one step a row
    Csv,
}

pub(crate) fn run(args: &Args, sources: &mut Sources) -> Result<(), Failure> {
    let is_picture = !matches!(args.to, Format::Csv);
    let loaded =
        if is_picture { args.input.load(sources)? } else { args.input.load_with_snapshot(sources)? };
    loaded.refuse_flags(|_| is_picture, "a picture shows the whole model, and no plan")?;
    if is_picture {
        // A model with an error gets no picture either.
        loaded.explore()?;
    }
    match args.to {
        Format::Dot => output::print(|out| out.write_all(dot(&loaded.model).as_bytes())),
        Format::Mermaid => output::print(|out| out.write_all(mermaid(&loaded.model).as_bytes())),
        Format::Csv => {
            let plan = loaded.plan()?;
            output::print(|out| sheet::write(&plan, out))
        }
    }
}
