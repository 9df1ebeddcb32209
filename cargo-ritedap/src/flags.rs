//! The options of planning, as flags.

use ritedap_core::syntax::Parser;
use ritedap_core::{Diagnostic, Error, Options};

use crate::Failure;

#[derive(clap::Args)]
#[command(next_help_heading = "Planning (these override the options of `#[ritedap::tests]`)")]
pub(crate) struct Flags {
    /// Which scenarios exist: boundary_interior (activities); transitions, transition_pairs or until_revisit (LTSs)
    #[arg(long, value_name = "HOW")]
    derive: Option<String>,
    /// How often a scenario may repeat a loop in one stay, unless a guard needs more [default: 2]
    #[arg(long, value_name = "N")]
    repeats: Option<String>,
    /// How long a tour may be, unless a goal needs more [default: 50]
    #[arg(long, value_name = "N", alias = "max_steps")]
    max_steps: Option<String>,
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
    /// Sets the options that were given as flags, and returns those flags.
    pub fn apply(&self, options: &mut Options) -> Result<Vec<String>, Failure> {
        let list = |items: &[String]| {
            let items = Vec::from_iter(items.iter().map(|item| item.trim_matches(['[', ']', ' '])));
            (!items.is_empty()).then(|| format!("[{}]", items.join(",")))
        };
        let word = |text: &str| text.replace('-', "_");
        let values = [
            ("derive", self.derive.as_deref().map(word)),
            ("repeats", self.repeats.clone()),
            ("max_steps", self.max_steps.clone()),
            ("avoid", list(&self.avoid)),
            ("through", list(&self.through)),
            ("select", self.select.clone()),
            ("order", self.order.as_deref().map(word)),
            ("budget", self.budget.clone()),
            ("require", list(&self.require)),
            ("rank", self.rank.clone()),
        ];
        // Flags are in no file, so their places lie past those of all files.
        let parser = Parser::starting_at(usize::MAX / 2);
        let given = values.into_iter().filter_map(|(key, value)| Some((key, value?)));
        let applied = given.map(|(key, value)| {
            let flag = format!("--{}", key.replace('_', "-"));
            parser.option(options, key, &value).map_err(|error| {
                let in_flag = |each: &Diagnostic| {
                    Diagnostic::new(each.place, format!("in `{flag}`: {}", each.message), &each.help)
                };
                Error::new(error.kind(), error.diagnostics().iter().map(in_flag))
            })?;
            Ok(flag)
        });
        applied.collect()
    }
}
