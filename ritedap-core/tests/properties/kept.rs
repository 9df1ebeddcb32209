//! Plans that are made from an accepted snapshot, against the plan before the edit and against a fresh one.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use fastrand::Rng;
use ritedap_core::draft::Draft;
use ritedap_core::machine::{Choice, ExitId, Trace};
use ritedap_core::options::{Amount, Budget, Derive};
use ritedap_core::{Explored, Goal, Limits, Model, Plan, Planned, Scenario, TestName};

use crate::edits::{Edit, History, Kind};
use crate::options;

const EDITS: usize = 5;

/// One edit, with the plans around it.
pub struct Case<'a> {
    pub edit: Edit,
    pub before: &'a Plan<'a>,
    pub kept: &'a Plan<'a>,
    pub fresh: &'a Plan<'a>,
}

/// How the models of a test are made and planned.
pub struct Setup {
    pub seeds: u64,
    pub kinds: &'static [Kind],
    pub parts: RangeInclusive<usize>,
    /// `ACTION` stands for one of the model's first actions.
    pub options: &'static str,
    pub limits: Limits,
}

impl Setup {
    pub fn with(options: &'static str) -> Self {
        Self {
            seeds: 6,
            kinds: &[Kind::Activity, Kind::Lts],
            parts: 15..=30,
            options,
            limits: Limits::DEFAULT,
        }
    }

