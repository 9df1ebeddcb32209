//! Marks each edge of the explored graph with the goals that taking it meets.

use super::Explored;
use crate::Map;
use crate::goal::{Goal, GoalId, Limit};
use crate::model::{ActionId, Gate, Outline, RequirementId, TransitionId, VariableId};

/// What exploring has seen of guards and assignments.
#[derive(Default)]
pub(super) struct Marks {
    /// For each side of each test, the least margin so far, and the edges that were taken or the states
    /// that were found shut with it.
    limits: Map<(TransitionId, Limit), (u64, Vec<u32>)>,
    changes: Vec<(u32, Goal)>,
    decisive: Vec<usize>,
}

impl Marks {
    /// Notes that a guard is open, for the edge `holder`, or shut, in the state `holder`.
    pub fn probe(&mut self, model: &Outline, id: TransitionId, values: &[i64], is_open: bool, holder: usize) {
        let Gate::If(condition, tests) = &model[id].guard else { return };
        self.decisive.clear();
        condition.decisive(tests, values, &mut self.decisive);
        let mut note = |limit, margin| {
            let (least, holders) = self.limits.entry((id, limit)).or_insert((margin, Vec::new()));
            if margin < *least {
                (*least, *holders) = (margin, Vec::new());
            }
            if margin == *least {
                holders.push(holder as u32);
            }
        };
        for &test in &self.decisive {
            if let Some((margin, side)) = tests[test].margin(values) {
                note(Limit { test: Some(test), is_open, side }, margin);
            }
        }
        if self.decisive.is_empty() && !is_open {
            note(Limit { test: None, is_open, side: 0 }, 0);
        }
    }

    pub fn changes(&mut self, id: TransitionId, effect: usize, edge: usize) {
        self.changes.push((edge as u32, Goal::Assignment(id, effect)));
    }

    pub fn apply(mut self, model: &Outline, mut explored: Explored) -> Explored {
        let Explored { graph, goals, states, .. } = &mut explored;
        goals.extend((0..model.actions.len()).map(|id| Goal::Action(ActionId::new(id))));
        goals.extend((0..model.transitions.len()).map(|id| Goal::Transition(TransitionId::new(id))));
        goals.extend((0..model.requirements.len()).map(|id| Goal::Requirement(RequirementId::new(id))));
        let mut intern = |goal| GoalId(goals.insert_full(goal).0 as u32);

        let by_transition = Vec::from_iter(model.transitions.iter().enumerate().map(|(id, transition)| {
            let of_action = transition.action.iter().flat_map(|&action| &model[action].covers);
            let covers = of_action.chain(&transition.covers).chain(&model[transition.to].covers);
            let own = transition
                .action
                .map(Goal::Action)
                .into_iter()
                .chain([Goal::Transition(TransitionId::new(id))]);
            Vec::from_iter(crate::Set::from_iter(
                own.chain(covers.map(|&id| Goal::Requirement(id))).map(&mut intern),
            ))
        }));
        let mut on_edges = Vec::from_iter(self.changes.iter().map(|&(edge, goal)| (edge, intern(goal))));
        let mut in_states = Vec::new();
        // A guard that no single test ever shuts must still be found shut.
        let shut = crate::Set::from_iter(
            self.limits.keys().filter(|(_, limit)| !limit.is_open && limit.test.is_some()).map(|key| key.0),
        );
        self.limits.retain(|(id, limit), _| limit.test.is_some() || !shut.contains(id));
        self.limits.sort_keys();
        for ((id, limit), (_, holders)) in self.limits {
            let goal = intern(Goal::Guard(id, limit));
            if limit.is_open { &mut on_edges } else { &mut in_states }
                .extend(holders.into_iter().map(|holder| (holder, goal)));
        }
        let group = |count, marks: &[(u32, GoalId)]| {
            crate::graph::Groups::new(count, &Vec::from_iter(marks.iter().map(|mark| mark.0)))
        };
        let (of_edge, of_state) = (group(graph.edges.len(), &on_edges), group(graph.len(), &in_states));

        let mut met = Vec::new();
        for id in 0..graph.edges.len() {
            let edge = graph.edges[id];
            met.clear();
            match edge.transition {
                Some(transition) => met.extend_from_slice(&by_transition[transition.index()]),
                None => {
                    met.extend(
                        model[model.activities[0].start]
                            .covers
                            .iter()
                            .map(|&id| intern(Goal::Requirement(id))),
                    );
                    let values = model.variables.iter().zip(&states[edge.to as usize]).enumerate();
                    let inputs = values.filter(|(_, (variable, _))| variable.first.is_none());
                    met.extend(
                        inputs.map(|(index, (_, &value))| intern(Goal::Input(VariableId::new(index), value))),
                    );
                }
            }
            for &at in of_edge.of(id) {
                met.push(on_edges[at as usize].1);
            }
            for &at in of_state.of(edge.to as usize) {
                met.push(in_states[at as usize].1);
            }
            graph.mark(id, &met);
        }
        explored
    }
}
