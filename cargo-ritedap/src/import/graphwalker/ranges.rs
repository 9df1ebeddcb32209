//! Which values GraphWalker's undeclared variables take, found by running the model. A counter that runs away is
//! given a bound, and the run starts again.

use std::collections::{BTreeSet, HashSet};

use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use ritedap_core::Span;
use ritedap_core::draft::{Name, Operator};

use super::script::{Assignment, Script, ScriptError, Value};
use crate::Failure;
use crate::import::graph::Graph;

/// How many values the runs may copy or work out, all together, and how many a stored state counts as.
const MAX_WORK: usize = 16_000_000;
const STATE_WORK: usize = 16;
/// A counter has run away when it is this far past four times the largest number that it is used with.
const LEEWAY: i64 = 64;

/// The scripts of one edge.
#[derive(Clone, Default)]
pub(super) struct Rule {
    pub guard: Option<Condition>,
    pub actions: Vec<Assignment>,
}

/// A guard, and where it is written.
#[derive(Clone)]
pub(super) struct Condition {
    pub script: Script,
    pub span: Span,
}

/// A variable that has left its range.
#[derive(Clone, Copy)]
struct Runaway {
    variable: usize,
    /// 1 if it grew, and -1 if it fell.
    sign: i64,
}

/// Everything that runs.
pub(super) struct Program {
    pub variables: Vec<Name>,
    /// What runs before the first step.
    pub setup: Vec<Assignment>,
    /// The rule of each edge of the graph.
    pub rules: Vec<Rule>,
}

/// What is known of one variable.
#[derive(Clone, Default)]
pub(super) struct Range {
    pub first: Option<Value>,
    pub values: BTreeSet<Value>,
    pub is_assigned: bool,
    /// How far from 0 it is allowed, if it would go on for ever.
    pub bound: Option<i64>,
    /// The largest magnitude of a number that it is used with.
    largest: i64,
    /// Whether it is ever lowered, or used other than in a comparison with a constant.
    is_exact: bool,
}

struct Runner<'p> {
    program: &'p mut Program,
    ranges: Vec<Range>,
    /// The value of `--bound`.
    chosen: Option<i64>,
    work: usize,
}

/// The range of each variable. The rules are changed so that they keep within the bounds.
pub(super) fn find(
    graph: &mut Graph,
    start: NodeIndex,
    program: &mut Program,
    bound: Option<u32>,
) -> Result<Vec<Range>, Failure> {
    let ranges = vec![Range::default(); program.variables.len()];
    let mut runner = Runner { program, ranges, chosen: bound.map(i64::from), work: 0 };
    runner.survey()?;
    while let Some(runaway) = runner.run(graph, start)? {
        let remark = runner.add_bound(runaway)?;
        graph.remark(format!("{remark} Choose another bound with `--bound`."));
    }
    Ok(runner.ranges)
}

