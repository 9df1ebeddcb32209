//! The accepted snapshot as the plan's memory: every tool reads the same file, and a build that did not says so.

use std::fs;

use crate::scratch::{Scratch, assert_has};

const MODEL: &str = "
ritedap::model! {
    pub activity lamp {
        action press;
        #[risk(7)] action glow;
        #[risk(2)] action blink;
        decision battery;
        start -> press -> battery;
        battery -[full]-> glow -> end;
        battery -[low]-> blink -> end;
    }
}
";

const STEPS: &str = "
#[derive(Default)] struct Bench;
#[ritedap::tests(crate::lamp, snapshot, walk = off)]
impl Bench { fn press(&self) {} fn glow(&self) {} fn blink(&self) {} }
";

const TESTS: &str = "tests/lamp.rs";
const SNAPSHOT: &str = "tests/snapshots/lamp__lamp_tests__plan.snap";

fn lamp() -> Scratch {
    Scratch::new(&[(TESTS, &format!("{MODEL}{STEPS}"))])
}

/// Every scenario gets another step, so a fresh plan has none of the ids.
fn edit_model(user: &Scratch, file: &str) {
    user.edit(file, "glow -> end", "glow -> press_again -> end");
    user.edit(file, "blink -> end", "blink -> press_again");
    user.edit(file, "action press;", "action press, press_again;");
}

fn add_method(user: &Scratch, file: &str) {
    user.edit(file, "fn press(", "fn press_again(&self) {} fn press(");
}

fn ids(snapshot: &str) -> Vec<&str> {
    let ids = snapshot.lines().filter_map(|line| line.strip_prefix("scenario ")?.split(' ').next());
    ids.collect()
}

/// Gives a scenario an id that only this file can lead to.
fn plant_id(user: &Scratch, snapshot: &str, id: &str) {
    user.edit(snapshot, ids(&user.read(snapshot))[0], id);
}

/// The names of the tests that `cargo ritedap plan` shows.
fn planned(user: &Scratch, arguments: &str) -> Vec<String> {
    let plan = user.ritedap(&format!("plan {arguments} --json")).json();
    let scenarios = plan["scenarios"].as_array().unwrap();
    scenarios.iter().map(|scenario| scenario["name"].as_str().unwrap().to_owned()).collect()
}

/// What `cargo insta accept` does.
fn accept(user: &Scratch) {
    let pending = format!("{SNAPSHOT}.new");
    user.write(SNAPSHOT, &user.read(&pending));
    fs::remove_file(user.path(&pending)).unwrap();
}

#[test]
fn ids_outlive_an_edit_until_the_snapshot_is_deleted() {
    let user = lamp();
    let test = || user.cargo("test --test lamp");
    test().expect(101, &["2 passed; 1 failed"]);
    accept(&user);
    test().expect(0, &["3 passed"]);
    let (names, first) = (planned(&user, TESTS), user.read(SNAPSHOT));
    let names = Vec::from_iter(names.iter().map(String::as_str));

    edit_model(&user, TESTS);
    add_method(&user, TESTS);
    test().expect(101, &["2 passed; 1 failed"]).expect(101, &names);
    accept(&user);
    test().expect(0, &names);
    for command in ["plan", "export --to csv", "report -o -", "skeleton --tests"] {
        user.ritedap(&format!("{command} {TESTS}")).expect(0, &ids(&first));
    }
    assert_eq!(user.ritedap(&format!("plan {TESTS} --json")).json()["kept_from"], SNAPSHOT);
    let fresh = planned(&user, &format!("{TESTS} --fresh"));
    assert!(fresh.iter().all(|name| !names.contains(&name.as_str())), "{fresh:?}");
    assert_eq!(planned(&user, &format!("{TESTS} --rank true")), fresh);

    for command in ["plan --budget 1", "eval --faults glow"] {
        user.ritedap(&format!("{command} {TESTS} --snapshot {SNAPSHOT}"))
            .expect(2, &["`--snapshot` does not apply"]);
    }

    // From here on, only the snapshot changes.
    plant_id(&user, SNAPSHOT, "abcdef");
    user.edit(SNAPSHOT, "\n", "\r\n");
    test().expect(0, &["_abcdef ... ok"]);
    user.ritedap(&format!("plan {TESTS}")).expect(0, &["abcdef", SNAPSHOT]);
    fs::remove_file(user.path(SNAPSHOT)).unwrap();
    test().expect(101, &[&fresh[0], &fresh[1], "2 passed; 1 failed"]);
}

