//! The models that the benchmarks run on, as text. Each comes from a seed or a size alone.

use fastrand::Rng;

/// An action with its risk and cost drawn as docs/performance.md describes.
fn action(rng: &mut Rng, name: &str, equal_costs: bool) -> String {
    let p = ["0.01", "0.02", "0.05", "0.1", "0.2", "0.3"][rng.usize(..6)];
    let damage = [0, 10, 20, 50, 100, 300, 1000, 5000][rng.usize(..8)];
    let cost = [1, 1, 1, 2, 3, 5, 10, 30][rng.usize(..8)];
    format!(
        "#[risk(p = {p}, damage = {damage})] #[cost({}s)] action {name};\n",
        if equal_costs { 1 } else { cost }
    )
}

struct Workflow {
    rng: Rng,
    text: String,
    actions: usize,
    decisions: usize,
    equal_costs: bool,
}

impl Workflow {
    /// A sequence of constructs with `actions` actions in all, which goes on to `next`. Returns its first node.
    fn sequence(&mut self, mut actions: usize, mut next: String, depth: usize) -> String {
        while actions > 0 {
            let size = self.rng.usize(1..=actions.min(if depth == 0 { 6 } else { 3 }));
            let (first, used) = self.construct(size, &next, depth);
            (next, actions) = (first, actions - used);
        }
        next
    }

    fn step(&mut self, next: &str) -> String {
        self.actions += 1;
        let name = format!("a{}", self.actions);
        self.text += &(action(&mut self.rng, &name, self.equal_costs) + &format!("{name} -> {next};\n"));
        name
    }

    /// An action and then more constructs.
    fn body(&mut self, size: usize, next: &str, depth: usize) -> String {
        let rest = self.sequence(size - 1, next.to_owned(), depth + 1);
        self.step(&rest)
    }

    fn construct(&mut self, size: usize, next: &str, depth: usize) -> (String, usize) {
        let roll = if depth > 2 { 0 } else { self.rng.u8(..100) };
        if roll < 35 {
            return (self.step(next), 1);
        }
        self.decisions += 1;
        let decision = format!("d{}", self.decisions);
        let (targets, used) = match roll {
            // A choice, an optional step, a loop, a retry, an early exit.
            ..55 if size > 1 => {
                (vec![self.body(size / 2, next, depth), self.body(size - size / 2, next, depth)], size)
            }
            ..70 => (vec![self.body(size, next, depth), next.to_owned()], size),
            70..90 => (vec![self.body(size, &decision, depth), next.to_owned()], size),
            _ => (vec![self.step("end"), next.to_owned()], 1),
        };
        self.text += &format!(
            "decision {decision}; {decision} -[yes]-> {}; {decision} -[no]-> {};\n",
            targets[0], targets[1]
        );
        (if (80..90).contains(&roll) { targets[0].clone() } else { decision }, used)
    }
}

/// Choices, optional steps, loops, retries and early exits, nested up to three deep.
pub fn workflow(seed: u64, actions: usize, equal_costs: bool) -> String {
    let mut workflow =
        Workflow { rng: Rng::with_seed(seed), text: String::new(), actions: 0, decisions: 0, equal_costs };
    let rest = workflow.sequence(actions - 1, "end".to_owned(), 0);
    let first = workflow.step(&rest);
    activity(&format!("start -> {first};\n{}", workflow.text))
}

pub fn activity(body: &str) -> String {
    format!("activity bench {{\n{body}\n}}")
}

pub fn lts(body: &str) -> String {
    format!("lts bench {{\n{body}\n}}")
}

pub fn each(count: usize, mut text: impl FnMut(usize, &mut Rng) -> String) -> String {
    let mut rng = Rng::with_seed(count as u64);
    (0..count).map(|index| text(index, &mut rng)).collect()
}

/// Two-way decisions in a row, which give 2^n paths.
pub fn chain(decisions: usize) -> String {
    let links = each(decisions, |i, rng| {
        let next = if i + 1 == decisions { "end".to_owned() } else { format!("d{}", i + 1) };
        let actions = action(rng, &format!("x{i}"), false) + &action(rng, &format!("y{i}"), false);
        format!("{actions} decision d{i}; d{i} -[x]-> x{i} -> {next}; d{i} -[y]-> y{i} -> {next};\n")
    });
    activity(&format!("start -> d0;\n{links}"))
}

/// A workflow that can start over from each of its ends.
pub fn one_loop(actions: usize) -> String {
    let inner = workflow(77, actions, false).replace("-> end;", "-> over;").replacen("start ->", "top ->", 1);
    inner.replacen(
        '{',
        "{ action top; decision over; start -> top; over -[again]-> top; over -[done]-> end;",
        1,
    )
}

