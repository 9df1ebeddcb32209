//! What each option does, and where it does not apply.

use ritedap_core::options::{Amount, OptionName, Order, Rule, Select};
use ritedap_core::{Error, ErrorKind, Faults, Options, Space};

use crate::{DOOR, MENU, SHOP, chain, model, steps};

#[test]
fn a_budget_keeps_the_longest_prefix_that_fits() {
    let menu = model(MENU);
    for (budget, expected) in [
        ("all", "d, a b, c, "),
        ("9", "d, a b, c, "),
        ("2", "d, a b"),
        ("25%", "d"),
        ("25.1%", "d, a b"),
        ("100%", "d, a b, c, "),
        ("62s", "d, a b"),
        ("61999ms", "d"),
        ("59s", "Options: no scenario fits in `budget = 59s`, so the plan would be empty"),
        ("0%", "Options: no scenario fits in `budget = 0%`, so the plan would be empty"),
    ] {
        // 0.1 + 0.2 ties with 0.3, so the cheaper goes first.
        assert_eq!(steps(&menu, &format!("order = total_risk, budget = {budget}")), expected);
    }
    assert_eq!(steps(&menu, ""), "a b, d, c, ");
    assert_eq!(steps(&menu, "through = [pick.none]"), "Options: no scenario of the plan runs an action");
    assert_eq!(
        steps(&menu, "select = random(3, seed = 1), order = total_coverage, budget = 34%")
            .matches(',')
            .count(),
        1
    );
}

#[test]
fn pins_come_first_or_are_named_as_uncovered() {
    let menu =
        model(&MENU.replace("start -> pick;", "start -> pick; scenario late: c; scenario early: pick, b;"));
    for (options, expected) in [
        ("", "a b, c, d, "),
        ("order = additional_coverage", "a b, c, d, "),
        ("order = random, budget = 2", "a b, c"),
        ("select = similarity(1), through = [pick], budget = 5s", "a b, c"),
    ] {
        assert_eq!(steps(&menu, options), expected, "{options}");
    }
    for (options, left_out) in
        [("budget = 1", "late"), ("budget = 4s", "late"), ("avoid = c", "late"), ("through = c", "early")]
    {
        let plan = menu.plan(&options.parse().unwrap()).unwrap();
        assert_eq!(plan.uncovered().last().unwrap().describe(&menu), format!("pin {left_out}"), "{options}");
        assert_eq!(plan.scenarios().iter().filter(|planned| planned.pin.is_some()).count(), 1, "{options}");
    }
}

