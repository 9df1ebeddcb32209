//! Errors of behaviour, each with the shortest path that shows it.

use ritedap_machine::{Choice, Role, Site, StepError};

use crate::check::{Checked, check};
use crate::draft::{Draft, Kind};
use crate::explore::{ArgumentsId, Exploration, Misstep, Needs, StateGraph, Subject, explore_whole};
use crate::goal::Verdicts;
use crate::graph::{ROOT, VertexId};
use crate::limits::MAX_ERRORS;
use crate::model::{Guard, Indexing, NodeId, NodeKind, Property, TransitionId, VariableId};
use crate::part::{all_of, choose_part};
use crate::pins::check_pins;
use crate::solve::{Solution, Solver};
use crate::text::{join, some_of};
use crate::{Diagnostic, Error, ErrorKind, Limits, Map, Model, Set, Span};

/// How hard the solver looks for inputs that meet the assumptions.
const MOST_TRIES: usize = 100_000;

/// The graph of a model that has no error of behaviour: all of it, or a part if that is too large.
pub(crate) fn verified(model: &Model, needs: &Needs) -> Result<(StateGraph, Verdicts), Error> {
    let verify = || {
        let subject = Subject::new(model, needs)?;
        check_assumptions(&subject)?;
        let mut verdicts = Verdicts::default();
        let whole = if needs.only_a_part { None } else { explore_whole(&subject) };
        // What was seen of a graph that proved too large has the shortest paths to its errors.
        if let Some(exploration) = &whole {
            Verifier::new(model, exploration).run()?;
        }
        let exploration = match whole {
            Some(exploration) if !exploration.is_cut_short => exploration,
            _ => {
                let part;
                (part, verdicts) = choose_part(&subject);
                let exploration = part.explore(&subject);
                Verifier::new(model, &exploration).run()?;
                exploration
            }
        };
        if exploration.states.graph.exits(ROOT).is_empty() {
            let message = format!(
                "`{}` is too large to explore whole, and no scenario was found that ends",
                model.name
            );
            let widest = model.variables.iter().max_by_key(|variable| variable.high.abs_diff(variable.low));
            let narrow = widest.map(|variable| format!("narrow `{}`, ", variable.name)).unwrap_or_default();
            let help = format!(
                "{narrow}open a way to `end`, rule out less, or write out one whole scenario as a pin"
            );
            return Err(Error::limit(message, help));
        }
        // A part within `avoid` or `through` may lack a pin. The model's own graph has checked them all.
        if !needs.is_restricted() {
            check_pins(model, &exploration.states)?;
        }
        Ok((exploration.states, verdicts))
    };
    verify().map_err(|error: Error| error.or_at(model.span))
}

/// Fails at the first `assume` that no inputs meet, together with those before it.
fn check_assumptions(subject: &Subject<'_>) -> Result<(), Error> {
    let assumptions = &subject.model.assumptions;
    if assumptions.is_empty() {
        return Ok(());
    }
    let solver =
        Solver::new(subject.program.variables.iter().map(|variable| variable.domain.clone()).collect());
    let is_impossible = |assumptions: &[Property]| {
        let all = all_of(assumptions.iter().map(|assumption| assumption.term.clone()).collect());
        matches!(solver.solve(&all, &[], &[], MOST_TRIES), Solution::Impossible)
    };
    if !is_impossible(assumptions) {
        return Ok(());
    }
    let counts = Vec::from_iter(1..assumptions.len());
    let guilty = counts.partition_point(|&count| !is_impossible(&assumptions[..count]));
    let others = if is_impossible(&assumptions[guilty..=guilty]) { "" } else { " and the other assumptions" };
    let message = format!("no inputs meet `assume {}`{others}", assumptions[guilty].text);
    let help = "weaken it, or widen the inputs' ranges";
    Err(Error::new(ErrorKind::Model, [Diagnostic::new(assumptions[guilty].span, message, help)]))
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
            && let Err(error) = verified(&model, &Needs::default())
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
    OutOfBounds,
    Broken,
    Stuck,
    Ambiguous,
    NeverTaken,
    NoWayToEnd,
}

