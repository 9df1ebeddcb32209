//! The report as Markdown, for a pull request or the summary of a CI job.

use indexmap::IndexSet;
use ritedap_core::text::{one_line, some_of};

use super::Report;
use super::standing::RiskItem;
use super::total::Total;
use crate::export::mermaid;
use crate::figures::{count, shorten, time};

/// Longer tables and lists are cut, because hosts limit the size of a comment.
const MAX_ROWS: usize = 50;

/// Mermaid's default limits, past which it draws an error in place of the picture.
const MAX_MERMAID_EDGES: usize = 500;
const MAX_MERMAID_TEXT: usize = 50_000;

/// The table of all models, and then the report of each.
pub(super) fn render_total(total: &Total<'_>) -> String {
    let mut page = Page::default();
    page.block(format!("# {}", escape(&total.headline().text)));
    for note in &total.notes {
        page.block(format!("> **Note:** {}", escape(note)));
    }
    page.list(total.other_failures.iter().map(|name| format!("failed outside the plans: {name}")));
    page.table(total.heads(), total.cells().into_iter());
    page.blocks.extend(total.reports().map(|report| render(report).trim_end().to_owned()));
    page.blocks.join("\n\n") + "\n"
}

pub(super) fn render(report: &Report<'_>) -> String {
    let model = report.plan.model();
    let headline = report.headline();
    let mut page = Page::default();
    page.block(format!("# {}: {}", escape(&model.name), escape(&headline.text)));
    if let Some(doc) = &model.doc {
        page.text(doc);
    }
    for caveat in report.caveats() {
        page.block(format!("> **Note:** {}", escape(&caveat)));
    }
    let split = report.split();
    page.table(
        ["Standing", "Share", if report.standings.has_risks() { "Risk" } else { "Transitions" }],
        split.iter().map(|(part, share)| [part.word().to_owned(), share.to_string(), share.amounts()]),
    );
    page.list(report.facts().iter().map(|(name, value)| format!("{name}: {value}")));

    findings(&mut page, report);
    page.block("## Risk against cost");
    page.text(&report.cost_summary());
    let orders = report.curves.all.iter().map(|curve| {
        let (name, meaning) = report.order_name(curve.order);
        [format!("{name} ({meaning})")].into_iter().chain(report.order_cells(curve))
    });
    page.table(report.order_heads(), orders);
    scenarios(&mut page, report);
    coverage(&mut page, report);

    page.block("## Model");
    let picture = mermaid(model);
    if model.transitions.len() <= MAX_MERMAID_EDGES && picture.len() <= MAX_MERMAID_TEXT {
        page.block(format!("```mermaid\n{}\n```", picture.trim_end()));
    } else {
        page.text(&format!(
            "With {}, it is too large for Mermaid. The HTML report draws it scenario by scenario.",
            count(model.transitions.len(), "transition")
        ));
    }
    page.text(&report.options());
    page.blocks.join("\n\n") + "\n"
}

fn findings(page: &mut Page, report: &Report<'_>) {
    let failures = report.failures();
    if !failures.is_empty() {
        page.block("## Failures");
        let rows = failures.iter().flat_map(|test| {
            test.run.failed_attempts.iter().map(|attempt| {
                let place =
                    attempt.location.as_ref().map(|location| format!("{location}: ")).unwrap_or_default();
                let message = format!("{place}{}", shorten(&attempt.message, 200));
                [
                    test.name.to_owned(),
                    format!("{} {attempt}", test.run.verdict.word()),
                    message,
                    attempt.command.clone(),
                ]
            })
        });
        page.table(["Test", "Stopped", "Message", "Rerun"], rows);
        let shrunk = failures
            .iter()
            .flat_map(|test| &test.run.failed_attempts)
            .filter_map(|attempt| attempt.shrunk.as_ref());
        let pins = IndexSet::<String>::from_iter(
            shrunk.filter(|shrunk| !shrunk.pin.is_empty()).map(|shrunk| shorten(&shrunk.pin, 400)),
        );
        if !pins.is_empty() {
            page.text("The shortest failures, as pins:");
            page.list(pins.into_iter());
        }
    }
    let not_reached = report.not_reached();
    if !not_reached.is_empty() {
        page.block("## Not reached");
        page.list(not_reached.iter().map(|(planned, why)| format!("{}: {why}", planned.name)));
    }
    let costs = report.costs_far_off();
    if !costs.is_empty() {
        page.block("## Costs that are far off");
        page.list(costs.into_iter());
    }
    let left = report.risks_left();
    if !left.is_empty() {
        page.block("## Risk that is left");
        let row = |item: &&RiskItem| [item.name.clone(), item.left.to_string(), item.words()];
        page.table(["Action", "Risk", "Standing"], left.iter().map(row));
    }
}

