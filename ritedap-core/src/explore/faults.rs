//! Faults of behaviour, each with the shortest path that shows it.

use super::Explorer;
use super::sites::Role;
use crate::draft::Kind;
use crate::graph::ROOT;
use crate::limits::MAX_FAULTS;
use crate::model::{Assignment, Gate, NodeKind, TransitionId, VariableId};
use crate::text::{join, some_of};
use crate::{Diagnostic, Error, ErrorKind, Map, Place, Set};

#[derive(Default)]
pub(super) struct Faults {
    /// One for each place and kind. States are expanded nearest first, so the first has the shortest path.
    found: Map<(Place, &'static str, usize), Diagnostic>,
    /// States, transitions and variables that are already blamed, and so explain later faults.
    states: Set<usize>,
    transitions: Set<TransitionId>,
    variables: Set<VariableId>,
}

impl Faults {
    pub fn error(&self) -> Option<Error> {
        (!self.found.is_empty()).then(|| Error::new(ErrorKind::Model, self.found.values().cloned()))
    }
}

impl Explorer<'_> {
    fn report(
        &mut self,
        key: (Place, &'static str, usize),
        at: (usize, Option<TransitionId>),
        message: String,
        help: String,
    ) {
        self.faults.states.insert(at.0);
        // Transitions of one statement share its place, and a draft that was built in code has no places.
        let key = (key.0, key.1, if key.0.0.is_some() { 0 } else { key.2 });
        if !self.faults.found.contains_key(&key) && self.faults.found.len() < MAX_FAULTS {
            let path = Some(self.path(at.0, at.1));
            self.faults.found.insert(key, Diagnostic { path, ..Diagnostic::new(key.0, message, help) });
        }
    }

    /// The inputs, steps and outcomes up to a state, and then those of `last`.
    fn path(&self, mut state: usize, last: Option<TransitionId>) -> String {
        let (model, mut transitions) = (self.model, Vec::from_iter(last));
        while let edge = &self.found.graph.edges[self.via[state] as usize]
            && edge.from as usize != ROOT
        {
            transitions.extend(edge.transition);
            state = edge.from as usize;
        }
        let words = Vec::from_iter(transitions.iter().rev().filter_map(|&id| model.word(id)));
        let steps = match words.len() {
            0 => "at the start".to_owned(),
            1..=40 => join(words, ", "),
            count => format!(
                "{}, ({} more), {}",
                join(&words[..15], ", "),
                count - 30,
                join(&words[count - 15..], ", ")
            ),
        };
        let inputs = model
            .variables
            .iter()
            .zip(&self.found.states[state])
            .filter(|(variable, _)| variable.first.is_none());
        match join(inputs.map(|(input, &value)| input.setting(value)), ", ").as_str() {
            "" => steps,
            inputs => format!("{steps} (with {inputs})"),
        }
    }

    /// ` when n = 3`, for a model that has variables.
    fn when(&self, state: usize) -> String {
        let values = self.model.variables.iter().zip(&self.found.states[state]);
        match some_of(values.map(|(variable, &value)| variable.setting(value)), 8).as_str() {
            "" => String::new(),
            values => format!(" when {values}"),
        }
    }

    pub(super) fn out_of_range(&mut self, id: TransitionId, effect: &Assignment, value: i64, state: usize) {
        let variable = &self.model[effect.variable];
        let (name, low, high) = (&variable.name, variable.low, variable.high);
        self.faults.variables.insert(effect.variable);
        let (guard, bound) = if value > high {
            (format!("< {high}"), format!("min({high})"))
        } else {
            (format!("> {low}"), format!("max({low})"))
        };
        let message = format!("`{name}` leaves its range {low}..={high}: `{}` makes it {value}", effect.text);
        let place =
            if self.model.kind == Kind::Lts { "to the transition" } else { "to an outcome that leads here" };
        let help = format!(
            "add a guard such as `if {name} {guard}` {place}, write `{name} = (..).{bound}`, or widen the range"
        );
        self.report((effect.place, "range", id.index()), (state, Some(id)), message, help);
    }

    pub(super) fn undefined(&mut self, id: TransitionId, state: usize) {
        self.faults.transitions.insert(id);
        let message = format!("`{}` overflows or divides by zero{}", self.model.arrow(id), self.when(state));
        let help = "add a guard that rules these values out".to_owned();
        self.report((self.model[id].place, "undefined", id.index()), (state, None), message, help);
    }

    /// No token can move, and the activity has not ended.
    pub(super) fn stuck(&mut self, state: usize, tokens: &[i64]) {
        let model = self.model;
        let sites = || tokens.iter().map(|&token| &self.found.sites[token as usize]);
        if self.faults.states.contains(&state) {
            return;
        }
        let site = sites()
            .find(|site| matches!(site.role, Role::Gather(_)))
            .or(sites().next())
            .expect("it has not ended");
        let (id, node, when) = (site.node, &model[site.node], self.when(state));
        let (message, help) = match (site.role, node.kind) {
            (Role::Gather(_), _) => (
                format!("join `{}` waits for ever{when}", node.name),
                "let every branch of one fork arrive; the outcomes of a decision merge with no `join`",
            ),
            (_, NodeKind::Decision) => (
                format!("decision `{}` has no outcome enabled{when}", node.name),
                "add an outcome with `else`, or widen a guard",
            ),
            _ => (
                format!("`end` is out of reach from `{}`{when}", node.name),
                "move the guard to an outcome of a decision",
            ),
        };
        self.report((node.place, "stuck", id.index()), (state, None), message, help.to_owned());
    }

    /// Finds the faults that show only once every state is known.
    pub(super) fn judge(&mut self) {
        let (model, graph) = (self.model, &self.found.graph);
        let mut is_taken = vec![false; model.transitions.len()];
        let mut reached = vec![None; model.nodes.len()];
        for id in graph.edges.iter().filter_map(|edge| edge.transition) {
            is_taken[id.index()] = true;
        }
        let nodes_of = |state: usize| {
            let tokens = self.found.states[state][model.variables.len()..].iter();
            tokens
                .map(|&token| &self.found.sites[token as usize])
                .filter(|site| !site.exits.is_empty())
                .map(|site| site.node)
        };
        for state in (1..graph.len()).rev() {
            nodes_of(state).for_each(|node| reached[node.index()] = Some(state));
        }
        let untaken = Vec::from_iter((0..is_taken.len()).filter(|&id| !is_taken[id]).map(TransitionId::new));
        let blocked = Set::from_iter(untaken.iter().map(|&id| model[id].from));
        let hopeful = graph.reaching(|state| {
            graph.nodes[state].can_stop
                || self.faults.states.contains(&state)
                || (state != ROOT && nodes_of(state).any(|node| blocked.contains(&node)))
        });
        let hopeless = (1..graph.len()).find(|&state| !hopeful[state]);
        let stuck = Set::from_iter(
            self.faults
                .states
                .iter()
                .filter(|&&state| graph.exits(state).is_empty())
                .flat_map(|&state| nodes_of(state)),
        );

        // What is already blamed at a node explains all its untaken exits.
        let reads_blamed = |exit: &TransitionId| {
            let Gate::If(_, tests) = &model[*exit].guard else { return false };
            tests
                .iter()
                .any(|test| self.faults.variables.iter().any(|blamed| test.term.reads(blamed.index())))
        };
        let mut explained = blocked;
        explained.retain(|node| {
            let exits = || model[*node].exits.iter();
            exits().any(reads_blamed) || (stuck.contains(node) && exits().all(|exit| !is_taken[exit.index()]))
        });
        for id in untaken {
            let transition = &model[id];
            let is_echo = self.faults.transitions.contains(&id)
                || explained.contains(&transition.from)
                || (matches!(transition.guard, Gate::Always) && !self.faults.found.is_empty());
            if let Some(state) = reached[transition.from.index()].filter(|_| !is_echo) {
                let help = match transition.guard {
                    Gate::If(..) => {
                        "its guard holds for no values that get here: change it, or add an effect or an input that lets it hold"
                    }
                    Gate::Else => "another way is always open here: narrow the other guards, or remove it",
                    Gate::Always => {
                        "another branch always ends the activity first: remove it, or let that branch join"
                    }
                };
                let message = format!("`{}` can never be taken", model.arrow(id));
                self.report((transition.place, "never", id.index()), (state, None), message, help.to_owned());
            }
        }
        if let Some(state) = hopeless {
            let entry = self.found.graph.edges[self.via[state] as usize].transition;
            let input = model.variables.iter().find(|variable| variable.first.is_none());
            let place =
                entry.map(|id| model[id].place).or(input.map(|input| input.place)).unwrap_or(model.place);
            let help = "guard the way in, or open a way on for these values".to_owned();
            self.report(
                (place, "hopeless", 0),
                (state, None),
                format!("`end` is out of reach{}", self.when(state)),
                help,
            );
        }
    }

    /// Names what makes the states so many: the variables with the most values, or the branches of forks.
    pub(super) fn too_large(&self, limit: &str) -> Error {
        let (model, states) = (self.model, &self.found.states);
        let sample = || states.iter().skip(1).step_by(states.len() / 1000 + 1);
        let mut spreads = Vec::from_iter(
            model
                .variables
                .iter()
                .enumerate()
                .map(|(i, variable)| (Set::from_iter(sample().map(|state| state[i])).len(), variable)),
        );
        spreads.retain(|(values, _)| *values > 1);
        spreads.sort_by_key(|(values, _)| std::cmp::Reverse(*values));
        let branches = sample().map(|state| state.len() - model.variables.len()).max().unwrap_or(0);
        let fork =
            model.nodes.iter().filter(|node| node.kind == NodeKind::Fork).max_by_key(|fork| fork.exits.len());
        let names = some_of(spreads.iter().map(|(_, variable)| format!("`{}`", variable.name)), 4);
        let (place, help) = match (spreads.first(), fork) {
            (widest, Some(fork)) if widest.is_none_or(|(values, _)| *values < 10 * branches) => (
                fork.place,
                format!(
                    "{branches} branches run side by side from fork `{}`: use fewer or shorter ones",
                    fork.name
                ),
            ),
            (Some((_, widest)), _) => (
                widest.place,
                format!("the values of {names} multiply the states: use smaller ranges, or fewer variables"),
            ),
            _ => (model.place, "split it into several models".to_owned()),
        };
        let message = format!(
            "`{}` is past the {limit}: exploring stopped at {} states and {} edges",
            model.name,
            states.len() - 1,
            self.found.graph.edges.len()
        );
        Error::limit(message, help).or_at(place)
    }
}
