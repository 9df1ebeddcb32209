//! From the files and flags of a call to one model and its options.

use std::fmt;
use std::path::{Path, PathBuf};

use ritedap_core::draft::Draft;
use ritedap_core::options::OptionName;
use ritedap_core::syntax::SuiteAttribute;
use ritedap_core::text::{join, nearest, some_of};
use ritedap_core::{Error, Explored, Limits, Model, Options, Plan};

use crate::accepted::Snapshot;
use crate::files::{Choice, Files, has_extension};
use crate::flags::{Flags, flag};
use crate::rust::{Found, Tests};
use crate::workspace::shown;
use crate::{Failure, FileId, Sources, import, output};

/// A model and how to plan it.
#[derive(clap::Args)]
pub(crate) struct Input {
    #[command(flatten)]
    pub files: Files,
    /// The `#[ritedap::tests]` to take options from, where there are several: its module, as `smoke` or `unit::smoke`
    #[arg(long, value_name = "MODULE")]
    name: Option<String>,
    /// The accepted snapshot to keep scenarios from [default: that of the attribute, if it has `snapshot`]
    #[arg(long, value_name = "FILE")]
    snapshot: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

/// A checked model with its options.
pub(crate) struct Loaded {
    pub model: Model,
    pub options: Options,
    /// Where the options came from, in words.
    pub origin: String,
    /// The planning flags that were given.
    flags: Vec<OptionName>,
    /// The `#[ritedap::tests]` that they were read from.
    pub attribute: Option<SuiteAttribute>,
    /// The modules of all the attributes that test the model.
    pub modules: Vec<String>,
    /// The draft, if the model was not Rust source.
    pub imported: Option<Draft>,
    /// The accepted snapshot that plans keep their scenarios from.
    pub snapshot: Option<Snapshot>,
    /// Where the attribute stands.
    pub site: Option<Site>,
}

/// Where an attribute's tests are.
pub(crate) struct Site {
    /// With no links or `..` in it.
    pub file: PathBuf,
    /// The path of their module from the top of the file.
    pub module: String,
    /// The other such paths in the file that end in this one.
    pub further_in: Vec<String>,
}

impl Site {
    fn of(tests: &Tests, found: &Found, sources: &Sources) -> Option<Self> {
        let file_of = |tests: &Tests| sources.locate(tests.span).map(|(file, _)| file);
        let module = tests.path()?;
        let beside = found.attributes.iter().filter(|other| file_of(other) == file_of(tests));
        Some(Self {
            file: Path::new(sources.name(file_of(tests)?)).canonicalize().ok()?,
            further_in: beside
                .filter_map(Tests::path)
                .filter(|other| other.ends_with(&format!("::{module}")))
                .collect(),
            module,
        })
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} in {}", self.module, shown(&self.file).display())
    }
}

impl Loaded {
    /// A model that was found in the workspace, as the attribute that was found with it has it planned.
    pub fn of_workspace(
        draft: &Draft,
        tests: Option<(&Tests, &Found)>,
        sources: &mut Sources,
    ) -> Result<Self, Failure> {
        let attribute = tests.map(|(tests, _)| tests.attribute.clone()).transpose()?;
        let kept = attribute.as_ref().filter(|attribute| attribute.options.keeps_scenarios());
        Ok(Self {
            model: draft.check_with_all_errors(Limits::MACRO)?,
            options: attribute.as_ref().map(|attribute| attribute.options.clone()).unwrap_or_default(),
            origin: describe_origin(tests.map(|(tests, _)| tests), &[], sources),
            flags: Vec::new(),
            modules: Vec::new(),
            imported: None,
            snapshot: kept.map(|attribute| Snapshot::of(attribute, sources)).transpose()?.flatten(),
            site: tests.and_then(|(tests, found)| Site::of(tests, found, sources)),
            attribute,
        })
    }

    /// The name of the module of its tests.
    pub fn module(&self) -> String {
        self.attribute.as_ref().map_or_else(|| format!("{}_tests", self.model.name), SuiteAttribute::module)
    }

    /// Refuses the planning flags that would change nothing. `why` says what the command does instead.
    pub fn refuse_flags(&self, has_no_effect: impl Fn(OptionName) -> bool, why: &str) -> Result<(), Failure> {
        match self.flags.iter().find(|&&name| has_no_effect(name)) {
            Some(&name) => {
                Err(Failure::call(format!("`{}` does not apply: {why}", flag(name)), "remove the flag"))
            }
            None => Ok(()),
        }
    }

