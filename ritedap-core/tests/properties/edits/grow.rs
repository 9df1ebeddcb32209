//! Grows a model piece by piece. A piece of an activity goes into one of its edges.

use fastrand::Rng;

use super::sketch::{Edge, Kind, Sketch};

/// Pieces of an activity nest no deeper. The branches of a fork count as this deep, which keeps them short.
const DEEPEST: usize = 3;

/// Each variable multiplies the states, so users have few.
const MOST_VARIABLES: usize = 4;

impl Sketch {
    pub fn grow(kind: Kind, parts: usize, rng: &mut Rng) -> Self {
        let mut sketch = Self::empty(kind);
        match kind {
            Kind::Activity => sketch.grow_activity(parts, rng),
            Kind::Lts => sketch.grow_lts(parts, rng),
        }
        sketch
    }

    fn grow_activity(&mut self, parts: usize, rng: &mut Rng) {
        self.flow("start", "end", 0);
        self.insert_step(0, rng);
        while self.parts() < parts {
            let edge = self.any_edge(rng, |edge| edge.depth < DEEPEST).expect("the first edge is not nested");
            let has_room = self.variables.len() < MOST_VARIABLES;
            match rng.u8(..100) {
                ..20 => self.insert_optional_step(edge, ["", ""], rng),
                20..40 => self.insert_choice(edge, rng),
                40..46 => self.insert_loop(edge, "", rng),
                46..56 if has_room => self.insert_retry(edge, rng),
                56..64 if has_room => self.insert_input(edge, rng),
                64..68 => self.insert_fork(edge, rng),
                _ => self.insert_step(edge, rng),
            }
        }
    }

    pub fn flow(&mut self, from: &str, to: &str, depth: usize) {
        self.outcome(from, "", "", to, depth);
    }

    pub fn outcome(&mut self, from: &str, label: &str, rule: &str, to: &str, depth: usize) {
        let [from, label, rule, to] = [from, label, rule, to].map(str::to_owned);
        self.edges.push(Edge { from, label, rule, to, output: None, depth });
    }

    /// Leads an edge to `node`. Returns where it led, and its depth.
    pub fn redirect(&mut self, edge: usize, node: &str) -> (String, usize) {
        let edge = &mut self.edges[edge];
        (std::mem::replace(&mut edge.to, node.to_owned()), edge.depth)
    }

    pub fn insert_step(&mut self, edge: usize, rng: &mut Rng) {
        let action = self.new_action(rng);
        let (next, depth) = self.redirect(edge, &action);
        self.flow(&action, &next, depth);
    }

    /// The guards are those of taking the step, and of skipping it.
    pub fn insert_optional_step(&mut self, edge: usize, guards: [&str; 2], rng: &mut Rng) {
        let (decision, action) = (self.new_node("decision", rng), self.new_action(rng));
        let (next, depth) = self.redirect(edge, &decision);
        self.outcome(&decision, "yes", guards[0], &action, depth + 1);
        self.flow(&action, &next, depth + 1);
        self.outcome(&decision, "no", guards[1], &next, DEEPEST);
    }

    /// Two or three branches, of which some end the activity early.
    fn insert_choice(&mut self, edge: usize, rng: &mut Rng) {
        let decision = self.new_node("decision", rng);
        let (next, depth) = self.redirect(edge, &decision);
        for branch in 0..rng.usize(2..=3) {
            let action = self.new_action(rng);
            let ends_early = branch > 0 && rng.u8(..5) == 0;
            self.outcome(&decision, &format!("way_{branch}"), "", &action, depth + 1);
            self.flow(&action, if ends_early { "end" } else { &next }, depth + 1);
        }
    }

    fn insert_loop(&mut self, edge: usize, rule: &str, rng: &mut Rng) {
        let (action, decision) = (self.new_action(rng), self.new_node("decision", rng));
        let (next, depth) = self.redirect(edge, &action);
        self.flow(&action, &decision, depth + 1);
        self.outcome(&decision, "again", rule, &action, depth + 1);
        self.outcome(&decision, "done", "", &next, depth);
    }

    fn insert_retry(&mut self, edge: usize, rng: &mut Rng) {
        let (counter, top) = self.new_counter(rng);
        self.insert_loop(edge, &format!("if {counter} < {top} => {counter} += 1"), rng);
    }

