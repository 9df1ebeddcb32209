//! What a plan sets out to cover, and which of it a scenario meets.

mod guards;
mod marks;
mod races;
mod table;
mod values;
mod watch;

pub(crate) use marks::{Marks, mark_goals};
pub(crate) use races::{FlagId, FlagRules, Races};
pub(crate) use table::Goals;
pub(crate) use watch::{Fate, Track, Watches, Witness};

use std::cmp::Ordering;

use crate::Model;
use crate::draft::Kind;
use crate::model::{ActionId, Guard, NodeId, RequirementId, TransitionId, VariableId};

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
    /// The action runs with this value of an input.
    InputInAction(VariableId, i64, ActionId),
    /// The action runs at this node with an integer variable at the lowest or highest value that it can have there.
    Extreme(ActionId, NodeId, VariableId, i64),
    /// Leaving out the transition's effect at this position would show.
    Assignment(TransitionId, usize),
    /// The transition's action is tried on one side of a limit of its guard.
    Guard(TransitionId, GuardLimit),
    /// The transition is taken well inside a limit of its guard.
    Inside(TransitionId, GuardLimit),
    /// This slip in the transition's guard would change an output.
    GuardSlip(TransitionId, GuardSlip),
    /// Any other target of the transition would change an output, if some scenario can show that.
    Target(TransitionId),
    /// One part of [`Goal::Target`]. No plan lists these.
    #[doc(hidden)]
    WrongTarget(TransitionId, NodeId),
    /// The loop with this head is left after so many repeats.
    Loop(NodeId, u32),
    /// Of two concurrent actions, the first runs before the second.
    Before(ActionId, ActionId),
    /// Two branches, named by their transitions out of the fork, both run the action, and the first is ahead.
    Ahead(ActionId, TransitionId, TransitionId),
    /// Of two branches whose first effects conflict, named by their transitions out of the fork, the first goes first.
    FirstEffects(TransitionId, TransitionId),
    /// A rival branch runs an action between two of another.
    Between(Overlap),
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

/// A mistake in implementing a guard. A number is the position of a comparison or flag in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum GuardSlip {
    /// The guard is always open.
    Missing,
    /// The test is left out.
    LeftOut(usize),
    /// The right side of the comparison is one lower.
    Lower(usize),
    /// The right side of the comparison is one higher.
    Higher(usize),
}

/// Two consecutive actions of a fork's branch, and another branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Overlap {
    /// The node of the earlier action.
    pub first: NodeId,
    /// The node of the later action.
    pub second: NodeId,
    /// The transition from the fork into their branch.
    pub branch: TransitionId,
    /// The transition from the fork into the other.
    pub rival: TransitionId,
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
            Self::Input(..) | Self::InputInAction(..) => "input values",
            Self::Extreme(..) => "extreme values",
            Self::Assignment(..) => "effects",
            Self::Guard(..) => "guard limits",
            Self::Inside(..) => "guard interiors",
            Self::GuardSlip(..) => "guard slips",
            Self::Target(_) | Self::WrongTarget(..) => "targets",
            Self::Loop(..) => "loop counts",
            Self::Before(..) | Self::Ahead(..) | Self::FirstEffects(..) | Self::Between(_) => {
                "concurrent orders"
            }
            Self::Pair(..) => "transition pairs",
            Self::Pin(_) => "pins",
        }
    }

    /// The goal that a plan lists for this one.
    pub(crate) fn whole(self) -> Self {
        match self {
            Self::WrongTarget(transition, _) => Self::Target(transition),
            _ => self,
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
            Self::InputInAction(id, value, action) => {
                format!("input {} in {}", model[id].setting(value), model[action].name)
            }
            Self::Extreme(action, node, id, value) => {
                let state =
                    if model.kind == Kind::Lts { format!(" in {}", model[node].name) } else { String::new() };
                format!("action {}{state} with {}", model[action].name, model[id].setting(value))
            }
            Self::Assignment(id, effect) => {
                format!("effect {} of {}", model[id].effects[effect].text, model.arrow(id))
            }
            Self::Guard(id, limit) => {
                let state = if limit.is_open { "open" } else { "shut" };
                format!("guard of {} {state}{}", model.arrow(id), limit.describe(model, id, "at"))
            }
            Self::Inside(id, limit) => {
                format!("guard of {} open{}", model.arrow(id), limit.describe(model, id, "well inside"))
            }
            Self::GuardSlip(id, slip) => {
                let slip = match slip {
                    GuardSlip::Missing => "always open".to_owned(),
                    GuardSlip::LeftOut(test) => format!("without {}", test_text(model, id, test)),
                    GuardSlip::Lower(test) => format!("one lower in {}", test_text(model, id, test)),
                    GuardSlip::Higher(test) => format!("one higher in {}", test_text(model, id, test)),
                };
                format!("slip: guard of {} {slip}", model.arrow(id))
            }
            Self::Target(id) | Self::WrongTarget(id, _) => format!("target of {}", model.arrow(id)),
            Self::Loop(head, repeats) => {
                let repeats = ["no repeat", "one repeat", "two repeats"][repeats.min(2) as usize];
                format!("loop at {} left after {repeats}", model[head].name)
            }
            Self::Before(first, second) => {
                format!("order {} before {}", model[first].name, model[second].name)
            }
            Self::Ahead(action, first, second) => format!(
                "order {} in branch {} before branch {}",
                model[action].name,
                branch_number(model, first),
                branch_number(model, second)
            ),
            Self::FirstEffects(first, second) => format!(
                "order of first effects at {}: branch {} before branch {}",
                model[model[first].from].name,
                branch_number(model, first),
                branch_number(model, second)
            ),
            Self::Between(Overlap { first, second, branch, rival }) => format!(
                "branch {} of {} between {} and {} of branch {}",
                branch_number(model, rival),
                model[model[rival].from].name,
                model[first].name,
                model[second].name,
                branch_number(model, branch)
            ),
            Self::Pair(first, second) => format!("pair {} then {}", model.arrow(first), model.arrow(second)),
        }
    }
}

impl GuardLimit {
    /// ` from below at the limit of n == 3`
    fn describe(self, model: &Model, id: TransitionId, place: &str) -> String {
        let Some(test) = self.test else { return String::new() };
        let side = match self.side {
            Side::Below => "from below ",
            Side::At => "",
            Side::Above => "from above ",
        };
        format!(" {side}{place} the limit of {}", test_text(model, id, test))
    }
}

fn test_text(model: &Model, id: TransitionId, test: usize) -> &str {
    match &model[id].guard {
        Guard::If(condition) => &condition.tests[test].text,
        _ => "",
    }
}

/// The place of a branch among those of its fork, from 1.
fn branch_number(model: &Model, branch: TransitionId) -> usize {
    model[model[branch].from].exits.iter().take_while(|&&earlier| earlier != branch).count() + 1
}
