//! Types, arguments, arrays and properties, from text to program and back to text.

use ritedap_core::Model;
use ritedap_core::draft::{Domain, Draft, Expr, Waypoint, enums};
use ritedap_core::machine::Program;

const BANK: &str = "lts bank {
    const MOST = 100_000;
    const LEAST = -1;
    type Who = { cy, ann, ben };
    type Slot = 0..2;
    action deposit(who: Who, amount: 1..=50_000), pay(from: Who, to: Who, amount: 1..=50_000), reset;
    action label(colour: { red, green }, size: { 4096, 0, LEAST }, seed: i64, amount: u8), claim(k: Slot, who: Who);
    var balance: [0..=MOST; Who] = 0;
    var owner: [Who; Slot] = ann;
    var flags: [bool; 2];
    var ends: { MOST, LEAST } = MOST;
    state open;
    always balance.sum() <= 3 * MOST;
    /// Never both.
    assume !flags.all();
    always (flags.count() < 2) || !flags.any();
    start -> open;
    open -[deposit if balance[who] + amount <= MOST => balance[who] += amount]-> open;
    open -[pay if balance[from] >= amount && ann != to => balance[from] -= amount, balance[to] += amount]-> open;
    open -[claim if ann == owner[k] => owner[k] = if k == 0 { ben } else if flags[1] { who } else { cy }]-> open;
    _ -[label | reset if if flags[0] { 1 } else { 5 } > 3 => balance = 0]-> _;
    scenario x(flags = false, flags[1] = true): deposit(ann, MOST / 2), open.pay(ann, _, 1_0) -> open,
        label(red, LEAST, -9223372036854775808, 0)[if if flags[0] { 1 } else { 5 } > 3 => balance = 0];
}";

fn program(text: &str) -> Program {
    text.parse::<Model>().unwrap().program().unwrap()
}

/// Each argument that has a cell, as `action.argument`.
fn read_arguments(program: &Program) -> Vec<String> {
    let mut read = Vec::new();
    for action in &program.actions {
        for argument in action.arguments.iter().filter(|argument| argument.cell.is_some()) {
            read.push(format!("{}.{}", action.name, argument.name));
        }
    }
    read
}

#[test]
fn a_printed_model_parses_to_the_same_text_and_program() {
    let printed = BANK.parse::<Draft>().unwrap().to_string();
    assert_eq!(printed.parse::<Draft>().unwrap().to_string(), printed);
    assert_eq!(program(&printed), program(BANK));
    assert!(printed.contains(
        "scenario x(flags = false, flags[1] = true): deposit(ann, MOST / 2), open.pay(ann, _, 10)"
    ));
}

#[test]
fn expressions_print_as_they_are_written() {
    for text in [
        "if a { 1 } else if b { 2 } else { 3 } + 1",
        "if if a { b } else { c } { -d[i + 1] } else { e.sum().min(3) }",
        "!a.any() && b[c[0]] == -9223372036854775808",
    ] {
        assert_eq!(text.parse::<Expr>().unwrap().to_string(), text);
    }
}

#[test]
fn elements_are_variables_and_types_are_enums() {
    let bank = program(BANK);
    let names = Vec::from_iter(bank.variables.iter().map(|variable| variable.name.as_str()));
    assert_eq!(
        names.join(" "),
        "balance[cy] balance[ann] balance[ben] ends flags[0] flags[1] owner[0] owner[1]"
    );
    assert_eq!(bank.variables[3].domain.listed, [-1, 100_000]);
    assert_eq!(bank.actions[2].arguments[1].domain.listed, [-1, 0, 4096]);
    let enums = Vec::from_iter(enums(&BANK.parse().unwrap()).into_iter().map(|each| each.name.text));
    assert_eq!(enums, ["Who", "label_colour", "state"]);
}

