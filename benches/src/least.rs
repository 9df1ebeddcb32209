//! The least cost at which every transition of an LTS can be taken, ignoring guards, with a free restart from
//! anywhere. It is the yardstick for the planner's flow, so it is worked out another way: one unit at a time,
//! by Bellman and Ford.

use std::collections::VecDeque;

use ritedap_core::Model;

/// In seconds.
pub fn cost(model: &Model) -> f64 {
    let (nodes, start) = (model.nodes.len(), model.activities[0].start.index());
    let required = model
        .transitions
        .iter()
        .map(|each| (each.from.index(), each.to.index(), (each.cost.seconds() * 1e3) as i64));
    let (mut surplus, mut total) = (vec![0; nodes], 0);
    for (from, to, cost) in required.clone() {
        (surplus[from], total) = (surplus[from] - 1, total + cost);
        surplus[to] += 1;
    }
    // Arcs come in pairs, each with its target, its cost and its room: an arc, and its undoing.
    let (mut arcs, mut exits) = (Vec::new(), vec![Vec::new(); nodes]);
    for (from, to, cost) in required.chain((0..nodes).map(|node| (node, start, 0))) {
        exits[from].push(arcs.len());
        exits[to].push(arcs.len() + 1);
        arcs.extend([(to, cost, i32::MAX), (from, -cost, 0)]);
    }
    while let Some(source) = surplus.iter().position(|&surplus| surplus > 0) {
        let (mut distance, mut via, mut queue) =
            (vec![i64::MAX; nodes], vec![0; nodes], VecDeque::from([source]));
        distance[source] = 0;
        while let Some(node) = queue.pop_front() {
            for &arc in &exits[node] {
                let (to, cost, room) = arcs[arc];
                if room > 0 && distance[node] + cost < distance[to] {
                    (distance[to], via[to]) = (distance[node] + cost, arc);
                    queue.push_back(to);
                }
            }
        }
        let mut node = (0..nodes)
            .filter(|&node| surplus[node] < 0)
            .min_by_key(|&node| distance[node])
            .expect("surpluses sum to zero");
        (surplus[source], surplus[node], total) =
            (surplus[source] - 1, surplus[node] + 1, total + distance[node]);
        while node != source {
            arcs[via[node]].2 -= 1;
            arcs[via[node] ^ 1].2 += 1;
            node = arcs[via[node] ^ 1].0;
        }
    }
    total as f64 / 1e3
}
