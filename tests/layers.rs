//! No module imports one that its crate declares later, so there is no cycle. ARCHITECTURE.md gives the order.

use std::fs;
use std::path::Path;

/// The code of a module and of all below it, without comments.
fn code(path: &Path) -> String {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| code(&entry.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path.with_extension("rs")).unwrap_or_default();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(|line| [line, " "]).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The first name of each path that starts with `crate::`.
fn imports(code: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for rest in code.split(" crate::").skip(1) {
        match rest.strip_prefix('{') {
            Some(list) => {
                names.extend(list.split('}').next().unwrap().split(',').filter_map(|item| words(item).next()))
            }
            None => names.extend(words(rest).next()),
        }
    }
    names
}

#[test]
fn no_module_imports_a_later_one() {
    for folder in ["src", "ritedap-core/src", "cargo-ritedap/src"] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
        let root = code(&folder.join("lib"));
        let statements = Vec::from_iter(root.split(';').map(|statement| Vec::from_iter(words(statement))));
        let modules = statements.iter().filter_map(|words| match words[..] {
            [.., "mod", name] => Some(name),
            _ => None,
        });
        let modules = Vec::from_iter(modules);
        // A name is a module, or something that the root re-exports from one.
        let home = |name: &str| {
            let exports = statements.iter().filter_map(|words| words.strip_prefix(&["pub", "use"]));
            let module = exports.filter(|words| words.contains(&name)).map(|words| words[0]).next();
            modules.iter().position(|&known| known == name || Some(known) == module)
        };
        let mut seen = 0;
        for (position, module) in modules.iter().enumerate() {
            for name in imports(&code(&folder.join(module))) {
                let Some(home) = home(name) else { continue };
                assert!(
                    home <= position,
                    "{module} imports {name} from {}, which comes later",
                    modules[home]
                );
                seen += 1;
            }
        }
        assert!(seen >= modules.len(), "only {seen} imports were found in {}", folder.display());
    }
}
