//! The options of planning, as flags.

use ritedap_core::options::OptionName;
use ritedap_core::syntax::Parser;
use ritedap_core::{Diagnostic, Error, Options};

use crate::Failure;

#[derive(clap::Args)]
#[command(next_help_heading = "Planning (these override the options of `#[ritedap::tests]`)")]
pub(crate) struct Flags {
    /// Which scenarios exist: boundary_interior (activities); conformance, transitions, transition_pairs or
    /// until_revisit (LTSs)
    #[arg(long, value_name = "HOW")]
    derive: Option<String>,
    /// How often a scenario may repeat a loop in one stay, unless a guard needs more [default: 2]
    #[arg(long, value_name = "N")]
    repeats: Option<String>,
    /// How long a tour may be, unless a goal needs more [default: 50]
    #[arg(long, value_name = "N", alias = "max_steps")]
    max_steps: Option<String>,
    /// How many inputs, or arguments of one action, have their values combined: 1, 2 or 3 [default: 2]
    #[arg(long, value_name = "N")]
    combine: Option<String>,
    /// What no scenario passes, such as refund,payment.declined
    #[arg(long, value_name = "LIST")]
    avoid: Vec<String>,
    /// What every scenario passes
    #[arg(long, value_name = "LIST")]
    through: Vec<String>,
    /// Which to keep: 'similarity(50%)', 'diverse(40)' or 'random(50%, seed = 7)'
    #[arg(long, value_name = "RULE")]
    select: Option<String>,
    /// risk_per_cost (default), total_risk, additional_risk, total_coverage, additional_coverage or 'random(seed = 7)'
    #[arg(long)]
    order: Option<String>,
    /// Where the plan ends: 20 (scenarios), 10min (cost), 25% or all [default: once every goal is met, with the default order; else all]
    #[arg(long)]
    budget: Option<String>,
    /// Fail unless the plan covers all of these that --avoid and --through leave: actions,transitions,requirements
    #[arg(long, value_name = "LIST")]
    require: Vec<String>,
    /// Whether test names start with their rank [default: true]
    #[arg(long, value_name = "BOOL")]
    rank: Option<String>,
}

impl Flags {
    /// Sets the options that were given as flags, and returns their names.
    pub fn apply(&self, options: &mut Options) -> Result<Vec<OptionName>, Failure> {
        // Flags are in no file, so their spans lie past those of all files.
        let parser = Parser::starting_at(usize::MAX / 2);
        let mut given = Vec::new();
        for name in OptionName::ALL {
            let Some(value) = self.value(name) else { continue };
            parser.option(options, name, &value).map_err(|error| {
                let in_flag = |each: &Diagnostic| {
                    Diagnostic::new(each.span, format!("in `{}`: {}", flag(name), each.message), &each.help)
                };
                Error::new(error.kind(), error.diagnostics().iter().map(in_flag))
            })?;
            given.push(name);
        }
        Ok(given)
    }

    pub fn is_empty(&self) -> bool {
        OptionName::ALL.into_iter().all(|name| self.value(name).is_none())
    }

    /// A flag's value as the attribute would write it.
    fn value(&self, name: OptionName) -> Option<String> {
        let list = |items: &[String]| {
            let items = Vec::from_iter(items.iter().map(|item| item.trim_matches(['[', ']', ' '])));
            (!items.is_empty()).then(|| format!("[{}]", items.join(",")))
        };
        let word = |text: &str| text.replace('-', "_");
        match name {
            OptionName::Derive => self.derive.as_deref().map(word),
            OptionName::Repeats => self.repeats.clone(),
            OptionName::MaxSteps => self.max_steps.clone(),
            OptionName::Combine => self.combine.clone(),
            OptionName::Avoid => list(&self.avoid),
            OptionName::Through => list(&self.through),
            OptionName::Select => self.select.clone(),
            OptionName::Order => self.order.as_deref().map(word),
            OptionName::Budget => self.budget.clone(),
            OptionName::Require => list(&self.require),
            OptionName::Rank => self.rank.clone(),
            _ => None,
        }
    }
}

/// The flag of an option: `--max-steps`.
pub(crate) fn flag(name: OptionName) -> String {
    format!("--{}", name.name().replace('_', "-"))
}
