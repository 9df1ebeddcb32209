//! Actions with arguments. Among a vertex's exits each is one *offer*, and it gets an edge for each set of values
//! that is tried.

use std::rc::Rc;

use ritedap_machine::hash::Rng;
use ritedap_machine::{Argument, ExitId};

use super::classes::variant;
use super::{Edge, EdgeId, Exits, Problem, Routes, VertexId, digest};
use crate::values::{Binding, Picker, Rules};

/// How often arguments are drawn before an offer counts as shut.
const ATTEMPTS: usize = 2;

/// A search tries every combination of an offer's arguments up to this many, and else draws so many.
const SAMPLES: u64 = 12;

/// The values of one step's arguments. [`Routes::values`] has them.
#[derive(Clone, Copy)]
pub(crate) struct Arguments {
    first: u32,
    count: u32,
}

impl Arguments {
    pub(super) const NONE: Self = Self { first: 0, count: 0 };
}

impl Routes {
    pub fn store(&mut self, values: &[i64]) -> Arguments {
        let arguments = Arguments { first: self.values.len() as u32, count: values.len() as u32 };
        self.values.extend_from_slice(values);
        arguments
    }

    #[inline(always)]
    pub fn values(&self, arguments: Arguments) -> &[i64] {
        if arguments.count == 0 {
            return &[];
        }
        &self.values[arguments.first as usize..(arguments.first + arguments.count) as usize]
    }

    /// The values of an edge's arguments.
    #[inline(always)]
    pub fn arguments(&self, edge: EdgeId) -> &[i64] {
        self.values(self.edges[edge].arguments)
    }

    /// The names and domains of an edge's arguments.
    pub fn signature(&self, edge: EdgeId) -> &'static [Argument] {
        self.program.arguments(self.edges[edge].choice.exit)
    }

    /// Adds an edge's arguments to those that a picker has used.
    #[inline(always)]
    pub fn tell(&self, picker: &mut Picker, edge: EdgeId) {
        if self.edges[edge].arguments.count > 0 {
            picker.remember(self.signature(edge), self.arguments(edge));
        }
    }

    pub(super) fn learn_rules(&mut self, rivals: &'static [ExitId]) -> Rc<Rules> {
        if self.rules[rivals[0]].is_none() {
            let rules = Rc::new(Rules::new(self.program, rivals));
            for &exit in rivals {
                self.rules[exit] = Some(rules.clone());
            }
        }
        self.rules[rivals[0]].clone().expect("they were just added")
    }

    /// The rules of an offer, or of an edge with arguments.
    pub fn rules(&self, edge: EdgeId) -> Rc<Rules> {
        self.rules[self.edges[edge].choice.exit].clone().expect("an offer has rules")
    }

    /// The edges that an exit has for these arguments. One that is no offer is its own.
    pub fn with_arguments(&mut self, exit: EdgeId, values: &[i64]) -> Exits {
        let offer = self.edges[exit];
        if !offer.is_offer {
            return Exits { first: exit.index(), count: 1 };
        }
        let rules = self.rules(exit);
        let mut key = digest(super::mix(0, exit.index() as u64), values);
        while let Some(&known) = self.instances.get(&key) {
            let edge = &self.edges[known.first];
            let is_of_offer = edge.from == offer.from && rules.rivals.contains(&edge.choice.exit);
            if is_of_offer && self.values(edge.arguments) == values {
                return known;
            }
            key = key.wrapping_add(1);
        }

        self.misses += 1;
        let program = self.program;
        let mut state = self.state(offer.from).clone();
        let action = program.transitions[offer.transition].action.expect("an offer runs an action");
        program.bind(&mut state, action, values);
        let mut choices = Vec::new();
        let checked = program.try_open_among(rules.rivals, &state, &mut choices);
        let open = choices.clone();
        choices.retain(|choice| !self.is_avoided[program.exits[choice.exit].transition]);
        if checked.is_err() {
            choices = vec![offer.choice];
        }
        if choices.is_empty() {
            return Exits::NONE;
        }

        let exits = Exits { first: self.edges.len(), count: choices.len() };
        let (arguments, variant) = (self.store(values), variant(rules.arguments, values));
        for choice in choices {
            self.edges.push(Edge { arguments, variant, ..self.edge(offer.from, choice, &open) });
        }
        if let Err(error) = checked {
            self.fail_edge(EdgeId::new(exits.first), Problem::Arguments(error));
        }
        self.instances.insert(key, exits);
        exits
    }

    /// An edge for an exit: the exit itself, or for an offer one with new arguments, if any were found to be open.
    #[inline(always)]
    pub fn draw(&mut self, exit: EdgeId, picker: &Picker, rng: &mut Rng) -> Option<EdgeId> {
        if self.edges[exit].is_offer { self.draw_wide(exit, &[], picker, rng) } else { Some(exit) }
    }

    /// [`Self::draw`] for an offer. If `kept` has values, only the wide arguments get others.
    pub fn draw_wide(
        &mut self,
        offer: EdgeId,
        kept: &[i64],
        picker: &Picker,
        rng: &mut Rng,
    ) -> Option<EdgeId> {
        let rules = self.rules(offer);
        let mut binding = Binding::new(rules.arguments, kept, self.state(self.source(offer)).cells());
        if !kept.is_empty() {
            binding = binding.keeping_narrow();
        }
        for _ in 0..ATTEMPTS {
            picker.draw(&rules, &mut binding, rng);
            if let Some(edge) = self.any_with_arguments(offer, &binding.values, rng) {
                return Some(edge);
            }
        }
        None
    }

    /// One of [`Self::with_arguments`].
    pub fn any_with_arguments(&mut self, offer: EdgeId, values: &[i64], rng: &mut Rng) -> Option<EdgeId> {
        let open = self.with_arguments(offer, values);
        (open.count > 0).then(|| EdgeId::new(open.first + rng.below(open.count)))
    }

    /// The edges that a search follows out of a vertex: its exits, with some arguments for each offer.
    pub fn samples(&mut self, vertex: VertexId) -> Rc<[EdgeId]> {
        if let Some(samples) = &self.vertices[vertex].samples {
            return samples.clone();
        }
        let mut samples = Vec::new();
        for exit in self.exits(vertex).iter() {
            self.sample(exit, &mut samples);
        }
        self.vertices[vertex].samples.insert(samples.into()).clone()
    }

    fn sample(&mut self, exit: EdgeId, samples: &mut Vec<EdgeId>) {
        let arguments = self.signature(exit);
        let count = |argument: &Argument| argument.domain.last_position().saturating_add(1);
        let combinations = arguments.iter().map(count).fold(1, u64::saturating_mul);
        if combinations <= SAMPLES {
            for mut combination in 0..combinations {
                let mut values = Vec::new();
                for argument in arguments {
                    values.push(argument.domain.value_at(combination % count(argument)));
                    combination /= count(argument);
                }
                samples.extend(self.with_arguments(exit, &values).iter());
            }
            return;
        }
        // Each offer has a seed of its own, so a search that goes on comes upon other values.
        let (sampler, mut rng) = (self.sampler.clone(), Rng(exit.index() as u64));
        for _ in 0..SAMPLES {
            let Some(edge) = self.draw(exit, &sampler, &mut rng) else { continue };
            if !samples.contains(&edge) {
                samples.push(edge);
            }
        }
    }
}
