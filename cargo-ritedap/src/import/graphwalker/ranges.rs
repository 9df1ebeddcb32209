//! Which values GraphWalker's undeclared variables take, found by running the model. A counter that runs away is
//! given a bound, and the run starts again.

use std::collections::{BTreeSet, HashSet};

use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use ritedap_core::Span;
use ritedap_core::draft::{Name, Operator};

use super::script::{Assignment, Script, Value};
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
    pub guard: Option<(Script, Span)>,
    pub actions: Vec<Assignment>,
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
    while let Some((variable, sign)) = runner.run(graph, start)? {
        let remark = runner.add_bound(variable, sign)?;
        graph.remark(format!("{remark} Choose another bound with `--bound`."));
    }
    Ok(runner.ranges)
}

impl Runner<'_> {
    /// Runs the set-up, and notes how each variable is used.
    fn survey(&mut self) -> Result<(), Failure> {
        let (Program { setup, rules, .. }, mut first) = (&*self.program, vec![None; self.ranges.len()]);
        for Assignment { variable, value, span } in setup {
            first[*variable] = Some(value.evaluate(&first).map_err(|why| self.error(why, *span))?);
        }
        let actions = || rules.iter().flat_map(|rule| &rule.actions);
        let mut constants = first.clone();
        for action in actions() {
            (self.ranges[action.variable].is_assigned, constants[action.variable]) = (true, None);
        }
        let constant = |script: &Script| match script.evaluate(&constants) {
            Ok(Value::Integer(number)) => Some(number),
            _ => None,
        };
        let guards = rules.iter().filter_map(|rule| Some((&rule.guard.as_ref()?.0, None)));
        for (script, target) in guards.chain(actions().map(|action| (&action.value, Some(action.variable)))) {
            let parts = script.parts();
            let largest = parts.iter().filter_map(|part| constant(part)).map(i64::saturating_abs).max();
            for variable in script.reads().chain(target) {
                self.ranges[variable].largest = self.ranges[variable].largest.max(largest.unwrap_or(0));
            }
            if let Script::Binary(Operator::Add, old, step) = script
                && matches!(**old, Script::Variable(old) if Some(old) == target)
                && constant(step).is_some_and(|step| step >= 0)
            {
                continue;
            }
            let mut inexact = Vec::from_iter(target.filter(|_| constant(script).is_none()));
            for part in parts {
                match part {
                    Script::Binary(operator, a, b) if operator.compares() => match (&**a, &**b) {
                        (Script::Variable(_), other) | (other, Script::Variable(_))
                            if constant(other).is_some() => {}
                        _ => inexact.extend(part.reads()),
                    },
                    Script::Binary(Operator::And | Operator::Or, ..) | Script::Not(_) => {}
                    Script::Variable(_) if !std::ptr::eq(part, script) => {}
                    _ => inexact.extend(part.reads()),
                }
            }
            inexact.into_iter().for_each(|variable| self.ranges[variable].is_exact = true);
        }
        for (range, first) in self.ranges.iter_mut().zip(first) {
            if let Some(Value::Integer(number)) = first {
                range.largest = range.largest.max(number.saturating_abs());
            }
            range.first = first;
        }
        Ok(())
    }

    /// Visits every state. Ends at a variable that runs away, and returns it with the sign of its value.
    fn run(&mut self, graph: &Graph, start: NodeIndex) -> Result<Option<(usize, i64)>, Failure> {
        let first = Vec::from_iter(self.ranges.iter().map(|range| range.first.clone()));
        self.ranges.iter_mut().for_each(|range| range.values = range.first.iter().cloned().collect());
        // Depth first, so that one counter runs away before the others have multiplied the states.
        let (mut seen, mut open) = (HashSet::new(), vec![(start, first)]);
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
                if let Some((guard, span)) = guard
                    && !guard.holds(&before).map_err(|why| self.error(why, *span))?
                {
                    continue;
                }
                let mut after = before.clone();
                for Assignment { variable, value, span } in actions {
                    let value = value.evaluate(&after).map_err(|why| self.error(why, *span))?;
                    let range = &mut self.ranges[*variable];
                    let reach = self.chosen.map(|chosen| chosen.max(range.first_magnitude()));
                    let reach = reach.unwrap_or(range.largest.saturating_mul(4).saturating_add(LEEWAY));
                    match value {
                        Value::Integer(number) if number.saturating_abs() > range.bound.unwrap_or(reach) => {
                            return Ok(Some((*variable, number.signum())));
                        }
                        _ => range.values.insert(value.clone()),
                    };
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
    fn add_bound(&mut self, variable: usize, sign: i64) -> Result<String, Failure> {
        let (range, name) = (&mut self.ranges[variable], &self.program.variables[variable]);
        let least = if range.is_exact { 3 } else { 1 };
        let chosen = self.chosen.map(|chosen| chosen.max(range.first_magnitude()));
        let bound = *range.bound.insert(chosen.unwrap_or(range.largest.saturating_add(1).max(least)));
        // Past every number that it is compared with, a counter that never falls may as well stand still.
        let saturates = !range.is_exact && sign > 0 && bound > range.largest;
        let limit = |number| Script::Value(Value::Integer(number));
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
                    *value = value.clone().binary(Operator::Min, limit(bound));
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
                let (strict, loose) = if sign > 0 {
                    (Operator::Less, Operator::AtMost)
                } else {
                    (Operator::Greater, Operator::AtLeast)
                };
                let fits = match step == Some(sign) {
                    true => Script::Variable(variable).binary(strict, limit(bound * sign)),
                    false => value.clone().binary(loose, limit(bound * sign)),
                };
                *guard = Some(match guard.take() {
                    Some((guard, span)) => (guard.binary(Operator::And, fits), span),
                    None => (fits, *span),
                });
            }
        }
        Ok(match saturates {
            true => format!(
                "`{name}` has no bound. Here it stops counting at {bound}, which no guard tells from more."
            ),
            false => {
                format!("`{name}` has no bound. Here added guards keep it from going past {}.", bound * sign)
            }
        })
    }

    fn error(&self, unset: Option<usize>, span: Span) -> Failure {
        match unset.map(|variable| &self.program.variables[variable]) {
            Some(name) => Failure::model(
                span,
                format!("`{name}` can be read before it has a value"),
                "give it one in the `actions` of its model, or share it between models as a `global.` variable",
            ),
            None => Failure::model(
                span,
                "this script mixes types, overflows or divides by zero",
                "compare values of one type, and write `n != 0` where a number is a condition",
            ),
        }
    }
}

impl Rule {
    /// How many values taking its edge works out.
    fn size(&self) -> usize {
        let scripts =
            self.guard.iter().map(|(guard, _)| guard).chain(self.actions.iter().map(|action| &action.value));
        1 + scripts.map(|script| script.parts().len()).sum::<usize>()
    }
}

impl Range {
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
