//! One path through a model, with its inputs.

use std::fmt;

use crate::draft::Kind;
use crate::graph::{Edge, Path};
use crate::hash::Fnv;
use crate::model::{ScorerId, TransitionId, Variable};
use crate::{Cost, Model, Risk};

/// One path through a model, with its inputs. It becomes one test.
#[derive(Clone)]
pub struct Scenario<'m> {
    pub(crate) model: &'m Model,
    pub(crate) path: Path,
}

/// What names a scenario for good: 64-bit FNV-1a over the model's name, the inputs and every edge taken.
/// It survives changes to risks, costs and other paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ScenarioId(pub(crate) u64);

/// One transition that a scenario takes, with the variables' values around it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Move<'m> {
    /// The transition.
    pub transition: TransitionId,
    /// The values that its action sees.
    pub before: &'m [i64],
    /// The values after its effects.
    pub after: &'m [i64],
}

impl<'m> Scenario<'m> {
    /// Its id.
    pub fn id(&self) -> ScenarioId {
        let details = &self.model.explored.details;
        ScenarioId(
            self.path
                .iter()
                .fold(Fnv::EMPTY, |id, &edge| id.bytes(&details[edge as usize].hash.to_le_bytes()))
                .0,
        )
    }

    /// The sum of the risks of its steps. Every run of an action counts.
    pub fn risk(&self) -> Risk {
        self.scorers().map(|scorer| self.model[scorer]).sum()
    }

    /// The time to set it up and run it.
    pub fn cost(&self) -> Cost {
        self.edges().map(|edge| edge.cost).sum()
    }

    /// The actions that it runs.
    pub fn steps(&self) -> impl Iterator<Item = &'m str> {
        let model = self.model;
        self.transitions().filter_map(move |id| Some(model[model[id].action?].name.as_str()))
    }

    /// The transitions that it takes.
    pub fn transitions(&self) -> impl Iterator<Item = TransitionId> {
        self.edges().filter_map(|edge| edge.transition)
    }

    /// The transitions that it takes, with the values around each.
    pub fn moves(&self) -> impl Iterator<Item = Move<'m>> {
        self.edges().filter_map(|edge| {
            Some(Move {
                transition: edge.transition?,
                before: self.values(edge.from),
                after: self.values(edge.to),
            })
        })
    }

    /// The value that each variable starts with.
    pub fn first_values(&self) -> &'m [i64] {
        self.values(self.model.explored.graph.edges[self.path[0] as usize].to)
    }

    /// The inputs, and the value of each.
    pub fn inputs(&self) -> impl Iterator<Item = (&'m Variable, i64)> + use<'m> {
        let values = self.model.variables.iter().zip(self.first_values().iter().copied());
        values.filter(|(variable, _)| variable.first.is_none())
    }

    /// Its steps and outcomes as a reader follows them: `charge_card`, `payment.declined`. In an LTS, its transitions.
    pub fn story(&self) -> impl Iterator<Item = String> {
        let model = self.model;
        self.transitions().filter_map(move |id| {
            if model.kind == Kind::Lts { Some(model.arrow(id)) } else { model.word(id) }
        })
    }

    /// The similarity paper's function: identical transitions divided by the mean length, from 0 to 1.
    /// A transition that both take twice counts twice.
    pub fn similarity(&self, other: &Self) -> f64 {
        let mut unmatched = crate::Map::<_, usize>::default();
        self.transitions().for_each(|id| *unmatched.entry(id).or_default() += 1);
        let matches = |id: &TransitionId| {
            unmatched.get_mut(id).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
        };
        2.0 * other.transitions().filter(matches).count() as f64 / (self.len() + other.len()) as f64
    }

    /// How many transitions it takes.
    pub(crate) fn len(&self) -> usize {
        self.path.len() - 1
    }

    pub(crate) fn scorers(&self) -> impl DoubleEndedIterator<Item = ScorerId> {
        self.edges().filter_map(|edge| edge.scorer)
    }

    fn edges(&self) -> impl DoubleEndedIterator<Item = &'m Edge> {
        let edges = &self.model.explored.graph.edges;
        self.path.iter().map(move |&edge| &edges[edge as usize])
    }

    fn values(&self, state: u32) -> &'m [i64] {
        &self.model.explored.states[state as usize][..self.model.variables.len()]
    }
}

impl Model {
    /// The risk of the whole model: that of each action once. A transition with its own risk is an action of its own.
    pub fn total_risk(&self) -> Risk {
        self.risk_of((0..self.transitions.len()).map(TransitionId::new))
    }

    /// The risk that taking these transitions covers: that of each action once.
    pub fn risk_of(&self, transitions: impl IntoIterator<Item = TransitionId>) -> Risk {
        let mut uncovered = self.risks.clone();
        transitions
            .into_iter()
            .filter_map(|id| self[id].scorer)
            .map(|id| std::mem::take(&mut uncovered[id.index()]))
            .sum()
    }
}

impl PartialEq for Scenario<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.model, other.model) && self.path == other.path
    }
}

impl Eq for Scenario<'_> {}

impl fmt::Debug for Scenario<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.story()).finish()
    }
}

/// All sixteen hex digits. A plan shows the first six, or more where two ids clash.
impl fmt::Display for ScenarioId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}
