//! Seeded models that mix scripted and observed choices, each with a right system that chooses evenly.

use fastrand::Rng;
use ritedap_core::Model;
use ritedap_core::model::NodeKind;

use crate::models;

/// The uniform walk starts again after so many steps.
const RESTART_AFTER: usize = 50;

pub struct Subject {
    /// The name of its module.
    pub name: String,
    /// The model and its tests.
    pub code: String,
    start: usize,
    /// For each node, what a test can do there; and for each of those, the ways that it may go.
    nodes: Vec<Vec<Vec<Edge>>>,
    choices: usize,
}

struct Edge {
    to: usize,
    is_step: bool,
    /// Its number, if it is an outcome or a transition of an LTS.
    choice: Option<usize>,
}

/// A workflow with no risks, in which each decision is observed at even odds.
pub fn activity(seed: u64, actions: usize) -> Subject {
    let mut rng = Rng::with_seed(seed);
    let mut text = models::with_risk(&models::workflow(seed, actions, true), "");
    let model: Model = text.parse().expect("a workflow is sound");
    let (mut methods, mut nodes) = (String::new(), Vec::new());
    let choices = 2 * model.nodes.iter().filter(|node| node.kind == NodeKind::Decision).count();
    let mut first_choice = 0;
    for node in &model.nodes {
        let is_decision = node.kind == NodeKind::Decision;
        let is_step = matches!(node.kind, NodeKind::Action(_));
        let edges = node.exits.iter().enumerate().map(|(position, exit)| Edge {
            to: model.transitions[exit.index()].to.index(),
            is_step,
            choice: is_decision.then_some(first_choice + position),
        });
        nodes.push(Vec::from_iter(edges.map(|edge| vec![edge])));

        let (name, outcome) = (&node.name, format!("bench::{}", node.name.to_uppercase()));
        let take = format!("crate::reach::take({first_choice} + {name} as usize, {choices});");
        if is_step {
            methods += &format!("fn {name}(&self) {{ crate::reach::step(); }}\n");
        } else if is_decision && rng.bool() {
            text = text.replace(&format!("decision {name};"), &format!("#[observed] decision {name};"));
            let pick = format!("let {name} = [{outcome}::Yes, {outcome}::No][crate::pick(2)];");
            methods += &format!("fn {name}(&self) -> {outcome} {{ {pick} {take} {name} }}\n");
        } else if is_decision {
            methods += &format!("fn {name}(&self, {name}: {outcome}) {{ {take} }}\n");
        }
        if is_decision {
            first_choice += 2;
        }
    }
    Subject {
        name: format!("activity_{actions}_{seed}"),
        code: code(&text, "", &methods),
        start: model.nodes.iter().position(|node| node.kind == NodeKind::Start).expect("it is sound"),
        nodes,
        choices,
    }
}

/// A random LTS with outputs. In each state, two scripted actions have one transition, and two observed ones have
/// from one to three, with different targets.
pub fn lts(seed: u64, states: usize) -> Subject {
    const ACTIONS: usize = 4;
    let mut rng = Rng::with_seed(seed);
    let mut slots = Vec::new();
    for from in 0..states {
        for action in 0..ACTIONS {
            let ways = if action < 2 { 1 } else { rng.usize(1..=3) };
            let first_output = rng.usize(..5);
            slots.extend((0..ways).map(|way| (from, action, (first_output + way) % 5)));
        }
    }
    // Each state is entered from an earlier one, so that all are reached.
    let mut targets = vec![None; slots.len()];
    for state in 1..states {
        let free = Vec::from_iter((0..slots.len()).filter(|&i| slots[i].0 < state && targets[i].is_none()));
        targets[free[rng.usize(..free.len())]] = Some(state);
    }

    let mut text = "action a0, a1; #[observed] action a2, a3; start -> s0;\n".to_owned();
    text.extend((0..states).map(|state| format!("state s{state};\n")));
    let mut nodes = Vec::from_iter((0..states).map(|_| Vec::from_iter((0..ACTIONS).map(|_| Vec::new()))));
    let mut rows = String::new();
    for (choice, &(from, action, output)) in slots.iter().enumerate() {
        while targets[choice].is_none() {
            let to = Some(rng.usize(..states));
            let is_rival = |i: usize| (slots[i].0, slots[i].1) == (from, action);
            if !(0..slots.len()).any(|i| is_rival(i) && targets[i] == to) {
                targets[choice] = to;
            }
        }
        let to = targets[choice].expect("it was just drawn");
        text += &format!("#[output(\"o{output}\")] s{from} -[a{action}]-> s{to};\n");
        rows += &format!("({from}, {action}, {to}, \"o{output}\"), ");
        nodes[from][action].push(Edge { to, is_step: true, choice: Some(choice) });
    }
    let methods = String::from_iter((0..ACTIONS).map(|action| {
        format!("fn a{action}(&mut self) -> &'static str {{ crate::reach::answer(ROWS, &mut self.0, {action}) }}\n")
    }));
    let table = format!("const ROWS: &[crate::reach::Row] = &[{rows}];");
    Subject {
        name: format!("lts_{states}_{seed}"),
        code: table + &code(&models::lts(&text), "usize", &methods),
        start: 0,
        nodes,
        choices: slots.len(),
    }
}

fn code(model: &str, fields: &str, methods: &str) -> String {
    format!(
        "ritedap::model! {{ {model} }}\n#[derive(Default)] struct System({fields});\n\
         #[ritedap::tests(bench)]\nimpl System {{\n{methods}}}"
    )
}

impl Subject {
    /// The steps of a uniform walk until it has taken every choice. It follows a system that chooses evenly.
    pub fn uniform_steps(&self, seed: u64) -> usize {
        let mut rng = Rng::with_seed(seed);
        let mut is_taken = vec![false; self.choices];
        let (mut here, mut steps, mut began) = (self.start, 0, 0);
        while is_taken.contains(&false) {
            let edge = rng.choice(&self.nodes[here]).and_then(|ways| rng.choice(ways));
            match edge {
                Some(edge) if !edge.is_step || steps - began < RESTART_AFTER => {
                    here = edge.to;
                    steps += usize::from(edge.is_step);
                    if let Some(choice) = edge.choice {
                        is_taken[choice] = true;
                    }
                }
                _ => (here, began) = (self.start, steps),
            }
        }
        steps
    }
}
