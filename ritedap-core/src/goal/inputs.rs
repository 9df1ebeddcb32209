//! The combinations of inputs that scenarios start with. Starts can be too many to mark, so a start's are looked up.

use super::{Combination, Goal};
use crate::combine::Combinations;
use crate::explore::StateGraph;
use crate::graph::{Edge, GoalId, ROOT};

pub(crate) struct InputGoals {
    combinations: Combinations,
    /// By its number, the goal of each combination that some start has.
    goals: Vec<Option<GoalId>>,
}

impl InputGoals {
    /// `None` unless inputs are combined.
    pub fn new(states: &StateGraph, mut intern: impl FnMut(Goal) -> GoalId) -> Option<Self> {
        let combinations = states.key_values.inputs.combinations()?;
        let mut is_legal = vec![false; combinations.len()];
        for start in states.graph.edges_from(ROOT) {
            combinations
                .of_row(&Vec::from_iter(states.inputs(start.to)), &mut |number| is_legal[number] = true);
        }
        let mut goals = vec![None; is_legal.len()];
        for number in (0..is_legal.len()).filter(|&number| is_legal[number]) {
            goals[number] = Some(intern(Goal::Inputs(Combination::new(&combinations.settings(number)))));
        }
        Some(Self { combinations, goals })
    }

    /// Calls `meet` with the goals of an edge out of the root, in the explored graph or a copy of it.
    pub fn met(&self, states: &StateGraph, start: &Edge, mut meet: impl FnMut(GoalId)) {
        let inputs = Vec::from_iter(states.inputs(states.graph.edges[start.origin].to));
        self.combinations.of_row(&inputs, &mut |number| meet(self.goals[number].expect("this start has it")));
    }
}

impl std::fmt::Debug for InputGoals {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} combinations of inputs", self.goals.len())
    }
}
