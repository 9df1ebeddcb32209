//! Every model of a workspace, with each `#[ritedap::tests]` that runs it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ritedap_core::draft::Draft;
use ritedap_record::Binary;

use crate::input::Loaded;
use crate::rust::{Found, Tests};
use crate::workspace::Workspace;
use crate::{Failure, Sources};

/// A model and the attributes of one impl, which together test one system. With no impl, it is the model alone.
pub(super) struct Subject {
    /// Never empty.
    pub suites: Vec<Loaded>,
}

struct File {
    package: usize,
    /// Its crate, among all of the workspace.
    target: usize,
    is_library: bool,
    path: PathBuf,
    found: Found,
}

/// The subjects, and a note for each attribute that is left out.
pub(super) fn subjects(
    workspace: &Workspace,
    sources: &mut Sources,
) -> Result<(Vec<Subject>, Vec<String>), Failure> {
    let files = files(workspace, sources)?;
    let (mut subjects, mut notes) = (Vec::<Subject>::new(), Vec::new());
    let (mut seen, mut tested) = (BTreeSet::new(), BTreeSet::new());
    for file in files.iter().filter(|file| seen.insert(&file.path)) {
        let mut last = None;
        for tests in &file.found.attributes {
            let place = sources.position(tests.span).unwrap_or_default();
            let Some(draft) = model_of(tests, file, &files, sources) else {
                notes.push(format!("The tests at {place} are left out, since their model was not found."));
                continue;
            };
            let model = sources.position(draft.name.span);
            let suite = Loaded::of_workspace(draft, Some((tests, &file.found)), sources)?;
            match subjects.last_mut() {
                Some(subject) if last == Some((tests.item, model.clone())) => subject.suites.push(suite),
                _ => subjects.push(Subject { suites: vec![suite] }),
            }
            last = Some((tests.item, model.clone()));
            tested.insert(model);
        }
    }
    for draft in files.iter().flat_map(|file| file.found.models.iter().flatten()) {
        if tested.insert(sources.position(draft.name.span)) {
            subjects.push(Subject { suites: vec![Loaded::of_workspace(draft, None, sources)?] });
        }
    }
    Ok((subjects, notes))
}

fn files(workspace: &Workspace, sources: &mut Sources) -> Result<Vec<File>, Failure> {
    let mut files = Vec::new();
    let packages = workspace.packages.iter().enumerate().filter(|(_, package)| package.uses_ritedap());
    let targets =
        packages.flat_map(|(index, package)| package.targets.iter().map(move |target| (index, target)));
    for (number, (package, target)) in targets.enumerate() {
        let is_library = target.binary() == Binary::Library;
        if target.test || is_library {
            for (path, found) in target.scan(sources)? {
                files.push(File { package, target: number, is_library, path, found });
            }
        }
    }
    Ok(files)
}

/// The nearest model of that name: in the attribute's file, its crate, its package's library, or another library.
fn model_of<'f>(tests: &Tests, own: &File, files: &'f [File], sources: &Sources) -> Option<&'f Draft> {
    let start = |span| sources.locate(span).map_or(0, |(_, bytes)| bytes.start);
    let written = tests.attribute.as_ref().ok()?.path.to_string();
    let is_in_path = |path: &Path| {
        let stem =
            if path.ends_with("mod.rs") { path.parent().and_then(Path::file_name) } else { path.file_stem() };
        written.split("::").any(|name| stem.is_some_and(|stem| stem == name.trim()))
    };
    let mut best = None;
    for file in files.iter().filter(|file| file.target == own.target || file.is_library) {
        for draft in
            file.found.models.iter().flatten().filter(|draft| own.found.tests(tests, &draft.name.text))
        {
            let is_above = file.path == own.path && start(draft.name.span) < start(tests.span);
            let nearness = (
                is_in_path(&file.path) && written.contains("::"),
                is_above.then(|| start(draft.name.span)),
                file.path == own.path,
                file.target == own.target,
                file.package == own.package,
            );
            if best.as_ref().is_none_or(|(best, _)| nearness > *best) {
                best = Some((nearness, draft));
            }
        }
    }
    best.map(|(_, draft)| draft)
}
