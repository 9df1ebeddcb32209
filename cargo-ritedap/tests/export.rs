//! `export`: pictures that import again and that their own tools draw, and a sheet that runs no formula.

use std::fs;
use std::process::Command;

use cargo_ritedap::import::{self, Choice};
use cargo_ritedap::{Sources, export};
use ritedap_core::Model;
use ritedap_core::draft::Draft;

const REFUND: &str = r#"activity refund {
    /// Ask the bank.
    #[risk(p = 0.5, damage = 90)] #[covers("PAY-2")]
    action stop;
    #[risk(5)]
    action class, begin;
    action étape;
    decision graph;
    start -> begin -> stop -> graph;
    /// All is well.
    graph -[end]-> class -> end;
    graph -[true]-> étape;
    /// Once more.
    étape -> stop;
}"#;

const DOOR: &str = r#"lts g {
    #[risk(8)]
    action open;
    action note;
    /// Closed, but not locked.
    state default;
    state __start0, node, a__b;
    start -> node;
    #[output("creak / bang")] #[risk(2.5)]
    node -[open]-> default;
    #[output("")]
    default -[open]-> __start0;
    default -[note]-> node;
    default -[note]-> a__b;
    __start0 -[note]-> __start0;
    __start0 -> end;
    a__b -> end;
}"#;

const RICH: &str = "activity rich {
    action a, b, c;
    decision more;
    fork f;
    join j;
    var n: 0..=2 = 0;
    var vip: bool;
    activity inner { start -> c -> end; }
    call nested: inner;
    start -> f;
    f -> a -> j;
    f -> b -> j -> nested -> more;
    more -[again if n < 2 && vip => n += 1]-> f;
    more -[done]-> end;
}";

const HOSTILE: [&str; 16] = [
    r#"say "hi" \"#,
    r"\N \G \n \l",
    "<script>alert(1)</script> <b>x</b><br>",
    "a --> b; end",
    "%%{init: {'theme': 'dark'}}%% x",
    "direction LR",
    "style a fill:#f00;",
    "&amp; &#35; #35; #quot;",
    "`**bold**` _x_ $$x$$ ~~y~~",
    "[[a]] {b} (c) |d| :::e",
    "fa:fa-car www.example.com",
    "=cmd|' /C calc'!A0",
    "+1;=2",
    "-1",
    "@SUM(A1)",
    "日本語 עברית 🙂",
];

type Export = fn(&Model) -> String;

const FORMATS: [(&str, Export); 2] = [("a.dot", export::dot), ("a.mmd", export::mermaid)];

/// An activity and an LTS with each hostile text as a doc comment, and in the LTS as an output too.
fn hostile() -> [Draft; 2] {
    let (mut activity, mut lts) = (Draft::activity("texts"), Draft::lts("texts"));
    activity.decision("which");
    activity.edge("start", "which");
    lts.state("idle");
    lts.edge("start", "idle");
    for (index, text) in HOSTILE.into_iter().enumerate() {
        let [action, state] = ["a", "s"].map(|letter| format!("{letter}{index}"));
        activity.action(&action).doc(text).risk(1, index).covers(text);
        activity.edge("which", &action).label(&state).attributes.doc(text);
        activity.edge(&action, "end");
        lts.action(&action).doc(text);
        lts.state(&state).doc(text);
        lts.edge("idle", &state).label(&action).attributes.output(text);
    }
    [activity, lts]
}

fn models() -> Vec<Model> {
    let written = [REFUND, DOOR].map(|text| text.parse().unwrap());
    written.into_iter().chain(hostile().map(|draft| draft.check().unwrap())).collect()
}

/// All that a picture shows of a model.
fn facts(model: &Model) -> Vec<String> {
    let actions = model.actions.iter().map(|each| format!("{} {:?}", each.name, each.doc));
    let nodes = model.nodes.iter().map(|each| format!("{} {:?} {:?}", each.name, each.kind, each.doc));
    let edges = model.transitions.iter();
    let edges = edges
        .map(|each| format!("{:?}", (each.from, &each.label, each.to, each.risk, &each.output, &each.doc)));
    let start = format!("{} {} {:?}", model.kind, model.name, model.activities[0].start);
    actions.chain(nodes).chain(edges).chain([start]).collect()
}

fn reimport(name: &str, text: &str) -> Result<Draft, String> {
    let mut sources = Sources::default();
    let file = sources.add(name, text);
    import::read(&mut sources, &[file], &Choice::default()).map_err(|failure| failure.0.to_string())
}

fn sheet(model: &str) -> String {
    let file = tempfile::Builder::new().suffix(".rs").tempfile().unwrap();
    fs::write(&file, format!("ritedap::model! {{ {model} }}")).unwrap();
    stdout(Command::new(env!("CARGO_BIN_EXE_cargo-ritedap")).args(["export", "--to", "csv"]).arg(file.path()))
}

