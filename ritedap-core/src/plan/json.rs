//! A plan as `cargo ritedap plan --json` writes it.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::{Plan, Planned};
use crate::model::{Model, TransitionId, Type};
use crate::{Cost, Goal, Risk};

#[derive(Serialize)]
struct Json<'p> {
    format: u32,
    model: &'p str,
    kind: String,
    options: BTreeMap<&'static str, String>,
    space: String,
    titles: BTreeMap<&'p str, &'p str>,
    uncovered: Uncovered<'p>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    notes: &'p [String],
    #[serde(serialize_with = "scenarios")]
    scenarios: &'p Plan<'p>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dropped: Option<Vec<Dropped>>,
}

#[derive(Default, Serialize)]
struct Uncovered<'p> {
    actions: Vec<&'p str>,
    transitions: Vec<Edge<'p>>,
    requirements: Vec<&'p str>,
    other: Vec<String>,
}

#[derive(Serialize)]
struct Scenario<'p> {
    id: &'p str,
    name: &'p str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pin: Option<&'p str>,
    risk: Risk,
    cost: Cost,
    inputs: BTreeMap<&'p str, Value>,
    steps: Vec<&'p str>,
    path: Vec<Edge<'p>>,
    adds: Vec<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Value {
    Bool(bool),
    Integer(i64),
    Name(String),
}

#[derive(Serialize)]
struct Edge<'p> {
    from: &'p str,
    label: Option<&'p str>,
    to: &'p str,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'p str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<&'p str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    observed: bool,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    arguments: BTreeMap<&'p str, Value>,
}

#[derive(Serialize)]
struct Dropped {
    id: String,
    like: Option<String>,
    similarity: Option<f64>,
}

impl Value {
    fn new(ty: &Type, value: i64) -> Self {
        match ty {
            Type::Bool => Self::Bool(value != 0),
            Type::Integer => Self::Integer(value),
            Type::Values(_) => Self::Name(ty.show(value)),
        }
    }
}

fn edge(model: &Model, id: TransitionId) -> Edge<'_> {
    let transition = &model[id];
    Edge {
        from: &model[transition.from].name,
        label: transition.label.as_deref(),
        to: &model[transition.to].name,
        rule: transition.rule.as_deref(),
        output: transition.output.as_deref(),
        observed: model.is_observed(id),
        arguments: BTreeMap::new(),
    }
}

/// One at a time, because a plan can hold a million.
fn scenarios<S: Serializer>(plan: &Plan<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(plan.scenarios.iter().map(|planned| scenario(plan.model(), planned)))
}

fn scenario<'p>(model: &'p Model, planned: &'p Planned<'_>) -> Scenario<'p> {
    let inputs = planned.inputs().map(|(input, value)| (input.name.as_str(), Value::new(&input.ty, value)));
    let path = planned.scenario.transitions_with_arguments().map(|(id, values)| {
        let arguments = model[id].action.iter().flat_map(|&action| &model[action].arguments).zip(values);
        let arguments =
            arguments.map(|(each, &value)| (each.name.as_str(), Value::new(&each.domain.ty, value)));
        Edge { arguments: arguments.collect(), ..edge(model, id) }
    });
    Scenario {
        id: &planned.short_id,
        name: &planned.name,
        pin: planned.pin,
        risk: planned.risk(),
        cost: planned.cost(),
        inputs: inputs.collect(),
        steps: planned.steps().collect(),
        path: path.collect(),
        adds: planned.adds.iter().map(|goal| goal.describe(model)).collect(),
    }
}

impl Plan<'_> {
    /// The plan with what `select` dropped and why, as `plan --json --explain` writes it.
    pub fn explained(&self) -> impl Serialize {
        let short = self.short_ids();
        let dropped = self.dropped.iter().map(|dropped| Dropped {
            id: short[&dropped.scenario.id()].clone(),
            like: dropped.like.map(|(id, _)| short[&id].clone()),
            similarity: dropped.like.map(|(_, similarity)| similarity),
        });
        Json { dropped: Some(dropped.collect()), ..self.json() }
    }

    fn json(&self) -> Json<'_> {
        let model = self.model();
        let mut uncovered = Uncovered::default();
        for goal in self.uncovered() {
            match goal {
                Goal::Action(id) => uncovered.actions.push(&model[id].name),
                Goal::Transition(id) => uncovered.transitions.push(edge(model, id)),
                Goal::Requirement(id) => uncovered.requirements.push(&model[id]),
                other => uncovered.other.push(other.describe(model)),
            }
        }
        Json {
            format: 1,
            model: &model.name,
            kind: model.kind.to_string(),
            options: self.settings().into_iter().map(|(name, value)| (name.name(), value)).collect(),
            space: self.space().to_string(),
            titles: model.titles(),
            uncovered,
            notes: &self.notes,
            scenarios: self,
            dropped: None,
        }
    }
}

impl Serialize for Plan<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json().serialize(serializer)
    }
}

fn number<S: Serializer>(value: f64, serializer: S) -> Result<S::Ok, S::Error> {
    if value.fract() == 0.0 && value < 1e18 {
        serializer.serialize_u64(value as u64)
    } else {
        serializer.serialize_f64(value)
    }
}

impl Serialize for Risk {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        number(self.to_f64(), serializer)
    }
}

/// In seconds.
impl Serialize for Cost {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        number(self.seconds(), serializer)
    }
}
