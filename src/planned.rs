//! Runs a planned scenario: once, or where the system makes choices, until it has made the planned ones.

use std::collections::BTreeSet;

use ritedap_machine::{Program, TransitionId};

use crate::driver::{Guide, Outcome, Scenario, drive, yield_now};
use crate::follow::{Aim, Course, Exact, Odds, Pursuit, even_odds};
use crate::narrator::Narrator;
use crate::recorder::Recorder;
use crate::routes::{Route, Routes};
use crate::settings::Limit;
use crate::snapshots::is_snapshot_panic;
use crate::story::plural;
use crate::suite::{Planned, Suite};
use crate::system::System;

/// A scenario that takes one choice of the system several times is also run in one piece, if its even odds are at
/// least these. It may be the repetition that it tests.
const LEAST_ODDS_IN_ONE_PIECE: f64 = 1.0 / 16.0;

/// What became of a planned scenario.
pub(crate) enum Verdict {
    Passed,
    Failed(Box<(Scenario, Outcome)>),
    NotReached(NotReached),
}

/// The system was right in every run, but did not go the planned way.
pub(crate) struct NotReached {
    pub runs: u64,
    /// The first choice that it did not make, with its place, unless it made each in some run.
    pub choice: Option<String>,
    /// Whether some transition of the scenario was never taken, in any state.
    pub lacks_a_transition: bool,
}

pub(crate) async fn run_planned(
    suite: &Suite,
    program: &'static Program,
    planned: &Planned,
    tries: Limit,
    system: &mut dyn System,
    recorder: &mut Recorder,
) -> Verdict {
    let mut scenario = Scenario::new(planned.id, program.replay_unchecked(planned.trace()));
    println!("{}", scenario.title());
    if scenario.replay.trace().choices.iter().any(|&choice| program.transition(choice).is_observed) {
        let tries = if suite.has_fixtures { Limit { steps: Some(1), ..tries } } else { tries };
        let mut routes = Routes::new(suite, program);
        let route = routes.route(scenario.replay.trace(), usize::MAX);
        routes.learn_way_out(&route);
        let odds = Odds::new(program);
        let runs = Runs {
            suite,
            planned,
            system,
            recorder,
            routes,
            odds,
            route,
            taken: BTreeSet::new(),
            was_whole: false,
            has_snapshots: false,
        };
        return runs.pursue(tries).await.unwrap_or_else(Verdict::Failed);
    }
    let outcome =
        drive(suite, system, &mut scenario, None, &mut Narrator::new(suite, planned, recorder)).await;
    if outcome.failures.is_empty() { Verdict::Passed } else { Verdict::Failed(Box::new((scenario, outcome))) }
}

struct Runs<'r> {
    suite: &'r Suite,
    planned: &'r Planned,
    system: &'r mut dyn System,
    recorder: &'r mut Recorder,
    routes: Routes,
    odds: Odds,
    route: Route,
    taken: BTreeSet<TransitionId>,
    /// Whether one run has taken all edges of the scenario in a row.
    was_whole: bool,
    /// Whether a step has taken a snapshot off the plan. That ends a run, so only a whole one counts.
    has_snapshots: bool,
}

impl Runs<'_> {
    async fn pursue(mut self, tries: Limit) -> Result<Verdict, Box<(Scenario, Outcome)>> {
        let mut pursuit = Pursuit::new(&mut self.routes, &self.odds, &self.route, tries);
        while pursuit.pending().next().is_some() && !self.has_snapshots && pursuit.try_again() {
            self.run(pursuit.runs, &mut pursuit).await?;
        }
        let pending = Vec::from_iter(pursuit.pending());
        if !pending.is_empty() && !self.has_snapshots {
            return Ok(self.not_reached(pursuit.runs, &pending));
        }
        let route = self.route.clone();
        while !self.was_whole && self.matters_in_one_piece() && pursuit.try_again() {
            self.run(pursuit.runs, &mut Exact::new(&route)).await?;
        }
        Ok(if self.was_whole || !self.must_be_whole() {
            Verdict::Passed
        } else {
            self.not_reached(pursuit.runs, &[])
        })
    }

    fn must_be_whole(&self) -> bool {
        self.planned.is_pin() || self.has_snapshots
    }

    fn matters_in_one_piece(&self) -> bool {
        let mut chosen = BTreeSet::new();
        let mut choices = self.route.edges.iter().filter(|&&edge| self.routes.edges[edge].open_rivals > 1);
        let repeats = choices.any(|&edge| !chosen.insert(self.routes.edges[edge].transition));
        self.must_be_whole()
            || (repeats && even_odds(&self.routes, &self.route.edges) >= LEAST_ODDS_IN_ONE_PIECE)
    }

    async fn run(&mut self, number: u64, aim: &mut dyn Aim) -> Result<(), Box<(Scenario, Outcome)>> {
        if number > 1 {
            // As between two tests, the runtime gets to finish what the last run has aborted.
            yield_now().await;
            println!("run {number}, for what the system has not chosen yet");
        }
        let (mut course, mut scenario) =
            Course::start(self.planned.id, &mut self.routes, &mut self.odds, &self.route, aim);
        let mut narrator = Narrator::new(self.suite, self.planned, self.recorder);
        let guide: &mut dyn Guide = &mut course;
        let outcome = drive(self.suite, self.system, &mut scenario, Some(guide), &mut narrator).await;
        let edges = course.route.edges;
        let took_a_snapshot = narrator.off_plan.is_some_and(|detector| {
            detector.clean_up()
                || outcome.failures.first().is_some_and(|failure| is_snapshot_panic(&failure.panic))
        });
        if !outcome.failures.is_empty() && !took_a_snapshot {
            return Err(Box::new((scenario, outcome)));
        }
        let whole = self.route.edges.as_slice();
        let is_off_plan = self.has_snapshots || took_a_snapshot;
        self.was_whole |=
            edges == whole || (!is_off_plan && edges.windows(whole.len()).any(|part| part == whole));
        self.has_snapshots |= took_a_snapshot;
        self.taken.extend(edges.iter().map(|&edge| self.routes.edges[edge].transition));
        Ok(())
    }

    /// `pending` has the positions of the edges that were not taken.
    fn not_reached(&self, runs: u64, pending: &[usize]) -> Verdict {
        let edge = |position: usize| &self.routes.edges[self.route.edges[position]];
        let is_untaken = |&position: &usize| !self.taken.contains(&edge(position).transition);
        let observed = || pending.iter().copied().filter(|&position| edge(position).open_rivals > 1);
        let culprit = observed().find(is_untaken).or(observed().next()).or(pending.first().copied());
        let scenario = self.routes.scenario(self.planned.id, &self.route);
        Verdict::NotReached(NotReached {
            runs,
            choice: culprit.map(|position| scenario.choice_with_place(position)),
            lacks_a_transition: pending.iter().any(is_untaken),
        })
    }
}

impl NotReached {
    pub fn text(&self) -> String {
        let runs = plural(self.runs as usize, "run");
        match &self.choice {
            Some(choice) => format!("in {runs}, the system never chose {choice}"),
            None => format!("in {runs}, the system never made all of this scenario's choices in a row"),
        }
    }
}
