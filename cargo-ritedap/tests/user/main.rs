//! End to end: what a user sees of the macros and the command line, from a crate of their own.

mod cases;
mod command_line;
mod crates;
mod data;
mod failures;
mod kept_plans;
mod observed;
#[path = "../scratch/mod.rs"]
mod scratch;
mod silent_passes;
mod walks;
