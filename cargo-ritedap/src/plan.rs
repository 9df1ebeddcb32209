//! `plan`: the plan for a terminal, or as JSON.

use std::io::{self, Write};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use ritedap_core::draft::Kind;
use ritedap_core::text::{join, one_line};
use ritedap_core::{Plan, Scenario};

use crate::figures::{self, Tally, Weight, inputs, settings, shorten, size, time, title};
use crate::input::Input;
use crate::{Failure, Sources, output};

const WIDTH: usize = 80;
/// Without `--full`, a longer plan has one line for each scenario, and no more goals of a kind are named.
const BRIEF_PAST: usize = 30;
/// The heads of the columns come again after so many scenarios.
const HEADS_EVERY: usize = 50;

/// Show the scenarios in their order, and what they leave uncovered
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo ritedap plan tests/checkout.rs --budget 10min
  cargo ritedap plan door.dot --derive until_revisit --select 'diverse(50%)' --explain")]
pub(crate) struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Add what `select` dropped, and why
    #[arg(long)]
    explain: bool,
    /// Show every step and every uncovered goal, however many there are
    #[arg(long)]
    full: bool,
    /// Plan without the accepted snapshot, as the tests would once it is deleted
    #[arg(long, conflicts_with = "snapshot")]
    fresh: bool,
    #[command(flatten)]
    input: Input,
}

pub(crate) fn run(args: &Args, sources: &mut Sources) -> Result<(), Failure> {
    let loaded =
        if args.fresh { args.input.load(sources)? } else { args.input.load_with_snapshot(sources)? };
    let plan = loaded.plan()?;
    // The snapshot of another model keeps nothing.
    let kept_from = plan.fresh_cost().and(loaded.snapshot.as_ref()).map(|snapshot| snapshot.name.as_str());
    if args.json {
        #[derive(serde::Serialize)]
        struct Json<'a, T> {
            #[serde(flatten)]
            plan: T,
            options_from: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            kept_from: Option<&'a str>,
        }
        let options_from = &loaded.origin;
        if args.explain {
            return output::print_json(&Json { plan: plan.explained(), options_from, kept_from });
        }
        return output::print_json(&Json { plan, options_from, kept_from });
    }
    output::print(|out| {
        let mut page = Page::new(out, args.full);
        page.heading(&format!("{} {}", loaded.model.kind, loaded.model.name))?;
        page.wrapped(2, &settings(&plan))?;
        page.wrapped(2, &format!("options from {}", loaded.origin))?;
        if let Some(file) = kept_from {
            page.wrapped(2, "scenarios kept from")?;
            writeln!(page.out, "    {}", one_line(file))?;
        }
        page.scenarios(&plan)?;
        if args.explain {
            page.dropped(&plan)?;
        }
        page.uncovered(&plan)?;
        page.summary(&plan)?;
        match kept_from {
            Some(file) => page.excess_cost(&plan, file),
            None => Ok(()),
        }
    })
}

struct Page<'o> {
    out: &'o mut dyn Write,
    is_full: bool,
    bold: Style,
    id: Style,
    warning: Style,
}

/// The cells of one line of the table of scenarios, or the width of each column.
struct Row<T> {
    rank: T,
    id: T,
    risk: T,
    cost: T,
    spent: T,
    covered: T,
}

impl Row<String> {
    fn heads() -> Self {
        Self {
            rank: "#".to_owned(),
            id: "id".to_owned(),
            risk: "risk".to_owned(),
            cost: "cost".to_owned(),
            spent: "spent".to_owned(),
            covered: "covered".to_owned(),
        }
    }

    fn render(&self, widths: &Row<usize>, id_style: Style) -> String {
        let cells = [
            format!("{:>width$}", self.rank, width = widths.rank),
            format!("{id_style}{:<width$}{id_style:#}", self.id, width = widths.id),
            format!("{:>width$}", self.risk, width = widths.risk),
            format!("{:>width$}", self.cost, width = widths.cost),
            format!("{:>width$}", self.spent, width = widths.spent),
            format!("{:>width$}", self.covered, width = widths.covered),
        ];
        cells.join("  ")
    }
}

fn rows(plan: &Plan<'_>) -> Vec<Row<String>> {
    let mut tally = Tally::new(plan.model());
    let mut rows = Vec::new();
    for (index, planned) in plan.scenarios().iter().enumerate() {
        tally.add(&planned.scenario);
        rows.push(Row {
            rank: (index + 1).to_string(),
            id: planned.short_id.clone(),
            risk: planned.risk().to_string(),
            cost: time(planned.cost()),
            spent: time(tally.spent),
            covered: tally.covered().to_string(),
        });
    }
    rows
}

fn column_widths(heads: &Row<String>, rows: &[Row<String>]) -> Row<usize> {
    let widest = |cell: fn(&Row<String>) -> &str| {
        rows.iter().map(|row| cell(row).len()).fold(cell(heads).len(), usize::max)
    };
    Row {
        rank: widest(|row| &row.rank),
        id: widest(|row| &row.id),
        risk: widest(|row| &row.risk),
        cost: widest(|row| &row.cost),
        spent: widest(|row| &row.spent),
        covered: widest(|row| &row.covered),
    }
}

