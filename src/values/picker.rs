//! Draws an action's arguments from their whole ranges, and most often where faults are.

use ritedap_machine::hash::Rng;
use ritedap_machine::{Argument, Domain, Guard, Program, Term};

use super::{Binding, Rules};

/// An argument of up to so many values is drawn evenly, and each value counts like an action of its own.
pub(crate) const FEW: u64 = 8;

/// Half of the values that are used again are among the last so many.
const RECENT: usize = 4;

/// Where a value comes from.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Any,
    End,
    /// A limit of [`Rules::limits`], from either side.
    Limit,
    /// A value of an earlier argument in the scenario.
    Used,
    /// One more or less than that.
    Neighbour,
    Small,
    /// A number in any guard, which may test the value once it is stored.
    Constant,
    /// A power of two, or any number below one.
    Magnitude,
}

/// The sources for a wide range, each as often as it is taken.
const WIDE: [Source; 16] = {
    use Source::*;
    [
        Any, Any, Any, End, End, Limit, Limit, Limit, Used, Used, Used, Neighbour, Small, Small, Constant,
        Magnitude,
    ]
};

/// The sources for more than [`FEW`] named or listed values.
const MANY: [Source; 6] = [Source::Any, Source::Any, Source::End, Source::Used, Source::Used, Source::Used];

#[derive(Clone)]
pub(crate) struct Picker {
    constants: Vec<i64>,
    /// The scenario's arguments so far.
    pub used: Vec<(i64, &'static Domain)>,
    /// A seed that makes each argument keep to a random half of its few values, or of its sources.
    pub subset: Option<u64>,
}

impl Picker {
    pub fn new(program: &Program) -> Self {
        let mut constants = Vec::new();
        for transition in &program.transitions {
            let Guard::If(guard) = &transition.guard else { continue };
            guard.visit(&mut |term| {
                if let Term::Constant(value) = term {
                    constants.push(*value);
                }
            });
        }
        constants.sort_unstable();
        constants.dedup();
        Self { constants, used: Vec::new(), subset: None }
    }

    /// Adds a step's arguments to those that were used.
    pub fn remember(&mut self, arguments: &'static [Argument], values: &[i64]) {
        for index in 0..values.len() {
            self.used.push((values[index], &arguments[index].domain));
        }
    }

    /// Draws each argument. Then it makes a guard hold if the action needs that, and now and then if not.
    pub fn draw(&self, rules: &Rules, binding: &mut Binding<'_>, rng: &mut Rng) {
        let arguments = rules.arguments;
        // A limit depends on the other arguments, so those come first.
        let mut at_limits = Vec::new();
        for (index, argument) in arguments.iter().enumerate() {
            if binding.is_free(index) {
                let (mut value, source) = self.pick(&argument.domain, self.mask(rules, index), rng);
                // Where the model knows no limit, the system's are most often ties.
                if source == Source::Limit && rules.limits[index].is_empty() {
                    value = self.used_value(&argument.domain, rng).unwrap_or(value);
                }
                binding.set(index, value);
                if source == Source::Limit && !rules.limits[index].is_empty() {
                    at_limits.push(index);
                }
            }
        }
        for index in at_limits {
            let limits = &rules.limits[index];
            let first = rng.below(limits.len());
            for next in first..first + limits.len() {
                let values = limits[next % limits.len()].values(binding);
                if !values.is_empty() {
                    // The first is on the limit itself, if any is.
                    binding.set(index, values[rng.below(values.len() + 1) % values.len()]);
                    break;
                }
            }
        }

        let pick = |index: usize, rng: &mut Rng| self.pick(&arguments[index].domain, u64::MAX, rng).0;
        if rules.guards.len() > rules.own_guards && rng.below(3) == 0 {
            let later = &rules.guards[rules.own_guards..];
            later[rng.below(later.len())].satisfy(binding, rng, &pick);
        }
        if rules.own_guards > 0 && (rules.needs_guard() || rng.below(3) == 0) {
            let first = rng.below(rules.own_guards);
            for next in first..first + rules.own_guards {
                if rules.guards[next % rules.own_guards].satisfy(binding, rng, &pick) {
                    break;
                }
            }
        }
    }

