//! Explores with every legal input, every choice, and every value of the arguments that the model reads. It stops
//! as soon as it can tell that the graph will be too large.

use std::collections::BTreeSet;

use ritedap_machine::{ActionId, Argument, Domain, ExitId, Program, State};

use super::{ArgumentsId, Exploration, Explorer, Subject};
use crate::combine::{AllRows, cover};
use crate::model::Guard;
use crate::{Limits, Set};

/// Arguments multiply edges more than states, and planning takes time in the edges. So a model with arguments is
/// explored whole only up to so many edges, and so many tries of a list of arguments.
const MOST_EDGES_WITH_ARGUMENTS: usize = 30_000;
const MOST_TRIES: usize = 120_000;

/// How many starts are followed to guess the size of a model with many.
const SAMPLES: usize = 8;

/// The whole graph, or as much of it as was built before it proved too large. `None` if that was plain at once.
pub(crate) fn explore_whole(subject: &Subject<'_>) -> Option<Exploration> {
    let (model, program) = (subject.model, &*subject.program);
    let most_states = model.limits.whole.min(model.limits.states);
    let domains = Vec::from_iter(program.inputs().map(|input| &input.domain));
    if count(&domains) > most_states.min(32 * model.limits.states / (1 + program.variables.len())) as u64 {
        return None;
    }
    let mut starts = product(&domains);
    starts.retain(|inputs| program.assumptions.is_empty() || program.allows_inputs(inputs));
    if is_sure_to_pass(program, &starts, most_states) {
        return None;
    }

    let mut explorer = Explorer::new(subject, None);
    let mut lists = Vec::<Vec<ArgumentsId>>::new();
    let mut room = MOST_TRIES;
    for action in ActionId::all(program.actions.len()) {
        let own = argument_lists(subject, action, room)?;
        room = room.saturating_sub(own.len());
        lists.push(own.into_iter().map(|list| explorer.intern(list)).collect());
    }
    for inputs in &starts {
        explorer.add_start(inputs);
    }

    let mut work = Work::new(subject, &lists);
    while let Some(state) = explorer.next_state() {
        work.add(program, state);
        explorer.expand(|action| &lists[action]);
        if explorer.found.states.len() > most_states || work.is_past(&explorer, &model.limits) {
            explorer.found.is_cut_short = true;
            break;
        }
    }
    Some(explorer.found)
}

/// The work of exploring so far.
struct Work {
    /// For each site, the work of trying its guards once, and how many lists of arguments it tries.
    guards_at: Vec<u64>,
    lists_at: Vec<usize>,
    guards: u64,
    lists: usize,
}

impl Work {
    fn new(subject: &Subject<'_>, lists: &[Vec<ArgumentsId>]) -> Self {
        let (model, program) = (subject.model, &subject.program);
        let transition = |exit: &ExitId| &model[program.exits[*exit].transition];
        let guards = |exit: &ExitId| match &transition(exit).guard {
            Guard::If(condition) => 1 + condition.tests.len() as u64,
            Guard::Always | Guard::Else => 1,
        };
        let lists = |exit: &ExitId| transition(exit).action.map_or(0, |action| lists[action.index()].len());
        Self {
            guards_at: program.sites.iter().map(|site| site.exits.iter().map(guards).sum()).collect(),
            lists_at: program.sites.iter().map(|site| site.exits.iter().map(lists).sum()).collect(),
            guards: 0,
            lists: 0,
        }
    }

    fn add(&mut self, program: &Program, state: &State) {
        for site in program.movable(state) {
            self.guards += self.guards_at[site];
            self.lists += self.lists_at[site];
        }
    }

    fn is_past(&self, explorer: &Explorer<'_>, limits: &Limits) -> bool {
        let states = &explorer.found.states;
        if states.graph.is_past(limits)
            || explorer.cells > 32 * limits.states
            || self.guards > limits.work / 8
        {
            return true;
        }
        // Each state that was found will be expanded, and is taken to have half the edges of those that were.
        let (edges, expanded) = (states.graph.edges.len(), states.graph.len() - 1);
        let to_come = (states.len() - expanded) * (edges / expanded / 2);
        let edges_in_the_end =
            if states.program.kind == crate::draft::Kind::Lts { edges + to_come } else { edges };
        self.lists > MOST_TRIES || (self.lists > 0 && edges_in_the_end > MOST_EDGES_WITH_ARGUMENTS)
    }
}

