//! Systems that make their own choices, as a user meets them.

use crate::scratch::{Ran, Scratch, assert_has, workspace};

/// The first pin in the output.
fn pin(ran: &Ran) -> &str {
    ran.out.lines().find(|line| line.starts_with("scenario failure_")).expect("a pin is printed")
}

/// What the shortest failure of the first failed test shows, up to its message.
fn shortest(ran: &Ran) -> Vec<&str> {
    let lines = ran.out.lines().skip_while(|line| !line.starts_with("shrunk: ")).skip(2);
    lines.take_while(|line| !line.is_empty()).map(str::trim).collect()
}

#[test]
fn an_lts_follows_outputs_and_tells_of_one_that_never_comes() {
    let user = Scratch::new(&[("tests/kiosk.rs", include_str!("observed/kiosk.rs"))]);
    let test = |settings: &str, filter: &str| {
        user.cargo(&format!("RITEDAP_WALK=300 {settings} test --test kiosk -- --test-threads=1 {filter}"))
    };
    let ran = test("", "").expect(0, &["strict::walk ... ok"]);
    assert!(!ran.err.contains("not reached"), "{}", ran.err);

    let never = "the system never chose \"refund\" for `idle -[insert]-> idle`";
    let ran = test("KIOSK=never_refunds", "usual").expect(0, &[]);
    assert_has(&ran.err, &["note: scenario ", &format!("was not reached: in 100 runs, {never}")]);
    test("KIOSK=never_refunds", "strict").expect(101, &[never, "`require = [transitions]`"]);
    let starts = |module: &str| {
        let filter = format!("{module}::pin_refunded --show-output");
        let ran = test("KIOSK=never_refunds", &filter).expect(0, &[never]);
        let starts = ran.out.matches("switched on").count();
        assert_has(&ran.err, &[&format!("in {starts} run")]);
        starts
    };
    assert_eq!((starts("usual"), starts("counted")), (100, 500));
    assert!(starts("timed") > 1);

    let allowed = ["the model allows: \"refund\" or \"ticket\"", "the system gave: \"jam\""];
    let ran = test("KIOSK=jams", "usual::walk").expect(101, &allowed);
    assert_eq!(
        shortest(&ran),
        [
            "passed    1. insert (idle -> idle)",
            "the system chose \"refund\"",
            "passed    2. insert (idle -> ?)",
            "FAILED       [output]",
        ]
    );
    user.edit("tests/kiosk.rs", "start -> ", &format!("{}\nstart -> ", pin(&ran)));
    test("KIOSK=jams", "usual::pin_failure").expect(101, &["\"jam\""]);
    test("", "usual::pin_failure").expect(0, &["1 passed"]);
}

#[test]
fn an_activity_follows_outcomes_within_its_guards_and_up_to_what_is_avoided() {
    let user = Scratch::new(&[("tests/payment.rs", include_str!("observed/payment.rs"))]);
    user.manifest("2024", "[dev-dependencies]\nritedap.path = RITEDAP\nfastrand = '2'");
    let test = |settings: &str, filter: &str| {
        user.cargo(&format!("RITEDAP_WALK=300 {settings} test --test payment -- --test-threads=1 {filter}"))
    };
    let ran = test("", "usual --show-output")
        .expect(0, &["the system chose gateway.declined", "called the police"]);
    assert!(!ran.err.contains("not reached"), "{}", ran.err);

    let ran = test("GATEWAY=always_flags", "avoiding --show-output").expect(0, &["explained"]);
    assert!(!ran.out.contains("called the police"), "{}", ran.out);

    let ran =
        test("GATEWAY=always_declines", "usual::r01").expect(101, &["failed in `gateway` after step 3"]);
    let allowed = ran.out.lines().find(|line| line.contains("the model allows: ")).unwrap();
    assert_has(allowed, &["approved", "flagged"]);
    assert!(!allowed.contains("declined"), "{allowed}");
    assert_eq!(shortest(&ran)[3], "the system chose gateway.declined  => declines = 2");

    let ran = test("GATEWAY=ships_twice", "usual::walk").expect(101, &[]);
    assert!(
        pin(&ran).ends_with(": charge, gateway.declined, charge, gateway.approved, ship;"),
        "{}",
        ran.out
    );
    user.edit("tests/payment.rs", "start -> ", &format!("{}\nstart -> ", pin(&ran)));
    test("GATEWAY=ships_twice", "usual::pin_failure").expect(101, &["shipped once for each charge"]);
}

#[test]
fn a_fixture_allows_one_run_and_only_planned_steps_keep_snapshots() {
    let user = Scratch::new(&[("tests/coin.rs", include_str!("observed/coin.rs"))]);
    let rstest = "rstest = { version = '*', default-features = false }";
    user.manifest("2024", &format!("[dev-dependencies]\nritedap.path = RITEDAP\ninsta = '1'\n{rstest}"));
    let once = ["in 1 run, the system never chose `side.tails`", "A `#[fixture]` allows only one run"];
    user.cargo("test --test coin fixed").expect(0, &once);

    // The scenario for tails first gets heads, whose snapshot must not be taken for its own.
    user.cargo("INSTA_UPDATE=always test --test coin filmed").expect(0, &[]);
    let accepted = user.files("tests/snapshots");
    let last_line = |file| user.read(&format!("tests/snapshots/{file}")).lines().last().unwrap().to_owned();
    let mut texts = Vec::from_iter(accepted.iter().map(last_line));
    texts.sort();
    assert_eq!(texts, ["alas", "hooray"]);
    let ran = user.cargo("test --test coin filmed").expect(0, &[]);
    assert!(!ran.err.contains("not reached"), "{}", ran.err);
    assert_eq!(user.files("tests/snapshots"), accepted);
    user.cargo("SIGH=oh INSTA_UPDATE=no test --test coin filmed").expect(101, &["at step 2 of 2: sigh"]);
}

#[test]
fn the_outbox_example_finds_a_lost_ping_and_tells_of_a_biased_select() {
    let user = Scratch::new(&[]);
    let tokio = "tokio = { version = '1', features = ['macros', 'rt', 'time', 'test-util'] }";
    user.manifest("2024", &format!("[dependencies]\n{tokio}\n[dev-dependencies]\nritedap.path = RITEDAP"));
    for file in ["src/lib.rs", "tests/outbox.rs"] {
        user.write(file, &std::fs::read_to_string(workspace().join("examples/outbox").join(file)).unwrap());
    }
    user.edit("tests/outbox.rs", "use outbox::", &format!("use {}::", user.package));
    user.edit("tests/outbox.rs", ", snapshot)", ")");

    // A chat message puts off the ping. That shows only if it wins against one that is due.
    let (right, wrong) = ("Frame::Ping) {", "Frame::Ping | Frame::Chat(_)) {");
    user.edit("src/lib.rs", right, wrong);
    let lost = ["the model allows: \"ping\"", "the shortest failure found has 4 steps"];
    let ran = user.cargo("RITEDAP_WALK=20_000 test --test outbox wire_tests::walk").expect(101, &lost);
    assert_has(&shortest(&ran).join("\n"), &["the system chose \"chat\"\nFAILED    4. next"]);

    user.edit("src/lib.rs", wrong, right);
    user.edit("src/lib.rs", "select! {", "select! { biased;");
    let ran = user.cargo("RITEDAP_WALK=300 test --test outbox").expect(0, &[]);
    assert_has(&ran.err, &["of wire_tests was not reached", "never chose `race.timed_out`"]);
}
