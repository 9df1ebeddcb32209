//! From a model to the program that the machine steps. Every call is inlined, so each token has a site of its own.

mod first_effects;

use ritedap_machine::hash::Fnv;
use ritedap_machine::{self as machine, Exit, ExitId, Program, Role, Site, SiteId};

use crate::model::{Action, ActivityId, Guard, NodeId, NodeKind, Property, TransitionId};
use crate::{Error, Map, Model, Risk};

/// A program, and what only the planner needs to know of its sites.
pub(crate) struct Lowered {
    pub program: Program,
    /// For each site, the innermost branch that it is in, across calls.
    pub branches: Vec<Option<Branch>>,
}

/// One branch of one fork.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Branch {
    pub fork: SiteId,
    /// Its position among the fork's transitions.
    pub index: usize,
}

impl Model {
    /// The model as a [`Program`], which can be stepped with no graph.
    ///
    /// ```
    /// # use ritedap_core::Model;
    /// let model: Model = "lts door { action open; state shut, ajar; start -> shut -[open]-> ajar; }".parse()?;
    /// let program = model.program()?;
    ///
    /// let first = program.start(&[]);
    /// let choices = program.enabled(&first)?;
    /// assert_eq!(program.transition(choices[0]).label.as_deref(), Some("open"));
    /// assert!(program.enabled(&program.apply(&first, choices[0], &[])?)?.is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If its calls, once inlined, are past the limit of states.
    pub fn program(&self) -> Result<Program, Error> {
        Ok(lower(self)?.program)
    }
}

pub(crate) fn lower(model: &Model) -> Result<Lowered, Error> {
    let mut inliner = Inliner {
        model,
        stops_anywhere: !model.has_final_states(),
        sites: Vec::new(),
        exits: Vec::new(),
        branches: Vec::new(),
        calls: Vec::new(),
    };
    let first_site = inliner.inline(ActivityId::MODEL, None)?;
    while let Some(call) = inliner.calls.pop() {
        let start = inliner.inline(call.callee, Some(call))?;
        inliner.sites[call.entry].onward.push(start);
    }
    let nodes = model
        .nodes
        .iter()
        .map(|node| machine::Node { name: node.name.clone(), transitions: node.exits.clone() });
    let variables = model.variables.iter().map(|variable| machine::Variable {
        name: variable.name.clone(),
        domain: variable.domain(),
        first: variable.first,
    });
    let highest_risk = model.transitions.iter().map(|transition| transition.risk).max().unwrap_or_default();
    let mut program = Program {
        name: model.name.clone(),
        kind: model.kind,
        actions: model.actions.iter().map(action).collect(),
        nodes: nodes.collect(),
        transitions: model.transition_ids().map(|id| transition(model, id, highest_risk)).collect(),
        variables: variables.collect(),
        argument_cells: model.argument_cells,
        always: model.always.iter().map(property).collect(),
        assumptions: model.assumptions.iter().map(property).collect(),
        sites: inliner.sites,
        exits: inliner.exits,
        first_site,
    };
    for (site, role) in first_effects::racing_roles(model, &program) {
        program.sites[site].role = role;
    }
    Ok(Lowered { program, branches: inliner.branches })
}

fn action(action: &Action) -> machine::Action {
    let arguments = action.arguments.iter().map(|argument| machine::Argument {
        name: argument.name.clone(),
        domain: argument.domain.clone(),
        cell: argument.cell,
    });
    machine::Action { name: action.name.clone(), arguments: arguments.collect() }
}

fn property(property: &Property) -> machine::Property {
    machine::Property { term: property.term.clone(), text: property.text.clone() }
}

fn transition(model: &Model, id: TransitionId, highest_risk: Risk) -> machine::Transition {
    let transition = &model[id];
    let label = transition.label.as_deref().unwrap_or("");
    machine::Transition {
        from: transition.from,
        to: transition.to,
        label: transition.label.clone(),
        action: transition.action,
        guard: match &transition.guard {
            Guard::Always => machine::Guard::Always,
            Guard::If(condition) => machine::Guard::If(condition.term.clone()),
            Guard::Else => machine::Guard::Else,
        },
        effects: transition.effects.iter().map(|assignment| assignment.effect.clone()).collect(),
        rule: model.distinct_rule(id),
        output: transition.output.clone(),
        is_observed: model.is_observed(id),
        risk_percent: (100 * transition.risk.0).checked_div(highest_risk.0).unwrap_or(0) as u32,
        hash: Fnv::EMPTY.text(&model[transition.from].name).text(label).text(&model[transition.to].name).0,
    }
}

