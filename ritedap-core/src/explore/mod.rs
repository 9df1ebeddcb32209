//! Lowering: runs a model with every input and every choice, and records what it can do as one graph.

mod faults;
mod loops;
mod marks;
mod sites;

pub(crate) use loops::{Loops, Repeats, Turn};
pub(crate) use sites::Site;

use crate::draft::Kind;
use crate::graph::{Edge, Graph, ROOT};
use crate::hash::Fnv;
use crate::model::{Gate, NodeKind, Outline, TransitionId};
use crate::text::some_of;
use crate::{Error, Goal, Limits, Set};
use faults::Faults;
use marks::Marks;
use sites::{Role, arrive};

/// Every state that a model can reach, with the loops and the goals that lie on its edges.
#[derive(Debug)]
pub(crate) struct Explored {
    pub graph: Graph,
    /// For each edge, what the graph itself does not say.
    pub details: Vec<Detail>,
    /// For each node, the variables' values and then the sites of its tokens.
    pub states: Set<Box<[i64]>>,
    pub sites: Vec<Site>,
    pub loops: Loops,
    pub turns: Set<Turn>,
    pub goals: Set<Goal>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Detail {
    /// What the edge adds to a scenario's id.
    pub hash: u64,
    /// The site that its token leaves.
    pub site: u32,
    pub turn: u32,
}

struct Explorer<'m> {
    model: &'m Outline,
    limits: &'m Limits,
    found: Explored,
    /// The edge by which each state was first reached.
    via: Vec<u32>,
    hashes: Vec<u64>,
    marks: Marks,
    faults: Faults,
    /// Guards evaluated, and numbers stored in states.
    work: u64,
    cells: usize,
    /// Scratch space for the next state.
    key: Vec<i64>,
    tokens: Vec<i64>,
}

pub(crate) fn explore(model: &Outline, limits: &Limits) -> Result<Explored, Error> {
    let (sites, first) = sites::inline(model, limits)?;
    let loops =
        if model.kind == Kind::Activity { Loops::find(model, &sites, first)? } else { Loops::default() };
    let hashes = model.transitions.iter().map(|transition| {
        Fnv::of([
            &*model[transition.from].name,
            transition.label.as_deref().unwrap_or(""),
            &model[transition.to].name,
        ])
    });
    let mut explorer = Explorer {
        found: Explored {
            graph: Graph::default(),
            details: Vec::new(),
            // No token is negative, so no state is taken for the root.
            states: Set::from_iter([vec![i64::MIN; model.variables.len() + 1].into()]),
            turns: Set::from_iter([Turn::default()]),
            goals: Set::default(),
            sites,
            loops,
        },
        via: vec![0],
        hashes: hashes.collect(),
        marks: Marks::default(),
        faults: Faults::default(),
        work: 0,
        cells: 0,
        key: Vec::new(),
        tokens: Vec::new(),
        model,
        limits,
    };
    explorer.inputs(first)?;
    let stops_anywhere = model.kind == Kind::Lts && !model.has_final_states();
    while let Some(state) = explorer.found.states.get_index(explorer.found.graph.len()).cloned() {
        explorer.expand(&state, stops_anywhere);
        if let Some(limit) = explorer.passed_limit() {
            return Err(explorer.faults.error().unwrap_or_else(|| explorer.too_large(&limit)));
        }
    }
    explorer.judge();
    match explorer.faults.error() {
        Some(error) => Err(error),
        None => Ok(explorer.marks.apply(model, explorer.found)),
    }
}

