//! Model text and options in, a plan out.

mod accepted;
mod blind;
mod choices;
mod data;
mod first_effects;
mod format_1;
mod goals;
mod golden;
mod language;
mod limits;
mod observed;
mod options;

use ritedap_core::{Error, Model};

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
    verified(text).unwrap()
}

/// The model, if it has no error of any kind.
fn verified(text: &str) -> Result<Model, Error> {
    let model: Model = text.parse()?;
    model.explore()?;
    Ok(model)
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
