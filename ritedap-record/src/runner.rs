//! What a test can tell of the program that runs it.

use std::env;

/// The run that a test process is part of.
pub(crate) struct Runner {
    /// What the tests of one run share, where that can be told.
    pub run: Option<String>,
    pub is_nextest: bool,
    /// Which attempt at the test this is, from 1.
    pub attempt: u32,
}

impl Runner {
    pub fn of_this_process() -> Self {
        match env::var("NEXTEST_RUN_ID") {
            Ok(run) if is_started_by_nextest() => {
                let attempt = env::var("NEXTEST_ATTEMPT").ok().and_then(|text| text.parse().ok());
                Self { run: Some(run), is_nextest: true, attempt: attempt.unwrap_or(1) }
            }
            _ => Self { run: cargo_process(), is_nextest: false, attempt: 1 },
        }
    }
}

/// A `cargo test` that one of nextest's tests runs inherits its variables, but not its arguments.
fn is_started_by_nextest() -> bool {
    let expected = env::var_os("NEXTEST_TEST_NAME").unwrap_or("--exact".into());
    env::args_os().any(|argument| argument == expected)
}

/// `cargo test` is the parent of all its binaries. Its start time tells it from an earlier one with the same id.
#[cfg(unix)]
fn cargo_process() -> Option<String> {
    env::var_os("CARGO")?;
    let parent = std::os::unix::process::parent_id();
    let status = std::fs::read_to_string(format!("/proc/{parent}/stat")).unwrap_or_default();
    let started = status.rsplit(") ").next().and_then(|fields| fields.split(' ').nth(19));
    Some(format!("{parent}-{}", started.unwrap_or_default()))
}

#[cfg(not(unix))]
fn cargo_process() -> Option<String> {
    None
}