    pub fn explore(&self) -> Result<Explored<'_>, Failure> {
        Ok(output::progress("exploring", || self.model.explore())?)
    }

    pub fn plan(&self) -> Result<Plan<'_>, Failure> {
        let explored = self.explore()?;
        let plan = output::progress("planning", || match &self.snapshot {
            Some(snapshot) => explored.plan_from(&self.options, &snapshot.accepted),
            None => explored.plan(&self.options),
        });
        Ok(plan?)
    }
}

impl Input {
    /// As [`Self::load`], with the snapshot that the attribute's tests are planned from. Flags ask for another plan.
    pub fn load_with_snapshot(&self, sources: &mut Sources) -> Result<Loaded, Failure> {
        let mut loaded = self.load_model(sources)?;
        let keeps_scenarios = loaded.flags.is_empty() && loaded.options.keeps_scenarios();
        loaded.snapshot = match (&self.snapshot, &loaded.attribute) {
            (Some(path), _) if keeps_scenarios => Some(Snapshot::read(path, sources)?),
            (Some(_), _) => {
                let message =
                    "`--snapshot` does not apply: planning flags, `select` and other orders plan afresh";
                return Err(Failure::call(message, "remove the flag"));
            }
            (None, Some(attribute)) if keeps_scenarios => Snapshot::of(attribute, sources)?,
            (None, _) => None,
        };
        Ok(loaded)
    }

    /// Refuses the flags that are about one model, where the whole workspace is meant.
    pub fn refuse_without_files(&self) -> Result<(), Failure> {
        let chooses = self.name.is_some() || self.snapshot.is_some() || self.files.model.is_some();
        if chooses || !self.flags.is_empty() || self.files.choice != Choice::default() {
            return Err(Failure::call(
                "these flags are about one model, but no file is named",
                "name the model's file",
            ));
        }
        Ok(())
    }

    /// For a command that needs no accepted snapshot, and must work whatever is in it.
    pub fn load(&self, sources: &mut Sources) -> Result<Loaded, Failure> {
        if self.snapshot.is_some() {
            return Err(Failure::call(
                "`--snapshot` does not apply: this shows no kept plan",
                "remove the flag",
            ));
        }
        self.load_model(sources)
    }

    fn load_model(&self, sources: &mut Sources) -> Result<Loaded, Failure> {
        let mut found = Found::default();
        let mut diagram_files = Vec::new();
        for path in &self.files.files {
            let file = sources.read(path)?;
            if has_extension(path, &["rs"]) {
                found.scan(sources, file)?;
            } else {
                diagram_files.push(file);
            }
        }
        let imported = self.import_diagram(&diagram_files, &found, sources)?;
        let draft = match &imported {
            Some(draft) => draft,
            None => self.choose_model(&found, sources)?,
        };
        let candidates =
            Vec::from_iter(found.attributes.iter().filter(|tests| found.tests(tests, &draft.name.text)));
        let limits = self.limits(!candidates.is_empty());
        let model = output::progress("checking", || draft.check_with_all_errors(limits))?;
        if candidates.is_empty() {
            check_stray_attributes(&found, &model.name, sources)?;
        }
        let tests = self.choose_tests(&candidates, &model.name)?;
        let attribute = tests.map(|tests| tests.attribute.clone()).transpose()?;
        let mut options = attribute.as_ref().map(|attribute| attribute.options.clone()).unwrap_or_default();
        let flags = self.flags.apply(&mut options)?;
        let origin = describe_origin(tests, &flags, sources);
        let site = tests.and_then(|tests| Site::of(tests, &found, sources));
        let modules = candidates.iter().filter_map(|tests| module(tests)).collect();
        Ok(Loaded { model, options, origin, flags, attribute, modules, imported, snapshot: None, site })
    }

    /// A model with an attribute is explored and planned within the macro's limits, so that both have one plan.
    /// Flags ask for another plan anyway, which may be larger.
    fn limits(&self, has_attribute: bool) -> Limits {
        if has_attribute && self.flags.is_empty() {
            return Limits::MACRO;
        }
        let mut limits = Limits::DEFAULT;
        if has_attribute {
            limits.whole = Limits::MACRO.whole;
        }
        limits
    }

    /// The model in the files that are not Rust source, if there are any.
    fn import_diagram(
        &self,
        diagram_files: &[FileId],
        found: &Found,
        sources: &mut Sources,
    ) -> Result<Option<Draft>, Failure> {
        let Some(&first) = diagram_files.first() else {
            if self.files.choice != Choice::default() {
                let message = "`--diagram`, `--start` and `--bound` apply only to imported files";
                return Err(Failure::call(message, "remove the flag: a `model!` says all of that itself"));
            }
            return Ok(None);
        };
        if !found.models.is_empty() {
            let message = format!("the files hold both a `model!` and a diagram, in {}", sources.name(first));
            return Err(Failure::call(message, "name only the one that you mean"));
        }
        import::draft(sources, diagram_files, &self.files).map(Some)
    }

