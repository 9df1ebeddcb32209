//! Proves that some aims cannot be met, so that they are neither searched for nor named as uncovered. The proofs use
//! the ranges of values, the assumptions and the control flow. What they leave open may still be out of reach.

use ritedap_machine::{Domain, Operator, Program, Term, Type};

use super::aims::{Aim, changes};
use super::conditions::{all_of, any_of, not};
use super::stepper::{Place, Stepper};
use crate::goal::slipped_guards;
use crate::model::{Guard, NodeKind, TransitionId};
use crate::solve::{Setting, Solution, Solver};
use crate::{Goal, Map, Set};

/// How hard the solver tries for one aim.
const MOST_TRIES: usize = 24;

pub(super) struct Prover {
    solver: Solver,
    /// Which cells some effect may write.
    is_written: Vec<bool>,
    /// The cell of each input.
    input_cells: Vec<usize>,
    /// The assumptions that hold for good, since nothing writes their inputs.
    assumptions: Vec<Term>,
    /// For a value of an input that nothing writes, the transitions that may be taken.
    within_reach: Map<Setting, Vec<bool>>,
    has_forks: bool,
}

impl Prover {
    pub fn new(stepper: &Stepper<'_>) -> Self {
        let program = stepper.program;
        let mut is_written = vec![false; program.variables.len()];
        for effect in program.transitions.iter().flat_map(|transition| &transition.effects) {
            is_written[effect.destination.variables().cells()].fill(true);
        }
        let is_lasting = |term: &&Term| {
            let mut is_lasting = true;
            term.cells_read(&mut |cells| is_lasting &= !is_written[cells].contains(&true));
            is_lasting
        };
        let assumptions =
            program.assumptions.iter().map(|each| &each.term).filter(is_lasting).cloned().collect();
        Self {
            solver: Solver::new(domains(program, &is_written)),
            input_cells: (0..is_written.len())
                .filter(|&cell| program.variables[cell].first.is_none())
                .collect(),
            assumptions,
            is_written,
            within_reach: Map::default(),
            has_forks: stepper.subject.model.nodes.iter().any(|node| node.kind == NodeKind::Fork),
        }
    }

    /// Whether an aim may be met at one of its places. `false` is a proof.
    pub fn may_meet(&mut self, stepper: &mut Stepper<'_>, aim: &Aim, place: Place) -> bool {
        let Place::Transition(id) = place else {
            return self.may_hold(stepper, None, Term::clone(&aim.condition), &[]);
        };
        for &(position, value) in &aim.inputs {
            if !self.is_within_reach(stepper, (self.input_cells[position], value), id) {
                return false;
            }
        }
        if let Some(Goal::Extreme(_, _, variable, _)) = aim.goal
            && !self.may_be_written_before(stepper, variable.index(), id)
        {
            return false;
        }
        let condition = all_of(vec![stepper.opens[id].clone(), Term::clone(&aim.condition)]);
        self.may_hold(stepper, Some(id), condition, &aim.arguments)
    }

    /// `arguments` are positions among those of the transition's action.
    fn may_hold(
        &self,
        stepper: &mut Stepper<'_>,
        id: Option<TransitionId>,
        condition: Term,
        arguments: &[Setting],
    ) -> bool {
        let program = stepper.program;
        let mut conditions = vec![condition];
        let mut fixed = Vec::new();
        if let Some(action) = id.and_then(|id| program.transitions[id].action) {
            let own = &program.actions[action].arguments;
            fixed
                .extend(arguments.iter().filter_map(|&(position, value)| Some((own[position].cell?, value))));
            // A cell has the values of all arguments that share it.
            for argument in own {
                let Some(cell) = argument.cell else { continue };
                let within =
                    |operator, end| Term::binary(operator, Term::Argument(cell), Term::Constant(end));
                conditions.extend([
                    within(Operator::AtLeast, argument.domain.low),
                    within(Operator::AtMost, argument.domain.high),
                ]);
            }
        }
        conditions.extend(self.assumptions.iter().cloned());
        stepper.work += 4;
        !matches!(self.solver.solve(&all_of(conditions), &fixed, &[], MOST_TRIES), Solution::Impossible)
    }

