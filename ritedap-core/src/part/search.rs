//! Best-first search for moves that meet one way. Each exit gives one successor, with the arguments that score best.
//! Where none helps, but a shut exit would, a search of its own looks for a way to open that one: a refund needs a
//! capture, which needs a deposit. A search that has failed before also takes turns with the oldest node, and dives at random, to get off plateaus.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ritedap_machine::hash::Rng;
use ritedap_machine::{Choice, Domain, ExitId, State};

use super::conditions::{TRUE, gap};
use super::descent::{Descent, Score};
use super::stepper::{Misstep, Move, Place, Point, Stepper};
use super::way::Way;
use crate::Set;
use crate::solve::Setting;

/// A search gives up once its progress says that it would take more moves than this.
const MOST_MOVES: u64 = 2500;

/// After so many improvements, it is known how fast a search gets on.
const PACE_KNOWN_AFTER: u64 = 12;

/// Of more exits than this, a node follows only some.
const MOST_EXITS: usize = 16;

/// After so many expansions in a row that help, the last exit is tried alone.
const STREAK: usize = 4;

/// How deep searches that open an exit may nest, and the work of one.
const MOST_NESTING: usize = 3;
const NESTED_WORK: u64 = 4000;

/// In choosing the arguments of a shut exit, what they do for the way counts so many times what shuts it.
const WEIGHT_OF_THE_WAY: u64 = 4;

/// Of more origins than this, none gets arguments of its own before it is expanded.
const FEW_ORIGINS: usize = 4;

/// How hard a search tries.
#[derive(Clone, Copy)]
pub(super) struct Patience {
    /// How many nodes in a row it expands that bring it no nearer.
    pub expansions: usize,
    /// Whether it also takes the oldest nodes, and dives.
    pub is_broad: bool,
    /// The work at which it stops in any case.
    pub last_work: u64,
    /// How much work it does in a row that brings it no nearer.
    pub idle_work: u64,
}

/// Moves that meet a way, or run into an error of the model.
pub(super) struct Found {
    pub origin: Point,
    pub moves: Vec<Move>,
}

struct Node {
    point: Point,
    parent: Option<usize>,
    /// The moves from its parent.
    moves: Vec<Move>,
    /// The best values that are known for the way's arguments.
    values: Vec<i64>,
    /// How many expansions lead here.
    generation: usize,
    score: Score,
    is_expanded: bool,
}

pub(super) struct Search<'a, 's> {
    stepper: &'a mut Stepper<'s>,
    way: &'a Way<'a>,
    nodes: Vec<Node>,
    queue: BinaryHeap<Reverse<(Score, usize, usize)>>,
    seen: Set<(State, Option<State>)>,
    best: Score,
    best_node: usize,
    /// How many searches wait for this one to open an exit.
    nesting: usize,
    /// The exit that helped last, and how many expansions in a row have helped.
    streak: Option<(ExitId, usize)>,
    found: Option<Found>,
}

impl<'a, 's> Search<'a, 's> {
    pub fn new(stepper: &'a mut Stepper<'s>, way: &'a Way<'a>) -> Self {
        Self {
            stepper,
            way,
            nodes: Vec::new(),
            queue: BinaryHeap::new(),
            seen: Set::default(),
            best: Score::NEVER,
            best_node: 0,
            nesting: 0,
            streak: None,
            found: None,
        }
    }

    /// Lets it start at any of these points. Of equally good ones it takes the first.
    pub fn start_at(mut self, origins: &[&Point]) -> Self {
        let mut values = self.first_values(origins.first().map_or(&[], |origin| &origin.recent));
        for (position, &origin) in origins.iter().enumerate() {
            if self.found.is_some() {
                break;
            }
            if position < FEW_ORIGINS {
                values = self.best_values(origin, values);
            }
            self.add(None, origin.clone(), Vec::new(), values.clone());
        }
        self
    }

