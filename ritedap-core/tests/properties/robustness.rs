//! What must not matter, and what must not panic.

use fastrand::Rng;
use ritedap_core::draft::Draft;
use ritedap_core::{Limits, Model};

use crate::generate::either;
use crate::{for_models, options};

fn bytes(model: &Model) -> Vec<String> {
    let settings = [
        "",
        "order = additional_risk, budget = 9",
        "order = random(seed = 3), budget = 9",
        "derive = until_revisit, select = diverse(50%)",
        "repeats = 0, select = similarity(3)",
    ];
    let plans = settings.into_iter().filter_map(|settings| model.plan(&options(settings)).ok());
    plans.flat_map(|plan| [plan.to_string(), serde_json::to_string(&plan.explained()).unwrap()]).collect()
}

#[test]
fn the_order_of_statements_changes_no_byte_of_a_plan() {
    for_models(80, either, |model, text| {
        let mut lines = Vec::from_iter(text.lines());
        let last = lines.len() - 1;
        Rng::with_seed(7).shuffle(&mut lines[1..last]);
        assert_eq!(bytes(&lines.join("\n").parse().unwrap()), bytes(model));
        true
    });
}

#[test]
fn a_printed_model_plans_as_the_original() {
    for_models(60, either, |model, text| {
        assert_eq!(bytes(&text.parse::<Draft>().unwrap().to_string().parse().unwrap()), bytes(model));
        true
    });
}

#[test]
fn no_mangled_model_panics_and_every_error_says_how_to_mend_it() {
    let words = "start end _ | -> ; , if else => fork join call state decision activity n vip self 0 -1 1e99 {} () [] #[risk(1)] s0 -[x]-> scenario : = . const var";
    let words = Vec::from_iter(words.split(' '));
    let (mut sound, mut faulty) = (0, 0);
    for seed in 0..3000 {
        let (mut rng, text) = (Rng::with_seed(seed), either(seed % 200).replace(';', " ; "));
        let mut tokens = Vec::from_iter(text.split_whitespace());
        for _ in 0..rng.usize(1..=3) {
            let (at, other) = (rng.usize(3..tokens.len() - 1), rng.usize(3..tokens.len() - 1));
            match rng.u8(..4) {
                0 => tokens[at] = words[rng.usize(..words.len())],
                1 => tokens[at] = tokens[other],
                2 => tokens.insert(at, words[rng.usize(..words.len())]),
                _ => _ = tokens.remove(at),
            }
        }
        let Ok(stream) = tokens.join(" ").parse() else { continue };
        let parsed = ritedap_core::syntax::Parser::default().model(stream);
        match parsed.and_then(|parsed| {
            parsed.draft.check_with_all_errors(Limits::MACRO)?.plan(&options("")).map(drop)
        }) {
            Ok(()) => sound += 1,
            Err(error) => {
                assert!(
                    !error.diagnostics().is_empty()
                        && error.diagnostics().iter().all(|each| !each.help.is_empty()),
                    "{}",
                    tokens.join(" ")
                );
                faulty += 1;
            }
        }
    }
    assert!(sound > 5 && faulty > 1000, "{sound} sound, {faulty} faulty");
}
