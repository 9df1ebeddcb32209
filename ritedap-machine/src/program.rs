//! A model as flat tables: all that it takes to run one, and nothing that only planning needs.

use std::collections::VecDeque;
use std::fmt;
use std::ops::Range;

use crate::{
    ActionId, Array, Choice, Domain, Element, ExitId, NodeId, SiteId, Term, TransitionId, VariableId,
};

/// A model, ready to be stepped. Actions, nodes, transitions and variables have the ids that they have in the model.
///
/// Control flow is a game of tokens. An LTS has one token, and an activity one for each running branch. A token
/// stands on a [`Site`], and moves along an [`Exit`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    /// The model's name.
    pub name: String,
    /// Which kind of model it is.
    pub kind: Kind,
    /// The actions, by [`ActionId`].
    pub actions: Vec<Action>,
    /// The nodes or states, by [`NodeId`].
    pub nodes: Vec<Node>,
    /// The transitions, by [`TransitionId`].
    pub transitions: Vec<Transition>,
    /// The variables, by [`VariableId`].
    pub variables: Vec<Variable>,
    /// How many [cells](crate::State::cells) follow the variables, for the arguments that guards and effects read.
    pub argument_cells: usize,
    /// What holds in every state.
    pub always: Vec<Property>,
    /// What holds for the inputs of every scenario.
    pub assumptions: Vec<Property>,
    /// The sites, by [`SiteId`].
    pub sites: Vec<Site>,
    /// The exits of all sites, by [`ExitId`].
    pub exits: Vec<Exit>,
    /// Where the first token stands.
    pub first_site: SiteId,
}

/// The two kinds of model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An activity diagram: actions are nodes.
    Activity,
    /// A labelled transition system: actions are edges between states.
    Lts,
}

/// Something a test does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Action {
    /// Its name.
    pub name: String,
    /// What is chosen anew at each of its steps.
    pub arguments: Vec<Argument>,
}

/// An argument of an action.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    /// Its name.
    pub name: String,
    /// Its values.
    pub domain: Domain,
    /// Its place among a state's [cells](crate::State::cells), if a guard or an effect reads it. Arguments of one
    /// name share a cell.
    pub cell: Option<usize>,
}

/// A node of an activity, or a state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    /// Its name.
    pub name: String,
    /// The transitions out of it. A decision's are in the order of its enum.
    pub transitions: Vec<TransitionId>,
}

/// An edge of either kind of model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transition {
    /// Its source.
    pub from: NodeId,
    /// Its target.
    pub to: NodeId,
    /// Its outcome, or in an LTS its action.
    pub label: Option<String>,
    /// What runs as it is taken: its own action in an LTS, and that of its source in an activity.
    pub action: Option<ActionId>,
    /// When it can be taken.
    pub guard: Guard,
    /// What it does to variables, from first to last.
    pub effects: Vec<Effect>,
    /// Its guard and effects as text: `if n < 3 => n += 1`.
    pub rule: Option<String>,
    /// What the system must answer.
    pub output: Option<String>,
    /// Whether the system chooses among it and its rivals, and not the test.
    pub is_observed: bool,
    /// Its risk, in percent of the greatest that the model has.
    pub risk_percent: u32,
    /// The hash of its source, label and target, for scenario ids.
    pub hash: u64,
}

/// When a transition can be taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Guard {
    /// At any time.
    Always,
    /// While the term is not 0.
    If(Term),
    /// When no other outcome of the decision, or transition of that state and action, can.
    Else,
}

/// An assignment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Effect {
    /// What is assigned.
    pub destination: Destination,
    /// Its new value.
    pub value: Term,
}

/// What an [`Effect`] assigns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    /// `n = ..`
    Variable(VariableId),
    /// `balance[who] = ..`
    Element(Element),
    /// `balance = ..`, which fills every element.
    Array(Array),
}

/// A variable, or one element of an array. The elements of an array lie side by side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    /// Its name: `tier`, or `balance[ann]`.
    pub name: String,
    /// Its values.
    pub domain: Domain,
    /// Its first value. With none, it is an input.
    pub first: Option<i64>,
}

/// What follows `always` or `assume`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Property {
    /// It holds while this is not 0.
    pub term: Term,
    /// The term as it was written.
    pub text: String,
}

/// A place where a token can stand: one node in one call of its activity. Forks, joins and calls have a further
/// site for each transition out of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    /// The node.
    pub node: NodeId,
    /// What a token does here.
    pub role: Role,
    /// Whether a scenario may stop with its token here. Only states of an LTS can.
    pub can_stop: bool,
    /// The ways on from here. Those of one action lie side by side.
    pub exits: Vec<ExitId>,
    /// Where a token that arrives here goes at once, with no transition.
    pub onward: Vec<SiteId>,
    /// The site that this site's activity returns to, if it was called.
    pub caller: Option<SiteId>,
    /// If a call returns to this site: the names of the calls around it and then its own, joined by `.`.
    pub call_path: Option<String>,
}

