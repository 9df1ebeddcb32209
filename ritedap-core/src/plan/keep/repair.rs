//! The cheapest scenario that passes what remains of an accepted one.
//!
//! Dijkstra's algorithm runs on pairs of a state and the number of steps passed. It leaves out the fewest steps, then
//! changes the fewest inputs, and then costs the least. A step keeps its arguments wherever they still work, and
//! else takes the nearest of the fresh plan's. The search steps the program and not the explored graph, which may
//! lack the old values.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use ritedap_machine::{Choice, Program, State, Trace, TransitionId};

use super::remains::{Remains, Step};
use crate::{Cost, Map, Model, Set};

/// How many states are followed up between two steps, and after the last.
const STATES_BETWEEN: usize = 1_500;
const STATES_AFTER: usize = 30_000;
/// Once a scenario has taken this many states in all, each of its steps gets only a few.
const STATES_IN_ALL: usize = 30_000;
const FEW_STATES: usize = 50;

/// A state with arguments takes so many times the work, and so fewer are followed up.
const WORK_WITH_ARGUMENTS: usize = 25;

/// How many lists of arguments are tried for a step that is added, and for an old one whose own fail.
const LISTS_TO_ADD: usize = 3;
const LISTS_TO_PASS: usize = 32;

ritedap_machine::ids! {
    /// A state that a search has met.
    StateId;
    /// A list of arguments.
    ValuesId;
}

/// Repairs scenarios of one model. Its searches share the states that they meet.
pub(super) struct Repairer<'r> {
    model: &'r Model,
    program: &'r Program,
    is_avoided: &'r [bool],
    fresh_inputs: Set<&'r [i64]>,
    fresh_arguments: Map<TransitionId, Vec<ValuesId>>,
    values: Set<Vec<i64>>,
    states: Set<State>,
    moves: Map<StateId, Rc<[Move]>>,
}

#[derive(Clone, Copy)]
struct Move {
    choice: Choice,
    values: ValuesId,
    to: StateId,
}

/// How far a scenario is from the old one. Distances compare field by field.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    left_out: usize,
    changed_inputs: usize,
    /// Less what the old steps must cost, which keeps the search near to them.
    cost: Cost,
    added: usize,
    changed_arguments: usize,
}

struct Visit {
    state: StateId,
    passed: usize,
    has_a_step: bool,
    /// The visit before it, and the move from there unless a step is left out.
    before: Option<(usize, Option<Move>)>,
}

#[derive(Default)]
struct Frontier {
    visits: Vec<Visit>,
    best: Map<(StateId, usize, bool), Distance>,
    /// The nearest first, and of those the one that has passed most.
    queue: BinaryHeap<Reverse<(Distance, Reverse<usize>, usize)>>,
}

impl Frontier {
    fn offer(&mut self, distance: Distance, visit: Visit) {
        let key = (visit.state, visit.passed, visit.has_a_step);
        if self.best.get(&key).is_none_or(|&best| distance < best) {
            self.best.insert(key, distance);
            self.queue.push(Reverse((distance, Reverse(visit.passed), self.visits.len())));
            self.visits.push(visit);
        }
    }
}

impl<'r> Repairer<'r> {
    /// `is_avoided` has an entry for each transition.
    pub fn new(
        model: &'r Model,
        program: &'r Program,
        is_avoided: &'r [bool],
        fresh: impl Iterator<Item = &'r Trace>,
    ) -> Self {
        let mut values = Set::from_iter([Vec::new()]);
        let mut fresh_inputs = Set::default();
        let mut fresh_arguments = Map::<TransitionId, Vec<ValuesId>>::default();
        for trace in fresh {
            fresh_inputs.insert(trace.inputs.as_slice());
            for (choice, arguments) in trace.moves(program).filter(|(_, arguments)| !arguments.is_empty()) {
                let id = ValuesId::new(values.insert_full(arguments.to_vec()).0);
                let lists = fresh_arguments.entry(program.exits[choice.exit].transition).or_default();
                if lists.len() < LISTS_TO_PASS && !lists.contains(&id) {
                    lists.push(id);
                }
            }
        }
        let (states, moves) = (Set::default(), Map::default());
        Self { model, program, is_avoided, fresh_inputs, fresh_arguments, values, states, moves }
    }

