//! Errors of behaviour, each with the shortest path that shows it.

mod size;

use ritedap_machine::{Role, Site, StepError};

use crate::check::{Checked, check};
use crate::draft::{Draft, Kind};
use crate::explore::{Exploration, StateGraph, explore};
use crate::graph::{ROOT, VertexId};
use crate::limits::MAX_ERRORS;
use crate::model::{Guard, NodeId, NodeKind, TransitionId, VariableId};
use crate::pins::check_pins;
use crate::text::{join, some_of};
use crate::{Diagnostic, Error, ErrorKind, Limits, Map, Model, Set, Span};

/// The graph of a model that has no error of behaviour.
pub(crate) fn verified(model: &Model) -> Result<StateGraph, Error> {
    let verify = || {
        let exploration = explore(model)?;
        Verifier::new(model, &exploration).run()?;
        check_pins(model, &exploration.states)?;
        Ok(exploration.states)
    };
    verify().map_err(|error: Error| error.or_at(model.span))
}

impl Draft {
    /// [`Draft::check_within`] for whoever shows errors to a user. Where checking fails, but leaves a model that
    /// still means what it was meant to, the errors of its behaviour are added, so that one build shows them all.
    ///
    /// # Errors
    /// With every error of the model, or the limit that it passes.
    pub fn check_with_all_errors(&self, limits: Limits) -> Result<Model, Error> {
        let Checked { model, mut errors, can_run } = check(self, limits)?;
        if can_run
            && !errors.is_empty()
            && let Err(error) = verified(&model)
        {
            errors.extend_from_slice(error.diagnostics());
        }
        Checked { model, errors, can_run }.into_result()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Problem {
    OutOfRange,
    Undefined,
    Stuck,
    NeverTaken,
    NoWayToEnd,
}

/// Where an error shows.
struct Witness {
    node: VertexId,
    /// A transition out of that node, if it is the last of the path.
    last: Option<TransitionId>,
}

struct Verifier<'v> {
    model: &'v Model,
    exploration: &'v Exploration,
    states: &'v StateGraph,
    /// One for each span and problem. Nodes are numbered nearest first, so the first has the shortest path.
    errors: Map<(Span, Problem, usize), Diagnostic>,
    /// What is already blamed, and so explains later errors.
    blamed_nodes: Set<VertexId>,
    blamed_transitions: Set<TransitionId>,
    blamed_variables: Set<VariableId>,
}

impl<'v> Verifier<'v> {
    fn new(model: &'v Model, exploration: &'v Exploration) -> Self {
        Self {
            model,
            exploration,
            states: &exploration.states,
            errors: Map::default(),
            blamed_nodes: exploration.failing.clone(),
            blamed_transitions: Set::default(),
            blamed_variables: Set::default(),
        }
    }

    fn run(mut self) -> Result<(), Error> {
        for &(error, node) in self.exploration.step_errors.values() {
            match error {
                StepError::Undefined(transition) => self.undefined(transition, node),
                StepError::OutOfBounds { .. } | StepError::Broken(_) => {}
                StepError::OutOfRange { transition, effect, value, .. } => {
                    self.out_of_range(transition, effect, value, node);
                }
            }
        }
        if self.model.kind == Kind::Activity {
            self.stuck_states();
        }
        match &self.exploration.passed_limit {
            None => self.whole_graph(),
            Some(limit) if self.errors.is_empty() => {
                return Err(size::too_large(self.model, self.states, limit));
            }
            Some(_) => {}
        }
        if self.errors.is_empty() {
            Ok(())
        } else {
            Err(Error::new(ErrorKind::Model, self.errors.into_values()))
        }
    }

    /// `part` is the index of the guilty transition or node.
    fn report(&mut self, problem: Problem, part: usize, witness: Witness, diagnostic: Diagnostic) {
        self.blamed_nodes.insert(witness.node);
        // Transitions of one statement share its span, and a draft that was built in code has no spans.
        let key = (diagnostic.span, problem, if diagnostic.span.0.is_some() { 0 } else { part });
        if !self.errors.contains_key(&key) && self.errors.len() < MAX_ERRORS {
            self.errors.insert(key, Diagnostic { path: Some(self.path(witness)), ..diagnostic });
        }
    }

