//! What is left of an accepted scenario in the model as it is now.

use ritedap_machine::{Choice, Domain, ExitId, Guard, Kind, Program};

use super::accepted::{Accepted, Arrow, Entry, StepText};
use crate::plan::text::quoted;
use crate::{Map, Set};

/// The inputs and steps of a scenario that the model still has.
pub(super) struct Remains {
    /// For each input of the model, the value that it had, or the nearest that it can have now.
    pub inputs: Vec<Option<i64>>,
    pub steps: Vec<Step>,
    /// Whether no step is gone, and no value has left its range.
    pub is_whole: bool,
}

pub(super) struct Step {
    /// The exits that it may stand for, the most likely first.
    pub exits: Vec<ExitId>,
    /// As for the inputs.
    pub arguments: Vec<Option<i64>>,
}

/// The exits of a program by the names that a snapshot has for them.
pub(super) struct Names<'p> {
    program: &'p Program,
    exits: Map<String, Vec<ExitId>>,
    /// The states that the snapshot has. Any other may be an old one, renamed.
    old_states: Set<&'p str>,
}

impl<'p> Names<'p> {
    pub fn of(program: &'p Program, accepted: &'p Accepted) -> Self {
        let mut exits = Map::<String, Vec<ExitId>>::default();
        for exit in ExitId::all(program.exits.len()) {
            let choice = Choice::new(exit);
            if program.kind == Kind::Lts {
                let transition = program.transition(choice);
                let action = transition.label.clone().unwrap_or_default();
                let from = &program.nodes[transition.from].name;
                exits.entry(format!("{from}.{action}")).or_default().push(exit);
                exits.entry(action).or_default().push(exit);
                continue;
            }
            let mut names = program.names(choice);
            names.dedup();
            // As in a pin, a name stands first for the choice whose full name it is.
            let full = names.pop().expect("a choice has a name");
            exits.entry(full).or_default().insert(0, exit);
            for name in names {
                exits.entry(name).or_default().push(exit);
            }
        }
        let arrows =
            accepted.scenarios.iter().flat_map(|entry| &entry.steps).filter_map(|step| step.arrow.as_ref());
        let old_states = arrows.flat_map(|arrow| [arrow.from.as_str(), arrow.to.as_str()]).collect();
        Self { program, exits, old_states }
    }

    pub fn remains(&self, entry: &Entry) -> Remains {
        let mut is_whole = entry.inputs.len() == self.program.inputs().count();
        let mut inputs = Vec::new();
        for input in self.program.inputs() {
            let setting = entry.inputs.iter().find(|(name, _)| *name == input.name);
            inputs.push(setting.and_then(|(_, text)| nearest(&input.domain, text, &mut is_whole)));
        }
        let steps = Vec::from_iter(
            entry.steps.iter().filter_map(|text| self.step(text, entry.is_format_1, &mut is_whole)),
        );
        Remains { inputs, is_whole: is_whole && steps.len() == entry.steps.len(), steps }
    }

    fn step(&self, text: &StepText, is_format_1: bool, is_whole: &mut bool) -> Option<Step> {
        let mut exits = match &text.arrow {
            Some(arrow) => self.transitions(&text.name, arrow, is_format_1)?,
            None => self.exits.get(&text.name)?.clone(),
        };
        // A node of an activity may have the name of another's action.
        let action = |exit: ExitId| self.program.transition(Choice::new(exit)).action;
        let first = action(*exits.first()?);
        exits.retain(|&exit| action(exit) == first);
        let mut arguments = Vec::new();
        for (position, argument) in self.program.arguments(exits[0]).iter().enumerate() {
            arguments.push(
                text.arguments.get(position).and_then(|text| nearest(&argument.domain, text, is_whole)),
            );
        }
        Some(Step { exits, arguments })
    }

    /// The transitions of an action that are most like `arrow`. Its source must be the same, unless that was renamed.
    fn transitions(&self, action: &str, arrow: &Arrow, is_format_1: bool) -> Option<Vec<ExitId>> {
        let program = self.program;
        let mut exits = match self.exits.get(&format!("{}.{action}", arrow.from)) {
            Some(exits) => exits.clone(),
            None if program.nodes.iter().any(|node| node.name == arrow.from) => return None,
            None => {
                let is_from_a_new_state =
                    |exit: &ExitId| !self.old_states.contains(program.site_name(program.exits[*exit].from));
                self.exits.get(action)?.iter().copied().filter(is_from_a_new_state).collect()
            }
        };
        let transition = |exit: &ExitId| program.transition(Choice::new(*exit));
        let mut prefer = |is_like: &dyn Fn(&ExitId) -> bool| {
            if exits.iter().any(is_like) {
                exits.retain(is_like);
            }
        };
        prefer(&|exit| program.nodes[transition(exit).to].name == arrow.to);
        if arrow.rule.is_some() || !is_format_1 {
            let is_else = arrow.rule.as_ref().is_some_and(|rule| rule.starts_with("else"));
            prefer(&|exit| (transition(exit).guard == Guard::Else) == is_else);
        }
        if arrow.rule.is_some() {
            prefer(&|exit| transition(exit).rule == arrow.rule);
        }
        prefer(&|exit| transition(exit).output.as_deref().map(quoted) == arrow.output);
        // Of twins that are open at once, only one without a rule is written without.
        exits.sort_by_key(|exit| transition(exit).rule.is_some());
        Some(exits)
    }
}

/// The value that `text` names, or the nearest in a range that has shrunk.
fn nearest(domain: &Domain, text: &str, is_whole: &mut bool) -> Option<i64> {
    *is_whole &= domain.parse(text).is_some();
    let value = domain.ty.parse(text.trim())?.clamp(domain.low, domain.high);
    domain.contains(value).then_some(value)
}
