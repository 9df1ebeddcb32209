//! Risk and cost, as exact decimals.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign};
use std::time::Duration;

use num_bigint::BigUint;

/// A risk or a damage, exact to 15 decimal places: 0.1 + 0.2 equals 0.3.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Risk(pub(crate) u128);

/// A time to run, exact to the microsecond.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cost(pub(crate) u64);

/// An exact number of scenarios, which can have thousands of digits. It compares with a `u64`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(pub(crate) BigUint);

impl Count {
    /// The number, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.0).ok()
    }
}

impl PartialEq<u64> for Count {
    fn eq(&self, other: &u64) -> bool {
        self.to_u64() == Some(*other)
    }
}

impl PartialOrd<u64> for Count {
    fn partial_cmp(&self, other: &u64) -> Option<std::cmp::Ordering> {
        self.0.partial_cmp(&BigUint::from(*other))
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

const PLACES: u32 = 15;
pub(crate) const ONE: u128 = 10u128.pow(PLACES);

impl Risk {
    /// No risk.
    pub const ZERO: Self = Self(0);
    pub(crate) const ONE: Self = Self(ONE);

    /// The nearest float.
    pub fn to_f64(self) -> f64 {
        self.to_string().parse().expect("a decimal is a float")
    }

    /// The product, if it is exact.
    pub(crate) fn times(self, other: Self) -> Option<Self> {
        let product = BigUint::from(self.0) * other.0;
        if &product % ONE != BigUint::ZERO {
            return None;
        }
        u128::try_from(product / ONE).ok().map(Self)
    }

    /// So many of its `parts`, rounded down to a hundredth where it has no finer digits itself.
    #[must_use]
    pub fn part(self, taken: usize, parts: usize) -> Self {
        let exact = self.0 * taken as u128 / parts.max(1) as u128;
        let hundredth = Self::ONE.0 / 100;
        Self(if self.0.is_multiple_of(hundredth) && self.0 >= Self::ONE.0 {
            exact - exact % hundredth
        } else {
            exact
        })
    }

    /// What is left without `other`, or zero.
    #[must_use]
    pub fn less(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Cost {
    /// No time.
    pub const ZERO: Self = Self(0);
    pub(crate) const SECOND: Self = Self(1_000_000);
    const MINUTE: Self = Self(60 * Self::SECOND.0);
    pub(crate) const HOUR: Self = Self(60 * Self::MINUTE.0);

    /// The cost in seconds.
    pub fn seconds(self) -> f64 {
        self.0 as f64 / Self::SECOND.0 as f64
    }

    /// Reads a number with its unit, such as `1.5min`.
    pub(crate) fn parse(text: &str) -> Result<Self, &'static str> {
        let (number, unit) = ritedap_machine::TIME_UNITS
            .into_iter()
            .find_map(|(name, unit)| Some((text.strip_suffix(name)?, unit.as_micros())))
            .ok_or("has no known unit of time")?;
        let scaled = decimal(number)?.checked_mul(unit).ok_or("is too large")?;
        if scaled % ONE != 0 {
            return Err("is finer than a microsecond");
        }
        u64::try_from(scaled / ONE).map(Self).map_err(|_| "is too large")
    }
}

/// Reads a decimal up to 10^15 in units of 10^-15, or says what is wrong with it.
pub(crate) fn decimal(text: &str) -> Result<u128, &'static str> {
    let text = text.replace('_', "").to_lowercase();
    if text.starts_with('-') {
        return Err("is negative");
    }
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let digits = format!("{whole}{fraction}");
    let exponent: i32 = exponent.parse().map_err(|_| "is not a number")?;
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err("is not a number");
    }
    let significant = digits.trim_end_matches('0');
    if significant.is_empty() {
        return Ok(0);
    }
    // The value in units is `significant` times ten to the power of `shift`.
    let shift = i64::from(PLACES) + i64::from(exponent) + whole.len() as i64 - significant.len() as i64;
    let shift = u32::try_from(shift).map_err(|_| "has more than 15 decimal places")?;
    let value = significant.parse::<u128>().ok().and_then(|n| n.checked_mul(10u128.checked_pow(shift)?));
    value.filter(|&value| value <= ONE * ONE).ok_or("is larger than 1e15")
}

/// Writes `units / 10^places` with no trailing zeros.
pub(crate) fn fixed(units: u128, places: u32) -> String {
    let scale = 10u128.pow(places);
    let text = format!("{}.{:0width$}", units / scale, units % scale, width = places as usize);
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

impl fmt::Display for Risk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&fixed(self.0, PLACES))
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let micros = self.0;
        let is_whole = |unit: Self| micros >= unit.0 && micros.is_multiple_of(unit.0);
        let text = if is_whole(Self::HOUR) {
            format!("{}h", micros / Self::HOUR.0)
        } else if is_whole(Self::MINUTE) {
            format!("{}min", micros / Self::MINUTE.0)
        } else if 0 < micros && micros < Self::SECOND.0 {
            format!("{}ms", fixed(micros.into(), 3))
        } else {
            format!("{}s", fixed(micros.into(), 6))
        };
        f.pad(&text)
    }
}

impl From<Duration> for Cost {
    fn from(duration: Duration) -> Self {
        Self(u64::try_from(duration.as_micros()).unwrap_or(u64::MAX))
    }
}

impl From<Cost> for Duration {
    fn from(cost: Cost) -> Self {
        Self::from_micros(cost.0)
    }
}

macro_rules! quantity {
    ($($name:ident),*) => {$(
        impl Add for $name {
            type Output = Self;
            fn add(self, other: Self) -> Self {
                Self(self.0.saturating_add(other.0))
            }
        }

        impl AddAssign for $name {
            fn add_assign(&mut self, other: Self) {
                *self = *self + other;
            }
        }

        impl Sum for $name {
            fn sum<I: Iterator<Item = Self>>(items: I) -> Self {
                items.fold(Self::ZERO, Add::add)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    )*};
}
quantity!(Risk, Cost);