/// What a token does on a [`Site`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It stays until it is its turn: an action or a state.
    Rest,
    /// It moves on before anything else happens: a decision, or plain control flow.
    Pass,
    /// It starts a branch whose first effects conflict with another's. It moves on before any action, but which
    /// of those branches goes first is a choice.
    Race,
    /// It passes through, inside the branch that starts at this [`Role::Race`]. It may go before those that wait.
    Follow(SiteId),
    /// It goes [`Site::onward`] once so many tokens have arrived: a fork, a join or a call.
    Gather(u32),
    /// It ends its activity, with all the branches in it.
    End,
}

/// A transition, as it leads from one site to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exit {
    /// The transition.
    pub transition: TransitionId,
    /// The site that the token leaves.
    pub from: SiteId,
    /// The site that it arrives at.
    pub to: SiteId,
}

impl Program {
    /// The transition that a choice takes.
    #[inline(always)]
    pub fn transition(&self, choice: Choice) -> &Transition {
        &self.transitions[self.exits[choice.exit].transition]
    }

    /// The arguments that it takes to leave by an exit.
    #[inline(always)]
    pub fn arguments(&self, exit: ExitId) -> &[Argument] {
        match self.transitions[self.exits[exit].transition].action {
            Some(action) => &self.actions[action].arguments,
            None => &[],
        }
    }

    /// For each site, the fewest exits that take a token from there to a site that `is_goal`, whatever the guards
    /// say. `u32::MAX` stands for no way. An exit counts only if it `is_allowed`.
    pub fn distances(
        &self,
        is_goal: impl Fn(SiteId) -> bool,
        is_allowed: impl Fn(&Exit) -> bool,
    ) -> Vec<u32> {
        let mut entries = vec![Vec::new(); self.sites.len()];
        for exit in self.exits.iter().filter(|exit| is_allowed(exit)) {
            entries[exit.to].push((exit.from, 1));
        }
        let mut distances = vec![u32::MAX; self.sites.len()];
        let mut queue = VecDeque::new();
        for site in SiteId::all(self.sites.len()) {
            for &next in &self.sites[site].onward {
                entries[next].push((site, 0));
            }
            if is_goal(site) {
                distances[site] = 0;
                queue.push_back(site);
            }
        }
        while let Some(site) = queue.pop_front() {
            for &(from, length) in &entries[site] {
                if distances[site] + length < distances[from] {
                    distances[from] = distances[site] + length;
                    queue.push_back(from);
                }
            }
        }
        distances
    }

    /// Whether a scenario may stop once a token has come to this site.
    pub fn is_last_site(&self, site: SiteId) -> bool {
        let site = &self.sites[site];
        site.can_stop || (site.role == Role::End && site.caller.is_none())
    }

    /// Whether the system makes any choice.
    pub fn has_observed(&self) -> bool {
        self.transitions.iter().any(|transition| transition.is_observed)
    }

    /// The variables that have no first value.
    pub fn inputs(&self) -> impl Iterator<Item = &Variable> {
        self.variables.iter().filter(|variable| variable.first.is_none())
    }

    /// The calls that a site is inside of, from the innermost outwards, each as the site that it returns to.
    pub fn callers(&self, site: SiteId) -> impl Iterator<Item = SiteId> {
        std::iter::successors(self.sites[site].caller, |&caller| self.sites[caller].caller)
    }

    /// The names of the calls that a site is inside of, from the outermost, joined by `.`.
    pub fn call_path(&self, site: SiteId) -> &str {
        let Some(caller) = self.sites[site].caller else { return "" };
        self.sites[caller].call_path.as_deref().unwrap_or_default()
    }

    /// The name of a site's node.
    pub fn site_name(&self, site: SiteId) -> &str {
        &self.nodes[self.sites[site].node].name
    }
}

impl Variable {
    /// Its name with one of its values: `tier = gold`.
    pub fn setting(&self, value: i64) -> String {
        format!("{} = {}", self.name, self.domain.ty.show(value))
    }
}

impl Role {
    /// Whether a token here moves on before any action runs.
    #[inline(always)]
    pub fn is_passing(self) -> bool {
        matches!(self, Self::Pass | Self::Race | Self::Follow(_))
    }
}

impl Action {
    /// `(ann, 5)`, or nothing for an action with no arguments.
    pub fn arguments_text(&self, values: &[i64]) -> String {
        if self.arguments.is_empty() {
            return String::new();
        }
        let shown =
            self.arguments.iter().zip(values).map(|(argument, &value)| argument.domain.ty.show(value));
        format!("({})", Vec::from_iter(shown).join(", "))
    }
}

impl Destination {
    /// The variables that it may assign.
    pub fn variables(&self) -> Array {
        match self {
            Self::Variable(variable) => Array { first: *variable, length: 1 },
            Self::Element(element) => element.array,
            Self::Array(array) => *array,
        }
    }
}

impl Effect {
    /// Calls `visit` with the cells that its index and its value may read.
    pub fn cells_read(&self, visit: &mut dyn FnMut(Range<usize>)) {
        if let Destination::Element(element) = &self.destination {
            element.index.cells_read(visit);
        }
        self.value.cells_read(visit);
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Activity => "activity",
            Self::Lts => "lts",
        })
    }
}