    fn choose_model<'f>(&self, found: &'f Found, sources: &Sources) -> Result<&'f Draft, Failure> {
        let drafts = || found.models.iter().flatten();
        let is_named = |draft: &&Draft| match (&self.files.model, &self.name) {
            (Some(model), _) => draft.name.text == *model,
            (None, Some(_)) if found.models.len() > 1 => found
                .attributes
                .iter()
                .any(|tests| self.is_named(tests) && found.tests(tests, &draft.name.text)),
            (None, _) => true,
        };
        let named = Vec::from_iter(drafts().filter(is_named));
        // A model that does not parse may be the one that is meant, unless a flag has named another.
        let has_name_flag = self.files.model.is_some() || self.name.is_some();
        let parse_error = found.models.iter().find_map(|model| model.as_ref().err());
        if let Some(error) = parse_error
            && (named.is_empty() || !has_name_flag)
        {
            return Err(error.clone().into());
        }
        let all = drafts().map(|draft| sources.cite(&draft.name));
        let help = format!("choose with `--model NAME`, or name fewer files: they hold {}", some_of(all, 20));
        match named[..] {
            [draft] => Ok(draft),
            [] if found.models.is_empty() => {
                Err(Failure::call("the files hold no `model!`", "also name the file that declares the model"))
            }
            [] => Err(Failure::call(
                format!("no model goes by `{}`", some_of(self.files.model.iter().chain(&self.name), 1)),
                help,
            )),
            _ => Err(Failure::call("the files hold several models", help)),
        }
    }

    fn is_named(&self, tests: &Tests) -> bool {
        self.name.is_none() || module(tests) == self.name || tests.path() == self.name
    }

    fn choose_tests<'f>(&self, candidates: &[&'f Tests], model: &str) -> Result<Option<&'f Tests>, Failure> {
        let mut named = Vec::from_iter(candidates.iter().copied().filter(|tests| self.is_named(tests)));
        // A module at the top of its file has no longer name, so it wins over those further in.
        if self.name.is_some() && named.iter().any(|tests| tests.path() == self.name) {
            named.retain(|tests| tests.path() == self.name);
        }
        if let [tests] = named[..] {
            return Ok(Some(tests));
        }
        if let Some(error) = candidates.iter().find_map(|tests| tests.attribute.as_ref().err()) {
            return Err(error.clone().into());
        }

        let modules = candidates.iter().filter_map(|tests| tests.path());
        let flags = some_of(modules.map(|module| format!("`--name {module}`")), 20);
        if !named.is_empty() {
            let message = format!("several `#[ritedap::tests]` run `{model}`");
            return Err(Failure::call(message, format!("choose one of {flags}, or name fewer files")));
        }
        let Some(name) = &self.name else { return Ok(None) };
        if flags.is_empty() {
            let message = format!("no `#[ritedap::tests]` is named `{name}`");
            return Err(Failure::call(message, "also name the file that holds it"));
        }
        let message = format!("no `#[ritedap::tests]` of `{model}` is named `{name}`");
        Err(Failure::call(message, format!("use one of {flags}")))
    }
}

/// Attributes that test none of the models in the files. One that was meant for `model` must not be passed over,
/// or the plan shown would not be the one that runs.
fn check_stray_attributes(found: &Found, model: &str, sources: &Sources) -> Result<(), Failure> {
    let is_stray =
        |tests: &&Tests| !found.models.iter().flatten().any(|draft| found.tests(tests, &draft.name.text));
    for tests in found.attributes.iter().filter(is_stray).take(20) {
        let name = &tests.attribute.as_ref().map_err(Error::clone)?.model;
        if nearest(&name.text, [model]).is_some() {
            let help = format!("did you mean `{model}`? If not, also name the file that declares it");
            return Err(Failure::model(name.span, format!("the files hold no model `{name}`"), help));
        }
        output::warn(&format!("note: the tests of {} are for a model in another file", sources.cite(name)));
    }
    Ok(())
}

/// Where the options came from, in words.
fn describe_origin(tests: Option<&Tests>, flags: &[OptionName], sources: &Sources) -> String {
    let base = match tests.and_then(|tests| sources.position(tests.span)) {
        Some(position) => format!("the attribute at {position}"),
        None => "the defaults".to_owned(),
    };
    if flags.is_empty() {
        return base;
    }
    format!("{base}, and the flags {}", join(flags.iter().map(|&name| flag(name)), ", "))
}

fn module(tests: &Tests) -> Option<String> {
    tests.attribute.as_ref().ok().map(SuiteAttribute::module)
}
