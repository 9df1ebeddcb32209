//! Short ids, and the names of tests.

use std::fmt;

use heck::ToSnakeCase;

use super::Planned;
use crate::model::{Model, NodeKind, TransitionId, VariableId};
use crate::text::join;
use crate::{Goal, Risk, ScenarioId, Set};

/// The name of a scenario's test, in its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestName<'n> {
    /// `pin_slow_payer`
    Pin(&'n str),
    /// `r01_ship_49adfb`
    Ranked {
        /// Its place in the order, with zeros in front.
        rank: &'n str,
        /// What it adds.
        words: &'n str,
        /// Its short id.
        id: &'n str,
    },
    /// `s_ship_49adfb`
    Unranked {
        /// Its last step.
        words: &'n str,
        /// Its short id.
        id: &'n str,
    },
}

impl<'n> TestName<'n> {
    /// The parts of a name, if some plan could give it to a test.
    pub fn parse(name: &'n str) -> Option<Self> {
        let (first, rest) = name.split_once('_')?;
        if first == "pin" {
            return Some(Self::Pin(rest));
        }
        let (words, id) = rest.rsplit_once('_')?;
        if id.len() < 6 || !id.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return None;
        }
        match first.strip_prefix('r') {
            Some(rank) if rank.parse::<u32>().is_ok() => Some(Self::Ranked { rank, words, id }),
            _ if first == "s" => Some(Self::Unranked { words, id }),
            _ => None,
        }
    }

    /// The name without the id, for where that is shown anyway.
    pub fn title(self) -> String {
        match self {
            Self::Pin(name) => format!("pin_{name}"),
            Self::Ranked { rank, words, .. } => format!("r{rank}_{words}"),
            Self::Unranked { words, .. } => format!("s_{words}"),
        }
    }
}

impl fmt::Display for TestName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pin(_) => f.write_str(&self.title()),
            Self::Ranked { id, .. } | Self::Unranked { id, .. } => write!(f, "{}_{id}", self.title()),
        }
    }
}

/// Six hex digits of each id, and more of those that clash.
pub(super) fn short_ids(ids: &[ScenarioId]) -> Vec<String> {
    let mut sorted = ids.to_vec();
    sorted.sort_unstable();
    sorted.dedup();
    let short = |id: &ScenarioId| {
        let at = sorted.partition_point(|other| other < id);
        let before = sorted[..at].last();
        let after = sorted.get(at + 1);
        let mut digits = 6;
        for other in [before, after].into_iter().flatten() {
            let same_digits = (id.0 ^ other.0).leading_zeros() as usize / 4;
            digits = digits.max(same_digits + 1);
        }
        format!("{:0digits$x}", id.0 >> (64 - 4 * digits))
    };
    ids.iter().map(short).collect()
}

