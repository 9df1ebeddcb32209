//! Small random models with arguments, arrays and inputs. The benchmarks use them too.

use fastrand::Rng;

const DECLARATIONS: &str = "type Who = { ann, ben };
var held: [0..=3; Who] = 0; var flags: [bool; 2] = false; var n: 0..=11 = 0;
var tier: { low, high }; var size: { 1, 2, 5 };";

/// The arguments of an action, with tests and effects that may stand in its rules. `@` is a small number.
const ACTIONS: [(&str, &[&str], &[&str]); 4] = [
    (
        "",
        &[
            "n < @ + 4",
            "n == @",
            "flags.any()",
            "!flags.all()",
            "held.sum() > @",
            "tier == high",
            "n >= size",
        ],
        &[
            "n = (n + 1).min(11)",
            "n = 0",
            "flags = false",
            "held[ann] = 0",
            "n = if flags[0] { @ } else { n / 2 }",
        ],
    ),
    (
        "(who: Who, k: 1..=9)",
        &["held[who] + k <= 3", "k > @", "k <= n", "who != ann", "held[who] != @", "n + k == 8"],
        &["held[who] = (held[who] + k).min(3)", "n = (n - k).max(0)", "n = k"],
    ),
    (
        "(i: 0..=1, note: { 0, 7 })",
        &["flags[i]", "!flags[1 - i]", "flags.count() < 2", "(if flags[i] { n } else { 0 }) <= @"],
        &["flags[i] = !flags[i]", "flags[i] = true", "n = (n + 3 * i).min(11)"],
    ),
    (
        "(from: Who, to: Who)",
        &["from != to", "held[from] > 0", "held[to] < held[from]"],
        &["held[from] = (held[from] - 1).max(0), held[to] = (held[to] + 1).min(3)"],
    ),
];

/// Effects that can leave a range or an array's bounds.
const RISKY: [&str; 4] = ["n += size", "flags[n / 3] = true", "held[ben] += 1", "n = 9 / (4 - n).max(0)"];

fn pick(rng: &mut Rng, texts: &[&str]) -> String {
    texts[rng.usize(..texts.len())].replace('@', &rng.u8(..4).to_string())
}

fn guard(rng: &mut Rng, action: usize) -> String {
    let own = pick(rng, ACTIONS[action].1);
    let kind = [0, action][rng.usize(..2)];
    let other = pick(rng, ACTIONS[kind].1);
    match rng.u8(..4) {
        _ if own == other => own,
        0 => format!("{own} && {other}"),
        1 => format!("{own} || {other}"),
        _ => own,
    }
}

fn effect(rng: &mut Rng, action: usize, may_err: bool) -> String {
    if may_err && rng.u8(..6) == 0 { pick(rng, &RISKY) } else { pick(rng, ACTIONS[action].2) }
}

fn declarations(rng: &mut Rng) -> Vec<String> {
    let mut lines = vec![DECLARATIONS.to_owned()];
    if rng.bool() {
        lines.push(format!(
            "assume {};",
            pick(rng, &["tier == high || size < 5", "size != 2 && (size == 1 || tier == low)"])
        ));
    }
    lines
}

/// With `may_err`, it can have any error of data.
pub fn lts(seed: u64, may_err: bool) -> String {
    let mut rng = Rng::with_seed(seed);
    let (states, has_outputs) = (rng.usize(1..=2), rng.bool());
    let mut lines = declarations(&mut rng);
    lines.push(["state s0; start -> s0;", "state s0, s1; start -> s0;"][states - 1].to_owned());
    if may_err && rng.bool() {
        lines.push(format!("always {};", pick(&mut rng, &["held.sum() < @ + 3", "!flags.all() || n < 9"])));
    }
    for number in 0..3 {
        let action = rng.usize(..ACTIONS.len());
        lines.push(format!("action a{number}{};", ACTIONS[action].0));
        let (from, to) =
            if number == 0 { (0, states - 1) } else { (rng.usize(..states), rng.usize(..states)) };
        let output = |text| if has_outputs { format!("#[output(\"{text}\")] ") } else { String::new() };
        let guard = if rng.u8(..5) == 0 { String::new() } else { format!(" if {}", guard(&mut rng, action)) };
        let effect = effect(&mut rng, action, may_err);
        lines.push(format!("{}s{from} -[a{number}{guard} => {effect}]-> s{to};", output("ok")));
        if !guard.is_empty() && rng.u8(..4) > 0 {
            lines.push(format!("{}s{from} -[a{number} else]-> s{from};", output("no")));
        }
    }
    format!("lts random {{\n{}\n}}", lines.join("\n"))
}

/// Each action is followed by a decision on its arguments, and the whole may be repeated.
pub fn activity(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut lines = declarations(&mut rng);
    lines.push("start -> a0; action last; last -> end;".to_owned());
    for number in 0..3 {
        let action = rng.usize(..ACTIONS.len());
        let next = if number == 2 { "last".to_owned() } else { format!("a{}", number + 1) };
        let (guard, effect) = (guard(&mut rng, action), effect(&mut rng, action, false));
        lines.push(format!(
            "action a{number}{}; decision d{number}; a{number} -> d{number};",
            ACTIONS[action].0
        ));
        lines.push(format!(
            "d{number} -[yes if {guard} => {effect}]-> {next}; d{number} -[no else]-> {next};"
        ));
    }
    if rng.u8(..3) == 0 {
        let position = lines.len() - 1;
        lines[position] = lines[position].replace("-> last", "-> more");
        lines.push("decision more; more -[again]-> a0; more -[done]-> last;".to_owned());
    }
    format!("activity random {{\n{}\n}}", lines.join("\n"))
}
