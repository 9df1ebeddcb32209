//! GraphWalker: models that share states become one LTS, whose states are their vertices and whose actions are
//! their edges.

mod blocked;
mod json;
mod ranges;
mod script;
mod variables;

use std::collections::{BTreeSet, HashMap};

use indexmap::IndexMap;
pub(super) use json::parse;
use petgraph::graph::{EdgeIndex, NodeIndex};
use petgraph::unionfind::UnionFind;
use petgraph::visit::EdgeRef;
use ritedap_core::draft::{Kind, Name};
use ritedap_core::text::some_of;

use self::blocked::Blocked;
use self::json::{Element, Model};
use self::ranges::{Condition, Program, Rule};
use self::script::{Assignment, Scripts};
use super::graph::{Diagram, Edge, Graph, Role};
use super::label::Label;
use super::start::find_start;
use crate::Failure;
use crate::files::Choice;

/// By its name, the models that have each shared state.
type Sharers<'m> = IndexMap<&'m str, BTreeSet<usize>>;

#[derive(Clone, Copy)]
enum Part {
    Vertex(NodeIndex),
    Edge(EdgeIndex),
}

struct Linker<'m> {
    graph: Graph,
    scripts: Scripts,
    setup: Vec<Assignment>,
    rules: Vec<Rule>,
    sharers: &'m Sharers<'m>,
    /// For each shared state, its vertices by their names.
    shared: IndexMap<&'m str, IndexMap<Option<&'m str>, NodeIndex>>,
    blocked: Blocked,
    /// The actions of each vertex, which run on every arrival.
    arrivals: HashMap<NodeIndex, Vec<Assignment>>,
    /// The element that each model starts with.
    starts: Vec<Part>,
}

/// One diagram for each group of models that shared states connect.
pub(super) fn link(models: &[Model], choice: &Choice) -> Vec<Diagram> {
    let mut sharers = Sharers::new();
    let mut connected = UnionFind::new(models.len());
    for (index, model) in models.iter().enumerate() {
        for name in model.vertices.iter().filter_map(|vertex| vertex.shared.as_ref()) {
            let sharers = sharers.entry(&name.text).or_default();
            connected.union(index, sharers.first().copied().unwrap_or(index));
            sharers.insert(index);
        }
    }
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for (index, model) in models.iter().enumerate().filter(|(_, model)| !model.vertices.is_empty()) {
        groups.entry(connected.find(index)).or_default().push((index, model));
    }
    let mut diagrams = Vec::new();
    for group in groups.into_values() {
        let (_, first) = group[0];
        let title = if group.len() == 1 { first.title.clone() } else { first.file.clone() };
        diagrams.push(Diagram { title, graph: graph(&group, &sharers, choice) });
    }
    diagrams
}

