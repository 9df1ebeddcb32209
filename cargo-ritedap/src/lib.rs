//! The `cargo ritedap` command. The library is there for its own tests, fuzzers and benchmarks, and may change
//! in any release.

// None of these modules imports one that comes later.
mod failure;

mod sources;

mod render;

mod output;

mod figures;

mod flags;

mod files;

mod mark;

pub mod rust;

mod workspace;

pub mod import;

mod accepted;

mod input;

pub mod export;

mod plan;

mod skeleton;

mod eval;

pub mod report;

mod cli;

pub use cli::main;
pub use failure::Failure;
pub use sources::{FileId, Sources};
