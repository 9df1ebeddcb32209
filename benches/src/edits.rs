//! What ten edits in a row do to a plan: with its accepted snapshot, and planned afresh.

#[path = "../../ritedap-core/tests/properties/edits/mod.rs"]
mod history;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::time::Instant;

use anyhow::{Context, Result};
use fastrand::Rng;
use ritedap_core::{Accepted, Explored, Model, Options, Plan, Planned};
use similar::{ChangeTag, TextDiff};

use crate::Table;
use history::{Edit, History, Kind};

const KINDS: [(Kind, &str); 2] = [(Kind::Activity, "activities"), (Kind::Lts, "LTSs")];

/// How many models of each kind are edited how often.
struct Runs {
    models: u64,
    parts: RangeInclusive<usize>,
    edits: usize,
}

/// One edit, and what it did to both plans.
struct Measured {
    kind: Kind,
    edit: Edit,
    kept: Change,
    fresh: Change,
    /// Lost ids of the kept plan whose scenario has a step left, and did not become equal to another.
    lost_without_cause: usize,
    /// Goals that only the fresh plan meets.
    missed_goals: usize,
    /// The cost of the kept plan against the fresh one, after a model's last edit.
    last_cost: Option<f64>,
}

/// How a plan differs from the one before the edit.
struct Change {
    ids_before: usize,
    lost_ids: Vec<String>,
    /// Scenarios that are new, gone, or have other steps.
    changed: usize,
    /// The share of the snapshot's lines that are removed or rewritten.
    lines: f64,
    seconds: f64,
}

pub fn run(seed: u64) -> Result<()> {
    let usual = measure_all(seed, &Runs { models: 30, parts: 15..=200, edits: 10 })?;
    print_totals(&usual);
    print_costs(&usual);
    print_by_edit(&usual);
    let large = measure_all(seed, &Runs { models: 1, parts: 1000..=1200, edits: 3 })?;
    print_times([("15 to 200", &usual), ("1,000 to 1,200", &large)]);
    Ok(())
}

fn measure_all(first_seed: u64, runs: &Runs) -> Result<Vec<Measured>> {
    let mut all = Vec::new();
    for (kind, name) in KINDS {
        for seed in first_seed..first_seed + runs.models {
            let mut rng = Rng::with_seed(seed);
            let history = History::new(kind, rng.usize(runs.parts.clone()), rng);
            all.extend(measure(kind, history, runs.edits).with_context(|| format!("{name}, seed {seed}"))?);
        }
    }
    Ok(all)
}

fn measure(kind: Kind, mut history: History, edits: usize) -> Result<Vec<Measured>> {
    let options = Options::default();
    let mut kept_before = Snapshot::of(&history.text().parse::<Model>()?.plan(&options)?);
    let mut fresh_before = kept_before.clone();
    let mut all = Vec::new();
    for number in 1..=edits {
        let edit = history.edit();
        let model: Model = history.text().parse()?;
        let explored = model.explore()?;
        let (fresh, fresh_seconds) = timed(|| Ok(explored.plan(&options)?))?;
        let (kept, kept_seconds) = timed(|| Ok(explored.plan_from(&options, &kept_before.text.parse()?)?))?;
        let (kept_now, fresh_now) = (Snapshot::of(&kept), Snapshot::of(&fresh));

        let change = kept_before.change_to(&kept_now, kept_seconds);
        let mut lost_without_cause = 0;
        for id in &change.lost_ids {
            if !has_cause_to_go(id, &kept_before, &kept, &explored)? {
                lost_without_cause += 1;
            }
        }
        let out_of_reach = BTreeSet::from_iter(fresh.uncovered());
        all.push(Measured {
            kind,
            edit,
            kept: change,
            fresh: fresh_before.change_to(&fresh_now, fresh_seconds),
            lost_without_cause,
            missed_goals: kept.uncovered().filter(|goal| !out_of_reach.contains(goal)).count(),
            last_cost: (number == edits).then(|| kept.cost().seconds() / fresh.cost().seconds()),
        });
        (kept_before, fresh_before) = (kept_now, fresh_now);
    }
    Ok(all)
}

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let start = Instant::now();
    Ok((work()?, start.elapsed().as_secs_f64()))
}

/// Whether none of a scenario's actions is left, or its repair, were it accepted alone, is in the plan anyway.
fn has_cause_to_go(id: &str, before: &Snapshot, now: &Plan<'_>, explored: &Explored<'_>) -> Result<bool> {
    if before.scenarios[id].actions.iter().all(|action| now.model().action(action).is_none()) {
        return Ok(true);
    }
    let alone = explored.plan_from(now.options(), &before.with_only(id)?)?;
    let is_in_plan =
        |repair: &Planned<'_>| now.scenarios().iter().any(|other| other.scenario == repair.scenario);
    let repair = alone.scenarios().iter().find(|planned| planned.short_id == id);
    Ok(repair.is_some_and(is_in_plan))
}

/// What is left of a plan once its model is edited.
#[derive(Clone)]
struct Snapshot {
    text: String,
    scenarios: BTreeMap<String, Steps>,
}

#[derive(Clone, PartialEq)]
struct Steps {
    inputs: Vec<i64>,
    story: Vec<String>,
    actions: Vec<String>,
}

impl Snapshot {
    fn of(plan: &Plan<'_>) -> Self {
        let mut scenarios = BTreeMap::new();
        for planned in plan.scenarios() {
            let steps = Steps {
                inputs: planned.inputs().map(|(_, value)| value).collect(),
                story: planned.story().collect(),
                actions: planned.steps().map(str::to_owned).collect(),
            };
            scenarios.insert(planned.short_id.clone(), steps);
        }
        Self { text: plan.to_string(), scenarios }
    }

