//! `skeleton`: Rust source to start from.

use heck::ToUpperCamelCase;
use ritedap_core::Plan;
use ritedap_core::harness;
use ritedap_core::machine::{Hook, MethodKind};
use ritedap_core::spelling::{identifier, is_name};
use ritedap_core::text::one_line;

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
    let loaded = args.input.load(sources)?;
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
    let ty = Some(format!("{stem}_steps").to_upper_camel_case())
        .filter(|ty| is_name(ty))
        .unwrap_or_else(|| "Steps".to_owned());
    let stubs = harness::stubs(
        plan.explored(),
        &path,
        [MethodKind::Hook(Hook::Start)].into_iter().chain(harness::required_methods(model)),
    );
    let methods = textwrap::indent(&stubs.join("\n\n"), "    ");
    let declaration = loaded.imported.as_ref().map(import::source).unwrap_or_default();
    format!(
        "{declaration}\nstruct {ty};\n\n#[ritedap::tests({})]\nimpl {ty} {{\n{methods}\n}}\n",
        arguments.join(", ")
    )
}

fn plain_tests(plan: &Plan<'_>) -> String {
    let model = plan.model();
    let mut source =
        String::from_iter(plan.uncovered().map(|goal| format!("// Not covered: {}\n", goal.describe(model))));
    for planned in plan.scenarios() {
        let inputs = planned.inputs().map(|(input, value)| format!("With {}", input.setting(value)));
        let told = planned
            .transitions()
            .map(|id| &model[id])
            .filter(|transition| transition.action.is_some() || transition.label.is_some());
        let steps = planned.story().zip(told).map(|(line, transition)| {
            let doc =
                transition.doc.as_ref().or(transition.action.and_then(|action| model[action].doc.as_ref()));
            let output = transition.output.as_ref().map(|output| format!(", which answers {output:?}"));
            format!(
                "{line}{}{}",
                output.unwrap_or_default(),
                doc.map(|doc| format!(": {doc}")).unwrap_or_default()
            )
        });
        let comments =
            String::from_iter(inputs.chain(steps).map(|line| format!("    // {}\n", one_line(&line))));
        let (name, risk, cost) = (&planned.name, planned.risk(), planned.cost());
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
