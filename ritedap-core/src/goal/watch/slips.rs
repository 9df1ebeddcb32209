//! Lists the slips of a model, and keeps each that some scenario can reveal, with the strongest evidence there is.
//!
//! Without outputs, a guard's slips need no watching: its limits, which are marks on edges, reveal them at once.

use ritedap_machine::{Destination, Effect, Operator, SiteId, Term};

use super::mutants::{Change, Mutants, Slip};
use super::witness::Pair;
use super::{Evidence, Fate, Progress, Watched, Watches, Witness};
use crate::goal::GuardSlip;
use crate::graph::{EdgeId, GoalId, VertexId};
use crate::model::{Assignment, Condition, Guard, Logic, NodeId, Test, TransitionId, VariableId};
use crate::{Goal, Map, Model};

/// The work of finding which slips can be revealed. Those that it has no time for count as if they could.
pub(super) const MOST_WORK: u64 = 8_000_000;

/// Past so many wrong targets, those of the remaining transitions are not followed, and are named as uncovered.
const MOST_TARGETS: usize = 100_000;

impl Watches {
    pub(super) fn add_slips(&mut self, model: &Model, is_thorough: bool) -> Vec<Goal> {
        let has_outputs = model.transitions.iter().any(|transition| transition.output.is_some());
        if !has_outputs && model.transitions.iter().all(|transition| transition.effects.is_empty()) {
            return Vec::new();
        }
        self.mutants = Some(Mutants::new(self.states.clone()));
        let mut goals = self.add_effects(model, has_outputs);
        if is_thorough && has_outputs {
            goals.extend(self.add_guards(model));
            goals.extend(self.add_targets(model));
        }
        for goal in self.goals() {
            if let Watched::Slip(slip, _) = &self.watched[goal.index() - self.first] {
                for &transition in &model[model[slip.transition].from].exits {
                    if self.can_start(goal, transition) {
                        self.starting_on[transition].push(goal);
                    }
                }
            }
        }
        goals
    }

    /// Whether a goal's track can start on a transition. A guard also has a part in its rivals.
    pub(super) fn can_start(&self, goal: GoalId, taken: TransitionId) -> bool {
        let transitions = &self.states.program.transitions;
        match &self.watched[goal.index() - self.first] {
            Watched::Slip(Slip { transition, change: Change::Guard(_) }, _) => {
                let (own, taken) = (&transitions[*transition], &transitions[taken]);
                own.from == taken.from && own.action == taken.action
            }
            Watched::Slip(slip, _) => slip.transition == taken,
            Watched::Gap(gap) => gap.transition == taken,
            Watched::Nothing => false,
        }
    }

    /// Adds a goal, unless no scenario meets it. A part of a model cannot show that.
    pub(super) fn add_if_possible(&mut self, watched: Watched) -> bool {
        if self.states.is_part() {
            self.push(watched);
            return true;
        }
        self.add_if_in_graph(watched)
    }

    /// Adds a goal, unless no path of the graph meets it.
    fn add_if_in_graph(&mut self, watched: Watched) -> bool {
        let goal = self.push(watched);
        let states = self.states.clone();
        let is_possible = !matches!(self.witness(&states.graph, goal, MOST_WORK), Witness::Impossible);
        if !is_possible {
            self.take_back();
        }
        is_possible
    }

    fn take_back(&mut self) {
        self.watched.pop();
        if let Some(mutants) = &mut self.mutants {
            mutants.forget(self.watched.len());
        }
    }

    fn add_effects(&mut self, model: &Model, has_outputs: bool) -> Vec<Goal> {
        let reaches_a_guard = variables_behind_guards(model);
        let mut goals = Vec::new();
        for transition in model.transition_ids() {
            for (position, effect) in model[transition].effects.iter().enumerate() {
                let strongest_first: &[Evidence] =
                    match (reaches_a_guard[effect.effect.destination.variables().first], has_outputs) {
                        (true, true) => &[Evidence::Output, Evidence::Transition, Evidence::Checks],
                        (true, false) => &[Evidence::Transition, Evidence::Checks],
                        (false, _) => &[Evidence::Checks],
                    };
                if self.marks.void.contains(&Goal::Assignment(transition, position)) {
                    continue;
                }
                let slip = Slip { transition, change: Change::Effect(position) };
                let watched = |evidence: &Evidence| Watched::Slip(slip.clone(), *evidence);
                // A part may lack the way to stronger evidence, so it settles for less only where none can exist.
                let may_settle = !self.states.is_part() || only_opens_guards(model, &effect.effect);
                let strongest_first = if may_settle { strongest_first } else { &strongest_first[..1] };
                let is_in_graph =
                    strongest_first.iter().any(|evidence| self.add_if_in_graph(watched(evidence)));
                if is_in_graph
                    || (self.states.is_part() && self.add_if_possible(watched(&strongest_first[0])))
                {
                    goals.push(Goal::Assignment(transition, position));
                }
            }
        }
        goals
    }

