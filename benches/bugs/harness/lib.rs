//! The head of the scratch crate that the `bugs` section writes. The modules of each bug are appended to it.

#![cfg(test)]

#[cfg(feature = "peers")]
#[macro_use]
mod with_hegel;
mod judge;
mod subject;
mod uniform;
#[cfg(feature = "peers")]
mod with_proptest;

/// What the files of `systems` take for granted.
pub mod prelude {
    use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
    pub use std::task::{Context, Poll, Waker};
    pub use std::{collections::VecDeque, pin::Pin, sync::Arc};

    /// A waker that remembers whether it was woken.
    #[derive(Default)]
    pub struct Flag(AtomicBool);

    impl Flag {
        /// Whether it was woken.
        pub fn is_set(&self) -> bool {
            self.0.load(SeqCst)
        }
    }

    impl std::task::Wake for Flag {
        fn wake(self: Arc<Self>) {
            self.0.store(true, SeqCst)
        }
    }
}

/// The number in an environment variable, if that is set.
fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.parse().expect("a setting is a number"))
}

/// The seed of every tool but ritedap, which reads its own.
fn seed() -> u64 {
    setting("BUGS_SEED").unwrap_or(0)
}

/// The steps after which a search is stopped. With none, a tool stops where its defaults say.
fn step_limit() -> Option<u64> {
    setting("BUGS_STEP_LIMIT")
}
