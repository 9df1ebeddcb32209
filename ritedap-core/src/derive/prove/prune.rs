//! Cuts from each tour what the others have made redundant.

use super::Prover;
use crate::graph::{EdgeId, GoalId, Path};

/// A goal, and the position of the edge that meets it first.
type Meeting = (GoalId, usize);

impl Prover<'_> {
    pub(super) fn prune(&mut self) {
        self.open = self.request.open.to_vec();
        let tours = std::mem::take(&mut self.tours);
        let meetings = Vec::from_iter(tours.iter().map(|tour| self.meetings(tour)));
        let mut times = vec![0; self.open.len()];
        for &(goal, _) in meetings.iter().flatten() {
            times[goal] += 1;
        }
        for (tour, met) in tours.into_iter().zip(meetings) {
            let last_needed =
                met.iter().filter(|&&(goal, _)| times[goal] == 1).map(|&(_, position)| position).max();
            for &(goal, _) in &met {
                times[goal] -= 1;
            }
            let Some(last_needed) = last_needed else { continue };
            let mut kept = Path::from(&tour[..=last_needed]);
            kept.extend(self.ending(&kept));
            if kept.len() == 1 {
                continue;
            }
            for (goal, _) in if kept == tour { met } else { self.meetings(&kept) } {
                times[goal] += 1;
            }
            self.tours.push(kept);
        }
    }

    fn meetings(&mut self, tour: &[EdgeId]) -> Vec<Meeting> {
        let mut meetings = Vec::new();
        let mut tracks = Vec::new();
        for (position, &edge) in tour.iter().enumerate() {
            let effect = self.effect(&tracks, edge);
            for goal in effect.met {
                if std::mem::take(&mut self.open[goal]) {
                    meetings.push((goal, position));
                }
            }
            tracks = effect.tracks;
        }
        for &(goal, _) in &meetings {
            self.open[goal] = true;
        }
        meetings
    }
}
