//! Attributes: where each may stand, and which numbers it may hold.

use super::Checker;
use crate::draft::{Attributes, Kind, Name};
use crate::model::RequirementId;
use crate::quantity::decimal;
use crate::{Cost, Risk};

const MAX_COST: Cost = Cost(1000 * Cost::HOUR.0);

/// The attributes that something takes.
#[derive(Clone, Copy)]
pub(super) struct Allowed(&'static [&'static str]);

impl Allowed {
    pub const NOTHING: Self = Self(&[]);
    pub const COST: Self = Self(&["cost"]);
    pub const COVERS: Self = Self(&["covers"]);
    pub const DECISION: Self = Self(&["observed"]);
    pub const ACTION: Self = Self(&["risk", "cost", "covers"]);
    pub const LTS_ACTION: Self = Self(&["risk", "cost", "covers", "observed"]);
    pub const TRANSITION: Self = Self(&["risk", "cost", "covers", "output"]);
}

#[derive(Clone, Copy, Default)]
pub(super) struct RiskAndDamage {
    pub risk: Risk,
    pub damage: Risk,
}

/// The values of some attributes. One that is missing or has an error is `None`.
pub(super) struct CheckedAttributes {
    pub risk: Option<RiskAndDamage>,
    pub cost: Option<Cost>,
    pub covers: Vec<RequirementId>,
}

impl Checker<'_> {
    pub(super) fn requirements(&mut self) {
        let requirements = &mut self.model.requirements;
        for scope in &self.scopes {
            for declaration in &scope.declarations {
                requirements.extend(declaration.attributes.covers.iter().map(Name::to_string));
            }
            for edge in &scope.edges {
                requirements.extend(edge.attributes.covers.iter().map(Name::to_string));
            }
        }
        requirements.sort();
        requirements.dedup();
    }

    /// Reads the attributes of `owner`, which is a phrase for messages, such as "an action".
    pub(super) fn check_attributes(
        &mut self,
        attributes: &Attributes,
        owner: &str,
        allowed: Allowed,
    ) -> CheckedAttributes {
        self.report_misplaced(attributes, owner, allowed);
        self.report_misplaced_observed(attributes, owner, allowed);
        CheckedAttributes {
            covers: self.covers(attributes),
            risk: self.risk(attributes),
            cost: attributes.cost.as_ref().and_then(|cost| self.cost(cost)),
        }
    }

    fn report_misplaced(&mut self, attributes: &Attributes, owner: &str, allowed: Allowed) {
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
            if let Some(value) = value
                && !allowed.0.contains(&attribute)
            {
                self.minor_error(
                    value.span,
                    format!("{owner} takes no `{attribute}`"),
                    format!("move it to {home}"),
                );
            }
        }
    }

    fn report_misplaced_observed(&mut self, attributes: &Attributes, owner: &str, allowed: Allowed) {
        let Some(span) = attributes.observed else { return };
        if allowed.0.contains(&"observed") {
            return;
        }
        let (kind, help) = match self.model.kind {
            Kind::Activity => (
                "an activity, only a decision",
                "put it on the decision whose outcome the system picks, or add one: `#[observed] decision answer;`",
            ),
            Kind::Lts => (
                "an lts, only an action",
                "put it on the action among whose transitions the system picks: `#[observed] action insert;`",
            ),
        };
        self.minor_error(span, format!("{owner} cannot be `observed`: in {kind} can"), help);
    }

    fn covers(&mut self, attributes: &Attributes) -> Vec<RequirementId> {
        let mut covers = Vec::new();
        for requirement in &attributes.covers {
            if requirement.text.trim().is_empty() {
                self.minor_error(
                    requirement.span,
                    "this requirement has no name",
                    r#"name it: `#[covers("REQ-7")]`"#,
                );
            }
            if let Ok(index) = self.model.requirements.binary_search(&requirement.text) {
                covers.push(RequirementId::new(index));
            }
        }
        covers.sort();
        covers.dedup();
        covers
    }

    fn risk(&mut self, attributes: &Attributes) -> Option<RiskAndDamage> {
        let written = attributes.damage.as_ref()?;
        // Both numbers are read before either fails, so that both errors are reported.
        let damage = self.damage(written, if attributes.p.is_some() { "damage" } else { "risk" });
        let probability = match &attributes.p {
            Some(p) => self.probability(p),
            None => Some(Risk::ONE),
        };
        let damage = damage?;
        let Some(risk) = probability?.times(damage) else {
            self.minor_error(
                written.span,
                "`p` times `damage` has more than 15 decimal places",
                "round them",
            );
            return None;
        };
        Some(RiskAndDamage { risk, damage })
    }

    /// `noun` is what a message calls the number.
    fn damage(&mut self, written: &Name, noun: &str) -> Option<Risk> {
        let why = match decimal(&written.text) {
            Ok(units) => return Some(Risk(units)),
            Err(why) => why,
        };
        let help = "use a plain decimal number, 0 or more";
        self.minor_error(written.span, format!("the {noun} `{written}` {why}"), help);
        None
    }

    fn probability(&mut self, written: &Name) -> Option<Risk> {
        let why = match decimal(&written.text) {
            Ok(units) if Risk(units) <= Risk::ONE => return Some(Risk(units)),
            Ok(_) => "is more than 1",
            Err(why) => why,
        };
        let help = "`p` lies in 0..=1: write 20% as `0.2`";
        self.minor_error(written.span, format!("the probability `{written}` {why}"), help);
        None
    }

    fn cost(&mut self, written: &Name) -> Option<Cost> {
        let why = match Cost::parse(&written.text) {
            Ok(cost) if cost <= MAX_COST => return Some(cost),
            Ok(_) => "is over 1000h",
            Err(why) => why,
        };
        let help = "write `#[cost(30s)]`, in `ms`, `s`, `min` or `h`";
        self.minor_error(written.span, format!("the cost `{written}` {why}"), help);
        None
    }
}
