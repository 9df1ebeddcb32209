//! The data that `#[tests]` generates.

use ritedap_machine::{Choice, ExitId, Hook, MethodKind, Program, Trace};

/// The tests of one attribute.
pub struct Suite {
    /// The model.
    pub program: fn() -> &'static Program,
    /// The name of the tests' module.
    pub module: &'static str,
    /// The user's package, for the command that reruns a test.
    pub package: Option<&'static str>,
    /// The [`Program::method_number`] of each method that the impl has, in ascending order.
    pub methods: &'static [usize],
}

/// One scenario of the plan.
pub struct Planned {
    /// Its short id.
    pub id: &'static str,
    /// What selects its test for `cargo test`.
    pub filter: &'static str,
    /// The inputs of its trace.
    pub inputs: &'static [i64],
    /// The exits that its trace takes.
    pub exits: &'static [usize],
}

impl Suite {
    /// Whether the impl has a method. Without `start`, `Default` stands in.
    pub(crate) fn has(&self, program: &Program, method: MethodKind) -> bool {
        match method {
            MethodKind::Hook(Hook::Start) | MethodKind::Action(_) => true,
            _ => self.methods.binary_search(&program.method_number(method)).is_ok(),
        }
    }

    /// The command that runs the tests which `filter` selects.
    pub(crate) fn command(&self, filter: &str) -> String {
        match self.package {
            Some(package) => format!("cargo test {filter} -p {package}"),
            None => format!("cargo test {filter}"),
        }
    }
}

impl Planned {
    pub(crate) fn trace(&self) -> Trace {
        let choices = self.exits.iter().map(|&exit| Choice::new(ExitId::new(exit)));
        Trace { inputs: self.inputs.to_vec(), choices: choices.collect() }
    }
}
