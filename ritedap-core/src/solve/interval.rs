//! Interval arithmetic. The result of an operator holds every value that it has for operands in two intervals.
//! Operands for which it is undefined add nothing, so `None` says that it is undefined for all of them.

use ritedap_machine::Operator;

/// The integers from `low` to `high`. The ends are wide, so that arithmetic on any two `i64` is exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const ALL: Self = Self::new(i64::MIN as i128, i64::MAX as i128);
    pub const FALSE: Self = Self::new(0, 0);
    pub const TRUE: Self = Self::new(1, 1);

    #[inline(always)]
    pub const fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    #[inline(always)]
    pub fn only(value: i64) -> Self {
        Self::new(value as i128, value as i128)
    }

    pub fn at_least(low: i128) -> Self {
        Self::new(low, Self::ALL.high)
    }

    pub fn at_most(high: i128) -> Self {
        Self::new(Self::ALL.low, high)
    }

    #[inline(always)]
    pub fn is_single(self) -> bool {
        self.low == self.high
    }

    #[inline(always)]
    pub fn is_only(self, value: i128) -> bool {
        self.low == value && self.high == value
    }

    #[inline(always)]
    pub fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    /// The values in both, if there are any.
    #[inline(always)]
    pub fn intersect(self, other: Self) -> Option<Self> {
        let low = if self.low > other.low { self.low } else { other.low };
        let high = if self.high < other.high { self.high } else { other.high };
        if low <= high { Some(Self { low, high }) } else { None }
    }

    /// The least interval that holds both.
    pub fn hull(first: Option<Self>, second: Option<Self>) -> Option<Self> {
        match (first, second) {
            (Some(a), Some(b)) => Some(Self::new(a.low.min(b.low), a.high.max(b.high))),
            (only, None) | (None, only) => only,
        }
    }

    /// Without `value`, if that is one of its ends. An interval cannot have a hole.
    pub fn without(self, value: i128) -> Option<Self> {
        if self.is_only(value) {
            None
        } else if self.low == value {
            Some(Self::new(value + 1, self.high))
        } else if self.high == value {
            Some(Self::new(self.low, value - 1))
        } else {
            Some(self)
        }
    }

    /// Every sum, even those that overflow.
    pub fn plus(self, other: Self) -> Self {
        Self::new(self.low + other.low, self.high + other.high)
    }

    /// Every difference, even those that overflow.
    pub fn minus(self, other: Self) -> Self {
        Self::new(self.low - other.high, self.high - other.low)
    }

    /// The values of `self operator right`.
    pub fn apply(self, operator: Operator, right: Self) -> Option<Self> {
        let may_equal = self.low <= right.high && right.low <= self.high;
        let must_equal = self.low == right.high && right.low == self.high;
        let exact = match operator {
            Operator::And | Operator::Or => return self.short_circuit(operator, Some(right)),
            Operator::Equal => truth(may_equal, must_equal),
            Operator::Unequal => truth(!must_equal, !may_equal),
            Operator::AtMost => truth(self.low <= right.high, self.high <= right.low),
            Operator::AtLeast => truth(self.high >= right.low, self.low >= right.high),
            Operator::Less => truth(self.low < right.high, self.high < right.low),
            Operator::Greater => truth(self.high > right.low, self.low > right.high),
            Operator::BitOr | Operator::BitXor | Operator::BitAnd => self.bitwise(operator, right),
            Operator::ShiftLeft => self.corners(right.intersect(Self::new(0, 62))?, |a, b| a << b),
            Operator::ShiftRight => self.corners(right.intersect(Self::new(0, 63))?, |a, b| a >> b),
            Operator::Add => self.plus(right),
            Operator::Subtract => self.minus(right),
            Operator::Multiply => self.corners(right, |a, b| a * b),
            Operator::Divide => self.quotient(right)?,
            Operator::Remainder => self.remainder(right)?,
            Operator::Min => Self::new(self.low.min(right.low), self.high.min(right.high)),
            Operator::Max => Self::new(self.low.max(right.low), self.high.max(right.high)),
        };
        exact.intersect(Self::ALL)
    }

    /// The values of `&&` or `||`, which may be defined where the right operand is not.
    pub fn short_circuit(self, operator: Operator, right: Option<Self>) -> Option<Self> {
        let deciding = deciding_value(operator);
        if self.is_only(deciding) {
            Some(self)
        } else if self.contains(deciding) {
            Self::hull(Some(Self::new(deciding, deciding)), right)
        } else {
            right
        }
    }

    /// For a function that only rises or only falls in each operand while the other stays.
    fn corners(self, right: Self, function: fn(i128, i128) -> i128) -> Self {
        let (a, b) = (function(self.low, right.low), function(self.low, right.high));
        let (c, d) = (function(self.high, right.low), function(self.high, right.high));
        Self::new(a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }

    fn quotient(self, divisor: Self) -> Option<Self> {
        let divide = |part| self.corners(part, |a, b| a / b);
        let by_negative = divisor.intersect(Self::at_most(-1)).map(divide);
        let by_positive = divisor.intersect(Self::at_least(1)).map(divide);
        Self::hull(by_negative, by_positive)
    }

    fn remainder(self, divisor: Self) -> Option<Self> {
        let quotient = self.quotient(divisor)?.intersect(Self::ALL)?;
        let largest = divisor.low.abs().max(divisor.high.abs()) - 1;
        let by_size = Self::new(self.low.clamp(-largest, 0), self.high.clamp(0, largest));
        by_size.intersect(self.minus(quotient.corners(divisor, |a, b| a * b)))
    }

    /// The leading bits that stay the same in both intervals give those of the result. The rest may be anything.
    fn bitwise(self, operator: Operator, right: Self) -> Self {
        let varying = (self.low ^ self.high) | (right.low ^ right.high);
        let mut result = if varying < 0 {
            Self::ALL
        } else {
            let rest = (1 << (i128::BITS - varying.leading_zeros())) - 1;
            let sample = match operator {
                Operator::BitOr => self.low | right.low,
                Operator::BitXor => self.low ^ right.low,
                _ => self.low & right.low,
            };
            Self::new(sample & !rest, sample | rest)
        };
        for operand in [self, right] {
            if operator == Operator::BitAnd && operand.low >= 0 {
                result = Self::new(result.low.max(0), result.high.min(operand.high));
            }
        }
        if operator == Operator::BitOr && self.low >= 0 && right.low >= 0 {
            result.low = result.low.max(self.low).max(right.low);
        }
        result
    }
}

/// The left operand with which `&&` or `||` does not look at its right one.
#[inline(always)]
pub(super) fn deciding_value(operator: Operator) -> i128 {
    if matches!(operator, Operator::Or) { 1 } else { 0 }
}

#[inline(always)]
fn truth(may_hold: bool, must_hold: bool) -> Interval {
    Interval::new(must_hold as i128, may_hold as i128)
}
