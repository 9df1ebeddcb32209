//! Which methods a scenario calls, in which order, and what their parameters are filled with.

use crate::{ActionId, Kind, NodeId, Program, Replay, Transition};

/// A method that the driver calls by a name of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Hook {
    /// Builds the value, anew for each scenario.
    Start,
    /// Returns what the system answered.
    Output,
    /// Runs after `start`, and after every action and its effects.
    Invariant,
    /// Runs when the scenario has reached its end.
    End,
    /// Runs last, also after a failure.
    Teardown,
}

/// Which method of an impl is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MethodKind {
    /// That of an action, as it runs.
    Action(ActionId),
    /// That of a decision or state, as a scenario arrives there.
    Node(NodeId),
    /// One of the driver's own.
    Hook(Hook),
}

/// One call of a method, if the impl has it. Numbers are positions in a [`Replay`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Call {
    /// The method.
    pub method: MethodKind,
    /// How many actions have begun: 1 in the first, and 0 before it.
    pub step: usize,
    /// The position of the state that the method sees.
    pub state: usize,
    /// The position of the choice that is being made, or was made last.
    pub choice: Option<usize>,
}

impl Hook {
    /// Every hook.
    pub const ALL: [Self; 5] = [Self::Start, Self::Output, Self::Invariant, Self::End, Self::Teardown];

    /// The name of its method.
    pub fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Output => "output",
            Self::Invariant => "invariant",
            Self::End => "end",
            Self::Teardown => "teardown",
        }
    }

    /// The hook with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|hook| hook.name() == name)
    }
}

impl MethodKind {
    /// Whether the method is called as this transition of an activity is taken.
    pub fn comes_with(self, transition: &Transition) -> bool {
        match self {
            Self::Hook(_) => false,
            Self::Action(action) => transition.action == Some(action),
            Self::Node(node) => transition.from == node,
        }
    }
}

impl Program {
    /// The name of a method, as the model spells it.
    pub fn method_name(&self, method: MethodKind) -> &str {
        match method {
            MethodKind::Action(action) => &self.actions[action].name,
            MethodKind::Node(node) => &self.nodes[node].name,
            MethodKind::Hook(hook) => hook.name(),
        }
    }

    /// A number that no other method of this program has, for generated code to match on.
    pub fn method_number(&self, method: MethodKind) -> usize {
        match method {
            MethodKind::Hook(hook) => hook as usize,
            MethodKind::Action(action) => Hook::ALL.len() + action.index(),
            MethodKind::Node(node) => Hook::ALL.len() + self.actions.len() + node.index(),
        }
    }
}

impl Call {
    /// The call of `teardown`, if this one was the last to begin.
    #[must_use]
    pub fn teardown(self) -> Self {
        Self { method: MethodKind::Hook(Hook::Teardown), ..self }
    }
}

impl<'p> Replay<'p> {
    /// Every call of a scenario that passes, from `start` to `teardown`.
    pub fn calls(&self) -> Vec<Call> {
        let mut calls = Vec::new();
        self.update_calls(&mut calls, 0);
        calls
    }

    /// Makes `calls` the [`Replay::calls`] again, after the trace has changed from a position on. If the choice there
    /// is observed, the calls up to those that tell it stay as they were.
    pub fn update_calls(&self, calls: &mut Vec<Call>, changed: usize) {
        let program = self.program;
        let is_lts = program.kind == Kind::Lts;
        let is_last_step =
            |call: &Call| matches!(call.method, MethodKind::Action(_)) && call.state <= changed;
        let last_step = calls.iter().rposition(is_last_step);
        let mut at = match last_step {
            Some(index) => Call { step: calls[index].step - 1, ..calls[index] },
            None => Call { method: MethodKind::Hook(Hook::Start), step: 0, state: 0, choice: None },
        };
        calls.truncate(last_step.unwrap_or(0));
        let mut push = |method, at: Call| calls.push(Call { method, ..at });
        if last_step.is_none() {
            push(MethodKind::Hook(Hook::Start), at);
            push(MethodKind::Hook(Hook::Invariant), at);
            if is_lts {
                push(MethodKind::Node(program.sites[program.first_site].node), at);
            }
        }

        let mut invariant_after = None;
        for position in at.state..self.trace.choices.len() {
            let transition = program.transition(self.trace.choices[position]);
            at.choice = Some(position);
            if let Some(action) = transition.action {
                at.step += 1;
                push(MethodKind::Action(action), at);
                invariant_after = Some(self.last_effect_of(position));
            } else if transition.label.is_some() {
                push(MethodKind::Node(transition.from), at);
            }

            at.state = position + 1;
            if transition.output.is_some() {
                push(MethodKind::Hook(Hook::Output), at);
            }
            if invariant_after == Some(position) {
                push(MethodKind::Hook(Hook::Invariant), at);
            }
            if is_lts {
                push(MethodKind::Node(transition.to), at);
            }
        }
        if self.is_complete() {
            push(MethodKind::Hook(Hook::End), at);
        }
        push(MethodKind::Hook(Hook::Teardown), at);
    }

    /// An action's effects are those up to the next action. This is the last choice among them that changes a value,
    /// or that is observed and so might.
    fn last_effect_of(&self, action: usize) -> usize {
        let mut last = action;
        for position in action + 1..self.trace.choices.len() {
            let transition = self.program.transition(self.trace.choices[position]);
            if transition.action.is_some() {
                break;
            }
            if transition.is_observed || self.states[position].values() != self.states[position + 1].values()
            {
                last = position;
            }
        }
        last
    }

    /// The value of the argument with this name, in the step that a call belongs to or follows.
    pub fn argument_at(&self, call: Call, name: &str) -> Option<i64> {
        let is_step =
            |&position: &usize| self.program.transition(self.trace.choices[position]).action.is_some();
        let step = (0..=call.choice?).rfind(is_step)?;
        let arguments = self.program.arguments(self.trace.choices[step].exit);
        Some(self.arguments(step)[arguments.iter().position(|argument| argument.name == name)?])
    }

    /// The transition that is being taken at a call, or was last.
    pub fn transition_at(&self, call: Call) -> Option<&'p Transition> {
        Some(self.program.transition(self.trace.choices[call.choice?]))
    }

    /// The node that a call stands at. For an action of an LTS, that is the state which it leaves.
    pub fn node_at(&self, call: Call) -> NodeId {
        match self.transition_at(call) {
            Some(transition) if call.choice == Some(call.state) => transition.from,
            Some(transition) => transition.to,
            None => self.program.sites[self.program.first_site].node,
        }
    }

    /// The outcome that the scenario takes at `decision` after a call, and before that method runs again. It is a
    /// position among the decision's transitions.
    pub fn next_outcome(&self, call: Call, decision: NodeId) -> Option<usize> {
        let choice = self.trace.choices.get(self.outcome_position(call, decision))?;
        let taken = self.program.exits[choice.exit].transition;
        self.program.nodes[decision].transitions.iter().position(|&outcome| outcome == taken)
    }

    /// The position of the choice that settles [`Replay::next_outcome`], or the length of the trace if its end does.
    pub fn outcome_position(&self, call: Call, decision: NodeId) -> usize {
        let first = match call.choice {
            // A decision's own method is told the outcome that it is about to take.
            Some(own) if call.method == MethodKind::Node(decision) => own,
            Some(own) => own + 1,
            None => 0,
        };
        for position in first..self.trace.choices.len() {
            let transition = self.program.transition(self.trace.choices[position]);
            if transition.from == decision || call.method.comes_with(transition) {
                return position;
            }
        }
        self.trace.choices.len()
    }
}