    /// Lets it start with the legal inputs that score best, near `inputs`, and with `fixed` among them.
    pub fn start_with_inputs(mut self, inputs: Vec<i64>, fixed: &[Setting]) -> Self {
        let (way, program, count) = (self.way, self.stepper.program, inputs.len());
        let mut domains = Vec::from_iter(program.inputs().map(|input| Some(&input.domain)));
        for &(position, _) in fixed {
            domains[position] = None;
        }
        let own = self.first_values(&[]);
        let mut descent = self.descent(inputs, domains, own, &[]);
        let score = descent.run(&mut |values| {
            let mut start = self.stepper.start(&values[..count]);
            let gaps =
                program.assumptions.iter().map(|assumption| gap(&assumption.term, start.state.cells(), true));
            match gaps.fold(0, u64::saturating_add) {
                0 => way.roll(self.stepper, &mut start, &values[count..], &mut Vec::new()),
                gap => Score::illegal(gap),
            }
        });
        let own = descent.values.split_off(count);
        if score.is_hopeful() && program.allows_inputs(&descent.values) {
            let start = self.stepper.start(&descent.values);
            self.add(None, start, Vec::new(), own);
        }
        self
    }

    pub fn run(&mut self, patience: Patience) -> Option<Found> {
        let (mut idle, mut oldest) = (0, 0);
        let mut pace = (self.best, 0);
        let mut improved_at = self.stepper.work;
        while self.found.is_none()
            && idle < patience.expansions
            && self.stepper.work < patience.last_work.min(improved_at + patience.idle_work)
        {
            let mut next = if patience.is_broad && idle % 3 == 2 && oldest < self.nodes.len() {
                oldest += 1;
                oldest - 1
            } else {
                self.queue.pop()?.0.2
            };
            while std::mem::replace(&mut self.nodes[next].is_expanded, true) {
                next = self.queue.pop()?.0.2;
            }
            let before = self.best;
            self.expand(next, patience.is_broad);
            idle += 1;
            if self.best < before {
                (idle, improved_at) = (0, self.stepper.work);
            }

            let (first, improvements) = &mut pace;
            *improvements += u64::from(idle == 0);
            if first.exits != self.best.exits {
                pace = (self.best, 0);
            } else if *improvements >= PACE_KNOWN_AFTER {
                let gain = (first.gap - self.best.gap).max(1);
                if *improvements + (self.best.gap / gain).saturating_mul(*improvements) > MOST_MOVES {
                    break;
                }
            }
        }
        self.found.take()
    }

    /// After a search has failed: the moves that came nearest, if they get to the way's place.
    pub fn nearest(&mut self) -> Option<Found> {
        if self.best.exits == 0 {
            self.finish(self.best_node, Vec::new());
        }
        self.found.take()
    }

    fn expand(&mut self, parent: usize, dives: bool) {
        let point = self.nodes[parent].point.clone();
        let program = self.stepper.program;
        let mut exits = self.stepper.exits(&point.state);
        exits.retain(|&exit| {
            let exit = program.exits[exit];
            exit.from != exit.to || !program.transitions[exit.transition].effects.is_empty()
        });
        // What has helped several times in a row is likely to help again.
        if let Some((exit, STREAK..)) = self.streak
            && exits.contains(&exit)
        {
            let before = self.best;
            self.follow(parent, &point, exit);
            if self.best < before {
                return;
            }
        }
        let mut helped = None;
        if exits.len() > MOST_EXITS {
            let rng = &mut self.stepper.rng;
            exits.sort_by_cached_key(|&exit| {
                (!self.way.depends_on(program, &program.exits[exit]), rng.next_u64())
            });
            exits.truncate(MOST_EXITS);
        }
        let best_before = self.best;
        let mut shut = exits.clone();
        shut.retain(|&exit| {
            self.stepper.opens[self.stepper.transition(exit)] != TRUE
                && self.way.is_written_by(program, &program.exits[exit])
        });
        for exit in exits {
            if self.found.is_none() {
                let before = self.best;
                self.follow(parent, &point, exit);
                helped = if self.best < before { Some(exit) } else { helped };
            }
        }
        self.streak = helped.map(|exit| (exit, self.streak.map_or(1, |(_, length)| length + 1)));
        if helped.is_none() && self.nesting < MOST_NESTING {
            for exit in shut {
                if self.found.is_none() && self.best == best_before {
                    self.open_first(parent, &point, exit);
                }
            }
        }
        if dives && self.found.is_none() {
            let (mut point, mut moves) = (point, Vec::new());
            let length = 1 + self.stepper.rng.below(12);
            match self.stepper.wander(&mut point, length, &mut moves) {
                Ok(()) => {
                    let values = self.best_values(&point, self.nodes[parent].values.clone());
                    self.add(Some(parent), point, moves, values);
                }
                Err(Misstep) => self.finish(parent, moves),
            }
        }
    }

