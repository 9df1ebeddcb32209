//! Scenarios that pass given stops in order, completed the cheapest way.

use super::restrict::stops;
use crate::draft::Waypoint;
use crate::graph::{Direction, Edge, Graph, Node, Path, Paths, TooLarge};
use crate::limits::Meter;
use crate::model::{Pin, Stop};
use crate::text::some_of;
use crate::{Diagnostic, Error, ErrorKind, Model, Options, Place, Scenario, Space};

/// The cheapest path of `graph` through `stops`.
fn follow(model: &Model, graph: &Graph, stops: &[&Stop], meter: &Meter) -> Result<Option<Path>, Error> {
    let step = |(mut passed, _): (usize, bool), edge: &Edge, goals: &mut Vec<_>| {
        goals.clear();
        passed += usize::from(stops.get(passed).is_some_and(|stop| stop.is_taken(model, edge.transition)));
        passed += usize::from(stops.get(passed).is_some_and(|stop| stop.is_reached(model, edge.transition)));
        Some((passed, edge.transition.is_some()))
    };
    let help = "give it fewer stops, or the model fewer pins";
    // `graph` may let scenarios stop anywhere, but a pin goes on to the end.
    let is_end = |node: &Node| node.can_stop && model.explored.graph.nodes[node.state as usize].can_stop;
    let product = graph.product(&model.limits, (0, false), step, |progress, node| {
        progress == (stops.len(), true) && is_end(node)
    });
    let product = product.map_err(|TooLarge| {
        Error::limit(format!("following a pin is past the limit of {} states", model.limits.states), help)
    })?;
    meter.spend(24 * product.edges.len(), "following the pins", help)?;
    let paths = Paths::new(&product, Direction::FromRoot, Edge::weight);
    let last = (0..product.len())
        .filter(|&node| product.nodes[node].can_stop)
        .min_by_key(|&node| paths.distance[node]);
    Ok(last.map(|node| product.origins(&paths.path(node))))
}

/// Why no path of the model passes these stops, if none does.
fn impasse(model: &Model, what: &str, stops: &[(&Stop, Place)], meter: &Meter) -> Result<Diagnostic, Error> {
    let all = Vec::from_iter(stops.iter().map(|(stop, _)| *stop));
    let (mut good, mut bad, mut path) = (0, all.len(), None);
    while bad - good > 1 {
        let middle = good.midpoint(bad);
        match follow(model, &model.explored.graph, &all[..middle], meter)? {
            Some(found) => (good, path) = (middle, Some(Scenario { model, path: found })),
            None => bad = middle,
        }
    }
    let (stop, place) = stops[good];
    let after = all[..good].last().map_or_else(String::new, |last| format!(" after `{}`", last.text));
    let message = format!("{what} cannot be followed: no scenario passes `{}`{after}", stop.text);
    let path = path.map(|scenario| {
        format!("{} (the cheapest that passes the stops before it)", some_of(scenario.story(), 40))
    });
    Ok(Diagnostic {
        path,
        ..Diagnostic::new(place, message, "list the stops in an order that the model allows")
    })
}

impl Pin {
    fn follow(&self, model: &Model, graph: &Graph, meter: &Meter) -> Result<Option<Path>, Error> {
        follow(model, graph, &Vec::from_iter(self.stops.iter().map(|(stop, _)| stop)), meter)
            .map_err(|error| error.or_at(self.place))
    }
}

/// A fault for each pin that cannot be followed.
pub(crate) fn check_pins(model: &Model) -> Result<Vec<Diagnostic>, Error> {
    let (meter, mut faults) = (Meter::new(&model.limits), Vec::new());
    for pin in &model.pins {
        if pin.follow(model, &model.explored.graph, &meter)?.is_none() {
            let stops = Vec::from_iter(pin.stops.iter().map(|(stop, place)| (stop, *place)));
            faults.push(impasse(model, &format!("pin `{}`", pin.name), &stops, &meter)?);
        }
    }
    Ok(faults)
}

impl Model {
    /// The cheapest scenario that passes these in order, as a pin would.
    ///
    /// ```
    /// # use ritedap_core::Model;
    /// let model: Model = "lts door {
    ///     action open, close, knock;
    ///     state shut, ajar;
    ///     start -> shut -[open]-> ajar -[close]-> shut;
    ///     _ -[knock]-> _;
    /// }".parse()?;
    ///
    /// assert!(model.scenario(["ajar.knock", "shut"])?.steps().eq(["open", "knock", "close"]));
    /// # Ok::<(), ritedap_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a name is unknown, or no scenario passes them.
    pub fn scenario(
        &self,
        waypoints: impl IntoIterator<Item: Into<Waypoint>>,
    ) -> Result<Scenario<'_>, Error> {
        let stops = stops(self, Vec::from_iter(waypoints.into_iter().map(Into::into)).iter())?;
        let meter = Meter::new(&self.limits);
        if let Some(path) = follow(self, &self.explored.graph, &Vec::from_iter(&stops), &meter)? {
            return Ok(Scenario { model: self, path });
        }
        let stops = Vec::from_iter(stops.iter().map(|stop| (stop, Place::default())));
        Err(Error::new(ErrorKind::Options, [impasse(self, "the scenario", &stops, &meter)?]))
    }
}

impl<'m> Space<'m> {
    /// The model's pins, completed within what `avoid` and `through` allow.
    pub(crate) fn pins(&self, options: &Options) -> Result<Vec<Scenario<'m>>, Error> {
        let (model, meter) = (self.model, Meter::new(&self.model.limits));
        let pins = model.pins.iter().map(|pin| match pin.follow(model, &self.allowed, &meter)? {
            Some(path) => Ok(Scenario { model, path }),
            None => {
                let (key, what) = match (options.avoid.is_empty(), options.through.is_empty()) {
                    (true, _) => ("through", "`through`"),
                    (_, true) => ("avoid", "`avoid`"),
                    _ => ("avoid", "`avoid` or `through`"),
                };
                let help = "a pin is never dropped: rule out less, or change the pin";
                Err(Error::options(options.place(key), format!("pin `{}` breaks {what}", pin.name), help))
            }
        });
        pins.collect()
    }
}
