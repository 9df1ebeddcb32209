//! A sketch with one slip, as the system under test, and a search for a scenario that fails it.

use std::collections::{HashSet, VecDeque};

use super::sketch::{Condition, Edge, Guard, Sketch, State};

/// How far the search lets a mutant's counter leave its range.
const SLACK: i64 = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slip {
    LimitOffByOne,
    ConditionLeftOut,
    EffectLeftOut,
    WrongTarget,
}

/// A system that implements `model`, but for one edge.
pub struct Mutant<'s> {
    pub model: &'s Sketch,
    pub slip: Slip,
    /// The position of the edge that differs.
    edge: usize,
    system: Sketch,
}

/// Every single slip. Only outputs can show a wrong target.
pub fn mutants(model: &Sketch) -> Vec<Mutant<'_>> {
    let mut mutants = Vec::new();
    for (position, edge) in model.edges.iter().enumerate() {
        let mut add = |slip, wrong: Edge| {
            let mut system = model.clone();
            system.edges[position] = wrong;
            mutants.push(Mutant { model, slip, edge: position, system });
        };
        if let Guard::If(condition) = &edge.guard {
            for (slip, wrong) in slips_of(condition) {
                add(slip, Edge { guard: Guard::If(wrong), ..edge.clone() });
            }
            if matches!(condition, Condition::Compare(..) | Condition::FlagIs(_)) {
                add(Slip::ConditionLeftOut, Edge { guard: Guard::Always, ..edge.clone() });
            }
        }
        for effect in 0..edge.effects.len() {
            let mut wrong = edge.clone();
            wrong.effects.remove(effect);
            add(Slip::EffectLeftOut, wrong);
        }
        if edge.output.is_some() {
            for to in (0..model.nodes.len()).filter(|&to| to != edge.to) {
                add(Slip::WrongTarget, Edge { to, ..edge.clone() });
            }
        }
    }
    mutants
}

/// The condition with each limit moved either way, and with each comparison or flag of an `&&` or `||` left out.
fn slips_of(condition: &Condition) -> Vec<(Slip, Condition)> {
    let (left, right) = match condition {
        Condition::FlagIs(_) => return Vec::new(),
        &Condition::Compare(number, relation, limit) => {
            let moved = |limit| (Slip::LimitOffByOne, Condition::Compare(number, relation, limit));
            return vec![moved(limit - 1), moved(limit + 1)];
        }
        Condition::And(left, right) | Condition::Or(left, right) => (left, right),
    };
    let combine = if matches!(condition, Condition::And(..)) { Condition::And } else { Condition::Or };
    let mut slips = Vec::new();
    for (left_out, kept) in [(left, right), (right, left)] {
        if matches!(**left_out, Condition::Compare(..) | Condition::FlagIs(_)) {
            slips.push((Slip::ConditionLeftOut, (**kept).clone()));
        }
    }
    for (slip, wrong) in slips_of(left) {
        slips.push((slip, combine(Box::new(wrong), right.clone())));
    }
    for (slip, wrong) in slips_of(right) {
        slips.push((slip, combine(left.clone(), Box::new(wrong))));
    }
    slips
}

impl Mutant<'_> {
    /// What the system does in `state` when the model takes `edge`: its next state and its output, or `None` if it
    /// cannot follow.
    ///
    /// With outputs, it takes whichever transition it has for the action. Without, it must take the model's own.
    pub fn follow(&self, state: State, edge: usize) -> Option<(State, Option<&'static str>)> {
        let expected = &self.model.edges[edge];
        let mut open = self.system.enabled(state);
        if self.model.is_lts {
            open.retain(|&other| self.system.edges[other].label == expected.label);
        }
        // A guard that only the slip opens wins over its rivals.
        if open.contains(&self.edge) && !self.model.is_open(&self.model.edges[self.edge], state.values) {
            open = vec![self.edge];
        }
        let taken = match expected.output {
            Some(_) => *open.first()?,
            None => open.into_iter().find(|&other| other == edge)?,
        };
        Some((self.system.take(state, taken), self.system.edges[taken].output))
    }

    /// The edges of a shortest scenario up to its failure, by a breadth-first search over pairs of right and wrong
    /// states. `None` if there is none, or if the counter would have to leave its range by more than [`SLACK`].
    pub fn shortest_failure(&self) -> Option<Vec<usize>> {
        let mut seen = HashSet::new();
        let mut queue = VecDeque::new();
        for start in self.model.starts() {
            queue.push_back((start, start, Vec::new()));
        }
        while let Some((right, wrong, path)) = queue.pop_front() {
            for edge in self.model.enabled(right) {
                let longer = || [path.as_slice(), &[edge]].concat();
                let next_wrong = match self.follow(wrong, edge) {
                    Some((next, output)) if output == self.model.edges[edge].output => next,
                    _ => return Some(longer()),
                };
                let next_right = self.model.take(right, edge);
                let is_near = (-SLACK..=self.model.top + SLACK).contains(&next_wrong.values.counter);
                if is_near && seen.insert((next_right, next_wrong)) {
                    queue.push_back((next_right, next_wrong, longer()));
                }
            }
        }
        None
    }
}

impl std::fmt::Display for Mutant<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        writeln!(f, "{:?}", self.slip)?;
        writeln!(f, "     the model: {}", self.model.edge_text(&self.model.edges[self.edge]))?;
        write!(f, "    the system: {}", self.system.edge_text(&self.system.edges[self.edge]))
    }
}