    /// A step that depends on an input.
    fn insert_input(&mut self, edge: usize, rng: &mut Rng) {
        let input = self.new_name(rng);
        let guard = if rng.bool() {
            self.variables.push(format!("{input}: bool"));
            format!("if {input}")
        } else {
            let top = self.new_range(rng.u32(3..=5));
            self.variables.push(format!("{input}: 1..={top}"));
            format!("if {input} > 2")
        };
        self.insert_optional_step(edge, [&guard, "else"], rng);
    }

    fn insert_fork(&mut self, edge: usize, rng: &mut Rng) {
        let (fork, join) = (self.new_node("fork", rng), self.new_node("join", rng));
        let (next, depth) = self.redirect(edge, &fork);
        self.flow(&join, &next, depth);
        for _ in 0..2 {
            let branch = self.edges.len();
            self.flow(&fork, &join, DEEPEST);
            for _ in 0..rng.usize(1..=2) {
                self.insert_step(branch, rng);
            }
        }
    }

    /// Returns its name, and that of its top.
    fn new_counter(&mut self, rng: &mut Rng) -> (String, String) {
        let (counter, top) = (self.new_name(rng), self.new_range(rng.u32(2..=3)));
        self.variables.push(format!("{counter}: 0..={top} = 0"));
        (counter, top)
    }

    /// A third have outputs, a third a final state, two thirds counters, and a sixth an argument.
    fn grow_lts(&mut self, parts: usize, rng: &mut Rng) {
        self.has_outputs = rng.u8(..3) == 0;
        let first = self.new_node("state", rng);
        self.flow("start", &first, 0);
        for _ in 0..2 + parts / 30 {
            self.add_state(rng);
        }
        for _ in 0..rng.usize(..=2).min(parts / 15) {
            self.add_counter(rng);
        }
        if rng.u8(..6) == 0 {
            self.add_argument(rng);
        }
        while self.parts() < parts {
            if rng.u8(..5) == 0 {
                self.add_state(rng);
            } else {
                let (from, to) = (self.any_state(rng), self.any_state(rng));
                self.add_transition(&from, &to, rng);
            }
        }
        if rng.u8(..3) == 0 {
            self.flow(&self.any_state(rng), "end", 0);
        }
    }

    pub fn any_state(&self, rng: &mut Rng) -> String {
        self.any_node("state", rng).expect("an LTS has its first state")
    }

    pub fn transition(&mut self, from: &str, action: &str, rule: &str, to: &str, rng: &mut Rng) {
        let edge = self.edges.len();
        self.outcome(from, action, rule, to, 0);
        if self.has_outputs {
            self.edges[edge].output = Some(rng.u8(..4));
        }
    }

    /// Mostly by an action that other states have too.
    pub fn add_transition(&mut self, from: &str, to: &str, rng: &mut Rng) {
        let is_taken = |name: &str| self.edges.iter().any(|edge| edge.from == from && edge.label == name);
        let free = Vec::from_iter(self.actions.iter().filter(|action| !is_taken(&action.name)));
        let action = match rng.choice(free) {
            Some(action) if rng.u8(..6) > 0 => action.name.clone(),
            _ => self.new_action(rng),
        };
        self.transition(from, &action, "", to, rng);
    }

    /// With a way in and a way out.
    pub fn add_state(&mut self, rng: &mut Rng) {
        let (before, after) = (self.any_state(rng), self.any_state(rng));
        let state = self.new_node("state", rng);
        self.add_transition(&before, &state, rng);
        self.add_transition(&state, &after, rng);
    }

    fn add_counter(&mut self, rng: &mut Rng) {
        let (counter, top) = self.new_counter(rng);
        for rule in
            [format!("if {counter} < {top} => {counter} += 1"), format!("if {counter} > 0 => {counter} -= 1")]
        {
            let action = self.new_action(rng);
            self.add_guarded(&action, &rule, rng);
        }
    }

    fn add_argument(&mut self, rng: &mut Rng) {
        let index = self.actions.len();
        let (action, top) = (self.new_action(rng), self.new_range(50));
        self.actions[index].arguments = format!("(amount: 1..={top})");
        self.add_guarded(&action, "if amount > 20", rng);
    }

    /// A guarded transition, and mostly an `else` that stays put.
    fn add_guarded(&mut self, action: &str, rule: &str, rng: &mut Rng) {
        let (from, to) = (self.any_state(rng), self.any_state(rng));
        self.transition(&from, action, rule, &to, rng);
        if rng.u8(..4) > 0 {
            self.transition(&from, action, "else", &from, rng);
        }
    }
}