    /// A bit for each value or source that an argument keeps to.
    fn mask(&self, rules: &Rules, index: usize) -> u64 {
        let Some(seed) = self.subset else { return u64::MAX };
        Rng(seed ^ ((rules.rivals[0].index() as u64) << 16 | index as u64)).next_u64()
    }

    fn pick(&self, domain: &Domain, mask: u64, rng: &mut Rng) -> (i64, Source) {
        let last = domain.last_position();
        if last < FEW {
            return (domain.value_at(position_in(mask, last as usize + 1, rng) as u64), Source::Any);
        }
        let sources: &[Source] = if domain.is_wide() { &WIDE } else { &MANY };
        let source = sources[position_in(mask, sources.len(), rng)];
        match self.value_from(source, domain, rng) {
            Some(value) if domain.contains(value) => (value, source),
            _ => (domain.value_at(up_to(last, rng)), source),
        }
    }

    /// `None` stands for any value.
    fn value_from(&self, source: Source, domain: &Domain, rng: &mut Rng) -> Option<i64> {
        let sign = if rng.below(2) == 0 { -1 } else { 1 };
        let away_from_zero = if domain.low < 0 { sign } else { 1 };
        match source {
            Source::Any | Source::Limit => None,
            Source::End => {
                let inset = u64::from(rng.below(4) == 0);
                Some(domain.value_at(if sign < 0 { inset } else { domain.last_position() - inset }))
            }
            Source::Used => self.used_value(domain, rng),
            Source::Neighbour => self.used_value(domain, rng)?.checked_add(sign),
            Source::Small => {
                0.clamp(domain.low, domain.high).checked_add(away_from_zero * rng.below(FEW as usize) as i64)
            }
            Source::Constant if self.constants.is_empty() => None,
            Source::Constant => {
                self.constants[rng.below(self.constants.len())].checked_add(between(-1, 1, rng))
            }
            Source::Magnitude => {
                let largest = domain.low.unsigned_abs().max(domain.high.unsigned_abs());
                let power = 1 << rng.below(largest.ilog2().min(62) as usize + 1);
                let size =
                    if rng.below(2) == 0 { power + between(-1, 1, rng) } else { between(0, power, rng) };
                Some(away_from_zero * size)
            }
        }
    }

    /// An earlier value that fits. One from the same range is preferred, since it most likely means the same.
    fn used_value(&self, domain: &Domain, rng: &mut Rng) -> Option<i64> {
        if self.used.is_empty() {
            return None;
        }
        let span = if rng.below(2) == 0 { RECENT.min(self.used.len()) } else { self.used.len() };
        let mut other = None;
        for attempt in 0..RECENT {
            let (value, own) = self.used[self.used.len() - 1 - rng.below(span)];
            if own.low == domain.low && own.high == domain.high {
                return Some(value);
            }
            if own.is_wide() && domain.is_wide() && domain.contains(value) {
                other = Some(value);
                if attempt > 0 {
                    break;
                }
            }
        }
        other
    }
}

/// A position below `count`, whose bit is set in `mask` unless hardly any is.
fn position_in(mask: u64, count: usize, rng: &mut Rng) -> usize {
    let mut position = rng.below(count);
    let mut tries = 0;
    while mask & 1 << position == 0 && tries < 16 {
        position = rng.below(count);
        tries += 1;
    }
    position
}

/// Any number from 0 to `last`.
pub(super) fn up_to(last: u64, rng: &mut Rng) -> u64 {
    if last == u64::MAX { rng.next_u64() } else { rng.next_u64() % (last + 1) }
}

/// Any number from `low` to `high`.
pub(super) fn between(low: i64, high: i64, rng: &mut Rng) -> i64 {
    low.wrapping_add_unsigned(up_to(high.abs_diff(low), rng))
}
