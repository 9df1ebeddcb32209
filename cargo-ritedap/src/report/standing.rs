//! What has passed, what fails and what is untested: for each transition, risk and requirement.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use ritedap_core::model::{NodeId, NodeKind, RequirementId, TransitionId};
use ritedap_core::{Model, Plan, Planned, Risk};

use super::results::{Results, Run, Verdict};
use crate::figures::{Share, Weight};

/// Where something is reached in several ways, the greatest stands: one failure outweighs any passes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    /// No scenario of the plan reaches it.
    #[default]
    Uncovered,
    /// The plan covers it, and there are no results.
    Covered,
    /// No step that reaches it ran.
    Untested,
    Passed,
    Failing,
}

/// The standing of every part of a model.
pub(super) struct Standings {
    pub transitions: Vec<Standing>,
    /// The riskiest first. Their risks add up to the model's.
    pub risk_items: Vec<RiskItem>,
    pub requirements: Vec<Requirement>,
    whole: Weight,
}

/// What bears a risk: an action, or a transition that has its own.
pub(super) struct RiskItem {
    pub name: String,
    pub doc: Option<String>,
    pub risk: Risk,
    pub standing: Standing,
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

impl Standings {
    pub fn of(plan: &Plan<'_>, results: Option<&Results>) -> Self {
        let model = plan.model();
        let least = if results.is_some() { Standing::Untested } else { Standing::Uncovered };
        let mut transitions = vec![least; model.transitions.len()];
        let requirement =
            |name: &String| Requirement { name: name.clone(), standing: least, scenarios: vec![] };
        let mut requirements = Vec::from_iter(model.requirements.iter().map(requirement));
        for (index, planned) in plan.scenarios().iter().enumerate() {
            let mut met = BTreeSet::new();
            let run = results.map(|results| &results.runs[index]);
            for (id, standing) in planned.transitions().zip(standings_along(model, planned, run)) {
                transitions[id.index()] = standing.max(transitions[id.index()]);
                for covered in covers(model, id).map(RequirementId::index) {
                    let requirement = &mut requirements[covered];
                    requirement.standing = standing.max(requirement.standing);
                    if met.insert(covered) {
                        requirement.scenarios.push(index);
                    }
                }
            }
        }
        Self {
            risk_items: risk_items(model, &transitions),
            transitions,
            requirements,
            whole: Weight::of(model),
        }
    }

    /// Whether the model declares any risk. If not, shares are of its transitions.
    pub fn has_risks(&self) -> bool {
        self.whole.risk > Risk::ZERO
    }

    pub fn transition(&self, id: TransitionId) -> Standing {
        self.transitions[id.index()]
    }

    /// The share of the model whose standing is one of these.
    pub fn share(&self, is_meant: impl Fn(Standing) -> bool) -> Share {
        let risk = self.risk_items.iter().filter(|item| is_meant(item.standing)).map(|item| item.risk).sum();
        let transitions = self.transitions.iter().filter(|&&standing| is_meant(standing)).count();
        Weight { risk, transitions }.share_of(self.whole)
    }
}

/// What a run shows of each transition that its scenario takes. The step where it failed is failing, those
/// before it have passed, and those after it never ran. If that step is unknown, it may be any.
pub(super) fn standings_along(model: &Model, planned: &Planned<'_>, run: Option<&Run>) -> Vec<Standing> {
    let Some(run) = run else {
        return vec![Standing::Covered; planned.transitions().count()];
    };
    let has_passed = matches!(run.verdict, Verdict::Passed | Verdict::Flaky);
    let mut standings = Vec::new();
    let mut position = 0;
    for id in planned.transitions() {
        let is_step = model[id].action.is_some();
        if is_step {
            position += 1;
        }
        let may_fail_here =
            run.failed_attempts.iter().any(|attempt| attempt.position.is_none_or(|at| at == position));
        let fails_later =
            run.failed_attempts.iter().any(|attempt| attempt.position.is_some_and(|at| at > position));
        standings.push(if is_step && may_fail_here {
            Standing::Failing
        } else if has_passed || fails_later {
            Standing::Passed
        } else {
            Standing::Untested
        });
    }
    standings
}

/// The requirements that a transition puts to the test. Arriving at an action does not run it yet.
fn covers(model: &Model, id: TransitionId) -> impl Iterator<Item = RequirementId> {
    let transition = &model[id];
    let runs = |node: NodeId| matches!(model[node].kind, NodeKind::Action(_));
    let source = Some(transition.from).filter(|&node| runs(node) || node == model.activities[0].start);
    let nodes = source.into_iter().chain(Some(transition.to).filter(|&node| !runs(node)));
    let action = transition.action.into_iter().flat_map(|action| &model[action].covers);
    transition.covers.iter().chain(action).chain(nodes.flat_map(|node| &model[node].covers)).copied()
}

fn risk_items(model: &Model, transitions: &[Standing]) -> Vec<RiskItem> {
    let mut risk_items = BTreeMap::new();
    for (id, &standing) in model.transition_ids().zip(transitions) {
        let (Some(risk_id), Some(action)) = (model[id].risk_id, model[id].action) else { continue };
        let item = risk_items.entry(risk_id).or_insert_with(|| {
            let (name, doc) = if model.has_own_risk(id) {
                (model.arrow(id), model[id].doc.clone())
            } else {
                (model[action].name.clone(), model[action].doc.clone())
            };
            RiskItem { name, doc, risk: model[risk_id], standing }
        });
        item.standing = item.standing.max(standing);
    }
    let mut risk_items = Vec::from_iter(risk_items.into_values());
    risk_items.sort_by_key(|item| Reverse(item.risk));
    risk_items
}