impl Runner<'_> {
    /// Runs the set-up, and records how each variable is used.
    fn survey(&mut self) -> Result<(), Failure> {
        let mut first = vec![None; self.ranges.len()];
        for Assignment { variable, value, span } in &self.program.setup {
            first[*variable] = Some(value.evaluate(&first).map_err(|why| self.error(why, *span))?);
        }
        let mut constants = first.clone();
        for action in self.program.rules.iter().flat_map(|rule| &rule.actions) {
            self.ranges[action.variable].is_assigned = true;
            constants[action.variable] = None;
        }
        for rule in &self.program.rules {
            if let Some(guard) = &rule.guard {
                record_uses(&guard.script, None, &constants, &mut self.ranges);
            }
            for action in &rule.actions {
                record_uses(&action.value, Some(action.variable), &constants, &mut self.ranges);
            }
        }
        for (range, first) in self.ranges.iter_mut().zip(first) {
            range.first = first;
            range.largest = range.largest.max(range.first_magnitude());
        }
        Ok(())
    }

    /// Visits every state, unless a variable runs away first.
    fn run(&mut self, graph: &Graph, start: NodeIndex) -> Result<Option<Runaway>, Failure> {
        let first = Vec::from_iter(self.ranges.iter().map(|range| range.first.clone()));
        for range in &mut self.ranges {
            range.values = range.first.iter().cloned().collect();
        }
        // Depth first, so that one counter runs away before the others have multiplied the states.
        let mut seen = HashSet::new();
        let mut open = vec![(start, first)];
        let sizes = Vec::from_iter(self.program.rules.iter().map(Rule::size));
        self.work += sizes.iter().sum::<usize>();
        while let Some((node, before)) = open.pop() {
            self.work += STATE_WORK;
            for edge in graph.flow.edges(node) {
                let Rule { guard, actions } = &self.program.rules[edge.id().index()];
                self.work += before.len() + sizes[edge.id().index()];
                if self.work > MAX_WORK {
                    let message = "the variables of this model take too many values to try them all";
                    let help = "give the counters a small bound, such as `--bound 3`";
                    return Err(Failure::model(edge.weight().label.span, message, help));
                }
                if let Some(Condition { script, span }) = guard
                    && !script.holds(&before).map_err(|why| self.error(why, *span))?
                {
                    continue;
                }
                let mut after = before.clone();
                for Assignment { variable, value, span } in actions {
                    let value = value.evaluate(&after).map_err(|why| self.error(why, *span))?;
                    let range = &mut self.ranges[*variable];
                    if let Value::Integer(number) = value
                        && number.saturating_abs() > range.max_magnitude(self.chosen)
                    {
                        return Ok(Some(Runaway { variable: *variable, sign: number.signum() }));
                    }
                    range.values.insert(value.clone());
                    after[*variable] = Some(value);
                }
                if seen.insert((edge.target(), after.clone())) {
                    open.push((edge.target(), after));
                }
            }
        }
        Ok(None)
    }

    /// Keeps a variable within a bound on the side of `sign`, and says how. No walk is added to the original's.
    fn add_bound(&mut self, runaway: Runaway) -> Result<String, Failure> {
        let Runaway { variable, sign } = runaway;
        let range = &mut self.ranges[variable];
        let name = &self.program.variables[variable];
        let least = if range.is_exact { 3 } else { 1 };
        let chosen = self.chosen.map(|chosen| chosen.max(range.first_magnitude()));
        let bound = *range.bound.insert(chosen.unwrap_or(range.largest.saturating_add(1).max(least)));
        // Past every number that it is compared with, a counter that never falls may as well stand still.
        let saturates = !range.is_exact && sign > 0 && bound > range.largest;
        for Rule { guard, actions } in &mut self.program.rules {
            let mut written = HashSet::new();
            for Assignment { variable: target, value, span } in actions {
                let is_stale = value.reads().any(|read| written.contains(&read));
                written.insert(*target);
                let step = value.step_of(variable);
                let is_within =
                    matches!(value, Script::Value(Value::Integer(number)) if *number * sign <= bound);
                if *target != variable || is_within || step.is_some_and(|step| step.signum() != sign) {
                    continue;
                }
                if saturates {
                    *value = value.clone().binary(Operator::Min, Script::Value(Value::Integer(bound)));
                    continue;
                }
                if is_stale {
                    let message =
                        format!("`{name}` has no bound, and its new value depends on an earlier action");
                    return Err(Failure::model(
                        *span,
                        message,
                        "limit it with a guard, or assign it in one statement",
                    ));
                }
                let fits = runaway.stays_within(bound, value);
                *guard = Some(match guard.take() {
                    Some(old) => Condition { script: old.script.binary(Operator::And, fits), span: old.span },
                    None => Condition { script: fits, span: *span },
                });
            }
        }
        if saturates {
            Ok(format!(
                "`{name}` has no bound. Here it stops counting at {bound}, which no guard tells from more."
            ))
        } else {
            Ok(format!("`{name}` has no bound. Here added guards keep it from going past {}.", bound * sign))
        }
    }

    fn error(&self, why: ScriptError, span: Span) -> Failure {
        match why {
            ScriptError::Unset(variable) => Failure::model(
                span,
                format!("`{}` can be read before it has a value", self.program.variables[variable]),
                "give it one in the `actions` of its model, or share it between models as a `global.` variable",
            ),
            ScriptError::Invalid => Failure::model(
                span,
                "this script mixes types, overflows or divides by zero",
                "compare values of one type, and write `n != 0` where a number is a condition",
            ),
        }
    }
}

