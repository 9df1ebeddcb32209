//! Shares, times, counts and names, as the terminal, the page and the Markdown write them.

use std::fmt;
use std::time::Duration;

use ritedap_core::model::{Action, CoveredRisk};
use ritedap_core::spelling::type_name;
use ritedap_core::text::{join, one_line};
use ritedap_core::{Cost, Count, Model, Plan, Planned, Risk, Scenario, TestName};
use unicode_width::UnicodeWidthStr;

/// How much of a model something stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Weight {
    pub risk: Risk,
    pub transitions: usize,
}

/// A part of a model's risk or, where it declares none, of its transitions. `Display` writes the percentage.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Share {
    part: Weight,
    whole: Weight,
}

impl Weight {
    pub fn of(model: &Model) -> Self {
        Self { risk: model.total_risk(), transitions: model.transitions.len() }
    }

    pub fn share_of(self, whole: Self) -> Share {
        Share { part: self, whole }
    }
}

impl Share {
    pub fn is_risk(self) -> bool {
        self.whole.risk > Risk::ZERO
    }

    /// What it is a share of.
    pub fn measure(self) -> &'static str {
        if self.is_risk() { "risk" } else { "transitions" }
    }

    pub fn is_zero(self) -> bool {
        if self.is_risk() { self.part.risk == Risk::ZERO } else { self.part.transitions == 0 }
    }

    pub fn is_whole(self) -> bool {
        if self.is_risk() { self.part.risk == self.whole.risk } else { self.part == self.whole }
    }

    /// The share of two models together.
    pub fn plus(self, other: Self) -> Self {
        let sum = |a: Weight, b: Weight| Weight {
            risk: a.risk + b.risk,
            transitions: a.transitions + b.transitions,
        };
        sum(self.part, other.part).share_of(sum(self.whole, other.whole))
    }

    /// `12% of the risk is failing or untested`
    pub fn left(self) -> String {
        format!(
            "{self} of the {} {} failing or untested",
            self.measure(),
            if self.is_risk() { "is" } else { "are" }
        )
    }

    /// From 0 to 1.
    pub fn fraction(self) -> f64 {
        if self.is_risk() {
            self.part.risk.to_f64() / self.whole.risk.to_f64()
        } else {
            self.part.transitions as f64 / self.whole.transitions.max(1) as f64
        }
    }

    /// The exact figures: `40 of 1040`.
    pub fn amounts(self) -> String {
        if self.is_risk() {
            format!("{} of {}", self.part.risk, self.whole.risk)
        } else {
            format!("{} of {}", self.part.transitions, self.whole.transitions)
        }
    }
}

/// Rounding never makes something read as nothing, or nearly all as all.
impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (100.0 * self.fraction()).round() {
            0.0 if !self.is_zero() => f.pad("<1%"),
            100.0 if !self.is_whole() => f.pad(">99%"),
            percent => f.pad(&format!("{percent}%")),
        }
    }
}

/// What scenarios have cost and covered so far.
pub(crate) struct Tally<'m> {
    whole: Weight,
    is_taken: Vec<bool>,
    transitions: usize,
    risk: CoveredRisk<'m>,
    pub spent: Cost,
}

impl<'m> Tally<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self {
            whole: Weight::of(model),
            is_taken: vec![false; model.transitions.len()],
            transitions: 0,
            risk: CoveredRisk::new(model),
            spent: Cost::ZERO,
        }
    }

    /// Runs one more scenario, and says whether it took a new transition.
    pub fn add(&mut self, scenario: &Scenario<'_>) -> bool {
        let before = self.transitions;
        for id in scenario.transitions() {
            if !self.is_taken[id] {
                self.is_taken[id] = true;
                self.transitions += 1;
                self.risk.add(id);
            }
        }
        self.spent += scenario.cost();
        self.transitions > before
    }

    pub fn covered(&self) -> Share {
        Weight { risk: self.risk.total(), transitions: self.transitions }.share_of(self.whole)
    }
}

