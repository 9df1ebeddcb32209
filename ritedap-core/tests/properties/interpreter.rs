//! A naive interpreter of drafts, which shares nothing with the planner but the parser. It knows the guards
//! and effects that `generate` writes, and words each goal as `Goal::describe` does.
//! It leaves the goals that need mutants, such as effects, to the tests of slips.

use std::collections::{BTreeMap, BTreeSet};

use ritedap_core::draft::{Attributes, Declared, Draft, Edge, Guard, Kind};

pub struct Interpreter {
    draft: Draft,
    /// By activity: each loop's head and nodes.
    loops: Vec<(String, String, BTreeSet<String>)>,
}

#[derive(Clone, Debug, PartialEq)]
struct Token {
    /// The activities that it is in, each with the call that it returns to.
    calls: Vec<(String, String)>,
    node: String,
    branches: Vec<Branch>,
}

/// A branch of a fork that a token is in.
#[derive(Clone, Debug, PartialEq)]
struct Branch {
    fork: String,
    /// Another number each time that a fork is passed.
    passing: usize,
    /// From 1, in the order of the names of the branches' first nodes.
    number: usize,
}

impl Branch {
    fn is_rival_of(&self, other: &Self) -> bool {
        self.passing == other.passing && self.number != other.number
    }
}

/// Something seen with a value. Which goals that meets depends on the other values that it can be seen with.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sighting {
    subject: Subject,
    value: i64,
}

pub type Sightings = BTreeSet<Sighting>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    /// A guard is tried. The value is the distance from its limit.
    Guard { arrow: String, condition: String, is_open: bool },
    /// The action runs with this `n`. In an LTS, its state is named too.
    Counter(String),
    /// The action runs with this `vip`.
    Input(String),
}

#[derive(Clone, Debug, Default)]
pub struct Run {
    pub n: i64,
    pub vip: bool,
    pub input: Option<bool>,
    pub story: Vec<String>,
    pub goals: BTreeSet<String>,
    pub sightings: Sightings,
    /// The most repeats in one stay, of loops that write variables and of those that do not.
    pub most_repeats: [u32; 2],
    tokens: Vec<Token>,
    /// By the calls around a loop and its position.
    repeats: BTreeMap<(Vec<(String, String)>, usize), u32>,
    ran: Vec<(String, Vec<Branch>)>,
}

impl Run {
    pub fn state(&self) -> (String, i64, bool) {
        (self.tokens[0].node.clone(), self.n, self.vip)
    }

    /// Notes the values that an action runs with, and how it lies among those of rival branches.
    fn note_action(&mut self, action: &str, state: Option<&str>, branches: &[Branch]) {
        self.goals.insert(format!("action {action}"));
        let place = state.map_or(action.to_owned(), |state| format!("{action} in {state}"));
        self.sightings.insert(Sighting { subject: Subject::Counter(place), value: self.n });
        self.sightings
            .insert(Sighting { subject: Subject::Input(action.to_owned()), value: self.vip.into() });
        for own in branches {
            let mut rivals_since = Vec::new();
            let mut previous = None;
            for (earlier, its_branches) in &self.ran {
                if its_branches.contains(own) {
                    // Two actions of an inner fork's branches are concurrent, and so not consecutive.
                    let is_concurrent =
                        its_branches.iter().any(|a| branches.iter().any(|b| a.is_rival_of(b)));
                    previous = if is_concurrent { None } else { Some(earlier) };
                    rivals_since.clear();
                }
                for rival in its_branches.iter().filter(|other| other.is_rival_of(own)) {
                    self.goals.insert(format!("order {earlier} before {action}"));
                    rivals_since.push(rival.number);
                }
            }
            let Some(previous) = previous else { continue };
            let Branch { fork, number, .. } = own;
            for rival in rivals_since {
                self.goals.insert(format!(
                    "branch {rival} of {fork} between {previous} and {action} of branch {number}"
                ));
            }
        }
        self.ran.push((action.to_owned(), branches.to_vec()));
    }
}

fn from(edge: &Edge) -> &str {
    &edge.from[0].text
}

impl Interpreter {
    pub fn new(text: &str) -> Self {
        let draft: Draft = text.parse().unwrap();
        let mut loops = Vec::new();
        for scope in draft.scopes().into_iter().filter(|_| draft.kind == Kind::Activity) {
            let mut order = Vec::new();
            visit(scope, "start", &|_| true, &mut order);
            find_loops(scope, &order, &mut loops);
        }
        Self { draft, loops }
    }

