//! The insta snapshots that steps take.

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
