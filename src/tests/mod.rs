//! The driver on models that are parsed at run time, with a fake system in place of an impl.

mod arguments;
mod failures;
mod follows;
mod hooks;
mod large;
mod lowering;
mod model_errors;
mod shrinks;
mod slips;
mod walks;

#[path = "../../ritedap-core/tests/properties/generate.rs"]
#[allow(dead_code, reason = "the core's tests use the rest")]
mod generate;

use ritedap_core::harness::transitions_passing;
use ritedap_machine::hash::Rng;
use ritedap_machine::{Call, Hook, MethodKind, Program, Trace};

use crate::driver::{Monitor, Outcome, Scenario, drive};
use crate::suite::{Origin, Planned, Suite};
use crate::system::{Invocation, System, Task};
use crate::{Model, Options};

/// A model as the tests of an attribute get it, for an impl that has every method.
struct Subject {
    model: Model,
    program: &'static Program,
    suite: Suite,
}

impl Subject {
    /// `None` if the model has an error.
    fn new(text: &str) -> Option<Self> {
        Self::with_options(text, "")
    }

    /// `None` also if the options leave no plan.
    fn with_options(text: &str, options: &str) -> Option<Self> {
        let model: Model = text.parse().ok()?;
        let options: Options = options.parse().unwrap();
        let plan = model.plan(&options).ok()?;
        let traces = plan.scenarios().iter().map(|planned| planned.scenario.trace().clone()).collect();
        drop(plan);
        Some(Self::with_traces(model, &options, traces))
    }

    /// A model that is neither verified nor planned. Its one scenario is `pin`.
    fn unplanned(text: &str, options: &str, pin: &str) -> Self {
        let model: Model = text.parse().unwrap_or_else(|error| panic!("{error}"));
        let trace = model.program().unwrap().parse_trace(pin).unwrap();
        Self::with_traces(model, &options.parse().unwrap(), vec![trace])
    }

    fn with_traces(model: Model, options: &Options, traces: Vec<Trace>) -> Self {
        let program: &'static Program = Box::leak(Box::new(model.program().unwrap()));
        let planned = traces.into_iter().map(|Trace { inputs, choices, arguments }| {
            let exits = Vec::from_iter(choices.iter().map(|choice| choice.exit.index()));
            Planned {
                id: "",
                name: "",
                filter: "",
                inputs: inputs.leak(),
                exits: exits.leak(),
                arguments: arguments.leak(),
            }
        });
        let passing = |waypoint| {
            let transitions = transitions_passing(&model, waypoint).unwrap();
            &*Vec::from_iter(transitions.iter().map(|id| id.index())).leak()
        };
        let suite = Suite {
            program: || unreachable!(),
            origin: Origin { module: "tests", ..Origin::default() },
            methods: Vec::from_iter(0..Hook::ALL.len() + program.actions.len() + program.nodes.len()).leak(),
            has_fixtures: false,
            planned: Vec::from_iter(planned).leak(),
            avoid: Vec::from_iter(options.avoid.iter().flat_map(passing).copied()).leak(),
            through: Vec::from_iter(options.through.iter().map(passing)).leak(),
            walk: None,
            shrink: None,
            tries: None,
            requires_transitions: false,
        };
        Self { model, program, suite }
    }

    fn scenario(&self, trace: Trace) -> Scenario {
        Scenario::new("abc123", self.program.replay(trace).unwrap())
    }

    fn run(&self, scenario: &Scenario, system: &mut dyn System) -> Outcome {
        pollster::block_on(drive(&self.suite, system, &mut scenario.clone(), None, &mut Unwatched))
    }

    /// Uniform choices, up to a dead end or a random length.
    fn random_trace(&self, rng: &mut Rng) -> Trace {
        let inputs = self.program.inputs().map(|input| {
            input.domain.low + rng.below((input.domain.high - input.domain.low + 1) as usize) as i64
        });
        let mut trace = Trace::new(inputs.collect());
        let mut state = self.program.start(&trace.inputs);
        for _ in 0..1 + rng.below(60) {
            let enabled = self.program.enabled(&state).unwrap();
            let Some(&choice) = enabled.get(rng.below(enabled.len().max(1))) else { break };
            state = self.program.apply(&state, choice, &[]).unwrap();
            trace.choices.push(choice);
        }
        trace
    }
}

struct Unwatched;

impl Monitor for Unwatched {
    fn is_silent(&self) -> bool {
        true
    }

    fn allows_step(&mut self, _call: Call) -> bool {
        true
    }

    fn reach(&mut self, _scenario: &Scenario, _call: Call, _is_made: bool) {}

    fn around(&mut self, _scenario: &Scenario, _call: Call, poll: &mut dyn FnMut()) {
        poll();
    }
}

/// A system that hands each call to a closure, with the method's name. Dropping it is a call of `drop`.
struct Fake<F> {
    on_call: F,
    is_built: bool,
}

impl<F: FnMut(&str, Option<&Invocation<'_>>)> Fake<F> {
    fn new(on_call: F) -> Self {
        Self { on_call, is_built: false }
    }
}

impl<F: FnMut(&str, Option<&Invocation<'_>>)> System for Fake<F> {
    fn call<'a>(&'a mut self, invocation: &'a Invocation<'a>) -> Task<'a> {
        Box::pin(async move {
            let method = invocation.call.method;
            (self.on_call)(invocation.replay.program().method_name(method), Some(invocation));
            self.is_built |= method == MethodKind::Hook(Hook::Start);
        })
    }

    fn is_built(&self) -> bool {
        self.is_built
    }

    fn discard(&mut self) {
        if std::mem::take(&mut self.is_built) {
            (self.on_call)("drop", None);
        }
    }
}
