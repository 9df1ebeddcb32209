//! Which changes of a workspace change the fingerprint of its package `shop`.

use std::fs;

use ritedap_record::sources_fingerprint;

const WORKSPACE: [(&str, &str); 11] = [
    (
        "Cargo.toml",
        "[workspace]\ndependencies.money.path = 'money'\n[patch.crates-io]\nlog = { path = 'log' }\n",
    ),
    (
        "shop/Cargo.toml",
        "[dependencies]\nmoney.workspace = true\n[target.'cfg(unix)'.dev-dependencies]\nfake = { path = '../fake' }\n",
    ),
    ("shop/src/lib.rs", "a\nb\n"),
    (
        "money/Cargo.toml",
        "[build-dependencies.rates]\npath = 'rates'\n[dev-dependencies]\nother.path = '../other'\n",
    ),
    ("money/rates/Cargo.toml", ""),
    ("fake/Cargo.toml", "[dependencies]\nshop.path = '../shop'\n"),
    ("log/Cargo.toml", ""),
    ("other/Cargo.toml", ""),
    ("shop/nested/Cargo.toml", ""),
    ("shop/target/CACHEDIR.TAG", ""),
    ("shop/tests/shop.rs", ""),
];

fn fingerprint_with(change: &[(&str, &str)]) -> String {
    let root = tempfile::tempdir().unwrap();
    for (name, text) in WORKSPACE.iter().chain(change) {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    sources_fingerprint(&root.path().join("shop")).unwrap()
}

#[test]
fn it_changes_with_the_sources_of_the_package_and_of_its_path_dependencies() {
    let before = fingerprint_with(&[]);
    for file in [
        "shop/src/lib.rs",
        "shop/src/schema.sql",
        "shop/tests/shop.rs",
        "shop/build.rs",
        "money/src/lib.rs",
        "money/rates/src/lib.rs",
        "fake/src/lib.rs",
        "log/src/lib.rs",
    ] {
        assert_ne!(fingerprint_with(&[(file, "changed")]), before, "{file}");
    }
}

#[test]
fn it_stays_with_other_files_and_with_line_endings() {
    let before = fingerprint_with(&[]);
    assert_eq!(fingerprint_with(&[("shop/src/lib.rs", "a\r\nb\r\n")]), before);
    for file in [
        "shop/risk.html",
        "shop/src/snapshots/a.snap.new",
        "shop/src/.lib.rs.swp",
        "shop/nested/src/lib.rs",
        "shop/target/out.rs",
        "money/tests/money.rs",
        "other/src/lib.rs",
    ] {
        assert_eq!(fingerprint_with(&[(file, "changed")]), before, "{file}");
    }
}
