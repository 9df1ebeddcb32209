//! What the runner does for each scenario: a list of calls, each with its arguments. Equal calls are stored once.

use std::collections::HashMap;

use ritedap_core::draft::Kind;
use ritedap_core::harness::{Hook, Moment};
use ritedap_core::model::{NodeId, NodeKind, TransitionId};
use ritedap_core::{Model, Move, Scenario};

use super::bind::{Argument, Bound};

/// Mirrors `ritedap::__private::Call`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Call<'m> {
    /// A position among the bound methods; past them, `Default::default`; `None` for a line of the story alone.
    pub method: Option<usize>,
    pub role: Role,
    pub text: String,
    /// The transition's source, target and rule.
    pub way: [&'m str; 3],
    pub arguments: Vec<i64>,
    /// The arguments of `teardown`, should the scenario stop here.
    pub leftovers: Vec<i64>,
    pub output: &'m str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Step,
    Check,
    Outcome,
}

pub(super) struct Script<'m> {
    model: &'m Model,
    bound: &'m Bound<'m>,
    methods: HashMap<Moment, usize>,
    pub calls: Vec<Call<'m>>,
    known: HashMap<Call<'m>, u32>,
}

/// Where a scenario stands when a method is called.
#[derive(Clone, Copy)]
struct Point<'s> {
    values: &'s [i64],
    state: NodeId,
    /// The transition being taken, or the last one.
    way: Option<TransitionId>,
    /// The moves that are still to come.
    ahead: &'s [Move<'s>],
}

impl<'m> Script<'m> {
    pub fn new(model: &'m Model, bound: &'m Bound<'m>) -> Self {
        let methods =
            bound.methods.iter().enumerate().map(|(index, method)| (method.moment, index)).collect();
        Self { model, bound, methods, calls: Vec::new(), known: HashMap::new() }
    }

    /// The positions in `calls` of a scenario's calls.
    pub fn of(&mut self, scenario: &Scenario<'_>) -> Vec<u32> {
        let (model, moves) = (self.model, Vec::from_iter(scenario.moves()));
        let (is_lts, first) = (model.kind == Kind::Lts, model.activities[0].start);
        let mut point = Point { values: scenario.first_values(), state: first, way: None, ahead: &moves };
        let mut calls = Vec::new();
        let start = self.call(Some(Moment::Hook(Hook::Start)), Role::Check, "start".to_owned(), point);
        calls.push(Call { method: start.method.or(Some(self.bound.methods.len())), ..start });
        calls.extend(self.check(Moment::Hook(Hook::Invariant), point));
        calls.extend(self.check(Moment::Node(first), point));

        let mut invariant_at = None;
        for (index, step) in moves.iter().enumerate() {
            let transition = &model[step.transition];
            let (from, to) = (transition.from, transition.to);
            point = Point {
                values: step.before,
                state: from,
                way: Some(step.transition),
                ahead: &moves[index..],
            };
            if let Some(action) = transition.action {
                let (name, [from, to]) = (&model[action].name, [from, to].map(|node| &model[node].name));
                let text = if is_lts { format!("{name} ({from} -> {to})") } else { name.clone() };
                calls.push(self.call(
                    Some(Moment::Action(action)),
                    Role::Step,
                    text,
                    Point { ahead: &moves[index + 1..], ..point },
                ));
                invariant_at = Some(index + idle_effects(model, &moves[index + 1..]));
            } else if let Some(outcome) = &transition.label {
                calls.extend(self.check(Moment::Node(from), point));
                calls.push(self.call(None, Role::Outcome, format!("{}.{outcome}", model[from].name), point));
            }
            point = Point { values: step.after, state: to, ahead: &moves[index + 1..], ..point };
            if let Some(output) = &transition.output {
                calls.extend(
                    self.check(Moment::Hook(Hook::Output), point).map(|call| Call { output, ..call }),
                );
            }
            if invariant_at == Some(index) {
                calls.extend(self.check(Moment::Hook(Hook::Invariant), point));
            }
            if is_lts {
                calls.extend(self.check(Moment::Node(to), point));
            }
        }
        if model[point.state].kind != (NodeKind::State { is_final: false }) || !model.has_final_states() {
            calls.extend(self.check(Moment::Hook(Hook::End), point));
        }
        // The last entry holds no call: it is where a scenario that passes leaves things for `teardown`.
        calls.push(self.call(None, Role::Check, String::new(), point));
        calls.into_iter().map(|call| self.store(call)).collect()
    }

