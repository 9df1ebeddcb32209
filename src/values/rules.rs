//! What the model says of an action's arguments at one site: the guards that read them, and their limits.
//!
//! In an activity that includes all up to the next action. Those terms are rewritten to read the state before it.

use ritedap_machine::{
    Argument, Destination, Effect, Element, ExitId, Guard, Operator, Program, Role, SiteId, Term,
};

use super::Limit;
use super::condition::Condition;

/// Rewriting can double a term with each effect. One of more nodes is left out.
const LARGEST_TERM: usize = 400;

/// How many sites after an action are looked at.
const MOST_SITES: usize = 64;

pub(crate) struct Rules {
    pub arguments: &'static [Argument],
    /// The exits that run the action.
    pub rivals: &'static [ExitId],
    /// For each argument, where a guard flips or an effect comes to an end of its variable's range.
    pub limits: Vec<Vec<Limit>>,
    /// The guards of the rivals, and then those of the decisions that follow.
    pub(super) guards: Vec<Condition>,
    /// How many of them belong to the rivals.
    pub(super) own_guards: usize,
}

/// Terms that bear on the arguments.
#[derive(Default)]
struct Terms {
    guards: Vec<Term>,
    /// Comparisons of an effect's value with the ends of its range.
    ends: Vec<Term>,
}

impl Rules {
    pub fn new(program: &'static Program, rivals: &'static [ExitId]) -> Self {
        let arguments = program.arguments(rivals[0]);
        let mut terms = Terms::default();
        terms.guards.extend(rivals.iter().filter_map(|&exit| guard(program, exit)).cloned());
        let own_guards = terms.guards.len();
        for &exit in rivals {
            terms.append(Terms::behind(program, exit, &mut Vec::new()));
        }

        let mut limits = Vec::new();
        for index in 0..arguments.len() {
            let mut own = Vec::new();
            for term in terms.guards.iter().chain(&terms.ends) {
                Limit::collect(term, arguments, index, &mut own);
            }
            limits.push(own);
        }
        let guards = terms.guards.iter().map(|term| Condition::default().and(term, arguments));
        Self { arguments, rivals, limits, guards: guards.collect(), own_guards }
    }

    /// Whether the action can only run where a guard holds.
    pub(super) fn needs_guard(&self) -> bool {
        self.own_guards == self.rivals.len()
    }

    /// Whether it is plain that no arguments let the action run in a state.
    pub fn is_shut(&self, cells: &[i64]) -> bool {
        self.needs_guard() && self.guards[..self.own_guards].iter().all(|guard| guard.is_shut(cells))
    }
}

fn guard(program: &Program, exit: ExitId) -> Option<&Term> {
    match &program.transitions[program.exits[exit].transition].guard {
        Guard::If(term) => Some(term),
        Guard::Always | Guard::Else => None,
    }
}

impl Terms {
    /// Those of an exit's effects and of all that follows it at once, as they read before the exit is taken.
    fn behind(program: &Program, exit: ExitId, seen: &mut Vec<SiteId>) -> Self {
        let exit = program.exits[exit];
        let mut terms = Self::at(program, exit.to, seen);
        for effect in program.transitions[exit.transition].effects.iter().rev() {
            for list in [&mut terms.guards, &mut terms.ends] {
                *list = list.iter().map(|term| before(term, effect)).filter(is_small).collect();
            }
            let domain = &program.variables[effect.destination.variables().first].domain;
            for end in [domain.low, domain.high] {
                terms.ends.push(Term::binary(Operator::Equal, effect.value.clone(), Term::Constant(end)));
            }
        }
        terms
    }

    /// Those that a token meets from a site on, before it comes to rest.
    fn at(program: &Program, id: SiteId, seen: &mut Vec<SiteId>) -> Self {
        let mut terms = Self::default();
        let site = &program.sites[id];
        if site.role == Role::Rest || seen.contains(&id) || seen.len() == MOST_SITES {
            return terms;
        }
        seen.push(id);
        for &exit in &site.exits {
            terms.guards.extend(guard(program, exit).cloned());
            terms.append(Self::behind(program, exit, seen));
        }
        for &next in &site.onward {
            terms.append(Self::at(program, next, seen));
        }
        terms
    }

    fn append(&mut self, other: Self) {
        self.guards.extend(other.guards);
        self.ends.extend(other.ends);
    }
}

fn is_small(term: &Term) -> bool {
    let mut nodes = 0;
    term.visit(&mut |_| nodes += 1);
    nodes <= LARGEST_TERM
}

/// The term whose value before an effect is that of `term` after it.
fn before(term: &Term, effect: &Effect) -> Term {
    let inner = |term: &Term| Box::new(before(term, effect));
    let assigned = effect.destination.variables();
    let value = || effect.value.clone();
    match (term, &effect.destination) {
        (Term::Variable(own), Destination::Variable(variable)) if own == variable => value(),
        (Term::Element(own), Destination::Array(_)) if own.array == assigned => value(),
        (Term::Element(own), destination) => {
            let index = inner(&own.index);
            let unchanged = Term::Element(Element { index: index.clone(), ..own.clone() });
            match destination {
                Destination::Element(element) if own.array == assigned => {
                    let is_same = Term::Binary(Operator::Equal, index, element.index.clone());
                    Term::If(Box::new(is_same), Box::new(value()), Box::new(unchanged))
                }
                _ => unchanged,
            }
        }
        (Term::Sum(own), Destination::Array(_)) if *own == assigned => {
            Term::binary(Operator::Multiply, value(), Term::Constant(own.length as i64))
        }
        (Term::Sum(own), Destination::Element(element)) if *own == assigned => {
            let others = Term::binary(Operator::Subtract, term.clone(), Term::Element(element.clone()));
            Term::binary(Operator::Add, others, value())
        }
        (Term::If(condition, then, otherwise), _) => {
            Term::If(inner(condition), inner(then), inner(otherwise))
        }
        (Term::Binary(operator, left, right), _) => Term::Binary(*operator, inner(left), inner(right)),
        _ => term.clone(),
    }
}
