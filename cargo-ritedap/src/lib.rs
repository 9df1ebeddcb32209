//! The `cargo ritedap` command. The library is there for its own tests, fuzzers and benchmarks, and may change
//! in any release.

mod cli;
mod eval;
pub mod export;
mod failure;
mod figures;
mod flags;
pub mod import;
mod input;
mod output;
mod plan;
pub mod report;
pub mod rust;
mod skeleton;
mod sources;

pub use cli::main;
pub use failure::Failure;
pub use sources::{FileId, Sources};
