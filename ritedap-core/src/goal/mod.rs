//! What a plan sets out to cover, and which of it a scenario meets.

mod arguments;
mod guards;
mod inputs;
mod marks;
mod races;
mod table;
mod values;
mod watch;

pub(crate) use arguments::partners_of_limit;
pub(crate) use guards::WELL_INSIDE;
pub(crate) use marks::{Marks, Verdicts, goals_of, mark_goals};
pub(crate) use races::{FlagId, FlagRules, Races};
pub(crate) use table::Goals;
pub(crate) use values::{MOST_VALUE_GOALS, integers};
pub(crate) use watch::{
    Fate, Track, Watches, Witness, slipped_guards, variables_behind_guards, with_wide_ranges,
};

use std::cmp::Ordering;

use crate::Model;
use crate::draft::Kind;
use crate::model::{ActionId, Guard, NodeId, RequirementId, TransitionId, VariableId};
use crate::solve::Setting;
use crate::text::join;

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
    /// A scenario starts with these values of two or three inputs.
    Inputs(Combination),
    /// The action runs with this value of the argument at this position.
    Argument(ActionId, usize, i64),
    /// The action runs with these values of two or three arguments.
    Arguments(ActionId, Combination),
    /// As [`Goal::Guard`], for a limit that moves with the state, and with this value of the argument at this position.
    LimitWith(TransitionId, GuardLimit, usize, i64),
    /// The combinations of an action's arguments, or of the inputs, that are too many to plan. No plan meets it.
    Uncombined(Option<ActionId>),
    /// The action runs at this node with an integer variable, or any element of the array that starts with it, at the lowest or highest value that it can have there.
    Extreme(ActionId, NodeId, VariableId, i64),
    /// As [`Goal::Extreme`] for every action, where a part of the model has no state with this value.
    EndOfRange(VariableId, i64),
    /// Leaving out the transition's effect at this position would show.
    Assignment(TransitionId, usize),
    /// The transition's action is tried on one side of a limit of its guard.
    Guard(TransitionId, GuardLimit),
    /// As [`Goal::Guard`], in a model that was explored in part, and as near to the limit as that part gets.
    NearLimit(TransitionId, GuardLimit),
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

/// Values of two or three inputs, or of arguments of one action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Combination {
    positions: [u16; 3],
    length: u8,
    values: [i64; 3],
}

impl Combination {
    pub(crate) fn new(settings: &[Setting]) -> Self {
        let mut combination = Self { positions: [0; 3], length: settings.len() as u8, values: [0; 3] };
        for (index, &(position, value)) in settings.iter().enumerate() {
            combination.positions[index] = position as u16;
            combination.values[index] = value;
        }
        combination
    }

    /// Each position among the inputs or arguments, with its value.
    pub fn settings(self) -> impl Iterator<Item = (usize, i64)> {
        self.positions.into_iter().map(usize::from).zip(self.values).take(self.length.into())
    }

    /// `from = ann`, for each of them. `action` is the one whose arguments they are.
    pub(crate) fn texts(self, model: &Model, action: Option<ActionId>) -> impl Iterator<Item = String> {
        self.settings().map(move |(position, value)| match action {
            Some(action) => model[action].arguments[position].setting(value),
            None => model.inputs().nth(position).expect("it is an input").setting(value),
        })
    }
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
            Self::Inputs(_) => "input combinations",
            Self::Argument(..) => "argument values",
            Self::Arguments(..) | Self::LimitWith(..) => "argument combinations",
            Self::Uncombined(_) => "sets of combinations",
            Self::Extreme(..) | Self::EndOfRange(..) => "extreme values",
            Self::Assignment(..) => "effects",
            Self::Guard(..) | Self::NearLimit(..) => "guard limits",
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
            Self::Inputs(values) => format!("inputs {}", join(values.texts(model, None), " and ")),
            Self::Argument(action, position, value) => {
                format!(
                    "action {} with {}",
                    model[action].name,
                    model[action].arguments[position].setting(value)
                )
            }
            Self::Arguments(action, values) => {
                format!(
                    "action {} with {}",
                    model[action].name,
                    join(values.texts(model, Some(action)), " and ")
                )
            }
            Self::LimitWith(id, limit, position, value) => {
                let action = model[id].action.expect("only an action has arguments");
                let setting = model[action].arguments[position].setting(value);
                format!("{} with {setting}", Self::Guard(id, limit).describe(model))
            }
            Self::Uncombined(action) => {
                let owner = action
                    .map_or("the inputs".to_owned(), |id| format!("the arguments of {}", model[id].name));
                format!("combinations of {owner}, which are too many to plan")
            }
            Self::Extreme(action, node, id, value) => {
                let state =
                    if model.kind == Kind::Lts { format!(" in {}", model[node].name) } else { String::new() };
                format!("action {}{state} with {} = {value}", model[action].name, any_element(model, id))
            }
            Self::EndOfRange(id, value) => format!("any action with {} = {value}", any_element(model, id)),
            Self::Assignment(id, effect) => {
                format!("effect {} of {}", model[id].effects[effect].text, model.arrow(id))
            }
            Self::Guard(id, limit) | Self::NearLimit(id, limit) => {
                let place = if matches!(self, Self::Guard(..)) { "at" } else { "short of" };
                let state = if limit.is_open { "open" } else { "shut" };
                format!("guard of {} {state}{}", model.arrow(id), limit.describe(model, id, place))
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

/// A variable's name, or `balance[_]`.
fn any_element(model: &Model, id: VariableId) -> String {
    let element = if model[id].array.is_some() { "[_]" } else { "" };
    format!("{}{element}", model[id].declared_name())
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
