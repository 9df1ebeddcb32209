//! `plan`: the plan for a terminal, or as JSON.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use ritedap_core::draft::Kind;
use ritedap_core::model::rust::one_line;
use ritedap_core::{Cost, Plan, Risk, Scenario};

use crate::input::Input;
use crate::{Failure, Sources, output};

const WIDTH: usize = 80;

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
        let mut page = Page::new(out);
        page.heading(&format!("{} {}", loaded.model.kind, loaded.model.name))?;
        page.wrapped(2, &list(plan.settings().iter().map(|(key, value)| format!("{key} = {value}"))))?;
        page.wrapped(2, &format!("options from {}", loaded.origin))?;
        page.scenarios(&plan)?;
        if args.explain {
            page.dropped(&plan)?;
        }
        page.summary(&plan)
    })
}

struct Page<'o> {
    out: &'o mut dyn Write,
    bold: Style,
    id: Style,
    warning: Style,
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

/// A share that reads 100% only when it is whole.
fn percent(part: Risk, whole: Risk) -> String {
    match whole {
        Risk::ZERO => "-".to_owned(),
        _ if part == whole => "100%".to_owned(),
        _ => format!("{:.0}%", (100.0 * part.to_f64() / whole.to_f64()).floor().min(99.0)),
    }
}

/// A scenario on one line, with a run of one step as `step x3`.
fn story(kind: Kind, scenario: &Scenario<'_>) -> String {
    let words = Vec::from_iter(if kind == Kind::Lts {
        scenario.steps().map(str::to_owned).collect()
    } else {
        Vec::from_iter(scenario.story())
    });
    let steps = list(
        words
            .chunk_by(PartialEq::eq)
            .map(|run| if run.len() > 2 { format!("{} x{}", run[0], run.len()) } else { run.join(", ") }),
    );
    match list(scenario.inputs().map(|(input, value)| format!("{} = {}", input.name, input.show(value))))
        .as_str()
    {
        "" => steps,
        inputs => format!("with {inputs}: {steps}"),
    }
}

impl<'o> Page<'o> {
    fn new(out: &'o mut dyn Write) -> Self {
        let [bold, id, warning] =
            [Style::new().bold(), AnsiColor::Cyan.on_default(), AnsiColor::Yellow.on_default().bold()]
                .map(output::style);
        Self { out, bold, id, warning }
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
        let (model, total) = (plan.model(), plan.model().total_risk());
        let (mut taken, mut covered, mut spent) = (Vec::new(), Risk::ZERO, Cost::ZERO);
        let mut rows = vec![["#", "id", "risk", "cost", "spent", "covered"].map(str::to_owned)];
        for (index, planned) in plan.scenarios().iter().enumerate() {
            let known = taken.len();
            taken.extend(planned.adds.iter().filter_map(|goal| {
                if let ritedap_core::Goal::Transition(id) = goal { Some(*id) } else { None }
            }));
            covered = if taken.len() > known { model.risk_of(taken.iter().copied()) } else { covered };
            spent += planned.cost();
            let figures = [
                planned.risk().to_string(),
                planned.cost().to_string(),
                spent.to_string(),
                percent(covered, total),
            ];
            let [risk, cost, spent, covered] = figures;
            rows.push([(index + 1).to_string(), planned.id.clone(), risk, cost, spent, covered]);
        }
        let widths: [usize; 6] =
            std::array::from_fn(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
        let room = WIDTH.saturating_sub(widths.iter().map(|width| width + 2).sum()).max(12);
        writeln!(self.out)?;
        for (row, planned) in rows.iter().zip([None].into_iter().chain(plan.scenarios().iter().map(Some))) {
            let cell = |column: usize| format!("{:>1$}", row[column], widths[column]);
            let (rank, id, figures) =
                (cell(0), format!("{:<1$}", row[1], widths[1]), [2, 3, 4, 5].map(cell).join("  "));
            let Some(planned) = planned else {
                self.heading(&format!("{rank}  {id}  {figures}  test"))?;
                continue;
            };
            let name = planned.name.strip_suffix(&format!("_{}", planned.id)).unwrap_or(&planned.name);
            let name = textwrap::wrap(name, room).swap_remove(0);
            writeln!(self.out, "{rank}  {0}{id}{0:#}  {figures}  {1}{name}{1:#}", self.id, self.bold)?;
            self.wrapped(widths[0] + 2, &story(model.kind, planned))?;
        }
        Ok(())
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

    /// Last, so that it stays on the screen after a long plan.
    fn summary(&mut self, plan: &Plan<'_>) -> io::Result<()> {
        let (model, risk) = (plan.model(), plan.risk());
        for (index, goal) in plan.uncovered().enumerate() {
            if index == 0 {
                writeln!(self.out, "\n{0}uncovered{0:#}", self.warning)?;
            }
            self.wrapped(2, &goal.describe(model))?;
        }
        writeln!(self.out)?;
        self.heading(&textwrap::fill(
            &format!(
                "{} of {} scenarios, at a cost of {}",
                plan.scenarios().len(),
                plan.space(),
                plan.cost()
            ),
            WIDTH,
        ))?;
        let mut lines = Vec::from_iter(
            plan.coverage()
                .into_iter()
                .map(|each| (each.kind, format!("{} of {}", each.covered, each.total))),
        );
        if model.total_risk() > Risk::ZERO {
            lines.insert(
                0,
                ("risk", format!("{risk} of {} ({})", model.total_risk(), percent(risk, model.total_risk()))),
            );
        }
        lines.iter().try_for_each(|(kind, covered)| writeln!(self.out, "  {kind:<18} {covered}"))
    }
}