fn graph<'m>(
    models: &[(usize, &'m Model)],
    sharers: &'m Sharers<'m>,
    choice: &Choice,
) -> Result<Graph, Failure> {
    let mut linker = Linker {
        graph: Graph::new(Kind::Lts),
        scripts: Scripts::default(),
        setup: Vec::new(),
        rules: Vec::new(),
        sharers,
        shared: IndexMap::new(),
        blocked: Blocked::default(),
        arrivals: HashMap::new(),
        starts: Vec::new(),
    };
    for &(index, model) in models {
        linker.model(index, model)?;
    }
    linker.add_jumps()?;
    if choice.start.is_none() {
        linker.begin(models)?;
    }
    let Linker { mut graph, scripts, mut setup, mut rules, arrivals, blocked, .. } = linker;
    remark_on_walks(&mut graph, models);
    let requirements = models.iter().flat_map(|(_, model)| &model.requirements);
    let requirements = some_of(requirements.map(|name| format!("`{name}`")), 10);
    if !requirements.is_empty() {
        graph.remark(format!("The requirements of a whole model are not carried over: {requirements}."));
    }
    let unmarked = some_of(scripts.unmarked_globals.take().iter().map(|name| format!("`{name}`")), 10);
    if !unmarked.is_empty() {
        graph.remark(format!(
            "GraphWalker runs a script with `global.` in it globally, so these are not their model's own there: {unmarked}."
        ));
    }
    let variables = scripts.into_variables();
    if variables.is_empty() && rules.iter().all(|rule| rule.guard.is_none()) && blocked.names.is_empty() {
        return Ok(graph);
    }
    let mut start = find_start(&graph, choice)?;
    setup.extend(arrivals.get(&start).into_iter().flatten().cloned());
    if !blocked.names.is_empty() {
        start = blocked.remove(&mut graph, &mut rules, start)?;
        graph.start = Some(start);
    }
    let mut program = Program { variables, setup, rules };
    hoist_first_values(&graph, start, &mut program);
    let ranges = ranges::find(&mut graph, start, &mut program, choice.bound)?;
    variables::declare(&mut graph, &program, ranges)?;
    Ok(graph)
}

impl<'m> Linker<'m> {
    fn model(&mut self, index: usize, model: &'m Model) -> Result<(), Failure> {
        self.setup.extend(self.scripts.actions(index, &model.actions)?);
        let blocked = model.vertices.iter().chain(&model.edges).filter(|element| element.is_blocked);
        self.blocked
            .names
            .extend(blocked.map(|each| {
                each.name.as_ref().or(each.id.as_ref()).map(Name::to_string).unwrap_or_default()
            }));
        let mut vertices = HashMap::new();
        for vertex in &model.vertices {
            let node = self.vertex(index, vertex)?;
            if let Some(id) = &vertex.id
                && vertices.insert(id.text.as_str(), node).is_some()
            {
                let message = format!("two vertices have the id `{id}`");
                return Err(Failure::model(id.span, message, "change one of them"));
            }
            if starts_with(model, vertex) {
                self.starts.push(Part::Vertex(node));
            }
        }
        for edge in &model.edges {
            self.edge(index, edge, starts_with(model, edge), &vertices)?;
        }
        Ok(())
    }

    /// Adds an edge and its rule. `vertices` are those of its model, by id.
    fn edge(
        &mut self,
        model: usize,
        edge: &Element,
        is_start: bool,
        vertices: &HashMap<&str, NodeIndex>,
    ) -> Result<(), Failure> {
        let find = |id: &Name| match vertices.get(id.text.as_str()) {
            Some(&node) => Ok(node),
            None => {
                let message = format!("no vertex has the id `{id}`");
                Err(Failure::model(id.span, message, "name a vertex of this model"))
            }
        };
        let Some(target) = &edge.target else {
            return Err(Failure::model(edge.span, "this edge leads nowhere", "give it a `targetVertexId`"));
        };
        let to = find(target)?;
        // To GraphWalker, an unknown source is none.
        let from = match edge.source.as_ref().and_then(|id| vertices.get(id.text.as_str())) {
            Some(&node) => node,
            None => self.before(edge, is_start),
        };
        if edge.is_blocked || self.blocked.nodes.contains(&from) || self.blocked.nodes.contains(&to) {
            self.blocked.edges.insert(EdgeIndex::new(self.rules.len()));
            self.rules.push(Rule::default());
            return self.graph.edge(from, to, label(edge, "e_"));
        }

        let guard = match &edge.guard {
            Some(text) => Some(Condition { script: self.scripts.guard(model, text)?, span: text.span }),
            None => None,
        };
        let mut actions = self.scripts.actions(model, &edge.actions)?;
        if let Some(on_arrival) = self.arrivals.get(&to) {
            actions.extend_from_slice(on_arrival);
        }
        if is_start {
            self.starts.push(Part::Edge(EdgeIndex::new(self.rules.len())));
        }
        self.rules.push(Rule { guard, actions });

        let description = edge.description.as_ref().and_then(|text| Label::new(&text.text, text.span).doc);
        let covers = edge.requirements.clone();
        self.graph.edge(from, to, Edge { description, covers, ..label(edge, "e_").into() })
    }

    /// Vertices that share a state and a name are one, because GraphWalker's jump between them is no step.
    fn vertex(&mut self, model: usize, vertex: &'m Element) -> Result<NodeIndex, Failure> {
        let shared = vertex.shared.as_ref().filter(|name| self.sharers[name.text.as_str()].len() > 1);
        let id = vertex.id.as_ref().map_or("", |id| &id.text);
        let mut add = || {
            let mut label = label(vertex, "v_");
            if label.is_empty() {
                label = Label::new(id, vertex.span);
            }
            self.graph.node(id, label, Role::Plain)
        };
        let node = match shared {
            Some(state) if !vertex.is_blocked => {
                let name = vertex.name.as_ref().map(|name| name.text.as_str());
                *self.shared.entry(&state.text).or_default().entry(name).or_insert_with(add)
            }
            _ => add(),
        };
        if vertex.is_blocked {
            self.blocked.nodes.insert(node);
            return Ok(node);
        }
        self.graph.flow[node].covers.extend(vertex.requirements.iter().cloned());
        let actions = self.scripts.actions(model, &vertex.actions)?;
        if shared.is_some()
            && let Some(action) = actions.first()
        {
            let message = "the actions of a shared vertex run at each jump to it, and a model has no jumps";
            return Err(Failure::model(
                action.span,
                message,
                "move them to the edges that lead to the vertex",
            ));
        }
        self.arrivals.insert(node, actions);
        Ok(node)
    }

    /// GraphWalker runs both vertices of a jump. Where their names differ, each stays a state, with a check of its own.
    fn add_jumps(&mut self) -> Result<(), Failure> {
        for (state, vertices) in self.shared.iter().filter(|(_, vertices)| vertices.len() > 1) {
            let graph = &mut self.graph;
            let targets = Vec::from_iter(
                vertices.values().copied().filter(|&node| graph.has_exit(node) || !graph.has_entry(node)),
            );
            for &from in vertices.values() {
                for &to in targets.iter().filter(|&&to| to != from) {
                    graph.edge(from, to, Label::none(graph.flow[to].label.span))?;
                    self.rules.push(Rule::default());
                }
            }
            graph.remark(format!(
                "The vertices that share `{state}` have different names, so a jump between them is an action, which may do nothing."
            ));
        }
        Ok(())
    }

    /// A state for an edge to leave that has no source.
    fn before(&mut self, edge: &Element, is_start: bool) -> NodeIndex {
        let words = if is_start && self.starts.is_empty() {
            "initial".to_owned()
        } else {
            format!("before {}", label(edge, "e_").words)
        };
        let id = edge.id.as_ref().map_or("", |id| &id.text);
        self.graph.node(id, Label::made_up(words, edge.span), Role::Plain)
    }

    /// Starts where GraphWalker does: in the first model that holds its start element.
    fn begin(&mut self, models: &[(usize, &Model)]) -> Result<(), Failure> {
        let graph = &mut self.graph;
        graph.start = match self.starts.first() {
            None => match models.iter().find_map(|(_, model)| model.start.as_ref()) {
                None => None,
                Some(id) => {
                    let help = "name a vertex or an edge of this model, or choose a vertex with `--start`";
                    return Err(Failure::model(id.span, format!("no element has the id `{id}`"), help));
                }
            },
            Some(&Part::Vertex(node)) => Some(node),
            Some(&Part::Edge(index)) => {
                let edge = graph.flow.raw_edges()[index.index()].clone();
                // A walk begins with this edge, whatever its guard says. Its source does not run.
                let is_only_exit = graph.flow.edges(edge.source()).count() == 1;
                let is_plain = self.rules[index.index()].guard.is_none()
                    && self.arrivals.get(&edge.source()).is_none_or(Vec::is_empty);
                if is_only_exit && (is_plain || !graph.has_entry(edge.source())) {
                    self.rules[index.index()].guard = None;
                    self.arrivals.remove(&edge.source());
                    Some(edge.source())
                } else {
                    let initial =
                        graph.node("", Label::made_up("initial", edge.weight.label.span), Role::Plain);
                    graph.edge(initial, edge.target(), edge.weight)?;
                    self.rules.push(Rule { guard: None, ..self.rules[index.index()].clone() });
                    Some(initial)
                }
            }
        };
        if self.starts.len() > 1 {
            graph.remark("Several models have a start. The first is taken: choose another with `--start`.");
        }
        Ok(())
    }
}

fn starts_with(model: &Model, element: &Element) -> bool {
    match (&model.start, &element.id) {
        (Some(start), Some(id)) => start.text == id.text,
        _ => false,
    }
}

/// An element's name, which is read without the `e_` or `v_` that GraphWalker's users put before it.
fn label(element: &Element, prefix: &str) -> Label {
    let mut label = Label::new(element.name.as_ref().map_or("", |name| &name.text), element.span);
    if let Some(words) = label.words.strip_prefix(prefix).filter(|words| !words.is_empty()) {
        label.words = words.to_owned();
    }
    label
}

/// Where the first edge sets variables up, and is never taken again, those are their first values.
fn hoist_first_values(graph: &Graph, start: NodeIndex, program: &mut Program) {
    let exits = Vec::from_iter(graph.flow.edges(start));
    if !graph.has_entry(start)
        && let [edge] = exits[..]
        && let Rule { guard: None, actions } = &mut program.rules[edge.id().index()]
    {
        let mut set = BTreeSet::from_iter(program.setup.iter().map(|action| action.variable));
        let count = actions.iter().take_while(|action| set.insert(action.variable)).count();
        program.setup.extend(actions.drain(..count));
    }
}

/// States what steers GraphWalker's walks, and is no part of what a model means.
fn remark_on_walks(graph: &mut Graph, models: &[(usize, &Model)]) {
    let mut elements = models.iter().flat_map(|(_, model)| model.vertices.iter().chain(&model.edges));
    if elements.any(|element| element.is_weighted) {
        graph.remark(
            "`weight` and `dependency` are not carried over: a plan covers every edge, and risks order it.",
        );
    }
}