    fn declared(&self, name: &str) -> Option<(&Declared, &Attributes)> {
        let mut all = self.draft.scopes().into_iter().flat_map(|scope| &scope.declarations);
        all.find(|each| each.name.text == name).map(|each| (&each.what, &each.attributes))
    }

    fn scope(&self, calls: &[(String, String)]) -> &Draft {
        let name = calls.last().map_or(&self.draft.name.text, |call| &call.0);
        self.draft.scopes().into_iter().find(|scope| scope.name.text == *name).unwrap()
    }

    fn arrow(&self, token: &Token, edge: &Edge) -> String {
        let name = |node: &str| match (token.calls.last(), node) {
            (Some((scope, _)), "start" | "end") => format!("{scope}.{node}"),
            _ => node.to_owned(),
        };
        let label = edge.label.as_ref().map_or(String::new(), |label| format!("-[{label}]"));
        format!("{} {label}-> {}", name(from(edge)), name(&edge.to.text))
    }

    /// A run for each value of the input, up to its first choice.
    pub fn starts(&self) -> Vec<Run> {
        let inputs = if self.declared("vip").is_some() { vec![Some(false), Some(true)] } else { vec![None] };
        let starts = inputs.into_iter().map(|input| {
            let mut run = Run { input, vip: input == Some(true), ..Run::default() };
            run.goals.extend(input.map(|vip| format!("input vip = {vip}")));
            let node = if self.draft.kind == Kind::Lts { "s0" } else { "start" };
            self.arrive(&mut run, Token { calls: Vec::new(), node: node.to_owned(), branches: Vec::new() });
            run
        });
        starts.collect()
    }

    pub fn can_stop(&self, run: &Run) -> bool {
        let finals = Vec::from_iter(self.draft.edges.iter().filter(|edge| edge.to.text == "end").map(from));
        match self.draft.kind {
            Kind::Lts => finals.is_empty() || finals.contains(&&*run.tokens[0].node),
            Kind::Activity => run.tokens.is_empty(),
        }
    }

    fn exits(&self, token: &Token) -> Vec<&Edge> {
        let is_mark = |edge: &Edge| self.draft.kind == Kind::Lts && edge.label.is_none();
        self.scope(&token.calls)
            .edges
            .iter()
            .filter(|edge| from(edge) == token.node && !is_mark(edge))
            .collect()
    }

    fn holds(run: &Run, edge: &Edge) -> Option<bool> {
        let Guard::If(guard) = &edge.guard else { return None };
        Some(guard.to_string().strip_prefix("n < ").map_or(run.vip, |limit| run.n < limit.parse().unwrap()))
    }

    /// Every way to go on by one step or outcome.
    pub fn next(&self, run: &Run) -> Vec<Run> {
        let is = |token: &Token, keyword| {
            self.declared(&token.node).is_some_and(|(what, _)| what.keyword() == keyword)
        };
        let deciding = run.tokens.iter().any(|token| is(token, "decision"));
        let mut runs = Vec::new();
        for (index, token) in run
            .tokens
            .iter()
            .enumerate()
            .filter(|(_, token)| !is(token, "join") && deciding == is(token, "decision"))
        {
            let exits = self.exits(token);
            let is_open = |edge: &Edge| match edge.guard {
                Guard::Else(_) => exits.iter().all(|other| Self::holds(run, other) != Some(true)),
                _ => Self::holds(run, edge) != Some(false),
            };
            for edge in exits.iter().filter(|edge| is_open(edge)) {
                let mut next = run.clone();
                next.tokens.remove(index);
                let (word, action) = match (self.draft.kind, &edge.label) {
                    (Kind::Lts, label) => (self.arrow(token, edge), label.as_ref().map(|label| &label.text)),
                    (_, Some(outcome)) => (format!("{}.{outcome}", token.node), None),
                    (_, None) => (token.node.clone(), Some(&token.node)),
                };
                next.story.push(word);
                if let Some(action) = action {
                    let state = (self.draft.kind == Kind::Lts).then_some(token.node.as_str());
                    next.note_action(action, state, &token.branches);
                    next.goals.extend(
                        self.declared(action)
                            .unwrap()
                            .1
                            .covers
                            .iter()
                            .map(|name| format!("requirement {name}")),
                    );
                }
                // A shut guard is tried only by another outcome, or another transition of its action.
                for other in exits.iter().filter(|other| Self::holds(run, other) == Some(false)) {
                    if action.is_none() || other.label.as_ref().map(|label| &label.text) == action {
                        self.note_guard(&mut next, token, other, false);
                    }
                }
                self.take(&mut next, token, edge);
                self.leave_loops(&mut next);
                runs.push(next);
            }
        }
        runs
    }