/// Gives each scenario the name of its test, and a short id and a label unless it has kept them.
pub(super) fn name(model: &Model, plan: &mut [Planned<'_>], with_rank: bool) {
    give_ids(plan);
    let is_distinctive = distinctive_actions(model, plan);
    let pins = plan.iter().filter(|planned| planned.pin.is_some()).count();
    let width = (plan.len() - pins).to_string().len().max(2);
    for (index, planned) in plan.iter_mut().enumerate() {
        if let Some(pin) = planned.pin {
            planned.name = TestName::Pin(pin).to_string();
            planned.label = None;
            continue;
        }
        let words = match planned.label.take() {
            Some(label) => label,
            None if with_rank => slug(&describe_adds(model, planned, &is_distinctive)),
            None => slug(planned.steps().last().unwrap_or("idle")),
        };
        let id = &planned.short_id;
        planned.name = if with_rank {
            TestName::Ranked { rank: &format!("{:0width$}", index + 1 - pins), words: &words, id }.to_string()
        } else {
            TestName::Unranked { words: &words, id }.to_string()
        };
        planned.label = Some(words);
    }
}

fn give_ids(plan: &mut [Planned<'_>]) {
    let kept = Set::from_iter(plan.iter().filter_map(|planned| Some(planned.short_id.get(..6)?.to_owned())));
    let new = Vec::from_iter(plan.iter_mut().filter(|planned| planned.short_id.is_empty()));
    let mut ids = Vec::new();
    for planned in &new {
        let mut id = planned.scenario.id();
        // A scenario that has been repaired keeps the id of its old steps, which a new one may take again.
        while kept.contains(&id.to_string()[..6]) {
            id = ScenarioId::of([id.0]);
        }
        ids.push(id);
    }
    for (planned, id) in new.into_iter().zip(short_ids(&ids)) {
        planned.short_id = id;
    }
}

/// For each action, whether some scenario does not run it. One that all run tells none from another.
fn distinctive_actions(model: &Model, plan: &[Planned<'_>]) -> Vec<bool> {
    // For each action, the length of the longest prefix of the plan in which every scenario runs it.
    let mut streaks = vec![0; model.actions.len()];
    for (index, planned) in plan.iter().enumerate() {
        for action in planned.transitions().filter_map(|id| model[id].action) {
            if streaks[action] == index {
                streaks[action] += 1;
            }
        }
    }
    streaks.into_iter().map(|streak| streak < plan.len()).collect()
}

/// The most distinctive of a scenario's new goals, in a few words.
fn describe_adds(model: &Model, planned: &Planned<'_>, is_distinctive: &[bool]) -> String {
    let rank = |goal: &Goal| match *goal {
        Goal::Action(id) if is_distinctive[id.index()] => (6, model[id].risk),
        Goal::Transition(id) if model[id].label.is_some() => (5, model[id].risk),
        Goal::Input(..) => (4, Risk::ZERO),
        Goal::Action(id) => (3, model[id].risk),
        Goal::Transition(_) | Goal::Requirement(_) => (0, Risk::ZERO),
        Goal::Argument(..) => (3, Risk::ZERO),
        Goal::Inputs(_) | Goal::Arguments(..) | Goal::LimitWith(..) => (1, Risk::ZERO),
        Goal::InputInAction(..) | Goal::Extreme(..) | Goal::Target(_) => (1, Risk::ZERO),
        _ => (2, Risk::ZERO),
    };
    match planned.adds.iter().copied().max_by_key(rank) {
        None | Some(Goal::Pin(_) | Goal::Uncombined(_) | Goal::EndOfRange(..)) => "more".to_owned(),
        Some(Goal::Action(id)) => model[id].name.clone(),
        Some(Goal::Transition(id)) => describe_transition(model, id),
        Some(Goal::Requirement(id)) => model[id].replace(|c: char| !c.is_ascii_alphanumeric(), " "),
        Some(Goal::Input(id, value)) => setting(model, id, value),
        Some(Goal::InputInAction(id, value, action) | Goal::Extreme(action, _, id, value)) => {
            format!("{} with {}", model[action].name, setting(model, id, value))
        }
        Some(Goal::Inputs(values)) => join(values.texts(model, None), " ").replace('-', "minus "),
        Some(Goal::Argument(action, position, value)) => {
            let setting = model[action].arguments[position].setting(value);
            format!("{} {}", model[action].name, setting.replace('-', "minus "))
        }
        Some(Goal::Arguments(action, values)) => {
            format!(
                "{} {}",
                model[action].name,
                join(values.texts(model, Some(action)), " ").replace('-', "minus ")
            )
        }
        Some(Goal::Inside(id, _)) => format!("{} inside limit", describe_transition(model, id)),
        Some(Goal::GuardSlip(id, _)) => format!("{} guard", describe_transition(model, id)),
        Some(Goal::Target(id) | Goal::WrongTarget(id, _)) => {
            format!("after {}", describe_transition(model, id))
        }
        Some(Goal::Ahead(action, ..)) => format!("{} overtaken", model[action].name),
        Some(Goal::FirstEffects(first, _)) => format!("{} first", model[model[first].to].name),
        Some(Goal::Between(overlap)) => {
            format!("between {} and {}", model[overlap.first].name, model[overlap.second].name)
        }
        Some(Goal::Assignment(id, effect)) => {
            format!(
                "changes {}",
                model[model[id].effects[effect].effect.destination.variables().first].declared_name()
            )
        }
        Some(Goal::Guard(id, limit) | Goal::NearLimit(id, limit) | Goal::LimitWith(id, limit, ..)) => {
            format!("{} {}", describe_transition(model, id), if limit.is_open { "at limit" } else { "shut" })
        }
        Some(Goal::Loop(head, repeats)) => {
            format!("{} {}", model[head].name, ["once", "twice", "thrice"][repeats as usize])
        }
        Some(Goal::Before(first, second)) => format!("{} before {}", model[first].name, model[second].name),
        Some(Goal::Pair(first, second)) => {
            format!(
                "{} then {}",
                model[first].label.as_deref().unwrap_or(""),
                describe_transition(model, second)
            )
        }
    }
}

fn setting(model: &Model, id: VariableId, value: i64) -> String {
    format!("{} {}", model[id].name, model[id].show(value).replace('-', "minus "))
}

fn describe_transition(model: &Model, id: TransitionId) -> String {
    let from = &model[model[id].from];
    let label = model[id].label.as_deref().unwrap_or("");
    match from.kind {
        NodeKind::State { .. } => format!("{label} from {}", from.name),
        _ => format!("{} {label}", from.name),
    }
}

/// At most 40 characters that may stand in an identifier.
fn slug(words: &str) -> String {
    let snake_case = words.to_snake_case();
    let short = String::from_iter(snake_case.chars().filter(|&c| unicode_ident::is_xid_continue(c)).take(40));
    match short.trim_matches('_') {
        "" => "more".to_owned(),
        slug => slug.to_owned(),
    }
}
