//! A naive interpreter of an LTS with data, which shares nothing with the planner but the parser. It keeps every
//! value as the text that a model writes, under the name that a model gives it.

use std::collections::{BTreeMap, BTreeSet};

use ritedap_core::draft::{
    Aggregate, Declared, Domain, Draft, Edge, Expr, ExprKind, Guard, Operator, PropertyKind,
};

/// `held[ann]` to `3`, and so on.
pub type Values = BTreeMap<String, String>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct State {
    pub node: String,
    pub values: Values,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub action: String,
    /// By name, in the order written.
    pub arguments: Vec<(String, String)>,
    /// `None` if the step is an error of the model.
    pub next: Option<State>,
}

/// All that the model can do.
#[derive(Default)]
pub struct Reach {
    pub states: BTreeSet<State>,
    /// Each action with each list of arguments that it can run with.
    pub steps: BTreeSet<(String, Vec<(String, String)>)>,
    /// The fewest steps to an error.
    pub error_after: Option<usize>,
}

pub struct Interpreter(pub Draft);

fn products(lists: Vec<(String, Vec<String>)>) -> Vec<Vec<(String, String)>> {
    let mut products = vec![Vec::new()];
    for (name, values) in lists {
        let longer = |list: &Vec<_>| {
            Vec::from_iter(values.iter().map(|value| [&list[..], &[(name.clone(), value.clone())]].concat()))
        };
        products = products.iter().flat_map(longer).collect();
    }
    products
}

impl Interpreter {
    fn declared(&self, name: &str) -> &Declared {
        &self.0.declarations.iter().find(|each| each.name.text == name).unwrap().what
    }

    /// Those of an element, for an array.
    fn values_of(&self, domain: &Domain) -> Vec<String> {
        let number = |expr| self.number(expr, &Values::new()).unwrap();
        match domain {
            Domain::Bool => vec!["false".to_owned(), "true".to_owned()],
            Domain::Range(low, high) => (number(low)..=number(high)).map(|value| value.to_string()).collect(),
            Domain::Values(names) => names.iter().map(|name| name.text.clone()).collect(),
            Domain::Listed(values) => values.iter().map(|value| value.to_string()).collect(),
            Domain::Named(name) => match self.declared(&name.text) {
                Declared::Type(domain) => self.values_of(domain),
                other => panic!("{other:?} is no type"),
            },
            Domain::Array(element, _) => self.values_of(element),
        }
    }

    /// A variable's name, or those of its elements.
    fn names(&self, variable: &str) -> Vec<String> {
        let Declared::Variable(Domain::Array(_, length), _) = self.declared(variable) else {
            return vec![variable.to_owned()];
        };
        let indices = match &length.kind {
            ExprKind::Name(name) => self.values_of(&Domain::Named(name.into())),
            _ => (0..self.number(length, &Values::new()).unwrap()).map(|index| index.to_string()).collect(),
        };
        indices.iter().map(|index| format!("{variable}[{index}]")).collect()
    }

    fn number(&self, expr: &Expr, values: &Values) -> Option<i64> {
        Some(self.eval(expr, values)?.parse().unwrap())
    }

    fn holds(&self, expr: &Expr, values: &Values) -> Option<bool> {
        Some(self.eval(expr, values)?.parse().unwrap())
    }

    fn eval(&self, expr: &Expr, values: &Values) -> Option<String> {
        Some(match &expr.kind {
            ExprKind::Integer(value) => value.to_string(),
            ExprKind::Name(name) => values.get(name).unwrap_or(name).clone(),
            ExprKind::Not(inner) => (!self.holds(inner, values)?).to_string(),
            ExprKind::Negate(inner) => (-self.number(inner, values)?).to_string(),
            ExprKind::Element(array, index) => {
                values.get(&format!("{array}[{}]", self.eval(index, values)?))?.clone()
            }
            ExprKind::If(condition, then, otherwise) => {
                self.eval(if self.holds(condition, values)? { then } else { otherwise }, values)?
            }
            ExprKind::Aggregate(method, array) => {
                let elements = Vec::from_iter(self.names(&array.text).iter().map(|name| &values[name]));
                let set = elements.iter().filter(|value| **value == "true").count();
                match method {
                    Aggregate::Sum => {
                        elements.iter().map(|value| value.parse::<i64>().unwrap()).sum::<i64>().to_string()
                    }
                    Aggregate::Count => set.to_string(),
                    Aggregate::Any => (set > 0).to_string(),
                    Aggregate::All => (set == elements.len()).to_string(),
                }
            }
            ExprKind::Binary(Operator::And, left, right) => {
                (self.holds(left, values)? && self.holds(right, values)?).to_string()
            }
            ExprKind::Binary(Operator::Or, left, right) => {
                (self.holds(left, values)? || self.holds(right, values)?).to_string()
            }
            ExprKind::Binary(Operator::Equal, left, right) => {
                (self.eval(left, values)? == self.eval(right, values)?).to_string()
            }
            ExprKind::Binary(Operator::Unequal, left, right) => {
                (self.eval(left, values)? != self.eval(right, values)?).to_string()
            }
            ExprKind::Binary(operator, left, right) => {
                let (left, right) = (self.number(left, values)?, self.number(right, values)?);
                match operator.symbol() {
                    "<" => (left < right).to_string(),
                    "<=" => (left <= right).to_string(),
                    ">" => (left > right).to_string(),
                    ">=" => (left >= right).to_string(),
                    "+" => (left + right).to_string(),
                    "-" => (left - right).to_string(),
                    "*" => (left * right).to_string(),
                    "/" => left.checked_div(right)?.to_string(),
                    "min" => left.min(right).to_string(),
                    "max" => left.max(right).to_string(),
                    other => panic!("no random model has {other}"),
                }
            }
        })
    }

