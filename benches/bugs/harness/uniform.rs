//! The baseline: a walk that gives each allowed action the same chance.

use crate::subject::Subject;

const RESTART_AFTER: usize = 50;

/// Walks up to the step limit. It restarts after 50 steps, or where the model allows nothing.
pub fn run(subject: Subject) {
    let mut rng = fastrand::Rng::with_seed(crate::seed());
    // The judge stops it long before this many scenarios.
    for _ in 0..crate::step_limit().expect("a uniform walk has a step limit") {
        let mut state = subject.start();
        let mut system = (subject.build)();
        system.check();
        for _ in 0..RESTART_AFTER {
            let Some(action) = rng.choice(subject.enabled(&state)) else { break };
            state = subject.after(&state, action).unwrap();
            system.act(action);
            system.check();
        }
    }
}