#[test]
fn the_program_computes_what_the_text_says() {
    let bank = program(BANK);
    let values_after = |steps: &str| {
        let trace = bank.parse_trace(&format!("(flags[0] = false, flags[1] = true): {steps}"))?;
        bank.replay(trace).map(|replay| replay.states().last().unwrap().values().to_vec())
    };
    let values = values_after("deposit(ann, 7), pay(ann, ben, 5), claim(0, cy), claim(1, cy)").unwrap();
    assert_eq!(values, [0, 2, 5, 100_000, 0, 1, 2, 0]);
    assert_eq!(values_after("deposit(ann, 7), reset").unwrap()[..3], [0, 0, 0]);
    assert!(values_after("deposit(ann, 7), pay(ann, ben, 8)").is_err());
}

#[test]
fn only_an_argument_that_is_read_after_its_own_action_has_a_cell() {
    let bank = program(BANK);
    assert_eq!(bank.argument_cells, 5);
    let expected = "claim.k claim.who deposit.who deposit.amount pay.from pay.to pay.amount";
    assert_eq!(read_arguments(&bank).join(" "), expected);

    let nested = program(
        "activity m {
            action a(n: u8), b(n: u8, unread: bool), c(n: u8);
            decision which, size;
            call inner: sub;
            activity sub { start -> which; which -[one | two]-> a -> end; which -[three]-> b -> end; }
            start -> inner -> size;
            size -[big if n > 3]-> c -> end;
            size -[small else]-> end;
        }",
    );
    assert_eq!(read_arguments(&nested), ["a.n", "b.n"]);
}

#[test]
fn the_new_keywords_stay_free_as_names() {
    let text = "lts m {
        action type, if, go;
        state always, assume;
        var n: 0..=1 = 0;
        always -n <= 0;
        start -> always;
        always -[type | if]-> assume;
        assume | always -[if if n == 0]-> assume;
        assume -[go]-> always;
        assume -> end;
    }";
    assert_eq!(program(text).transitions.len(), 5);
    assert_eq!(program(&text.parse::<Draft>().unwrap().to_string()), program(text));
}

#[test]
fn a_guard_without_a_label_can_open_with_an_if() {
    let text = "activity m { action a(n: u8); start -> a -[if if n > 1 { n } else { 9 } > 3]-> end; }";
    assert_eq!(program(text).transitions[0].label, None);
}

#[test]
fn the_builder_has_arguments_and_properties() {
    let mut draft = Draft::activity("m");
    draft.action_with("a", [("on", Domain::Bool)]);
    draft.always("true".parse().unwrap());
    draft.flow(["start", "a", "end"]);
    assert_eq!(program(&draft.to_string()), draft.check().unwrap().program().unwrap());
    assert_eq!(Waypoint::from("s.pay(ann,_, -1_000)").to_string(), "s.pay(ann, _, -1000)");
}

#[test]
fn huge_and_deep_data_is_refused() {
    let error = |statements: String| {
        let text = format!("lts m {{ action a; state s; start -> s -[a]-> s; {statements} }}");
        text.parse::<Model>().unwrap_err().to_string()
    };
    let many = |count: usize, each: fn(usize) -> String| (0..count).map(each).collect::<String>();
    assert!(
        error("type All = 0..=9223372036854775807; var v: [bool; All];".into())
            .contains("9223372036854775808 elements")
    );
    assert!(error(many(11, |n| format!("var v{n}: [bool; 1000];"))).contains("10000 variables"));
    assert!(
        error(format!("var v: [{{ {} }}; 1000];", many(1000, |n| format!("v{n},")))).contains("250000 named")
    );
    assert!(error(many(5000, |n| format!("type T{n} = T{};", n + 1))).contains("nested deeper"));
    assert!(
        error(format!("always {} {{ true }};", many(5000, |_| "if true { true } else ".into())))
            .contains("nested deeper")
    );
    let labels = format!("{} s -[{} a]-> s;", many(2000, |_| "s |".into()), many(2000, |_| "a |".into()));
    assert!(error(labels).contains("past the limit"));
}
