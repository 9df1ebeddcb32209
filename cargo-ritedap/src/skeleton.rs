//! `skeleton`: Rust source to start from.

use heck::ToUpperCamelCase;
use ritedap_core::harness::{self, Choices, Signatures};
use ritedap_core::machine::{Hook, MethodKind};
use ritedap_core::spelling::{identifier, is_name};
use ritedap_core::text::one_line;
use ritedap_core::{Model, Plan, Planned};

use crate::input::{Input, Loaded};
use crate::{Failure, Sources, import, output};

/// Print Rust source to paste beside the model: its impl, with `todo!()` for each step
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo ritedap skeleton tests/checkout.rs >> tests/checkout.rs
  cargo ritedap skeleton login.puml --tests > tests/login.rs")]
pub(crate) struct Args {
    /// Print one plain `#[test]` for each scenario instead, with its steps as comments
    #[arg(long)]
    tests: bool,
    #[command(flatten)]
    input: Input,
}

pub(crate) fn run(args: &Args, sources: &mut Sources) -> Result<(), Failure> {
    let loaded =
        if args.tests { args.input.load_with_snapshot(sources)? } else { args.input.load(sources)? };
    // Planned in either case, so that options which would not compile are refused here.
    let plan = loaded.plan()?;
    let source = if args.tests { plain_tests(&plan) } else { implementation(&loaded, &plan) };
    output::print(|out| out.write_all(source.as_bytes()))
}

fn implementation(loaded: &Loaded, plan: &Plan<'_>) -> String {
    let model = &loaded.model;
    let path = identifier(&model.name);
    let mut arguments = vec![path.clone()];
    let mut stem = model.name.clone();
    // Beside an attribute that is already there, the tests' module needs another name.
    if !loaded.modules.is_empty() {
        let free = (2..)
            .map(|number| format!("{}_{number}", model.name))
            .find(|stem| !loaded.modules.contains(&format!("{stem}_tests")));
        stem = free.unwrap_or(stem);
        arguments.push(format!("name = {stem}_tests"));
    }
    arguments.extend(loaded.options.settings().iter().map(|(key, value)| format!("{key} = {value}")));
    let mut ty = format!("{stem}_steps").to_upper_camel_case();
    if !is_name(&ty) {
        ty = "Steps".to_owned();
    }
    let stubs = harness::stubs(
        &Choices::new(plan.explored(), &loaded.options),
        &path,
        &Signatures::new(),
        [MethodKind::Hook(Hook::Start)].into_iter().chain(harness::required_methods(model)),
    );
    let methods = textwrap::indent(&stubs.join("\n\n"), "    ");
    let declaration = loaded.imported.as_ref().map(import::source).unwrap_or_default();
    format!(
        "{declaration}\nstruct {ty};\n\n#[ritedap::tests({})]\nimpl {ty} {{\n{methods}\n}}\n",
        arguments.join(", ")
    )
}

/// A scenario's inputs, steps and outcomes, with one line of comment for each.
fn step_comments(model: &Model, planned: &Planned<'_>) -> String {
    let mut lines = Vec::new();
    for (input, value) in planned.inputs() {
        lines.push(format!("With {}", input.setting(value)));
    }
    let in_story =
        planned.transitions().filter(|&id| model[id].action.is_some() || model[id].label.is_some());
    for (mut line, id) in planned.story().zip(in_story) {
        let transition = &model[id];
        if let Some(output) = &transition.output {
            line += &format!(", which answers {output:?}");
        }
        if model.is_choice_of_system(id) {
            line += " (the system chooses)";
        }
        let action_doc = transition.action.and_then(|action| model[action].doc.as_ref());
        if let Some(doc) = transition.doc.as_ref().or(action_doc) {
            line += &format!(": {doc}");
        }
        lines.push(line);
    }
    lines.iter().map(|line| format!("    // {}\n", one_line(line))).collect()
}

fn plain_tests(plan: &Plan<'_>) -> String {
    let model = plan.model();
    let mut source =
        String::from_iter(plan.uncovered().map(|goal| format!("// Not covered: {}\n", goal.describe(model))));
    for planned in plan.scenarios() {
        let comments = step_comments(model, planned);
        let name = &planned.name;
        let risk = planned.risk();
        let cost = planned.cost();
        let allow = if name.contains("__") || name.chars().any(char::is_uppercase) {
            "#[allow(non_snake_case)]\n"
        } else {
            ""
        };
        source += &format!(
            "\n/// Risk {risk}, cost {cost}.\n#[test]\n{allow}fn {name}() {{\n{comments}    todo!()\n}}\n"
        );
    }
    source
}