    fn store(&mut self, call: Call<'m>) -> u32 {
        *self.known.entry(call).or_insert_with_key(|call| {
            self.calls.push(call.clone());
            self.calls.len() as u32 - 1
        })
    }

    /// The call of an optional method, if the impl has it.
    fn check(&self, moment: Moment, point: Point<'_>) -> Option<Call<'m>> {
        let method = &self.bound.methods[*self.methods.get(&moment)?];
        Some(self.call(
            Some(moment),
            Role::Check,
            syn::ext::IdentExt::unraw(&method.signature.ident).to_string(),
            point,
        ))
    }

    /// With no moment, it is only a line of the story.
    fn call(&self, moment: Option<Moment>, role: Role, text: String, point: Point<'_>) -> Call<'m> {
        let teardown = Some(Moment::Hook(Hook::Teardown));
        let fill = |moment| {
            self.parameters(moment)
                .filter_map(|argument| Some(self.argument(argument, moment?, point)))
                .collect()
        };
        // Left out where nobody asks, so that more calls are equal.
        let is_asked = self
            .parameters(moment)
            .chain(self.parameters(teardown))
            .any(|argument| argument == Argument::Step);
        let (model, first) = (self.model, self.model.activities[0].start);
        let way = point
            .way
            .map(|id| &model[id])
            .map_or((first, first, None), |way| (way.from, way.to, way.rule.as_deref()));
        let way =
            if is_asked { [&model[way.0].name, &model[way.1].name, way.2.unwrap_or("")] } else { [""; 3] };
        Call {
            method: self.method(moment),
            role,
            text,
            way,
            arguments: fill(moment),
            leftovers: fill(teardown),
            output: "",
        }
    }

    fn method(&self, moment: Option<Moment>) -> Option<usize> {
        self.methods.get(&moment?).copied()
    }

    fn parameters(&self, moment: Option<Moment>) -> impl Iterator<Item = Argument> {
        let parameters =
            self.method(moment).into_iter().flat_map(|index| &self.bound.methods[index].parameters);
        parameters.map(|(argument, _)| *argument)
    }

    /// A variable's value, or the position of a state or an outcome, or -1 for none.
    fn argument(&self, argument: Argument, moment: Moment, point: Point<'_>) -> i64 {
        let model = self.model;
        match argument {
            Argument::Variable(variable) => point.values[variable.index()],
            Argument::State => point.state.index() as i64,
            Argument::NextState => point.way.map_or(point.state, |id| model[id].to).index() as i64,
            Argument::Step | Argument::Fixture => 0,
            Argument::Decision(decision, _) => {
                // A decision's own move is still ahead of it, and is not its next.
                let own = usize::from(matches!(moment, Moment::Node(node) if node != decision));
                let mut ahead = point.ahead[own..].iter().map(|step| step.transition);
                let next = ahead.find(|&id| model[id].from == decision || moment.comes_with(&model[id]));
                model[decision]
                    .exits
                    .iter()
                    .position(|&exit| Some(exit) == next)
                    .map_or(-1, |outcome| outcome as i64)
            }
        }
    }
}

/// How many of these moves it takes to have every effect before the next action. They are the last action's too.
fn idle_effects(model: &Model, moves: &[Move<'_>]) -> usize {
    let idle = moves.iter().take_while(|next| model[next.transition].action.is_none()).count();
    moves[..idle].iter().rposition(|next| next.before != next.after).map_or(0, |last| last + 1)
}
