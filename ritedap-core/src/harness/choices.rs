//! The choices that an attribute's scenarios make, and those among them that no method of its impl can see.

use ritedap_machine::{Hook, MethodKind};

use super::observer::{Observer, Signatures};
use super::stubs::{decision_type, variable_type};
use super::transitions_passing;
use crate::derive::restrict;
use crate::draft::{Kind, Waypoint};
use crate::graph::{Edge, EdgeId, Graph, ROOT};
use crate::model::{NodeId, TransitionId, VariableId};
use crate::spelling::identifier;
use crate::{Explored, Map, Model, Options, Set};

/// What a model leaves to the test, within `avoid` and `through`.
pub struct Choices<'e> {
    pub(super) explored: &'e Explored<'e>,
    /// The graph of the scenarios that the options allow, unless they allow all.
    restricted: Option<Graph>,
}

/// A choice that no method can see, so that a plan would count as tested what no test brings about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blind {
    /// An input that no method takes.
    Input(VariableId),
    /// Two outcomes of a decision, or two transitions of one state and action, that no method can tell apart.
    Rivals(TransitionId, TransitionId),
}

/// For each list of rivals that are open together, the first of their edges in each state where they are.
type OpenRivals = Map<Vec<TransitionId>, Vec<EdgeId>>;

impl<'e> Choices<'e> {
    /// The choices of the plans with these options.
    pub fn new(explored: &'e Explored<'e>, options: &Options) -> Self {
        Self { explored, restricted: restricted(explored, options) }
    }

    fn graph(&self) -> &Graph {
        self.restricted.as_ref().unwrap_or(self.explored.graph())
    }

    fn have_same_arguments(&self, one: &Edge, other: &Edge) -> bool {
        let details = &self.explored.states().details;
        details[one.origin].arguments == details[other.origin].arguments
    }

    /// For each action, a state in which it has two targets at once, so that its method must be told which.
    pub fn two_targets(&self) -> Vec<Option<NodeId>> {
        let model = self.explored.model;
        let mut open = vec![None; model.actions.len()];
        if model.kind != Kind::Lts {
            return open;
        }
        // A node's edges are sorted by action, so two with one action are neighbours.
        for pair in self.graph().edges.windows(2) {
            if pair[0].from != pair[1].from || !self.have_same_arguments(&pair[0], &pair[1]) {
                continue;
            }
            let Some(first) = pair[0].transition else { continue };
            let Some(second) = pair[1].transition else { continue };
            let first = &model[first];
            let second = &model[second];
            if let Some(action) = first.action
                && second.action == Some(action)
                && first.to != second.to
                && !model[action].is_observed
            {
                open[action.index()].get_or_insert(first.from);
            }
        }
        open
    }

    /// What an impl with these methods cannot see: inputs, and one pair of rivals for each decision or action.
    ///
    /// Rivals are blind only if nothing tells them apart in any state where both are open.
    pub fn blind(&self, signatures: &Signatures) -> Vec<Blind> {
        let model = self.explored.model;
        let mut blind = Vec::new();
        for variable in VariableId::all(model.variables.len()) {
            let is_taken = signatures.values().any(|takes| takes.variables.contains(&variable));
            if model[variable].first.is_none() && !is_taken && self.starts_with_two_values(variable) {
                blind.push(Blind::Input(variable));
            }
        }

        let mut observer = Observer::new(self.explored, self.graph(), signatures);
        let open = self.open_rivals(&observer);
        let mut blamed = Set::default();
        let mut compared = Set::default();
        for (rivals, places) in &open {
            let method = method_of(model, rivals[0]);
            // Rivals that look different at once, as in a menu, need no comparing in pairs.
            let mut alike = Map::<_, Vec<TransitionId>>::default();
            for (offset, &rival) in rivals.iter().enumerate() {
                if blamed.contains(&method) || observer.has_given_up() {
                    break;
                }
                let edge = EdgeId::new(places[0].index() + offset);
                let earlier = alike.entry(observer.first_views(edge)).or_default();
                for &other in earlier.iter() {
                    // A part may lack the later steps that tell two rivals apart, unless they do the same.
                    let can_judge = self.explored.is_whole() || do_the_same(model, other, rival);
                    if can_judge
                        && compared.insert((other, rival))
                        && !is_ever_seen(&mut observer, &open, other, rival)
                    {
                        blamed.insert(method);
                        blind.push(Blind::Rivals(other, rival));
                        break;
                    }
                }
                earlier.push(rival);
            }
        }
        blind
    }

    fn starts_with_two_values(&self, input: VariableId) -> bool {
        let graph = self.graph();
        let value =
            |edge: &Edge| self.explored.states().state(graph.nodes[edge.to].state).values()[input.index()];
        graph.edges_from(ROOT).windows(2).any(|pair| value(&pair[0]) != value(&pair[1]))
    }

