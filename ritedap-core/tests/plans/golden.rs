//! What users commit: ids, snapshot text and JSON.

use ritedap_core::Options;
use ritedap_core::draft::{Draft, Enum, enums};
use ritedap_core::harness;
use ritedap_core::machine::{Hook, MethodKind};

use crate::{DOOR, SHOP, chain, model, plan};

#[test]
fn ids_never_change() {
    // Worked out apart from this code, from the rule in docs/tests.md.
    let (shop, door) = (model(SHOP), model(DOOR));
    assert_eq!(shop.scenario(["retry.give_up"]).unwrap().id().to_string(), "d015c4efdfaf4f11");
    assert_eq!(door.scenario(["ajar"]).unwrap().id().to_string(), "57182925b1caffff");
}

#[test]
fn an_id_survives_changes_to_risks_costs_guards_and_other_paths() {
    let id = |text: &str| model(text).scenario(["retry.again", "pack"]).unwrap().id();
    let changed = SHOP.replace("5000", "1").replace("1.5min", "2s").replace("3 + 1", "2");
    assert_eq!(id(&changed.replace("start -> fill", "payment -[later]-> end; start -> fill")), id(SHOP));
    assert_ne!(id(&SHOP.replace("activity shop", "activity store")), id(SHOP));
}

#[test]
fn ids_that_clash_get_more_digits() {
    let chain = model(&chain(13));
    let plan = chain.plan(&"order = total_risk".parse().unwrap()).unwrap();
    let ids = std::collections::BTreeSet::from_iter(
        plan.scenarios().iter().map(|planned| planned.short_id.as_str()),
    );
    let long = Vec::from_iter(ids.iter().filter(|id| id.len() > 6));
    assert!(ids.len() == 8192 && !long.is_empty() && plan.scenarios()[0].name.starts_with("r0001_"));
    assert!(
        long.iter().all(|id| long.iter().any(|other| other != id && other.starts_with(&id[..id.len() - 1])))
    );
    assert!(
        plan.scenarios().iter().all(|planned| planned
            .scenario
            .id()
            .to_string()
            .starts_with(&planned.short_id))
    );
}

#[test]
fn golden_snapshot_text() {
    insta::assert_snapshot!("shop", plan(&model(SHOP), "budget = 3").unwrap());
    insta::assert_snapshot!(
        "door",
        plan(&model(DOOR), "derive = transition_pairs, max_steps = 2, budget = 4, rank = false").unwrap()
    );
}

#[test]
fn golden_json() {
    let (shop, door) = (model(SHOP), model(DOOR));
    let plan = shop.plan(&"order = total_risk, budget = 2, repeats = 1".parse().unwrap()).unwrap();
    insta::assert_snapshot!("shop_json", serde_json::to_string_pretty(&plan).unwrap());
    let plan = door
        .plan(&"derive = until_revisit, avoid = [ajar.knock], select = diverse(2, seed = 5)".parse().unwrap())
        .unwrap();
    insta::assert_snapshot!("door_json", serde_json::to_string_pretty(&plan.explained()).unwrap());
}

#[test]
fn golden_names_and_figures() {
    let mut text = String::new();
    let all = [
        (SHOP, ""),
        (SHOP, "budget = 12"),
        (SHOP, "rank = false, order = random(seed = 7), budget = 3"),
        (DOOR, ""),
        (DOOR, "derive = transition_pairs, max_steps = 4"),
    ];
    for (source, options) in all {
        let model = model(source);
        let plan = model.plan(&options.parse().unwrap()).unwrap();
        let (states, risk, total, cost) =
            (plan.explored().state_count(), plan.risk(), model.total_risk(), plan.cost());
        text +=
            &format!("{} [{options}]: {states} states, risk {risk:?} of {total}, cost {cost}\n", model.name);
        text.extend(plan.scenarios().iter().map(|planned| format!("  {}\n", planned.name)));
    }
    insta::assert_snapshot!(text);
}

#[test]
fn golden_source() {
    let mut text = String::new();
    for source in [SHOP, DOOR] {
        let (draft, model) = (source.parse::<Draft>().unwrap(), model(source));
        let variants =
            |each: &Enum| Vec::from_iter(each.variants.iter().map(|variant| variant.0.text.clone()));
        let enums =
            Vec::from_iter(enums(&draft).iter().map(|each| format!("{}: {:?}", each.name, variants(each))));
        let stubs = harness::stubs(
            &harness::Choices::new(&model.explore().unwrap(), &Default::default()),
            "m",
            &harness::Signatures::new(),
            [MethodKind::Hook(Hook::Start)].into_iter().chain(harness::required_methods(&model)),
        )
        .join("\n");
        text += &format!("{draft}\n{enums:?}\n{:?}\n{stubs}\n\n", harness::method_kinds(&model).keys());
    }
    insta::assert_snapshot!(text);
}

#[test]
fn two_branches_in_one_activity_have_ids_of_their_own() {
    let twice = model(
        "activity m { action x, y; activity inner { start -> x -> y -> end; } call a: inner; call b: inner;
         fork f; join j; start -> f -> a -> j -> end; f -> b -> j; }",
    );
    let all = twice.space(&Options::default()).unwrap().scenarios().unwrap();
    assert_eq!(
        (all.len(), std::collections::BTreeSet::from_iter(all.iter().map(|each| each.id())).len()),
        (6, 6)
    );
}
