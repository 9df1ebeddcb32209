//! Reads the corpora in `benches/bugs`, whose README has the format.

use std::path::PathBuf;

use anyhow::{Context, Result};
use ritedap_core::Model;
use xshell::Shell;

/// A folder with a `bugs.tsv`, `models` and `systems`.
pub struct Corpus {
    /// The name of the folder.
    pub name: String,
    /// Where it is.
    pub folder: PathBuf,
    /// The rows of its table.
    pub bugs: Vec<Bug>,
}

/// A row of `bugs.tsv`.
#[derive(Clone)]
pub struct Bug {
    /// Its name in the tables.
    pub id: String,
    /// The crate that had it.
    pub package: String,
    /// A version with the bug.
    pub buggy: String,
    /// A version without it.
    pub fixed: String,
    /// The crate's features. Its default ones are on only if `default` is listed.
    pub features: Vec<String>,
    /// The name of its file in `models` and in `systems`.
    pub model: String,
    /// A further file of `systems`, for what differs between versions.
    pub shim: Option<String>,
    /// The checks that other bugs of these versions would trip.
    pub checks_off: Vec<String>,
    /// The steps of the shortest known scenario that shows it.
    pub shortest: u64,
}

impl Corpus {
    /// Every corpus, by name.
    pub fn all(shell: &Shell) -> Result<Vec<Self>> {
        let mut corpora = Vec::new();
        for folder in shell.read_dir("benches/bugs")? {
            let file = folder.join("bugs.tsv");
            if file.exists() {
                let name = folder.file_name().context("a folder has a name")?.to_string_lossy().into_owned();
                let bugs =
                    parse(&shell.read_file(&file)?).with_context(|| format!("in {}", file.display()))?;
                corpora.push(Self { name, folder, bugs });
            }
        }
        Ok(corpora)
    }

    /// The file that has a model rewritten with arguments, if it exists.
    pub fn rewritten_file(&self, model: &str) -> PathBuf {
        self.folder.join(format!("with_arguments/{model}.rs"))
    }

    /// The model in that file, and the methods of its actions with arguments.
    pub fn rewritten(&self, shell: &Shell, model: &str) -> Result<(String, String)> {
        let text = shell.read_file(self.rewritten_file(model))?;
        let start = text.find("impl WithArguments").with_context(|| format!("`{model}` has no methods"))?;
        Ok((text[..start].to_owned(), text[start..].to_owned()))
    }

    /// What stands between the braces of the LTS with this name.
    pub fn statements(&self, shell: &Shell, model: &str) -> Result<String> {
        let text = shell.read_file(self.folder.join(format!("models/{model}.rs")))?;
        let (_, rest) =
            text.split_once(&format!("lts {model} {{")).with_context(|| format!("no `lts {model}`"))?;
        // The last two braces close the LTS and the macro.
        let statements = rest.rsplitn(3, '}').nth(2).with_context(|| format!("`{model}` is not closed"))?;
        Ok(statements.to_owned())
    }
}

/// The model in a call of `model!`.
pub fn parse_model(text: &str) -> Result<Model> {
    let inside = text.trim().strip_prefix("ritedap::model! {").and_then(|rest| rest.strip_suffix('}'));
    Ok(inside.context("expected one `ritedap::model! { .. }`")?.parse()?)
}

fn parse(table: &str) -> Result<Vec<Bug>> {
    let mut lines = table.lines().filter(|line| !line.is_empty());
    let header = lines.next().context("the table is empty")?;
    lines.map(|row| Bug::parse(header, row).with_context(|| format!("in the row `{row}`"))).collect()
}

impl Bug {
    fn parse(header: &str, row: &str) -> Result<Self> {
        let cell = |column: &str| {
            let found = header.split('\t').zip(row.split('\t')).find(|(name, _)| *name == column);
            found.map(|(_, text)| text.to_owned()).with_context(|| format!("`{column}` is missing"))
        };
        let list = |text: String| text.split_terminator(',').map(str::to_owned).collect();
        Ok(Self {
            id: cell("id")?,
            package: cell("crate")?,
            buggy: cell("buggy")?,
            fixed: cell("fixed")?,
            features: list(cell("features")?),
            model: cell("model")?,
            shim: Some(cell("shim")?).filter(|name| !name.is_empty()),
            checks_off: list(cell("checks_off")?),
            shortest: cell("shortest")?.parse()?,
        })
    }

    /// Its id, as part of a module's name.
    pub fn identifier(&self) -> String {
        identifier(&self.id)
    }
}

/// The text with `_` for all that a Rust identifier cannot hold.
pub fn identifier(text: &str) -> String {
    text.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")
}
