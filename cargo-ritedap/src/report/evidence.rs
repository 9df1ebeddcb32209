//! All that is known of the tests that ran: their records, from folders and JUnit files. It knows no plan.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use ritedap_core::text::some_of;
use ritedap_core::{Span, TestName};
use ritedap_record::{
    EXTENSION, FOLDER, Record, Unreadable, Verdict, folder_of_run, last_run, sources_fingerprint,
};
use walkdir::WalkDir;

use super::junit::{Case, Ending, Junit};
use crate::figures::count;
use crate::files::has_extension;
use crate::workspace::{Workspace, shown};
use crate::{Failure, Sources};

/// The folders of a target folder that are large, and hold no records.
const BUILD_FOLDERS: [&str; 5] = ["deps", "incremental", "build", ".fingerprint", ".git"];

pub(super) struct Evidence<'w> {
    pub workspace: &'w Workspace,
    pub attempts: Vec<Attempt>,
    /// The tests in JUnit files that failed, and left no record.
    pub other_failures: Vec<String>,
    pub notes: Vec<String>,
    /// The records that would have counted. Any of them may be of a failure.
    pub unreadable: Vec<(PathBuf, Unreadable)>,
}

/// One run of one test.
pub(super) struct Attempt {
    pub record: Record,
    pub ending: Ending,
    /// The file of its attribute.
    pub file: Option<PathBuf>,
    /// Whether the sources that it ran on are those of the workspace now.
    pub is_current: bool,
}

/// Where results are to come from.
pub(super) struct Places<'p> {
    /// With none, the last run in the workspace.
    pub folders: Option<&'p [PathBuf]>,
    pub junit: &'p [PathBuf],
    /// The modules of the tests that are reported on.
    pub modules: &'p [String],
}

impl Attempt {
    /// A test that never ended has failed, unless the runner cancelled it.
    pub fn has_failed(&self) -> bool {
        let has_ended_badly = match &self.record.ended {
            Some(ended) => ended.verdict == Verdict::Failed || matches!(self.ending, Ending::Failed(_)),
            None => self.ending != Ending::Cancelled,
        };
        has_ended_badly || self.record.failure.is_some()
    }
}

impl<'w> Evidence<'w> {
    pub fn gather(
        workspace: &'w Workspace,
        places: &Places<'_>,
        sources: &mut Sources,
    ) -> Result<Self, Failure> {
        let mut evidence = Self {
            workspace,
            attempts: Vec::new(),
            other_failures: Vec::new(),
            notes: Vec::new(),
            unreadable: Vec::new(),
        };
        let mut junits = Vec::new();
        for path in places.junit {
            let file = sources.read(path)?;
            junits.push(Junit::read(sources, file)?);
        }

        let own = Vec::from_iter(workspace.target_folders().iter().map(|target| target.join(FOLDER)));
        let (mut folders, mut xml) = (Vec::new(), Vec::new());
        match places.folders {
            Some([]) => {
                folders = last_run(&own);
                folders.push(workspace.workspace_root.join("target/nextest"));
            }
            Some(given) => {
                if let Some(missing) = given.iter().find(|folder| !folder.is_dir()) {
                    let help = "name folders that hold what tests wrote to target/ritedap";
                    return Err(Failure::call(format!("{} is no folder", missing.display()), help));
                }
                folders = given.to_vec();
            }
            None => {}
        }
        // Records in the workspace stand in for output that a JUnit file of their run has not stored.
        for run in junits.iter().filter_map(|junit| junit.run.as_ref()) {
            folders.extend(own.iter().map(|results| folder_of_run(results, run)));
        }
        let mut records = evidence.read_folders(&folders, &mut xml)?;
        if let Some((path, why)) = evidence.unreadable.first() {
            let (records, path) = (count(evidence.unreadable.len(), "record"), shown(path));
            let which = if evidence.unreadable.len() == 1 { "" } else { " such as" };
            evidence
                .notes
                .push(format!("The report leaves out {records},{which} {}: {why}.", path.display()));
        }
        if junits.is_empty() && records.is_empty() && evidence.unreadable.is_empty() {
            evidence.notes.push("No results were found. Run `cargo test` first.".to_owned());
        }

        for junit in &junits {
            evidence.add_junit(junit, &mut records, places.modules)?;
        }
        // Only the JUnit file of a run can say that a test was cancelled.
        for path in xml {
            if let Ok(junit) = sources.read(&path).and_then(|file| Junit::read(sources, file))
                && junit.run.is_some()
                && records.iter().any(|record| record.began.run == junit.run)
                && junits.iter().all(|given| given.run != junit.run)
            {
                evidence.add_junit(&junit, &mut records, &[])?;
            }
        }
        for record in records {
            evidence.add(record, Ending::Quiet);
        }
        evidence.compare_sources();
        Ok(evidence)
    }