    /// `None` if no scenario is found that has one of its steps.
    pub fn repair(&mut self, remains: &Remains, stops_anywhere: bool) -> Option<Trace> {
        // What is shared must not grow with the number of scenarios.
        if self.states.len() > 4 * STATES_IN_ALL {
            self.states.clear();
            self.moves.clear();
        }
        let mut frontier = Frontier::default();
        for inputs in self.starts(&remains.inputs) {
            let state = self.intern(self.program.start(&inputs));
            let distance =
                Distance { changed_inputs: changes(&remains.inputs, &inputs), ..Distance::default() };
            frontier.offer(distance, Visit { state, passed: 0, has_a_step: false, before: None });
        }
        let mut followed_up = vec![0; remains.steps.len() + 1];
        let mut in_all = 0;
        let least_costs = Vec::from_iter(remains.steps.iter().map(|step| self.least_cost(step)));
        let dearest = least_costs.iter().copied().max().unwrap_or_default();
        while let Some(Reverse((distance, _, index))) = frontier.queue.pop() {
            let Visit { state, passed, has_a_step, .. } = frontier.visits[index];
            if frontier.best[&(state, passed, has_a_step)] < distance {
                continue;
            }
            let step = remains.steps.get(passed);
            let can_stop = stops_anywhere || self.program.can_stop(&self.states[state.index()]);
            if step.is_none() && can_stop {
                return Some(self.trace(&frontier.visits, index));
            }
            let most = match step {
                None => STATES_AFTER,
                Some(_) if in_all < STATES_IN_ALL => STATES_BETWEEN,
                Some(_) => FEW_STATES,
            };
            if followed_up[passed] >= most {
                continue;
            }
            let work = if self.fresh_arguments.is_empty() { 1 } else { WORK_WITH_ARGUMENTS };
            followed_up[passed] += work;
            in_all += work;

            let after = |taken: Move, passed, has_a_step| Visit {
                state: taken.to,
                passed,
                has_a_step,
                before: Some((index, Some(taken))),
            };
            if let Some(step) = step {
                for taken in self.moves_for(state, step) {
                    let changed_arguments = distance.changed_arguments
                        + changes(&step.arguments, &self.values[taken.values.index()]);
                    let cost = distance.cost + Cost(self.cost(taken.choice).0 - least_costs[passed].0);
                    frontier.offer(
                        Distance { changed_arguments, cost, ..distance },
                        after(taken, passed + 1, true),
                    );
                }
                if has_a_step || passed + 1 < remains.steps.len() {
                    let cost = distance.cost + Cost(dearest.0 - least_costs[passed].0);
                    let left_out = Distance { left_out: distance.left_out + 1, cost, ..distance };
                    frontier.offer(
                        left_out,
                        Visit { state, passed: passed + 1, has_a_step, before: Some((index, None)) },
                    );
                }
            }
            for &taken in self.moves(state).iter() {
                let cost = distance.cost + self.cost(taken.choice);
                frontier.offer(
                    Distance { cost, added: distance.added + 1, ..distance },
                    after(taken, passed, has_a_step),
                );
            }
        }
        None
    }

    /// The old inputs, with any gaps filled, and then the fresh plan's.
    fn starts(&self, old: &[Option<i64>]) -> Set<Vec<i64>> {
        let mut starts = Set::from_iter(self.fresh_inputs.iter().map(|fresh| filled(old, fresh)));
        starts.extend(self.fresh_inputs.iter().map(|fresh| fresh.to_vec()));
        starts.retain(|inputs| self.program.allows_inputs(inputs));
        starts
    }

    fn intern(&mut self, state: State) -> StateId {
        StateId::new(self.states.insert_full(state).0)
    }

    fn cost(&self, choice: Choice) -> Cost {
        self.model[self.program.exits[choice.exit].transition].cost
    }

    fn least_cost(&self, step: &Step) -> Cost {
        step.exits.iter().map(|&exit| self.cost(Choice::new(exit))).min().unwrap_or_default()
    }

