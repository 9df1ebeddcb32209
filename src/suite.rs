//! The data that `#[tests]` generates.

use ritedap_machine::{Choice, ExitId, Hook, MethodKind, Program, Trace};

/// The tests of one attribute.
pub struct Suite {
    /// The model.
    pub program: fn() -> &'static Program,
    /// Where it was built.
    pub origin: Origin,
    /// The [`Program::method_number`] of each method that the impl has, in ascending order.
    pub methods: &'static [usize],
    /// Whether `start` takes fixtures, and so can run only once in a test.
    pub has_fixtures: bool,
    /// The scenarios of the plan. There is at least one.
    pub planned: &'static [Planned],
    /// The transitions that `avoid` rules out.
    pub avoid: &'static [usize],
    /// For each waypoint of `through`, the transitions that pass it.
    pub through: &'static [&'static [usize]],
    /// The value of the option `walk`, as it was written.
    pub walk: Option<&'static str>,
    /// The value of the option `shrink`.
    pub shrink: Option<&'static str>,
    /// The value of the option `tries`.
    pub tries: Option<&'static str>,
    /// Whether `require` has `transitions`.
    pub requires_transitions: bool,
}

/// Where an attribute's tests were built.
#[derive(Default)]
pub struct Origin {
    /// `CARGO_PKG_NAME`
    pub package: Option<&'static str>,
    /// `CARGO_MANIFEST_DIR`
    pub package_folder: Option<&'static str>,
    /// Whether `CARGO_BIN_NAME` was set.
    pub is_program: bool,
    /// Whether `CARGO_TARGET_TMPDIR` was set.
    pub is_integration: bool,
    /// The `module_path!()` of the impl.
    pub parent_path: &'static str,
    /// The name of the tests' module.
    pub module: &'static str,
    /// `file!()`
    pub file: &'static str,
    /// The fingerprint of the plan.
    pub plan: &'static str,
}

/// One scenario of the plan.
pub struct Planned {
    /// Its short id.
    pub id: &'static str,
    /// The name of its test.
    pub name: &'static str,
    /// What selects its test for `cargo test`.
    pub filter: &'static str,
    /// The inputs of its trace.
    pub inputs: &'static [i64],
    /// The exits that its trace takes.
    pub exits: &'static [usize],
    /// The arguments of its trace.
    pub arguments: &'static [i64],
}

impl Suite {
    /// Whether the impl has a method. Without `start`, `Default` stands in.
    pub(crate) fn has(&self, program: &Program, method: MethodKind) -> bool {
        match method {
            MethodKind::Hook(Hook::Start) | MethodKind::Action(_) => true,
            _ => self.methods.binary_search(&program.method_number(method)).is_ok(),
        }
    }

    /// Whether the options rule out some scenarios, so that a route can lead where none ends.
    pub(crate) fn is_restricted(&self) -> bool {
        !self.avoid.is_empty() || !self.through.is_empty()
    }
}

impl Origin {
    /// The command that runs the tests which `filter` selects.
    pub(crate) fn command(&self, filter: &str) -> String {
        match self.package {
            Some(package) => format!("cargo test {filter} -p {package}"),
            None => format!("cargo test {filter}"),
        }
    }
}

impl Planned {
    pub(crate) fn is_pin(&self) -> bool {
        self.filter != self.id
    }

    pub(crate) fn trace(&self) -> Trace {
        let choices = self.exits.iter().map(|&exit| Choice::new(ExitId::new(exit)));
        Trace { inputs: self.inputs.to_vec(), choices: choices.collect(), arguments: self.arguments.to_vec() }
    }
}
