//! Draws the inputs of a scenario, within what `assume` allows.

use ritedap_machine::hash::Rng;
use ritedap_machine::{Argument, Domain, Program};

use super::Binding;
use super::condition::Condition;
use super::picker::up_to;

/// How many changes are tried on the inputs of a planned scenario.
const CHANGES: usize = 6;

pub(crate) struct Inputs {
    program: &'static Program,
    /// Each input, as an argument whose cell is its variable.
    inputs: Vec<Argument>,
    assumed: Condition,
}

impl Inputs {
    pub fn new(program: &'static Program) -> Self {
        let mut inputs = Vec::new();
        for (cell, variable) in program.variables.iter().enumerate() {
            if variable.first.is_none() {
                inputs.push(Argument {
                    name: String::new(),
                    domain: variable.domain.clone(),
                    cell: Some(cell),
                });
            }
        }
        let mut assumed = Condition::default();
        for assumption in &program.assumptions {
            assumed = assumed.and(&assumption.term, &inputs);
        }
        Self { program, inputs, assumed }
    }

    /// Legal values. Where random ones cannot be made so, it varies the legal ones that `planned` gives.
    pub fn draw(&self, rng: &mut Rng, planned: impl FnOnce(&mut Rng) -> Vec<i64>) -> Vec<i64> {
        let random = Vec::from_iter(self.inputs.iter().map(|input| any_value(&input.domain, rng)));
        if self.program.assumptions.is_empty() || random.is_empty() {
            return random;
        }
        if let Some(legal) = self.made_legal(&random, rng) {
            return legal;
        }
        let mut legal = planned(rng);
        for _ in 0..CHANGES {
            let mut changed = legal.clone();
            let index = rng.below(changed.len());
            changed[index] = any_value(&self.inputs[index].domain, rng);
            legal = self.made_legal(&changed, rng).unwrap_or(legal);
        }
        legal
    }

    fn made_legal(&self, values: &[i64], rng: &mut Rng) -> Option<Vec<i64>> {
        let mut binding = Binding::new(&self.inputs, values, self.program.start(values).cells());
        self.assumed.satisfy(&mut binding, rng, &|index, rng| any_value(&self.inputs[index].domain, rng));
        self.program.allows_inputs(&binding.values).then_some(binding.values)
    }
}

/// The ends of a wide range are favoured.
fn any_value(domain: &Domain, rng: &mut Rng) -> i64 {
    let last = domain.last_position();
    domain.value_at(match rng.below(8) {
        0 if last > 8 => 0,
        1 if last > 8 => last,
        _ => up_to(last, rng),
    })
}
