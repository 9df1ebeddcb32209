//! What good files become.

use std::fs;

use std::path::Path;

use crate::{assert_plans_fully, files_in, name, run, run_on_text, samples};

#[test]
fn samples_become_these_models() {
    for file in samples() {
        insta::assert_snapshot!(
            name(&file).replace('.', "_"),
            run("import", &file, &[]).stdout(),
            name(&file)
        );
    }
}

/// Each case is a file whose meaning its own tool settles: Graphviz, PlantUML, Mermaid, GraphWalker or mCRL2.
#[test]
fn files_mean_what_their_own_tools_make_of_them() {
    let mut transcript = String::new();
    for file in files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/import/cases")) {
        let ran = run("import", &file, &[]);
        let model = ran.out.lines().map(str::trim).filter(|line| line.ends_with(';'));
        let said = ran.err.lines().filter(|line| line.starts_with("note") || line.starts_with("error"));
        transcript += &format!("=== {}\n{}\n", name(&file), Vec::from_iter(said.chain(model)).join("\n"));
    }
    insta::assert_snapshot!(transcript);
}

#[test]
fn samples_plan_fully_and_as_their_models_do() {
    samples().iter().for_each(|file| assert_plans_fully(file, &[]));
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    for file in samples() {
        let (text, expected) = (fs::read_to_string(&file).unwrap(), run("import", &file, &[]).stdout());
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
            assert_eq!(run_on_text("import", name(&file), &variant, &[]).stdout(), expected, "{variant}");
        }
    }
}

#[test]
fn a_format_is_known_without_its_extension() {
    for file in samples().iter().filter(|file| name(file) != "library.json") {
        let bare = file.file_stem().unwrap().to_str().unwrap();
        let found = run_on_text("import", bare, &fs::read_to_string(file).unwrap(), &[]).stdout();
        assert_eq!(found, run("import", file, &[]).stdout());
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
            run_on_text("import", "a.puml", two, &["--diagram", which])
                .stdout()
                .contains("start -> b -> end;")
        );
    }
    let ring = "stateDiagram\nx --> y : go\ny --> x : back\ny : Far away";
    for start in ["y", "Far away", "far_away"] {
        assert!(
            run_on_text("import", "a.mmd", ring, &["--start", start]).stdout().contains("start -> far_away;")
        );
    }
    let stock = samples().into_iter().find(|file| name(file) == "stock.json").unwrap();
    let bounded = run("import", &stock, &["--bound", "9"]);
    assert!(bounded.err.contains("going past 9"), "{}", bounded.err);
    assert!(bounded.stdout().contains("var items: 0..=9 = 0;"));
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
    let source = run_on_text("import", "a.json", &first, &[other.path().to_str().unwrap()]).stdout();
    assert!(source.contains("hall -[wave]-> hall;") && source.contains("hall -[sing]-> hall;"), "{source}");
}

#[test]
fn long_chains_need_no_deep_stack() {
    let steps = 0..20_000;
    let dot = format!("digraph {{ {}x }}", String::from_iter(steps.clone().map(|n| format!("s{n} -> "))));
    assert!(run_on_text("import", "a.dot", &dot, &[]).stdout().contains("s19999 -[to_x]-> x;"));
    let uml = String::from_iter(steps.map(|n| format!("label l{n}\n:step;\n")));
    assert!(run_on_text("import", "a.puml", &uml, &[]).stdout().contains("step_20000 -> end;"));
}