/// Whether the least of a few starts has so many states that all of them together are past the limit.
fn is_sure_to_pass(program: &Program, starts: &[Vec<i64>], most_states: usize) -> bool {
    let mut effects = program.transitions.iter().flat_map(|transition| &transition.effects);
    // Then different starts can lead to the same states.
    let writes_an_input =
        effects.any(|effect| program.variables[effect.destination.variables().first].first.is_none());
    if starts.len() < 16 * SAMPLES || writes_an_input {
        return false;
    }
    let share = most_states / starts.len();
    // The odd stride varies the last inputs too.
    starts.iter().step_by((starts.len() / SAMPLES) | 1).skip(1).all(|inputs| {
        let mut found = Set::from_iter([program.start(inputs)]);
        let mut next = 0;
        while found.len() <= share + share / 4
            && let Some(state) = found.get_index(next).cloned()
        {
            next += 1;
            let choices = program.enabled(&state).unwrap_or_default();
            found.extend(choices.into_iter().filter_map(|choice| program.apply(&state, choice, &[]).ok()));
        }
        found.len() > share + share / 4
    })
}

/// What to try an action with, in ascending order, unless that is more than `most` lists.
///
/// An argument that the model reads takes every value. The others cannot change what happens, so they take only the
/// combinations of their key values, and the values that pins and needed traces give them.
fn argument_lists(subject: &Subject<'_>, action: ActionId, most: usize) -> Option<BTreeSet<Vec<i64>>> {
    let arguments = &subject.program.actions[action].arguments;
    let group = &subject.key_values.arguments[action];
    if arguments.is_empty() {
        return Some(BTreeSet::new());
    }
    let (read, unread): (Vec<_>, Vec<_>) = (0..arguments.len()).partition(|&at| arguments[at].cell.is_some());
    let domains = Vec::from_iter(read.iter().map(|&at| &arguments[at].domain));
    if count(&domains) > most.min(MOST_EDGES_WITH_ARGUMENTS) as u64 {
        return None;
    }
    let factors = Vec::from_iter(unread.iter().map(|&at| group.values[at].clone()));
    let rows = cover(&factors, group.strength, &mut AllRows).rows;
    let mut given = BTreeSet::new();
    for wanted in given_arguments(subject, action) {
        given.insert(Vec::from_iter(
            unread.iter().zip(&rows[0]).map(|(&at, &usual)| wanted[at].unwrap_or(usual)),
        ));
    }

    let mut lists = BTreeSet::new();
    for values in product(&domains) {
        let is_key = read.iter().zip(&values).all(|(&at, &value)| group.has(at, value));
        for row in rows[..if is_key { rows.len() } else { 1 }].iter().chain(&given) {
            let mut list = vec![0; arguments.len()];
            for (&at, &value) in read.iter().zip(&values).chain(unread.iter().zip(row)) {
                list[at] = value;
            }
            lists.insert(list);
        }
        if lists.len() > most {
            return None;
        }
    }
    Some(lists)
}

/// The arguments that pins and needed traces run an action with. `None` stands for any value.
fn given_arguments(subject: &Subject<'_>, action: ActionId) -> Vec<Vec<Option<i64>>> {
    let (model, program) = (subject.model, &subject.program);
    let wanted: &[Argument] = &program.actions[action].arguments;
    let mut given = Vec::new();
    for target in model.pins.iter().flat_map(|pin| &pin.targets) {
        if target.arguments.len() == wanted.len() && target.action(model) == Some(action) {
            given.push(target.arguments.clone());
        }
    }
    for (choice, arguments) in subject.needs.traces.iter().flat_map(|trace| trace.moves(program)) {
        if program.transition(choice).action == Some(action) {
            given.push(arguments.iter().copied().map(Some).collect());
        }
    }
    given
}

fn count(domains: &[&Domain]) -> u64 {
    domains.iter().map(|domain| domain.last_position().saturating_add(1)).fold(1, u64::saturating_mul)
}

/// Every list of one value from each domain, in ascending order.
fn product(domains: &[&Domain]) -> Vec<Vec<i64>> {
    let mut positions = vec![0; domains.len()];
    let mut values = Vec::from_iter(domains.iter().map(|domain| domain.low));
    let mut lists = vec![values.clone()];
    while let Some(rising) = (0..domains.len()).rfind(|&at| values[at] < domains[at].high) {
        positions[rising] += 1;
        positions[rising + 1..].fill(0);
        for at in rising..domains.len() {
            values[at] = domains[at].value_at(positions[at]);
        }
        lists.push(values.clone());
    }
    lists
}
