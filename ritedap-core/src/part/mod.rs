//! Chooses the part of a model that its goals need, where the whole is too large to explore.
//!
//! Each goal, and each kind of error, becomes an *aim*: a condition on some transitions. A search finds moves that
//! meet it, and the part is all the moves that were kept. The planner then works on the part as on any graph, so what
//! a plan claims never rests on this search. A goal that it does not reach is named as uncovered.

mod aims;
mod conditions;
mod descent;
mod keeper;
mod pins;
mod possible;
mod pursuit;
mod search;
mod slips;
mod starts;
mod stepper;
mod way;

pub(crate) use conditions::all_of;

use crate::explore::{Part, Subject};
use crate::goal::Verdicts;
use keeper::Keeper;
use pursuit::Pursuit;
use starts::Starts;

/// Loop counts and the orders of concurrent actions are left to so many random scenarios, of so many moves in all.
const WALKS: usize = 64;
const WALKED_MOVES: usize = 5000;

/// The part, and what its search found out about goals.
pub(crate) fn choose_part(subject: &Subject<'_>) -> (Part, Verdicts) {
    let mut keeper = Keeper::new(subject);
    let mut pursuit = Pursuit::new(Starts::new(&mut keeper));
    let mut unreached = Vec::new();
    let void = pursuit.prover.void_slips(&mut pursuit.starts.keeper.stepper);

    // Within `avoid` and `through`, legal inputs can be rare, and the first aims find some.
    if subject.needs.is_restricted() {
        pursuit.pursue(aims::transitions_and_guards(subject));
    }
    pursuit.rows = pursuit.starts.keep_rows(&mut unreached);
    let errors = pursuit.provoke(aims::errors(subject.model));
    if subject.has_loops_or_forks() {
        walk(&mut pursuit);
    }
    pursuit.pursue(aims::transitions_and_guards(subject));
    pursuit.reveal_effects(&void);
    pursuit.pursue(aims::arguments(subject));
    pursuit.pursue(aims::values(subject));
    unreached.extend(pursuit.finish(&errors));
    pursuit.fan_out();
    // Last, so that a new pin changes nothing else.
    pursuit.starts.keep_given();
    (keeper.into_part(), Verdicts { unreached, void })
}

fn walk(pursuit: &mut Pursuit<'_, '_>) {
    let keeper = &mut *pursuit.starts.keeper;
    let mut moves = 0;
    for origin in pursuit.rows.iter().cycle().take(WALKS) {
        if moves < WALKED_MOVES && !keeper.is_spent() {
            moves += keeper.keep_wandering(origin, WALKED_MOVES / 10).map_or(0, |end| end.depth);
        }
    }
}
