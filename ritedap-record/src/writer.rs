//! Writes a record. Whatever goes wrong with that, the test goes on.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::SystemTime;

use nanoserde::SerJson;

use crate::event::FORMAT;
use crate::folder::{record_name, results_folder, run_folder};
use crate::runner::Runner;
use crate::sources::fingerprint_of_run;
use crate::{Began, Event};

/// The record of a running test. The default one writes nothing.
#[derive(Default)]
pub struct Writer {
    file: Option<File>,
    prints: bool,
}

/// What the tests of one process share. They are all of one package.
struct Process {
    runner: Runner,
    folder: Option<PathBuf>,
    sources: Option<String>,
}

impl Writer {
    /// Starts the record of a test of the package in `package`. It fills in the format, run, time, attempt and sources.
    pub fn begin(began: Began, package: &Path) -> Self {
        static PROCESS: OnceLock<Process> = OnceLock::new();
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        if cfg!(any(miri, target_family = "wasm")) {
            return Self::default();
        }
        let process = PROCESS.get_or_init(|| {
            let (runner, results) = (Runner::of_this_process(), results_folder());
            let folder = results.as_ref().and_then(|results| run_folder(results, runner.run.as_deref()));
            let sources = fingerprint_of_run(package, folder.as_deref()).ok();
            Process { runner, folder, sources }
        });
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        let name = record_name(time, COUNT.fetch_add(1, Ordering::Relaxed));
        let mut writer = Self {
            file: process.folder.as_ref().and_then(|folder| File::create(folder.join(name)).ok()),
            prints: process.runner.is_nextest,
        };
        writer.write(&Event::Began(Began {
            format: FORMAT,
            run: process.runner.run.clone(),
            time,
            attempt: process.runner.attempt,
            sources: process.sources.clone(),
            ..began
        }));
        writer
    }

    /// Adds a line.
    pub fn write(&mut self, event: &Event) {
        if let Some(file) = &mut self.file
            && file.write_all((event.serialize_json() + "\n").as_bytes()).is_err()
        {
            self.file = None;
        }
        if self.prints {
            let _ = io::stderr().write_all(event.printed().as_bytes());
        }
    }
}
