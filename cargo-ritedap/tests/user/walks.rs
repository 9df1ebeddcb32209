//! The walk, shrinking and pins, as a user meets them. The ignored test runs the same under nextest.

use crate::scratch::{Ran, Scratch, assert_has};

const CARGO_TEST: &str = "test --no-fail-fast";
const NEXTEST: &str = "nextest run --no-fail-fast --success-output immediate";

/// The steps of each pin in the output.
fn pins(ran: &Ran) -> Vec<String> {
    let lines = ran.out.lines().chain(ran.err.lines()).map(str::trim);
    lines.filter(|line| line.starts_with("scenario failure_")).map(str::to_owned).collect()
}

fn paste(user: &Scratch, file: &str, pin: &str) {
    user.edit(file, "start -> ", &format!("{pin}\nstart -> "));
}

#[test]
fn failures_shrink_to_pins_that_replay_them() {
    let user = Scratch::new(&[
        ("tests/locker.rs", include_str!("walks/locker.rs")),
        ("tests/basket.rs", include_str!("walks/basket.rs")),
        ("tests/once.rs", include_str!("walks/once.rs")),
    ]);
    let ran = user.cargo("test --test locker").expect(101, &["`invariant` failed at tests/locker.rs:29:"]);
    let pin = &pins(&ran)[0];
    assert!(pins(&ran).iter().all(|pin| pin.ends_with(": rent, rent;")), "{}", ran.out);
    paste(&user, "tests/locker.rs", pin);
    let ran = user
        .cargo("test --test locker pin_failure")
        .expect(101, &["failed in `invariant` after step 2 of 2"]);
    assert!(!ran.out.contains("paste this pin"), "{}", ran.out);

    let ran = user.cargo("test --test basket walk").expect(101, &["add (open -> open)  => n = 2"]);
    assert_has(&pins(&ran)[0], &["(tier = gold, zone = far): add, "]);
    user.edit("tests/basket.rs", "bug_17:", "bug_17(tier = gold, zone = far):");
    user.cargo("test --test basket pin_bug_17").expect(101, &["postage charged twice"]);

    let flaky = ["stale entry, seen once", "FAILED    2. read", "the failure is flaky"];
    user.cargo("test --test once r01").expect(101, &flaky);
}

#[test]
fn the_walk_finds_what_the_plan_does_not_and_its_command_reruns_it() {
    let pump = include_str!("walks/pump.rs");
    let user = Scratch::new(&[("tests/pump.rs", pump), ("tests/renamed.rs", &pump.replace("good", "works"))]);
    for seed in 0..5 {
        for test in ["pump", "renamed"] {
            let line = format!("RITEDAP_SEED={seed} RITEDAP_WALK=20_000 test --test {test} walk");
            let ran =
                user.cargo(&line).expect(101, &[&format!("with seed {seed}, and was ended by a failure")]);
            assert_eq!(pins(&ran)[0].matches(", ").count(), 9, "{}", ran.out);
        }
    }
    let ran = user.cargo("RITEDAP_SEED=random RITEDAP_WALK=99_000 test --test pump walk").expect(101, &[]);
    let command = ran.out.lines().find_map(|line| line.strip_prefix("rerun it with: ")).unwrap();
    let again = user.cargo(&format!("{} --test pump", command.replace("cargo ", ""))).expect(101, &[]);
    let summary = |ran: &Ran| ran.out.lines().find(|line| line.contains("::walk took")).unwrap().to_owned();
    assert_eq!((summary(&again), pins(&again)), (summary(&ran), pins(&ran)));
}

