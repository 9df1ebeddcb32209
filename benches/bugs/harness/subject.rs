//! One bug's model and system, as the tools other than ritedap see them.

use ritedap::machine::{Choice, Kind, Program, State};

/// A model and the system that it describes.
#[derive(Clone, Copy)]
pub struct Subject {
    program: &'static Program,
    /// Builds the system anew.
    pub build: fn() -> Box<dyn System>,
}

/// Both releases, behind the judge.
pub trait System {
    /// Runs the action with this name.
    fn act(&mut self, action: &str);

    /// Runs the invariant, if there is one.
    fn check(&mut self);
}

impl Subject {
    /// Panics unless the model is an LTS with no inputs, and each of `methods` is an action of it.
    pub fn new(program: &'static Program, methods: &[&str], build: fn() -> Box<dyn System>) -> Self {
        assert!(program.kind == Kind::Lts && program.inputs().count() == 0, "write an LTS with no inputs");
        for method in methods {
            let is_action = program.actions.iter().any(|action| action.name == *method);
            assert!(is_action, "`{method}` is neither an action nor the invariant");
        }
        Self { program, build }
    }

    /// The model's first state.
    pub fn start(&self) -> State {
        self.program.start(&[])
    }

    /// The actions that the model allows in `state`.
    pub fn enabled(&self, state: &State) -> Vec<&'static str> {
        self.program.enabled(state).unwrap().into_iter().map(|choice| self.action_of(choice)).collect()
    }

    /// The state after `action`, if the model allows it.
    pub fn after(&self, state: &State, action: &str) -> Option<State> {
        let choices = self.program.enabled(state).unwrap();
        let choice = choices.into_iter().find(|&choice| self.action_of(choice) == action)?;
        Some(self.program.apply(state, choice, &[]).unwrap())
    }

    fn action_of(&self, choice: Choice) -> &'static str {
        let action = self.program.transition(choice).action.expect("each transition has an action");
        &self.program.actions[action].name
    }
}