    /// Adds the successor by one exit, choosing its arguments and the way's together.
    fn follow(&mut self, parent: usize, point: &Point, exit: ExitId) {
        let (way, wanted) = (self.way, self.stepper.program.arguments(exit));
        let count = wanted.len();
        if count == 0 && self.stepper.gap_to_open(&point.state, exit).is_ok_and(|gap| gap > 0) {
            return;
        }
        let own = self.nodes[parent].values.clone();
        let arguments = self.stepper.random_arguments(exit, &own);
        let domains = wanted.iter().map(|argument| Some(&argument.domain)).collect();
        let mut descent = self.descent(arguments, domains, own, &point.recent);
        if descent.domains.iter().any(Option::is_some) {
            descent.run(&mut |values| {
                let step = Move { choice: Choice::new(exit), arguments: values[..count].to_vec() };
                let mut next = point.clone();
                self.stepper.bind(&mut next, exit, &step.arguments);
                match self.stepper.gap_to_open(&next.state, exit) {
                    Ok(0) if self.stepper.take(&mut next, &step).is_ok() => {
                        way.roll(self.stepper, &mut next, &values[count..], &mut Vec::new())
                    }
                    Ok(0) | Err(Misstep) => Score::MET,
                    Ok(gap) => Score::illegal(gap),
                }
            });
        }
        let own = descent.values.split_off(count);
        let step = Move { choice: Choice::new(exit), arguments: descent.values };
        let mut next = point.clone();
        match self.stepper.try_take(&mut next, &step) {
            Ok(true) => self.add(Some(parent), next, vec![step], own),
            Ok(false) => {}
            Err(Misstep) => self.finish(parent, vec![step]),
        }
    }

    /// Finds the arguments with which an exit would help if it were open, and searches for a way to take it with them.
    fn open_first(&mut self, parent: usize, point: &Point, exit: ExitId) {
        let (way, wanted) = (self.way, self.stepper.program.arguments(exit));
        let count = wanted.len();
        let own = self.nodes[parent].values.clone();
        let arguments = self.stepper.random_arguments(exit, &own);
        let domains = wanted.iter().map(|argument| Some(&argument.domain)).collect();
        let mut descent = self.descent(arguments, domains, own, &point.recent);
        let mut forced = |values: &[i64]| {
            let mut next = point.clone();
            self.stepper.bind(&mut next, exit, &values[..count]);
            let shut_by = self.stepper.gap_to_open(&next.state, exit).unwrap_or(u64::MAX);
            self.stepper.force(&mut next, exit);
            (way.roll(self.stepper, &mut next, &values[count..], &mut Vec::new()), shut_by)
        };
        descent.run(&mut |values| {
            let (score, shut_by) = forced(values);
            Score { gap: score.gap.saturating_mul(WEIGHT_OF_THE_WAY).saturating_add(shut_by), ..score }
        });
        let (score, shut_by) = forced(&descent.values);
        if shut_by == 0 || score >= self.nodes[parent].score {
            return;
        }

        let own = descent.values.split_off(count);
        let fixed = Vec::from_iter(descent.values.into_iter().enumerate());
        let place = Place::Transition(self.stepper.transition(exit));
        let mut opening = Way::new(self.stepper, place, &TRUE, &fixed);
        opening.reveals = false;
        let last_work = self.stepper.work + NESTED_WORK;
        let patience = Patience { expansions: 1, is_broad: false, last_work, idle_work: NESTED_WORK };
        let mut search = Search::new(self.stepper, &opening);
        search.nesting = self.nesting + 1;
        let Some(found) = search.start_at(&[point]).run(patience) else { return };
        let mut next = point.clone();
        if found.moves.iter().all(|step| matches!(self.stepper.try_take(&mut next, step), Ok(true))) {
            self.add(Some(parent), next, found.moves, own);
        }
    }

