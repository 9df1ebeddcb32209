//! Which states and arguments count as the same, so that a wide value does not look new for ever.
//!
//! Of a wide range, only the ends are told from the rest.

use std::collections::HashMap;

use ritedap_machine::{Argument, Domain, Program, State};

use super::{mix, token_digest};
use crate::values::FEW;

/// A variable of up to so many values keeps them all apart.
const EXACT: u64 = 64;

/// An action's arguments fall into at most so many classes. Those that would make more are left out.
const MOST_VARIANTS: u32 = 64;

pub(super) struct Classes {
    /// For each variable, the ends of its range if only those are told apart.
    ends: Vec<Option<(i64, i64)>>,
    /// By the hash of what is told apart.
    numbers: HashMap<u64, usize>,
}

impl Classes {
    pub fn new(program: &Program) -> Self {
        let ends = program.variables.iter().zip(holds_data(program)).map(|(variable, holds_data)| {
            let domain = &variable.domain;
            (holds_data && domain.last_position() >= EXACT).then_some((domain.low, domain.high))
        });
        Self { ends: ends.collect(), numbers: HashMap::new() }
    }

    pub fn of_state(&mut self, state: &State, passed: u64) -> usize {
        let (values, ends) = (state.values(), self.ends.as_slice());
        let mut hash = token_digest(state, passed);
        let mut variable = 0;
        while variable < values.len() {
            let class = match ends[variable] {
                Some((low, high)) => place(values[variable], low, high) as u64,
                None => values[variable] as u64,
            };
            hash = mix(hash, class);
            variable += 1;
        }
        let next = self.numbers.len();
        *self.numbers.entry(hash).or_insert(next)
    }
}

/// The class of an action's arguments.
pub(super) fn variant(arguments: &[Argument], values: &[i64]) -> u32 {
    let (mut variant, mut variants) = (0, 1);
    for index in 0..values.len() {
        let (class, classes) = class_of(values[index], &arguments[index].domain);
        if variants * classes <= MOST_VARIANTS {
            variant += variants * class;
            variants *= classes;
        }
    }
    variant
}

/// A value's class, and how many its domain has.
fn class_of(value: i64, domain: &Domain) -> (u32, u32) {
    let last = domain.last_position();
    if last >= FEW {
        (place(value, domain.low, domain.high), 3)
    } else {
        (domain.position(value) as u32, last as u32 + 1)
    }
}

/// 0 at the low end, 2 at the high end, and 1 between them.
#[inline(always)]
fn place(value: i64, low: i64, high: i64) -> u32 {
    if value == low {
        0
    } else if value == high {
        2
    } else {
        1
    }
}

/// For each variable, whether an input or an argument can get into it. The others are counters, whose every value
/// takes steps to reach and so is worth telling apart.
fn holds_data(program: &Program) -> Vec<bool> {
    let mut holds = Vec::from_iter(program.variables.iter().map(|variable| variable.first.is_none()));
    holds.resize(holds.len() + program.argument_cells, true);
    let mut has_spread = true;
    while has_spread {
        has_spread = false;
        for effect in program.transitions.iter().flat_map(|transition| &transition.effects) {
            let assigned = effect.destination.variables().cells();
            let mut reads_data = false;
            effect.value.cells_read(&mut |cells| reads_data |= holds[cells.start]);
            if reads_data && !holds[assigned.start] {
                holds[assigned].fill(true);
                has_spread = true;
            }
        }
    }
    holds
}
