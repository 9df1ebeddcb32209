//! `plan`: the plan for a terminal, or as JSON.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use ritedap_core::draft::Kind;
use ritedap_core::text::{join, one_line};
use ritedap_core::{Plan, Scenario};

use crate::figures::{Tally, Weight, inputs, settings, shorten, size, time, title};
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
    #[command(flatten)]
    input: Input,
}

pub(crate) fn run(args: &Args, sources: &mut Sources) -> Result<(), Failure> {
    let loaded = args.input.load(sources)?;
    let plan = loaded.plan()?;
    if args.json {
        #[derive(serde::Serialize)]
        struct Json<'a, T> {
            #[serde(flatten)]
            plan: T,
            options_from: &'a str,
        }
        let options_from = &loaded.origin;
        return match args.explain {
            true => output::print_json(&Json { plan: plan.explained(), options_from }),
            false => output::print_json(&Json { plan, options_from }),
        };
    }
    output::print(|out| {
        let mut page = Page::new(out, args.full);
        page.heading(&format!("{} {}", loaded.model.kind, loaded.model.name))?;
        page.wrapped(2, &settings(&plan))?;
        page.wrapped(2, &format!("options from {}", loaded.origin))?;
        page.scenarios(&plan)?;
        if args.explain {
            page.dropped(&plan)?;
        }
        page.uncovered(&plan)?;
        page.summary(&plan)
    })
}

struct Page<'o> {
    out: &'o mut dyn Write,
    is_full: bool,
    bold: Style,
    id: Style,
    warning: Style,
}

/// A scenario on one line, with a run of one step as `step x3`.
fn story(kind: Kind, scenario: &Scenario<'_>) -> String {
    let words = match kind {
        Kind::Lts => Vec::from_iter(scenario.steps().map(str::to_owned)),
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
        let [bold, id, warning] =
            [Style::new().bold(), AnsiColor::Cyan.on_default(), AnsiColor::Yellow.on_default().bold()]
                .map(output::style);
        Self { out, is_full, bold, id, warning }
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
        let mut tally = Tally::new(plan.model());
        let rows = Vec::from_iter(plan.scenarios().iter().zip(1..).map(|(planned, rank): (_, usize)| {
            tally.add(&planned.scenario);
            let (risk, covered) = (planned.risk().to_string(), tally.covered().to_string());
            [
                rank.to_string(),
                planned.short_id.clone(),
                risk,
                time(planned.cost()),
                time(tally.spent),
                covered,
            ]
        }));
        let heads = ["#", "id", "risk", "cost", "spent", "covered"].map(str::to_owned);
        let widths: [usize; 6] = std::array::from_fn(|column| {
            rows.iter().map(|row| row[column].len()).fold(heads[column].len(), usize::max)
        });
        let room = WIDTH.saturating_sub(widths.iter().map(|width| width + 2).sum()).max(12);
        let line = |row: &[String; 6], id: Style| {
            let [rank, figures @ ..] =
                [0, 2, 3, 4, 5].map(|column| format!("{:>1$}", row[column], widths[column]));
            format!("{rank}  {id}{:<2$}{id:#}  {}", row[1], figures.join("  "), widths[1])
        };

        let has_steps = self.is_full || rows.len() <= BRIEF_PAST;
        for (index, (row, planned)) in rows.iter().zip(plan.scenarios()).enumerate() {
            if index % HEADS_EVERY == 0 {
                writeln!(self.out)?;
                self.heading(&format!("{}  test", line(&heads, Style::new())))?;
            }
            let (name, style) =
                (shorten(&title(planned), room), if has_steps { self.bold } else { Style::new() });
            writeln!(self.out, "{}  {style}{name}{style:#}", line(row, self.id))?;
            if has_steps {
                self.wrapped(widths[0] + 2, &story(plan.model().kind, &planned.scenario))?;
            }
        }
        if has_steps { Ok(()) } else { writeln!(self.out, "\n`--full` shows the steps of each scenario") }
    }

    fn dropped(&mut self, plan: &Plan<'_>) -> io::Result<()> {
        writeln!(self.out)?;
        self.heading(&format!("{} dropped by `select`", plan.dropped().len()))?;
        let ids = plan.short_ids();
        for dropped in plan.dropped() {
            let why = dropped.like.map_or_else(
                || "at random".to_owned(),
                |(like, similarity)| format!("similarity {similarity:.2} to {}", ids[&like]),
            );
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
            let (named, rest) =
                kind.split_at(if self.is_full { kind.len() } else { kind.len().min(BRIEF_PAST) });
            named.iter().try_for_each(|goal| self.wrapped(2, &goal.describe(plan.model())))?;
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

    /// Last, so that it stays on the screen after a long plan.
    fn summary(&mut self, plan: &Plan<'_>) -> io::Result<()> {
        let (planned, space, cost) = (plan.scenarios().len(), size(&plan.space()), time(plan.cost()));
        writeln!(self.out)?;
        self.heading(&format!("{planned} of {space} scenarios, at a cost of {cost}"))?;
        let risk = Weight { risk: plan.risk(), transitions: 0 }.share_of(Weight::of(plan.model()));
        let risk = risk.is_risk().then(|| ("risk", format!("{} ({risk})", risk.amounts())));
        let goals = plan
            .coverage()
            .into_iter()
            .map(|each| (each.kind, format!("{} of {}", each.covered, each.total)));
        risk.into_iter()
            .chain(goals)
            .try_for_each(|(kind, covered)| writeln!(self.out, "  {kind:<18} {covered}"))
    }
}