    fn add_guards(&mut self, model: &Model) -> Vec<Goal> {
        let mut goals = Vec::new();
        for transition in model.transition_ids() {
            let Guard::If(condition) = &model[transition].guard else { continue };
            for (slip, term) in slipped_guards(condition) {
                let change = Change::Guard(term);
                if self.marks.void.contains(&Goal::GuardSlip(transition, slip)) {
                    continue;
                }
                if self.add_if_possible(Watched::Slip(Slip { transition, change }, Evidence::Output)) {
                    goals.push(Goal::GuardSlip(transition, slip));
                }
            }
        }
        goals
    }

    fn add_targets(&mut self, model: &Model) -> Vec<Goal> {
        // With nothing for a guard to read, all edges of a transition are alike.
        let mut only_edge = vec![None; model.transitions.len()];
        let is_plain = model.variables.is_empty() && model.argument_cells == 0 && !self.states.is_part();
        for edge in self.states.graph.edge_ids().filter(|_| is_plain) {
            if let Some(transition) = self.states.graph.edges[edge].transition {
                only_edge[transition] = Some(edge);
            }
        }
        let mut differ = Map::default();
        let mut goals = Vec::new();
        for transition in model.transition_ids() {
            if (transition.index() + 1) * model.nodes.len() > MOST_TARGETS {
                self.push(Watched::Nothing);
                goals.push(Goal::Target(transition));
                continue;
            }
            for state in model.node_ids().filter(|&state| state != model[transition].to) {
                let slip = Slip { transition, change: Change::Target(lts_site(state)) };
                let watched = Watched::Slip(slip, Evidence::Output);
                let is_added = match only_edge[transition] {
                    Some(edge) => self.add_if_states_differ(watched, edge, &mut differ),
                    None => self.add_if_possible(watched),
                };
                if is_added {
                    goals.push(Goal::WrongTarget(transition, state));
                }
            }
        }
        goals
    }

    /// [`Self::add_if_possible`] for a wrong target on one edge. It shows just if outputs tell the two states apart,
    /// so all transitions share the answers in `differ`.
    fn add_if_states_differ(
        &mut self,
        watched: Watched,
        edge: EdgeId,
        differ: &mut Map<(VertexId, Progress), bool>,
    ) -> bool {
        let goal = self.push(watched);
        let states = self.states.clone();
        let right = states.graph.edges[edge].to;
        let Fate::Tracked(track) = self.start(goal, edge) else {
            unreachable!("the states are not the same")
        };
        if !differ.contains_key(&(right, track.at)) {
            match self.search(&states.graph, goal, (right, Some(track)), MOST_WORK) {
                (Witness::Impossible, pairs) => {
                    let alike = |(state, track): Pair| Some(((state, track?.at), false));
                    differ.extend(pairs.into_iter().filter_map(alike));
                }
                _ => differ.extend([((right, track.at), true)]),
            }
        }
        let is_possible = differ[&(right, track.at)];
        if !is_possible {
            self.take_back();
        }
        is_possible
    }
}

/// An LTS has one site for each state.
fn lts_site(state: NodeId) -> SiteId {
    SiteId::new(state.index())
}

