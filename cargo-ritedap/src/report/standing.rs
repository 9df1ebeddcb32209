//! What has passed, what fails and what is untested: for each transition, risk and requirement.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use ritedap_core::model::{NodeId, NodeKind, RequirementId, RiskId, TransitionId};
use ritedap_core::{Goal, Model, Plan, Planned, Risk};

use super::results::{Results, Run};
use crate::figures::{Share, Weight};

/// Where something is reached in several ways, the greatest stands: one failure outweighs any passes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    /// No scenario of the plan reaches it.
    #[default]
    Uncovered,
    /// The plan covers it, and there are no results.
    Covered,
    /// No step that shows it ran.
    Untested,
    Passed,
    Failing,
}

/// The standing of every part of a model.
pub(super) struct Standings {
    pub transitions: Vec<Standing>,
    /// The greatest `left` first. Their risks add up to the model's.
    pub risk_items: Vec<RiskItem>,
    pub requirements: Vec<Requirement>,
    /// With results, the goals that no step has passed.
    pub goals_left: Vec<Goal>,
    whole: Weight,
}

/// What bears a risk: an action, or a transition that has its own.
pub(super) struct RiskItem {
    pub name: String,
    pub doc: Option<String>,
    pub risk: Risk,
    /// It has passed only if all its goals have.
    pub standing: Standing,
    /// The part of the risk that has that standing. The rest has passed.
    pub left: Risk,
    /// With results, how many of its goals have passed, and how many it has.
    pub goals: Option<(usize, usize)>,
}

pub(super) struct Requirement {
    pub name: String,
    pub standing: Standing,
    /// The positions in the plan of the scenarios that cover it.
    pub scenarios: Vec<usize>,
}

impl Standing {
    pub fn word(self) -> &'static str {
        match self {
            Self::Uncovered => "uncovered",
            Self::Covered => "covered",
            Self::Untested => "untested",
            Self::Passed => "passed",
            Self::Failing => "failing",
        }
    }

    /// A sign that tells it from the others without colour.
    pub fn sign(self) -> &'static str {
        match self {
            Self::Uncovered | Self::Untested => "○",
            Self::Covered => "●",
            Self::Passed => "✓",
            Self::Failing => "✗",
        }
    }

    /// Whether its risk is still to be feared.
    pub fn is_left(self) -> bool {
        !matches!(self, Self::Covered | Self::Passed)
    }
}

impl RiskItem {
    /// Its standing, with how far it has come: `partly untested: 2 of 3 goals passed`.
    pub fn words(&self) -> String {
        match self.goals {
            Some((passed @ 1.., all)) if self.standing == Standing::Untested => {
                format!("partly untested: {passed} of {all} goals passed")
            }
            _ => self.standing.word().to_owned(),
        }
    }
}