    fn all_hold(&self, kind: PropertyKind, values: &Values) -> bool {
        let mut properties = self.0.properties.iter().filter(|property| property.kind == kind);
        properties.all(|property| self.holds(&property.condition, values) == Some(true))
    }

    pub fn starts(&self) -> Vec<State> {
        let mut lists = Vec::new();
        for declaration in &self.0.declarations {
            let Declared::Variable(domain, first) = &declaration.what else { continue };
            let values =
                first.as_ref().map_or_else(|| self.values_of(domain), |first| vec![first.to_string()]);
            lists.extend(self.names(&declaration.name.text).into_iter().map(|name| (name, values.clone())));
        }
        let all = products(lists).into_iter().map(Values::from_iter);
        let legal = all.filter(|values| self.all_hold(PropertyKind::Assume, values));
        legal.map(|values| State { node: "s0".to_owned(), values }).collect()
    }

    pub fn steps(&self, state: &State) -> Vec<Step> {
        let mut steps = Vec::new();
        for action in self.0.declarations.iter().filter(|each| matches!(each.what, Declared::Action)) {
            let is_own = |edge: &&Edge| {
                edge.from[0].text == state.node
                    && edge.label.as_ref().is_some_and(|label| label.text == action.name.text)
            };
            let edges = Vec::from_iter(self.0.edges.iter().filter(is_own));
            let lists =
                action.arguments.iter().map(|each| (each.name.text.clone(), self.values_of(&each.domain)));
            for arguments in products(lists.collect()) {
                let mut values = state.values.clone();
                values.extend(arguments.clone());
                // Random models have one `if` for an action, and its `else` after it.
                let is_open = |edge: &&&Edge| match &edge.guard {
                    Guard::If(condition) => self.holds(condition, &values).unwrap(),
                    Guard::Always | Guard::Else(_) => true,
                };
                if let Some(edge) = edges.iter().find(is_open) {
                    let next = self.take(edge, values.clone()).map(|mut values| {
                        values.retain(|name, _| state.values.contains_key(name));
                        State { node: edge.to.text.clone(), values }
                    });
                    steps.push(Step { action: action.name.text.clone(), arguments, next });
                }
            }
        }
        steps
    }

    fn take(&self, edge: &Edge, mut values: Values) -> Option<Values> {
        for effect in &edge.effects {
            let variable = &effect.variable.text;
            let names = match &effect.index {
                Some(index) => vec![format!("{variable}[{}]", self.eval(index, &values)?)],
                None => self.names(variable),
            };
            let old = values.get(&names[0])?;
            let value = match effect.operator {
                Some(operator) => self.eval(
                    &Expr::from(old.parse::<i64>().unwrap()).binary(operator, effect.value.clone()),
                    &values,
                )?,
                None => self.eval(&effect.value, &values)?,
            };
            let Declared::Variable(domain, _) = self.declared(variable) else { unreachable!() };
            if !self.values_of(domain).contains(&value) {
                return None;
            }
            values.extend(names.into_iter().map(|name| (name, value.clone())));
        }
        self.all_hold(PropertyKind::Always, &values).then_some(values)
    }

    /// Breadth first, up to the first error. `None` past `most` states.
    pub fn reach(&self, most: usize) -> Option<Reach> {
        let mut reach = Reach::default();
        let mut layer = self.starts();
        for depth in 1.. {
            layer.retain(|state| reach.states.insert(state.clone()));
            if layer.is_empty() || reach.error_after.is_some() || reach.states.len() > most {
                break;
            }
            for step in std::mem::take(&mut layer).iter().flat_map(|state| self.steps(state)) {
                reach.steps.insert((step.action, step.arguments));
                match step.next {
                    Some(next) => layer.push(next),
                    None => reach.error_after = Some(depth),
                }
            }
        }
        (reach.states.len() <= most).then_some(reach)
    }
}