/// A scenario on one line, with a run of one step as `step x3`.
fn story(kind: Kind, scenario: &Scenario<'_>) -> String {
    let words = match kind {
        Kind::Lts => figures::steps(scenario),
        Kind::Activity => Vec::from_iter(scenario.story()),
    };
    let run =
        |run: &[String]| if run.len() > 2 { format!("{} x{}", run[0], run.len()) } else { run.join(", ") };
    let steps = join(words.chunk_by(PartialEq::eq).map(run), ", ");
    match inputs(scenario) {
        Some(inputs) => format!("{inputs}: {steps}"),
        None => steps,
    }
}

impl<'o> Page<'o> {
    fn new(out: &'o mut dyn Write, is_full: bool) -> Self {
        Self {
            out,
            is_full,
            bold: output::style(Style::new().bold()),
            id: output::style(AnsiColor::Cyan.on_default()),
            warning: output::style(AnsiColor::Yellow.on_default().bold()),
        }
    }

    fn heading(&mut self, text: &str) -> io::Result<()> {
        writeln!(self.out, "{0}{text}{0:#}", self.bold)
    }

    fn wrapped(&mut self, indent: usize, text: &str) -> io::Result<()> {
        let indent = " ".repeat(indent);
        let options = textwrap::Options::new(WIDTH).initial_indent(&indent).subsequent_indent(&indent);
        writeln!(
            self.out,
            "{}",
            textwrap::fill(&one_line(text), options.word_splitter(textwrap::WordSplitter::NoHyphenation))
        )
    }

    fn scenarios(&mut self, plan: &Plan<'_>) -> io::Result<()> {
        let heads = Row::heads();
        let rows = rows(plan);
        let widths = column_widths(&heads, &rows);
        let head_line = heads.render(&widths, Style::new());
        let name_width = WIDTH.saturating_sub(head_line.len() + 2).max(12);
        let has_steps = self.is_full || rows.len() <= BRIEF_PAST;
        let style = if has_steps { self.bold } else { Style::new() };

        for (index, (row, planned)) in rows.iter().zip(plan.scenarios()).enumerate() {
            if index % HEADS_EVERY == 0 {
                writeln!(self.out)?;
                self.heading(&format!("{head_line}  test"))?;
            }
            let name = shorten(&title(planned), name_width);
            writeln!(self.out, "{}  {style}{name}{style:#}", row.render(&widths, self.id))?;
            if has_steps {
                self.wrapped(widths.rank + 2, &story(plan.model().kind, &planned.scenario))?;
            }
        }
        if !has_steps {
            writeln!(self.out, "\n`--full` shows the steps of each scenario")?;
        }
        Ok(())
    }

    fn dropped(&mut self, plan: &Plan<'_>) -> io::Result<()> {
        writeln!(self.out)?;
        self.heading(&format!("{} dropped by `select`", plan.dropped().len()))?;
        let ids = plan.short_ids();
        for dropped in plan.dropped() {
            let why = match dropped.like {
                Some((like, similarity)) => format!("similarity {similarity:.2} to {}", ids[&like]),
                None => "at random".to_owned(),
            };
            writeln!(self.out, "  {0}{1}{0:#}  {why}", self.id, ids[&dropped.scenario.id()])?;
            self.wrapped(4, &story(plan.model().kind, &dropped.scenario))?;
        }
        Ok(())
    }

    fn uncovered(&mut self, plan: &Plan<'_>) -> io::Result<()> {
        let goals = Vec::from_iter(plan.uncovered());
        if !goals.is_empty() {
            writeln!(self.out, "\n{0}uncovered{0:#}", self.warning)?;
        }
        for kind in goals.chunk_by(|a, b| a.kind() == b.kind()) {
            let shown = if self.is_full { kind.len() } else { kind.len().min(BRIEF_PAST) };
            let (named, rest) = kind.split_at(shown);
            for goal in named {
                self.wrapped(2, &goal.describe(plan.model()))?;
            }
            if let [first, ..] = rest {
                writeln!(
                    self.out,
                    "  and {} more of the {}, which `--full` names",
                    rest.len(),
                    first.kind()
                )?;
            }
        }
        Ok(())
    }

    /// Says so if keeping scenarios has made the plan cost a quarter more than a fresh one.
    fn excess_cost(&mut self, plan: &Plan<'_>, file: &str) -> io::Result<()> {
        let Some(fresh) = plan.fresh_cost() else { return Ok(()) };
        let kept = plan.cost();
        if kept == fresh || Duration::from(kept) * 4 < Duration::from(fresh) * 5 {
            return Ok(());
        }
        let (kept, fresh) = (time(kept), time(fresh));
        writeln!(self.out, "\n{0}the kept plan costs {kept}, and a fresh one {fresh}{0:#}", self.warning)?;
        writeln!(self.out, "  `--fresh` shows it. To switch to it, with new ids, delete")?;
        writeln!(self.out, "    {}", one_line(file))
    }

    /// Last, so that it stays on the screen after a long plan.
    fn summary(&mut self, plan: &Plan<'_>) -> io::Result<()> {
        let planned = plan.scenarios().len();
        let space = size(&plan.space());
        let cost = time(plan.cost());
        writeln!(self.out)?;
        self.heading(&format!("{planned} of {space} scenarios, at a cost of {cost}"))?;
        let risk = Weight { risk: plan.risk(), transitions: 0 }.share_of(Weight::of(plan.model()));
        if risk.is_risk() {
            writeln!(self.out, "  {:<18} {} ({risk})", "risk", risk.amounts())?;
        }
        for coverage in plan.coverage() {
            writeln!(self.out, "  {:<18} {} of {}", coverage.kind, coverage.covered, coverage.total)?;
        }
        Ok(())
    }
}
