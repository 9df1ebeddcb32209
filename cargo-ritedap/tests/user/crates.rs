//! The macros in crates of many kinds, and the source that `skeleton` prints.

use crate::scratch::Scratch;

const STRICT: &str = "//! A user's crate.\n#![deny(warnings, missing_docs, unreachable_pub, clippy::pedantic)]\n#![forbid(unsafe_code)]\n";

/// Keywords, statement words, other scripts and text that would be code.
const AWKWARD: &str = r#"
ritedap::model! {
    /// Ends no comment */ and opens no "string" {}.
    pub activity r#match {
        #[risk(3)] #[covers("\"{0}\" */ \\")]
        action r#type, self, action, 注文;
        decision loop, state;
        const LIMIT = 2;
        var fn: 0..=LIMIT = 0;
        var option: { some, none, true };
        start -> type -> loop;
        loop -[if if fn < LIMIT => fn += 1]-> self -> type;
        loop -[else else]-> action -> state;
        state -[true if option == true]-> 注文 -> end;
        state -[Self]-> end;
    }
}

ritedap::model! {
    pub lts vec {
        action push;
        state empty, some;
        start -> empty;
        #[output("line\n\"{}\"")] empty -[push]-> some;
        empty -[push]-> empty;
    }
}
"#;

#[test]
fn what_skeleton_prints_compiles_as_it_is() {
    let user = Scratch::new(&[("tests/steps.rs", &format!("{STRICT}{}", AWKWARD.replace("pub ", "")))]);
    let mut plain = STRICT.to_owned();
    for model in ["match", "vec", "vec"] {
        plain += &format!(
            "mod m{} {{{}}}\n",
            plain.len(),
            user.ritedap(&format!("skeleton tests/steps.rs --model {model} --tests")).stdout()
        );
        let skeleton = user.ritedap(&format!("skeleton tests/steps.rs --model {model} --budget 2")).stdout();
        user.write("tests/steps.rs", &(user.read("tests/steps.rs") + &skeleton));
    }
    user.write("tests/plain.rs", &plain);
    user.cargo("test --tests --no-fail-fast")
        .expect(101, &["not yet implemented", "failed in `start` before step 1", "2 targets failed"]);
}

const MODELS: &str = "
/// Models for other crates.
pub mod models {
    mbt::model! {
        pub lts door {
            action open, close;
            state shut, ajar;
            var count: 0..=2 = 0;
            start -> shut;
            shut -[open => count = (count + 1).min(2)]-> ajar -[close]-> shut;
        }
    }
}
";

const STEPS: &str = "
#[derive(Default)]
struct Door<T>(bool, T);

#[mbt::tests(MODEL, for = Door<Result2>, name = one, rank = false)]
#[mbt::tests(MODEL, for = Door<(u8, u8)>, name = two, derive = transition_pairs)]
impl<T> Door<T> {
    fn open(&mut self) { self.0 = true; }
    fn close(&mut self) { self.0 = false; }
    fn invariant(&self, state: MODEL::State, count: u8) {
        assert_eq!(self.0, state == MODEL::State::Ajar);
        assert!(count > 0 || !self.0);
    }
}

type Result2 = Option<u8>;
";

#[test]
fn models_cross_modules_and_crates_under_any_name_and_strict_lints() {
    for (edition, features) in [("2021", "default-features = false"), ("2024", "default-features = true")] {
        let user = Scratch::new(&[]);
        user.manifest(
            edition,
            &format!("[dependencies]\nmbt = {{ package = 'ritedap', path = RITEDAP, {features} }}"),
        );
        let inside = format!("#[cfg(test)] mod unit {{ {} }}", STEPS.replace("MODEL", "super::models::door"));
        user.write("src/lib.rs", &format!("{STRICT}{MODELS}{inside}"));
        user.write(
            "tests/outside.rs",
            &format!("{STRICT}use {}::models::door as gate;{}", user.package, STEPS.replace("MODEL", "gate")),
        );
        let ran = user
            .cargo("test")
            .expect(0, &["test unit::one::s_", "test unit::two::r01_", "test one::s_", "test two::r01_"]);
        let name = user.ritedap("plan src/lib.rs --name two --json").json()["scenarios"][0]["name"].clone();
        assert!(ran.out.contains(name.as_str().unwrap()));
        user.cargo("clippy --all-targets").expect(0, &[]);
        if edition == "2021" {
            user.edit("tests/outside.rs", "rank = false", "snapshot");
            user.cargo("test").expect(101, &["the `snapshot` option needs ritedap's `snapshot` feature"]);
        }
    }
}

#[test]
fn a_half_typed_body_hides_nothing_else() {
    let user = Scratch::new(&[("tests/typing.rs", include_str!("cases/coupon.rs"))]);
    user.edit("tests/typing.rs", r#"self.log.push(format!("pay {used}"));"#, "let _ = used; self.log.");
    let ran = user.cargo("test --test typing").expect(101, &["unexpected token"]);
    assert!(
        ran.err.lines().filter(|line| line.contains("-->")).all(|line| line.contains("typing.rs:19:")),
        "{}",
        ran.err
    );
}

#[test]
fn the_library_without_its_feature_names_the_feature() {
    let model = "ritedap::model! { lts m { action a; state s; const program = 1; start -> s -[a]-> s; } }";
    let user = Scratch::new(&[("tests/plans.rs", &format!("{model} #[test] fn t() {{ m::model(); }}"))]);
    user.cargo("test --test plans").expect(101, &["`model()` needs ritedap's `planner` feature"]);
    user.write("tests/types.rs", "#[test] fn t() { let _ = ritedap::Options::default(); }");
    user.cargo("test --test types").expect(101, &["`planner` feature"]);
}