/// Records how one script uses its variables. `target` is the variable that it is assigned to, if any.
fn record_uses(script: &Script, target: Option<usize>, constants: &[Option<Value>], ranges: &mut [Range]) {
    let constant = |script: &Script| match script.evaluate(constants) {
        Ok(Value::Integer(number)) => Some(number),
        _ => None,
    };
    let is_against_constant =
        |a: &Script, b: &Script| matches!(a, Script::Variable(_)) && constant(b).is_some();
    let parts = script.parts();
    let largest = parts.iter().filter_map(|part| constant(part)).map(i64::saturating_abs).max().unwrap_or(0);
    for variable in script.reads().chain(target) {
        ranges[variable].largest = ranges[variable].largest.max(largest);
    }

    // Counting up does not make the exact value matter.
    if let Script::Binary(Operator::Add, old, step) = script
        && matches!(**old, Script::Variable(old) if Some(old) == target)
        && constant(step).is_some_and(|step| step >= 0)
    {
        return;
    }
    if let Some(target) = target
        && constant(script).is_none()
    {
        ranges[target].is_exact = true;
    }
    for part in parts {
        let needs_exact_values = match part {
            Script::Binary(operator, a, b) if operator.compares() => {
                !is_against_constant(a, b) && !is_against_constant(b, a)
            }
            Script::Binary(Operator::And | Operator::Or, ..) | Script::Not(_) => false,
            // A variable inside a larger script is judged with the part around it.
            Script::Variable(_) => std::ptr::eq(part, script),
            _ => true,
        };
        if needs_exact_values {
            for variable in part.reads() {
                ranges[variable].is_exact = true;
            }
        }
    }
}

impl Runaway {
    /// The condition under which assigning `value` keeps the variable within `bound`.
    fn stays_within(self, bound: i64, value: &Script) -> Script {
        let limit = Script::Value(Value::Integer(bound * self.sign));
        if value.step_of(self.variable) == Some(self.sign) {
            // `n < 3` reads better than `n + 1 <= 3`.
            let operator = if self.sign > 0 { Operator::Less } else { Operator::Greater };
            return Script::Variable(self.variable).binary(operator, limit);
        }
        let operator = if self.sign > 0 { Operator::AtMost } else { Operator::AtLeast };
        value.clone().binary(operator, limit)
    }
}

impl Rule {
    /// How many values taking its edge works out.
    fn size(&self) -> usize {
        let guard = self.guard.as_ref().map_or(0, |guard| guard.script.parts().len());
        let actions: usize = self.actions.iter().map(|action| action.value.parts().len()).sum();
        1 + guard + actions
    }
}

impl Range {
    /// How far from 0 the variable may go before it has run away.
    fn max_magnitude(&self, chosen: Option<i64>) -> i64 {
        match (self.bound, chosen) {
            (Some(bound), _) => bound,
            (None, Some(chosen)) => chosen.max(self.first_magnitude()),
            (None, None) => self.largest.saturating_mul(4).saturating_add(LEEWAY),
        }
    }
    fn first_magnitude(&self) -> i64 {
        if let Some(Value::Integer(first)) = self.first { first.saturating_abs() } else { 0 }
    }
}

impl Script {
    /// The `k` of `variable + k`.
    fn step_of(&self, variable: usize) -> Option<i64> {
        let Self::Binary(operator, old, step) = self else { return None };
        match (operator, &**old, &**step) {
            (_, Self::Variable(old), _) if *old != variable => None,
            (Operator::Add, Self::Variable(_), Self::Value(Value::Integer(step))) => Some(*step),
            (Operator::Subtract, Self::Variable(_), Self::Value(Value::Integer(step))) => Some(-step),
            _ => None,
        }
    }
}
