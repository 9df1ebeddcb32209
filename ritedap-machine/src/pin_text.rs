//! A trace by name, as a pin writes it: `(tier = gold): add(3), payment.declined, insert -> printed`.
//!
//! Each choice has a few names, from short to full. It is printed by the shortest that tells it from all else that
//! is open, and parsed by any that does.

use crate::{Choice, Kind, Program, Replay, State, StepError, Trace, TraceError};

impl Replay<'_> {
    /// The trace by name. [`Program::parse_trace`] reads it back.
    pub fn text(&self) -> String {
        self.text_up_to(self.trace.choices.len())
    }

    /// [`Replay::text`] for the first `length` choices.
    pub fn text_up_to(&self, length: usize) -> String {
        let words = self.words(length).join(", ");
        if self.trace.inputs.is_empty() { words } else { format!("({}): {words}", self.inputs_text()) }
    }

    /// The names of the first `length` choices, but for plain control flow that has no alternative.
    pub fn words(&self, length: usize) -> Vec<String> {
        let program = self.program;
        let mut words = Vec::new();
        for position in 0..length {
            let (enabled, index) = self.alternatives(position);
            if program.is_automatic(&enabled) {
                continue;
            }
            let names = program.names_of_all(&enabled);
            let shortest = names[index].iter().find(|name| choice_named(&names, name) == Some(index));
            let mut word = shortest.expect("a full name is unique").clone();
            if let Some(action) = program.transition(enabled[index]).action {
                let name_end = word.find([' ', '[']).unwrap_or(word.len());
                word.insert_str(name_end, &program.actions[action].arguments_text(self.arguments(position)));
            }
            words.push(word);
        }
        words
    }

    /// The inputs by name: `tier = gold, zone = far`.
    pub fn inputs_text(&self) -> String {
        let inputs = self.program.inputs().zip(&self.trace.inputs);
        Vec::from_iter(inputs.map(|(input, &value)| input.setting(value))).join(", ")
    }
}

impl Program {
    /// Reads what [`Replay::text`] writes.
    ///
    /// # Errors
    /// If an input is missing or has no such value, or a name does not stand for one open choice.
    pub fn parse_trace(&self, text: &str) -> Result<Trace, TraceError> {
        let (inputs, words) = match text.trim().strip_prefix('(') {
            Some(rest) => rest.split_once("):").ok_or(TraceError::Inputs)?,
            None => ("", text),
        };
        let settings = Vec::from_iter(inputs.split(',').filter_map(|setting| setting.split_once('=')));
        let mut values = Vec::new();
        for input in self.inputs() {
            let setting = settings.iter().find(|(name, _)| name.trim() == input.name);
            values.push(setting.and_then(|(_, value)| input.domain.parse(value)).ok_or(TraceError::Inputs)?);
        }
        if settings.len() != values.len() {
            return Err(TraceError::Inputs);
        }
        self.follow_names(values, &split_words(words))
    }

    /// The trace that starts with `inputs` and makes the choices with these names, one after the other.
    ///
    /// # Errors
    /// If the inputs are not legal, or a name does not stand for one open choice.
    pub fn follow_names(&self, inputs: Vec<i64>, words: &[&str]) -> Result<Trace, TraceError> {
        self.check_inputs(&inputs)?;
        let mut state = self.start(&inputs);
        let mut trace = Trace::new(inputs);
        let mut position = 0;
        loop {
            let enabled = self.enabled(&state)?;
            let (choice, arguments) = if self.is_automatic(&enabled) {
                (enabled[0], Vec::new())
            } else if let Some(word) = words.get(position) {
                let found =
                    self.move_named(&state, enabled, word)?.ok_or(TraceError::NotEnabled(position))?;
                position += 1;
                found
            } else {
                return Ok(trace);
            };
            state = self.apply(&state, choice, &arguments)?;
            trace.push(choice, &arguments);
        }
    }

