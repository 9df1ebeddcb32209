//! Goals that take several edges: revealing a slip, and running a rival's action between two of a branch.
//!
//! Each is *watched* along a path. Mostly there is nothing to follow, since a mutant is in the same state as the
//! model. An edge starts a [`Track`] where they part, and later edges carry it on until the goal is met or they are
//! together again. That one mechanism counts what a path meets, finds what can be met, and guides the search for it.

mod gaps;
mod mutants;
mod slips;
mod witness;

pub(crate) use mutants::with_wide_ranges;
pub(crate) use slips::{slipped_guards, variables_behind_guards};
pub(crate) use witness::Witness;

use std::sync::Arc;

use ritedap_machine::{Role, SiteId};

use super::Marks;
use crate::explore::StateGraph;
use crate::graph::{EdgeId, GoalId, VertexId};
use crate::{Goal, Model};
use gaps::Gap;
use mutants::{Mutants, ShadowId, Slip};

/// What must happen for a slip to count as revealed: the strongest that any scenario can bring about.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Evidence {
    Output,
    /// The mutant cannot take the transition that the scenario takes.
    Transition,
    /// A variable is wrong, and another step runs. Only the user's own checks can see that.
    Checks,
}

#[derive(Clone, Debug)]
enum Watched {
    Slip(Slip, Evidence),
    Gap(Gap),
    /// One of more slips than can be followed.
    Nothing,
}

/// A goal that a path is on the way to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Track {
    pub goal: GoalId,
    at: Progress,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Progress {
    /// The mutant is in this state, and the model in another.
    Apart(ShadowId),
    /// The mutant can no longer be followed, so this path will not meet the goal.
    Lost,
    /// A gap is open, and a rival has run in it or not.
    InGap(bool),
}

/// What an edge does to a goal.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Fate {
    Met,
    Tracked(Track),
    Untracked,
}

type Starts = Arc<[(GoalId, Fate)]>;

#[derive(Debug)]
pub(crate) struct Watches {
    states: Arc<StateGraph>,
    marks: Arc<Marks>,
    /// The id of the first goal. The others follow it.
    first: usize,
    watched: Vec<Watched>,
    /// Made only for a model that has slips, since it copies the program.
    mutants: Option<Mutants>,
    /// For each transition, the goals whose tracks can start on it.
    starting_on: Vec<Vec<GoalId>>,
    /// For each edge that was asked about, the goals that it meets at once or starts a track of.
    starts: Vec<Option<Starts>>,
    /// For each goal, the last call of [`Self::step`] in which it had a track.
    tracked_in: Vec<u64>,
    /// In a part, how far each site is from one where an action runs.
    to_a_step: Option<Vec<u32>>,
    steps: u64,
    own_work: u64,
}

impl Watches {
    /// The goals that some scenario of the model meets, or may, with ids from `first`. Only effects are watched
    /// unless `is_thorough`.
    pub fn new(
        model: &Model,
        states: &Arc<StateGraph>,
        marks: &Arc<Marks>,
        first: usize,
        is_thorough: bool,
    ) -> (Self, Vec<Goal>) {
        let program = &states.program;
        let runs_an_action =
            |site: SiteId| program.sites[site].role == Role::Rest && !program.sites[site].exits.is_empty();
        let mut watches = Self {
            states: Arc::clone(states),
            marks: Arc::clone(marks),
            first,
            watched: Vec::new(),
            mutants: None,
            starting_on: vec![Vec::new(); model.transitions.len()],
            starts: Vec::new(),
            tracked_in: Vec::new(),
            to_a_step: states.is_part().then(|| program.distances(runs_an_action, |_| true)),
            steps: 0,
            own_work: 0,
        };
        let mut goals = watches.add_slips(model, is_thorough);
        if is_thorough {
            goals.extend(watches.add_gaps(model));
        }
        if !goals.is_empty() {
            watches.starts = vec![None; states.graph.edges.len()];
            watches.tracked_in = vec![0; goals.len()];
        }
        (watches, goals)
    }

    pub fn goals(&self) -> impl Iterator<Item = GoalId> + use<> {
        (self.first..self.first + self.watched.len()).map(GoalId::new)
    }

    pub fn states(&self) -> &StateGraph {
        &self.states
    }

    pub fn is_empty(&self) -> bool {
        self.watched.is_empty()
    }

    /// The work so far, in steps of one track.
    pub fn work(&self) -> u64 {
        self.own_work + self.mutants.as_ref().map_or(0, |mutants| mutants.work)
    }

    /// Whether only the user's own checks can see the slip behind a goal.
    pub fn relies_on_checks(&self, goal: GoalId) -> bool {
        matches!(self.watched[goal.index() - self.first], Watched::Slip(_, Evidence::Checks))
    }

    /// Adds a goal, which may be taken back for as long as it is the last.
    fn push(&mut self, watched: Watched) -> GoalId {
        self.watched.push(watched);
        GoalId::new(self.first + self.watched.len() - 1)
    }