    /// The records anywhere below these folders. It adds the XML files there to `xml`.
    fn read_folders(&mut self, folders: &[PathBuf], xml: &mut Vec<PathBuf>) -> Result<Vec<Record>, Failure> {
        let mut records = Vec::new();
        let mut seen = HashSet::new();
        for folder in IndexSet::<&PathBuf>::from_iter(folders).into_iter().filter(|folder| folder.is_dir()) {
            let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
            let is_build =
                |entry: &walkdir::DirEntry| BUILD_FOLDERS.iter().any(|name| entry.file_name() == *name);
            for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_build(entry)) {
                let path = entry.map_err(|error| unreadable(folder, &error))?.into_path();
                if has_extension(&path, &["xml"]) {
                    xml.push(path);
                } else if path.to_string_lossy().ends_with(EXTENSION) {
                    let bytes = std::fs::read(&path).map_err(|error| unreadable(&path, &error))?;
                    match Record::read(&String::from_utf8_lossy(&bytes)) {
                        // A folder may have been gathered twice.
                        Ok(record) if seen.insert(bytes) => records.push(record),
                        Ok(_) => {}
                        Err(why) => self.unreadable.push((path, why)),
                    }
                }
            }
        }
        Ok(records)
    }

    /// Adds the tests of a file. Their own records leave `records`.
    fn add_junit(
        &mut self,
        junit: &Junit,
        records: &mut Vec<Record>,
        modules: &[String],
    ) -> Result<(), Failure> {
        let mut of_run = HashMap::<String, Vec<Record>>::new();
        for record in records.extract_if(.., |record| junit.run.is_some() && record.began.run == junit.run) {
            of_run.entry(record.began.name.clone()).or_default().push(record);
        }
        for list in of_run.values_mut() {
            list.sort_by_key(|record| record.began.time);
        }

        let before = self.attempts.len();
        let (mut passed_unrecorded, mut any_unrecorded) = (Vec::new(), Vec::new());
        for case in &junit.cases {
            let known = self.attempts.len();
            for attempt in &case.attempts {
                let written = case.path().iter().find_map(|name| {
                    let list = of_run.get_mut(*name)?;
                    Some(list.remove(list.iter().position(|record| case.is_of(record))?))
                });
                // A test may run others, and pass on what they print.
                let printed = attempt.record.clone().filter(|record| case.is_of(record));
                if let Some(record) = printed.or(written) {
                    self.add(record, attempt.ending.clone());
                }
            }
            if self.attempts.len() > known {
                continue;
            }
            if case.has_failed {
                self.other_failures.push(case.name.clone());
            }
            if is_a_scenario(case, modules) {
                any_unrecorded.push(&case.name);
                if case.attempts.iter().all(|attempt| attempt.ending == Ending::Quiet) {
                    passed_unrecorded.push(&case.name);
                }
            }
        }

        let has_records = self.attempts.len() > before;
        let unrecorded = if has_records { passed_unrecorded } else { any_unrecorded };
        if !unrecorded.is_empty() {
            let message = format!(
                "{} has no fingerprint for {}, so it may be of another plan or other code",
                junit.name,
                some_of(unrecorded, 3)
            );
            let help = "rerun the tests with `junit.store-success-output = true` in nextest's profile, or use `--results`";
            return Err(Failure::model(Span::default(), message, help));
        }
        if !has_records {
            self.notes.push(format!("{} holds no test of a model.", junit.name));
        }
        for record in of_run.into_values().flatten() {
            self.add(record, Ending::Quiet);
        }
        Ok(())
    }

    fn add(&mut self, record: Record, ending: Ending) {
        self.attempts.push(Attempt { record, ending, file: None, is_current: false });
    }

    fn compare_sources(&mut self) {
        let workspace = self.workspace;
        let (mut fingerprints, mut files) = (BTreeMap::new(), BTreeMap::new());
        self.attempts
            .sort_by_cached_key(|attempt| (attempt.record.began.time, attempt.record.began.name.clone()));
        for attempt in &mut self.attempts {
            let began = &attempt.record.began;
            let now = fingerprints.entry(began.package.clone()).or_insert_with(|| {
                let package = workspace.packages.iter().find(|package| package.name == began.package)?;
                sources_fingerprint(package.folder()).ok()
            });
            attempt.is_current = now.is_some() && *now == began.sources;
            let real = || workspace.workspace_root.join(began.file.replace('\\', "/")).canonicalize().ok();
            attempt.file = files.entry(began.file.clone()).or_insert_with(real).clone();
        }
    }
}

fn is_a_scenario(case: &Case, modules: &[String]) -> bool {
    case.path()
        .windows(2)
        .any(|pair| modules.iter().any(|module| module == pair[0]) && TestName::parse(pair[1]).is_some())
}

fn unreadable(path: &Path, error: &dyn std::error::Error) -> Failure {
    Failure::call(format!("cannot read {}: {error}", path.display()), "name folders that you may read")
}