impl Standings {
    /// Of one or more plans of one model, each with its results if there are any. A requirement lists the scenarios of
    /// the first.
    pub fn of(plans: &[(&Plan<'_>, Option<&Results>)]) -> Self {
        let (first, first_results) = plans[0];
        let model = first.model();
        let least = if first_results.is_some() { Standing::Untested } else { Standing::Uncovered };
        let mut transitions = vec![least; model.transitions.len()];
        // Where a scenario stopped. An outcome before that is failing too, but its action has passed.
        let mut culprits = BTreeSet::new();
        let mut goals = BTreeMap::new();
        for &(plan, results) in plans {
            for (index, planned) in plan.scenarios().iter().enumerate() {
                let run = results.map(|results| &results.runs[index]);
                for (id, standing) in planned.transitions().zip(standings_along(model, planned, run)) {
                    transitions[id] = standing.max(transitions[id]);
                }
            }
            let Some(results) = results else { continue };
            let runs = results.runs.iter().chain(&results.walk);
            culprits
                .extend(runs.flat_map(|run| &run.failed_attempts).filter_map(|attempt| attempt.transition));
            let passed = |index: usize| passed_choices(model, &plan.scenarios()[index], &results.runs[index]);
            for (goal, is_met) in plan.goals_met_by(passed) {
                *goals.entry(goal).or_default() |= is_met;
            }
        }
        for &id in &culprits {
            transitions[id] = Standing::Failing;
        }

        let mut risk_items = risk_items(model, &transitions);
        if first_results.is_some() {
            spread_over_goals(first, &goals, &culprits, &mut risk_items);
        }
        let mut risk_items = Vec::from_iter(risk_items.into_values());
        risk_items.sort_by_key(|item| Reverse(item.left));
        Self {
            requirements: requirements(first, &transitions, least),
            goals_left: goals.into_iter().filter(|&(_, is_met)| !is_met).map(|(goal, _)| goal).collect(),
            risk_items,
            transitions,
            whole: Weight::of(model),
        }
    }

    /// Whether the model declares any risk. If not, shares are of its transitions.
    pub fn has_risks(&self) -> bool {
        self.whole.risk > Risk::ZERO
    }

    pub fn transition(&self, id: TransitionId) -> Standing {
        self.transitions[id]
    }

    /// The share of the model whose standing is one of these.
    pub fn share(&self, is_meant: impl Fn(Standing) -> bool) -> Share {
        let mut risk = Risk::ZERO;
        for item in &self.risk_items {
            if is_meant(item.standing) {
                risk += item.left;
            }
            if is_meant(Standing::Passed) {
                risk += item.risk.less(item.left);
            }
        }
        let transitions = self.transitions.iter().filter(|&&standing| is_meant(standing)).count();
        Weight { risk, transitions }.share_of(self.whole)
    }
}

/// For each transition of a scenario, the number of the step that shows it: its own, or else the next, or the last.
fn shown_at(model: &Model, planned: &Planned<'_>) -> Vec<usize> {
    let (steps, mut begun) = (planned.steps().count(), 0);
    let number = |id: TransitionId| {
        let next = (begun + 1).min(steps);
        if model[id].action.is_some() {
            begun += 1;
        }
        next
    };
    planned.transitions().map(number).collect()
}

/// How many of a scenario's first choices have passed.
fn passed_choices(model: &Model, planned: &Planned<'_>, run: &Run) -> usize {
    if run.has_passed {
        return usize::MAX;
    }
    let furthest = run.failed_attempts.iter().filter_map(|attempt| attempt.position).max().unwrap_or(0);
    shown_at(model, planned).iter().take_while(|&&step| step < furthest).count()
}

/// What a run shows of each transition that its scenario takes. The step where it failed is failing, and so are the
/// outcomes that only this step could show. Those before have passed, and those after never ran.
pub(super) fn standings_along(model: &Model, planned: &Planned<'_>, run: Option<&Run>) -> Vec<Standing> {
    let Some(run) = run else {
        return vec![Standing::Covered; planned.transitions().count()];
    };
    let passed = passed_choices(model, planned, run);
    let mut standings = Vec::new();
    for (index, (id, step)) in planned.transitions().zip(shown_at(model, planned)).enumerate() {
        let is_named = model[id].action.is_some() || model[id].label.is_some();
        standings.push(
            if is_named && run.failed_attempts.iter().any(|attempt| attempt.position == Some(step)) {
                Standing::Failing
            } else if index < passed {
                Standing::Passed
            } else {
                Standing::Untested
            },
        );
    }
    standings
}

fn risk_items(model: &Model, transitions: &[Standing]) -> BTreeMap<RiskId, RiskItem> {
    let mut risk_items = BTreeMap::new();
    for (id, &standing) in model.transition_ids().zip(transitions) {
        let (Some(risk_id), Some(action)) = (model[id].risk_id, model[id].action) else { continue };
        let item = risk_items.entry(risk_id).or_insert_with(|| {
            let (name, doc) = if model.has_own_risk(id) {
                (model.arrow(id), model[id].doc.clone())
            } else {
                (model[action].name.clone(), model[action].doc.clone())
            };
            RiskItem { name, doc, risk: model[risk_id], left: model[risk_id], standing, goals: None }
        });
        item.standing = item.standing.max(standing);
    }
    risk_items
}

/// An action at which a scenario stopped is failing with all its risk. Any other has passed as far as its goals have.
fn spread_over_goals(
    plan: &Plan<'_>,
    goals: &BTreeMap<Goal, bool>,
    culprits: &BTreeSet<TransitionId>,
    risk_items: &mut BTreeMap<RiskId, RiskItem>,
) {
    let bearers = plan.explored().risk_bearers();
    for (&goal, &has_passed) in goals {
        for risk_id in bearers.of(goal) {
            if let Some(item) = risk_items.get_mut(&risk_id) {
                let (passed, all) = item.goals.get_or_insert_default();
                *passed += usize::from(has_passed);
                *all += 1;
            }
        }
    }
    let failing = BTreeSet::from_iter(culprits.iter().filter_map(|&id| plan.model()[id].risk_id));
    for (risk_id, item) in risk_items {
        let (passed, all) = item.goals.unwrap_or((0, 1));
        if failing.contains(risk_id) {
            item.standing = Standing::Failing;
        } else if passed < all {
            item.standing = Standing::Untested;
            item.left = item.risk.less(item.risk.part(passed, all));
        } else {
            item.standing = Standing::Passed;
        }
    }
}

/// What can carry a requirement. A node is one part, by whichever transition a scenario comes to it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Transition(TransitionId),
    Node(NodeId),
}

fn requirements(plan: &Plan<'_>, transitions: &[Standing], least: Standing) -> Vec<Requirement> {
    let model = plan.model();
    let mut parts = Vec::from_iter(model.requirements.iter().map(|_| BTreeMap::new()));
    for id in model.transition_ids() {
        for (requirement, part) in carried(model, id) {
            let standing = parts[requirement].entry(part).or_insert(least);
            *standing = transitions[id.index()].max(*standing);
        }
    }
    let mut requirements = Vec::new();
    for (name, parts) in model.requirements.iter().zip(parts) {
        let (lowest, highest) = (parts.values().min(), parts.values().max());
        let needs_all = least == Standing::Untested && highest != Some(&Standing::Failing);
        let standing = if needs_all { lowest } else { highest }.copied().unwrap_or(least);
        requirements.push(Requirement { name: name.clone(), standing, scenarios: Vec::new() });
    }
    for (index, planned) in plan.scenarios().iter().enumerate() {
        let met =
            BTreeSet::from_iter(planned.transitions().flat_map(|id| carried(model, id)).map(|(id, _)| id));
        for requirement in met {
            requirements[requirement].scenarios.push(index);
        }
    }
    requirements
}

/// The requirements that a transition puts to the test. Arriving at an action does not run it yet.
fn carried(model: &Model, id: TransitionId) -> impl Iterator<Item = (RequirementId, Part)> {
    let transition = &model[id];
    let runs = |node: NodeId| matches!(model[node].kind, NodeKind::Action(_));
    let source = Some(transition.from).filter(|&node| runs(node) || node == model.activities[0].start);
    let nodes = source.into_iter().chain(Some(transition.to).filter(|&node| !runs(node)));
    let of_nodes =
        nodes.flat_map(|node| model[node].covers.iter().map(move |&covered| (covered, Part::Node(node))));
    let of_action = transition.action.into_iter().flat_map(|action| &model[action].covers);
    transition
        .covers
        .iter()
        .chain(of_action)
        .map(move |&covered| (covered, Part::Transition(id)))
        .chain(of_nodes)
}
