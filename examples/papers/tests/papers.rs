//! Holds the library to what the papers state. Where a paper allows a tie, either way passes.

use papers::ritedap_paper::{figure_one, ordered, table_one};
use papers::similarity_paper::{lost, models};
use ritedap::options::Order;
use ritedap::plan::Faults;
use ritedap::{Draft, Error, Model, Options};

#[test]
fn figure_one_has_these_ten_scenarios() -> Result<(), Error> {
    let plan = figure_one::model().plan(&"order = total_risk".parse()?)?;
    let rows = plan.scenarios().iter().map(|scenario| {
        let outcomes =
            String::from_iter(scenario.story().filter_map(|word| Some(word.split_once('.')?.1.to_owned())));
        format!("{outcomes} {} {}", scenario.risk(), scenario.steps().count())
    });
    let expected = "gkttoq 47 10, giq 45 5, gktoq 41 8, cq 37 4, gkoq 35 6, gkttoe 29 8, gie 27 3, gktoe 23 6, ce 19 2, gkoe 17 4";
    assert_eq!(Vec::from_iter(rows).join(", "), expected);
    Ok(())
}

#[test]
fn table_one_has_the_papers_risks_but_for_its_slip_in_s6() -> Result<(), Error> {
    assert!(
        table_one()?
            .iter()
            .map(|scenario| scenario.risk().to_string())
            .eq(["17", "41", "27", "45", "19", "37", "29"])
    );
    Ok(())
}

#[test]
fn the_four_orders_are_the_papers() -> Result<(), Error> {
    assert_eq!(ordered(Order::TotalRisk)?, [4, 2, 6, 7, 3, 5, 1]);
    assert!(matches!(ordered(Order::AdditionalRisk)?[..], [4, 7, 5 | 6, ..]));
    assert!(matches!(ordered(Order::TotalCoverage)?[..], [7 | 2, 7 | 2, 4, 1 | 6, 1 | 6, 3, 5]));
    assert!(matches!(ordered(Order::AdditionalCoverage)?[..], [7, 4 | 6, ..]));
    Ok(())
}

#[test]
fn the_optimum_of_eighty_scenarios_is_the_papers() -> Result<(), Error> {
    let mut draft = Draft::activity("eighty");
    draft.decision("pick");
    draft.edge("start", "pick");
    for name in (0..80).map(|number| format!("a{number}")) {
        draft.action(&name).risk(0.5, 100);
        draft.edge("pick", &name).label(&name);
        draft.edge(&name, "end");
    }
    let model = draft.check()?;
    let faults = Faults::new(&model, ["a41"])?;
    assert_eq!(faults.score(&faults.optimal(&model.space(&Options::default())?)?, 80).apdp, 79.5 / 80.0);
    Ok(())
}

#[test]
fn the_similarity_example_drops_one_of_b_and_c_and_then_d() -> Result<(), Error> {
    let model: Model = "lts example {
        action a, b, c, d, x, y;
        state first, second, third, last;
        start -> first -[x]-> second -[y]-> third;
        first -[a]-> last;
        third -[b]-> last;
        third -[c]-> last;
        second -[d]-> last;
    }"
    .parse()?;
    let space = model.space(&"derive = until_revisit, select = similarity(50%)".parse()?)?;
    let dropped = Vec::from_iter(
        space.dropped().iter().map(|each| (each.scenario.steps().last(), each.like.map(|like| like.1))),
    );
    assert!(matches!(dropped[0].0, Some("b" | "c")));
    assert_eq!((dropped[0].1, dropped[1], dropped.len()), (Some(2.0 / 3.0), (Some("d"), Some(0.4)), 2));
    Ok(())
}

#[test]
fn diverse_loses_no_more_transitions_than_either_of_the_papers_rules() -> Result<(), Error> {
    for model in models() {
        let [similarity, diverse, random] =
            ["similarity", "diverse", "random"].map(|rule| lost(model, rule).unwrap().iter().sum::<usize>());
        assert!(
            diverse <= similarity && diverse < random,
            "{}: {similarity}, {diverse}, {random}",
            model.name
        );
    }
    Ok(())
}
