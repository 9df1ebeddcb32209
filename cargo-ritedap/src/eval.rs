//! `eval`: how soon each order would have found given faults.

use ritedap_core::options::{OptionName, Order};
use ritedap_core::{Count, Error, Evaluation, Faults};
use serde::{Serialize, Serializer};

use crate::input::{Input, Loaded};
use crate::{Failure, Sources, output};

/// Compare the orders over the whole space, had the given actions been faulty
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo ritedap eval tests/checkout.rs --faults charge_card,ship")]
pub(crate) struct Args {
    /// The faulty actions, such as charge_card,ship
    #[arg(long, required = true, value_delimiter = ',', value_name = "LIST")]
    faults: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
}

struct Table(Vec<(&'static str, Evaluation)>);

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}

pub(crate) fn run(args: &Args, sources: &mut Sources) -> Result<(), Failure> {
    let loaded = args.input.load(sources)?;
    let has_no_effect = |name: OptionName| !name.shapes_the_space();
    loaded.refuse_flags(has_no_effect, "`eval` compares every order over the whole space")?;
    let (size, table) = output::progress("evaluating", || evaluate(&loaded, &args.faults))?;
    if args.json {
        return output::print_json(&table);
    }
    output::print(|out| {
        writeln!(out, "`{}`, a space of {size}, with options from {}\n", loaded.model.name, loaded.origin)?;
        writeln!(out, "{:<22}{:>7}{:>12}{:>12}", "order", "APDP", "scenarios", "cost")?;
        for (order, Evaluation { apdp, scenarios, cost, .. }) in &table.0 {
            writeln!(out, "{order:<22}{apdp:>7.4}{scenarios:>12.1}{cost:>11.1}s")?;
        }
        writeln!(out, "\nScenarios and cost are up to the last fault. `random` is the exact expectation.")
    })
}

fn evaluate(loaded: &Loaded, faults: &[String]) -> Result<(Count, Table), Error> {
    let faults = Faults::new(&loaded.model, faults.iter().map(|name| name.trim()))?;
    let space = loaded.model.space(&loaded.options)?;
    let mut rows = Vec::new();
    for order in Order::ALL {
        rows.push((order.name(), faults.evaluate(&space, order)?));
    }
    rows.push(("optimal", faults.score(&faults.optimal(&space)?, space.scenarios()?.len())));
    Ok((space.count(), Table(rows)))
}
