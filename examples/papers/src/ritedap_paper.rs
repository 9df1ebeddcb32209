//! Stallbaum, Metzger and Pohl, "An Automated Technique for Risk-based Test Case Generation and Prioritization".

use ritedap::options::Order;
use ritedap::plan::Space;
use ritedap::{Error, Scenario};

ritedap::model! {
    /// Figure 1, worked out from Table 1. Each action is named after the edges around it.
    pub activity figure_one {
        #[risk(4)] action ab;
        #[risk(15)] action cd;
        #[risk(7)] action gh;
        #[risk(16)] action ij;
        #[risk(2)] action lm;
        #[risk(4)] action mn;
        #[risk(10)] action qr;
        #[risk(8)] action rs;
        decision first, second, again, last;

        start -> ab -> first;
        first -[c]-> cd -> last;
        first -[g]-> gh -> second;
        second -[i]-> ij -> last;
        second -[k]-> lm -> mn -> again;
        again -[t]-> lm;
        again -[o]-> last;
        last -[e]-> end;
        last -[q]-> qr -> rs -> end;
    }
}

/// The paper's four orders, by its names for them.
pub const ORDERS: [(&str, Order); 4] = [
    ("TRSP", Order::TotalRisk),
    ("ARSP", Order::AdditionalRisk),
    ("TACP", Order::TotalCoverage),
    ("AACP", Order::AdditionalCoverage),
];

/// S1 to S7, the seven of the ten scenarios that Table 1 lists.
pub fn table_one() -> Result<Vec<Scenario<'static>>, Error> {
    let outcomes = [
        "second.k again.o last.e",
        "again.t again.o last.q",
        "second.i last.e",
        "second.i last.q",
        "first.c last.e",
        "first.c last.q",
        "again.t again.t last.e",
    ];
    outcomes.into_iter().map(|outcomes| figure_one::model().scenario(outcomes.split(' '))).collect()
}

/// The scenarios of Table 1 in this order, by their numbers.
pub fn ordered(order: Order) -> Result<Vec<usize>, Error> {
    let table = table_one()?;
    let number = |scenario| 1 + table.iter().take_while(|other| **other != scenario).count();
    // Ties go to the scenario that is given first, and the paper breaks them for S7.
    Space::of(&figure_one::model().explore()?, table.iter().rev().cloned())
        .order(order)
        .map(|scenario| scenario.map(number))
        .collect()
}
