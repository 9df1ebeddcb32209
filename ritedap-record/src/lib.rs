//! What a test writes down for `cargo ritedap report`. `ritedap` is the crate to depend on.
//!
//! A record is a file of [`Event`]s, one line of JSON each, so that a test which is killed leaves what it has done.
//! Under nextest the same lines are printed, for its JUnit file.

mod event;
mod folder;
mod json;
mod manifest;
mod record;
mod runner;
mod sources;
mod writer;

pub use event::{Began, Binary, Ended, Event, Failure, Shrunk, Step, Tally, Test, Verdict, Walk};
pub use folder::{EXTENSION, FOLDER, folder_of_run, last_run};
pub use record::{Record, Unreadable};
pub use sources::sources_fingerprint;
pub use writer::Writer;