#[test]
fn no_statement_is_taken_for_the_text_of_an_action() {
    for (text, expected) in [
        (":pack;\n#red:(K)\ndetach\n#red:(K)\n:ship;", "start -> pack -> ship -> end;"),
        ("#red:repeat\n:knock;\nrepeat while (shut)", "shut -[yes]-> knock;"),
        ("if (hot) then\n:fan;\n#red:elseif (cold) then\n:heat;\nendif", "cold -[yes]-> heat"),
        ("#red:repeat the order;\n#red:(K);", "start -> repeat_order -> k -> end;"),
        (":pack\\\\\n:ship;", "start -> pack -> ship -> end;"),
        (":pack]\n#red:ship;", "start -> pack -> ship -> end;"),
        (":pack>\n|Post|\n:ship;", "start -> pack -> ship -> end;"),
        (":pack|\n-> boxed;\n:ship;", "pack -> ship"),
        (":pack/\nrepeat\n:ship;\nrepeat while (more)", "start -> pack -> ship -> more;"),
        (":sizes\n|s|\n|m|\n|l|;", "start -> sizes_s_m_l -> end;"),
    ] {
        let source = run_on_text("import", "a.puml", text, &[]).stdout();
        assert!(source.contains(expected), "{text}\n{source}");
    }
}

#[test]
fn an_outcome_without_a_label_is_the_opposite_of_the_other() {
    for text in
        ["if (paid) then\n:remind;\nelse (yes)\nendif", "repeat\n:remind;\nrepeat while (paid) not (Yes)"]
    {
        let source = run_on_text("import", "a.puml", text, &[]).stdout();
        assert!(source.contains("paid -[no]-> remind") && source.contains("paid -[yes]-> end"), "{source}");
    }
}

#[test]
fn an_arrow_from_a_subgraph_waits_for_the_subgraphs_in_it() {
    let text = "graph TD\nStart --> Shop\nsubgraph Shop\npick --> Till\nsubgraph Till\nscan --> pay\nend\nend\nShop --> leave";
    let source = run_on_text("import", "a.mmd", text, &[]).stdout();
    assert!(source.contains("start -> pick -> scan -> pay -> leave -> end;"), "{source}");
}

#[test]
fn what_is_read_otherwise_than_it_is_drawn_gets_a_note() {
    let walker = r#"{"models": [{"startElementId": "v", "requirements": ["R7"], "vertices": [{"id": "v"}],
        "edges": [{"name": "e", "sourceVertexId": "v", "targetVertexId": "v"}]}]}"#;
    for (name, text, note) in [
        ("a.puml", "while (on)\n:tick;\nendwhile\n-[hidden]->\ndetach", "hidden arrow"),
        ("a.dot", "digraph { subgraph cluster_on { a -> b } b -> off [ltail=cluster_on] }", "a cluster"),
        ("a.dot", r#"digraph { a -> b [label="coin/tea\ncard/milk"] }"#, "one transition"),
        ("a.puml", ":pack;\n(A)\nend\n(A)\n:ship;", "connectors `A` are one point"),
        ("a.json", walker, "`R7`"),
    ] {
        let run = run_on_text("import", name, text, &[]);
        assert!(run.status == 0 && run.err.contains(note), "{text}\n{}", run.err);
    }
}

#[test]
fn a_reopened_subgraph_keeps_its_defaults() {
    let text = "digraph { subgraph ups { edge [label=up]; a -> b } b -> c; subgraph ups { c -> d } }";
    let source = run_on_text("import", "a.dot", text, &[]).stdout();
    assert!(source.contains("b -[to_c]-> c;") && source.contains("c -[up]-> d;"), "{source}");
}

#[test]
fn a_step_that_would_be_lost_is_refused() {
    for (text, line) in [
        ("start\n:pack; ' first\n:ship;", 2),
        ("repeat\n:try;\nbackward:wait;\nbackward:log;\nrepeat while (no)", 4),
    ] {
        let ran = run_on_text("import", "a.puml", text, &[]);
        assert!(ran.status == 1 && ran.err.contains(&format!("a.puml:{line}:")), "{}", ran.err);
    }
}

#[test]
fn targets_that_no_output_tells_apart_are_named() {
    let import = |more: &str| {
        let text =
            format!(r#"digraph m {{ __start0 -> s; s -> s [label="a/x"]; s -> t [label="a/x"]; {more} }}"#);
        run_on_text("import", "m.dot", &text, &[])
    };
    import("").expect(0, &["cannot be `#[observed]`"]);
    import(r#"s -> t [label="a/y"];"#).expect(1, &["both answer \"x\", so no test could tell", "m.dot:1:"]);
}
