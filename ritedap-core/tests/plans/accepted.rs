//! Reading a snapshot as people save it, and as it comes out of a merge.

use ritedap_core::{Accepted, Model, Options};

const DOOR: &str = "lts door {
    action open, close, dial(code: 0..=99);
    state shut, ajar;
    start -> shut -[open]-> ajar -[close]-> shut;
    #[output(\"a]-> \\\"b\\\", output\\nscenario 123456\")] shut -[dial]-> shut;
}";

fn snapshot() -> String {
    let model: Model = DOOR.parse().unwrap();
    let text = model.plan(&Options::default()).unwrap().to_string();
    // A label that no plan would choose shows that the scenario was read.
    text.replace("label: ", "label: my_")
}

fn refusal(text: &str) -> String {
    text.parse::<Accepted>().unwrap_err().to_string()
}

#[test]
fn a_file_as_an_editor_saves_it_reads_like_a_clean_one() {
    let (clean, model) = (snapshot(), DOOR.parse::<Model>().unwrap());
    for text in [
        format!("\u{feff}---\nsource: tests/door.rs\n---\n{clean}").replace('\n', "\r\n"),
        clean.replace('\n', " \n\n"),
        clean.replace("\n  ", "\n\t"),
        clean.trim_end().to_owned(),
    ] {
        let plan = model.explore().unwrap().plan_from(&Options::default(), &text.parse().unwrap()).unwrap();
        assert_eq!(plan.to_string(), clean);
    }
}

#[test]
fn damage_is_refused_with_its_line() {
    let head = "lts door\ncovered\nscenario 00aa11\n";
    assert_eq!(refusal(""), "line 1: expected a plan, which starts with `activity` or `lts`");
    assert_eq!(refusal(&format!("{head}<<<<<<< HEAD\n")), "line 4: a merge conflict is not resolved");
    assert_eq!(refusal(head), "line 3: the plan is cut short: its `order` is missing");
    assert_eq!(refusal(&format!("{head}label: a()\n")), "line 4: a label has only letters, digits and `_`");
    assert_eq!(
        refusal(&format!("{head}- open\n")),
        "line 4: expected a step such as `- shut -[open]-> ajar`"
    );
    assert_eq!(refusal(&format!("{head}scenario 0\n")), "line 4: expected an id of 6 to 16 hex digits");
    assert_eq!(refusal(&format!("{head}scenario 00aa11\norder")), "line 4: there are two scenarios 00aa11");
}

#[test]
fn a_new_scenario_does_not_take_the_id_that_a_repaired_one_has_kept() {
    let plan_of = |body: &str, accepted: Option<&str>| {
        let model: Model = format!("activity a {{ action x, y; start -> x; {body} }}").parse().unwrap();
        let (explored, options) = (model.explore().unwrap(), Options::default());
        let plan = match accepted {
            Some(text) => explored.plan_from(&options, &text.parse().unwrap()),
            None => explored.plan(&options),
        };
        let plan = plan.unwrap();
        (plan.to_string(), Vec::from_iter(plan.scenarios().iter().map(|each| each.short_id.clone())))
    };
    let both = "decision d; x -> d -[long]-> y -> end; d -[short]-> end;";
    let (text, ids) = plan_of(both, None);
    // The first scenario has the id of the second, which is gone.
    let lines = text.split("\n\n").filter(|part| !part.starts_with(&format!("scenario {}", ids[1])));
    let (_, kept) = plan_of(both, Some(&Vec::from_iter(lines).join("\n\n").replace(&ids[0], &ids[1])));
    assert_eq!(kept[0], ids[1]);
    assert!(!ids.contains(&kept[1]));
}

#[test]
fn steps_survive_the_renaming_of_their_state_but_not_its_removal() {
    let steps_after = |edges: &str| {
        let before = "lts m\ncovered\nscenario 00aa11\n- a -[go]-> b\n- b -[hop]-> c\n- c -[hop]-> a\norder";
        let model: Model = format!("lts m {{ action go, hop; start -> a; {edges} }}").parse().unwrap();
        let plan = model.explore().unwrap().plan_from(&Options::default(), &before.parse().unwrap()).unwrap();
        let kept = plan.scenarios().iter().find(|each| each.short_id == "00aa11").unwrap();
        Vec::from_iter(kept.steps()).join(" ")
    };
    assert_eq!(steps_after("state a, b, d; a -[go]-> b -[hop]-> d -[hop]-> a;"), "go hop hop");
    assert_eq!(steps_after("state a, b; a -[go]-> b -[hop]-> a;"), "go hop");
}