    fn note_guard(&self, run: &mut Run, token: &Token, edge: &Edge, is_open: bool) {
        let Guard::If(guard) = &edge.guard else { return };
        let condition = guard.to_string();
        let value =
            condition.strip_prefix("n < ").map_or(0, |limit| (limit.parse::<i64>().unwrap() - run.n).abs());
        let subject = Subject::Guard { arrow: self.arrow(token, edge), condition, is_open };
        run.sightings.insert(Sighting { subject, value });
    }

    fn take(&self, run: &mut Run, token: &Token, edge: &Edge) {
        let arrow = self.arrow(token, edge);
        self.note_guard(run, token, edge, true);
        run.goals.insert(format!("transition {arrow}"));
        run.goals.extend(edge.attributes.covers.iter().map(|name| format!("requirement {name}")));
        for effect in &edge.effects {
            match effect.to_string().as_str() {
                "n += 1" => run.n += 1,
                "n = 0" => run.n = 0,
                _ => run.vip = !run.vip,
            }
        }
        let scope = &self.scope(&token.calls).name.text;
        for (index, (_, head, nodes)) in self.loops.iter().enumerate().filter(|(_, each)| each.0 == *scope) {
            if nodes.contains(&edge.to.text) {
                let repeats = run.repeats.entry((token.calls.clone(), index)).or_default();
                *repeats += u32::from(nodes.contains(&token.node) && *head == edge.to.text);
                let most = &mut run.most_repeats[usize::from(!self.writes(scope, nodes))];
                *most = (*most).max(*repeats);
            }
        }
        self.arrive(run, Token { node: edge.to.text.clone(), ..token.clone() });
    }

    fn writes(&self, scope: &str, nodes: &BTreeSet<String>) -> bool {
        let scope = self.scope(&[(scope.to_owned(), String::new())]);
        scope.edges.iter().filter(|edge| nodes.contains(from(edge)) && nodes.contains(&edge.to.text)).any(
            |edge| {
                let Some((Declared::Call(callee), _)) = self.declared(from(edge)) else {
                    return !edge.effects.is_empty();
                };
                let inner = self.scope(&[(callee.text.clone(), String::new())]);
                self.writes(
                    &callee.text,
                    &inner
                        .edges
                        .iter()
                        .flat_map(|edge| [from(edge).to_owned(), edge.to.text.clone()])
                        .collect(),
                )
            },
        )
    }

    /// A stay ends when no token is in the loop any more, or in a call from it.
    fn leave_loops(&self, run: &mut Run) {
        for ((calls, index), repeats) in run.repeats.clone() {
            let (_, head, nodes) = &self.loops[index];
            let is_inside = |token: &Token| {
                token.calls.starts_with(&calls)
                    && nodes.contains(token.calls.get(calls.len()).map_or(&token.node, |call| &call.1))
            };
            if !run.tokens.iter().any(is_inside) {
                run.repeats.remove(&(calls, index));
                let words = ["no repeat", "one repeat", "two repeats"].get(repeats as usize);
                run.goals.extend(words.map(|words| format!("loop at {head} left after {words}")));
            }
        }
    }

    fn arrive(&self, run: &mut Run, mut token: Token) {
        let exits = self.exits(&token);
        match (token.node.as_str(), self.declared(&token.node).map(|(what, _)| what)) {
            ("end", _) => {
                run.tokens.retain(|other| !other.calls.starts_with(&token.calls));
                self.leave_loops_of_call(run, &token);
                // Forks of the activity that has ended are over too.
                if let Some((_, call)) = token.calls.pop() {
                    token.branches.retain(|branch| branch.passing % 10 <= token.calls.len());
                    token.node = call;
                    self.take(run, &token, self.exits(&token)[0]);
                }
            }
            ("start", _) => self.take(run, &token, exits[0]),
            (_, Some(Declared::Call(callee))) => {
                token.calls.push((callee.text.clone(), token.node));
                self.arrive(run, Token { node: "start".to_owned(), ..token });
            }
            (_, Some(Declared::Fork)) => {
                let passing = (run.story.len() * 10 + token.branches.len()) * 10 + token.calls.len();
                let mut entries = exits;
                entries.sort_by_key(|edge| &edge.to.text);
                for (number, edge) in (1..).zip(entries) {
                    let mut token = token.clone();
                    token.branches.push(Branch { fork: token.node.clone(), passing, number });
                    self.take(run, &token, edge);
                }
            }
            (_, Some(Declared::Join)) => match run.tokens.iter().position(|other| other.node == token.node) {
                Some(other) => {
                    run.tokens.remove(other);
                    token.branches.pop();
                    self.take(run, &token, exits[0]);
                }
                None => run.tokens.push(token),
            },
            _ => run.tokens.push(token),
        }
    }

