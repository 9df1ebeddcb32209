//! What good files become.

use std::fs;

use crate::{assert_plans_fully, name, run, run_on_text, samples};

#[test]
fn samples_become_these_models() {
    for file in samples() {
        insta::assert_snapshot!(name(&file).replace('.', "_"), run("import", &file, &[]).ok(), name(&file));
    }
}

#[test]
fn samples_plan_fully_and_as_their_models_do() {
    samples().iter().for_each(|file| assert_plans_fully(file, &[]));
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    for file in samples() {
        let (text, expected) = (fs::read_to_string(&file).unwrap(), run("import", &file, &[]).ok());
        let mut variants =
            vec![format!("\u{feff}{text}"), text.replace('\n', "\r\n"), text.trim_end().to_owned()];
        // In Markdown, indentation has a meaning.
        if !name(&file).ends_with(".md") {
            variants.extend([
                text.replace("    ", "\t"),
                text.replace("    ", ""),
                text.replace('\n', " \n\n"),
            ]);
        }
        for variant in variants {
            assert_eq!(run_on_text("import", name(&file), &variant, &[]).ok(), expected, "{variant}");
        }
    }
}

#[test]
fn a_format_is_known_without_its_extension() {
    for file in samples().iter().filter(|file| name(file) != "library.json") {
        let bare = file.file_stem().unwrap().to_str().unwrap();
        let found = run_on_text("import", bare, &fs::read_to_string(file).unwrap(), &[]).ok();
        assert_eq!(found, run("import", file, &[]).ok());
    }
}

#[test]
fn any_label_gets_a_name_of_its_own_and_keeps_its_wording() {
    let labels = [
        "Оплатить заказ",
        "支払う",
        "🙂",
        "🙃",
        "end",
        "self",
        "type",
        "a 1",
        "a1",
        "A1",
        "7",
        "_",
        "*/ x",
        "é",
        "e\u{301}",
        "n<3",
    ];
    let text = String::from_iter(labels.map(|label| format!(":{label};\n")));
    let plan = run_on_text("plan", "a.puml", &text, &["--json"]).json();
    let steps = plan["scenarios"][0]["steps"].as_array().unwrap().iter();
    let titles = steps.map(|step| plan["titles"].get(step.as_str().unwrap()).unwrap_or(step));
    assert_eq!(Vec::from_iter(titles), labels);
    assert_eq!(plan["scenarios"][0]["steps"][0], "оплатить_заказ");
    assert_eq!(plan["scenarios"][0]["steps"].as_array().unwrap()[13..], ["é", "é_2", "n_below_3"]);
}

#[test]
fn flags_choose_the_diagram_the_start_and_the_bound() {
    let two = "@startuml one\n:a;\n@enduml\n@startuml Second one\n:b;\n@enduml";
    for which in ["2", "second_one"] {
        assert!(
            run_on_text("import", "a.puml", two, &["--diagram", which]).ok().contains("start -> b -> end;")
        );
    }
    let ring = "stateDiagram\nx --> y : go\ny --> x : back\ny : Far away";
    for start in ["y", "Far away", "far_away"] {
        assert!(
            run_on_text("import", "a.mmd", ring, &["--start", start]).ok().contains("start -> far_away;")
        );
    }
    let stock = samples().into_iter().find(|file| name(file) == "stock.json").unwrap();
    let bounded = run("import", &stock, &["--bound", "9"]);
    assert!(bounded.err.contains("going past 9"), "{}", bounded.err);
    assert!(bounded.ok().contains("var items: 0..=9 = 0;"));
}

#[test]
fn states_are_shared_across_files() {
    let model = |edge: &str, start: &str| {
        format!(
            r#"{{"models": [{{ {start} "vertices": [{{"id": "v", "name": "v_Hall", "sharedState": "HALL"}}],
                "edges": [{{"name": "{edge}", "sourceVertexId": "v", "targetVertexId": "v"}}] }}]}}"#
        )
    };
    let other = tempfile::Builder::new().suffix(".json").tempfile().unwrap();
    fs::write(&other, model("e_Sing", "")).unwrap();
    let first = model("e_Wave", r#""startElementId": "v","#);
    let source = run_on_text("import", "a.json", &first, &[other.path().to_str().unwrap()]).ok();
    assert!(source.contains("hall -[wave]-> hall;") && source.contains("hall -[sing]-> hall;"), "{source}");
}

#[test]
fn long_chains_need_no_deep_stack() {
    let steps = 0..20_000;
    let dot = format!("digraph {{ {}x }}", String::from_iter(steps.clone().map(|n| format!("s{n} -> "))));
    assert!(run_on_text("import", "a.dot", &dot, &[]).ok().contains("s19999 -[to_x]-> x;"));
    let uml = String::from_iter(steps.map(|n| format!("label l{n}\n:step;\n")));
    assert!(run_on_text("import", "a.puml", &uml, &[]).ok().contains("step_20000 -> end;"));
}
