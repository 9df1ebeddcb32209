//! How new it would be to take an edge, given what has run.
//!
//! A fault hides in state that the model does not have, and the last few steps are the best guess at that state.
//! So an edge is counted in several contexts, and in each is worth 1 / (1 + times seen)². States and
//! arguments are counted by their class, so a few keys each count and a wide amount does not.

use ritedap_machine::{Guard, Program, Term};

use crate::routes::{EdgeId, Routes, Variables, variable_byte};

/// What each context of [`Novelty::take`] weighs.
const WEIGHTS: [f32; 8] = [1.0, 3.0, 1.0, 2.0, 1.0, 2.0, 1.0, 2.0];

/// Counts are kept by hash in a table of fixed size, so a long walk needs no more memory than a short one.
const TABLE_BITS: u32 = 20;

/// The last labelled transitions of a scenario, each as its position plus one. They are 0 at the start.
#[derive(Clone, Copy, Default)]
pub(super) struct History {
    last: u64,
    /// The last that changed the model's state.
    change: u64,
    /// The last that did not. It may still have changed the system's.
    idle: u64,
    /// In the byte of each variable, a digest of the transition that changed it last.
    writers: u64,
}

pub(super) struct Novelty {
    counts: Vec<u8>,
    /// For each transition, the variables that decide whether it is open or what it does.
    reads: Vec<Variables>,
    /// What a context is worth, by its count.
    worth: [f32; 256],
    /// The slots that were counted since the last [`Self::commit`].
    tentative: Vec<[usize; WEIGHTS.len()]>,
}

impl Novelty {
    pub fn new(program: &Program) -> Self {
        let worth = std::array::from_fn(|count| 1.0 / ((1 + count) * (1 + count)) as f32);
        Self { counts: vec![0; 1 << TABLE_BITS], reads: reads(program), worth, tentative: Vec::new() }
    }

    /// Counts an edge that has been followed, adds it to the history, and returns how new it was.
    ///
    /// This is where a walk spends its time, in an unoptimised build. Hence the `while` loops.
    pub fn take(&mut self, routes: &Routes, history: &mut History, id: EdgeId) -> f32 {
        let edge = &routes.edges[id];
        let (Some(_), Some(target)) = (edge.label, edge.to) else { return 0.0 };
        let transition = (edge.variant as usize * self.reads.len() + edge.transition.index()) as u64 + 1;
        let transition_in_state = if routes.has_arguments {
            (transition | (routes.class(edge.from) as u64) << 30) % 1_000_000_007
        } else {
            id.index() as u64
        };
        let contexts: [u64; WEIGHTS.len()] = [
            transition,
            transition_in_state,
            routes.class(target) as u64,
            transition | history.last << 30,
            transition | history.change << 30,
            transition | history.idle << 30,
            transition_in_state | history.change << 30,
            transition | ((history.writers & self.reads[edge.transition]) % 1_000_000_007) << 30,
        ];
        history.last = transition;
        let digests = (transition % 255 + 1) * 0x0101_0101_0101_0101;
        history.writers = history.writers & !edge.changes | digests & edge.changes;
        if target.index() == edge.from.index() {
            history.idle = transition;
        } else {
            history.change = transition;
        }

        let counts = self.counts.as_mut_slice();
        let mut slots = [0; WEIGHTS.len()];
        let mut novelty = 0.0;
        let mut kind = 0;
        while kind < slots.len() {
            let key = contexts[kind] << 3 | kind as u64;
            let slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - TABLE_BITS)) as usize;
            let count = counts[slot];
            novelty += WEIGHTS[kind] * self.worth[count as usize];
            // A count that is full stays so, and slot 0 stands in for it.
            if count < u8::MAX {
                counts[slot] = count + 1;
                slots[kind] = slot;
            }
            kind += 1;
        }
        self.tentative.push(slots);
        novelty
    }

    /// Keeps what was counted: those edges run.
    pub fn commit(&mut self) {
        self.tentative.clear();
    }

    /// Forgets what was counted since the last commit: those edges were only looked at.
    pub fn roll_back(&mut self) {
        let counts = self.counts.as_mut_slice();
        while let Some(slots) = self.tentative.pop() {
            let mut kind = 0;
            while kind < WEIGHTS.len() {
                if slots[kind] > 0 {
                    counts[slots[kind]] -= 1;
                }
                kind += 1;
            }
        }
    }
}

/// An `else` depends on the guards beside it, so all transitions of one node and action count as reading the same.
fn reads(program: &Program) -> Vec<Variables> {
    let mut reads = Vec::new();
    for rivals in program.transitions.chunk_by(|a, b| a.from == b.from && a.action == b.action) {
        let mut variables = 0;
        for transition in rivals {
            if let Guard::If(term) = &transition.guard {
                variables |= variables_in(program, term);
            }
            for effect in &transition.effects {
                variables |= variables_in(program, &effect.value);
            }
        }
        reads.resize(reads.len() + rivals.len(), variables);
    }
    reads
}

fn variables_in(program: &Program, term: &Term) -> Variables {
    let mut variables = 0;
    term.cells_read(&mut |cells| {
        // Arguments lie past the variables, and no effect writes them.
        for cell in cells.take(8).filter(|&cell| cell < program.variables.len()) {
            variables |= variable_byte(cell);
        }
    });
    variables
}
