//! Impls that could pass without testing what they claim.

use crate::scratch::Scratch;

const QUEUE: &str = r#"ritedap::model! { lts queue { action push, pop; state empty, full; start -> empty;
    #[output("ok")] empty -[push]-> full; #[output("ok")] full -[pop]-> empty; } }
#[derive(Default)]
struct Queue;
#[ritedap::tests(queue)]
impl Queue {
    fn push(&self) -> &str { "ok" }
    fn pop(&self) -> Result<&str, u8> { Ok("ok") }
}
"#;

#[test]
fn a_wrong_output_panics_at_the_action_that_returned_it() {
    let user = Scratch::new(&[("tests/queue.rs", &QUEUE.replace(r#"Ok("ok")"#, r#"Ok("refused")"#))]);
    user.cargo("test --test queue r01").expect(101, &["`pop` failed at tests/queue.rs:8:8", "wrong output"]);
    user.edit("tests/queue.rs", r#"Ok("refused")"#, "Err(3)");
    user.cargo("test --test queue r01")
        .expect(101, &["`pop` failed at tests/queue.rs:8:8", "returned Err(3)"]);
}

// trybuild does not compile tests, and so cannot show this error.
#[test]
fn a_test_attribute_must_make_a_test() {
    let with = |options: &str| QUEUE.replace("tests(queue)", &format!("tests(queue, {options})"));
    let user = Scratch::new(&[
        ("tests/inline.rs", &format!("#![allow(dead_code)]\n{}", with("test = inline"))),
        ("tests/renamed.rs", &format!("use core::prelude::v1::test as check;\n{}", with("test = check"))),
        ("tests/off.rs", &with("test = test, attrs = [cfg(any())]")),
    ]);
    user.cargo("test --test inline").expect(101, &["`test = ..` makes no test", "move it to `attrs = [..]`"]);
    user.cargo("test --test renamed --test off").expect(0, &["::walk ... ok"]);
}

#[test]
fn a_skeleton_takes_every_choice() {
    let models = [
        "activity m { action a; decision d; var vip: bool; var tier: { low, high }; var n: -1..=1;
            start -> d; d -[x]-> a; d -[y]-> a -> end; }",
        r#"lts m { action put; state s; var n: 0..=2 = 0; start -> s;
            #[output("ok")] s -[put if n < 2 => n += 1]-> s; #[output("ok")] s -[put if n < 1 => n += 2]-> s; }"#,
        // `a` runs at two places, and from one of them `d` lies past the choice of the system.
        "activity m { action a; call again: a; #[observed] decision o; decision d; start -> a -> d;
            d -[x | y]-> again -> o; o -[back]-> d; o -[done]-> end; }",
        r#"lts m { #[observed] action get; state s, t; start -> s;
            #[output("hit")] s -[get]-> s; #[output("miss")] s -[get]-> s; #[output("gone")] s -[get]-> t; }"#,
    ];
    let user = Scratch::new(&[]);
    for (index, model) in models.iter().enumerate() {
        let file = format!("tests/m{index}.rs");
        user.write(&file, &format!("ritedap::model! {{ {model} }}\n"));
        let skeleton = user.ritedap(&format!("skeleton {file}")).stdout();
        user.write(&file, &(user.read(&file) + &skeleton));
    }
    user.cargo("test --no-run").expect(0, &[]);
}

const RACE: &str = "ritedap::model! { activity race {
    action look, left, right; decision more; fork split; join both; var v: 0..=2 = 0;
    start -> split; split -[=> v = 1]-> left -> both; split -[=> v = 2]-> right -> both -> look -> more;
    more -[again]-> split; more -[done]-> end;
} }
#[derive(Default)]
struct Race(Vec<u8>);
#[ritedap::tests(race)]
impl Race {
    fn left(&self) {}
    fn right(&self) {}
    fn look(&mut self, v: u8) { self.0.push(v); assert!(!self.0.ends_with(&[1, 2, 1])); }
}
";

#[test]
fn the_walk_and_shrinking_keep_the_order_of_first_effects() {
    let user = Scratch::new(&[("tests/race.rs", RACE)]);
    let ran = user.cargo("test --test race walk").expect(101, &[]);
    let pin = ran.out.lines().find(|line| line.trim().starts_with("scenario failure_")).unwrap();
    let firsts = Vec::from_iter(pin.split([':', ',']).filter_map(|word| word.strip_prefix(" split -> ")));
    assert_eq!(firsts, ["right", "left", "right"], "{pin}");
    user.edit("tests/race.rs", "start -> ", &format!("{pin}\nstart -> "));
    user.cargo("test --test race pin_failure").expect(101, &["failed at step 9 of 9: look"]);
}
