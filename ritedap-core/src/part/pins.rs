//! Keeps the scenarios that are given: the traces that a plan needs, and a way through each pin.

use ritedap_machine::Trace;

use super::conditions::TRUE;
use super::search::{Found, Search};
use super::starts::Starts;
use super::stepper::{Move, Place, Point};
use super::way::Way;
use crate::model::{Pin, Target};
use crate::pins::spelled_out;
use crate::solve::{Setting, Solution};

/// How often a pin is followed from the start, since an early choice can shut the way to a later waypoint.
const ATTEMPTS: usize = 6;
const EXPANSIONS: usize = 100;

impl Starts<'_, '_> {
    pub fn keep_given(&mut self) {
        let subject = self.keeper.stepper.subject;
        for trace in &subject.needs.traces {
            self.keep_trace(trace);
        }
        for pin in &subject.model.pins {
            self.keep_pin(pin);
        }
    }

    fn keep_trace(&mut self, trace: &Trace) {
        let keeper = &mut *self.keeper;
        let moves = trace
            .moves(keeper.stepper.program)
            .map(|(choice, values)| Move { choice, arguments: values.to_vec() });
        let found = Found { moves: moves.collect(), origin: keeper.stepper.start(&trace.inputs) };
        if !keeper.has_error && keeper.keep_finished(&found).is_none() {
            keeper.keep_unrestricted(&found);
        }
    }

    fn keep_pin(&mut self, pin: &Pin) {
        let model = self.keeper.stepper.subject.model;
        if let Some(trace) = spelled_out(self.keeper.stepper.program, pin) {
            return self.keep_trace(&trace);
        }
        let position =
            |variable: usize| model.variables[..variable].iter().filter(|each| each.first.is_none()).count();
        let fixed = Vec::from_iter(pin.inputs.iter().map(|&(input, value)| (position(input.index()), value)));
        for _ in 0..ATTEMPTS {
            if let Some(found) = self.follow(pin, &fixed)
                && (self.keeper.keep_finished(&found).is_some() || self.keeper.keep_unrestricted(&found))
            {
                return;
            }
        }
    }

    /// Searches from each waypoint to the next.
    fn follow(&mut self, pin: &Pin, fixed: &[Setting]) -> Option<Found> {
        let preferred = self.random_inputs();
        let Solution::Found(inputs) = self.solve(fixed, &preferred) else { return None };
        let mut whole = Found { origin: self.keeper.stepper.start(&inputs), moves: Vec::new() };
        let mut point = whole.origin.clone();
        let model = self.keeper.stepper.subject.model;
        let mut may_have_arrived = true;
        for target in &pin.targets {
            // The transition that passes one waypoint can also arrive at the next.
            let last = whole.moves.last().map(|step| self.keeper.stepper.transition(step.choice.exit));
            if std::mem::take(&mut may_have_arrived) && target.is_reached(model, last) {
                continue;
            }
            let found = self.pass(target, &point, fixed)?;
            if point.depth == 0 {
                whole.origin = found.origin.clone();
            }
            whole.moves.extend(found.moves.iter().cloned());
            let Ok(after) = self.keeper.after(&found.origin, &found.moves) else { break };
            point = after;
            may_have_arrived = target.action(model).is_some();
        }
        if whole.moves.is_empty() {
            // A pin always moves.
            let _ = self.keeper.stepper.wander(&mut point, 1, &mut whole.moves);
        }
        Some(whole)
    }

    fn pass(&mut self, target: &Target, from: &Point, inputs: &[Setting]) -> Option<Found> {
        let keeper = &mut *self.keeper;
        let arguments = target.arguments.iter().enumerate();
        let arguments = Vec::from_iter(arguments.filter_map(|(position, value)| Some((position, (*value)?))));
        let mut places = Vec::from_iter(keeper.passing(target).into_iter().map(Place::Transition));
        keeper.sort_by_distance(from, &mut places);
        let mut best = None::<Found>;
        for place in places.into_iter().take(4) {
            let patience = keeper.patience(if best.is_some() { 0 } else { EXPANSIONS }, true);
            let own_inputs = keeper.stepper.inputs(from);
            let way = Way::new(&mut keeper.stepper, place, &TRUE, &arguments);
            let search = Search::new(&mut keeper.stepper, &way);
            let mut search = if from.depth == 0 {
                search.start_with_inputs(own_inputs, inputs)
            } else {
                search.start_at(&[from])
            };
            best = best.into_iter().chain(search.run(patience)).min_by_key(|found| found.moves.len());
        }
        best
    }
}
