//! Computes and prints the results of both papers.

use papers::ritedap_paper::{ORDERS, figure_one, ordered, table_one};
use papers::similarity_paper::{lost, models};
use ritedap::options::Order;
use ritedap::plan::{Faults, Space};
use ritedap::{Error, Options};

/// The paper's case study and its faults are not published, so APDP is shown for these.
const FAULTY: [&str; 3] = ["cd", "ij", "mn"];

fn main() -> Result<(), Error> {
    let (model, table) = (figure_one::model(), table_one()?);
    println!(
        "RiteDAP, Table 1: {} of {} scenarios\n",
        table.len(),
        model.space(&Options::default())?.count()
    );
    for (number, scenario) in (1..).zip(&table) {
        println!("  S{number}  risk {:>2}  {}", scenario.risk(), Vec::from_iter(scenario.steps()).join(" "));
    }

    println!("\nIts orders, and their APDP with faults in {}\n", FAULTY.join(", "));
    let (space, faults) =
        (Space::of(&model.explore()?, table.iter().rev().cloned()), Faults::new(model, FAULTY)?);
    for (name, order) in ORDERS {
        let numbers = Vec::from_iter(ordered(order)?.iter().map(|number| format!("S{number}")));
        println!("  {name:<4}  {:.3}  {}", faults.evaluate(&space, order)?.apdp, numbers.join(" "));
    }
    println!("  RP    {:.3}  (expected)", faults.evaluate(&space, Order::Random { seed: 0 })?.apdp);
    println!("  OP    {:.3}", faults.score(&faults.optimal(&space)?, table.len()).apdp);

    println!(
        "\nSimilarity: transitions lost by keeping 50% of the paths, as the mean (least-most) of 100 runs\n"
    );
    println!(
        "  {:<14}{:>6}{:>13}{:>14}{:>14}{:>14}",
        "model", "paths", "transitions", "similarity", "diverse", "random"
    );
    for model in models() {
        let paths = model.space(&"derive = until_revisit".parse()?)?.count();
        print!("  {:<14}{paths:>6}{:>13}", model.name, model.transitions.len());
        for rule in ["similarity", "diverse", "random"] {
            let mut lost = lost(model, rule)?;
            lost.sort_unstable();
            let mean = lost.iter().sum::<usize>() as f64 / lost.len() as f64;
            print!("{:>14}", format!("{mean:.2} ({}-{})", lost[0], lost[lost.len() - 1]));
        }
        println!();
    }
    Ok(())
}
