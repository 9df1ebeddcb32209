//! Other people's files, from the folder that `RITEDAP_MODELS` names. `.ci/models` runs this.

use std::path::{Path, PathBuf};

use crate::{assert_plans_fully, files_in, name, run};

/// The files that have a fault or leave something open: the status, and what the message must say.
const REFUSED: [(&str, i32, &[&str]); 7] = [
    ("probability1.aut", 1, &["probability distribution", ".aut:1:"]),
    ("quotationTest.aut", 1, &["declares 5 transitions, but the file has 7", ".aut:1:"]),
    ("repl-kit-forms.mmd", 1, &["`error` is unreachable", ".mmd:40:"]),
    ("postbox-monitor.puml", 1, &["is unreachable", ".puml:45:"]),
    ("tractusx-supply-chain.puml", 1, &["never closed", ".puml:84:"]),
    ("kubernetes-authorizer-chain.md", 2, &["`--start Request`"]),
    ("odp-power-policy.md", 2, &["`--diagram 1`", "`--diagram 2`"]),
];

/// The flags that settle what those files leave open.
const SETTLED: [(&str, &[&str]); 3] = [
    ("kubernetes-authorizer-chain.md", &["--start", "Request"]),
    ("odp-power-policy.md", &["--diagram", "1", "--start", "Detached"]),
    ("odp-power-policy.md", &["--diagram", "2"]),
];

/// The files in the folder's folders, at any depth, apart from their licences.
fn models() -> Vec<PathBuf> {
    let root = std::env::var_os("RITEDAP_MODELS").expect("RITEDAP_MODELS names the folder");
    let mut open = files_in(Path::new(&root));
    open.retain(|path| path.is_dir() && name(path) != "LICENSES");
    let mut models = Vec::new();
    while let Some(path) = open.pop() {
        if path.is_dir() { open.extend(files_in(&path)) } else { models.push(path) }
    }
    assert!(!models.is_empty(), "the folder holds no models");
    models
}

/// Each file that must plan, with its flags.
pub fn good() -> Vec<(PathBuf, &'static [&'static str])> {
    let calls = models().into_iter().flat_map(|file| {
        let settled = SETTLED.iter().filter(|(known, _)| *known == name(&file)).map(|(_, flags)| *flags);
        let plain = REFUSED.iter().all(|(known, ..)| *known != name(&file)).then_some(&[][..]);
        Vec::from_iter(settled.chain(plain).map(|flags| (file.clone(), flags)))
    });
    calls.collect()
}

#[test]
#[ignore = "needs RITEDAP_MODELS"]
fn every_file_plans_fully_or_is_told_its_fault() {
    for (file, flags) in good() {
        assert_plans_fully(&file, flags);
    }
    for file in models() {
        if let Some((_, status, words)) = REFUSED.iter().find(|(known, ..)| *known == name(&file)) {
            let run = run("plan", &file, &[]);
            assert!(run.status == *status && words.iter().all(|word| run.err.contains(word)), "{}", run.err);
        }
    }
}