    /// Runs `check` after each edit, accepts the kept plan, and makes sure that enough edits could be planned.
    pub fn for_edits(&self, mut check: impl FnMut(&Case<'_>)) {
        let mut checked = 0;
        for &kind in self.kinds {
            for seed in 0..self.seeds {
                checked += self.for_edits_of(kind, seed, &mut check);
            }
        }
        let all = self.kinds.len() * self.seeds as usize * EDITS;
        assert!(checked >= all / 2, "only {checked} of {all} edits were checked");
    }

    fn for_edits_of(&self, kind: Kind, seed: u64, check: &mut impl FnMut(&Case<'_>)) -> usize {
        let mut rng = Rng::with_seed(seed);
        let mut history = History::new(kind, rng.usize(self.parts.clone()), rng.fork());
        let mut texts = vec![history.text()];
        let mut edits = Vec::new();
        for _ in 0..EDITS {
            edits.push(history.edit());
            texts.push(history.text());
        }
        let check_text = |text: &String| text.parse::<Draft>().unwrap().check_within(self.limits).unwrap();
        let models = Vec::from_iter(texts.iter().map(check_text));
        let action = &rng.choice(models[0].actions.iter()).unwrap().name;
        let options_text = self.options.replace("ACTION", action);
        let options = options(&options_text);

        let Ok(mut before) = models[0].plan(&options) else { return 0 };
        assert_stays(&before);
        for (index, edit) in edits.into_iter().enumerate() {
            // An edit may rename what the options name, or leave them no scenario.
            let Ok(fresh) = models[index + 1].plan(&options) else { return index };
            let run = std::panic::AssertUnwindSafe(|| {
                let kept =
                    fresh.explored().plan_from(&options, &before.to_string().parse().unwrap()).unwrap();
                check(&Case { edit, before: &before, kept: &kept, fresh: &fresh });
                kept
            });
            before = std::panic::catch_unwind(run).unwrap_or_else(|_| {
                let (old, new) = (&texts[index], &texts[index + 1]);
                panic!("with `{options_text}`, on {edit:?} of seed {seed}, from\n{old}\nto\n{new}\nwith\n{before}")
            });
        }
        EDITS
    }
}

fn assert_stays(plan: &Plan<'_>) {
    let text = plan.to_string();
    let again = plan.explored().plan_from(plan.options(), &text.parse().unwrap()).unwrap();
    assert_eq!(again.to_string(), text, "planning from a snapshot changes it");
    let names = |plan: &Plan<'_>| Vec::from_iter(plan.scenarios().iter().map(|each| each.name.clone()));
    assert_eq!(names(&again), names(plan), "planning from a snapshot renames tests, in\n{text}");
}

/// What holds with any options.
fn assert_sound(Case { kept, .. }: &Case<'_>) {
    assert_stays(kept);
    let program = kept.explored().program();
    let stops_anywhere = kept.options().derive == Some(Derive::UntilRevisit);
    let (mut ids, mut traces) = (BTreeSet::new(), Vec::new());
    for planned in kept.scenarios() {
        let trace = planned.scenario.trace();
        let mut state = program.start(&trace.inputs);
        program.replay(trace.clone()).unwrap();
        for (choice, arguments) in trace.moves(program) {
            state = program.apply(&state, choice, arguments).unwrap();
        }
        assert!(
            stops_anywhere || program.can_stop(&state),
            "{} stops where it may not, in\n{kept}",
            planned.name
        );
        assert!(ids.insert(&planned.short_id), "{} has the id of another, in\n{kept}", planned.name);
        assert!(
            planned.pin.is_some() || !traces.contains(&trace),
            "{} equals another, in\n{kept}",
            planned.name
        );
        traces.push(trace);
    }
}

/// What holds without a budget.
fn assert_kept(case: &Case<'_>) {
    assert_sound(case);
    let Case { edit, before, kept, fresh } = case;
    let out_of_reach = BTreeSet::from_iter(fresh.uncovered());
    let is_left_to_chance =
        |goal: Goal| kept.options().derive == Some(Derive::Transitions) && goal.kind() == "effects";
    for goal in kept.uncovered() {
        assert!(
            out_of_reach.contains(&goal) || is_left_to_chance(goal),
            "only a fresh plan meets {}, not\n{kept}",
            goal.describe(kept.model())
        );
    }
    // A pin is the cheapest way through its waypoints, so the model alone says which scenario it is.
    for old in before.scenarios().iter().filter(|old| old.pin.is_none()) {
        let Some(scenario) = if_still_legal(&old.scenario, kept.explored()) else { continue };
        if kept.scenarios().iter().any(|new| new.pin.is_some() && new.scenario == scenario) {
            // It gives way to a pin that equals it.
            continue;
        }
        let new = with_id(kept, &old.short_id).unwrap_or_else(|| panic!("{} is gone from\n{kept}", old.name));
        assert_eq!(new.scenario, scenario, "{} has changed", old.name);
        assert!(label(new) == label(old), "{} became {}", old.name, new.name);
    }
    if matches!(edit, Edit::ChangeRisk | Edit::ChangeCost) {
        assert_eq!(stories(kept), stories(before));
    }
}

pub fn with_id<'p, 'm>(plan: &'p Plan<'m>, id: &str) -> Option<&'p Planned<'m>> {
    plan.scenarios().iter().find(|planned| planned.short_id == id)
}

fn label<'p>(planned: &'p Planned<'_>) -> &'p str {
    match TestName::parse(&planned.name).unwrap() {
        TestName::Pin(words) | TestName::Ranked { words, .. } | TestName::Unranked { words, .. } => words,
    }
}

fn stories(plan: &Plan<'_>) -> BTreeSet<(String, Vec<String>)> {
    plan.scenarios().iter().map(|planned| (planned.short_id.clone(), planned.story().collect())).collect()
}

/// The same inputs, transitions and arguments in the edited model. Without calls, each transition has one exit.
pub fn if_still_legal<'m>(old: &Scenario<'_>, edited: &Explored<'m>) -> Option<Scenario<'m>> {
    let (model, program): (&Model, _) = (edited.model(), edited.program());
    let mut trace = Trace::new(old.trace().inputs.clone());
    program.replay(trace.clone()).ok()?;
    let mut state = program.start(&trace.inputs);
    for (transition, arguments) in old.transitions_with_arguments() {
        let arrow = old.model().arrow(transition);
        let is_same = |exit: &&ExitId| model.arrow(program.exits[**exit].transition) == arrow;
        let choice = Choice { exit: *program.rivals(&state).flatten().find(is_same)? };
        trace.push(choice, arguments);
        state = program.apply(&state, choice, arguments).ok()?;
    }
    if program.can_stop(&state) { edited.scenario_of(trace).ok() } else { None }
}

#[test]
fn legal_scenarios_stay_and_every_goal_of_a_fresh_plan_is_met() {
    Setup { seeds: 20, parts: 15..=40, ..Setup::with("") }.for_edits(assert_kept);
}

#[test]
fn plans_stay_without_ranks() {
    Setup::with("rank = false").for_edits(assert_kept);
}

#[test]
fn plans_stay_with_a_budget_of_all() {
    Setup { parts: 15..=20, ..Setup::with("budget = all") }.for_edits(assert_kept);
}

#[test]
fn least_tours_stay() {
    Setup { kinds: &[Kind::Lts], ..Setup::with("derive = transitions") }.for_edits(assert_kept);
}

#[test]
fn tours_of_pairs_stay() {
    Setup { kinds: &[Kind::Lts], ..Setup::with("derive = transition_pairs") }.for_edits(assert_kept);
}

#[test]
fn paths_until_a_revisit_stay() {
    Setup { kinds: &[Kind::Lts], parts: 15..=20, ..Setup::with("derive = until_revisit") }
        .for_edits(assert_kept);
}

#[test]
fn plans_of_models_that_are_explored_in_part_stay() {
    let mut limits = Limits::DEFAULT;
    limits.whole = 4;
    let mut parts = 0;
    Setup { limits, ..Setup::with("") }.for_edits(|case| {
        assert_kept(case);
        if !case.kept.explored().is_whole() {
            parts += 1;
        }
    });
    assert!(parts >= 20, "only {parts} models were explored in part");
}

#[test]
fn no_kept_scenario_passes_what_is_avoided() {
    Setup { seeds: 10, ..Setup::with("avoid = [ACTION]") }.for_edits(|case| {
        assert_kept(case);
        let avoided = case.kept.options().avoid[0].to_string();
        assert!(case.kept.scenarios().iter().all(|each| each.steps().all(|step| step != avoided)));
    });
}

#[test]
fn every_kept_scenario_passes_what_is_demanded() {
    Setup::with("through = [ACTION]").for_edits(|case| {
        assert_kept(case);
        let demanded = case.kept.options().through[0].to_string();
        assert!(case.kept.scenarios().iter().all(|each| each.steps().any(|step| step == demanded)));
    });
}

#[test]
fn a_kept_plan_fits_its_budget_and_a_fresh_one_covers_less_than_a_tenth_more_risk() {
    for budget in ["budget = 1", "budget = 3", "budget = 40s", "budget = 2min"] {
        Setup { seeds: 3, ..Setup::with(budget) }.for_edits(|case| {
            assert_sound(case);
            let Case { kept, fresh, .. } = case;
            match kept.options().budget.unwrap() {
                Budget::Cost(most) => assert!(kept.cost() <= most, "{kept}"),
                Budget::Scenarios(Amount::Count(most)) => {
                    assert!(kept.scenarios().len() as u64 <= most, "{kept}")
                }
                other => unreachable!("{other:?}"),
            }
            let (risk, fresh_risk) = (kept.risk().to_f64(), fresh.risk().to_f64());
            assert!(
                fresh_risk <= risk || 10.0 * fresh_risk < 11.0 * risk,
                "{fresh_risk} against {risk} of\n{kept}"
            );
        });
    }
}
