//! The ordinary edits of a model. One may leave it unsound.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::sketch::{Kind, Sketch, any_risk, any_seconds};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edit {
    /// In an LTS, a self-loop with a new action.
    AddOptionalStep,
    /// In an LTS, a new state and action in the middle of a transition.
    AddMandatoryStep,
    /// In an LTS, a transition between two of its states.
    AddOutcome,
    AddState,
    AddPin,
    ChangeRisk,
    ChangeCost,
    ChangeRange,
    RenameAction,
    /// With all that only it led to.
    RemoveTransition,
}

impl Edit {
    pub const ALL: [Self; 10] = [
        Self::AddOptionalStep,
        Self::AddMandatoryStep,
        Self::AddOutcome,
        Self::AddState,
        Self::AddPin,
        Self::ChangeRisk,
        Self::ChangeCost,
        Self::ChangeRange,
        Self::RenameAction,
        Self::RemoveTransition,
    ];
}

impl Sketch {
    /// Returns `None` if the model has no place for the edit.
    pub fn change(&mut self, edit: Edit, rng: &mut Rng) -> Option<()> {
        let action = rng.usize(..self.actions.len());
        let edge = rng.usize(..self.edges.len());
        match (edit, self.kind) {
            (Edit::AddOptionalStep, Kind::Activity) => self.insert_optional_step(edge, ["", ""], rng),
            (Edit::AddOptionalStep, Kind::Lts) => {
                let (state, action) = (self.any_state(rng), self.new_action(rng));
                self.transition(&state, &action, "", &state, rng);
            }
            (Edit::AddMandatoryStep, Kind::Activity) => self.insert_step(edge, rng),
            (Edit::AddMandatoryStep, Kind::Lts) => {
                let edge = self.any_edge(rng, |edge| edge.to != "end")?;
                let (state, action) = (self.new_node("state", rng), self.new_action(rng));
                let (next, _) = self.redirect(edge, &state);
                self.transition(&state, &action, "", &next, rng);
            }
            (Edit::AddOutcome, Kind::Activity) => self.add_outcome(rng)?,
            (Edit::AddOutcome, Kind::Lts) => {
                let (from, to) = (self.any_state(rng), self.any_state(rng));
                self.add_transition(&from, &to, rng);
            }
            (Edit::AddState, Kind::Activity) => return None,
            (Edit::AddState, Kind::Lts) => self.add_state(rng),
            (Edit::AddPin, _) => self.pins.push(vec![self.any_action(rng), self.any_action(rng)]),
            (Edit::ChangeRisk, _) => self.actions[action].risk = any_risk(rng),
            (Edit::ChangeCost, _) => self.actions[action].seconds = any_seconds(rng),
            (Edit::ChangeRange, _) => {
                let range = rng.choice(&mut self.ranges)?;
                range.top = if rng.bool() { range.top + 1 } else { range.top.checked_sub(1)? };
            }
            (Edit::RenameAction, _) => self.rename(action, rng),
            (Edit::RemoveTransition, _) => {
                let edge = self.any_edge(rng, |edge| !edge.label.is_empty())?;
                self.edges.remove(edge);
                self.remove_unreachable();
            }
        }
        Some(())
    }

    /// A new step, which leads to `end` or to where another outcome does.
    fn add_outcome(&mut self, rng: &mut Rng) -> Option<()> {
        let decision = self.any_node("decision", rng)?;
        let other = self.edges[self.any_edge(rng, |edge| edge.from == decision)?].clone();
        let (outcome, action) = (self.new_name(rng), self.new_action(rng));
        self.outcome(&decision, &outcome, "", &action, other.depth);
        self.flow(&action, if rng.bool() { "end" } else { &other.to }, other.depth);
        Some(())
    }

    fn rename(&mut self, action: usize, rng: &mut Rng) {
        let new = self.new_name(rng);
        let old = std::mem::replace(&mut self.actions[action].name, new.clone());
        let in_edges = self.edges.iter_mut().flat_map(|edge| [&mut edge.from, &mut edge.label, &mut edge.to]);
        for name in in_edges.chain(self.pins.iter_mut().flatten()) {
            if *name == old {
                name.clone_from(&new);
            }
        }
    }

    fn remove_unreachable(&mut self) {
        let mut reached = BTreeSet::from(["start".to_owned()]);
        let mut open = vec!["start"];
        while let Some(node) = open.pop() {
            for edge in self.edges.iter().filter(|edge| edge.from == node) {
                reached.insert(edge.label.clone());
                if reached.insert(edge.to.clone()) {
                    open.push(&edge.to);
                }
            }
        }
        self.edges.retain(|edge| reached.contains(&edge.from));
        self.nodes.retain(|node| reached.contains(&node.name));
        self.actions.retain(|action| reached.contains(&action.name));
    }
}
