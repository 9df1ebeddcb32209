//! What a plan sets out to cover, and which of it a scenario meets.

mod marks;
mod races;

pub(crate) use marks::mark_goals;
pub(crate) use races::{FlagId, FlagRules, Races};

use std::cmp::Ordering;

use fixedbitset::FixedBitSet;

use crate::explore::{LoopId, Repeats, StateGraph, TurnId};
use crate::graph::{EdgeId, GoalId};
use crate::model::{ActionId, Guard, NodeId, RequirementId, TransitionId, VariableId};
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
    Guard(TransitionId, GuardLimit),
    /// The loop with this head is left after so many repeats.
    Loop(NodeId, u32),
    /// Of two concurrent actions, the first runs before the second.
    Before(ActionId, ActionId),
    /// The second transition follows the first.
    Pair(TransitionId, TransitionId),
    /// The pin at this position runs. Only a plan that leaves out some pin lists these.
    Pin(usize),
}

/// One side of one test in a guard, as near to its limit as the model gets while that test decides the guard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct GuardLimit {
    /// The position of the comparison or flag in the guard. `None` where no single one ever shuts it.
    pub test: Option<usize>,
    /// Whether the guard is open there.
    pub is_open: bool,
    /// The side of the limit.
    pub side: Side,
}

/// Where a value lies from the limit of `==` or `!=`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// Below it.
    Below,
    /// On it. Other tests have only this side.
    At,
    /// Above it.
    Above,
}

impl From<Ordering> for Side {
    fn from(ordering: Ordering) -> Self {
        match ordering {
            Ordering::Less => Self::Below,
            Ordering::Equal => Self::At,
            Ordering::Greater => Self::Above,
        }
    }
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
            Self::Pin(_) => "pins",
        }
    }

    /// The goal in words.
    pub fn describe(self, model: &Model) -> String {
        match self {
            Self::Pin(index) => format!("pin {}", model.pins[index].name),
            Self::Action(id) => format!("action {}", model[id].name),
            Self::Transition(id) => format!("transition {}", model.arrow(id)),
            Self::Requirement(id) => format!("requirement {}", crate::text::one_line(&model[id])),
            Self::Input(id, value) => format!("input {}", model[id].setting(value)),
            Self::Assignment(id, effect) => {
                format!("effect {} of {}", model[id].effects[effect].text, model.arrow(id))
            }
            Self::Guard(id, GuardLimit { test, is_open, side }) => {
                let side = match side {
                    Side::Below => "from below ",
                    Side::At => "",
                    Side::Above => "from above ",
                };
                let by = match (&model[id].guard, test) {
                    (Guard::If(condition), Some(test)) => {
                        format!(" {side}at the limit of {}", condition.tests[test].text)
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
    /// How many of the table's goals are the model's own. They come first.
    pub own: usize,
}

impl Goals {
    /// `marked` holds the goals on the edges of `states`.
    pub fn new(model: &Model, states: &StateGraph, marked: &Set<Goal>) -> Self {
        let mut table = marked.clone();
        let mut intern = |goal| GoalId::new(table.insert_full(goal).0);
        let mut loops = Vec::new();
        for each in &states.loops.all {
            loops.push([0, 1, 2].map(|repeats| intern(Goal::Loop(each.head, repeats))));
        }
        let races = Races::new(model, states, intern);
        Self {
            table,
            loops,
            races,
            wanted: FixedBitSet::new(),
            possible: FixedBitSet::new(),
            has_pairs: false,
            own: marked.len(),
        }
    }

    /// The goal of leaving a loop after so many repeats, if that is one.
    pub fn leaving(&self, id: LoopId, repeats: u32) -> Option<GoalId> {
        self.loops[id].get(repeats as usize).copied()
    }

    pub fn pair(&mut self, first: TransitionId, second: TransitionId) -> GoalId {
        self.has_pairs = true;
        GoalId::new(self.table.insert_full(Goal::Pair(first, second)).0)
    }

    pub fn set(&self, goals: &[GoalId]) -> FixedBitSet {
        let mut set = FixedBitSet::with_capacity(self.table.len());
        for goal in goals {
            set.insert(goal.index());
        }
        set
    }

    /// Fixes what the space can meet, once it is derived.
    pub fn set_possible(&mut self, possible: FixedBitSet) {
        self.wanted.clone_from(&possible);
        self.wanted.insert_range(..self.own);
        self.possible = possible;
    }

    /// Calls `meet` each time that a path meets a goal.
    pub fn met(&self, states: &StateGraph, path: &[EdgeId], mut meet: impl FnMut(GoalId)) {
        let mut repeats = Repeats::new();
        let mut flags = self.races.no_flags();
        let mut last = None;
        for &id in path {
            let edge = &states.graph.edges[id];
            for &goal in states.graph.goals(edge) {
                meet(goal);
            }
            let turn = states.details[id].turn;
            if turn != TurnId::NONE {
                states.turns[turn.index()].apply(&mut repeats, |left, repeats| {
                    if let Some(goal) = self.leaving(left, repeats) {
                        meet(goal);
                    }
                });
            }
            if let Some(rules) = self.races.at(states, edge) {
                for goal in rules.goals_met(&flags) {
                    meet(goal);
                }
                rules.apply(&mut flags);
            }
            if self.has_pairs
                && let (Some(first), Some(second)) = (last, edge.transition)
                && let Some(index) = self.table.get_index_of(&Goal::Pair(first, second))
            {
                meet(GoalId::new(index));
            }
            last = edge.transition;
        }
    }
}