    /// The choice and the arguments that a word stands for, where `enabled` is all that is open with none.
    fn move_named(
        &self,
        state: &State,
        mut enabled: Vec<Choice>,
        word: &str,
    ) -> Result<Option<(Choice, Vec<i64>)>, StepError> {
        let name_end = word.find(['(', '[']).unwrap_or(word.len());
        let name = &word[..name_end];
        let mut word = word.to_owned();
        let mut arguments = Vec::new();
        if let Some(rest) = word[name_end..].strip_prefix('(')
            && let Some((texts, rest)) = rest.split_once(')')
        {
            let mut choices = self.rivals(state).map(|rivals| Choice::new(rivals[0]));
            let named = choices.find(|&choice| self.names(choice).iter().any(|own| own == name));
            let Some(action) = named.and_then(|choice| self.transition(choice).action) else {
                return Ok(None);
            };
            let wanted = &self.actions[action].arguments;
            arguments.extend(
                wanted.iter().zip(texts.split(',')).filter_map(|(each, text)| each.domain.parse(text)),
            );
            if arguments.len() != wanted.len() || texts.split(',').count() != wanted.len() {
                return Ok(None);
            }
            enabled = self.enabled_for(state, action, &arguments)?;
            word = format!("{name}{rest}");
        }
        Ok(choice_named(&self.names_of_all(&enabled), &word).map(|index| (enabled[index], arguments)))
    }

    /// Whether all that is open is one edge of plain control flow, which no text needs to name.
    fn is_automatic(&self, enabled: &[Choice]) -> bool {
        let [only] = *enabled else { return false };
        let transition = self.transition(only);
        transition.action.is_none() && transition.label.is_none()
    }

    fn names_of_all(&self, enabled: &[Choice]) -> Vec<Vec<String>> {
        enabled.iter().map(|&choice| self.names(choice)).collect()
    }

    /// The names of a choice, from the shortest to the full one.
    pub fn names(&self, choice: Choice) -> Vec<String> {
        let transition = self.transition(choice);
        let source = &self.nodes[transition.from].name;
        let target = &self.nodes[transition.to].name;
        let mut names = Vec::new();
        match (transition.action, &transition.label) {
            (Some(action), _) => {
                let action = &self.actions[action].name;
                names.push(action.clone());
                if self.kind == Kind::Lts {
                    names.push(format!("{action} -> {target}"));
                    names
                        .extend(transition.rule.as_ref().map(|rule| format!("{action}[{rule}] -> {target}")));
                } else {
                    names.push(source.clone());
                }
            }
            (None, Some(outcome)) => names.push(format!("{source}.{outcome}")),
            (None, None) => {
                // A pin names the start of a nested activity by that activity, and cannot name its end.
                let source = source.strip_suffix(".start").unwrap_or(source);
                let arrow = if target.ends_with(".end") { String::new() } else { format!(" -> {target}") };
                names.push(format!("{source}{arrow}"));
                names.extend(transition.rule.as_ref().map(|rule| format!("{source}[{rule}]{arrow}")));
            }
        }
        let calls = self.call_path(self.exits[choice.exit].from);
        if !calls.is_empty() {
            names.push(format!("{} in {calls}", names[names.len() - 1]));
        }
        names
    }
}

/// The one choice that has `word` among its names, or else the one whose full name it is.
fn choice_named(names: &[Vec<String>], word: &str) -> Option<usize> {
    let has_name = |index: &usize| names[*index].iter().any(|name| name == word);
    let matching = Vec::from_iter((0..names.len()).filter(has_name));
    if let [only] = matching[..] {
        return Some(only);
    }
    matching.into_iter().find(|&index| names[index].last().is_some_and(|full| full == word))
}

/// Splits at the commas that are not inside arguments or a rule.
fn split_words(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_separator = |character: char| {
        match character {
            '[' | '(' => depth += 1,
            ']' | ')' => depth -= 1,
            _ => {}
        }
        character == ',' && depth == 0
    };
    text.split(is_separator).map(str::trim).filter(|word| !word.is_empty()).collect()
}