impl Explorer<'_> {
    /// Adds an edge out of the root for each combination of inputs.
    fn inputs(&mut self, first: usize) -> Result<(), Error> {
        let model = self.model;
        let inputs = Vec::from_iter(
            model.variables.iter().enumerate().filter(|(_, variable)| variable.first.is_none()),
        );
        let sizes = inputs.iter().map(|(_, input)| input.high.abs_diff(input.low).saturating_add(1));
        let count = sizes.fold(1, u64::saturating_mul);
        if count > self.limits.states as u64 {
            let count = if count == u64::MAX { "over 10^19".to_owned() } else { count.to_string() };
            let names = some_of(inputs.iter().map(|(_, input)| format!("`{}`", input.name)), 6);
            let message = format!(
                "the inputs {names} have {count} combinations, past the limit of {} states",
                self.limits.states
            );
            let help = "give some of them a first value or fewer values, or let decisions make the choices";
            return Err(Error::limit(message, help).or_at(inputs[0].1.place));
        }
        self.found.graph.add_node(ROOT as u32, false);
        let mut values =
            Vec::from_iter(model.variables.iter().map(|variable| variable.first.unwrap_or(variable.low)));
        loop {
            if let Some(limit) = self.passed_limit() {
                return Err(self.too_large(&limit));
            }
            let shown = Vec::from_iter(
                inputs.iter().flat_map(|(i, input)| [input.name.clone(), input.show(values[*i])]),
            );
            let hash = Fnv::of([&model.name].into_iter().chain(&shown).map(String::as_str));
            self.key.clone_from(&values);
            self.key.push(first as i64);
            self.add_edge(None, Detail { hash, site: first as u32, turn: 0 });

            let Some(at) = inputs.iter().rposition(|(i, input)| values[*i] < input.high) else {
                return Ok(());
            };
            values[inputs[at].0] += 1;
            inputs[at + 1..].iter().for_each(|(i, input)| values[*i] = input.low);
        }
    }

    fn expand(&mut self, state: &[i64], stops_anywhere: bool) {
        let (model, node) = (self.model, self.found.graph.len());
        let (values, tokens) = state.split_at(model.variables.len());
        let site = |token: &i64| &self.found.sites[*token as usize];
        let can_stop = stops_anywhere
            || tokens
                .first()
                .is_none_or(|token| model[site(token).node].kind == NodeKind::State { is_final: true });
        // What follows an action happens with it, so a token that is passing through goes before any other.
        let passing = tokens.iter().position(|token| site(token).role == Role::Pass);
        self.found.graph.add_node(node as u32, can_stop);

        for mover in passing.map_or(0..tokens.len(), |mover| mover..mover + 1) {
            let from = tokens[mover] as usize;
            let exits = self.found.sites[from].exits.clone();
            for rivals in exits.chunk_by(|a, b| model[a.0].action == model[b.0].action) {
                let open = self.open(rivals, node, values);
                for (i, &(transition, to)) in open.iter().enumerate() {
                    let has_twin = [i.wrapping_sub(1), i + 1].iter().any(|&other| {
                        open.get(other).is_some_and(|other| model[other.0].is_twin_of(&model[transition]))
                    });
                    self.take(transition, (mover, to), state, has_twin);
                }
            }
        }
        if model.kind == Kind::Activity && !can_stop && self.found.graph.exits(node).is_empty() {
            self.stuck(node, passing.map_or(tokens, |mover| &tokens[mover..=mover]));
        }
    }

    /// Those of the exits that can be taken.
    fn open(
        &mut self,
        rivals: &[(TransitionId, usize)],
        node: usize,
        values: &[i64],
    ) -> Vec<(TransitionId, usize)> {
        let (mut open, mut otherwise) = (Vec::new(), None);
        for &exit in rivals {
            self.work += 1;
            match &self.model[exit.0].guard {
                Gate::Always => open.push(exit),
                Gate::Else => otherwise = Some(exit),
                Gate::If(condition, tests) => {
                    self.work += tests.len() as u64;
                    match condition.eval(tests, values) {
                        Some(true) => open.push(exit),
                        Some(false) => self.marks.probe(self.model, exit.0, values, false, node),
                        None => self.undefined(exit.0, node),
                    }
                }
            }
        }
        open.extend(otherwise.filter(|_| open.is_empty()));
        open
    }

    /// Moves one of the tokens of `state` along a transition.
    fn take(&mut self, id: TransitionId, (mover, to): (usize, usize), state: &[i64], has_twin: bool) {
        let (model, node, edge) = (self.model, self.found.graph.len() - 1, self.found.graph.edges.len());
        let (values, before) = state.split_at(model.variables.len());
        self.marks.probe(model, id, values, true, edge);
        self.key.clear();
        self.key.extend_from_slice(values);
        for (index, effect) in model[id].effects.iter().enumerate() {
            let (variable, old) = (&model[effect.variable], self.key[effect.variable.index()]);
            // After a fault the variable keeps its value, and exploring goes on to find the other faults.
            match effect.value.eval(&self.key) {
                Some(new) if new < variable.low || new > variable.high => {
                    self.out_of_range(id, effect, new, node)
                }
                Some(new) if new == old => {}
                Some(new) => {
                    self.key[effect.variable.index()] = new;
                    self.marks.changes(id, index, edge);
                }
                None => self.undefined(id, node),
            }
        }
        self.tokens.clear();
        self.tokens.extend_from_slice(before);
        let from = self.tokens.remove(mover) as usize;
        arrive(&self.found.sites, &mut self.tokens, to);
        self.key.extend_from_slice(&self.tokens);

        let turn = match self.found.loops.all.is_empty() {
            true => 0,
            false => self.found.turns.insert_full(self.found.loops.turn((from, to), before, &self.tokens)).0,
        };
        let mut hash = self.hashes[id.index()];
        if let Some(rule) = model[id].rule.as_ref().filter(|_| has_twin) {
            hash = Fnv(hash).bytes(rule.as_bytes()).0;
        }
        // Two branches can stand at one node of an activity that both have called. Their calls tell them apart.
        let sites = &self.found.sites;
        if sites[from].role == Role::Rest
            && before
                .iter()
                .any(|&other| other as usize != from && sites[other as usize].node == sites[from].node)
        {
            let calls = std::iter::successors(sites[from].caller, |&back| sites[back].caller);
            hash = calls
                .fold(Fnv(hash), |hash, back| hash.bytes(model[sites[back].node].name.as_bytes()).bytes(&[0]))
                .0;
        }
        self.add_edge(Some(id), Detail { hash, site: from as u32, turn: turn as u32 });
    }

    /// Adds an edge to the state in `key`.
    fn add_edge(&mut self, transition: Option<TransitionId>, detail: Detail) {
        let Explored { graph, details, states, .. } = &mut self.found;
        let id = graph.edges.len();
        let to = states.get_index_of(self.key.as_slice()).unwrap_or_else(|| {
            self.via.push(id as u32);
            self.cells += self.key.len();
            states.insert_full(self.key.as_slice().into()).0
        });
        let (scorer, cost) =
            transition.map_or((None, self.model.setup), |id| (self.model[id].scorer, self.model[id].cost));
        graph.add_edge(Edge::new(to, id, transition, scorer, cost), &[]);
        details.push(detail);
    }

    /// The limit that exploring has passed, if any.
    fn passed_limit(&self) -> Option<String> {
        let (limits, cells, guards) = (self.limits, 32 * self.limits.states, self.limits.work / 8);
        if self.found.states.len() > limits.states + 1 || self.found.graph.is_past(limits) {
            Some(format!("size limit of {} states and {} edges", limits.states, limits.edges()))
        } else if self.cells > cells {
            Some(format!("limit of {cells} values in all its states"))
        } else {
            (self.work > guards).then(|| format!("limit of {guards} guards to try"))
        }
    }
}
