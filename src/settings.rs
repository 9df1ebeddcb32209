//! What the attribute and the environment say of walking, shrinking and trying again. The environment wins.

use std::env::{self, VarError};
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use ritedap_machine::Effort;

use crate::suite::Suite;

const WALK: Limit = Limit { steps: Some(20_000), time: Some(Duration::from_secs(2)) };
const TRIES: Limit = Limit { steps: Some(100), time: Some(Duration::from_secs(2)) };
const SHRINK: Limit = Limit { steps: None, time: Some(Duration::from_secs(10)) };

/// When to stop: at whichever comes first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Limit {
    pub steps: Option<u64>,
    pub time: Option<Duration>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    /// `None` is off.
    pub walk: Option<Limit>,
    pub shrink: Option<Limit>,
    /// For a choice of the system. Its steps are runs.
    pub tries: Limit,
    pub seed: u64,
}

impl Settings {
    /// Fails the test on a bad value.
    pub fn of(suite: &Suite) -> Self {
        let seed = match variable("RITEDAP_SEED") {
            None => 0,
            Some(text) if text.eq_ignore_ascii_case("random") => RandomState::new().hash_one(()),
            Some(text) => text.replace('_', "").parse().unwrap_or_else(|_| {
                panic!("RITEDAP_SEED is `{text}`\nhelp: write a number such as `7`, or `random`");
            }),
        };
        Self {
            walk: limit("RITEDAP_WALK", suite.walk, WALK),
            shrink: limit("RITEDAP_SHRINK", suite.shrink, SHRINK),
            tries: suite.tries.and_then(|text| parse("`tries`", text)).unwrap_or(TRIES),
            seed,
        }
    }
}

/// An empty variable counts as unset, which is how CI systems leave one out.
fn variable(name: &str) -> Option<String> {
    let text = match env::var(name) {
        Ok(text) => text,
        Err(VarError::NotPresent) => return None,
        Err(VarError::NotUnicode(text)) => text.to_string_lossy().into_owned(),
    };
    (!text.trim().is_empty()).then(|| text.trim().to_owned())
}

fn limit(name: &str, option: Option<&str>, default: Limit) -> Option<Limit> {
    let Some(text) = variable(name).or(option.map(str::to_owned)) else { return Some(default) };
    parse(name, &text)
}

fn parse(name: &str, text: &str) -> Option<Limit> {
    match text.parse() {
        Ok(Effort::Off) => None,
        Ok(Effort::Steps(steps)) => Some(Limit { steps: Some(steps), time: None }),
        Ok(Effort::Time(time)) => Some(Limit { steps: None, time: Some(time) }),
        Err(help) => panic!("{name} is `{text}`\nhelp: {help}"),
    }
}

/// What is left of a [`Limit`].
pub(crate) struct Allowance {
    pub limit: Limit,
    began: Instant,
    /// The steps of the system so far.
    pub steps: u64,
}

impl Allowance {
    pub fn new(limit: Limit) -> Self {
        Self { limit, began: Instant::now(), steps: 0 }
    }

    pub fn is_out_of_steps(&self) -> bool {
        self.limit.steps.is_some_and(|most| self.steps >= most)
    }

    pub fn is_spent(&self) -> bool {
        self.is_out_of_steps() || self.limit.time.is_some_and(|most| self.began.elapsed() >= most)
    }
}
