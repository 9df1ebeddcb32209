//! What a plan sets out to cover, and which of it a scenario meets.

mod races;

pub(crate) use races::{Racer, Races};

use fixedbitset::FixedBitSet;

use crate::explore::Repeats;
use crate::model::{ActionId, Gate, NodeId, Outline, RequirementId, TransitionId, VariableId};
use crate::{Model, Set};

/// Something that a plan wants covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Goal {
    /// The action runs.
    Action(ActionId),
    /// The transition is taken.
    Transition(TransitionId),
    /// Something that covers the requirement is passed.
    Requirement(RequirementId),
    /// A scenario starts with this value of an input.
    Input(VariableId, i64),
    /// The transition's effect at this position changes its variable.
    Assignment(TransitionId, usize),
    /// The transition's guard is met on one side of a limit.
    Guard(TransitionId, Limit),
    /// The loop with this head is left after so many repeats.
    Loop(NodeId, u32),
    /// Of two concurrent actions, the first runs before the second.
    Before(ActionId, ActionId),
    /// The second transition follows the first.
    Pair(TransitionId, TransitionId),
}

/// One side of one test in a guard, as near to its limit as the model gets while that test decides the guard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Limit {
    pub(crate) test: Option<usize>,
    pub(crate) is_open: bool,
    /// Below or above, for an equality.
    pub(crate) side: i8,
}

impl Goal {
    /// Its kind, in the plural: `actions`.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Action(_) => "actions",
            Self::Transition(_) => "transitions",
            Self::Requirement(_) => "requirements",
            Self::Input(..) => "input values",
            Self::Assignment(..) => "effects",
            Self::Guard(..) => "guard limits",
            Self::Loop(..) => "loop counts",
            Self::Before(..) => "concurrent orders",
            Self::Pair(..) => "transition pairs",
        }
    }

    /// The goal in words.
    pub fn describe(self, model: &Outline) -> String {
        match self {
            Self::Action(id) => format!("action {}", model[id].name),
            Self::Transition(id) => format!("transition {}", model.arrow(id)),
            Self::Requirement(id) => format!("requirement {}", crate::text::one_line(&model[id])),
            Self::Input(id, value) => format!("input {}", model[id].setting(value)),
            Self::Assignment(id, effect) => {
                format!("effect {} of {}", model[id].effects[effect].text, model.arrow(id))
            }
            Self::Guard(id, Limit { test, is_open, side }) => {
                let side = ["from below ", "", "from above "][(side + 1) as usize];
                let by = match (&model[id].guard, test) {
                    (Gate::If(_, tests), Some(test)) => {
                        format!(" {side}at the limit of {}", tests[test].text)
                    }
                    _ => String::new(),
                };
                format!("guard of {} {}{by}", model.arrow(id), if is_open { "open" } else { "shut" })
            }
            Self::Loop(head, repeats) => {
                let repeats = ["no repeat", "one repeat", "two repeats"][repeats.min(2) as usize];
                format!("loop at {} left after {repeats}", model[head].name)
            }
            Self::Before(first, second) => {
                format!("order {} before {}", model[first].name, model[second].name)
            }
            Self::Pair(first, second) => format!("pair {} then {}", model.arrow(first), model.arrow(second)),
        }
    }
}

/// A position in a table of goals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct GoalId(pub u32);

/// The goals of one space: the model's own, and those that its derivation adds.
#[derive(Clone, Debug)]
pub(crate) struct Goals {
    pub table: Set<Goal>,
    /// Those that a plan answers for. The model's own always count; the added ones, if the space has them.
    pub wanted: FixedBitSet,
    /// Those that some scenario of the space meets.
    pub possible: FixedBitSet,
    pub races: Races,
    /// For each loop, the goals of leaving it after no repeat, one and two.
    loops: Vec<[GoalId; 3]>,
    has_pairs: bool,
}

impl Goals {
    pub fn new(model: &Model) -> Self {
        let mut table = model.explored.goals.clone();
        let mut intern = |goal| GoalId(table.insert_full(goal).0 as u32);
        let loops = model
            .explored
            .loops
            .all
            .iter()
            .map(|each| [0, 1, 2].map(|repeats| intern(Goal::Loop(each.head, repeats))));
        let (loops, races) = (loops.collect(), Races::new(model, intern));
        Self {
            table,
            loops,
            races,
            wanted: FixedBitSet::new(),
            possible: FixedBitSet::new(),
            has_pairs: false,
        }
    }

    pub fn leaving(&self, each: usize, repeats: u32) -> Option<GoalId> {
        self.loops[each].get(repeats as usize).copied()
    }

    pub fn pair(&mut self, first: TransitionId, second: TransitionId) -> GoalId {
        self.has_pairs = true;
        GoalId(self.table.insert_full(Goal::Pair(first, second)).0 as u32)
    }

    pub fn set(&self, goals: &[GoalId]) -> FixedBitSet {
        let mut set = FixedBitSet::with_capacity(self.table.len());
        for goal in goals {
            set.insert(goal.0 as usize);
        }
        set
    }

    /// Fixes what the space can meet, once it is derived.
    pub fn settle(&mut self, model: &Model, possible: FixedBitSet) {
        self.wanted.clone_from(&possible);
        self.wanted.insert_range(..model.explored.goals.len());
        self.possible = possible;
    }

    /// Calls `meet` each time that a path meets a goal.
    pub fn met(&self, model: &Model, path: &[u32], mut meet: impl FnMut(usize)) {
        let explored = &model.explored;
        let (mut repeats, mut flags, mut last) = (Repeats::new(), self.races.no_flags(), None);
        for &id in path {
            let (edge, detail) = (&explored.graph.edges[id as usize], &explored.details[id as usize]);
            for goal in explored.graph.goals(edge) {
                meet(goal.0 as usize);
            }
            if detail.turn != 0 {
                explored.turns[detail.turn as usize].apply(&mut repeats, |each, repeats| {
                    self.leaving(each, repeats).into_iter().for_each(|goal| meet(goal.0 as usize));
                });
            }
            if let Some(racer) = self.races.at(detail.site) {
                racer.won(&flags).for_each(|(_, goal)| meet(goal.0 as usize));
                racer.pass(&mut flags);
            }
            if self.has_pairs {
                let pair = last
                    .zip(edge.transition)
                    .and_then(|(first, second)| self.table.get_index_of(&Goal::Pair(first, second)));
                pair.into_iter().for_each(&mut meet);
                last = edge.transition;
            }
        }
    }
}