#[test]
fn a_snapshot_that_comes_after_the_build_is_left_alone_and_read_by_the_next() {
    let user = lamp();
    user.cargo("INSTA_UPDATE=always test --test lamp").expect(0, &[]);
    plant_id(&user, SNAPSHOT, "abcdef");
    let pulled = user.read(SNAPSHOT);
    user.cargo("INSTA_UPDATE=always test --test lamp")
        .expect(101, &["the build did not plan from", SNAPSHOT, "run the tests again", "2 passed; 1 failed"]);
    assert_eq!((user.read(SNAPSHOT), user.files("tests/snapshots").len()), (pulled, 1));
    user.cargo("test --test lamp").expect(0, &["_abcdef ... ok"]);

    // insta would compare a file that the build does not look for.
    user.write(&format!("elsewhere/{SNAPSHOT}"), &user.read(SNAPSHOT).replace("abcdef", "fedcba"));
    user.cargo("INSTA_WORKSPACE_ROOT=elsewhere test --test lamp")
        .expect(101, &["wherever INSTA_WORKSPACE_ROOT points"]);

    // The snapshot stays behind when its attribute moves to another module.
    user.edit(TESTS, STEPS, &format!("mod before {{ {STEPS} }}"));
    user.cargo("INSTA_UPDATE=always test --test lamp").expect(0, &[]);
    fs::remove_file(user.path(SNAPSHOT)).unwrap();
    user.edit(TESTS, "mod before {", "macro_rules! suite { () => {");
    user.write(TESTS, &format!("{} }} suite!();", user.read(TESTS)));
    user.cargo("test --test lamp").expect(101, &["lamp__before__lamp_tests", SNAPSHOT, "copy the first"]);
}

#[test]
fn an_unreadable_snapshot_fails_only_its_own_test() {
    let user = lamp();
    user.cargo("INSTA_UPDATE=always test --test lamp").expect(0, &[]);
    user.write(TESTS, &user.read(TESTS));
    let sound = user.read(SNAPSHOT);
    let (before, after) = sound.split_at(sound.find("\nscenario ").unwrap() + 1);
    let place = format!("{SNAPSHOT}:{}:", before.lines().count() + 1);
    for damage in [&b"<<<<<<< HEAD\n=======\n>>>>>>> theirs\n"[..], b"caf\xe9\n"] {
        let damaged = [before.as_bytes(), damage, after.as_bytes()].concat();
        fs::write(user.path(SNAPSHOT), &damaged).unwrap();
        user.cargo("INSTA_UPDATE=always test --test lamp").expect(101, &[&place, "2 passed; 1 failed"]);
        assert_eq!(fs::read(user.path(SNAPSHOT)).unwrap(), damaged);
        user.ritedap(&format!("plan {TESTS}")).expect(1, &[&place, "restore the file"]);
        for command in ["plan --fresh", "export --to dot", "skeleton", "eval --faults glow"] {
            user.ritedap(&format!("{command} {TESTS}")).expect(0, &[]);
        }
    }
    user.write(SNAPSHOT, &sound);
    user.cargo("test --test lamp").expect(0, &["3 passed"]);
}

