//! Attributes: where each may stand, and which numbers it may hold.

use super::Checker;
use crate::draft::{Name, Notes};
use crate::model::RequirementId;
use crate::quantity::decimal;
use crate::{Cost, Risk};

const MAX_COST: Cost = Cost(1000 * Cost::HOUR.0);

/// The attributes that something takes.
#[derive(Clone, Copy)]
pub(super) struct Takes(&'static [&'static str]);

impl Takes {
    pub const NOTHING: Self = Self(&[]);
    pub const COST: Self = Self(&["cost"]);
    pub const COVERS: Self = Self(&["covers"]);
    pub const ACTION: Self = Self(&["risk", "cost", "covers"]);
    pub const TRANSITION: Self = Self(&["risk", "cost", "covers", "output"]);
}

pub(super) struct Read {
    /// The risk and the damage.
    pub risk: Option<(Risk, Risk)>,
    pub cost: Option<Cost>,
    pub covers: Vec<RequirementId>,
}

impl Checker<'_> {
    pub(super) fn requirements(&mut self) {
        let requirements = &mut self.outline.requirements;
        for scope in &self.scopes {
            let notes = scope
                .declarations
                .iter()
                .map(|each| &each.notes)
                .chain(scope.edges.iter().map(|each| &each.notes));
            requirements.extend(notes.flat_map(|notes| &notes.covers).map(Name::to_string));
        }
        requirements.sort();
        requirements.dedup();
    }

    pub(super) fn read(&mut self, notes: &Notes, owner: &str, takes: Takes) -> Read {
        for (attribute, value, home) in [
            ("risk", notes.damage.as_ref(), "an action, or a transition of an lts"),
            ("cost", notes.cost.as_ref(), "an action, a transition of an lts, or the model"),
            ("covers", notes.covers.first(), "an action, a state, an edge of an activity or a transition"),
            ("output", notes.output.as_ref(), "a transition of an lts"),
        ] {
            if let Some(value) = value.filter(|_| !takes.0.contains(&attribute)) {
                self.flaw(
                    value.place,
                    format!("{owner} takes no `{attribute}`"),
                    format!("move it to {home}"),
                );
            }
        }
        let mut covers = Vec::new();
        for requirement in &notes.covers {
            if requirement.text.trim().is_empty() {
                self.flaw(
                    requirement.place,
                    "this requirement has no name",
                    r#"name it: `#[covers("REQ-7")]`"#,
                );
            }
            covers.extend(self.outline.requirements.binary_search(&requirement.text).map(RequirementId::new));
        }
        covers.sort();
        covers.dedup();
        Read { risk: self.risk(notes), cost: notes.cost.as_ref().and_then(|cost| self.cost(cost)), covers }
    }

    fn risk(&mut self, notes: &Notes) -> Option<(Risk, Risk)> {
        let written = notes.damage.as_ref()?;
        let what = if notes.p.is_some() { "damage" } else { "risk" };
        let damage = decimal(&written.text).map_err(|why| {
            self.flaw(
                written.place,
                format!("the {what} `{written}` {why}"),
                "use a plain decimal number, 0 or more",
            );
        });
        let p = notes.p.as_ref().map_or(Ok(Risk::ONE.0), |p| {
            let read =
                decimal(&p.text).and_then(|p| if p > Risk::ONE.0 { Err("is more than 1") } else { Ok(p) });
            read.map_err(|why| {
                self.flaw(
                    p.place,
                    format!("the probability `{p}` {why}"),
                    "`p` lies in 0..=1: write 20% as `0.2`",
                )
            })
        });
        let (p, damage) = (Risk(p.ok()?), Risk(damage.ok()?));
        let risk = p.times(damage);
        if risk.is_none() {
            self.flaw(written.place, "`p` times `damage` has more than 15 decimal places", "round them");
        }
        Some((risk?, damage))
    }

    fn cost(&mut self, written: &Name) -> Option<Cost> {
        let cost = Cost::parse(&written.text)
            .and_then(|cost| if cost > MAX_COST { Err("is over 1000h") } else { Ok(cost) });
        let help = "write `#[cost(30s)]`, in `ms`, `s`, `min` or `h`";
        cost.map_err(|why| self.flaw(written.place, format!("the cost `{written}` {why}"), help)).ok()
    }
}