const LAMP: &str = "
ritedap::model! { lts lamp { action press, dim; state on; start -> on -[press]-> on -[dim]-> on; } }
#[derive(Default)]
struct Lamp;
#[ritedap::tests(lamp, name = usual)]
#[ritedap::tests(lamp, name = counted, walk = 1_234, budget = 1)]
#[ritedap::tests(lamp, name = timed, walk = 20ms)]
#[ritedap::tests(lamp, name = without, walk = off, shrink = off)]
#[ritedap::tests(lamp, name = budgeted, budget = 1)]
#[ritedap::tests(lamp, name = avoiding, avoid = dim)]
impl Lamp {
    fn press(&self) {}
    fn dim(&self) { assert!(std::env::var_os(\"BROKEN\").is_none()); }
}";

#[test]
fn options_and_the_environment_set_the_walk() {
    let user = Scratch::new(&[("tests/lamp.rs", LAMP)]);
    let listed = user.cargo("test --test lamp walk -- --list").stdout();
    let walks = Vec::from_iter(listed.lines().filter_map(|line| line.strip_suffix("::walk: test")));
    assert_eq!(walks, ["avoiding", "counted", "timed", "usual"]);
    let walk = |settings: &str| user.cargo(&format!("{settings} test --test lamp walk -- --show-output"));
    walk("").expect(0, &["counted::walk took 1234 steps", "with seed 0", "ended by its limit of time"]);
    walk("RITEDAP_WALK=7 RITEDAP_SEED=3").expect(0, &["timed::walk took 7 steps", "with seed 3"]);
    walk("RITEDAP_WALK=off").expect(0, &["usual::walk took no steps"]);
    for bad in ["RITEDAP_WALK=soon", "RITEDAP_SEED=-1", "RITEDAP_SHRINK=0s"] {
        walk(bad).expect(101, &["0 passed; 4 failed", &(bad.replace('=', " is `") + "`")]);
    }
    user.cargo("BROKEN=1 test --test lamp without").expect(101, &["not shrunk: shrinking is off"]);
    let ran = walk("BROKEN=1").expect(101, &["test avoiding::walk ... ok"]);

    // No attribute breaks for a pin that it has no room for.
    paste(&user, "tests/lamp.rs", &format!("{} scenario second: press;", pins(&ran)[0]));
    let left_out = ["avoiding::uncovered ... ignored, not covered: action dim", "pin failure_", "pin second"];
    user.cargo("test --test lamp").expect(0, &left_out);
}

const SNAPSHOTS: &str = r#"
ritedap::model! { lts page { action open, show; state on; start -> on -[open]-> on -[show]-> on; } }
macro_rules! suite {
    ($name:ident, $snapshot:expr) => {
        mod $name {
            #[derive(Default)]
            struct Page;
            #[ritedap::tests(super::page)]
            impl Page {
                fn open(&self) {}
                fn show(&self) { $snapshot }
                fn end(&self) { assert!(std::env::var_os("BROKEN").is_none()); }
            }
        }
    };
}
suite!(in_file, insta::assert_snapshot!("hello"));
suite!(inline, insta::allow_duplicates!(insta::assert_snapshot!("hello", @"hello")));
suite!(elsewhere, insta::with_settings!({ snapshot_path => "other" }, { insta::assert_snapshot!("hello") }));
"#;

const RUNNERS: &str = r#"
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
ritedap::model! { lts door { action push, wait; state on; start -> on -[push]-> on -[wait]-> on; } }

#[rstest::fixture]
fn key() -> String { "key".to_owned() }
struct WithFixture;
#[ritedap::tests(door, name = fixed, test = rstest::rstest)]
impl WithFixture {
    fn start(#[fixture] key: String) -> Self { assert_eq!(key, "key"); Self }
    fn push(&self) { assert!(std::env::var_os("BROKEN").is_none()); }
    fn wait(&self) {}
}

#[derive(Default)]
struct Slow(usize);
#[ritedap::tests(door, name = asynchronous, test = tokio::test(start_paused = true), attrs = [inline(never)])]
impl Slow {
    async fn wait(&mut self) { tokio::time::sleep(std::time::Duration::from_secs(60)).await; self.0 += 1; }
    async fn push(&self) { assert!(self.0 < 9, "waited too long"); }
}

#[test]
fn neighbour() { std::thread::sleep(std::time::Duration::from_millis(20)); panic!("next door"); }

static STEPS: AtomicUsize = AtomicUsize::new(0);
#[derive(Default)]
struct Fatal;
#[ritedap::tests(door, name = fatal)]
impl Fatal {
    fn push(&self) { if STEPS.fetch_add(1, SeqCst) == 99 { std::process::abort() } }
    fn wait(&self) {}
}
"#;

fn what_must_keep_working(run: &str) {
    let user = Scratch::new(&[("tests/page.rs", SNAPSHOTS), ("tests/door.rs", RUNNERS)]);
    let tokio = "tokio = { version = '1', features = ['macros', 'rt', 'time', 'test-util'] }";
    let rstest = "rstest = { version = '*', default-features = false }";
    user.manifest(
        "2024",
        &format!("[dev-dependencies]\nritedap.path = RITEDAP\ninsta = '1'\n{tokio}\n{rstest}"),
    );
    let failed = if run == NEXTEST { 100 } else { 101 };

    user.cargo(&format!("INSTA_UPDATE=always {run} --test page r0")).expect(0, &[]);
    let files = || ["tests", "tests/snapshots", "tests/other"].map(|folder| user.files(folder));
    let accepted = files();
    for update in ["always", "new", "no"] {
        let ran = user.cargo(&format!("INSTA_UPDATE={update} {run} --test page")).expect(0, &[]);
        assert_eq!(ran.err.matches("ended by a step that takes a snapshot").count(), 3, "{}", ran.err);
        let broken = format!("BROKEN=1 INSTA_UPDATE={update} {run} --test page r0");
        user.cargo(&broken).expect(failed, &["not shrunk: a step takes a snapshot"]);
        assert_eq!(files(), accepted);
    }

    let fixture = ["in 1 scenario with seed 0, and was ended by a `#[fixture]`"];
    user.cargo(&format!("{run} --test door fixed")).expect(0, &fixture);
    user.cargo(&format!("BROKEN=1 {run} --test door fixed")).expect(failed, &["not shrunk: a `#[fixture]`"]);

    let ran = user
        .cargo(&format!("{run} --test door -- asynchronous::walk neighbour"))
        .expect(failed, &["next door"]);
    assert!(pins(&ran)[0].ends_with(&format!(": {}push;", "wait, ".repeat(9))), "{}", ran.out);
    assert_eq!(format!("{}{}", ran.out, ran.err).matches("panicked at").count(), 2, "{}", ran.out);

    let uncaptured = if run == NEXTEST { "" } else { "-- --nocapture" };
    let aborted = ["running a walked scenario of `door`: ", "SIGABRT"];
    user.cargo(&format!("{run} --test door fatal::walk {uncaptured}")).expect(failed, &aborted);
}

#[test]
fn snapshots_fixtures_async_steps_and_aborts_under_cargo_test() {
    what_must_keep_working(CARGO_TEST);
}

#[test]
#[ignore = "needs cargo-nextest"]
fn snapshots_fixtures_async_steps_and_aborts_under_nextest() {
    what_must_keep_working(NEXTEST);
}