    /// The inputs, steps and outcomes that lead to an error.
    fn path(&self, Witness { mut node, last }: Witness) -> String {
        let mut transitions = Vec::from_iter(last);
        while let Some(transition) = self.entry(node) {
            transitions.push(transition);
            node = self.states.graph.edges[self.exploration.via[node]].from;
        }
        let words = Vec::from_iter(transitions.iter().rev().filter_map(|&id| self.model.word(id)));
        let steps = match words.len() {
            0 => "at the start".to_owned(),
            1..=40 => join(words, ", "),
            count => {
                let (head, tail) = (join(&words[..15], ", "), join(&words[count - 15..], ", "));
                format!("{head}, ({} more), {tail}", count - 30)
            }
        };
        let values = self.model.variables.iter().zip(self.states.state(node).values());
        let inputs = values.filter(|(variable, _)| variable.first.is_none());
        match join(inputs.map(|(input, &value)| input.setting(value)), ", ").as_str() {
            "" => steps,
            inputs => format!("{steps} (with {inputs})"),
        }
    }

    /// The transition by which a node was first reached, unless scenarios start there.
    fn entry(&self, node: VertexId) -> Option<TransitionId> {
        self.states.graph.edges[self.exploration.via[node]].transition
    }

    /// ` when n = 3`, for a model that has variables.
    fn when(&self, node: VertexId) -> String {
        let values = self.model.variables.iter().zip(self.states.state(node).values());
        match some_of(values.map(|(variable, &value)| variable.setting(value)), 8).as_str() {
            "" => String::new(),
            values => format!(" when {values}"),
        }
    }

    fn out_of_range(&mut self, id: TransitionId, effect: usize, value: i64, node: VertexId) {
        let effect = &self.model[id].effects[effect];
        let variable = &self.model[effect.effect.destination.variables().first];
        let (name, low, high) = (&variable.name, variable.low, variable.high);
        self.blamed_variables.insert(effect.effect.destination.variables().first);
        let (guard, bound) = if value > high {
            (format!("< {high}"), format!("min({high})"))
        } else {
            (format!("> {low}"), format!("max({low})"))
        };
        let message = format!("`{name}` leaves its range {low}..={high}: `{}` makes it {value}", effect.text);
        let home = if self.model.kind == Kind::Lts { "the transition" } else { "an outcome that leads here" };
        let help = format!(
            "add a guard such as `if {name} {guard}` to {home}, write `{name} = (..).{bound}`, or widen the range"
        );
        let witness = Witness { node, last: Some(id) };
        self.report(Problem::OutOfRange, id.index(), witness, Diagnostic::new(effect.span, message, help));
    }

    fn undefined(&mut self, id: TransitionId, node: VertexId) {
        self.blamed_transitions.insert(id);
        let message = format!("`{}` overflows or divides by zero{}", self.model.arrow(id), self.when(node));
        let error = Diagnostic::new(self.model[id].span, message, "add a guard that rules these values out");
        self.report(Problem::Undefined, id.index(), Witness { node, last: None }, error);
    }

    /// States in which no token can move, though the activity has not ended.
    fn stuck_states(&mut self) {
        let (graph, program) = (&self.states.graph, &self.states.program);
        for node in self.states.expanded_nodes() {
            if graph.nodes[node].can_stop
                || !graph.exits(node).is_empty()
                || self.blamed_nodes.contains(&node)
            {
                continue;
            }
            let sites =
                Vec::from_iter(program.movable(self.states.state(node)).map(|site| &program.sites[site]));
            let waiting = sites.iter().find(|site| matches!(site.role, Role::Gather(_)));
            self.stuck(node, waiting.unwrap_or(&sites[0]));
        }
    }

    fn stuck(&mut self, node: VertexId, site: &Site) {
        let guilty = &self.model[site.node];
        let (name, when) = (&guilty.name, self.when(node));
        let (message, help) = match (site.role, guilty.kind) {
            (Role::Gather(_), _) => (
                format!("join `{name}` waits for ever{when}"),
                "let every branch of one fork arrive; the outcomes of a decision merge with no `join`",
            ),
            (_, NodeKind::Decision) => (
                format!("decision `{name}` has no outcome enabled{when}"),
                "add an outcome with `else`, or widen a guard",
            ),
            _ => (
                format!("`end` is out of reach from `{name}`{when}"),
                "move the guard to an outcome of a decision",
            ),
        };
        let error = Diagnostic::new(guilty.span, message, help);
        self.report(Problem::Stuck, site.node.index(), Witness { node, last: None }, error);
    }