    fn is_within_reach(&mut self, stepper: &mut Stepper<'_>, setting: Setting, id: TransitionId) -> bool {
        if self.is_written[setting.0] {
            return true;
        }
        let (program, solver) = (stepper.program, &self.solver);
        let may_be_taken = self.within_reach.entry(setting).or_insert_with(|| {
            stepper.work += program.exits.len() as u64 / 4;
            let mut may_be_taken = vec![false; program.transitions.len()];
            let mut sites = Set::from_iter([program.first_site]);
            let mut next = 0;
            while let Some(&site) = sites.get_index(next) {
                next += 1;
                sites.extend(&program.sites[site].onward);
                for exit in program.sites[site].exits.iter().map(|&exit| program.exits[exit]) {
                    if solver.may_hold(&stepper.opens[exit.transition], &[setting]) {
                        may_be_taken[exit.transition] = true;
                        sites.insert(exit.to);
                    }
                }
            }
            may_be_taken
        });
        may_be_taken[id]
    }

    /// If not, the variable has its first value there, and so has no extremes.
    fn may_be_written_before(&self, stepper: &mut Stepper<'_>, cell: usize, id: TransitionId) -> bool {
        let (program, model) = (stepper.program, stepper.subject.model);
        let cells = model.variables[cell].array.map_or(cell..cell + 1, |array| array.cells());
        // These distances leave out what is avoided, and know nothing of concurrent branches.
        if self.has_forks || !stepper.subject.needs.avoid.is_empty() {
            return self.is_written[cells].contains(&true);
        }
        let distances = stepper.distances(Place::Transition(id));
        program.exits.iter().any(|exit| {
            let effects = &program.transitions[exit.transition].effects;
            distances[exit.to.index()] != u32::MAX
                && effects.iter().any(|effect| cells.contains(&effect.destination.variables().first.index()))
        })
    }

    /// The slips that change nothing which a scenario could try.
    pub fn void_slips(&self, stepper: &mut Stepper<'_>) -> Set<Goal> {
        let model = stepper.subject.model;
        let has_outputs = model.transitions.iter().any(|transition| transition.output.is_some());
        let mut void = Set::default();
        for id in model.transition_ids() {
            if let Some(first) = model[id].effects.first() {
                let condition = all_of(vec![stepper.opens[id].clone(), changes(&first.effect)]);
                if !self.may_hold(stepper, Some(id), condition, &[]) {
                    void.insert(Goal::Assignment(id, 0));
                }
            }
            let Guard::If(condition) = &model[id].guard else { continue };
            let rivals = model.rivals(id).filter(|&rival| rival != id);
            let is_tried = any_of(rivals.map(|rival| stepper.opens[rival].clone()).collect());
            for (slip, term) in slipped_guards(condition).into_iter().filter(|_| has_outputs) {
                let shuts = all_of(vec![condition.term.clone(), not(term.clone())]);
                let opens = all_of(vec![is_tried.clone(), not(condition.term.clone()), term]);
                if !self.may_hold(stepper, Some(id), shuts, &[])
                    && !self.may_hold(stepper, Some(id), opens, &[])
                {
                    void.insert(Goal::GuardSlip(id, slip));
                }
            }
        }
        void
    }
}

/// The values that each cell can have.
fn domains(program: &Program, is_written: &[bool]) -> Vec<Domain> {
    let range = |low, high| Domain { ty: Type::Integer, low, high, listed: Vec::new() };
    let mut domains = Vec::new();
    for (variable, &is_written) in program.variables.iter().zip(is_written) {
        domains.push(match variable.first {
            Some(first) if !is_written => range(first, first),
            _ => variable.domain.clone(),
        });
    }
    let mut shared = vec![None::<Domain>; program.argument_cells];
    for argument in program.actions.iter().flat_map(|action| &action.arguments) {
        let Some(cell) = argument.cell else { continue };
        let own = &argument.domain;
        let known = &mut shared[cell - domains.len()];
        *known = Some(match known.take() {
            Some(other) if other != *own => range(other.low.min(own.low), other.high.max(own.high)),
            _ => own.clone(),
        });
    }
    domains.extend(shared.into_iter().map(|domain| domain.unwrap_or(range(0, 0))));
    domains
}
