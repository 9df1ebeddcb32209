//! Imported models in a real crate.

use crate::scratch::Scratch;
use crate::{folder, name, run, samples};

const TURNSTILE: &str = r#"
#[derive(Default)]
struct Gate {
    is_open: bool,
    said: &'static str,
}

#[ritedap::tests(turnstile)]
impl Gate {
    fn coin(&mut self) {
        self.said = if self.is_open { "Refund & \"Beep\"" } else { "Click / Green" };
        self.is_open = true;
    }
    fn card(&mut self) {
        self.coin();
    }
    fn push(&mut self) {
        self.said = if std::mem::take(&mut self.is_open) { "Clack" } else { "Alarm" };
    }
    fn output(&self) -> &'static str {
        self.said
    }
}
"#;

#[test]
fn a_mealy_machine_runs_as_tests_that_compare_outputs() {
    let file = samples().into_iter().find(|file| name(file) == "turnstile.dot").unwrap();
    let model = run("import", &file, &[]).stdout();
    let user = Scratch::new(&[("tests/gate.rs", &format!("{model}{TURNSTILE}"))]);
    user.cargo("test --test gate").expect(0, &["test turnstile_tests::r01_"]);
    user.edit("tests/gate.rs", r#"{ "Alarm" }"#, r#"{ "Silence" }"#);
    user.cargo("test --test gate").expect(101, &["Alarm", "Silence"]);
}

#[test]
#[ignore = "needs RITEDAP_MODELS"]
fn every_skeleton_compiles() {
    let calls = samples().into_iter().map(|file| (file, &[][..])).chain(folder::good());
    let modules = calls.enumerate().map(|(index, (file, flags))| {
        format!("mod m{index} {{\n{}}}\n", run("skeleton", &file, flags).stdout())
    });
    Scratch::new(&[("tests/all.rs", &String::from_iter(modules))]).cargo("test --no-run").expect(0, &[]);
}
