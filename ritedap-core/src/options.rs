//! The options of planning, the same for the attribute, the command line and the library.

use std::collections::BTreeMap;
use std::fmt;

use num_bigint::BigUint;

use crate::draft::{Kind, Waypoint};
use crate::quantity::{ONE, decimal};
use crate::text::join;
use crate::{Cost, Error, Risk, Span};

pub(crate) const REPEATS: u32 = 2;
pub(crate) const MAX_STEPS: u32 = 50;
pub(crate) const COMBINE: u32 = 2;

/// How to plan. Set the fields, or parse the attribute's own syntax.
///
/// ```
/// # use ritedap_core::{Options, options::Order};
/// let options: Options = "order = total_risk, budget = 10min".parse()?;
/// assert_eq!(options.order, Order::TotalRisk);
/// # Ok::<(), ritedap_core::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Which scenarios exist. By default, that depends on the kind of model.
    pub derive: Option<Derive>,
    /// How often a boundary-interior scenario may repeat a loop in one stay. Default 2.
    pub repeats: Option<u32>,
    /// How long a tour may be. Default 50, and raised where a goal needs it.
    pub max_steps: Option<u32>,
    /// How many inputs, or arguments of one action, have their values combined: 1, 2 or 3. Default 2.
    pub combine: Option<u32>,
    /// What no scenario passes.
    pub avoid: Vec<Waypoint>,
    /// What every scenario passes.
    pub through: Vec<Waypoint>,
    /// Which scenarios to drop as redundant.
    pub select: Option<Select>,
    /// Which scenario comes next.
    pub order: Order,
    /// Where the plan ends. By default it holds every scenario, except that [`Order::RiskPerCost`] on an
    /// unselected boundary-interior space stops when its goals are met.
    pub budget: Option<Budget>,
    /// The kinds of goal that must all be covered.
    pub require: Vec<Require>,
    /// Whether a test's name starts with its rank. Default `true`.
    pub rank: bool,
    pub(crate) spans: BTreeMap<OptionName, Span>,
}

