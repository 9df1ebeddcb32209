//! Counts the steps of a run over all its tests, and ends it once every choice has been taken.

use std::collections::BTreeSet;
use std::io::Write;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

static STEPS: AtomicUsize = AtomicUsize::new(0);
static TAKEN: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());

pub fn step() {
    STEPS.fetch_add(1, Ordering::Relaxed);
}

/// Notes one of a model's `count` choices.
pub fn take(choice: usize, count: usize) {
    let mut taken = TAKEN.lock().unwrap();
    taken.insert(choice);
    if taken.len() == count {
        // `println!` would be captured.
        writeln!(std::io::stdout(), "\nall taken after {}", STEPS.load(Ordering::Relaxed)).unwrap();
        std::process::exit(0);
    }
}

/// A transition of an LTS: its source, action, target and output.
pub type Row = (usize, usize, usize, &'static str);

/// Takes any transition of `action` out of `state`, and returns its output.
pub fn answer(table: &[Row], state: &mut usize, action: usize) -> &'static str {
    let open =
        Vec::from_iter((0..table.len()).filter(|&row| (table[row].0, table[row].1) == (*state, action)));
    let row = open[crate::pick(open.len())];
    step();
    take(row, table.len());
    *state = table[row].2;
    table[row].3
}
