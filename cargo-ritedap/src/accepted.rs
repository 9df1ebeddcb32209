//! The accepted snapshot of an attribute: the file that its macro reads.

use std::path::{Path, PathBuf};

use ritedap_core::syntax::SuiteAttribute;
use ritedap_core::text::some_of;
use ritedap_core::{Accepted, Span};
use ritedap_locate::{Position, Site, SnapshotFile, Unreadable, unambiguous};

use crate::{Failure, Sources, workspace};

const CURE: &str = "restore the file; after a merge, either side will do. Or delete it to plan afresh, as `plan --fresh` does";

/// An accepted snapshot that could be read.
pub(crate) struct Snapshot {
    /// Its path, from the current folder if it is below that.
    pub name: String,
    pub accepted: Accepted,
}

impl Snapshot {
    /// `None` if the attribute has no `snapshot`, or none has been accepted yet.
    pub fn of(attribute: &SuiteAttribute, sources: &mut Sources) -> Result<Option<Self>, Failure> {
        let Some(site) = site(attribute, sources) else { return Ok(None) };
        let candidates = site.find().candidates;
        if candidates.is_empty() {
            return Ok(None);
        }
        let Some(file) = unambiguous(&candidates) else {
            let flags = candidates.iter().map(|file| format!("`--snapshot {}`", shown(&file.path)));
            let message = format!("several snapshots may be that of `{}`, and they differ", site.module);
            return Err(Failure::call(message, format!("choose one of {}", some_of(flags, 20))));
        };
        Self::parse(file, sources).map(Some)
    }

    pub fn read(path: &Path, sources: &mut Sources) -> Result<Self, Failure> {
        Self::parse(&SnapshotFile::read(path.to_owned()), sources)
    }

    fn parse(file: &SnapshotFile, sources: &mut Sources) -> Result<Self, Failure> {
        let name = shown(&file.path);
        let text = file.text.as_ref().map_err(|error| match error {
            Unreadable::NotUtf8 { line } => {
                Failure::model(Span::default(), format!("{name}:{line}: this is not UTF-8"), CURE)
            }
            Unreadable::Io(error) => {
                Failure::call(format!("cannot read {name}: {error}"), "it must be a file that you may read")
            }
        })?;
        match text.parse::<Accepted>() {
            Ok(accepted) => Ok(Self { name, accepted }),
            Err(error) => {
                let file = sources.add(&name, text);
                let message = format!("cannot read the accepted plan: {}", error.message);
                Err(Failure::model(sources.line_span(file, error.line), message, CURE))
            }
        }
    }
}

fn site(attribute: &SuiteAttribute, sources: &Sources) -> Option<Site> {
    let (file, bytes) = sources.locate(attribute.snapshot.as_ref()?.span)?;
    let lines_before = Vec::from_iter(sources.text(file)[..bytes.start].split('\n'));
    let position = Position { line: lines_before.len(), column: lines_before.last()?.chars().count() + 1 };
    let file = PathBuf::from(sources.name(file));
    let real = file.canonicalize().ok()?;
    let package = real.ancestors().find(|folder| folder.join("Cargo.toml").exists()).map(Path::to_owned);
    Some(Site { module: attribute.module(), package, file: Some(file), position, ..Site::default() })
}

fn shown(path: &Path) -> String {
    workspace::shown(path).display().to_string()
}
