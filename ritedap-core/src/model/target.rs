//! What pins, `avoid` and `through` name, and when a scenario passes it.

use ritedap_machine::{Operator, Term};

use super::{ActionId, Argument, Model, NodeId, NodeKind, TransitionId, Type};
use crate::draft::{Expr, ExprKind, Name, Waypoint};
use crate::text::{join, some_of, suggest};
use crate::{Diagnostic, Error, ErrorKind, Map, Span};

/// A resolved [`Waypoint`].
#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub text: String,
    pub span: Span,
    /// The calls that it must be inside of, from the outermost.
    pub calls: Vec<NodeId>,
    /// The arguments that its step must have, or none for any. `None` stands for `_`.
    pub arguments: Vec<Option<i64>>,
    kind: TargetKind,
}

#[derive(Clone, Debug)]
enum TargetKind {
    Run(ActionId),
    Take(Vec<TransitionId>),
    Arrive(NodeId),
}

impl Target {
    /// Whether a scenario passes this in taking `transition`, before it arrives.
    pub fn is_taken(&self, model: &Model, transition: Option<TransitionId>) -> bool {
        transition.is_some_and(|transition| match &self.kind {
            TargetKind::Run(action) => model[transition].action == Some(*action),
            TargetKind::Take(transitions) => transitions.contains(&transition),
            TargetKind::Arrive(_) => false,
        })
    }

    /// Whether a scenario arrives at this by `transition`, or with none, by starting.
    pub fn is_reached(&self, model: &Model, transition: Option<TransitionId>) -> bool {
        let node = transition.map_or(model.activities[0].start, |transition| model[transition].to);
        matches!(self.kind, TargetKind::Arrive(target) if target == node)
    }

    /// The action whose step it names, if it names one.
    pub fn action(&self, model: &Model) -> Option<ActionId> {
        match &self.kind {
            TargetKind::Run(action) => Some(*action),
            TargetKind::Take(transitions) => model[*transitions.first()?].action,
            TargetKind::Arrive(_) => None,
        }
    }

    /// Whether a step with these arguments has those that it asks for.
    pub fn has_arguments(&self, arguments: &[i64]) -> bool {
        self.arguments
            .iter()
            .zip(arguments)
            .all(|(wanted, &value)| wanted.is_none_or(|wanted| wanted == value))
    }

    pub fn is_passed(&self, model: &Model, transition: Option<TransitionId>) -> bool {
        self.is_taken(model, transition) || self.is_reached(model, transition)
    }
}

/// Resolves waypoints in one model.
pub(crate) struct Targets<'m> {
    model: &'m Model,
    nodes: Map<&'m str, NodeId>,
}

impl<'m> Targets<'m> {
    pub fn of(model: &'m Model) -> Self {
        Self { model, nodes: model.node_ids().map(|node| (model[node].name.as_str(), node)).collect() }
    }

