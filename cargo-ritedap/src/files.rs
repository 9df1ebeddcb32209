//! The arguments that name the files of a call, and say which model in them is meant.

use std::path::{Path, PathBuf};

/// The files, and which model in them is meant.
#[derive(clap::Args)]
pub(crate) struct Files {
    /// Rust source, or GraphWalker JSON, DOT, Aldebaran, Mermaid (also in Markdown) or PlantUML
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The model, where the files hold several
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
    #[command(flatten)]
    pub choice: Choice,
}

/// What a file of another format may leave open.
#[derive(clap::Args, Clone, Debug, Default, PartialEq, Eq)]
pub struct Choice {
    /// The diagram to import, by number or title, where the files hold several
    #[arg(long, value_name = "WHICH")]
    pub diagram: Option<String>,
    /// The node at which an imported diagram starts, by id or label
    #[arg(long, value_name = "NODE")]
    pub start: Option<String>,
    /// How far an unbounded GraphWalker counter goes [default: just past the numbers that it is used with]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub bound: Option<u32>,
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}
