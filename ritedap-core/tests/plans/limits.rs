//! Each limit, from both sides.

use ritedap_core::draft::Draft;
use ritedap_core::{ErrorKind, Faults, Limits, Options};

use crate::{DOOR, SHOP, chain, model, plan, verified};

const IN_PART: &str = "explored in part";

/// Finds the least limit under which the work is done on the whole model, and returns it with what happens just below.
fn least_limit(text: &str, options: &str, set: fn(&mut Limits, usize)) -> (usize, String) {
    let draft: Draft = text.parse().unwrap();
    let attempt = |limit| {
        let mut limits = Limits::DEFAULT;
        set(&mut limits, limit);
        draft.check_within(limits).and_then(|model| plan(&model, options))
    };
    let is_cut = |limit| attempt(limit).map_or(true, |plan| plan.contains(IN_PART));
    let least = Vec::from_iter(0..1 << 16).partition_point(|&limit| is_cut(limit));
    assert_eq!(attempt(least).unwrap(), plan(&model(text), options).unwrap());
    let Err(error) = attempt(least - 1) else { return (least, IN_PART.to_owned()) };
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
    let [parts, states, listed, planned]: [fn(&mut Limits, usize); 4] = [
        |limits, n| limits.parts = n,
        |limits, n| limits.states = n,
        |limits, n| limits.listed = n,
        |limits, n| limits.planned = n,
    ];
    let line = String::from_iter((0..70).map(|i| format!("action a{i}; a{i} -> a{};", i + 1)));
    let long = format!("activity m {{ {line} decision a70; start -> a0; a70 -[x]-> end; a70 -[y]-> end; }}");
    let five = chain(5);
    let requirements = Vec::from_iter((0..60).map(|i| format!("\"R{i}\""))).join(", ");
    let covering = dense.replacen("state", &format!("#[covers({requirements})] state"), 1);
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
        (&covering, "derive = transition_pairs", states),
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
}

#[test]
fn each_stage_is_refused_with_its_own_message_when_work_runs_out() {
    let five = chain(5);
    let pinned = five.replacen("start", "scenario p: x0, x4; start", 1);
    // Each limit is enough for the stages before, and well short of what the stage itself needs.
    let cases = [
        (
            pinned.as_str(),
            "order = total_risk",
            400,
            "following the pins takes more than the limit of 400 steps",
        ),
        (DOOR, "derive = transitions", 2000, "finding tours takes more than the limit of 2000 steps"),
        (&five, "select = similarity(2)", 500, "comparing scenarios takes more than the limit of 500 steps"),
        (&five, "", 500, "searching for scenarios takes more than the limit of 500 steps"),
        (&chain(8), "select = random(100%)", 600, "ordering takes more than the limit of 600 steps"),
    ];
    for (text, options, work, expected) in cases {
        let mut limits = Limits::DEFAULT;
        limits.work = work;
        let limited = text.parse::<Draft>().unwrap().check_within(limits).unwrap();
        let error = plan(&limited, options).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit);
        assert!(error.to_string().contains(expected), "expected `{expected}`, found {error}");
        plan(&model(text), options).unwrap();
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
    ] {
        let error = verified(&text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn nesting_is_refused_past_its_limit_and_works_below_it() {
    let guard = |guard: String| {
        format!("lts m {{ action a; state s; var n: 0..=1 = 0; start -> s -[a if {guard}]-> s; }}")
    };
    let each = |depth: usize, part: &dyn Fn(usize) -> String| String::from_iter((0..depth).map(part));
    let shapes: [&dyn Fn(usize) -> String; 9] = [
        &|depth| guard(format!("0 == {}n{}", "n.min(".repeat(depth), ")".repeat(depth))),
        &|depth| guard(format!("{}true{}", "true && (".repeat(depth / 2), ")".repeat(depth / 2))),
        &|depth| {
            guard("n == C0".to_owned()).replacen(
                "action",
                &format!(
                    "{} const C{depth} = 0; action",
                    each(depth, &|i| format!("const C{i} = -C{};", i + 1))
                ),
                1,
            )
        },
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
    let deepest = shapes.map(|shape| {
        let deepest = (120..140).take_while(|&depth| verified(&shape(depth)).is_ok()).last().unwrap();
        for depth in [deepest + 1, 1000] {
            let error = verified(&shape(depth)).unwrap_err().to_string();
            assert!(error.contains("nested deeper than the limit of 128"), "{error}");
        }
        deepest
    });
    // An operand or an outermost loop is a level too, so the shapes differ by one.
    assert_eq!(deepest, [127, 129, 128, 127, 129, 127, 128, 128, 129]);
}

#[test]
fn a_matrix_and_an_optimal_order_have_limits_too() {
    let large = model(&chain(13));
    let error = large.space(&Options::default()).unwrap().similarity_matrix().unwrap_err();
    assert!(error.to_string().starts_with("a matrix of 8192 scenarios"), "{error}");

    // Each of 2^10 sets of faults is tried with each of as many scenarios, at a quarter of a step.
    let optimal = |work| {
        let (text, mut limits) = (chain(10).replace("action", "#[risk(1)] action"), Limits::DEFAULT);
        limits.work = work;
        let model = text.parse::<Draft>()?.check_within(limits)?;
        let faults = Faults::new(&model, (0..10).map(|i| format!("x{i}")))?;
        faults.optimal(&model.space(&Options::default())?).map(|order| order.len())
    };
    assert_eq!(optimal(1024 * 255), Ok(1));
    assert_eq!(optimal(1024 * 255 - 1).unwrap_err().kind(), ErrorKind::Limit);
}
