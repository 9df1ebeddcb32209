//! A part of a model that is too large to explore whole: some of its states, and the arguments to try in each.

use std::collections::BTreeSet;

use ritedap_machine::{ActionId, State};

use super::{Exploration, Explorer, Subject};
use crate::Map;

#[derive(Default)]
pub(crate) struct Part {
    /// The inputs that scenarios start with.
    pub starts: BTreeSet<Vec<i64>>,
    /// Those among them that were chosen to hold every combination.
    pub rows: Vec<Vec<i64>>,
    states: Map<State, BTreeSet<(ActionId, Vec<i64>)>>,
}

impl Part {
    pub fn contains(&self, state: &State) -> bool {
        self.states.contains_key(state)
    }

    /// How many states it has.
    pub fn len(&self) -> usize {
        self.states.len()
    }

    /// Says whether the state is new.
    pub fn add_state(&mut self, state: &State) -> bool {
        !self.contains(state) && self.states.insert(state.clone(), BTreeSet::new()).is_none()
    }

    /// Has an action tried with these arguments, in a state that was added.
    pub fn add_arguments(&mut self, state: &State, action: ActionId, arguments: &[i64]) {
        self.states[state].insert((action, arguments.to_vec()));
    }

    /// The graph of its states. Every choice without arguments that leads from one of them to another is an edge.
    pub fn explore(&self, subject: &Subject<'_>) -> Exploration {
        let mut explorer = Explorer::new(subject, Some(self));
        for inputs in &self.starts {
            explorer.add_start(inputs);
        }
        while let Some(state) = explorer.next_state() {
            let mut lists = Map::<ActionId, Vec<_>>::default();
            for (action, arguments) in &self.states[state] {
                lists.entry(*action).or_default().push(explorer.intern(arguments.clone()));
            }
            explorer.expand(|action| lists.get(&action).map_or(&[], Vec::as_slice));
        }
        explorer.found
    }
}
