//! The conditions that the search aims at, as terms, and how far a state is from meeting one.

use ritedap_machine::{Destination, Operator, Term, VariableId};

use crate::Model;
use crate::model::{Assignment, Condition, Guard, Logic, TransitionId};

pub(super) const TRUE: Term = Term::Constant(1);

pub(super) fn not(term: Term) -> Term {
    Term::binary(Operator::Equal, term, Term::Constant(0))
}

pub(super) fn equal(term: Term, value: i64) -> Term {
    Term::binary(Operator::Equal, term, Term::Constant(value))
}

pub(crate) fn all_of(terms: Vec<Term>) -> Term {
    balanced(Operator::And, terms).unwrap_or(TRUE)
}

pub(super) fn any_of(terms: Vec<Term>) -> Term {
    balanced(Operator::Or, terms).unwrap_or(Term::Constant(0))
}

/// A tree and no chain, since evaluation recurses.
fn balanced(operator: Operator, mut terms: Vec<Term>) -> Option<Term> {
    if terms.len() <= 1 {
        return terms.pop();
    }
    let right = terms.split_off(terms.len() / 2);
    Some(Term::binary(operator, balanced(operator, terms)?, balanced(operator, right)?))
}

/// Holds where a transition is open.
pub(super) fn open(model: &Model, id: TransitionId) -> Term {
    match &model[id].guard {
        Guard::Always => TRUE,
        Guard::If(condition) => condition.term.clone(),
        Guard::Else => not(any_of(
            model.rivals(id).filter(|&rival| rival != id).map(|rival| open(model, rival)).collect(),
        )),
    }
}

/// Where one test decides a guard.
pub(super) struct Decisive {
    /// What the other tests must come to.
    pub others: Vec<Term>,
    /// Whether the guard is open where the test fails.
    pub is_negated: bool,
}

/// For each test of a condition.
pub(super) fn decisive(condition: &Condition) -> Vec<Decisive> {
    let mut found = Vec::new();
    add_decisive(condition, &condition.logic, Decisive { others: Vec::new(), is_negated: false }, &mut found);
    found
}

fn add_decisive(condition: &Condition, logic: &Logic, around: Decisive, found: &mut Vec<Decisive>) {
    match logic {
        // Tests are numbered from left to right.
        Logic::Test(_) => found.push(around),
        Logic::Not(inner) => {
            add_decisive(condition, inner, Decisive { is_negated: !around.is_negated, ..around }, found)
        }
        Logic::And(left, right) | Logic::Or(left, right) => {
            for (own, other) in [(left, right), (right, left)] {
                let other = term_of(condition, other);
                let mut others = around.others.clone();
                others.push(if matches!(logic, Logic::And(..)) { other } else { not(other) });
                add_decisive(condition, own, Decisive { others, is_negated: around.is_negated }, found);
            }
        }
    }
}

fn term_of(condition: &Condition, logic: &Logic) -> Term {
    match logic {
        Logic::Test(test) => condition.tests[*test].term.clone(),
        Logic::Not(inner) => not(term_of(condition, inner)),
        Logic::And(left, right) => all_of(vec![term_of(condition, left), term_of(condition, right)]),
        Logic::Or(left, right) => any_of(vec![term_of(condition, left), term_of(condition, right)]),
    }
}

/// How far `cells` are from giving a term the `wanted` result: 0 if they do, and else the sum of what its comparisons
/// are off by. This is the branch distance of search-based testing.
pub(super) fn gap(term: &Term, cells: &[i64], wanted: bool) -> u64 {
    match term {
        Term::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
            let left = gap(left, cells, wanted);
            if matches!(operator, Operator::And) == wanted {
                left.saturating_add(gap(right, cells, wanted))
            } else if left == 0 {
                0
            } else {
                left.min(gap(right, cells, wanted))
            }
        }
        Term::Binary(Operator::Equal, inner, zero)
            if matches!(**zero, Term::Constant(0)) && is_logical(inner) =>
        {
            gap(inner, cells, !wanted)
        }
        Term::Binary(operator, left, right) if operator.compares() => {
            let (Some(left), Some(right)) = (left.eval(cells), right.eval(cells)) else { return 1 };
            if operator.holds_for(left.cmp(&right)) == wanted {
                return 0;
            }
            let is_equal_enough = operator.holds_for(std::cmp::Ordering::Equal) == wanted;
            left.abs_diff(right).saturating_add(u64::from(!is_equal_enough))
        }
        _ => match term.eval(cells) {
            Some(value) if (value != 0) == wanted => 0,
            _ => 1,
        },
    }
}

fn is_logical(term: &Term) -> bool {
    matches!(term, Term::Binary(operator, ..) if operator.precedence() <= Operator::Equal.precedence())
}

/// A term that is read after some effects, as one on the values before them. Only effects on single variables are
/// put in, and only while the term stays small, so it may be no more than a guess.
pub(super) fn before_effects(mut term: Term, effects: &[Assignment]) -> Term {
    for assignment in effects.iter().rev() {
        let mut size = 0;
        term.visit(&mut |_| size += 1);
        if let Destination::Variable(variable) = assignment.effect.destination
            && size < 100
        {
            substitute(&mut term, variable, &assignment.effect.value);
        }
    }
    term
}

fn substitute(term: &mut Term, variable: VariableId, value: &Term) {
    let parts: Vec<&mut Term> = match term {
        Term::Variable(own) if *own == variable => return *term = value.clone(),
        Term::Element(element) => vec![&mut element.index],
        Term::If(condition, then, otherwise) => vec![condition, then, otherwise],
        Term::Binary(_, left, right) => vec![left, right],
        _ => Vec::new(),
    };
    for part in parts {
        substitute(part, variable, value);
    }
}
