//! What keeps "covered" honest: each single slip of a random model runs as the system, through the real driver.
//!
//! Which slips a scenario could reveal is decided by an interpreter that shares nothing with the planner or the
//! machine. The `slips` benchmark uses it too.

mod mutant;
mod random;
mod sketch;

use fastrand::Rng;
use ritedap_machine::{Hook, MethodKind};

use super::{Fake, Subject};
use crate::driver::Scenario;
use crate::{Model, Plan};
use mutant::{Mutant, Slip, mutants};
use random::Shape;
use sketch::{Sketch, State};

#[test]
fn the_default_plan_of_an_lts_reveals_every_slip() {
    let checked = check_default_plans(&ltss(100));
    for slip in [Slip::LimitOffByOne, Slip::ConditionLeftOut, Slip::EffectLeftOut, Slip::WrongTarget] {
        assert_enough(&checked, slip, 300);
    }
}

#[test]
fn the_default_plan_of_an_activity_reveals_every_slip() {
    let checked = check_default_plans(&activities(150));
    for slip in [Slip::LimitOffByOne, Slip::ConditionLeftOut, Slip::EffectLeftOut] {
        assert_enough(&checked, slip, 150);
    }
}

#[test]
fn a_least_tour_that_misses_an_effect_names_something_as_uncovered() {
    check_claims(&ltss(40), &["derive = transitions", "derive = transitions, budget = 1"]);
}

#[test]
fn a_budget_that_misses_an_effect_names_something_as_uncovered() {
    let budgets = ["budget = 1", "budget = 3", "budget = 40s"];
    check_claims(&ltss(20), &budgets);
    check_claims(&activities(40), &budgets);
}

fn ltss(count: usize) -> Vec<Case> {
    cases(count, |rng| {
        let shape = Shape::random(rng);
        random::lts(rng, shape)
    })
}

fn activities(count: usize) -> Vec<Case> {
    cases(count, random::activity)
}

/// The first `count` seeds whose models have no error of behaviour.
fn cases(count: usize, generate: impl Fn(&mut Rng) -> Sketch) -> Vec<Case> {
    let mut cases = Vec::new();
    for seed in 0..2 * count as u64 {
        let sketch = generate(&mut Rng::with_seed(seed));
        let text = sketch.to_string();
        let model: Model = text.parse().unwrap_or_else(|error| panic!("{text}\n{error}"));
        if model.explore().is_ok() {
            let subject = Subject::new(&text).unwrap_or_else(|| panic!("this model has no plan:\n{text}"));
            cases.push(Case { seed, sketch, subject });
        }
        if cases.len() == count {
            return cases;
        }
    }
    panic!("most of the random models have errors");
}

/// Fails unless each default plan fails each mutant that any scenario could. Returns the slips of those mutants.
fn check_default_plans(cases: &[Case]) -> Vec<Slip> {
    let mut checked = Vec::new();
    let mut misses = Vec::new();
    for case in cases {
        let plan = case.subject.model.plan(&crate::Options::default()).unwrap();
        let scenarios = case.scenarios(&plan);
        for mutant in mutants(&case.sketch) {
            let Some(failure) = mutant.shortest_failure() else { continue };
            checked.push(mutant.slip);
            if !case.reveals(&scenarios, &mutant) {
                misses.push(case.describe_miss("", &scenarios, &mutant, &failure));
            }
        }
    }
    assert_no_misses(&misses, &format!("of {} slips are not revealed", checked.len()));
    checked
}

/// Fails if a plan leaves nothing uncovered, though it misses an effect left out that a scenario could reveal.
fn check_claims(cases: &[Case], all_options: &[&str]) {
    let mut checked = 0;
    let mut misses = Vec::new();
    for case in cases {
        let mut revealable = Vec::new();
        for mutant in mutants(&case.sketch) {
            if mutant.slip == Slip::EffectLeftOut
                && let Some(failure) = mutant.shortest_failure()
            {
                revealable.push((mutant, failure));
            }
        }
        for options in all_options {
            let plan = match case.subject.model.plan(&options.parse().unwrap()) {
                Ok(plan) => plan,
                // No scenario may fit the time.
                Err(_) if options.ends_with("40s") => continue,
                Err(error) => panic!("{}\nhas no plan with `{options}`: {error}", case.sketch),
            };
            checked += revealable.len();
            if plan.uncovered().next().is_some() {
                continue;
            }
            let scenarios = case.scenarios(&plan);
            for (mutant, failure) in &revealable {
                if !case.reveals(&scenarios, mutant) {
                    misses.push(case.describe_miss(options, &scenarios, mutant, failure));
                }
            }
        }
    }
    assert_no_misses(&misses, &format!("of {checked} effects are missed by plans with nothing uncovered"));
    assert!(checked >= 100, "only {checked} mutants were checked");
}

