//! Model text and options in, a plan out. The golden tests fix what users commit: ids, snapshot text and JSON.

use std::time::Duration;

use ritedap_core::draft::{Declared, Domain, Draft, Expr};
use ritedap_core::harness::{self, Hook, Moment, enums};
use ritedap_core::options::{Amount, Order, Rule, Select};
use ritedap_core::{Cost, Error, ErrorKind, Faults, Limits, Model, Options, Risk};

const SHOP: &str = r#"
    /// Buying one basket.
    #[cost(500ms)]
    activity shop {
        action fill, sorry;
        /// Takes the money.
        ///
        /// All of it.
        #[risk(p = 0.2, damage = 5000)] #[cost(1.5min)] #[covers("PAY-1")]
        action charge;
        #[risk(0.25)] action pack, bill;
        decision payment, retry;
        fork split; join both;
        activity deliver { start -> split -> pack -> both -> end; split -> bill -> both; }
        call delivery: deliver;
        const MOST = 3 + 1;
        var attempts: 0..=MOST = 0;
        var tier: { basic, gold };

        start -> fill -> charge -> payment;
        payment -[approved]-> delivery -> end;
        payment -[declined => attempts += 1]-> sorry -> retry;
        retry -[again if attempts < MOST && tier == gold]-> charge;
        #[covers("PAY-2")] retry -[give_up]-> end;
        scenario second_try: retry.again, pack;
    }"#;

const DOOR: &str = r#"
    lts door {
        #[risk(2)] action open;
        action knock;
        #[covers("HOME")] state shut;
        state ajar;
        var knocks: -1..=2 = 0;
        var locked: bool;
        start -> shut;
        #[output("a \"creak\"\n")] shut -[open if !locked || knocks == 1]-> ajar;
        #[risk(p = 0.5, damage = 7)] #[cost(2h)] shut -[open else]-> shut;
        _ -[knock => knocks = (knocks + 1).min(2)]-> _;
        ajar -[knock => knocks = -1]-> shut;
        ajar -[knock => knocks = 0]-> shut;
    }"#;

fn model(text: &str) -> Model {
    text.parse().unwrap()
}

fn plan(model: &Model, options: &str) -> Result<String, Error> {
    Ok(model.plan(&options.parse()?)?.to_string())
}

/// Each scenario's steps, or the error.
fn steps(model: &Model, options: &str) -> String {
    let plan = options.parse().and_then(|options| model.plan(&options));
    let steps = |plan: ritedap_core::Plan<'_>| {
        Vec::from_iter(plan.scenarios().iter().map(|each| Vec::from_iter(each.steps()).join(" "))).join(", ")
    };
    plan.map_or_else(|error| format!("{:?}: {}", error.kind(), error.diagnostics()[0].message), steps)
}

fn chain(decisions: usize) -> String {
    let links = (0..decisions)
        .map(|i| format!("decision d{i}; action x{i}; d{i} -[x]-> x{i} -> d{0}; d{i} -[y]-> d{0};", i + 1));
    format!(
        "activity chain {{ start -> d0; {} action d{decisions}; d{decisions} -> end; }}",
        String::from_iter(links)
    )
}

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
    let ids =
        std::collections::BTreeSet::from_iter(plan.scenarios().iter().map(|planned| planned.id.as_str()));
    let long = Vec::from_iter(ids.iter().filter(|id| id.len() > 6));
    assert!(ids.len() == 8192 && !long.is_empty() && plan.scenarios()[0].name.starts_with("r0001_"));
    assert!(
        long.iter().all(|id| long.iter().any(|other| other != id && other.starts_with(&id[..id.len() - 1])))
    );
    assert!(
        plan.scenarios().iter().all(|planned| planned.scenario.id().to_string().starts_with(&planned.id))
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
            (model.explored_states(), plan.risk(), model.total_risk(), plan.cost());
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
        let variants = |each: &ritedap_core::harness::Enum| {
            Vec::from_iter(each.variants.iter().map(|variant| variant.0.text.clone()))
        };
        let enums =
            Vec::from_iter(enums(&draft).iter().map(|each| format!("{}: {:?}", each.name, variants(each))));
        let stubs = harness::stubs(
            &model,
            "m",
            [Moment::Hook(Hook::Start)].into_iter().chain(harness::required_moments(&model)),
        )
        .join("\n");
        text += &format!("{draft}\n{enums:?}\n{:?}\n{stubs}\n\n", harness::moments(&model).keys());
    }
    insta::assert_snapshot!(text);
}

const MENU: &str = "activity menu {
    #[risk(0.1)] action a;
    #[risk(0.2)] action b;
    #[risk(0.3)] #[cost(3s)] action c;
    #[risk(9)] #[cost(1min)] action d;
    decision pick;
    start -> pick;
    pick -[one]-> a -> b -> end;
    pick -[two]-> c -> end;
    pick -[three]-> d -> end;
    pick -[none]-> end;
}";