/// Three scenarios, of which two take the way that is cheaper for now.
const TRIP: &str = "
ritedap::model! {
    activity trip {
        #[cost(1s)] action ride;
        #[cost(2s)] action drive;
        action eat, shop, swim;
        decision way, aim;
        start -> way;
        way -[bike]-> ride -> aim;
        way -[car]-> drive -> aim;
        aim -[hungry]-> eat -> end;
        aim -[bored]-> shop -> end;
        aim -[hot]-> swim -> end;
    }
}
#[derive(Default)] struct Day;
#[ritedap::tests(trip, snapshot, walk = off)]
impl Day { fn ride(&self) {} fn drive(&self) {} fn eat(&self) {} fn shop(&self) {} fn swim(&self) {} }
";

#[test]
fn plan_says_when_the_kept_plan_costs_a_quarter_more() {
    let user = Scratch::new(&[("tests/trip.rs", TRIP)]);
    user.cargo("INSTA_UPDATE=always test --test trip").expect(0, &[]);
    user.edit("tests/trip.rs", "cost(1s)", "cost(4s)");
    let plan = user.ritedap("plan tests/trip.rs").expect(0, &["at a cost of 13s"]).out;
    assert!(!plan.contains("fresh"), "{plan}");
    user.edit("tests/trip.rs", "cost(4s)", "cost(5s)");
    user.ritedap("plan tests/trip.rs").expect(0, &["the kept plan costs 15s, and a fresh one 12s", "delete"]);
    user.ritedap("plan tests/trip.rs --fresh").expect(0, &["at a cost of 12s"]);
    user.ritedap("report tests/trip.rs -o risk.md").expect(0, &[]);
    assert_has(
        &user.read("risk.md"),
        &["(this plan: first what adds the most for its time) | 9s | 15s | 15s |"],
    );
}

/// Where an attribute of one name stands.
struct Place {
    /// Its source file, below the package.
    file: &'static str,
    /// The path of the module around it, from its crate's name on. `member` stands for the package.
    module_path: &'static str,
    /// What tells `cargo ritedap` that this one is meant.
    flags: &'static str,
}

const PLACES: [Place; 10] = [
    Place { file: "src/lib.rs", module_path: "member", flags: "--name lamp_tests" },
    Place { file: "src/lib.rs", module_path: "member::one", flags: "--name one::lamp_tests" },
    Place { file: "src/lib.rs", module_path: "member::r#type", flags: "--name type::lamp_tests" },
    Place { file: "src/pay/mod.rs", module_path: "member::pay", flags: "" },
    Place { file: "src/pay/card.rs", module_path: "member::pay::card", flags: "" },
    Place { file: "src/by_path.rs", module_path: "member::renamed", flags: "" },
    Place { file: "tests/first.rs", module_path: "first", flags: "" },
    Place { file: "tests/second-one.rs", module_path: "second_one", flags: "" },
    Place { file: "tests/shared/mod.rs", module_path: "first::shared", flags: "--snapshot SNAPSHOT" },
    Place { file: "tests/shared/mod.rs", module_path: "second_one::shared", flags: "--snapshot SNAPSHOT" },
];

