//! The rule that each risk counts once, however often its action runs.

use super::{Model, TransitionId};
use crate::Risk;

/// The risk that some transitions cover together. An action counts once, and so does a transition with a risk of
/// its own.
#[derive(Clone, Debug)]
pub struct CoveredRisk<'m> {
    model: &'m Model,
    /// By `RiskId`, what has not been counted yet.
    left: Vec<Risk>,
    total: Risk,
}

impl<'m> CoveredRisk<'m> {
    /// Nothing is covered yet.
    pub fn new(model: &'m Model) -> Self {
        Self { model, left: model.risks.clone(), total: Risk::ZERO }
    }

    /// Takes one more transition.
    pub fn add(&mut self, transition: TransitionId) {
        if let Some(id) = self.model[transition].risk_id {
            self.total += std::mem::take(&mut self.left[id]);
        }
    }

    /// The risk covered so far.
    pub fn total(&self) -> Risk {
        self.total
    }
}

impl Model {
    /// The risk of the whole model.
    pub fn total_risk(&self) -> Risk {
        self.risk_of(self.transition_ids())
    }

    /// The risk that taking these transitions covers, as [`CoveredRisk`] counts it.
    pub fn risk_of(&self, transitions: impl IntoIterator<Item = TransitionId>) -> Risk {
        let mut covered = CoveredRisk::new(self);
        for transition in transitions {
            covered.add(transition);
        }
        covered.total()
    }
}
