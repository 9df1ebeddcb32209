//! What a part must contain: each goal as a condition on some transitions, and each error as one to provoke.

use std::cmp::Ordering;
use std::rc::Rc;

use ritedap_machine::{Array, Destination, Effect, Element, Operator, Term};

use super::conditions::{TRUE, all_of, any_of, before_effects, decisive, equal, not, open};
use super::stepper::Place;
use crate::combine::{AllRows, cover};
use crate::explore::Subject;
use crate::goal::{
    Combination, GuardLimit, MOST_VALUE_GOALS, Side, WELL_INSIDE, integers, partners_of_limit,
};
use crate::model::{ActionId, Condition, Guard, NodeKind, Test, TransitionId, VariableId};
use crate::solve::Setting;
use crate::{Goal, Map, Model};

/// Something to search for. Any one of its places will do.
#[derive(Clone)]
pub(super) struct Aim {
    /// What stays uncovered without it, if anything.
    pub goal: Option<Goal>,
    pub places: Rc<[Place]>,
    pub condition: Rc<Term>,
    /// Positions among the arguments of the action that runs there.
    pub arguments: Vec<Setting>,
    /// Positions among the inputs.
    pub inputs: Vec<Setting>,
    /// Narrower aims, which are pursued, and named if they fail, only once this one is met.
    pub followers: Vec<Aim>,
}

impl Aim {
    pub fn new(goal: Option<Goal>, places: Rc<[Place]>, condition: Term) -> Self {
        Self {
            goal,
            places,
            condition: Rc::new(condition),
            arguments: Vec::new(),
            inputs: Vec::new(),
            followers: Vec::new(),
        }
    }

    /// Whether its goal is to get as far as the model does.
    pub fn is_a_bound(&self) -> bool {
        matches!(self.goal, Some(Goal::Guard(..) | Goal::Extreme(..) | Goal::EndOfRange(..)))
    }
}

pub(super) fn places(transitions: impl IntoIterator<Item = TransitionId>) -> Rc<[Place]> {
    transitions.into_iter().map(Place::Transition).collect()
}

/// Each transition, and each guard at its limits and well inside them.
pub(super) fn transitions_and_guards(subject: &Subject<'_>) -> Vec<Aim> {
    let model = subject.model;
    let mut aims = Vec::from_iter(
        model.transition_ids().map(|id| Aim::new(Some(Goal::Transition(id)), places([id]), TRUE)),
    );
    let mut room = MOST_VALUE_GOALS;
    for id in model.transition_ids() {
        let Guard::If(condition) = &model[id].guard else { continue };
        for mut aim in guard_aims(model, id, condition) {
            let mut followers = Vec::new();
            if let (Some(Goal::Guard(_, limit)), Some(action)) = (aim.goal, model[id].action) {
                let group = &subject.key_values.arguments[action];
                for position in partners_of_limit(model, group, id, limit) {
                    for &value in group.values[position].iter().take(room) {
                        let goal = Some(Goal::LimitWith(id, limit, position, value));
                        followers.push(Aim { goal, arguments: vec![(position, value)], ..aim.clone() });
                        room -= 1;
                    }
                }
            }
            aim.followers = followers;
            aims.push(aim);
        }
    }
    aims
}

fn guard_aims(model: &Model, id: TransitionId, condition: &Condition) -> Vec<Aim> {
    let mut rivals = Vec::from_iter(model.rivals(id).filter(|&rival| rival != id));
    rivals.sort_by_key(|&rival| !matches!(model[rival].guard, Guard::Else));
    let (own, rivals) = (places([id]), places(rivals));
    let mut aims = Vec::new();
    for (position, (test, decisive)) in condition.tests.iter().zip(decisive(condition)).enumerate() {
        for side in sides(test) {
            let is_open = side.holds != decisive.is_negated;
            let limit = GuardLimit { test: Some(position), is_open, side: side.side };
            let places = if is_open { &own } else { &rivals };
            let mut add = |goal, term| {
                aims.push(Aim::new(
                    goal,
                    Rc::clone(places),
                    all_of([&decisive.others[..], &[term]].concat()),
                ));
            };
            add(Some(Goal::Guard(id, limit)), side.at_limit);
            if let Some((anywhere, well_inside)) = side.further {
                // If the limit itself is out of reach, this is as near as a plan gets.
                add(None, anywhere);
                if is_open {
                    add(Some(Goal::Inside(id, limit)), well_inside);
                }
            }
        }
    }
    aims
}

/// One side of a test's limit.
struct SideOfTest {
    /// The test's result there.
    holds: bool,
    side: Side,
    at_limit: Term,
    /// If there is more to that side: anywhere on it, and well inside it.
    further: Option<(Term, Term)>,
}

