//! The insta snapshots that steps take. A planned scenario has accepted ones; any other can have none.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::panics::Panic;

/// Runs `work` with `suffix` on the names of its snapshots. insta would otherwise number them in the order in which
/// tests happen to run.
#[cfg(feature = "snapshot")]
pub(crate) fn with_suffix(suffix: &str, work: &mut dyn FnMut()) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_suffix(suffix);
    settings.bind(work);
}

#[cfg(not(feature = "snapshot"))]
pub(crate) fn with_suffix(_suffix: &str, work: &mut dyn FnMut()) {
    work();
}

/// What a step unwinds with when [`Detector`] catches it at a snapshot.
struct TookSnapshot;

/// Whether a step failed for taking a snapshot that is not accepted.
pub(crate) fn is_snapshot_panic(panic: &Panic) -> bool {
    let is_from_insta = panic.location.as_ref().is_some_and(|location| location.contains("runtime.rs:"));
    panic.payload.is::<TookSnapshot>()
        || (is_from_insta && panic.message().starts_with("snapshot assertion "))
}

/// Notices the snapshots of scenarios that are not planned, and keeps them out of the user's files.
///
/// insta has no hook for that. A snapshot in a file is sent to a folder of ours, where it panics or is written. An
/// inline one, and a step that changes insta's settings, come to our comparator before anything is written.
pub(crate) struct Detector {
    folder: PathBuf,
    #[cfg(feature = "snapshot")]
    settings: insta::Settings,
}

impl Detector {
    pub fn new() -> Self {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let name = format!("ritedap-{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let folder = std::env::temp_dir().join(name);
        Self {
            #[cfg(feature = "snapshot")]
            settings: {
                let mut settings = insta::Settings::clone_current();
                settings.set_snapshot_path(&folder);
                settings.set_snapshot_suffix("unplanned");
                settings.set_comparator(Box::new(Tripwire));
                settings
            },
            folder,
        }
    }

    /// Runs a call of a scenario that is not planned.
    #[cfg(feature = "snapshot")]
    pub fn watch(&self, work: &mut dyn FnMut()) {
        // Without `allow_duplicates!`, we would use up the one run that insta allows an inline snapshot.
        self.settings.bind(|| insta::allow_duplicates!(work()));
    }

    #[cfg(not(feature = "snapshot"))]
    pub fn watch(&self, work: &mut dyn FnMut()) {
        work();
    }

    /// Removes the snapshots that were written since the last call, and says whether there were any.
    pub fn clean_up(&self) -> bool {
        std::fs::remove_dir_all(&self.folder).is_ok()
    }
}

#[cfg(feature = "snapshot")]
struct Tripwire;

#[cfg(feature = "snapshot")]
impl insta::Comparator for Tripwire {
    fn matches(&self, _reference: &insta::Snapshot, _test: &insta::Snapshot) -> bool {
        std::panic::resume_unwind(Box::new(TookSnapshot))
    }

    // `with_settings!` clones the settings, and could then send snapshots anywhere.
    fn dyn_clone(&self) -> Box<dyn insta::Comparator> {
        std::panic::resume_unwind(Box::new(TookSnapshot))
    }
}