    /// Takes an edge of the explored graph, with `tracks` before it. The goals that it meets are added to `met`, and
    /// the tracks after it to `next`. Only goals that are `open` are followed.
    pub fn step(
        &mut self,
        tracks: &[Track],
        edge: EdgeId,
        open: &[bool],
        next: &mut Vec<Track>,
        met: &mut Vec<GoalId>,
    ) {
        self.steps += 1;
        let mut note = |goal, fate| match fate {
            Fate::Met => met.push(goal),
            Fate::Tracked(track) => next.push(track),
            Fate::Untracked => {}
        };
        for &track in tracks {
            if open[track.goal.index()] {
                self.tracked_in[track.goal.index() - self.first] = self.steps;
                note(track.goal, self.advance(track, edge));
            }
        }
        let starts = self.starts(edge);
        self.own_work += 1 + starts.len() as u64 / 4;
        for &(goal, fate) in &*starts {
            if open[goal.index()] && self.tracked_in[goal.index() - self.first] != self.steps {
                note(goal, fate);
            }
        }
    }

    /// What an edge does to the goals that have no track before it.
    pub fn starts(&mut self, edge: EdgeId) -> Starts {
        if let Some(starts) = &self.starts[edge] {
            return Arc::clone(starts);
        }
        let mut starts = Vec::new();
        if let Some(transition) = self.states.graph.edges[edge].transition {
            for goal in self.starting_on[transition].clone() {
                match self.start(goal, edge) {
                    Fate::Untracked => {}
                    fate => starts.push((goal, fate)),
                }
            }
        }
        Arc::clone(self.starts[edge].insert(starts.into()))
    }

    /// What an edge does to one goal that has no track before it.
    fn start(&mut self, goal: GoalId, edge: EdgeId) -> Fate {
        match &self.watched[goal.index() - self.first] {
            Watched::Slip(..) => {
                self.follow_mutant(goal, ShadowId::of(self.states.graph.edges[edge].from), edge)
            }
            Watched::Gap(gap) => gap.follow(&self.states, goal, None, edge),
            Watched::Nothing => Fate::Untracked,
        }
    }

    pub fn advance(&mut self, track: Track, edge: EdgeId) -> Fate {
        match (track.at, &self.watched[track.goal.index() - self.first]) {
            (Progress::Apart(_), Watched::Slip(_, Evidence::Checks)) if self.is_step(edge) => Fate::Met,
            (Progress::Apart(at), _) => self.follow_mutant(track.goal, at, edge),
            (Progress::InGap(is_filled), Watched::Gap(gap)) => {
                self.own_work += 1;
                gap.follow(&self.states, track.goal, Some(is_filled), edge)
            }
            _ => Fate::Tracked(track),
        }
    }

    fn follow_mutant(&mut self, goal: GoalId, at: ShadowId, edge: EdgeId) -> Fate {
        let number = goal.index() - self.first;
        let (Watched::Slip(slip, evidence), Some(mutants)) = (&self.watched[number], &mut self.mutants)
        else {
            unreachable!("only a slip has a mutant")
        };
        let response = mutants.respond(number, slip, at, edge);
        let is_revealed = match evidence {
            Evidence::Output => response.has_wrong_output,
            Evidence::Transition | Evidence::Checks => !response.takes_the_same,
        };
        let right = self.states.graph.edges[edge].to;
        match response.next {
            _ if response.is_allowed_detour => Fate::Tracked(Track { goal, at: Progress::Lost }),
            _ if is_revealed => Fate::Met,
            Some(next) if next.index() == right.index() => Fate::Untracked,
            _ if *evidence == Evidence::Checks && !self.has_step_ahead(right) => Fate::Met,
            Some(next) => Fate::Tracked(Track { goal, at: Progress::Apart(next) }),
            None => Fate::Tracked(Track { goal, at: Progress::Lost }),
        }
    }

    fn is_step(&self, edge: EdgeId) -> bool {
        self.states.graph.edges[edge].risk_id.is_some()
    }

    /// Whether an action can run after a state. Every loop has one, so the search is short.
    fn has_step_ahead(&self, state: VertexId) -> bool {
        // A part may just lack the step, so there only the control flow can say that none comes.
        if let Some(distances) = &self.to_a_step {
            return self.states.state(state).tokens().any(|site| distances[site] != u32::MAX);
        }
        let mut seen = crate::Set::from_iter([state]);
        let mut next = 0;
        while let Some(&state) = seen.get_index(next) {
            next += 1;
            for edge in self.states.graph.exits(state) {
                if self.is_step(edge) {
                    return true;
                }
                seen.insert(self.states.graph.edges[edge].to);
            }
        }
        false
    }
}

impl Track {
    /// Whether its goal can still be met on this path.
    #[inline(always)]
    pub fn has_hope(self) -> bool {
        !matches!(self.at, Progress::Lost)
    }
}
