//! Checks that the build planned from the snapshot that insta is about to compare.
//!
//! The macro has to work out which file that is, and cargo cannot track one that did not exist at the build. A plan
//! that was made without the file must not reach insta, which would offer it as the file's successor.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The snapshots that the macro saw for modules of this name, and what it made of them.
pub struct Lookup<'a> {
    /// Those that may be the attribute's.
    pub candidates: &'a [Candidate<'a>],
    /// The paths of those that it took for another attribute's.
    pub others: &'a [&'a str],
    /// The position of the candidate that it read.
    pub read: Option<usize>,
    /// Why it could not plan from that one: the rest of a message that starts with the file's name.
    pub error: Option<&'a str>,
}

/// A snapshot as it was at the build.
pub struct Candidate<'a> {
    /// Where it was.
    pub path: &'a str,
    /// What it held.
    pub bytes: &'a [u8],
}

/// What insta names a snapshot after.
pub struct Assertion {
    /// `file!()`
    pub file: &'static str,
    /// `module_path!()`
    pub module_path: &'static str,
    /// `CARGO_MANIFEST_DIR` at the build.
    pub package: &'static str,
    /// `INSTA_WORKSPACE_ROOT` at the build.
    pub workspace: Option<&'static str>,
}

impl Lookup<'_> {
    /// Fails the test, with the cure, unless `plan` is what the snapshot on disk leads to.
    #[track_caller]
    pub fn check(&self, assertion: &Assertion, plan: &str) {
        if let Some(message) = self.objection(assertion, plan) {
            panic!("{message}");
        }
    }

    fn objection(&self, assertion: &Assertion, plan: &str) -> Option<String> {
        let source = assertion.workspace().join(assertion.file);
        let name = format!("{}__plan.snap", assertion.module_path.replace("::", "__"));
        let path = source.with_file_name("snapshots").join(&name);
        let shown = path.display();
        let has_name = |path: &str| Path::new(path).ends_with(&name);
        let read = self.read.map(|position| &self.candidates[position]);

        if !path.exists() {
            let read = read?;
            if has_name(read.path) {
                return Some(rebuild(&source, &path));
            }
            return Some(format!(
                "the build planned from {}, but this test's snapshot is {shown}\n\
                 help: to keep its scenarios, copy the first to the second. If no test uses the first, delete it",
                read.path
            ));
        }

        let on_disk = fs::read(&path).unwrap_or_default();
        if let Some(read) = read
            && let Some(error) = self.error
            && read.bytes == on_disk
        {
            return Some(format!(
                "cannot read the accepted plan, so the other tests ran on a fresh one\n{shown}{error}\n\
                 help: restore the file; after a merge, either side will do. Or delete it to plan afresh"
            ));
        }
        // A plan that was accepted since the build is the one that the next build would make.
        let accepted = body(&on_disk);
        if accepted == plan.trim_end() || read.is_some_and(|read| body(read.bytes) == accepted) {
            return None;
        }
        let mut seen = self.candidates.iter().map(|each| each.path).chain(self.others.iter().copied());
        if seen.any(has_name) && !read.is_some_and(|read| has_name(read.path)) {
            return Some(format!(
                "the build could not tell that {shown} is this test's snapshot, and planned without it\n\
                 help: give the attribute a `name` that no other in the crate has, and rename the file to match"
            ));
        }
        Some(rebuild(&source, &path))
    }
}

impl Assertion {
    /// The folder that `file` starts from. insta asks cargo for it, unless the environment names one.
    fn workspace(&self) -> PathBuf {
        if let Some(root) = std::env::var("INSTA_WORKSPACE_ROOT").ok().as_deref().or(self.workspace) {
            return root.into();
        }
        let package = Path::new(self.package);
        package.ancestors().find(|folder| folder.join(self.file).exists()).unwrap_or(package).to_owned()
    }
}

/// The text after the header, as insta compares it.
fn body(snapshot: &[u8]) -> String {
    let text = String::from_utf8_lossy(snapshot).replace("\r\n", "\n");
    text.split_once("\n---\n").map_or(&*text, |(_, body)| body).trim_end().to_owned()
}

/// Makes cargo build the source file again, and says what is left to do.
fn rebuild(source: &Path, snapshot: &Path) -> String {
    let touched =
        File::options().write(true).open(source).and_then(|file| file.set_modified(SystemTime::now()));
    let source = source.display();
    let help = match touched {
        Ok(()) => format!("run the tests again: {source} is now marked as changed, so cargo will rebuild it"),
        Err(error) => format!(
            "build the tests again after a `touch` of their source file, which failed here for {source}: {error}\n\
             note: the build looks for snapshots beside that file, wherever INSTA_WORKSPACE_ROOT points"
        ),
    };
    format!(
        "the build did not plan from {} as it is now, so its tests are out of date\nhelp: {help}",
        snapshot.display()
    )
}