/// `list` is a command that prints the name of every test.
fn modules_of_one_name_keep_their_own_plans(list: &str) {
    let user = Scratch::new(&[]);
    let package = format!("{}-member", user.package);
    let manifest =
        format!("[package]\nname = '{package}'\nedition = '2024'\n[lib]\nname = 'member'\ndoctest = false");
    let dependency = format!("[dev-dependencies]\nritedap.path = {:?}", crate::scratch::workspace());
    user.edit("Cargo.toml", "[workspace]", "[workspace]\nmembers = ['m']\ndefault-members = ['m']");
    user.write("m/Cargo.toml", &format!("{manifest}\n{dependency}"));
    let model = "include!(\"../model.rs\");";
    let modules = "mod pay; #[path = \"by_path.rs\"] mod renamed;";
    let inline = format!("mod one {{ {STEPS} }} mod r#type {{ {STEPS} }}");
    let files = [
        ("m/src/lib.rs", format!("#![cfg(test)] {model} {modules} {inline}")),
        ("m/src/pay/mod.rs", "mod card;".to_owned()),
        ("m/src/pay/card.rs", String::new()),
        ("m/src/by_path.rs", String::new()),
        ("m/tests/first.rs", format!("{model} mod shared;")),
        ("m/tests/second-one.rs", format!("{model} mod shared;")),
        ("m/tests/shared/mod.rs", String::new()),
    ];
    user.write("m/model.rs", MODEL);
    for (file, start) in &files {
        user.write(file, &format!("{start}{STEPS}"));
    }
    user.cargo("INSTA_UPDATE=always test").expect(0, &[]);

    let snapshot = |place: &Place| {
        let folder = place.file.rsplit_once('/').unwrap().0;
        format!("m/{folder}/snapshots/{}__lamp_tests__plan.snap", place.module_path.replace("::", "__"))
    };
    for (index, place) in PLACES.iter().enumerate() {
        plant_id(&user, &snapshot(place), &format!("abcde{index}"));
    }
    edit_model(&user, "m/model.rs");
    for (file, _) in &files {
        add_method(&user, file);
    }
    let listed = user.cargo(list).stdout();
    for (index, place) in PLACES.iter().enumerate() {
        let flags = place.flags.replace("SNAPSHOT", &snapshot(place));
        let names = planned(&user, &format!("m/model.rs m/{} {flags}", place.file));
        assert_has(&names.join(" "), &[&format!("_abcde{index}")]);
        let module = String::from_iter(place.module_path.split("::").skip(1).map(|name| format!("{name}::")));
        for name in names {
            let test = format!("{module}lamp_tests::{name}");
            assert!(
                listed.split_whitespace().any(|word| word.trim_end_matches(':') == test),
                "{test}: {listed}"
            );
        }
    }
    user.ritedap("plan m/model.rs m/tests/shared/mod.rs")
        .expect(2, &["`--snapshot m/tests/shared/snapshots/first"]);
    // insta is reached only if each build read the file that its test compares.
    user.cargo("INSTA_UPDATE=always test").expect(0, &[]);
}

#[test]
fn modules_of_one_name_under_cargo_test() {
    modules_of_one_name_keep_their_own_plans("test -- --list");
}

#[test]
#[ignore = "needs cargo-nextest"]
fn modules_of_one_name_under_nextest() {
    modules_of_one_name_keep_their_own_plans("nextest list");
}

#[test]
fn an_attribute_from_a_macro_in_another_file_finds_its_snapshot() {
    let definition = "tests/macros/mod.rs";
    let user = Scratch::new(&[
        (definition, &format!("macro_rules! suite {{ () => {{ {STEPS} }} }}")),
        (TESTS, &format!("{MODEL} #[macro_use] mod macros; suite!();")),
    ]);
    user.cargo("INSTA_UPDATE=always test --test lamp").expect(0, &[]);
    plant_id(&user, SNAPSHOT, "abcdef");
    edit_model(&user, TESTS);
    add_method(&user, definition);
    user.cargo("INSTA_UPDATE=always test --test lamp").expect(0, &["_abcdef ... ok"]);
    user.ritedap(&format!("plan {TESTS} {definition}")).expect(0, &["abcdef"]);

    // Of two snapshots, the one that is up to date is taken. The other's test says that it was passed over.
    let other = "tests/snapshots/lamp__other__lamp_tests__plan.snap";
    user.write(other, &user.read(SNAPSHOT).replace("abcdef", "fedcba").replace("press_again", "gone"));
    user.write(TESTS, &format!("{} mod other {{ suite!(); }}", user.read(TESTS)));
    user.cargo("test --test lamp").expect(101, &["could not tell that", other, "5 passed; 1 failed"]);
}