pub fn menu(items: usize) -> String {
    let items = each(items, |i, rng| {
        action(rng, &format!("item{i}"), false) + &format!("menu -[pick{i}]-> item{i} -> menu;\n")
    });
    activity(&format!("decision menu; start -> menu; menu -[quit]-> end;\n{items}"))
}

pub fn nested_loops(depth: usize) -> String {
    let loops = each(depth, |i, rng| {
        let inner = if i + 1 == depth { format!("out{i}") } else { format!("in{}", i + 1) };
        let outer = i.checked_sub(1).map_or("end".to_owned(), |outer| format!("out{outer}"));
        let actions = action(rng, &format!("in{i}"), false) + &action(rng, &format!("out{i}"), false);
        format!(
            "{actions} decision d{i}; in{i} -> {inner}; out{i} -> d{i} -[again]-> in{i}; d{i} -[done]-> {outer};\n"
        )
    });
    activity(&format!("start -> in0;\n{loops}"))
}

/// The model with the same `risk` attribute, or none, on every action.
pub fn with_risk(model: &str, risk: &str) -> String {
    let lines = model.lines().map(|line| {
        line.split_once("#[cost").map_or(line.to_owned(), |(_, rest)| format!("{risk} #[cost{rest}"))
    });
    Vec::from_iter(lines).join("\n")
}

pub fn fork(branches: usize, actions: usize) -> String {
    let branches = each(branches, |branch, rng| {
        let names = Vec::from_iter((0..actions).map(|i| format!("b{branch}_{i}")));
        String::from_iter(names.iter().map(|name| action(rng, name, false)))
            + &format!("split -> {} -> merge;\n", names.join(" -> "))
    });
    activity(&format!("fork split; join merge; start -> split; merge -> end;\n{branches}"))
}

/// An LTS of three counters that go up and down, with `values`³ explored states.
pub fn counters(values: usize) -> String {
    let counters = each(3, |i, rng| {
        let (actions, top) =
            (action(rng, &format!("up{i}"), false) + &action(rng, &format!("down{i}"), false), values - 1);
        format!(
            "{actions} var n{i}: 0..={top} = 0; on -[up{i} if n{i} < {top} => n{i} += 1]-> on -[down{i} if n{i} > 0 => n{i} -= 1]-> on;\n"
        )
    });
    lts(&format!("state on; start -> on;\n{counters}"))
}

/// An activity that loops over a choice of three counters, with about 7 · `values`³ explored states.
pub fn counting_menu(values: usize) -> String {
    let counters = each(3, |i, rng| {
        let top = values - 1;
        action(rng, &format!("up{i}"), false)
            + &format!(
                "var n{i}: 0..={top} = 0; menu -[pick{i} if n{i} < {top}]-> up{i} -[=> n{i} += 1]-> menu;\n"
            )
    });
    activity(&format!("decision menu; start -> menu; menu -[quit]-> end;\n{counters}"))
}

/// A random LTS with five transitions out of each state, by 50 actions.
pub fn random_lts(transitions: usize) -> String {
    let (states, mut rng) = (transitions / 5, Rng::with_seed(5));
    let actions = String::from_iter((0..50).map(|i| action(&mut rng, &format!("a{i}"), false)));
    let states = each(states, |from, rng| {
        // The first two make a binary tree, so that every state is reached.
        let mut target = |way: usize| {
            Some(2 * from + way + 1)
                .filter(|&child| way < 2 && child < states)
                .unwrap_or_else(|| rng.usize(..states))
        };
        format!("state s{from};")
            + &String::from_iter(
                (0..5).map(|way| format!(" s{from} -[a{}]-> s{};", (from * 5 + way) % 50, target(way))),
            )
            + "\n"
    });
    lts(&format!("start -> s0;\n{actions}{states}"))
}

/// A random Mealy machine with five actions in each state, and five outputs.
pub fn mealy(seed: u64, states: usize) -> String {
    const ACTIONS: usize = 5;
    let mut rng = Rng::with_seed(seed);
    let mut text = String::from_iter((0..ACTIONS).map(|i| action(&mut rng, &format!("a{i}"), true)));
    let mut targets = Vec::from_iter((0..states).map(|_| [None; ACTIONS]));
    // Each state is entered from an earlier one, so that all are reached.
    for state in 1..states {
        loop {
            let target = &mut targets[rng.usize(..state)][rng.usize(..ACTIONS)];
            if target.is_none() {
                *target = Some(state);
                break;
            }
        }
    }
    for (from, row) in targets.iter().enumerate() {
        text += &format!("state s{from};\n");
        for (action, target) in row.iter().enumerate() {
            let to = target.unwrap_or_else(|| rng.usize(..states));
            text += &format!("#[output(\"o{}\")] s{from} -[a{action}]-> s{to};\n", rng.usize(..5));
        }
    }
    lts(&format!("start -> s0;\n{text}"))
}
