//! How long a walk or shrinking may go on. The attribute and the environment write it the same way.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

/// The units of time in models and options, each before those that end it.
pub const TIME_UNITS: [(&str, Duration); 4] = [
    ("ms", Duration::from_millis(1)),
    ("s", Duration::from_secs(1)),
    ("min", Duration::from_secs(60)),
    ("h", Duration::from_secs(3600)),
];

/// `off`, a number of steps such as `50_000`, or a time such as `10min`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// None at all.
    Off,
    /// So many steps of the system.
    Steps(u64),
    /// So much real time.
    Time(Duration),
}

/// Text that is no [`Effort`]. It displays as the forms that one has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BadEffort;

impl FromStr for Effort {
    type Err = BadEffort;

    fn from_str(text: &str) -> Result<Self, BadEffort> {
        let text = text.trim().replace('_', "").to_lowercase();
        if text == "off" {
            return Ok(Self::Off);
        }
        if let Ok(steps @ 1..) = text.parse() {
            return Ok(Self::Steps(steps));
        }
        let with_unit = TIME_UNITS.iter().find_map(|(name, unit)| Some((text.strip_suffix(name)?, unit)));
        let (number, unit) = with_unit.ok_or(BadEffort)?;
        let number: f64 = number.trim().parse().map_err(|_| BadEffort)?;
        match Duration::try_from_secs_f64(number * unit.as_secs_f64()) {
            Ok(time) if !time.is_zero() => Ok(Self::Time(time)),
            _ => Err(BadEffort),
        }
    }
}

impl fmt::Display for BadEffort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("write steps as `50_000`, a time as `10min` (in `ms`, `s`, `min` or `h`), or `off`; none can be 0")
    }
}

impl std::error::Error for BadEffort {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn efforts_are_read_as_people_type_them() {
        assert_eq!(" OFF\r".parse(), Ok(Effort::Off));
        assert_eq!("50_000".parse(), Ok(Effort::Steps(50_000)));
        assert_eq!("1.5 min".parse(), Ok(Effort::Time(Duration::from_secs(90))));
        assert_eq!("20ms".parse(), Ok(Effort::Time(Duration::from_millis(20))));
        for bad in ["", "0", "0s", "-1", "-1s", "1.5", "10m", "nans", "infs", "1e30h", "s"] {
            assert_eq!(bad.parse::<Effort>(), Err(BadEffort), "{bad}");
        }
    }
}