#[test]
fn a_budget_keeps_the_longest_start_that_fits() {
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
fn pins_come_first_and_are_never_dropped() {
    let menu =
        model(&MENU.replace("start -> pick;", "start -> pick; scenario late: c; scenario early: pick, b;"));
    for (options, expected) in [
        ("", "a b, c, d, "),
        ("order = additional_coverage", "a b, c, d, "),
        ("order = random, budget = 2", "a b, c"),
        ("select = similarity(1), through = [pick], budget = 5s", "a b, c"),
        ("budget = 1", "Options: pin `late` does not fit in `budget = 1`, and a pin is never dropped"),
        ("budget = 4s", "Options: pin `late` does not fit in `budget = 4s`, and a pin is never dropped"),
        ("avoid = [c]", "Options: pin `late` breaks `avoid`"),
        ("through = c", "Options: pin `early` breaks `through`"),
        ("avoid = [d], through = [c]", "Options: pin `early` breaks `avoid` or `through`"),
    ] {
        assert_eq!(steps(&menu, options), expected, "{options}");
    }
}

#[test]
fn require_spares_only_what_is_ruled_out() {
    let menu = model(MENU);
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
        (&door, "repeats = 1", "`repeats` does not apply to `transitions`"),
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
        ("type_tests".to_owned(), 2, vec![("budget", "2".to_owned())])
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
fn operators_mean_what_they_do_in_rust() {
    macro_rules! agree {
        ($($expr:expr),*) => {$(
            let printed = stringify!($expr).replace("_i64", "").parse::<Expr>().unwrap().to_string();
            let text = format!("lts m {{ action a; state s; start -> s -[a]-> s; const K = {printed}; }}");
            assert_eq!(model(&text).constants[0].1, { #[allow(clippy::all)] { $expr } }, "{printed}");
        )*};
    }
    agree!(
        7 - 2 - 1,
        7 - (2 - 1),
        2 + 3 * 4,
        (2 + 3) * 4,
        -7 / 2,
        -7 % 3,
        -(3 - 5),
        1 << 2 + 1,
        64 >> 2 << 1,
        12 | 10 ^ 6 & 3,
        12 ^ 10,
        12 | 10
    );
    agree!(-3_i64.min(2), (-3_i64).max(-5), (1 + 4_i64).min(3) * 2, 0x10 + 1_000);

    let open = |guard: &str| {
        let model = model(&format!(
            "lts m {{ action a, b; state s; var n: -2..=2; start -> s -[a if {guard}]-> s -[b]-> s; }}"
        ));
        let space = model.space(&"derive = until_revisit, through = a".parse().unwrap()).unwrap();
        let mut values =
            Vec::from_iter(space.scenarios().unwrap().iter().map(|scenario| scenario.first_values()[0]));
        values.sort_unstable();
        values
    };
    assert_eq!(["n<-1", "n <= -2", "n > 1", "n >= 2", "!(n != 0)"].map(open), [[-2], [-2], [2], [2], [0]]);
    assert_eq!(
        ["n != 0 && 2 / n == 1 || n == -1", "(n > 1) ^ (n == -1)", "(n < 0 && n > -2 || n > 1) == true"]
            .map(open),
        [[-1, 2]; 3]
    );
}

#[test]
fn each_guard_is_met_on_both_sides_of_each_limit() {
    let text = "lts m { action set, go; state s; var n: 0..=9 = 0; var on: bool; start -> s -[set if n < 9 => n += 1]-> s -[go if n == 2 && on || n > 6]-> s; }";
    let model = model(text);
    let plan = model.plan(&Options::default()).unwrap();
    let mut goals = Vec::from_iter(
        plan.scenarios().iter().flat_map(|planned| &planned.adds).map(|goal| goal.describe(&model)),
    );
    goals.retain(|goal| goal.starts_with("guard of s -[go]"));
    goals.sort();
    insta::assert_snapshot!(goals.join("\n"));
    let moves = Vec::from_iter(plan.scenarios().iter().flat_map(|planned| planned.moves()));
    let goes = |values: [i64; 2]| {
        moves
            .iter()
            .any(|step| model[step.transition].label.as_deref() == Some("go") && step.before == values)
    };
    assert!(goes([2, 1]) && (goes([7, 0]) || goes([7, 1])));

    // Neither flag alone ever shuts this guard.
    let both = self::model(
        "lts m { action go, flip; state s; var a: bool = false; var b: bool = false; start -> s -[go if a && b]-> s -[flip => a = !a, b = a]-> s; }",
    );
    assert!(self::plan(&both, "").unwrap().contains("guard limits: 3 of 3"));
}

#[test]
fn the_library_builds_a_model_with_no_text() {
    let mut draft = Draft::lts("tray");
    draft.notes.cost(Duration::from_millis(1500));
    draft.state("open").doc("Takes sheets.").covers("T-1");
    draft.action("add").risk(0.1, 3).cost(Duration::from_secs(60));
    draft.declare("n", Declared::Variable(Domain::Range(0.into(), 2.into()), Some(0.into())));
    draft.edge("start", "open");
    draft
        .edge("open", "_")
        .label("add")
        .guard("n < 2".parse().unwrap())
        .assign("n", "n + 1".parse().unwrap())
        .notes
        .output("ok");
    let tray = draft.check().unwrap();
    let plan = tray.plan(&Options::default()).unwrap();
    assert_eq!(
        (plan.risk().to_f64(), Duration::from(plan.cost()), plan.coverage()[2].total),
        (0.3, Duration::from_millis(121_500), 1)
    );
    assert_eq!((tray.titles()["open"], tray.transitions[0].output.as_deref()), ("Takes sheets.", Some("ok")));
    assert_eq!(
        (Cost::ZERO.to_string(), Risk::ZERO.to_string(), format!("{:?}", plan.scenarios()[0].scenario)),
        ("0s".into(), "0".into(), r#"["open -[add]-> open", "open -[add]-> open"]"#.into())
    );

    draft.action("two words");
    assert!(
        format!("{:?}", draft.check().unwrap_err())
            .starts_with("Model error: `two words` cannot be a name\nhelp: ")
    );
}

#[test]
fn a_space_of_any_size_is_counted_and_ordered() {
    let chain = model(&chain(200));
    let space = chain.space(&Options::default()).unwrap();
    assert_eq!(space.count(), "1606938044258990275541962092341162602522202993782792835301376");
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

/// Finds the least limit under which the work is done, and returns it with the error just below it.
fn least_limit(text: &str, options: &str, set: fn(&mut Limits, usize)) -> (usize, String) {
    let draft: Draft = text.parse().unwrap();
    let attempt = |limit| {
        let mut limits = Limits::DEFAULT;
        set(&mut limits, limit);
        draft.check_within(limits).and_then(|model| plan(&model, options))
    };
    let least = Vec::from_iter(0..1 << 16).partition_point(|&limit| attempt(limit).is_err());
    assert_eq!(attempt(least).unwrap(), plan(&model(text), options).unwrap());
    let error = attempt(least - 1).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    (least, error.to_string())
}

#[test]
fn each_limit_refuses_just_past_itself_and_changes_no_plan() {
    let counter = "lts m { action a; state s; var n: 0..=99 = 0; var other: bool = false; start -> s -[a if n < 99 => n += 1]-> s; }";
    let inputs = "lts m { action a; state s; var x: 1..=5; var y: bool; start -> s -[a]-> s; }";
    let fork = format!(
        "activity m {{ fork f; join j; start -> f; j -> end; {} }}",
        String::from_iter((0..6).map(|i| format!("action a{i}; f -> a{i} -> j;")))
    );
    let dense = format!(
        "lts m {{ state s; start -> s; {} }}",
        String::from_iter((0..9).map(|i| format!("action a{i}; s -[a{i}]-> s;")))
    );
    let looping = "activity m { action a; decision d; start -> a -> d; d -[x]-> a; d -[y]-> end; }";
    let raising = "activity m { action a; decision d; var n: 0..=9 = 0; start -> a -> d; d -[x if n < 9 => n += 1]-> a; d -[z]-> a; d -[y]-> end; }";
    let calls = "activity m { action a; activity i { start -> a -> end; } call x: i; call y: i; start -> x -> y -> end; }";
    let [parts, states, listed, planned, work]: [fn(&mut Limits, usize); 5] = [
        |limits, n| limits.parts = n,
        |limits, n| limits.states = n,
        |limits, n| limits.listed = n,
        |limits, n| limits.planned = n,
        |limits, n| limits.work = n as u64,
    ];
    let line = String::from_iter((0..70).map(|i| format!("action a{i}; a{i} -> a{};", i + 1)));
    let long = format!("activity m {{ {line} decision a70; start -> a0; a70 -[x]-> end; a70 -[y]-> end; }}");
    let five = chain(5);
    let cases = [
        (counter, "", states),
        (inputs, "", states),
        (&fork, "", states),
        (&dense, "", states),
        (&dense, "derive = transition_pairs", states),
        (looping, "repeats = 9", states),
        (raising, "", states),
        (calls, "", states),
        (&five, "through = [x0, x1, x2]", states),
        (&looping.replace("start", "scenario p: a, a, a; start"), "repeats = 0", states),
        (&five, "select = random(1)", listed),
        (&long, "select = random(1)", listed),
        (&long, "budget = all", listed),
        (&dense, "derive = until_revisit", listed),
        (&five, "order = total_risk", planned),
        (&five, "budget = 1h", planned),
        (DOOR, "", parts),
        (&DOOR.replace("HOME", &"x".repeat(256)), "", parts),
        (SHOP, "", parts),
    ];
    let rows = cases
        .map(|(text, options, set)| least_limit(text, options, set))
        .map(|(least, error)| format!("{least}: {error}\n"));
    insta::assert_snapshot!(rows.concat());
    for (text, options, task) in [
        (&*five, "", "searching"),
        (&five, "select = similarity(2)", "comparing"),
        (&dense, "", "finding tours"),
    ] {
        assert!(least_limit(text, options, work).1.starts_with(task));
    }
}

#[test]
fn a_few_lines_that_stand_for_a_great_deal_are_refused() {
    let list =
        |count, item: &str| Vec::from_iter((0..count).map(|i| item.replace('@', &format!("{i}")))).join(", ");
    let values = |count| {
        format!(
            "lts m {{ action a; state s; start -> s -[a]-> s; var v: {{ {} }} = v0; }}",
            list(count, "v@")
        )
    };
    model(&values(1000));
    let wild = list(600, "action a@; _ -[a@]-> _;").replace(',', "");
    for (text, message) in [
        (values(1001), "`v` has 1001 values, past the limit of 1000"),
        (format!("lts m {{ state {}; {wild} }}", list(600, "s@")), "limit of 250000"),
        (
            format!("lts m {{ #[covers({})] state {}; }}", list(600, r#""R@""#), list(600, "s@")),
            "limit of 250000",
        ),
        (
            values(1).replace("= v0;", "; var x: 0..=9999999999; var y: 0..=9999999999;"),
            "over 10^19 combinations",
        ),
    ] {
        let error = text.parse::<Model>().unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn nesting_is_refused_past_its_limit_and_works_below_it() {
    let guard = |guard: String| {
        format!("lts m {{ action a; state s; var n: 0..=1 = 0; start -> s -[a if {guard}]-> s; }}")
    };
    let each = |depth: usize, part: &dyn Fn(usize) -> String| String::from_iter((0..depth).map(part));
    let shapes: [&dyn Fn(usize) -> String; 6] = [
        &|depth| guard(format!("{}n == 0{}", "(".repeat(depth), ")".repeat(depth))),
        &|depth| guard(format!("{}true", "!!".repeat(depth / 2))),
        &|depth| guard(format!("n{} == 0", " + n".repeat(depth))),
        &|depth| {
            format!(
                "activity m {{ action a; {} start -> a -> end; {} }}",
                each(depth, &|i| format!("call c{i}: i{i}; start -> c{i} -> end; activity i{i} {{")),
                "}".repeat(depth)
            )
        },
        &|depth| {
            format!(
                "activity m {{ action a; start -> f0; j0 -> end; call f{depth}: a; call j{depth}: a; f{depth} -> j{depth}; {} }}",
                each(depth, &|i| format!("fork f{i}; join j{i}; f{i} -> f{0}; j{0} -> j{i};", i + 1))
            )
        },
        &|depth| {
            format!(
                "activity m {{ action a{depth}; start -> a0; a{depth} -> end; {} }}",
                each(depth, &|i| format!(
                    "action a{i}; decision d{i}; a{i} -> d{i} -[on]-> a{}; d{i} -[back]-> a{};",
                    i + 1,
                    i.saturating_sub(1)
                ))
            )
        },
    ];
    for shape in shapes {
        model(&shape(120));
        assert!(
            shape(1000)
                .parse::<Model>()
                .unwrap_err()
                .to_string()
                .contains("nested deeper than the limit of 128")
        );
    }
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

#[test]
fn until_revisit_needs_no_final_state_under_avoid_but_a_pin_does() {
    let text = "lts m { action a, d, e, f; state s, t, done; start -> s -[a]-> done -> end; s -[d]-> t -[e]-> t -[f]-> done; }";
    assert_eq!(steps(&model(text), "derive = until_revisit, avoid = [f], order = total_coverage"), "d e, a");
    let pinned = model(&text.replace("start", "scenario p: d; start"));
    assert_eq!(steps(&pinned, "derive = until_revisit, avoid = [e], budget = 1"), "d f");
    let plan = pinned.plan(&"derive = until_revisit, select = random(1, seed = 1)".parse().unwrap()).unwrap();
    assert_eq!(plan.scenarios().len() + plan.dropped().len(), 3, "a pin is never among the dropped");
}
