//! Systems that choose at random, from the seed in `SYSTEM_SEED`. `benches observed` builds this as a crate.

#![cfg(test)]

mod faulty;
mod generated;
mod reach;
mod right;

use std::sync::{LazyLock, Mutex};

/// One of `count` answers, evenly. All tests of a run draw from one sequence, so they must run on one thread.
fn pick(count: usize) -> usize {
    static RNG: LazyLock<Mutex<fastrand::Rng>> = LazyLock::new(|| {
        Mutex::new(fastrand::Rng::with_seed(std::env::var("SYSTEM_SEED").unwrap().parse().unwrap()))
    });
    RNG.lock().unwrap().usize(..count)
}

fn is_lucky() -> bool {
    pick(2) == 0
}