    /// The rivals that are open together somewhere, but for those that a parameter names outright.
    fn open_rivals(&self, observer: &Observer<'_>) -> OpenRivals {
        let program = self.explored.program();
        let mut open = OpenRivals::default();
        let mut has_rivals = vec![false; program.transitions.len()];
        for id in TransitionId::all(program.transitions.len()).skip(1) {
            let before = TransitionId::new(id.index() - 1);
            let (one, other) = (&program.transitions[before], &program.transitions[id]);
            // The edges out of a fork have no label: their order is an interleaving.
            if one.from == other.from
                && one.action == other.action
                && one.label.is_some()
                && !observer.is_told(id)
            {
                has_rivals[before] = true;
                has_rivals[id] = true;
            }
        }
        if !has_rivals.contains(&true) {
            return open;
        }

        // Rivals leave one site, and so their edges lie side by side.
        let edges = &self.graph().edges;
        let mut rivals = Vec::new();
        let mut next = 0;
        while next < edges.len() {
            let first = next;
            next += 1;
            let Some(transition) = edges[first].transition else { continue };
            if !has_rivals[transition] {
                continue;
            }
            rivals.clear();
            rivals.push(transition);
            while next < edges.len()
                && edges[next].from == edges[first].from
                && self.have_same_arguments(&edges[first], &edges[next])
                && let Some(rival) = edges[next].transition
                && program.transitions[rival].action == program.transitions[transition].action
            {
                rivals.push(rival);
                next += 1;
            }
            if rivals.len() > 1 {
                open.entry(rivals.clone()).or_default().push(EdgeId::new(first));
            }
        }
        open
    }
}

fn do_the_same(model: &Model, one: TransitionId, other: TransitionId) -> bool {
    let effects = |id: TransitionId| model[id].effects.iter().map(|assignment| &assignment.effect);
    model[one].to == model[other].to && effects(one).eq(effects(other))
}

/// Whether methods tell two rivals apart in some state where both are open.
fn is_ever_seen(
    observer: &mut Observer<'_>,
    open: &OpenRivals,
    one: TransitionId,
    other: TransitionId,
) -> bool {
    let mut known = Set::default();
    observer.spend(open.len());
    for (rivals, places) in open {
        let (Ok(one), Ok(other)) = (rivals.binary_search(&one), rivals.binary_search(&other)) else {
            continue;
        };
        for first in places {
            let edges = [one, other].map(|offset| EdgeId::new(first.index() + offset));
            if observer.tells_apart(edges, &mut known) {
                return true;
            }
        }
    }
    false
}

/// The graph within `avoid` and `through`. `None` if they rule out nothing, or if planning refuses them anyway.
fn restricted(explored: &Explored<'_>, options: &Options) -> Option<Graph> {
    let model = explored.model;
    let mut options = options.clone();
    // A system that chooses can lead a scenario away from `through`, and into an outcome that is avoided.
    if model.has_observed() {
        options.through.clear();
        options.avoid.retain(|waypoint| !is_up_to_the_system(model, waypoint));
    }
    restrict(explored, &options, false).ok()?.graph
}

/// Whether some choice of the system settles if a scenario passes a waypoint.
fn is_up_to_the_system(model: &Model, waypoint: &Waypoint) -> bool {
    let passing = transitions_passing(model, waypoint).unwrap_or_default();
    let has_way_round = |id| model.rivals(id).any(|rival| passing.binary_search(&rival).is_err());
    passing.iter().any(|&id| model.is_observed(id) && has_way_round(id))
}

/// The method of a transition's action, or of the decision that it is an outcome of.
fn method_of(model: &Model, transition: TransitionId) -> MethodKind {
    match model[transition].action {
        Some(action) => MethodKind::Action(action),
        None => MethodKind::Node(model[transition].from),
    }
}

impl Blind {
    /// The method that can always be told this choice.
    pub fn method(self, model: &Model) -> MethodKind {
        match self {
            Self::Input(_) => MethodKind::Hook(Hook::Start),
            Self::Rivals(one, _) => method_of(model, one),
        }
    }

    /// The error's message and its help. `path` is how the impl names the model.
    pub fn explain(self, model: &Model, path: &str) -> (String, String) {
        match self {
            Self::Input(input) => {
                let (name, ty) = (&model[input].name, variable_type(model, path, input));
                (
                    format!("`{name}` has no first value, so it is an input, but no method takes it"),
                    format!(
                        "take `{}: {ty}` in `start` or another method, or give it a first value in the model",
                        identifier(name)
                    ),
                )
            }
            Self::Rivals(one, other) => {
                let (source, action) = (model[one].from, model[one].action);
                let [one, other] = [one, other].map(|id| match action {
                    Some(_) => model.arrow(id),
                    None => model.word(id).unwrap_or_default(),
                });
                let message = format!(
                    "the test chooses between `{one}` and `{other}`, but no method can tell them apart"
                );
                let help = match action {
                    Some(action) => format!(
                        "take `step: &ritedap::Step` in `{}` and act on `step.rule`, or give them guards that exclude each other",
                        identifier(&model[action].name)
                    ),
                    None => format!(
                        "take `{name}: {}` in a method before it, or in `fn {name}`, and bring that outcome about",
                        decision_type(model, path, source),
                        name = identifier(&model[source].name)
                    ),
                };
                (message, help)
            }
        }
    }
}
