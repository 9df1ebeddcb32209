//! Attributes: where each may stand, and which numbers it may hold.

use super::Checker;
use crate::draft::{Attributes, Name};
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
        let requirements = &mut self.model.requirements;
        for scope in &self.scopes {
            let attributes = scope
                .declarations
                .iter()
                .map(|each| &each.attributes)
                .chain(scope.edges.iter().map(|each| &each.attributes));
            requirements.extend(attributes.flat_map(|attributes| &attributes.covers).map(Name::to_string));
        }
        requirements.sort();
        requirements.dedup();
    }

    pub(super) fn read(&mut self, attributes: &Attributes, owner: &str, takes: Takes) -> Read {
        for (attribute, value, home) in [
            ("risk", attributes.damage.as_ref(), "an action, or a transition of an lts"),
            ("cost", attributes.cost.as_ref(), "an action, a transition of an lts, or the model"),
            (
                "covers",
                attributes.covers.first(),
                "an action, a state, an edge of an activity or a transition",
            ),
            ("output", attributes.output.as_ref(), "a transition of an lts"),
        ] {
            if let Some(value) = value.filter(|_| !takes.0.contains(&attribute)) {
                self.minor_error(
                    value.span,
                    format!("{owner} takes no `{attribute}`"),
                    format!("move it to {home}"),
                );
            }
        }
        let mut covers = Vec::new();
        for requirement in &attributes.covers {
            if requirement.text.trim().is_empty() {
                self.minor_error(
                    requirement.span,
                    "this requirement has no name",
                    r#"name it: `#[covers("REQ-7")]`"#,
                );
            }
            covers.extend(self.model.requirements.binary_search(&requirement.text).map(RequirementId::new));
        }
        covers.sort();
        covers.dedup();
        Read {
            risk: self.risk(attributes),
            cost: attributes.cost.as_ref().and_then(|cost| self.cost(cost)),
            covers,
        }
    }

    fn risk(&mut self, attributes: &Attributes) -> Option<(Risk, Risk)> {
        let written = attributes.damage.as_ref()?;
        let what = if attributes.p.is_some() { "damage" } else { "risk" };
        let damage = decimal(&written.text).map_err(|why| {
            self.minor_error(
                written.span,
                format!("the {what} `{written}` {why}"),
                "use a plain decimal number, 0 or more",
            );
        });
        let p = attributes.p.as_ref().map_or(Ok(Risk::ONE.0), |p| {
            let read =
                decimal(&p.text).and_then(|p| if p > Risk::ONE.0 { Err("is more than 1") } else { Ok(p) });
            read.map_err(|why| {
                self.minor_error(
                    p.span,
                    format!("the probability `{p}` {why}"),
                    "`p` lies in 0..=1: write 20% as `0.2`",
                )
            })
        });
        let (p, damage) = (Risk(p.ok()?), Risk(damage.ok()?));
        let risk = p.times(damage);
        if risk.is_none() {
            self.minor_error(
                written.span,
                "`p` times `damage` has more than 15 decimal places",
                "round them",
            );
        }
        Some((risk?, damage))
    }

    fn cost(&mut self, written: &Name) -> Option<Cost> {
        let cost = Cost::parse(&written.text)
            .and_then(|cost| if cost > MAX_COST { Err("is over 1000h") } else { Ok(cost) });
        let help = "write `#[cost(30s)]`, in `ms`, `s`, `min` or `h`";
        cost.map_err(|why| self.minor_error(written.span, format!("the cost `{written}` {why}"), help)).ok()
    }
}
