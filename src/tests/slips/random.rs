//! Seeded random sketches. Each edge of one can be taken, but its end may be out of reach, which the checker refuses.

use std::collections::HashSet;

use fastrand::Rng;

use super::sketch::{Condition, Edge, Effect, Guard, INPUT_TOP, Node, Number, Relation, Sketch, Values};

/// What an LTS looks like.
#[derive(Clone, Copy)]
pub struct Shape {
    pub states: usize,
    pub actions: usize,
    /// The greatest value of the counter.
    pub top: i64,
    pub has_input: bool,
    pub has_outputs: bool,
    pub has_final_states: bool,
    /// Whether some actions are missing in some states.
    pub is_partial: bool,
    /// Whether each guard is a single one with an `else`. If not, some have none, and some have a guarded rival.
    pub has_plain_guards: bool,
}

impl Shape {
    pub fn random(rng: &mut Rng) -> Self {
        Self {
            states: rng.usize(2..=4),
            actions: rng.usize(2..=4),
            top: rng.i64(2..=5),
            has_input: rng.u8(..4) == 0,
            has_outputs: rng.u8(..3) != 0,
            has_final_states: rng.u8(..4) == 0,
            is_partial: rng.u8(..3) == 0,
            has_plain_guards: rng.u8(..3) == 0,
        }
    }
}

/// An LTS in which no two transitions of one action are open at once.
pub fn lts(rng: &mut Rng, shape: Shape) -> Sketch {
    loop {
        let mut builder = Builder::new(rng, true, shape.top, shape.has_input);
        let final_state = builder.rng.usize(..shape.states);
        for state in 0..shape.states {
            builder.node(Node::State { is_final: shape.has_final_states && state == final_state });
        }
        for from in 0..shape.states {
            for action in 0..shape.actions {
                let is_missing = shape.is_partial && builder.rng.u8(..4) == 0;
                if !is_missing {
                    builder.transitions(from, &format!("a{action}"), shape);
                }
            }
        }
        if is_all_reachable(&builder.sketch) {
            return builder.sketch;
        }
    }
}

/// A few constructs in a row, of which the last is a guarded decision, so that effects matter.
pub fn activity(rng: &mut Rng) -> Sketch {
    loop {
        let top = rng.i64(2..=4);
        let has_input = rng.u8(..4) == 0;
        let mut builder = Builder::new(rng, false, top, has_input);
        let end = builder.node(Node::End);
        let mut next = builder.guarded_decision(end);
        for _ in 0..builder.rng.usize(1..=3) {
            next = if builder.rng.u8(..6) == 0 { builder.fork(next) } else { builder.construct(next) };
        }
        builder.sketch.first_node = builder.action(next);
        if is_all_reachable(&builder.sketch) {
            return builder.sketch;
        }
    }
}

/// Whether each edge can be taken, and each state entered.
fn is_all_reachable(sketch: &Sketch) -> bool {
    let mut pending = sketch.starts();
    let mut seen = HashSet::new();
    let mut taken = HashSet::new();
    while let Some(state) = pending.pop() {
        if seen.insert(state) {
            for edge in sketch.enabled(state) {
                taken.insert(edge);
                pending.push(sketch.take(state, edge));
            }
        }
    }
    let is_automatic = |edge: &Edge| matches!(sketch.nodes[edge.from], Node::Fork | Node::Join);
    let edges = sketch.edges.iter().filter(|edge| !is_automatic(edge)).count();
    let is_entered = |node| seen.iter().any(|state| state.node == node);
    taken.len() == edges && (!sketch.is_lts || (0..sketch.nodes.len()).all(is_entered))
}

/// The methods that build part of an activity take the node that follows it, and return its first node.
struct Builder<'r> {
    rng: &'r mut Rng,
    sketch: Sketch,
}

impl<'r> Builder<'r> {
    fn new(rng: &'r mut Rng, is_lts: bool, top: i64, has_input: bool) -> Self {
        let sketch = Sketch { is_lts, nodes: Vec::new(), edges: Vec::new(), first_node: 0, top, has_input };
        Self { rng, sketch }
    }

    fn node(&mut self, node: Node) -> usize {
        self.sketch.nodes.push(node);
        self.sketch.nodes.len() - 1
    }

    fn edge(&mut self, from: usize, label: Option<&str>, guard: Guard, effects: Vec<Effect>, to: usize) {
        let label = label.map(str::to_owned);
        self.sketch.edges.push(Edge { from, to, label, guard, effects, output: None });
    }

    /// The transitions of one state and action.
    fn transitions(&mut self, from: usize, action: &str, shape: Shape) {
        let guards = match self.rng.u8(..12) {
            0 if !shape.has_plain_guards => vec![Guard::If(self.condition())],
            1 if !shape.has_plain_guards => self.low_and_high_guards(),
            0..6 => vec![Guard::If(self.condition()), Guard::Else],
            _ => vec![Guard::Always],
        };
        for guard in guards {
            let edge = Edge {
                from,
                to: self.rng.usize(..shape.states),
                label: Some(action.to_owned()),
                effects: self.effects(&guard),
                guard,
                output: shape.has_outputs.then(|| ["x", "y", "z"][self.rng.usize(..3)]),
            };
            self.sketch.edges.push(edge);
        }
    }

    /// Two guards that split the counter's range, with an `else` if they leave a gap.
    fn low_and_high_guards(&mut self) -> Vec<Guard> {
        let low = self.rng.i64(1..self.sketch.top);
        let high = low - self.rng.i64(0..=1);
        let mut guards = vec![
            Guard::If(Condition::Compare(Number::Counter, Relation::Less, low)),
            Guard::If(Condition::Compare(Number::Counter, Relation::Greater, high)),
        ];
        if high == low {
            guards.push(Guard::Else);
        }
        guards
    }