    fn with_only(&self, id: &str) -> Result<Accepted> {
        let is_wanted =
            |block: &&str| block.strip_prefix("scenario ").is_none_or(|rest| rest.starts_with(id));
        Ok(Vec::from_iter(self.text.split("\n\n").filter(is_wanted)).join("\n\n").parse()?)
    }

    fn change_to(&self, now: &Self, seconds: f64) -> Change {
        let ids = BTreeSet::from_iter(self.scenarios.keys().chain(now.scenarios.keys()));
        let diff = TextDiff::from_lines(&self.text, &now.text);
        let removed = diff.iter_all_changes().filter(|change| change.tag() == ChangeTag::Delete).count();
        Change {
            ids_before: self.scenarios.len(),
            lost_ids: self.scenarios.keys().filter(|id| !now.scenarios.contains_key(*id)).cloned().collect(),
            changed: ids.into_iter().filter(|id| self.scenarios.get(*id) != now.scenarios.get(*id)).count(),
            lines: removed as f64 / self.text.lines().count() as f64,
            seconds,
        }
    }
}

fn print_totals(all: &[Measured]) {
    let columns = [
        "models",
        "ids lost, mean",
        "lost without cause",
        "lines, median",
        "scenarios changed by a risk or cost",
        "goals missed",
    ];
    let table = Table::new("Edits: kept (and fresh)", &columns);
    for (kind, name) in KINDS {
        let edits = Vec::from_iter(all.iter().filter(|each| each.kind == kind));
        let mut of_scores = edits.clone();
        of_scores.retain(|each| matches!(each.edit, Edit::ChangeRisk | Edit::ChangeCost));
        let changed =
            |changes: &[&Change]| changes.iter().map(|each| each.changed).sum::<usize>().to_string();
        let lost: usize = edits.iter().map(|each| each.kept.lost_ids.len()).sum();
        table.row(&[
            &name,
            &both(&edits, mean_ids_lost),
            &format!("{} of {lost}", edits.iter().map(|each| each.lost_without_cause).sum::<usize>()),
            &both(&edits, median_lines),
            &both(&of_scores, changed),
            &edits.iter().map(|each| each.missed_goals).sum::<usize>(),
        ]);
    }
}

fn print_costs(all: &[Measured]) {
    let columns = ["models", "mean", "median", "worst", "within 1.25x"];
    let table = Table::new("Cost of the kept plan after ten edits, against a fresh one", &columns);
    for (kind, name) in KINDS {
        let costs =
            Vec::from_iter(all.iter().filter(|each| each.kind == kind).filter_map(|each| each.last_cost));
        let [median, worst] =
            [0.5, 1.0].map(|share| format!("{:.2}x", quantile(costs.iter().copied(), share)));
        let within = costs.iter().filter(|&&cost| cost <= 1.25).count();
        let mean = format!("{:.2}x", mean(&costs));
        table.row(&[&name, &mean, &median, &worst, &format!("{within} of {}", costs.len())]);
    }
}

fn print_by_edit(all: &[Measured]) {
    let columns = ["edit", "activities: ids lost", "lines", "LTSs: ids lost", "lines"];
    let table = Table::new("Each kind of edit: kept (and fresh)", &columns);
    for edit in Edit::ALL {
        let [activities, ltss] = KINDS.map(|(kind, _)| {
            let edits = Vec::from_iter(all.iter().filter(|each| each.kind == kind && each.edit == edit));
            [both(&edits, mean_ids_lost), both(&edits, median_lines)]
        });
        table.row(&[&words(edit), &activities[0], &activities[1], &ltss[0], &ltss[1]]);
    }
}

fn words(edit: Edit) -> &'static str {
    match edit {
        Edit::AddOptionalStep => "add an optional step",
        Edit::AddMandatoryStep => "add a mandatory step",
        Edit::AddOutcome => "add an outcome",
        Edit::AddState => "add a state",
        Edit::AddPin => "add a pin",
        Edit::ChangeRisk => "change a risk",
        Edit::ChangeCost => "change a cost",
        Edit::ChangeRange => "change a range",
        Edit::RenameAction => "rename an action",
        Edit::RemoveTransition => "remove a transition",
    }
}

fn print_times(sizes: [(&str, &[Measured]); 2]) {
    let table =
        Table::new("Time to plan after an edit: kept (and fresh)", &["models", "parts", "median", "worst"]);
    for (parts, all) in sizes {
        for (kind, name) in KINDS {
            let edits = Vec::from_iter(all.iter().filter(|each| each.kind == kind));
            let time_at = |share: f64| {
                both(&edits, |changes| {
                    format!("{:.1} ms", 1000.0 * quantile(changes.iter().map(|each| each.seconds), share))
                })
            };
            table.row(&[&name, &parts, &time_at(0.5), &time_at(1.0)]);
        }
    }
}

/// A figure of the kept plans, and in brackets that of the fresh ones.
fn both(edits: &[&Measured], figure: impl Fn(&[&Change]) -> String) -> String {
    if edits.is_empty() {
        return "-".to_owned();
    }
    let kept = Vec::from_iter(edits.iter().map(|each| &each.kept));
    let fresh = Vec::from_iter(edits.iter().map(|each| &each.fresh));
    format!("{} ({})", figure(&kept), figure(&fresh))
}

fn mean_ids_lost(changes: &[&Change]) -> String {
    let shares = changes.iter().map(|each| each.lost_ids.len() as f64 / each.ids_before as f64);
    format!("{:.1}%", 100.0 * mean(&Vec::from_iter(shares)))
}

fn median_lines(changes: &[&Change]) -> String {
    format!("{:.1}%", 100.0 * quantile(changes.iter().map(|each| each.lines), 0.5))
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * share).round() as usize]
}
