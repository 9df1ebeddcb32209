//! A plan as CSV that a manual tester follows from top to bottom.

use std::io::{self, Write};

use ritedap_core::draft::Kind;
use ritedap_core::model::{NodeKind, Transition, TransitionId};
use ritedap_core::text::one_line;
use ritedap_core::{Model, Plan, Planned};

use crate::figures;

const HEADER: [&str; 9] =
    ["scenario", "step", "action", "description", "expected", "requirements", "risk", "result", "notes"];

/// What a row says, from `step` to `risk`.
#[derive(Default)]
struct Row {
    step: String,
    action: String,
    description: String,
    expected: Vec<String>,
    requirements: Vec<String>,
    risk: String,
}

/// Writes a row that opens each scenario, and then one for each of its steps.
pub(super) fn write(plan: &Plan<'_>, out: &mut dyn Write) -> io::Result<()> {
    // With every cell quoted, a spreadsheet that splits at `;` finds no formula inside one either.
    let mut sheet = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(out);
    let mut put = |cells: [&str; 9]| {
        // The kind of error tells a closed pipe from a full disk.
        sheet.write_record(cells.map(without_formula)).map_err(|error| match error.kind() {
            csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
            _ => error.into(),
        })
    };
    put(HEADER)?;
    for planned in plan.scenarios() {
        for Row { step, action, description, expected, requirements, risk } in rows(plan.model(), planned) {
            let expected = expected.join("; ");
            let requirements = requirements.join(", ");
            put([&planned.name, &step, &action, &description, &expected, &requirements, &risk, "", ""])?;
        }
    }
    sheet.flush()
}

fn rows(model: &Model, planned: &Planned<'_>) -> Vec<Row> {
    let inputs = planned.inputs().map(|(input, value)| format!(", with {}", input.setting(value)));
    let start = &model[model.activities[0].start];
    let mut opening = Row {
        description: format!("Start afresh{}", String::from_iter(inputs)),
        requirements: start.covers.iter().map(|&id| model[id].clone()).collect(),
        ..Row::default()
    };
    if model.kind == Kind::Lts {
        opening.expected.push(format!("state {}", title(&start.name, &start.doc)));
    }
    let mut rows = vec![opening];
    for (id, arguments) in planned.transitions().zip(figures::arguments(&planned.scenario)) {
        let transition = &model[id];
        let action = transition.action.map(|id| &model[id]);
        if let Some(action) = action {
            let own = if model.kind == Kind::Lts { &transition.doc } else { &model[transition.from].doc };
            rows.push(Row {
                step: rows.len().to_string(),
                action: format!("{}{arguments}", action.name),
                description: Vec::from_iter(action.doc.iter().chain(own).cloned()).join(": "),
                risk: transition.risk.to_string(),
                ..Row::default()
            });
        }
        let row = rows.last_mut().expect("the first row is always there");
        row.expected.extend(expected(model, id));
        let covers = action.into_iter().flat_map(|action| &action.covers);
        let covers = covers.chain(&transition.covers).chain(&model[transition.to].covers);
        row.requirements.extend(covers.map(|&id| model[id].clone()));
    }
    rows
}

/// What the tester must see, or bring about, as a transition is taken.
fn expected(model: &Model, id: TransitionId) -> Option<String> {
    let result = result(model, &model[id])?;
    if model.is_choice_of_system(id) {
        return Some(format!(
            "{result} (the system chooses: if it goes another way that the model allows, start again)"
        ));
    }
    Some(result)
}

fn result(model: &Model, transition: &Transition) -> Option<String> {
    let from = &model[transition.from];
    let to = &model[transition.to];
    match from.kind {
        NodeKind::Decision => {
            let outcome = title(transition.label.as_ref()?, &transition.doc);
            Some(format!("{}: {outcome}", title(&from.name, &from.doc)))
        }
        NodeKind::State { .. } => {
            let answer = transition.output.as_ref().map(|output| format!("answer {output}; "));
            Some(format!("{}state {}", answer.unwrap_or_default(), title(&to.name, &to.doc)))
        }
        _ => None,
    }
}

fn title<'m>(name: &'m str, doc: &'m Option<String>) -> &'m str {
    doc.as_deref().unwrap_or(name)
}

/// A cell that no spreadsheet runs as a formula: one that could be gets a leading apostrophe.
fn without_formula(cell: &str) -> String {
    let cell = one_line(cell);
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{cell}") } else { cell }
}
