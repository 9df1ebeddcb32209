//! Which files are found for an attribute, among those of its neighbours.

use std::fs;

use ritedap_locate::{Position, Site, unambiguous};
use tempfile::TempDir;

/// The attribute that is looked for.
const HERE: &str = "#[tests(m, snapshot)] impl S {}";

struct Package(TempDir);

impl Package {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// A snapshot of the module `t` in `module_path`, whose header names `source`.
    fn accept(&self, source: &str, module_path: &str) {
        let folder = source.rsplit_once('/').unwrap().0;
        let text = format!("---\nsource: {source}\n---\nplan of {module_path}\n");
        self.write(&format!("{folder}/snapshots/{module_path}__t__plan.snap"), &text);
    }

    /// Writes a source file, in which `HERE` stands for the attribute.
    fn site(&self, file: &str, text: &str) -> Site {
        let text = text.replace("HERE", HERE);
        self.write(file, &text);
        let before = text.trim_start_matches('\u{feff}').split("snapshot").next().unwrap();
        let lines = Vec::from_iter(before.split('\n'));
        Site {
            module: "t".to_owned(),
            package: Some(self.0.path().to_owned()),
            file: Some(self.0.path().join(file)),
            position: Position { line: lines.len(), column: lines.last().unwrap().chars().count() + 1 },
            ..Site::default()
        }
    }
}

fn found(site: &Site) -> Vec<String> {
    let plans = site.find().candidates.into_iter().map(|file| file.plan().unwrap());
    plans.map(|plan| plan.replace("plan of ", "")).collect()
}

#[test]
fn each_attribute_finds_its_own_snapshot_and_none_before_that_is_accepted() {
    let cases = [
        ("src/lib.rs", "HERE mod a {} mod r#type {}", "shop"),
        ("src/lib.rs", "mod a { HERE mod a {} }", "shop__a"),
        ("src/lib.rs", "\u{feff}/* 注文 */ mod a { mod a { HERE } }", "shop__a__a"),
        ("src/lib.rs", "// mod a {\r\nmod a {}\r\npub mod r#type { HERE }", "shop__r#type"),
        ("src/pay.rs", "HERE mod pay {}", "shop__pay"),
        ("src/pay.rs", "mod pay { HERE }", "shop__pay__pay"),
        ("src/pay/card.rs", "HERE", "shop__pay__card"),
        ("src/ship/mod.rs", "cfg_if! { if #[cfg(unix)] { HERE } }", "shop__ship"),
        ("src/by_path.rs", "HERE mod a {}", "shop__other_name"),
        ("src/by_path.rs", "mod a { HERE }", "shop__other_name__a"),
        ("tests/one.rs", "HERE mod one {} mod two {}", "one"),
        ("tests/one.rs", "mod one { HERE }", "one__one"),
        ("tests/one.rs", "mod two { HERE }", "one__two"),
        ("tests/two.rs", "HERE", "two"),
        ("tests/with-hyphen.rs", "HERE", "with_hyphen"),
        ("tests/folder/main.rs", "HERE", "folder"),
        ("tests/target.rs", "HERE", "named_in_manifest"),
    ];
    for own in cases {
        let package = Package::new();
        for (file, _, module_path) in cases.into_iter().filter(|&case| case != own) {
            package.write(file, "");
            package.accept(file, module_path);
        }
        let (file, text, module_path) = own;
        let site = package.site(file, text);
        assert_eq!(found(&site), [""; 0], "{own:?}");
        package.accept(file, module_path);
        assert_eq!(found(&site), [module_path], "{own:?}");
    }
}

#[test]
fn the_name_counts_for_more_than_the_header() {
    let package = Package::new();
    package.accept("tests/before_renaming.rs", "shop");
    package.accept("tests/shop.rs", "shop__deleted_module");
    assert_eq!(found(&package.site("tests/shop.rs", "HERE")), ["shop"]);
}

#[test]
fn a_file_in_two_crates_needs_the_name_of_the_crate() {
    let package = Package::new();
    package.accept("tests/shared/mod.rs", "one__shared");
    package.accept("tests/shared/mod.rs", "two__shared");
    let site = package.site("tests/shared/mod.rs", "HERE");
    assert!(unambiguous(&site.find().candidates).is_none());
    assert_eq!(found(&Site { crate_name: Some("two".to_owned()), ..site.clone() }), ["two__shared"]);

    package.write("tests/shared/snapshots/two__shared__t__plan.snap", "---\r\n---\r\nplan of one__shared");
    assert!(unambiguous(&site.find().candidates).is_some());
}

#[test]
fn without_its_place_an_attribute_is_looked_for_in_the_package() {
    let package = Package::new();
    package.accept("src/deep/down.rs", "shop__deep__down");
    for elsewhere in ["target/src/lib.rs", "member/src/lib.rs", ".git/src/lib.rs", "node_modules/lib.rs"] {
        package.accept(elsewhere, "shop");
    }
    package.write("target/CACHEDIR.TAG", "");
    package.write("member/Cargo.toml", "");
    let in_macro = package.site("src/lib.rs", "macro_rules! suite { () => { mod a { HERE } } }");
    assert_eq!(found(&in_macro), ["shop__deep__down"]);
    assert_eq!(found(&Site { file: None, ..in_macro }), ["shop__deep__down"]);
}

#[test]
fn without_its_file_an_attribute_is_known_by_its_words() {
    let package = Package::new();
    let attribute = |item: &str| format!("#[ritedap::tests(m, snapshot)] #[allow(unused)] {item}");
    let items =
        ["impl A { fn go() { one() } }", "impl A { fn go() { two() } }", "impl B { fn go() { one() } }"];
    package.write("src/lib.rs", &format!("{} mod a {{ {} }}", attribute(items[0]), attribute(items[1])));
    package.write("src/pay/mod.rs", &attribute(items[2]));
    package.accept("src/lib.rs", "shop");
    package.accept("src/lib.rs", "shop__a");
    package.accept("src/pay/mod.rs", "shop__pay");
    let found_for = |item: &str| {
        found(&Site {
            module: "t".to_owned(),
            package: Some(package.0.path().to_owned()),
            arguments: "m, snapshot".parse().unwrap(),
            item: format!("#[allow(unused)] {item}").parse().unwrap(),
            ..Site::default()
        })
    };
    assert_eq!(items.map(found_for), [["shop"], ["shop__a"], ["shop__pay"]]);
    assert_eq!(found_for("impl B { fn not_saved_yet() {} }"), ["shop__pay"]);
    assert_eq!(found_for("impl A { fn not_saved_yet() {} }"), ["shop__a", "shop"]);
}

#[test]
fn without_its_position_an_attribute_may_have_any_snapshot_of_its_file() {
    let package = Package::new();
    package.accept("src/lib.rs", "shop__a");
    package.accept("src/pay.rs", "shop__pay");
    package.write("src/pay.rs", "");
    let site = package.site("src/lib.rs", "mod a { HERE }");
    for (line, column) in [(0, 0), (1, 1), (9, 99)] {
        assert_eq!(found(&Site { position: Position { line, column }, ..site.clone() }), ["shop__a"]);
    }
}
