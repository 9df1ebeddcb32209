//! Plans a small model from a part, by force, and judges that plan on the whole. The benchmarks use this too.

use std::collections::BTreeSet;

use ritedap_core::draft::Draft;
use ritedap_core::{Limits, Model, Options, Plan};

pub struct Comparison {
    /// How many goals the plan of the whole covers.
    pub goals: usize,
    /// Those that the scenarios of the part's plan do not meet.
    pub missed: Vec<String>,
    /// Those of the whole that the part's plan claims, but does not meet.
    pub false_claims: Vec<String>,
    /// What the part's plan names as uncovered, though no scenario can meet it.
    pub needless: usize,
    /// The steps of the plan of the whole, and of the part's.
    pub steps: [usize; 2],
}

pub fn in_part(text: &str) -> Model {
    let mut limits = Limits::DEFAULT;
    limits.whole = 0;
    text.parse::<Draft>().unwrap().check_within(limits).unwrap()
}

fn covered(plan: &Plan<'_>) -> BTreeSet<String> {
    plan.scenarios()
        .iter()
        .flat_map(|planned| &planned.adds)
        .map(|goal| goal.describe(plan.model()))
        .collect()
}

/// `None` if the model has an error, or is too large to explore whole.
pub fn compare(text: &str) -> Option<Comparison> {
    let model: Model = text.parse().ok()?;
    let whole =
        model.explore().ok().filter(|explored| explored.is_whole())?.plan(&Options::default()).ok()?;
    let forced = in_part(text);
    let part = forced.plan(&Options::default()).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert!(!part.explored().is_whole());

    // As pins, and with room for nothing else, the part's scenarios are counted on the whole graph.
    let pins = part.scenarios().iter().enumerate();
    let pins = String::from_iter(
        pins.map(|(number, each)| format!("scenario p{number}{};\n", each.scenario.replay().text())),
    );
    let pinned: Model = text.replacen('{', &format!("{{ {pins}"), 1).parse().unwrap();
    let met =
        covered(&pinned.plan(&format!("budget = {}", part.scenarios().len()).parse().unwrap()).unwrap());

    let (wanted, claimed) = (covered(&whole), covered(&part));
    let missed = Vec::from_iter(wanted.difference(&met).cloned());
    let steps = |plan: &Plan<'_>| plan.scenarios().iter().map(|planned| planned.steps().count()).sum();
    Some(Comparison {
        goals: wanted.len(),
        false_claims: missed.iter().filter(|&goal| claimed.contains(goal)).cloned().collect(),
        needless: part.uncovered().filter(|goal| !wanted.contains(&goal.describe(&forced))).count(),
        steps: [steps(&whole), steps(&part)],
        missed,
    })
}