/// Where an error shows.
struct Witness {
    node: VertexId,
    /// A transition out of that node with its arguments, if it is the last of the path.
    last: Option<(TransitionId, ArgumentsId)>,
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
        for &misstep in self.exploration.step_errors.values() {
            self.misstep(misstep);
        }
        if self.model.kind == Kind::Activity {
            self.stuck_states();
        } else {
            self.ambiguous_outputs();
        }
        if !self.exploration.is_cut_short && !self.states.is_part() {
            self.whole_graph();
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
            transitions.push((transition, self.states.details[self.exploration.via[node]].arguments));
            node = self.states.graph.edges[self.exploration.via[node]].from;
        }
        let word = |&(id, arguments): &(TransitionId, ArgumentsId)| {
            let action = self.model[id].action.map(|action| &self.states.program.actions[action]);
            let arguments = action.map(|action| action.arguments_text(self.states.argument_list(arguments)));
            Some(self.model.word(id)? + &arguments.unwrap_or_default())
        };
        let words = Vec::from_iter(transitions.iter().rev().filter_map(word));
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
        match some_of(inputs.map(|(input, &value)| input.setting(value)), 40).as_str() {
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

    fn misstep(&mut self, Misstep { error, node, choice, arguments }: Misstep) {
        let last = choice.map(|choice| (self.states.program.exits[choice.exit].transition, arguments));
        match error {
            StepError::Undefined(id) => {
                self.blamed_transitions.insert(id);
                let message =
                    format!("`{}` overflows or divides by zero{}", self.model.arrow(id), self.when(node));
                let error =
                    Diagnostic::new(self.model[id].span, message, "add a guard that rules these values out");
                self.report(Problem::Undefined, id.index(), Witness { node, last }, error);
            }
            StepError::OutOfBounds { transition, element, index } => {
                self.blamed_transitions.insert(transition);
                let Indexing { text, length, span } = &self.model.indices[element];
                let message =
                    format!("`{text}` is out of bounds: the length is {length}, but the index is {index}");
                let help =
                    format!("indices start at 0: narrow the range to `0..{length}`, or test the index first");
                self.report(
                    Problem::OutOfBounds,
                    element,
                    Witness { node, last },
                    Diagnostic::new(*span, message, help),
                );
            }
            StepError::OutOfRange { transition, effect, variable, value } => {
                let error = self.out_of_range(transition, effect, variable, value);
                self.report(Problem::OutOfRange, transition.index(), Witness { node, last }, error);
            }
            StepError::Broken(property) => self.broken(property, node, choice, arguments),
        }
    }

    fn out_of_range(
        &mut self,
        id: TransitionId,
        effect: usize,
        variable: VariableId,
        value: i64,
    ) -> Diagnostic {
        let assignment = &self.model[id].effects[effect];
        self.blamed_variables.insert(variable);
        let variable = &self.model[variable];
        let (name, low, high) = (&variable.name, variable.low, variable.high);
        let (guard, bound) = if value > high {
            (format!("< {high}"), format!("min({high})"))
        } else {
            (format!("> {low}"), format!("max({low})"))
        };
        let message = format!(
            "`{name}` leaves its range {}: `{}` makes it {value}",
            variable.domain(),
            assignment.text
        );
        let home = if self.model.kind == Kind::Lts { "the transition" } else { "an outcome that leads here" };
        let help = if variable.array.is_none() && variable.listed.is_empty() {
            format!(
                "add a guard such as `if {name} {guard}` to {home}, write `{name} = (..).{bound}`, or widen the range"
            )
        } else {
            format!("add a guard to {home} that rules this value out, or widen the range")
        };
        Diagnostic::new(assignment.span, message, help)
    }

    fn broken(&mut self, property: usize, node: VertexId, choice: Option<Choice>, arguments: ArgumentsId) {
        let program = &self.states.program;
        let Property { term, text, span } = &self.model.always[property];
        let mut state = self.states.state(node).clone();
        if let Some(choice) = choice {
            if let Some(action) = program.transition(choice).action {
                program.bind(&mut state, action, self.states.argument_list(arguments));
            }
            program.apply_with(&mut state, choice, &mut |_| {});
        }
        let values = self.model.variables.iter().zip(state.values()).enumerate();
        let read = values
            .filter(|&(cell, _)| term.reads(cell))
            .map(|(_, (variable, &value))| variable.setting(value));
        let when = some_of(read, 8);
        let verb = if term.eval(state.cells()).is_none() { "is undefined" } else { "does not hold" };
        let message = format!("`always {text}` {verb}{}{when}", if when.is_empty() { "" } else { " when " });
        let error =
            Diagnostic::new(*span, message, "guard the last step of the path, or weaken the condition");
        let last = choice.map(|choice| (program.exits[choice.exit].transition, arguments));
        self.report(Problem::Broken, property, Witness { node, last }, error);
    }

    /// Transitions of an observed action that are open together, and that their outputs do not tell apart.
    fn ambiguous_outputs(&mut self) {
        let (model, states) = (self.model, self.states);
        let mut lookalikes = Vec::from_iter(model.transition_ids().map(|id| model.lookalikes(id)));
        for edge in states.graph.edge_ids() {
            let Some(id) = states.graph.edges[edge].transition else { continue };
            if lookalikes[id].is_empty() {
                continue;
            }
            let open = states.open_rivals(edge);
            let Some(&other) = lookalikes[id].iter().find(|other| open.contains(other)) else { continue };
            // One error for the pair is enough.
            lookalikes[id].clear();
            lookalikes[other].clear();
            let node = states.graph.edges[edge].from;
            let error = self.ambiguity([id.min(other), id.max(other)], node);
            let last = Some((id, states.details[edge].arguments));
            self.report(Problem::Ambiguous, id.index(), Witness { node, last }, error);
        }
    }

    fn ambiguity(&self, pair: [TransitionId; 2], node: VertexId) -> Diagnostic {
        let [one, other] = pair.map(|id| &self.model[id]);
        let (reason, span) = match (&one.output, &other.output) {
            (Some(output), Some(_)) => (format!("both answer {output:?}"), one.span.max(other.span)),
            (None, None) => ("neither has an output".to_owned(), one.span.max(other.span)),
            (None, Some(_)) => ("the first has no output".to_owned(), one.span),
            (Some(_), None) => ("the second has no output".to_owned(), other.span),
        };
        let [one, other] = pair.map(|id| self.model.arrow(id));
        let message = format!(
            "the system chooses between `{one}` and `{other}`{}, but {reason}, so no test could tell which it took",
            self.when(node)
        );
        let help = "give each an `#[output]` of its own, or guards that exclude each other, or remove `#[observed]` and let the test choose";
        Diagnostic::new(span, message, help)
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