struct Inliner<'m> {
    model: &'m Model,
    stops_anywhere: bool,
    sites: Vec<Site>,
    /// In the order of their sites, so that the choices of a state come sorted.
    exits: Vec<Exit>,
    branches: Vec<Option<Branch>>,
    /// The calls that are still to be inlined.
    calls: Vec<Call>,
}

#[derive(Clone, Copy)]
struct Call {
    callee: ActivityId,
    /// The sites at which it is entered, and at which it returns.
    entry: SiteId,
    back: SiteId,
}

/// One copy of an activity.
struct Instance {
    sites: Map<NodeId, SiteId>,
    caller: Option<SiteId>,
    /// The branch that its call stands in.
    outer: Option<Branch>,
}

impl Inliner<'_> {
    /// Adds the sites of one call of an activity, and returns that of its start.
    fn inline(&mut self, activity: ActivityId, call: Option<Call>) -> Result<SiteId, Error> {
        let model = self.model;
        let instance = Instance {
            sites: model.nodes_of(activity).zip((self.sites.len()..).map(SiteId::new)).collect(),
            caller: call.map(|call| call.back),
            outer: call.and_then(|call| self.branches[call.entry]),
        };
        for node in model.nodes_of(activity) {
            let exits = model[node].exits.as_slice();
            let (role, exits) = match model[node].kind {
                NodeKind::Action(_) | NodeKind::State { .. } => (Role::Rest, exits),
                NodeKind::Start | NodeKind::Decision => (Role::Pass, exits),
                NodeKind::Fork | NodeKind::Call(_) => (Role::Gather(1), &[][..]),
                NodeKind::Join(Some(fork)) => (Role::Gather(model[fork].exits.len() as u32), &[][..]),
                // A join outside every fork waits for ever.
                NodeKind::Join(None) => (Role::Gather(u32::MAX), &[][..]),
                NodeKind::End => (Role::End, &[][..]),
            };
            let site = self.add_site(&instance, node, role, exits);
            if role == Role::End {
                self.sites[site].onward.extend(instance.caller);
            }
        }

        // A token leaves a fork, a join or a call from a further site, one for each transition.
        for node in model.nodes_of(activity) {
            let entry = instance.sites[&node];
            if !matches!(self.sites[entry].role, Role::Gather(_)) {
                continue;
            }
            for &exit in &model[node].exits {
                let back = self.add_site(&instance, node, Role::Pass, &[exit]);
                match model[node].kind {
                    NodeKind::Call(callee) => {
                        self.sites[back].call_path = Some(self.call_path(&instance, node));
                        self.calls.push(Call { callee, entry, back });
                    }
                    _ => self.sites[entry].onward.push(back),
                }
            }
        }

        let limit = model.limits.states;
        if self.sites.len() > limit {
            let message = format!("with its calls spelled out, the model has more than {limit} nodes");
            return Err(Error::limit(message, "call nested activities from fewer places").or_at(model.span));
        }
        Ok(instance.sites[&model[activity].start])
    }

    /// The name of a call, after those of the calls around it.
    fn call_path(&self, instance: &Instance, call: NodeId) -> String {
        let name = &self.model[call].name;
        match instance.caller.and_then(|caller| self.sites[caller].call_path.as_ref()) {
            Some(outer) => format!("{outer}.{name}"),
            None => name.clone(),
        }
    }

    fn add_site(
        &mut self,
        instance: &Instance,
        node: NodeId,
        role: Role,
        transitions: &[TransitionId],
    ) -> SiteId {
        let model = self.model;
        let site = SiteId::new(self.sites.len());
        let mut exits = Vec::with_capacity(transitions.len());
        for &transition in transitions {
            exits.push(ExitId::new(self.exits.len()));
            self.exits.push(Exit { transition, from: site, to: instance.sites[&model[transition].to] });
        }
        let can_stop = match model[node].kind {
            NodeKind::State { is_final } => is_final || self.stops_anywhere,
            _ => false,
        };
        self.sites.push(Site {
            node,
            role,
            can_stop,
            exits,
            onward: Vec::new(),
            caller: instance.caller,
            call_path: None,
        });
        let own = model[node].branch.map(|(fork, index)| Branch { fork: instance.sites[&fork], index });
        self.branches.push(own.or(instance.outer));
        site
    }
}