/// Shows the miss with the least text.
fn assert_no_misses(misses: &[String], what: &str) {
    if let Some(smallest) = misses.iter().min_by_key(|miss| miss.len()) {
        panic!("{} {what}, such as this one:\n\n{smallest}", misses.len());
    }
}

fn assert_enough(checked: &[Slip], slip: Slip, least: usize) {
    let count = checked.iter().filter(|&&other| other == slip).count();
    assert!(count >= least, "only {count} mutants with {slip:?} were checked");
}

/// One model, as the interpreter and as the driver know it.
struct Case {
    seed: u64,
    sketch: Sketch,
    subject: Subject,
}

impl Case {
    /// The plan's scenarios. A system with no slip must pass them, or failures would prove nothing.
    fn scenarios(&self, plan: &Plan<'_>) -> Vec<Scenario> {
        let traces = plan.scenarios().iter().map(|planned| planned.scenario.trace().clone());
        let scenarios = Vec::from_iter(traces.map(|trace| self.subject.scenario(trace)));
        let sketch = &self.sketch;
        for scenario in &scenarios {
            let fails = self
                .fails(scenario, |state, edge| Some((sketch.take(state, edge), sketch.edges[edge].output)));
            assert!(!fails, "{sketch}\na right system fails {}", scenario.replay.text());
        }
        scenarios
    }

    fn reveals(&self, scenarios: &[Scenario], mutant: &Mutant<'_>) -> bool {
        scenarios.iter().any(|scenario| self.fails(scenario, |state, edge| mutant.follow(state, edge)))
    }

    /// Drives a system whose every step is `follow`, which is as [`Mutant::follow`].
    fn fails(
        &self,
        scenario: &Scenario,
        follow: impl Fn(State, usize) -> Option<(State, Option<&'static str>)>,
    ) -> bool {
        let input = scenario.replay.trace().inputs.first().copied().unwrap_or(0);
        let mut model_state = self.sketch.start(input);
        let mut system_state = model_state;
        let mut answer = None;
        let mut system = Fake::new(|_, invocation| {
            let Some(invocation) = invocation else { return };
            let is_edge = match invocation.call.method {
                MethodKind::Action(_) => true,
                MethodKind::Node(_) => !self.sketch.is_lts,
                MethodKind::Hook(_) => false,
            };
            if is_edge {
                let label = invocation.replay.transition_at(invocation.call).unwrap().label.as_deref();
                let edge = self.sketch.edge_named(model_state, invocation.step().source, label).unwrap();
                model_state = self.sketch.take(model_state, edge);
                (system_state, answer) = follow(system_state, edge).expect("the system cannot follow");
            } else if invocation.call.method == MethodKind::Hook(Hook::Output) {
                invocation.compare(Some(answer.unwrap().to_owned()));
            }
        });
        !self.subject.run(scenario, &mut system).failures.is_empty()
    }

    fn describe_miss(
        &self,
        options: &str,
        scenarios: &[Scenario],
        mutant: &Mutant<'_>,
        failure: &[usize],
    ) -> String {
        let mut text = format!("seed {}, options `{options}`\n{}\n{mutant}\n", self.seed, self.sketch);
        text += "these edges would reveal it:\n";
        for &edge in failure {
            text += &format!("    {}\n", self.sketch.edge_text(&self.sketch.edges[edge]));
        }
        text += "the plan:\n";
        for scenario in scenarios {
            text += &format!("    {}\n", scenario.replay.text());
        }
        text
    }
}
