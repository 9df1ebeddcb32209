//! `export`.

use crate::input::Input;
use crate::{Failure, Sources};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    input: Input,
}

pub(crate) fn run(args: &Args, sources: &mut Sources) -> Result<(), Failure> {
    args.input.load(sources)?;
    Err(Failure::call("`export` is not built yet", "use `plan`"))
}