    /// Ends the stays inside a call, before the same call can begin again.
    fn leave_loops_of_call(&self, run: &mut Run, token: &Token) {
        let outer;
        (run.repeats, outer) = std::mem::take(&mut run.repeats)
            .into_iter()
            .partition(|((calls, _), _)| calls.starts_with(&token.calls));
        self.leave_loops(run);
        run.repeats = outer;
    }

    /// All that any run can see, however long it is.
    pub fn sightings(&self) -> Sightings {
        let mut open = self.starts();
        let mut seen = BTreeSet::new();
        let mut all = Sightings::new();
        while let Some(mut run) = open.pop() {
            all.append(&mut run.sightings);
            let places =
                BTreeSet::from_iter(run.tokens.iter().map(|token| (token.calls.clone(), token.node.clone())));
            if seen.insert((places, run.n, run.vip)) {
                open.extend(self.next(&run));
            }
        }
        all
    }

    /// The run that tells this story, if the model allows it.
    pub fn replay(&self, input: Option<bool>, story: impl Iterator<Item = String>) -> Option<Run> {
        let first = self.starts().into_iter().find(|run| run.input == input)?;
        story.into_iter().try_fold(first, |run, word| {
            self.next(&run).into_iter().find(|next| next.story.last() == Some(&word))
        })
    }
}

/// Depth-first search that takes outcomes in name order.
fn visit(scope: &Draft, node: &str, allowed: &dyn Fn(&str) -> bool, order: &mut Vec<String>) {
    let mut exits = Vec::from_iter(scope.edges.iter().filter(|edge| from(edge) == node));
    exits.sort_by_key(|edge| (edge.label.as_ref().map(|label| &label.text), &edge.to.text));
    for next in exits.into_iter().map(|edge| &edge.to.text) {
        if allowed(next) && !order.contains(next) {
            order.push(next.clone());
            visit(scope, next, allowed, order);
        }
    }
}

fn find_loops(scope: &Draft, nodes: &[String], loops: &mut Vec<(String, String, BTreeSet<String>)>) {
    let reaches = |from: &String, to: &String| {
        let mut reached = Vec::new();
        visit(scope, from, &|node| nodes.iter().any(|allowed| allowed == node), &mut reached);
        reached.contains(to)
    };
    for head in nodes {
        let members =
            Vec::from_iter(nodes.iter().filter(|node| reaches(head, node) && reaches(node, head)).cloned());
        if members.first() == Some(head) {
            loops.push((scope.name.text.clone(), head.clone(), members.iter().cloned().collect()));
            find_loops(scope, &members[1..], loops);
        }
    }
}

/// The goals that a run meets, in a model where `all` can be seen.
pub fn goals(run: &Run, all: &Sightings) -> BTreeSet<String> {
    let mut goals = run.goals.clone();
    for &Sighting { ref subject, value } in &run.sightings {
        let values =
            Vec::from_iter(all.iter().filter(|other| other.subject == *subject).map(|other| other.value));
        let (low, high) = (values[0], values[values.len() - 1]);
        match subject {
            Subject::Guard { arrow, condition, is_open } if value == low => {
                let side = if *is_open { "open" } else { "shut" };
                goals.insert(format!("guard of {arrow} {side} at the limit of {condition}"));
            }
            Subject::Guard { arrow, condition, is_open: true } if value >= high.min(low + 2) => {
                goals.insert(format!("guard of {arrow} open well inside the limit of {condition}"));
            }
            Subject::Counter(action) if low < high && (value == low || value == high) => {
                goals.insert(format!("action {action} with n = {value}"));
            }
            Subject::Input(action) if low < high => {
                goals.insert(format!("input vip = {} in {action}", value == 1));
            }
            _ => {}
        }
    }
    goals
}

/// Those of [`goals`] that `derive = transitions` has too.
pub fn basic_goals(run: &Run, all: &Sightings) -> BTreeSet<String> {
    let mut goals = goals(run, all);
    goals.retain(|goal| ![" well inside ", " with n = ", " in "].iter().any(|words| goal.contains(words)));
    goals
}