    /// The waypoints of `avoid` and `through`, or an error for each that names nothing or has arguments.
    pub fn find_all<'w>(
        &self,
        waypoints: impl IntoIterator<Item = &'w Waypoint>,
    ) -> Result<Vec<Target>, Error> {
        let waypoints = Vec::from_iter(waypoints);
        if let Some(waypoint) = waypoints.iter().find(|waypoint| !waypoint.arguments.is_empty()) {
            let plain = Waypoint { arguments: Vec::new(), ..Waypoint::clone(waypoint) };
            let help = format!("write `{plain}`, or pin the step in the model: `scenario name: {waypoint};`");
            return Err(Error::options(waypoint.name.span, "`avoid` and `through` take no arguments", help));
        }
        self.find_steps(waypoints)
    }

    /// The waypoints of one scenario, or an error for each that names nothing.
    pub fn find_steps<'w>(
        &self,
        waypoints: impl IntoIterator<Item = &'w Waypoint>,
    ) -> Result<Vec<Target>, Error> {
        let mut targets = Vec::new();
        let mut errors = Vec::new();
        for waypoint in waypoints {
            match self.find(waypoint) {
                Ok(target) => targets.push(target),
                Err(error) => errors.push(error),
            }
        }
        if errors.is_empty() { Ok(targets) } else { Err(Error::new(ErrorKind::Options, errors)) }
    }

    pub fn find(&self, waypoint: &Waypoint) -> Result<Target, Diagnostic> {
        let kind = match &waypoint.label {
            None => self.find_name(&waypoint.name)?,
            Some(label) => self.find_exits(waypoint, label)?,
        };
        let is_narrowed = waypoint.rule.is_some() || waypoint.target.is_some();
        let kind = if is_narrowed { self.narrow(kind, waypoint)? } else { kind };
        let calls = waypoint.calls.iter().map(|call| self.node(call)).collect::<Result<_, _>>()?;
        let mut plain = waypoint.clone();
        let mut arguments = Vec::new();
        if !waypoint.arguments.is_empty() {
            let declared = self.declared_arguments(&kind, waypoint)?;
            for (written, argument) in plain.arguments.iter_mut().zip(declared) {
                let value = written.as_ref().map(|expr| self.argument_value(expr, argument)).transpose()?;
                // The machine reads the text, and knows no constants.
                *written = value.map(|value| Name::from(argument.domain.ty.show(value)).into());
                arguments.push(value);
            }
        }
        Ok(Target { text: plain.to_string(), span: waypoint.name.span, calls, arguments, kind })
    }

    /// The arguments of the action that a waypoint runs. It must give as many.
    fn declared_arguments(
        &self,
        kind: &TargetKind,
        waypoint: &Waypoint,
    ) -> Result<&'m [Argument], Diagnostic> {
        let model = self.model;
        let name = waypoint.label.as_ref().unwrap_or(&waypoint.name);
        let action = match kind {
            TargetKind::Run(action) => Some(*action),
            TargetKind::Take(transitions) => transitions.first().and_then(|&first| model[first].action),
            TargetKind::Arrive(_) => None,
        };
        let declared = action.map_or(&[][..], |action| &model[action].arguments);
        if declared.is_empty() {
            return Err(Diagnostic::new(name.span, format!("`{name}` has no arguments"), "remove them"));
        }
        if declared.len() != waypoint.arguments.len() {
            let noun = if declared.len() == 1 { "argument" } else { "arguments" };
            let message =
                format!("`{name}` has {} {noun}, but is given {}", declared.len(), waypoint.arguments.len());
            let names = join(declared.iter().map(|argument| &argument.name), ", ");
            return Err(Diagnostic::new(
                name.span,
                message,
                format!("write a value, or `_` for any, for each of `{names}`"),
            ));
        }
        Ok(declared)
    }

    fn argument_value(&self, expr: &Expr, argument: &Argument) -> Result<i64, Diagnostic> {
        let domain = &argument.domain;
        let text = expr.to_string();
        let value = match domain.ty {
            Type::Integer => self.integer(expr).and_then(|term| term.eval(&[])),
            _ => domain.ty.parse(&text),
        };
        if let Some(value) = value
            && domain.contains(value)
        {
            return Ok(value);
        }
        let help = match &domain.ty {
            Type::Bool => "use `true` or `false`".to_owned(),
            Type::Values(names) => suggest(&text, names.iter().map(String::as_str)),
            Type::Integer if domain.listed.is_empty() => format!("use a number in {domain}"),
            Type::Integer => format!("use one of {}", some_of(&domain.listed, 16)),
        };
        Err(Diagnostic::new(expr.span, format!("`{text}` is no value of `{}`", argument.name), help))
    }

    /// The term of numbers, constants and arithmetic on them. `None` for any other expression.
    fn integer(&self, expr: &Expr) -> Option<Term> {
        match &expr.kind {
            ExprKind::Integer(value) => Some(Term::Constant(*value)),
            ExprKind::Name(name) => {
                let constants = &self.model.constants;
                let position = constants.binary_search_by_key(&name, |(name, _)| name).ok()?;
                Some(Term::Constant(constants[position].1))
            }
            ExprKind::Negate(inner) => {
                Some(Term::binary(Operator::Subtract, Term::Constant(0), self.integer(inner)?))
            }
            ExprKind::Binary(operator, left, right)
                if operator.precedence() > Operator::Equal.precedence() =>
            {
                Some(Term::binary(*operator, self.integer(left)?, self.integer(right)?))
            }
            _ => None,
        }
    }

    /// Keeps the transitions that have the waypoint's rule and target.
    fn narrow(&self, kind: TargetKind, waypoint: &Waypoint) -> Result<TargetKind, Diagnostic> {
        let model = self.model;
        let candidates = match kind {
            TargetKind::Run(action) => {
                model.transition_ids().filter(|&id| model[id].action == Some(action)).collect()
            }
            TargetKind::Take(transitions) => transitions,
            TargetKind::Arrive(node) => model[node].exits.clone(),
        };
        let fits = |id: &TransitionId| {
            let has_rule = waypoint.rule.is_none()
                || waypoint.rule == model[*id].rule
                || waypoint.rule == model[*id].rule_with_output();
            has_rule && waypoint.target.as_ref().is_none_or(|target| target.text == model[model[*id].to].name)
        };
        let fitting = Vec::from_iter(candidates.iter().copied().filter(fits));
        if fitting.is_empty() {
            let known = some_of(candidates.iter().map(|&id| format!("`{}`", model.arrow(id))), 8);
            let message = format!("`{waypoint}` names no transition");
            return Err(Diagnostic::new(
                waypoint.name.span,
                message,
                format!("put commas between the stops of a pin, or name one of {known}"),
            ));
        }
        Ok(TargetKind::Take(fitting))
    }

    /// An action, a nested activity or a node.
    fn find_name(&self, name: &Name) -> Result<TargetKind, Diagnostic> {
        let model = self.model;
        if let Some(action) = model.action(&name.text) {
            return Ok(TargetKind::Run(action));
        }
        let nested = &model.activities[1..];
        if let Ok(index) = nested.binary_search_by_key(&&name.text, |activity| &activity.name) {
            return Ok(TargetKind::Take(model[nested[index].start].exits.clone()));
        }
        let node = self.node(name)?;
        match model[node].kind {
            NodeKind::Action(_) => Ok(TargetKind::Take(model[node].exits.clone())),
            _ => Ok(TargetKind::Arrive(node)),
        }
    }

    /// `decision.outcome` or `state.action`.
    fn find_exits(&self, waypoint: &Waypoint, label: &Name) -> Result<TargetKind, Diagnostic> {
        let model = self.model;
        let name = &waypoint.name;
        if model.action(&name.text).is_some() {
            let message = format!("`{name}` is an action, so `{waypoint}` names nothing");
            return Err(Diagnostic::new(name.span, message, format!("write `{name}`")));
        }
        let exits = &model[self.node(name)?].exits;
        let has_label = |exit: &TransitionId| model[*exit].label.as_ref() == Some(&label.text);
        let taken = Vec::from_iter(exits.iter().copied().filter(has_label));
        if taken.is_empty() {
            let help = suggest(&label.text, exits.iter().filter_map(|&exit| model[exit].label.as_deref()));
            return Err(Diagnostic::new(label.span, format!("`{waypoint}` is no way out of `{name}`"), help));
        }
        Ok(TargetKind::Take(taken))
    }

    fn node(&self, name: &Name) -> Result<NodeId, Diagnostic> {
        self.nodes.get(name.text.as_str()).copied().ok_or_else(|| self.unknown(name))
    }

    fn unknown(&self, name: &Name) -> Diagnostic {
        let message = match self.model.variable(&name.text) {
            Some(_) => format!("`{name}` is a variable, which a scenario cannot pass"),
            None => format!("unknown action or node `{name}`"),
        };
        let actions = self.model.actions.iter().map(|action| action.name.as_str());
        let nodes =
            self.model.nodes.iter().filter(|node| !matches!(node.kind, NodeKind::Start | NodeKind::End));
        let help = match self.model.transitions.iter().find(|each| each.label.as_ref() == Some(&name.text)) {
            Some(outcome) => format!("did you mean `{}.{name}`?", self.model[outcome.from].name),
            None => suggest(&name.text, actions.chain(nodes.map(|node| node.name.as_str()))),
        };
        Diagnostic::new(name.span, message, help)
    }
}