#[test]
fn require_spares_only_what_is_ruled_out() {
    let menu = model(&MENU.replace("action d", r#"#[covers("R1")] action d"#));
    assert_eq!(
        steps(&menu, "avoid = [d, pick.none], require = [actions, transitions, requirements]"),
        "a b, c"
    );
    assert_eq!(steps(&menu, "budget = 3, require = [actions]"), "a b, d, c");
    assert!(
        steps(&menu, "budget = 3, require = [actions, transitions]")
            .starts_with("Require: the plan must cover all transitions")
    );
    assert!(
        steps(&model(DOOR), "derive = until_revisit, through = [shut, ajar, ajar.knock], budget = 1")
            .contains("open knock")
    );
    let shop = model(
        &SHOP
            .replace("scenario second_try: retry.again, pack;", "call again: fill;")
            .replace("fill -> charge", "fill -> again -> charge"),
    );
    assert!(
        !steps(&shop, "avoid = [deliver], through = [again]").contains("pack")
            && !steps(&shop, "avoid = [delivery]").contains("bill")
    );
}

#[test]
fn an_option_that_does_not_apply_is_an_error() {
    let (menu, door) = (model(MENU), model(DOOR));
    for (model, options, expected) in [
        (&menu, "derive = transitions", "`transitions` does not apply to an activity"),
        (&menu, "max_steps = 9", "`max_steps` does not apply to `boundary_interior`"),
        (&menu, "select = diverse(0)", "`diverse(0)` keeps no scenario"),
        (&menu, "avoid = [pick]", "no scenario is left with `avoid = [pick]`, so the plan would be empty"),
        (&menu, "budget = 1, budget = 2", "`budget` is given twice"),
        (&menu, "budget = 101%", "`101%` is not between 0% and 100%"),
        (&menu, "budget = 3d", "`3d` has no known unit of time"),
        (&menu, "name = smoke", "`name` is no option of planning"),
        (&menu, "order = random(7)", "expected `seed`, found `7`"),
        (&door, "derive = boundary_interior", "`boundary_interior` does not apply to an lts"),
        (&door, "repeats = 1", "`repeats` does not apply to `conformance`"),
        (&door, "max_steps = 0", "a tour has at least one step"),
        (&door, "select = similarity(50%)", "tours have nothing redundant for `select` to drop"),
        (&door, "derive = until_revisit, max_steps = 5", "`max_steps` does not apply to `until_revisit`"),
    ] {
        assert_eq!(steps(model, options), format!("Options: {expected}"));
    }
}

#[test]
fn the_attribute_takes_paths_types_and_other_attributes() {
    let parse = |text: &str| ritedap_core::syntax::Parser::default().attribute(text.parse().unwrap());
    let found = parse("::a::r#type, for = Shop<A, fn() -> B>, test = tokio::test(x = 1, y), attrs = [a, b(c, d)], snapshot, budget = 2,").unwrap();
    assert_eq!(
        (found.module(), found.attrs.len(), found.options.settings()),
        ("type_tests".to_owned(), 2, vec![(OptionName::Budget, "2".to_owned())])
    );
    assert_eq!(
        [Some(found.path), found.target, found.test]
            .map(|tokens| tokens.unwrap().to_string().replace(' ', "")),
        ["::a::r#type", "Shop<A,fn()->B>", "tokio::test(x=1,y)"]
    );
    assert!(found.snapshot.is_some() && parse("m, name = smoke").unwrap().module() == "smoke");
    assert_eq!(
        ["m, for =, rank = 1 2, order = total_risk x, nope", "m n", ""]
            .map(|text| parse(text).unwrap_err().diagnostics().len()),
        [4, 1, 1]
    );
}

#[test]
fn a_space_of_any_size_is_counted_and_ordered() {
    let chain = model(&chain(200));
    let space = chain.space(&Options::default()).unwrap();
    assert_eq!(space.count().to_string(), "1606938044258990275541962092341162602522202993782792835301376");
    let longest =
        space.order(Order::TotalCoverage).take(202).map(|scenario| scenario.unwrap().steps().count());
    assert!(longest.eq([201].into_iter().chain([200; 200]).chain([199])));
    assert!(
        (70..130).contains(&space.order(Order::Random { seed: 1 }).next().unwrap().unwrap().steps().count())
    );
    assert_eq!(space.similarity_matrix().unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(
        space.select(Select { rule: Rule::Random, keep: Amount::Count(1), seed: 0 }).unwrap_err().kind(),
        ErrorKind::Limit
    );
}

#[test]
fn eval_refuses_what_it_cannot_score() {
    let (menu, door) = (model(MENU), model(&DOOR.replace("#[risk(2)]", "")));
    let message = |error: Error| error.diagnostics()[0].message.clone();
    assert_eq!(message(Faults::new(&door, ["knock"]).unwrap_err()), "`knock` has no damage");
    assert_eq!(message(Faults::new(&door, [""; 0]).unwrap_err()), "0 faults cannot be evaluated");
    assert!(Faults::new(&door, ["open"]).is_ok());
    let (faults, space) =
        (Faults::new(&menu, ["d", "c"]).unwrap(), menu.space(&"avoid = [c]".parse().unwrap()).unwrap());
    assert_eq!(message(faults.optimal(&space).unwrap_err()), "no scenario of this space runs `c`");
    let half = faults.score(&[menu.scenario(["d"]).unwrap()], 2);
    assert!((half.apdp - 9.0 * 1.5 / (2.0 * 9.3)).abs() < 1e-12 && half.cost == 60.0);
    let whole = faults.evaluate(&menu.space(&Options::default()).unwrap(), Order::TotalRisk).unwrap();
    assert!(
        (whole.apdp - (9.0 * 3.5 + 0.3 * 1.5) / (4.0 * 9.3)).abs() < 1e-12
            && (whole.scenarios, whole.cost) == (3.0, 65.0)
    );
}

#[test]
fn until_revisit_needs_no_final_state_under_avoid_but_a_pin_does() {
    let text = "lts m { action a, d, e, f; state s, t, done; start -> s -[a]-> done -> end; s -[d]-> t -[e]-> t -[f]-> done; }";
    assert_eq!(steps(&model(text), "derive = until_revisit, avoid = [f], order = total_coverage"), "d e, a");
    let pinned = model(&text.replace("start", "scenario p: d; start"));
    assert_eq!(steps(&pinned, "derive = until_revisit, avoid = [e], budget = 1"), "d f");
    let plan = pinned.plan(&"derive = until_revisit, select = random(1, seed = 1)".parse().unwrap()).unwrap();
    assert_eq!(plan.scenarios().len() + plan.dropped().len(), 3, "a pin is never among the dropped");
}

#[test]
fn one_option_is_set_from_its_text() {
    let (parser, mut options) = (ritedap_core::syntax::Parser::default(), ritedap_core::Options::default());
    parser.option(&mut options, OptionName::Budget, "10min").unwrap();
    assert!(parser.option(&mut options, OptionName::Order, "best").is_err());
    assert_eq!(options.settings(), [(OptionName::Budget, "10min".to_owned())]);
}

#[test]
fn a_space_refuses_options_that_would_make_another_space() {
    let menu = model(MENU);
    for (made_with, planned_with, refused) in [
        ("", "repeats = 1", "repeats = 1"),
        ("repeats = 1", "repeats = 3", "repeats = 3"),
        ("", "derive = until_revisit", "derive = until_revisit"),
        ("", "max_steps = 4", "max_steps = 4"),
        ("avoid = [c]", "avoid = [d], budget = 1", "avoid = [d]"),
        ("", "through = [c]", "through = [c]"),
        ("select = diverse(2)", "select = diverse(3)", "select = diverse(3)"),
    ] {
        let space = menu.space(&made_with.parse().unwrap()).unwrap();
        let error = space.plan(&planned_with.parse().unwrap()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Options);
        assert_eq!(error.diagnostics()[0].message, format!("this space was not made with `{refused}`"));
    }

    let given = Space::of(&menu.explore().unwrap(), [menu.scenario(["d"]).unwrap()]);
    assert_eq!(given.plan(&"avoid = [d]".parse().unwrap()).unwrap_err().kind(), ErrorKind::Options);
}

#[test]
fn a_plan_prints_the_options_of_its_space() {
    let menu = model(MENU);
    for planned_with in ["order = total_risk", "order = total_risk, avoid = [c]"] {
        // The order and the budget are no part of a space, so these two are left behind.
        let made_with = "repeats = 1, avoid = [c], order = random, budget = 1".parse().unwrap();
        let plan = menu.space(&made_with).unwrap().plan(&planned_with.parse().unwrap()).unwrap();
        let text = plan.to_string();
        assert_eq!(
            Vec::from_iter(text.lines().take_while(|line| !line.is_empty()).map(str::trim)),
            [
                "activity menu",
                "derive = boundary_interior",
                "repeats = 1",
                "avoid = [c]",
                "order = total_risk"
            ]
        );
    }
}
