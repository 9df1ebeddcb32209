//! What bad, ambiguous and untranslatable files are told.

use crate::run_on_text;

/// Each case is a file's name and its text.
fn transcript(cases: &[(&str, &str)]) -> String {
    String::from_iter(cases.iter().map(|(name, text)| {
        let run = run_on_text("import", name, text, &[]);
        let written = if run.out.contains("model!") { "a model is written" } else { "nothing is written" };
        format!("=== status {}, {written}\n{}\n", run.status, run.err)
    }))
}

fn graphwalker(setup: &str, edge: &str) -> String {
    format!(
        "{{\"models\": [{{\"startElementId\": \"v\", \"actions\": [\"{setup}\"], \"vertices\": [{{\"id\": \"v\"}}],\n\
         \"edges\": [{{\"name\": \"e\", \"sourceVertexId\": \"v\", \"targetVertexId\": \"v\",\n{edge}\n}}]}}]}}"
    )
}

#[test]
fn faults_of_the_original_are_shown_in_it_and_the_model_is_still_written() {
    insta::assert_snapshot!(transcript(&[
        ("a.aut", "des (0, 3, 2)\n(0, a, 1)\n(1, b, 2)"),
        ("a.puml", "start\nif (a) then\n:b;\nstop"),
        ("a.puml", "start\n:a;\nstop\n:b;\ngoto nowhere"),
        ("a.md", "> ```mermaid\n> stateDiagram\n> [*] --> a\n> a --> a : x\n> lost --> a\n> ```"),
        ("a.mmd", "---\ntitle: t\n---\ngraph TD\n%% é\nStart --> a\na --> b{Stuck?}"),
        ("a.json", &graphwalker("n = 0", r#""guard": "n > 0""#)),
    ]));
}

#[test]
fn what_is_left_open_names_its_candidates() {
    insta::assert_snapshot!(transcript(&[
        ("a.dot", "digraph { a -> b; b -> a; b -> c }"),
        ("a.mmd", "graph TD\na[One] --> c\nb[Two] --> c"),
        ("a.dot", "digraph one { a -> b }\ndigraph two { a -> b }"),
        ("a.mmd", "stateDiagram\n[*] --> a\na --> G\nstate G {\nx --> y\ny --> x\n}"),
        ("a.mmd", "stateDiagram\n[*] --> a\n[*] --> b\na --> b"),
        ("a.md", "# No diagram"),
        ("a.txt", "hello"),
    ]));
}

#[test]
fn what_cannot_be_carried_over_is_refused_at_its_line() {
    insta::assert_snapshot!(transcript(&[
        ("a.aut", "des (0, 1, 3)\n(0, a, 1 1/2 2)"),
        ("a.dot", "graph { a -- b }"),
        ("a.dot", "digraph {\na -> b [dir=none] }"),
        ("a.mmd", "graph TD\na --> b --> c\na --- c"),
        ("a.mmd", "stateDiagram\n[*] --> On\nstate On {\n[*] --> a\n--\n[*] --> b\n}"),
        ("a.puml", "@startuml\n(*) --> \"a\"\n@enduml"),
        ("a.puml", "start\n!if $x\n:a;\n!endif"),
        ("a.json", &graphwalker("", r#""guard": "list.length > 0""#)),
        ("a.json", &graphwalker("n = 4", r#""actions": ["n = n / 2"]"#)),
        ("a.json", &graphwalker("n = 4", r#""actions": ["n = true"]"#)),
        ("a.json", &graphwalker("", r#""guard": "ready""#)),
    ]));
}

#[test]
fn malformed_files_are_refused_at_their_line() {
    insta::assert_snapshot!(transcript(&[
        ("a.aut", ""),
        ("a.aut", "des (0, 1, 2)\n0 a 1"),
        ("a.dot", "digraph {\na -> [label=x] }"),
        ("a.dot", "digraph {\na -> b [label=\"x] }"),
        ("a.dot", "digraph {\na -> b\n"),
        ("a.mmd", "graph TD\na --> b\nb --> c[open"),
        ("a.puml", "start\n:a;\nendwhile"),
        ("a.puml", "start\n:a"),
        ("a.puml", "@startuml\nAlice -> Bob: hi\n@enduml"),
        ("a.json", "{\"models\": [\n{\"name\": }]}"),
        ("a.json", "{\"name\": \"a package\"}"),
        ("a.json", &graphwalker("", r#""id": []"#)),
    ]));
}

#[test]
fn the_flags_of_import_do_not_apply_to_rust() {
    let model = "ritedap::model! { activity a { action b; start -> b -> end; } }";
    let run = run_on_text("plan", "a.rs", model, &["--start", "b"]);
    assert!(run.status == 2 && run.err.contains("only to imported files"), "{}", run.err);
}

#[test]
fn nesting_and_size_past_the_limits_are_refused() {
    let deep = |open: &str| open.repeat(20_000);
    let counting = format!(r#""guard": "n < 444444441{}", "actions": ["n++"]"#, " && n + 1 > 0".repeat(60));
    let nodes = String::from_iter((0..2000).map(|n| format!("n{n} ")));
    let states = String::from_iter((0..200).map(|n| format!("state s{n} {{\n"))) + "a\n" + &"}\n".repeat(200);
    for (name, text, message) in [
        ("a.dot", format!("digraph {}", deep("{\n")), "limit of 128"),
        ("a.dot", format!("digraph {{ {{{nodes}}} -> {{{nodes}}} }}"), "limit of 250000 declarations"),
        ("a.mmd", format!("graph TD\n{0} --> {0}", nodes.trim().replace(' ', " & ")), "limit of 250000"),
        ("a.puml", "stop\n".repeat(250_002), "limit of 250000 declarations"),
        ("a.puml", format!("if ({}) then", deep("a")), "limit of 4096 bytes"),
        ("a.puml", deep("if (a) then\n"), "limit of 128"),
        ("a.mmd", format!("stateDiagram\n{states}"), "limit of 128"),
        ("a.json", deep("[\n"), "nesting depth"),
        ("a.json", graphwalker(&format!("n = {}", deep("(")), r#""id": 1"#), "limit of 256"),
        ("a.json", graphwalker("n = 0", &counting), "too many values"),
    ] {
        let run = run_on_text("import", name, &text, &[]);
        assert!(run.status == 1 && run.err.contains(message), "{name}: {}", run.err);
    }
}

#[test]
fn a_test_after_the_label_of_an_else_is_not_dropped() {
    let run =
        run_on_text("import", "a.puml", "if (a) then\n:b;\nelse (no) if (c) then (yes)\n:d;\nendif", &[]);
    assert!(run.status == 1 && run.err.contains("a.puml:3"), "{}", run.err);
}

#[test]
fn files_that_are_too_large_or_hold_too_many_diagrams_are_refused() {
    for (name, text, message) in [
        ("a.aut", " ".repeat(33 << 20), "limit of 32 MiB"),
        ("a.rs", " ".repeat(9 << 20), "limit of 8 MiB"),
        ("a.mmd", " ".repeat(3 << 20), "limit of 2 MiB"),
        ("a.md", "```mermaid\ngraph TD\n```\n".repeat(1001), "limit of 1000 diagrams"),
        ("a.dot", "digraph {}\n".repeat(1001), "limit of 1000 diagrams"),
        ("a.puml", "@startuml\n".repeat(1001), "limit of 1000 diagrams"),
    ] {
        run_on_text("plan", name, &text, &[]).expect(2, &[message]);
    }
}

#[test]
fn a_line_that_mermaid_takes_for_a_direction_is_not_dropped() {
    for text in [
        "graph TD\nz --> a\na --> b[set direction LR now]",
        "graph TD\nz --> b\nb[set direction TD]",
        "stateDiagram\n[*] --> a\na --> Btn: change Direction\nBtn --> a",
    ] {
        run_on_text("import", "a.mmd", text, &[]).expect(1, &["a.mmd:3", "drops this line"]);
    }
    let sound = "graph TD\n%% direction LR\nsubgraph g\n  direction LR\n  a --> b[direction lr]\nend";
    run_on_text("import", "a.mmd", sound, &[]).expect(0, &["a -> direction_lr"]);
}

#[test]
fn no_break_spaces_in_mermaid_are_blanks() {
    let text = "stateDiagram\n [*] --> a\n a --> b : go on".replace(' ', "\u{a0}");
    run_on_text("import", "a.mmd", &text, &[]).expect(0, &["a -[go_on]-> b;"]);
}

#[test]
fn other_formats_are_refused_by_name() {
    insta::assert_snapshot!(transcript(&[
        ("a.GraphML", ""),
        ("a.xml", "<?xml version='1.0'?>\n<graphml/>"),
        ("a.scxml", "<scxml/>"),
        ("a.xml", "<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL'/>"),
        ("a.json", r#"{ "initial": "a", "states": { "a": {} } }"#),
        ("a.ts", "export const light = createMachine({});"),
    ]));
}

#[test]
fn what_a_state_diagram_of_plantuml_cannot_say_is_refused_at_its_line() {
    insta::assert_snapshot!(transcript(&[
        ("a.puml", "[*] --> A\nstate A {\nB --> C\n--\nD --> E\n}"),
        ("a.puml", "[*] --> A\nA --> B[H] : resume"),
        ("a.puml", "[*] --> A\nstate A {\nB --> C"),
        ("a.puml", "[*] --> A\n}"),
        ("a.puml", "[*] --> A\nA => B"),
    ]));
}