fn sides(test: &Test) -> Vec<SideOfTest> {
    let (operator, left, right) = match &test.term {
        Term::Binary(operator, left, right) if test.has_limit => (*operator, left, right),
        flag => {
            let side = |holds, at_limit| SideOfTest { holds, side: Side::At, at_limit, further: None };
            return vec![side(true, flag.clone()), side(false, not(flag.clone()))];
        }
    };
    let compared = |operator, offset: i64| {
        Term::binary(
            operator,
            Term::clone(left),
            Term::binary(Operator::Add, Term::clone(right), Term::Constant(offset)),
        )
    };
    let has_two_sides = matches!(operator, Operator::Equal | Operator::Unequal);
    let on_it = operator.holds_for(Ordering::Equal);
    let mut sides = Vec::new();
    if has_two_sides {
        sides.push(SideOfTest {
            holds: on_it,
            side: Side::At,
            at_limit: compared(Operator::Equal, 0),
            further: None,
        });
    }
    for (order, sign, beyond) in
        [(Ordering::Less, -1, Operator::AtMost), (Ordering::Greater, 1, Operator::AtLeast)]
    {
        let holds = operator.holds_for(order);
        let nearest = if holds == on_it { 0 } else { sign };
        sides.push(SideOfTest {
            holds,
            side: if has_two_sides { order.into() } else { Side::At },
            at_limit: compared(Operator::Equal, nearest),
            further: Some((compared(beyond, nearest), compared(beyond, nearest + sign * WELL_INSIDE as i64))),
        });
    }
    sides
}

/// For each action, the transitions that run it.
fn transitions_by_action(model: &Model) -> Vec<Vec<TransitionId>> {
    let mut by_action = vec![Vec::new(); model.actions.len()];
    for id in model.transition_ids() {
        if let Some(action) = model[id].action {
            by_action[action].push(id);
        }
    }
    by_action
}

/// The key values of arguments, and their combinations. Each is wanted first where it is not refused by an `else`.
pub(super) fn arguments(subject: &Subject<'_>) -> Vec<Aim> {
    let model = subject.model;
    let mut aims = Vec::new();
    for (action, transitions) in ActionId::all(model.actions.len()).zip(transitions_by_action(model)) {
        let group = &subject.key_values.arguments[action];
        if group.values.is_empty() {
            continue;
        }
        let accepting = transitions.iter().copied().filter(|&id| !matches!(model[id].guard, Guard::Else));
        let accepted = Aim::new(None, places(accepting), TRUE);
        let tried = Aim::new(None, places(transitions), TRUE);
        // Whole rows take the fewest steps, but a guard may need the freedom that a single combination leaves.
        if model[action].arguments.iter().all(|argument| argument.cell.is_none()) || group.values.len() > 3 {
            for row in cover(&group.values, group.strength, &mut AllRows).rows {
                aims.push(Aim { arguments: row.into_iter().enumerate().collect(), ..accepted.clone() });
            }
        }
        let mut add = |goal, arguments: Vec<Setting>| {
            if accepted.places.len() < tried.places.len() {
                aims.push(Aim { goal: Some(goal), arguments: arguments.clone(), ..accepted.clone() });
            }
            aims.push(Aim { goal: Some(goal), arguments, ..tried.clone() });
        };
        if let Some(combinations) = group.combinations() {
            for settings in (0..combinations.len()).map(|number| combinations.settings(number)) {
                add(Goal::Arguments(action, Combination::new(&settings)), settings);
            }
        }
        for (position, values) in group.values.iter().enumerate() {
            for &value in values {
                add(Goal::Argument(action, position, value), vec![(position, value)]);
            }
        }
    }
    aims
}

/// Each action with each key value of each input, and in each state with each integer at both ends of its range.
pub(super) fn values(subject: &Subject<'_>) -> Vec<Aim> {
    let model = subject.model;
    let by_action = transitions_by_action(model);
    let actions = Vec::from_iter(by_action.iter().map(|transitions| places(transitions.iter().copied())));
    let mut aims = Vec::new();
    let inputs = VariableId::all(model.variables.len()).filter(|&id| model[id].first.is_none());
    for (position, (input, values)) in inputs.zip(&subject.key_values.inputs.values).enumerate() {
        for &value in values.iter().filter(|_| values.len() > 1) {
            for action in ActionId::all(actions.len()).take(MOST_VALUE_GOALS.saturating_sub(aims.len())) {
                let goal = Some(Goal::InputInAction(input, value, action));
                let aim = Aim::new(goal, Rc::clone(&actions[action]), equal(Term::Variable(input), value));
                aims.push(Aim { inputs: vec![(position, value)], ..aim });
            }
        }
    }

    let mut by_node = Map::<_, Vec<TransitionId>>::default();
    for (action, transitions) in ActionId::all(by_action.len()).zip(by_action) {
        for id in transitions {
            by_node.entry((model[id].from, action)).or_default().push(id);
        }
    }
    by_node.sort_keys();
    let mut room = MOST_VALUE_GOALS.saturating_sub(aims.len());
    for array in integers(model) {
        let (low, high) = (model[array.first].low, model[array.first].high);
        for value in [low, high].into_iter().filter(|_| low < high) {
            let condition = any_of(elements(array).map(|element| equal(element, value)).collect());
            let mut aim =
                Aim::new(Some(Goal::EndOfRange(array.first, value)), Rc::new([Place::Anywhere]), condition);
            let mut followers = Vec::new();
            for (&(node, action), transitions) in by_node.iter().take(room) {
                let goal = Some(Goal::Extreme(action, node, array.first, value));
                followers.push(Aim { goal, places: places(transitions.iter().copied()), ..aim.clone() });
                room -= 1;
            }
            aim.followers = followers;
            aims.push(aim);
        }
    }
    aims
}