    /// The model's nodes that tokens could leave in a node of the graph.
    fn places(&self, node: VertexId) -> impl Iterator<Item = NodeId> + use<'v> {
        let states = self.states;
        let sites = states.state(node).tokens().map(|token| &states.program.sites[token]);
        sites.filter(|site| !site.exits.is_empty()).map(|site| site.node)
    }

    /// Finds the errors that show only once every state is known.
    fn whole_graph(&mut self) {
        let graph = &self.states.graph;
        let mut is_taken = vec![false; self.model.transitions.len()];
        for edge in &graph.edges {
            if let Some(transition) = edge.transition {
                is_taken[transition] = true;
            }
        }
        let untaken = Vec::from_iter(self.model.transition_ids().filter(|&id| !is_taken[id]));

        // A state that waits for a transition which is never taken is not a second error.
        let blocked = Set::from_iter(untaken.iter().map(|&id| self.model[id].from));
        let is_blocked =
            |node| !blocked.is_empty() && self.places(node).any(|place| blocked.contains(&place));
        let can_end = graph.reaching(|node| {
            node != ROOT
                && (graph.nodes[node].can_stop || self.blamed_nodes.contains(&node) || is_blocked(node))
        });

        if !untaken.is_empty() {
            self.never_taken(&untaken, &is_taken);
        }
        if let Some(node) = self.states.expanded_nodes().find(|&node| !can_end[node]) {
            let span = match (self.entry(node), self.model.inputs().next()) {
                (Some(transition), _) => self.model[transition].span,
                (None, Some(input)) => input.span,
                (None, None) => self.model.span,
            };
            let message = format!("`end` is out of reach{}", self.when(node));
            let error = Diagnostic::new(span, message, "guard the way in, or open a way on for these values");
            self.report(Problem::NoWayToEnd, 0, Witness { node, last: None }, error);
        }
    }

    fn never_taken(&mut self, untaken: &[TransitionId], is_taken: &[bool]) {
        let (model, graph) = (self.model, &self.states.graph);
        let mut first_reached = vec![None; model.nodes.len()];
        for node in self.states.expanded_nodes() {
            for place in self.places(node) {
                first_reached[place].get_or_insert(node);
            }
        }

        // What is already blamed at a node explains all its untaken transitions.
        let stuck = self.blamed_nodes.iter().filter(|&&node| graph.exits(node).is_empty());
        let stuck = Set::from_iter(stuck.flat_map(|&node| self.places(node)));
        let reads_blamed = |id: &TransitionId| match &model[*id].guard {
            Guard::If(condition) => {
                self.blamed_variables.iter().any(|&blamed| condition.term.reads(blamed.index()))
            }
            Guard::Always | Guard::Else => false,
        };
        let mut explained = Set::from_iter(untaken.iter().map(|&id| model[id].from));
        explained.retain(|place| {
            let exits = &model[*place].exits;
            exits.iter().any(reads_blamed)
                || (stuck.contains(place) && exits.iter().all(|id| !is_taken[id.index()]))
        });

        for &id in untaken {
            let transition = &model[id];
            let is_echo = self.blamed_transitions.contains(&id)
                || explained.contains(&transition.from)
                || (matches!(transition.guard, Guard::Always) && !self.errors.is_empty());
            let Some(node) = first_reached[transition.from] else { continue };
            if is_echo {
                continue;
            }
            let help = match transition.guard {
                Guard::If(_) => {
                    "its guard holds for no values that get here: change it, or add an effect or an input that lets it hold"
                }
                Guard::Else => "another way is always open here: narrow the other guards, or remove it",
                Guard::Always => {
                    "another branch always ends the activity first: remove it, or let that branch join"
                }
            };
            let error =
                Diagnostic::new(transition.span, format!("`{}` can never be taken", model.arrow(id)), help);
            self.report(Problem::NeverTaken, id.index(), Witness { node, last: None }, error);
        }
    }
}
