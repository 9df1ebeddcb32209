//! Prints and records each call of a planned scenario as it starts, so that a hang shows its place.

use std::time::Instant;

use ritedap_machine::{Call, MethodKind};
use ritedap_record::{Event, Step};

use crate::driver::{Monitor, Scenario};
use crate::recorder::Recorder;
use crate::snapshots::{self, Detector};
use crate::suite::{Planned, Suite};

pub(crate) struct Narrator<'n> {
    suite: &'n Suite,
    planned: &'n Planned,
    /// The last call that made a choice. Which one follows the output of its method.
    pending: Option<Call>,
    /// How many choices are known to be the planned ones.
    as_planned: usize,
    /// Once the scenario has left the planned steps, which alone can have accepted snapshots.
    pub off_plan: Option<Detector>,
    recorder: &'n mut Recorder,
    /// The step or the observed decision that has not been counted yet, and when it began.
    running: Option<(Call, Instant)>,
}

impl<'n> Narrator<'n> {
    pub fn new(suite: &'n Suite, planned: &'n Planned, recorder: &'n mut Recorder) -> Self {
        Self { suite, planned, pending: None, as_planned: 0, off_plan: None, recorder, running: None }
    }
}

impl Monitor for Narrator<'_> {
    fn is_silent(&self) -> bool {
        false
    }

    fn allows_step(&mut self, _call: Call) -> bool {
        true
    }

    fn reach(&mut self, scenario: &Scenario, call: Call, is_made: bool) {
        let (program, choices) = (scenario.replay.program(), &scenario.replay.trace().choices);
        let transition = |call: Call| Some(program.exits[choices[call.choice?].exit].transition);
        if let Some((earlier, began)) = self.running.take_if(|(earlier, _)| !scenario.is_open_at(*earlier))
            && let Some(transition) = transition(earlier)
        {
            self.recorder.count(transition, began.elapsed());
        }
        if let Some(earlier) = self.pending.take_if(|earlier| !scenario.is_open_at(*earlier))
            && let Some(line) = scenario.choice_line(earlier)
        {
            println!("{line}");
        }
        if scenario.makes_a_choice(call) {
            self.pending = Some(call);
        }
        if is_made {
            println!("{}", scenario.line(call));
        }

        while self.off_plan.is_none() && call.choice.is_some_and(|last| self.as_planned <= last) {
            if self.planned.exits.get(self.as_planned) != Some(&choices[self.as_planned].exit.index()) {
                self.off_plan = Some(Detector::new());
            } else if scenario.is_open_at(call) && Some(self.as_planned) == call.choice {
                break;
            }
            self.as_planned += 1;
        }

        let is_step = matches!(call.method, MethodKind::Action(_));
        if is_step {
            let transition = transition(call).map(|id| id.index());
            self.recorder.write(&Event::Step(Step {
                number: call.step,
                transition,
                is_planned: self.off_plan.is_none(),
            }));
        }
        if is_step || (scenario.makes_a_choice(call) && scenario.is_open_at(call)) {
            self.running = Some((call, Instant::now()));
        }
    }

    fn around(&mut self, scenario: &Scenario, call: Call, poll: &mut dyn FnMut()) {
        if let Some(detector) = &self.off_plan {
            return detector.watch(poll);
        }
        // What tells this call from every other of the test binary.
        let mut label = format!("{}-{}-{}", self.suite.origin.module, self.planned.filter, call.step);
        if !matches!(call.method, MethodKind::Action(_)) {
            label = format!("{label}-{}", scenario.method_name(Some(call.method)));
        }
        snapshots::with_suffix(&label, poll);
    }
}