fn elements(array: Array) -> impl Iterator<Item = Term> {
    array.cells().map(|cell| Term::Variable(VariableId::new(cell)))
}

/// Holds where an effect changes something, in the values right before it.
pub(super) fn changes(effect: &Effect) -> Term {
    let differs = |old| differs(old, &effect.value);
    match &effect.destination {
        Destination::Variable(variable) => differs(Term::Variable(*variable)),
        Destination::Element(element) => differs(Term::Element(element.clone())),
        Destination::Array(array) => any_of(elements(*array).map(differs).collect()),
    }
}

/// `old != new`, with each `if` and `+=` taken apart so that a search can tell how far off it is.
fn differs(old: Term, new: &Term) -> Term {
    match new {
        _ if *new == old => Term::Constant(0),
        Term::If(condition, then, otherwise) => any_of(vec![
            all_of(vec![Term::clone(condition), differs(old.clone(), then)]),
            all_of(vec![not(Term::clone(condition)), differs(old, otherwise)]),
        ]),
        Term::Binary(Operator::Add | Operator::Subtract, left, right) if **left == old => {
            differs(Term::Constant(0), right)
        }
        _ => Term::binary(Operator::Unequal, old, new.clone()),
    }
}

/// What would be an error of the model: a broken `always`, a value out of range, an index out of bounds, a division
/// by zero, a choice of the system that no output tells, or a decision with no outcome.
pub(super) fn errors(model: &Model) -> Vec<Aim> {
    let mut aims = Vec::new();
    for property in &model.always {
        aims.push(Aim::new(None, Rc::new([Place::Anywhere]), not(property.term.clone())));
    }
    for id in model.transition_ids() {
        let mut conditions = Vec::new();
        for (position, assignment) in model[id].effects.iter().enumerate() {
            let Effect { destination, value } = &assignment.effect;
            let known = conditions.len();
            let variable = &model[destination.variables().first];
            conditions.extend(outside(value, variable.low, variable.high));
            add_hazards(value, &mut conditions);
            if let Destination::Element(element) = destination {
                add_hazards(&Term::Element(element.clone()), &mut conditions);
            }
            for condition in &mut conditions[known..] {
                *condition = before_effects(condition.clone(), &model[id].effects[..position]);
            }
        }
        aims.extend(conditions.into_iter().map(|condition| Aim::new(None, places([id]), condition)));
        for other in model.lookalikes(id).into_iter().filter(|&other| other > id) {
            aims.push(Aim::new(None, places([id]), open(model, other)));
        }
        if let Guard::If(condition) = &model[id].guard {
            let mut conditions = Vec::new();
            add_hazards(&condition.term, &mut conditions);
            aims.extend(
                conditions.into_iter().map(|condition| Aim::new(None, places(model.rivals(id)), condition)),
            );
        }
    }
    for node in model.node_ids().filter(|&node| model[node].kind == NodeKind::Decision) {
        let exits = &model[node].exits;
        if exits.iter().all(|&id| matches!(model[id].guard, Guard::If(_))) {
            let is_stuck = not(any_of(exits.iter().map(|&id| open(model, id)).collect()));
            aims.push(Aim::new(None, Rc::new([Place::Node(node)]), is_stuck));
        }
    }
    aims
}

fn outside(term: &Term, low: i64, high: i64) -> [Term; 2] {
    [(Operator::Less, low), (Operator::Greater, high)]
        .map(|(operator, end)| Term::binary(operator, term.clone(), Term::Constant(end)))
}

fn add_hazards(term: &Term, conditions: &mut Vec<Term>) {
    term.visit(&mut |part| match part {
        Term::Element(Element { array, index, .. }) => {
            conditions.extend(outside(index, 0, array.length as i64 - 1))
        }
        Term::Binary(Operator::Divide | Operator::Remainder, _, divisor) => {
            conditions.push(equal(Term::clone(divisor), 0))
        }
        _ => {}
    });
}