    /// Each move out of a state, with the fresh plan's arguments.
    fn moves(&mut self, from: StateId) -> Rc<[Move]> {
        if let Some(moves) = self.moves.get(&from) {
            return Rc::clone(moves);
        }
        let (program, state) = (self.program, self.states[from.index()].clone());
        let mut moves = Vec::new();
        for choice in program.enabled(&state).unwrap_or_default() {
            moves.extend(self.take(&state, choice, ValuesId::new(0)));
        }
        for &exit in program.rivals(&state).flatten() {
            let lists = self.fresh_arguments.get(&program.exits[exit].transition).cloned();
            for values in lists.into_iter().flatten().take(LISTS_TO_ADD) {
                moves.extend(self.take_if_open(&state, Choice::new(exit), values));
            }
        }
        Rc::clone(self.moves.entry(from).or_insert(moves.into()))
    }

    /// The moves out of a state that pass `step`.
    fn moves_for(&mut self, from: StateId, step: &Step) -> Vec<Move> {
        if step.arguments.is_empty() {
            return self
                .moves(from)
                .iter()
                .copied()
                .filter(|taken| step.exits.contains(&taken.choice.exit))
                .collect();
        }
        let state = self.states[from.index()].clone();
        let own = step.arguments.iter().copied().collect::<Option<Vec<i64>>>();
        let moves = self.moves_with(&state, step, own);
        if moves.is_empty() { self.moves_with(&state, step, self.other_arguments(step)) } else { moves }
    }

    fn moves_with(
        &mut self,
        state: &State,
        step: &Step,
        lists: impl IntoIterator<Item = Vec<i64>>,
    ) -> Vec<Move> {
        let mut moves = Vec::new();
        for list in lists {
            let values = ValuesId::new(self.values.insert_full(list).0);
            for &exit in &step.exits {
                moves.extend(self.take_if_open(state, Choice::new(exit), values));
            }
        }
        moves
    }

    /// The fresh plan's arguments for a step, whole or one in place of its own. The nearest come first.
    fn other_arguments(&self, step: &Step) -> Vec<Vec<i64>> {
        let mut lists = Set::default();
        let transitions = step.exits.iter().map(|&exit| self.program.exits[exit].transition);
        for values in transitions.filter_map(|transition| self.fresh_arguments.get(&transition)).flatten() {
            let fresh = &self.values[values.index()];
            for position in 0..fresh.len() {
                let mut list = filled(&step.arguments, fresh);
                list[position] = fresh[position];
                lists.insert(list);
            }
            lists.insert(fresh.clone());
        }
        let mut lists = Vec::from_iter(lists);
        lists.sort_by_cached_key(|list| {
            let gaps =
                step.arguments.iter().zip(list).map(|(old, &new)| old.map_or(0, |old| old.abs_diff(new)));
            (changes(&step.arguments, list), gaps.max())
        });
        lists
    }

    fn take_if_open(&mut self, state: &State, choice: Choice, values: ValuesId) -> Option<Move> {
        let action = self.program.transition(choice).action?;
        let open = self.program.enabled_for(state, action, &self.values[values.index()]).ok()?;
        if open.contains(&choice) { self.take(state, choice, values) } else { None }
    }

    fn take(&mut self, state: &State, choice: Choice, values: ValuesId) -> Option<Move> {
        if self.is_avoided[self.program.exits[choice.exit].transition.index()] {
            return None;
        }
        let next = self.program.apply(state, choice, &self.values[values.index()]).ok()?;
        Some(Move { choice, values, to: self.intern(next) })
    }

    fn trace(&self, visits: &[Visit], mut index: usize) -> Trace {
        let mut moves = Vec::new();
        while let Some((before, taken)) = visits[index].before {
            moves.extend(taken);
            index = before;
        }
        let values = self.program.variables.iter().zip(self.states[visits[index].state.index()].values());
        let inputs = values.filter(|(variable, _)| variable.first.is_none()).map(|(_, &value)| value);
        let mut trace = Trace::new(inputs.collect());
        for taken in moves.into_iter().rev() {
            trace.push(taken.choice, &self.values[taken.values.index()]);
        }
        trace
    }
}

fn filled(old: &[Option<i64>], spare: &[i64]) -> Vec<i64> {
    old.iter().zip(spare).map(|(old, &spare)| old.unwrap_or(spare)).collect()
}

fn changes(old: &[Option<i64>], new: &[i64]) -> usize {
    old.iter().zip(new).filter(|(old, new)| old.is_some_and(|old| old != **new)).count()
}