    fn condition(&mut self) -> Condition {
        let is_on_input = self.sketch.has_input && self.rng.u8(..3) == 0;
        let first = self.comparison(if is_on_input { Number::Input } else { Number::Counter });
        let flag = Condition::FlagIs(self.rng.bool());
        match self.rng.u8(..10) {
            0 => flag,
            1..5 => first,
            5 if self.sketch.has_input => {
                let input = self.comparison(Number::Input);
                let counter = self.comparison(Number::Counter);
                let inner = self.combine(input, flag);
                self.combine(counter, inner)
            }
            _ => self.combine(first, flag),
        }
    }

    fn combine(&mut self, left: Condition, right: Condition) -> Condition {
        let operator = if self.rng.bool() { Condition::And } else { Condition::Or };
        operator(Box::new(left), Box::new(right))
    }

    /// One that holds for some values in the range, and not for all.
    fn comparison(&mut self, number: Number) -> Condition {
        let top = match number {
            Number::Counter => self.sketch.top,
            Number::Input => INPUT_TOP,
        };
        match self.rng.u8(..5) {
            0 | 1 => Condition::Compare(number, Relation::Less, self.rng.i64(1..=top)),
            2 | 3 => Condition::Compare(number, Relation::Greater, self.rng.i64(0..top)),
            _ => Condition::Compare(number, Relation::Equal, self.rng.i64(0..=top)),
        }
    }

    /// Up to two. The counter stops at the ends of its range, unless the guard keeps it from there.
    fn effects(&mut self, guard: &Guard) -> Vec<Effect> {
        let top = self.sketch.top;
        let mut effects = Vec::new();
        match self.rng.u8(..12) {
            0..3 if is_shut_at(guard, top) => effects.push(Effect::Increment),
            0..3 => effects.push(Effect::IncrementUpTo(top)),
            3 if is_shut_at(guard, 0) => effects.push(Effect::Decrement),
            3 => effects.push(Effect::DecrementDownToZero),
            4 => effects.push(Effect::Reset),
            _ => {}
        }
        match self.rng.u8(..12) {
            0 | 1 => effects.push(Effect::SetFlag(self.rng.bool())),
            2 => effects.push(Effect::ToggleFlag),
            _ => {}
        }
        effects
    }

    fn construct(&mut self, next: usize) -> usize {
        match self.rng.u8(..6) {
            0 => self.action(next),
            1 => self.guarded_decision(next),
            2 => self.free_decision(next),
            3 => self.free_loop(next),
            _ => self.counting_loop(next),
        }
    }

    fn action(&mut self, next: usize) -> usize {
        let action = self.node(Node::Action);
        let effects = self.effects(&Guard::Always);
        self.edge(action, None, Guard::Always, effects, next);
        action
    }

    fn guarded_decision(&mut self, next: usize) -> usize {
        let guard = Guard::If(self.condition());
        self.decision([("yes", guard), ("no", Guard::Else)], next)
    }

    fn free_decision(&mut self, next: usize) -> usize {
        self.decision([("left", Guard::Always), ("right", Guard::Always)], next)
    }

    /// Each outcome leads to an action of its own.
    fn decision(&mut self, outcomes: [(&str, Guard); 2], next: usize) -> usize {
        let decision = self.node(Node::Decision);
        for (outcome, guard) in outcomes {
            let action = self.action(next);
            let effects = self.effects(&guard);
            self.edge(decision, Some(outcome), guard, effects, action);
        }
        decision
    }

    /// It repeats any number of times.
    fn free_loop(&mut self, next: usize) -> usize {
        let decision = self.node(Node::Decision);
        let action = self.action(decision);
        self.edge(
            decision,
            Some("again"),
            Guard::Always,
            vec![Effect::IncrementUpTo(self.sketch.top)],
            action,
        );
        self.edge(decision, Some("done"), Guard::Always, Vec::new(), next);
        decision
    }

    /// It repeats up to a limit. Some can be left before that, and some reset the counter.
    fn counting_loop(&mut self, next: usize) -> usize {
        let decision = self.node(Node::Decision);
        let action = self.node(Node::Action);
        let toggle = if self.rng.u8(..3) == 0 { vec![Effect::ToggleFlag] } else { Vec::new() };
        self.edge(action, None, Guard::Always, toggle, decision);

        let limit = self.rng.i64(1..=self.sketch.top);
        let again = Guard::If(Condition::Compare(Number::Counter, Relation::Less, limit));
        self.edge(decision, Some("again"), again, vec![Effect::Increment], action);

        let done = if self.rng.bool() { Guard::Else } else { Guard::Always };
        let reset = if self.rng.u8(..3) == 0 { vec![Effect::Reset] } else { Vec::new() };
        self.edge(decision, Some("done"), done, reset, next);
        action
    }

    fn fork(&mut self, next: usize) -> usize {
        let fork = self.node(Node::Fork);
        let join = self.node(Node::Join);
        self.edge(join, None, Guard::Always, Vec::new(), next);
        for _ in 0..2 {
            let rest = match self.rng.u8(..3) {
                0 => join,
                1 => self.action(join),
                _ => self.guarded_decision(join),
            };
            let first = self.action(rest);
            self.edge(fork, None, Guard::Always, Vec::new(), first);
        }
        fork
    }
}

/// Whether the guard is shut at this value of the counter, whatever the other values are.
fn is_shut_at(guard: &Guard, counter: i64) -> bool {
    let Guard::If(condition) = guard else { return false };
    (0..=INPUT_TOP)
        .all(|input| [false, true].into_iter().all(|flag| !condition.holds(Values { counter, flag, input })))
}
