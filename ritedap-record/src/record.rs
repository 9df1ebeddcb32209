//! Reads a record, from its file or from what a test has printed.

use std::fmt;

use crate::event::FORMAT;
use crate::{Began, Ended, Event, Failure, Shrunk, Step, json};

/// All that one run of one test wrote.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// Which test it is.
    pub began: Began,
    /// The last step that began.
    pub step: Option<Step>,
    /// Its first failure.
    pub failure: Option<Failure>,
    /// What came of shrinking that.
    pub shrunk: Option<Shrunk>,
    /// `None` if the test was killed, or is still running.
    pub ended: Option<Ended>,
}

/// Why a record cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    /// It holds nothing.
    Empty,
    /// It does not start with an event of this release.
    Foreign,
    /// This line, from 1, is no event.
    Line(usize),
}

impl Record {
    /// Reads a file. Its last line may be cut short, as a kill leaves it.
    ///
    /// # Errors
    /// If another line is no event.
    pub fn read(text: &str) -> Result<Self, Unreadable> {
        let mut lines =
            text.trim_start_matches('\u{feff}').lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
        let (first, _) = lines.next().ok_or(Unreadable::Empty)?;
        let mut record = json::parse(first).and_then(Self::begin).ok_or(Unreadable::Foreign)?;
        let mut lines = lines.peekable();
        while let Some((line, number)) = lines.next() {
            match json::parse(line) {
                Some(Event::Began(_)) => return Err(Unreadable::Line(number)),
                Some(event) => record.add(event),
                None if lines.peek().is_none() && !text.ends_with('\n') => {}
                None => return Err(Unreadable::Line(number)),
            }
        }
        Ok(record)
    }

    /// The record in what a test has printed to standard error, if there is one. A step may run other tests and pass
    /// on their output, so what lies between another beginning and its end is left out.
    pub fn in_output(output: &str) -> Option<Self> {
        let mut events = output.lines().filter_map(Event::from_printed);
        let mut record = Self::begin(events.next()?)?;
        let mut inner = 0;
        for event in events {
            match event {
                Event::Began(_) => inner += 1,
                Event::Ended(_) if inner > 0 => inner -= 1,
                _ if inner > 0 => {}
                event => record.add(event),
            }
        }
        Some(record)
    }

    fn begin(event: Event) -> Option<Self> {
        match event {
            Event::Began(began) if began.format == FORMAT => {
                Some(Self { began, step: None, failure: None, shrunk: None, ended: None })
            }
            _ => None,
        }
    }

    fn add(&mut self, event: Event) {
        match event {
            Event::Began(_) => {}
            Event::Step(step) => self.step = Some(step),
            Event::Failed(failure) => self.failure = Some(failure),
            Event::Shrunk(shrunk) => self.shrunk = Some(shrunk),
            Event::Ended(ended) => self.ended = Some(ended),
        }
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("it is empty, as when a test is killed at once"),
            Self::Foreign => f.write_str("it is no record of this release of ritedap"),
            Self::Line(number) => write!(f, "its line {number} is damaged"),
        }
    }
}

impl std::error::Error for Unreadable {}
