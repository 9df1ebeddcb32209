//! The goals of one space, and which of them a path meets. All that a plan claims comes from [`Goals::met`].

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fixedbitset::FixedBitSet;

use super::inputs::InputGoals;
use super::{Goal, Marks, Races, Watches};
use crate::explore::{LoopId, Repeats, StateGraph, TurnId};
use crate::graph::{Edge, EdgeId, GoalId, Graph, Path};
use crate::model::TransitionId;
use crate::{Map, Model, Set};

/// With more watched goals than this, what a path meets is remembered, since orders ask again and again.
const WORTH_REMEMBERING: usize = 200;

/// The goals of one space: those on single edges, those of loops and forks, those that are watched, and pairs.
#[derive(Debug)]
pub(crate) struct Goals {
    pub table: Set<Goal>,
    /// Those that a plan answers for.
    pub wanted: FixedBitSet,
    /// Those that some scenario of the space meets.
    pub possible: FixedBitSet,
    pub races: Races,
    pub inputs: Option<InputGoals>,
    /// The goals up to here are wanted, whether or not the space can meet them.
    always_wanted: usize,
    pub marks: Arc<Marks>,
    /// How many of the table's goals lie on single edges. They come first.
    pub marked: usize,
    /// The ids of the watched goals.
    pub watched: std::ops::Range<usize>,
    /// For each loop, the goals of leaving it after no repeat, one and two.
    loops: Vec<[GoalId; 3]>,
    has_pairs: bool,
    /// They step mutants as they are asked to, and keep the steps.
    watches: Mutex<Watches>,
    remembered: Mutex<Map<Path, Vec<GoalId>>>,
    all_open: Vec<bool>,
}

impl Goals {
    /// Without `is_thorough`, they are only the basic marks and the effects.
    pub fn new(model: &Model, states: &Arc<StateGraph>, marks: &Arc<Marks>, is_thorough: bool) -> Self {
        let mut table = marks.table.clone();
        if !is_thorough {
            table.truncate(marks.basic);
        }
        let marked = table.len();
        let mut inputs = None;
        if is_thorough {
            inputs = InputGoals::new(states, |goal| GoalId::new(table.insert_full(goal).0));
        }
        let combined = table.len();
        let mut intern = |goal| GoalId::new(table.insert_full(goal).0);
        let mut loops = Vec::new();
        for each in &states.loops.all {
            loops.push([0, 1, 2].map(|repeats| intern(Goal::Loop(each.head, repeats))));
        }
        let races = Races::new(model, states, intern);
        let first_watched = table.len();
        let (watches, watched) = Watches::new(model, states, marks, first_watched, is_thorough);
        table.extend(watched);
        Self {
            wanted: FixedBitSet::new(),
            possible: FixedBitSet::new(),
            marks: Arc::clone(marks),
            watched: first_watched..table.len(),
            has_pairs: false,
            watches: Mutex::new(watches),
            remembered: Mutex::default(),
            all_open: vec![true; table.len()],
            table,
            races,
            inputs,
            // A part cannot show that a loop count or an order is impossible.
            always_wanted: if states.is_part() { first_watched } else { combined },
            marked,
            loops,
        }
    }

    pub fn has_more_than_basic(&self) -> bool {
        self.marked > self.marks.basic || !self.watched.is_empty() || self.inputs.is_some()
    }

    pub fn watches(&self) -> MutexGuard<'_, Watches> {
        self.watches.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The goals of an edge that the explored graph is not marked with.
    #[inline(always)]
    fn further(&self, edge: &Edge) -> &[GoalId] {
        if self.marked > self.marks.basic { self.marks.further.of(edge.origin.index()) } else { &[] }
    }

    /// A graph that is marked with those too.
    pub fn with_further(&self, graph: &Graph) -> Graph {
        graph.with_marks(|edge, marks| marks.extend_from_slice(self.further(edge)))
    }

    /// The goal of leaving a loop after so many repeats, if that is one.
    pub fn leaving(&self, id: LoopId, repeats: u32) -> Option<GoalId> {
        self.loops[id].get(repeats as usize).copied()
    }

    pub fn pair(&mut self, first: TransitionId, second: TransitionId) -> GoalId {
        self.has_pairs = true;
        GoalId::new(self.table.insert_full(Goal::Pair(first, second)).0)
    }

    pub fn set(&self, goals: &[GoalId]) -> FixedBitSet {
        let mut set = FixedBitSet::with_capacity(self.table.len());
        for goal in goals {
            set.insert(goal.index());
        }
        set
    }

    /// Fixes what the space can meet, once it is derived. Loop counts and orders of concurrent actions are wanted
    /// only if they are `possible`, or `ruled_out` by the options.
    pub fn set_possible(&mut self, possible: FixedBitSet, ruled_out: &FixedBitSet) {
        self.wanted.clone_from(&possible);
        self.wanted.union_with(ruled_out);
        self.wanted.insert_range(..self.always_wanted);
        self.wanted.insert_range(self.watched.start..);
        self.possible = possible;
    }

    /// Calls `meet` with each goal that a path meets, perhaps more than once.
    pub fn met(&self, states: &StateGraph, path: &[EdgeId], mut meet: impl FnMut(GoalId)) {
        let mut repeats = Repeats::new();
        let mut flags = self.races.no_flags();
        let mut last = None;
        if let Some(inputs) = &self.inputs {
            inputs.met(states, &states.graph.edges[path[0]], &mut meet);
        }
        for &id in path {
            let edge = &states.graph.edges[id];
            for &goal in states.graph.goals(edge) {
                meet(goal);
            }
            for &goal in self.further(edge) {
                meet(goal);
            }
            let turn = states.details[id].turn;
            if turn != TurnId::NONE {
                states.turns[turn.index()].apply(&mut repeats, |left, repeats| {
                    if let Some(goal) = self.leaving(left, repeats) {
                        meet(goal);
                    }
                });
            }
            if let Some(rules) = self.races.at(states, edge) {
                for goal in rules.goals_met(&flags) {
                    meet(goal);
                }
                rules.apply(&mut flags);
            }
            if self.has_pairs
                && let (Some(first), Some(second)) = (last, edge.transition)
                && let Some(index) = self.table.get_index_of(&Goal::Pair(first, second))
            {
                meet(GoalId::new(index));
            }
            last = edge.transition;
        }

        if self.watched.len() > WORTH_REMEMBERING {
            let mut remembered = self.remembered.lock().unwrap_or_else(PoisonError::into_inner);
            for &goal in &*remembered.entry(path.to_vec()).or_insert_with(|| self.watched_on(path)) {
                meet(goal);
            }
        } else if !self.watched.is_empty() {
            for goal in self.watched_on(path) {
                meet(goal);
            }
        }
    }

    fn watched_on(&self, path: &[EdgeId]) -> Vec<GoalId> {
        let mut watches = self.watches();
        let mut open = self.all_open.clone();
        let (mut tracks, mut next, mut met) = (Vec::new(), Vec::new(), Vec::new());
        for &edge in path {
            let known = met.len();
            watches.step(&tracks, edge, &open, &mut next, &mut met);
            for &goal in &met[known..] {
                open[goal] = false;
            }
            std::mem::swap(&mut tracks, &mut next);
            next.clear();
        }
        met
    }
}