    /// Adds a node, and another for where it rolls to.
    fn add(&mut self, parent: Option<usize>, point: Point, moves: Vec<Move>, values: Vec<i64>) {
        let (mut end, mut rolled) = (point.clone(), Vec::new());
        let score = self.way.roll(self.stepper, &mut end, &values, &mut rolled);
        let is_new = self.seen.insert((point.state.clone(), point.shadow.clone()));
        if !score.is_hopeful() || !(is_new || score < self.best) {
            return;
        }
        if score < self.best {
            (self.best, self.best_node) = (score, self.nodes.len());
        }
        let generation = parent.map_or(0, |parent| self.nodes[parent].generation + 1);
        let own = self.nodes.len();
        self.nodes.push(Node {
            point,
            parent,
            moves,
            values: values.clone(),
            generation,
            score,
            is_expanded: false,
        });
        if score == Score::MET {
            return self.finish(own, rolled);
        }
        // The end of the roll goes first, since it is nearer.
        self.queue.push(Reverse((score, generation + usize::from(!rolled.is_empty()), own)));
        if !rolled.is_empty() && self.seen.insert((end.state.clone(), end.shadow.clone())) {
            self.queue.push(Reverse((score, generation, own + 1)));
            self.nodes.push(Node {
                point: end,
                parent: Some(own),
                moves: rolled,
                values,
                generation,
                score,
                is_expanded: false,
            });
        }
    }

    fn finish(&mut self, mut node: usize, last: Vec<Move>) {
        let mut stretches = vec![last];
        while let Some(parent) = self.nodes[node].parent {
            stretches.push(std::mem::take(&mut self.nodes[node].moves));
            node = parent;
        }
        let moves = stretches.into_iter().rev().flatten().collect();
        self.found = Some(Found { origin: self.nodes[node].point.clone(), moves });
    }

    /// Values for the way's arguments to start from: those that it fixes, and else recent or random ones.
    fn first_values(&mut self, recent: &[i64]) -> Vec<i64> {
        let rng = &mut self.stepper.rng;
        let mut values = Vec::new();
        for argument in &self.way.arguments {
            let domain = &argument.domain;
            // Small amounts leave room for the steps that follow.
            let reach =
                if domain.is_wide() { domain.last_position().isqrt() } else { domain.last_position() };
            let random = domain.value_at(rng.next_u64() % (reach + 1));
            let used = recent.get(rng.below(2 * recent.len() + 1)).filter(|&&value| domain.contains(value));
            values.push(used.copied().unwrap_or(random));
        }
        for &(position, value) in self.way.fixed {
            values[position] = value;
        }
        values
    }

    fn best_values(&mut self, point: &Point, values: Vec<i64>) -> Vec<i64> {
        if values.len() == self.way.fixed.len() {
            return values;
        }
        let way = self.way;
        let mut descent = self.descent(Vec::new(), Vec::new(), values, &point.recent);
        descent.run(&mut |values| way.roll(self.stepper, &mut point.clone(), values, &mut Vec::new()));
        descent.values
    }

    /// A descent on some values, and after them on `own` values for the way's arguments.
    fn descent<'d>(
        &mut self,
        mut values: Vec<i64>,
        mut domains: Vec<Option<&'d Domain>>,
        own: Vec<i64>,
        hints: &'d [i64],
    ) -> Descent<'d>
    where
        'a: 'd,
    {
        // Where two values must agree, it matters which of them gives way.
        let first = if self.stepper.rng.below(3) == 0 { 0 } else { values.len() };
        values.extend(own);
        for (position, argument) in self.way.arguments.iter().enumerate() {
            let is_fixed = self.way.fixed.iter().any(|&(fixed, _)| fixed == position);
            domains.push((!is_fixed).then_some(&argument.domain));
        }
        Descent { values, domains, hints, first, rng: Rng(self.stepper.rng.next_u64()) }
    }
}