fn scenarios(page: &mut Page, report: &Report<'_>) {
    page.block("## Scenarios");
    let mut heads = vec!["Scenario", "Risk", "Cost"];
    if report.results.is_some() {
        heads.extend(["Measured", "Result"]);
    }
    let rows = report.runs().map(|(planned, run)| {
        let mut cells = vec![planned.name.clone(), planned.risk().to_string(), time(planned.cost())];
        if let Some(run) = run {
            cells.push(run.time.map(time).unwrap_or_default());
            cells.push(run.verdict.word().to_owned());
        }
        cells
    });
    page.table(heads, rows);
}

fn coverage(page: &mut Page, report: &Report<'_>) {
    if !report.standings.requirements.is_empty() {
        page.block("## Requirements");
        let rows = report.standings.requirements.iter().map(|requirement| {
            let ids = requirement.scenarios.iter().map(|&index| &report.plan.scenarios()[index].short_id);
            [requirement.name.clone(), requirement.standing.word().to_owned(), some_of(ids, 8)]
        });
        page.table(["Requirement", "Standing", "Scenarios"], rows);
    }
    page.block("## Coverage");
    page.text(&report.coverage());
    page.list(report.uncovered().iter().map(|goal| format!("uncovered: {goal}")));
}

/// Blocks of Markdown. Only `block` takes markup: all else is escaped.
#[derive(Default)]
struct Page {
    blocks: Vec<String>,
}

impl Page {
    fn block(&mut self, markup: impl Into<String>) {
        self.blocks.push(markup.into());
    }

    fn text(&mut self, text: &str) {
        // At the start of a line, a dash or a number would open a list.
        let text = escape(text.trim());
        let digits = text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len();
        let (number, rest) = text.split_at(digits);
        if rest.starts_with(['-', '+', '.', ')']) {
            self.block(format!("{number}\\{rest}"));
        } else {
            self.block(text);
        }
    }

    fn list(&mut self, items: impl Iterator<Item = String>) {
        self.lines(Vec::new(), items.map(|item| format!("- {}", escape(&item))));
    }

    fn table(
        &mut self,
        heads: impl IntoIterator<Item: AsRef<str>>,
        rows: impl Iterator<Item: IntoIterator<Item = String>>,
    ) {
        let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
        let heads = Vec::from_iter(heads.into_iter().map(|head| escape(head.as_ref())));
        let rule = format!("{}|", "|---".repeat(heads.len()));
        let rows = rows.map(|row| line(row.into_iter().map(|cell| escape(&cell)).collect()));
        self.lines(vec![line(heads), rule], rows);
    }

    fn lines(&mut self, mut lines: Vec<String>, mut rows: impl Iterator<Item = String>) {
        lines.extend(rows.by_ref().take(MAX_ROWS));
        if !lines.is_empty() {
            self.block(lines.join("\n"));
        }
        let rest = rows.count();
        if rest > 0 {
            self.block(format!("And {rest} more, which the HTML report lists."));
        }
    }
}

/// `text` on one line, with nothing in it that Markdown would act on.
fn escape(text: &str) -> String {
    let chars = Vec::from_iter(one_line(text).chars());
    let is_word = |at: usize| chars.get(at).is_some_and(|c| c.is_alphanumeric());
    let mut escaped = String::new();
    for (at, &c) in chars.iter().enumerate() {
        // An underscore inside a word is plain, and names are full of them.
        if "\\`*[]<>|&~#$@".contains(c) || (c == '_' && !(is_word(at.wrapping_sub(1)) && is_word(at + 1))) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}