/// Whether leaving an effect out can only open guards, and none that another guard stands beside: it raises a counter
/// which is only ever raised or set, and only ever tested against an upper bound.
fn only_opens_guards(model: &Model, left_out: &Effect) -> bool {
    let Destination::Variable(counter) = left_out.destination else { return false };
    let is_counter = |term: &Term| *term == Term::Variable(counter);
    let raises = |effect: &Effect| match &effect.value {
        Term::Binary(Operator::Add, left, right) => {
            is_counter(left) && matches!(**right, Term::Constant(1..))
        }
        _ => false,
    };
    let is_harmless = |effect: &Effect| {
        let mut reads = false;
        effect.cells_read(&mut |cells| reads |= cells.contains(&counter.index()));
        !reads || (effect.destination == left_out.destination && raises(effect))
    };
    let is_upper_bound = |term: &Term| match term {
        Term::Binary(Operator::Less | Operator::AtMost, left, right) => {
            is_counter(left) && !right.reads(counter.index())
        }
        _ => false,
    };
    let only_opens = |id: TransitionId| match &model[id].guard {
        Guard::If(condition) if condition.term.reads(counter.index()) => {
            let is_alone =
                model.rivals(id).all(|rival| rival == id || matches!(model[rival].guard, Guard::Always));
            is_alone && model[id].output.is_none() && is_upper_bound(&condition.term)
        }
        _ => true,
    };
    let mut effects = model.transitions.iter().flat_map(|transition| &transition.effects);
    raises(left_out)
        && effects.all(|each| is_harmless(&each.effect))
        && model.transition_ids().all(only_opens)
}

/// For each variable, whether a guard reads it, or reads one that it goes into.
pub(crate) fn variables_behind_guards(model: &Model) -> Vec<bool> {
    // An array goes by its first element.
    let first_of = |cell: usize| {
        let array = model.variables.get(cell).and_then(|variable| variable.array);
        array.map_or(VariableId::new(cell), |array| array.first)
    };
    let mut pending = Vec::new();
    let mut sources = vec![Vec::new(); model.variables.len() + model.argument_cells];
    for transition in &model.transitions {
        if let Guard::If(condition) = &transition.guard {
            condition.term.cells_read(&mut |cells| pending.push(first_of(cells.start)));
        }
        for Assignment { effect, .. } in &transition.effects {
            let own: &mut Vec<_> = &mut sources[first_of(effect.destination.variables().first.index())];
            effect.cells_read(&mut |cells| own.push(first_of(cells.start)));
        }
    }
    let mut is_behind = vec![false; sources.len()];
    while let Some(variable) = pending.pop() {
        is_behind[variable] = true;
        pending.append(&mut sources[variable]);
    }
    (0..is_behind.len()).map(|cell| is_behind[first_of(cell)]).collect()
}

/// Each slip of a guard, with the term that it makes of it.
pub(crate) fn slipped_guards(condition: &Condition) -> Vec<(GuardSlip, Term)> {
    let mut slips = vec![GuardSlip::Missing];
    for (position, test) in condition.tests.iter().enumerate() {
        if condition.tests.len() > 1 {
            slips.push(GuardSlip::LeftOut(position));
        }
        if test.has_limit {
            slips.extend([GuardSlip::Lower(position), GuardSlip::Higher(position)]);
        }
    }
    let term = |slip| slipped(condition, &condition.logic, slip).unwrap_or(Term::Constant(1));
    slips.into_iter().map(|slip| (slip, term(slip))).collect()
}

/// A part of a condition with a slip in it, or `None` if the slip leaves that part out.
fn slipped(condition: &Condition, logic: &Logic, slip: GuardSlip) -> Option<Term> {
    let part = |logic| slipped(condition, logic, slip);
    match logic {
        Logic::Test(position) => match slip {
            GuardSlip::Missing => None,
            GuardSlip::LeftOut(own) if own == *position => None,
            GuardSlip::Lower(own) if own == *position => {
                Some(off_by_one(&condition.tests[own], Operator::Subtract))
            }
            GuardSlip::Higher(own) if own == *position => {
                Some(off_by_one(&condition.tests[own], Operator::Add))
            }
            _ => Some(condition.tests[*position].term.clone()),
        },
        Logic::Not(inner) => Some(Term::binary(Operator::Equal, part(inner)?, Term::Constant(0))),
        Logic::And(left, right) | Logic::Or(left, right) => {
            let operator = if matches!(logic, Logic::And(..)) { Operator::And } else { Operator::Or };
            match (part(left), part(right)) {
                (Some(left), Some(right)) => Some(Term::binary(operator, left, right)),
                (left, right) => left.or(right),
            }
        }
    }
}

/// A comparison with one added to its right side, or taken from it.
fn off_by_one(test: &Test, change: Operator) -> Term {
    let Term::Binary(comparison, left, right) = test.term.clone() else {
        unreachable!("a limit is a comparison")
    };
    Term::binary(comparison, *left, Term::binary(change, *right, Term::Constant(1)))
}