/// A time in at most two units: `4min 7s`.
pub(crate) fn time(cost: Cost) -> String {
    let two = |large: u64, unit: &str, small: u64, subunit: &str| match small {
        0 => format!("{large}{unit}"),
        _ => format!("{large}{unit} {small}{subunit}"),
    };
    match Duration::from(cost).as_secs() {
        0..60 => cost.to_string(),
        seconds @ 60..3600 => two(seconds / 60, "min", seconds % 60, "s"),
        seconds => two(seconds / 3600, "h", seconds / 60 % 60, "min"),
    }
}

/// A time that was measured, to three digits. The rest is noise.
pub(crate) fn measured(cost: Cost) -> String {
    let micros = u64::try_from(Duration::from(cost).as_micros()).unwrap_or(u64::MAX);
    let unit = 10_u64.pow(micros.max(1).ilog10().saturating_sub(2));
    time(Cost::from(Duration::from_micros(micros / unit * unit)))
}

/// `1 scenario`, `2 scenarios`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A number of scenarios, which can have thousands of digits, at a length that can be read.
pub(crate) fn size(count: &Count) -> String {
    let digits = count.to_string();
    match digits.len() {
        ..=15 => digits,
        length => format!("about {}.{}e{}", &digits[..1], &digits[1..3], length - 1),
    }
}

/// `with vip = true`, if the scenario has inputs.
pub(crate) fn inputs(scenario: &Scenario<'_>) -> Option<String> {
    let values = join(scenario.inputs().map(|(input, value)| input.setting(value)), ", ");
    (!values.is_empty()).then(|| format!("with {values}"))
}

/// For each transition of a scenario, its arguments: `(ann, 5)`, or nothing.
pub(crate) fn arguments(scenario: &Scenario<'_>) -> Vec<String> {
    let model = scenario.model();
    let mut texts = Vec::new();
    for (id, values) in scenario.transitions_with_arguments() {
        let declared = model[id].action.iter().flat_map(|&action| &model[action].arguments);
        let shown = join(declared.zip(values).map(|(argument, &value)| argument.domain.ty.show(value)), ", ");
        texts.push(if shown.is_empty() { shown } else { format!("({shown})") });
    }
    texts
}

/// The steps of a scenario, with their arguments: `pay(ann, 5)`.
pub(crate) fn steps(scenario: &Scenario<'_>) -> Vec<String> {
    let model = scenario.model();
    let mut steps = Vec::new();
    for (id, arguments) in scenario.transitions().zip(arguments(scenario)) {
        if let Some(action) = model[id].action {
            steps.push(format!("{}{arguments}", model[action].name));
        }
    }
    steps
}

/// `(who: Who, amount: 1..=500)`, or nothing for an action with no arguments.
pub(crate) fn declared_arguments(action: &Action) -> String {
    if action.arguments.is_empty() {
        return String::new();
    }
    let declared = action.arguments.iter().map(|argument| match &argument.enum_name {
        Some(name) => format!("{}: {}", argument.name, type_name(name)),
        None => format!("{}: {}", argument.name, shorten(&argument.domain.to_string(), 48)),
    });
    format!("({})", join(declared, ", "))
}

/// Every option that shaped a plan: `derive = transitions, max_steps = 50`.
pub(crate) fn settings(plan: &Plan<'_>) -> String {
    join(plan.settings().iter().map(|(key, value)| format!("{key} = {value}")), ", ")
}

/// The name of a scenario's test, for where its id is shown anyway.
pub(crate) fn title(planned: &Planned<'_>) -> String {
    TestName::parse(&planned.name).map_or_else(|| planned.name.clone(), TestName::title)
}

/// `text` on one line of at most so many columns.
pub(crate) fn shorten(text: &str, columns: usize) -> String {
    let text = one_line(text);
    if text.width() <= columns {
        return text;
    }
    let ends = text.char_indices().map(|(end, _)| end).take_while(|&end| text[..end].width() < columns);
    format!("{}…", &text[..ends.last().unwrap_or(0)])
}