macro_rules! named {
    ($(#[$doc:meta])* $type:ident { $($(#[$variant_doc:meta])* $variant:ident $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum $type {
            $($(#[$variant_doc])* $variant,)*
        }

        impl $type {
            /// Every value.
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            /// How the value is written.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

named! {
    /// The name of one of the [`Options`], in the order in which plans list them.
    OptionName {
        /// [`Options::derive`]
        Derive "derive",
        /// [`Options::repeats`]
        Repeats "repeats",
        /// [`Options::max_steps`]
        MaxSteps "max_steps",
        /// [`Options::combine`]
        Combine "combine",
        /// [`Options::avoid`]
        Avoid "avoid",
        /// [`Options::through`]
        Through "through",
        /// [`Options::select`]
        Select "select",
        /// [`Options::order`]
        Order "order",
        /// [`Options::budget`]
        Budget "budget",
        /// [`Options::require`]
        Require "require",
        /// [`Options::rank`]
        Rank "rank",
    }
}

impl OptionName {
    /// Whether the option decides which scenarios a space has, and not how they are planned.
    pub fn shapes_the_space(self) -> bool {
        !matches!(self, Self::Order | Self::Budget | Self::Require | Self::Rank)
    }
}

named! {
    /// Which scenarios exist.
    Derive {
        /// Every walk through an activity that repeats no loop more than `repeats` times in one stay.
        BoundaryInterior "boundary_interior",
        /// Every path through an LTS up to a dead end, or to a state that it has passed.
        UntilRevisit "until_revisit",
        /// Tours of an LTS that reveal every slip that any scenario can.
        Conformance "conformance",
        /// Tours that take every transition and try each guard at its limits, at the least cost found.
        Transitions "transitions",
        /// As `conformance`, and the tours also take every two transitions that can follow each other.
        TransitionPairs "transition_pairs",
    }
}

named! {
    /// How a [`Select`] chooses what to drop.
    Rule {
        /// The shorter of a most similar pair, as published.
        Similarity "similarity",
        /// The same, but sparing the last scenario through a transition while another can go.
        Diverse "diverse",
        /// Any scenario.
        Random "random",
    }
}

named! {
    /// A kind of goal that a plan can be required to cover.
    Require {
        /// Every action.
        Actions "actions",
        /// Every transition.
        Transitions "transitions",
        /// Every requirement.
        Requirements "requirements",
    }
}

/// Which scenarios to drop as redundant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Select {
    /// What goes first.
    pub rule: Rule,
    /// How many stay.
    pub keep: Amount,
    /// Decides where the rule leaves a choice.
    pub seed: u64,
}

/// Which scenario comes next. Once an order has nothing to add, the rest follow by total risk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// One that covers much new value for its cost.
    #[default]
    RiskPerCost,
    /// The riskiest: RiteDAP's TRSP.
    TotalRisk,
    /// The one with the most risk in actions that have not run: ARSP.
    AdditionalRisk,
    /// The one with the most steps: TACP.
    TotalCoverage,
    /// The one with the most steps of actions that have not run: AACP.
    AdditionalCoverage,
    /// Any, uniformly: RP.
    Random {
        /// The same seed gives the same order.
        seed: u64,
    },
}

/// Where a plan ends: after the longest prefix of the order that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Budget {
    /// At the end of the space.
    All,
    /// After so many scenarios.
    Scenarios(Amount),
    /// When the time is spent.
    Cost(Cost),
}

/// A number of scenarios.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amount {
    /// So many.
    Count(u64),
    /// A share of all, rounded up.
    Share(Percent),
}

/// An exact percentage from 0 to 100.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Percent(u128);

impl Percent {
    /// Reads a decimal such as `12.5`, if it lies between 0 and 100.
    pub fn parse(text: &str) -> Option<Self> {
        decimal(text).ok().filter(|&units| units <= 100 * ONE).map(Self)
    }
}

impl Amount {
    pub(crate) fn of(self, all: &BigUint) -> BigUint {
        match self {
            Self::Count(count) => count.into(),
            Self::Share(Percent(units)) => {
                let whole = 100 * ONE;
                // Division that rounds up.
                (all * units + (whole - 1)) / whole
            }
        }
    }
}

impl Order {
    /// Every order; the random one with seed 0.
    pub const ALL: [Self; 6] = [
        Self::RiskPerCost,
        Self::TotalRisk,
        Self::AdditionalRisk,
        Self::TotalCoverage,
        Self::AdditionalCoverage,
        Self::Random { seed: 0 },
    ];

    /// How the order is written, without its seed.
    pub fn name(self) -> &'static str {
        match self {
            Self::RiskPerCost => "risk_per_cost",
            Self::TotalRisk => "total_risk",
            Self::AdditionalRisk => "additional_risk",
            Self::TotalCoverage => "total_coverage",
            Self::AdditionalCoverage => "additional_coverage",
            Self::Random { .. } => "random",
        }
    }
}

impl Derive {
    pub(crate) fn makes_tours(self) -> bool {
        matches!(self, Self::Conformance | Self::Transitions | Self::TransitionPairs)
    }

    /// Whether it has every goal, and not only those of the least tour.
    pub(crate) fn is_thorough(self) -> bool {
        matches!(self, Self::BoundaryInterior | Self::Conformance | Self::TransitionPairs)
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            derive: None,
            repeats: None,
            max_steps: None,
            combine: None,
            avoid: Vec::new(),
            through: Vec::new(),
            select: None,
            order: Order::default(),
            budget: None,
            require: Vec::new(),
            rank: true,
            spans: BTreeMap::new(),
        }
    }
}

impl Options {
    /// Each option that is not at its default, with its value as it is written.
    pub fn settings(&self) -> Vec<(OptionName, String)> {
        OptionName::ALL.into_iter().filter_map(|name| Some((name, self.value(name)?))).collect()
    }

    /// Whether a plan with these options keeps the scenarios of its accepted snapshot: it has the default order, and
    /// no `select`.
    pub fn keeps_scenarios(&self) -> bool {
        self.order == Order::RiskPerCost && self.select.is_none()
    }

