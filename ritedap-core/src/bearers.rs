//! Whose risk a goal is part of.

use std::collections::BTreeSet;

use crate::model::{ActionId, NodeId, RiskId, TransitionId};
use crate::{Explored, Goal, Model, Set};

/// Tells whose risk each goal of a model is part of.
pub struct RiskBearers<'m> {
    model: &'m Model,
    /// For each transition its own risk, or if it runs no action, those of the steps that it can follow directly.
    of_transition: Vec<BTreeSet<RiskId>>,
}

impl<'m> Explored<'m> {
    /// Whose risk each goal is part of.
    pub fn risk_bearers(&self) -> RiskBearers<'m> {
        let (model, program) = (self.model, self.program());
        let mut of_transition = vec![BTreeSet::new(); model.transitions.len()];
        for step in &program.exits {
            let Some(risk) = model[step.transition].risk_id else { continue };
            of_transition[step.transition].insert(risk);
            let mut sites = Set::from_iter([step.to]);
            let mut next = 0;
            while let Some(site) = sites.get_index(next).map(|&site| &program.sites[site]) {
                next += 1;
                sites.extend(&site.onward);
                for exit in site.exits.iter().map(|&exit| program.exits[exit]) {
                    if model[exit.transition].action.is_none() {
                        of_transition[exit.transition].insert(risk);
                        sites.insert(exit.to);
                    }
                }
            }
        }
        RiskBearers { model, of_transition }
    }
}

impl RiskBearers<'_> {
    /// The risks that are spread over this goal. An outcome belongs to the actions that it follows. Inputs,
    /// requirements and pins belong to none.
    pub fn of(&self, goal: Goal) -> BTreeSet<RiskId> {
        let of_action = |action: ActionId| BTreeSet::from([RiskId::new(action.index())]);
        let of_node = |node: NodeId| {
            self.model[node].exits.iter().flat_map(|&id| &self.of_transition[id]).copied().collect()
        };
        let of_transition = |id: TransitionId| self.of_transition[id].clone();
        match goal {
            Goal::Action(action)
            | Goal::InputInAction(.., action)
            | Goal::Argument(action, ..)
            | Goal::Arguments(action, _)
            | Goal::Uncombined(Some(action))
            | Goal::Extreme(action, ..)
            | Goal::Before(_, action)
            | Goal::Ahead(action, ..) => of_action(action),
            Goal::Transition(id)
            | Goal::LimitWith(id, ..)
            | Goal::Assignment(id, _)
            | Goal::Guard(id, _)
            | Goal::NearLimit(id, _)
            | Goal::Inside(id, _)
            | Goal::GuardSlip(id, _)
            | Goal::Target(id)
            | Goal::WrongTarget(id, _)
            | Goal::FirstEffects(id, _)
            | Goal::Pair(_, id) => of_transition(id),
            Goal::Loop(head, _) => of_node(head),
            Goal::Between(overlap) => of_node(overlap.second),
            Goal::Requirement(_)
            | Goal::Input(..)
            | Goal::Inputs(_)
            | Goal::Uncombined(None)
            | Goal::EndOfRange(..)
            | Goal::Pin(_) => BTreeSet::new(),
        }
    }
}
