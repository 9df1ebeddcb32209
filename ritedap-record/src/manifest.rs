//! The path dependencies of a package. A test must not run cargo to ask, so this reads the manifests.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use toml_span::Value;

/// The folders of the packages that `package` depends on by path. With `is_tested`, those of its dev-dependencies and
/// of its workspace's patches too.
pub(crate) fn path_dependencies(package: &Path, is_tested: bool) -> io::Result<Vec<PathBuf>> {
    let text = read(package)?;
    let manifest = parse(&text)?;
    let (root, root_text) = workspace_root(package, &manifest)?;
    let workspace = parse(&root_text)?;

    let mut kinds = vec!["dependencies", "build-dependencies"];
    let mut folders = Vec::new();
    if is_tested {
        kinds.push("dev-dependencies");
        for (_, patches) in entries(&workspace, "patch") {
            let patches = patches.as_table().into_iter().flat_map(|table| table.values());
            folders.extend(patches.filter_map(|patch| path(&root, patch)));
        }
    }
    let platforms = entries(&manifest, "target").map(|(_, platform)| platform);
    for table in platforms.chain([&manifest]) {
        for (name, dependency) in kinds.iter().flat_map(|kind| entries(table, kind)) {
            if field(dependency, "workspace").is_some() {
                let inherited = workspace.pointer("/workspace/dependencies").and_then(|all| field(all, name));
                folders.extend(inherited.and_then(|inherited| path(&root, inherited)));
            } else {
                folders.extend(path(package, dependency));
            }
        }
    }
    Ok(folders)
}

/// The folder of a package's workspace, and its manifest. A package in none is its own.
fn workspace_root(package: &Path, manifest: &Value<'_>) -> io::Result<(PathBuf, String)> {
    let named = manifest.pointer("/package/workspace").and_then(Value::as_str).map(|root| package.join(root));
    for folder in named.as_deref().unwrap_or(package).ancestors() {
        if let Ok(text) = read(folder)
            && parse(&text).is_ok_and(|manifest| manifest.has_key("workspace"))
        {
            return Ok((folder.to_owned(), text));
        }
    }
    Ok((package.to_owned(), read(package)?))
}

fn read(package: &Path) -> io::Result<String> {
    fs::read_to_string(package.join("Cargo.toml"))
}

fn parse(text: &str) -> io::Result<Value<'_>> {
    toml_span::parse(text).map_err(io::Error::other)
}

fn field<'v>(table: &'v Value<'v>, name: &str) -> Option<&'v Value<'v>> {
    table.as_table()?.get(name)
}

fn entries<'v>(table: &'v Value<'v>, name: &str) -> impl Iterator<Item = (&'v str, &'v Value<'v>)> + use<'v> {
    field(table, name).and_then(Value::as_table).into_iter().flatten().map(|(key, value)| (&*key.name, value))
}

fn path(folder: &Path, dependency: &Value<'_>) -> Option<PathBuf> {
    Some(folder.join(field(dependency, "path")?.as_str()?))
}