    /// An option's value as it is written, unless it is at its default.
    pub(crate) fn value(&self, name: OptionName) -> Option<String> {
        fn list<T: fmt::Display>(items: &[T]) -> Option<String> {
            if items.is_empty() { None } else { Some(format!("[{}]", join(items, ", "))) }
        }
        match name {
            OptionName::Derive => self.derive.map(|derive| derive.to_string()),
            OptionName::Repeats => self.repeats.map(|repeats| repeats.to_string()),
            OptionName::MaxSteps => self.max_steps.map(|steps| steps.to_string()),
            OptionName::Combine => self.combine.map(|strength| strength.to_string()),
            OptionName::Avoid => list(&self.avoid),
            OptionName::Through => list(&self.through),
            OptionName::Select => self.select.map(|select| select.to_string()),
            OptionName::Order if self.order == Order::default() => None,
            OptionName::Order => Some(self.order.to_string()),
            OptionName::Budget => self.budget.map(|budget| budget.to_string()),
            OptionName::Require => list(&self.require),
            OptionName::Rank if self.rank => None,
            OptionName::Rank => Some("false".to_owned()),
        }
    }

    /// Where an option was written.
    pub(crate) fn span(&self, name: OptionName) -> Span {
        self.spans.get(&name).copied().unwrap_or_default()
    }

    /// These options for planning a space that `shaping` has made. They must not ask for another space.
    pub(crate) fn on_space_of(&self, shaping: &Self) -> Result<Self, Error> {
        for (name, value) in self.settings() {
            if name.shapes_the_space() && shaping.value(name).as_ref() != Some(&value) {
                let message = format!("this space was not made with `{name} = {value}`");
                return Err(Error::options(self.span(name), message, "give that option to `Model::space`"));
            }
        }
        let mut options = shaping.clone();
        options.order = self.order;
        options.budget = self.budget;
        options.require.clone_from(&self.require);
        options.rank = self.rank;
        options.spans.extend(&self.spans);
        Ok(options)
    }

    /// The derivation for this kind of model, once every option is known to apply to it.
    pub(crate) fn derivation(&self, kind: Kind) -> Result<Derive, Error> {
        let is_lts = kind == Kind::Lts;
        let default = if is_lts { Derive::Conformance } else { Derive::BoundaryInterior };
        let derive = self.derive.unwrap_or(default);
        let name = derive.name();
        let refuse = |key, message: String, help| Err(Error::options(self.span(key), message, help));
        let applies_to = if derive == Derive::BoundaryInterior { Kind::Activity } else { Kind::Lts };
        if applies_to != kind {
            let help = match kind {
                Kind::Lts => "use `conformance`, `transitions`, `transition_pairs` or `until_revisit`",
                Kind::Activity => "use `boundary_interior`, which is the default",
            };
            return refuse(OptionName::Derive, format!("`{name}` does not apply to an {kind}"), help);
        }
        if self.repeats.is_some() && is_lts {
            let message = format!("`repeats` does not apply to `{name}`");
            return refuse(OptionName::Repeats, message, "remove it: it bounds the loops of an activity");
        }
        if self.max_steps.is_some() && !derive.makes_tours() {
            let message = format!("`max_steps` does not apply to `{name}`");
            return refuse(OptionName::MaxSteps, message, "remove it: it bounds the tours of an lts");
        }
        if self.max_steps == Some(0) {
            return refuse(
                OptionName::MaxSteps,
                "a tour has at least one step".to_owned(),
                "raise `max_steps`",
            );
        }
        if self.combine.is_some_and(|strength| !(1..=3).contains(&strength)) {
            let help = "write `combine = 1` for single values, 2 for pairs or 3 for triples";
            return refuse(OptionName::Combine, "`combine` is 1, 2 or 3".to_owned(), help);
        }
        if self.combine.is_some() && !derive.is_thorough() {
            let message = format!("`combine` does not apply to `{name}`");
            return refuse(OptionName::Combine, message, "remove it, or use `derive = conformance`");
        }
        if self.select.is_some() && derive.makes_tours() {
            let message = "tours have nothing redundant for `select` to drop".to_owned();
            return refuse(OptionName::Select, message, "add `derive = until_revisit`, or use `budget`");
        }
        Ok(derive)
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Count(count) => write!(f, "{count}"),
            Self::Share(Percent(units)) => write!(f, "{}%", Risk(units)),
        }
    }
}

impl fmt::Display for Select {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.seed {
            0 => write!(f, "{}({})", self.rule.name(), self.keep),
            seed => write!(f, "{}({}, seed = {seed})", self.rule.name(), self.keep),
        }
    }
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Random { seed } => write!(f, "random(seed = {seed})"),
            order => f.write_str(order.name()),
        }
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => f.write_str("all"),
            Self::Scenarios(amount) => amount.fmt(f),
            Self::Cost(cost) => cost.fmt(f),
        }
    }
}
