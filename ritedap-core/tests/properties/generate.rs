//! Random models, as text with one statement a line.

use fastrand::Rng;

struct Writer {
    rng: Rng,
    names: usize,
    /// Whether to use variables, forks and calls. If not, edges also jump about.
    rich: bool,
    nested: Vec<String>,
}

fn attributes(rng: &mut Rng) -> String {
    let risk = ["0", "0", "0.1", "0.2", "0.3", "5", "12", "40"][rng.usize(..8)];
    let covers = if rng.u8(..6) == 0 { format!(r#"#[covers("R{}")] "#, rng.u8(..3)) } else { String::new() };
    format!("{covers}#[risk({risk})] #[cost({}s)]", [1, 1, 2, 7][rng.usize(..4)])
}

impl Writer {
    fn declare(&mut self, keyword: &str, lines: &mut Vec<String>) -> String {
        self.names += 1;
        // A random letter first, so that the order of names is not that of the flow.
        let name = format!("{}{}", self.rng.char('a'..='e'), self.names);
        let attributes = if keyword == "action" { attributes(&mut self.rng) } else { String::new() };
        lines.push(format!("{attributes} {keyword} {name};"));
        name
    }

    /// An action and then `block`.
    fn body(&mut self, next: &str, depth: u32, lines: &mut Vec<String>) -> String {
        let (action, rest) = (self.declare("action", lines), self.block(next, depth, lines));
        let effect = if self.rich && self.rng.u8(..8) == 0 { "-[=> vip = !vip]->" } else { "->" };
        lines.push(format!("{action} {effect} {rest};"));
        action
    }

    /// Some flow that ends in `next`. Returns its first node.
    fn block(&mut self, next: &str, depth: u32, lines: &mut Vec<String>) -> String {
        let Some(inner) = depth.checked_sub(1) else { return next.to_owned() };
        let shape = self.rng.u8(..if self.rich { 10 } else { 6 });
        if shape == 0 {
            return self.body(next, inner, lines);
        }
        let next = &self.block(next, inner.min(1), lines);
        if shape == 8 {
            let (fork, join) = (self.declare("fork", lines), self.declare("join", lines));
            for depth in [inner.min(1), 0] {
                let branch = self.body(&join, depth, lines);
                lines.push(format!("{fork} -> {branch};"));
            }
            lines.push(format!("{join} -> {next};"));
            return fork;
        }
        if shape == 9 {
            let mut body = Vec::new();
            let first = self.body("end", inner, &mut body);
            let name = format!("sub{}", self.nested.len());
            self.nested.push(format!("activity {name} {{ {} start -> {first}; }}", body.join(" ")));
            lines.extend([format!("call one_{name}: {name};"), format!("call two_{name}: {name};")]);
            lines.push(format!("one_{name} -> two_{name} -> {next};"));
            return format!("one_{name}");
        }
        let decision = self.declare("decision", lines);
        let (target, guard) = match shape {
            1 | 2 => (next.as_str(), ""),
            3 => ("end", ""),
            4 | 5 => (&*decision, ""),
            6 => (&*decision, [" if n < 1 => n += 1", " if n < 3 => n += 1"][self.rng.usize(..2)]),
            _ => (next.as_str(), " if vip"),
        };
        let yes = self.body(target, inner, lines);
        let no = if shape == 1 { self.body(next, inner, lines) } else { next.clone() };
        let otherwise = if !guard.is_empty() && self.rng.bool() { " else" } else { "" };
        lines.extend([
            format!("{decision} -[yes{guard}]-> {yes};"),
            format!("{decision} -[no{otherwise}]-> {no};"),
        ]);
        if shape == 5 { yes } else { decision }
    }
}

pub fn activity(seed: u64) -> String {
    let mut writer =
        Writer { rng: Rng::with_seed(seed), names: 0, rich: seed.is_multiple_of(2), nested: Vec::new() };
    let mut lines = Vec::new();
    let first = writer.body("end", 2 + (seed.is_multiple_of(3)) as u32, &mut lines);
    lines.push(format!("start -> {first};"));
    if writer.rich {
        lines.extend(["var n: 0..=3 = 0;", "var vip: bool;"].map(str::to_owned));
    } else {
        // A jump from a decision to any action makes loops with two ways in.
        let mut any = |keyword: &str| {
            let names =
                Vec::from_iter(lines.iter().filter_map(|line| line.split_once(keyword)?.1.strip_suffix(';')));
            writer.rng.choice(names).map(str::to_owned)
        };
        let jump = any(" decision ").zip(any(" action "));
        lines.extend(jump.map(|(from, to)| format!("{from} -[jump]-> {to};")));
    }
    lines.append(&mut writer.nested);
    format!("activity random {{\n{}\n}}", lines.join("\n"))
}

/// Odd seeds have variables, and every third one a final state.
pub fn lts(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let states = rng.usize(2..=5);
    let mut lines = Vec::from_iter((0..states).map(|state| format!("state s{state};")));
    let (mut seen, mut actions) = (Vec::new(), Vec::new());
    for edge in 1..states + rng.usize(1..=5) {
        let (from, to) = if edge < states {
            (rng.usize(..edge), edge)
        } else {
            (rng.usize(..states), rng.usize(..states))
        };
        let action = rng.usize(..4);
        if seen.contains(&(from, action, to)) {
            continue;
        }
        seen.push((from, action, to));
        let rules = ["", "", "", " if n < 2 => n += 1", " => n = 0", " if vip", " => vip = !vip"];
        let rule = if seed % 2 == 1 { rules[rng.usize(..rules.len())] } else { "" };
        let own = if rng.u8(..4) == 0 { attributes(&mut rng) } else { String::new() };
        lines.push(format!("{own} s{from} -[a{action}{rule}]-> s{to};"));
        actions.push(action);
    }
    lines.extend(
        (0..4)
            .filter(|action| actions.contains(action))
            .map(|action| format!("{} action a{action};", attributes(&mut rng))),
    );
    lines.push("start -> s0;".to_owned());
    lines.extend((seed.is_multiple_of(3)).then(|| format!("s{} -> end;", states - 1)));
    lines.extend((seed % 2 == 1).then(|| "var n: 0..=3 = 0; var vip: bool;".to_owned()));
    format!("#[cost({}s)] lts random {{\n{}\n}}", [0, 0, 3][rng.usize(..3)], lines.join("\n"))
}

/// Parts with no way back between them, and a counter, so that each goal can be met in many places.
pub fn large_lts(seed: u64) -> String {
    let (mut rng, states) = (Rng::with_seed(seed), 12 * (1 + seed as usize % 4));
    let mut lines =
        Vec::from_iter((0..3).map(|action| format!("{} action a{action};", attributes(&mut rng))));
    for from in 0..states {
        let (part, next) = (from / 4 * 4, (from + 1).min(states - 1));
        let [near, far] = [part + 4, states].map(|end| rng.usize(part..end));
        lines.push(format!(
            "state s{from}; s{from} -[a0]-> s{next}; s{from} -[a1 => n = (n + 1) % 32]-> s{near}; s{from} -[a2 if n < 9]-> s{far};"
        ));
    }
    format!("lts large {{ var n: 0..=31 = 0; start -> s0;\n{}\n}}", lines.join("\n"))
}

pub fn either(seed: u64) -> String {
    if seed.is_multiple_of(2) { activity(seed / 2) } else { lts(seed / 2) }
}
