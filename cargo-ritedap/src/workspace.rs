//! A cargo workspace: its packages, and the source files that its test binaries are built from.

use std::path::{Path, PathBuf};
use std::process::Command;

use indexmap::IndexSet;
use ritedap_record::Binary;
use serde::Deserialize;

use crate::rust::Found;
use crate::{Failure, Sources};

/// What `cargo metadata` says.
#[derive(Deserialize)]
pub(crate) struct Workspace {
    pub workspace_root: PathBuf,
    target_directory: PathBuf,
    build_directory: Option<PathBuf>,
    pub packages: Vec<Package>,
}

#[derive(Deserialize)]
pub(crate) struct Package {
    pub name: String,
    manifest_path: PathBuf,
    dependencies: Vec<Dependency>,
    pub targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
}

#[derive(Deserialize)]
pub(crate) struct Target {
    name: String,
    kind: Vec<String>,
    pub src_path: PathBuf,
    /// Whether `cargo test` runs it.
    pub test: bool,
}

impl Workspace {
    /// The one that `folder` is in.
    pub fn around(folder: &Path) -> Result<Self, Failure> {
        let failure = |reason: &str| {
            let message =
                format!("cannot find the cargo workspace: {}", reason.trim().trim_start_matches("error: "));
            Failure::call(message, "run this within the workspace whose tests you mean")
        };
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        // These are meant from the current folder, and cargo runs in another.
        for name in ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR"] {
            if let Some(Ok(target)) = std::env::var_os(name).map(std::path::absolute) {
                cargo.env(name, target);
            }
        }
        let output = cargo
            .args(["metadata", "--no-deps", "--format-version=1"])
            .current_dir(folder)
            .output()
            .map_err(|error| failure(&error.to_string()))?;
        if !output.status.success() {
            return Err(failure(&String::from_utf8_lossy(&output.stderr)));
        }
        serde_json::from_slice(&output.stdout).map_err(|error| failure(&error.to_string()))
    }

    /// The folders that cargo builds in.
    pub fn target_folders(&self) -> IndexSet<&Path> {
        self.build_directory.iter().chain([&self.target_directory]).map(PathBuf::as_path).collect()
    }
}

impl Package {
    pub fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.manifest_path)
    }

    pub fn uses_ritedap(&self) -> bool {
        self.dependencies.iter().any(|dependency| dependency.name == "ritedap")
    }
}

impl Target {
    pub fn crate_name(&self) -> String {
        self.name.replace('-', "_")
    }

    pub fn binary(&self) -> Binary {
        match self.kind.first().map(String::as_str) {
            Some("test" | "bench") => Binary::Integration,
            Some("bin" | "example") => Binary::Program,
            _ => Binary::Library,
        }
    }

    /// What each file of the crate holds, from its root on through `mod` and `include!`.
    pub fn scan(&self, sources: &mut Sources) -> Result<Vec<(PathBuf, Found)>, Failure> {
        let mut files = Vec::new();
        let mut seen = IndexSet::new();
        // Each file, and whether the files of its modules lie beside it.
        let mut pending = vec![(self.src_path.clone(), true)];
        while let Some((path, is_index)) = pending.pop() {
            // A module that is turned off need not exist.
            let Ok(real) = path.canonicalize() else { continue };
            if !seen.insert(real.clone()) {
                continue;
            }
            let mut found = Found::outside_macros();
            let file = sources.read(&shown(&real))?;
            found.scan(sources, file)?;
            let beside = path.parent().unwrap_or(&path);
            let own_folder = if is_index { beside.to_owned() } else { path.with_extension("") };
            for module in found.modules.iter().rev() {
                let folder = own_folder.join(module.prefix.replace("::", "/"));
                match &module.path {
                    Some(given) if module.prefix.is_empty() => pending.push((beside.join(given), true)),
                    Some(given) => pending.push((folder.join(given), true)),
                    None => pending.extend([
                        (folder.join(format!("{}.rs", module.name)), false),
                        (folder.join(&module.name).join("mod.rs"), true),
                    ]),
                }
            }
            files.push((real, found));
        }
        Ok(files)
    }
}

/// A path from the current folder, if it is below that.
pub(crate) fn shown(path: &Path) -> PathBuf {
    let current = Path::new(".").canonicalize().unwrap_or_default();
    path.strip_prefix(current).unwrap_or(path).to_owned()
}
