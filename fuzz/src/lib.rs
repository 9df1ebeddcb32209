//! What the fuzz targets check. No text may panic or hang, and whatever passes the checker must print as a model
//! that passes it again.
//!
//! `cargo fuzz run -s none dot fuzz/corpus/dot cargo-ritedap/tests/import/samples` runs one, seeded with samples.

use cargo_ritedap::import::Choice;
use cargo_ritedap::report::Junit;
use cargo_ritedap::rust::Found;
use cargo_ritedap::{Failure, Sources, export};
use ritedap_core::draft::Draft;
use ritedap_core::options::OptionName;
use ritedap_core::syntax::Parser;
use ritedap_core::{Accepted, Error, Limits, Model, Options};
use ritedap_record::Record;

const SUBJECTS: [&str; 3] = [
    "activity a { #[risk(3)] action a, b; decision d; start -> a -> d; d -[x]-> b -> a; d -[y]-> end; }",
    "lts l { #[risk(3)] action a, b; state s, t; start -> s -[a]-> t -[b]-> s; t -[a]-> t; }",
    "lts d { action a(n: 1..=9); var v: bool; state s; start -> s -[a if v && n > 3]-> s; s -[a else]-> s; scenario p: a; }",
];

/// Imports a file whose name gives its format.
pub fn import(name: &str, text: &str) {
    let mut sources = Sources::default();
    let file = sources.add(name, text);
    let draft = cargo_ritedap::import::read(&mut sources, &[file], &Choice::default());
    if let Err(failure) = draft.and_then(|draft| Ok(plan(&draft)?)) {
        failure.render(&sources);
    }
}

/// Imports a GraphWalker model whose set-up, guard and action are the first three lines.
pub fn script(text: &str) {
    let mut lines = text.lines();
    let setup = lines.next();
    let guard = lines.next();
    let action = lines.next();
    let edge = serde_json::json!({ "sourceVertexId": "v", "targetVertexId": "v", "guard": guard, "actions": action });
    let model = serde_json::json!({ "startElementId": "v", "actions": setup, "vertices": { "id": "v" }, "edges": edge });
    import("a.json", &serde_json::json!({ "models": model }).to_string());
}

/// Parses, checks and plans the contents of a `model!`.
pub fn model(text: &str) {
    if let Err(error) = text.parse().and_then(|draft| plan(&draft)) {
        assert!(!error.diagnostics().is_empty());
    }
}

/// Plans a few models with whichever options parse.
pub fn options(text: &str) {
    let mut options = Options::default();
    for (key, value) in text.lines().filter_map(|line| line.split_once('=')) {
        if let Some(name) = OptionName::ALL.into_iter().find(|name| name.name() == key.trim()) {
            let _ = Parser::default().option(&mut options, name, value);
        }
    }
    for subject in SUBJECTS {
        let model = checked(subject);
        let _ = model.plan(&options).map(|plan| plan.to_string());
    }
}

/// Plans a few models from whichever snapshot can be read. The plan's own snapshot must then give it again.
pub fn snapshot(text: &str) {
    let Ok(accepted) = text.parse::<Accepted>() else { return };
    let options = Options::default();
    for subject in SUBJECTS {
        let model = checked(subject);
        let explored = model.explore().unwrap();
        let Ok(plan) = explored.plan_from(&options, &accepted) else { continue };
        let written = plan.to_string();
        let again = explored.plan_from(&options, &written.parse().unwrap()).unwrap();
        assert_eq!(again.to_string(), written);
    }
}

/// Reads a text as a record, as the output of a test, and as a JUnit file.
pub fn record(text: &str) {
    let _ = Record::read(text);
    let _ = Record::in_output(text);
    let mut sources = Sources::default();
    let file = sources.add("junit.xml", text);
    if let Err(failure) = Junit::read(&mut sources, file) {
        failure.render(&sources);
    }
}

/// Scans Rust source, and plans the models in it.
pub fn rust(text: &str) {
    let mut sources = Sources::default();
    let mut found = Found::default();
    let file = sources.add("a.rs", text);
    let scanned = found.scan(&mut sources, file).err();
    let errors = found.models.into_iter().filter_map(|draft| draft.and_then(|draft| plan(&draft)).err());
    for failure in errors.map(Failure).chain(scanned) {
        failure.render(&sources);
    }
}

fn plan(draft: &Draft) -> Result<(), Error> {
    let model = draft.check_with_all_errors(limits())?;
    let explored = model.explore()?;
    let printed = draft.to_string();
    let again = printed.parse::<Draft>().and_then(|draft| draft.check_within(limits()));
    let again = again.unwrap_or_else(|error| panic!("{printed}\n{error}"));
    assert_eq!(again.transitions.len(), model.transitions.len(), "{printed}");
    export::dot(&model);
    export::mermaid(&model);
    explored.plan(&Options::default()).map(|plan| drop(plan.to_string()))
}

fn checked(subject: &str) -> Model {
    subject.parse::<Draft>().and_then(|draft| draft.check_within(limits())).unwrap()
}

/// Small limits, so that a run which takes seconds is a finding.
fn limits() -> Limits {
    let mut limits = Limits::MACRO;
    limits.states = 2000;
    limits.listed = 2000;
    limits.work = 200_000;
    limits
}