fn stdout(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Asserts that markup shows every hostile text as it is.
fn assert_shows_texts(markup: &str) {
    let text = String::from_iter(markup.split('<').filter_map(|piece| Some(piece.split_once('>')?.1)));
    let shown = html_escape::decode_html_entities(&text).replace(char::is_whitespace, "");
    for text in HOSTILE {
        assert!(shown.contains(&text.replace(' ', "")), "{text} is not in {shown}");
    }
}

#[test]
fn pictures_show_names_risks_and_doc_comments() {
    let pictures = [REFUND, DOOR, RICH].map(|text| FORMATS.map(|(_, export)| export(&text.parse().unwrap())));
    insta::assert_snapshot!(pictures.concat().join("\n"));
}

#[test]
fn pictures_import_again_to_the_same_graph() {
    for model in models() {
        for (name, export) in FORMATS {
            let picture = export(&model);
            let again = reimport(name, &picture).unwrap().check().unwrap();
            assert_eq!(facts(&again), facts(&model), "{picture}");
        }
    }
}

#[test]
fn pictures_and_sheets_show_which_choices_are_observed() {
    let refund = REFUND.replace("decision graph", "#[observed] decision graph");
    let door = DOOR.replace("action open", "#[observed] action open");
    let door = door.replace("start -> node;", r#"start -> node; #[output("stuck")] node -[open]-> default;"#);
    for text in [refund, door] {
        let model: Model = text.parse().unwrap();
        let observed = |model: &Model| Vec::from_iter(model.transition_ids().map(|id| model.is_observed(id)));
        for (name, export) in FORMATS {
            let again = reimport(name, &export(&model)).unwrap().check().unwrap();
            assert_eq!((facts(&again), observed(&again)), (facts(&model), observed(&model)));
        }
        assert!(sheet(&text).contains("the system chooses"));
    }
}

#[test]
fn a_picture_with_guards_is_refused_rather_than_read_without_them() {
    for (name, export) in FORMATS {
        let error = reimport(name, &export(&RICH.parse().unwrap())).unwrap_err();
        assert!(error.contains("cannot be imported"), "{error}");
    }
}

#[test]
fn a_picture_shows_arguments_and_is_refused_rather_than_read_without_its_data() {
    for body in [
        "action a(n: 1..=5);",
        "action a; var flags: [bool; 2];",
        "action a; const N = 1; always N > 0;",
        "action a; var on: bool; assume on;",
    ] {
        for text in [
            format!("lts m {{ {body} state s; start -> s -[a]-> s; }}"),
            format!("activity m {{ {body} start -> a -> end; }}"),
        ] {
            for (name, export) in FORMATS {
                let picture = export(&text.parse().unwrap());
                assert_eq!(picture.contains("a(n"), body.contains("a(n"), "{picture}");
                let error = reimport(name, &picture).unwrap_err();
                assert!(error.contains("cannot be imported"), "{error}");
            }
        }
    }
}

#[test]
fn a_sheet_has_a_row_for_each_step() {
    insta::assert_snapshot!([REFUND, DOOR].map(sheet).join("\n"));
}

#[test]
fn a_sheet_shows_the_arguments_of_each_step() {
    let sheet = sheet("activity m { action pay(who: { ann }, amount: { -5, 7 }); start -> pay -> end; }");
    assert!(sheet.contains(r#""pay(ann, -5)""#) && sheet.contains(r#""pay(ann, 7)""#), "{sheet}");
}

#[test]
fn no_cell_is_a_formula() {
    let text = sheet(&hostile()[0].to_string());
    let rows = csv::Reader::from_reader(text.as_bytes()).into_records().map(Result::unwrap);
    let cells = Vec::from_iter(rows.flat_map(|row| Vec::from_iter(row.iter().map(str::to_owned))));
    assert!(cells.iter().all(|cell| !cell.starts_with(['=', '+', '-', '@'])));
    assert!(HOSTILE.iter().all(|text| cells.iter().any(|cell| cell.trim_start_matches('\'') == *text)));
}

#[test]
#[ignore = "needs Graphviz"]
fn graphviz_draws_every_picture() {
    for model in models().into_iter().chain([RICH.parse().unwrap()]) {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, export::dot(&model)).unwrap();
        let svg = stdout(Command::new("dot").arg("-Tsvg").arg(file.path()));
        assert!(svg.matches("class=\"edge\"").count() >= model.transitions.len());
        if model.name == "texts" {
            assert_shows_texts(&svg);
        }
    }
}

#[test]
#[ignore = "needs Chromium, and mermaid.min.js at MERMAID_JS"]
fn mermaid_draws_every_picture() {
    let folder = tempfile::tempdir().unwrap();
    let script = std::env::var_os("MERMAID_JS").expect("MERMAID_JS names mermaid.min.js");
    fs::copy(script, folder.path().join("mermaid.js")).unwrap();
    for model in models().into_iter().chain([RICH.parse().unwrap()]) {
        let (page, picture) = (folder.path().join("page.html"), export::mermaid(&model));
        let source = html_escape::encode_text(&picture);
        let html =
            format!("<meta charset=utf-8><pre class=mermaid>{source}</pre><script src=mermaid.js></script>");
        fs::write(&page, html).unwrap();
        // Chromium's sandbox does not run as root, which CI is.
        let flags =
            ["--headless", "--no-sandbox", "--disable-gpu", "--virtual-time-budget=20000", "--dump-dom"];
        let profile = format!("--user-data-dir={}", folder.path().join("profile").display());
        let drawn = stdout(Command::new("chromium").args(flags).arg(profile).arg(&page));
        assert!(
            drawn.matches(" edge-thickness-normal").count() >= model.transitions.len(),
            "{picture}\n{drawn}"
        );
        if model.name == "texts" {
            assert_shows_texts(&drawn);
        }
    }
}
